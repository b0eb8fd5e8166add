"""Players that nobody plays. They choose from what their own seat may see, with luck of their own."""

from __future__ import annotations

from itertools import islice
from random import Random

from ..dsl import limits
from ..dsl.problems import Failure, Fault
from .game import Game
from .moves import Move
from .runtime import SLIPS

_MOVES_WEIGHED = 2_000  # Of one verb, by the random bot.
_PATIENCE = 1_000  # Moves in one turn, after which preferences are leading in a circle.


class RandomBot:
    """Plays any rule set: a verb by lot, then its arguments by lot. It never gives up."""

    def __init__(self, seed: int | str = 0) -> None:
        self.random = Random(f"bot/{seed}")

    def choose(self, game: Game) -> Move:
        """A legal move for whoever must move."""
        verbs = [
            verb.rule for verb, _ in game.open_verbs() if verb.rule is not game.book.roles.get("concession")
        ]
        self.random.shuffle(verbs)
        for rule in verbs:
            if moves := list(islice(game.legal_moves(rule.name), _MOVES_WEIGHED)):
                return self.random.choice(moves)
        phase = game.flow.phase()
        who = game.mover.name if game.mover else "Nobody"
        advice = "A phase needs an `until` that is sure to come true, or an action that ends it."
        raise Fault(f"{who} has no move to make in the {game.phase} phase.", phase and phase.span, advice)


class DefaultBot(RandomBot):
    """Makes the move that the rules' `prefer` lines score highest, of those that it will `consider`.

    Where the rules teach it nothing, it takes a question's default, or else plays by lot.
    """

    def __init__(self, seed: int | str = 0) -> None:
        super().__init__(seed)
        self._turn: object = None
        self._moves_in_turn = 0

    def choose(self, game: Game) -> Move:
        question, runtime, player = game.question, game.runtime, game.mover
        if question is None and self._is_going_in_circles(game):
            return super().choose(game)
        choice = question and question.default
        top = 1 if choice else float("-inf")  # A default gives way only to a score above 0.
        viewer, runtime.viewer = runtime.viewer, player
        try:
            for verb, context in game.open_verbs():
                if verb.rule.is_taught:
                    runtime.fuel = limits.STEPS_IN_A_MOVE
                    best = verb.best(self.random.random, player, *context)
                    if best and best[0] >= top:
                        top, choice = best[0], Move(verb.rule.name, best[1], player)
        except (Failure, *SLIPS) as error:
            raise game.world.machine.explained(error) from None
        finally:
            runtime.viewer = viewer
        return choice or super().choose(game)

    def _is_going_in_circles(self, game: Game) -> bool:
        turn = game.mover, game.world.root.game__round, game.world.root.game__game_number
        self._moves_in_turn = self._moves_in_turn + 1 if turn == self._turn else 0
        self._turn = turn
        return self._moves_in_turn > _PATIENCE


BOTS = {"default": DefaultBot, "random": RandomBot}
