"""Where lines come from. This is the pipe; `line_editor` has the prompt."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedIOBase
from itertools import count
from pathlib import Path
from typing import BinaryIO, cast

from rich.console import RenderableType
from rich.text import Text

from ...dsl.sources import received
from ...dsl.support import limits
from ...dsl.support.errors import Source
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Typed
from ..locale.language import current, tr
from ..run.transcripts import EXPORT, of_any_release
from .screen import Screen, worded

YES, NO = ("y", "yes"), ("n", "no")
_CHUNK = 65_536


@dataclass(frozen=True)
class Prompt:
    label: Text
    below: RenderableType | None = None  # Shown only while the prompt waits.
    offers: Callable[[str], Iterable[str]] | None = None  # The words that Tab may put after a text.
    masked: Callable[[str], str] | None = None  # How a text shows while it is typed.
    tip: Callable[[str], str] | None = None  # A line about what has been typed so far.
    seconds: float | None = None  # If no key is pressed for this long, it acts as Enter.


def yes_or_no() -> Prompt:
    return Prompt(worded("yes or no> "), offers=lambda text: map(tr, ("yes", "no")))


class Keyboard:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._held: deque[Typed] = deque()

    def read(self, prompt: Prompt) -> Typed:
        """The next line, which leaves no trace on the screen. Raises EOFError at the end."""
        return self._held.popleft() if self._held else self._next(prompt)

    def _next(self, prompt: Prompt) -> Typed:
        raise NotImplementedError

    def has_more(self) -> bool:
        """Whether the next line is there already."""
        return bool(self._held)

    def put_back(self, typed: Typed) -> None:
        self._held.appendleft(typed)

    def remember(self, text: str) -> None:
        """Adds a line to the history, if there is one."""

    def confirm(self, question: str) -> bool:
        """Any other line is a no, and is then read as if nothing had been asked."""
        self.screen.say(
            question if self.screen.is_live else Sentence("{question} (yes or no)", question=question), "bold"
        )
        try:
            typed = self.read(yes_or_no())
        except (EOFError, KeyboardInterrupt):
            return False
        word = current().meaning(typed.text, ("yes", "no"))
        if word not in (*YES, *NO, ""):
            self.put_back(typed)
        return word in YES

    def wants_more(self) -> bool:
        """Enter turns the page. Any other line but `q` ends the paging, and is then played."""
        try:
            typed = self.read(Prompt(worded("Enter shows more, and q stops: ", "dim")))
        except (EOFError, KeyboardInterrupt):
            return False
        if current().meaning(typed.text, ["q"]) not in ("", "q"):
            self.put_back(typed)
        return not typed.text.strip()

    def pause(self, label: str) -> None:
        """Waits for Enter, if someone is there to press it."""


class Pipe(Keyboard):
    def __init__(self, screen: Screen, stream: BinaryIO, skips_empty_lines: bool = True) -> None:
        super().__init__(screen)
        self._skips_empty_lines = skips_empty_lines
        self._lines = zip(count(1), _of_any_release(_lines(stream)))

    def _next(self, prompt: Prompt) -> Typed:
        for number, text in self._lines:
            if (text.strip() or not self._skips_empty_lines) and not text.lstrip().startswith("#"):
                return Typed(text, f"<stdin>:{number}")
        raise EOFError

    def has_more(self) -> bool:
        with suppress(EOFError):
            self.put_back(self.read(Prompt(Text())))
        return super().has_more()


def _of_any_release(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.startswith(EXPORT):
            yield from of_any_release(Source("<stdin>", "\n".join([line, *lines])), Path()).text.split("\n")
        else:
            yield line


def _lines(stream: BinaryIO) -> Iterator[str]:
    """Each line as soon as it is whole. UTF-16, whose line ends hold a zero, is read to its end first."""
    data = b""
    # Whatever has arrived is decoded together, since more text makes for a better guess at its encoding.
    while more := cast("BufferedIOBase", stream).read1(_CHUNK):
        data += more
        is_wide = b"\0\n" in data or b"\n\0" in data
        end = len(data) if len(data) > limits.FILE_BYTES else 0 if is_wide else data.rfind(b"\n") + 1
        if end:
            yield from _split(data[:end])
            data = data[end:]
    if data:
        yield from _split(data)


def _split(data: bytes) -> list[str]:
    return received("<stdin>", data).text.removesuffix("\n").split("\n")
