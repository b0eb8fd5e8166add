"""Tries a move in a sample: the default bot plays on for every seat, and the result is judged."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

from ...dsl.support.errors import IllegalMove, RiskctlError
from ...dsl.terms import Rule
from ..compiler.analysis import runs
from ..game.fast_game import NeedsFullGame
from ..game.flow import Stage
from ..game.game import Game
from ..game.snapshot import counterpart
from ..machine.moves import Move
from .bots import DefaultBot
from .sampling import Sampler
from .valuation import Valuation

_LONGEST = 400  # Moves.
_THINGS_IN_A_MOVE = 12  # Judging a game of this many things is as much work as a move.


class _Result(NamedTuple):
    worth: int | None
    moves: int
    rolls: int


class Rollouts:
    """Each way to try a move gives its worth to the mover, or None if the rules refuse it halfway."""

    def __init__(self, sampler: Sampler, random: Random) -> None:
        sampler.draw(random)
        self._sampler, self._random = sampler, random
        self._bot_seed = 0
        self._sure: dict[object, int | None] = {}  # The results that no chance had a part in.
        self._avoid: list[Rule] = []  # In the rollout that is under way.
        self.game = game = sampler.game
        assert game.mover
        self._other_turns = len(game.value("contenders")) - (1 if game["under_way"] else 0)
        self.valuation = Valuation(game, game.mover)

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

    def without_contests(self, move: Move) -> int | None:
        """To the end of the turn, but with no further contest. The default bot seldom knows when to stop."""
        contest, actions = self.game.book.roles.get("contest"), self.game.book.of_form("action")
        self._avoid = [rule for rule in actions if contest in (rule, *runs(rule))]
        try:
            return self._try(move, 0)
        finally:
            self._avoid = []

    def to_next_turn(self, move: Move) -> int | None:
        """Through the other players' turns. From the set-up, through the first round."""
        return self._try(move, self._other_turns)

    def to_end_of_game(self, move: Move) -> int | None:
        return self._try(move, _LONGEST)

    def _try(self, move: Move, turns: int) -> int | None:
        if (key := (move, turns, *self._avoid)) in self._sure:
            return self._sure[key]
        # Within one turn, the fast mode saves less than it costs to set up.
        worth, moves, rolls = (turns and self._play_fast(move, turns)) or self._play_usual(move, turns)
        self.work += self._work_of_judging + moves + rolls
        if rolls or moves > 1:
            self.met_chance = True
        else:
            self._sure[key] = worth
        return worth

    def _play_usual(self, move: Move, turns: int) -> _Result:
        self._sampler.rewind()
        entries, chance = self.game.record.entries, self.game.chance.log
        before, worth = len(chance), self._play(self.game, move, turns)
        return _Result(worth, len(entries), len(chance) - before)

    def _play_fast(self, move: Move, turns: int) -> _Result | None:
        """The same result, or None if a move must be taken back."""
        game = self._sampler.fast_game()
        game.stops_after_turns, game.moves_left, before = True, _LONGEST, game.chance.used
        with suppress(NeedsFullGame):
            worth = self._play(game, move, turns)
            return _Result(
                worth, len(game.record.entries) + _LONGEST - game.moves_left, game.chance.used - before
            )
        return None

    def _play(self, game: Game, move: Move, turns: int) -> int | None:
        """What the position is worth at the end of this turn, plus what it is worth `turns` turns later."""
        bot, turn, phase, player = (
            DefaultBot(self._bot_seed, self._avoid),
            _turn(game),
            game.phase,
            game.mover,
        )
        try:
            if not _is_played(game, bot, counterpart(move, game)):
                return None
            if _turn(game) != turn or game.phase != phase:
                self.last_moves_of_the_phase.add(move)
            if _turn(game) != turn:
                is_waiting = not game["under_way"] and player in game["waiting"]
                (self.steps_of_a_draft if is_waiting else self.last_moves_of_the_turn).add(move)
            return self._play_on(game, bot, turn, turns)
        except RiskctlError:  # The rules went wrong, or cannot go on from this guess at the secrets.
            return 0

    def _play_on(self, game: Game, bot: DefaultBot, turn: tuple[object, ...], turns: int) -> int:
        _finish(game, bot, turn)
        worth = self.valuation.share(game)
        if not turns:
            return worth
        while turns and game.stage is Stage.PLAYING and len(game.record.entries) < _LONGEST:
            turns -= 1 if game["under_way"] else 0
            _finish(game, bot, _turn(game))
        return worth + self.valuation.share(game)


def _is_played(game: Game, bot: DefaultBot, move: Move) -> bool:
    with suppress(IllegalMove):
        bot.play(game, move)
        return True
    return False


def _turn(game: Game) -> tuple[object, ...]:
    root = game.world.root
    return root.game__under_way, root.game__round, root.game__current


def _finish(game: Game, bot: DefaultBot, turn: tuple[object, ...]) -> None:
    for _ in range(_LONGEST):
        if not game.question and (game.stage is not Stage.PLAYING or _turn(game) != turn):
            return
        bot.move(game)
