"""Changes that last for some rounds, and are then taken back."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from ...dsl.support.errors import RuleError
from ...dsl.terms import Attribute
from ...dsl.types import NUMBER
from .builtins import Forbidden, entry, join, with_entry, without_all
from .runtime import Runtime
from .state import State
from .things import Thing, Value

_Cell = tuple[Thing, str, Thing | None]


class _Timer(NamedTuple):
    thing: Thing
    word: str
    before: Value
    after: Value
    is_relative: bool
    round: int
    player: Thing | None  # It ends when this player's turn starts, or with None, when the round does.
    key: Thing | None = None  # Of a table's entry. Then `before` and `after` are those of the entry.

    @property
    def target(self) -> tuple[Thing, str]:
        return self.thing, self.word

    @property
    def cell(self) -> _Cell:
        return self.thing, self.word, self.key


class Timers:
    """They are stored as plain tuples in a slot of the game, so they are undone and copied with it."""

    def __init__(self, state: State, runtime: Runtime) -> None:
        self._state = state
        self._runtime = runtime

    def start(
        self, thing: Thing, word: str, key: Thing | None, before: Value, is_relative: bool, rounds: int
    ) -> None:
        """Call it just after the change. Every player gets `rounds` turns before it ends."""
        if rounds < 1:
            raise RuleError("too_few_rounds", "A change lasts for at least 1 round.")
        state, root, edge = self._state, self._state.root, self._runtime.edge_of_round
        timers, attribute = self._load(), state.attribute(thing, word)
        before, after = (_part(each, attribute, key) for each in (before, state.get(thing, word)))
        if not is_relative:  # It takes the place of an earlier `=`.
            before, timers = _without(timers, (thing, word, key), lambda timer: not timer.is_relative, before)
        round = root.game__round + rounds + (1 if edge == "end" else 0)
        player = root.game__current if root.game__under_way and edge is None else None
        self._store([*timers, _Timer(thing, word, before, after, is_relative, round, player, key)])

    def end_due(self, player: Thing | None) -> None:
        """Call it when this player's turn starts, or with None, when a round does."""
        now = self._state.root.game__round
        self._end(lambda timer: timer.round < now or (timer.round == now and timer.player in (None, player)))

    def endings(self, thing: Thing, word: str) -> list[tuple[int, Thing | None]]:
        """For each change of this attribute that still lasts: the round and the turn in which it ends."""
        timers = (_Timer(*each) for each in self._state.root.timers)
        return [(each.round, each.player) for each in timers if each.target == (thing, word)]

    def end_all(self) -> None:
        """For the end of a game. What lasts only for that game stays as it ended, as the scores must."""
        timers, book = self._load(), self._state.book
        attributes = {timer.target: book.attribute(timer.thing.kind, timer.word) for timer in timers}
        if passing := [target for target, each in attributes.items() if each and each.lifetime != "campaign"]:
            self.forget(passing)
        self._end(lambda _: True)

    def forget(self, targets: Collection[tuple[Thing, str]]) -> None:
        """The changes of these things' attributes will never be taken back."""
        self._store(timer for timer in self._load() if timer.target not in targets)

    def _load(self) -> list[_Timer]:
        return [_Timer(*each) for each in self._runtime.walk(self._state.root.timers)]

    def _store(self, timers: Iterable[_Timer]) -> None:
        self._state.put(self._state.root, "timers", tuple(map(tuple, timers)))

    def _end(self, is_due: Callable[[_Timer], bool]) -> None:
        state = self._state
        for thing, word, key in dict.fromkeys(
            timer.cell for timer in reversed(self._load()) if is_due(timer)
        ):
            attribute = state.book.attribute(thing.kind, word)
            if attribute is None:  # Its packet has left the box.
                self.forget([(thing, word)])
                continue
            now = getattr(thing, attribute.slot)
            value, timers = _without(self._load(), (thing, word, key), is_due, _part(now, attribute, key))
            self._store(timers)
            self._go_back_to(thing, attribute, with_entry(now, key, value) if key else value)
            self._runtime.trace("expired", attribute, thing)

    def _go_back_to(self, thing: Thing, attribute: Attribute, value: Value) -> None:
        """Only as far as the invariants allow: what was lent may be gone, and the next move must not fail."""
        state, now, was_sound = self._state, getattr(thing, attribute.slot), self._is_sound()

        def is_allowed(value: Value) -> bool:
            state.write(thing, attribute, value)
            return not was_sound or self._is_sound()

        if is_allowed(value):
            return
        if attribute.type == NUMBER and None not in (now, value):
            nearer = range(value, now, 1 if value < now else -1)
            now = next(iter(nearer[bisect_left(nearer, True, key=is_allowed) :]), now)
        state.put(thing, attribute.slot, now)

    def _is_sound(self) -> bool:
        try:
            self._state.machine.verify()
        except Forbidden:
            return False
        return True


def _part(value: Value, attribute: Attribute, key: Thing | None) -> Value:
    return entry(value, key, attribute.first_entry) if key else value


def _without(
    timers: list[_Timer], cell: _Cell, ends: Callable[[_Timer], bool], value: Value
) -> tuple[Value, list[_Timer]]:
    """An attribute's value and all the timers, as if the changes that end had never been made.

    Changes may overlap. So all are taken back, the newest first, and those that still last are made again.
    """
    undone: dict[int, tuple[Value, Value]] = {}
    for index, timer in reversed([*enumerate(timers)]):
        if timer.cell == cell and (timer.is_relative or value == timer.after):
            earlier = _shifted(value, timer.after, timer.before) if timer.is_relative else timer.before
            undone[index], value = (earlier, value), earlier
    lasting: list[_Timer] = []
    for index, timer in enumerate(timers):
        if timer.cell == cell and ends(timer):
            continue
        if index in undone and timer.is_relative:
            value = _shifted(value, *undone[index])
        elif index in undone:
            timer, value = timer._replace(before=value), timer.after
        lasting.append(timer)
    return value, lasting


def _shifted(value: Value, start: Value, end: Value) -> Value:
    """A number or a list, changed by as much as lies between `start` and `end`."""
    if isinstance(start, int):
        return value + end - start
    return join(without_all(value, without_all(start, end)), without_all(end, start))
