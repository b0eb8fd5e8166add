"""A game for simulations and rollouts. It plays exactly as any other, but cannot take a move back."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn

from ...dsl.rulebook import GAME, OVER, Rulebook
from ...dsl.support import limits
from ...dsl.support.errors import RiskctlError
from ...dsl.terms import UNIVERSAL, Attribute
from ..box.box import Box
from ..compiler.program import Program
from ..machine.chance import FastChance
from ..machine.moves import BareMove
from ..machine.state import PLAYER
from ..machine.things import Thing, Value, kind_of_thing
from ..machine.world import World
from .commands import Seating
from .game import Game
from .record import Entry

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
        self.first_program = program
        self._slots = dict(_slots_by_kind(program.book))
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
        self._first_seating = _Seating(names, self.options, self.people, self.saved_values())
        return None

    def new_thing(self, kind: str, id: str, index: int) -> Thing:
        return kind_of_thing(kind, self._slots.get(kind, ()))(id, index)

    def _give_first_values(self) -> None:
        """They are the same for every campaign, so they are worked out once."""
        if self._restore:
            self._restore()
        else:
            super()._give_first_values()
            self._restore = self.saved_values()

    def saved_values(self) -> Callable[[], None]:
        """Gives a function that puts all values back as they are now. `setattr` is several times slower."""
        restorers: list[Callable[[], None]] = []
        for kind, slots in _slots_by_kind(self.book):
            things = [self.root] if kind == GAME else [*self.things[kind].values()]
            things += self.people.values() if kind == PLAYER else ()
            read = attrgetter(*slots)
            restorers.append(partial(_assigner(slots), [(thing, read(thing)) for thing in things]))

        def restore() -> None:
            for each in restorers:
                each()

        return restore


@lru_cache(maxsize=256)
def _assigner(slots: tuple[str, ...]) -> Callable[[list[tuple[Thing, Value]]], None]:
    names: dict[str, Any] = {}
    targets = ", ".join(f"thing.{slot}" for slot in slots)
    exec(f"def assign(saved):\n for thing, values in saved: {targets} = values", names)
    return names["assign"]


def _slots_by_kind(book: Rulebook) -> Iterator[tuple[str, tuple[str, ...]]]:
    for kind in (GAME, *book.things):
        own = (attribute.slot for attribute in book.attributes.get(kind, {}).values())
        yield kind, (*UNIVERSAL, *own, *(["timers"] if kind == GAME else []))


class NeedsFullGame(Exception):
    """Something must be taken back or explained. A `Game` with the same moves gets to the same point."""


class FastGame(Game):
    """Once anything has been raised out of a move, it must be reset or restored."""

    world_class = FastWorld
    world: FastWorld  # pyright: ignore[reportIncompatibleVariableOverride]
    chance: FastChance  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(self, box: Box, opened: tuple[str, ...] = ()) -> None:
        super().__init__(box, opened)
        self.runtime.keeps_answers = False
        self.moves_left = _MOST_MOVES  # Of those that `play_on` makes.
        self.stops_after_turns = False
        self._look: Callable[[], None] | None = None
        self._had_a_move = True

    def watch(self, look: Callable[[], None]) -> None:
        """From now on it calls `look` before each move, and lists the moves and answers in its record."""
        self._look, self.runtime.keeps_answers = look, True

    def seat(self, seating: Seating) -> None:
        self.moves_left = _MOST_MOVES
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
        turn = self.stops_after_turns and (self.flow.stage, root.game__round, root.game__current)
        journal, events, verifies, look = world.journal, runtime.events, self.checks_invariants, self._look
        runtime.begin_move()
        while self.moves_left:
            if verifies:
                world.machine.verify()
            if root.game__round > _MOST_ROUNDS or len(journal) + len(events) > _MOST_KEPT:
                break
            if root.game__under_way is not was_under_way or root.game__phase is over:
                return
            if turn and turn != (self.flow.stage, root.game__round, root.game__current):
                return
            if (move := choose()) is None:
                self._had_a_move = False
                return
            if look:
                look()
                runtime.answers = []
                self.record.entries.append(Entry(move, move[2], runtime.answers, 0, 0, 0))
            runtime.fuel, runtime.dice_left = _STEPS, _DICE
            self.moves_left -= 1
            yield move
            if self._running:  # This move has waited for an answer, so `_resume` completes it.
                return
        raise NeedsFullGame

    def take_back_last(self) -> NoReturn:
        raise NeedsFullGame
