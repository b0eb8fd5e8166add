"""The shapes of a map: lands, with invented coasts for a map that has no real ones, and sea lanes.

Points are complex numbers, as in the layout. Here they are in the picture's units.
"""

from __future__ import annotations

import cmath
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import ceil, sin, tau
from random import Random
from typing import NamedTuple

from .layout import Grid, Layout

UNIT = 124  # The usual gap between two places.

Line = list[complex]
Pair = tuple[str, str]  # Two ids, in alphabetical order.
_RADIUS = 0.6
_REACH = 1.05  # How far a place stretches towards one that it may touch.
_NODE = 0.24 * UNIT  # A node's radius.
_HALF_A_LINK = 0.07 * UNIT
_BESIDE = 0.36 * UNIT  # How far a link's control point is from the line that it shares.
_RAYS = 28
_CHANNEL = 0.085  # Half the water between two places that must not touch.
_SHORTEST_CONTACT = 0.2
_STEP = 0.09
_ROUGHNESS = ((0.045, 3.1 + 4.3j, -4.7 + 2.9j), (0.022, 11.3 - 6.1j, 7.7 + 10.9j))
_MARGIN = 1 + 1j
_BENDS = (0.1, -0.1, 0.25, -0.25, 0.4, -0.4)
_CLEAR = 0.6 * UNIT  # How far a lane tries to stay from other lands' labels.
_INLAND = 0.11 * UNIT  # How far a lane goes on past the coast.
_WRAPS_BEYOND = 0.58  # Of the map's width.


class Land(NamedTuple):
    label: complex
    coasts: list[Line]  # One for each island.
    radius: float = 0  # If it is a disc, which needs no coast.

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


def generated(layout: Layout, groups: Mapping[str, str | None]) -> Shapes:
    """A shape for each place from the layout alone. `groups` has the id of each place's group.

    Two places touch only if they are of one group and border each other both ways. Other borders are lanes.
    """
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


def discs(layout: Layout, spread: float) -> Shapes:
    """A board of nodes and straight lines. `spread` sets them further apart than usual."""
    centres = {id: (point * spread + _MARGIN * 0.6) * UNIT for id, point in layout.points.items()}
    lands = {id: Land(centre, [], _NODE) for id, centre in centres.items()}
    ends = (pair(start, end) for start, end, _, _ in layout.borders)
    routes = {(one, other): _shortened(centres[one], centres[other]) for one, other in ends}
    return Shapes(
        (complex(layout.width, layout.height) * spread + _MARGIN * 1.2) * UNIT, lands, {}, routes, {}
    )


def _shortened(start: complex, end: complex) -> Route:
    step = (end - start) / abs(end - start) * _NODE
    return Route(start + step, end - step)


def with_links(shapes: Shapes, links: Sequence[tuple[str, Pair]]) -> Shapes:
    """Each link becomes a long, thin land. Those between the same two places bend away from each other."""
    lands, count, drawn = dict(shapes.lands), Counter(ends for _, ends in links), Counter[Pair]()
    for id, ends in links:
        route = _shortened(*(shapes.lands[end].label for end in ends))
        drawn[ends] += 1
        aside = (2 * drawn[ends] - count[ends] - 1) * _BESIDE / abs(route.end - route.start)
        line = [route._replace(bend=aside).at(step / 8) for step in range(9)]
        across = (route.end - route.start) / abs(route.end - route.start) * _HALF_A_LINK * 1j
        lands[id] = Land(line[4], [[*(at + across for at in line), *(at - across for at in line[::-1])]])
    return shapes._replace(lands=lands)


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


class Lanes:
    """The lines that show a border between two lands that do not touch."""

    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self.labels = Grid({id: land.label for id, land in shapes.lands.items()}, _CLEAR)

    def between(self, start: str, end: str) -> list[Route]:
        """One curve, or two for a lane that leaves one side of the map and comes in at the other."""
        source, target = self.shapes.lands[start], self.shapes.lands[end]
        width = self.shapes.size.real
        chosen = self.shapes.routes.get(pair(start, end))
        if chosen and start > end:
            chosen = chosen.reversed()
        route = chosen or Route(source.label, target.label)
        if abs((route.end - route.start).real) > max(width * _WRAPS_BEYOND, 6 * UNIT):
            level = (route.start.imag + route.end.imag) / 2
            left, right = complex(0, level), complex(width, level)
            exit, entry = (left, right) if route.start.real < route.end.real else (right, left)
            out, back = Route(route.start, exit), Route(route.end, entry)
            if not chosen:
                out, back = Route(_port(out, source), exit), Route(_port(back, target), entry)
            return [out, back.reversed()]
        if chosen:
            return [chosen]
        route = Route(_port(route, source), _port(route.reversed(), target))
        bent = (route._replace(bend=bend) for bend in _BENDS)
        return [max(bent, key=lambda each: self._clearance(each, (start, end)))]

    def _clearance(self, route: Route, ends: tuple[str, str]) -> float:
        """A lane must not seem to stop at the lands that it passes."""
        points = (route.at(share) for share in (0.2, 0.35, 0.5, 0.65, 0.8))
        gaps = (abs(at - label) for at in points for id, label in self.labels.near(at) if id not in ends)
        return min(gaps, default=_CLEAR)


def _port(route: Route, land: Land) -> complex:
    """The point just before a route that starts on this land leaves it."""
    length = abs(route.end - route.start)
    inside, outside = 0.0, 1.0
    while (outside - inside) * length > _INLAND / 2:
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if land.contains(route.at(middle)) else (inside, middle)
    return route.at(max(0, inside - _INLAND / length))
