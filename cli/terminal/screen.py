"""What the table shows. People's text stays text, and with no terminal all of it is plain."""

import re
from collections.abc import Generator, Iterable
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.control import Control
from rich.text import Text

from ...dsl.support.errors import Problem
from ...dsl.support.messages import Sentence
from ...dsl.support.text import printable
from ..highlight import coloured
from ..locale.language import tr
from ..output import complain

_CODE = re.compile(r"`([^`]+)`")


def worded(sentence: str, style: str = "") -> Text:
    """A sentence whose `code` stands out, in the players' language."""
    text = Text(printable(tr(sentence)), style)
    text.highlight_regex(_CODE, "bold")
    return text


def indented(sentence: str) -> Sentence:
    return Sentence("  {text}", text=sentence)


class Screen:
    def __init__(self, is_live: bool, console: Console | None = None) -> None:
        """`is_live` means that people sit at a terminal."""
        self.is_live = is_live
        self.console = console or Console(markup=False, emoji=False, highlight=False, force_terminal=is_live)
        self.lines_shown = 0  # Since the last prompt.

    def show(self, renderable: RenderableType = "") -> None:
        # A pipe's reader wants each sentence on one line, however long.
        unbroken = not self.is_live and isinstance(renderable, Text | str)
        if self.is_live:
            self.lines_shown += len(self.console.render_lines(renderable, pad=False))
        self.console.print(renderable, soft_wrap=unbroken)

    def say(self, sentence: str = "", style: str = "") -> None:
        self.show(worded(sentence, style))

    def explain(self, lines: Iterable[str]) -> None:
        """Lines of the rulebook or of `why`."""
        for line in lines:
            self.show(Text.from_ansi(coloured(line)) if self.is_live else Text(printable(line)))

    def codes(self, renderable: RenderableType) -> str:
        """As the terminal takes it, for the prompt to draw."""
        with self.console.capture() as capture:
            self.console.print(renderable, end="")
        return capture.get()

    def report(self, problems: Iterable[Problem], origin: str = "") -> None:
        """No line is quoted: a typed one may hold a secret, and a rule file may be a sealed packet's."""
        for problem in problems:
            message = tr(
                Sentence("warning: {text}", text=problem.message) if problem.warning else problem.message
            )
            if self.is_live:
                self.say(message, "yellow" if problem.warning else "red")
            else:
                complain(f"{origin}: {message}" if origin else message)
            for note in problem.notes:
                (self.say if self.is_live else complain)(tr(indented(note)))

    @property
    def can_wipe(self) -> bool:
        return self.is_live and not (self.console.is_dumb_terminal or self.console.legacy_windows)

    @contextmanager
    def privately(self) -> Generator[None]:
        """What is shown meanwhile is wiped, and never reaches the scrollback, if the terminal can do that."""
        if not self.can_wipe:
            if self.is_live:
                self.say(
                    Sentence("This terminal cannot erase text, so the secrets below stay on it."), "yellow"
                )
            yield
            return
        shown = self.lines_shown
        with self.console.screen(hide_cursor=False):
            self.console.control(Control.clear(), Control.home())
            try:
                yield
            finally:
                self.console.control(Control.clear(), Control.home())
                self.lines_shown = shown
