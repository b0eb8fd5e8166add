"""Front ends for the two formats in which players share maps: Domination's and Conquest's."""

from ..support.errors import InputError, Source, Span
from . import conquest, domination
from .community_map import CommunityMap, sections
from .to_rules import as_rules

__all__ = ["SUFFIX", "CommunityMap", "as_rules", "has_sections", "is_community_map", "read_map"]

SUFFIX = ".map"


def is_community_map(source: Source) -> bool:
    """By what it holds, since a download may have any name."""
    return source.name.lower().endswith(SUFFIX) or has_sections(source)


def has_sections(source: Source) -> bool:
    return not {"continents", "countries", "territories"}.isdisjoint(sections(source))


def read_map(source: Source) -> CommunityMap:
    found = sections(source)
    heading = next((each for each in ("territories", "countries") if each in found), None)
    if heading is None or "continents" not in found:
        lacking = "[continents]" if heading else "[countries] or [Territories]"
        advice = "Domination's maps have [continents], [countries] and [borders]."
        other = "Conquest's have [Continents] and [Territories]."
        raise InputError(
            "missing_section",
            "This map has no {lacking} section.",
            lacking=lacking,
            at=Span(Source(source.name, ""), 0, 0),
            advice=(advice, other),
        )
    places = found[heading]
    if not places.lines:
        raise InputError("empty_map", "This map has no territories.", at=places.heading)
    if heading == "territories" and ("borders" not in found or "," in places.lines[0].text):
        return conquest.read(found["continents"], places).finished(places.heading)
    return domination.read(found["continents"], places, found.get("borders")).finished(places.heading)
