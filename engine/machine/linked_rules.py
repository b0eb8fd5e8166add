"""A compiled rule set, bound to the things of one campaign."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple, TypeAlias

from ...dsl import terms as t
from ...dsl.support.errors import RiskctlError, RuleError
from ...dsl.terms import UNIVERSAL, Rule
from ...dsl.types import PLAYER
from ..compiler.program import Compiled, Program
from .builtins import BUILTINS
from .things import Value

Arguments: TypeAlias = tuple[Value, ...]
# Which of a question's answers is given, and its arguments.
Reply: TypeAlias = tuple[int, Arguments]
# Rules in motion. They yield each question, and are sent its reply.
Effect: TypeAlias = Generator[Any, Any, None]
Memo: TypeAlias = dict[Value, Value]
Function: TypeAlias = Callable[..., Any]


class Verb(NamedTuple):
    """An action or an answer. Each function ends with the player, the context and any arguments."""

    rule: Rule
    gate: Callable[..., Arguments | None]
    check: Callable[..., Arguments | None]
    list: Callable[..., Iterator[Arguments]]


class LinkedRules:
    def __init__(
        self,
        program: Program,
        helpers_by_name: dict[str, object],
        find: Callable[[Value], Value],
        is_fast: bool,
    ) -> None:
        """`find` gives the campaign's own thing for a `Named`, and its things for an `Every`."""
        self.program = program
        self._find = find
        self._names: dict[str, Any] = {"__builtins__": BUILTINS, "PROGRAM": program, **helpers_by_name}
        self._names |= program.module.constants
        exec(program.fast_code if is_fast else program.module.code, self._names)
        self._things = {
            name: constant
            for name, constant in program.module.constants.items()
            if isinstance(constant, t.Named | t.Every)
        }

        book, analysis = program.book, program.analysis
        # A value's results by its arguments. A write drops those that it may have changed.
        self._memos: dict[Rule, Memo] = {
            rule: self._names.setdefault(f"memo_{program.numbers[rule]}", {}) for rule in analysis.remembered
        }
        self._changing_memos = [memo for rule, memo in self._memos.items() if not analysis.is_constant(rule)]
        self.runs = self._all("run")
        self.untils = {phase.name: until for phase, until in self._all("until").items()}
        self.starts = self._all("start")
        self.adjusters = self._all("adjust")
        self.sweeps = self._all("sweep")
        self.replies = self._all("reply")  # By a question's first answer.
        self.verbs = {
            rule: Verb(rule, *(self.function(job, rule) for job in ("gate", "check", "list")))
            for rule in (*book.rules.values(), *book.answers)
            if rule.actor
        }
        self.scored_actions = {
            phase: [(at_best, rule, rule.name, self.function("best", rule)) for at_best, rule in liked]
            for phase, liked in program.scored_by_phase.items()
        }
        self.by_name = {name: self.runs[rule] for name, rule in book.rules.items() if rule in self.runs}

        # What each invariant must look at again: the things marked, or with the mark `...`, all.
        self._marked = {
            rule: self._names.setdefault(f"marked_{program.numbers[rule]}", {})
            for rule in book.of_form("always")
        }
        self.verify: Callable[[], None] = self._names["verify"]
        # By slot: all that a write from outside the compiled rules must clear and mark.
        self.watched: dict[str, tuple[list[Memo], list[Memo]]] = {}
        for attribute in (*UNIVERSAL.values(), *book.every_attribute()):
            readers = analysis.readers(attribute)
            memos = [self._memos[rule] for rule in readers if rule in self._memos]
            marks = [self._marked[rule] for rule in readers if rule in self._marked]
            if memos or marks or attribute.draft is None:
                self.watched[attribute.slot] = memos, marks

    def _all(self, job: str) -> dict[Rule, Function]:
        return {rule: function for rule in self.program.numbers if (function := self.optional(job, rule))}

    def function(self, job: str, rule: Rule) -> Function:
        return self._names[f"{job}_{self.program.numbers[rule]}"]

    def optional(self, job: str, rule: Rule) -> Function | None:
        return self._names.get(f"{job}_{self.program.numbers.get(rule)}")

    def bind(self) -> None:
        """Takes up the things and seats as they now are."""
        for name, term in self._things.items():
            before, self._names[name] = self._names[name], self._find(term)
            if term.kind != PLAYER.name and before != self._names[name]:
                for memo in self._memos.values():
                    memo.clear()
        # A thing that the rules name never changes. The players do, and a kind can grow.
        self._things = {
            name: term
            for name, term in self._things.items()
            if term.kind == PLAYER.name or isinstance(term, t.Every)
        }
        for marked in self._marked.values():
            marked[...] = True
        self.forget()

    def forget(self) -> None:
        for memo in self._changing_memos:
            memo.clear()

    def run(self, expression: Compiled) -> Value:
        for name, constant in expression.constants.items():
            self._names[name] = self._find(constant) if isinstance(constant, t.Named | t.Every) else constant
        exec(expression.code, self._names)
        return self._names["expression"]()

    def explained(self, error: Exception) -> RiskctlError:
        """An error out of the compiled rules, as a fault at the step that was running."""
        stack = list(self.program.stack(error.__traceback__))
        if isinstance(error, RiskctlError):
            fault = error
        elif isinstance(error, AttributeError) and error.obj is None:
            word = (error.name or "").rpartition("__")[2]
            fault = RuleError(
                "attribute_of_none",
                "This asks for the `{word}` of none.",
                word=word,
                advice="Test it with `!= none` first.",
            )
        elif isinstance(error, TypeError) and "NoneType" in str(error):
            fault = RuleError(
                "value_is_none", "This needs a value, but gets none.", advice="Test it with `!= none` first."
            )
        elif isinstance(error, ZeroDivisionError):
            fault = RuleError("division_by_zero", "This divides by zero.")
        elif isinstance(error, RecursionError | OverflowError):
            fault = RuleError("too_deep_or_large", "The rules here go too deep or grow too large.")
        else:
            raise error
        if isinstance(fault, RuleError) and stack and not fault.problems[0].span:
            running = " -> ".join(dict.fromkeys(origin.rule for origin in stack))
            fault.at(stack[-1].span).noting(f"The rules running were: {running}.")
        return fault
