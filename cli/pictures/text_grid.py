"""Fits a layout to the terminal's cells: places in rows, each in its own slot, and the lines between."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .layout import Border, Layout

SLOT_HEIGHT = 2
_NARROWEST_SLOT = 7
_GAP = 2
_MARGIN = 2
_WIDEST_STEP = 18
_MOST_HIDDEN = 0.12  # The share of borders that may run under another place before the map misleads.

Cell = tuple[int, int]


class Slot(NamedTuple):
    left: int
    top: int
    width: int

    @property
    def centre(self) -> complex:
        return complex(self.left + self.width / 2, self.top + SLOT_HEIGHT / 2)

    def cells(self) -> Iterator[Cell]:
        return ((self.left + x, self.top + y) for x in range(self.width) for y in range(SLOT_HEIGHT))


class Chart(NamedTuple):
    slots: dict[str, Slot]
    lines: dict[Border, list[complex]]  # The points along each border, in cells, from its start.
    width: int
    height: int


@lru_cache(maxsize=8)
def chart(layout: Layout, wishes: tuple[int, ...], width: int, height: int) -> Chart | None:
    """The clearest chart within this size, if any is clear. `wishes` are the places' ideal widths."""
    width = min(width, round(layout.width * _WIDEST_STEP) + _WIDEST_STEP + 2 * _MARGIN)
    if not layout.points or (layout.width + 1) * (_NARROWEST_SLOT + _GAP) > width:
        return None
    natural = round(layout.height) + 1
    tries: list[tuple[float, Chart]] = []
    for rows in range(max(1, natural - 2), natural + 4):
        pitch = next((each for each in (4, 3) if (rows - 1) * each + SLOT_HEIGHT <= height), None)
        if pitch and (slots := _in_rows(layout, rows, pitch, width)):
            lines = {border: list(_line(border, slots, width)) for border in layout.borders}
            found = Chart(slots, lines, width, (rows - 1) * pitch + SLOT_HEIGHT)
            hidden = _hidden(found)
            if hidden <= _MOST_HIDDEN * len(lines):
                tries.append((hidden + abs(rows - natural) / 2, found))
    best = min(tries, key=lambda each: each[0], default=None)
    return best and _widened(best[1], dict(zip(layout.points, wishes, strict=True)))


def cell_of(point: complex) -> Cell:
    return int(point.real), int(point.imag)


def _in_rows(layout: Layout, rows: int, pitch: int, width: int) -> dict[str, Slot] | None:
    first, last = _MARGIN + 1, width - _MARGIN - 1 - _NARROWEST_SLOT
    step = _NARROWEST_SLOT + _GAP
    by_row: dict[int, list[tuple[int, str]]] = {}
    for id, point in layout.points.items():
        row = round(point.imag / (layout.height or 1) * (rows - 1))
        by_row.setdefault(row, []).append(
            (first + round(point.real / (layout.width or 1) * (last - first)), id)
        )
    slots: dict[str, Slot] = {}
    for row, wanted in by_row.items():
        wanted.sort()
        # Pushed right and pushed left, the row is valid either way, and so is the mean of the two.
        rightward = _apart([left for left, _ in wanted], step, last)
        leftward = [-left for left in reversed(_apart([-left for left, _ in reversed(wanted)], step, -first))]
        for (wish, id), one, other in zip(wanted, rightward, leftward, strict=True):
            if one < first or abs((one + other) // 2 - wish) > step:
                return None
            slots[id] = Slot((one + other) // 2, row * pitch, _NARROWEST_SLOT)
    return slots


def _apart(lefts: list[int], step: int, last: int) -> list[int]:
    pushed = lefts[:1]
    for left in lefts[1:]:
        pushed.append(max(left, pushed[-1] + step))
    return [min(left, last - step * (len(pushed) - 1 - index)) for index, left in enumerate(pushed)]


def _line(border: Border, slots: dict[str, Slot], width: int) -> Iterator[complex]:
    start, end = slots[border.start].centre, slots[border.end].centre
    legs = [start, end]
    if border.wraps:
        exit, entry = (0, width - 0.1) if start.real < end.real else (width - 0.1, 0)
        legs = [start, complex(exit, start.imag), complex(entry, end.imag), end]
    for here, there in list(pairwise(legs))[::2]:
        dots = max(1, round(max(abs((there - here).real) * 2, abs((there - here).imag) * 4)))
        yield from (here + (there - here) * dot / dots for dot in range(dots + 1))


def _hidden(chart: Chart) -> int:
    """How many borders run under a place that is not one of their ends."""
    under = {cell: id for id, slot in chart.slots.items() for cell in slot.cells()}
    return sum(
        any(under.get(cell_of(point), border.start) not in (border.start, border.end) for point in line)
        for border, line in chart.lines.items()
    )


def _widened(chart: Chart, wishes: dict[str, int]) -> Chart:
    """Lets the slots grow in turn, never over another's gap or over a border that only passes by."""
    slots = dict(chart.slots)
    taken = {cell: id for id, slot in slots.items() for cell in slot.cells()}
    passing: dict[Cell, list[Border]] = {}
    for border, line in chart.lines.items():
        for cell in {cell_of(point) for point in line}:
            passing.setdefault(cell, []).append(border)

    covered = {
        id: {border for cell in slot.cells() for border in passing.get(cell, ())}
        for id, slot in slots.items()
    }

    def is_free(id: str, x: int, way: int, top: int) -> bool:
        return (
            _MARGIN <= x < chart.width - _MARGIN
            and not any((x + way * ahead, top) in taken for ahead in range(_GAP + 1))
            and all(covered[id].issuperset(passing.get((x, top + y), ())) for y in range(SLOT_HEIGHT))
        )

    for _ in range(_WIDEST_STEP // 2):
        for way in (1, -1):
            for id, (left, top, width) in slots.items():
                x = left + width if way > 0 else left - 1
                if width < wishes[id] and is_free(id, x, way, top):
                    slots[id] = Slot(min(left, x), top, width + 1)
                    taken[x, top] = id
    return chart._replace(slots=slots)
