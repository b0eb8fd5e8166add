"""What a turn came to, read from the board as the whole table sees it."""

from __future__ import annotations

from ...dsl.support.messages import Sentence
from ...dsl.support.text import listing
from ..views.board import Board

_MOST_PLACES_NAMED = 3


def summary(player: str, before: Board, after: Board) -> Sentence | None:
    """One short line, or None if the rules have no board."""
    start, end = (next((side for side in each.sides if side.id == player), None) for each in (before, after))
    if not (start and end and after.places):
        return None
    held = {id for id, place in before.places.items() if place.owner == start}
    taken = [place.name for id, place in after.places.items() if place.owner == end and id not in held]
    if len(taken) > _MOST_PLACES_NAMED:
        named = _MOST_PLACES_NAMED - 1
        taken = [*taken[:named], Sentence("{count} more", count=len(taken) - named)]
    places = listing(taken) if taken else Sentence("nothing")
    if isinstance(start.score, int) and isinstance(end.score, int) and start.score != end.score:
        template = "{player} took {places}. Score {change:+}, now {score}."
        return Sentence(
            template, player=end.name, places=places, change=end.score - start.score, score=end.score
        )
    return Sentence("{player} took {places}.", player=end.name, places=places)
