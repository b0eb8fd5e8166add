"""All that can be done to a game, as plain data. Each command knows how a transcript spells it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias, cast

from ...dsl.rulebook import GAME
from ...dsl.support.text import name_key, quote
from ...dsl.transcript import spell
from ..box.box_changes import BoxChange
from ..machine.moves import Move
from ..machine.things import Thing, Value

NEW = "new"


class Seat(NamedTuple):
    name: str
    colour: str | None = None
    is_new: bool = False  # Nobody whom the campaign knows, however alike the names are.

    def __str__(self) -> str:
        return ":".join(filter(None, [spell(self.name), self.colour, NEW if self.is_new else ""]))


class Seating(NamedTuple):
    """A game's header. `options` are plain data, by the setting's name."""

    seats: tuple[Seat, ...] = ()
    options: Mapping[str, Value] = MappingProxyType({})
    seed: int | None = None

    def lines(self) -> Iterator[str]:
        yield " ".join(["players", *map(str, self.seats)])
        if self.options:
            yield " ".join(["option", *_settings(self.options)])
        if self.seed is not None:
            yield f"seed {self.seed}"


class Change(NamedTuple):
    """A new value for an attribute of a thing, or of all things of a kind."""

    target: Thing | str
    attribute: str
    value: Value


@dataclass(frozen=True)
class SitDown:
    """Starts the campaign's next game. Seats, options and a seed that are left out carry on."""

    seating: Seating = field(default_factory=Seating)


@dataclass(frozen=True)
class Begin:
    """Starts the set-up."""


@dataclass(frozen=True)
class Give:
    """Stages a part of a position. Nothing is checked until `Start`."""

    changes: tuple[Change, ...]

    def __str__(self) -> str:
        return _with_changes("given", self.changes)


@dataclass(frozen=True)
class Start:
    """Ends the staging, in this phase of a player's turn."""

    phase: str
    player: Thing

    def __str__(self) -> str:
        return f"start {self.phase} {written(self.player)}"


@dataclass(frozen=True)
class Correct:
    changes: tuple[Change, ...]

    def __str__(self) -> str:
        return _with_changes("correct", self.changes)


@dataclass(frozen=True)
class Open:
    """Opens a sealed packet without its event, whose `facts` are given instead."""

    packet: str
    facts: Mapping[str, Value] = field(default_factory=dict[str, Value])

    def __str__(self) -> str:
        return " ".join(["open", self.packet, *_settings(self.facts)])


@dataclass(frozen=True)
class Finish:
    """Makes this round the last. A game on a real board ends at once."""

    def __str__(self) -> str:
        return "finish"


@dataclass(frozen=True)
class Skip:
    """Ends the phase, the turn or the round now. All its events run."""

    what: Literal["phase", "turn", "round"]

    def __str__(self) -> str:
        return f"next {self.what}"


@dataclass(frozen=True)
class DeclareWinner:
    winner: Thing | None

    def __str__(self) -> str:
        return f"next winner {written(self.winner)}"


@dataclass(frozen=True)
class PlayedOnBoard:
    """Begins a game of which only the results are known. They are staged until `Finish`."""

    standings: tuple[Thing, ...]

    def __str__(self) -> str:
        return f"campaign record {', '.join(map(written, self.standings))}"


@dataclass(frozen=True)
class Rename:
    """Renames a person. If another has that name, the two become one."""

    person: Thing
    name: str

    def __str__(self) -> str:
        return f"campaign rename {spell(self.person.id)} {spell(self.name)}"


@dataclass(frozen=True)
class ChangeBox:
    """Plays on with other rules or packets. What both boxes know of keeps its state."""

    change: BoxChange

    def __str__(self) -> str:
        return self.change.line


@dataclass(frozen=True)
class NextGame:
    """Clears the table of a finished game. It is in no game's record."""


# What a record holds besides moves. No line spells the first two.
Statement: TypeAlias = (
    SitDown
    | Begin
    | Give
    | Start
    | Correct
    | Open
    | Finish
    | Skip
    | DeclareWinner
    | PlayedOnBoard
    | Rename
    | ChangeBox
)
Command: TypeAlias = Move | Statement | NextGame


def written(value: Value) -> str:
    """A value as a transcript spells it."""
    if isinstance(value, Thing):
        return spell(value.name if value.kind == "player" and name_key(value.name) == value.id else value.id)
    if isinstance(value, tuple | list):
        # A table's pairs are written in one list.
        items = (
            written(each)[1:-1] if type(each) is tuple else written(each)
            for each in cast("list[Value]", value)
        )
        return f"[{', '.join(items)}]"
    return quote(value) if isinstance(value, str) else str(value).lower()


def move_line(move: Move, signed: bool = False) -> str:
    signature = [f"{written(move.player)}:"] if signed and move.player else []
    return " ".join([*signature, move.verb, *map(written, move.arguments)])


def _settings(values: Mapping[str, Value]) -> list[str]:
    return [f"{name}={written(value)}" for name, value in values.items()]


def _with_changes(verb: str, changes: tuple[Change, ...]) -> str:
    """For changes that give each target the same values, as a line does."""
    targets = dict.fromkeys(
        target if isinstance(target, str) else written(target)
        for target, _, _ in changes
        if isinstance(target, str) or target.kind != GAME
    )
    values = _settings({attribute: value for _, attribute, value in changes})
    # Without commas, two targets in a row might read back as one name.
    return " ".join(filter(None, [verb, ", ".join(targets), *values]))
