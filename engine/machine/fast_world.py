"""The world of a `FastGame`, in which nothing is ever taken back."""

from __future__ import annotations

from collections.abc import Callable, Collection
from operator import attrgetter
from typing import Any, NamedTuple

from ...dsl.rulebook import GAME, Rulebook
from ...dsl.terms import UNIVERSAL, Attribute
from ..compiler.program import Program
from .chance import FastChance
from .state import PLAYER
from .things import Thing, Value, kind_of_thing
from .world import World


class _Seating(NamedTuple):
    names: list[str]
    options: dict[str, Value]
    people: dict[str, Thing]
    restore: Callable[[], None]


class FastWorld(World):
    """It can only be reset to the rules that it was made with."""

    is_fast = True
    chance_class = FastChance

    def __init__(self, program: Program) -> None:
        self._slots = _slots_by_kind(program.book)
        self._restore: Callable[[], None] | None = None
        self._first_seating: _Seating | None = None
        # A simulation reads from the journal who took a place once the set-up was over.
        owner = program.book.roles.get("owner")
        self._logged = {"game__under_way", owner.slot if isinstance(owner, Attribute) else ""}
        super().__init__(program)

    def put(self, holder: object, slot: str, value: Value) -> None:
        if slot in self._logged:
            self.journal.append((holder, slot, getattr(holder, slot, None)))
        setattr(holder, slot, value)
        if slot in self.machine.watched:
            self.touch(slot)

    def seat(self, names: list[str], newcomers: Collection[str] = ()) -> None:
        """A campaign's first game starts as the last campaign's did, if the table is the same."""
        if self.people:
            return super().seat(names, newcomers)
        if (first := self._first_seating) and (first.names, first.options) == (names, self.options):
            self.people, self.seated = first.people, tuple(first.people.values())
            first.restore()
            return self.machine.bind()
        super().seat(names, newcomers)
        self._first_seating = _Seating(names, self.options, self.people, self._saved_values())
        return None

    def _new_thing(self, kind: str, id: str, index: int) -> Thing:
        return kind_of_thing(kind, self._slots.get(kind, ()))(id, index)

    def _give_first_values(self) -> None:
        """They are the same for every campaign, so they are worked out once."""
        if self._restore:
            self._restore()
        else:
            super()._give_first_values()
            self._restore = self._saved_values()

    def _saved_values(self) -> Callable[[], None]:
        """Gives a function that puts all values back as they are now. `setattr` is several times slower."""
        names: dict[str, Any] = {}
        lines = ["def restore():"]
        for number, (kind, slots) in enumerate(self._slots.items()):
            things = [self.root] if kind == GAME else [*self.things[kind].values()]
            things += self.seated if kind == PLAYER else ()
            names[f"saved{number}"] = [(thing, attrgetter(*slots)(thing)) for thing in things]
            targets = ", ".join(f"thing.{slot}" for slot in slots)
            lines.append(f" for thing, values in saved{number}: {targets} = values")
        exec("\n".join(lines), names)
        return names["restore"]


def _slots_by_kind(book: Rulebook) -> dict[str, tuple[str, ...]]:
    return {
        kind: (*UNIVERSAL, *(attribute.slot for attribute in book.attributes.get(kind, {}).values()))
        for kind in (GAME, *book.things)
    }
