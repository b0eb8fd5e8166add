"""Changes that last for some rounds, and are then taken back."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...dsl.errors import RuleError
from ...dsl.messages import Message
from .builtins import join, without_all
from .runtime import Runtime
from .state import State
from .things import Thing, Value


class _Timer(NamedTuple):
    thing: Thing
    word: str
    before: Value
    after: Value
    is_relative: bool
    round: int
    player: Thing | None  # It ends when this player's turn starts, or with None, when the round does.


class Timers:
    """They are stored as plain tuples in a slot of the game, so they are undone and copied with it."""

    def __init__(self, state: State, runtime: Runtime) -> None:
        self._state = state
        self._runtime = runtime

    def start(self, thing: Thing, word: str, before: Value, is_relative: bool, rounds: int) -> None:
        """Call it just after the change. Every player gets `rounds` turns before it ends."""
        if rounds < 1:
            raise RuleError(Message("too_few_rounds", "A change lasts for at least 1 round."))
        state, root, edge = self._state, self._state.root, self._runtime.edge_of_round
        timers = [_Timer(*each) for each in self._runtime.walk(root.timers)]
        for earlier in [] if is_relative else timers[:]:
            if (earlier.thing, earlier.word, earlier.is_relative) == (thing, word, False):
                timers.remove(earlier)
                before = earlier.before if earlier.after == before else before
        round = root.game__round + rounds + (1 if edge == "end" else 0)
        player = root.game__current if root.game__under_way and edge is None else None
        timers.append(_Timer(thing, word, before, state.get(thing, word), is_relative, round, player))
        state.put(root, "timers", tuple(map(tuple, timers)))

    def end_due(self, player: Thing | None) -> None:
        """Call it when this player's turn starts, or with None, when a round does."""
        now = self._state.root.game__round
        self._end(lambda timer: timer.round < now or (timer.round == now and timer.player in (None, player)))

    def endings(self, thing: Thing, word: str) -> list[tuple[int, Thing | None]]:
        """For each change of this attribute that still lasts: the round and the turn in which it ends."""
        timers = (_Timer(*each) for each in self._state.root.timers)
        return [(each.round, each.player) for each in timers if (each.thing, each.word) == (thing, word)]

    def end_all(self) -> None:
        self._end(lambda _: True)

    def _end(self, is_due: Callable[[_Timer], bool]) -> None:
        root = self._state.root
        timers = [_Timer(*each) for each in self._runtime.walk(root.timers)]
        if due := [timer for timer in timers if is_due(timer)]:
            self._state.put(root, "timers", tuple(tuple(timer) for timer in timers if not is_due(timer)))
            for timer in reversed(due):
                self._take_back(timer)

    def _take_back(self, timer: _Timer) -> None:
        state, (thing, word, before, after, is_relative, _, _) = self._state, timer
        attribute = state.book.attribute(thing.kind, word)
        if attribute is None:
            return  # Its packet has left the box.
        now = getattr(thing, attribute.slot)
        if not is_relative:
            value = before if now == after else now
        elif attribute.type.depth:
            value = join(without_all(now, without_all(after, before)), without_all(before, after))
        else:
            value = now - (after - before)
        state.write(thing, attribute, value)
        self._runtime.trace("expired", attribute, thing)
