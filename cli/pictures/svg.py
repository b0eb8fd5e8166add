"""The board as SVG. The templates escape every name, so a user's text stays text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from rich.cells import cell_len

from ...dsl.text import printable
from ...engine.views.board import Board, Group, Place, Side
from .coasts import coasts
from .layout import CLOSEST, Border, Grid, layout_of
from .palette import NAMED, colours_of, group_colour, ink_on, mix

UNIT = 124
_MARGIN = complex(125, 180)
_NARROWEST = 760
_LAND, _COLD, _HOT = "#f4ecd8", "#fdf3d7", "#b3261e"
_LETTER = 7.6  # The width of an average letter in a legend.
_NAME_WIDTH, _WIDEST_NAME = 13, 18
_BADGE = 24
_BOWS = (0, 0.12, -0.12, 0.25, -0.25, 0.4, -0.4)


class Look(NamedTuple):
    """All of a place that changes as a game goes on."""

    lines: list[str]
    land: str
    badge: str
    ink: str
    figure: str
    signs: str
    tip: str


class Entry(NamedTuple):
    """One item of the legend."""

    text: str
    colour: str = ""
    sign: str = ""
    is_outline: bool = False


def _fit_for_xml(value: object) -> object:
    return printable(value) if type(value) is str else value


@cache
def templates() -> Environment:
    return Environment(
        loader=PackageLoader(__name__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_fit_for_xml,
    )


def picture(board: Board, title: str, subtitle: str = "") -> Markup:
    colours = colours_of(board.sides)
    sides = [
        Entry(f"{side.name}\u200e · {standing(board, side)}".removesuffix(" · "), colours[side.id])
        for side in board.sides
    ]
    sides += [Entry(f"{each.meaning} {each.detail}", sign=each.sign) for each in board.markers if each.detail]
    shown, rims = looks(board), _rims(board)
    for id, place in board.places.items():
        if place.group and not board.sides:  # With nobody at the table, the colours are free for the groups.
            shown[id] = shown[id]._replace(land=mix(_LAND, rims[place.group], 0.35))
    return drawn(board, shown, title, subtitle, [sides, group_key(board), sign_key([board])])


def heat_map(board: Board, shades: Mapping[str, float], caption: str) -> Markup:
    """Each place shaded by a number, from the palest at 0 to the darkest at the highest."""
    low, high = min([0, *shades.values()]), max(shades.values(), default=0)

    def shade(number: float) -> str:
        return mix(_COLD, _HOT, (number - low) / (high - low or 1) * 0.8)

    def figure(number: float) -> str:
        return f"{number:.{0 if high >= 100 else 1 if high >= 1 else 2}f}"

    shaded = {id: look._replace(land=_LAND, badge="", figure="") for id, look in looks(board).items()}
    for id in shaded.keys() & shades.keys():
        text = figure(shades[id])
        tip = f"{board.places[id].name}: {text}"
        shaded[id] = shaded[id]._replace(
            land=shade(shades[id]), badge="#ffffff", ink="#1b1b1b", figure=text, tip=tip
        )
    scale = [
        Entry(figure(step), shade(step)) for step in (low + (high - low) * part / 4 for part in range(5))
    ]
    return drawn(board, shaded, caption, "", [scale, group_key(board), sign_key([board])])


def looks(board: Board) -> dict[str, Look]:
    colours = colours_of(board.sides)
    return {id: look(place, colours) for id, place in board.places.items()}


def look(place: Place, colours: Mapping[str, str]) -> Look:
    owner = place.owner
    colour = colours[owner.id] if owner else NAMED["grey"] if place.strength else ""
    figure = (owner.tag if owner else "") if place.strength is None else str(place.strength) if colour else ""
    facts = [place.name, place.group and place.group.name, owner and owner.name]
    facts += [f"{marker.meaning} {marker.detail}".strip() for marker in place.markers]
    return Look(
        _in_two_lines(place.name),
        mix(_LAND, colour, 0.52) if colour else _LAND,
        colour,
        ink_on(colour or _LAND),
        figure,
        " ".join(map(str, place.markers)),
        " · ".join(filter(None, facts)),
    )


@lru_cache(maxsize=8192)
def _in_two_lines(name: str) -> list[str]:
    lines = textwrap.wrap(name, _NAME_WIDTH, break_long_words=False)
    if len(lines) <= 2 and all(len(line) <= _WIDEST_NAME for line in lines):
        return lines
    return textwrap.wrap(name, _WIDEST_NAME, max_lines=2, placeholder="…")


def standing(board: Board, side: Side) -> str:
    strength = board.strength(side)
    parts = [
        "" if side.score is None else f"{side.score} point{'s' * (side.score != 1)}",
        "out" if not side.is_playing else "" if strength is None else f"{strength} on {board.held(side)}",
        " ".join(map(str, side.markers)),
    ]
    return " · ".join(filter(None, parts))


def group_key(board: Board) -> list[Entry]:
    def text(group: Group) -> str:
        worth = "" if group.worth is None else f" ({group.worth})"
        return " ".join([f"{group.name}\u200e{worth}", *(each.in_full for each in board.every_group[group])])

    return [
        Entry(text(group), rim, is_outline=True)
        for group, rim in _rims(board).items()
        if group in board.groups
    ]


def _rims(board: Board) -> dict[Group, str]:
    return {group: group_colour(index) for index, group in enumerate(board.every_group)}


def sign_key(boards: Iterable[Board]) -> list[Entry]:
    markers = dict.fromkeys(marker for board in boards for marker in board.legend)
    return [Entry(marker.meaning, sign=marker.sign) for marker in markers]


def drawn(
    board: Board, looks: Mapping[str, Look], title: str, subtitle: str, legend: Sequence[Sequence[Entry]]
) -> Markup:
    if not board.places:
        return Markup()
    layout, shapes = layout_of(board), coasts(board)
    width = max(_NARROWEST, round(layout.width * UNIT + 2 * _MARGIN.real))
    # On a large map the title and the legend grow too, so that they can be read with all of it in view.
    zoom = max(1, width / 1400)
    corner = complex(
        (width - layout.width * UNIT) / 2, _MARGIN.real + (_MARGIN.imag - _MARGIN.real) * zoom * bool(title)
    )
    points = {id: corner + point * UNIT for id, point in layout.points.items()}
    rims = _rims(board)
    grid = Grid(layout.points, 1.5)
    entries = list(_flowed(legend, width / zoom))
    sea = round(corner.imag + layout.height * UNIT + _MARGIN.real)
    return Markup(
        templates()
        .get_template("board.svg.jinja")
        .render(
            title=title,
            subtitle=subtitle,
            width=width,
            sea=sea,
            zoom=round(zoom, 3),
            height=sea + round(zoom * (max((y + 26 for _, y, _ in entries), default=0))),
            places=[
                {
                    "x": round(points[id].real),
                    "y": round(points[id].imag),
                    "outline": "M"
                    + " ".join(_xy(corner + point * UNIT) for point in shapes.outlines[id])
                    + "Z",
                    "rim": rims[place.group] if place.group else "#7a6f58",
                    "look": looks[id],
                    "scale": round(min(zoom, _room(grid, layout.points[id]) / CLOSEST), 2),
                }
                for id, place in board.places.items()
            ],
            lanes=[(lane, _lane(lane, points, width)) for lane in shapes.lanes],
            legend=entries,
        )
    )


def _room(grid: Grid, point: complex) -> float:
    return min((abs(point - other) for _, other in grid.near(point) if other != point), default=grid.reach)


def _lane(border: Border, points: Mapping[str, complex], width: int) -> str:
    """From badge to badge. A long one is bowed, so that it does not seem to call at the places between."""
    start, end = points[border.start], points[border.end]
    if border.wraps:
        exit, entry = (0, width) if start.real < end.real else (width, 0)
        level = (start.imag + end.imag) / 2
        return f"M{_xy(start)}L{_xy(complex(exit, level))}{_curve(complex(entry, level), end, 0)}"

    def clearance(bow: float) -> float:
        middle = (start + end) / 2 + (end - start) * 1j * bow
        along = [
            (1 - t) ** 2 * start + 2 * t * (1 - t) * middle + t**2 * end for t in (0.2, 0.35, 0.5, 0.65, 0.8)
        ]
        return min([UNIT * 0.45, *(abs(point - other) for point in along for other in others)])

    if abs(end - start) < 1.6 * UNIT or len(points) > 500:
        return _curve(start, end, 0)
    others = [point for point in points.values() if point not in (start, end)]
    return _curve(start, end, max(_BOWS, key=clearance))


def _curve(start: complex, end: complex, bow: float) -> str:
    middle = (start + end) / 2 + (end - start) * 1j * bow
    short_of_end = end - (end - middle) / abs(end - middle) * _BADGE
    return f"M{_xy(start)}Q{_xy(middle)} {_xy(short_of_end)}"


def _xy(point: complex) -> str:
    return f"{point.real:.0f},{point.imag:.0f}"


def _flowed(legend: Sequence[Sequence[Entry]], width: float) -> Iterator[tuple[int, int, Entry]]:
    y = 0
    for row in filter(None, legend):
        x, y = 28, y + 28
        for entry in row:
            size = round(50 + _LETTER * cell_len(entry.text))
            if x + size > width and x > 28:
                x, y = 28, y + 28
            yield x, y, entry
            x += size
