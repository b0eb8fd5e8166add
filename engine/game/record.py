"""A game is its record: who sat down, and each move with its chance and answers. That is a transcript."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple, cast

from ...dsl.support.text import name_key, quote
from ...dsl.transcript import spell
from ..machine.chance import Drawn, Rolled
from ..machine.linked_rules import Effect
from ..machine.moves import BareMove, Move
from ..machine.things import Thing, Value

# A check needs a game under way, so this line runs the set-up's start where no move would.
BEGINNING = "expect true  # The set-up begins."
NEW = "new"


class Seat(NamedTuple):
    name: str
    colour: str | None = None
    is_new: bool = False  # Nobody whom the campaign knows, however alike the names are.

    def __str__(self) -> str:
        """As a `players` line spells it."""
        return ":".join(filter(None, [spell(self.name), self.colour, NEW if self.is_new else ""]))


class Seating(NamedTuple):
    """A game's header. `options` are plain data, by the setting's name."""

    seats: tuple[Seat, ...]
    options: Mapping[str, Value] = MappingProxyType({})
    seed: int = 0

    def lines(self, before: Seating | None = None) -> Iterator[str]:
        yield " ".join(["players", *map(str, self.seats)])
        if self.options:
            yield " ".join(["option", *(f"{name}={written(value)}" for name, value in self.options.items())])
        if self.seed != (before.seed if before else 0):
            yield f"seed {self.seed}"


class Entry(NamedTuple):
    """One move with its answers, and how large the journal, the chance log and the news were before it."""

    done: BareMove | str  # Or a statement; or "" for the seating and the beginning, which no line spells.
    effect: Callable[[], Effect] | None  # None for an action.
    turn: Thing | None
    answered: list[BareMove]
    changes_before: int
    chance_before: int
    events_before: int

    @property
    def what(self) -> Move | str:
        return self.done if isinstance(self.done, str) else Move(*self.done)

    @property
    def answers(self) -> list[Move]:
        return [Move(*answer) for answer in self.answered]


class UndoneMove(NamedTuple):
    """An entry that was taken out of the record, with all that is needed to show it or play it again."""

    position: int
    entry: Entry
    chance: list[Rolled | Drawn]
    lines: tuple[str, ...]


class Record(NamedTuple):
    seating: Seating
    entries: list[Entry]
    chance: list[Rolled | Drawn]

    @property
    def is_seated(self) -> bool:
        """If not, its entries were made between two games."""
        return bool(self.entries) and self.entries[0].what == ""

    def chance_of(self, index: int) -> list[Rolled | Drawn]:
        following = self.entries[index + 1 : index + 2]
        return self.chance[
            self.entries[index].chance_before : following[0].chance_before if following else None
        ]

    def entry_lines(self, index: int) -> Iterator[str]:
        """One entry with all its chance above it, so that it replays under any random generator."""
        entry = self.entries[index]
        what, turn, answers = entry.what, entry.turn, entry.answers
        chance = self.chance_of(index)
        if rolls := [" ".join(map(str, each.values)) for each in chance if isinstance(each, Rolled)]:
            yield "dice " + "  ".join(rolls)
        if drawn := [written(each.thing) for each in chance if isinstance(each, Drawn)]:
            yield "draw " + ", ".join(drawn)
        if isinstance(what, Move):
            yield move_line(what, signed=what.player is not turn)
        elif what:
            yield what
        elif index and not answers and not self._is_move(index + 1):
            yield BEGINNING
        yield from (move_line(answer, signed=True) for answer in answers)

    def _is_move(self, index: int) -> bool:
        return index < len(self.entries) and isinstance(self.entries[index].what, Move)

    def lines(self) -> Iterator[str]:
        """The game after its header."""
        for index in range(len(self.entries)):
            yield from self.entry_lines(index)


def written(value: Value) -> str:
    """A value as a transcript spells it."""
    if isinstance(value, Thing):
        return spell(value.name if value.kind == "player" and name_key(value.name) == value.id else value.id)
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(written, cast('list[Value]', value)))}]"
    return quote(value) if isinstance(value, str) else str(value).lower()


def move_line(move: Move, signed: bool = False) -> str:
    signature = [f"{written(move.player)}:"] if signed and move.player else []
    return " ".join([*signature, move.verb, *map(written, move.arguments)])
