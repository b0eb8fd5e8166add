"""All chance: rolls and draws, from a queue when there is one and from the seed when not."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Protocol

from ..dsl import limits
from ..dsl.problems import Fault, Malformed, Span
from .runtime import Runtime
from .things import Thing


class QueuedDie(NamedTuple):
    value: int
    span: Span | None = None


class QueuedDraw(NamedTuple):
    """One name, as the kind and id of each thing that it could mean."""

    meanings: tuple[tuple[str, str], ...]
    span: Span | None = None


class Rolled(NamedTuple):
    values: Sequence[int]  # In the order of the dice.
    queued: Sequence[QueuedDie] = ()  # The first so many came from the queue.


class Drawn(NamedTuple):
    thing: Thing
    queued: QueuedDraw | None = None


class Source(Protocol):
    """Chance from outside, such as real dice. It answers None to leave it to the seed."""

    def roll(self, dice: Sequence[int]) -> Sequence[int] | None: ...
    def pick(self, things: Sequence[Thing]) -> Thing | None: ...


class Chance:
    """The nth die or draw of a game always meets the seed's nth number, queued or not.

    So a replayed game goes on as the live one would have, and an undone roll comes again.
    """

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.source: Source | None = None
        self.dice: deque[QueuedDie] = deque()
        self.draws: deque[QueuedDraw] = deque()
        self.log: list[Rolled | Drawn] = []
        self.restart(0, 0)

    def restart(self, seed: int, game_number: int) -> None:
        self._random = Random(f"{seed}/{game_number}").random
        self._numbers: list[float] = []
        self._used = 0
        self.log = []

    def _take(self, count: int) -> list[float]:
        start, self._used = self._used, self._used + count
        if self._used > len(self._numbers):
            self._numbers += [self._random() for _ in range(count + 100)]
        return self._numbers[start : self._used]

    def roll(self, dice: Sequence[int]) -> tuple[int, ...]:
        """Rolls dice with these numbers of sides. The pool comes back from high to low."""
        if not dice:
            return ()
        self.runtime.dice_left -= len(dice)
        self.runtime.fuel += limits.STEPS_FOR_A_DIE * len(dice)
        if self.runtime.dice_left < 0:
            raise Fault(f"This rolls more than the limit of {limits.DICE_IN_A_MOVE:,} dice in one move.")
        if min(dice) < 1 or max(dice) > limits.DIE_SIDES:
            raise Fault(f"A die has 1 to {limits.DIE_SIDES:,} sides.")
        queued = [self.dice[index] for index in range(min(len(dice), len(self.dice)))]
        fixed = [die.value for die in queued]
        if len(fixed) < len(dice) and self.source:
            fixed += self.source.roll(dice[len(fixed) :]) or ()
        _check_fit(queued, dice)
        values = [int(number * sides) + 1 for number, sides in zip(self._take(len(dice)), dice, strict=True)]
        values[: len(fixed)] = fixed
        for _ in queued:
            self.dice.popleft()
        self.log.append(Rolled(values, queued))
        return tuple(sorted(values, reverse=True))

    def roll_one(self, sides: int) -> int:
        return self.roll((sides,))[0]

    def pick(self, things: Sequence[Thing]) -> Thing | None:
        if not things:
            return None
        self.runtime.spend(10)
        kind = things[0].kind
        queued = (
            next((draw for draw in self.draws if kind in dict(draw.meanings)), None) if self.draws else None
        )
        thing = self.source.pick(things) if self.source and not queued else None
        if queued:
            id = dict(queued.meanings)[kind]
            thing = next((each for each in things if each.id == id), None)
            if thing is None:
                raise Malformed(f"`{id}` is not there to be drawn now.", queued.span)
            self.draws.remove(queued)
        number = self._take(1)[0]
        self.log.append(Drawn(thing or things[int(number * len(things))], queued))
        return thing or things[int(number * len(things))]

    def rewind(self, size: int) -> None:
        """Takes back all but the first `size` entries of the log. What was queued is queued again."""
        while len(self.log) > size:
            last = self.log.pop()
            if isinstance(last, Rolled):
                self._used -= len(last.values)
                self.dice.extendleft(reversed(last.queued))
            else:
                self._used -= 1
                self.draws.extendleft([last.queued] if last.queued else [])

    def drop_queues(self) -> list[QueuedDie | QueuedDraw]:
        dropped = [*self.dice, *self.draws]
        self.dice.clear()
        self.draws.clear()
        return dropped


def _check_fit(queued: list[QueuedDie], dice: Sequence[int]) -> None:
    """The results of one roll may be written in any order: the highest goes to the largest die."""
    for die, sides in zip(
        sorted(queued, key=lambda die: -die.value), sorted(dice[: len(queued)], reverse=True), strict=True
    ):
        if die.value > sides:
            raise Malformed(f"A die with {sides} sides cannot show {die.value}.", die.span)
