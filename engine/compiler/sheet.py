"""The sheet on which Python is written. Each line remembers the step that it came from."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.problems import Span
from ...dsl.rulebook import Rule
from .analysis import Analysis


class Origin(NamedTuple):
    rule: str = ""
    span: Span | None = None


class Line(NamedTuple):
    depth: int
    code: str
    origin: Origin


class Draft(NamedTuple):
    """An expression, and the lines that must run before it, not yet on the sheet."""

    lines: list[Line]
    code: str


class Sheet:
    def __init__(self, analysis: Analysis, numbers: dict[Rule, int], traced: bool, prefix: str = "k") -> None:
        self.analysis = analysis
        self.numbers = numbers
        self.traced = traced
        self.prefix = prefix
        self.lines: list[Line] = []
        self.constants: dict[str, object] = {}
        self.origin = Origin()
        self._locals: dict[t.Local, str] = {}
        self._things: dict[t.Named | t.Every, str] = {}
        self._spares = count()
        self._depth = 0

    @property
    def text(self) -> str:
        return "\n".join(" " * line.depth + line.code for line in self.lines)

    def line(self, *codes: str) -> None:
        self.lines += [Line(self._depth, code, self.origin) for code in codes]

    @contextmanager
    def block(self, heading: str) -> Generator[None]:
        self.line(heading + ":")
        before = len(self.lines)
        self._depth += 1
        yield
        if len(self.lines) == before:
            self.line("pass")
        self._depth -= 1

    @contextmanager
    def function(self, job: str, rule: Rule, *parameters: str) -> Generator[None]:
        self.origin = Origin(rule.name, rule.span)
        with self.block(f"def {self.name(job, rule)}({', '.join(parameters)})"):
            yield

    def draft(self, write: Callable[[], str]) -> Draft:
        kept = self.lines, self._depth
        self.lines, self._depth = [], 0
        code = write()
        draft = Draft(self.lines, code)
        self.lines, self._depth = kept
        return draft

    def fair_copy(self, draft: Draft) -> str:
        self.lines += [Line(depth + self._depth, code, origin) for depth, code, origin in draft.lines]
        return draft.code

    def spare(self, code: str) -> str:
        """A new variable that holds this."""
        name = f"s{next(self._spares)}"
        self.line(f"{name} = {code}")
        return name

    def atom(self, code: str) -> str:
        """Code that may be repeated at no cost."""
        return code if code.isidentifier() or code.isdigit() else self.spare(code)

    def spend(self, steps: int | str) -> None:
        self.line(f"R.fuel -= {steps}", "if R.fuel < 0: exhausted()")

    def name(self, job: str, rule: Rule) -> str:
        return f"{job}_{self.numbers[rule]}"

    def local(self, local: t.Local) -> str:
        return self._locals.setdefault(local, f"v{len(self._locals)}")

    def locals(self, locals: Sequence[t.Local]) -> list[str]:
        return [self.local(local) for local in locals]

    @contextmanager
    def renaming(self, names: dict[t.Local, str]) -> Generator[None]:
        """While a value is written in place, its parameters are its caller's variables."""
        before = {local: self.local(local) for local in names}
        self._locals |= names
        yield
        self._locals |= before

    def constant(self, value: object) -> str:
        if value is None or isinstance(value, int):
            return repr(value)
        name = f"{self.prefix}{len(self.constants)}"
        self.constants[name] = value
        return name

    def thing(self, term: t.Named | t.Every) -> str:
        """A name for a thing, or for all of a kind. Each game binds it to its own."""
        if term not in self._things:
            self._things[term] = self.constant(term)
        return self._things[term]

    def remembers(self, rule: Rule) -> bool:
        return not self.traced and rule in self.analysis.remembered

    def trace(self, what: str, subject: object, detail: str = "None") -> None:
        if self.traced:
            self.line(f"R.trace({what!r}, {self.constant(subject)}, {detail})")


def packed(codes: list[str]) -> str:
    """A tuple, however many items it has."""
    return f"({''.join(code + ', ' for code in codes)})"


def weight(span: Span) -> int:
    """The steps that one pass through a stretch of rules costs, so that a long loop is no bargain."""
    return 1 + (span.end - span.start) // 200
