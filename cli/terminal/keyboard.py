"""Where lines come from. This is the pipe; `line_editor` has the prompt."""

from __future__ import annotations

import codecs
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import BinaryIO

from rich.console import RenderableType
from rich.text import Text

from ...dsl import limits
from ...dsl.messages import Sentence
from ...dsl.sources import received
from ...dsl.text import name_key
from ...dsl.transcript import Typed
from .screen import Screen

YES, NO = ("y", "yes"), ("n", "no")


@dataclass(frozen=True)
class Prompt:
    label: Text
    below: RenderableType | None = None  # Shown only while the prompt waits.
    offers: Callable[[str], Iterable[str]] | None = None  # The words that Tab may put after a text.
    masked: Callable[[str], str] | None = None  # How a text shows while it is typed.
    tip: Callable[[str], str] | None = None  # A line about what has been typed so far.
    seconds: float | None = None  # If no key is pressed for this long, it acts as Enter.


class Keyboard:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._held: deque[Typed] = deque()

    def read(self, prompt: Prompt) -> Typed:
        """The next line, which leaves no trace on the screen. Raises EOFError at the end."""
        return self._held.popleft() if self._held else self._next(prompt)

    def _next(self, prompt: Prompt) -> Typed:
        raise NotImplementedError

    def put_back(self, typed: Typed) -> None:
        self._held.appendleft(typed)

    def remember(self, text: str) -> None:
        """Adds a line to the history, if there is one."""

    def confirm(self, question: str) -> bool:
        """Any other line is a no, and is then read as if nothing had been asked."""
        self.screen.say(question if self.screen.is_live else f"{question} (yes or no)", "bold")
        try:
            typed = self.read(Prompt(Text("yes or no> "), offers=lambda text: ("yes", "no")))
        except (EOFError, KeyboardInterrupt):
            return False
        word = name_key(typed.text)
        if word not in (*YES, *NO, ""):
            self.put_back(typed)
        return word in YES

    def wants_more(self) -> bool:
        """Enter turns the page. Any other line but `q` ends the paging, and is then played."""
        try:
            typed = self.read(Prompt(Text(Sentence("Enter shows more, and q stops: "), "dim")))
        except (EOFError, KeyboardInterrupt):
            return False
        if name_key(typed.text) not in ("", "q"):
            self.put_back(typed)
        return not typed.text.strip()

    def pause(self, label: str) -> None:
        """Waits for Enter, if someone is there to press it."""


class Pipe(Keyboard):
    def __init__(self, screen: Screen, stream: BinaryIO) -> None:
        super().__init__(screen)
        self._lines = zip(count(1), _lines(stream))

    def _next(self, prompt: Prompt) -> Typed:
        for number, text in self._lines:
            if text.strip() and not text.lstrip().startswith("#"):
                return Typed(text, f"<stdin>:{number}")
        raise EOFError


def _lines(stream: BinaryIO) -> Iterator[str]:
    """Each line as soon as it is whole. Only a wide encoding has to be read to its end first."""
    while data := stream.readline(limits.FILE_BYTES + 1):
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or data.count(0) * 4 > len(data):
            data += stream.read(limits.FILE_BYTES)
        yield from received("<stdin>", data).text.removesuffix("\n").split("\n")
