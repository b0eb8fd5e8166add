"""Listens to traced rules: how each value was worked out, and every rule that fires, in its order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ...dsl.rulebook import GAME
from ...dsl.support.errors import Span
from ...dsl.terms import Attribute, Clause, Rule, Site
from ..game.commands import written
from ..game.game import Game
from ..machine.things import Thing, Value
from ..views.citations import author, cited

_LONGEST_LIST = 6


@dataclass
class _Running:
    """An event, action or phase. It is held back until one of its steps fires."""

    rule: Rule
    held_back: list[str]
    is_shown: bool = False
    last: Site | None = None
    told: set[str] = field(default_factory=set[str])


class Trace:
    """Give `hear` to a traced game's runtime. With `discreet`, sealed packets are left out."""

    def __init__(self, game: Game, discreet: bool = False) -> None:
        self.game = game
        self.discreet = discreet
        self._lines: list[str] = []
        self._running: list[_Running] = []
        self._log = EvaluationLog()
        self._told: set[str] = set()
        self._opened = game.opened
        self._replier = ""  # Whose answer comes next, if several were asked.

    def take(self) -> list[str]:
        """The lines since the last time."""
        self._tell_values()
        self._tell_openings()
        lines, self._lines, self._told = self._lines, [], set()
        return lines

    def hear(self, what: str, subject: Value, detail: Value) -> None:
        is_value = self._log.open or (what == "entered" and subject.form == "value")
        if is_value:
            return self._log.hear(what, subject, detail)
        if what == "passed" and subject.site.rule in self._invariants():
            self._log.take()
        self._tell_values()
        if what == "entered":
            self._tell_openings()
            self._enter(subject, detail)
        elif what == "left" and self._running:
            self._running.pop()
        elif what == "answered":
            self._answer(subject, detail)
        elif what == "replied":
            self._replier = f" by {written(detail)}"
        elif what == "expired":
            self._expire(subject, detail)
        elif what == "fired":
            self._fire(subject)
        elif what == "refused" and detail:
            self._refuse(subject)
        return None

    def _tell_openings(self) -> None:
        for name in self.game.opened[len(self._opened) :]:
            self._write([f"packet {name} opens  {cited(self.game.box.packets[name].span)}"])
        self._opened = self.game.opened

    def _invariants(self) -> list[str]:
        return [rule.name for rule in self.game.book.of_form("always")]

    def _enter(self, rule: Rule, arguments: tuple[Value, ...]) -> None:
        heading = self._cite(f"{rule.form} {call(rule, arguments)}", rule.span)
        self._running.append(_Running(rule, ["  " * len(self._running) + line for line in heading]))
        if rule.form == "action":
            self._show_running()

    def _answer(self, answer: Rule, arguments: tuple[Value, ...]) -> None:
        self._write(self._cite(f"answer {call(answer, arguments)}{self._replier}", answer.span))
        self._replier = ""
        if self._running:
            self._running[-1].last = None  # The same step may fire again for the next player.

    def _expire(self, attribute: Attribute, thing: Thing) -> None:
        name = attribute.word if attribute.holder == GAME else f"{written(thing)}.{attribute.word}"
        now = brief(getattr(thing, attribute.slot))
        self._write(self._cite(f"a change of {name} ends, which makes it {now}", attribute.span))

    def _fire(self, site: Site) -> None:
        running = self._running[-1] if self._running else None
        if running is None or running.last != site:
            self._write(self._cite(str(site), site.step.span))
        if running:
            running.last = site

    def _refuse(self, guard: Clause) -> None:
        self._write(self._cite(f"{guard.site} refuses", guard.span))

    def _tell_values(self) -> None:
        """The values that a step asked for, and any deeper one that a step of its own changed."""
        running = self._running[-1] if self._running else None
        told = running.told if running else self._told
        for used in self._log.take():
            for evaluation in used.within() if isinstance(used, Evaluation) else ():
                is_wanted = evaluation.changes or (running and evaluation is used)
                if is_wanted and str(evaluation) not in told:
                    told.add(str(evaluation))
                    self._write(self._value(evaluation), may_wait=True)

    def _value(self, evaluation: Evaluation) -> list[str]:
        heading = self._cite(str(evaluation), evaluation.rule.span)
        steps = [
            line
            for site, _, _, result, _ in evaluation.changes
            if site and heading
            for line in self._cite(f"  {site} makes it {brief(result)}", site.step.span)
        ]
        return heading + steps

    def _cite(self, text: str, span: Span | None) -> list[str]:
        if span is None:
            return [text]
        packet = author(self.game.book.amended, span)
        if self.discreet and packet not in (None, *self.game.opened):
            return []
        return [f"{text}  {cited(span, packet)}"]

    def _write(self, lines: list[str], may_wait: bool = False) -> None:
        lines = ["  " * len(self._running) + line for line in lines]
        if may_wait and self._running and not self._running[-1].is_shown:
            self._running[-1].held_back += lines
        elif lines:
            self._show_running()
            self._lines += lines

    def _show_running(self) -> None:
        for running in self._running:
            self._lines += running.held_back
            running.held_back, running.is_shown = [], True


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
