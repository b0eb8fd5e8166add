"""Finds steps that never run because an earlier step of their rule always stops first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import groupby

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import Problem
from ...dsl.support.messages import Message
from ...dsl.terms import Site
from ...dsl.types import FLAG
from ..compiler.analysis import Analysis
from .conditions import can_hold
from .statement_order import StatementRow, all_lines, attributes_changed, warning

_MOST_STOPS = 4  # With more, there are too many cases to try.


def dead_steps(book: Rulebook) -> Iterator[tuple[Site, Problem]]:
    """The first such step of each packet in each rule, if the `stop` is not the packet's own."""
    analysis = Analysis(book)
    for rule, lines in all_lines(book).items():
        if not any(isinstance(line.statement, t.Stop) for line in lines):
            continue
        told: set[str | None] = {None}
        start = 0
        for site, members in groupby(lines, lambda line: line.site):
            step = list(members)
            if site.author not in told and site.rule == rule.name:
                stops = _lasting_stops(lines[:start], analysis)
                others = [each for each in stops if each.site.author != site.author]
                if others and _never_runs(step, stops):
                    told.add(site.author)
                    yield site, _problem(site, others[0])
            start += len(step)


def _lasting_stops(earlier: list[StatementRow], analysis: Analysis) -> list[StatementRow]:
    """The stops whose conditions must still be false after all these lines. The surest come first."""
    stops = [
        line
        for index, line in enumerate(earlier)
        if isinstance(line.statement, t.Stop) and not line.loops and line.site.rule == line.rule.name
        if not any(_may_change(each, line.tests, analysis) for each in earlier[index + 1 :])
    ]
    return sorted(stops, key=lambda line: len(line.tests))[:_MOST_STOPS]


def _may_change(line: StatementRow, tests: tuple[t.Term, ...], analysis: Analysis) -> bool:
    reads = analysis.reads(tests)
    match line.statement:
        case t.Bind(local) if local in t.free_locals(tests):
            return True
        case t.Run() | t.Do():
            return bool(reads)
        case _:
            return any(each in reads for each in attributes_changed(line))


def _never_runs(step: list[StatementRow], stops: list[StatementRow]) -> bool:
    got_past = [t.Apply("not", (_all_of(stop.tests),), FLAG) for stop in stops]
    doing = [line for line in step if not isinstance(line.statement, t.If | t.For | t.While)]
    return bool(doing) and all(not can_hold(_all_of((*got_past, *line.tests))) for line in doing)


def _all_of(tests: tuple[t.Term, ...]) -> t.Term:
    start: t.Term = t.Constant(True, FLAG)
    return reduce(lambda left, right: t.Apply("and", (left, right), FLAG), tests, start)


def _problem(site: Site, stop: StatementRow) -> Problem:
    message = Message(
        "dead_step",
        "The step `{step}` never runs, because `{earlier}` stops before it.",
        step=str(site),
        earlier=str(stop.site),
    )
    advice = f"Put the step first, with `on {site.rule} before {stop.site.step.name}`, or stop less often."
    return warning(message, site.step.span, f"The `stop` is at {stop.statement.span}.", advice)
