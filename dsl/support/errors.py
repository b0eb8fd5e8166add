"""Where something went wrong, and the one tree of errors that says so."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Self, TypeAlias

from .messages import Message

Advice: TypeAlias = str | Iterable[str]  # One note or several. Empty ones are left out.
SUGGESTION = "suggestion"  # The code of a note that offers names which the user has not typed.


class Source:
    """A text, and the name under which people know it."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))


class Span:
    """A stretch of a source."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    def __reduce__(self) -> tuple[type[Span], tuple[Source, int, int]]:
        return Span, (self.source, self.start, self.end)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, min(self.start, len(self.source.text)))

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def whole_line(self) -> str:
        starts = self.source.line_starts
        return self.source.text[starts[self.line - 1] : starts[self.line] - 1]

    def to(self, other: Span) -> Span:
        return Span(self.source, self.start, other.end)


class Problem(NamedTuple):
    """One thing that is wrong: what, where, and notes on why or what to do."""

    message: Message
    span: Span | None = None
    notes: tuple[str, ...] = ()
    warning: bool = False

    @staticmethod
    def of(
        code: str, template: str, /, at: Span | None = None, advice: Advice = (), **arguments: object
    ) -> Problem:
        """An error. The `arguments` fill the template's holes."""
        return Problem(Message(code, template, **arguments), at, _notes(advice))

    @property
    def code(self) -> str:
        return self.message.code

    @property
    def key(self) -> tuple[str, str]:
        """Equal for the same problem found twice."""
        return self.message, str(self.span)


def warning(
    code: str, template: str, /, at: Span | None = None, advice: Advice = (), **arguments: object
) -> Problem:
    return Problem.of(code, template, at, advice, **arguments)._replace(warning=True)


def _notes(advice: Advice) -> tuple[str, ...]:
    return tuple(note for note in ([advice] if isinstance(advice, str) else advice) if note)


class RiskctlError(Exception):
    """Anything that stops a command, with the exit status that it earns."""

    status = 2

    def __init__(
        self, code: str, template: str, /, at: Span | None = None, advice: Advice = (), **arguments: object
    ) -> None:
        self.problems = [Problem.of(code, template, at, advice, **arguments)]
        super().__init__(self.problems[0].message)

    @classmethod
    def of(cls, problems: list[Problem]) -> Self:
        failure = cls.__new__(cls, problems[0].message)
        failure.problems = problems
        return failure

    @classmethod
    def saying(cls, message: Message, at: Span | None = None, *advice: str) -> Self:
        """For a message that was made elsewhere."""
        return cls.of([Problem(message, at, _notes(advice))])

    def __reduce__(self) -> tuple[object, ...]:
        return self.of, (self.problems,)

    def at(self, span: Span | None) -> Self:
        """Blames `span` for each problem that has no place yet."""
        self.problems = [problem._replace(span=problem.span or span) for problem in self.problems]
        return self

    def noting(self, *notes: str) -> Self:
        first = self.problems[0]
        self.problems[0] = first._replace(notes=first.notes + notes)
        return self


class InputError(RiskctlError):
    """A file or a line cannot be read or understood, or asks for the impossible."""


class RuleError(RiskctlError):
    """The rules themselves went wrong while they ran."""


class IllegalMove(RiskctlError):
    """The move is well formed, and the rules forbid it here."""

    status = 1


class ExpectationFailed(RiskctlError):
    """A check of a transcript does not hold."""

    status = 1


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a typo for."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    choices = [choice for choice in known if choice != word]
    found = process.extractOne(word[:100], choices, scorer=OSA.normalized_similarity, score_cutoff=0.6)
    if found:
        return found[0]
    longer = [choice for choice in choices if len(word) > 2 and word in choice]
    return min(longer, key=len, default=None)


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    found = nearest(word, known)
    return Message(SUGGESTION, "Did you mean `{name}`?", name=found) if found else otherwise
