"""The terminal's loop: let the bots move, read a line, do it, and show what happened."""

import signal
from collections.abc import Generator
from contextlib import contextmanager, suppress
from functools import partial

from ...dsl.support.errors import RiskctlError
from ...dsl.transcript import Typed
from ...engine.game.commands import move_line
from ...engine.game.flow import Stage
from ...engine.game.game import Game
from ...engine.machine.moves import Move
from ...engine.views.redaction import redacted
from ..locale.language import current
from . import prompts
from .ask_players import confirm_named_people
from .dispatch import take_line
from .terminal import Terminal

_MOVES_IN_HISTORY = 20


def run(terminal: Terminal) -> None:
    """Plays until the input ends."""
    table, screen = terminal.table, terminal.screen
    table.lines.are_piped = not screen.is_live
    with suppress(EOFError):
        confirm_named_people(terminal)
        if table.is_playing:
            with _reporting(terminal):
                terminal.call(table.open)
                for text in _public_moves(terminal.game):
                    terminal.keyboard.remember(current().move(text))
                terminal.say_position()
        while True:
            with _reporting(terminal):
                _play_on(terminal)
            if table.is_interrupted and not screen.is_live:
                break
            try:
                typed = terminal.keyboard.read(prompts.prompt(terminal))
            except KeyboardInterrupt:
                if not (screen.is_live and terminal.countdown):
                    break
                table.hold()
                continue
            if typed.text.strip() or table.is_interrupted:  # A query or a mistake costs nobody their answer.
                table.is_interrupted = False
                if table.is_playing:
                    table.hold()
            screen.lines_shown, terminal.is_reading = 0, False
            with _reporting(terminal, typed):
                take_line(terminal, typed)


def _play_on(terminal: Terminal) -> None:
    """Until a person must move. Lines that are waiting come before the set-up, since they may replace it."""
    table = terminal.table
    is_starting = not table.is_playing or (table.game.stage is Stage.SEATED and not table.game.question)
    may_begin = not (is_starting and terminal.keyboard.has_more())
    if may_begin and not table.is_playing:
        terminal.call(table.open)
        if table.lobby.bots and not terminal.screen.is_live:  # There is nobody to ask who else plays.
            terminal.call(table.next_game)
    while terminal.call(partial(table.step, may_begin=may_begin and is_starting)):
        pass
    if table.is_playing and table.game.stage is Stage.SEATED and not (is_starting or table.game.question):
        return _play_on(terminal)
    terminal.sum_up()
    return terminal.say_position(if_changed=True)


@contextmanager
def _reporting(terminal: Terminal, typed: Typed | None = None) -> Generator[None]:
    """A failure is reported and play goes on. Ctrl-C waits for the move to end, unless it comes twice."""

    def interrupt(*_: object) -> None:
        if terminal.table.is_interrupted:
            raise KeyboardInterrupt
        terminal.table.is_interrupted = True

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
        terminal.show_news()
    except RiskctlError as failure:
        terminal.report(failure, typed)
    finally:
        signal.signal(signal.SIGINT, before)


def _public_moves(game: Game) -> list[str]:
    """The last moves of a resumed game, for the up arrow."""
    entries = game.record.entries[-_MOVES_IN_HISTORY:]
    lines = [move_line(entry.what) for entry in entries if isinstance(entry.what, Move)]
    return [line for line in lines if redacted(game, line, attempt=True) == line]
