"""Finds the direct ways in which a secret is shown to everyone: it is said, or copied into the open."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.checker.statements import KEPT_BY_THE_ENGINE
from ...dsl.problems import Problem
from ...dsl.rulebook import Attribute, Rule, Rulebook
from ...dsl.text import listing
from ...dsl.types import FLAG
from ..compiler.analysis import Analysis
from .lines import Line, all_lines, attributes_changed, lines_of
from .openings import running

# What gives back no part of its arguments. How many items a hidden list holds is no secret.
_TELLS_NOTHING = ("count", "draw")
_SHRINKING = ("without", "without_all", "list")

Held = dict[t.Local, Attribute]  # The names that hold a secret, and which.


def leaks(book: Rulebook, author: str | None) -> Iterator[Problem]:
    """Those in the lines of one packet, or with no `author`, of the rule set."""
    secrets = _Secrets(book, author)
    for rule, lines in secrets.lines.items():
        if rule.result is None:
            yield from secrets.in_rule(lines, {})


class _Secrets:
    def __init__(self, book: Rulebook, author: str | None) -> None:
        self.author = author
        self.lines = all_lines(book)
        self.reads = Analysis(book).reads if not book.problems else _reads_directly
        self._followed: list[Rule] = []

    def in_rule(self, lines: list[Line], held: Held, whoever: bool = False) -> Iterator[Problem]:
        held = held | {local: secret for line in lines for local, secret in _put_away(line, self.author)}
        for index, line in enumerate(lines):
            statement = line.statement
            if isinstance(statement, t.Bind) and (secret := self._within(statement.value, held)):
                held[statement.local] = secret
            elif isinstance(statement, t.For) and (secret := self._within(statement.loop.source, held)):
                held[statement.loop.local] = secret
            elif whoever or line.site.author == self.author:
                found = (
                    self._shown(line, lines[: index + 1], term, held) for term in _shown_terms(statement)
                )
                yield from [problem for problem in found if problem][:1]
                if isinstance(statement, t.Run):
                    yield from self._handed_on(statement, lines[: index + 1], held)

    def _shown(self, line: Line, so_far: list[Line], term: t.Term, held: Held) -> Problem | None:
        span, said = line.statement.span, isinstance(line.statement, t.Say)
        veiled = self._within(term, {}, closely=False) if said else None
        secret = veiled or self._within(term, held)
        if secret is None or self._is_revealed(secret, so_far):
            return None
        keys = self._keys(secret)
        ways = listing([f"`{key.word}`" for key in keys], "or")
        advice = f"Everyone may see it only by {ways}: set or test that first."
        if not keys:
            advice = "To reveal it, give its `seen if` a flag, as in `or revealed`, and set that flag first."
        if veiled and secret.origin != self.author in [each.site.author for each in secret.clauses]:
            return None  # Whoever draws a veil over what was public means it to show as `?`.
        if veiled:
            ours = [
                each for lines in self.lines.values() for each in lines if each.site.author == self.author
            ]
            message = f"This says the secret `{secret.word}` to everyone, so it will show as `?`."
            return Problem(message, span, (advice,), warning=self._touches(keys, ours))
        if _gives_up(secret, self.lines[line.rule]):
            return None
        if isinstance(line.statement, t.Write):
            message = f"This copies the secret `{secret.word}` to `{line.statement.attribute.word}`, which everyone sees."
            return Problem(
                message,
                span,
                (f"Hide `{line.statement.attribute.word}` too, with `seen if`.", advice),
                warning=True,
            )
        return Problem(f"This says the secret `{secret.word}` to everyone.", span, (advice,), warning=True)

    def _handed_on(self, call: t.Run, so_far: list[Line], held: Held) -> Iterator[Problem]:
        for local, argument in zip(call.rule.locals, call.arguments, strict=False):
            secret = self._within(argument, held)
            if secret is None or call.rule in self._followed or self._is_revealed(secret, so_far):
                continue
            self._followed.append(call.rule)
            lines = self.lines[call.rule]
            before = {problem.key for problem in self.in_rule(lines, {}, whoever=True)}
            shown = [
                each for each in self.in_rule(lines, {local: secret}, whoever=True) if each.key not in before
            ]
            self._followed.pop()
            if shown and not _gives_up(secret, self.lines[so_far[0].rule]):
                message = f"This hands the secret `{secret.word}` to `{call.rule.name}`, which shows it to everyone."
                yield Problem(message, call.span, (f"See {shown[0].span}.",), warning=True)
                return

    def _within(self, term: object, held: Held, closely: bool = True) -> Attribute | None:
        """The secret that a term gives away. Unless it must do so `closely`, any use of one counts."""
        match term:
            case t.Local():
                return held.get(term)
            case t.Read(_, attribute) if attribute.is_secret:
                return attribute
            case t.Read(holder):
                parts: list[object] = [holder]
            case t.Apply(function, (t.Read() | t.Local(),)) if function in _TELLS_NOTHING:
                return None
            case t.Apply(function, arguments, type) if not closely or (type != FLAG and function != "count"):
                parts = list(arguments[closely and function == "if" :])
            case t.Phrase(phrase):
                parts = list(phrase)
            case t.Gather(item, loops):
                sources = {loop.local: self._within(loop.source, held, closely) for loop in loops}
                held = held | {local: secret for local, secret in sources.items() if secret}
                parts = [item] if closely else [item, *(part for loop in loops for part in loop[1:])]
            case t.Compute(rule, arguments) if rule not in self._followed:
                given = zip(
                    rule.locals, (self._within(each, held, closely) for each in arguments), strict=True
                )
                inner = {local: secret for local, secret in given if secret}
                steps = [
                    each.statement.value for each in lines_of(rule) if isinstance(each.statement, t.Bind)
                ]
                self._followed.append(rule)
                found = next(
                    filter(None, (self._within(each, inner, closely) for each in (rule.start, *steps))), None
                )
                self._followed.pop()
                return found
            case _:
                return None
        return next(filter(None, (self._within(part, held, closely) for part in parts)), None)

    def _keys(self, secret: Attribute) -> list[Attribute]:
        """The attributes by which a secret can become public: what its audience tests besides the viewer."""

        def open_to_all(test: t.Term | None) -> list[object]:
            if isinstance(test, t.Apply) and test.function in ("and", "or", "not"):
                return [part for each in test.arguments for part in open_to_all(each)]
            return [test] if isinstance(test, t.Compute) or secret.actor not in t.free_locals(test) else []

        tests = [
            open_to_all(test) for clause in secret.said("seen if") for test in (clause.when, clause.value)
        ]
        return list(self.reads(tests))

    def _is_revealed(self, secret: Attribute, so_far: list[Line]) -> bool:
        """Whether a rule that leads here has set or tested a key. One that the engine keeps may hold anywhere."""
        keys, rule = self._keys(secret), so_far[0].rule
        for_the_table = t.Apply("is", (secret.actor or t.Every(""), t.Constant(None, t.Type("none"))), FLAG)
        if for_the_table in t.walk([clause.value for clause in secret.said("seen if")]):
            return True
        if any(key.name in (*KEPT_BY_THE_ENGINE, "round", "game_number") for key in keys):
            return True
        callers = [each for each in self.lines if each is not rule and rule in running(self.lines, [each])]
        guards = self.reads([(clause.when, clause.value) for clause in rule.said("require")])
        leading = [line for each in callers for line in self._before_calling(each, rule)]
        return any(key in guards for key in keys) or self._touches(keys, so_far + leading)

    def _before_calling(self, caller: Rule, rule: Rule) -> list[Line]:
        """The lines of `caller` that surround or precede its calls towards `rule`, within their steps."""
        lines = self.lines[caller]
        calls = [
            index
            for index, line in enumerate(lines)
            if isinstance(line.statement, t.Run) and rule in running(self.lines, [line.statement.rule])
        ]
        return [line for index in calls for line in lines[: index + 1] if line.site == lines[index].site]

    def _touches(self, keys: list[Attribute], lines: list[Line]) -> bool:
        touched = {each for line in lines for each in (*attributes_changed(line), *self.reads(line.tests))}
        return any(key in touched for key in keys)


def _reads_directly(node: object) -> dict[Attribute, None]:
    return {part.attribute: None for part in t.walk(node) if isinstance(part, t.Read)}


def _shown_terms(statement: t.Statement) -> tuple[t.Term, ...]:
    if isinstance(statement, t.Say):
        return statement.text.parts if isinstance(statement.text, t.Phrase) else (statement.text,)
    return (statement.value,) if isinstance(statement, t.Write) and not statement.attribute.is_secret else ()


def _put_away(line: Line, author: str | None) -> Iterator[tuple[t.Local, Attribute]]:
    """A name whose value becomes a secret, as a bid does, is one itself."""
    match line.statement:
        case t.Write(_, attribute, t.Local() as local) if attribute.said("seen if"):
            if attribute.origin == line.site.author == author and local.type != FLAG:
                yield local, attribute
        case _:
            pass


def _gives_up(secret: Attribute, lines: list[Line]) -> bool:
    """Whether the rule takes items out of a hidden list: a card that is played is no longer a secret."""

    def shrinks(line: Line) -> bool:
        match line.statement:
            case t.Write(_, attribute, t.Apply(function)):
                return attribute is secret and function in _SHRINKING
            case t.Run(rule):
                return any(secret in attributes_changed(each) for each in lines_of(rule))
            case _:
                return False

    return bool(secret.type.depth) and any(map(shrinks, lines))
