"""Dice: how they look, and asking for real ones."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest

from rich.text import Text

from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.messages import counted
from ...dsl.transcript import Line
from ...engine.table.real_dice import DiceNeeded
from ..locale.language import current, tr
from .keyboard import Keyboard, Prompt
from .screen import worded

_RED, _BLUE = "bold #ffffff on #c62828", "bold #ffffff on #1e5fbf"
_COLUMN = 23  # Room for three pairs, so that the words beside a run of rolls line up.


def paired(red: Sequence[int], blue: Sequence[int], in_colour: bool) -> Text:
    """The highest against the highest, and so on. With no colour, red is square and blue is round."""

    def die(value: int | None, style: str, brackets: str) -> Text:
        face = current().digits(f" {value} " if in_colour else f"{brackets[0]}{value}{brackets[1]}")
        return Text("   ") if value is None else Text.assemble((face, style))

    pairs = Text("  ").join(
        die(one, _RED, "[]") + die(other, _BLUE, "()") for one, other in zip_longest(red, blue)
    )
    return Text.assemble("  ", pairs, " " * max(1, _COLUMN - pairs.cell_len))


def numbers_in(line: Line) -> list[int] | None:
    """The results on a line such as `6 4 1` or `dice 6 4 1`."""
    numbers = [word.number for word in (line.words if line.verb.key == "dice" else (line.verb, *line.words))]
    return [number for number in numbers if number is not None] if numbers and None not in numbers else None


def ask_for_roll(keyboard: Keyboard, needed: DiceNeeded) -> list[int] | None:
    """The results that someone types, or None to have the dice rolled for them."""
    screen, dice = keyboard.screen, needed.sides
    if needed.mistake:
        screen.report([needed.mistake])
    sides = "" if set(dice) == {6} else f" ({', '.join(f'd{each}' for each in dice)})"
    question = tr(counted(len(dice), "Roll {count} die{sides}:", "Roll {count} dice{sides}:", sides=sides))
    if not screen.is_live:
        screen.say(question)
    tip = worded("Type the results, or press Enter to have them rolled for you.", "dim")
    with suppress(EOFError, KeyboardInterrupt, InputError):
        typed = keyboard.read(Prompt(Text(f"{question} ", "bold"), tip))
        if (line := typed.line()) is None:
            return None
        if numbers := numbers_in(line):
            return numbers
        keyboard.put_back(typed)
    raise RiskctlError("no_dice_given", "No dice were given, so nothing is rolled.")
