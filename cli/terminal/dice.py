"""Dice: how they look, and real ones that people roll and type in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest

from rich.text import Text

from ...dsl.errors import InputError, RiskctlError
from ...dsl.messages import Message
from ...dsl.transcript import Line
from ...engine.machine.things import Thing
from .keyboard import Keyboard, Prompt

_RED, _BLUE = "bold #ffffff on #c62828", "bold #ffffff on #1e5fbf"
_COLUMN = 23  # Room for three pairs, so that the words beside a run of rolls line up.


def paired(red: Sequence[int], blue: Sequence[int], in_colour: bool) -> Text:
    """The highest against the highest, and so on. With no colour, red is square and blue is round."""

    def die(value: int | None, style: str, brackets: str) -> Text:
        face = f" {value} " if in_colour else f"{brackets[0]}{value}{brackets[1]}"
        return Text("   ") if value is None else Text.assemble((face, style))

    pairs = Text("  ").join(
        die(one, _RED, "[]") + die(other, _BLUE, "()") for one, other in zip_longest(red, blue)
    )
    return Text.assemble("  ", pairs, " " * max(1, _COLUMN - pairs.cell_len))


def numbers_in(line: Line) -> list[int] | None:
    """The results on a line such as `6 4 1` or `dice 6 4 1`."""
    numbers = [word.number for word in (line.words if line.verb.key == "dice" else (line.verb, *line.words))]
    return [number for number in numbers if number is not None] if numbers and None not in numbers else None


class NotRolled(RiskctlError):
    """The dice were asked for, and something else came."""


class RealDice:
    """Asks for each roll. Results that are typed ahead wait for the next roll of the same move."""

    def __init__(self, keyboard: Keyboard, is_wanted: Callable[[], bool]) -> None:
        """`is_wanted` is called before each question, and may leave a roll to the seed."""
        self.keyboard = keyboard
        self.is_wanted = is_wanted
        self.ahead: list[int] = []

    def pick(self, things: Sequence[Thing]) -> None:
        return None

    def roll(self, dice: Sequence[int]) -> Sequence[int] | None:
        screen = self.keyboard.screen
        while len(self.ahead) < len(dice) or not self._fit(dice):
            if not self.is_wanted():
                return None
            left = dice[len(self.ahead) :]
            sides = "" if set(left) == {6} else f" ({', '.join(f'd{each}' for each in left)})"
            question = f"Roll {len(left)} {'die' if len(left) == 1 else 'dice'}{sides}:"
            if not screen.is_live:
                screen.say(question)
            help = Text("Type the results, or press Enter to have them rolled for you.", "dim")
            try:
                typed = self.keyboard.read(Prompt(Text(f"{question} ", "bold"), help))
                line = typed.line()
            except (EOFError, KeyboardInterrupt, InputError):
                raise NotRolled(
                    Message("no_dice_given", "No dice were given, so nothing is rolled.")
                ) from None
            if line is None:
                self.ahead = []
                return None
            if (numbers := numbers_in(line)) is None:
                self.keyboard.put_back(typed)
                raise NotRolled(Message("no_dice_given", "No dice were given, so nothing is rolled."))
            self.ahead += numbers
        rolled, self.ahead = self.ahead[: len(dice)], self.ahead[len(dice) :]
        return rolled

    def _fit(self, dice: Sequence[int]) -> bool:
        for value, sides in zip(sorted(self.ahead[: len(dice)]), sorted(dice), strict=True):
            if not 1 <= value <= sides:
                self.keyboard.screen.report(
                    InputError(
                        Message(
                            "impossible_die",
                            "A die with {sides} sides cannot show {value}.",
                            sides=sides,
                            value=value,
                        )
                    ).problems
                )
                self.ahead = []
                return False
        return True
