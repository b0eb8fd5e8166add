"""How one rule set differs from another, as far as a game's state must follow."""

from __future__ import annotations

from typing import NamedTuple

from ..dsl import terms as t
from ..dsl.rulebook import UNIVERSAL, Attribute, Rulebook


class Retold(NamedTuple):
    """A fact about a thing that both rule sets have, and that they tell differently."""

    thing: t.Named
    attribute: Attribute
    before: object
    after: object


class Difference:
    def __init__(self, old: Rulebook, new: Rulebook) -> None:
        self.new_things = _things(new, but_not=old)
        self.loses_things = bool(_things(old, but_not=new))
        self.new_attributes: set[Attribute] = set()
        self.restarted: set[Attribute] = set()  # Those whose starting value has been replaced.
        for attribute in new.every_attribute():
            before = old.attribute(attribute.holder, attribute.word)
            if before is None or before.type != attribute.type:
                self.new_attributes.add(attribute)
            elif _start_text(before) != _start_text(attribute):
                self.restarted.add(attribute)
        self.retold: list[Retold] = []
        for kind, word in old.facts | new.facts:
            was, now = old.facts.get((kind, word), {}), new.facts.get((kind, word), {})
            attribute = UNIVERSAL.get(word) or new.attribute(kind, word)
            if attribute and attribute not in self.new_attributes and was != now:
                self.retold += [
                    Retold(thing, attribute, was.get(thing), now.get(thing))
                    for thing in was | now
                    if was.get(thing) != now.get(thing) and _has(old, thing) and _has(new, thing)
                ]


def _things(book: Rulebook, but_not: Rulebook) -> list[t.Named]:
    things = (t.Named(kind, id) for kind, ids in book.things.items() for id in ids)
    return [thing for thing in things if not _has(but_not, thing)]


def _has(book: Rulebook, thing: t.Named) -> bool:
    return thing.id in book.things.get(thing.kind, ())


def _start_text(attribute: Attribute) -> str:
    return attribute.draft.start.span.text if attribute.draft and attribute.draft.start else ""
