"""Checks that need every rule at once."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from operator import attrgetter

from .. import terms as t
from ..functions import CHOICES_OF_LISTS
from ..rulebook import Rulebook
from ..support.errors import Problem, Span
from ..support.messages import Message
from ..terms import Attribute, Clause, Rule, kept_on_rule
from ..types import FLAG, NUMBER

_BY_POSITION = ("item", "first", "first_few", "last", "==", "!=")


def check_whole(book: Rulebook, new: list[Rule]) -> None:
    """Only the `new` rules can be at fault. The others were sound, and use none of these."""
    broken = [problem.span for problem in book.problems if problem.span]
    if not any(problem.code == "circular_rule" for problem in book.problems):
        _find_circle(book, [rule for rule in new if rule.form != "answer"])
    for rule in (rule for rule in new if rule.form in ("action", "answer")):
        # A guard with a problem of its own may be the one that gives the range.
        if not rule.repealed and not any(_is_in(rule, span) for span in broken):
            book.problems += _boundless(rule)
        for local in (each for each in rule.locals if each.type.depth and not book.problems):
            local.is_ordered = _minds_order(rule, local, set())


def _minds_order(rule: Rule, items: t.Local, seen: set[t.Local]) -> bool:
    """Whether a rule, or one that it hands a list to, tells that list's orders apart."""
    seen.add(items)
    for part in rule.all_parts:
        match part:
            case t.Apply(function, lists) if function in _BY_POSITION and any(
                _has(it, items) for it in lists
            ):
                return True
            case t.Apply("in", (chosen, t.Apply("paths"))) if chosen is items:
                return True
            case t.Write(_, attribute, value) if attribute.type.depth and _is_put_on_top(value, items):
                return True
            case t.Compute(called, given) | t.Can(called, given) | t.Run(called, given):
                handed = (
                    local for local, each in zip(called.locals, given, strict=False) if _has(each, items)
                )
                if any(local not in seen and _minds_order(called, local, seen) for local in handed):
                    return True
            case _:
                pass
    return False


def _has(term: t.Term, items: t.Local) -> bool:
    """Whether a list keeps the order of `items`."""
    match term:
        case t.Gather(_, loops, ()):
            return _has(loops[0].source, items)
        case t.Apply(_, arguments, type) if type.depth:
            return any(_has(each, items) for each in arguments)
        case _:
            return term is items


def _is_put_on_top(value: t.Term, items: t.Local) -> bool:
    return value is items or (
        isinstance(value, t.Apply) and value.function == "join" and _has(value.arguments[0], items)
    )


def _is_in(rule: Rule, span: Span) -> bool:
    parts = [rule.draft.declared.span, *(step.span for step in rule.draft.steps)] if rule.draft else []
    return any(part.source is span.source and part.start <= span.start < part.end for part in parts)


def _boundless(rule: Rule) -> Iterator[Problem]:
    """Legal moves are listed, so each number and each list of a move must come from somewhere."""
    for index, written in enumerate(rule.draft.parameters if rule.draft else ()):
        local, *later = rule.locals[index:]
        # For each guard that lists its candidates: the later parameters that the guard waits for.
        awaited = [
            [each for each in later if each in t.free_locals((clause.value, clause.message))]
            for clause in rule.clauses_of("require")
            if candidates_of(clause, local)
        ]
        if [] in awaited or not (local.type.depth or local.type == NUMBER):
            continue
        if awaited:
            other = awaited[0][-1].name
            yield Problem(
                Message(
                    "range_needs_later",
                    "The guard that says what `{name}` may be uses `{other}`, which comes later.",
                    name=local.name,
                    other=other,
                ),
                written.name.span,
                (f"Put `{other}` before `{local.name}`.",),
            )
        elif local.type.depth:
            yield Problem(
                Message("unbounded_list", "Which lists may `{name}` be?", name=local.name),
                written.name.span,
                (f"Write `{local.name} in subsets(LIST, 2)`, or `subsets(LIST, 1 .. 3)`.",),
            )
        else:
            advice = f"Write `{local.name} in 1 .. 10`, or `require {local.name} in 1 .. 10`."
            yield Problem(
                Message("unbounded_number", "Which numbers may `{name}` be?", name=local.name),
                written.name.span,
                (advice,),
            )


def candidates_of(clause: Clause, local: t.Local) -> t.Term | None:
    """The list that a guard such as `x in LIST` or `x == ONE` lets `local` come from."""
    match clause.value:
        case t.Apply("in" | "==" as test, (left, right)) if left is local and clause.when is None:
            if local in t.free_locals(right):
                return None
            if test == "==":
                return t.Apply("list", (right,), local.type.listed)
            if isinstance(right, t.Apply) and right.function in CHOICES_OF_LISTS:
                return t.Apply("listed", (right, t.Constant(local.is_ordered, FLAG)), right.type)
            return right
        case _:
            return None


def starting_order(book: Rulebook) -> list[Attribute]:
    """The attributes, each after those that its starting value reads."""
    return sorted(book.every_attribute(), key=attrgetter("height"))


@kept_on_rule
def dependencies_of(rule: Rule) -> list[Rule]:
    """What must be worked out first: for a value, all of it; for an action, its guards."""
    if rule.form == "value":
        parts = rule.parts
    elif rule.form == "action":
        parts = list(
            t.walk([[(each.when, each.value) for each in rule.clauses_of("require")], rule.parameters])
        )
    else:
        parts = list(t.walk(rule.start))
    rules = [part.rule for part in parts if isinstance(part, t.Compute | t.Can)]
    return rules + [part.attribute for part in parts if isinstance(part, t.Read)]


def _find_circle(book: Rulebook, new: list[Rule]) -> None:
    """If there is none, it gives each rule its height."""
    try:
        for rule in TopologicalSorter({rule: dependencies_of(rule) for rule in new}).static_order():
            rule.height = max((each.height + 1 for each in dependencies_of(rule)), default=0)
    except CycleError as error:
        circle: list[Rule] = error.args[1][::-1]
        # Blame the step that closed the circle: a packet's, if there is one.
        blamed = [
            (bool(step.site.author), rule, step.site.step.span)
            for rule in circle
            for step in rule.steps
            if any(isinstance(part, t.Compute) and part.rule in circle for part in t.walk(step.body))
        ]
        _, rule, span = max(blamed, key=lambda each: each[0], default=(False, circle[0], circle[0].span))
        names = " -> ".join(each.name for each in circle)
        advice = "Within its own steps, a value so far is called `result`."
        book.problems.append(
            Problem(
                Message("circular_rule", "`{rule}` depends on itself.", rule=rule.name), span, (names, advice)
            )
        )
