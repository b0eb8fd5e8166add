"""Conquest's format: fields between commas, and everything referred to by name."""

from __future__ import annotations

import re
from math import dist
from typing import Generic, TypeVar

from ..support.errors import InputError, Span, did_you_mean
from ..support.messages import Message
from ..support.text import fuzzy_key, name_key
from .community_map import CommunityMap, Continent, Territory
from .sections import Section, fields, is_number, name, number, position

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
            raise InputError(
                "unknown_map_name",
                "There is no {kind} `{name}`.",
                kind=self.kind,
                name=text,
                at=field,
                advice=did_you_mean(text, self.names),
            )
        if len(found) > _MOST_NAMESAKES:
            raise InputError(
                "ambiguous_map_name",
                "Too many are called `{text}` to tell which is meant.",
                text=text,
                at=field,
            )
        return found


def _keys(text: str) -> list[tuple[int, str]]:
    return list(enumerate((text, name_key(text), fuzzy_key(name_key(text)))))


def read(continents: Section, territories: Section) -> CommunityMap:
    board = CommunityMap("Conquest")
    for line in continents.lines:
        with board.reporting():
            board.continents.append(_continent(line))
    board.stop_if_broken()
    homes = _Index(board.continents, "continent")
    listed: dict[Territory, list[Span]] = {}
    for line in territories.lines:
        with board.reporting():
            territory, neighbours = _territory(line, homes)
            board.territories.append(territory)
            listed[territory] = neighbours
    board.stop_if_broken()
    index = _Index(board.territories, "territory")
    names = {territory: {name_key(each.text) for each in spans} for territory, spans in listed.items()}
    for territory, neighbours in listed.items():
        if (first := index.all(territory.name)[0]) is not territory:
            message = Message(
                "repeated_place",
                "`{territory}` is on line {line} too. Both are kept, as two territories.",
                territory=territory.name,
                line=first.span.line,
            )
            board.warn(message, territory.span)
        for field in neighbours:
            with board.reporting():
                board.join(territory, _meant(territory, index[field], names), field)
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
        raise InputError(
            "repeated_group",
            "Two continents are called `{continent}`.",
            continent=continent.name,
            at=home,
            advice=advice,
        )
    return Territory(name(title), continent, position(*rest[:2]) if has_position else None, line), neighbours
