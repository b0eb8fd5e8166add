"""What a simulation is asked to play. It is plain data, so any process or machine can play a part."""

from random import Random
from typing import NamedTuple

from ...dsl.support import limits
from ..box.box import Box
from ..game.commands import Seat, Seating
from ..machine.things import Value
from .lineup import BotSource


class Variant(NamedTuple):
    """One way to play the job's games. A comparison has two."""

    box: Box
    options: dict[str, Value]
    opens: tuple[str, ...] = ()  # Opened before the first set-up, without their events.
    counts_moves: bool = False
    watched: tuple[str, ...] = ()  # The packets whose unreached parts are reported.


class Job(NamedTuple):
    variants: tuple[Variant, ...]
    seats: tuple[Seat, ...]
    games: int
    campaign_length: int = 1
    seed: int = 0
    recording: bool = False
    traits: tuple[str, ...] = ()  # Attributes and values of a player, by which wins are counted.
    bots: tuple[BotSource, ...] = ()  # One for each seat. With none, the default bot plays them all.
    rotates: bool = False

    @property
    def campaigns(self) -> int:
        return -(-self.games // self.campaign_length)

    def games_in(self, campaign: int) -> int:
        """Campaigns count from 0. The last one takes the games that are left."""
        return min(self.campaign_length, self.games - campaign * self.campaign_length)

    def lineup(self, campaign: int) -> tuple[BotSource, ...]:
        """The bots in seat order. If they rotate, each moves one seat on with every campaign."""
        bots = self.bots or (BotSource("default"),) * len(self.seats)
        cut = -campaign % len(bots) if self.rotates else 0
        return bots[cut:] + bots[:cut]

    def seating(self, variant: Variant, campaign: int) -> Seating:
        """A campaign's own seed follows from the job's and its number, whoever plays it and when."""
        first = int(Random(f"simulation/{self.seed}").random() * limits.NUMBER)
        return Seating(self.seats, variant.options, (first + campaign) % limits.NUMBER)
