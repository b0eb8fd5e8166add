"""The search bot: it tries its moves in samples, and makes the one that comes out best."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from random import Random

from ...dsl.errors import IllegalMove, RuleError
from ...dsl.terms import Rule
from ..game.flow import Stage
from ..game.game import Game
from ..game.snapshot import Snapshot, counterpart, recycle
from ..machine.moves import Move
from .bots import DefaultBot, RandomBot
from .candidates import Candidates
from .race import race
from .rollouts import Rollouts
from .sampling import Sampler
from .solver import Solver, is_solvable

# Effort is counted, not timed, so that a seed gives the same game on every machine.
_NEAR = 60  # Rollouts to the end of the turn, for each halving of the candidates.
_FAR = 20  # The same for rollouts through the other players' turns.
_TO_THE_END = 200  # The same for rollouts to the end of the game.
_FINALISTS = 4
_NEW_FINALISTS = 12
_FEWEST_CANDIDATES = 6
_WORK_OF_A_ROUND = 5_000  # Where rollouts are long, as on a large map, fewer moves are tried.
_HASTE = 25_000  # After this much work in one turn, each choice gets half the effort, then a third...
_WORK_OF_A_TURN = 100_000  # After that, the default bot finishes the turn.
_PATIENCE = 300  # Choices in one turn, after which they must be leading in a circle.


class SearchBot(RandomBot):
    """Plays any rule set. It sees the game only through samples for the mover's own seat."""

    def __init__(self, seed: int | str = 0) -> None:
        super().__init__(seed)
        self._default = DefaultBot(seed)
        self._turn: object = None
        self._choices = self._work = 0  # In this turn.

    def choose(self, game: Game, avoid: Collection[Rule] = (), blind: bool = False) -> Move:
        turn = game["game_number"], game["under_way"], game["round"], game["current"] and game["current"].id
        if turn != self._turn:
            self._turn, self._choices, self._work = turn, 0, 0
        if self._choices < _PATIENCE and self._work < _WORK_OF_A_TURN and is_worth_a_search(game):
            # A secret may forbid what the sample allowed. A person would then try their next idea too.
            for move in self._search(game, avoid, blind):
                with suppress(IllegalMove), game.evaluating():
                    return game.validate(counterpart(move, game))[1]
        return self._default.choose(game, avoid, blind)

    def _search(self, game: Game, avoid: Collection[Rule], blind: bool) -> list[Move]:
        random = Random(self.random.getrandbits(64))
        sampler = Sampler(Snapshot(game), None if blind else game.mover)
        self._choices += 1
        try:
            rollouts = Rollouts(sampler, random)
            ranked = _ranked_moves(rollouts, random, avoid, 1 + self._work // _HASTE)
        except RuleError:  # If the guess at the secrets is not to blame, the default bot meets it too.
            return []
        recycle(sampler.game)
        self._work += rollouts.work if game["under_way"] else 0
        return ranked


def is_worth_a_search(game: Game) -> bool:
    """A question with a default may come at every roll. It is searched only if bots were taught no answer."""
    question = game.question
    if question and question.default:
        return any(not (verb.rule.is_default or verb.rule.is_taught) for verb, _ in question.answers)
    return game.stage is not Stage.ENDED


def _ranked_moves(rollouts: Rollouts, random: Random, avoid: Collection[Rule], haste: int) -> list[Move]:
    """The best first. The default bot's choice is the one to beat."""
    game = rollouts.game
    taught = {verb.rule.name for verb, _ in game.open_verbs() if verb.rule.is_taught}
    usual = DefaultBot(random.getrandbits(32)).choose(game, avoid)
    candidates = Candidates(game, avoid, random)
    moves = list(dict.fromkeys([usual, *candidates.moves]))
    if is_solvable(game.book):
        moves = Solver(game, rollouts.valuation).safest(moves)
    if not rollouts.valuation.sees_progress:
        return race(moves, rollouts, rollouts.to_the_end, _TO_THE_END // haste)

    rollouts.near(moves[0])
    room = max(_WORK_OF_A_ROUND // (haste * max(rollouts.work, 1)), _FEWEST_CANDIDATES)
    if len(moves) > room:
        moves = [moves[0], *random.sample(moves[1:], room)]
    ranked = race(moves, rollouts, rollouts.near, _NEAR // haste)
    if not ranked or ranked[0] in rollouts.steps_of_a_draft:
        return ranked
    other_numbers = race(candidates.like(ranked[0]), rollouts, rollouts.near, _NEAR // haste)
    ranked = list(dict.fromkeys([*other_numbers, *ranked]))
    # What ends the turn, or is new to bots, may show its worth only in the other players' turns.
    finalists = ranked[:_FINALISTS] if ranked[0] in rollouts.last_moves_of_the_turn else ranked[:1]
    is_last_chance = ranked[0] in rollouts.last_moves_of_the_phase
    untaught = dict.fromkeys(move.verb for move in ranked if move.verb not in taught)
    for verb in untaught:
        new = [move for move in (ranked if is_last_chance else ranked[:2]) if move.verb == verb]
        finalists += new[: max(_NEW_FINALISTS // len(untaught), 2)]
    return [*race(list(dict.fromkeys(finalists)), rollouts, rollouts.far, _FAR // haste), *ranked]
