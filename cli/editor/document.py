"""A text as the editor holds it, and the way between the editor's positions and the checker's."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from lsprotocol.types import Position, Range

from ...dsl.support.errors import Source, Span
from ...dsl.support.text import clean

TRANSCRIPT_SUFFIX = ".game"
_LINE_END = re.compile(r"\r\n|\r|\n")


class Document:
    """The checker reads a cleaned text, which can be shorter. The editor counts columns in its own units."""

    def __init__(self, path: Path, text: str, units: Callable[[str], int]) -> None:
        self.path = path
        self.lines = _LINE_END.split(text)
        self.units = units

    @property
    def is_transcript(self) -> bool:
        return self.path.suffix.lower() == TRANSCRIPT_SUFFIX

    @cached_property
    def source(self) -> Source:
        return Source(str(self.path), "\n".join(self._cleaned))

    @cached_property
    def _cleaned(self) -> list[str]:
        return [clean(line) for line in self.lines]

    @cached_property
    def _starts(self) -> list[int]:
        """Where each of the editor's lines begins in the cleaned text."""
        return list(accumulate((len(line) + 1 for line in self._cleaned[:-1]), initial=0))

    def holds(self, span: Span | None) -> bool:
        return span is not None and Path(span.source.name).resolve() == self.path

    def offset(self, position: Position) -> int:
        """The place of the editor's cursor in `source`."""
        if position.line >= len(self.lines):
            return len(self.source.text)
        line = self.lines[position.line]
        column = _longest_start(line, self.units, position.character)
        return self._starts[position.line] + len(clean(line[:column]))

    def position(self, offset: int) -> Position:
        number = bisect_right(self._starts, offset) - 1
        line, column = self.lines[number], offset - self._starts[number]
        if line != self._cleaned[number]:
            column = _longest_start(line, lambda start: len(clean(start)), column)
        return Position(number, self.units(line[:column]))

    def range(self, span: Span) -> Range:
        return Range(self.position(span.start), self.position(span.end))

    def first_line_of(self, span: Span) -> Span:
        """The start of a span in `source`. The checker may have blanked the lines above it."""
        starts = self.source.line_starts
        number = min(span.line, len(starts) - 1)
        line_end = starts[number] - 1
        start = min(starts[number - 1] + span.column - 1, line_end)
        return Span(self.source, start, min(start + len(span.text.partition("\n")[0].rstrip()), line_end))


def _longest_start(line: str, measure: Callable[[str], int], size: int) -> int:
    """The most characters from the start of a line that measure no more than `size`."""
    return bisect_right(range(1, len(line) + 1), size, key=lambda end: measure(line[:end]))
