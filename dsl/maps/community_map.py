"""What both formats of community map are made of, and a map as read from either."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeVar

from ..support import limits
from ..support.errors import InputError, Problem, Source, Span, warning
from ..support.graphs import reachable
from ..support.text import DIGITS, MINUSES, has_control, name_key

MOST_TERRITORIES = 5_000
MOST_BORDERS = 50_000
_MOST_PROBLEMS = 20
_LINE = re.compile(r"\S(?:.*\S)?")
_HEADING = re.compile(r"\[ *(\w+) *\][\s,]*(?:[;#].*)?")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]*)?")
_PLAIN = DIGITS | str.maketrans(MINUSES, "-" * len(MINUSES))
_LONGEST_NAME = 80

T = TypeVar("T")
R = TypeVar("R")


@dataclass(eq=False)
class Continent:
    name: str
    bonus: int
    span: Span


@dataclass(eq=False)
class Territory:
    name: str
    continent: Continent
    position: tuple[int, int] | None
    span: Span
    neighbours: dict[Territory, None] = field(default_factory=dict["Territory", None], repr=False)


class CommunityMap:
    def __init__(self, format: str, continents: list[Continent], territories: list[Territory]) -> None:
        self.format = format
        self.continents = continents
        self.territories = territories
        self.warnings: list[Problem] = []

    @property
    def borders(self) -> list[tuple[Territory, Territory]]:
        """As directed pairs: a border that runs both ways is there twice."""
        return [(start, end) for start in self.territories for end in start.neighbours]

    def warn(self, code: str, template: str, span: Span, **arguments: object) -> None:
        if len(self.warnings) < _MOST_PROBLEMS:
            self.warnings.append(warning(code, template, span, (), **arguments))

    def join(self, start: Territory, end: Territory, span: Span) -> None:
        if start is end:
            self.warn(
                "borders_itself", "`{start}` borders itself. That border is left out.", span, start=start.name
            )
        else:
            start.neighbours[end] = None

    def finished(self, heading: Span) -> Self:
        template = "A map has at most {limit:,} borders."
        limits.enforce(MOST_BORDERS, len(self.borders), "too_many_borders", template, heading)
        if not self.borders:
            raise InputError(
                "no_borders", "This map has no borders.", at=heading, advice="The file may be cut off."
            )
        _number_repeats(self.continents)
        uses = Counter(name_key(each.name) for each in self.territories)
        for territory in self.territories:
            if uses[name_key(territory.name)] > 1:
                territory.name = f"{territory.continent.name} {territory.name}"
        _number_repeats(self.territories)
        settled = {territory.continent for territory in self.territories}
        for continent in self.continents:
            if continent not in settled:
                template = "`{continent}` has no territories, so nobody can hold it."
                self.warn("empty_group", template, continent.span, continent=continent.name)
        self._warn_of_islands()
        return self

    def _warn_of_islands(self) -> None:
        first, backward = self.territories[0], {each: list[Territory]() for each in self.territories}
        for start, end in self.borders:
            backward[end].append(start)
        forward = {each: list(each.neighbours) for each in self.territories}
        for ways, is_outward in ((forward, True), (backward, False)):
            reached = reachable([first], ways.__getitem__)
            if lost := next((each for each in self.territories if each not in reached), None):
                start, end = (first, lost) if is_outward else (lost, first)
                template = "No chain of borders leads from `{start}` to `{end}`."
                self.warn("unreachable_place", template, lost.span, start=start.name, end=end.name)
                return


def _number_repeats(named: Sequence[Continent | Territory]) -> None:
    """Players type names, so no two may be alike: the second `Port` becomes `Port 2`."""
    taken, seen = {name_key(each.name) for each in named}, Counter[str]()
    for each in named:
        key = name_key(each.name)
        seen[key] += 1
        if seen[key] > 1 or not key:
            while name_key(name := f"{each.name} {seen[key]}".strip()) in taken:
                seen[key] += 1
            each.name = name
            taken.add(name_key(name))


class Section(NamedTuple):
    heading: Span
    lines: list[Span]


def sections(source: Source) -> dict[str, Section]:
    """By their names in lower case, without comments and without what comes before the first."""
    found: dict[str, Section] = {}
    lines: list[Span] = []
    for line in _LINE.finditer(source.text):
        span = Span(source, *line.span())
        if heading := _HEADING.fullmatch(line[0]):
            lines = found.setdefault(heading[1].lower(), Section(span, [])).lines
        elif not line[0].startswith((";", "# ", "//")) and line[0].strip(",#\t "):
            lines.append(span)
    return found


def read_all(items: Iterable[T], read: Callable[[T], R]) -> list[R]:
    """Goes on after a broken one, so that all of them can be fixed at once."""
    results, problems = list[R](), list[Problem]()
    for item in items:
        try:
            results.append(read(item))
        except InputError as failure:
            problems += failure.problems
        if len(problems) >= _MOST_PROBLEMS:
            break
    if problems:
        raise InputError.of(problems)
    return results


def read_places(section: Section, read: Callable[[Span], R]) -> list[R]:
    template = "A map has at most {limit:,} territories, and as many continents."
    for count, line in enumerate(section.lines, 1):
        limits.enforce(MOST_TERRITORIES, count, "too_many_places", template, line)
    return read_all(section.lines, read)


def fields(line: Span, pattern: re.Pattern[str]) -> list[Span]:
    return [
        Span(line.source, *each.span()) for each in pattern.finditer(line.source.text, line.start, line.end)
    ]


def is_number(field: Span) -> bool:
    return _NUMBER.fullmatch(field.text.translate(_PLAIN)) is not None


def number(field: Span, what: str, rounded: bool = False) -> int:
    value = float(field.text.translate(_PLAIN)) if is_number(field) else None
    limits.enforce(
        limits.NUMBER, abs(value or 0), "number_too_large", "A number is at most {limit:,}.", field
    )
    if value is None or not (rounded or value.is_integer()):
        template = "{what} is a whole number, not `{text}`."
        raise InputError("not_a_number", template, what=what, text=field.text[:_LONGEST_NAME], at=field)
    return round(value)


def position(x: Span, y: Span) -> tuple[int, int]:
    return number(x, "A coordinate", rounded=True), number(y, "A coordinate", rounded=True)


def name(field: Span) -> str:
    text = " ".join(field.text.split())
    limits.enforce(_LONGEST_NAME, len(text), "name_too_long", "A name has at most {limit} characters.", field)
    if has_control(text):
        raise InputError("control_character", "A name cannot hold a control character.", at=field)
    return text
