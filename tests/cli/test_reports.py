"""Results in words: of odds, of simulations and of a campaign."""

import re
from dataclasses import fields
from fractions import Fraction

import pytest

from campaigns import SAMPLE
from riskctl.cli.reports import campaign_story, simulation_page, simulation_wording
from riskctl.cli.reports.odds_chart import chart, odds_data, percent
from riskctl.engine.box import loading
from riskctl.engine.game.commands import Seat
from riskctl.engine.odds.exact import Ending, Odds
from riskctl.engine.simulation.comparison import Change, Comparison
from riskctl.engine.simulation.job import Job, Variant
from riskctl.engine.simulation.results import Goal, Holding, Opening, Results
from riskctl.engine.simulation.statistics import Estimate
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


def about(value):
    return Estimate(value, None, None)


def results_with(**figures):
    empty = {name: {} for name in ("wins_by_bot", "wins_by", "lengths", "points", "goals", "packets")}
    wins = [Estimate(0.6, 0.5, 0.7), about(0.3)]
    plain = {"games": 30, "campaigns": 10, "wins": wins, "wins_by_turn_order": wins, "unreached": []}
    return Results(**dict.fromkeys(each.name for each in fields(Results)) | empty | plain | figures)


@pytest.fixture(scope="module")
def job():
    return Job((Variant(loading.pack("tic_tac_toe"), {}),), (Seat("a"), Seat("b")), 30, 3, seed=7)


def test_each_figure_of_a_simulation_stands_under_its_own_heading(job):
    results = results_with(
        games=20,
        draws=about(0.1),
        wins_by_bot={"search": about(0.8), "random": about(0.1)},
        wins_by_turn_order=[about(0.2), about(0.7)],
        wins_by={"colour": {"red": Holding(9, about(0.25))}},
        rounds=Estimate(12.5, 9, 16),
        rolls_per_game=about(80),
        points={"stars": about(4)},
        goals={"Crowns": Goal(5, about(0.4), about(0.2))},
        ended=about(0.5),
        last_game=about(2),
        packets={"fog": Opening(about(0.9), Estimate(2, 1, 3), about(6), [1, 7, 1])},
    )
    *lines, note = (" ".join(line.split()) for line in simulation_wording.lines(job, results, None))
    assert [each.split("\n") for each in "\n".join(lines).strip().split("\n\n")] == [
        ["20 of 30 games by 2 bots, in campaigns of 3, from seed 7.", "Brackets hold 95% intervals."],
        ["Wins", "seat 1 60.0% (50.0% to 70.0%)", "seat 2 30.0%", "nobody 10.0%"],
        ["Wins by bot, for one seat of each", "search 80.0%", "random 10.0%"],
        ["Wins by place in the turn order", "place 1 20.0%", "place 2 70.0%"],
        ["Wins by colour", "red 25.0% held 9 times"],
        ["Game length", "rounds 12.5 (9.00 to 16.0)", "rolls 80.0"],
        ["Points in a game, for all players together", "stars 4.00"],
        ["Goal success", "Crowns 40.0% its holder wins 20%"],
        ["Campaigns that reach their end", "ended 50.0% with game 2.00"],
        ["Campaigns in which a packet opens", "fog 90.0% in game 2.00 (1.00 to 3.00)"],
    ]
    assert note.startswith("The rules ended some campaigns early.")


def test_a_simulation_leaves_out_what_would_say_nothing(job):
    results = results_with(draws=about(0), wins_by_bot={"default": about(0.5)}, rolls_per_game=about(0))
    (wins,) = simulation_wording.sections(job, results)
    assert ([row.label for row in wins.rows], wins.fair) == (["seat 1", "seat 2"], 0.5)
    assert not [*simulation_wording.notes(job, results_with(ended=about(1), last_game=about(3)))]


def test_a_verdict_tells_a_sure_change_from_none_and_from_too_few_games():
    def verdict(*changes, needed=None, moves=None):
        comparison = Comparison("fog", True, False, needed, [*changes], moves or {})
        return " ".join(" ".join(simulation_wording.verdict(comparison, results_with())).split())

    shorter = Change("rounds", "", 12, 8, about(-4), 0.001, True)
    slight = Change("wins", "1", 0.5, 0.48, Estimate(-0.02, -0.07, 0.03), 0.9, False)
    large = Change("wins", "2", 0.5, 0.2, about(-0.3), 0.9, False)
    middling = Change("wins", "3", 0.1, 0.3, about(0.2), 0.9, False)
    assert verdict(shorter, slight, large) == (
        "`fog` changes the game beyond chance: The number of rounds in a game falls from 12.0 to 8.00. "
        "The other 2 figures stayed within chance."
    )
    assert re.match("`fog` shows no effect.* up to 7 points in 100", verdict(slight))
    few = verdict(slight, middling, large, needed=900)
    assert re.match("These are too few games.*wins: Seat 2's share of wins falls.*`--games 900`", few)
    same = verdict(Change("rounds", "", 9, 9, about(0), 1, False), moves={"hide": 0, "seek": 4})
    assert re.match("`fog` changed nothing.* never played `hide`, so", same)


def test_the_page_plots_each_side_in_its_place_with_shares_of_its_own_games(job, tmp_path, monkeypatch):
    def parts_of(*sides):
        parts = {}
        monkeypatch.setattr(simulation_page, "render", lambda _, **given: parts.update(given) or "")
        simulation_page.write(tmp_path / "report.html", job, sides, None, [])
        return parts

    packets = {
        "early": Opening(about(1), about(1), None, [10, 0]),
        "late": Opening(about(0.5), about(2), None, [1, 4]),
    }
    without = results_with(lengths={3: 1, 5: 3}, rounds=about(4.5))
    parts = parts_of(without, results_with(lengths={4: 2}, rounds=about(4), packets=packets))
    wins, lengths, openings = parts["plots"]
    assert 0.7 < wins.top < 0.8
    assert [row.estimate.value for row in lengths.rows["rounds"]] == [4.5, 4]
    assert [bool(row) for row in openings.rows["late"]] == [False, True]
    assert parts["lengths"] == [("3", [0.25, 0]), ("4", [0, 1]), ("5", [0.75, 0])]
    assert parts["pacing"] == {"late": [("1", [0, 0.1]), ("2", [0, 0.4])]}
    wide = parts_of(results_with(lengths=dict.fromkeys(range(1, 33), 1)))["lengths"]
    assert wide == [(f"{start}+", [1 / 16]) for start in range(1, 33, 2)]


def test_the_odds_take_their_places_and_facts_from_the_flags():
    flags = "--from", "peru", "--to", "brazil", "--given", "from armies=2", "--answer", "defend 1"
    assert riskctl("odds", 3, 2, *flags).out.splitlines()[:2] == [
        "3 against 2, from Peru to Brazil.",
        "The attacker captures 17.4% of the time.",  # (15/36) ** 2
    ]
