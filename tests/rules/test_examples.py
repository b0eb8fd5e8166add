"""The example house rules: each does something, lives with the shipped packets, and is short."""

import re
from statistics import median

import pytest

from riskctl.cli.reports.narration import Narrator
from riskctl.dsl.packets import words_of
from riskctl.dsl.support.errors import InputError, Source
from riskctl.dsl.syntax import nodes as s
from riskctl.engine.box import loading
from riskctl.engine.box.box_changes import BoxChange
from riskctl.engine.box.whole_box import verify_house_rules
from riskctl.engine.game.commands import ChangeBox
from riskctl.engine.machine.events import Said
from riskctl.engine.transcript.runner import TranscriptRunner
from riskctl.engine.views.view import View
from support import AT_THE_BORDER, ROOT, new_game, play_out, riskctl, transcript

FOLDER = ROOT / "rules" / "examples"
EXAMPLES = sorted(path.stem for path in FOLDER.glob("*.rules"))
COOKBOOK = " ".join((ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8").split())


def source(name, ending="rules"):
    return (FOLDER / f"{name}.{ending}").read_text(encoding="utf-8")


def lines(text):
    """Without what is only words for people: comments, sentences and the guide."""
    text = text.partition("\non guide.")[0]
    return sum(bool(line.strip()) and not line.strip().startswith(("#", '"')) for line in text.splitlines())


def verbs_played(game):
    return {move.verb for entry in game.record.entries for move in entry.moves}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_its_transcript_fails_without_it(name, monkeypatch):
    monkeypatch.chdir(FOLDER)
    text = source(name, "game")
    without, found = re.subn(rf"^(packets .*)\b{name}$", r"\1none", text, flags=re.MULTILINE)
    assert found == 1
    assert riskctl("run", "-", stdin=text).status == 0
    assert riskctl("run", "-", stdin=without).status != 0


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.slow
def test_bots_play_a_campaign_with_it_and_the_shipped_packets(name):
    game = new_game(loading.pack("legacy", ["all", name]), round_limit=12)
    for bot in ("default", "random", "default"):
        assert play_out(game, bot).is_over
        game.seat(game.record.seating)
        game.begin()
    assert name in game.opened or name == "armistice"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "verb"),
    [
        ("airlift", "airlift"),
        ("bombard", "bombard"),
        ("commander", "command"),
        ("sanctions", "sanction"),
        ("second_chance", "reroll"),
    ],
)
def test_the_default_bot_uses_it(name, verb):
    box = loading.pack("legacy", [name])
    games = (play_out(new_game(box, seed=seed, round_limit=12), seed=seed) for seed in range(10))
    assert any(verb in verbs_played(game) for game in games)


def test_the_default_bot_breaks_a_deadlock_at_the_army_cap():
    game = transcript(
        """
        players alice bob
        packets army_cap
        given territory owner=bob armies=12
        given alaska owner=alice
        start attack alice
        """
    )
    assert "attack" in verbs_played(play_out(game, moves=1))


def test_the_army_cap_binds_a_game_that_it_joins_midway():
    game = transcript("players alice bob\npackets none", AT_THE_BORDER, "correct alaska armies=20")
    game.play_unchecked(ChangeBox(BoxChange(loading.pack("legacy", ["army_cap"]), "", ())))
    assert game.world.get(game.world.by_name("territory", "alaska"), "armies") == 12


def seen(game, viewer, kind, thing, word):
    player = viewer and game.world.by_name("player", viewer)
    thing = game.world.by_name(kind, thing)
    return View(game, player).sees(thing, game.world.attribute(thing, word))


def test_fog_hides_armies_beyond_the_border():
    game = transcript("players alice bob\npackets fog", AT_THE_BORDER)
    for land, is_seen in {"alaska": True, "kamchatka": True, "japan": False}.items():
        assert seen(game, "alice", "territory", land, "armies") is is_seen
        assert not seen(game, None, "territory", land, "armies")


def test_fog_keeps_numbers_of_armies_out_of_the_narration():
    runner = TranscriptRunner()
    runner.run(Source("fog.game", f"players alice bob\npackets fog\n{AT_THE_BORDER}"))
    narrator, runner.game.runtime.viewer = Narrator(runner.game), None
    moves = "dice 6 6 6  1\nattack alaska kamchatka\noccupy 5\nfortify kamchatka alaska 4\nplace peru 7"
    runner.run(Source("moves.game", moves))
    moved = [line for line in narrator.sentences() if re.search("captures|moves|reinforces", line)]
    assert len(moved) == 3
    assert not re.search(r"\d", "".join(moved))


@pytest.mark.parametrize(
    ("moves", "hidden"),
    [
        ("dice 6 6 6  1\nattack alaska kamchatka\ndefend 1", r"loses \d"),
        ("correct peru owner=alice\nend\nairlift alaska peru 4", r"flies \d"),
        (
            "correct siam armies=12\nopen fortunes\nend\nend\nplace peru 32\nend\ndraw plague\nend",
            "from Siam",
        ),
    ],
)
@pytest.mark.slow
def test_fog_tells_of_losses_and_flights_only_those_who_see_them(moves, hidden):
    runner = TranscriptRunner()
    runner.run(Source("fog.game", f"players alice bob\npackets all fog airlift\n{AT_THE_BORDER}"))
    runner.game.runtime.narrating = True
    runner.run(Source("moves.game", moves))
    said = [each for each in runner.game.runtime.events if isinstance(each, Said)]

    def hears(viewer):
        return any(re.search(hidden, each.for_viewer(viewer)) for each in said)

    assert any(map(hears, runner.game.players))
    assert not hears(None)


FOUR_HOLD_LAND = """
players alice bob carol dave
packets none
given territory owner=bob armies=2
given alaska alberta owner=alice
given peru owner=carol
given siam owner=dave
given alberta armies=5
given alice hand=[ural, japan]
start attack alice
"""


@pytest.mark.parametrize(
    ("names", "check"),
    [
        ("assassin", "expect all(p.target != none for p in player)"),
        ("assassin teams", "expect all(p.target not in team(p) and p.target != none for p in player)"),
        ("teams assassin", "expect not any(p.target in team(p) for p in player)"),
        ("capitals", "expect alberta.capital and count(t for t in territory if t.capital) == 4"),
        ("zombies", "expect armies_of(horde) == 3 and count(held(bob)) == 37"),
        ("teams sanctions", "refuse sanction carol ural japan\nsanction bob ural japan"),
    ],
)
@pytest.mark.slow
def test_it_works_when_it_is_added_in_mid_game(names, check):
    transcript(
        FOUR_HOLD_LAND,
        "draw carol dave alice bob" if names == "assassin teams" else "",
        *(f"campaign add {name}" for name in names.split()),
        check,
    )


@pytest.mark.parametrize("name", ["dynasty", "sealed_bids"])
@pytest.mark.slow
def test_it_says_so_when_it_is_added_too_late_for_this_game(name):
    late = riskctl("run", "--verbose", "-", stdin=f"{FOUR_HOLD_LAND}campaign add {name}")
    early = riskctl("run", "--verbose", "-", stdin=f"players alice bob\npackets {name}\nclaim peru")
    assert "the next" in late.out
    assert "the next" not in early.out


@pytest.mark.slow
def test_a_bid_is_secret_until_all_are_in():
    before_the_last = source("sealed_bids", "game").partition("bid 2\nexpect")[0]
    game = transcript(before_the_last, folder=FOLDER)
    for viewer in ("alice", "carol", None):
        assert seen(game, viewer, "player", "alice", "bid") is (viewer == "alice")
    assert seen(transcript(before_the_last, "bid 0", folder=FOLDER), None, "player", "alice", "bid")


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 5])
def test_a_target_is_secret_and_never_oneself(players):
    for seed in range(5):
        game = new_game(loading.pack("legacy", ["assassin"]), players, seed)
        while not game["under_way"]:
            play_out(game, moves=1)
        for player in game.players:
            assert game.world.get(player, "target") in set(game.players) - {player}
            assert seen(game, "alice", "player", player.id, "target") is (player.id == "alice")


def test_the_base_rules_hold_no_trace_of_the_shipped_packets():
    bundle = loading.find_rules("legacy")
    base, names = loading.pack("legacy", ["none"]).book(), set()
    for packet in loading.own_packets(bundle):
        book = loading.pack().book((packet.name,))
        names |= {packet.name, *(each.name.text for each in packet.inside if isinstance(each, s.Rule))}
        names |= {
            id for kind, ids in book.things.items() for id in ids if id not in base.things.get(kind, ())
        }
    names -= {"attack", "defence"}  # The two sides of a battle, which a packet turns into things.
    assert {"wall", "storm", "new_zealand", "golden_age"} <= names
    files = [*(ROOT / "rules" / "common").glob("*.rules"), *(ROOT / "rules" / "legacy").glob("*.rules")]
    for path in files:
        words = set(re.findall(r"\w+", path.read_text(encoding="utf-8").lower()))
        assert not names & words, path.name


def test_the_cookbook_points_to_every_example():
    assert {*re.findall(r"\(\.\./rules/examples/(\w+)\.rules\)", COOKBOOK)} == {*EXAMPLES}


def test_the_examples_are_short():
    lengths = {name: lines(source(name)) for name in EXAMPLES}
    assert median(lengths.values()) < 15
    assert all(lengths[name] < 25 for name in ("factions", "vote", "new_realm", "finale"))


@pytest.mark.slow
def test_a_mission_card_is_true_on_a_small_map():
    game = transcript("players alice bob\nmap maps/isles.rules\nclaim cove", folder=FOLDER)
    tasks = {each.id: game.world.get(each, "task") for each in game.world.every("mission")}
    assert tasks["warpath"] == "Make 1 capture in one turn."
    assert tasks["three_fronts"] == "Capture land in 2 continents in one turn."
    assert tasks["empire"] == "Hold 4 territories."


def fits(box, example):
    try:
        whole = loading.pack(box, ["all", example])
        verify_house_rules(whole)
    except InputError:
        return False
    ending = [name for name, each in whole.packets.items() if "end_campaign" in words_of(each)]
    return example not in ending or len(ending) == 1


@pytest.mark.slow
@pytest.mark.parametrize("box", [each.name for each in loading.known_boxes()])
def test_the_page_offers_exactly_the_house_rules_that_fit(box):
    offered = {each.name: box in each.boxes for each in loading.shipped_house_rules()}
    assert offered == {name: fits(box, name) for name in offered}
