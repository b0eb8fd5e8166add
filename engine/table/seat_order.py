"""Fair orders of seats. Going first is an advantage, so it should not always be the same person's."""

from __future__ import annotations

import random
from collections.abc import Sequence

from ...dsl.support.messages import Sentence
from ...dsl.support.text import name_key
from ..campaign.schema import PastGame
from ..game.record import Seat

ORDERS = {
    "random": Sentence("at random"),
    "rotate": Sentence("rotated by one seat"),
    "winner_last": Sentence("with the last winner last"),
}


def in_order(order: str, seats: Sequence[Seat], before: Sequence[Seat], last: PastGame | None) -> list[Seat]:
    """The seats in one of the `ORDERS`. `before` are the seats of the `last` game."""
    if order == "random":
        return random.sample(seats, len(seats))
    if order == "rotate":
        # Whoever came after the last game's first player starts, also if someone is missing tonight.
        keys = [name_key(seat.name) for seat in seats]
        following = (key for seat in before[1:] if (key := name_key(seat.name)) in keys)
        first = keys.index(next(following, keys[0]))
        return [*seats[first:], *seats[:first]]
    winners = {name_key(name) for name in last.winners} if last else set[str]()
    return sorted(seats, key=lambda seat: name_key(seat.name) in winners)
