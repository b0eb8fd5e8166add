"""What both formats are made of: `[sections]` of lines, and lines of fields."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..support import limits
from ..support.errors import InputError, Source, Span
from ..support.text import DIGITS, MINUSES, has_control

_LINE = re.compile(r"\S(?:.*\S)?")
_HEADING = re.compile(r"\[ *(\w+) *\][\s,]*(?:[;#].*)?")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]*)?")
_PLAIN = DIGITS | str.maketrans(MINUSES, "-" * len(MINUSES))
_LONGEST_NAME = 80


class Section(NamedTuple):
    heading: Span
    lines: list[Span]


def sections(source: Source) -> dict[str, Section]:
    """By their names in lower case, without comments and without what comes before the first."""
    found: dict[str, Section] = {}
    lines: list[Span] = []
    for line in _LINE.finditer(source.text):
        span = Span(source, *line.span())
        if heading := _HEADING.fullmatch(line[0]):
            lines = found.setdefault(heading[1].lower(), Section(span, [])).lines
        elif not line[0].startswith((";", "# ", "//")) and line[0].strip(",#\t "):
            lines.append(span)
    return found


def fields(line: Span, pattern: re.Pattern[str]) -> list[Span]:
    return [
        Span(line.source, *each.span()) for each in pattern.finditer(line.source.text, line.start, line.end)
    ]


def is_number(field: Span) -> bool:
    return _NUMBER.fullmatch(field.text.translate(_PLAIN)) is not None


def number(field: Span, what: str, rounded: bool = False) -> int:
    value = float(field.text.translate(_PLAIN)) if is_number(field) else None
    if value is not None and abs(value) > limits.NUMBER:
        raise InputError("number_too_large", "A number is at most {limit:,}.", limit=limits.NUMBER, at=field)
    if value is None or not (rounded or value.is_integer()):
        raise InputError(
            "not_a_number",
            "{what} is a whole number, not `{text}`.",
            what=what,
            text=field.text[:_LONGEST_NAME],
            at=field,
        )
    return round(value)


def position(x: Span, y: Span) -> tuple[int, int]:
    return number(x, "A coordinate", rounded=True), number(y, "A coordinate", rounded=True)


def name(field: Span) -> str:
    text = " ".join(field.text.split())
    if len(text) > _LONGEST_NAME:
        raise InputError(
            "name_too_long", "A name has at most {limit} characters.", limit=_LONGEST_NAME, at=field
        )
    if has_control(text):
        raise InputError("control_character", "A name cannot hold a control character.", at=field)
    return text
