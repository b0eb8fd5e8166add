"""The Python functions of a rule: one for each job that it has."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from functools import lru_cache
from types import CodeType

from ...dsl import terms as t
from ...dsl.rulebook import GAME
from ...dsl.support import limits
from ...dsl.support.errors import InputError, Span
from ...dsl.terms import Attribute, Clause, Rule
from ...dsl.types import FLAG, blank
from .analysis import Analysis, entry_cost, is_remembered, runs
from .code_writer import CodeWriter, Mode, Origin, identifier, packed
from .expression_code import ExpressionCompiler
from .guards import Guards
from .memos import keeping, recalled
from .preferences import Preferences, reply
from .statement_code import StatementCompiler


class Compiled:
    """A function's text, and what the names in it stand for."""

    def __init__(self, writer: CodeWriter) -> None:
        lines = writer.finished()
        self.name = writer.own_name
        self.text = "\n".join(" " * line.depth + line.code for line in lines)
        self.origins = [line.origin for line in lines]
        self.constants, self.things, self.calls = writer.constants, writer.things, writer.calls
        self.stale = writer.stale

    def code(self) -> CodeType:
        try:
            return _python(self.text, self.name)
        except (SyntaxError, RecursionError, MemoryError) as error:
            if isinstance(error, SyntaxError) and "too many" not in error.msg:
                raise
            lines = self.text.split("\n")
            number = error.lineno if isinstance(error, SyntaxError) else None
            raise _too_deep(
                self.origins[number - 1 if number else lines.index(max(lines, key=len))].span
            ) from None


@lru_cache(maxsize=4_096)
def _python(text: str, name: str) -> CodeType:
    """Many forms of a rule differ only in the rules that they call, and so have the same text."""
    # Python warns of such things as `6 is None`, which are no fault in generated code.
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        return compile(text, f"<{name}>", "exec")


def _too_deep(span: Span | None) -> InputError:
    template = "These rules are nested too deeply."
    return InputError("nested_too_deeply", template, at=span, advice="Move a part into a value or an event.")


def jobs_of(rule: Rule, analysis: Analysis) -> Iterator[str]:
    is_attribute, is_value, is_verb = (
        isinstance(rule, Attribute),
        rule.form == "value",
        rule.form in ("action", "answer"),
    )
    jobs = {
        "start": is_attribute and rule.start,
        "adjust": is_attribute and rule.steps,
        "sees": isinstance(rule, Attribute) and rule.is_secret,
        "keep": is_value and is_remembered(rule),
        "run": rule.form in ("value", "event", "phase", "action"),
        "redacted": is_value and analysis.has_secrets(rule),
        "until": rule.form == "phase",
        "sweep": rule.form == "always",
        **dict.fromkeys(("check", "gate", "list"), is_verb),
        "best": rule.is_taught,
        "reply": rule in rule.question[:1],
    }
    return (job for job, is_needed in jobs.items() if is_needed)


def write_function(analysis: Analysis, mode: Mode, job: str, rule: Rule) -> Compiled:
    writer = CodeWriter(analysis, mode, identifier(job, *rule.key))
    try:
        _write(writer, job, rule)
    except RecursionError:
        raise _too_deep(rule.span) from None
    return Compiled(writer)


def write_verifier(analysis: Analysis, mode: Mode, invariants: list[Rule]) -> Compiled:
    writer = CodeWriter(analysis, mode, "verify")
    with writer.block("def verify(loud=True)"):
        for rule in invariants:
            Guards(writer, rule).verify()
    return Compiled(writer)


def write_expression(analysis: Analysis, mode: Mode, term: t.Term, redacted: bool) -> Compiled:
    writer = CodeWriter(analysis, mode, "expression")
    with writer.block("def expression()"):
        writer.line(f"return {ExpressionCompiler(writer, redacted).code(term)}")
    return Compiled(writer)


def _write(writer: CodeWriter, job: str, rule: Rule) -> None:
    if isinstance(rule, Attribute):
        _attribute(writer, rule, job)
    elif job == "run" and rule.form == "value" and writer.remembers(rule):
        with writer.function("run", rule, *writer.locals(rule.locals)):
            writer.line(f"return {recalled(writer, rule, writer.locals(rule.locals))}")
    elif rule.form == "value":
        _value(writer, rule, job)
    elif job == "run":
        _effect(writer, rule)
    elif job == "until":
        _until(writer, rule)
    elif job == "reply":
        reply(writer, rule.question)
    else:
        guards = Preferences(writer, rule)
        jobs = {"check": guards.check, "gate": guards.gate, "list": guards.lister, "sweep": guards.sweep}
        jobs.get(job, guards.chooser)()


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


def _attribute(writer: CodeWriter, attribute: Attribute, job: str) -> None:
    assert attribute.result
    assert attribute.actor
    holder = writer.locals(attribute.locals) or ["_"]
    if job == "start":
        assert attribute.start
        with writer.function("start", attribute, *holder):
            start = writer.atom(ExpressionCompiler(writer).code(attribute.start))
            writer.weigh(start, attribute.type)
            writer.line(f"return {start}")
    elif job == "adjust":
        statements = StatementCompiler(writer)
        statements.result = writer.local(attribute.result)
        is_table = bool(attribute.type.pair)
        with writer.function("adjust", attribute, *holder, "table" if is_table else statements.result):
            with writer.block(f"def one({statements.result})") if is_table else nullcontext():
                statements.steps(attribute)
                writer.line(f"return {statements.result}")
            if is_table:
                writer.line(f"return adjusted({holder[0]}.{attribute.slot}, table, one)")
    else:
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
        writer.function(job, rule, *writer.locals(rule.locals), least=entry_cost(rule)),
        ExitStack() as closing,
    ):
        _entering(writer, rule, closing, result)
        start = statements.expressions.code(rule.start) if rule.start else writer.constant(blank(rule.type))
        writer.line(f"{result} = {start}")
        writer.trace("started", rule, result)
        statements.steps(rule)
        statements.finish()


def _effect(writer: CodeWriter, rule: Rule) -> None:
    statements = StatementCompiler(writer)
    parameters = writer.locals([*([rule.actor] if rule.actor else []), *rule.locals])
    with writer.function("run", rule, *parameters, least=entry_cost(rule)), ExitStack() as closing:
        if rule.form == "event" and rule in writer.analysis.book.roles.values():
            _announce(writer, rule, parameters)
        if rule in runs(rule):
            writer.line("R.depth += 1", f"if R.depth > {limits.CHAIN_OF_EVENTS}: raise_event_depth_limit()")
            closing.callback(writer.line, "finally: R.depth -= 1")
            closing.enter_context(writer.block("try"))
        if entry_cost(rule):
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
