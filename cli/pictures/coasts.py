"""Invents a shape for each place from the layout alone, so that any map looks like land and sea.

Two places touch only if they are of one group and border each other both ways. Every other border is a lane.
"""

from __future__ import annotations

import cmath
from collections import Counter
from collections.abc import Iterator, Mapping
from math import sin, tau
from random import Random

from .layout import Grid, Layout
from .shapes import UNIT, Land, Line, Pair, Shapes, edges, in_steps, pair

_RADIUS = 0.6
_REACH = 1.05  # How far a place stretches towards one that it may touch.
_RAYS = 28
_CHANNEL = 0.085  # Half the water between two places that must not touch.
_SHORTEST_CONTACT = 0.2
_STEP = 0.09
_ROUGHNESS = ((0.045, 3.1 + 4.3j, -4.7 + 2.9j), (0.022, 11.3 - 6.1j, 7.7 + 10.9j))
_MARGIN = 1 + 1j


def generated(layout: Layout, groups: Mapping[str, str | None]) -> Shapes:
    """`groups` has the id of each place's group."""
    grid = Grid(layout.points, 2 * _REACH + 0.2)
    joined = {
        pair(start, end)
        for start, end, is_one_way, _ in layout.borders
        if not is_one_way and groups[start] == groups[end]
    }
    lands: dict[str, Land] = {}
    touching: Counter[Pair] = Counter()
    for id, centre in layout.points.items():
        near = {other: point - centre for other, point in grid.near(centre) if other != id}
        friends = {other: way for other, way in near.items() if pair(id, other) in joined}
        outline = [_shore(cmath.rect(1, tau * ray / _RAYS), list(friends.values())) for ray in range(_RAYS)]
        for other, way in near.items():
            water = 0 if other in friends else _CHANNEL
            outline = list(_cut(outline, way / abs(way), abs(way) / 2 - water))
        touching.update(
            pair(id, other) for other, way in friends.items() if _contact(outline, way) > _SHORTEST_CONTACT
        )
        coast = [_roughened(centre + point) for point in in_steps(edges(outline), _STEP)]
        lands[id] = Land((centre + _MARGIN) * UNIT, [[(point + _MARGIN) * UNIT for point in coast]])
    size = (complex(layout.width, layout.height) + 2 * _MARGIN) * UNIT
    # Only lands of one group that border each other touch, so no frontier needs a line of its own.
    return Shapes(size, lands, {each: [] for each, sides in touching.items() if sides == 2}, {}, {})


def island(centre: complex, radius: float, name: str) -> Land:
    """An island that always has the same shape for the same name, and stays within `radius`."""
    chance = Random(name)
    waves = [(count, chance.uniform(0, tau), 0.2 / count**0.9) for count in (2, 3, 4, 5, 7, 11, 17)]
    angles = [tau * ray / (3 * _RAYS) for ray in range(3 * _RAYS)]
    reaches = [1 + sum(size * sin(count * angle + shift) for count, shift, size in waves) for angle in angles]
    scale = radius / max(reaches)
    return Land(centre, [[centre + cmath.rect(r * scale, a) for r, a in zip(reaches, angles, strict=True)]])


def _along(point: complex, way: complex) -> float:
    return (point * way.conjugate()).real


def _shore(ray: complex, friends: list[complex]) -> complex:
    """A disc, drawn out towards each friend."""
    pulls = (min(abs(way) * 0.72, _REACH) * max(0, _along(ray, way / abs(way))) ** 0.35 for way in friends)
    return ray * max([_RADIUS, *pulls])


def _cut(outline: Line, way: complex, limit: float) -> Iterator[complex]:
    """What is left of an outline up to `limit` in one direction."""
    for here, there in edges(outline):
        beyond, next_beyond = _along(here, way) - limit, _along(there, way) - limit
        if beyond <= 0:
            yield here
        if (beyond <= 0) != (next_beyond <= 0):
            yield here + (there - here) * beyond / (beyond - next_beyond)


def _contact(outline: Line, way: complex) -> float:
    """How long a stretch of the outline lies halfway to another place."""
    on_line = [point for point in outline if abs(_along(point - way / 2, way)) < 1e-6]
    return max((abs(one - other) for one in on_line for other in on_line), default=0)


def _roughened(point: complex) -> complex:
    """The whole plane is rippled, so two outlines that met still do."""
    return point + sum(
        size * complex(sin(_along(point, across)), sin(_along(point, down)))
        for size, across, down in _ROUGHNESS
    )
