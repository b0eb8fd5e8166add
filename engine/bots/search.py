"""The search bot: it tries its moves in samples, and makes the one that comes out best."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from random import Random

from ...dsl.errors import IllegalMove
from ...dsl.terms import Rule
from ..game.flow import Stage
from ..game.game import Game
from ..game.snapshot import Snapshot, counterpart, recycle
from ..machine.moves import Move
from .bots import DefaultBot, RandomBot
from .candidates import Candidates
from .rollouts import Rollouts
from .sampling import Sampler
from .solver import Solver, is_solvable

# Effort is counted, not timed, so that a seed gives the same game on every machine.
_NEAR = 24  # Rollouts to the end of the turn, for each halving of the candidates.
_FAR = 24  # The same for rollouts through the other players' turns.
_USUAL_WORK = 100  # Moves and rolls in a rollout. Where they take more, there are fewer.
_FINALISTS = 4
_NUMBERS = True
_PATIENCE = 300  # Choices in one turn, after which they must be leading in a circle.


class SearchBot(RandomBot):
    """Plays any rule set. It sees the game only through samples for the mover's own seat."""

    def __init__(self, seed: int | str = 0) -> None:
        super().__init__(seed)
        self._default = DefaultBot(seed)
        self._turn: object = None
        self._choices_in_turn = 0

    def choose(self, game: Game, avoid: Collection[Rule] = (), blind: bool = False) -> Move:
        turn = game["game_number"], game["under_way"], game["round"], game["current"] and game["current"].id
        if turn != self._turn:
            self._turn, self._choices_in_turn = turn, 0
        if self._choices_in_turn < _PATIENCE and is_worth_a_search(game):
            self._choices_in_turn += 1
            random = Random(self.random.getrandbits(64))
            sampler = Sampler(Snapshot(game), None if blind else game.mover)
            ranked = _Search(sampler, random, 1 + self._choices_in_turn // 25).ranked_moves(avoid)
            recycle(sampler.game)
            # A secret may forbid what the sample allowed. A person would then try their next idea too.
            for move in ranked:
                with suppress(IllegalMove), game.evaluating():
                    return game.validate(counterpart(move, game))[1]
        return self._default.choose(game, avoid, blind)


def is_worth_a_search(game: Game) -> bool:
    """A question with a default may come at every roll. It is searched only if bots were taught no answer."""
    question = game.question
    if question and question.default:
        return any(not (verb.rule.is_default or verb.rule.is_taught) for verb, _ in question.answers)
    return game.stage is not Stage.ENDED


class _Search:
    """One choice. Rounds of rollouts halve the candidates, and all rollouts of a round meet the same dice."""

    def __init__(self, sampler: Sampler, random: Random, haste: int) -> None:
        sampler.draw(random)
        self._sampler, self._random, self._haste = sampler, random, haste
        self._rollouts = Rollouts(sampler)

    def ranked_moves(self, avoid: Collection[Rule]) -> list[Move]:
        """The best first. The default bot's own choice wins a tie."""
        game, rollouts = self._sampler.game, self._rollouts
        usual = DefaultBot(self._random.getrandbits(32)).choose(game, avoid)
        candidates = Candidates(game, avoid, self._random)
        moves = list(dict.fromkeys([usual, *candidates.moves]))
        untaught = [verb.rule.name for verb, _ in game.open_verbs() if not verb.rule.is_taught]
        if is_solvable(game.book):
            moves = Solver(game, rollouts.valuation).safest(moves)
        if not rollouts.valuation.sees_progress:
            return self._halve(moves, rollouts.to_the_end, 4 * _FAR)

        ranked = self._halve(moves, rollouts.near, _NEAR)
        if ranked and _NUMBERS:
            variants = candidates.like(ranked[0])
            ranked = list(dict.fromkeys([*self._halve(variants, rollouts.near, _NEAR), *ranked]))
        if not ranked or ranked[0] in rollouts.steps_of_a_draft or not _FAR:
            return ranked
        # What ends the turn, or is new to bots, may show its worth only in the other players' turns.
        finalists = ranked[:_FINALISTS] if ranked[0] in rollouts.last_moves else ranked[:1]
        finalists += [move for move in ranked if move.verb in untaught][: _FINALISTS - 1]
        return [*self._halve(list(dict.fromkeys(finalists)), rollouts.far, _FAR), *ranked]

    def _halve(self, moves: list[Move], rollout: Callable[[Move, int], int | None], count: int) -> list[Move]:
        """Ranks moves. The first stays in to the end, and one that the rules refuse halfway is left out."""
        totals: Counter[Move] = Counter()
        alive, dropped, rollouts = moves, list[Move](), self._rollouts
        while len(alive) > 1:
            self._sampler.draw(self._random)
            until, rollouts.met_chance = rollouts.work + count * _USUAL_WORK // self._haste, False
            for _ in range(max(count // (len(alive) * self._haste), 1)):
                self._sampler.roll_again(self._random)
                seed = self._random.getrandbits(32)
                scores = {move: score for move in alive if (score := rollout(move, seed)) is not None}
                totals.update(scores)
                alive = list(scores)
                if rollouts.work >= until or not rollouts.met_chance:
                    break
            alive.sort(key=lambda move: (-totals[move], moves.index(move)))
            half = (len(alive) + 1) // 2 if rollouts.met_chance else 1
            if half > 1 and moves[0] in alive[half:]:
                alive.insert(half - 1, alive.pop(alive.index(moves[0])))
            alive, dropped = alive[:half], [*alive[half:], *dropped]
        return [*alive, *dropped]
