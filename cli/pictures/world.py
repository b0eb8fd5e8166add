"""The real coastlines of the world map, with an island in the open sea for each land that a packet adds.

tests/scripts/world_map.py makes world.toml from Natural Earth.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from .layout import Grid, MapNode, spiral
from .shapes import UNIT, Land, Line, Route, Shapes, edges, in_steps, island, pair

_ISLAND = 0.4 * UNIT  # A new island's radius.
_WATER = 0.16 * UNIT  # The least water around it.
_PER_POSITION = 20 + 13j  # About how far one step of a position goes in the picture, across and down.


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("world.toml").read_text(encoding="utf-8"))


def is_the_world(nodes: Sequence[MapNode]) -> bool:
    """Names are not enough, since other maps have an Alaska too. The positions must also be the same."""
    known = _file()["places"]
    same = [node for node in nodes if node.id in known and node.position == tuple(known[node.id]["position"])]
    return 2 * len(same) > len(known)


def world(nodes: Sequence[MapNode]) -> Shapes:
    file = _file()
    lands = {
        node.id: Land(_line(known["label"])[0], [_line(coast) for coast in known["coasts"]])
        for node in nodes
        if (known := file["places"].get(node.id))
    }
    shapes = Shapes(
        complex(*file["size"]),
        lands,
        {pair(*ids.split()): [_line(each) for each in lines] for ids, lines in file["frontiers"].items()},
        {pair(*ids.split()): _route(lane) for ids, lane in file["lanes"].items()},
        {id: _line(at)[0] for id, at in file["captions"].items()},
        file["credit"],
    )
    return _with_islands(shapes, [node for node in nodes if node.id not in lands])


def _line(text: str) -> Line:
    return [complex(*map(int, point.split(","))) for point in text.split()]


def _route(lane: Mapping[str, Any]) -> Route:
    start, end = _line(lane["ports"])
    return Route(start, end, lane["bend"])


def _with_islands(shapes: Shapes, nodes: Sequence[MapNode]) -> Shapes:
    """The picture grows to the right and downward if the sea is full, so nothing else ever moves."""
    if not nodes:
        return shapes
    reach = _ISLAND + _WATER
    taken, islands = Grid({}, reach), Grid({}, _ISLAND + reach)
    for point in _obstacles(shapes):
        taken.add("", point)

    def is_open_sea(point: complex) -> bool:
        return (
            min(point.real, point.imag) >= reach
            and not any(islands.near(point))
            and not any(taken.near(point))
            and not any(land.contains(point) for land in shapes.lands.values())
        )

    lands, size = dict(shapes.lands), shapes.size
    for node in nodes:
        centre = next(filter(is_open_sea, spiral(_wish(node, lands, shapes.size), 0.15 * UNIT)))
        lands[node.id] = island(centre, _ISLAND, node.id)
        islands.add(node.id, centre)
        size = complex(max(size.real, centre.real + reach), max(size.imag, centre.imag + reach))
    return shapes._replace(lands=lands, size=size)


def _obstacles(shapes: Shapes) -> Iterator[complex]:
    for land in shapes.lands.values():
        for coast in land.coasts:
            yield from in_steps(edges(coast), _WATER)
    for route in shapes.routes.values():
        if abs(route.end - route.start) < shapes.size.real / 2:
            yield from (route.at(step / 8) for step in range(8))
    for caption in shapes.captions.values():
        yield from (caption + across * UNIT for across in (-0.6, 0, 0.6))


def _wish(node: MapNode, lands: Mapping[str, Land], size: complex) -> complex:
    """Where its position puts it, measured from the nearest known land. With none, beside a neighbour."""
    if node.position is None:
        return next((lands[id].label for id in node.neighbours if id in lands), size / 2)
    position = complex(*node.position)
    known = {id: complex(*each["position"]) for id, each in _file()["places"].items() if id in lands}
    nearest = min(known, key=lambda id: abs(known[id] - position))
    away = position - known[nearest]
    wish = lands[nearest].label + complex(away.real * _PER_POSITION.real, away.imag * _PER_POSITION.imag)
    return complex(min(max(wish.real, 0), size.real), min(max(wish.imag, 0), size.imag))
