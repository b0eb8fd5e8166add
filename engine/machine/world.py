"""The state of a campaign: things and their attributes, with a journal that can take any change back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from ...dsl import terms as t
from ...dsl.errors import RuleError
from ...dsl.messages import Message
from ...dsl.rulebook import GAME, UNIVERSAL, Attribute, Rulebook
from ...dsl.text import fuzzy_key, has_control, name_key
from ...dsl.types import Type
from ..compiler.program import Program
from .chance import Chance
from .events import Happened
from .linked_rules import LinkedRules
from .migration import Migration
from .runtime import Runtime
from .start_values import StartValues
from .things import Thing, Value, kind_of_thing, make

PLAYER = "player"
NAME = UNIVERSAL["name"]


class _Linked(NamedTuple):
    """A rule set as it is fitted to this world."""

    machine: LinkedRules
    things: dict[str, dict[str, Thing]]
    starts: StartValues


class World:
    def __init__(self, program: Program) -> None:
        self.runtime = Runtime()
        self.chance = Chance(self.runtime)
        self.journal: list[tuple[Any, str, Value]] = []
        self.root: Any = kind_of_thing(GAME)(GAME, 0)  # Holds the game's own attributes.
        # The journal restores these by assignment, so they are replaced and never changed in place.
        self.things: dict[str, dict[str, Thing]] = {}
        self.people: dict[str, Thing] = {}  # All who have ever had a seat.
        self.seated: tuple[Thing, ...] = ()
        self.options: dict[str, Value] = {}  # Settings as plain data.
        self._index: dict[str, dict[str, Thing]] = {}
        # Made once and kept, so that playing many games costs no more than the games themselves.
        self._made: dict[t.Named, Thing] = {}
        self._linked: dict[Program, _Linked] = {}
        self._migrations: dict[tuple[Program, Program], Migration] = {}
        self.machine: LinkedRules
        self.starts: StartValues
        self.reset_campaign(program)

    def reset_campaign(self, program: Program) -> None:
        """Puts all as it is before a campaign's first game."""
        self.people, self.seated, self.options = {}, (), {}
        self.runtime.begin_move()
        self._link(program)
        self.starts.give_all((*UNIVERSAL.values(), *program.attributes))
        self.journal.clear()

    @property
    def book(self) -> Rulebook:
        return self.machine.program.book

    # Finding things

    def every(self, kind: str) -> tuple[Thing, ...]:
        return self.seated if kind == PLAYER else tuple(self.things[kind].values())

    def holders(self, attribute: Attribute) -> Iterable[Thing]:
        if attribute.holder == GAME:
            return (self.root,)
        if attribute.draft is None:
            return [thing for things in self.things.values() for thing in things.values()]
        declared = self.things[attribute.holder].values()
        return (*declared, *self.people.values()) if attribute.holder == PLAYER else declared

    def by_id(self, kind: str, id: str) -> Thing | None:
        return self.things.get(kind, {}).get(id) or (self.people.get(id) if kind == PLAYER else None)

    def name_index(self, kind: str) -> dict[str, Thing]:
        """The things of a kind by folded id, name and alias. An id beats a name, and a name an alias."""
        if kind not in self._index:
            things = [*self.things[kind].values(), *(self.seated if kind == PLAYER else ())]
            model = self.book.copied_from.get(kind)
            index = (
                {key: self.things[kind][each.id] for key, each in self.name_index(model).items()}
                if model
                else {}
            )
            index |= {name_key(alias): thing for thing in things for alias in thing.aliases}
            index |= {name_key(thing.name): thing for thing in things} | {thing.id: thing for thing in things}
            self._index[kind] = {fuzzy_key(key): thing for key, thing in index.items()} | index
        return self._index[kind]

    def by_name(self, kind: str, name: str) -> Thing | None:
        index, key = self.name_index(kind), name_key(name)
        return index.get(key) or index.get(fuzzy_key(key))

    def decode(self, data: Value, type: Type) -> Value:
        """The value that plain data stands for. Things that are no more drop out."""
        if type.depth:
            items = (self.decode(item, type.item) for item in data)
            return tuple(item for item in items if item is not None)
        return self.by_id(type.name, data) if type.is_thing and data is not None else data

    # Reading and writing

    def get(self, thing: Thing, word: str) -> Value:
        return getattr(thing, self.attribute(thing, word).slot)

    def attribute(self, thing: Thing, word: str) -> Attribute:
        return self.book.attributes.get(thing.kind, {}).get(word) or UNIVERSAL[word]

    def put(self, holder: object, slot: str, value: Value) -> None:
        """Sets a slot as it is told."""
        self.journal.append((holder, slot, getattr(holder, slot, None)))
        setattr(holder, slot, value)
        if slot in self.machine.watched:
            self.touch(slot)

    def touch(self, slot: str) -> None:
        """Drops what is kept about a slot, and has the invariants look at it again."""
        memos, marks = self.machine.watched.get(slot, ((), ()))
        for memo in memos:
            memo.clear()
        for marked in marks:
            marked[...] = True
        if slot in UNIVERSAL:
            self._index = {}

    def write(self, thing: Thing, attribute: Attribute, value: Value) -> None:
        """Sets an attribute as a rule would: through its adjustments."""
        if adjust := self.machine.adjusters.get(attribute):
            value = adjust(thing, value)
        if attribute is NAME and has_control(value):
            raise RuleError(Message("control_character", "A name cannot hold a control character."))
        self.put(thing, attribute.slot, value)

    def rewind(self, size: int) -> None:
        """Takes back all but the first `size` changes."""
        relinked = False
        while len(self.journal) > size:
            holder, slot, old = self.journal.pop()
            setattr(holder, slot, old)
            relinked = relinked or holder is self or slot in UNIVERSAL
        if relinked:
            self._index = {}
            self.machine.bind()
        self.machine.forget()

    # Starting values

    def reset(self, lifetime: str) -> None:
        """Gives its starting value to all that lasts no longer than `lifetime`."""
        program = self.machine.program
        self.runtime.fuel -= program.cost_of_reset[lifetime]
        self.starts.give_all(program.lasting[lifetime])

    def fact(self, thing: Thing, attribute: Attribute) -> Value:
        """What the rule files say outright of a thing, or None."""
        return self.find(
            self.book.facts.get((thing.kind, attribute.word), {}).get(t.Named(thing.kind, thing.id))
        )

    def find(self, term: Value) -> Value:
        """The things of this world that a term of the rules names."""
        if isinstance(term, t.Named):
            return self.by_id(*term)
        if isinstance(term, t.Every):
            return self.every(term.kind)
        return tuple(map(self.find, cast("tuple[Value, ...]", term))) if isinstance(term, tuple) else term

    # Changes of seats and of rules

    def seat(self, names: list[str]) -> None:
        newcomers = self.meet(names, start=False)
        self._swap("seated", tuple(self.people[name_key(name)] for name in names))
        for index, (player, name) in enumerate(zip(self.seated, names, strict=True), 1):
            self.put(player, "index", index)
            self.put(player, "name", name)
        self._link(self.machine.program)
        self.starts.give_all(self.machine.program.given_at_seating, newcomers)

    def meet(self, names: list[str], start: bool = True) -> list[Thing]:
        """Adds to the campaign's people those whom it does not know yet."""
        keys = [name_key(name) for name in names]
        new = {key: kind_of_thing(PLAYER)(key, 0) for key in keys if key not in self.people}
        self._swap("people", self.people | new)
        for key, name in zip(keys, names, strict=True):
            self.put(self.people[key], "name", name)
        for attribute in self.machine.program.attributes if start else ():
            if attribute.holder == PLAYER:
                self.starts.give(attribute, new.values())
        return list(new.values())

    def adopt(self, program: Program, restart: bool = False) -> None:
        """Carries the state over to other rules. With `restart`, new starting values hold at once."""
        change = self.machine.program, program
        if change not in self._migrations:
            self._migrations[change] = Migration(self.book, program.book)
        untouched = self.starts.untouched() if restart else None
        self._link(program)
        self._migrations[change].carry_over(self, untouched)

    def _swap(self, field: str, value: object) -> None:
        self.journal.append((self, field, getattr(self, field, None)))
        setattr(self, field, value)
        self._index = {}

    def _link(self, program: Program) -> None:
        if program not in self._linked:
            self._linked[program] = self._fit(program)
        machine, things, starts = self._linked[program]
        self._swap("starts", starts)
        self._swap("things", things)
        self._swap("machine", machine)
        machine.bind()

    def _fit(self, program: Program) -> _Linked:
        runtime, chance = self.runtime, self.chance
        helpers = (
            *(runtime.numbers, runtime.reachable, runtime.distance),
            *(runtime.end_phase, runtime.end_turn, runtime.end_game),
            *(chance.roll, chance.roll_one, chance.pick, self.write, self.fresh_texts),
        )
        surroundings: dict[str, object] = {"G": self.root, "R": runtime, "log": self.journal.append}
        surroundings |= {"make": make, "Happened": Happened}
        surroundings |= {helper.__name__: helper for helper in helpers}
        things = {
            kind: {
                id: self._made.setdefault(t.Named(kind, id), kind_of_thing(kind)(id, index))
                for index, id in enumerate(ids, 1)
            }
            for kind, ids in program.book.things.items()
        }
        return _Linked(LinkedRules(program, surroundings, self.find), things, StartValues(self))

    def fresh_texts(self) -> tuple[str, ...]:
        """Stands for any text when moves are listed, since texts cannot be."""
        return (f"Newland {self.get(self.root, 'game_number')}",)
