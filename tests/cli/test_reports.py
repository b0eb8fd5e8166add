"""Results in words: of odds, of simulations and of a campaign."""

import re

import pytest

from campaigns import SAMPLE
from riskctl.cli.reports.odds_chart import percent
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
