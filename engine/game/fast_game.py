"""A game for simulations. It plays exactly as any other, but keeps no record and cannot take a move back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn

from ...dsl.rulebook import GAME, OVER, Rulebook
from ...dsl.support import limits
from ...dsl.support.errors import RiskctlError
from ...dsl.terms import UNIVERSAL, Attribute
from ..compiler.program import Program
from ..machine.chance import FastChance
from ..machine.moves import BareMove
from ..machine.state import PLAYER
from ..machine.things import Thing, Value, kind_of_thing
from ..machine.world import World
from .commands import Seating
from .game import Game

_STEPS, _DICE = limits.STEPS_IN_A_MOVE, limits.DICE_IN_A_MOVE
# Well below the length at which a simulation gives up on a game, so that a full game decides that.
_MOST_MOVES = 20_000
_MOST_ROUNDS = 500
_MOST_KEPT = 100_000  # Changes and events. Here they are counted only when the game is over.


class _Seating(NamedTuple):
    names: list[str]
    options: dict[str, Value]
    people: dict[str, Thing]
    restore: Callable[[], None]


class FastWorld(World):
    """Nothing in it is ever taken back. It can only be reset to the rules that it was made with."""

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


class NeedsFullGame(Exception):
    """Something must be taken back or explained. A `Game` with the same moves gets to the same point."""


class FastGame(Game):
    """Once anything has been raised out of a move, only `reset_campaign` may follow."""

    world_class = FastWorld
    _had_a_move = True
    _moves_left: Iterator[int]

    def seat(self, seating: Seating) -> None:
        self._moves_left = iter(range(_MOST_MOVES))
        super().seat(seating)

    def play_on(self, choose: Callable[[], BareMove | None]) -> bool:
        """Makes the legal moves that `choose` gives, and says whether it had one each time.

        It also stops at an open question, at the end of the set-up, and at the end of the game.
        """
        self._had_a_move = True
        running = self.flow.play(self._moves(choose))
        try:
            asked = next(running, None)
        except RiskctlError as error:
            raise NeedsFullGame from error
        if asked:
            self._running = running
            self._resume(None, asked)
        return self._had_a_move

    def _moves(self, choose: Callable[[], BareMove | None]) -> Iterator[BareMove]:
        world, root, runtime = self.world, self.world.root, self.runtime
        was_under_way, over = root.game__under_way, world.things["phase"][OVER]
        journal, events = world.journal, runtime.events
        runtime.begin_move()
        for _ in self._moves_left:
            world.machine.verify()
            if root.game__round > _MOST_ROUNDS or len(journal) + len(events) > _MOST_KEPT:
                break
            if root.game__under_way is not was_under_way or root.game__phase is over:
                return
            if (move := choose()) is None:
                self._had_a_move = False
                return
            runtime.fuel, runtime.dice_left = _STEPS, _DICE
            yield move
            if self._running:  # This move has waited for an answer, so `_resume` completes it.
                return
        raise NeedsFullGame

    def take_back_last(self) -> NoReturn:
        raise NeedsFullGame
