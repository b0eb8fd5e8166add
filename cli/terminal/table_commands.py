"""`log` and `undo`."""

from __future__ import annotations

from functools import partial

from rich.text import Text

from ...dsl.support.errors import InputError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import listing, printable
from ...dsl.transcript import Line
from ...engine.machine.chance import Rolled
from ...engine.table import undo as undoing
from ..locale.language import current
from .screen import worded
from .terminal import Terminal

_RECENT = 20
_MOST_DETAILS = 6


def log(terminal: Terminal, line: Line) -> None:
    screen, keys = terminal.screen, [word.key for word in line.words]
    most = _RECENT if screen.is_live and not keys else None
    if keys and keys != ["all"]:
        most = line.words[0].number
        if most is None or most < 0 or len(keys) > 1:
            raise InputError(
                "usage", "Write `log`, `log all`, or `log 50` for the last 50 moves.", at=line.span
            )
    if not undoing.move_log(terminal.game, 1):
        screen.say("No move has been made in this game.")
    for move in undoing.move_log(terminal.game, most):
        screen.show(
            Text.assemble(
                (f"{move.number:4}  ", "dim"),
                printable(current().move(move.line)),
                worded(_details(move), "dim"),
            )
        )


def _details(move: undoing.LoggedMove) -> str:
    details = [*map(current().move, dict.fromkeys(move.answers))][:_MOST_DETAILS]
    if move.rolls:
        rolls = " / ".join(" ".join(map(str, roll)) for roll in move.rolls[:_MOST_DETAILS])
        details.append(
            current().move(f"dice {rolls} ..." if len(move.rolls) > _MOST_DETAILS else f"dice {rolls}")
        )
    return f"  ({'; '.join(details)})" if details else ""


def undo(terminal: Terminal, line: Line) -> None:
    words = [word for word in line.words if word.key != "to"]
    if words and (words[0].number is None or len(words) > 1):
        raise InputError(
            "usage", "Write `undo`, or `undo 12` to go back to just after move 12 of the `log`.", at=line.span
        )
    plan = undoing.plan_undo(terminal.game, terminal.table.seats, words[0].number if words else None)
    what = Sentence("move {number} (`{move}`)", number=plan.first.number, move=plan.first.line)
    if plan.moves > 1:
        what = Sentence("{move} and the {count} after it", move=what, count=plan.moves - 1)
    if plan.chance:
        sorts = listing(
            [Sentence("a roll") if sort is Rolled else Sentence("a draw") for sort in plan.chance]
        )
        if terminal.table.real_dice and Rolled in plan.chance:
            template = "This goes back past {chance}. You type the dice again. Take back {moves}?"
        else:
            template = (
                "This goes back past {chance}. The same move will meet the same chance. Take back {moves}?"
            )
        if not terminal.keyboard.confirm(Sentence(template, chance=sorts, moves=what)):
            terminal.screen.say("Nothing is taken back.")
            return
    terminal.call(partial(terminal.table.take_back, plan))
    terminal.say_position()
