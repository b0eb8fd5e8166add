"""A player's wish to take back their last move, and who must agree to it."""

from __future__ import annotations

from typing import NamedTuple

from ...dsl.support.errors import IllegalMove
from ..game.game import Game
from ..machine.events import Ended, Opened
from ..machine.moves import Move
from ..machine.things import Thing
from .table import Table
from .undo import UndoPlan, plan_undo


class UndoRequest(NamedTuple):
    player: Thing
    plan: UndoPlan
    waiting_for: frozenset[Thing]
    position: object  # The request lapses when the game moves on from here.


def position_of(game: Game) -> object:
    entries = game.record.entries
    return game["game_number"], len(entries), len(entries[-1].answered) if entries else 0


def last_own_move(game: Game, player: Thing) -> int | None:
    """The place in the record of a player's last action in this game."""
    entries = game.record.entries
    for index in reversed(range(len(entries))):
        if isinstance(what := entries[index].what, Move) and what.player is player:
            return index
    return None


def request_undo(table: Table, player: Thing) -> UndoRequest:
    game = table.game
    entry = last_own_move(game, player)
    if entry is None or not table.is_playing:
        raise IllegalMove("nothing_to_undo", "You have no move to take back in this game.")
    plan = plan_undo(table, keep=sum(bool(each.what) for each in game.record.entries[:entry]))
    affected = _affected(game, plan) & set(table.seats.people(game))
    return UndoRequest(player, plan, frozenset(affected - {player}), position_of(game))


def _affected(game: Game, plan: UndoPlan) -> set[Thing]:
    """Those who have played since, or are to play. Everyone, if the player may have learnt something."""
    entries, roles = game.record.entries[plan.entry :], game.book.roles
    events = game.runtime.events[entries[0].events_before :]
    board_is_hidden = any(getattr(roles.get(role), "is_secret", False) for role in ("owner", "strength"))
    has_statements = not all(isinstance(entry.what, Move) for entry in entries)
    if plan.chance or board_is_hidden or has_statements or any(isinstance(e, Opened | Ended) for e in events):
        return set(game.players)
    moves = [move for entry in entries for move in (entry.what, *entry.answers) if isinstance(move, Move)]
    return {player for player in (game.mover, *(move.player for move in moves)) if player}
