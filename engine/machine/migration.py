"""How one rule set differs from another, and how a game's state follows."""

from __future__ import annotations

from typing import NamedTuple, cast

from ...dsl import terms as t
from ...dsl.rulebook import NEIGHBOURS, Rulebook
from ...dsl.support.text import loose_key, title
from ...dsl.terms import UNIVERSAL, Attribute
from .builtins import distinct, without_all
from .start_values import StartValues
from .state import NAME, State
from .things import Thing, Value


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

    def carry_over(
        self, state: State, starts: StartValues, untouched: list[str] | None, copies: list[Thing]
    ) -> None:
        """Updates a state that has just been linked to the new rules.

        `copies` are the new things that are named after those created in play.
        Before a game begins, `untouched` names the slots that may start again by them.
        """
        if self.loses_things:
            _drop_lost_things(state, starts)
        may_restart = untouched is not None
        again = self.new_attributes | {
            each for each in self.restarted if may_restart or each.form == "setting"
        }
        attributes = *UNIVERSAL.values(), *state.machine.program.attributes
        if untouched:
            again |= {each for each in attributes if each.slot in untouched}
        if fresh := [*map(state.find, self.new_things), *copies]:
            for attribute in attributes:
                if attribute in again:
                    starts.give(attribute)
                else:
                    start_new_things(state, starts, fresh, attribute)
        else:
            starts.give_all(tuple(filter(again.__contains__, attributes)))
        _keep_names_apart(state, fresh)
        for named, attribute, before, after in self.changed_facts:
            thing = state.find(named)
            if attribute.word == NEIGHBOURS:
                # Borders change one by one, so that those which play has opened or closed stay so.
                before, after = state.find(before or ()), state.find(after or ())
                borders = without_all(getattr(thing, attribute.slot), without_all(before, after))
                state.put(thing, attribute.slot, distinct(borders + without_all(after, before)))
            else:
                starts.give(attribute, [thing])


def start_new_things(state: State, starts: StartValues, fresh: list[Thing], attribute: Attribute) -> None:
    if holders := [thing for thing in fresh if attribute.holder in ("thing", thing.kind)]:
        starts.give(attribute, holders)
    if attribute.form == "deck":
        more = tuple(thing for thing in fresh if thing.kind == attribute.type.name)
        state.put(state.root, attribute.slot, getattr(state.root, attribute.slot) + more)


def _keep_names_apart(state: State, fresh: list[Thing]) -> None:
    """A packet may bring a place whose name a player has given to another. That one adds its first name."""
    kind = state.book.roles.get("place")
    places = [each for each in fresh if each.kind == kind]
    taken = {loose_key(name) for each in places for name in (each.id, each.name, *each.aliases)}
    for place in state.every(str(kind)) if places else ():
        printed = state.fact(place, NAME) or title(place.id)
        if place.name != printed and loose_key(place.name) in taken:
            state.put(place, NAME.slot, f"{place.name} ({printed})")


def _drop_lost_things(state: State, starts: StartValues) -> None:
    def kept(value: Value) -> Value:
        if isinstance(value, tuple):
            items = map(kept, cast("tuple[Value, ...]", value))
            return tuple(item for item in items if item is not None)
        return state.by_id(value.kind, value.id) if isinstance(value, Thing) else value

    starts.give(UNIVERSAL["index"])
    for attribute in state.book.every_attribute():
        for thing in state.holders(attribute):
            state.put(thing, attribute.slot, kept(getattr(thing, attribute.slot, None)))


def _things(book: Rulebook, but_not: Rulebook) -> list[t.Named]:
    things = (t.Named(kind, id) for kind, ids in book.things.items() for id in ids)
    return [thing for thing in things if not _has(but_not, thing)]


def _has(book: Rulebook, thing: t.Named) -> bool:
    return thing.id in book.things.get(thing.kind, ())


def _start_text(attribute: Attribute) -> str:
    return attribute.draft.start.span.text if attribute.draft and attribute.draft.start else ""
