"""The table's own commands. A move of the rules with the same name wins over any of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from rich.table import Table as Grid

from ...dsl.transcript import Line
from ...engine.game.game import Game
from ..rule_pages.book import rulebook
from ..rule_pages.known_rules import KnownRules
from ..rule_pages.one_rule import help_on
from . import seat_commands, secret_commands, undo_commands, view_commands
from .screen import worded
from .status import move_list

if TYPE_CHECKING:
    from .loop import Table


class Command(NamedTuple):
    usage: str
    meaning: str
    run: Callable[[Table, Line], None] | None = None  # None for a transcript's statement.
    needs_a_game: bool = True  # Whether it begins the next game, if there is none in progress.
    is_reading: bool = False  # Whether it only shows something, which the board must not push away.


def _quit(table: Table, line: Line) -> None:
    raise EOFError


def _help(table: Table, line: Line) -> None:
    game, screen = table.game, table.screen
    topic = line.words[0].key if len(line.words) == 1 else ""
    if topic == "rules":
        screen.explain(rulebook(KnownRules.of(game)))
    elif topic in (commands := commands_of(game)) and not table.is_verb(topic):
        screen.say(f"`{commands[topic].usage}`  {commands[topic].meaning}")
    elif line.words:
        screen.explain(help_on(game, line.rest.text))
    else:
        grid = Grid.grid(padding=(0, 2), pad_edge=True)
        for name, command in COMMANDS.items():
            if not table.is_verb(name):
                grid.add_row(worded(command.usage, "bold"), worded(command.meaning))
        screen.say("At the table:")
        screen.show(grid)
        if table.is_playing and game.mover:
            screen.say(f"{game.mover.name} can now:")
            screen.show(move_list(game))
        screen.say("Tab completes. A name can be cut short, and `max` is the highest number allowed.")


COMMANDS = {
    "board": Command(
        "board [PLACE | list]",
        "The map, one place and its borders, or a list.",
        view_commands.board,
        False,
        True,
    ),
    "peek": Command(
        "peek [PLAYER]", "Your secrets, shown until you press Enter.", secret_commands.peek, True, True
    ),
    "odds": Command("odds FROM TO", "The exact chance to take a place.", view_commands.odds, True, True),
    "hint": Command("hint", "What a bot would do.", secret_commands.hint),
    "auto": Command("auto [PLAYER | all]", "Have your set-up played for you.", seat_commands.auto),
    "always": Command(
        "always ANSWER [this turn]", "A standing answer. `always off` ends yours.", seat_commands.always
    ),
    "seat": Command("seat PLAYER bot|human", "Hand a seat to a bot, or take it back.", seat_commands.seat),
    "log": Command("log [COUNT | all]", "The moves by number.", undo_commands.log, False, True),
    "undo": Command(
        "undo [NUMBER]", "Take back a move, or all after that number.", undo_commands.undo, False
    ),
    "correct": Command("correct TARGET NAME=VALUE", "Mend an old slip. It is recorded."),
    "finish": Command("finish", "End the game after this round."),
    "why": Command(
        "why MOVE | EXPRESSION", "Which rules forbid a move or make a value.", view_commands.why, True, True
    ),
    "print": Command("print EXPRESSION", "Show a value.", view_commands.value, True, True),
    "packets": Command(
        "packets", "The open packets, and the sealed ones' labels.", view_commands.packets, False, True
    ),
    "help": Command(
        "help [WORD | rules]", "A move, a rule, a command, or the whole rulebook.", _help, False, True
    ),
    "quit": Command("quit", "Leave. Every move is already saved.", _quit, False),
}
_OTHER_WORDS = {"exit": "quit", "map": "board", "?": "help"}


def commands_of(game: Game) -> dict[str, Command]:
    """Each of a player's secrets, such as `hand`, is a command too."""
    own = {
        attribute.word: COMMANDS["peek"]._replace(usage=f"{attribute.word} [PLAYER]")
        for attribute in game.book.attributes.get("player", {}).values()
        if attribute.is_secret
    }
    return own | COMMANDS | {word: COMMANDS[name] for word, name in _OTHER_WORDS.items()}
