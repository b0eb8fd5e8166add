"""Starting values: for a new game, a new thing, and a state that is carried over to other rules.

One is a fact if the rule files tell one, or else what the attribute starts as.
"""

from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from operator import is_not
from sys import intern
from typing import NamedTuple, cast

from ...dsl import terms as t
from ...dsl.rulebook import NEIGHBOURS, Rulebook
from ...dsl.support.errors import RuleError
from ...dsl.support.text import loose_key, title
from ...dsl.terms import UNIVERSAL, Attribute
from ...dsl.types import PLAYER, blank
from .builtins import distinct, without_all
from .runtime import RULE_ERRORS
from .state import NAME, State
from .things import Thing, Value

_Start = tuple[Thing, Attribute, Value]
# These stand in for a value that is not the same every time.
_WORKED_OUT, _AN_OPTION, _EACH_PLAYER = object(), object(), object()
_UNSET = repeat(object())


class _Plan(NamedTuple):
    """Starts in their order, and again in columns, by which to find at one go those that do not hold."""

    starts: list[_Start]
    things: list[Thing]
    slots: list[str]
    values: list[Value]


class StartValues:
    """For one rule set in one world. It keeps its plans, since most values start the same in every game."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._plans: dict[tuple[object, ...], _Plan] = {}
        self._constants: dict[str, list[tuple[Thing, str, Value]] | None] = {}

    def give(self, attribute: Attribute, things: Iterable[Thing] | None = None) -> None:
        """Gives an attribute its starting value: on these things, or on all."""
        self._apply(self._starts(attribute, self.state.holders(attribute) if things is None else things))

    def give_all(self, attributes: tuple[Attribute, ...], newcomers: Sequence[Thing] | None = None) -> None:
        """With `newcomers`, the other players keep what lasts for the campaign."""
        key = attributes, *self.state.options
        starts, things, slots, values = self._plans.get(key) or self._plans.setdefault(
            key, self._plan(attributes)
        )
        self._apply(compress(starts, map(is_not, map(getattr, things, slots, _UNSET), values)), newcomers)

    def reset(self, lifetime: str) -> None:
        """Gives its start to all that lasts no longer than a turn or a round. Mostly those are constants."""
        state = self.state
        if lifetime not in self._constants:
            plan = self._plan(state.machine.program.lasting[lifetime])
            is_constant = not any(value in (_WORKED_OUT, _AN_OPTION, _EACH_PLAYER) for value in plan.values)
            self._constants[lifetime] = (
                [*zip(plan.things, plan.slots, plan.values, strict=True)] if is_constant else None
            )
        if (constants := self._constants[lifetime]) is None:
            return self.give_all(state.machine.program.lasting[lifetime])
        for thing, slot, value in constants:
            if getattr(thing, slot) is not value:
                state.put(thing, slot, value)
        return None

    def untouched(self) -> list[str]:
        """The slots of this game that still hold what the rules worked out as their start."""
        state = self.state

        def is_untouched(attribute: Attribute) -> bool:
            holders = state.seated if attribute.holder == PLAYER.name else state.holders(attribute)
            return all(getattr(each, attribute.slot) == self._evaluate(attribute, each) for each in holders)

        attributes = state.machine.program.lasting["game"]
        return [each.slot for each in attributes if each.start and each.form != "deck" and is_untouched(each)]

    def _apply(self, starts: Iterable[_Start], newcomers: Sequence[Thing] | None = None) -> None:
        state, last, slot = self.state, None, ""
        for thing, attribute, value in starts:
            if value is _EACH_PLAYER:
                self.give(attribute, newcomers if attribute.lifetime == "campaign" else None)
                continue
            if value is _WORKED_OUT:
                value = self._evaluate(attribute, thing)
            elif value is _AN_OPTION:
                value = state.decode(state.options[attribute.word], attribute.type)
            # Once for all its holders will do: no starting value reads its own attribute.
            if attribute is not last:
                last, slot = attribute, intern(attribute.slot)
                state.touch(slot)
            state.journal.append((thing, slot, getattr(thing, slot, None)))
            setattr(thing, slot, value)

    def _plan(self, attributes: Iterable[Attribute]) -> _Plan:
        starts: list[_Start] = []
        for attribute in attributes:
            if attribute.holder == PLAYER.name:
                starts.append((self.state.root, attribute, _EACH_PLAYER))
            else:
                starts += self._starts(attribute, self.state.holders(attribute))
        return _Plan(
            starts,
            [thing for thing, _, _ in starts],
            [intern(attribute.slot) for _, attribute, _ in starts],
            [value for _, _, value in starts],
        )

    def _starts(self, attribute: Attribute, things: Iterable[Thing]) -> list[_Start]:
        state = self.state
        if attribute.draft and (attribute.holder, attribute.word) not in state.book.facts:
            return [*zip(things, repeat(attribute), repeat(self._usual(attribute)))]
        rows = state.things.values() if attribute.draft is None else ()
        indexes = {thing: index for row in rows for index, thing in enumerate(row.values(), 1)}

        def start(thing: Thing) -> Value:
            told = state.book.facts.get((thing.kind, attribute.word), {})
            if (named := t.Named(thing.kind, thing.id)) in told:
                return state.find(told[named])
            if attribute.draft is None:
                return getattr(Thing(thing.id, indexes[thing]), attribute.slot)
            return self._usual(attribute)

        return [(thing, attribute, start(thing)) for thing in things]

    def _usual(self, attribute: Attribute) -> Value:
        if attribute.form == "setting" and attribute.word in self.state.options:
            return _AN_OPTION
        if isinstance(attribute.start, t.Constant):
            return attribute.start.value
        return _WORKED_OUT if attribute.start else blank(attribute.type)

    def _evaluate(self, attribute: Attribute, thing: Thing) -> Value:
        try:
            return self.state.machine.function("start", attribute)(thing)
        except (RuleError, *RULE_ERRORS):
            if self.state.seated:
                raise
            return blank(attribute.type)  # It speaks of players, and is worked out again when they sit down.


class ChangedFact(NamedTuple):
    """A fact about a thing that both rule sets have, and that they tell differently."""

    thing: t.Named
    attribute: Attribute
    before: object
    after: object


class Migration:
    """How one rule set differs from another, and how a game's state follows."""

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
            value = getattr(thing, attribute.slot, None)
            if attribute.type.pair and value:
                state.put(thing, attribute.slot, tuple((key, kept(each)) for key, each in value if kept(key)))
            else:
                state.put(thing, attribute.slot, kept(value))


def _things(book: Rulebook, but_not: Rulebook) -> list[t.Named]:
    things = (t.Named(kind, id) for kind, ids in book.things.items() for id in ids)
    return [thing for thing in things if not _has(but_not, thing)]


def _has(book: Rulebook, thing: t.Named) -> bool:
    return thing.id in book.things.get(thing.kind, ())


def _start_text(attribute: Attribute) -> str:
    return attribute.draft.start.span.text if attribute.draft and attribute.draft.start else ""
