"""The shipped bots as a Python program sees them, and what it takes to be one."""

from __future__ import annotations

from typing import Protocol

from ...dsl.support.errors import IllegalMove
from ..bots.by_name import BOTS
from .game import Game, Move, explained, live_game, public_move, require_type


class Bot(Protocol):
    """A class whose constructor takes a seed. In `riskctl simulate` it is given a sample for its seat."""

    def choose(self, game: Game, /) -> Move | str: ...


class _ShippedBot:
    _name: str

    def __init__(self, seed: int = 0) -> None:
        require_type("A seed", seed, int, "a whole number")
        self._bot = BOTS[self._name](seed)

    def choose(self, game: Game) -> Move:
        """A move for `game.mover`, from what that player may see. The game stays as it is."""
        live = live_game(game)
        if live.is_over:
            raise IllegalMove("game_over", "The game is over.")
        with explained():
            return public_move(self._bot.choose(live))


class RandomBot(_ShippedBot):
    """Picks a verb at random, and then its arguments. It never gives up."""

    _name = "random"


class DefaultBot(_ShippedBot):
    """Makes the move that the rules' `prefer` lines score highest."""

    _name = "default"


class SearchBot(_ShippedBot):
    """Tries its moves in samples, and makes the one that comes out best."""

    _name = "search"
