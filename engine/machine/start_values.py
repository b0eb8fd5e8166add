"""Starting values: a fact if the rule files tell one, or else what the attribute starts as."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from operator import is_not
from sys import intern
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.support.errors import RuleError
from ...dsl.terms import Attribute
from ...dsl.types import PLAYER, blank
from .runtime import RULE_ERRORS
from .state import State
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
            return self.state.machine.starts[attribute](thing)
        except (RuleError, *RULE_ERRORS):
            if self.state.seated:
                raise
            return blank(attribute.type)  # It speaks of players, and is worked out again when they sit down.
