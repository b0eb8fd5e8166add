"""All chance: rolls and draws, from a queue when there is one and from the seed when not."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count, islice, product, starmap
from math import floor, prod
from random import Random, SystemRandom
from typing import NamedTuple, Protocol, TypeAlias, cast

from ...dsl.support import limits
from ...dsl.support.errors import InputError, RuleError, Span
from .runtime import Runtime
from .things import Thing

_STEPS_FOR_A_DIE = limits.STEPS_FOR_A_DIE
_STEPS_FOR_A_PICK = 10


class QueuedDie(NamedTuple):
    value: int
    span: Span | None = None


class QueuedDraw(NamedTuple):
    """One name, as the kind and id of each thing that it could mean."""

    meanings: tuple[tuple[str, str], ...]
    span: Span | None = None


class Rolled(NamedTuple):
    values: tuple[int, ...]
    queued: Sequence[QueuedDie] = ()  # The first of the values, which came from the queue.


class Drawn(NamedTuple):
    thing: Thing
    queued: QueuedDraw | None = None


Outcome: TypeAlias = list[int] | str  # A roll's values, or the id of a thing drawn.


def outcome_of(result: Rolled | Drawn) -> Outcome:
    return list(result.values) if isinstance(result, Rolled) else result.thing.id


class ChanceSource(Protocol):
    """Chance from outside, such as real dice. It answers None to leave it to the seed."""

    def roll(self, dice: Sequence[int]) -> Sequence[int] | None: ...
    def pick(self, things: Sequence[Thing]) -> Thing | None: ...


class _Repeat(NamedTuple):
    results: Iterator[Rolled | Drawn]

    def roll(self, dice: Sequence[int]) -> Sequence[int] | None:
        result = next(self.results, None)
        return result.values if isinstance(result, Rolled) else None

    def pick(self, things: Sequence[Thing]) -> Thing | None:
        result = next(self.results, None)
        return result.thing if isinstance(result, Drawn) else None


class Chance:
    """With a seed, the nth roll or draw of a game always meets the seed's nth number, queued or not.

    So a replayed game goes on as the live one would have. With none, it is as with the seed 0, unless
    `use_system` has been called.
    """

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.source: ChanceSource | None = None
        self.dice: deque[QueuedDie] = deque()
        self.draws: deque[QueuedDraw] = deque()
        self.log: list[Rolled | Drawn] = []
        self.again: dict[int, Outcome] = {}  # What an undone move met, by its place in the log.
        self._may_use_system = False
        self.restart(0, 0)

    def restart(self, seed: int | None, game_number: int) -> None:
        self.log = []
        self._start_stream(seed, game_number)

    def use_system(self) -> None:
        """From now on, a game with no seed takes its chance from the system, so nobody can foretell it."""
        self._may_use_system = True
        self._start_stream(self._seed, self.stream[1])

    def _start_stream(self, seed: int | None, game_number: int) -> None:
        self._seed = seed
        self._is_from_system = seed is None and self._may_use_system
        self._numbers: list[float] = []
        # Copies of the game and its bots go by `stream`. With the system's chance, it tells nothing.
        self.stream = SystemRandom().getrandbits(64) if self._is_from_system else seed or 0, game_number
        self._random = (
            SystemRandom() if self._is_from_system else Random(f"{seed or 0}/{game_number}")
        ).random

    def _next_number(self) -> float:
        while len(self.log) >= len(self._numbers):
            self._numbers += starmap(self._random, [()] * 64)
        return self._numbers[len(self.log)]

    def roll(self, dice: tuple[int, ...]) -> tuple[int, ...]:
        """Rolls dice with these numbers of sides. The pool comes back from high to low."""
        runtime, log, count = self.runtime, self.log, len(dice)
        runtime.dice_left -= count
        runtime.fuel += _STEPS_FOR_A_DIE * count
        if runtime.dice_left < 0:
            raise _too_many_dice()
        if self.dice or self.source or self.again or not (outcomes := _outcomes(dice)):
            return self._roll_queued(dice)
        try:
            number = self._numbers[len(log)]
        except IndexError:
            number = self._next_number()
        rolled = outcomes[floor(number * len(outcomes))]
        log.append(rolled)
        return rolled[0]

    def _roll_queued(self, dice: tuple[int, ...]) -> tuple[int, ...]:
        if not dice:
            return ()
        if min(dice) < 1 or max(dice) > limits.DIE_SIDES:
            raise RuleError("impossible_die", "A die has 1 to {limit:,} sides.", limit=limits.DIE_SIDES)
        queued = tuple(islice(self.dice, len(dice)))
        _check_fit(queued, dice)
        values = [die.value for die in queued]
        if len(values) < len(dice) and self.source:
            values += self.source.roll(dice[len(values) :]) or ()
        if rest := dice[len(values) :]:
            again = self.again.get(len(self.log))
            fits = isinstance(again, list) and len(again) == len(rest) and _can_show(rest, again)
            values += cast("list[int]", again) if fits else _by_seed(rest, self._next_number())
        for _ in queued:
            self.dice.popleft()
        self.log.append(Rolled(tuple(values), queued))
        return tuple(sorted(values, reverse=True))

    def roll_one(self, sides: int) -> int:
        return self.roll((sides,))[0]

    def pick(self, things: Sequence[Thing]) -> Thing | None:
        if not things:
            return None
        self.runtime.fuel -= _STEPS_FOR_A_PICK
        if not all(things):
            raise RuleError("pick_of_none", "This picks from a list that holds none.")
        kind = things[0].kind
        queued = (
            next((draw for draw in self.draws if kind in dict(draw.meanings)), None) if self.draws else None
        )
        thing = self.source.pick(things) if self.source and not queued else None
        if queued:
            id = dict(queued.meanings)[kind]
            thing = next((each for each in things if each.id == id), None)
            if thing is None:
                raise InputError("cannot_draw", "`{id}` is not there to be drawn now.", id=id, at=queued.span)
            self.draws.remove(queued)
        if again := self.again.get(len(self.log)):
            thing = thing or next((each for each in things if each.id == again), None)
        thing = thing or things[floor(self._next_number() * len(things))]
        self.log.append(Drawn(thing, queued))
        return thing

    def shuffled(self, things: Sequence[Thing]) -> tuple[Thing, ...]:
        """One pick for each place, from the top, so that a transcript's `draw` can stack a deck."""
        rest, order = list(things), list[Thing]()
        while thing := self.pick(rest):
            self.runtime.skim(rest)
            rest.remove(thing)
            order.append(thing)
        return tuple(order)

    def rewind(self, size: int) -> None:
        """Takes back all but the first `size` entries of the log. What was queued is queued again."""
        if self._is_from_system:
            del self._numbers[size:]
        while len(self.log) > size:
            last = self.log.pop()
            if isinstance(last, Rolled):
                self.dice.extendleft(reversed(last.queued))
            elif last.queued:
                self.draws.appendleft(last.queued)

    @contextmanager
    def repeating(self, earlier: Sequence[Rolled | Drawn]) -> Generator[None]:
        """Gives again the results that `rewind` has just taken back, wherever they came from."""
        start, usual = len(self.log), (self.dice, self.draws, self.source)
        self.dice, self.draws, self.source = deque(), deque(), _Repeat(iter(earlier))
        try:
            yield
        finally:
            self.dice, self.draws, self.source = usual
            self.log[start:] = earlier[: len(self.log) - start]
            for each in self.log[start:]:
                if isinstance(each, Rolled):
                    for _ in each.queued[: len(self.dice)]:
                        self.dice.popleft()
                elif each.queued and each.queued in self.draws:
                    self.draws.remove(each.queued)

    def drop_queues(self) -> list[QueuedDie | QueuedDraw]:
        dropped = [*self.dice, *self.draws]
        self.dice.clear()
        self.draws.clear()
        return dropped


class FastChance(Chance):
    """The same results from the seed, for a game that queues nothing and takes nothing back."""

    used = 0

    def _next_number(self) -> float:
        return self._random()

    def count_from(self, used: int) -> None:
        """Goes on as if so many rolls and draws had been made, and keeps their number in `used`."""

        def numbers(random: Callable[[], float]) -> Iterator[float]:
            for self.used in count(1):
                yield random()

        self._random = numbers(self._random).__next__
        for _ in range(used):
            self._random()
        self.used = used

    def roll(self, dice: tuple[int, ...]) -> tuple[int, ...]:
        runtime, (count, steps, size, outcomes) = self.runtime, _pool(dice)
        runtime.dice_left = left = runtime.dice_left - count
        runtime.fuel += steps
        if left < 0:
            raise _too_many_dice()
        if outcomes and not self.source:
            return outcomes[floor(self._random() * size)]
        return self._roll_queued(dice)

    def pick(self, things: Sequence[Thing]) -> Thing | None:
        if not things or not all(things) or self.source:
            return super().pick(things)
        self.runtime.fuel -= _STEPS_FOR_A_PICK
        return things[floor(self._random() * len(things))]


def _too_many_dice() -> RuleError:
    template = "This rolls more than the limit of {limit:,} dice in one move."
    return RuleError("dice_limit", template, limit=limits.DICE_IN_A_MOVE)


@lru_cache(maxsize=256)
def _outcomes(dice: tuple[int, ...]) -> list[Rolled]:
    """Every equally likely roll of a small pool, so that one random number rolls it all."""
    if not 0 < len(dice) <= 4 or min(dice) < 1 or prod(dice) > limits.DIE_SIDES:
        return []
    rolls = product(*(range(1, sides + 1) for sides in dice))
    return [Rolled(tuple(sorted(values, reverse=True))) for values in rolls]


@lru_cache(maxsize=256)
def _pool(dice: tuple[int, ...]) -> tuple[int, int, float, list[tuple[int, ...]]]:
    """For a fast roll: the number of dice, the steps that they buy, the number of outcomes, and those."""
    outcomes = [each.values for each in _outcomes(dice)]
    return len(dice), _STEPS_FOR_A_DIE * len(dice), float(len(outcomes)), outcomes


def _by_seed(dice: tuple[int, ...], number: float) -> Sequence[int]:
    if outcomes := _outcomes(dice):
        return outcomes[floor(number * len(outcomes))].values
    random = Random(number).random
    return [int(random() * sides) + 1 for sides in dice]


def _can_show(dice: Sequence[int], values: Sequence[int]) -> bool:
    return all(1 <= value <= sides for value, sides in zip(sorted(values), sorted(dice), strict=True))


def _check_fit(queued: Sequence[QueuedDie], dice: Sequence[int]) -> None:
    """The results of one roll may be written in any order: the highest goes to the largest die."""
    for die, sides in zip(
        sorted(queued, key=lambda die: -die.value), sorted(dice[: len(queued)], reverse=True), strict=True
    ):
        if die.value > sides:
            template = "A die with {sides} sides cannot show {value}."
            raise InputError("impossible_die", template, sides=sides, value=die.value, at=die.span)
