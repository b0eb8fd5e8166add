"""Finds the places that no border reaches."""

from collections.abc import Mapping, Sequence
from typing import cast

from ...dsl import terms as t
from ...dsl.rulebook import NEIGHBOURS, Rulebook
from ...dsl.support.errors import Problem, Span, warning
from ...dsl.support.graphs import reachable
from ...dsl.support.text import listing
from ..machine.world import World

Borders = Mapping[str, Sequence[str]]  # For each place, by id: where its borders lead.

_STARTS_TRIED = 20
_NAMED = 5


def declared_borders(book: Rulebook) -> Borders:
    kind = book.roles.get("place")
    if not isinstance(kind, str) or not book.attribute(kind, NEIGHBOURS):
        return {}
    facts = cast("dict[t.Named, tuple[t.Named, ...]]", book.facts.get((kind, NEIGHBOURS), {}))
    return {id: [each.id for each in facts.get(t.Named(kind, id), ()) if each] for id in book.things[kind]}


def present_borders(world: World) -> Borders:
    """As play has left them."""
    kind = world.book.roles.get("place")
    if not isinstance(kind, str) or not (attribute := world.book.attribute(kind, NEIGHBOURS)):
        return {}
    return {
        place.id: [each.id for each in getattr(place, attribute.slot) if each] for place in world.every(kind)
    }


def newly_cut_off(before: Borders, after: Borders) -> list[str]:
    """The places that a change leaves out of reach."""
    already = set(cut_off(before))
    return [place for place in cut_off(after) if place not in already]


def cut_off(borders: Borders) -> list[str]:
    """The places to which no way leads from the largest part of the map."""
    backwards: dict[str, list[str]] = {}
    for here, ends in borders.items():
        for there in ends:
            backwards.setdefault(there, []).append(here)
    if not backwards:  # The game does not use borders.
        return []
    largest, reached = 0, set[str]()
    for start in sorted(borders, key=lambda place: -len(borders[place]))[:_STARTS_TRIED]:
        onward = set(reachable([start], lambda place: borders.get(place, ())))
        back = reachable([start], lambda place: backwards.get(place, ()))
        if (size := len(onward.intersection(back))) > largest:
            largest, reached = size, onward
        if 2 * largest >= len(borders):
            break
    return [place for place in borders if place not in reached]


def cut_off_warning(places: Sequence[str], span: Span | None, *notes: str) -> Problem:
    names = [f"`{place}`" for place in places[:_NAMED]]
    if len(places) > _NAMED:
        names.append(f"{len(places) - _NAMED:,} more")
    template = "No border leads to {places} from the rest of the map."
    return warning("land_cut_off", template, span, notes, places=listing(names))
