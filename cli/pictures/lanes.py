"""Sea lanes: the lines that show a border between two lands that do not touch."""

from __future__ import annotations

from .layout import Grid
from .shapes import UNIT, Land, Route, Shapes, pair

_BENDS = (0.1, -0.1, 0.25, -0.25, 0.4, -0.4)
_CLEAR = 0.6 * UNIT  # How far a lane tries to stay from other lands' labels.
_INLAND = 0.11 * UNIT  # How far a lane goes on past the coast.
_WRAPS_BEYOND = 0.58  # Of the map's width.


class Lanes:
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
