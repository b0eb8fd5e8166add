"""Samples of a game: copies in which all that one viewer cannot see is drawn anew, future dice too."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from random import Random

from ...dsl.support.errors import RiskctlError
from ..game.fast_game import FastGame
from ..game.game import Game
from ..game.record import Record, UndoneMove
from ..game.snapshot import FastSample, Snapshot, counterpart, recycle
from ..machine.chance import Drawn, Rolled
from ..machine.events import Said
from ..machine.moves import Move
from ..machine.things import Thing, Value
from .bots import RandomBot
from .guessing import Cell, Guesser

_NO_GAME = -1  # In place of a game's number, so that no seed gives a sample the dice of a real game.
_TRIES = 5
_CHANCE_GUESSED = 3  # The last rolls and draws. Each costs a replay of the move.


def one_way_seed(*parts: object) -> int:
    """A seed for a bot that follows from the game's own, and does not give it away."""
    return int.from_bytes(sha256(ascii(parts).encode()).digest()[:6])


class Sampler:
    """Turns one copy of a game into one sample after another. Look at `game` only after a `draw`."""

    def __init__(self, snapshot: Snapshot, viewer: Thing | None) -> None:
        self.game = game = snapshot.restore(as_sample=True)
        self._seating = snapshot.seating._replace(seed=None)
        self._viewer = counterpart(viewer, game)
        self._guesser = Guesser(game, self._viewer)
        self._dice_seed = 0
        self._fast: FastSample | None = None
        self._chance_used = 0  # By the open move.
        self._open_move = OpenMove(game, self._viewer, self._guesser) if game.question else None

    def draw(self, random: Random) -> None:
        self._dice_seed = random.getrandbits(48)
        self._drop_fast_game()
        self._go_back()
        self.game.world.rewind(0)
        if self._open_move:
            self._open_move.draw(random)
            self.rewind()
        else:
            self._guesser.guess(random)

    def roll_again(self, random: Random) -> None:
        """Keeps the secrets that were drawn last, with other dice from the next `rewind` on."""
        self._dice_seed = random.getrandbits(48)

    def rewind(self) -> None:
        """Takes back all that was played in the sample. The same moves meet the same dice again."""
        self._go_back()
        if self._open_move:
            self._open_move.resume()

    def fast_game(self) -> FastGame:
        """The sample in the fast mode, rewound. It meets the same dice."""
        if self._fast is None:
            self.rewind()
            self._fast, self._chance_used = FastSample(Snapshot(self.game)), len(self.game.chance.log)
        self._fast.rewind()
        self._fast.game.chance.restart(self._dice_seed, _NO_GAME)
        self._fast.game.chance.count_from(self._chance_used)
        return self._fast.game

    def close(self) -> None:
        self._drop_fast_game()
        recycle(self.game)

    def _drop_fast_game(self) -> None:
        if self._fast:
            recycle(self._fast.game)
        self._fast = None

    def _go_back(self) -> None:
        game = self.game
        if game.record.entries:
            game.undo(0)
        game.chance.restart(self._dice_seed, _NO_GAME)
        game.record = Record(self._seating, [], game.chance.log)


class OpenMove:
    """A move that waits for an answer may hold secrets in names of its own, so each sample plays it anew.

    It is taken back at first. Call `draw` for each sample, and `resume` to stand at the question again.
    """

    def __init__(self, game: Game, viewer: Thing | None, guesser: Guesser) -> None:
        self._game, self._viewer, self._guesser = game, viewer, guesser
        self._real_secrets = {cell: getattr(cell[0], cell[1].slot) for cell in guesser.hidden}
        self._real_writes = {(holder, slot): getattr(holder, slot) for holder, slot, _ in game.world.journal}
        self._real_question = _question_as_seen(game, viewer)
        self._mover = game.mover
        self._ballots = _ballots_cast(game)
        self._ballot_seed = 0
        self._move = game.take_back_last()
        del self._move.entry.answered[len(self._move.entry.answered) - len(self._ballots) :]
        self._hidden_rolls = HiddenRolls(game, viewer, self._move, guesser)
        self._guesses: dict[Cell, Value] = {}

    def draw(self, random: Random) -> None:
        """Guesses the secrets at the question. The move starts from them too, if it still gets there."""
        world = self._game.world
        self._ballot_seed = random.getrandbits(48)
        possible = self._hidden_rolls.guess(random)
        self._redo_real_writes()
        self._guesses = self._guesser.guess(random)
        world.rewind(0)
        for (thing, attribute), value in self._guesses.items():
            if (thing, attribute.slot) not in self._real_writes:
                world.put(thing, attribute.slot, value)
        self._move = self._with_guessed_draws(possible)
        if not self._reaches_the_real_question():
            world.rewind(0)
            self._move = possible

    def resume(self) -> None:
        """However the move goes, the state at the question is the real one with the guesses put in."""
        self._play_again()
        self._game.world.rewind(self._game.record.entries[-1].changes_before)
        self._redo_real_writes()
        self._guesser.put(self._guesses)

    def _reaches_the_real_question(self) -> bool:
        try:
            self._play_again()
            return _question_as_seen(self._game, self._viewer) == self._real_question
        except RiskctlError:
            return False
        finally:
            if self._game.record.entries:
                self._game.undo(0)

    def _with_guessed_draws(self, move: UndoneMove) -> UndoneMove:
        """The move, as if it had drawn the things that are now guessed to lie where its own went."""
        guessed: dict[Value, Value] = {}
        for cell, real in self._real_secrets.items():
            if cell[1].type.is_thing:
                guessed[real] = self._guesses[cell] or real
            elif cell[1].type.depth == 1:
                guessed |= zip(real, self._guesses[cell], strict=True)
        chance = [
            Drawn(guessed.get(each.thing, each.thing)) if isinstance(each, Drawn) else each
            for each in move.chance
        ]
        return move._replace(chance=chance)

    def _play_again(self) -> None:
        """What others have answered in secret, they answer anew at random."""
        game = self._game
        game.redo(self._move)
        for number, ballot in enumerate(self._ballots):
            with game.answering(ballot.player):
                guess = RandomBot(self._ballot_seed + number).choose(game)
            game.play(ballot if ballot.player is self._viewer else guess)
        game.question = game.question_for(self._mover)

    def _redo_real_writes(self) -> None:
        world = self._game.world
        for (holder, slot), value in self._real_writes.items():
            world.put(holder, slot, value)
        if any(holder is world for holder, _ in self._real_writes):
            world.machine.bind()


def _ballots_cast(game: Game) -> list[Move]:
    """The answers so far to a question that several players are asked in secret."""
    question, ballots = game.question, list[Move]()
    assert question
    for answer in reversed(game.record.entries[-1].answers if question.is_secret else []):
        if answer.verb not in question.verbs or answer.player in (*game.asked, *(b.player for b in ballots)):
            break
        ballots.insert(0, answer)
    return ballots


class HiddenRolls:
    """Guesses the rolls, draws and answers that a move kept from a viewer.

    A guess must look the same to the viewer. The game stands just before `move`, and is left so.
    """

    def __init__(self, game: Game, viewer: Thing | None, move: UndoneMove, guesser: Guesser) -> None:
        self._game, self._viewer, self._real = game, viewer, move
        self._unseen = {(game.world.root, "timers"), *((thing, each.slot) for thing, each in guesser.hidden)}
        self._has_secret_answers = self._has_private_words = False
        may_hide = game.world.machine.program.analysis.has_private_moments
        self._looks = self._play(move, _ChanceButOne(move.chance), None)[1] if may_hide else None

    def guess(self, random: Random) -> UndoneMove:
        """Where no guess fits, what the viewer has seen all but settles the truth, and that is kept."""
        move, rolls = self._real, len(self._real.chance)
        for _ in range(_TRIES if self._has_secret_answers else 0):
            other, looks = self._play(move, _ChanceButOne(move.chance), RandomBot(random.getrandbits(48)))
            if looks == self._looks:
                move = other
                break
        for index in range(max(rolls - _CHANCE_GUESSED, 0), rolls) if self._has_private_words else ():
            other, looks = self._play(move, _ChanceButOne(move.chance, index, random.getrandbits(48)), None)
            move = other if looks == self._looks else move
        return move

    def _play(
        self, move: UndoneMove, chance: _ChanceButOne, bot: RandomBot | None
    ) -> tuple[UndoneMove, object]:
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
        return _question_as_seen(game, self._viewer), [*filter(None, heard)], seen


def _question_as_seen(game: Game, viewer: Thing | None) -> object:
    """Who is asked what, as far as the viewer knows."""
    question, runtime = game.question, game.runtime
    choices = question and (question.answers if question.player is viewer else question.verbs)
    return question and question.player, choices, runtime.verdict, runtime.ending


class _ChanceButOne:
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
