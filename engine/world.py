"""The state of a campaign: things and their attributes, with a journal that can take any change back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, cast

from ..dsl import limits
from ..dsl import terms as t
from ..dsl.problems import Fault
from ..dsl.rulebook import GAME, NEIGHBOURS, UNIVERSAL, Attribute, Rulebook
from ..dsl.text import fold, has_control
from ..dsl.types import Type, blank
from .chance import Chance
from .compiler.program import Program
from .library import without, without_all
from .machine import Machine
from .runtime import Runtime
from .things import Thing, Value, kind_of_thing

PLAYER = "player"
NAME = UNIVERSAL["name"]


class World:
    def __init__(self, program: Program) -> None:
        self.runtime = Runtime()
        self.chance = Chance(self.runtime)
        self.journal: list[tuple[object, str, Value]] = []
        self.root: Any = kind_of_thing(GAME)(GAME, 0)  # Holds the game's own attributes.
        # The journal restores these by assignment, so they are replaced and never changed in place.
        self.things: dict[str, dict[str, Thing]] = {}
        self.people: dict[str, Thing] = {}  # All who have ever had a seat.
        self.seated: tuple[Thing, ...] = ()
        self.options: dict[str, Value] = {}  # Settings as plain data.
        self._index: dict[str, dict[str, Thing]] = {}
        self.machine: Machine
        fresh = self._furnish(program)
        for attribute in (*UNIVERSAL.values(), *program.attributes):
            self._start(attribute, self.holders(attribute) if attribute.draft else fresh)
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
        declared = self.things[attribute.holder].values()
        return (*declared, *self.people.values()) if attribute.holder == PLAYER else declared

    def by_id(self, kind: str, id: str) -> Thing | None:
        return self.things.get(kind, {}).get(id) or (self.people.get(id) if kind == PLAYER else None)

    def called(self, kind: str) -> dict[str, Thing]:
        """The things of a kind by folded id, name and alias. An id beats a name, and a name an alias."""
        if kind not in self._index:
            things = [*self.things[kind].values(), *(self.seated if kind == PLAYER else ())]
            model = self.book.copied_from.get(kind)
            index = (
                {key: self.things[kind][each.id] for key, each in self.called(model).items()} if model else {}
            )
            index |= {fold(alias): thing for thing in things for alias in thing.aliases}
            index |= {fold(thing.name): thing for thing in things} | {thing.id: thing for thing in things}
            self._index[kind] = {key.replace("_", ""): thing for key, thing in index.items()} | index
        return self._index[kind]

    def named(self, kind: str, name: str) -> Thing | None:
        index, key = self.called(kind), fold(name)
        return index.get(key) or index.get(key.replace("_", ""))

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
        for memo in self.machine.memos.get(slot, ()):
            memo.clear()
        if slot in UNIVERSAL:
            self._index = {}

    def write(self, thing: Thing, attribute: Attribute, value: Value) -> None:
        """Sets an attribute as a rule would: through its adjustments."""
        if adjust := self.machine.optional("adjust", attribute):
            value = adjust(thing, value)
        if attribute is NAME and has_control(value):
            raise Fault("A name cannot hold a control character.")
        self.put(thing, attribute.slot, value)

    def draw(self, holder: Thing, attribute: Attribute) -> Thing | None:
        things = getattr(holder, attribute.slot)
        drawn = self.chance.pick(things)
        self.write(holder, attribute, without(things, drawn))
        return drawn

    def rewind(self, size: int) -> None:
        """Takes back all but the first `size` changes."""
        while len(self.journal) > size:
            holder, slot, old = self.journal.pop()
            setattr(holder, slot, old)
            if holder is self or slot in UNIVERSAL:
                self._index = {}
        self.machine.forget()

    def reset(self, lifetime: str) -> None:
        """Gives its starting value to all that lasts no longer than `lifetime`."""
        for attribute in self.machine.program.lasting[lifetime]:
            self._start(attribute, self.holders(attribute))

    def _start(self, attribute: Attribute, things: Iterable[Thing]) -> None:
        if attribute.form == "setting" and attribute.word in self.options:
            self.put(self.root, attribute.slot, self.decode(self.options[attribute.word], attribute.type))
            return
        start, nothing = self.machine.optional("start", attribute), blank(attribute.type)
        for thing in things:
            told = self.book.facts.get((thing.kind, attribute.word))
            if told and (thing.kind, thing.id) in told:
                value = self._find(told[t.Named(thing.kind, thing.id)])
            elif attribute.draft:
                self.runtime.fuel = max(self.runtime.fuel, limits.STEPS_IN_A_MOVE // 10)
                value = start(thing) if start else nothing
            else:
                continue
            if getattr(thing, attribute.slot, self) != value:
                self.put(thing, attribute.slot, value)

    def fact(self, thing: Thing, attribute: Attribute) -> Value:
        """What the rule files say outright of a thing, or None."""
        return self._find(
            self.book.facts.get((thing.kind, attribute.word), {}).get(t.Named(thing.kind, thing.id))
        )

    def _find(self, term: Value) -> Value:
        if isinstance(term, t.Named):
            return self.by_id(*term)
        if isinstance(term, t.Every):
            return self.every(term.kind)
        return tuple(map(self._find, cast("tuple[Value, ...]", term))) if isinstance(term, tuple) else term

    # Changes of seats and of rules

    def seat(self, names: list[str]) -> None:
        newcomers = self.meet(names, start=False)
        self._swap("seated", tuple(self.people[fold(name)] for name in names))
        for index, (player, name) in enumerate(zip(self.seated, names, strict=True), 1):
            self.put(player, "index", index)
            self.put(player, "name", name)
        self._link(self.machine.program)
        for attribute in self.machine.program.attributes:
            if attribute.lifetime != "campaign":
                self._start(attribute, self.holders(attribute))
            elif attribute.holder == PLAYER:
                self._start(attribute, newcomers)

    def meet(self, names: list[str], start: bool = True) -> list[Thing]:
        """Adds to the campaign's people those whom it does not know yet."""
        new = {
            fold(name): kind_of_thing(PLAYER)(fold(name), 0)
            for name in names
            if fold(name) not in self.people
        }
        self._swap("people", self.people | new)
        for name in names:
            self.put(self.people[fold(name)], "name", name)
        for attribute in self.machine.program.attributes if start else ():
            if attribute.holder == PLAYER:
                for person in new.values():
                    self.put(person, attribute.slot, blank(attribute.type))
                    if attribute.lifetime == "campaign":
                        self._start(attribute, [person])
        return list(new.values())

    def adopt(self, program: Program, restart: bool = False) -> None:
        """Carries the state over to other rules. With `restart`, new starting values hold at once."""
        old, had = self.book, self.things
        fresh = self._furnish(program)
        if any(id not in self.things.get(kind, ()) for kind, ids in had.items() for id in ids):
            self._drop_lost_things(old)
        for attribute in (*UNIVERSAL.values(), *program.attributes):
            before = old.attribute(attribute.holder, attribute.word)
            is_new = before is None or before.type != attribute.type
            if is_new or (
                before
                and _start_text(before) != _start_text(attribute)
                and (restart or attribute.form == "setting")
            ):
                self._start(attribute, self.holders(attribute))
                continue
            self._start(attribute, [thing for thing in fresh if attribute.holder in ("thing", thing.kind)])
            if attribute.form == "deck":
                more = tuple(thing for thing in fresh if thing.kind == attribute.type.name)
                self.put(self.root, attribute.slot, getattr(self.root, attribute.slot) + more)
        self._apply_new_facts(old, fresh)

    def _furnish(self, program: Program) -> list[Thing]:
        things = {
            kind: {
                id: self.things.get(kind, {}).get(id) or kind_of_thing(kind)(id, index)
                for index, id in enumerate(ids, 1)
            }
            for kind, ids in program.book.things.items()
        }
        fresh = [
            each
            for kind, held in things.items()
            for id, each in held.items()
            if id not in self.things.get(kind, ())
        ]
        self._swap("things", things)
        self._link(program)
        return fresh

    def _drop_lost_things(self, old: Rulebook) -> None:
        def kept(value: Value) -> Value:
            if isinstance(value, tuple):
                return tuple(each for each in map(kept, cast("tuple[Value, ...]", value)) if each is not None)
            return self.by_id(value.kind, value.id) if isinstance(value, Thing) else value

        for attribute in self.book.every_attribute():
            for thing in self.holders(attribute) if old.attribute(attribute.holder, attribute.word) else ():
                if hasattr(thing, attribute.slot):
                    self.put(thing, attribute.slot, kept(getattr(thing, attribute.slot)))

    def _apply_new_facts(self, old: Rulebook, fresh: list[Thing]) -> None:
        """What the new rules say differently of old things holds now. Borders change one by one."""
        for kind, word in {**old.facts, **self.book.facts}:
            was, now = old.facts.get((kind, word), {}), self.book.facts.get((kind, word), {})
            attribute = self.book.attribute(kind, word)
            for named in {**was, **now} if attribute and was != now else ():
                thing = self.by_id(*named)
                if attribute is None or thing is None or thing in fresh or was.get(named) == now.get(named):
                    continue
                if word == NEIGHBOURS:
                    before, after = (self._find(told.get(named, ())) for told in (was, now))
                    borders = without_all(getattr(thing, attribute.slot), without_all(before, after))
                    self.put(
                        thing, attribute.slot, tuple(dict.fromkeys(borders + without_all(after, before)))
                    )
                else:
                    self._start(attribute, [thing])

    def _swap(self, field: str, value: object) -> None:
        self.journal.append((self, field, getattr(self, field, None)))
        setattr(self, field, value)
        self._index = {}

    def _link(self, program: Program) -> None:
        runtime, chance = self.runtime, self.chance
        helpers = (
            *(runtime.walk, runtime.numbers, runtime.reachable, runtime.distance),
            *(runtime.end_phase, runtime.end_turn, runtime.end_game),
            *(chance.roll, chance.roll_one, chance.pick, self.draw, self.write, self.fresh_texts),
        )
        surroundings: dict[str, object] = {"G": self.root, "R": runtime, "log": self.journal.append}
        self._swap(
            "machine", Machine(program, surroundings | {each.__name__: each for each in helpers}, self._find)
        )

    def fresh_texts(self) -> tuple[str, ...]:
        """Stands for any text when moves are listed, since texts cannot be."""
        return (f"Newland {self.get(self.root, 'game_number')}",)


def _start_text(attribute: Attribute) -> str:
    return attribute.draft.start.span.text if attribute.draft and attribute.draft.start else ""
