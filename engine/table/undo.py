"""The game's moves by number, without their secrets, and the way back to one of them."""

from __future__ import annotations

from typing import NamedTuple

from ...dsl.support.errors import IllegalMove
from ..game.game import Game
from ..game.record import move_line
from ..machine.chance import Drawn, Rolled
from ..machine.moves import Move
from ..views.redaction import redacted
from .table import Table


class LoggedMove(NamedTuple):
    """What was drawn is left out, since it may be a secret."""

    number: int
    line: str
    answers: list[str]
    rolls: list[tuple[int, ...]]


class UndoPlan(NamedTuple):
    """What an undo would take back. People should confirm it if it goes back past chance."""

    revision: int
    entry: int
    first: LoggedMove
    moves: int
    chance: list[type[Rolled | Drawn]]  # The sorts that it goes back past.


def _entries(table: Table) -> list[int]:
    """The places in the record of what someone did. The seating is not among them."""
    entries = table.game.record.entries if table.has_game else []
    return [index for index, entry in enumerate(entries) if entry.what]


def move_log(table: Table, most: int | None = None) -> list[LoggedMove]:
    """All moves of this game, or the last `most`."""
    with table.lock:
        numbered = list(enumerate(_entries(table), 1))
        start = 0 if most is None else max(len(numbered) - most, 0)
        return [_logged(table.game, number, index) for number, index in numbered[start:]]


def _logged(game: Game, number: int, index: int) -> LoggedMove:
    entry = game.record.entries[index]
    if isinstance(entry.what, Move):
        line = redacted(game, move_line(entry.what, signed=True))
    elif (statement := entry.what.rpartition("\n")[2]).startswith("campaign"):
        line = " ".join(statement.split()[:2])  # The rest would name a sealed packet.
    else:
        line = redacted(game, statement)
    answers = [redacted(game, move_line(each, signed=True)) for each in entry.answers]
    rolls = [each.values for each in game.record.chance_of(index) if isinstance(each, Rolled)]
    return LoggedMove(number, line, answers, rolls)


def plan_undo(table: Table, keep: int | None = None) -> UndoPlan:
    """To go back to just after move `keep`, or with None, to before a person's last move."""
    with table.lock:
        game, indexes = table.game, _entries(table)
        keep = _before_a_persons_move(table, indexes) if keep is None else keep
        if not 0 <= keep < len(indexes):
            template = "There is nothing after move {keep} to take back: the `log` ends at {last}."
            raise IllegalMove("nothing_to_undo", template, keep=keep, last=len(indexes))
        entry = indexes[keep]
        chance = game.record.chance[game.record.entries[entry].chance_before :]
        sorts = list(dict.fromkeys(map(type, chance)))
        return UndoPlan(table.revision, entry, _logged(game, keep + 1, entry), len(indexes) - keep, sorts)


def undo(table: Table, plan: UndoPlan) -> None:
    with table.changing(plan.revision):
        table.take_back(plan.entry)


def _before_a_persons_move(table: Table, indexes: list[int]) -> int:
    """A bot would only make its move again, so its moves go together with the person's before them."""
    for number in reversed(range(len(indexes))):
        what = table.game.record.entries[indexes[number]].what
        if not (isinstance(what, Move) and table.seats.is_bot(what.player)):
            return number
    raise IllegalMove("nothing_to_undo", "Nobody has a move to take back in this game.")
