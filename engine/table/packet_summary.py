"""What a packet has changed, in its own sentences. `help PACKET` has every detail."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl.rulebook import Rulebook
from ...dsl.support.messages import Sentence
from ...dsl.support.text import listing, title
from ...dsl.terms import Rule
from ..game.notation import typed_as

_MOST_THINGS = 8


def changes(book: Rulebook, packet: str) -> Iterator[str]:
    for kind, things in book.things.items():
        names: list[str] = [title(id) for id, origin in things.items() if origin == packet]
        # A kind with no attributes is only a list of words, such as the answers to a question.
        if names and kind not in ("phase", "packet") and book.attributes.get(kind):
            if len(names) > _MOST_THINGS:
                names[_MOST_THINGS:] = [Sentence("{count} more", count=len(names) - _MOST_THINGS)]
            yield Sentence("New {kind}: {names}.", kind=_words(kind), names=listing(names))
    for rule in book.every_rule():
        if rule.draft and rule not in book.openings.values():
            yield from _new(book, rule) if rule.origin == packet else _amended(rule, packet)
    for name, by in book.amended.repealed_packets.items():
        if by == packet and name in book.amended.opened:
            yield Sentence("The packet {title} no longer holds.", title=book.amended.packets[name].title)


def _new(book: Rulebook, rule: Rule) -> Iterator[str]:
    name, meaning = _words(rule.name.rpartition(".")[2]), rule.sentence
    if rule.form == "action":
        yield Sentence("New move `{usage}`. {meaning}", usage=typed_as(book, rule), meaning=meaning)
    elif rule.form == "answer":
        yield Sentence("New answer `{usage}`. {meaning}", usage=typed_as(book, rule), meaning=meaning)
    elif rule.form == "phase":
        yield Sentence("New phase: {name}. {meaning}", name=name, meaning=meaning)
    elif sign := getattr(rule, "sign", ""):
        yield Sentence("New token {sign}: {name}. {meaning}", sign=sign, name=name, meaning=meaning)


def _amended(rule: Rule, packet: str) -> Iterator[str]:
    """Only what has a sentence is told: a rule's name means nothing to players."""
    draft = rule.draft
    assert draft
    if draft.amended_by == packet and rule.repealed:
        yield from _ended(rule.sentence)
    for_bots = {clause.site.step for clause in rule.clauses_of("consider", "prefer")}
    for step in draft.steps:
        if (step.amended_by or step.origin) == packet and step not in for_bots and step.sentence:
            yield from _ended(step.sentence) if step.repealed else [step.sentence]


def _ended(rule: str) -> list[str]:
    return [Sentence("This no longer holds: {rule}", rule=rule)] if rule else []


def _words(name: str) -> str:
    return name.replace("_", " ")
