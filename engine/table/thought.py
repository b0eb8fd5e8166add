"""A bot's choice that is worked out away from the table, so that nobody has to wait for it."""

from __future__ import annotations

from ..bots.bots import RandomBot
from ..game.game import Game
from ..game.snapshot import Snapshot, recycle
from ..machine.moves import Move


class Thought:
    """Make it under the table's lock. `choose` needs none, since it works on a copy of the game."""

    def __init__(self, game: Game, bot: RandomBot, revision: int) -> None:
        self.revision = revision
        self.move: Move | None = None  # Its things are the copy's: spell it, or take its `counterpart`.
        self._snapshot = Snapshot(game)
        self._bot = bot

    def choose(self) -> Move:
        game = self._snapshot.restore()
        self.move = self._bot.choose(game)
        recycle(game)
        return self.move
