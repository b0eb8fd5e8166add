"""The game's moves by number, without their secrets, and the way back to one of them."""

from typing import NamedTuple

from ...dsl.support.errors import IllegalMove
from ..game.commands import ChangeBox, move_line
from ..game.game import Game
from ..machine.chance import Drawn, Rolled
from ..machine.events import Ended, Opened
from ..machine.moves import Move
from ..machine.things import Thing
from ..views.redaction import redacted
from .seats import SeatControl


class LoggedMove(NamedTuple):
    """What was drawn is left out, since it may be a secret."""

    number: int
    line: str
    answers: list[str]
    rolls: list[tuple[int, ...]]


class UndoPlan(NamedTuple):
    """What an undo would take back. People should confirm it if it goes back past chance."""

    entry: int
    first: LoggedMove
    moves: int
    chance: list[type[Rolled | Drawn]]  # The sorts that it goes back past.


def _entries(game: Game) -> list[int]:
    """The places in the record of what someone did. The seating is not among them."""
    return [index for index, entry in enumerate(game.record.entries) if entry.has_line]


def move_log(game: Game, most: int | None = None) -> list[LoggedMove]:
    """All moves of this game, or the last `most`."""
    numbered = list(enumerate(_entries(game), 1))
    start = 0 if most is None else max(len(numbered) - most, 0)
    return [_logged(game, number, index) for number, index in numbered[start:]]


def _logged(game: Game, number: int, index: int) -> LoggedMove:
    entry = game.record.entries[index]
    if isinstance(entry.what, Move):
        line = redacted(game, move_line(entry.what, signed=True))
    elif isinstance(entry.what, ChangeBox):
        line = " ".join(str(entry.what).split()[:2])  # The rest would name a sealed packet.
    else:
        line = redacted(game, str(entry.what))
    answers = [redacted(game, move_line(each, signed=True)) for each in entry.answers]
    rolls = [each.values for each in game.record.chance_of(index) if isinstance(each, Rolled)]
    return LoggedMove(number, line, answers, rolls)


def plan_undo(game: Game, seats: SeatControl, keep: int | None = None) -> UndoPlan:
    """To go back to just after move `keep`, or with None, to before a person's last move."""
    indexes = _entries(game)
    keep = _before_a_persons_move(game, seats, indexes) if keep is None else keep
    if not 0 <= keep < len(indexes):
        template = "There is nothing after move {keep} to take back: the `log` ends at {last}."
        raise IllegalMove("nothing_to_undo", template, keep=keep, last=len(indexes))
    entry = indexes[keep]
    chance = game.record.chance[game.record.entries[entry].chance_before :]
    return UndoPlan(
        entry, _logged(game, keep + 1, entry), len(indexes) - keep, [*dict.fromkeys(map(type, chance))]
    )


def _before_a_persons_move(game: Game, seats: SeatControl, indexes: list[int]) -> int:
    """A bot would only make its move again, so its moves go together with the person's before them."""
    for number in reversed(range(len(indexes))):
        what = game.record.entries[indexes[number]].what
        if not (isinstance(what, Move) and seats.is_bot(what.player)):
            return number
    raise IllegalMove("nothing_to_undo", "Nobody has a move to take back in this game.")


class UndoRequest(NamedTuple):
    """A player's wish to take back their last move."""

    id: int
    player: Thing
    plan: UndoPlan
    others: list[str]  # The names of those whose moves would go with it.
    concerned: frozenset[Thing]  # The player, and all who must agree.
    waiting_for: frozenset[Thing]


def last_own_move(game: Game, player: Thing) -> int | None:
    """The place in the record of a player's last action in this game."""
    entries = game.record.entries
    for index in reversed(range(len(entries))):
        if isinstance(what := entries[index].what, Move) and what.player is player:
            return index
    return None


def request_undo(game: Game, seats: SeatControl, player: Thing, id: int) -> UndoRequest:
    entry, entries = last_own_move(game, player), game.record.entries
    if entry is None:
        raise IllegalMove("nothing_to_undo", "You have no move to take back in this game.")
    plan = plan_undo(game, seats, keep=sum(each.has_line for each in entries[:entry]))
    movers = {each.what.player for each in entries[entry:] if isinstance(each.what, Move)}
    others = [each.name for each in game.players if each in movers and each is not player]
    affected = frozenset(_affected(game, plan))
    return UndoRequest(id, player, plan, others, affected | {player}, affected - {player})


def _affected(game: Game, plan: UndoPlan) -> set[Thing]:
    """Those who have played since, or are to play. Everyone, if the player may have learnt something."""
    entries, roles = game.record.entries[plan.entry :], game.book.roles
    events = game.runtime.events[entries[0].events_before :]
    board_is_hidden = any(getattr(roles.get(role), "is_secret", False) for role in ("owner", "strength"))
    has_statements = not all(isinstance(entry.what, Move) for entry in entries)
    if plan.chance or board_is_hidden or has_statements or any(isinstance(e, Opened | Ended) for e in events):
        return set(game.players)
    moves = [move for entry in entries for move in entry.moves]
    return {player for player in (game.mover, *(move.player for move in moves)) if player}
