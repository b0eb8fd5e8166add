"""The board in a terminal, as Rich renderables: the map, the list by group, and the score line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from ...dsl.support.messages import Sentence
from ...dsl.support.text import printable
from ...engine.views.board import Board, Group, Marker, Place, Side
from ..locale.language import current, tr
from .layout import layout_of
from .palette import NAMED, colours_of, ink_on
from .text_grid import Cell, Chart, cell_of, chart

_BRAILLE = 0x2800
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_TALLEST = 46
_WIDEST_ENTRY = 25
_TIGHT_ENTRY = 18
_MOST_NOTES = 12
_LEFT_TO_RIGHT_MARK = "\u200e"
# Terminals disagree on how wide these make their neighbours.
_JOINERS = dict.fromkeys(map(ord, "\u200d\ufe0e\ufe0f"))


class _Drawing:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.colours = colours_of(board.sides)

    def colour(self, side: Side | None) -> str:
        return self.colours[side.id] if side else ""

    def paint(self, marker: Marker) -> str:
        return self.colours.get(marker.owner, "") if marker.owner else NAMED.get(marker.colour, "")

    def chip(self, side: Side, label: str) -> Text:
        colour = self.colour(side)
        return Text.assemble(
            (fitted(label) if label[:1] > "~" else label, f"bold {ink_on(colour)} on {colour}")
        )

    def status(self, place: Place, width: int) -> Text:
        """`A 12 ★`: who holds a place, how strongly, and as many of its markers as fit."""
        figure = "" if place.strength is None else current().digits(f" {place.strength}")
        if place.owner:
            status = self.chip(place.owner, place.owner.tag + figure)
        else:
            status = Text.assemble(("-" + (figure if place.strength else ""), "dim"))
        if signs := Text.assemble(*((fitted(str(each)), self.paint(each)) for each in place.markers)):
            status.append(" " if status.cell_len + signs.cell_len < width else "").append(signs)
        status.truncate(width, overflow="ellipsis")
        return status

    def heading(self, group: Group) -> Text:
        worth = "" if group.worth is None else " ?" if group.worth == "?" else f" {group.worth:+}"
        heading = Text.assemble(
            (fitted(group.name), "bold"), current().digits(worth), _spelt(self.board.every_group[group])
        )
        if holder := self.board.holder(group):
            heading.append(" ").append(self.chip(holder, holder.tag))
        return heading

    def key(self) -> Iterator[Text]:
        for side in self.board.sides:
            yield Text.assemble(self.chip(side, side.tag), " ", (fitted(side.name), self.colour(side)))
        for link in self.board.links.values():
            yield Text.assemble(fitted(link.name), " ", self.status(link, _WIDEST_ENTRY))
        for marker in self.board.legend:
            yield Text.assemble(fitted(marker.sign), " ", (fitted(marker.meaning), "dim"))


class BoardMap(_Drawing):
    """The map, in at most `height` lines and a legend; or the list, where the map cannot be clear."""

    def __init__(self, board: Board, height: int | None = None) -> None:
        super().__init__(board)
        self.height = min(height or _TALLEST, _TALLEST)

    def chart(self, width: int) -> Chart | None:
        # Room for a two-figure strength, so that the slots stay still as the strengths change.
        wishes = tuple(
            max(cell_len(fitted(place.name)), 5 + sum(cell_len(str(each)) for each in place.markers))
            for place in self.board.places.values()
        )
        return chart(layout_of(self.board), wishes, width, self.height)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        found = self.chart(options.max_width)
        if found is None:
            yield BoardList(self.board)
            return
        cells = self._borders(found)
        for id, slot in found.slots.items():
            place = self.board.places[id]
            name = Text(fitted(place.name, slot.width), self.colour(place.owner))
            for y, label in enumerate((name, self.status(place, slot.width)), slot.top):
                left = slot.left + (slot.width - label.cell_len) // 2
                for x in range(left - 1, left + label.cell_len + 1):
                    if slot.left <= x < slot.left + slot.width:
                        cells.pop((x, y), None)
                if label.cell_len:
                    cells |= {(left + x, y): Text() for x in range(label.cell_len)} | {(left, y): label}
        self._point_arrows(found, cells)
        for y in range(found.height):
            line = Text(no_wrap=True).join(cells.get((x, y), Text(" ")) for x in range(found.width))
            line.rstrip()
            yield line
        yield from _flowed((self.heading(group) for group in self.board.groups if group), options.max_width)
        yield from _flowed((*self.key(), *self._notes()), options.max_width)

    def _borders(self, found: Chart) -> dict[Cell, Text]:
        """Lines of Braille dots, which can run at any angle. Between two groups they are broken."""
        dots: dict[Cell, int] = {}
        for border, line in found.lines.items():
            within = self.board.places[border.start].group == self.board.places[border.end].group
            for point in line if within else line[::2]:
                dot = _DOTS[int(point.real % 1 * 2)][int(point.imag % 1 * 4)]
                dots[cell_of(point)] = dots.get(cell_of(point), 0) | dot
        return {cell: Text(chr(_BRAILLE + bits), "dim") for cell, bits in dots.items()}

    def _point_arrows(self, found: Chart, cells: dict[Cell, Text]) -> None:
        labels = {cell for slot in found.slots.values() for cell in slot.cells()}
        for border, line in found.lines.items():
            in_the_open = [cell_of(point) for point in line if cell_of(point) not in labels]
            if border.is_one_way and in_the_open:
                way = line[-1] - line[-2]
                across = abs(way.real) > 3 * abs(way.imag)
                cells[in_the_open[-1]] = Text("←→"[way.real > 0] if across else "↑↓"[way.imag > 0], "bold")

    def _notes(self) -> list[Text]:
        """The borders that a line alone does not make plain."""
        places = self.board.places
        notes = [
            f"{fitted(places[start].name)} {'→' if is_one_way else '↔'} {fitted(places[end].name)}"
            for start, end, is_one_way, wraps in layout_of(self.board).borders
            if is_one_way or wraps
        ]
        more = (
            [tr(Sentence("and {count} more", count=len(notes) - _MOST_NOTES))]
            if len(notes) > _MOST_NOTES
            else []
        )
        return [Text(note, "dim") for note in (*notes[:_MOST_NOTES], *more)]


class BoardList(_Drawing):
    """Every place, group by group, in as many columns as fit: three at 80, or four if `is_tight`."""

    def __init__(self, board: Board, is_tight: bool = False) -> None:
        super().__init__(board)
        self.is_tight = is_tight

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        places = self.board.places.values()
        if not places:
            return
        status = max(self.status(place, 6 if self.is_tight else 12).cell_len for place in places)
        longest = max(cell_len(fitted(place.name)) for place in places)
        entry = min(longest + 1 + status, _TIGHT_ENTRY if self.is_tight else _WIDEST_ENTRY)
        columns = max(1, (options.max_width + 2) // (entry + 2))
        entry = min(longest + 1 + status, (options.max_width + 2) // columns - 2)
        lines: list[Text] = []
        for group, members in self.board.groups.items():
            lines += [self.heading(group)] if group else []
            lines += [self._entry(place, max(entry - status - 1, 2), status) for place in members]
        depth = -(-len(lines) // columns)
        for line in lines:
            line.truncate(entry, overflow="ellipsis", pad=True)
        for row in range(depth):
            line = Text("  ", no_wrap=True).join(lines[row::depth])
            line.rstrip()
            yield line
        if not self.is_tight:
            yield from _flowed(self.key(), options.max_width)

    def _entry(self, place: Place, width: int, status: int) -> Text:
        name = fitted(place.name, width)
        gap = " " * (width + 1 - cell_len(name))
        return Text.assemble((name, self.colour(place.owner)), gap, self.status(place, status))


class ScoreLine(_Drawing):
    """Each side with its score, places, strength and markers, and then the markers of the game itself."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        markers = (Text(f"{fitted(each.meaning)}{_spelt([each])}") for each in self.board.markers)
        yield from _flowed((*map(self._side, self.board.sides), *markers), options.max_width)

    def _side(self, side: Side) -> Text:
        line = Text.assemble(self.chip(side, side.tag), " ", (fitted(side.name), self.colour(side)))
        if side.score is not None:
            line.append(current().digits(f" {side.score}"), "bold")
        if not side.is_playing:
            return line.append(f" ({tr(Sentence('out'))})", "dim")
        if (strength := self.board.strength(side)) is not None:
            held = Sentence("{strength} on {places}", strength=strength, places=self.board.held(side))
            line.append(f" ({tr(held)})", "dim")
        return line.append(_spelt(side.markers))


def _spelt(markers: Iterable[Marker]) -> str:
    return "".join(f" {fitted(marker.in_full)}" for marker in markers)


def _flowed(pieces: Iterable[Text], width: int) -> Iterator[Text]:
    """Pieces side by side, none of them broken across two lines."""
    line = Text()
    for piece in pieces:
        if line and line.cell_len + 3 + piece.cell_len > width:
            yield line
            line = Text()
        line.append("   " if line else "").append(piece)
    if line:
        yield line


def fitted(name: str, width: int = 40) -> str:
    """The fullest form of a name that takes at most `width` cells of a terminal."""
    name = printable(name).translate(_JOINERS).strip()
    forms = [name] if _runs_leftward(name) else list(_shorter(name))
    fitting = next((form for form in forms if cell_len(form) <= width), None)
    name = set_cell_size(forms[-1], width - 1).rstrip() + "…" if fitting is None else fitting
    # Without the mark, a terminal that reorders text would carry the next number or name along.
    return name + _LEFT_TO_RIGHT_MARK if _runs_leftward(name) else name


def _shorter(name: str) -> Iterator[str]:
    """`Western United States`, `W United States`, `W U States`: the last word says most."""
    yield name
    words = re.split(r"[ _-]+", name)
    for cut in range(1, len(words)):
        yield " ".join([*(word if word.isdecimal() else word[:1] for word in words[:cut]), *words[cut:]])
    if len(words) > 2:
        yield "".join(word[:1] for word in words[:-1]) + " " + words[-1]


def _runs_leftward(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in text)
