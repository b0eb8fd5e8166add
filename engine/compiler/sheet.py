"""The sheet on which Python is written. Each line remembers the step that it came from."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.problems import Span
from ...dsl.rulebook import Rule
from .analysis import Analysis


class Origin(NamedTuple):
    rule: str = ""
    span: Span | None = None


class Sheet:
    def __init__(self, analysis: Analysis, numbers: dict[Rule, int], traced: bool, prefix: str = "k") -> None:
        self.analysis = analysis
        self.numbers = numbers
        self.traced = traced
        self.prefix = prefix
        self.lines: list[str] = []
        self.origins: list[Origin] = []
        self.constants: dict[str, object] = {}
        self.origin = Origin()
        self._locals: dict[t.Local, str] = {}
        self._things: dict[t.Named | t.Every, str] = {}
        self._margin = ""

    def line(self, *codes: str) -> None:
        for code in codes:
            self.lines.append(self._margin + code)
            self.origins.append(self.origin)

    @contextmanager
    def block(self, heading: str) -> Generator[None]:
        self.line(heading + ":")
        before, margin = len(self.lines), self._margin
        self._margin += " "
        yield
        if len(self.lines) == before:
            self.line("pass")
        self._margin = margin

    @contextmanager
    def function(self, job: str, rule: Rule, *parameters: str) -> Generator[None]:
        self.origin = Origin(rule.name, rule.span)
        with self.block(f"def {self.name(job, rule)}({', '.join(parameters)})"):
            yield

    def name(self, job: str, rule: Rule) -> str:
        return f"{job}_{self.numbers[rule]}"

    def local(self, local: t.Local) -> str:
        return self._locals.setdefault(local, f"v{len(self._locals)}")

    def locals(self, locals: list[t.Local] | tuple[t.Local, ...]) -> list[str]:
        return [self.local(local) for local in locals]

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
