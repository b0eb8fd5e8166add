"""A game for simulations. It plays exactly as any other, but keeps no record and cannot take a move back."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from ...dsl.rulebook import OVER
from ..machine.fast_world import FastWorld
from ..machine.moves import BareMove
from .commands import Seating
from .game import Game

# Well below the length at which a simulation gives up on a game, so that a full game decides that.
_MOST_MOVES = 20_000
_MOST_ROUNDS = 500
_MOST_KEPT = 100_000  # Changes and events. Here they are counted only when the game is over.


class NeedsFullGame(Exception):
    """Something must be taken back or explained. A `Game` with the same moves gets to the same point."""


class FastGame(Game):
    """Once anything has been raised out of a move, only `reset_campaign` may follow."""

    world_class = FastWorld
    _moves = 0

    def seat(self, seating: Seating) -> None:
        self._moves = 0
        super().seat(seating)

    def play_on(self, choose: Callable[[], BareMove | None]) -> bool:
        """Makes the legal moves that `choose` gives, and says whether it had one each time.

        It also stops at an open question, at the end of the set-up, and at the end of the game.
        """
        world, root, begin_move = self.world, self.world.root, self.runtime.begin_move
        was_under_way, had_a_move = root.game__under_way, True

        def next_move() -> BareMove | None:
            nonlocal had_a_move
            if self._running:  # This move has waited for an answer, so `_resume` completes it.
                return None
            world.machine.verify()
            self._moves += 1
            kept = len(world.journal) + len(world.runtime.events)
            if self._moves > _MOST_MOVES or root.game__round > _MOST_ROUNDS or kept > _MOST_KEPT:
                raise NeedsFullGame
            if root.game__under_way is not was_under_way or root.game__phase.id == OVER:
                return None
            move = choose()
            had_a_move = move is not None
            begin_move()
            return move

        if first := next_move():
            running = self.flow.settle(None, True, first, next_move)
            if asked := next(running, None):
                self._running = running
                self._resume(None, asked)
        return had_a_move

    def take_back_last(self) -> NoReturn:
        raise NeedsFullGame
