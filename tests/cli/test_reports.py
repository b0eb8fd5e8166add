"""Results in words: of odds, of simulations and of a campaign."""

import re
from fractions import Fraction

import pytest

from campaigns import SAMPLE
from riskctl.cli.reports import campaign_story
from riskctl.cli.reports.odds_chart import chart, odds_data, percent
from riskctl.engine.odds.exact import Ending, Odds
from support import riskctl, write

NOUGHTS = ("--rules", "tic_tac_toe", "--players", 2, "--workers", 1)


def test_the_chart_of_one_against_one():
    lines = [" ".join(line.split()) for line in riskctl("odds", 1, 1).out.splitlines()]
    assert lines[1] == "The attacker captures 41.7% of the time."
    assert lines[4:6] == [f"captures, and loses 0 41.7% {'█' * 21}", f"fails, and kills 0 58.3% {'█' * 30}"]
    assert lines[-2:] == ["0 to 1 41.7% 5 of 12", "1 to 0 58.3% 7 of 12"]


@pytest.mark.parametrize(("chance", "shown"), [(1e-9, "<0.1%"), (0.25, "25.0%"), (1 - 1e-9, ">99.9%")])
def test_what_can_still_happen_is_never_shown_as_certain(chance, shown):
    assert percent(chance) == shown


def test_a_comparison_says_which_way_a_figure_moves(tmp_path):
    rule = "packet second\n  opens at once\non turn_end: end_game(last(player))"
    flags = "--games", 40, "--compare", write(tmp_path / "second.rules", rule)
    out = riskctl("simulate", *NOUGHTS, *flags, "--report", tmp_path / "report.html").out
    assert out.startswith("40 games by 2 bots, each the first of a campaign, from seed 0.\n")
    assert re.search(r"seat 1 +0\.0% .*\n +seat 2 +100\.0% ", out)
    for shown in (out, (tmp_path / "report.html").read_text(encoding="utf-8").replace("&#39;", "'")):
        assert re.search(r"Seat 2's share of wins rises from [\d.]+% to 100\.0%\.", shown)
    assert re.findall(r"<h2>(.*)</h2>", shown)[:2] == ["With and without second", "Wins"]


def test_a_campaigns_story_has_its_games_its_world_and_its_packets(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_bytes(SAMPLE.read_bytes())
    out = riskctl("campaign", "show", path).out
    assert re.findall(r"(?m)^\w.*", out) == ["Games", "Players", "The world", "Packets"]
    assert "  1. 2026-12-25: alice won in round 1.\n     alice 5, bob 0\n" in out
    assert "  Siam: city\n  South America: bonus 3\n" in out
    assert "  2. Sealed. Open when a capture eliminates a player.\n" in out


def test_the_chart_and_its_json_keep_the_two_sides_losses_apart():
    endings = {
        Ending(True, 0, 2): 0.4,
        Ending(True, 1, 2): 0.3,
        Ending(False, 3, 1): 0.2,
        Ending(False, 3, 0): 0.1,
    }
    odds = Odds(0.7, endings, {(0, 2): Fraction(1, 4), (1, 1): Fraction(3, 4)}, [])
    lines = [" ".join(line.split()) for line in chart(odds, bar="")]
    assert lines[1] == "On average the attacker loses 1.2, and the defender 1.6."
    assert lines[3:7] == [
        "captures, and loses 0 40.0%",
        "captures, and loses 1 30.0%",
        "fails, and kills 1 20.0%",
        "fails, and kills 0 10.0%",
    ]
    data = odds_data(odds)
    assert data["mean_losses"] == pytest.approx({"attacker": 1.2, "defender": 1.6})
    assert data["outcomes"][0] == {"captured": True, "attacker_loses": 0, "defender_loses": 2, "chance": 0.4}
    assert data["first_roll"][0] == {
        "attacker_loses": 0,
        "defender_loses": 2,
        "chance": 0.25,
        "ways": 1,
        "out_of": 4,
    }


def test_a_long_chart_adds_up_runs_of_losses_in_eight_rows():
    odds = Odds(1, {Ending(True, losses, 1): 1 / 16 for losses in range(16)}, {}, [])
    lines = [" ".join(line.split()) for line in chart(odds, bar="")]
    assert lines[0] == "The attacker captures 100% of the time."
    assert lines[3:] == [f"captures, and loses {least} to {least + 1} 12.5%" for least in range(0, 16, 2)]


@pytest.mark.parametrize(
    ("facts", "summary"),
    [
        ({}, "2 games played: ana, bo"),
        ({"games": 1, "in_progress": True}, "1 game played, and one in progress: ana, bo"),
        ({"over": True}, "Ended after 2 games: ana, bo"),
        ({"problem": "It is empty."}, "It cannot be read: It is empty."),
    ],
)
def test_the_list_says_how_far_each_campaign_has_come(tmp_path, facts, summary):
    plain = {"file": "ours", "games": 2, "players": ["ana", "bo"], "epilogue": []}
    campaign = plain | dict.fromkeys(("problem", "over", "in_progress")) | facts
    assert list(campaign_story.listed([campaign], tmp_path)) == ["ours", f"  {summary}"]


def test_a_story_tells_how_each_game_ended_and_where_the_next_one_stands():
    def game(number, winners, **more):
        standings = [{"name": "bo", "score": 0}, {"name": "ana", "score": None}]
        plain = {"ended": "May", "rounds": 7, "real_board": False, "opened": [], "rewards": []}
        return plain | {"number": number, "winners": winners, "standings": standings} | more

    reward = {"player": "bo", "move": "city peru"}
    story = {
        "games": [game(1, []), game(2, ["bo"], real_board=True, opened=["fog"], rewards=[reward])],
        "in_progress": {"number": 3, "players": ["ana", "bo"], "round": 5, "phase": "attack"},
        "players": [],
        "world": {"territory": {"peru": {"name": "Inca", "city": True, "star": False}}},
        "packets": [
            {"number": 1, "opened": True, "name": "fog", "title": "Mist", "text": "", "opened_in": 2}
        ],
    } | {"game": {}, "over": False, "epilogue": []}
    assert [line.strip() for line in campaign_story.told(story) if line] == [
        "Games",
        "1. May: nobody won in round 7.",
        "bo 0, ana",
        "2. May: bo won on a real board.",
        "bo 0, ana",
        "Opened: Mist",
        "Reward: bo chose `city peru`.",
        "3. In progress (round 5, attack): ana, bo",
        "The world",
        'Peru: now called "Inca", city, no star',
        "Packets",
        "1. Mist (`fog`), opened in game 2.",
    ]
