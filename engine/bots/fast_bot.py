"""The default bot in a `FastGame`."""

from __future__ import annotations

from functools import partial

from ...dsl.support.errors import RiskctlError
from ..game.fast_game import FastGame, NeedsFullGame
from ..game.game import Game
from .bots import DefaultBot, RandomBot


class FastBot(DefaultBot):
    """Chooses as the default bot does, but one call of `move` makes many moves."""

    def _move(self, game: Game) -> None:
        assert isinstance(game, FastGame)
        if game.question:
            return super()._move(game)
        game.runtime.bot_random = self._bot_random
        try:
            had_a_move = game.play_on(partial(self._favourite, game, (), False))
        except RiskctlError as error:
            raise NeedsFullGame from error
        finally:
            game.runtime.bot_random = None
        return None if had_a_move else game.play(RandomBot.choose(self, game))
