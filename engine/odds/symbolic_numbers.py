"""Numbers that note how they are used, so that one run of the rules can stand for many positions.

An unknown is a weighted sum of a position's numbers, plus an offset. Adding to it gives another.
Comparing it narrows the range within which that comparison comes out the same. Any other use pins it.
The compiled rules are plain Python, so they take an unknown wherever they take a number.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, TypeAlias, cast

from ..machine.things import Value

Weights: TypeAlias = tuple[tuple[int, int], ...]  # Each index into a position, with its factor.
Position: TypeAlias = tuple[Value, ...]


def weighed(weights: Weights, position: Sequence[Value]) -> int:
    total = 0
    for index, factor in weights:
        total += factor * position[index]
    return total


class Formula(NamedTuple):
    """An unknown, ready to be worked out for any position of its region."""

    weights: Weights
    offset: int


class Region:
    """The positions that every use made so far would treat as it treats this one."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self._sums: dict[Weights, _Sum] = {}

    def unknown(self, weights: Weights, offset: int = 0) -> Unknown | int:
        if not weights:
            return offset
        if weights not in self._sums:
            self._sums[weights] = _Sum(self, weights)
        return Unknown(self._sums[weights], offset)

    def holds(self, position: Position) -> bool:
        for each in self._sums.values():  # noqa: SIM110 - a plain loop is twice as fast.
            if not each.low <= weighed(each.weights, position) <= each.high:
                return False
        return True


class _Sum:
    __slots__ = ("high", "low", "region", "value", "weights")

    def __init__(self, region: Region, weights: Weights) -> None:
        self.region = region
        self.weights = weights
        self.value = weighed(weights, region.position)
        self.low: float = -inf
        self.high: float = inf


class Unknown:
    __slots__ = ("offset", "sum")

    def __init__(self, sum: _Sum, offset: int) -> None:
        self.sum = sum
        self.offset = offset

    def __lt__(self, other: Value) -> bool:
        if type(other) is Unknown:
            return self - other < 0
        sum, limit = self.sum, other - self.offset
        if sum.value < limit:
            if limit <= sum.high:
                sum.high = limit - 1
            return True
        if limit > sum.low:
            sum.low = limit
        return False

    def __ge__(self, other: Value) -> bool:
        return not self < other

    def __le__(self, other: Value) -> bool:
        return self < other + 1

    def __gt__(self, other: Value) -> bool:
        return not self < other + 1

    def __eq__(self, other: Value) -> bool:
        return isinstance(other, int | Unknown) and not self < other and self < other + 1

    def __bool__(self) -> bool:
        return self != 0

    def __add__(self, other: Value) -> Unknown | int:
        if type(other) is not Unknown:
            return Unknown(self.sum, self.offset + other)
        factors = dict(self.sum.weights)
        for index, factor in other.sum.weights:
            factors[index] = factors.get(index, 0) + factor
        weights = tuple(sorted(each for each in factors.items() if each[1]))
        return self.sum.region.unknown(weights, self.offset + other.offset)

    __radd__ = __add__

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, tuple):
            return cast("tuple[Value, ...]", other) * int(self)
        times = int(other) if type(other) is Unknown else 0 + other
        weights = tuple((index, factor * times) for index, factor in self.sum.weights if times)
        return self.sum.region.unknown(weights, self.offset * times)

    __rmul__ = __mul__

    def __neg__(self) -> Unknown:
        return self * -1

    def __sub__(self, other: Value) -> Unknown | int:
        return self + other * -1

    def __rsub__(self, other: Value) -> Unknown | int:
        return -self + other

    def __abs__(self) -> Unknown:
        return -self if self < 0 else self

    def __floordiv__(self, other: Value) -> int:
        """The quotient is the same for a whole run of values."""
        divisor = int(other) if type(other) is Unknown else other
        if divisor < 0:
            return -self // -divisor
        quotient = (self.sum.value + self.offset) // divisor
        _ = quotient * divisor <= self < (quotient + 1) * divisor
        return quotient

    def __rfloordiv__(self, other: Value) -> int:
        return other // int(self)

    def __mod__(self, other: Value) -> int:
        return int(self) % other

    def __rmod__(self, other: Value) -> int:
        return other % int(self)

    def __index__(self) -> int:
        self.sum.low = self.sum.high = self.sum.value
        return self.sum.value + self.offset

    def __hash__(self) -> int:
        return hash(int(self))

    def __repr__(self) -> str:
        return repr(int(self))

    def __format__(self, style: str) -> str:
        return format(int(self), style)


def frozen(value: Value) -> Value:
    """A value that no longer narrows its region when it is used."""
    return Formula(value.sum.weights, value.offset) if type(value) is Unknown else pinned(value)


def pinned(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(pinned, cast("tuple[Value, ...]", value)))
    return int(value) if type(value) is Unknown else value
