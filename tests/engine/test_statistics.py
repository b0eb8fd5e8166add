"""Intervals cover the truth as often as they say, and comparisons raise few false alarms."""

from collections import Counter
from math import atan, pi
from random import Random
from statistics import fmean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskctl.engine.simulation import statistics
from riskctl.engine.simulation.comparison import changes_in, games_needed
from riskctl.engine.simulation.statistics import FINISHED, Statistics

WINS, ROUNDS = ("wins", "1"), ("rounds", "")


def tally_of(*variants):
    tally = Statistics()
    for campaign in zip(*variants, strict=True):
        tally.add([Counter(counts) for counts in campaign])
    return tally


def test_a_share_of_single_games_has_wilsons_interval():
    share = tally_of([{FINISHED: 1, WINS: int(game < 30)} for game in range(100)]).share(WINS)
    assert (share.value, share.low, share.high) == pytest.approx((0.3, 0.2189, 0.3958), abs=1e-4)


def test_a_mean_has_students_interval():
    rounds = [4, 5, 5, 6, 7, 9, 4, 12, 6, 5]
    mean = tally_of([{FINISHED: 1, ROUNDS: each} for each in rounds]).mean(ROUNDS)
    reach = 2.262 * stdev(rounds) / 10**0.5
    assert (mean.low, mean.high) == pytest.approx((fmean(rounds) - reach, fmean(rounds) + reach), abs=0.01)
    assert tally_of([{FINISHED: 1, ROUNDS: 4}]).mean(ROUNDS).low is None


@pytest.mark.parametrize(
    ("freedom", "chance", "t"),
    [
        (1, 0.05, 12.7062),
        (2, 0.05, 4.3027),
        (3, 0.05, 3.1824),
        (1, 0.001, 636.6192),
        (4, 0.01, 4.6041),
        (30, 0.5, 0.6828),
        (1_000_000, 0.05, 1.9600),
    ],
)
def test_students_t_agrees_with_the_tables(freedom, chance, t):
    assert statistics.critical_value(chance, freedom) == pytest.approx(t, abs=1e-4)
    assert statistics.two_tails(-t, freedom) == pytest.approx(chance, rel=1e-3)


@given(st.floats(0, 1e6))
def test_students_t_agrees_with_its_closed_forms(t):
    assert statistics.two_tails(t, 1) == pytest.approx(1 - atan(t) * 2 / pi, abs=1e-7)
    assert statistics.two_tails(t, 2) == pytest.approx(1 - t / (2 + t * t) ** 0.5, abs=1e-7)


@pytest.mark.slow
def test_the_advised_number_of_games_finds_ten_points_about_four_times_in_five():
    random = Random(3)

    def tally(games):
        sides = ([{FINISHED: 1, WINS: random.random() < p} for _ in range(games)] for p in (0.45, 0.55))
        return tally_of(*sides)

    few = tally(40)
    needed = games_needed(changes_in(few, [WINS]), few, 1)
    assert 65 <= sum(changes_in(tally(needed), [WINS])[0].beyond_chance for _ in range(100)) <= 92


def test_intervals_allow_for_games_of_one_campaign_being_alike():
    random, covered = Random(1), 0
    for _ in range(300):
        lucks = [random.choice((0.1, 0.7)) for _ in range(40)]
        wins = [sum(random.random() < luck for _ in range(10)) for luck in lucks]
        share = tally_of([{FINISHED: 10, WINS: each} for each in wins]).share(WINS)
        covered += share.low <= 0.4 <= share.high
    assert 0.91 < covered / 300 < 0.98


def test_a_change_counts_for_less_among_more_figures():
    tally = tally_of(
        *([{FINISHED: 1, WINS: int(n < wins), ROUNDS: 4 + n % 2} for n in range(100)] for wins in (20, 26))
    )
    (alone,), (among_two, _) = changes_in(tally, [WINS]), changes_in(tally, [WINS, ROUNDS])
    assert 0 < among_two.p == pytest.approx(2 * alone.p)


@pytest.mark.slow
def test_twenty_figures_that_differ_by_luck_seldom_raise_an_alarm():
    random = Random(2)

    def games():
        return [
            {FINISHED: 1} | {("points", str(n)): int(random.random() * 9) for n in range(20)}
            for _ in range(30)
        ]

    figures = [("points", str(n)) for n in range(20)]
    comparisons = [changes_in(tally_of(games(), games()), figures) for _ in range(100)]
    outside = [any(not each.change.low <= 0 <= each.change.high for each in one) for one in comparisons]
    assert sum(outside) > 40
    assert sum(any(each.beyond_chance for each in one) for one in comparisons) <= 2


def test_a_few_campaigns_can_show_a_large_change_but_not_by_luck_alone():
    def luck(before, after):
        return tally_of(*([{FINISHED: 10, WINS: n} for n in side] for side in (before, after))).change(WINS)[
            1
        ]

    assert luck([2, 3, 1, 4, 2, 3, 2, 3, 2, 3], [8, 7, 9, 8, 7, 9, 8, 6, 9, 8]) < 1e-4
    assert luck([2, 2, 2], [3, 3, 3]) > 0.05


def test_pairing_finds_a_small_change_under_large_noise():
    before = [Random(seed).randint(3, 300) for seed in range(40)]
    tally = tally_of(*([{FINISHED: 1, ROUNDS: each + more} for each in before] for more in (0, 1)))
    change, luck = tally.change(ROUNDS)
    assert (change.low, change.high) == pytest.approx((1, 1))
    assert luck < 1e-6


@given(st.lists(st.integers(1, 50), min_size=1), st.integers(0, 20))
def test_it_makes_no_difference_how_campaigns_are_batched(rounds, cut):
    campaigns = [{FINISHED: 1, ROUNDS: each} for each in rounds]
    assert (tally_of(campaigns[cut:]) + tally_of(campaigns[:cut])).mean(ROUNDS) == tally_of(campaigns).mean(
        ROUNDS
    )
