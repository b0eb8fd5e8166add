"""Guesses at what an unfinished move kept from a viewer: secret answers, and chance told only to others."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import count
from random import Random

from ...dsl.support.errors import RiskctlError
from ..game.game import Game
from ..game.record import UndoneMove
from ..machine.chance import Drawn, Rolled
from ..machine.events import Said
from ..machine.things import Thing
from .bots import RandomBot
from .guessing import Cell

_TRIES = 5
_CHANCE_GUESSED = 3  # The last rolls and draws. Each costs a replay of the move.


class Untold:
    """For a game that stands just before `move`, and is left so. A guess must look the same to the viewer."""

    def __init__(self, game: Game, viewer: Thing | None, move: UndoneMove, hidden: Collection[Cell]) -> None:
        self._game, self._viewer, self._real = game, viewer, move
        self._unseen = {(game.world.root, "timers"), *((thing, each.slot) for thing, each in hidden)}
        self._has_secret_answers = self._has_private_words = False
        may_hide = game.world.machine.program.analysis.has_private_moments
        self._looks = self._play(move, _Again(move.chance), None)[1] if may_hide else None

    def guess(self, random: Random) -> UndoneMove:
        """Where no guess fits, what the viewer has seen all but settles the truth, and that is kept."""
        move, rolls = self._real, len(self._real.chance)
        for _ in range(_TRIES if self._has_secret_answers else 0):
            other, looks = self._play(move, _Again(move.chance), RandomBot(random.getrandbits(48)))
            if looks == self._looks:
                move = other
                break
        for index in range(max(rolls - _CHANCE_GUESSED, 0), rolls) if self._has_private_words else ():
            other, looks = self._play(move, _Again(move.chance, index, random.getrandbits(48)), None)
            move = other if looks == self._looks else move
        return move

    def _play(self, move: UndoneMove, chance: _Again, bot: RandomBot | None) -> tuple[UndoneMove, object]:
        """The move as it goes now, and how it looks. With a `bot`, that gives the others' secret answers."""
        game = self._game
        game.chance.source, game.runtime.narrating = chance, True
        try:
            game.play_unchecked(move.entry.done)
            for answer in move.entry.answers:
                is_secret = game.question and game.question.is_secret and answer.player is not self._viewer
                self._has_secret_answers |= bool(is_secret)
                with game.answering(answer.player):
                    guess = bot.choose(game) if bot and is_secret else answer
                game.play(guess)
            looks = self._how_it_looks()
            return game.take_back_last(), looks
        except RiskctlError:
            return move, None
        finally:
            game.chance.source, game.runtime.narrating = None, False
            if game.record.entries:
                game.undo(0)

    def _how_it_looks(self) -> object:
        game, entry = self._game, self._game.record.entries[-1]
        events = game.runtime.events[entry.events_before :]
        heard = [each.for_viewer(self._viewer) for each in events if isinstance(each, Said)]
        self._has_private_words |= not all(heard)
        changes = (change[:2] for change in game.world.journal[entry.changes_before :])
        seen = {
            each: getattr(*each)
            for each in changes
            if isinstance(each[0], Thing) and each not in self._unseen
        }
        return how_it_stands(game, self._viewer), [*filter(None, heard)], seen


def how_it_stands(game: Game, viewer: Thing | None) -> object:
    """Who is asked what, as far as the viewer knows."""
    question, runtime = game.question, game.runtime
    choices = question and (question.answers if question.player is viewer else question.verbs)
    return question and question.player, choices, runtime.verdict, runtime.ending


class _Again:
    """The same rolls and draws as before, but for the one at `changed`."""

    def __init__(self, results: Sequence[Rolled | Drawn], changed: int = -1, seed: int = 0) -> None:
        self._results = {index: each for index, each in enumerate(results) if index != changed}
        self._indexes = count()
        self._random = Random(seed)

    def roll(self, dice: Sequence[int]) -> Sequence[int]:
        result = self._results.get(next(self._indexes))
        if isinstance(result, Rolled) and len(result.values) == len(dice):
            return result.values
        return [self._random.randint(1, sides) for sides in dice]

    def pick(self, things: Sequence[Thing]) -> Thing:
        result = self._results.get(next(self._indexes))
        if isinstance(result, Drawn) and result.thing in things:
            return result.thing
        return self._random.choice(things)
