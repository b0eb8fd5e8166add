"""One entry of the rulebook for each rule and each kind, in parts that two editions can compare."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, cast

from ...dsl import terms as t
from ...dsl.amendments import OPENING
from ...dsl.errors import Span
from ...dsl.rulebook import GAME
from ...dsl.step_order import DraftStep
from ...dsl.terms import Attribute, Clause, Rule
from ...dsl.text import listing, with_article
from ...dsl.types import FLAG, Type
from ...engine.compiler.guards import is_gate
from ...engine.game.record import written
from .english import Prose, plural
from .known_rules import KnownRules

_CLAUSES = {"require": "Only if", "until": "It ends as soon as", "seen if": "VIEWER may see it if"}
_STAGES = {"setup": "of the set-up", "turn": "of each turn", "ending": "for the winner, after the game"}


class Part(NamedTuple):
    """A paragraph, or with a `step`, a bullet. Lines after the first are nested under it."""

    key: str
    lines: list[str]
    step: str = ""
    mark: str = ""


class Entry(NamedTuple):
    name: str
    what: str
    parts: list[Part]
    span: Span
    origin: str | None
    form: str
    mark: str = ""

    @property
    def heading(self) -> str:
        return f"`{self.name}`: {self.what} {self.mark}".strip()


def mark(did: str, packet: str | None) -> str:
    return f"[{did} by {packet}]" if packet else ""


def sentence(words: str) -> str:
    """Only English words take a capital: a name stays as the rules spell it."""
    first = words.partition(" ")[0]
    return (words[0].upper() + words[1:] if first.isalpha() else words) + "." * (
        not words.endswith((":", '."', '?"', '!"'))
    )


def rule_entry(edition: KnownRules, rule: Rule, in_full: bool = False) -> Entry:
    """With `in_full`, every step is spelt out below its sentence, and facts include borders."""
    assert rule.draft
    assert rule.span
    if rule.repealed:
        by = mark("repealed", rule.draft.amended_by) or "[repealed]"
        return Entry(rule.name, _what(rule), [], rule.span, rule.origin, rule.form, by)
    parts = list(_Writer(edition, rule, in_full).parts())
    return Entry(
        _signature(rule), _what(rule), parts, rule.span, rule.origin, rule.form, mark("added", rule.origin)
    )


def kind_entry(edition: KnownRules, kind: str, span: Span, origin: str | None) -> Entry:
    things = edition.book.things[kind]
    parts = [
        Part(
            f"things of {packet}",
            [f"{_series([name_of(edition, t.Named(kind, id)) for id in things if things[id] == packet])}."],
            mark=mark("added", packet if packet != origin else None),
        )
        for packet in dict.fromkeys(things.values())
    ]
    return Entry(kind, "a kind", parts, span, origin, "kind", mark("added", origin))


def name_of(edition: KnownRules, value: object) -> str:
    if isinstance(value, t.Named):
        return edition.name_of(value)
    if isinstance(value, tuple):
        return ", ".join(name_of(edition, item) for item in cast("tuple[object, ...]", value)) or "nothing"
    return written(value)


def _series(names: list[str]) -> str:
    """A listing in which Card 1, Card 2 and so on become `Card 1 to Card 9`."""

    def run(pair: tuple[int, str]) -> tuple[str, int]:
        stem, _, number = pair[1].rpartition(" ")
        return (stem, int(number) - pair[0]) if number.isdecimal() else (pair[1], pair[0])

    runs = [[name for _, name in members] for _, members in groupby(enumerate(names), run)]
    return listing([each for run in runs for each in ([f"{run[0]} to {run[-1]}"] if len(run) > 3 else run)])


def _signature(rule: Rule) -> str:
    if rule.form in ("action", "answer"):
        return rule.usage
    if isinstance(rule, Attribute) or not rule.locals:
        return rule.name
    return f"{rule.name}({', '.join(local.name.upper() for local in rule.locals)})"


def _holding(type: Type) -> str:
    if type.depth:
        return f"a list of {'lists of ' * (type.depth - 1)}{plural(type.name)}"
    return "a mark" if type == FLAG else with_article(type.name.replace("_", " "))


def _what(rule: Rule) -> str:
    assert rule.draft
    within = [name.text for name in rule.draft.declared.within]
    if isinstance(rule, Attribute):
        sign = f", shown as {rule.sign}" if rule.sign else ""
        held = {"setting": "a setting", "deck": f"a deck of {plural(rule.type.name)}"}.get(rule.form)
        lasts = "" if rule.form == "setting" else f" that lasts for the {rule.lifetime}"
        return f"{held or _holding(rule.type)}{lasts}{sign}"
    match rule.form:
        case "action" if any(step.name == "timing" and step.amended_by for step in rule.draft.steps):
            return "a move"
        case "action":
            return f"a move in {listing(within, 'or') or 'any phase'}"
        case "answer":
            return "the default answer" if rule.is_default else "an answer"
        case "phase":
            return f"a phase {_STAGES[within[0]]}"
        case "event" if rule.origin and rule.name == OPENING:
            return "what happens once, as the packet opens"
        case "always":
            return "an invariant"
        case _:
            return with_article(rule.form)


class _Writer:
    def __init__(self, edition: KnownRules, rule: Rule, in_full: bool) -> None:
        assert rule.draft
        self.in_full = in_full
        self.edition = edition
        self.rule = rule
        self.draft = rule.draft
        self.prose = Prose(edition, rule)

    def parts(self) -> Iterator[Part]:
        rule, draft = self.rule, self.draft
        if rule.sentence:
            # Once its start or all its steps are replaced, a rule may no longer do what it says.
            stale = draft.amended_by and not isinstance(rule, Attribute)
            yield Part("sentence", [f"As first written: {rule.sentence}" if stale else rule.sentence])
        if draft.start and rule.start and (self.in_full or not self._is_told_of_all()):
            yield self._start(draft.start.span, rule.start)
        if isinstance(rule, Attribute):
            yield from self._facts(rule)
        for written_as, (local, default) in zip(draft.parameters, rule.parameters, strict=False):
            if default and written_as.default:
                words = f"If {local.name.upper()} is left out, it is {self.prose.say(default)}."
                yield Part(f"default {local.name}", [words], mark=self._replaced(written_as.default.span))
        for amendment in self.edition.amendments(rule):
            if phases := [name.text for name in amendment.within]:
                words = f"It is also a move in {listing(phases, 'or')}."
                yield Part(words, [words], mark=mark("added", self.edition.author(amendment.span)))
        bodies = {site.step: body for site, body in rule.steps}
        for step in sorted(
            draft.steps, key=lambda step: step in bodies or (step.repealed and not step.unwritten)
        ):
            clauses = [each for each in rule.clauses_of(*_CLAUSES) if each.site.step is step]
            clauses = [each for each in clauses if step.amended_by or not is_gate(each)]
            if step.repealed:
                yield self._step(step, [""])
            elif clauses or (step in bodies and self._matters(step, bodies[step])):
                yield self._step(step, self._words(step, clauses, bodies.get(step, ())))

    def _is_told_of_all(self) -> bool:
        """Whether facts overrule an attribute's start for every thing that has it."""
        book, rule = self.edition.book, self.rule
        told = book.facts.get((rule.holder, rule.word)) if isinstance(rule, Attribute) else None
        return bool(told and len(told) == len(book.things[next(iter(told)).kind]))

    def _matters(self, step: DraftStep, body: t.Block) -> bool:
        """A step of the base rules that only tells the table is no rule to read."""
        by_packet = step.origin or step.amended_by
        return bool(self.in_full or by_packet) or not all(isinstance(line, t.Say) for line in body)

    def _start(self, span: Span, start: t.Term) -> Part:
        rule = self.rule
        if isinstance(rule, Attribute) and rule.word in self.edition.options and rule.form == "setting":
            return Part("start", [f"It is {self.prose.setting(rule)}, by an option."])
        if rule.form == "setting" or (rule.form == "value" and not rule.steps):
            words = "It is"
        else:
            words = "It starts as"
        replaced = self._replaced(span)
        reason = next(
            (
                each.sentence
                for each in self.edition.amendments(rule)
                if each.start and each.start.span is span
            ),
            "",
        )
        return Part("start", [f"{reason} {words} {self.prose.whether(start)}.".strip()], mark=replaced)

    def _replaced(self, span: Span) -> str:
        packet = self.edition.author(span)
        return mark("replaced", packet if packet != self.rule.origin else None)

    def _facts(self, attribute: Attribute) -> Iterator[Part]:
        if attribute.holder == GAME or (attribute.type.depth and not self.in_full):
            return
        groups: dict[tuple[str, str | None], list[str]] = {}
        for thing, value in self.edition.book.facts.get((attribute.holder, attribute.word), {}).items():
            if value is not False or self.edition.teller(attribute, thing):
                key = name_of(self.edition, value), self.edition.teller(attribute, thing)
                groups.setdefault(key, []).append(name_of(self.edition, thing))
        for (value, packet), names in groups.items():
            words = (
                f"{listing(names)}: {value}."
                if attribute.type.depth
                else f"It is {value} for {_series(names)}."
            )
            key = f"fact {names[0] if attribute.type.depth else (value, packet)}"
            yield Part(key, [words], mark=mark("set", packet if packet != attribute.origin else None))

    def _step(self, step: DraftStep, lines: list[str]) -> Part:
        added = mark("added", step.origin if step.origin != self.rule.origin else None)
        amended = mark("repealed" if step.repealed else "replaced", step.amended_by)
        marks = f"{added} {amended or '[repealed]' * step.repealed}".strip()
        return Part(f"step {step.name} {step.origin}", lines, step.name, marks)

    def _words(self, step: DraftStep, clauses: list[Clause], body: t.Block) -> list[str]:
        lines = [*map(self._clause, clauses), *self.prose.block(body)]
        if not step.sentence:
            return [sentence(lines[0])] if len(lines) == 1 else ["", *lines]
        if self.in_full or (self.rule.form == "value" and len(lines) == 1):
            return [step.sentence, *lines]
        # A sentence is fixed text, so the figures in force stand beside it.
        figures = {
            f"{part.attribute.word} is {figure}": None
            for part in t.walk([[(each.when, each.value) for each in clauses], body])
            if isinstance(part, t.Read) and (figure := self.prose.setting(part.attribute))
        }
        return [f"{step.sentence} ({listing(list(figures))})" if figures else step.sentence]

    def _clause(self, clause: Clause) -> str:
        say = self.prose.say
        opening = "It must hold that" if self.rule.form == "always" else _CLAUSES[clause.word]
        when = f" (this binds only if {say(clause.when)})" if clause.when else ""
        message = (
            f". Otherwise: {say(clause.message)}" if clause.message and self.rule.form != "always" else ""
        )
        return f"{opening} {say(clause.value)}{when}{message}"
