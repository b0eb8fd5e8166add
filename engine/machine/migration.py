"""How one rule set differs from another, and how a game's state follows."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

from ...dsl import terms as t
from ...dsl.rulebook import NEIGHBOURS, UNIVERSAL, Attribute, Rulebook
from .builtins import distinct, without_all
from .things import Thing, Value

if TYPE_CHECKING:
    from .world import World


class ChangedFact(NamedTuple):
    """A fact about a thing that both rule sets have, and that they tell differently."""

    thing: t.Named
    attribute: Attribute
    before: object
    after: object


class Migration:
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
        self.changed_facts: list[ChangedFact] = []
        for kind, word in old.facts | new.facts:
            was, now = old.facts.get((kind, word), {}), new.facts.get((kind, word), {})
            attribute = UNIVERSAL.get(word) or new.attribute(kind, word)
            if attribute and attribute not in self.new_attributes and was != now:
                self.changed_facts += [
                    ChangedFact(thing, attribute, was.get(thing), now.get(thing))
                    for thing in was | now
                    if was.get(thing) != now.get(thing) and _has(old, thing) and _has(new, thing)
                ]

    def carry_over(self, world: World, untouched: list[str] | None) -> None:
        """Brings along a world that has just taken up the new rules.

        Before a game begins, `untouched` names the slots that may start again by them.
        """
        if self.loses_things:
            _drop_lost_things(world)
        may_restart = untouched is not None
        again = self.new_attributes | {
            each for each in self.restarted if may_restart or each.form == "setting"
        }
        attributes = *UNIVERSAL.values(), *world.machine.program.attributes
        if untouched:
            again |= {each for each in attributes if each.slot in untouched}
        if fresh := [world.find(named) for named in self.new_things]:
            for attribute in attributes:
                if attribute in again:
                    world.starts.give(attribute)
                else:
                    _welcome(world, fresh, attribute)
        else:
            world.starts.give_all(tuple(filter(again.__contains__, attributes)))
        for named, attribute, before, after in self.changed_facts:
            thing = world.find(named)
            if attribute.word == NEIGHBOURS:
                # Borders change one by one, so that those which play has opened or closed stay so.
                before, after = world.find(before or ()), world.find(after or ())
                borders = without_all(getattr(thing, attribute.slot), without_all(before, after))
                world.put(thing, attribute.slot, distinct(borders + without_all(after, before)))
            else:
                world.starts.give(attribute, [thing])


def _welcome(world: World, fresh: list[Thing], attribute: Attribute) -> None:
    if holders := [thing for thing in fresh if attribute.holder in ("thing", thing.kind)]:
        world.starts.give(attribute, holders)
    if attribute.form == "deck":
        more = tuple(thing for thing in fresh if thing.kind == attribute.type.name)
        world.put(world.root, attribute.slot, getattr(world.root, attribute.slot) + more)


def _drop_lost_things(world: World) -> None:
    def kept(value: Value) -> Value:
        if isinstance(value, tuple):
            items = map(kept, cast("tuple[Value, ...]", value))
            return tuple(item for item in items if item is not None)
        return world.by_id(value.kind, value.id) if isinstance(value, Thing) else value

    world.starts.give(UNIVERSAL["index"])
    for attribute in world.book.every_attribute():
        for thing in world.holders(attribute):
            world.put(thing, attribute.slot, kept(getattr(thing, attribute.slot, None)))


def _things(book: Rulebook, but_not: Rulebook) -> list[t.Named]:
    things = (t.Named(kind, id) for kind, ids in book.things.items() for id in ids)
    return [thing for thing in things if not _has(but_not, thing)]


def _has(book: Rulebook, thing: t.Named) -> bool:
    return thing.id in book.things.get(thing.kind, ())


def _start_text(attribute: Attribute) -> str:
    return attribute.draft.start.span.text if attribute.draft and attribute.draft.start else ""
