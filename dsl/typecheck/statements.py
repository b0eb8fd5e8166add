"""Checks the steps of one rule."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from .. import terms as t
from ..functions import CHANCE, COMMANDS
from ..rulebook import KEPT_BY_THE_ENGINE
from ..step_order import DraftStep
from ..support.errors import InputError, Span
from ..support.text import listing, with_article
from ..syntax import nodes as s
from ..terms import Clause, Rule, Site, Step
from ..types import FLAG, NOTHING, NUMBER, PLAYER, TEXT, UNKNOWN
from .expressions import BROKEN, ExpressionChecker, Names
from .powers import power_test
from .scope import Scope

_T = TypeVar("_T")

ACTING = ("event", "action", "answer", "phase")
_COMPUTING = ("value", "attribute", "setting", "deck")

# Clauses that are judged apart from the steps, and the forms of rule that may hold each.
_JUDGED_APART = {
    "require": ("action", "answer", "always"),
    "consider": ("action", "answer"),
    "prefer": ("action", "answer"),
    "until": ("phase",),
    "seen if": ("attribute",),
}
_ARITHMETIC = {"add": "+", "subtract": "-"}
_PARTS = ("item", "entry")
_BOUNDS = {"at least": "max", "at most": "min"}


class StatementChecker:
    def __init__(
        self, names: Names, rule: Rule, scope: Scope, answer: Callable[[s.Rule, Scope], Rule]
    ) -> None:
        self.names = names
        self.book = names.book
        self.rule = rule
        self.scope = scope
        self.answer = answer
        self.expressions = ExpressionChecker(names, scope)
        self.known_at_start = len(scope.locals)

    def steps(self, steps: list[DraftStep]) -> None:
        outer_owner, outer_friends = self.scope.owner, self.scope.friends
        for step in steps:
            site = Site(self.rule.name, step)
            packet = self.book.amended.packets.get(site.author or "")
            needed = [name.text for name in packet.needs] if packet else []
            self.scope.owner = outer_owner if step.origin == self.rule.origin else step.origin
            self.scope.friends = [
                name for name in (step.origin, step.amended_by, *needed, *outer_friends) if name
            ]
            self.scope.may_act = self.rule.form in ACTING
            self._step(site)

    def _step(self, site: Site) -> None:
        step = site.step
        guard, power = (step.power, None) if step.unwritten else (None, step.power)
        if guard and not step.amended_by and not step.repealed:
            self.rule.clauses += self._recovering(lambda: self._power_guard(guard, site))
        for line in filter(_is_judged_apart, step.body):
            self.rule.clauses += self._recovering(lambda line=line: self._clauses_of_step(line, site, power))
        lines = tuple(line for line in step.body if not _is_judged_apart(line))
        if power and lines:
            body = tuple(self._recovering(lambda: self._under_power(power, lines, step.span)))
        else:
            body = self._lines(lines)
        if body:
            self.rule.steps.append(Step(site, body))

    def _before_steps(self) -> ExpressionChecker:
        return ExpressionChecker(self.names, self.scope.before_steps(self.known_at_start))

    def _power_guard(self, power: s.Power, site: Site) -> Iterator[Clause]:
        test = power_test(power, self.rule, self._before_steps())
        reason = t.Constant("You do not have this power.", TEXT)
        yield Clause("require", site, None, test, reason, power.span)

    def _clauses_of_step(self, line: s.Statement, site: Site, power: s.Power | None) -> Iterator[Clause]:
        return self._clauses(line, site, power and power_test(power, self.rule, self._before_steps()))

    def _under_power(self, power: s.Power, lines: s.Block, span: Span) -> Iterator[t.Statement]:
        yield t.If(power_test(power, self.rule, self.expressions), self._block(lines), (), span)

    def _recovering(self, check: Callable[[], Iterator[_T]]) -> list[_T]:
        try:
            return list(check())
        except InputError as failure:
            self.book.report(failure)
            return []

    def _clauses(self, line: s.Statement, site: Site, when: t.Term | None) -> Iterator[Clause]:
        before = self._before_steps()
        if isinstance(line, s.If):
            condition = before.typed(line.condition, FLAG)
            for test, block in ((condition, line.then), (t.Apply("not", (condition,), FLAG), line.otherwise)):
                for inner in block:
                    yield from self._clauses(
                        inner, site, t.Apply("and", (when, test), FLAG) if when else test
                    )
            return
        assert isinstance(line, s.Clause)
        self._allow(f"`{line.word}`", _JUDGED_APART[line.word], line.span)
        if line.word == "seen if":
            assert self.rule.actor
            before.scope.locals = [*self.rule.locals, self.rule.actor]
        value = before.typed(line.value, NUMBER if line.word == "prefer" else FLAG)
        yield Clause(
            line.word, site, when, value, line.message and before.typed(line.message, TEXT), line.span
        )

    def _allow(self, what: str, forms: tuple[str, ...], span: Span) -> None:
        if self.rule.form not in forms:
            places = listing([with_article(form).replace("always", "`always`") for form in forms[:3]], "or")
            raise InputError(
                "misplaced_statement",
                "{what} belongs in {places}, and `{rule}` is {form}.",
                what=what,
                places=places,
                rule=self.rule.name,
                form=with_article(self.rule.form),
                at=span,
            )

    def _lines(self, block: s.Block) -> t.Block:
        return tuple(
            each for line in block for each in self._recovering(lambda line=line: self._statement(line))
        )

    def _block(self, block: s.Block) -> t.Block:
        with self.scope.inner():
            return self._lines(block)

    def _statement(self, line: s.Statement) -> Iterator[t.Statement]:
        if self.rule.form == "always":
            raise InputError("misplaced_statement", "An `always` holds only `require` lines.", at=line.span)
        typed = self.expressions.typed
        match line:
            case s.Let():
                yield self._let(line)
            case s.Assign():
                yield from self._assign(line)
            case s.Call():
                yield self._call(line)
            case s.Clause():
                yield self._clause(line)
            case s.If(condition, then, otherwise, span):
                branches = self._block(then), self._block(otherwise)
                yield t.If(typed(condition, FLAG), *branches, span)
            case s.For(loop, body, span):
                with self.scope.inner():
                    yield t.For(self.expressions.loop(loop), self._lines(body), span)
            case s.While(condition, body, span):
                yield t.While(typed(condition, FLAG), self._block(body), span)
            case s.Ask():
                yield self._ask(line)
            case s.Step(name=None):
                yield from self._lines(line.body)
            case s.Step():
                advice = "Take the name away, or move the step out to the rule's own margin."
                raise InputError(
                    "nested_step", "A step cannot stand inside another.", at=line.span, advice=advice
                )
            case s.Trigger(packet, span):
                yield t.Trigger(packet, tuple(facts_of(self.rule)), span)

    def _let(self, line: s.Let) -> t.Statement:
        type = UNKNOWN
        try:
            type = self.names.type(line.type) if line.type else UNKNOWN
            value = self.expressions.typed(line.value, type)
            type = type if line.type else value.type
            if type.name == NOTHING.name:
                type = UNKNOWN
                advice = f"Write `let {line.name.text}: TYPE = ...`."
                template = "What will `{name}` hold?"
                raise InputError("missing_type", template, name=line.name.text, at=line.span, advice=advice)
        finally:
            local = self.scope.bind(line.name.text, type)
        return t.Bind(local, value, line.span)

    def _assign(self, line: s.Assign) -> Iterator[t.Statement]:
        if isinstance(line.target, s.Name):
            name = line.target.text
            if self.rule.result and name in ("result", self.rule.name):
                advice = "Write `add ...`, `subtract ...` or `becomes ...`."
                raise InputError(
                    "bad_assignment",
                    "`{name}` is not changed with `{operator}`.",
                    name=name,
                    operator=line.operator,
                    at=line.target.span,
                    advice=advice,
                )
        try:
            target = self.expressions.term(line.target)
        except InputError as failure:
            if isinstance(line.target, s.Name) and line.operator == "=":
                self.scope.bind(line.target.text, UNKNOWN)  # So that its later uses are not told of too.
                failure.noting(f"For a new name, write `let {line.target.text} = ...`.")
            raise
        if target is BROKEN:
            return
        first: list[t.Statement] = []
        target = self._worked_out_once(target, first, line.span)
        yield from first
        duration = self._duration(line, target)
        if isinstance(target, t.Read) and target.attribute.may_be_none and _clears(line):
            value: t.Term = t.Constant(None, NOTHING)
        else:
            value = self._new_value(target, line)
        # A change of one item is a change of the list that holds it.
        while isinstance(target, t.Apply) and target.function in _PARTS:
            function, (target, key), _ = target
            value = t.Apply(f"with_{function}", (target, key, value), target.type)
        if isinstance(target, t.Local) and not target.fixed:
            yield t.Bind(target, value, line.span)
            return
        if not isinstance(target, t.Read):
            is_value = isinstance(target, t.Compute)
            advice = (
                f"It is worked out, not stored: amend it with `on {target.rule.name}`." if is_value else ""
            )
            raise InputError(
                "read_only",
                "`{target}` cannot be changed.",
                target=line.target.span.text,
                at=line.target.span,
                advice=advice,
            )
        self._allow("A change to the game", ACTING, line.span)
        holder, attribute = target
        if attribute.name in KEPT_BY_THE_ENGINE:
            template = "`{attribute}` is not set by rules."
            advice = KEPT_BY_THE_ENGINE[attribute.name]
            raise InputError("read_only", template, attribute=attribute.word, at=line.span, advice=advice)
        yield t.Write(holder, attribute, value, line.span, duration)

    def _worked_out_once(self, target: t.Term, first: list[t.Statement], span: Span) -> t.Term:
        """`pick(x).n += 1` must pick once. The lines that name the target's parts are added to `first`."""

        def named(part: t.Term) -> t.Term:
            if isinstance(part, t.Local | t.Constant):
                return part
            first.append(t.Bind(once := t.Local(t.STAND_IN, part.type), part, span))
            return once

        match target:
            case t.Read(holder, attribute) if holder:
                return t.Read(named(holder), attribute)
            case t.Apply(function, (whole, key)) if function in _PARTS:
                return target._replace(arguments=(self._worked_out_once(whole, first, span), named(key)))
            case _:
                return target

    def _duration(self, line: s.Assign, target: t.Term) -> t.Duration | None:
        if line.rounds is None:
            return None
        key = None
        if isinstance(target, t.Apply) and target.function == "entry":
            target, key = target.arguments
        if not isinstance(target, t.Read) or target.attribute.lifetime in ("turn", "round"):
            raise InputError(
                "too_short_lived",
                "`{target}` does not last for rounds.",
                target=line.target.span.text,
                at=line.target.span,
                advice="Use an attribute that lasts for the game.",
            )
        return t.Duration(self.expressions.typed(line.rounds, NUMBER), line.operator != "=", key)

    def _new_value(self, old: t.Term, line: s.Assign) -> t.Term:
        value = self.expressions.term(line.value, old.type)
        if line.operator != "=":
            value = self.expressions.operate(line.operator[0], [old, value], line.span)
        return self.expressions.fitted(value, old.type, line.value.span)

    def _call(self, call: s.Call) -> t.Statement:
        self._allow(f"`{call.name.text}(...)` on a line of its own", ACTING, call.span)
        if call.name.text in (*COMMANDS, *CHANCE, "create") and call.name.text not in self.book.rules:
            return t.Do(self.expressions.function(call), call.span)
        rule = self.expressions.callee(call, "event", "action")
        if rule.form == "event" and call.actor:
            template = "`{rule}` is an event, and only an action is done `as` someone."
            raise InputError("event_with_actor", template, rule=rule.name, at=call.span)
        actor = self.expressions.actor(call) if rule.form == "action" else None
        return t.Run(rule, self.expressions.arguments(rule, call), actor, call.span)

    def _clause(self, line: s.Clause) -> t.Statement:
        word, span = line.word, line.span
        if word in _JUDGED_APART:
            self._allow(f"`{word}`", _JUDGED_APART[word], span)
            advice = "Give it a line of its own at the rule's margin, with `if` after it if need be."
            template = "`{word}` is judged apart from the steps, so it cannot stand among them."
            raise InputError("nested_guard", template, word=word, at=span, advice=advice)
        if word == "stop":
            return t.Stop(span)
        if word == "say":
            self._allow("`say`", ACTING, span)
            return t.Say(self.expressions.typed(line.value, TEXT), span, self._audience(line.audience))
        self._allow(f"`{word}`", _COMPUTING[:2] if self.rule.result is None else _COMPUTING, span)
        result = self.rule.result
        assert result
        value = self.expressions.term(line.value, result.type)
        if word in _BOUNDS:
            if not result.type.fits(NUMBER):
                raise InputError(
                    "not_a_number",
                    "`{word}` needs a number, and `{rule}` is {type}.",
                    word=word,
                    rule=self.rule.name,
                    type=result.type.spoken,
                    at=span,
                )
            value = t.Apply(
                _BOUNDS[word], (result, self.expressions.fitted(value, NUMBER, line.value.span)), NUMBER
            )
        elif word in _ARITHMETIC:
            value = self.expressions.operate(_ARITHMETIC[word], [result, value], span)
        return t.Bind(result, self.expressions.fitted(value, result.type, line.value.span), span)

    def _audience(self, written: s.Expression | None) -> t.Term | None:
        if written is None:
            return None
        with self.scope.inner():
            # Nothing is worked out when nobody listens.
            self.scope.may_act, self.scope.is_in_text = False, True
            audience = self.expressions.term(written, PLAYER)
        if audience.type.depth:
            return self.expressions.fitted(audience, PLAYER.listed, written.span)
        return t.Apply("list", (self.expressions.fitted(audience, PLAYER, written.span),), PLAYER.listed)

    def _ask(self, line: s.Ask) -> t.Statement:
        self._allow("`ask`", ACTING, line.span)
        if line.each is None:
            answers, prompt = self._question(line)
            return t.Ask(self._one_player(line.player), prompt, answers, line.span)
        players = self.expressions.typed(line.player, PLAYER.listed)
        with self.scope.inner():
            each = t.Loop(self.scope.bind(line.each.text, PLAYER, fixed=True), players, None)
            answers, prompt = self._question(line)
        if line.until_one_speaks and not any(answer.is_default for answer in answers):
            template = "A question that waits until one speaks needs a default answer."
            advice = "Add one for those who stay silent, such as `default answer stay_out`."
            raise InputError("no_way_to_pass", template, at=line.player.span, advice=advice)
        return t.Ask(each.local, prompt, answers, line.span, each, line.until_one_speaks)

    def _one_player(self, written: s.Expression) -> t.Term:
        try:
            return self.expressions.typed(written, PLAYER)
        except InputError as failure:
            if failure.problems[0].code == "wrong_type":
                failure.noting('To ask several at once, write `ask p in LIST "Prompt" in secret`.')
            raise

    def _question(self, line: s.Ask) -> tuple[tuple[Rule, ...], t.Term | None]:
        """The answers and the prompt."""
        answers = tuple(self.answer(answer, self.scope) for answer in line.answers)
        for index, answer in enumerate(line.answers):
            answers[index].question, earlier = answers, line.answers[:index]
            if any(other.name.text == answer.name.text for other in earlier):
                template = "This question already has the answer `{name}`."
                raise InputError("repeated_answer", template, name=answer.name.text, at=answer.name.span)
            if answer.is_default and any(other.is_default for other in earlier):
                raise InputError("two_defaults", "A question has at most one default.", at=answer.name.span)
            if answer.is_default and any(parameter.default is None for parameter in answer.parameters):
                advice = "Give each one a value with `=`."
                template = "A default answer needs a default for every parameter."
                raise InputError("default_needs_arguments", template, at=answer.name.span, advice=advice)
        return answers, line.prompt and self.expressions.typed(line.prompt, TEXT)


def facts_of(rule: Rule) -> list[t.Local]:
    """What a packet that opens on `rule` is told."""
    return [*([rule.actor] if rule.actor else []), *rule.locals]


def _clears(line: s.Assign) -> bool:
    return line.operator == "=" and line.value[0] is None


def _is_judged_apart(line: s.Statement) -> bool:
    if isinstance(line, s.If):
        return all(_is_judged_apart(inner) for inner in line.then + line.otherwise)
    return isinstance(line, s.Clause) and line.word in _JUDGED_APART
