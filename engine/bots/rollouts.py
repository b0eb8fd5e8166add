"""Tries a move in a sample: the default bot plays on for every seat, and the result is judged."""

from __future__ import annotations

from random import Random

from ...dsl.support.errors import IllegalMove, RiskctlError
from ..game.flow import Stage
from ..machine.moves import Move
from .bots import DefaultBot
from .sampling import Sampler
from .valuation import Valuation

_LONGEST = 400  # Moves.
_THINGS_IN_A_MOVE = 12  # Judging a game of this many things is as much work as a move.


class Rollouts:
    """Each way to try a move gives its worth to the mover, or None if the rules refuse it halfway."""

    def __init__(self, sampler: Sampler, random: Random) -> None:
        sampler.draw(random)
        self._sampler, self._random = sampler, random
        self._bot_seed = 0
        self._sure: dict[tuple[Move, int], int | None] = {}  # The results that no chance had a part in.
        self.game = game = sampler.game
        assert game.mover
        self._player = game.mover
        self._other_turns = len(game.value("contenders")) - (1 if game["under_way"] else 0)
        self.valuation = Valuation(game, self._player)

        self._work_of_judging = sum(map(len, game.world.things.values())) // _THINGS_IN_A_MOVE
        self.work = 0  # So far. A move or a roll counts 1.
        self.met_chance = False  # Whether a rollout with these dice could have gone another way.
        # What the moves that were tried have turned out to be.
        self.last_moves_of_the_phase: set[Move] = set()
        self.last_moves_of_the_turn: set[Move] = set()
        self.steps_of_a_draft: set[Move] = set()  # Those after which the player waited in the set-up's queue.

    def guess_again(self) -> None:
        self._sampler.draw(self._random)
        self._sure.clear()

    def roll_again(self) -> None:
        self._sampler.roll_again(self._random)
        self._bot_seed, self.met_chance = self._random.getrandbits(32), False

    def to_end_of_turn(self, move: Move) -> int | None:
        return self._try(move, 0)

    def to_next_turn(self, move: Move) -> int | None:
        """Through the other players' turns. From the set-up, through the first round."""
        return self._try(move, self._other_turns)

    def to_end_of_game(self, move: Move) -> int | None:
        return self._try(move, _LONGEST)

    def _try(self, move: Move, turns: int) -> int | None:
        if (move, turns) in self._sure:
            return self._sure[move, turns]
        self._sampler.rewind()
        entries, rolls = self.game.record.entries, self.game.chance.log
        rolls_before = len(rolls)
        try:
            worth = self._play(move, turns)
        except RiskctlError:  # The rules went wrong, or cannot go on from this guess at the secrets.
            worth = 0
        self.work += self._work_of_judging + len(entries) + len(rolls)
        if len(rolls) > rolls_before or len(entries) > 1:
            self.met_chance = True
        else:
            self._sure[move, turns] = worth
        return worth

    def _play(self, move: Move, turns: int) -> int | None:
        """What the position is worth at the end of this turn, plus what it is worth `turns` turns later."""
        game, bot = self.game, DefaultBot(self._bot_seed)
        turn, phase = self._turn(), game.phase
        try:
            bot.play(game, move)
        except IllegalMove:
            return None
        if self._turn() != turn or game.phase != phase:
            self.last_moves_of_the_phase.add(move)
        if self._turn() != turn:
            is_waiting = not game["under_way"] and self._player in game["waiting"]
            (self.steps_of_a_draft if is_waiting else self.last_moves_of_the_turn).add(move)
        self._finish(turn, bot)
        worth = self.valuation.share()
        if not turns:
            return worth
        while turns and game.stage is Stage.PLAYING and len(game.record.entries) < _LONGEST:
            turns -= 1 if game["under_way"] else 0
            self._finish(self._turn(), bot)
        return worth + self.valuation.share()

    def _turn(self) -> tuple[object, ...]:
        root = self.game.world.root
        return root.game__under_way, root.game__round, root.game__current

    def _finish(self, turn: tuple[object, ...], bot: DefaultBot) -> None:
        game = self.game
        for _ in range(_LONGEST):
            if not game.question and (game.stage is not Stage.PLAYING or self._turn() != turn):
                return
            bot.move(game)
