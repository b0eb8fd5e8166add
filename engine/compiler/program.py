"""A compiled rule set. It never changes: opening a packet makes another."""

from __future__ import annotations

import marshal
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from functools import cached_property
from types import CodeType, TracebackType
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.amendments import STAGES
from ...dsl.rulebook import GAME, LIFETIMES, Rulebook
from ...dsl.support import cache, limits
from ...dsl.support.errors import InputError, Span
from ...dsl.terms import Attribute, Clause, Rule
from ...dsl.typecheck.dependencies import starting_order
from ...dsl.types import FLAG, PLAYER, blank
from .analysis import Analysis
from .code_writer import CodeWriter, Origin, packed
from .expression_code import ExpressionCompiler
from .guards import Guards, is_gate
from .memos import keeping, recalled
from .preferences import Preferences, best_possible, reply
from .statement_code import StatementCompiler

# Each order in which packets open makes a program of some megabytes, and a large box has thousands of orders.
PROGRAMS_KEPT = 200

_FILE = "<rules>"
_STEPS_TO_ENTER = 10


class Compiled(NamedTuple):
    code: CodeType
    constants: dict[str, object]

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (marshal.dumps(self.code), self.constants)


def _unpickled(code: bytes, constants: dict[str, object]) -> Compiled:
    return Compiled(marshal.loads(code), constants)


class Program:
    """With `traced`, every step and guard reports to the runtime's `trace`."""

    def __init__(self, book: Rulebook, traced: bool = False) -> None:
        self.book = book
        self.traced = traced
        self.analysis = Analysis(book)
        self.numbers = {rule: number for number, rule in enumerate(book.every_rule())}
        self.attributes = starting_order(book)
        self.lasting = {
            lifetime: tuple(each for each in self.attributes if LIFETIMES.index(each.lifetime) <= index)
            for index, lifetime in enumerate(LIFETIMES)
        }
        self.given_at_seating = tuple(
            each for each in self.attributes if each.lifetime != "campaign" or each.holder == PLAYER.name
        )
        self.cost_of_reset = {
            lifetime: sum(1 + len(book.things.get(each.holder, ())) // 4 for each in attributes)
            for lifetime, attributes in self.lasting.items()
        }
        self.phases = {phase.name: phase for phase in book.phases}
        self.stages = {stage: [each for each in book.phases if each.stage == stage] for stage in STAGES}
        writer = CodeWriter(self.analysis, self.numbers, traced)
        for rule in self.numbers:
            try:
                _write(writer, rule)
            except RecursionError:
                raise _too_deep(rule.span) from None
        asks = (part for rule in self.numbers for part in rule.parts if isinstance(part, t.Ask))
        for answers in dict.fromkeys(ask.answers for ask in asks):
            reply(writer, answers)
        with writer.block("def verify(loud=True)"):
            for rule in book.of_form("always"):
                Guards(writer, rule).verify()
        self.origins = [line.origin for line in writer.lines]
        self.module = Compiled(_compile(writer, _FILE), writer.constants)
        self._fast_text = writer.fast_text

    @cached_property
    def fast_code(self) -> CodeType:
        """The same module without its bookkeeping. Lines keep their numbers, and their cost in steps."""
        text = self._fast_text
        return cache.remembered(text, lambda: Compiled(_python(text, _FILE), {})).code

    def expression(self, term: t.Term, redacted: bool = False) -> Compiled:
        writer = CodeWriter(self.analysis, self.numbers, self.traced, prefix="x")
        with writer.block("def expression()"):
            writer.line(f"return {ExpressionCompiler(writer, redacted).code(term)}")
        return Compiled(_compile(writer, "<expression>"), writer.constants)

    def stack(self, traceback: TracebackType | None) -> Iterator[Origin]:
        """The steps that were running when an error was raised, from the outermost."""
        while traceback:
            if (
                traceback.tb_frame.f_globals.get("PROGRAM") is self
                and traceback.tb_frame.f_code.co_filename == _FILE
            ):
                yield self.origins[traceback.tb_lineno - 1]
            traceback = traceback.tb_next

    @cached_property
    def next_phases(self) -> dict[str, dict[str | None, Rule]]:
        """By stage: the phase in force that follows each phase. The first one follows None."""
        following: dict[str, dict[str | None, Rule]] = {stage: {} for stage in STAGES}
        for stage, phases in self.stages.items():
            for index, name in enumerate([None, *(phase.name for phase in phases)]):
                if later := [phase for phase in phases[index:] if not phase.repealed]:
                    following[stage][name] = later[0]
        return following

    @cached_property
    def instant_packets(self) -> list[str]:
        """The sealed packets that open at once."""
        amended = self.book.amended
        return [
            name for name, each in amended.packets.items() if each.opens_at_once and amended.is_sealed(each)
        ]

    @cached_property
    def table_invariants(self) -> list[Rule]:
        """Those that speak only of the seats and the settings."""
        reads = self.analysis.rule_reads
        return [
            rule
            for rule in self.book.of_form("always")
            if all(each.form == "setting" or each.lifetime == "campaign" for each in reads(rule))
        ]

    @cached_property
    def actions_by_phase(self) -> dict[str, list[Rule]]:
        """The actions that each phase may allow."""
        actions = self.book.of_form("action")
        return {
            phase: [rule for rule in actions if _may_be_in(rule, phase)]
            for phase in self.book.things["phase"]
        }

    @cached_property
    def scored_by_phase(self) -> dict[str, list[tuple[float, Rule]]]:
        """The actions of each phase that bots are taught, by the most that each can score."""
        liked = [(best_possible(rule), rule) for rule in self.book.of_form("action") if rule.is_taught]
        liked.sort(key=lambda pair: -pair[0])
        return {
            phase: [pair for pair in liked if pair[1] in rules]
            for phase, rules in self.actions_by_phase.items()
        }


def _may_be_in(action: Rule, phase: str) -> bool:
    for clause in action.clauses_of("require"):
        match clause.value:
            case t.Apply("in", (t.Read(None, read), t.Apply("list", phases))) if (
                is_gate(clause) and not clause.when
            ):
                if read.name == "phase" and all(
                    isinstance(each, t.Named) and each.id != phase for each in phases
                ):
                    return False
            case _:
                pass
    return True


def _python(text: str, name: str) -> CodeType:
    # Python warns of such things as `6 is None`, which are no fault in generated code.
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        return compile(text, name, "exec")


def _compile(writer: CodeWriter, name: str) -> CodeType:
    try:
        return _python(writer.text, name)
    except (SyntaxError, RecursionError, MemoryError) as error:
        if isinstance(error, SyntaxError) and "too many" not in error.msg:
            raise
        number = error.lineno if isinstance(error, SyntaxError) else None
        line = writer.lines[number - 1] if number else max(writer.lines, key=lambda each: len(each.code))
        raise _too_deep(line.origin.span) from None


def _too_deep(span: Span | None) -> InputError:
    return InputError(
        "nested_too_deeply",
        "These rules are nested too deeply.",
        at=span,
        advice="Move a part into a value or an event.",
    )


def _write(writer: CodeWriter, rule: Rule) -> None:
    if isinstance(rule, Attribute):
        _attribute(writer, rule)
    elif rule.form == "value":
        _value(writer, rule, "keep" if writer.remembers(rule) else "run")
        if writer.remembers(rule):
            with writer.function("run", rule, *writer.locals(rule.locals)):
                writer.line(f"return {recalled(writer, rule, writer.locals(rule.locals))}")
        if writer.analysis.has_secrets(rule):
            _value(writer, rule, "redacted")
    elif rule.form in ("event", "phase", "action"):
        _effect(writer, rule)
    if rule.form == "phase":
        _until(writer, rule)
    if rule.form in ("action", "answer", "always"):
        guards = Guards(writer, rule)
        if rule.form == "always":
            guards.sweep()
        else:
            guards.check()
            guards.gate()
            guards.lister()
            if rule.is_taught:
                Preferences(writer, rule).chooser()


def _until(writer: CodeWriter, phase: Rule) -> None:
    """Whether a phase is over: a rule has ended it, its `until` has come true, or its player is out."""
    book = writer.analysis.book
    with writer.function("until", phase):
        writer.line("if R.ending: return True")
        _return_if_any(writer, phase.clauses)
        if phase.repealed or phase.stage == "ending":
            writer.line(f"return {phase.repealed}")
        else:
            is_in = t.Compute(book.rules["in_game"], (t.Read(None, book.attributes[GAME]["current"]),))
            writer.line(f"return not {ExpressionCompiler(writer).code(is_in)}")


def _return_if_any(writer: CodeWriter, clauses: list[Clause]) -> None:
    for clause in clauses:
        writer.origin = Origin(str(clause.site), clause.span)
        test = t.Apply("and", (clause.when, clause.value), FLAG) if clause.when else clause.value
        with writer.block(f"if {ExpressionCompiler(writer).code(test)}"):
            writer.trace("fired", clause.site)
            writer.line("return True")


def _attribute(writer: CodeWriter, attribute: Attribute) -> None:
    assert attribute.result
    assert attribute.actor
    holder = writer.locals(attribute.locals) or ["_"]
    if attribute.start:
        with writer.function("start", attribute, *holder):
            start = writer.atom(ExpressionCompiler(writer).code(attribute.start))
            writer.weigh(start, attribute.type)
            writer.line(f"return {start}")
    if attribute.steps:
        statements = StatementCompiler(writer)
        statements.result = writer.local(attribute.result)
        with writer.function("adjust", attribute, *holder, statements.result):
            statements.steps(attribute)
            writer.line(f"return {statements.result}")
    if attribute.is_secret:
        with writer.function("sees", attribute, *holder, writer.local(attribute.actor)):
            _return_if_any(writer, attribute.clauses)
            # A `seen if` under an `if` that is false hides nothing.
            applies = [
                ExpressionCompiler(writer).code(each.when) if each.when else "True"
                for each in attribute.clauses
            ]
            writer.line(f"return not ({' or '.join(applies) or attribute.form == 'deck'})")


def _value(writer: CodeWriter, rule: Rule, job: str) -> None:
    assert rule.result
    statements = StatementCompiler(writer, redacted=job == "redacted")
    result = statements.result = writer.local(rule.result)
    if job == "keep":
        statements.kept_in = keeping(writer, rule)
    with (
        writer.function(job, rule, *writer.locals(rule.locals), least=_entry_cost(writer, rule)),
        ExitStack() as closing,
    ):
        _entering(writer, rule, closing, result)
        start = statements.expressions.code(rule.start) if rule.start else writer.constant(blank(rule.type))
        writer.line(f"{result} = {start}")
        writer.trace("started", rule, result)
        statements.steps(rule)
        statements.finish()


def _entry_cost(writer: CodeWriter, rule: Rule) -> int:
    return _STEPS_TO_ENTER if writer.analysis.pays_on_entry(rule) else 0


def _effect(writer: CodeWriter, rule: Rule) -> None:
    statements = StatementCompiler(writer)
    parameters = writer.locals([*([rule.actor] if rule.actor else []), *rule.locals])
    with writer.function("run", rule, *parameters, least=_entry_cost(writer, rule)), ExitStack() as closing:
        if rule.form == "event" and rule in writer.analysis.book.roles.values():
            _announce(writer, rule, parameters)
        if writer.analysis.is_recursive(rule):
            writer.line("R.depth += 1", f"if R.depth > {limits.CHAIN_OF_EVENTS}: raise_event_depth_limit()")
            closing.callback(writer.line, "finally: R.depth -= 1")
            closing.enter_context(writer.block("try"))
        if writer.analysis.pays_on_entry(rule):
            writer.limit_journal()
        _entering(writer, rule, closing, "None")
        if rule.form == "action":
            writer.note_reached(rule)
        statements.steps(rule)


def _announce(writer: CodeWriter, event: Rule, parameters: list[str]) -> None:
    """Tells of an event that plays a role. Clashes are many, and a simulation needs only their number."""
    is_clash = event is writer.analysis.book.roles.get("clash")
    if is_clash:
        writer.line("R.clashes += 1")
    with writer.bookkeeping() if is_clash else nullcontext():
        happened = f"make(Happened, ({writer.constant(event.name)}, {packed(parameters)}))"
        writer.line(f"if R.watching: R.events.append({happened})")


def _entering(writer: CodeWriter, rule: Rule, closing: ExitStack, result: str) -> None:
    if writer.traced:
        writer.trace("entered", rule, packed(writer.locals(rule.locals)))
        if rule.result:
            writer.line(f"{result} = None")
        closing.callback(writer.line, f"finally: R.trace('left', {writer.constant(rule)}, {result})")
        closing.enter_context(writer.block("try"))
