"""Listens to traced rules, and keeps how each value was worked out and each guard was judged."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ...dsl.terms import Clause, Rule, Site
from ..game.commands import written
from ..machine.things import Value

_LONGEST_LIST = 6


class Judged(NamedTuple):
    guard: Clause
    held: bool


class StepResult(NamedTuple):
    """The start of a value, or with a `site`, one of its steps."""

    site: Site | None
    fired: bool
    changed: bool
    result: Value
    used: list[Used]


@dataclass(eq=False)
class Evaluation:
    rule: Rule
    arguments: tuple[Value, ...]
    steps: list[StepResult] = field(default_factory=list[StepResult])
    result: Value = None
    firing: bool = False

    def __str__(self) -> str:
        return f"{call(self.rule, self.arguments)} = {brief(self.result)}"

    @property
    def changes(self) -> list[StepResult]:
        return [step for step in self.steps if step.changed]

    def within(self) -> Iterator[Evaluation]:
        """All the values that this one used, directly or not, and then itself."""
        for step in self.steps:
            for used in step.used:
                if isinstance(used, Evaluation):
                    yield from used.within()
        yield self


Used: TypeAlias = Evaluation | Judged


class EvaluationLog:
    """Give `hear` to the runtime. `take` then gives what was worked out, outside any other value."""

    def __init__(self) -> None:
        self.open: list[Evaluation] = []
        self._used: list[list[Used]] = [[]]

    def take(self) -> list[Used]:
        used, self._used[-1] = self._used[-1], []
        return used

    def hear(self, what: str, subject: Value, detail: Value) -> None:
        if what in ("passed", "refused"):
            self._used[-1].append(Judged(subject, what == "passed"))
        elif what == "entered" and subject.form == "value":
            self.open.append(Evaluation(subject, detail))
            self._used.append([])
        elif self.open:
            self._go_on(self.open[-1], what, subject, detail)

    def _go_on(self, evaluation: Evaluation, what: str, subject: Value, detail: Value) -> None:
        if what == "fired":
            evaluation.firing = True
        elif what in ("started", "gave"):
            self._add_step(evaluation, subject if what == "gave" else None, detail)
        elif what == "left" and subject is evaluation.rule:
            if evaluation.firing:  # A `stop` has cut its step short.
                self._add_step(evaluation, evaluation.rule.steps[len(evaluation.steps) - 1].site, detail)
            self._used.pop()
            self._used[-1].append(self.open.pop())

    def _add_step(self, evaluation: Evaluation, site: Site | None, result: Value) -> None:
        changed = site is not None and result != evaluation.result
        evaluation.steps.append(StepResult(site, evaluation.firing, changed, result, self.take()))
        evaluation.result, evaluation.firing = result, False


def call(rule: Rule, arguments: Sequence[Value]) -> str:
    return f"{rule.name}({', '.join(map(brief, arguments))})" if arguments else rule.name


def brief(value: Value) -> str:
    """A value as a transcript spells it, with a long list cut short."""
    match value:
        case (*items,) if len(items) > _LONGEST_LIST:
            shown = _LONGEST_LIST // 2
            return f"[{', '.join(map(written, items[:shown]))} and {len(items) - shown} more]"
        case _:
            return written(value)
