"""The board as a still picture, in SVG or PNG, with a title and a legend."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup
from rich.cells import cell_len

from ...dsl.support.messages import Sentence
from ...engine.views.board import Board, Group, Marker, Side
from .map_data import Look, Style, geometry, looks, styles
from .palette import LAND, group_colour, mix
from .templating import render

_NARROWEST = 760
_USUAL_WIDTH = 1400  # On a wider map the title and the legend grow, to be read with all of it in view.
_HEADING = 64
_LETTER = 8  # The width of an average letter in a legend.
_ROW = 28
_LONGEST_TRACK = 12


def picture(board: Board, title: str, subtitle: str = "") -> Markup:
    legend = [side_entries(board), group_entries(board), sign_entries(board.legend)]
    return drawn(board, looks(board), title, subtitle, legend)


def drawn(
    board: Board,
    looks: Mapping[str, Look],
    title: str = "",
    subtitle: str = "",
    legend: Sequence[Sequence[LegendEntry]] = (),
) -> Markup:
    if not board.places:
        return Markup()
    map = geometry(board)
    width = max(_NARROWEST, map["width"])
    zoom = max(1, width / _USUAL_WIDTH)
    entries = list(_flowed(legend, width / zoom))
    top = round(_HEADING * zoom) if title else 0
    return Markup(
        render(
            "board.svg.jinja",
            title=title,
            subtitle=subtitle,
            map=map,
            looks=looks,
            fills={id: mix(LAND, look["tint"], look["depth"]) for id, look in looks.items()},
            legend=entries,
            zoom=round(zoom, 3),
            width=width,
            top=top,
            sea=top + map["height"],
            height=top + map["height"] + round(zoom * max((y + 22 for _, y, _ in entries), default=0)),
        )
    )


def _flowed(legend: Sequence[Sequence[LegendEntry]], width: float) -> Iterator[tuple[int, int, LegendEntry]]:
    y = 0
    for row in filter(None, legend):
        x, y = _ROW, y + _ROW
        for entry in row:
            size = 46 + _LETTER * cell_len(entry.text)
            if x + size > width and x > _ROW:
                x, y = _ROW, y + _ROW
            yield x, y, entry
            x += size


class LegendEntry(NamedTuple):
    """Its text stands after an owner's badge, a group's rim or a sign."""

    text: str
    style: Style | None = None
    rim: str = ""
    sign: str = ""


def standing(board: Board, side: Side) -> str:
    parts: list[str] = []
    if side.score is not None:
        parts.append(Sentence("1 point") if side.score == 1 else Sentence("{score} points", score=side.score))
    if not side.is_playing:
        parts.append(Sentence("out"))
    elif (strength := board.strength(side)) is not None:
        parts.append(Sentence("{strength} on {places}", strength=strength, places=board.held(side)))
    elif board.links and board.has_owners:
        parts.append(Sentence("{places} held", places=board.held(side)))
    if side.markers:
        parts.append(" ".join(each.in_full for each in side.markers))
    return " · ".join(parts)


def side_entries(board: Board) -> list[LegendEntry]:
    owners = styles(board)
    sides = [
        LegendEntry(f"{side.name}\u200e · {standing(board, side)}".removesuffix(" · "), owners[side.id])
        for side in board.sides
    ]
    return sides + [LegendEntry(spelt(each), sign=each.sign) for each in board.markers if each.detail]


def spelt(marker: Marker) -> str:
    """One of the game's own markers, with its track if it has a short one."""
    if marker.top is None:
        return f"{marker.meaning} {marker.detail}".strip()
    track = ("●" * int(marker.detail)).ljust(marker.top, "○") if marker.top <= _LONGEST_TRACK else ""
    return f"{marker.meaning} {marker.detail}/{marker.top} {track}".strip()


def group_entries(board: Board) -> list[LegendEntry]:
    def text(group: Group) -> str:
        worth = "" if group.worth is None else f" ({group.worth})"
        return " ".join([f"{group.name}\u200e{worth}", *(each.in_full for each in board.every_group[group])])

    return [
        LegendEntry(text(group), rim=group_colour(index))
        for index, group in enumerate(board.every_group)
        if group in board.groups
    ]


def sign_entries(legend: Iterable[Marker]) -> list[LegendEntry]:
    return [LegendEntry(marker.meaning, sign=marker.sign) for marker in dict.fromkeys(legend)]
