"""A simulation's results as one HTML page that needs no other file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...dsl.errors import InputError, RiskctlError
from ...dsl.messages import Message
from ...engine.game.game import Game
from ...engine.simulation.archive import FailedGame
from ...engine.simulation.comparison import SHARES, Comparison
from ...engine.simulation.job import Job
from ...engine.simulation.results import Results
from ...engine.views.board import board_of
from ..pictures.svg import heat_map
from . import simulation_wording

_MOST_COLUMNS = 24


class Column(NamedTuple):
    label: str
    share: float


def check_room(path: Path) -> None:
    """Finds out before the games, and not after, that the page cannot be written."""
    try:
        is_new = not path.exists()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a").close()
        if is_new:
            path.unlink()
    except (OSError, ValueError) as error:
        raise _unwritable(path, error) from None


def write(
    path: Path, job: Job, results: Results, comparison: Comparison | None, failures: Sequence[FailedGame]
) -> None:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = pages.get_template("page.html.jinja").render(
        job=job,
        results=results,
        comparison=comparison,
        failures=failures,
        wording=simulation_wording,
        shares=SHARES,
        lengths=_columns(results.lengths),
        pacing={
            name: _columns(dict(enumerate(opening.by_game, 1)), results.campaigns)
            for name, opening in results.packets.items()
            if any(opening.by_game[1:])
        },
        heat_map=_heat_map(job, results),
    )
    try:
        path.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise _unwritable(path, error) from None


def _columns(counts: dict[int, int], out_of: int = 0) -> list[Column]:
    """A histogram, whose columns each take several numbers if there are many."""
    if not counts:
        return []
    low, high, total = min(counts), max(counts), out_of or sum(counts.values())
    step = -(-(high - low + 1) // _MOST_COLUMNS)
    binned: Counter[int] = Counter()
    for number, count in counts.items():
        binned[number - (number - low) % step] += count
    return [
        Column(f"{start}{'+' * (step > 1)}", binned[start] / total) for start in range(low, high + 1, step)
    ]


def _heat_map(job: Job, results: Results) -> str:
    if not results.takeovers:
        return ""
    box = job.variants[-1].box
    opened = (box.way_to(name) for name, opening in results.packets.items() if any(opening.by_game))
    try:
        board = board_of(Game(box, tuple(dict.fromkeys(chain(*opened)))))
    except RiskctlError:  # Packets of different campaigns need not fit together.
        board = board_of(Game(box))
    return heat_map(
        board, dict.fromkeys(board.places, 0.0) | results.takeovers, caption="New owners in a game"
    )


def _unwritable(path: Path, error: Exception) -> InputError:
    return InputError(
        Message(
            "cannot_write",
            "The report cannot be written to `{path}`: {cause}.",
            path=path,
            cause=getattr(error, "strerror", error),
        )
    )
