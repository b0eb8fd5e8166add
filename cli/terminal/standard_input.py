"""Makes standard input the table's keyboard, whether it is a terminal or a pipe."""

import sys
from collections.abc import Generator
from contextlib import contextmanager, suppress

from .keyboard import Keyboard, Pipe
from .screen import Screen


@contextmanager
def open_keyboard(screen: Screen, skips_empty_lines: bool = True) -> Generator[Keyboard]:
    if not screen.is_live:
        yield Pipe(screen, sys.stdin.buffer, skips_empty_lines)
        return
    from .line_editor import LineEditor  # It is slow to load, and a pipe does not need it.

    with _without_echo():
        yield LineEditor(screen)


@contextmanager
def _without_echo() -> Generator[None]:
    """Keys that come between two prompts wait unseen for the next one, since they may spell a secret."""
    if sys.platform == "win32":  # Its console does this by itself.
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        yield
    finally:
        with suppress(termios.error):  # The window may have been closed.
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
