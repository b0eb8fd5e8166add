"""Python for the steps of a rule."""

from __future__ import annotations

from ...dsl import limits
from ...dsl import terms as t
from ...dsl.rulebook import Rule, Site
from ...dsl.types import NUMBER
from .expressions import Expressions
from .sheet import Origin, Sheet, packed, weight

_CONTROL = (t.If, t.For, t.While)


class Statements:
    def __init__(self, sheet: Sheet, veiled: bool = False) -> None:
        self.sheet = sheet
        self.expressions = Expressions(sheet, veiled)
        self.result = ""  # What `stop` hands back.
        self.site: Site | None = None

    def steps(self, rule: Rule) -> None:
        outer = self.site
        for self.site, body in rule.steps:
            self._block(body)
            if rule.result:
                self.sheet.trace("gave", self.site, self.result)
        self.site = outer

    def _block(self, block: t.Block) -> None:
        fired = False
        for statement in block:
            self.sheet.origin = Origin(str(self.site), statement.span)
            if not fired and not isinstance(statement, _CONTROL):
                self.sheet.trace("fired", self.site)
                fired = True
            self._statement(statement)

    def _statement(self, statement: t.Statement) -> None:
        sheet, code = self.sheet, self.expressions.code
        match statement:
            case t.Bind(local, value):
                sheet.line(f"{sheet.local(local)} = {code(value)}")
                if _may_grow(value):
                    self._bound(sheet.local(local))
            case t.Write():
                self._write(statement)
            case t.Run(rule, arguments, None):
                self._run(rule, self.expressions.codes(arguments))
            case t.Run(rule, arguments, actor):
                assert actor
                doer = sheet.atom(code(actor))
                sheet.line(f"if {doer} is None: nobody()")
                given = ", ".join(["True", doer, *self.expressions.codes(arguments)])
                names = [f"given{index}" for index in range(len(rule.locals))]
                sheet.line(f"{packed(names)} = {sheet.name('check', rule)}({given})")
                self._run(rule, [doer, *names])
            case t.Do(value):
                sheet.line(code(value))
            case t.Say(text):
                with sheet.block("if R.narrating"):
                    sheet.line(f"R.say({self.expressions.spoken(text)})")
            case t.Stop():
                sheet.line(f"return {self.result}")
            case t.If(condition, then, otherwise):
                with sheet.block(f"if {code(condition)}"):
                    self._block(then)
                if otherwise:
                    with sheet.block("else"):
                        self._block(otherwise)
            case t.For(loop, body, span):
                with self.expressions.looping([loop], weight(span)):
                    self._block(body)
            case t.While(condition, body, span):
                with sheet.block("while True"):
                    self.expressions.unless(condition, "break")
                    sheet.spend(weight(span))
                    self._block(body)
            case t.Ask():
                self._ask(statement)
            case t.Trigger(packet, facts):
                told = ", ".join(f"{sheet.constant(fact.name)}: {sheet.local(fact)}" for fact in facts)
                sheet.line(f"R.due.setdefault({sheet.constant(packet)}, {{{told}}})")

    def _run(self, rule: Rule, arguments: list[str]) -> None:
        waits = "yield from " if rule in self.sheet.analysis.asking else ""
        self.sheet.line(f"{waits}{self.sheet.name('run', rule)}({', '.join(arguments)})")

    def _bound(self, name: str) -> None:
        self.sheet.line(f"if not {-limits.NUMBER} <= {name} <= {limits.NUMBER}: too_large()")

    def _write(self, write: t.Write) -> None:
        sheet, (holder, attribute, value, _) = self.sheet, write
        thing, slot = self.expressions.holder(holder), attribute.slot
        sheet.line(f"new = {self.expressions.code(value)}")
        if attribute.draft is None:
            sheet.line(f"write({thing}, {sheet.constant(attribute)}, new)")
            return
        if attribute.steps:
            sheet.line(f"new = {sheet.name('adjust', attribute)}({thing}, new)")
        if attribute.type == NUMBER and (_may_grow(value) or not attribute.may_be_none):
            self._bound("new")
        for rule in sheet.analysis.remembered:
            if sheet.remembers(rule) and attribute in sheet.analysis.rule_reads(rule):
                memo, is_index = sheet.name("memo", rule), sheet.analysis.filed_by(rule)
                sheet.line(f"refile({memo}, {thing}, {thing}.{slot}, new)" if is_index else f"{memo}.clear()")
        for rule, only_own in sheet.analysis.watchers(attribute):
            sheet.line(f"{sheet.name('marked', rule)}[{thing if only_own else None}] = True")
        sheet.line(f"log(({thing}, {slot!r}, {thing}.{slot}))", f"{thing}.{slot} = new")

    def _ask(self, ask: t.Ask) -> None:
        sheet = self.sheet
        contexts = packed([packed(sheet.locals(answer.context)) for answer in ask.answers])
        player = sheet.atom(self.expressions.code(ask.player))
        prompt = sheet.spare("''")
        if ask.prompt:
            with sheet.block("if R.narrating"):
                sheet.line(f"{prompt} = {self.expressions.spoken(ask.prompt)}")
        sheet.line(f"chosen, given = yield {sheet.constant(ask)}, {player}, {contexts}, {prompt}")
        for index, answer in enumerate(ask.answers):
            with sheet.block(f"{'elif' if index else 'if'} chosen == {index}"):
                sheet.line(f"{packed(sheet.locals(answer.locals))} = given")
                sheet.trace("answered", answer, "given")
                self.steps(answer)


def _may_grow(value: t.Term) -> bool:
    return isinstance(value, t.Apply) and value.function in ("+", "-", "sum") and value.type == NUMBER
