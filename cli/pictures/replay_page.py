"""One page that steps through a game. It holds what the whole table saw and heard, and no move as typed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from ...dsl.support.errors import InputError
from ...engine.game.flow import Stage
from ...engine.game.game import Game
from ...engine.machine.events import Entered, Opened
from ...engine.views.board import Board, Marker, Side, board_of
from ..reports.narration import told
from .find_game import state_of
from .map_data import Geometry, Look, geometry, looks, styles
from .picture import group_entries, picture, sign_entries, spelt, standing
from .templating import render

_MOST_PLACES_READ = 200_000  # Each step reads them all. In a vast game, a step holds several moves.
_FOR_THE_SCRIPT = ("heading", "round", "sentences", "changes", "standings", "tracks", "geometry")


class Step(NamedTuple):
    """The board after a move: what was said, and the places that changed."""

    legend: Sequence[Marker]
    heading: str
    round: int
    sentences: list[str]
    opens_packet: bool
    changes: dict[str, Look]
    standings: list[str]
    tracks: str  # And the game's other markers.
    figures: list[int | None]  # Each side's line in the chart.
    geometry: Geometry | None  # Only where the map itself is new.


def page(game: Game, title: str) -> str:
    """The game is taken back move by move to make it."""
    last = board_of(game)
    if not game.players:
        raise InputError("no_game", "There is no game to replay yet.")
    if not last.places:
        raise InputError("no_board", "There is no board to replay.")
    outcome, steps = state_of(game), list(_backwards(game, last))[::-1]
    owners = styles(last)
    sides = [side for side in last.sides if side.is_seated]
    return render(
        "replay.html.jinja",
        title=title,
        outcome=outcome,
        sides=[(side.name, owners[side.id]) for side in sides],
        picture=picture(last, ""),
        legend=[*group_entries(last), *sign_entries(each for step in steps for each in step.legend)],
        measure="Points" if any(side.score is not None for side in sides) else "Places held",
        chart=_chart(steps, len(sides)),
        has_figures=last.has_owners or any(side.score is not None for side in sides),
        steps=[{field: getattr(step, field) for field in _FOR_THE_SCRIPT} for step in steps],
    )


def _backwards(game: Game, board: Board) -> Iterator[Step]:
    entries, news, shapes = game.record.entries, game.runtime.events, geometry(board)
    stride = 1 + len(entries) * len(board.places) // _MOST_PLACES_READ
    while True:
        moves = stride if game.stage is Stage.PLAYING and len(entries) > 2 * stride else 1
        fresh = news[entries[-moves].events_before :]
        sentences = [text for each in fresh if not isinstance(each, Entered) and (text := told(game, each))]
        heading, round, later = state_of(game), game["round"] if game["under_way"] else 0, board
        is_ending = game.stage is Stage.ENDED
        game.undo(len(entries) - moves)
        is_first = game.phase is None or len(entries) <= 1
        board = later if is_first else board_of(game)
        later_shapes, shapes = shapes, geometry(board)
        is_new_map = is_first or shapes["key"] != later_shapes["key"]
        sides = [side for side in later.sides if side.is_seated]
        step = Step(
            later.legend,
            heading if is_first or is_ending else state_of(game),
            round,
            sentences,
            any(isinstance(each, Opened) for each in fresh),
            looks(later) if is_new_map else _changes(board, later),
            [standing(later, side) for side in sides],
            " · ".join(f"{each.sign} {spelt(each)}" for each in later.markers),
            [_figure(later, side) for side in sides],
            later_shapes if is_new_map else None,
        )
        if step.sentences or step.changes or (board.sides, board.markers) != (later.sides, later.markers):
            yield step
        if is_first:
            return


def _changes(before: Board, after: Board) -> dict[str, Look]:
    # Two places differ whenever their owner's score does, so most of these look the same.
    ids = [id for id, place in after.spots.items() if place != before.spots[id]]
    old, new = looks(before, ids), looks(after, ids)
    return {id: look for id, look in new.items() if look != old[id]}


def _figure(board: Board, side: Side) -> int | None:
    figure = board.held(side) if side.score is None else side.score
    return figure if isinstance(figure, int) else None


def _chart(steps: Sequence[Step], sides: int) -> dict[str, object]:
    known = [figure for step in steps for figure in step.figures if figure is not None]
    low, high = min([0, *known]), max([1, *known])
    tick = next(
        size * 10**power for power in range(11) for size in (1, 2, 5) if size * 10**power * 5 >= high - low
    )
    low, high = low // tick * tick, ceil(high / tick) * tick

    # Both run from 0 to 100.
    def x(index: int) -> float:
        return round(100 * index / max(1, len(steps) - 1), 2)

    def y(figure: int) -> float:
        return round(100 * (high - figure) / (high - low), 1)

    def line(side: int) -> Iterator[str]:
        """Level from move to move, with a gap wherever the figure is unknown."""
        figures = [step.figures[side] for step in steps]
        for index, (before, figure) in enumerate(pairwise([None, *figures])):
            if before is not None and (figure != before or index == len(steps) - 1):
                yield f"H{x(index)}"
            if figure is not None and figure != before:
                yield f"M{x(index)},{y(figure)}" if before is None else f"V{y(figure)}"

    starts = {step.round: index for index, step in reversed(list(enumerate(steps))) if step.round}
    return {
        "lines": ["".join(line(side)) for side in range(sides)],
        "ends": [None if figure is None else y(figure) for figure in steps[-1].figures],
        "ticks": [(figure, y(figure)) for figure in range(low, high + 1, tick)],
        "rounds": [(number, x(starts[number])) for number in sorted(starts)[:: len(starts) // 14 + 1]],
        "packets": [x(index) for index, step in enumerate(steps) if step.opens_packet],
    }
