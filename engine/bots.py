"""Players that nobody plays. They choose from what their own seat may see, with luck of their own."""

from __future__ import annotations

import math
from collections.abc import Collection
from itertools import islice
from random import Random

from ..dsl import limits
from ..dsl import terms as t
from ..dsl.problems import Failure, Fault
from ..dsl.rulebook import Rule
from .game import Game
from .machine import Arguments, Reply
from .moves import Move
from .runtime import SLIPS
from .things import Thing, make

_MOVES_WEIGHED = 2_000  # Of one verb, by the random bot.
_PATIENCE = 1_000  # Moves in one round, after which preferences must be leading in a circle.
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
        return self._favourite(game, avoid, blind) or super().choose(game, avoid)

    def move(self, game: Game) -> None:
        if game.question is None and (move := self._favourite(game, (), False)):
            game.play_through(move, self._respond)
        else:
            game.play(self.choose(game) if game.question else super().choose(game))

    def _favourite(self, game: Game, avoid: Collection[Rule], blind: bool) -> Move | None:
        world, runtime, question = game.world, game.runtime, game.question
        player = question.player if question else world.root.game__current
        viewer, runtime.viewer = runtime.viewer, None if blind else player
        runtime.fuel = _STEPS
        try:
            if question is None:
                return self._action(game, player, avoid)
            rules = tuple(verb.rule for verb, _ in question.answers)
            reply = self._answer(game, rules, player, tuple(each for _, each in question.answers), avoid)
            return reply and Move(rules[reply[0]].name, reply[1], player)
        except (Failure, *SLIPS) as error:
            raise world.machine.explained(error) from None
        finally:
            runtime.viewer = viewer

    def _action(self, game: Game, player: Thing, avoid: Collection[Rule]) -> Move | None:
        root, machine = game.world.root, game.world.machine
        self._moves_in_round = self._moves_in_round + 1 if root.game__round == self._round else 0
        self._round = root.game__round
        if self._moves_in_round > _PATIENCE and self._luck() < 0.01:
            return None
        top, choice = -math.inf, None
        for at_best, rule in machine.program.liked_by_phase[root.game__phase.id]:
            if top >= at_best:
                break
            _, gate, _, _, best = machine.verbs[rule]
            if (
                best
                and rule not in avoid
                and gate(False, player) == ()
                and (found := best(top, self._luck, player))
            ):
                top, choice = found[0], make(Move, (rule.name, found[1], player))
        return choice

    def _respond(
        self, game: Game, ask: t.Ask, player: Thing, contexts: tuple[Arguments, ...]
    ) -> Reply | None:
        runtime = game.runtime
        viewer, runtime.viewer = runtime.viewer, player
        try:
            return self._answer(game, ask.answers, player, contexts, ())
        finally:
            runtime.viewer = viewer

    def _answer(
        self,
        game: Game,
        rules: tuple[Rule, ...],
        player: Thing,
        contexts: tuple[Arguments, ...],
        avoid: Collection[Rule],
    ) -> Reply | None:
        verbs = game.world.machine.verbs
        top, liked, default = -math.inf, None, None
        for index, rule in enumerate(rules):
            _, _, check, _, best = verbs[rule]
            if best and rule not in avoid and (found := best(top, self._luck, player, *contexts[index])):
                top, liked = found[0], (index, found[1])
            if rule.is_default and (arguments := check(False, player, *contexts[index])) is not None:
                default = index, arguments
        return liked if top > 0 or default is None else default


BOTS = {"default": DefaultBot, "random": RandomBot}
