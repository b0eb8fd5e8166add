"""Goes down every way that a move's rolls and draws can fall, one run at a time, within a budget of work."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb, prod
from random import Random
from typing import NamedTuple

from ...dsl.support.errors import RuleError
from ..machine.things import Thing, Value
from .symbolic_numbers import pinned

_RAREST = 10**15  # One in N. Dice that may be rolled again for ever are followed only so far.
# How much work one question about odds may take. It is counted, so every machine gives up alike.
MOST_WORK = 100_000_000
# What each piece of work costs, roughly in proportion to its time.
RUN_COST = 400
STEP_COST = 3
DIE_COST = 10
OUTCOME_COST = 25
REGION_COST = 4


class TooRare(Exception):
    """Cuts a run short."""


class _Fork(NamedTuple):
    branches: Sequence[tuple[Value, int]]  # Each result, and in how many ways it comes about.
    ways: int


class Forks:
    """A source of chance. A run had the chance `ways` / `out_of`. `turn` sends the next one another way."""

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


class Probe(Forks):
    """Goes down one way at random. If all ways fork alike, there are `size` of them."""

    def __init__(self, before_forking: Callable[[], None], random: Random) -> None:
        super().__init__(before_forking)
        self._random = random
        self.size = 1

    def _meet(self, fork: _Fork) -> None:
        super()._meet(fork)
        self._taken[-1] = self._random.randrange(len(fork.branches))
        self.size *= len(fork.branches)


def _choices(things: Sequence[Thing]) -> _Fork:
    return _Fork(list(Counter(things).items()), len(things))


@lru_cache(maxsize=64)
def _pools(dice: tuple[int, ...]) -> _Fork:
    """The rules see a roll only from high to low, so three dice fall in 56 ways and not 216."""
    count = prod(comb(sides + alike - 1, alike) for sides, alike in Counter(dice).items())
    Budget().require(count * (RUN_COST + len(dice) ** 2 * DIE_COST))
    pools: Counter[tuple[int, ...]] = Counter({(): 1})
    for sides in dice:
        grown: Counter[tuple[int, ...]] = Counter()
        for pool, ways in pools.items():
            for face in range(1, sides + 1):
                grown[tuple(sorted((*pool, face), reverse=True))] += ways
        pools = grown
    return _Fork(list(pools.items()), prod(dice))


class Budget:
    def __init__(self) -> None:
        self._left = MOST_WORK

    def spend(self, work: int) -> None:
        self.require(work)
        self._left -= work

    def require(self, work: int) -> None:
        if work > self._left:
            template = "There are too many ways for this to go to work out its odds."
            raise RuleError("odds_limit", template, advice="`riskctl simulate` can show what these rules do.")
