"""What a simulation is asked to play. It is plain data, so any process or machine can play a part."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from ...dsl import limits
from ..box.box import Box
from ..game.record import Seat, Seating
from ..machine.things import Value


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

    @property
    def campaigns(self) -> int:
        return -(-self.games // self.campaign_length)

    def games_in(self, campaign: int) -> int:
        """Campaigns count from 0. The last one takes the games that are left."""
        return min(self.campaign_length, self.games - campaign * self.campaign_length)

    def seating(self, variant: Variant, campaign: int) -> Seating:
        """A campaign's own seed follows from the job's and its number, whoever plays it and when."""
        first = int(Random(f"simulation/{self.seed}").random() * limits.NUMBER)
        return Seating(self.seats, variant.options, (first + campaign) % limits.NUMBER)
