"""Samples of a game: copies in which all that one viewer cannot see is drawn anew, future dice too."""

from __future__ import annotations

from hashlib import sha256
from random import Random

from ...dsl.support.errors import RiskctlError
from ..game.game import Game
from ..game.record import Record, UndoneMove
from ..game.snapshot import Snapshot, counterpart
from ..machine.chance import Drawn
from ..machine.moves import Move
from ..machine.things import Thing, Value
from .bots import RandomBot
from .guessing import Cell, Guesser
from .untold import Untold, how_it_stands

_NO_GAME = -1  # In place of a game's number, so that no seed gives a sample the dice of a real game.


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
        self._unfinished = _UnfinishedMove(game, self._viewer, self._guesser) if game.question else None

    def draw(self, random: Random) -> None:
        self._dice_seed = random.getrandbits(48)
        self._go_back()
        self.game.world.rewind(0)
        if self._unfinished:
            self._unfinished.draw(random)
            self.rewind()
        else:
            self._guesser.guess(random)

    def roll_again(self, random: Random) -> None:
        """Keeps the secrets that were drawn last, with other dice."""
        self._dice_seed = random.getrandbits(48)
        self.rewind()

    def rewind(self) -> None:
        """Takes back all that was played in the sample. The same moves meet the same dice again."""
        self._go_back()
        if self._unfinished:
            self._unfinished.resume()

    def _go_back(self) -> None:
        game = self.game
        if game.record.entries:
            game.undo(0)
        game.chance.restart(self._dice_seed, _NO_GAME)
        game.record = Record(self._seating, [], game.chance.log)


class _UnfinishedMove:
    """A move that waits for an answer may hold secrets in names of its own.

    So it is played again from a start that has the guesses. If it then goes another way, it is played as
    it really was. Either way, the state at the question is the real one with the guesses put in.
    """

    def __init__(self, game: Game, viewer: Thing | None, guesser: Guesser) -> None:
        self._game, self._viewer, self._guesser = game, viewer, guesser
        self._secrets = {cell: getattr(cell[0], cell[1].slot) for cell in guesser.hidden}
        self._written = {(holder, slot): getattr(holder, slot) for holder, slot, _ in game.world.journal}
        self._outcome = how_it_stands(game, viewer)
        self._mover = game.mover
        self._ballots = _ballots_cast(game)
        self._ballot_seed = 0
        self._move = game.take_back_last()
        del self._move.entry.answered[len(self._move.entry.answered) - len(self._ballots) :]
        self._untold = Untold(game, viewer, self._move, guesser.hidden)
        self._guesses: dict[Cell, Value] = {}

    def draw(self, random: Random) -> None:
        game, world = self._game, self._game.world
        self._ballot_seed = random.getrandbits(48)
        possible = self._untold.guess(random)
        self._put_written()
        self._guesses = self._guesser.guess(random)
        world.rewind(0)
        for (thing, attribute), value in self._guesses.items():
            if (thing, attribute.slot) not in self._written:
                world.put(thing, attribute.slot, value)
        self._move = self._with_guessed_draws(possible)
        try:
            self._play_again()
            went_the_same_way = how_it_stands(game, self._viewer) == self._outcome
        except RiskctlError:
            went_the_same_way = False
        if game.record.entries:
            game.undo(0)
        if not went_the_same_way:
            world.rewind(0)
            self._move = possible

    def _with_guessed_draws(self, move: UndoneMove) -> UndoneMove:
        """The move, as if it had drawn the things that are now guessed to lie where its own went."""
        guessed: dict[Value, Value] = {}
        for cell, real in self._secrets.items():
            if cell[1].type.is_thing:
                guessed[real] = self._guesses[cell] or real
            elif cell[1].type.depth == 1:
                guessed |= zip(real, self._guesses[cell], strict=True)
        chance = [
            Drawn(guessed.get(each.thing, each.thing)) if isinstance(each, Drawn) else each
            for each in move.chance
        ]
        return move._replace(chance=chance)

    def resume(self) -> None:
        game, world = self._game, self._game.world
        self._play_again()
        world.rewind(game.record.entries[-1].changes_before)
        self._put_written()
        self._guesser.put(self._guesses)

    def _play_again(self) -> None:
        """What others have answered in secret, they answer anew at random."""
        game = self._game
        game.redo(self._move)
        for number, ballot in enumerate(self._ballots):
            with game.answering(ballot.player):
                guess = RandomBot(self._ballot_seed + number).choose(game)
            game.play(ballot if ballot.player is self._viewer else guess)
        game.question = game.question_for(self._mover)

    def _put_written(self) -> None:
        world = self._game.world
        for (holder, slot), value in self._written.items():
            world.put(holder, slot, value)
        if any(holder is world for holder, _ in self._written):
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
