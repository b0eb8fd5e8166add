"""One person has one record, two people stay two, and no two places share a name."""

import json
import tomllib

import pytest
import tomli_w

from campaigns import WON, feed, played
from probes import whole_state
from riskctl.dsl.support.errors import IllegalMove
from riskctl.engine.box.frozen_sources import Decoder, wrap
from riskctl.engine.campaign import Campaign
from riskctl.engine.machine.people import merged, similar_name
from support import riskctl, transcript, write


def lost_by(name):
    """A whole game, in which this player comes second to Alice."""
    given = f"given territory owner=alice armies=1\ngiven peru owner={name}"
    return f"players alice {name}\n{given}\nstart attack {name}\nresign\npass"


def games(*names):
    return "\nnext game\n".join(map(lost_by, names))


def points(game):
    return {each.name: game.world.get(each, "legacy_points") for each in game.world.people.values()}


def story(path):
    return json.loads(riskctl("campaign", "show", path, "--json").out)


def assert_export_replays(path):
    campaign = Campaign.read(path)
    again = transcript(campaign.transcript())
    assert points(again) == points(campaign.game)
    if not campaign.is_between_games:
        assert whole_state(again) == whole_state(campaign.game)


@pytest.mark.parametrize(
    ("first", "second", "people"),
    [
        ("José", "Jose", {"José": 4}),
        ("Jose", "José", {"José": 4}),
        ("Łukasz", "lukasz", {"Łukasz": 4}),
        ("آرش", "ارش", {"آرش": 4}),
        ("Hùng", "Hưng", {"Hùng": 2, "Hưng": 2}),
        ("カイ", "ガイ", {"カイ": 2, "ガイ": 2}),
    ],
)
def test_accents_may_be_left_out(first, second, people):
    assert points(transcript(games(first, second))) == {"alice": 0, **people}


def test_look_alikes_at_one_table_or_marked_as_new_are_two():
    start = f"{lost_by('José')}\nnext game\n"
    assert points(transcript(start, "players Jose José")) == {"alice": 0, "José": 2, "Jose": 0}
    game = transcript(start, "players alice Jose:red:new")
    assert points(game) == {"alice": 0, "José": 2, "Jose": 0}
    assert next(game.record.seating.lines()) == "players alice Jose:red:new"


@pytest.mark.parametrize("header", ["", "players alice Bobby"])
def test_a_corrected_name_is_the_same_person(header):
    game = transcript("players alice bob", WON, 'correct bob name="Bobby"\npass\nnext game', header)
    assert points(game) == {"alice": 0, "Bobby": 2}


def as_format_1(path):
    """The file as the first release wrote it, which needed no mark to tell look-alikes apart."""
    data = tomllib.loads(path.read_text(encoding="utf-8")) | {"format": 1}
    for game in data["history"]:
        game["record"] = wrap(Decoder().unwrap(game["record"]).replace(":new", ""))
        del game["start"], game["rewards"]
    for seat in data["seating"]["players"]:
        seat.pop("new", None)
    return write(path.with_name("old.toml"), tomli_w.dumps(data))


@pytest.mark.slow
@pytest.mark.parametrize("is_over", [True, False])
def test_two_people_whom_format_1_keeps_apart_stay_apart(tmp_path, is_over):
    second = (
        lost_by("Jose").replace("Jose", "Jose:new", 1) if is_over else "players alice Jose:new\nclaim peru"
    )
    path = as_format_1(played(tmp_path / "ours.toml", lost_by("José"), "next game", second))
    for _ in ("as it was", "saved again"):
        assert points(Campaign.read(path).game) == {"alice": 0, "José": 2, "Jose": 2 if is_over else 0}
        assert_export_replays(path)
        played(path)


def test_the_story_tells_rewards_in_both_formats(tmp_path):
    path = played(tmp_path / "ours.toml", "players alice bob", WON, 'rename peru "Inca"')
    for each in (path, as_format_1(path)):
        assert story(each)["games"][0]["rewards"] == [{"player": "alice", "move": 'rename peru "Inca"'}]
        assert 'alice chose `rename peru "Inca"`' in riskctl("campaign", "show", each).out


def test_rename_changes_the_name_everywhere_and_frees_the_old_one(tmp_path):
    path = played(tmp_path / "ours.toml", lost_by("bob"))
    assert riskctl("campaign", "rename", path, "Alice", "Mary Ann").out == "alice is now called Mary Ann.\n"
    (game,) = story(path)["games"]
    assert (game["winners"], game["rewards"][0]["player"]) == (["Mary Ann"], "Mary Ann")
    assert [seat.name for seat in Campaign.read(path).match.seating.seats] == ["Mary Ann", "bob"]
    played(path, 'players "Mary Ann" alice\nexpect last_winner == player[1] and player[1].wins == 1')
    played(path, "expect alice.wins == 0")
    assert_export_replays(path)


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), [("bob", "Robert"), ("Robert", "bob")])
def test_rename_makes_two_records_one(tmp_path, old, new):
    path = played(tmp_path / "ours.toml", games("bob", "Robert"))
    assert "are now one player" in riskctl("campaign", "rename", path, old, new).out
    assert points(Campaign.read(path).game) == {"alice": 0, new: 4}
    assert [game["standings"][1]["name"] for game in story(path)["games"]] == [new, new]
    assert points(Campaign.read(path.with_name("ours.toml.before-1")).game)["Robert"] == 2
    assert_export_replays(path)


@pytest.mark.slow
def test_rename_in_mid_game_keeps_the_position_and_the_bots(tmp_path):
    path = played(tmp_path / "ours.toml", lost_by("bob"))
    riskctl("play", "--campaign", path, "--bots", 1, stdin="players bobb alice\nclaim peru\nclaim siam")
    for old, new in (("bobb", "bob"), ("ironside", "Hal")):
        assert riskctl("campaign", "rename", path, old, new).status == 0
    played(path, "expect peru.owner == bob and current == bob and bob.legacy_points == 2 and bob.seat == 1")
    assert Campaign.read(path).notes["seats"]["bots"] == ["hal"]
    assert_export_replays(path)


def test_a_rename_can_be_undone(tmp_path):
    with Campaign.open(played(tmp_path / "ours.toml", lost_by("bob"))) as campaign:
        game = feed(campaign, "claim peru").game
        before = whole_state(game), campaign.history, campaign.match.seating
        feed(campaign, "campaign rename alice Ann")
        assert campaign.history[0].winners == ["Ann"]
        game.undo(len(game.record.entries) - 1)
        assert (whole_state(game), campaign.history, campaign.match.seating) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "status", "reason"),
    [
        ("bob", "alice", 1, "both played in game 1"),
        ("bobb", "Rob", 2, "Did you mean `bob`?"),
        ("bob", "peru", 2, "cannot be called"),
        ("bob", "", 2, "1 to 40 characters"),
    ],
)
def test_a_wrong_rename_changes_nothing(tmp_path, old, new, status, reason):
    path = played(tmp_path / "ours.toml", games("bob", "carol"))
    before = path.read_bytes()
    result = riskctl("campaign", "rename", path, old, new)
    assert (result.status, reason in result.err, path.read_bytes()) == (status, True, before)


@pytest.mark.parametrize(
    ("start", "one", "other", "both"),
    [
        (0, 2, 3, 5),
        (10, 7, 12, 9),
        (False, False, True, True),
        (None, "a", "b", "a"),
        ((), (1,), (1, 2), (1, 2)),
        ((1, 2, 3), (1, 2), (2, 3, 4), (2, 4)),
    ],
)
def test_what_two_records_add_up_to(start, one, other, both):
    assert merged(start, one, other) == both


@pytest.mark.parametrize(
    ("typed", "known"),
    [
        ("Alise", "Alice"),
        ("Alex", "Alexander"),
        ("Bo", "Bob"),
        ("maryann", "Mary Ann"),
        ("p2", None),
        ("Eve", None),
    ],
)
def test_a_near_miss(typed, known):
    assert similar_name(typed, ["Alice", "Alexander", "Bob", "Mary Ann", "p1"]) == known


def test_the_table_points_out_a_near_miss(tmp_path):
    path = played(tmp_path / "ours.toml", lost_by("bob"))
    out = riskctl("play", "--campaign", path, stdin="players alise bob\nclaim peru").out
    assert "`campaign rename alise alice`" in out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "reason"),
    [("ALICE", "Two players are called"), ("peru", "cannot be called"), ("x" * 41, "1 to 40")],
)
def test_seats_that_were_edited_by_hand_are_checked(tmp_path, name, reason):
    path = played(tmp_path / "ours.toml", lost_by("bob"))
    write(path, path.read_text(encoding="utf-8").replace('{ name = "bob" }', f'{{ name = "{name}" }}', 1))
    status, _, errors = riskctl("run", "-", "--campaign", path, stdin="claim siam")
    assert (status, reason in errors, "ours.toml:" in errors) == (2, True, True)


@pytest.mark.parametrize("line", ["rename peru {}", "correct peru name={}"])
@pytest.mark.parametrize("name", ["برزیل", "Brázil", "NewGuinea"])
def test_a_place_cannot_take_the_name_of_another(line, name):
    with pytest.raises(IllegalMove, match="already"):
        transcript("players alice bob", WON, line.format(name))


def test_a_packet_brings_a_name_that_a_winner_has_given():
    game = transcript("players alice bob", WON, 'rename siam "New Zealand"\nnext game\nopen new_world')
    places = game.world.things["territory"]
    assert (places["siam"].name, places["new_zealand"].name) == ("New Zealand (Siam)", "New Zealand")


@pytest.mark.parametrize("other", ["ALI", "a\u200bli", '" Ali "'])
def test_one_name_in_two_spellings_cannot_take_two_seats(other):
    result = riskctl("run", "-", stdin=f"players Ali bo {other}")
    assert (result.status, "Two players are called" in result.err) == (2, True)
