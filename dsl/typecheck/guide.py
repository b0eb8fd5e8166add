"""Checks the players' guide. Each of its steps becomes one expression: the list of what it says."""

from functools import reduce

from .. import terms as t
from ..amendments import AmendedRules
from ..rulebook import Rulebook
from ..step_order import DraftStep
from ..support.errors import InputError, Span, did_you_mean
from ..syntax import nodes as s
from ..types import TEXT
from .expressions import ExpressionChecker, Names
from .reuse import Reuse
from .scope import Scope


def check_guide(book: Rulebook, reuse: Reuse) -> None:
    def check(step: DraftStep) -> t.Term:
        return ExpressionChecker(Names(book), Scope()).typed(_said(step.body, step.span), TEXT.listed)

    for section in book.amended.guide:
        for step in section.steps:
            try:
                if not step.repealed and all(_is_in_force(book.amended, each) for each in step.about):
                    book.guide.append(t.GuideLine(section, step, reuse.guide_line(step, check)))
            except InputError as failure:
                book.report(failure)


def _is_in_force(amended: AmendedRules, path: s.Path) -> bool:
    (rule, *_), rest = amended.find(path)
    is_gone = rule.repealed or rule.origin in amended.repealed_packets
    if is_gone or not rest:
        return not is_gone
    steps = {step.name: step for step in rule.steps}
    # The steps of a repealed packet leave no trace, so then a name that is missing may be no mistake.
    if (name := rest[0].text) not in steps and not amended.repealed_packets:
        template, advice = "`{rule}` has no step `{name}`.", did_you_mean(name, steps)
        raise InputError("unknown_step", template, rule=rule.name, name=name, at=path.span, advice=advice)
    return name in steps and not steps[name].repealed


def _said(block: s.Block, span: Span) -> s.Expression:
    lists = [*map(_said_by, block)] or [s.Operation("list", (), span)]
    return reduce(lambda left, right: s.Operation("+", (left, right), span), lists)


def _said_by(line: s.Statement) -> s.Expression:
    match line:
        case s.Clause("say", text, span, audience=None):
            return s.Operation("list", (text,), span)
        case s.If(condition, then, otherwise, span):
            return s.Operation("if", (condition, _said(then, span), _said(otherwise, span)), span)
        case s.For(loop, body, span):
            text = s.Name(" ", span)  # No author can write this name.
            return s.Gather(text, (loop, s.Loop(text, _said(body, span), None)), (), span)
        case s.Step(name=None):
            return _said(line.body, line.span)
        case _:
            template = "The guide holds only `say` to the whole table, `if` and `for`."
            raise InputError("misplaced_statement", template, at=line.span)
