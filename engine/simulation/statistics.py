"""Sums that stand for any number of campaigns, and the estimates that they give.

The games of one campaign affect each other, so the campaign is the unit of chance. Every figure is a
ratio of two counts, such as wins to games. The sums are whole numbers: no order of adding changes them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain, count, product
from math import exp, lgamma, log, sqrt
from operator import mul
from typing import TypeAlias

# A topic, and the seat, goal or packet that it is about, if any.
Key: TypeAlias = tuple[str, str]
Counts: TypeAlias = Counter[Key]
_Term: TypeAlias = tuple[int, Key]  # A count in one variant.

CAMPAIGNS, GAMES, FINISHED = ("campaigns", ""), ("games", ""), ("finished", "")
_OUT_OF: dict[str, Key | str] = {
    **dict.fromkeys(("wins", "turn order", "draws", "rounds", "rolls", "points", "finished"), FINISHED),
    **dict.fromkeys(("failed", "games"), GAMES),
    **dict.fromkeys(("opened", "campaigns", "ended"), CAMPAIGNS),
    # These are out of another topic about the same thing.
    **dict.fromkeys(("goal met", "goal won", "goal held"), "goal held"),
    **dict.fromkeys(("trait won", "trait held"), "trait held"),
    **dict.fromkeys(("bot won", "bot played"), "bot played"),
    **dict.fromkeys(("last game", "endings"), "endings"),
    **dict.fromkeys(("opening game", "opening round", "openings"), "openings"),
}
_LEAST = {"last game": 1.0, "rounds": 1.0, "rolls": 0.0, "opening game": 1.0, "opening round": 1.0}
_Z = 1.959964  # 95% of a normal distribution lies this close to its middle.


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. A mean from one campaign has no interval."""

    value: float
    low: float | None
    high: float | None


def out_of(key: Key) -> Key:
    whole = _OUT_OF[key[0]]
    return (whole, key[1]) if isinstance(whole, str) else whole


@lru_cache(maxsize=4096)
def _partners(key: Key, variants: int) -> list[_Term]:
    """The counts whose products with this one the intervals need."""
    return [*product(range(variants), {key, out_of(key)})] if key[0] in _OUT_OF else []


class Statistics:
    def __init__(self) -> None:
        self.campaigns = 0
        self._sums: Counter[_Term] = Counter()
        self._products: Counter[tuple[_Term, _Term]] = Counter()

    def add(self, *campaigns: Sequence[Counts]) -> None:
        """Takes in each campaign's counts in each variant. Many at once are much cheaper than one by one."""
        self.campaigns += len(campaigns)
        variants: list[Sequence[Counts]] = [*zip(*campaigns, strict=True)]

        @cache
        def column(variant: int, key: Key) -> list[int]:
            return [counts.get(key, 0) for counts in variants[variant]]

        for variant, rows in enumerate(variants):
            for key in dict.fromkeys(chain.from_iterable(rows)):
                own = column(variant, key)
                self._sums[variant, key] += sum(own)
                for partner in _partners(key, len(variants)):
                    self._products[(variant, key), partner] += sum(map(mul, own, column(*partner)))

    def __add__(self, other: Statistics) -> Statistics:
        both = Statistics()
        for part in (self, other):
            both.campaigns += part.campaigns
            both._sums.update(part._sums)
            both._products.update(part._products)
        return both

    def total(self, key: Key, variant: int = 0) -> int:
        return self._sums[variant, key]

    def totals(self, topic: str, variant: int = 0) -> dict[str, int]:
        """By what they are about, in the order of the alphabet."""
        found = ((key[1], n) for (at, key), n in self._sums.items() if at == variant and key[0] == topic)
        return dict(sorted(found))

    def mean(self, key: Key, variant: int = 0) -> Estimate | None:
        if not (whole := self.total(out_of(key), variant)):
            return None
        value = self.total(key, variant) / whole
        samples = min(self.campaigns, whole)
        found = _around(value, self._variance(key, {variant: value}), samples)
        floor = _LEAST.get(key[0])
        return found if floor is None or found.low is None else replace(found, low=max(floor, found.low))

    def share(self, key: Key, variant: int = 0) -> Estimate | None:
        """Wilson's interval, for as many independent cases as these are worth."""
        if not (whole := self.total(out_of(key), variant)):
            return None
        share = self.total(key, variant) / whole
        variance = self._variance(key, {variant: share})
        cases = min(whole, share * (1 - share) / variance if variance else self.campaigns)
        pull = _Z**2 / cases
        middle = (share + pull / 2) / (1 + pull)
        reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return Estimate(share, max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach)))

    def change(self, key: Key) -> tuple[Estimate, float] | None:
        """From the first variant to the second, and the chance of so large a change by luck alone."""
        parts, wholes = ([self.total(each, variant) for variant in (0, 1)] for each in (key, out_of(key)))
        if not all(wholes):
            return None
        before, after = parts[0] / wholes[0], parts[1] / wholes[1]
        samples = min(self.campaigns, *wholes)
        variance = self.variance_of_change(key)
        # A few campaigns can agree by luck, so the test adds the noise of one more that disagrees.
        unchanged = sum(parts) / sum(wholes)
        doubt = self._variance(key, {0: unchanged, 1: unchanged}) / samples
        return _around(after - before, variance, samples), _p_value(after - before, variance + doubt, samples)

    def variance_of_change(self, key: Key) -> float:
        """For a figure that has a `change`."""
        ratios = {variant: self.total(key, variant) / self.total(out_of(key), variant) for variant in (0, 1)}
        return self._variance(key, ratios)

    def _variance(self, key: Key, ratios: dict[int, float]) -> float:
        """Of a figure in one variant, or of its difference between two, about these ratios."""
        weights: dict[_Term, float] = {}
        for sign, (variant, ratio) in zip((1, -1), ratios.items(), strict=False):
            scale = sign / self.total(out_of(key), variant)
            weights |= {(variant, key): scale, (variant, out_of(key)): -scale * ratio}
        terms = [
            weights[one] * weights[other] * (self._products[one, other] or self._products[other, one])
            for one, other in product(weights, repeat=2)
        ]
        # What is left when the terms cancel is rounding.
        return sum(terms) if sum(terms) > 1e-12 * max(terms) else 0.0


def _around(value: float, variance: float, samples: int) -> Estimate:
    if (freedom := samples - 1) < 1:
        return Estimate(value, None, None)
    reach = critical_value(0.05, freedom) * sqrt(variance * samples / freedom)
    return Estimate(value, value - reach, value + reach)


def _p_value(value: float, variance: float, samples: int) -> float:
    """The chance of a value so far from zero, if zero is the truth."""
    if (freedom := samples - 1) < 1 or not variance:
        return 1.0
    return two_tails(value / sqrt(variance * samples / freedom), freedom)


def two_tails(t: float, freedom: int) -> float:
    """The chance of a value at least `t` away from zero, by Student's t. SciPy is too large for just this."""
    return _incomplete_beta(freedom / (freedom + t * t), freedom / 2, 1 / 2)


@lru_cache(maxsize=1024)
def critical_value(chance: float, freedom: int) -> float:
    """The `t` for which `two_tails` is this chance."""
    low, high = 0.0, 1 / chance
    while high - low > 1e-10 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if two_tails(middle, freedom) > chance else (low, middle)
    return high


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularised function, by its continued fraction (DLMF 8.17.22) and Lentz's method."""
    if x <= 0:
        return 0.0
    if x > (a + 1) / (a + b + 2):  # The fraction converges quickly only below this point.
        return 1 - _incomplete_beta(1 - x, b, a)
    fraction, upper, lower = 1.0, 1.0, 0.0
    for n in count(1):
        m = n // 2
        term = x * (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) / ((a + n - 1) * (a + n))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-13:
            break
    return exp(a * log(x) + b * log(1 - x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction)
