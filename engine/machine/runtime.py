"""What running rules share: the one budget, the viewer, and what they ask of the flow."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, pairwise, permutations
from math import inf
from typing import Literal, TypeVar, cast

from ...dsl.support import limits
from ...dsl.support.errors import RuleError
from ...dsl.support.messages import Sentence
from .builtins import Items, distinct, raise_number_limit, raise_step_limit, within_list_limit, without_all
from .events import ALL_SEEING, Event, Said, Secret
from .moves import BareMove
from .things import Thing, Value, shown

S = TypeVar("S", bound=Sequence[Value])
Audience = Callable[[Thing, Value], bool]

# What goes wrong in Python when a rule uses none as a thing or a number, or divides by zero.
RULE_ERRORS = (AttributeError, TypeError, ZeroDivisionError, RecursionError, OverflowError)


class Runtime:
    def __init__(self) -> None:
        self.fuel = limits.STEPS_IN_A_MOVE
        self.depth = 0
        self.dice_left = limits.DICE_IN_A_MOVE
        self.sentences_left = limits.SENTENCES_IN_A_MOVE
        self.journal_limit: float = inf  # The length at which the journal is next shortened.

        self.viewer: object = ALL_SEEING
        self.narrating = False  # Whether phases, `say` lines and prompts are told.
        self.watching = False  # Whether the events that play a role are.
        self.events: list[Event] = []
        self.clashes = 0  # An undo does not lower it. The fast mode has this in place of their events.
        self.trace: Callable[[str, Value, Value], None] = lambda what, subject, detail: None
        self.hit_a_secret = False
        self.reached: set[str] = set()  # The parts of packets that have run, each by its `reach_key`.
        # Hears of each question of a packet: the `Ask`, the player, and each answer's context.
        self.on_ask: Callable[[Value, Value, Value], None] | None = None

        self.bot_random: Callable[[], float] | None = (
            None  # A bot's, while it answers all that its move asks.
        )
        self.answers: list[BareMove] = []  # The record of those given in this move.
        self.keeps_answers = True

        self.due: dict[str, dict[str, Value]] = {}  # Packets whose event has happened, with its facts.
        self.ending: str | None = None  # `phase` or `turn`, if a rule has ended one.
        self.verdict: tuple[Thing | None] | None = None  # The winner, if a rule has ended the game.
        self.edge_of_round: Literal["start", "end"] | None = None  # While `round_start` or `round_end` runs.

    def begin_move(self) -> None:
        self.fuel = limits.STEPS_IN_A_MOVE
        self.dice_left = limits.DICE_IN_A_MOVE
        self.sentences_left = limits.SENTENCES_IN_A_MOVE
        self.journal_limit = inf
        self.depth = 0
        self.edge_of_round = None

    def forget_move(self) -> None:
        self.due.clear()
        self.ending = self.verdict = None

    def spend(self, steps: int) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            raise_step_limit()

    def walk(self, items: S) -> S:
        """Pays for a loop before it runs."""
        self.spend(len(items))
        return items

    def skim(self, items: Sequence[Value]) -> None:
        """Pays for what Python does to a whole list or text at once."""
        self.spend(len(items) // limits.ITEMS_IN_A_STEP)

    def weigh(self, items: Sequence[Value]) -> None:
        """Pays for a list of lists or texts. One that holds the same list twice pays for it twice."""
        for item in self.walk(items):
            if isinstance(item, str) or not (item and isinstance(item[0], tuple | str)):
                self.skim(item)
            else:
                self.weigh(item)

    def bound(self, value: Value) -> None:
        """Holds a number, or each one of a list, to the limit."""
        if isinstance(value, tuple):
            for item in self.walk(cast("tuple[Value, ...]", value)):
                self.bound(item)
        elif value and abs(value) > limits.NUMBER:
            raise_number_limit()

    def options(self, candidates: Sequence[Value]) -> Iterator[Value]:
        """Candidates for an argument, each once, paid for one by one: a lister may stop early."""
        if not isinstance(candidates, range):
            self.skim(candidates)
        for candidate in candidates if isinstance(candidates, range) else dict.fromkeys(candidates):
            self.spend(1)
            if candidate is not None:
                yield candidate

    def numbers(self, low: int, high: int) -> tuple[int, ...]:
        return self.walk(within_list_limit(range(low, high + 1)))

    def all_of(self, lists: Iterator[Items]) -> tuple[Items, ...]:
        return within_list_limit([*islice(lists, limits.LIST_LENGTH + 1)])

    def listed(self, lists: Iterator[Items]) -> tuple[Items, ...]:
        return tuple(islice(lists, limits.SUBSETS_LISTED))

    def subsets(self, items: Items, sizes: Items, in_any_order: bool = False) -> Iterator[Items]:
        for size in distinct(self.walk(sizes)):
            self.skim(items)
            if 0 <= size <= len(items):
                for subset in (permutations if in_any_order else combinations)(items, int(size)):
                    self.spend(1 + size // limits.ITEMS_IN_A_STEP)
                    yield subset

    def is_subset(self, chosen: Items, items: Items, sizes: Items) -> bool:
        """The order of what is chosen does not matter."""
        self.spend(len(chosen) + len(items) + len(sizes))
        return len(chosen) in sizes and not without_all(chosen, items)

    def paths(self, start: Thing, through: Items, sizes: Items, slot: str) -> Iterator[Items]:
        """The shortest come first."""
        allowed, wanted = set(self.walk(through)) - {start}, set(self.walk(sizes))
        longest, queue = max(wanted, default=0), [cast("Items", ())]
        yield from queue if 0 in wanted else ()
        for path in queue:
            for step in distinct(self.walk(getattr((start, *path)[-1], slot))) if len(path) < longest else ():
                if step in allowed and step not in path:
                    queue.append(self.walk((*path, step)))
                    yield from queue[-1:] if len(path) + 1 in wanted else ()

    def is_path(self, chosen: Items, start: Thing, through: Items, sizes: Items, slot: str) -> bool:
        steps = pairwise((start, *chosen))
        is_joined = all(there in self.walk(getattr(here, slot)) for here, there in steps)
        return is_joined and start not in chosen and self.is_subset(chosen, distinct(through), sizes)

    def reachable(self, start: Thing, through: tuple[Thing, ...], slot: str) -> tuple[Thing, ...]:
        allowed = set(self.walk(through))
        return tuple(place for place, _ in self._spread(start, slot, allowed))

    def distance(self, start: Thing, goal: Thing, slot: str) -> int:
        return next((steps for place, steps in self._spread(start, slot) if place is goal), limits.NUMBER)

    def _spread(
        self, start: Thing, slot: str, allowed: set[Thing] | None = None
    ) -> Iterator[tuple[Thing, int]]:
        seen, queue = {start}, [(start, 0)]
        for place, steps in queue:
            yield place, steps
            for other in self.walk(getattr(place, slot)):
                if other not in seen and (allowed is None or other in allowed):
                    seen.add(other)
                    queue.append((other, steps + 1))

    def end_phase(self) -> None:
        self.ending = self.ending or "phase"

    def end_turn(self) -> None:
        self.ending = "turn"

    def end_game(self, winner: Thing | None) -> None:
        self.verdict = self.verdict or (winner,)

    def open_packet(self, packet: Thing) -> None:
        self.due.setdefault(packet.id, {})

    def said(self, template: str, holes: tuple[str, ...], values: tuple[Value, ...]) -> Said:
        arguments: dict[str, Value] = {}
        room = limits.TEXT_LENGTH  # Long lists share it, so that one sentence cannot fill the memory.
        for hole, value in zip(holes, values, strict=True):
            arguments[hole] = value if isinstance(value, Secret) else shown(value, room)
            room -= len(arguments[hole]) if isinstance(arguments[hole], str) else 0
        return Said(template, arguments)

    def words(self, said: Said) -> Sentence:
        return said.for_viewer(self.viewer)

    def say(self, said: Said, audience: Items | None) -> None:
        self.skim(self.words(said))
        if audience is not None:
            said = said._replace(audience=tuple(each for each in self.walk(audience) if each is not None))
        self.sentences_left -= 1
        if self.sentences_left >= 0:
            self.events.append(said)

    def for_each_viewer(self, evaluate: Callable[[], Value], players: tuple[Thing, ...]) -> Secret:
        """Works out a secret for each player too. Only the runtime's own viewer can make the move fail."""
        own = self.viewer
        by_viewer: dict[object, Value] = {own: shown(self.redacting(evaluate))}
        fuel = self.fuel
        try:
            for self.viewer in (viewer for viewer in (None, *players) if viewer is not own):
                with suppress(RuleError, *RULE_ERRORS):
                    by_viewer[self.viewer] = shown(self.redacting(evaluate))
                self.fuel = fuel
        finally:
            self.viewer = own
        return Secret(by_viewer)

    def sees(self, viewer: object, thing: Thing, audience: Audience) -> bool:
        """The one test of secrecy. An audience that cannot judge the whole table shuts it out."""
        try:
            return viewer is ALL_SEEING or audience(thing, viewer)
        except RULE_ERRORS:
            if viewer is None:
                return False
            raise

    def peek(self, thing: Thing, slot: str, audience: Audience, blank: Value) -> Value:
        if self.sees(self.viewer, thing, audience):
            return getattr(thing, slot)
        self.hit_a_secret = True
        return blank

    def may_try(self, actor: Thing) -> bool:
        """What is legal for someone can tell their secrets, so only they may ask."""
        self.hit_a_secret = self.hit_a_secret or self.viewer not in (ALL_SEEING, actor)
        return self.viewer in (ALL_SEEING, actor)

    def redacting(self, evaluate: Callable[[], Value]) -> Value:
        """A value for a sentence, or a question mark if it rests on what the viewer may not see."""
        self.hit_a_secret = False
        try:
            value = evaluate()
        except (RuleError, *RULE_ERRORS):
            if not self.hit_a_secret:
                raise
            return "?"
        return "?" if self.hit_a_secret else value
