"""Starting values: a fact if the rule files tell one, or else what the attribute starts as."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import compress, repeat
from operator import ne
from typing import TYPE_CHECKING

from ..dsl import terms as t
from ..dsl.problems import Fault
from ..dsl.rulebook import Attribute
from ..dsl.types import PLAYER, blank
from .runtime import SLIPS
from .things import Thing, Value

if TYPE_CHECKING:
    from .world import World

_Plan = tuple[list[Thing], list[Value]]  # Who holds an attribute, and what each starts with.
_WORKED_OUT = object()  # In a plan: a value that the rules must work out each time.
_UNSET = object()


class Starts:
    """For one rule set in one world. It keeps its plans, since most values start the same in every game."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._plans: dict[Attribute, _Plan] = {}

    def give(self, attribute: Attribute, things: Iterable[Thing] | None = None) -> None:
        """Gives an attribute its starting value: on these things, or on all."""
        world, slot = self.world, attribute.slot
        if things is None and attribute.holder != PLAYER.name:
            if attribute not in self._plans:
                self._plans[attribute] = self._plan(attribute, world.holders(attribute))
            holders, values = self._plans[attribute]
        else:
            holders, values = self._plan(attribute, world.holders(attribute) if things is None else things)
        if attribute.form == "setting" and attribute.word in world.options:
            values = [world.decode(world.options[attribute.word], attribute.type)]
        held = [*map(getattr, holders, repeat(slot), repeat(_UNSET))]
        if held != values:
            for thing, value in compress(zip(holders, values, strict=True), map(ne, held, values)):
                world.put(thing, slot, self._work_out(attribute, thing) if value is _WORKED_OUT else value)

    def untouched(self) -> list[str]:
        """The slots of this game that still hold what the rules worked out as their start."""
        world = self.world

        def is_untouched(attribute: Attribute) -> bool:
            holders = world.seated if attribute.holder == PLAYER.name else world.holders(attribute)
            return all(getattr(each, attribute.slot) == self._work_out(attribute, each) for each in holders)

        attributes = world.machine.program.lasting["game"]
        return [each.slot for each in attributes if each.start and each.form != "deck" and is_untouched(each)]

    def _plan(self, attribute: Attribute, things: Iterable[Thing]) -> _Plan:
        world = self.world
        rows = world.things.values() if attribute.draft is None else ()
        indexes = {thing: index for row in rows for index, thing in enumerate(row.values(), 1)}

        def start(thing: Thing) -> Value:
            told = world.book.facts.get((thing.kind, attribute.word), {})
            if (named := t.Named(thing.kind, thing.id)) in told:
                return world.find(told[named])
            if attribute.draft is None:
                return getattr(Thing(thing.id, indexes[thing]), attribute.slot)
            if isinstance(attribute.start, t.Constant):
                return attribute.start.value
            return _WORKED_OUT if attribute.start else blank(attribute.type)

        holders = list(things)
        return holders, [start(thing) for thing in holders]

    def _work_out(self, attribute: Attribute, thing: Thing) -> Value:
        try:
            return self.world.machine.starts[attribute](thing)
        except (Fault, *SLIPS):
            if self.world.seated:
                raise
            return blank(attribute.type)  # It speaks of players, and is worked out again when they sit down.
