"""The board as a still SVG picture, with a title and a legend."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup
from rich.cells import cell_len

from ...engine.views.board import Board
from .legend import Entry, group_entries, side_entries, sign_entries
from .map_data import Look, geometry, looks
from .palette import LAND, mix
from .templating import render

_NARROWEST = 760
_USUAL_WIDTH = 1400  # On a wider map the title and the legend grow, to be read with all of it in view.
_HEADING = 64
_LETTER = 8  # The width of an average letter in a legend.
_ROW = 28


def picture(board: Board, title: str, subtitle: str = "") -> Markup:
    legend = [side_entries(board), group_entries(board), sign_entries([board])]
    return drawn(board, looks(board), title, subtitle, legend)


def drawn(
    board: Board,
    looks: Mapping[str, Look],
    title: str = "",
    subtitle: str = "",
    legend: Sequence[Sequence[Entry]] = (),
) -> Markup:
    if not board.places:
        return Markup()
    map = geometry(board)
    width = max(_NARROWEST, map["width"])
    zoom = max(1, width / _USUAL_WIDTH)
    entries = list(_flowed(legend, width / zoom))
    top = round(_HEADING * zoom) if title else 0
    styles = [look["style"] for look in looks.values() if look["style"]]
    return Markup(
        render(
            "board.svg.jinja",
            title=title,
            subtitle=subtitle,
            map=map,
            looks=looks,
            fills={id: mix(LAND, look["tint"], look["depth"]) for id, look in looks.items()},
            patterns=list(dict.fromkeys(style["pattern"] for style in styles if style["pattern"])),
            legend=entries,
            zoom=round(zoom, 3),
            width=width,
            top=top,
            sea=top + map["height"],
            height=top + map["height"] + round(zoom * max((y + 22 for _, y, _ in entries), default=0)),
        )
    )


def _flowed(legend: Sequence[Sequence[Entry]], width: float) -> Iterator[tuple[int, int, Entry]]:
    y = 0
    for row in filter(None, legend):
        x, y = _ROW, y + _ROW
        for entry in row:
            size = 46 + _LETTER * cell_len(entry.text)
            if x + size > width and x > _ROW:
                x, y = _ROW, y + _ROW
            yield x, y, entry
            x += size
