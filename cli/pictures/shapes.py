"""What a map is drawn from, whether its coasts are real or generated, and a little plane geometry.

Points are complex numbers, as in the layout. Here they are in the picture's units.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

UNIT = 124  # The usual gap between two places.

Line = list[complex]
Pair = tuple[str, str]  # Two ids, in alphabetical order.


class Land(NamedTuple):
    label: complex
    coasts: list[Line]  # One for each island.

    def contains(self, point: complex) -> bool:
        """A ray from a point on land crosses the coast an odd number of times."""
        x, y = point.real, point.imag
        crossings = sum(
            x < a.real + (y - a.imag) * (b.real - a.real) / (b.imag - a.imag)
            for coast in self.coasts
            for a, b in edges(coast)
            if (a.imag > y) != (b.imag > y)
        )
        return crossings % 2 == 1


class Route(NamedTuple):
    """A curve. Its control point is `bend` times its length to one side."""

    start: complex
    end: complex
    bend: float = 0

    @property
    def control(self) -> complex:
        return (self.start + self.end) / 2 + (self.end - self.start) * 1j * self.bend

    def at(self, share: float) -> complex:
        rest = 1 - share
        return rest**2 * self.start + 2 * share * rest * self.control + share**2 * self.end

    def reversed(self) -> Route:
        return Route(self.end, self.start, -self.bend)


class Shapes(NamedTuple):
    """All lands lie between 0 and `size`."""

    size: complex
    lands: dict[str, Land]
    frontiers: dict[Pair, list[Line]]  # Where two lands touch.
    routes: dict[Pair, Route]  # Sea lanes whose way is already chosen.
    captions: dict[str, complex]  # Where a group's name stands.
    credit: str = ""


def pair(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


def edges(coast: Sequence[complex]) -> Iterator[tuple[complex, complex]]:
    return pairwise([*coast, coast[0]])


def in_steps(segments: Iterable[tuple[complex, complex]], longest: float) -> Iterator[complex]:
    """Points along the segments, no further apart than `longest`."""
    for here, there in segments:
        steps = ceil(abs(there - here) / longest)
        yield from (here + (there - here) * step / steps for step in range(steps))
