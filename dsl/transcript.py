"""Splits a transcript into lines of words. What the words mean depends on the rules then in force."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .sources import unquote_path
from .support import limits
from .support.errors import InputError, Source, Span
from .support.text import (
    COMMAS,
    MINUSES,
    OPENING_QUOTES,
    QUOTED,
    clean,
    has_control,
    name_key,
    quote,
    unquote,
)

HEADER_WORDS = ("players", "rules", "map", "packets", "option", "seed")
# No rule set may have a move by one of these names. Any other statement gives way to a move.
RESERVED_WORDS = (
    *HEADER_WORDS,
    *("dice", "draw", "given", "start", "open", "next", "expect", "refuse", "campaign"),
)

_PARTING = f"{COMMAS};؛"
# An apostrophe is a letter, as in O'Brien, unless a pair of them stands around whole words.
SINGLE_QUOTED = r"""(?<!\w)['‘][^'‘’"\#\n]*+['’](?!\w)"""
_TOKEN = re.compile(
    rf"""(?P<quoted>{QUOTED}|{SINGLE_QUOTED}) | (?P<comment>\#.*) | (?P<mark>[:=\[\]])
       | (?P<stray>[{OPENING_QUOTES}]) | (?P<bare>[^\s{_PARTING}{OPENING_QUOTES}\#:=\[\]]+)""",
    re.VERBOSE,
)
_NUMBER = re.compile(rf"(?:\+|(?P<minus>[{MINUSES}]))?(?P<digits>\d{{1,40}})")


class Word(NamedTuple):
    text: str
    span: Span
    sort: str = "bare"  # Or `quoted`, or `mark` for one of : = [ ]

    @property
    def key(self) -> str:
        return name_key(self.text)

    @property
    def number(self) -> int | None:
        found = _NUMBER.fullmatch(self.text) if self.sort == "bare" else None
        return found and int(found["digits"]) * (-1 if found["minus"] else 1)

    def runs_on_to(self, other: Word) -> bool:
        """Whether both are bare, with nothing but space between them, as the words of one name are."""
        gap = self.span.source.text[self.span.end : other.span.start]
        return self.sort == other.sort == "bare" and gap.isspace()

    def is_mark(self, mark: str) -> bool:
        return self.sort == "mark" and self.text == mark


class Line(NamedTuple):
    """A statement or a move: its first word, the rest, and who signed it."""

    verb: Word
    words: tuple[Word, ...]
    signer: Word | None = None

    @property
    def span(self) -> Span:
        return (self.signer or self.verb).span.to((self.verb, *self.words)[-1].span)

    @property
    def rest(self) -> Span:
        """All that follows the first word."""
        self.require_words()
        return self.words[0].span.to(self.words[-1].span)

    def require_words(self) -> None:
        if not self.words:
            raise InputError(
                "missing_words", "`{verb}` needs something after it.", verb=self.verb.key, at=self.span
            )

    @property
    def inner(self) -> Line:
        """The line that follows the first word, as in `refuse bob: end`."""
        return _line(self.words, self.rest)


class Setting(NamedTuple):
    """`name=value`. The words of a list are those between its brackets."""

    name: Word
    words: tuple[Word, ...]
    is_list: bool


class Typed(Source):
    """One line that someone has typed. `origin` is its place in a pipe."""

    def __init__(self, text: str, origin: str = "") -> None:
        super().__init__(origin, clean(text))

    @property
    def span(self) -> Span:
        return Span(self, 0, len(self.text))

    def line(self) -> Line | None:
        return read_line(self.span)

    @property
    def verb(self) -> str:
        """Its first word, or "" if it has none or cannot be read."""
        try:
            line = self.line()
        except InputError:
            return ""
        return line.verb.key if line else ""


class Flag(Typed):
    """What follows a flag on the command line. Its `origin` is that flag."""

    @property
    def word(self) -> Word:
        """All of it, even if it holds spaces."""
        return Word(self.text, self.span)


def words_of(typed: Typed) -> tuple[Word, ...]:
    """The words of a text that has no verb."""
    return tuple(_words(typed.span))


def spans(source: Source) -> Iterator[Span]:
    starts = source.line_starts
    return (Span(source, starts[index], starts[index + 1] - 1) for index in range(len(starts) - 1))


def read_lines(source: Source) -> Iterator[Line]:
    """Each line that is not empty or a comment. A line is read only when it is asked for."""
    return (line for span in spans(source) if (line := read_line(span)))


def read_line(span: Span) -> Line | None:
    """The line at `span`, or None if it is empty or a comment."""
    return _line(words, span) if (words := _words(span)) else None


def _words(span: Span) -> list[Word]:
    words: list[Word] = []
    for token in _TOKEN.finditer(span.source.text, span.start, span.end):
        where, sort = Span(span.source, *token.span()), token.lastgroup or ""
        if sort == "comment":
            break
        if sort == "stray":
            raise InputError("unclosed_quote", "This text has no closing quote.", at=where)
        if has_control(token[0]):
            template = "This holds a control character."
            advice = "Take it out, or save the file as plain text."
            raise InputError("control_character", template, at=where, advice=advice)
        template = "A word or a text holds at most {limit:,} characters."
        limits.enforce(limits.TEXT_LENGTH, len(token[0]), "text_too_long", template, where)
        template = "A line holds at most {limit:,} words."
        limits.enforce(limits.WORDS_IN_A_LINE, len(words) + 1, "too_many_words", template, where)
        words.append(Word(unquote(token[0]) if sort == "quoted" else token[0], where, sort))
    return words


def _line(words: Sequence[Word], span: Span) -> Line:
    if len(words) > 1 and words[1].is_mark(":"):
        if len(words) == 2:
            raise InputError("missing_move", "A move must follow the name.", at=span)
        return Line(words[2], tuple(words[3:]), words[0])
    return Line(words[0], tuple(words[1:]))


def settings(words: Sequence[Word]) -> tuple[Sequence[Word], list[Setting]]:
    """Splits `a b x=1 y=[c, d]` into the words before the first setting, and the settings."""
    signs = [index for index, word in enumerate(words) if word.is_mark("=")]
    found: list[Setting] = []
    for sign, end in zip(signs, [*(sign - 1 for sign in signs[1:]), len(words)], strict=False):
        value = words[sign + 1 : end]
        if sign == 0 or not value:
            raise InputError("usage", "Write it as `name=value`.", at=words[sign].span)
        is_list = value[0].is_mark("[")
        if is_list and not value[-1].is_mark("]"):
            raise InputError(
                "unclosed_bracket", "This list is never closed.", at=value[0].span, advice="End it with `]`."
            )
        found.append(Setting(words[sign - 1], tuple(value[1:-1] if is_list else value), is_list))
    return words[: signs[0] - 1] if signs else words, found


def leading_names(words: Sequence[Word]) -> list[tuple[str, int]]:
    """Each name that the first words could spell, with how many it takes, the longest first."""
    names = [words[0].text]
    for before, word in pairwise(words[: limits.WORDS_IN_A_NAME]):
        if not before.runs_on_to(word):
            break
        names.append(f"{names[-1]} {word.text}")
    return [(name, length) for length, name in enumerate(names, 1)][::-1]


def paths(words: Sequence[Word]) -> list[Word]:
    """Words with the marks glued back in, since a path may hold them: `C:/games/a=b`."""
    glued: list[Word] = []
    for word in words:
        if glued and glued[-1].span.end == word.span.start and "quoted" not in (word.sort, glued[-1].sort):
            span = glued.pop().span.to(word.span)
            template = "A path holds at most {limit:,} characters."
            limits.enforce(limits.TEXT_LENGTH, span.end - span.start, "path_too_long", template, span)
            word = Word(span.text, span)
        glued.append(word._replace(text=unquote_path(word.span.text)) if _is_escaped(word) else word)
    return glued


def _is_escaped(word: Word) -> bool:
    return word.sort == "quoted" and "\\" in word.span.text


def spell(name: str) -> str:
    """A name as one word of a transcript."""
    token = _TOKEN.fullmatch(name)
    is_plain = token and token.lastgroup == "bare" and name[0] not in "'‘"
    return name if is_plain else quote(name)
