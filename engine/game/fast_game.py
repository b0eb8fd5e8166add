"""A game for simulations. It plays exactly as any other, but keeps no record and cannot take a move back."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from ..machine.linked_rules import Effect
from ..machine.moves import BareMove
from .game import Game


class NeedsFullGame(Exception):
    """Something must be taken back. A `Game` that is given the same moves gets to the same point."""


class FastGame(Game):
    """Once anything has been raised out of a move, only `reset_campaign` may follow."""

    is_fast = True

    def play_unchecked(self, what: BareMove | str, effect: Callable[[], Effect] | None = None) -> None:
        if isinstance(what, str):
            return super().play_unchecked(what, effect)
        self.runtime.begin_move()
        running = self.flow.settle(None, True, what)
        try:
            for asked in running:
                self._running = running
                return self._resume(None, asked)
            self.world.machine.verify()
        except Exception as error:
            raise NeedsFullGame from error
        return None

    def take_back_last(self) -> NoReturn:
        raise NeedsFullGame
