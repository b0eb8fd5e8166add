"""Student's t distribution. SciPy has it too, but is far too large to install for two functions."""

from __future__ import annotations

from functools import lru_cache
from itertools import count
from math import exp, lgamma, log


def two_tails(t: float, freedom: int) -> float:
    """The chance of a value at least `t` away from zero."""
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
