"""Things and their attributes, with a journal that can take any change back."""

from collections.abc import Iterable
from typing import Any, cast

from ...dsl import terms as t
from ...dsl.rulebook import GAME, Rulebook
from ...dsl.support.errors import RuleError
from ...dsl.support.text import fuzzy_key, has_control, name_key
from ...dsl.terms import UNIVERSAL, Attribute
from ...dsl.types import Type
from .linked_rules import LinkedRules
from .things import Thing, Value

PLAYER = "player"
NAME = UNIVERSAL["name"]


class State:
    def __init__(self, root: Thing) -> None:
        self.journal: list[tuple[Any, str, Value]] = []
        self.root: Any = root  # Holds the game's own attributes.
        # The journal restores these by assignment, so they are replaced and never changed in place.
        self.things: dict[str, dict[str, Thing]] = {}
        self.people: dict[str, Thing] = {}  # All who have ever had a seat.
        self.seated: tuple[Thing, ...] = ()
        self.created: dict[str, int] = {}  # By kind: how many things the rules have created.
        self.options: dict[str, Value] = {}  # Settings as plain data.
        self._index: dict[str, dict[str, Thing]] = {}
        self.machine: LinkedRules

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
        """The things of a kind by folded id, name and alias. A new name never hides an id or an alias."""
        if kind not in self._index:
            things = [*self.things[kind].values(), *(self.seated if kind == PLAYER else ())]
            model = self.book.copied_from.get(kind)
            index = (
                {key: self.things[kind][each.id] for key, each in self.name_index(model).items()}
                if model
                else {}
            )
            index |= {name_key(thing.name): thing for thing in things}
            index |= {name_key(alias): thing for thing in things for alias in thing.aliases}
            index |= {thing.id: thing for thing in things}
            self._index[kind] = {fuzzy_key(key): thing for key, thing in index.items()} | index
        return self._index[kind]

    def by_name(self, kind: str, name: str) -> Thing | None:
        index, key = self.name_index(kind), name_key(name)
        return index.get(key) or index.get(fuzzy_key(key))

    def decode(self, data: Value, type: Type) -> Value:
        """The value that plain data stands for. Things that are no more drop out."""
        if type.pair:
            rows = (tuple(map(self.decode, row, type.pair)) for row in data)
            return tuple(row for row in rows if row[0] is not None)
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
        """Sets a slot to exactly this value."""
        self.journal.append((holder, slot, getattr(holder, slot, None)))
        setattr(holder, slot, value)
        if slot in self.machine.watched:
            self.touch(slot)

    def touch(self, slot: str) -> None:
        """Drops the cached values that read a slot, and has the invariants look at it again."""
        memos, marks = self.machine.watched.get(slot, ((), ()))
        for memo in memos:
            memo.clear()
        for marked in marks:
            marked[...] = True
        if slot in UNIVERSAL:
            self._index = {}

    def write(self, thing: Thing, attribute: Attribute, value: Value) -> None:
        """Sets an attribute as a rule would: through its adjustments."""
        if attribute.steps:
            value = self.machine.function("adjust", attribute)(thing, value)
        if attribute is NAME and has_control(value):
            raise RuleError("control_character", "A name cannot hold a control character.")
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

    # Facts of the rule files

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
            return tuple(self.people.values()) if term.with_absent else self.every(term.kind)
        return tuple(map(self.find, cast("tuple[Value, ...]", term))) if isinstance(term, tuple) else term
