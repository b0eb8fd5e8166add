"""A simulation's results as one HTML page that needs no other file."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import ceil
from pathlib import Path
from typing import NamedTuple

from ...dsl.support.errors import RiskctlError
from ...dsl.support.files import pictures, write_output
from ...engine.game.game import Game
from ...engine.simulation.archive import FailedGame
from ...engine.simulation.comparison import SHARES, Comparison
from ...engine.simulation.job import Job
from ...engine.simulation.results import Results
from ...engine.views.board import Board, board_of
from ..pictures.map_data import geometry, heat_looks
from ..pictures.picture import drawn
from ..pictures.templating import render
from . import simulation_wording
from .simulation_wording import Row, Section

_MOST_COLUMNS = 24


class Column(NamedTuple):
    label: str
    shares: list[float]  # One for each side.


class Plot(NamedTuple):
    """A section, with each of its rows on every side. A side that lacks the row has None."""

    section: Section
    rows: dict[str, list[Row | None]]

    @property
    def top(self) -> float:
        """The end of a scale that has room for every row."""
        estimates = [row.estimate for sides in self.rows.values() for row in sides if row]
        highest = max(max(each.value, each.high or 0) for each in estimates)
        return 1.05 * highest if highest > 0 else 1.0


def write(
    path: Path,
    job: Job,
    sides: Sequence[Results],
    comparison: Comparison | None,
    failures: Sequence[FailedGame],
) -> None:
    """A comparison has two `sides`: without the packet, and with it."""
    results = sides[-1]
    board = _board(job, results) if results.takeovers else None
    page = render(
        "report.html.jinja",
        job=job,
        results=results,
        comparison=comparison,
        failures=failures,
        wording=simulation_wording,
        shares=SHARES,
        plots=_plots(job, sides),
        lengths=_columns([(side.lengths, sum(side.lengths.values())) for side in sides]),
        pacing=_pacing(sides),
        heat_map=board and _heat_map(board, results.takeovers),
    )
    write_output(path, page, pictures)


def _plots(job: Job, sides: Sequence[Results]) -> list[Plot]:
    plots: dict[str, Plot] = {}
    for index, results in reversed(list(enumerate(sides))):
        for section in simulation_wording.sections(job, results, sides[index - 1]):
            plot = plots.setdefault(section.heading, Plot(section, {}))
            for row in section.rows:
                plot.rows.setdefault(row.label, [None] * len(sides))[index] = row
    return list(plots.values())


def _pacing(sides: Sequence[Results]) -> dict[str, list[Column]]:
    """For each packet that ever opened after a campaign's first game: in which games it did."""

    def by_game(side: Results, packet: str) -> list[int]:
        return side.packets[packet].by_game if packet in side.packets else []

    return {
        packet: _columns([(dict(enumerate(by_game(side, packet), 1)), side.campaigns) for side in sides])
        for packet in sides[-1].packets
        if any(any(by_game(side, packet)[1:]) for side in sides)
    }


def _columns(sides: list[tuple[dict[int, int], int]]) -> list[Column]:
    """A histogram of each side's counts, out of its total. A column takes several numbers if need be."""
    numbers = [number for counts, _ in sides for number in counts]
    if not numbers:
        return []
    low, high = min(numbers), max(numbers)
    step = ceil((high - low + 1) * len(sides) / _MOST_COLUMNS)

    def column(start: int) -> Column:
        shares = [
            sum(count for number, count in counts.items() if start <= number < start + step) / (total or 1)
            for counts, total in sides
        ]
        return Column(f"{start}+" if step > 1 else str(start), shares)

    return [column(start) for start in range(low, high + 1, step)]


def _board(job: Job, results: Results) -> Board:
    """With the lands of every packet that opened, if the results name it."""
    box = job.variants[-1].box
    named = {name: each for name, each in results.packets.items() if name in box.packets}
    opened = (box.way_to(name) for name, opening in named.items() if any(opening.by_game))
    try:
        return board_of(Game(box, tuple(dict.fromkeys(chain(*opened)))))
    except RiskctlError:  # Packets of different campaigns need not fit together.
        return board_of(Game(box))


def _heat_map(board: Board, takeovers: Mapping[str, float]) -> dict[str, object]:
    looks = heat_looks(board, takeovers)
    return {"data": {"geometry": geometry(board), "looks": looks}, "picture": drawn(board, looks)}
