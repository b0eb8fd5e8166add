"""`check` and `simulate` tell what their games never reached, and follow a campaign to its end."""

import json
from pathlib import Path

import pytest

from riskctl.engine.box import loading
from riskctl.engine.compiler.code_writer import reach_key
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.game import Game
from support import play_out, riskctl, write

NOUGHTS = ("--rules", "tic_tac_toe")
PARTS = """
    packet parts
      opens at once
    game has score: number
    value motto = "Play on."
      proud: becomes "Well played." if score > 900
    on mark
      always_one: score += 1
      veteran: score += 1 if game_number > 5
      tell: say "{motto}"
      choice: ask actor "Double?"
        answer double: score += 1
        answer treble
          require score > 900
          score += 2
        default answer decline
      late: if round > 50
        ask actor "Tired?"
          default answer yes
    action fly
      require score > 900
      score += 1
"""


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate(*flags):
    result = riskctl("simulate", "--workers", 1, "--players", 2, *flags)
    assert result.status == 0, result.err
    return json.loads(result.out) if "--json" in flags else result.out


def outcomes(found):
    return {gap["name"]: gap["outcome"] for gap in found["unreached"]}


@pytest.mark.parametrize("flag", ["--packets", "--compare"])
def test_simulate_tells_never_offered_from_declined(flag):
    flags = *NOUGHTS, flag, write(Path("parts.rules"), PARTS), "--games", 6
    assert outcomes(simulate(*flags, "--json")) == {
        "mark.veteran": "never ran",
        "double": "declined",
        "treble": "never offered",
        "mark.late": "never asked",
        "fly": "never offered",
    }
    assert "--campaign-length 10" in simulate(*flags)
    assert "mark.veteran" not in outcomes(simulate(*flags, "--campaign-length", 6, "--json"))


def test_check_tells_the_same_of_its_more_curious_bots():
    flags = "check", write(Path("parts.rules"), PARTS), *NOUGHTS, "--games", 6
    assert set(outcomes(json.loads(riskctl(*flags, "--json").out))) == {
        "mark.veteran",
        "treble",
        "mark.late",
        "fly",
    }
    status, out, err = riskctl(*flags)
    assert (status, err) == (0, "")
    assert "parts.rules:8: The step `mark.veteran` never ran." in out
    assert "riskctl simulate --rules tic_tac_toe --packets ./parts.rules --campaign-length 10" in out
    assert out.endswith("no problems\n")


def test_a_packet_that_stays_sealed_is_one_line_and_a_plain_one_needs_no_campaign():
    late = write(Path("late.rules"), "packet late\n  opens on mark if round > 50\non mark: stop\n")
    out = simulate(*NOUGHTS, "--packets", late, "--games", 2)
    assert out.endswith("of `late`:\n  late.rules:1: The packet `late` never opened.\n")


@pytest.mark.slow
def test_an_action_that_no_bot_was_taught_is_declined_and_watching_changes_no_game(monkeypatch):
    bow = write(Path("bow.rules"), "packet bow\n  opens at once\naction bow in attack: actor.reserve += 1\n")
    flags = "--packets", "all", bow, "treaty", "--games", 4, "--json"
    watched = simulate(*flags)
    assert outcomes(watched)["bow"] == "declined"
    monkeypatch.setattr("riskctl.engine.explain.coverage.ReachWatcher._note_if_legal", lambda *_: None)
    assert simulate(*flags) | {"unreached": []} == watched | {"unreached": []}


@pytest.mark.slow
def test_the_steps_noted_as_reached_are_those_that_a_trace_sees():
    box = loading.pack(packets=["all", "factions", "battle_scars", "army_cap", "supply_lines", "zombies"])
    plain, traced, fired = Game(box), Game(box, traced=True), set()
    traced.runtime.trace = lambda what, site, _: (
        what == "fired" and site.author and fired.add(reach_key(site))
    )
    for game in (plain, traced):
        game.seat(Seating(tuple(map(Seat, "abc")), seed=3))
        game.begin()
        play_out(game)
    steps = {reach_key(site) for rule in plain.book.every_rule() for site, _ in rule.steps}
    assert len(fired & steps) > 5
    assert plain.runtime.reached & steps == fired & steps


CHOICE = """
    packet ballot
      opens at once
    on game_end
      if game_number == 1
        open(short)
        destroy(long)
    packet short
      needs ballot
    on game_end: end_campaign() if game_number == 3
    packet long
      needs ballot
"""


def test_simulate_stops_a_campaign_at_its_end_and_says_so():
    flags = *NOUGHTS, "--packets", write(Path("ballot.rules"), CHOICE), "--games", 10, "--campaign-length", 5
    found = simulate(*flags, "--json")
    assert (found["games"], found["failed"], found["campaigns"]) == (6, 0, 2)
    assert (found["ended"]["value"], found["last_game"]["value"]) == (1, 3)
    assert "A campaign stops at its end" in simulate(*flags)


def test_a_packet_that_another_names_can_be_compared_and_recorded():
    flags = *NOUGHTS, "--packets", write(Path("ballot.rules"), CHOICE), "--games", 5, "--campaign-length", 5
    found = simulate(*flags, "--compare", "short", "--record", "games", "--json")
    assert (found["games"], found["comparison"]["without"]["games"]) == (3, 5)
    assert riskctl("run", "games") == (0, "2 passed, 0 failed\n", "")


def test_check_plays_a_campaign_that_ends_at_once():
    path = write(Path("brief.rules"), "packet brief\n  opens at once\non game_end: end_campaign()\n")
    status, _, err = riskctl("check", path, *NOUGHTS, "--games", 2)
    assert (status, err) == (0, "")
