"""Players that nobody plays. They choose from what their own seat may see, with luck of their own."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from ..dsl import limits
from ..dsl.problems import Failure, Fault, Refused
from ..dsl.rulebook import Rule
from .game import Game
from .machine import Arguments, Reply
from .moves import Move
from .runtime import SLIPS
from .things import Thing, make

_MOVES_WEIGHED = 2_000  # Of one verb, by the random bot.
_PATIENCE = 1_000  # Moves in one round, after which preferences must be leading in a circle.
_SECOND_THOUGHTS = 50
_NO_SCORE = -math.inf
_STEPS = limits.STEPS_IN_A_MOVE


class RandomBot:
    """Plays any rule set: a verb by lot, then its arguments by lot. It never gives up."""

    def __init__(self, seed: int | str = 0) -> None:
        self.random = Random(f"bot/{seed}")

    def choose(self, game: Game, avoid: Collection[Rule] = (), blind: bool = False) -> Move:
        """A legal move for whoever must move. A `blind` choice rests on no secret, not even their own."""
        unwanted = (game.book.roles.get("concession"), *avoid)
        verbs = [verb.rule for verb, _ in game.open_verbs() if verb.rule not in unwanted]
        self.random.shuffle(verbs)
        for rule in verbs:
            if moves := list(islice(game.legal_moves(rule.name), _MOVES_WEIGHED)):
                return self.random.choice(moves)
        phase = game.flow.phase()
        who = game.mover.name if game.mover else "Nobody"
        advice = "A phase needs an `until` that is sure to come true, or an action that ends it."
        raise Fault(f"{who} has no move to make in the {game.phase} phase.", phase and phase.span, advice)

    def move(self, game: Game) -> None:
        """Makes the next move of a game in which this bot plays every seat."""
        try:
            self._move(game)
        except Refused:
            # The guards let it through, but an action that it set off was refused.
            for _ in range(_SECOND_THOUGHTS):
                with suppress(Refused):
                    return game.play(RandomBot.choose(self, game))
            raise
        return None

    def _move(self, game: Game) -> None:
        game.play(self.choose(game))


class DefaultBot(RandomBot):
    """Makes the move that the rules' `prefer` lines score highest, of those that it will `consider`.

    Where the rules teach it nothing, it takes a question's default, or else plays by lot.
    """

    def __init__(self, seed: int | str = 0) -> None:
        super().__init__(seed)
        self._luck = self.random.random
        self._round = 0
        self._moves_in_round = 0

    def choose(self, game: Game, avoid: Collection[Rule] = (), blind: bool = False) -> Move:
        question = game.question
        if question is None:
            return self._favourite(game, avoid, blind) or super().choose(game, avoid)
        answers, contexts = zip(*((verb.rule, context) for verb, context in question.answers), strict=True)
        with game.aside():
            reply = self._answer(game, answers, question.player, contexts, avoid, blind)
        return (
            Move(answers[reply[0]].name, reply[1], question.player) if reply else super().choose(game, avoid)
        )

    def _move(self, game: Game) -> None:
        if game.question is None and (move := self._favourite(game)):
            game.play_through(move, self._answer)
        else:
            game.play(self.choose(game) if game.question else super().choose(game))

    def _favourite(self, game: Game, avoid: Collection[Rule] = (), blind: bool = False) -> Move | None:
        """The best action, or None if the rules teach none."""
        runtime, root, machine = game.runtime, game.world.root, game.world.machine
        self._moves_in_round = self._moves_in_round + 1 if root.game__round == self._round else 0
        self._round = root.game__round
        if self._moves_in_round > _PATIENCE and self._luck() < 0.01:
            return None
        player, top, choice = root.game__current, _NO_SCORE, None
        viewer, runtime.viewer, runtime.fuel = runtime.viewer, None if blind else player, _STEPS
        try:
            for at_best, rule, gate, best in machine.likings[root.game__phase.id]:
                if top >= at_best:
                    break
                if (
                    rule not in avoid
                    and gate(False, player) == ()
                    and (found := best(top, self._luck, player))
                ):
                    top, choice = found[0], (rule.name, found[1], player)
        except (Failure, *SLIPS) as error:
            raise machine.explained(error) from None
        finally:
            runtime.viewer = viewer
        return choice and make(Move, choice)

    def _answer(
        self,
        game: Game,
        answers: Sequence[Rule],
        player: Thing,
        contexts: Sequence[Arguments],
        avoid: Collection[Rule] = (),
        blind: bool = False,
    ) -> Reply | None:
        machine, runtime = game.world.machine, game.runtime
        top, liked, default = _NO_SCORE, None, None
        for index, rule in enumerate(answers):
            if rule.is_taught and rule not in avoid:
                viewer, runtime.viewer = runtime.viewer, None if blind else player
                try:
                    if found := machine.choosers[rule](top, self._luck, player, *contexts[index]):
                        top, liked = found[0], (index, found[1])
                finally:
                    runtime.viewer = viewer
            if (
                rule.is_default
                and (arguments := machine.checks[rule](False, player, *contexts[index])) is not None
            ):
                default = index, arguments
        return liked if default is None or top > 0 else default


BOTS = {"default": DefaultBot, "random": RandomBot}
