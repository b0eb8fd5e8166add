"""Seats the next game from a form, where the terminal would ask one question after another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...dsl.support.errors import IllegalMove
from ...dsl.support.text import quote
from ...dsl.transcript import Typed
from ..game.record import NEW, Seat
from . import lines
from .lobby import BOT
from .table import Table


class WantedSeat(NamedTuple):
    name: str
    colour: str | None = None
    is_bot: bool = False
    is_new: bool = False  # Nobody whom the campaign knows, however alike the names are.


def near_misses(table: Table, wanted: Sequence[WantedSeat]) -> dict[str, str]:
    """For each name that may be a mistake for someone who has played before: that person's name."""
    seats = [Seat(each.name.strip(), is_new=each.is_new) for each in wanted if not each.is_bot]
    return {seat.name: known for seat, known in table.lobby.near_misses(seats).items()}


def seat(table: Table, wanted: Sequence[WantedSeat], order: str, opponent: str | None) -> None:
    lobby = table.lobby
    if table.is_playing and not table.game.is_over:
        raise IllegalMove("game_not_over", "This game is not over yet.")
    table.game.require_more_games()
    seats = lobby.read_names(" ".join(map(_spelt, wanted)))
    lobby.bots = 0  # The form replaces the flag.
    lobby.choose(lobby.ordered(seats, order))
    table.seats.chosen_opponent = opponent or table.seats.chosen_opponent
    if table.is_playing and (next_game := Typed("next game").line()):
        lines.send(table, next_game)
    table.resume()
    table.seat()


def _spelt(seat: WantedSeat) -> str:
    name, colour = quote(BOT if seat.is_bot else seat.name), seat.colour and quote(seat.colour)
    return ":".join(filter(None, [name, colour, NEW if seat.is_new else ""]))
