"""A campaign that is saved and opened again is the campaign that never was closed."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from campaigns import SAMPLE, TOLL, WON, bot_game, feed, played, runner_of
from probes import whole_state
from riskctl.dsl.support.errors import IllegalMove, Source
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.campaign import Campaign, lasting_state
from riskctl.engine.game.commands import move_line
from riskctl.engine.machine.things import plain_data
from riskctl.engine.transcript.runner import TranscriptRunner
from support import AT_THE_BORDER, ROOT, riskctl, transcript, write

RESTLESS = (ROOT / "tests" / "helpers" / "restless.rules").as_posix()
HEADERS = {
    "legacy": "players alice bob carol\noption points_to_win=6",
    "restless": f'packets all "{RESTLESS}"\nplayers ann رضا\noption round_limit=3',
    "house": "packets all zombies sealed_bids battle_scars fog\nplayers ann ben cy\noption round_limit=2",
    "classic": "rules classic\nplayers alice bob carol\noption round_limit=2",
    "tic_tac_toe": "rules tic_tac_toe\nplayers xena omar",
}
INTERRUPTIONS = [
    "dice 6 5",
    "finish",
    "correct alaska name=Attic",
    "open missiles",
    "open new_world",
    "campaign add treaty",
    "campaign retire treaty",
    "campaign retire new_world",
    "campaign retire zombies",
]


def stumble_on(campaign, luck, bots):
    """One step of an evening at a table: mostly a move, sometimes an undo or a statement."""
    game, lot = runner_of(campaign).under_way(), luck.random()
    if game.is_over and lot < 0.7:
        feed(campaign, "next game", f"seed {luck.randrange(9)}", "expect true")
    elif lot < 0.03 and len(game.record.entries) > 2:
        game.undo(luck.randrange(max(2, len(game.record.entries) - 4), len(game.record.entries)))
    elif lot < 0.06 and "points_to_win" in game.book.attributes["game"]:
        line = luck.choice(INTERRUPTIONS)
        if (
            line.startswith(("dice", "campaign add", "correct", "finish"))
            or line.split()[-1] in game.box.packets
        ):
            with suppress(IllegalMove):
                feed(campaign, line)
    elif not game.is_over:
        game.play(luck.choices(bots, [5, 1])[0].choose(game))
    campaign.sync()


def state(game):
    """A transcript drops what is queued, and needs no line for the set-up's start before a move."""
    return whole_state(game) | {"queued": None}


@pytest.mark.slow
@pytest.mark.parametrize(
    "table",
    [pytest.param(each, marks=[pytest.mark.slow] if "packets" in HEADERS[each] else []) for each in HEADERS],
)
def test_a_reload_is_the_live_game(table, tmp_path_factory):
    @settings(max_examples=1 if "packets" in HEADERS[table] else 2, phases=[Phase.generate])
    @given(st.integers(0, 2**32))
    def check(seed):
        path, luck = tmp_path_factory.mktemp("reload") / "ours.toml", Random(seed)
        bots = [BOTS["default"](seed), BOTS["random"](seed)]
        with Campaign.open(path, create_if_missing=True) as live:
            feed(live, HEADERS[table], "expect true")
            runner_of(live).takes_defaults = False
            for _ in range(4):
                for _ in range(luck.randrange(20, 160)):
                    stumble_on(live, luck, bots)
                again = Campaign.read(path)
                assert again.transcript() == live.transcript()
                assert again.match.seating == live.match.seating
                if live.game.is_over:
                    assert lasting_state.taken_from(again.game.world) == lasting_state.taken_from(
                        live.game.world
                    )
                    for each in (live, again):
                        runner_of(each).run(Source("both", "next game\nexpect true"))
                assert whole_state(again.game) == whole_state(live.game)
                # The same chance is to come, too.
                for _ in range(10):
                    if not live.game.is_over:
                        line = move_line(bots[0].choose(live.game), signed=True)
                        for each in (live, again):
                            runner_of(each).takes_defaults = False
                            runner_of(each).run(Source("both", line))
                assert whole_state(again.game) == whole_state(live.game)
            exported = TranscriptRunner()
            exported.run(Source("export", live.transcript()))
            assert state(exported.game) == state(live.game)

    check()


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    """A campaign of the bots', each game as the header and the rest, with checks of all that it leaves."""
    games = []
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("pieces")
        patch.setenv("RISKCTL_HOME", str(folder))
        with Campaign.open(folder / "bots.toml", create_if_missing=True) as campaign:
            for seed in range(4):
                game = bot_game(campaign, seed, "option points_to_win=14", f"seed {seed}")
                checks = [
                    f"expect {thing.id}.{word} == {plain_data(game.world.get(thing, word))}".lower()
                    for kind, words in {
                        "player": ["legacy_points", "points"],
                        "packet": ["opened"],
                        "territory": ["city", "armies"],
                    }.items()
                    for thing in game.world.every(kind)
                    for word in words
                ]
                games.append(([*game.record.seating.lines()], [*game.record.lines(), *checks]))
            assert game.opened
    return games


@pytest.mark.slow
@pytest.mark.parametrize("cut", ["before", "after", "without", "restating the box"])
def test_a_campaign_holds_piece_by_piece(pieces, cut, tmp_path):
    for number, (header, lines) in enumerate(pieces):
        lead = {
            "before": ["next game"] if number else [],
            "restating the box": ["rules legacy", "packets all"],
        }
        text = "\n".join([*lead.get(cut, []), *header, *lines, *(["next game"] if cut == "after" else [])])
        result = riskctl("run", write(tmp_path / "piece.game", text), "--campaign", tmp_path / "ours.toml")
        assert (result.status, result.err) == (0, "")
        assert f"saved, after game {number + 1}" in result.out


@pytest.mark.slow
def test_what_is_not_restated_carries_on(tmp_path):
    path = played(
        tmp_path / "ours.toml", "players alice:green bob\noption round_limit=9\nseed 4", WON, "pass"
    )
    whole = transcript(
        "players alice:green bob\noption round_limit=9\nseed 4", WON, "pass\nnext game\nautoplay 60"
    )
    again = Campaign.read(path)
    runner_of(again).run(Source("piece", "autoplay 60"))
    assert whole_state(again.game) == whole_state(whole)


def test_an_absent_player_keeps_their_points(tmp_path):
    path = played(tmp_path / "ours.toml", "players alice bob", WON, "pass")
    played(path, "players alice carol", WON.replace("bob", "carol"), "pass")
    played(path, "players Bob carol\nexpect bob.legacy_points == 2\nexpect carol.legacy_points == 2")


def test_queued_dice_wait_with_the_open_question(tmp_path):
    path = played(
        tmp_path / "ours.toml", "players alice bob", AT_THE_BORDER, "dice 1 1 1  6\nattack alaska kamchatka"
    )
    assert Campaign.read(path).game.question.verbs == ["defend"]
    played(path, "defend 1\nexpect alaska.armies == 5\nexpect kamchatka.owner == bob")


def test_undo_after_a_reload_queues_no_dice(tmp_path):
    path = played(
        tmp_path / "ours.toml", "players alice bob", AT_THE_BORDER, "attack alaska kamchatka\ndefend 1"
    )
    game = Campaign.read(path).game
    game.undo(len(game.record.entries) - 1)
    assert not game.chance.dice


def test_the_reward_can_be_undone_after_the_game_is_in_the_history(tmp_path):
    with Campaign.open(tmp_path / "ours.toml", create_if_missing=True) as campaign:
        feed(campaign, "players alice bob", WON, "city peru")
        assert len(Campaign.read(campaign.path).history) == 1
        campaign.game.undo(len(campaign.game.record.entries) - 1)
        campaign.sync()
        again = Campaign.read(campaign.path)
        assert (again.history, again.game.phase) == ((), "reward")


def test_a_seating_that_is_refused_loses_nothing(tmp_path):
    with Campaign.open(tmp_path / "ours.toml", create_if_missing=True) as campaign:
        feed(campaign, "players alice bob", WON, "city peru")
        before = campaign.transcript()
        with pytest.raises(Exception, match="players"):
            feed(campaign, "next game\nplayers a b c d e f g\nexpect true")
        campaign.sync()
        assert Campaign.read(campaign.path).transcript() == before


def test_notes_are_kept_and_folded_in(tmp_path):
    with Campaign.open(tmp_path / "ours.toml", create_if_missing=True) as campaign:
        feed(campaign, "players alice bob\nclaim peru")
        campaign.notes["bots"] = ["bob"]
        campaign.sync()
        campaign.notes["bots"].append("alice")
        campaign.sync()
        assert Campaign.read(campaign.path).notes == {"bots": ["bob", "alice"]}
        campaign.save()
        assert not campaign.disk.log.exists()
        assert Campaign.read(campaign.path).notes == {"bots": ["bob", "alice"]}


@pytest.mark.slow
def test_it_opens_elsewhere_after_its_packet_file_has_gone(tmp_path):
    packet = write(tmp_path / "here" / "toll.rules", TOLL)
    path = played(tmp_path / "here" / "ours.toml", "packets ./toll\nplayers alice bob", WON, "pass")
    packet.unlink()
    moved = path.rename(tmp_path / "moved.toml")
    played(moved, AT_THE_BORDER, "correct alberta star=true\ndice 6 6 6 1\nblitz alaska alberta\noccupy 3")
    played(moved, "expect toll.opened and alberta.booth")


def test_every_sort_of_lasting_value_comes_back(tmp_path):
    keeping = """
        packet keeping "Keeping"
          opens at once
        game has share: number = 42 / count(player) for the campaign
        game has rolls: list of list of number for the campaign
        player has rival: player for the campaign
        player has lands: list of territory for the campaign
          seen if viewer == it
        on game_end
          rolls = [[1, 2], [min([t.armies for t in territory if false])]]
          winner.rival = last(standings)
          winner.lands = held(winner)
          peru.aliases = ["Inca"]
          peru.neighbours += japan
    """
    write(tmp_path / "keeping.rules", keeping)
    path = played(tmp_path / "ours.toml", "packets ./keeping\nplayers alice bob", WON, "pass")
    checks = """
        players carol alice dave
        claim inca
        expect share == 21 and rolls[1] == [1, 2] and rolls[2][1] == none
        expect alice.rival.name == "bob" and alice.lands == [alaska] and japan in peru.neighbours
    """
    played(path, checks)


def test_finished_games_are_not_replayed(tmp_path):
    path = played(tmp_path / "ours.toml", "players alice bob", WON, "city peru")
    game = Campaign.read(path).game
    assert game.record.entries == []
    assert game.world.get(game.world.by_id("territory", "peru"), "city") is True


def test_the_sample_of_format_2_opens_whole(tmp_path):
    """This file stays as it is for ever, too."""
    path = tmp_path / "ours.toml"
    path.write_bytes(SAMPLE.with_name("format_2.toml").read_bytes())
    campaign = Campaign.read(path)
    assert [each.winners for each in campaign.history] == [["Robert"], ["رضا"]]
    assert campaign.game.opened == ("vote", "age_of_war")
    assert "age_of_peace" in campaign.game.destroyed
    assert campaign.game.question.verbs == ["defend"]
    checks = (
        "defend 1\nexpect game_number == 3 and siam.city and japan.city\nexpect alice.legacy_points == 4\n"
    )
    played(path, checks)
    assert riskctl("run", "-", stdin=riskctl("campaign", "export", path).out + "expect siam.city").status == 0


def test_the_sample_of_format_1_opens_whole(tmp_path):
    """This file stays as it is for ever: campaigns like it are on people's disks."""
    path = tmp_path / "ours.toml"
    path.write_bytes(SAMPLE.read_bytes())
    campaign = Campaign.read(path)
    game = campaign.game
    assert [(each.number, each.winners) for each in campaign.history] == [(1, ["alice"]), (2, ["رضا"])]
    assert game.opened == ("golden_age", "toll")
    assert list(game.box.packets)[-2:] == ["toll", "earthquake"]
    assert (game.question.player.name, game.question.verbs) == ("alice", ["defend"])
    assert campaign.notes == {"bots": ["bob"]}
    checks = """
        defend 1
        occupy 3
        expect game_number == 3 and round_limit == 20 and toll_rate == 2
        expect peru.name == "ایران‌زمین" and siam.city and brazil.booth and south_america.bonus == 3
        expect bob.legacy_points == 3 and alice.colour == green and alice.mission == empire
        expect count(point_cards) == 29 and not missiles.opened
        expect kamchatka.owner == رضا
    """
    played(path, checks)
    exported = riskctl("campaign", "export", SAMPLE).out
    assert (
        riskctl(
            "run", "-", stdin=exported.replace("\nattack alaska", "\ndice 6 6 6  1\nattack alaska") + checks
        ).status
        == 0
    )
