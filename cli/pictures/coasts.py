"""Invents a shape for each place from the layout alone, so that any map looks like land and sea.

Two places touch only if they are of one group and border each other both ways. Every other border is a lane.
"""

from __future__ import annotations

import cmath
from collections.abc import Iterator
from itertools import pairwise
from math import ceil, sin, tau
from typing import NamedTuple

from ...engine.views.board import Board
from .layout import Border, Grid, layout_of

_RADIUS = 0.6
_REACH = 1.05  # How far a place stretches towards one that it may touch.
_RAYS = 28
_CHANNEL = 0.085  # Half the water between two places that must not touch.
_SHORTEST_CONTACT = 0.2
_STEP = 0.11
_ROUGHNESS = ((0.045, 3.1 + 4.3j, -4.7 + 2.9j), (0.022, 11.3 - 6.1j, 7.7 + 10.9j))

Outline = list[complex]


class Coasts(NamedTuple):
    outlines: dict[str, Outline]
    lanes: list[Border]


def coasts(board: Board) -> Coasts:
    layout, places = layout_of(board), board.places
    grid = Grid(layout.points, 2 * _REACH + 0.2)
    joined = {
        pair
        for start, end, is_one_way, _ in layout.borders
        if not is_one_way and places[start].group == places[end].group
        for pair in ((start, end), (end, start))
    }
    outlines: dict[str, Outline] = {}
    touching: set[tuple[str, str]] = set()
    for id, centre in layout.points.items():
        near = {other: point - centre for other, point in grid.near(centre) if other != id}
        friends = {other: way for other, way in near.items() if (id, other) in joined}
        outline = [_shore(cmath.rect(1, tau * ray / _RAYS), list(friends.values())) for ray in range(_RAYS)]
        for other, way in near.items():
            outline = list(_cut(outline, way / abs(way), abs(way) / 2 - _CHANNEL * (other not in friends)))
        touching |= {
            (id, other) for other, way in friends.items() if _contact(outline, way) > _SHORTEST_CONTACT
        }
        outlines[id] = [_roughened(centre + point) for point in _in_steps(outline)]
    return Coasts(outlines, [each for each in layout.borders if not {each[:2], each[1::-1]} <= touching])


def _along(point: complex, way: complex) -> float:
    return (point * way.conjugate()).real


def _shore(ray: complex, friends: list[complex]) -> complex:
    """A disc, drawn out towards each friend."""
    pulls = (min(abs(way) * 0.72, _REACH) * max(0, _along(ray, way / abs(way))) ** 0.35 for way in friends)
    return ray * max([_RADIUS, *pulls])


def _cut(outline: Outline, way: complex, limit: float) -> Iterator[complex]:
    """What is left of an outline up to `limit` in one direction."""
    for here, there in pairwise([*outline, outline[0]]):
        beyond, next_beyond = _along(here, way) - limit, _along(there, way) - limit
        if beyond <= 0:
            yield here
        if (beyond <= 0) != (next_beyond <= 0):
            yield here + (there - here) * beyond / (beyond - next_beyond)


def _contact(outline: Outline, way: complex) -> float:
    """How long a stretch of the outline lies halfway to another place."""
    on_line = [point for point in outline if abs(_along(point - way / 2, way)) < 1e-6]
    return max((abs(one - other) for one in on_line for other in on_line), default=0)


def _in_steps(outline: Outline) -> Iterator[complex]:
    for here, there in pairwise([*outline, outline[0]]):
        steps = ceil(abs(there - here) / _STEP)
        yield from (here + (there - here) * step / steps for step in range(steps))


def _roughened(point: complex) -> complex:
    """The whole plane is rippled, so two outlines that met still do."""
    return point + sum(
        size * complex(sin(_along(point, across)), sin(_along(point, down)))
        for size, across, down in _ROUGHNESS
    )
