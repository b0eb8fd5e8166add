"""Tries something in a game, and then puts the game back exactly as it was."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager

from .game import Game
from .record import UndoneMove


@contextmanager
def rehearsal(game: Game) -> Generator[None]:
    """Takes back the move or answer that is made inside, whether it works or fails.

    Nobody is asked for real dice, and queued chance stays queued.
    """
    record, chance = game.record, game.chance
    size, question = len(record.entries), game.question
    last = UndoneMove(size - 1, record.entries[-1], record.chance_of(size - 1), ()) if size else None
    answers = len(last.entry.answered) if last else 0
    dice, draws, source, failed = (
        chance.dice.copy(),
        chance.draws.copy(),
        chance.source,
        game.last_failed_move,
    )
    chance.source = None
    try:
        yield
    finally:
        if len(record.entries) > size:
            game.undo(size)
        is_intact = not last or (len(record.entries) == size and record.entries[-1] is last.entry)
        is_intact = is_intact and (not last or len(last.entry.answered) == answers)
        if last and not (is_intact and game.question is question):
            # A move cannot be rewound to its question, so it is played again up to there.
            if len(record.entries) == size:
                game.undo(size - 1)
            game.redo(last, answers)
        chance.dice, chance.draws, chance.source, game.last_failed_move = dice, draws, source, failed
