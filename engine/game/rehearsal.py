"""Tries something in a game, and then puts the game back exactly as it was."""

from collections.abc import Generator
from contextlib import contextmanager

from .game import Game
from .record import UndoneMove

# What running rules leave in the runtime, and who listens to them.
_RUNTIME_STATE = ("fuel", "depth", "dice_left", "ending", "verdict", "narrating", "watching", "trace")


@contextmanager
def rehearsal(game: Game) -> Generator[None]:
    """Takes back all that is done inside, whether it works or fails: a move, an answer, or bare rules.

    Nobody is asked for real dice, and queued chance stays queued. It may begin in the middle of a move.
    """
    record, runtime, chance = game.record, game.runtime, game.chance
    size, question, failed = len(record.entries), game.question, game.last_failed_move
    last = UndoneMove(size - 1, record.entries[-1], record.chance_of(size - 1), ()) if size else None
    answers = len(last.entry.answered) if last else 0
    state = {name: getattr(runtime, name) for name in _RUNTIME_STATE} | {"due": dict(runtime.due)}
    queues = chance.dice.copy(), chance.draws.copy(), chance.source
    chance.source = None
    try:
        with writes_taken_back(game):
            yield
    finally:
        if len(record.entries) > size:
            game.undo(size)
        for name, value in state.items():
            setattr(runtime, name, value)
        is_intact = not last or (len(record.entries) == size and record.entries[-1] is last.entry)
        is_intact = is_intact and (not last or len(last.entry.answered) == answers)
        if last and not (is_intact and game.question is question):
            # A move cannot be rewound to its question, so it is played again up to there.
            if len(record.entries) == size:
                game.undo(size - 1)
            game.redo(last, answers)
        chance.dice, chance.draws, chance.source = queues
        game.last_failed_move = failed


@contextmanager
def writes_taken_back(game: Game) -> Generator[None]:
    """The quick part of a rehearsal, for many runs of bare rules within one."""
    changes, rolls = len(game.world.journal), len(game.chance.log)
    try:
        yield
    finally:
        game.world.rewind(changes)
        game.chance.rewind(rolls)
