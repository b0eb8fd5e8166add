"""What a packet has changed, in its own sentences. `help PACKET` has every detail."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl.rulebook import Rulebook
from ...dsl.terms import Rule
from ...dsl.text import listing, title

_MOST_THINGS = 8


def changes(book: Rulebook, packet: str) -> Iterator[str]:
    for kind, things in book.things.items():
        names = [title(id) for id, origin in things.items() if origin == packet]
        if names and kind not in ("phase", "packet"):
            more = [f"{len(names) - _MOST_THINGS} more"] if len(names) > _MOST_THINGS else []
            yield f"New {kind.replace('_', ' ')}: {listing(names[:_MOST_THINGS] + more)}."
    for rule in book.every_rule():
        if rule.draft and rule not in book.openings.values():
            yield from _new(rule) if rule.origin == packet else _amended(rule, packet)
    for name, by in book.amended.repealed_packets.items():
        if by == packet and name in book.amended.opened:
            yield f"The packet {book.amended.packets[name].title} no longer holds."


def _new(rule: Rule) -> Iterator[str]:
    sign = getattr(rule, "sign", "")
    if rule.form in ("action", "answer"):
        yield f"New {'move' if rule.form == 'action' else 'answer'} `{rule.usage}`. {rule.sentence}"
    elif rule.form in ("phase", "setting"):
        yield f"New {rule.form} `{rule.name}`. {rule.sentence}"
    elif sign:
        yield f"New token {sign} `{rule.name.rpartition('.')[2]}`. {rule.sentence}"


def _amended(rule: Rule, packet: str) -> Iterator[str]:
    draft = rule.draft
    assert draft
    if draft.amended_by == packet:
        yield f"`{rule.name}` {'no longer holds' if rule.repealed else 'has changed'}."
    for_bots = {clause.site.step for clause in rule.clauses_of("consider", "prefer")}
    for step in draft.steps:
        if (step.amended_by or step.origin) == packet and step not in for_bots:
            if step.repealed:
                yield f"`{rule.name}.{step.name}` no longer holds."
            elif not step.unwritten:
                yield f"`{rule.name}`: {step.sentence}" if step.sentence else f"`{rule.name}` has changed."
