"""A table with a keyboard and a screen in front of it. This is what each command is given."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from ...dsl.errors import RiskctlError
from ...dsl.transcript import Typed
from ...engine.game.game import Game
from ...engine.table.errors import for_players, line_at_fault
from ...engine.table.real_dice import DiceNeeded
from ...engine.table.table import Table
from ...engine.views.board import Board, board_of
from . import status
from .command_list import commands_of
from .dice import ask_for_roll
from .keyboard import Keyboard
from .show_events import show_item

T = TypeVar("T")


class Terminal:
    def __init__(self, table: Table, keyboard: Keyboard) -> None:
        self.table = table
        self.keyboard = keyboard
        self.screen = keyboard.screen
        self.is_reading = False  # Whether the last line asked for something to read.
        self._last_item = table.replayed_items
        self._last_position: object = None

    @property
    def game(self) -> Game:
        return self.table.game

    def board(self) -> Board:
        return board_of(self.game, self.table.only_person)

    def words(self) -> list[str]:
        """All that a line may start with, besides the moves."""
        return [*commands_of(self.game), *self.table.runner.statements]

    def call(self, change: Callable[[], T]) -> T:
        """Changes the table and shows what happened. It asks for real dice as often as they are needed."""
        while True:
            try:
                result = change()
            except DiceNeeded as needed:
                self.show_news()
                self._roll(needed)
            else:
                self.show_news()
                return result

    def _roll(self, needed: DiceNeeded) -> None:
        assert self.table.real_dice
        try:
            self.table.real_dice.give(ask_for_roll(self.keyboard, needed))
        except RiskctlError:
            self.table.cancel_roll()
            raise

    def show_news(self) -> None:
        for item in self.table.events(None, self._last_item, is_host=True):
            self._last_item = item.number
            show_item(self.table, self.keyboard, item)

    def report(self, failure: RiskctlError, typed: Typed | None = None) -> None:
        self.show_news()
        origin = line_at_fault(failure) or typed
        problems = for_players(failure, self.game if self.table.has_game else None)
        self.screen.report(problems, origin.name if origin else "")

    def say_position(self, if_changed: bool = False) -> None:
        """Tells a pipe who must move. At a terminal, the prompt does that."""
        if self.screen.is_live or not self.table.is_playing:
            return
        game = self.game
        position = game.question, game.mover, game.phase, game["round"]
        if not if_changed or (game.mover and not game.is_over and position != self._last_position):
            self._last_position = position
            self.screen.say(status.in_a_line(game))
