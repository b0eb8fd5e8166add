"""`log` and `undo`: the game's moves by number, and the way back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from ...dsl.errors import IllegalMove, InputError
from ...dsl.messages import Message
from ...dsl.text import listing
from ...dsl.transcript import Line
from ...engine.game.game import Game
from ...engine.game.record import move_line
from ...engine.machine.chance import Rolled
from ...engine.machine.moves import Move
from ...engine.views.redaction import redacted
from .screen import worded

if TYPE_CHECKING:
    from .loop import Table

_RECENT = 20
_MOST_PARTS = 6


def numbered(game: Game) -> list[int]:
    """The entries of the record that someone made. Move 1 is the first of them."""
    return [index for index, entry in enumerate(game.record.entries) if entry.what]


def public_moves(game: Game) -> list[str]:
    """The last moves, for the history of a sitting that takes a game up again."""
    lines = [
        move_line(entry.what) for entry in game.record.entries[-_RECENT:] if isinstance(entry.what, Move)
    ]
    return [line for line in lines if redacted(game, line, attempt=True) == line]


def spelt_move(game: Game, index: int) -> str:
    what = game.record.entries[index].what
    if isinstance(what, Move):
        return redacted(game, move_line(what, signed=True))
    statement = what.rpartition("\n")[2]
    # A packet that was added lies in its line, whole.
    return " ".join(statement.split()[:2]) if statement.startswith("campaign") else redacted(game, statement)


def _details(game: Game, index: int) -> str:
    """The answers and the dice. What was drawn may be a secret."""
    answers = [redacted(game, move_line(each, signed=True)) for each in game.record.entries[index].answers]
    rolls = [
        " ".join(map(str, each.values)) for each in game.record.chance_of(index) if isinstance(each, Rolled)
    ]
    dice = ["dice " + " / ".join(rolls[:_MOST_PARTS]) + " ..." * (len(rolls) > _MOST_PARTS)] * bool(rolls)
    return "; ".join([*list(dict.fromkeys(answers))[:_MOST_PARTS], *dice])


def log(table: Table, line: Line) -> None:
    game, screen = table.game, table.screen
    moves = list(enumerate(numbered(game), 1)) if table.has_game else []
    wanted = _RECENT if screen.is_live else len(moves)
    if line.words:
        wanted = len(moves) if line.words[0].key == "all" else line.words[0].number
    if wanted is None or wanted < 0 or len(line.words) > 1:
        raise InputError(
            Message("usage", "Write `log`, `log all`, or `log 50` for the last 50 moves."), line.span
        )
    if not moves:
        screen.say("No move has been made in this game.")
    for number, index in moves[max(len(moves) - wanted, 0) :]:
        details = _details(game, index)
        parts = (
            (f"{number:4}  ", "dim"),
            worded(spelt_move(game, index)),
            worded(f"  ({details})" * bool(details), "dim"),
        )
        screen.show(Text.assemble(*parts))


def undo(table: Table, line: Line) -> None:
    game = table.game
    moves = numbered(game) if table.has_game else []
    keep = _moves_to_keep(table, line, moves)
    first, count = moves[keep], len(moves) - keep
    what = f"move {keep + 1} (`{spelt_move(game, first)}`)" + f" and the {count - 1} after it" * (count > 1)
    chance = game.record.chance[game.record.entries[first].chance_before :]
    sorts = list(dict.fromkeys("a roll" if isinstance(each, Rolled) else "a draw" for each in chance))
    if sorts:
        again = (
            "You type the dice again"
            if table.real_dice and "a roll" in sorts
            else "The same chance will come again"
        )
        if not table.keyboard.confirm(f"This goes back past {listing(sorts)}. {again}. Take back {what}?"):
            table.screen.say("Nothing is taken back.")
            return
    table.take_back(first)
    table.screen.say(f"Took back {what}.")
    table.say_where()


def _moves_to_keep(table: Table, line: Line, moves: list[int]) -> int:
    words = [word for word in line.words if word.key != "to"]
    if not words:
        # A bot would only make its move again, so its moves go together with the person's before them.
        entries = table.game.record.entries
        own = [
            number
            for number, index in enumerate(moves)
            if not (isinstance(what := entries[index].what, Move) and table.seats.is_bot(what.player))
        ]
        if not own:
            raise IllegalMove(Message("nothing_to_undo", "Nobody has a move to take back in this game."))
        return own[-1]
    keep = words[0].number
    if keep is None or len(words) > 1:
        raise InputError(
            Message("usage", "Write `undo`, or `undo 12` to go back to just after move 12 of the `log`."),
            line.span,
        )
    if not 0 <= keep < len(moves):
        raise IllegalMove(
            Message(
                "nothing_to_undo",
                "There is nothing after move {keep} to take back: the `log` ends at {last}.",
                keep=keep,
                last=len(moves),
            )
        )
    return keep
