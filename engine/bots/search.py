"""The search bot: it tries its moves in samples, and makes the one that comes out best."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from random import Random

from ...dsl.support.errors import IllegalMove, RuleError
from ...dsl.terms import Rule
from ..game.flow import Stage
from ..game.game import Game
from ..game.snapshot import Snapshot, counterpart
from ..machine.moves import Move
from .bots import DefaultBot, RandomBot
from .candidates import Candidates, Plan
from .rollouts import Rollouts
from .sampling import Sampler
from .solver import Solver, is_solvable
from .valuation import VICTORY

# Effort is counted, not timed, so that a seed gives the same game on every machine.
# Each halving of the candidates gets this many rollouts, by how far they play on.
_ROLLOUTS_TO_END_OF_TURN = 32
_ROLLOUTS_TO_NEXT_TURN = 20
_ROLLOUTS_TO_END_OF_GAME = 200
_FINALISTS = 4
_UNTAUGHT_FINALISTS = 12
_FEWEST_CANDIDATES = 6
_WORK_TO_TRY_ALL_ONCE = 5_000  # Where rollouts are long, as on a large map, fewer moves are tried.
_WORK_AT_FULL_EFFORT = 25_000  # After this much in a turn, a choice gets half the effort, then a third...
_MOST_WORK_IN_A_TURN = 100_000  # After that, the default bot finishes the turn.
_MOST_CHOICES_IN_A_TURN = 300  # More than that, and the choices must be leading in a loop.
_USUAL_WORK = 100  # Moves and rolls in a rollout. Where they take more, there are fewer.
_FEWEST_ROUNDS = 2
_AS_GOOD_AS_WON = VICTORY * 97 // 100


class SearchBot(RandomBot):
    """Plays any rule set. It sees the game only through samples for the mover's own seat."""

    effort_divisor = 1

    def __init__(self, seed: int | str = 0) -> None:
        super().__init__(seed)
        self._default = DefaultBot(seed)
        self._turn: object = None
        self._choices = self._work = 0  # In this turn.
        self._plan = Plan()

    def choose(self, game: Game, avoid: Collection[Rule] = (), blind: bool = False) -> Move:
        turn = game["game_number"], game["under_way"], game["round"], game["current"] and game["current"].id
        if turn != self._turn:
            self._turn, self._choices, self._work, self._plan = turn, 0, 0, Plan()
        has_effort_left = self._choices < _MOST_CHOICES_IN_A_TURN and self._work < _MOST_WORK_IN_A_TURN
        if has_effort_left and is_worth_a_search(game):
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
            effort_divisor = self.effort_divisor + self._work // _WORK_AT_FULL_EFFORT
            ranked = _ranked_moves(rollouts, random, avoid, effort_divisor, self._plan)
        except RuleError:
            # The guessed secrets may be the cause. A real fault shows when the default bot moves instead.
            return []
        sampler.close()
        self._work += rollouts.work if game["under_way"] else 0
        return ranked


class HastySearchBot(SearchBot):
    """It thinks only briefly, and leaves every other turn to the default bot."""

    effort_divisor = 5

    def _search(self, game: Game, avoid: Collection[Rule], blind: bool) -> list[Move]:
        return super()._search(game, avoid, blind) if game["round"] % 2 else []


def is_worth_a_search(game: Game) -> bool:
    """A question with a default may come at every roll. It is searched only if bots were taught no answer."""
    question = game.question
    if question and question.default:
        return any(not (verb.rule.is_default or verb.rule.is_taught) for verb, _ in question.answers)
    return game.stage is not Stage.ENDED


def _ranked_moves(
    rollouts: Rollouts, random: Random, avoid: Collection[Rule], effort_divisor: int, plan: Plan
) -> list[Move]:
    """The best first. The default bot's choice is the one to beat."""
    game = rollouts.game
    taught = {verb.rule.name for verb, _ in game.open_verbs() if verb.rule.is_taught}
    usual = DefaultBot(random.getrandbits(32)).choose(game, avoid)
    candidates = Candidates(game, avoid, random)
    moves = list(dict.fromkeys([usual, *candidates.moves]))
    if is_solvable(game.book):
        moves = Solver(game, rollouts.valuation).safest(moves)
    if not rollouts.valuation.sees_progress:
        return race(moves, rollouts, rollouts.to_end_of_game, _ROLLOUTS_TO_END_OF_GAME // effort_divisor)

    rollouts.to_end_of_turn(moves[0])  # To learn how much work a rollout is.
    most_moves = max(_WORK_TO_TRY_ALL_ONCE // (effort_divisor * max(rollouts.work, 1)), _FEWEST_CANDIDATES)
    if _is_as_good_as_won(rollouts, moves[0]):
        return moves
    if len(moves) > most_moves:
        moves = [moves[0], *random.sample(moves[1:], most_moves)]
    count = _ROLLOUTS_TO_END_OF_TURN // effort_divisor
    planned = [moves[0], *(move for move in moves[1:] if not plan.rules_out(move))]
    ranked = race(planned, rollouts, rollouts.to_end_of_turn, count)
    if not ranked or ranked[0] in rollouts.steps_of_a_draft:
        return ranked
    plan.note([move for move in ranked if move.verb in taught and not game.question])
    if ranked[0] in rollouts.last_moves_of_the_turn:
        # Before it stops, it looks at everything again, and at making just one more contest.
        everything = list(dict.fromkeys([*ranked, *moves]))
        ranked = race(everything, rollouts, rollouts.without_contests, count) or ranked
    other_numbers = race(candidates.like(ranked[0]), rollouts, rollouts.to_end_of_turn, count)
    ranked = list(dict.fromkeys([*other_numbers, *ranked]))
    # What ends the turn, or is new to bots, may show its worth only in the other players' turns.
    finalists = ranked[:_FINALISTS] if ranked[0] in rollouts.last_moves_of_the_turn else ranked[:1]
    is_last_chance = ranked[0] in rollouts.last_moves_of_the_phase
    untaught = dict.fromkeys(move.verb for move in ranked if move.verb not in taught)
    for verb in untaught:
        new = [move for move in (ranked if is_last_chance else ranked[:2]) if move.verb == verb]
        finalists += new[: max(_UNTAUGHT_FINALISTS // len(untaught), 2)]
    finalists = list(dict.fromkeys(finalists))
    return race(finalists, rollouts, rollouts.to_next_turn, _ROLLOUTS_TO_NEXT_TURN // effort_divisor) + ranked


def _is_as_good_as_won(rollouts: Rollouts, move: Move) -> bool:
    """Whether the default bot's way is all but sure to win. What ends a phase is never left to it."""
    for _ in range(4):
        if (rollouts.to_end_of_turn(move) or 0) < _AS_GOOD_AS_WON or move in rollouts.last_moves_of_the_phase:
            return False
        rollouts.roll_again()
    return True


def race(
    moves: list[Move], rollouts: Rollouts, rollout: Callable[[Move], int | None], count: int
) -> list[Move]:
    """The moves from best to worst, without those that the rules refuse halfway.

    They are halved again and again, with about `count` rollouts each time. In each round all meet the same
    dice. The first is the favourite: it stays in, and wins, unless another is ahead by more than luck.
    """
    scores: dict[Move, list[int]] = {move: [] for move in moves}
    favourite, alive, dropped = moves[0], moves, list[Move]()

    def keep(kept: list[Move]) -> list[Move]:
        dropped[:0] = [move for move in alive if move not in kept]
        return kept

    while len(alive) > 1:
        rollouts.guess_again()
        until = rollouts.work + count * _USUAL_WORK
        for _ in range(max(count // len(alive), _FEWEST_ROUNDS)):
            rollouts.roll_again()
            results = {move: score for move in alive if (score := rollout(move)) is not None}
            for move, score in results.items():
                scores[move].append(score)
            alive = sorted(results, key=lambda move: (-sum(scores[move]), moves.index(move)))
            if not rollouts.met_chance or len(alive) < 2:
                return [*alive, *dropped]
            best = scores[alive[0]]
            alive = keep([alive[0], *(move for move in alive[1:] if not _is_settled(best, scores[move]))])
            if len(alive) == 1 or rollouts.work >= until:
                break
        half = alive[: (len(alive) + 1) // 2]
        if favourite in alive[len(half) :] and (
            len(half) > 1 or not _is_ahead(scores[half[0]], scores[favourite], 1)
        ):
            half[-1] = favourite
        alive = keep(half)
    return [*alive, *dropped]


def _is_settled(best: list[int], other: list[int]) -> bool:
    """Whether more rounds are a waste: the other is clearly worse, or comes to just the same."""
    return len(best) >= 3 and (best == other or _is_ahead(best, other, 6))


def _is_ahead(one: list[int], other: list[int], threshold: int) -> bool:
    """A paired test of the lead. At a `threshold` of 2, it must be one standard error or more."""
    leads = [mine - theirs for mine, theirs in zip(one, other, strict=True)]
    return sum(leads) > 0 and 2 * sum(leads) ** 2 >= threshold * sum(lead**2 for lead in leads)
