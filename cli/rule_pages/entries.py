"""One entry of the rulebook for each rule and each kind, in parts that can be compared across a packet."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.amendments import OPENING
from ...dsl.rulebook import GAME
from ...dsl.step_order import DraftStep
from ...dsl.support.errors import Span
from ...dsl.support.messages import Sentence, joined
from ...dsl.support.text import listing, with_article
from ...dsl.terms import Attribute, Clause, Rule
from ...dsl.types import FLAG, Type
from ...engine.compiler.guards import is_gate
from .document import ENTRY, ITEM, Block, Marks, Template, as_sentence, authored, for_authors, noun, plural
from .known_rules import KnownRules
from .phrases import Statements

_MARKS = {
    "added": Template("[added by {packet}]"),
    "replaced": Template("[replaced by {packet}]"),
    "repealed": Template("[repealed by {packet}]"),
    "set": Template("[set by {packet}]"),
}
_CLAUSES = {
    "require": Template("Only if {test}"),
    "until": Template("It ends as soon as {test}"),
    "seen if": Template("VIEWER may see it if {test}"),
}
_PHASES = {
    "setup": Sentence("a phase of the set-up"),
    "turn": Sentence("a phase of each turn"),
    "ending": Sentence("a phase for the winner, after the game"),
}
_LIFETIMES = {
    "turn": Template("{what} that lasts for the turn"),
    "round": Template("{what} that lasts for the round"),
    "game": Template("{what} that lasts for the game"),
    "campaign": Template("{what} that lasts for the campaign"),
}
_FORMS = {
    "setting": Sentence("a setting"),
    "event": Sentence("an event"),
    "value": Sentence("a value"),
    "always": Sentence("something that always holds"),
}
_CHANGED_IN_PLAY = Sentence("[changed in play]")
_REPEALED = Sentence("[repealed]")


class Entry(NamedTuple):
    """The block of one rule or kind, and what decides its place in the rulebook."""

    name: str
    block: Block
    span: Span
    origin: str | None
    form: str

    def is_changed_by(self, packet: str) -> bool:
        marks = (each for block in (self.block, *self.block.under) for each in block.marks)
        return any(each.arguments.get("packet") == packet for each in marks)


def mark(change: str, packet: str | None, unless: str | None = None) -> Marks:
    return (_MARKS[change](packet=packet),) if packet and packet != unless else ()


def rule_entry(rules: KnownRules, rule: Rule, in_full: bool = False) -> Entry:
    """With `in_full`, every step is spelt out below its sentence, and facts include lists."""
    assert rule.draft
    assert rule.span
    if rule.repealed:
        name, parts, marks = rule.name, [], mark("repealed", rule.draft.amended_by) or (_REPEALED,)
    else:
        name, marks = _signature(rule), mark("added", rule.origin)
        parts = list(_Writer(rules, rule, in_full).parts())
    return Entry(
        name, Block(f"`{name}`:", _what(rule), parts, ENTRY, marks), rule.span, rule.origin, rule.form
    )


def kind_entry(rules: KnownRules, kind: str, span: Span, origin: str | None) -> Entry:
    things = rules.book.things[kind]
    groups = {
        mark("added", packet, origin): [id for id in things if things[id] == packet]
        for packet in dict.fromkeys(things.values())
    }
    groups[Sentence("[added in play]"),] = rules.created(kind)
    names = {
        marks: _series([rules.name_of(t.Named(kind, id)) for id in ids]) for marks, ids in groups.items()
    }
    parts = [
        _part(joined([text, "."], ""), "things", marks, marks=marks) for marks, text in names.items() if text
    ]
    block = Block(f"`{kind}`:", Sentence("a kind"), parts, ENTRY, mark("added", origin))
    return Entry(kind, block, span, origin, "kind")


def _part(text: str, *key: object, marks: Marks = ()) -> Block:
    return Block(text=text, marks=marks, key=key)


def _series(names: list[str]) -> str:
    """A listing in which Card 1, Card 2 and so on become `Card 1 to Card 9`."""

    def run(pair: tuple[int, str]) -> tuple[str, int]:
        stem, _, number = pair[1].rpartition(" ")
        return (stem, int(number) - pair[0]) if number.isdecimal() else (pair[1], pair[0])

    items: list[str] = []
    for _, members in groupby(enumerate(names), run):
        same = [name for _, name in members]
        items += [Sentence("{a} to {b}", a=same[0], b=same[-1])] if len(same) > 3 else same
    return listing(items)


def _signature(rule: Rule) -> str:
    if rule.form in ("action", "answer"):
        return rule.usage
    if isinstance(rule, Attribute) or not rule.locals:
        return rule.name
    return f"{rule.name}({', '.join(local.name.upper() for local in rule.locals)})"


def _holding(type: Type) -> str:
    if type.pair:
        return Sentence("{entry} for each {kind}", entry=_holding(type.entry), kind=noun(type.pair[0].name))
    if not type.depth:
        return Sentence("a mark") if type == FLAG else noun(with_article(type.name))
    things = plural(type.name)
    for _ in range(type.depth - 1):
        things = Sentence("lists of {things}", things=things)
    return Sentence("a list of {things}", things=things)


def _what(rule: Rule) -> str:
    assert rule.draft
    within = [authored(name.text) for name in rule.draft.declared.within]
    if isinstance(rule, Attribute):
        deck = Sentence("a deck of {things}", things=plural(rule.type.name))
        lasting = _LIFETIMES[rule.lifetime](what=deck if rule.form == "deck" else _holding(rule.type))
        what = _FORMS.get(rule.form, lasting)
        return Sentence("{what}, shown as {sign}", what=what, sign=rule.sign) if rule.sign else what
    match rule.form:
        case "action" if any(step.name == "timing" and step.amended_by for step in rule.draft.steps):
            return Sentence("a move")
        case "action" if within:
            return Sentence("a move in {phases}", phases=listing(within, "or"))
        case "action":
            return Sentence("a move in any phase")
        case "answer":
            return Sentence("the default answer") if rule.is_default else Sentence("an answer")
        case "phase":
            return _PHASES[within[0]]
        case "event" if rule.origin and rule.name == OPENING:
            return Sentence("what happens once, as the packet opens")
        case _:
            return _FORMS[rule.form]


class _Writer:
    def __init__(self, rules: KnownRules, rule: Rule, in_full: bool) -> None:
        assert rule.draft
        self.in_full = in_full
        self.rules = rules
        self.rule = rule
        self.draft = rule.draft
        self.words = Statements(rules, rule)

    def parts(self) -> Iterator[Block]:
        rule, draft = self.rule, self.draft
        if rule.sentence:
            text = authored(rule.sentence)
            # Once its start or all its steps are replaced, a rule may no longer do what it says.
            is_stale = draft.amended_by and not isinstance(rule, Attribute)
            yield _part(Sentence("As first written: {text}", text=text) if is_stale else text, "sentence")
        if draft.start and rule.start and (self.in_full or not self._has_facts_for_all()):
            yield self._start(draft.start.span, rule.start)
        if isinstance(rule, Attribute):
            yield from self._facts(rule)
        for written_as, (local, default) in zip(draft.parameters, rule.parameters, strict=False):
            if default and written_as.default:
                name, value = local.name.upper(), self.words.say(default)
                text = Sentence("If {name} is left out, it is {value}.", name=name, value=value)
                yield _part(text, "default", name, marks=self._replaced(written_as.default.span))
        for amendment in self.rules.amendments(rule):
            if phases := [authored(name.text) for name in amendment.within]:
                text = Sentence("It is also a move in {phases}.", phases=listing(phases, "or"))
                yield _part(text, "also", *phases, marks=mark("added", self.rules.author(amendment.span)))
        yield from self._steps()

    def _steps(self) -> Iterator[Block]:
        bodies = {site.step: body for site, body in self.rule.steps}
        for step in sorted(
            self.draft.steps, key=lambda step: step in bodies or (step.repealed and not step.unwritten)
        ):
            clauses = [each for each in self.rule.clauses_of(*_CLAUSES) if each.site.step is step]
            clauses = [each for each in clauses if step.amended_by or not is_gate(each)]
            if step.repealed:
                yield self._step(step, "", [])
            elif clauses or (step in bodies and self._matters(step, bodies[step])):
                yield self._step(step, *self._words(step, clauses, bodies.get(step, ())))

    def _has_facts_for_all(self) -> bool:
        """Whether facts overrule an attribute's start for every thing that has it."""
        book, rule = self.rules.book, self.rule
        facts = book.facts.get((rule.holder, rule.word)) if isinstance(rule, Attribute) else None
        return bool(facts and len(facts) == len(book.things[next(iter(facts)).kind]))

    def _matters(self, step: DraftStep, body: t.Block) -> bool:
        """A step of the base rules that only tells the table is no rule to read."""
        by_packet = step.origin or step.amended_by
        return bool(self.in_full or by_packet) or not all(isinstance(line, t.Say) for line in body)

    def _start(self, span: Span, start: t.Term) -> Block:
        rule = self.rule
        if isinstance(rule, Attribute) and rule.form == "setting" and rule.word in self.rules.options:
            return _part(Sentence("It is {value}, by an option.", value=self.rules.setting(rule)), "start")
        if rule.form == "setting" or (rule.form == "value" and not rule.steps):
            text = Sentence("It is {value}.", value=self.words.whether(start))
        else:
            text = Sentence("It starts as {value}.", value=self.words.whether(start))
        return _part(joined([self.rules.reason_for_start(rule), text]), "start", marks=self._replaced(span))

    def _replaced(self, span: Span) -> Marks:
        return mark("replaced", self.rules.author(span), self.rule.origin)

    def _facts(self, attribute: Attribute) -> Iterator[Block]:
        rules, is_list = self.rules, attribute.type.depth
        changed = rules.changed_in_play(attribute)
        if attribute.holder == GAME:
            for value in changed.values():
                yield _part(Sentence("It is now {value}.", value=rules.in_words(value)), "now")
            return
        groups: dict[tuple[str, Marks], list[str]] = {}
        for thing, value in rules.facts(attribute).items():
            packet = rules.set_by(attribute, thing)
            marks = (_CHANGED_IN_PLAY,) if thing in changed else mark("set", packet, attribute.origin)
            is_wanted = self.in_full or thing in changed or not is_list
            if is_wanted and (value is not False or marks):
                groups.setdefault((rules.in_words(value), marks), []).append(rules.name_of(thing))
        for (value, marks), names in groups.items():
            if is_list:
                text = Sentence("{things}: {value}.", things=listing(names), value=value)
                yield _part(text, "fact", names[0], marks=marks)
            else:
                text = Sentence("It is {value} for {things}.", value=value, things=_series(names))
                yield _part(text, "fact", value, marks, marks=marks)

    def _step(self, step: DraftStep, text: str, nested: list[Block]) -> Block:
        amended = mark("repealed" if step.repealed else "replaced", step.amended_by)
        if step.repealed and not amended:
            amended = (_REPEALED,)
        marks = (*mark("added", step.origin, self.rule.origin), *amended)
        return Block(
            for_authors(f"`{step.name}`:"), text, nested, ITEM, marks, ("step", step.name, step.origin)
        )

    def _words(self, step: DraftStep, clauses: list[Clause], body: t.Block) -> tuple[str, list[Block]]:
        lines = [*(Block(text=self._clause(each), bullet=ITEM) for each in clauses), *self.words.block(body)]
        is_one_line = len(lines) == 1 and not lines[0].under
        if not step.sentence:
            return (as_sentence(lines[0].text), []) if is_one_line else ("", lines)
        if self.in_full or (self.rule.form == "value" and is_one_line):
            return authored(step.sentence), lines
        # A sentence is fixed text, so the figures in force stand beside it.
        settings = self.rules.settings_in([[(each.when, each.value) for each in clauses], body])
        figures = [Sentence("{a} is {b}", a=authored(name), b=value) for name, value in settings.items()]
        aside = joined(["(", listing(figures), ")"], "") if figures else ""
        return joined([authored(step.sentence), aside]), []

    def _clause(self, clause: Clause) -> str:
        say, is_invariant = self.words.say, self.rule.form == "always"
        test = say(clause.value)
        text = (
            Sentence("It must hold that {test}", test=test)
            if is_invariant
            else _CLAUSES[clause.word](test=test)
        )
        if clause.when:
            text = Sentence("{rule} (this applies only if {test})", rule=text, test=say(clause.when))
        if clause.message and not is_invariant:
            text = Sentence("{rule}. Otherwise: {refusal}", rule=text, refusal=say(clause.message))
        return text
