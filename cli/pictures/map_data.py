"""A board as plain data, which the SVG picture and static/map.js both draw.

`geometry` is large and seldom changes. `looks` is small and changes with each move.
"""

import json
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate, cycle
from pathlib import Path
from typing import TypedDict

from rich.cells import cell_len

from ...engine.views.board import UNSEEN, Board, Marker, Place
from .layout import Grid, MapNode, borders_of, lay_out, nodes_of
from .palette import LAND, NAMED, colours_of, group_colour, ink_on
from .shapes import UNIT, Land, Lanes, Line, Pair, Route, discs, generated, pair, with_links
from .templating import macros
from .world import is_the_world, world

STATIC = Path(__file__).with_name("static")

_NO_GROUP = "#7a6f58"
_CLOSED = "#23405c"
_HOT = "#c8321e"
_EMPTY, _NOBODY_SEATED, _OWNED, _DEEPEST = 0.14, 0.34, 0.58, 0.85  # Depths of a tint.
_ROOM_FOR_LINKS = 1.5
_PIECES_IN_A_ROW = 3
_NAME_WIDTH, _WIDEST_NAME = 13, 18
_CIRCLE = "M-10,0a10,10 0 1 0 20,0a10,10 0 1 0 -20,0Z"
# So that owners can be told apart without colour, each has a badge and a pattern of their own.
# These are SVG paths: a badge is about 20 wide around 0,0, and a pattern is a tile from 0,0 to 12,12.
_BADGES = (
    _CIRCLE,
    "M-7,-9H7Q9,-9 9,-7V7Q9,9 7,9H-7Q-9,9 -9,7V-7Q-9,-9 -7,-9Z",
    "M0,-12.5 12.5,0 0,12.5 -12.5,0Z",
    "M-9.5,-9H9.5V2Q9.5,8 0,12Q-9.5,8 -9.5,2Z",
    "M-6,-9.5H6L11.5,0 6,9.5H-6L-11.5,0Z",
    "M0,-12.5 10,-4V9H-10V-4Z",
    "M-7,-9H7L11.5,9H-11.5Z",
    "M-7,-9H12L7,9H-12Z",
)
_PATTERNS = {
    "rising": "M-3,3 3,-3M0,12 12,0M9,15 15,9",
    "dotted": "M2.5,3h1M8.5,9h1",
    "level": "M0,6H12",
    "falling": "M-3,9 3,15M0,0 12,12M9,-3 15,3",
    "upright": "M6,0V12",
    "crossed": "M0,6H12M6,0V12",
}


class Style(TypedDict):
    """How an owner is shown. `ink` is the colour of text on `colour`. `pattern` is an id, or empty."""

    colour: str
    ink: str
    shape: str
    pattern: str


class Piece(TypedDict):
    """A token in a colour of its own. Its middle is at `x` and `y` from the place's label."""

    text: str
    x: float
    y: float
    width: float
    colour: str
    ink: str


class Look(TypedDict):
    """All of a place that changes as a game goes on. The land has a share `depth` of the colour `tint`."""

    name: str
    lines: list[str]
    figure: str
    signs: str
    pieces: list[Piece]
    tip: str
    style: Style | None
    tint: str
    depth: float


class Anchor(TypedDict):
    """Where a place's label is. `room` is the distance to the nearest other label."""

    id: str
    x: int
    y: int
    room: int


class Caption(TypedDict):
    text: str
    x: int
    y: int
    colour: str


class Geometry(TypedDict):
    """`key` changes when anything else does."""

    key: str
    width: int
    height: int
    sea: str  # The SVG under the lands. It defines the nth place's shape as `#outline-N`.
    borders: str  # The SVG over them. Neither holds a user's text.
    places: list[Anchor]
    wrapping: list[tuple[str, str]]  # The places whose lane goes round the back of the world.
    captions: list[Caption]
    credit: str


def geometry(board: Board) -> Geometry:
    """The result is shared between calls, so do not change it."""
    groups = tuple(place.group.id if place.group else None for place in board.places.values())
    captions = tuple(
        (group.id, group.name if group.worth is None else f"{group.name} +{group.worth}".replace("+-", "-"))
        for group in board.every_group
    )
    links = tuple((id, pair(*link.neighbours)) for id, link in board.links.items())
    return _geometry(nodes_of(board), groups, captions, links, board.is_of_nodes)


@lru_cache(maxsize=8)
def _geometry(
    nodes: tuple[MapNode, ...],
    groups: tuple[str | None, ...],
    captions: tuple[tuple[str, str], ...],
    links: tuple[tuple[str, Pair], ...],
    is_of_nodes: bool,
) -> Geometry:
    group_of = {node.id: group for node, group in zip(nodes, groups, strict=True)}
    if is_of_nodes:
        shapes = discs(lay_out(nodes), _ROOM_FOR_LINKS if links else 1)
    else:
        shapes = world(nodes) if is_the_world(nodes) else generated(lay_out(nodes), group_of)
    shapes, linked = with_links(shapes, links), {ends for _, ends in links}
    group_of |= dict.fromkeys(id for id, _ in links)
    rims: dict[str | None, str] = {id: group_colour(index) for index, (id, _) in enumerate(captions)}
    borders = list(borders_of(nodes))
    bordering = {pair(start, end) for start, end, _ in borders}
    frontiers = {ids: lines for ids, lines in shapes.frontiers.items() if set(ids) <= group_of.keys()}
    lanes, labels = Lanes(shapes), Grid({id: land.label for id, land in shapes.lands.items()}, 1.5 * UNIT)
    routes = {
        (start, end, is_one_way): lanes.between(start, end)
        for start, end, is_one_way in borders
        if (is_one_way or pair(start, end) not in frontiers) and pair(start, end) not in linked
    }

    def anchor(id: str) -> Anchor:
        label = shapes.lands[id].label
        gaps = (abs(label - point) for other, point in labels.near(label) if other != id)
        x, y = _rounded(label)
        return Anchor(id=id, x=x, y=y, room=round(min(gaps, default=labels.reach)))

    def caption(id: str, text: str) -> Caption:
        lands = [land.label for place, land in shapes.lands.items() if group_of[place] == id]
        x, y = _rounded(shapes.captions.get(id) or _below_the_middle(lands))
        return Caption(text=text, x=x, y=y, colour=rims[id])

    layers = macros("still_layers.svg.jinja")
    coasts = [(_outline(shapes.lands[id]), rims.get(group, _NO_GROUP)) for id, group in group_of.items()]
    between_groups = "".join(
        _path(lines) for (a, b), lines in frontiers.items() if group_of[a] != group_of[b]
    )
    # A channel parts two lands that touch and have no border.
    channels = "".join(_path(lines) for ids, lines in frontiers.items() if ids not in bordering)
    result = Geometry(
        key="",
        width=round(shapes.size.real),
        height=round(shapes.size.imag),
        sea=layers.sea(coasts, _PATTERNS, is_of_nodes),
        borders=layers.borders(
            between_groups, channels, [_lane(legs, key[2]) for key, legs in routes.items()], is_of_nodes
        ),
        places=[anchor(id) for id in group_of],
        wrapping=[(start, end) for (start, end, _), legs in routes.items() if len(legs) > 1],
        captions=[caption(id, text) for id, text in captions if id in groups],
        credit=shapes.credit,
    )
    result["key"] = sha256(json.dumps(result).encode()).hexdigest()[:16]
    return result


def _below_the_middle(labels: list[complex]) -> complex:
    """Where the name of a new group stands. The mean itself may lie in another group's land."""
    mean = sum(labels) / len(labels)
    return min(labels, key=lambda label: abs(label - mean)) + 0.5j * UNIT


def _lane(legs: list[Route], is_one_way: bool) -> tuple[str, str, bool]:
    """The paths of its line and of the dots at its ends."""
    line = "".join(f"M{_xy(each.start)}Q{_xy(each.control)} {_xy(each.end)}" for each in legs)
    ports = [[legs[0].start]] if is_one_way else [[legs[0].start], [legs[-1].end]]
    return line, _path(ports, "h0"), is_one_way


def _outline(land: Land) -> str:
    if radius := round(land.radius):
        half = f"a{radius},{radius} 0 1 0"
        return f"M{_xy(land.label - radius)}{half} {2 * radius},0{half} {-2 * radius},0Z"
    return _path(land.coasts, "Z")


def _path(lines: Iterable[Line], ending: str = "") -> str:
    return "".join(f"M{' '.join(map(_xy, line))}{ending}" for line in lines)


def _rounded(point: complex) -> tuple[int, int]:
    return round(point.real), round(point.imag)


def _xy(point: complex) -> str:
    return "{},{}".format(*_rounded(point))


def _plain_style(colour: str) -> Style:
    return Style(colour=colour, ink=ink_on(colour), shape=_CIRCLE, pattern="")


def styles(board: Board) -> dict[str, Style]:
    """By the side's id."""
    colours = colours_of(board.sides)
    return {
        side.id: Style(colour=colours[side.id], ink=ink_on(colours[side.id]), shape=shape, pattern=pattern)
        for side, shape, pattern in zip(board.sides, cycle(_BADGES), cycle(["", *_PATTERNS]), strict=False)
    }


def looks(board: Board, ids: Iterable[str] | None = None) -> dict[str, Look]:
    """Of all places, or of some. Land with no owner has its group's colour, deeper if nobody is seated."""
    owners = styles(board)
    rims = {group: group_colour(index) for index, group in enumerate(board.every_group)}
    depth = _EMPTY if board.sides else _NOBODY_SEATED
    return {
        place.id: _look(board, place, owners, rims[place.group] if place.group else _NO_GROUP, depth)
        for place in map(board.spots.__getitem__, board.spots if ids is None else ids)
    }


def heat_looks(board: Board, shades: Mapping[str, float]) -> dict[str, Look]:
    """Each place shaded by a number, from the palest at 0 to the deepest at the highest."""
    high = max(shades.values(), default=0)
    decimals = 0 if high >= 100 else 1 if high >= 1 else 2

    def shaded(look: Look, number: float) -> Look:
        figure = f"{number:.{decimals}f}"
        return {
            **look,
            "figure": figure,
            "signs": "",
            "pieces": [],
            "tip": f"{look['name']}: {figure}",
            "style": _plain_style("#ffffff"),
            "tint": _HOT,
            "depth": number / (high or 1) * _DEEPEST,
        }

    return {id: shaded(look, shades.get(id, 0)) for id, look in looks(board).items()}


def _pieces(markers: Sequence[Marker], owners: Mapping[str, Style], has_badge: bool) -> Iterator[Piece]:
    """In rows that are stacked upward, since the name stands below."""
    for level, start in enumerate(range(0, len(markers), _PIECES_IN_A_ROW), has_badge):
        row = markers[start : start + _PIECES_IN_A_ROW]
        widths = [10 + 7 * cell_len(str(each)) for each in row]
        for each, width, right in zip(row, widths, accumulate(widths), strict=True):
            colour = owners[each.owner]["colour"] if each.owner in owners else NAMED.get(each.colour, LAND)
            x, y = right - (width + sum(widths)) / 2, -17 * level - 3 * has_badge
            yield Piece(text=str(each), x=x, y=y, width=width, colour=colour, ink=ink_on(colour))


def _look(board: Board, place: Place, owners: Mapping[str, Style], tint: str, depth: float) -> Look:
    owner, is_link = place.owner, place.id in board.links
    # A land has room for plain signs beside its badge.
    pieces = [each for each in place.markers if board.is_of_nodes or is_link or each.owner or each.colour]
    if place.colour in NAMED:
        tint, depth = NAMED[place.colour], _NOBODY_SEATED
    if place.is_closed:
        tint, depth = _CLOSED, _DEEPEST
    if owner and owner != UNSEEN:
        style = owners[owner.id]
    else:
        style = _plain_style(NAMED["grey"]) if owner or place.strength else None
    figure = owner.tag if owner and place.strength is None else str(place.strength)
    facts = [place.name, place.group and place.group.name, owner and owner.name]
    facts += [f"{marker.meaning} {marker.detail}".strip() for marker in place.markers]
    return Look(
        name=place.name,
        lines=[] if is_link else _in_two_lines(place.name),
        figure=figure if style else "",
        signs=" ".join(str(each) for each in place.markers if each not in pieces),
        pieces=[] if is_link and owner else list(_pieces(pieces, owners, bool(style))),
        tip=" · ".join(filter(None, facts)),
        style=style,
        tint=style["colour"] if style else tint,
        depth=(_DEEPEST if is_link else _OWNED) if style else depth,
    )


@lru_cache(maxsize=8192)
def _in_two_lines(name: str) -> list[str]:
    lines = textwrap.wrap(name, _NAME_WIDTH, break_long_words=False)
    if len(lines) <= 2 and all(len(line) <= _WIDEST_NAME for line in lines):
        return lines
    return textwrap.wrap(name, _WIDEST_NAME, max_lines=2, placeholder="…")
