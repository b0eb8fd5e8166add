"""Finds the direct ways in which a secret is shown to everyone: it is said, or copied into the open."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import Problem
from ...dsl.support.graphs import reachable
from ...dsl.support.messages import Message
from ...dsl.terms import Attribute, Rule
from ...dsl.typecheck.dependencies import candidates_of
from ...dsl.types import FLAG, NUMBER, PLAYER, TEXT
from .reveals import Reveals
from .statement_order import StatementRow, lines_of, set_off_by, warning

_GROWING = ("append", "join", "+")
_PLAIN_TYPES = (NUMBER.name, FLAG.name, TEXT.name)
_DEEPEST = 3  # Values within values. What lies deeper is not a direct case.

Held = dict[t.Local, Attribute]  # The names that hold a secret, and which.


def leaks(book: Rulebook, author: str | None) -> Iterator[Problem]:
    """Those in the lines of one packet, or with no `author`, of the rule set."""
    secrets = _Secrets(book, author)
    for rule, lines in secrets.reveals.lines.items():
        if rule.result is None and any(line.site.author == author for line in lines):
            yield from (problem for line, problem in secrets.shown(rule, {}) if line.site.author == author)
            yield from _follow_ups(line for line in lines if line.site.author == author)


def _follow_ups(lines: Iterable[StatementRow]) -> Iterator[Problem]:
    """Everyone sees who is asked what. So a question within a secret answer can tell what that was."""
    for ask in (line.statement for line in lines if isinstance(line.statement, t.Ask)):
        for answer in ask.answers if ask.is_secret else ():
            for inner in (part for part in t.walk(answer.steps) if isinstance(part, t.Ask)):
                quotes_it = inner.prompt and any(
                    each in answer.locals for each in t.free_locals(inner.prompt)
                )
                if quotes_it or len(ask.answers) > 1:
                    template = "Everyone sees this question, so it gives away the secret answer `{answer}`."
                    message = Message("secret_followed_up", template, answer=answer.name)
                    yield warning(message, inner.span, "Make it an argument of that answer, or ask everyone.")


class _Secrets:
    def __init__(self, book: Rulebook, author: str | None) -> None:
        self.author = author
        self.reveals = Reveals(book)
        self._followed: list[Rule] = []

    def shown(self, rule: Rule, held: Held) -> Iterator[tuple[StatementRow, Problem]]:
        """Follows the secrets through the names of one rule."""
        lines = self.reveals.lines[rule]
        asked = [each for line in lines if isinstance(ask := line.statement, t.Ask) for each in ask.answers]
        held = held | dict(pair for verb in (rule, *asked) for pair in _secret_arguments(verb))
        held |= dict(pair for line in lines for pair in _put_away(line))
        for line in lines:
            problem = None
            match line.statement:
                case t.Bind(local, value) | t.For(t.Loop(local, value)):
                    held |= {local: secret} if (secret := _carried(value, held)) else {}
                case t.Say(text, _, audience) if audience and audience != t.Every(PLAYER.name):
                    problem = self._blank_for_the_hearer(line, text, audience)
                case t.Say(text):
                    problem = self._shown_as_blank(line, text) or self._said(line, text, held)
                case t.Ask(_, prompt) if prompt:
                    problem = self._said(line, prompt, held)
                case t.Write(_, attribute, value) if not attribute.is_secret:
                    problem = self._copied(line, attribute, value, held)
                case t.Run() as call:
                    problem = self._handed_on(line, call, held)
                case _:
                    pass
            yield from [(line, problem)] if problem else []

    def _kept(self, line: StatementRow, term: t.Term, held: Held) -> Attribute | None:
        """The secret that a term carries, if it is still one at this line."""
        secret = _carried(term, held)
        if secret and not self.reveals.is_public(secret, line) and not _is_given_up(secret, line):
            return secret
        return None

    def _shown_as_blank(self, line: StatementRow, text: t.Term) -> Problem | None:
        for part in text.parts if isinstance(text, t.Phrase) else (text,):
            secret = _carried(part, {}, at_all=True)
            if secret and not self.reveals.is_public(secret, line) and not self._is_fog(secret):
                message = Message(
                    "secret_said_as_blank",
                    "This says the secret `{secret}` to everyone, so it will show as `?`.",
                    secret=secret.word,
                )
                is_unsure = self.reveals.may_reveal(secret, self.author)
                return Problem(message, line.statement.span, (self.reveals.advice(secret),), is_unsure)
        return None

    def _blank_for_the_hearer(self, line: StatementRow, text: t.Term, audience: t.Term) -> Problem | None:
        """A private sentence may tell a secret, but it too hides what its hearer cannot see."""
        hearers = audience.arguments if isinstance(audience, t.Apply) and audience.function == "list" else ()
        if not hearers or not all(isinstance(each, t.Local) for each in hearers):
            return None
        for part in t.walk(text):
            match part:
                case t.Read(t.Local() as holder, secret) if _is_for_its_holder(secret):
                    is_counted = any(each == t.Apply("count", (part,), NUMBER) for each in t.walk(text))
                    if holder not in hearers and not is_counted and not self.reveals.is_public(secret, line):
                        message = Message(
                            "secret_blank_for_hearer",
                            "Only `{holder}` sees the secret `{secret}`, so here it will show as `?`.",
                            holder=holder.name,
                            secret=secret.word,
                        )
                        advice = (
                            f"To tell it, write `let told = {holder.name}.{secret.word}`, and say `told`."
                        )
                        return warning(message, line.statement.span, advice)
                case _:
                    pass
        return None

    def _is_fog(self, secret: Attribute) -> bool:
        """Whoever hides what was public means it to show as `?`."""
        hiders = {clause.site.step.origin for clause in secret.clauses_of("seen if")}
        return secret.origin != self.author and hiders == {self.author}

    def _said(self, line: StatementRow, text: t.Term, held: Held) -> Problem | None:
        """A sentence hides a secret that it reads itself, but not one that it gets through a name."""
        for local in t.free_locals(text):
            if (secret := self._kept(line, local, held)) and _carried(text, {local: secret}) is secret:
                message = Message(
                    "secret_said", "This says the secret `{secret}` to everyone.", secret=secret.word
                )
                return warning(message, line.statement.span, *self._advice(secret))
        return None

    def _advice(self, secret: Attribute) -> Iterator[str]:
        if secret.type.depth:
            yield f"If it is played face up, take it out of `{secret.word}` in the same rule."
        yield self.reveals.advice(secret)

    def _copied(self, line: StatementRow, target: Attribute, value: t.Term, held: Held) -> Problem | None:
        if secret := self._kept(line, value, held):
            message = Message(
                "secret_copied",
                "This copies the secret `{secret}` to `{target}`, which everyone sees.",
                secret=secret.word,
                target=target.word,
            )
            advice = f"Hide `{target.word}` too, with `seen if`."
            return warning(message, line.statement.span, advice, self.reveals.advice(secret))
        return None

    def _handed_on(self, line: StatementRow, call: t.Run, held: Held) -> Problem | None:
        given = zip(call.rule.locals, call.arguments, strict=False)
        for local, argument in given if call.rule not in self._followed else ():
            if secret := self._kept(line, argument, held):
                self._followed.append(call.rule)
                anyway = [each for each, _ in self.shown(call.rule, {})]
                shown = [each for each, _ in self.shown(call.rule, {local: secret}) if each not in anyway]
                self._followed.pop()
                if shown:
                    name = call.rule.name
                    message = Message(
                        "secret_passed_on",
                        "This hands the secret `{secret}` to `{name}`, which shows it to everyone.",
                        secret=secret.word,
                        name=name,
                    )
                    return warning(message, call.span, f"See {shown[0].statement.span}.")
        return None


def _carried(
    term: object, held: Held, at_all: bool = False, within: tuple[Rule, ...] = ()
) -> Attribute | None:
    """The secret that a term is, or is a part or a sum of. With `at_all`, a test of one counts too."""

    def first_in(parts: Iterable[object], held: Held, *rule: Rule) -> Attribute | None:
        return next(filter(None, (_carried(part, held, at_all, within + rule) for part in parts)), None)

    def holding(pairs: Iterable[tuple[t.Local, t.Term]]) -> Held:
        return {local: secret for local, part in pairs if (secret := first_in([part], held))}

    match term:
        case t.Local():
            return held.get(term)
        case t.Read(holder, attribute):
            return attribute if attribute.is_secret else first_in([holder], held)
        case t.Apply("count" | "draw", (t.Read(),)):
            return None  # The length of a hidden list is no secret, nor is what has left it.
        case t.Apply(function, arguments, type) if at_all or (type != FLAG and function != "count"):
            return first_in(arguments[1:] if function == "if" and not at_all else arguments, held)
        case t.Phrase(parts):
            return first_in(parts, held)
        case t.Gather(item, loops):
            tests = [part for loop in loops for part in (loop.source, loop.condition)] if at_all else []
            return first_in([item, *tests], held | holding((loop.local, loop.source) for loop in loops))
        case t.Compute(rule, arguments) if rule not in within and len(within) < _DEEPEST:
            steps = [each.statement.value for each in lines_of(rule) if isinstance(each.statement, t.Bind)]
            return first_in([rule.start, *steps], holding(zip(rule.locals, arguments, strict=True)), rule)
        case _:
            return None


def _is_for_its_holder(secret: Attribute) -> bool:
    """Whether the only test of the viewer is `viewer == it`."""
    parts = list(t.walk([clause.value for clause in secret.clauses_of("seen if")]))
    pair = {secret.actor, *secret.locals}
    own = sum(
        isinstance(each, t.Apply) and each.function == "==" and set(each.arguments) == pair for each in parts
    )
    return own > 0 and own == sum(each is secret.actor for each in parts)


def _secret_arguments(verb: Rule) -> Iterator[tuple[t.Local, Attribute]]:
    """The arguments of a move that are chosen from a secret, as in `c in actor.hand`."""
    for local in verb.locals:
        for clause in verb.clauses_of("require") if local.type.name not in _PLAIN_TYPES else ():
            if secret := _carried(candidates_of(clause, local), {}):
                yield local, secret


def _put_away(line: StatementRow) -> Iterator[tuple[t.Local, Attribute]]:
    """A name whose value a packet stores as its secret, as a bid is, is a secret itself."""
    match line.statement:
        case t.Write(_, attribute, t.Local() as local) if (
            attribute.clauses_of("seen if") and local.type != FLAG
        ):
            yield from [(local, attribute)] if attribute.origin == line.site.author else []
        case _:
            pass


def _is_given_up(secret: Attribute, line: StatementRow) -> bool:
    """Whether the line's rule takes something out of a secret, and hides it nowhere else.

    What is laid on the table is no longer a secret. An answer that may not be given does not count.
    """
    sure = [each for each in lines_of(line.rule) if each.site.rule in (line.rule.name, line.site.rule)]
    called = reachable([line.rule], lambda rule: set_off_by(sure if rule is line.rule else lines_of(rule)))
    rows = sure + [each for rule in called if rule is not line.rule for each in lines_of(rule)]
    writes = [each.statement for each in rows if isinstance(each.statement, t.Write)]
    taken = [each for each in writes if each.attribute is secret and _takes_out(each, secret)]
    moved = _loose_names([each.value for each in taken])
    is_hidden_again = any(
        each.attribute.clauses_of("seen if") and each not in taken and moved & _loose_names(each.value)
        for each in writes
    )
    return bool(taken) and not is_hidden_again


def _takes_out(write: t.Write, secret: Attribute) -> bool:
    """Whether a write leaves less of the old secret: it shrinks a list, clears it, or draws a new one."""
    match write.value:
        case t.Apply(function) if secret.type.depth:
            return function not in _GROWING
        case t.Apply("draw" | "pick") | t.Constant() | t.Gather():
            return True
        case _:
            return False


def _loose_names(node: object) -> set[t.Local]:
    """The names whose values a term passes on, which leaves out the `p` of `p.hand`."""
    holders = [part.holder for part in t.walk(node) if isinstance(part, t.Read)]
    return set(t.free_locals(node)) - set(t.free_locals(holders))
