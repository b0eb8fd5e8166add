"""A source of chance that goes down every way that a move's rolls and draws can fall, one run at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb, prod
from random import Random
from typing import NamedTuple

from ..machine.things import Thing, Value
from . import budget
from .symbolic_numbers import pinned

_RAREST = 10**15  # One in N. Dice that may be rolled again for ever are followed only so far.


class TooRare(Exception):
    """Cuts a run short."""


class _Fork(NamedTuple):
    branches: Sequence[tuple[Value, int]]  # Each result, and in how many ways it comes about.
    ways: int


class Forks:
    """After a run, its chance was `ways` / `out_of`. `turn` makes the next run go another way."""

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
            self._meet(_choices(things))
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


class Probe:
    """Goes down one way at random. If all ways fork alike, there are `size` of them."""

    def __init__(self, before_forking: Callable[[], None], random: Random) -> None:
        self._before_forking = before_forking
        self._random = random
        self.size = 1

    def roll(self, dice: Sequence[int]) -> Sequence[int]:
        return self._follow(_pools(pinned(tuple(dice))))

    def pick(self, things: Sequence[Thing]) -> Thing:
        return self._follow(_choices(things))

    def _follow(self, fork: _Fork) -> Value:
        self._before_forking()
        if self.size > _RAREST:
            raise TooRare
        self.size *= len(fork.branches)
        return self._random.choice(fork.branches)[0]


def _choices(things: Sequence[Thing]) -> _Fork:
    return _Fork(list(Counter(things).items()), len(things))


@lru_cache(maxsize=64)
def _pools(dice: tuple[int, ...]) -> _Fork:
    """The rules see a roll only from high to low, so three dice fall in 56 ways and not 216."""
    count = prod(comb(sides + alike - 1, alike) for sides, alike in Counter(dice).items())
    budget.Budget().require(count * (budget.RUN + len(dice) ** 2 * budget.DIE))
    pools: Counter[tuple[int, ...]] = Counter({(): 1})
    for sides in dice:
        grown: Counter[tuple[int, ...]] = Counter()
        for pool, ways in pools.items():
            for face in range(1, sides + 1):
                grown[tuple(sorted((*pool, face), reverse=True))] += ways
        pools = grown
    return _Fork(list(pools.items()), prod(dice))
