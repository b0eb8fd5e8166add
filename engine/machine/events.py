"""What a game has to tell as it goes, for a table or a report to show."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from .things import Thing, Value


class Said(NamedTuple):
    """A `say` of the rules."""

    text: str


class Happened(NamedTuple):
    """An event that plays a role has begun."""

    event: str
    arguments: tuple[Value, ...]


class Entered(NamedTuple):
    phase: str
    player: Thing | None
    round: int


class Opened(NamedTuple):
    packet: str
    round: int


class Ended(NamedTuple):
    winner: Thing | None


Event: TypeAlias = Said | Happened | Entered | Opened | Ended
