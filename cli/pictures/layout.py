"""Where each place is drawn. One layout serves the terminal, the pictures and the pages.

Its unit is the usual gap between two places, so it is the same whatever scale a map was written in.
Points are complex numbers: x is the real part, and y, downward, the imaginary one.
"""

import cmath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, pairwise, product
from math import floor, isqrt, sqrt
from statistics import median
from typing import NamedTuple

from ...dsl.support.graphs import reachable
from ...engine.views.board import Board

CLOSEST = 0.8  # No two places are nearer than this.
_WIDEST_VOID = 4.0
_GOLDEN_ANGLE = 2.399963
_PUSHES = 40
_WRAPS_BEYOND = 0.7  # Of the map's width.

Points = dict[str, complex]
Graph = dict[str, list[str]]


class MapNode(NamedTuple):
    id: str
    position: tuple[int, int] | None
    neighbours: tuple[str, ...]


class Border(NamedTuple):
    """A border that `wraps` leaves one side of the map and comes in at the other."""

    start: str
    end: str
    is_one_way: bool
    wraps: bool


class Layout:
    """Points from 0 to `width` and `height`. Equal maps share one, so a drawing can be remembered by it."""

    def __init__(self, points: Points, nodes: Iterable[MapNode]) -> None:
        left = min((point.real for point in points.values()), default=0)
        top = min((point.imag for point in points.values()), default=0)
        self.points = {id: point - complex(left, top) for id, point in points.items()}
        self.width = max((point.real for point in self.points.values()), default=0.0)
        self.height = max((point.imag for point in self.points.values()), default=0.0)
        far = max(self.width * _WRAPS_BEYOND, 6)
        self.borders = [
            Border(start, end, is_one_way, abs((points[start] - points[end]).real) > far)
            for start, end, is_one_way in borders_of(nodes)
        ]


class Grid:
    """Finds the points near a point without looking at all of them."""

    def __init__(self, points: Points, reach: float) -> None:
        self.reach = reach
        self.cells: dict[tuple[int, int], list[tuple[str, complex]]] = defaultdict(list)
        for id, point in points.items():
            self.add(id, point)

    def add(self, id: str, point: complex) -> None:
        self.cells[floor(point.real / self.reach), floor(point.imag / self.reach)].append((id, point))

    def near(self, point: complex) -> Iterator[tuple[str, complex]]:
        x, y = floor(point.real / self.reach), floor(point.imag / self.reach)
        for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            for id, other in self.cells.get(cell, ()):
                if abs(other - point) < self.reach:
                    yield id, other


def nodes_of(board: Board) -> tuple[MapNode, ...]:
    """A link counts as a border."""
    linked = {id: list(each.neighbours) for id, each in board.places.items()}
    for one, other in (link.neighbours for link in board.links.values()):
        linked[one].append(other)
        linked[other].append(one)
    return tuple(MapNode(id, each.position, tuple(linked[id])) for id, each in board.places.items())


def layout_of(board: Board) -> Layout:
    return lay_out(nodes_of(board))


def borders_of(nodes: Iterable[MapNode]) -> Iterator[tuple[str, str, bool]]:
    """Each border once: its start, its end, and whether it runs one way only."""
    pairs = dict.fromkeys((node.id, other) for node in nodes for other in node.neighbours)
    for start, end in pairs:
        if start < end or (end, start) not in pairs:
            yield start, end, (end, start) not in pairs


@lru_cache(maxsize=8)
def lay_out(nodes: tuple[MapNode, ...]) -> Layout:
    """Keeps to the positions given, moves crowded places apart, and finds room for those that have none."""
    graph: Graph = {node.id: [] for node in nodes}
    for node in nodes:
        for other in node.neighbours:
            graph[node.id].append(other)
            graph[other].append(node.id)
    # Of several places at one position only the first keeps it: editors write 0,0 for "not placed yet".
    owners = {node.position: node.id for node in reversed(nodes) if node.position}
    given = {id: complex(*position) for position, id in reversed(owners.items())}
    wished = _in_units(given) if 2 * len(given) > len(nodes) else _from_borders(graph)
    points = _settled(_pushed_apart(wished), graph)
    return Layout({node.id: points[node.id] for node in nodes}, nodes)


def _in_units(points: Points) -> Points:
    everywhere = list(points.values())
    sample = everywhere[:: len(everywhere) // 100 + 1]
    unit = median(
        min((abs(point - other) for other in everywhere if other != point), default=1) for point in sample
    )
    xs = _without_voids(point.real / unit for point in everywhere)
    ys = _without_voids(point.imag / unit for point in everywhere)
    return {id: complex(xs[point.real / unit], ys[point.imag / unit]) for id, point in points.items()}


def _without_voids(coordinates: Iterable[float]) -> dict[float, float]:
    """Closes up wide empty stretches, so that one stray position cannot shrink all the rest."""
    ordered = sorted(set(coordinates))
    closed = {ordered[0]: 0.0}
    for before, after in pairwise(ordered):
        closed[after] = closed[before] + min(after - before, _WIDEST_VOID)
    return closed


def _from_borders(graph: Graph) -> Points:
    """With no positions to go by, a place lies as far from four far corners as its borders say."""
    points: Points = {}
    corner, row_height = 0j, 0.0
    for id in graph:
        if id not in points:
            island = _island(id, graph)
            if corner.real > isqrt(len(graph)):
                corner, row_height = complex(0, corner.imag + row_height + 1.2), 0.0
            points |= {each: corner + point for each, point in island.items()}
            corner += max(point.real for point in island.values()) + 1.2
            row_height = max(row_height, *(point.imag for point in island.values()))
    return points


def _island(start: str, graph: Graph) -> Points:
    def steps_from_farthest(steps: dict[str, int]) -> dict[str, int]:
        return reachable([max(steps, key=steps.__getitem__)], graph.__getitem__)

    west = steps_from_farthest(reachable([start], graph.__getitem__))
    east = steps_from_farthest(west)
    north = steps_from_farthest({id: min(west[id], east[id]) for id in west})
    south = steps_from_farthest({id: min(west[id], east[id]) + 2 * north[id] for id in west})
    points = {id: complex(west[id] - east[id], north[id] - south[id]) * 0.7 for id in west}
    corner = complex(min(p.real for p in points.values()), min(p.imag for p in points.values()))
    return {id: point - corner for id, point in points.items()}


def _pushed_apart(points: Points) -> Points:
    """Lets places that crowd push each other apart, which keeps their order better than moving one far."""
    room = CLOSEST * 1.1
    turn = {id: cmath.rect(1e-3, index * _GOLDEN_ANGLE) for index, id in enumerate(points)}
    for _ in range(_PUSHES):
        grid, pushes = Grid(points, CLOSEST * 1.05), dict.fromkeys(points, 0j)
        for id, point in points.items():
            for _, (other, there) in zip(range(12), grid.near(point), strict=False):
                if other != id:
                    away = point - there or turn[id]
                    pushes[id] += away / abs(away) * (room - abs(away)) / 2
        if not any(pushes.values()):
            break
        points = {id: point + pushes[id] for id, point in points.items()}
    return points


def _settled(wished: Points, graph: Graph) -> Points:
    """Each place at the free spot nearest its wish. One with no wish goes beside its neighbours."""
    points: Points = {}
    grid, roomy = Grid({}, CLOSEST), Grid({}, 1)
    for id in dict.fromkeys([*reachable(wished, graph.__getitem__), *graph]):
        beside = [points[other] for other in graph[id] if other in points] or [*points.values()][-1:] or [0j]
        near = [point for point in beside if abs(point - beside[0]) < 3]
        wish = wished.get(id, sum(near) / len(near))
        taken = grid if id in wished else roomy
        points[id] = next(spot for spot in spiral(wish, 0.2) if not any(taken.near(spot)))
        grid.add(id, points[id])
        roomy.add(id, points[id])
    return points


def spiral(centre: complex, gap: float) -> Iterator[complex]:
    """Points around `centre`, nearest first. Further out it skips more and more, to leave a crowd quickly."""
    for index in count():
        step = index + index**3 // 20_000
        yield centre + cmath.rect(gap * sqrt(step), step * _GOLDEN_ANGLE)
