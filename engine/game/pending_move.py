"""A move that waits for an answer. The engine takes back a failed move whole; this brings its start back."""

from __future__ import annotations

from typing import NamedTuple

from ..machine.chance import Drawn, QueuedDie, QueuedDraw, Rolled
from .game import Game
from .record import Entry


class PendingMove(NamedTuple):
    entry: Entry
    answers: int
    chance: list[Rolled | Drawn]

    @staticmethod
    def of(game: Game) -> PendingMove | None:
        if game.question is None:
            return None
        entry = game.record.entries[-1]
        return PendingMove(entry, len(entry.answered), game.record.chance[entry.chance_before :])

    def restore(self, game: Game) -> None:
        """Plays it again, with the same chance, up to the question."""
        if game.question:
            return
        for each in self.chance:
            if isinstance(each, Rolled):
                game.chance.dice += map(QueuedDie, each.values)
            else:
                game.chance.draws.append(QueuedDraw(((each.thing.kind, each.thing.id),)))
        game.redo(self.entry, self.answers)
