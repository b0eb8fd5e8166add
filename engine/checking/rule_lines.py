"""A rule as the row of its lines, for the checks that ask what comes before and after one."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.amendments import OPENING
from ...dsl.functions import DRAWS
from ...dsl.rulebook import Rulebook
from ...dsl.support.graphs import reachable
from ...dsl.terms import Rule, Site

# The events that the course of a game sets off by itself.
_FLOW_EVENTS = (
    *("game_start", "setup_end", "round_start", "turn_start"),
    *("turn_end", "round_end", "victory_check", "game_end", "epilogue"),
)


class RuleLine(NamedTuple):
    statement: t.Statement
    rule: Rule  # For a line of an answer, the rule that asks.
    site: Site
    tests: tuple[t.Term, ...]  # All hold when it runs.
    loops: tuple[t.For | t.While, ...]

    @property
    def terms(self) -> list[object]:
        """All that the statement itself works out, without the blocks under it."""
        match self.statement:
            case t.Bind(_, value) | t.Do(value) | t.If(value) | t.While(value):
                parts: object = value
            case t.Say(text, _, audience):
                parts = text, audience
            case t.Write(holder, _, value, _, duration):
                parts = holder, value, duration
            case t.Run(_, arguments, actor):
                parts = arguments, actor
            case t.For(loop):
                parts = loop.source, loop.condition
            case t.Ask(player, prompt, answers, _, each):
                parts = player, prompt, each, [(answer.clauses, answer.parameters) for answer in answers]
            case _:
                parts = ()
        return list(t.walk(parts))


@t.kept_on_rule
def lines_of(rule: Rule) -> list[RuleLine]:
    """In the order in which they are written, with each answer's lines where it is asked for."""

    def within(block: t.Block, outer: RuleLine) -> Iterator[RuleLine]:
        for statement in block:
            line = outer._replace(statement=statement)
            yield line
            match statement:
                case t.If(condition, then, otherwise):
                    yield from within(then, line._replace(tests=(*line.tests, condition)))
                    opposite = t.Apply("not", (condition,), condition.type)
                    yield from within(otherwise, line._replace(tests=(*line.tests, opposite)))
                case t.For(t.Loop(condition=condition), body) | t.While(condition, body):
                    tests = (*line.tests, condition) if condition else line.tests
                    yield from within(body, line._replace(tests=tests, loops=(*line.loops, statement)))
                case t.Ask(answers=answers, each=each, span=span):
                    if each:  # The answers of several players run one after another, as in a loop.
                        line = line._replace(loops=(*line.loops, t.For(each, (), span)))
                    for site, body in (step for answer in answers for step in answer.steps):
                        yield from within(body, line._replace(site=site))
                case _:
                    pass

    return [line for site, body in rule.steps for line in within(body, RuleLine(body[0], rule, site, (), ()))]


@lru_cache(maxsize=8)
def all_lines(book: Rulebook) -> dict[Rule, list[RuleLine]]:
    return {rule: lines_of(rule) for rule in book.every_rule() if rule.form != "answer"}


def lines_by(book: Rulebook, author: str | None) -> list[RuleLine]:
    """Those of one packet, or with no `author`, of the rule set."""
    return [line for lines in all_lines(book).values() for line in lines if line.site.author == author]


def attributes_changed(line: RuleLine) -> list[Rule]:
    """What a line writes, or draws from."""
    drawn = [part.arguments[0] for part in line.terms if isinstance(part, t.Apply) and part.function in DRAWS]
    return [each.attribute for each in (line.statement, *drawn) if isinstance(each, t.Write | t.Read)]


def lines_run_by(book: Rulebook, first: Iterable[Rule] | None = None) -> list[RuleLine]:
    return [line for rule in running(book, first) for line in all_lines(book)[rule]]


def running(book: Rulebook, first: Iterable[Rule] | None = None) -> list[Rule]:
    """The `first` rules and all that they may set off. By default, all that can ever run."""
    lines = all_lines(book)
    if first is None:
        first = [rule for rule in lines if rule.form != "event" or _runs_by_itself(rule)]
    found = reachable(first, lambda rule: () if rule.repealed else set_off_by(lines[rule]))
    return [rule for rule in found if not rule.repealed]


def set_off_by(lines: Iterable[RuleLine]) -> list[Rule]:
    return [line.statement.rule for line in lines if isinstance(line.statement, t.Run)]


def _runs_by_itself(event: Rule) -> bool:
    return event.name == OPENING or (event.name in _FLOW_EVENTS and event.origin is None)
