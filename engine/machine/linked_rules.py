"""A compiled rule set, bound to the things of one campaign."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from functools import cached_property, partial
from types import TracebackType
from typing import Any, TypeAlias, TypeVar

from ...dsl import terms as t
from ...dsl.rulebook import OVER
from ...dsl.support.cache import Recent
from ...dsl.support.errors import RiskctlError, RuleError
from ...dsl.terms import UNIVERSAL, Rule
from ...dsl.types import PLAYER
from ..compiler.code_writer import Origin, identifier
from ..compiler.functions import Compiled
from ..compiler.program import Program
from .builtins import BUILTINS
from .things import Value

Arguments: TypeAlias = tuple[Value, ...]
# Which of a question's answers is given, and its arguments.
Reply: TypeAlias = tuple[int, Arguments]
# Rules in motion. They yield each question, and are sent its reply.
Effect: TypeAlias = Generator[Any, Any, None]
Memo: TypeAlias = dict[Value, Value]
Function: TypeAlias = Callable[..., Any]
_K = TypeVar("_K")
_V = TypeVar("_V")


class Verb:
    """An action or an answer. Each function takes the player, the context and any arguments."""

    def __init__(self, machine: LinkedRules, rule: Rule) -> None:
        self._machine = machine
        self.rule = rule

    @cached_property
    def gate(self) -> Callable[..., Arguments | None]:
        return self._machine.function("gate", self.rule)

    @cached_property
    def check(self) -> Callable[..., Arguments | None]:
        return self._machine.function("check", self.rule)

    @cached_property
    def list(self) -> Callable[..., Iterator[Arguments]]:
        return self._machine.function("list", self.rule)


class _OnDemand(dict[_K, _V]):
    def __init__(self, make: Callable[[_K], _V]) -> None:
        self._make = make

    def __missing__(self, key: _K) -> _V:
        return self.setdefault(key, self._make(key))


class Namespace:
    """The globals of a world's compiled rules. Its rule sets share them, so that code stays specialised."""

    def __init__(self, helpers: dict[str, object], find: Callable[[Value], Value], is_fast: bool) -> None:
        """`find` gives the campaign's own thing for a `Named`, and its things for an `Every`."""
        self.names: dict[str, Any] = {"__builtins__": BUILTINS, **helpers}
        self.find = find
        self.is_fast = is_fast
        self.in_force: LinkedRules | None = None
        self._defined: Recent[Function] = Recent(2_000)

    def define(self, compiled: Compiled) -> Function:
        def make() -> Function:
            made: dict[str, Function] = {}
            exec(compiled.code(), self.names, made)
            return made[compiled.name]

        return self._defined.get(compiled.text, make=make)


class LinkedRules:
    """It links each function when that is first called. Call `bind` to put it in force."""

    def __init__(self, program: Program, namespace: Namespace) -> None:
        self.program = program
        self._namespace = namespace
        self._compiled: dict[str, Compiled] = {}  # Those that are linked, by name.
        self._things: dict[str, t.Named | t.Every] = {}  # Those that may change.

        book, analysis = program.book, program.analysis
        # For a value: its results by its arguments. A write drops those that it may have changed.
        # For an invariant: the things that it must look at again, or with the mark `...`, all.
        memos: dict[Rule, Memo] = {rule: {} for rule in analysis.watchers}
        self._names: dict[str, Any] = {identifier("memo", *rule.key): memo for rule, memo in memos.items()}
        self._memos = [memo for rule, memo in memos.items() if rule.result]
        self._marks = [memo for rule, memo in memos.items() if not rule.result]
        self._changing = [
            memo for rule, memo in memos.items() if rule.result and not analysis.is_constant(rule)
        ]
        # By slot: all that a write from outside the compiled rules must clear and mark.
        self.watched: dict[str, tuple[list[Memo], list[Memo]]] = {word: ([], []) for word in UNIVERSAL}
        for attribute, readers in analysis.readers.items():
            values, marks = self.watched[attribute.slot] = [], []
            for rule in readers:
                (values if rule.result else marks).append(memos[rule])

        self.runs = _OnDemand[Rule, Function](partial(self.function, "run"))
        self.by_name = _OnDemand[str, Function](lambda name: self.runs[book.rules[name]])
        self.untils = _OnDemand[str, Function](lambda name: self.function("until", program.phases[name]))
        self.untils[OVER] = lambda: False
        self.verify: Callable[[], None] = self._first_verify
        self.verbs = _OnDemand[Rule, Verb](partial(Verb, self))
        self.scored_actions = _OnDemand(self._scored_actions)

    def _scored_actions(self, phase: str) -> list[tuple[float, Rule, str, Function]]:
        liked = self.program.scored_by_phase[phase]
        return [(at_best, rule, rule.name, self.function("best", rule)) for at_best, rule in liked]

    def _first_verify(self) -> None:
        self.verify = self._link(self.program.verifier(self._namespace.is_fast))
        self.verify()

    def function(self, job: str, rule: Rule) -> Function:
        name = identifier(job, *rule.key)
        if name not in self._compiled:
            self._link(self.program.function(job, rule, self._namespace.is_fast))
        return self._names[name]

    def _link(self, compiled: Compiled) -> Function:
        names, namespace = dict(compiled.constants), self._namespace
        for name, (job, rule) in compiled.calls.items():
            if name not in self._names:
                names[name] = partial(self._first_call, job, rule)
        for name, term in compiled.things.items():
            if name not in self._names:
                names[name] = namespace.find(term)
                if term.kind == PLAYER.name or isinstance(term, t.Every):
                    self._things[name] = term
        function = names[compiled.name] = namespace.define(compiled)
        self._names |= names
        self._compiled[compiled.name] = compiled
        if namespace.in_force is self:
            namespace.names |= names
        return function

    def _first_call(self, job: str, rule: Rule, *arguments: Value) -> Value:
        return self.function(job, rule)(*arguments)

    def bind(self) -> None:
        """Puts these rules in force, with the things and seats as they now are."""
        namespace = self._namespace
        if namespace.in_force is not self:
            namespace.in_force = self
            namespace.names |= self._names
            # A first call takes more of Python's stack than later ones, and these rules may need it all.
            for job, rule in self.program.every_function() if self.program.is_intricate else ():
                self.function(job, rule)
        for name, term in self._things.items():
            before = self._names[name]
            namespace.names[name] = self._names[name] = namespace.find(term)
            if term.kind != PLAYER.name and before != self._names[name]:
                for memo in self._memos:
                    memo.clear()
        for marked in self._marks:
            marked[...] = True
        self.forget()

    def forget(self) -> None:
        for memo in self._changing:
            memo.clear()

    def run(self, expression: Compiled) -> Value:
        return self._link(expression)()

    def _stack(self, traceback: TracebackType | None) -> Iterator[Origin]:
        """The steps that were running when an error was raised, from the outermost."""
        while traceback:
            frame = traceback.tb_frame
            compiled = self._compiled.get(frame.f_code.co_filename.strip("<>"))
            if compiled and compiled.name != "expression" and frame.f_globals is self._namespace.names:
                yield compiled.origins[traceback.tb_lineno - 1]
            traceback = traceback.tb_next

    def explained(self, error: Exception) -> RiskctlError:
        """An error out of the compiled rules, as a fault at the step that was running."""
        stack = list(self._stack(error.__traceback__))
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
