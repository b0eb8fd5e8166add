"""A compiled rule set, bound to the things of one game."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple, TypeAlias

from ..dsl import terms as t
from ..dsl.problems import Failure, Fault
from ..dsl.rulebook import Rule
from .compiler.program import Compiled, Program
from .library import BUILTINS
from .things import Value

Arguments: TypeAlias = tuple[Value, ...]
# Rules in motion. They yield a question, and are sent which answer was given and its arguments.
Effect: TypeAlias = Generator[Any, tuple[int, Arguments], None]
Function: TypeAlias = Callable[..., Any]


class Verb(NamedTuple):
    """An action or an answer. After `loud` or `luck`, each function takes the player and the context."""

    rule: Rule
    gate: Callable[..., Arguments | None]
    check: Callable[..., Arguments | None]
    list: Callable[..., Iterator[Arguments]]
    best: Callable[..., tuple[float, Arguments] | None]
    run: Function | None


class _Memo(dict[Value, Value]):
    """A value's results by its arguments. A write to anything that the value reads clears it."""

    __slots__ = ("compute", "spread")

    def __init__(self, compute: Function, spread: bool) -> None:
        self.compute = compute
        self.spread = spread

    def __missing__(self, key: Value) -> Value:
        value = self[key] = self.compute(*key) if self.spread else self.compute(key)
        return value


class Machine:
    def __init__(
        self, program: Program, surroundings: dict[str, object], find: Callable[[Value], Value]
    ) -> None:
        """`find` gives the game's own thing for a `Named`, and its things for an `Every`."""
        self.program = program
        self._find = find
        self._names: dict[str, Any] = {"__builtins__": BUILTINS, "PROGRAM": program, **surroundings}
        self.run(program.module)
        self.memos: dict[str, list[dict[Value, Value]]] = {}
        for rule in program.analysis.remembered:
            memo = _Memo(self.function("run", rule), spread=len(rule.parameters) != 1)
            self._names[f"memo_{program.numbers[rule]}"] = memo
            for attribute in program.analysis.rule_reads(rule):
                self.memos.setdefault(attribute.slot, []).append(memo)
        book = program.book
        self.verbs = {rule: self._verb(rule) for rule in (*book.rules.values(), *book.answers) if rule.actor}

    def _verb(self, rule: Rule) -> Verb:
        gate, check, lister, best = (self.function(job, rule) for job in ("gate", "check", "list", "best"))
        return Verb(rule, gate, check, lister, best, self.optional("run", rule))

    def function(self, job: str, rule: Rule) -> Function:
        return self._names[f"{job}_{self.program.numbers[rule]}"]

    def optional(self, job: str, rule: Rule) -> Function | None:
        return self._names.get(f"{job}_{self.program.numbers.get(rule)}")

    def run(self, compiled: Compiled) -> Value:
        for name, constant in compiled.constants.items():
            self._names[name] = self._find(constant) if isinstance(constant, t.Named | t.Every) else constant
        return eval(compiled.code, self._names)

    def forget(self) -> None:
        for memos in self.memos.values():
            for memo in memos:
                memo.clear()

    def explained(self, error: Exception) -> Failure:
        """An error out of the compiled rules, as a fault at the step that was running."""
        stack = list(self.program.stack(error.__traceback__))
        if isinstance(error, Failure):
            fault = error
        elif isinstance(error, AttributeError) and error.obj is None:
            word = (error.name or "").rpartition("__")[2]
            fault = Fault(f"This asks for the `{word}` of none.", None, "Test it with `!= none` first.")
        elif isinstance(error, TypeError) and "NoneType" in str(error):
            fault = Fault("This needs a value, but gets none.", None, "Test it with `!= none` first.")
        elif isinstance(error, ZeroDivisionError):
            fault = Fault("This divides by zero.")
        elif isinstance(error, RecursionError | OverflowError):
            fault = Fault("The rules here go too deep or grow too large.")
        else:
            raise error
        if isinstance(fault, Fault) and stack and not fault.problems[0].span:
            running = " -> ".join(dict.fromkeys(origin.rule for origin in stack))
            fault.at(stack[-1].span).noting(f"The rules running were: {running}.")
        return fault
