"""The terminal's loop: let the bots move, read a line, do it, and show what happened."""

from __future__ import annotations

import signal
from collections.abc import Generator
from contextlib import contextmanager, suppress
from functools import partial

from ...dsl.support.errors import RiskctlError
from ...dsl.transcript import Typed
from ...engine.game.game import Game
from ...engine.game.record import move_line
from ...engine.machine.moves import Move
from ...engine.table.lines import finish_script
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
    try:
        confirm_named_people(terminal)
    except EOFError:
        return
    with _reporting(terminal):
        terminal.call(table.open)
        for text in _public_moves(terminal.game) if table.is_playing else ():
            terminal.keyboard.remember(current().move(text))
        terminal.say_position()
    with suppress(EOFError):
        while True:
            with _reporting(terminal):
                while terminal.call(table.step):
                    pass
                terminal.sum_up()
                terminal.say_position(if_changed=True)
            try:
                if table.is_interrupted and not screen.is_live:
                    break
                typed = terminal.keyboard.read(prompts.prompt(terminal))
            except KeyboardInterrupt:
                if not (screen.is_live and terminal.dice_roll_on):
                    break
                continue
            finally:
                terminal.stop_the_dice()
            screen.lines_shown, terminal.is_reading, table.is_interrupted = 0, False, False
            with _reporting(terminal, typed):
                take_line(terminal, typed)
    if not screen.is_live and not table.is_interrupted:
        with suppress(EOFError), _reporting(terminal):
            terminal.call(partial(finish_script, table))
            terminal.say_position(if_changed=True)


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
