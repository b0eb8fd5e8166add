"""`run --campaign` and `riskctl campaign`, as people call them."""

import json
import shutil

import pytest

from campaigns import SAMPLE, TOLL, WON, feed, played
from riskctl.dsl import sources
from riskctl.dsl.support.errors import RuleError
from riskctl.engine.box import box_changes, frozen_sources, loading
from riskctl.engine.campaign import Campaign, new_campaign_path
from support import AT_THE_BORDER, riskctl, write

FIRST = f"players alice bob{WON}city peru\n"
HOUSE = '"We play it our way."\npacket house "House Rule"\n  opens at once\n'


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "ours.toml"


def run(text, *flags):
    return riskctl("run", "-", "--campaign", "ours.toml", *flags, stdin=text)


def campaign(verb, *words, status=0):
    result = riskctl("campaign", verb, "ours.toml", *words)
    assert result.status == status, result.err
    return result.out + result.err


def holds(path, checks):
    """The checks hold in the campaign, and at the end of both kinds of export."""
    taken_up = Campaign.read(path)
    if taken_up.is_between_games:
        checks = f"next game\n{checks}"
    assert run(checks, "--dry-run")[::2] == (0, "")
    campaign("export", "--to", "bundle")
    bundled = path.with_name("bundle") / "campaign.game"
    bundled.write_text(f"{bundled.read_text(encoding='utf-8')}{checks}", encoding="utf-8")
    assert riskctl("run", bundled)[::2] == (0, "")
    assert riskctl("run", "-", stdin=riskctl("campaign", "export", path).out + checks)[::2] == (0, "")


# run --campaign


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "flags", "status", "reason"),
    [
        (f"{WON}pass\nexpect false", [], 1, "the run failed"),
        (f"{WON}pass\nnext game\nplayers alice carol", [], 0, "the last game is not over"),
        (WON, [], 0, "the last game is not over"),
        (f"{WON}pass", ["--dry-run"], 0, "this is a dry run"),
    ],
)
def test_only_a_whole_game_that_held_is_saved(path, text, flags, status, reason):
    result = run(f"players alice bob{text}", *flags)
    assert (result.status, path.exists()) == (status, False)
    assert f"untouched: {reason}" in result.out
    assert "saved, after game 1" in run(FIRST).out
    before = path.read_bytes()
    assert f"untouched: {reason}" in run(text, *flags).out
    assert path.read_bytes() == before


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_each_file_goes_on_from_the_last_that_was_kept(path, flags):
    write(path.with_name("1.game"), FIRST)
    write(path.with_name("2.game"), f"{WON}city china\nexpect false")
    write(path.with_name("3.game"), f"{WON}pass\nexpect game_number == 2 and peru.city and not china.city")
    result = riskctl("run", ".", "--campaign", path, "--json", *flags)
    files = json.loads(result.out)["files"]
    assert [(each["status"], each["saved"]) for each in files] == [(0, not flags), (1, False), (0, not flags)]


def test_a_transcript_goes_on_with_the_game_in_progress(path):
    played(path, "players alice bob", WON)
    assert "under way" in run("players alice bob").err
    assert run("next game").status == 1
    assert "saved, after game 1" in run("packets all\ncity peru").out


def test_next_game_stands_once(path):
    run(FIRST)
    assert run("next game\nnext game").status == 1
    assert run("players alice bob\nnext game").status == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("header", "warns"),
    [
        ("rules legacy\npackets all ./toll.rules", False),
        ("packets toll\npackets all", False),
        ("packets all", True),
        ("packets none", True),
        ("packets all ./edited/toll.rules", True),
        ("packets all ./gone/toll.rules", False),
        ("packets all ./gone/other.rules", True),
        ("rules classic", True),
    ],
)
def test_a_campaign_keeps_its_box_and_warns_of_another(path, header, warns):
    write(path.with_name("toll.rules"), TOLL)
    write(path.parent / "edited" / "toll.rules", TOLL.replace("= 1", "= 2"))
    run(f"packets all ./toll.rules\n{FIRST}")
    result = run(f"{header}\nexpect not toll.opened and not missiles.opened")
    assert result.status == 0
    assert ("keeps its own" in result.err) == warns


# list, show and export


def test_list_shows_where_each_is_kept(path):
    assert "no campaign yet" in riskctl("campaign", "list").out
    run(FIRST)
    kept = played(new_campaign_path("ann & ben"), "players ann ben\nclaim peru")
    damaged = write(new_campaign_path("ann & ben"), "format = 1")
    listed = {
        each["file"]: each for each in json.loads(riskctl("campaign", "list", "--json").out)["campaigns"]
    }
    assert (listed[str(path)]["games"], listed[str(kept)]["in_progress"]) == (1, True)
    assert "cut off" in listed[str(damaged)]["problem"]
    assert f"{path}\n  1 game played: alice, bob" in riskctl("campaign", "list").out
    path.unlink()
    assert str(path) not in riskctl("campaign", "list").out


@pytest.mark.slow
def test_show_tells_the_chronicle():
    told = riskctl("campaign", "show", SAMPLE).out
    for line in [
        "alice won in round 1.",
        "Opened: A Golden Age, Toll Roads",
        "3. In progress (round 1, attack): رضا, alice, bob",
        "bob: legacy points 3, wins 0",
        'Peru: now called "ایران‌زمین"',
        "Siam: city",
        "2. Sealed. Open when a capture eliminates a player.",
    ]:
        assert line in told


@pytest.mark.slow
def test_an_export_overwrites_only_an_export(path):
    run(FIRST)
    write(path.parent / "out" / "campaign.game", "players my own")
    assert "There is already a file" in campaign("export", "--to", "out", status=2)


@pytest.mark.slow
def test_an_export_bundles_a_map_and_a_rule_set_of_ones_own(path):
    write(path.parent / "ours" / "main.rules", 'use "riskctl:/legacy/main.rules"\nreplace points_to_win = 9')
    write(
        path.with_name("isle.rules"),
        "continent isle: bonus = 1\nterritory alaska, peru: continent = isle\nborders\n  alaska: peru",
    )
    assert run(f"rules ./ours\nmap ./isle.rules\n{FIRST}")[::2] == (0, "")
    shutil.rmtree("ours")
    path.with_name("isle.rules").unlink()
    holds(path, "expect points_to_win == 9 and count(territory) == 2 and peru.city")


# add, replace and retire


@pytest.mark.slow
def test_a_packet_is_added_sealed_and_opens_later(path):
    run(FIRST)
    packet = write(path.with_name("toll.rules"), TOLL)
    assert "sealed. Open when a star is captured." in campaign("add", "toll.rules")
    assert "already has a packet `toll`" in campaign("add", "toll.rules", status=1)
    packet.unlink()
    staged = AT_THE_BORDER.replace("start", "given alberta star=true\nstart")
    holds(
        path, f"option toll_rate=3{staged}dice 6 6 6 1\nblitz alaska alberta\noccupy 3\nexpect alberta.booth"
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("on incom\n  add 1", "Did you mean `income`"),
        ("on turn_start\n  current.reserve += 1 / (round - 1)", "zero"),
    ],
)
@pytest.mark.slow
def test_a_broken_packet_is_not_added(path, body, message):
    run(FIRST)
    before = path.read_bytes()
    write(path.with_name("house.rules"), HOUSE + body)
    assert message in campaign("add", "house.rules", status=2)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "body", ["territory has wall: number", "repeal open_envelope", "on income\n  add missils"]
)
@pytest.mark.slow
def test_a_conflict_never_quotes_a_sealed_packet(path, body):
    run(FIRST)
    write(path.with_name("house.rules"), HOUSE + body)
    said = riskctl("campaign", "add", path, "house.rules").err
    assert said.startswith("house.rules:")
    assert not [word for word in ("fortunes", "missiles", "point_card", "campaign shown") if word in said]


@pytest.mark.slow
def test_a_packet_that_blocks_the_game_is_replaced_in_mid_question(path):
    broken = write(path.with_name("house.rules"), HOUSE + "on capture\n  attacker.points += 1 / (round - 1)")
    played(
        path,
        "packets ./house\nplayers alice bob",
        AT_THE_BORDER,
        "dice 6 6 6 1\nattack alaska kamchatka\ndefend 1",
    )
    assert "divides by zero" in run("occupy 3").err
    write(broken, HOUSE + "on capture\n  attacker.points += 4")
    said = campaign("replace", "house.rules")
    assert "taken back" in said
    assert Campaign.read(path.with_name("ours.toml.before-1")).game.question.verbs == ["occupy"]
    holds(
        path,
        "expect alaska.armies == 6\ndice 6 6 6 1\nblitz alaska kamchatka\noccupy 3\nexpect alice.points == 4",
    )


@pytest.mark.slow
def test_a_replaced_packet_keeps_what_it_has_counted(path):
    counting = HOUSE + "player has fame: number for the campaign\non game_end: winner.fame += {}"
    write(path.with_name("house.rules"), counting.format(1))
    run(f"packets ./house\n{FIRST}")
    assert "untouched" in campaign("replace", "house.rules")
    write(path.with_name("house.rules"), counting.format(10))
    campaign("replace", "house.rules")
    holds(path, f"{WON}expect alice.fame == 11")
    assert "no packet `fog`" in campaign("replace", "fog", status=1)


@pytest.mark.parametrize("word", ["toll", "6"])
@pytest.mark.slow
def test_a_retired_packet_takes_its_option_with_it(path, word):
    write(path.with_name("toll.rules"), TOLL)
    run(f"packets all ./toll\noption toll_rate=2 round_limit=7\n{FIRST}")
    assert "Retired packet 6." in campaign("retire", word)
    holds(path, "expect count(packet) == 5 and round_limit == 7")


@pytest.mark.slow
def test_undo_brings_a_retired_packet_back_with_its_option(path):
    write(path.with_name("toll.rules"), TOLL)
    played(path, "packets ./toll\nplayers alice bob\noption toll_rate=2\nclaim peru\ncampaign retire toll")
    taken_up = Campaign.read(path)
    assert taken_up.match.seating.options == {}
    taken_up.game.undo(len(taken_up.game.record.entries) - 1)
    assert (taken_up.match.seating.options, [*taken_up.game.box.packets]) == ({"toll_rate": 2}, ["toll"])


@pytest.mark.slow
def test_a_packet_that_another_needs_goes_only_with_it(path):
    run(f"packets all armistice\n{FIRST}")
    said = campaign("retire", "4", status=1)
    assert "needed by sealed packet 6" in said
    assert "armistice" not in said
    campaign("retire", "4", "6", "7")
    holds(path, "expect count(packet) == 4")


@pytest.mark.slow
def test_the_land_of_a_retired_player_is_left_empty(path):
    played(path, "packets zombies\nplayers alice bob\ndraw peru\nclaim china")
    campaign("retire", "zombies")
    holds(path, "expect peru.owner == none and peru.armies == 0\nclaim peru")


@pytest.mark.slow
def test_the_game_goes_on_from_a_retired_phase(path):
    played(path, "packets sealed_bids\nplayers alice bob\nautoplay 42\nexpect phase == auction")
    campaign("retire", "sealed_bids")
    holds(path, "expect phase == deploy and current == alice")


@pytest.mark.parametrize("event", ["opening", "game_start"])
@pytest.mark.slow
def test_a_packet_that_asks_before_the_first_move_is_retired(path, event):
    write(
        path.with_name("house.rules"),
        f'{HOUSE}on {event}\n  ask first(player)\n    answer nod\n      say "Yes."',
    )
    played(path, "packets ./house\nplayers alice bob\nexpect true")
    assert Campaign.read(path).game.question.verbs == ["nod"]
    campaign("retire", "house")
    with Campaign.open(path) as taken_up:
        feed(taken_up, "claim peru").save()
    holds(path, "expect game_number == 1 and peru.owner == alice")


@pytest.mark.slow
def test_a_packet_that_lets_no_game_begin_is_retired(path):
    run(FIRST)
    write(
        path.with_name("house.rules"), HOUSE + "on opening\n  first(player).points += 1 / (game_number - 2)"
    )
    assert "saved" in run("campaign add ./house").out
    with Campaign.open(path) as taken_up, pytest.raises(RuleError):
        feed(taken_up, "claim peru")
    campaign("retire", "house")
    holds(path, "claim peru\nexpect game_number == 2")


@pytest.mark.slow
def test_moves_give_way_only_when_asked_to(path):
    write(
        path.with_name("house.rules"), HOUSE + "repeal manned\naction starve in attack\n  alaska.armies = 0"
    )
    played(path, "packets ./house\nplayers alice bob", AT_THE_BORDER, "correct peru armies=4\nstarve")
    assert "--rewind" in campaign("retire", "house", status=2)
    assert "Lines cut from its record: 1." in campaign("retire", "house", "--rewind")
    holds(path, "expect alaska.armies == 6 and peru.armies == 4")


def with_rotten_packet(path, old, new):
    """Changes a frozen packet behind the record's back, as a stricter engine might in effect."""
    with Campaign.open(path) as opened:
        rotten = {
            word: bundle._replace(texts=tuple((name, text.replace(old, new)) for name, text in bundle.texts))
            for word, bundle in opened.start.sources.items()
        }
        opened.go_back_to(opened.start._replace(sources=rotten))
        opened.save()


GIFT = HOUSE + "player has gifts: number for the campaign\naction gift in claim\n  actor.gifts += 12 / 3"


@pytest.mark.parametrize("rot", ["12 / (round - 1)", "12 / nothing_known"], ids=["fails", "does not compile"])
@pytest.mark.parametrize("verb", ["replace", "retire"])
@pytest.mark.slow
def test_a_game_that_no_longer_replays_is_rescued(path, rot, verb):
    write(path.with_name("house.rules"), GIFT)
    played(path, "packets ./house\nplayers alice bob", WON, "city siam\ncorrect alice gifts=1")
    played(path, "claim peru\ngift\nclaim china")
    with_rotten_packet(path, "12 / 3", rot)
    assert "`riskctl campaign replace` or `retire`" in run("claim ural").err
    said = campaign(verb, "house")
    assert ("Lines cut from its record: 2." in said) == (verb == "retire")
    checks = (
        "china.owner == bob and bob.gifts == 4 and alice.gifts == 1"
        if verb == "replace"
        else "china.owner == none"
    )
    assert run(f"expect siam.city and peru.owner == alice and {checks}", "--dry-run")[::2] == (0, "")


@pytest.mark.slow
def test_upgrade_keeps_what_it_can_of_a_game_that_an_edit_has_broken(path):
    played(path, FIRST)
    played(path, "players bob alice\nautoplay 42\nrecruit")
    path.write_text(path.read_text(encoding="utf-8").replace("legacy_points = 2", ""), encoding="utf-8")
    assert "cannot be played again" in campaign("show")
    assert "Lines cut from its record: 1." in campaign("upgrade")
    assert run("expect phase == deploy and game_number == 2")[::2] == (0, "")


# In a game of a few lines

PURSES = """
colour red, blue, green
player has points: number
player has coins: number for the campaign
phase day in turn
action rest in day: end_turn()
action win in day
  actor.points = 5
  end_game(actor)
on game_end: winner.coins += 1
role score: player.points
"""


@pytest.fixture
def purses(path):
    """Bo has won game 1 in round 2. Packet 1 is open, and packet 2 is sealed."""
    write(path.with_name("purses.rules"), PURSES)
    write(path.with_name("house.rules"), HOUSE + "on game_end: winner.coins += 10")
    write(path.with_name("omen.rules"), 'packet omen\n  "Open at a rest."\n  opens on rest if round == 3')
    header = "rules ./purses.rules\npackets ./house.rules ./omen.rules\nplayers ana bo"
    return played(path, header, "rest\nrest\nrest\nwin")


def told():
    return json.loads(campaign("show", "--json"))


def test_the_story_keeps_each_games_rounds_standings_and_packets(purses):
    played(purses, "rest\n" * 6, "win")
    played(purses, "rest\n" * 4)
    story = told()
    assert [(each["number"], each["rounds"], each["winners"], each["opened"]) for each in story["games"]] == [
        (1, 2, ["bo"], ["house"]),
        (2, 4, ["ana"], ["omen"]),
    ]
    assert story["games"][0]["standings"] == [{"name": "bo", "score": 5}, {"name": "ana", "score": 0}]
    assert [(each["number"], each["opened_in"]) for each in story["packets"]] == [(1, 1), (2, 2)]


def test_the_story_tells_the_game_in_progress_and_only_the_label_of_a_sealed_packet(purses):
    assert told()["in_progress"] is None
    played(purses, "rest\n" * 4)
    story = told()
    assert story["in_progress"] == {"number": 2, "players": ["ana", "bo"], "round": 3, "phase": "day"}
    assert [(each["name"], each["coins"]) for each in story["players"]] == [("ana", 0), ("bo", 11)]
    assert story["packets"][1] == {"number": 2, "opened": False, "label": "Open at a rest."}


def test_a_replaced_packet_keeps_its_place_and_the_old_campaign_is_kept(purses):
    write(purses.with_name("house.rules"), HOUSE + "on game_end: winner.coins += 100")
    assert "already has a packet `house`" in campaign("add", "house.rules", status=1)
    assert "Replaced `house`, packet 1." in campaign("replace", "house.rules")
    holds(purses, "rest\nwin\nexpect bo.coins == 11 + 101")
    played(purses.with_name("ours.toml.before-1"), "rest\nwin\nexpect bo.coins == 11 + 11")


def test_a_packet_is_retired_by_its_number_and_what_it_did_stays(purses):
    assert "no packet `3`" in campaign("retire", "3", status=2)
    assert "Retired packet 1." in campaign("retire", "1")
    played(purses, "rest\nwin\nexpect bo.coins == 11 + 1 and count(packet) == 1 and not omen.opened")


def test_rewind_takes_back_only_the_moves_that_a_new_invariant_forbids(purses):
    played(purses, "rest\n" * 4)
    write(purses.with_name("house.rules"), HOUSE + "always early\n  require round < 3")
    assert "--rewind" in riskctl("campaign", "replace", purses, "house.rules").err
    assert "Lines cut from its record: 1." in campaign("replace", "house.rules", "--rewind")
    played(purses, "expect round == 2 and current == bo")


def test_an_upgrade_brings_the_rules_and_the_packets_that_are_named(purses):
    write(purses.with_name("purses.rules"), PURSES.replace("+= 1", "+= 2"))
    write(purses.with_name("house.rules"), HOUSE + "on game_end: winner.coins += 200")
    campaign("upgrade", "./purses.rules", "./house.rules")
    played(purses, "rest\nwin\nexpect bo.coins == 11 + 202 and count(packet) == 2")


def test_a_run_is_saved_only_if_it_holds_and_ends_its_game(purses):
    before = purses.read_bytes()
    assert "untouched: the run failed" in run("win\nexpect false").out
    assert "untouched: the last game is not over" in run("rest").out
    assert purses.read_bytes() == before
    assert "saved, after game 2" in run("win").out


# upgrade


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Call it to ship the rules with a text changed, as a later release would."""

    def ship(file, old, new):
        shipped = tmp_path / "release"
        if not shipped.exists():
            shutil.copytree(sources.SHIPPED, shipped)
            for module in (sources, loading, frozen_sources, box_changes):
                monkeypatch.setattr(module, "SHIPPED", shipped)
        text = (shipped / file).read_text(encoding="utf-8")
        assert old in text
        (shipped / file).write_text(text.replace(old, new), encoding="utf-8")

    return ship


@pytest.mark.slow
def test_newer_rules_bind_only_after_an_upgrade(path, release):
    run(f"{FIRST}correct asia bonus=9\n")
    assert "untouched" in campaign("upgrade")
    release(
        "legacy/points.rules",
        "setting points_to_win = goal_on_this_map(30)",
        "setting points_to_win = 33\ngiven asia, africa: bonus = 6",
    )
    release("legacy/packets/4_missiles.rules", "missiles: number = 1", "missiles: number = 2")
    holds(path, "open missiles\nexpect points_to_win == 30 and alice.missiles == 1")
    assert run("rules legacy\npackets all").err == ""
    assert "ours.toml.before-1" in campaign("upgrade")
    holds(
        path,
        "open missiles\nexpect points_to_win == 33 and alice.missiles == 2 and peru.city\n"
        "expect asia.bonus == 9 and africa.bonus == 6",
    )
    assert "untouched" in campaign("upgrade")


@pytest.mark.slow
def test_an_upgrade_leaves_a_packet_that_the_table_has_replaced(path, release):
    run(FIRST)
    write(
        path.with_name("mine.rules"),
        'packet missiles "Ours"\n  opens on capture\n'
        "player has missiles: number = 5\non capture: attacker.missiles += 1",
    )
    campaign("replace", "mine.rules")
    release("legacy/points.rules", "goal_on_this_map(30)", "goal_on_this_map(33)")
    campaign("upgrade")
    assert run("open missiles\nexpect alice.missiles == 5 and points_to_win == 33").status == 0


def test_an_upgrade_waits_for_the_end_of_the_game(path):
    played(path, "players alice bob\nclaim peru")
    assert "between games" in campaign("upgrade", status=1)


@pytest.mark.slow
def test_a_rule_set_of_ones_own_may_be_restated_with_its_packets(path):
    write(path.parent / "ours" / "main.rules", 'use "riskctl:/legacy/main.rules"\n')
    write(path.parent / "ours" / "packets" / "toll.rules", TOLL)
    run(f"rules ./ours\n{FIRST}")
    assert run("rules ./ours\npackets all\nexpect not toll.opened")[::2] == (0, "")


@pytest.mark.slow
def test_a_rule_set_of_ones_own_is_upgraded_by_its_path(path):
    main = write(path.with_name("main.rules"), 'use "riskctl:/legacy/main.rules"\n')
    run(f"rules ./main.rules\n{FIRST}")
    write(main, 'use "riskctl:/legacy/main.rules"\nreplace points_to_win = 9')
    assert "Give the path" in campaign("upgrade", status=1)
    campaign("upgrade", "./main.rules")
    holds(path, "expect points_to_win == 9")
