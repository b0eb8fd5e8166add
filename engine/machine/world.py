"""The state of a campaign as it changes: who is seated, and which rules are in force."""

from __future__ import annotations

from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.terms import UNIVERSAL
from ...dsl.text import name_key
from ..compiler.program import Program
from .chance import Chance
from .events import Happened
from .linked_rules import LinkedRules
from .migration import Migration
from .runtime import Runtime
from .start_values import StartValues
from .state import PLAYER, State
from .things import Thing, kind_of_thing, make


class _Linked(NamedTuple):
    """A rule set as it is linked to this world."""

    machine: LinkedRules
    things: dict[str, dict[str, Thing]]
    starts: StartValues


class World(State):
    def __init__(self, program: Program) -> None:
        super().__init__()
        self.runtime = Runtime()
        self.chance = Chance(self.runtime)
        # Made once and kept, so that playing many games costs no more than the games themselves.
        self._made: dict[t.Named, Thing] = {}
        self._linked: dict[Program, _Linked] = {}
        self._migrations: dict[tuple[Program, Program], Migration] = {}
        self.starts: StartValues
        self.reset_campaign(program)

    def reset_campaign(self, program: Program) -> None:
        """Puts everything as it is before a campaign's first game."""
        self.people, self.seated, self.options = {}, (), {}
        self.runtime.begin_move()
        self._link(program)
        self.starts.give_all((*UNIVERSAL.values(), *program.attributes))
        self.journal.clear()

    def reset(self, lifetime: str) -> None:
        """Gives its starting value to all that lasts no longer than `lifetime`."""
        program = self.machine.program
        self.runtime.fuel -= program.cost_of_reset[lifetime]
        self.starts.give_all(program.lasting[lifetime])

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
        self._migrations[change].carry_over(self, self.starts, untouched)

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
