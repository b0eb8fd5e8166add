"""Takes one typed line: spells it out, and runs it as a command or sends it to the table."""

from collections.abc import Callable
from functools import partial

from ...dsl.support.errors import InputError, RiskctlError, nearest
from ...dsl.support.text import name_key
from ...dsl.transcript import HEADER_WORDS, Line, Typed, spell
from ...engine.game.game import Game
from ...engine.table.next_move import default_line
from ...engine.table.questions import asked_aloud
from ...engine.table.short_forms import in_full, spelt
from ...engine.views import redaction
from ...engine.views.redaction import secrets_of
from ..locale.language import current
from . import prompts, secret_commands, table_commands, view_commands
from .ask_players import take_names
from .command_list import Command, commands_of
from .dice import numbers_in
from .keyboard import NO, YES
from .terminal import Terminal


def _quit(terminal: Terminal, line: Line) -> None:
    raise EOFError


# `correct`, `finish` and `print` are statements of a transcript, so the table does them.
_HANDLERS: dict[str, Callable[[Terminal, Line], None]] = {
    "board": view_commands.board,
    "status": view_commands.status,
    "odds": view_commands.odds,
    "why": view_commands.why,
    "packets": view_commands.packets,
    "help": view_commands.help,
    "peek": secret_commands.peek,
    "hint": secret_commands.hint,
    "auto": table_commands.auto,
    "always": table_commands.always,
    "seat": table_commands.seat,
    "log": table_commands.log,
    "undo": table_commands.undo,
    "quit": _quit,
}


def take_line(terminal: Terminal, typed: Typed) -> None:
    table, as_typed, typed = terminal.table, typed, terminal.in_english(typed)
    if terminal.screen.is_live and not table.is_playing and _names_players(terminal, typed):
        _echo(terminal, as_typed.text)
        take_names(terminal, as_typed.text)
        terminal.call(table.next_game)
        return
    try:
        line = _read(terminal, typed)
    except RiskctlError:
        _echo(terminal, typed.text)
        raise
    if line is None:
        _take_enter(terminal)
        return
    _echo(terminal, spelt(line))
    # A line that chooses a new campaign's box must be sent before anything looks at the game.
    if not (line.words and line.verb.key in (*HEADER_WORDS, "campaign")):
        commands = commands_of(terminal.game)
        command = None if table.is_verb(line.verb.key) else commands.get(line.verb.key)
        terminal.is_reading = bool(command and command.only_shows)
        if command and command.name in _HANDLERS:
            _run_command(terminal, command, line)
            return
        terminal.last_move = line if table.is_verb(line.verb.key) else terminal.last_move if command else None
        table.lines.other_words = list(commands)
    terminal.call(partial(table.send, line))


def _names_players(terminal: Terminal, typed: Typed) -> bool:
    word = typed.verb
    if word in HEADER_WORDS or typed.text.lstrip().startswith("#"):
        return False
    return (
        "," in typed.text
        or "،" in typed.text
        or not (word in terminal.words() or terminal.table.is_verb(word))
    )


def _read(terminal: Terminal, typed: Typed) -> Line | None:
    if name_key(typed.text) == "rules":  # With a name after it, this word chooses a box.
        return Typed("help rules", typed.name).line()
    line = typed.line()
    if line is None or line.verb.key in (*HEADER_WORDS, "campaign"):
        return line
    table, game, word = terminal.table, terminal.game, name_key(typed.text)
    if table.is_playing and game.is_over and word in (*YES, *NO, "next"):
        return Typed("quit" if word in NO else "next game").line()
    if table.is_playing and len(asked := asked_aloud(table.asked())) > 1 and not table.is_verb(word):
        if word in (*NO, "nobody"):
            return None
        if player := game.world.by_name("player", typed.text):
            verb = next(each for each in asked[0].verbs if each != default_line(game))
            template = "Say what {player} does, as in `{name}: {verb}`."
            raise InputError(
                "name_needs_an_answer", template, player=player.name, name=spell(player.name), verb=verb
            )
    is_an_answer = game.question is not None and len(numbers_in(line) or ()) == 1
    if table.real_dice and line.verb.number is not None and not is_an_answer:
        return Typed(f"dice {typed.text}", typed.name).line()
    line = in_full(game, line, terminal.words())
    place = game.book.roles.get("place")
    is_known = table.is_verb(line.verb.key) or line.verb.key in terminal.words()
    if not is_known and game.phase and isinstance(place, str) and game.world.by_name(place, typed.text):
        return Typed(f"board {typed.text}", typed.name).line()
    return line


def _echo(terminal: Terminal, text: str) -> None:
    """The prompt has erased the line. This writes it again, without its secrets."""
    if not (terminal.screen.is_live and text.strip()):
        return
    table, game, word = terminal.table, terminal.game, Typed(text).verb
    shown = redaction.redacted(game, text, attempt=True)
    is_known = word in terminal.words() or table.is_verb(word)
    if not is_known and table.is_playing and redaction.may_be_a_misspelt_secret(game, _meant(game, word)):
        shown = redaction.REDACTED
    terminal.screen.show(prompts.echo(terminal, shown))
    if shown == text and table.is_playing:
        terminal.keyboard.remember(current().move(text))


def _meant(game: Game, word: str) -> str:
    """The secret move whose translation a word is nearly, or else the word."""
    spellings = {name_key(current().move(name)): name for name in secrets_of(game.book).private}
    return word if word.isascii() else spellings.get(nearest(word, spellings) or "", word)


def _take_enter(terminal: Terminal) -> None:
    """Enter takes a default, restarts the bots, or shows the board."""
    table = terminal.table
    was_paused = table.is_paused
    table.resume()
    question = terminal.game.question if table.is_playing else None
    if question and question.default and not table.seats.is_bot(question.player):
        if not terminal.countdown:
            _echo(terminal, default_line(terminal.game))
        terminal.call(partial(table.decline, [each.player for each in asked_aloud(table.asked())]))
    elif not (was_paused or question or prompts.dashboard(terminal).has_board(terminal.screen.console)):
        take_line(terminal, Typed("board"))


def _run_command(terminal: Terminal, command: Command, line: Line) -> None:
    table = terminal.table
    only_looks = command.only_shows or command.name == "hint"
    if command.needs_a_game or (table.lobby.knows_who_plays and not table.is_playing):
        terminal.call(partial(table.require_a_game, may_start_one=table.lines.are_piped and not only_looks))
        while terminal.call(table.step):
            pass
    if not only_looks:
        table.resume()
    _HANDLERS[command.name](terminal, line)
