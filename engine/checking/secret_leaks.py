"""Finds the direct ways in which a secret is shown to everyone: it is said, or copied into the open."""

from collections.abc import Iterable, Iterator

from ...dsl import terms as t
from ...dsl.rulebook import KEPT_BY_THE_ENGINE, Rulebook
from ...dsl.support.errors import Problem, warning
from ...dsl.support.graphs import reachable
from ...dsl.support.text import listing
from ...dsl.terms import Attribute, Rule
from ...dsl.typecheck.dependencies import candidates_of
from ...dsl.types import FLAG, NUMBER, PLAYER, TEXT
from ..compiler.analysis import Analysis
from .rule_lines import RuleLine, all_lines, attributes_changed, lines_by, lines_of, running, set_off_by

_GROWING = ("append", "join", "+", "with_item", "with_entry")
_PLAIN_TYPES = (NUMBER.name, FLAG.name, TEXT.name)
_DEEPEST = 3  # Values within values. What lies deeper is not a direct case.

Held = dict[t.Local, Attribute]  # The names that hold a secret, and which.
_SET_BY_THE_ENGINE = (*KEPT_BY_THE_ENGINE, "round", "game_number")
_SHOWING_A_CARD = "Draw a card to show it. For one player to look, copy it with `let`, and say it `to` them."


def leaks(book: Rulebook, author: str | None) -> Iterator[Problem]:
    """Those in the lines of one packet, or with no `author`, of the rule set."""
    secrets = _Secrets(book, author)
    for rule, lines in secrets.reveals.lines.items():
        if rule.result is None and any(line.site.author == author for line in lines):
            yield from (problem for line, problem in secrets.shown(rule, {}) if line.site.author == author)
            yield from _follow_ups(line for line in lines if line.site.author == author)


def _follow_ups(lines: Iterable[RuleLine]) -> Iterator[Problem]:
    """Everyone sees who is asked what. So a question within a secret answer can tell what that was."""
    for ask in (line.statement for line in lines if isinstance(line.statement, t.Ask)):
        for answer in ask.answers if ask.is_secret else ():
            for inner in (part for part in t.walk(answer.steps) if isinstance(part, t.Ask)):
                quotes_it = inner.prompt and any(
                    each in answer.locals for each in t.free_locals(inner.prompt)
                )
                if quotes_it or len(ask.answers) > 1:
                    template = "Everyone sees this question, so it gives away the secret answer `{answer}`."
                    advice = "Make it an argument of that answer, or ask everyone."
                    yield warning("secret_followed_up", template, inner.span, advice, answer=answer.name)


class _Secrets:
    def __init__(self, book: Rulebook, author: str | None) -> None:
        self.author = author
        self.reveals = _Reveals(book)
        self._followed: list[Rule] = []

    def shown(self, rule: Rule, held: Held) -> Iterator[tuple[RuleLine, Problem]]:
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

    def _kept(self, line: RuleLine, term: t.Term, held: Held) -> Attribute | None:
        """The secret that a term carries, if it is still one at this line."""
        secret = _carried(term, held)
        if secret and not self.reveals.is_public(secret, line) and not _is_given_up(secret, line):
            return secret
        return None

    def _shown_as_blank(self, line: RuleLine, text: t.Term) -> Problem | None:
        for part in text.parts if isinstance(text, t.Phrase) else (text,):
            secret = _carried(part, {}, at_all=True)
            if secret and not self.reveals.is_public(secret, line) and not self._is_fog(secret):
                template = "This says the secret `{secret}` to everyone, so it will show as `?`."
                report = warning if self.reveals.may_reveal(secret, self.author) else Problem.of
                advice = self.reveals.advice(secret)
                return report(
                    "secret_said_as_blank", template, line.statement.span, advice, secret=secret.word
                )
        return None

    def _blank_for_the_hearer(self, line: RuleLine, text: t.Term, audience: t.Term) -> Problem | None:
        """A private sentence may tell a secret, but it too hides what its hearer cannot see."""
        hearers = audience.arguments if isinstance(audience, t.Apply) and audience.function == "list" else ()
        are_known = bool(hearers) and all(isinstance(each, t.Local) for each in hearers)
        if (deck := _carried(text, {}, at_all=True)) and deck.form == "deck":
            template = "Nobody sees the deck `{secret}`, so here it will show as `?`."
            return warning(
                "deck_said_as_blank", template, line.statement.span, _SHOWING_A_CARD, secret=deck.word
            )
        parts = list(t.walk(text)) if are_known else []
        for part in parts:
            if isinstance(part, t.Read) and isinstance(part.holder, t.Local) and part.holder not in hearers:
                holder, secret = part.holder.name, part.attribute
                is_counted = t.Apply("count", (part,), NUMBER) in parts
                if _is_for_its_holder(secret) and not is_counted and not self.reveals.is_public(secret, line):
                    template = "Only `{holder}` sees the secret `{secret}`, so here it will show as `?`."
                    advice = f"To tell it, write `let told = {holder}.{secret.word}`, and say `told`."
                    span = line.statement.span
                    return warning(
                        "secret_blank_for_hearer", template, span, advice, holder=holder, secret=secret.word
                    )
        return None

    def _is_fog(self, secret: Attribute) -> bool:
        """Whoever hides what was public means it to show as `?`."""
        hiders = {clause.site.step.origin for clause in secret.clauses_of("seen if")}
        return secret.origin != self.author and hiders == {self.author}

    def _said(self, line: RuleLine, text: t.Term, held: Held) -> Problem | None:
        """A sentence hides a secret that it reads itself, but not one that it gets through a name."""
        for local in t.free_locals(text):
            if (secret := self._kept(line, local, held)) and _carried(text, {local: secret}) is secret:
                template = "This says the secret `{secret}` to everyone."
                return warning(
                    "secret_said", template, line.statement.span, self._advice(secret), secret=secret.word
                )
        return None

    def _advice(self, secret: Attribute) -> Iterator[str]:
        if secret.type.is_list:
            yield f"If it is played face up, take it out of `{secret.word}` in the same rule."
        yield self.reveals.advice(secret)

    def _copied(self, line: RuleLine, target: Attribute, value: t.Term, held: Held) -> Problem | None:
        if secret := self._kept(line, value, held):
            advice = f"Hide `{target.word}` too, with `seen if`."
            template = "This copies the secret `{secret}` to `{target}`, which everyone sees."
            return warning(
                "secret_copied",
                template,
                line.statement.span,
                (advice, self.reveals.advice(secret)),
                secret=secret.word,
                target=target.word,
            )
        return None

    def _handed_on(self, line: RuleLine, call: t.Run, held: Held) -> Problem | None:
        given = zip(call.rule.locals, call.arguments, strict=False)
        for local, argument in given if call.rule not in self._followed else ():
            if secret := self._kept(line, argument, held):
                self._followed.append(call.rule)
                anyway = [each for each, _ in self.shown(call.rule, {})]
                shown = [each for each, _ in self.shown(call.rule, {local: secret}) if each not in anyway]
                self._followed.pop()
                if shown:
                    name = call.rule.name
                    template = "This hands the secret `{secret}` to `{name}`, which shows it to everyone."
                    advice = f"See {shown[0].statement.span}."
                    return warning(
                        "secret_passed_on", template, call.span, advice, secret=secret.word, name=name
                    )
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
        case t.Apply("count" | "draw" | "draw_top", (t.Read(),)):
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


def _put_away(line: RuleLine) -> Iterator[tuple[t.Local, Attribute]]:
    """A name whose value a packet stores as its secret, as a bid is, is a secret itself."""
    if isinstance(write := line.statement, t.Write) and isinstance(write.value, t.Local):
        is_own_secret = write.attribute.clauses_of("seen if") and write.attribute.origin == line.site.author
        if is_own_secret and write.value.type != FLAG:
            yield write.value, write.attribute


def _is_given_up(secret: Attribute, line: RuleLine) -> bool:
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
        case t.Apply("draw" | "draw_top" | "pick") | t.Constant() | t.Gather():
            return True
        case _:
            return False


def _loose_names(node: object) -> set[t.Local]:
    """The names whose values a term passes on, which leaves out the `p` of `p.hand`."""
    holders = [part.holder for part in t.walk(node) if isinstance(part, t.Read)]
    return set(t.free_locals(node)) - set(t.free_locals(holders))


class _Reveals:
    """Tells whether a secret has been revealed by the time that a line runs.

    The *keys* of a secret are the attributes that its `seen if` tests besides the viewer, as `done` is in
    `seen if viewer == it or it.done`.
    """

    def __init__(self, book: Rulebook) -> None:
        self.book, self.lines = book, all_lines(book)
        # Rules with problems may depend on one another in a circle.
        self._reads = _read_directly if book.problems else Analysis(book).reads

    def is_public(self, secret: Attribute, line: RuleLine) -> bool:
        """A key must be set or tested on the way here. One that the engine sets may be true anywhere."""
        keys = self._keys(secret)
        if _is_for_the_table(secret) or any(key.name in _SET_BY_THE_ENGINE for key in keys):
            return True
        guards = [(clause.when, clause.value) for clause in line.rule.clauses_of("require")]
        touched = [*self._reads(guards), *(key for each in self._ways_to(line) for key in self._before(each))]
        return any(key in touched for key in keys)

    def may_reveal(self, secret: Attribute, author: str | None) -> bool:
        """Whether any line of a packet sets a key."""
        own = lines_by(self.book, author)
        return any(key in attributes_changed(line) for key in self._keys(secret) for line in own)

    def advice(self, secret: Attribute) -> str:
        if secret.form == "deck":
            return _SHOWING_A_CARD
        if ways := listing([f"`{key.word}`" for key in self._keys(secret)], "or"):
            return f"Everyone may see it only by {ways}: set or test that first."
        return "To reveal it, give its `seen if` a flag, as in `or revealed`, and set that flag first."

    def _keys(self, secret: Attribute) -> list[Attribute]:
        def for_anyone(test: t.Term | None) -> list[object]:
            if isinstance(test, t.Apply) and test.function in ("and", "or", "not"):
                return [part for each in test.arguments for part in for_anyone(each)]
            return [test] if isinstance(test, t.Compute) or secret.actor not in t.free_locals(test) else []

        clauses = secret.clauses_of("seen if")
        return list(self._reads([for_anyone(test) for each in clauses for test in (each.when, each.value)]))

    def _ways_to(self, line: RuleLine) -> list[RuleLine]:
        """The line, and each call that may lead to its rule."""
        every = (each for lines in self.lines.values() for each in lines)
        return [line, *(each for each in every if line.rule in running(self.book, set_off_by([each])))]

    def _before(self, line: RuleLine) -> list[Rule]:
        """What its rule has changed before a line, and what the line's conditions and earlier stops test."""
        lines = self.lines[line.rule]
        earlier = lines[: next(index for index, each in enumerate(lines) if each is line)]
        tests = [line.tests, *(each.tests for each in earlier if isinstance(each.statement, t.Stop))]
        sure = [each for each in earlier if each.tests == line.tests[: len(each.tests)]]
        changing = earlier + [each for rule in set_off_by(sure) for each in self.lines[rule]]
        return [*self._reads(tests), *(changed for each in changing for changed in attributes_changed(each))]


def _is_for_the_table(secret: Attribute) -> bool:
    """As by `seen if viewer == none`."""
    parts = t.walk([clause.value for clause in secret.clauses_of("seen if")])
    return any(
        isinstance(each, t.Apply) and each.function == "is" and secret.actor in each.arguments
        for each in parts
    )


def _read_directly(node: object) -> dict[Attribute, None]:
    return {part.attribute: None for part in t.walk(node) if isinstance(part, t.Read)}
