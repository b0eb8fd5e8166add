"""Dice that people roll by hand. The table never waits for them: it undoes the move and asks."""

from collections.abc import Callable, Sequence
from typing import NoReturn

from ...dsl.support.errors import Problem
from ..machine.things import Thing


class DiceNeeded(Exception):
    """The move is undone. It is made again once `RealDice.give` has the results."""

    def __init__(self, sides: Sequence[int], mistake: Problem | None = None) -> None:
        self.sides = sides  # Of each die that is still to be rolled.
        self.mistake = mistake  # What was wrong with the last results.


class RealDice:
    """A source of chance. Results that are given ahead wait for the next roll of the same move."""

    def __init__(self, is_wanted: Callable[[], bool]) -> None:
        """`is_wanted` is called before people are asked. If it says no, the seed rolls."""
        self.needed: DiceNeeded | None = None
        self.ahead: list[int] = []
        self._is_wanted = is_wanted
        self._rolls: list[Sequence[int] | None] = []  # Of the move being tried, for its next try.
        self._used = 0

    def give(self, results: Sequence[int] | None) -> None:
        """With None, this roll is left to the seed."""
        if results is None:
            self.ahead = []
            self._rolls.append(None)
        else:
            self.ahead += results

    def end_try(self, move_goes_on: bool = False) -> None:
        """Forgets the rolls of a move or answer that is made, or given up."""
        self.needed, self._rolls, self._used = None, [], 0
        if not move_goes_on:
            self.ahead = []

    def pick(self, things: Sequence[Thing]) -> None:
        return None

    def roll(self, dice: Sequence[int]) -> Sequence[int] | None:
        if self._used == len(self._rolls):
            self._rolls.append(self._next_roll(dice))
        self._used += 1
        return self._rolls[self._used - 1]

    def _next_roll(self, dice: Sequence[int]) -> Sequence[int] | None:
        if len(self.ahead) < len(dice):
            return self._ask(DiceNeeded(dice[len(self.ahead) :])) if self._is_wanted() else None
        results, self.ahead = self.ahead[: len(dice)], self.ahead[len(dice) :]
        for value, sides in zip(sorted(results), sorted(dice), strict=True):
            if not 1 <= value <= sides:
                self.ahead = []
                template = "A die with {sides} sides cannot show {value}."
                self._ask(DiceNeeded(dice, Problem.of("impossible_die", template, sides=sides, value=value)))
        return results

    def _ask(self, needed: DiceNeeded) -> NoReturn:
        self.needed, self._used = needed, 0
        raise needed
