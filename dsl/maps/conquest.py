"""Conquest's format: fields between commas, and everything referred to by name."""

import re
from functools import partial
from math import dist
from typing import Generic, TypeVar

from ..support.errors import InputError, Span, did_you_mean
from ..support.text import fuzzy_key, name_key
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

_FIELD = re.compile(r"[^,\s](?:[^,]*[^,\s])?")
_SIDE = re.compile(r"[^=,\s](?:[^=]*[^=,\s])?")
_MOST_NAMESAKES = 50

Named = TypeVar("Named", Continent, Territory)


class _Index(Generic[Named]):
    """Finds names as they are written, or else in any letter case, or else without accents and gaps."""

    def __init__(self, named: list[Named], kind: str) -> None:
        self.kind = kind
        self.names: list[str] = [each.name for each in named]
        self.found: dict[tuple[int, str], list[Named]] = {}
        for each in named:
            for key in _keys(each.name):
                self.found.setdefault(key, []).append(each)

    def all(self, text: str) -> list[Named]:
        return next((self.found[key] for key in _keys(text) if key in self.found), list[Named]())

    def __getitem__(self, field: Span) -> list[Named]:
        text = name(field)
        found = self.all(text)
        if not found:
            template = "There is no {kind} `{name}`."
            advice = did_you_mean(text, self.names)
            raise InputError("unknown_map_name", template, kind=self.kind, name=text, at=field, advice=advice)
        if len(found) > _MOST_NAMESAKES:
            template = "Too many are called `{text}` to tell which is meant."
            raise InputError("ambiguous_map_name", template, text=text, at=field)
        return found


def _keys(text: str) -> list[tuple[int, str]]:
    return list(enumerate((text, name_key(text), fuzzy_key(name_key(text)))))


def read(continents: Section, territories: Section) -> CommunityMap:
    homes = read_places(continents, _continent)
    listed = dict(read_places(territories, partial(_territory, homes=_Index(homes, "continent"))))
    board, index = CommunityMap("Conquest", homes, list(listed)), _Index(list(listed), "territory")
    names = {territory: {name_key(each.text) for each in spans} for territory, spans in listed.items()}
    for territory in listed:
        if (first := index.all(territory.name)[0]) is not territory:
            template = "`{name}` is on line {line} too. Both are kept, as two territories."
            board.warn("repeated_place", template, territory.span, name=territory.name, line=first.span.line)
    borders = [(start, field) for start, neighbours in listed.items() for field in neighbours]
    for (start, field), ends in zip(borders, read_all(borders, lambda each: index[each[1]]), strict=True):
        board.join(start, _meant(start, ends, names), field)
    return board


def _meant(start: Territory, namesakes: list[Territory], names: dict[Territory, set[str]]) -> Territory:
    """Of several with one name: one not yet joined that lists `start` in return, and of those the nearest."""
    return min(
        namesakes,
        key=lambda each: (
            each is start,
            name_key(start.name) not in names[each],
            each in start.neighbours,
            dist(start.position or (0, 0), each.position or (0, 0)),
        ),
    )


def _continent(line: Span) -> Continent:
    sides = fields(line, _SIDE)
    if len(sides) < 2:
        raise InputError(
            "missing_bonus", "This continent has no bonus.", at=line, advice="Write it as: name=bonus"
        )
    return Continent(name(sides[0].to(sides[-2])), number(sides[-1], "A continent's bonus"), line)


def _territory(line: Span, homes: _Index[Continent]) -> tuple[Territory, list[Span]]:
    title, *rest = fields(line, _FIELD) or [line]
    has_position = len(rest) > 2 and all(map(is_number, rest[:2]))
    if not has_position and not (rest and homes.all(rest[0].text)):
        if len(rest) > 2 and any(map(is_number, rest[:2])):
            position(*rest[:2])
        elif len(rest) < 2 or is_number(rest[0]):
            raise InputError(
                "missing_field",
                "This territory lacks a field.",
                at=line,
                advice="Write it as: name,x,y,continent,neighbour,...",
            )
    home, *neighbours = rest[2:] if has_position else rest
    continent, *others = homes[home]
    if others:
        advice = f"See lines {continent.span.line} and {others[0].span.line}. Give them different names."
        template = "Two continents are called `{continent}`."
        raise InputError("repeated_group", template, continent=continent.name, at=home, advice=advice)
    return Territory(name(title), continent, position(*rest[:2]) if has_position else None, line), neighbours
