"""The state of a campaign as it changes: who is seated, and which rules are in force."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ...dsl import terms as t
from ...dsl.rulebook import GAME
from ...dsl.support import limits
from ...dsl.support.errors import RuleError
from ...dsl.support.text import name_key
from ...dsl.terms import UNIVERSAL
from ..compiler.program import PROGRAMS_KEPT, Program
from .chance import Chance
from .events import Happened
from .linked_rules import LinkedRules, Namespace
from .people import merged, name_to_show, people_called, replaced
from .runtime import Runtime
from .start_values import Migration, StartValues, start_new_things
from .state import NAME, PLAYER, State
from .things import Thing, Value, kind_of_thing, make
from .timers import Timers

# The id of a thing that was created in play.
CREATED_ID = re.compile(r"new_(?P<kind>.+)_(?P<number>[1-9][0-9]{0,4})")
_LONG_JOURNAL = 1_000  # Changes in one move.


class _Linked(NamedTuple):
    """A rule set as it is linked to this world."""

    machine: LinkedRules
    things: dict[str, dict[str, Thing]]
    starts: StartValues


class World(State):
    is_fast = False
    chance_class = Chance

    def __init__(self, program: Program) -> None:
        super().__init__(self.new_thing(GAME, GAME, 0))
        self.runtime = Runtime()
        self.chance = self.chance_class(self.runtime)
        self.timers = Timers(self, self.runtime)
        # Made once and kept, so that playing many games costs no more than the games themselves.
        self._made: dict[tuple[str, str], Thing] = {}
        self._namespace = Namespace(self._helpers(), self.find, self.is_fast)
        self._linked = lru_cache(maxsize=PROGRAMS_KEPT)(self._fit)
        self._migration = lru_cache(maxsize=PROGRAMS_KEPT)(Migration)
        self._move_start = 0
        self.starts: StartValues
        self.reset_campaign(program)

    def reset_campaign(self, program: Program) -> None:
        """Puts everything as it is before a campaign's first game."""
        self.people, self.seated, self.options, self.created = {}, (), {}, {}
        self.root.timers = ()
        self.runtime.begin_move()
        self._link(program)
        self._give_first_values()
        self.journal.clear()

    def _give_first_values(self) -> None:
        self.starts.give_all((*UNIVERSAL.values(), *self.machine.program.attributes))

    def reset(self, lifetime: str) -> None:
        """Gives its starting value to all that lasts no longer than `lifetime`."""
        program = self.machine.program
        self.runtime.fuel -= program.cost_of_reset[lifetime]
        self.starts.reset(lifetime)

    def limit_journal(self) -> None:
        """Call it as a move begins. A move that writes in a loop must not fill the memory."""
        self._move_start = len(self.journal)
        self.runtime.journal_limit = self._move_start + _LONG_JOURNAL

    def shorten_journal(self) -> None:
        """Keeps only this move's first change of each slot, which is enough to take the move back."""
        first: dict[tuple[object, str], tuple[Any, str, Value]] = {}
        for change in self.journal[self._move_start :]:
            first.setdefault(change[:2], change)
        self.journal[self._move_start :] = first.values()
        self.runtime.journal_limit = len(self.journal) + max(len(first), _LONG_JOURNAL)

    # Changes of seats and of rules

    def seat(self, names: list[str], newcomers: Collection[str] = ()) -> None:
        """A name stands for someone known if it can, unless it is among the `newcomers`."""
        self.timers.end_all()
        known = people_called(self.people, names, newcomers)
        new = self.meet([name for name, person in zip(names, known, strict=True) if not person], start=False)
        unseated = iter(new)
        self._swap("seated", tuple(person or next(unseated) for person in known))
        for index, (player, name) in enumerate(zip(self.seated, names, strict=True), 1):
            self.put(player, "index", index)
            self.put(player, "name", name_to_show(player, name))
        self._link(self.machine.program)
        self.starts.give_all(self.machine.program.given_at_seating, new)

    def meet(self, names: list[str], start: bool = True) -> list[Thing]:
        """Adds to the campaign's people those whom it does not know yet."""
        keys = [name_key(name) for name in names]
        new = {key: self.new_thing(PLAYER, key, 0) for key in keys if key not in self.people}
        self._swap("people", self.people | new)
        for key, name in zip(keys, names, strict=True):
            self.put(self.people[key], "name", name)
        if start:
            self.machine.bind()
            for attribute in self.machine.program.attributes:
                if attribute.holder == PLAYER:
                    self.starts.give(attribute, new.values())
        return list(new.values())

    def rename(self, records: Sequence[Thing], name: str) -> None:
        """Replaces one or two people by a new one, who has all that they had.

        The old ones are left as they are, since the earlier lines of the game's record spell them.
        """
        main, *rest = sorted(records, key=lambda person: person not in self.seated)
        before = tuple(self.people.values())
        self._swap("people", {id: each for id, each in self.people.items() if each not in records})
        (heir,) = self.meet([name])
        lasting = {each.slot for each in self.machine.program.attributes if each.lifetime == "campaign"}
        for slot, value in vars(main).items():
            for other in rest if slot in lasting else ():
                value = merged(getattr(heir, slot), value, getattr(other, slot))
            if slot not in ("id", "name"):
                self.put(heir, slot, value)
        self._swap("people", {each.id: each for each in replaced(before, records, heir)})
        self._swap("seated", replaced(self.seated, records, heir))
        things = (thing for row in self.things.values() for thing in row.values())
        for holder in (self.root, *things, *self.people.values()):
            for slot, value in list(vars(holder).items()):
                if (new := replaced(value, records, heir)) != value:
                    self.put(holder, slot, new)
        self.machine.bind()

    def adopt(self, program: Program, restart: bool = False) -> None:
        """Carries the state over to other rules. With `restart`, new starting values hold at once."""
        migration = self._migration(self.book, program.book)
        untouched = self.starts.untouched() if restart else None
        copies = self._link(program)
        migration.carry_over(self, self.starts, untouched, copies)

    # Things created in play

    def create(self, kind: str, name: str | None = None) -> Thing:
        """Adds a thing to the campaign, and also a copy for each kind that is named after its kind."""
        number = self.created.get(kind, 0) + 1
        while f"new_{kind}_{number}" in self.things[kind]:
            number += 1
        things = sum(map(len, self.things.values()))
        self.runtime.spend(things + len(self.machine.program.attributes))
        if things >= limits.THINGS:
            raise RuleError("too_many_things", "A game holds at most {limit:,} things.", limit=limits.THINGS)
        for thing in self.add_created(self.created | {kind: number}):
            if name is not None:
                self.write(thing, NAME, name)
        return self.things[kind][f"new_{kind}_{number}"]

    def add_created(self, created: dict[str, int]) -> list[Thing]:
        """Brings the created things up to these numbers. Gives the new ones, with their starting values."""
        if created == self.created:
            return []
        self._swap("created", created)
        fresh = self._link(self.machine.program)
        for attribute in (*UNIVERSAL.values(), *self.machine.program.attributes):
            start_new_things(self, self.starts, fresh, attribute)
        return fresh

    def _created_things(self, program: Program) -> Iterator[t.Named]:
        book = program.book
        for kind in book.things:
            model: str | None = kind
            while model:
                ids = (f"new_{model}_{number}" for number in range(1, self.created.get(model, 0) + 1))
                yield from (t.Named(kind, id) for id in ids if id not in book.things[kind])
                model = book.copied_from.get(model)

    # Linking

    def _swap(self, field: str, value: object) -> None:
        self.journal.append((self, field, getattr(self, field, None)))
        setattr(self, field, value)
        self._index = {}

    def _link(self, program: Program) -> list[Thing]:
        """Puts these rules in force. Gives the created things that were not there before."""
        machine, things, starts = self._linked(program)
        fresh: list[Thing] = []
        if self.created:
            things, starts = {kind: dict(row) for kind, row in things.items()}, StartValues(self)
            for kind, id in self._created_things(program):
                thing = things[kind][id] = self._thing(kind, id, 0)
                self.put(thing, "index", len(things[kind]))
                if id not in self.things.get(kind, ()):
                    fresh.append(thing)
        self._swap("starts", starts)
        self._swap("things", things)
        self._swap("machine", machine)
        machine.bind()
        return fresh

    def _thing(self, kind: str, id: str, index: int) -> Thing:
        return self._made.get((kind, id)) or self._made.setdefault(
            (kind, id), self.new_thing(kind, id, index)
        )

    def new_thing(self, kind: str, id: str, index: int) -> Thing:
        return kind_of_thing(kind)(id, index)

    def _fit(self, program: Program) -> _Linked:
        things = {
            kind: {id: self._thing(kind, id, index) for index, id in enumerate(ids, 1)}
            for kind, ids in program.book.things.items()
        }
        return _Linked(LinkedRules(program, self._namespace), things, StartValues(self))

    def _helpers(self) -> dict[str, object]:
        runtime, chance = self.runtime, self.chance
        helpers = (
            *(runtime.numbers, runtime.reachable, runtime.distance),
            *(runtime.end_phase, runtime.end_turn, runtime.end_game, runtime.open_packet),
            *(chance.roll, chance.roll_one, chance.pick, chance.shuffled),
            *(self.write, self.create, self.fresh_texts),
        )
        helpers_by_name: dict[str, object] = {"G": self.root, "R": runtime, "log": self.journal.append}
        helpers_by_name |= {"journal": self.journal, "shorten_journal": self.shorten_journal}
        helpers_by_name |= {"make": make, "Happened": Happened, "timers": self.timers}
        helpers_by_name |= {helper.__name__: helper for helper in helpers}
        return helpers_by_name

    def fresh_texts(self) -> tuple[str, ...]:
        """Stands for any text when moves are listed, since texts cannot be."""
        return (f"Newland {self.get(self.root, 'game_number')}",)
