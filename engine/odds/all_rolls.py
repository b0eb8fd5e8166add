"""A source of chance that goes down every way that a move's rolls and draws can fall, one run at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb, prod
from typing import NamedTuple

from ...dsl.errors import RuleError
from ...dsl.messages import Message
from ..machine.things import Thing, Value
from .symbolic_numbers import pinned

MOST_WAYS = 1_000_000
_RAREST = 10**15  # One in so many. Dice that may be rolled again for ever are followed only so far.


class TooIntricate(RuleError):
    def __init__(self) -> None:
        advice = "`riskctl simulate` can show what these rules do."
        message = Message("odds_limit", "There are too many ways for this to go to work out its odds.")
        super().__init__(message, None, advice)


class TooRare(Exception):
    """Cuts a run short."""


class _Fork(NamedTuple):
    branches: Sequence[tuple[Value, int]]  # Each result, and in how many ways it comes about.
    ways: int


class Forks:
    """After a run, it had `ways` chances `out_of` so many. `turn` makes the next run go another way."""

    def __init__(self, before_forking: Callable[[], None]) -> None:
        self._before_forking = before_forking
        self._forks: list[_Fork] = []
        self._taken: list[int] = []
        self._depth = 0
        self.ways = self.out_of = 1

    def roll(self, dice: Sequence[int]) -> Sequence[int]:
        if self._depth == len(self._forks):
            self._meet(_pools(pinned(tuple(dice))))
        return self._follow()

    def pick(self, things: Sequence[Thing]) -> Thing:
        if self._depth == len(self._forks):
            self._meet(_Fork(list(Counter(things).items()), len(things)))
        return self._follow()

    def _meet(self, fork: _Fork) -> None:
        self._before_forking()
        if self.ways * _RAREST < self.out_of:
            raise TooRare
        self._forks.append(fork)
        self._taken.append(0)

    def _follow(self) -> Value:
        branches, out_of = self._forks[self._depth]
        result, ways = branches[self._taken[self._depth]]
        self._depth += 1
        self.ways *= ways
        self.out_of *= out_of
        return result

    def turn(self) -> bool:
        """False once every way has been run."""
        forks, taken = self._forks, self._taken
        self._depth, self.ways, self.out_of = 0, 1, 1
        while taken and taken[-1] + 1 == len(forks[-1].branches):
            del forks[-1], taken[-1]
        if taken:
            taken[-1] += 1
        return bool(taken)


@lru_cache(maxsize=64)
def _pools(dice: tuple[int, ...]) -> _Fork:
    """The rules see a roll only from high to low, so three dice fall in 56 ways and not 216."""
    if prod(comb(sides + count - 1, count) for sides, count in Counter(dice).items()) > MOST_WAYS:
        raise TooIntricate
    pools: Counter[tuple[int, ...]] = Counter({(): 1})
    for sides in dice:
        grown: Counter[tuple[int, ...]] = Counter()
        for pool, ways in pools.items():
            for face in range(1, sides + 1):
                grown[tuple(sorted((*pool, face), reverse=True))] += ways
        pools = grown
    return _Fork(list(pools.items()), prod(dice))
