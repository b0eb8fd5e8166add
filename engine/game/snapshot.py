"""A game at one moment, from which independent copies are made. It works at an open question too."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from ..box.box import Box
from ..machine.chance import Drawn, Rolled
from ..machine.linked_rules import Effect
from ..machine.things import Thing, Value, make
from ..machine.world import World
from .commands import Statement
from .fast_game import FastGame
from .flow import Flow
from .game import Game
from .record import Record, UndoneMove

# Making a game takes many times longer than filling one, so those that nobody needs any more are kept.
_spare_games: deque[Game] = deque(maxlen=8)
_spare_fast_games: deque[FastGame] = deque(maxlen=2)
_PLAIN = {int, bool, str, type(None)}
_LINKS = ("machine", "starts", "things", "created", "people", "seated")  # What play may replace in a world.


class Snapshot:
    """It never looks at the game again, so another thread may restore it while play goes on.

    A move that waits for an answer cannot be copied, since it is a running generator. So the snapshot
    holds the state before that move, and a copy plays the move again with the same chance and answers.
    """

    def __init__(self, game: Game) -> None:
        self.seating = game.record.seating
        self._stream = game.chance.stream
        self._opened = game.opened
        self._mover = game.mover
        self.has_question = game.question is not None
        self._is_sample = isinstance(game.flow, _SealedFlow)
        self._now = self.start = _State(game, len(game.world.journal))
        self._earlier_chance = game.chance.log[:]
        self._unfinished: UndoneMove | None = None
        if game.question:
            entry = game.record.entries[-1]
            self.start = _State(game, entry.changes_before)
            chance = game.record.chance_of(len(game.record.entries) - 1)
            self._unfinished = UndoneMove(0, entry._replace(answered=entry.answered[:]), chance, ())
            del self._earlier_chance[entry.chance_before :]

    def restore(self, as_sample: bool = False) -> Game:
        """A game that stands where this one did and meets the same dice. It has no past, and no queues."""
        game = _blank_game(self.start.box)
        self.load(game, as_sample or self._is_sample)
        if self.has_question:
            self.ask_again(game)
            self.put_secrets(game)
        return game

    def load(self, game: Game, is_sample: bool) -> None:
        start, world = self.start, game.world
        game.flow = _SealedFlow(start.box, world, self._opened) if is_sample else Flow(start.box, world)
        game.checks_invariants = not is_sample  # A guess at the secrets may break one.
        start.load(game)
        game.chance.restart(*self._stream)
        game.chance.log += self._earlier_chance
        game.record = Record(self.seating, [], game.chance.log)

    def ask_again(self, game: Game) -> None:
        assert self._unfinished
        _play_again(self._unfinished, game)
        game.question = game.question_for(counterpart(self._mover, game))

    def put_secrets(self, game: Game) -> None:
        """Only in a sample does this change anything: its secrets were drawn at the question."""
        things = {thing: counterpart(thing, game) for thing in self._now.slots}
        for thing, slots in self._now.slots.items():
            for slot, value in slots.items():
                if (value := _moved(value, things)) != getattr(things[thing], slot, None):
                    game.world.put(things[thing], slot, value)


class FastSample:
    """A sample in the fast mode. It goes back to its start by assignment."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.game = game = _blank_fast_game(snapshot.start)
        snapshot.load(game, is_sample=True)
        self._links = {name: getattr(game.world, name) for name in _LINKS}
        self._to_start = game.world.saved_values()
        if snapshot.has_question:
            snapshot.ask_again(game)
            snapshot.put_secrets(game)
            self._to_question = game.world.saved_values()

    def rewind(self) -> None:
        game, world = self.game, self.game.world
        game.drop_move()
        game.record.entries.clear()
        game.flow.stage = self._snapshot.start.stage
        world.journal.clear()
        for name, value in self._links.items():
            setattr(world, name, value)
        self._to_start()
        world.machine.bind()
        if self._snapshot.has_question:
            self._snapshot.ask_again(game)
            self._to_question()
            world.machine.bind()


class _SealedFlow(Flow):
    """The flow of a sample, in which only the packets that the real game has opened can open."""

    def __init__(self, box: Box, world: World, may_open: Collection[str]) -> None:
        super().__init__(box, world)
        self.may_open = may_open

    def _open_next(self) -> Effect:
        for name in [name for name in self.runtime.due if name not in self.may_open]:
            del self.runtime.due[name]
        return super()._open_next()


def recycle(game: Game) -> None:
    """Hands back a copy that will never be used again."""
    _spare_fast_games.append(game) if isinstance(game, FastGame) else _spare_games.append(game)


def _blank_game(box: Box) -> Game:
    with suppress(IndexError):
        if (game := _spare_games.pop()).box is box:
            if game.record.entries:
                game.undo(len(game.record.entries) - 1)
            game.runtime.events.clear()
            return game
    return Game(box)


def _blank_fast_game(state: _State) -> FastGame:
    with suppress(IndexError):
        if (game := _spare_fast_games.pop()).world.first_program is state.program:
            game.drop_move()
            return game
    return FastGame(state.box, state.program.book.amended.opened)


class _State:
    """All that a game's world held when its journal had `size` entries."""

    def __init__(self, game: Game, size: int) -> None:
        world = game.world
        older = {(holder, slot): old for holder, slot, old in reversed(world.journal[size:])}

        def read(holder: object, slot: str) -> Any:
            return older.get((holder, slot), getattr(holder, slot))

        self.box: Box = read(game.flow, "box")
        self.stage = read(game.flow, "stage")
        self.program = read(world, "machine").program
        self.options = read(world, "options")
        self.created = read(world, "created")
        # Those who are just sitting down are kept as they are, or each replay would make them anew.
        self.people = world.people
        newcomers = set(world.people.values()) - set(read(world, "people").values())
        self.seated: tuple[Thing, ...] = read(world, "seated")
        declared = (thing for things in read(world, "things").values() for thing in things.values())
        self.slots: dict[Thing, dict[str, Value]] = {
            thing: dict(vars(thing)) for thing in (world.root, *declared, *self.people.values())
        }
        for (holder, slot), old in older.items():
            if holder in self.slots and holder not in newcomers:
                self.slots[holder][slot] = old

    def __getstate__(self) -> dict[str, Any]:
        """A program is compiled code. The box makes it again from the packets that are open."""
        return vars(self) | {"program": self.program.book.amended.opened}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, program=state["box"].program(state["program"]))

    def load(self, game: Game) -> None:
        world = game.world
        if world.machine.program is not self.program or world.created != self.created:
            world.reset_campaign(self.program)
            world.add_created(self.created)
        world.people = {id: world.new_thing(person.kind, id, 0) for id, person in self.people.items()}
        world.seated = counterpart(self.seated, game)
        world.options = self.options
        game.flow.stage = self.stage
        things = {thing: counterpart(thing, game) for thing in self.slots}
        for thing, slots in self.slots.items():
            own = things[thing]
            for slot, value in slots.items():
                setattr(own, slot, _moved(value, things) if value and type(value) not in _PLAIN else value)
        world.journal.clear()
        world.touch("name")
        world.machine.bind()


def _moved(value: Value, things: dict[Value, Thing]) -> Value:
    """A stored value with other things. It is several times faster than `counterpart`."""
    if type(value) is not tuple:
        return things.get(value, value)
    items = cast("tuple[Value, ...]", value)
    return (*[_moved(item, things) if type(item) is tuple else things.get(item, item) for item in items],)


def counterpart(value: Value, game: Game) -> Value:
    """What a value of another game is in this one. Things go by their kind and id."""
    if isinstance(value, Thing):
        root = game.world.root
        return root if value.kind == root.kind else game.world.by_id(value.kind, value.id) or value
    if isinstance(value, tuple):
        items = cast("tuple[Value, ...]", value)
        own = [item if type(item) in _PLAIN else counterpart(item, game) for item in items]
        return make(type(items), own)
    if isinstance(value, dict):
        return {key: counterpart(item, game) for key, item in cast("dict[str, Value]", value).items()}
    if isinstance(value, Statement):
        return replace(value, **counterpart(vars(value), game))
    return value


def _play_again(move: UndoneMove, game: Game) -> None:
    """Things are looked up only when they are needed, since the move itself may bring them into play."""
    entry = move.entry
    game.chance.source = _SameChance(move.chance, game)
    try:
        game.play_unchecked(counterpart(entry.done, game))
        for answer in entry.answers:
            game.play(counterpart(answer, game))
    finally:
        game.chance.source = None


class _SameChance:
    def __init__(self, results: Sequence[Rolled | Drawn], game: Game) -> None:
        self._results = iter(results)
        self._game = game

    def roll(self, dice: Sequence[int]) -> Sequence[int] | None:
        result = next(self._results, None)
        return result.values if isinstance(result, Rolled) else None

    def pick(self, things: Sequence[Thing]) -> Thing | None:
        result = next(self._results, None)
        return counterpart(result.thing, self._game) if isinstance(result, Drawn) else None
