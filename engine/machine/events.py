"""What a game has to tell as it goes, for a table or a report to show."""

from collections.abc import Mapping
from typing import Final, NamedTuple, TypeAlias

from ...dsl.support.messages import Sentence, fill
from .things import Thing, Value, shortened

# The viewer from whom nothing is secret. The viewer None is the whole table, which sees no secret.
ALL_SEEING: Final = object()


class Secret(NamedTuple):
    """An argument that not every viewer may know."""

    by_viewer: Mapping[object, Value]


class Said(NamedTuple):
    """A sentence of the rules. `audience` is the players who hear it, or None for everyone."""

    template: str
    arguments: Mapping[str, Value]
    audience: tuple[Thing, ...] | None = None

    def for_viewer(self, viewer: object) -> Sentence:
        """The words that a viewer hears. They are empty for someone outside the audience."""
        if not (self.audience is None or viewer is ALL_SEEING or viewer in self.audience):
            return Sentence("")
        arguments = {
            hole: value.by_viewer.get(viewer, "?") if isinstance(value, Secret) else value
            for hole, value in self.arguments.items()
        }
        return Sentence.worded(shortened(fill(self.template, arguments)), self.template, arguments)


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
