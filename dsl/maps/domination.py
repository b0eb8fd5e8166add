"""Domination's format: fields between spaces, and everything referred to by number."""

import re

from ..support.errors import InputError, Span
from .community_map import (
    CommunityMap,
    Continent,
    Section,
    Territory,
    fields,
    is_number,
    name,
    number,
    position,
    read_all,
    read_places,
)

_FIELD = re.compile(r"\S+")


def read(continents: Section, countries: Section, borders: Section | None) -> CommunityMap:
    homes, numbered = read_places(continents, _continent), dict[int, Territory]()

    def country(line: Span) -> Territory:
        first = _fields(line)[0]
        id, territory = number(first, "A country's id"), _territory(line, homes)
        if (other := numbered.setdefault(id, territory)) is not territory:
            template = "The id {id} is already used on line {line}."
            raise InputError("repeated_id", template, first, id=id, line=other.span.line)
        return territory

    board = CommunityMap("Domination", homes, read_places(countries, country))
    if borders is None:
        template = "This map has no [borders] section."
        advice = "The file may be cut off."
        raise InputError("missing_section", template, at=countries.lines[-1], advice=advice)
    rows = read_all(borders.lines, lambda line: [(_country(each, numbered), each) for each in _fields(line)])
    for (start, _), *ends in rows:
        for end, field in ends:
            board.join(start, end, field)
    return board


def _fields(line: Span) -> list[Span]:
    found = fields(line, _FIELD)
    return found[: next((index for index, each in enumerate(found) if each.text[0] == ";"), None)]


def _name(words: list[Span]) -> str:
    """The format writes spaces as underscores, but files edited by hand have real ones too."""
    return " ".join(name(words[0].to(words[-1])).replace("_", " ").split())


def _continent(line: Span) -> Continent:
    words = _fields(line)
    if len(words) < 2:
        raise InputError(
            "missing_bonus", "This continent has no bonus.", at=line, advice="Write it as: name bonus colour"
        )
    has_colour = len(words) > 2 and is_number(words[-2])
    at = len(words) - 2 if has_colour else next((i for i, w in enumerate(words) if i and is_number(w)), 1)
    return Continent(_name(words[:at]), number(words[at], "A continent's bonus"), line)


def _territory(line: Span, continents: list[Continent]) -> Territory:
    words = _fields(line)
    if len(words) < 3 or (len(words) == 4 and is_number(words[2])):
        raise InputError(
            "missing_field",
            "This country lacks a field.",
            at=line,
            advice="Write it as: id name continent_number x y",
        )
    has_position = len(words) > 4
    at = len(words) - (3 if has_position else 1)
    index = number(words[at], "A continent's number")
    if not 1 <= index <= len(continents):
        advice = f"The {len(continents)} continents are numbered from 1, in the order of their lines."
        raise InputError(
            "unknown_group_number", "There is no continent {index}.", index=index, at=words[at], advice=advice
        )
    return Territory(
        _name(words[1:at]), continents[index - 1], position(*words[-2:]) if has_position else None, line
    )


def _country(field: Span, numbered: dict[int, Territory]) -> Territory:
    id = number(field, "A country's id")
    if id not in numbered:
        raise InputError("unknown_place_number", "There is no country with the id {id}.", id=id, at=field)
    return numbered[id]
