"""Finds the best of some moves with few rollouts. Each round tries them all with the same dice."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from ..machine.moves import Move
from .rollouts import Rollouts

Rollout: TypeAlias = Callable[[Move], int | None]

_USUAL_WORK = 100  # Moves and rolls in a rollout. Where they take more, there are fewer.
_FEWEST_ROUNDS = 2


def race(moves: list[Move], rollouts: Rollouts, rollout: Rollout, count: int) -> list[Move]:
    """The moves from best to worst, without those that the rules refuse halfway.

    They are halved again and again, with about `count` rollouts each time. The first one is the favourite:
    it stays in unless it is clearly beaten, and it wins unless another is ahead by more than luck.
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


def _is_ahead(one: list[int], other: list[int], doubt: int) -> bool:
    """Luck alone makes the square of a lead about as large as the sum of its parts' squares: doubt 2."""
    leads = [mine - theirs for mine, theirs in zip(one, other, strict=True)]
    return sum(leads) > 0 and 2 * sum(leads) ** 2 >= doubt * sum(lead**2 for lead in leads)
