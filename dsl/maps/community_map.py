"""A community map as read, whichever format it came in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from ..support.errors import InputError, Problem, Span
from ..support.graphs import reachable
from ..support.messages import Message
from ..support.text import name_key

MOST_TERRITORIES = 5_000
MOST_BORDERS = 50_000
_MOST_PROBLEMS = 20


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
    def __init__(self, format: str) -> None:
        self.format = format
        self.continents: list[Continent] = []
        self.territories: list[Territory] = []
        self.warnings: list[Problem] = []
        self._problems: list[Problem] = []

    @property
    def borders(self) -> list[tuple[Territory, Territory]]:
        """As directed pairs: a border that runs both ways is there twice."""
        return [(start, end) for start in self.territories for end in start.neighbours]

    @contextmanager
    def reporting(self) -> Generator[None]:
        """Goes on after a broken line, so that all of them can be fixed at once."""
        try:
            yield
        except InputError as failure:
            self._problems += failure.problems
        if len(self._problems) >= _MOST_PROBLEMS:
            self.stop_if_broken()

    def stop_if_broken(self) -> None:
        """Between sections, since a later one would only repeat the faults of an earlier one."""
        if self._problems:
            raise InputError.of(self._problems)
        for each in (self.continents, self.territories):
            if len(each) > MOST_TERRITORIES:
                raise InputError(
                    "too_many_places",
                    "A map has at most {limit:,} territories, and as many continents.",
                    limit=MOST_TERRITORIES,
                    at=each[MOST_TERRITORIES].span,
                )

    def warn(self, message: Message, span: Span) -> None:
        if len(self.warnings) < _MOST_PROBLEMS:
            self.warnings.append(Problem(message, span, warning=True))

    def join(self, start: Territory, end: Territory, span: Span) -> None:
        if start is end:
            self.warn(
                Message(
                    "borders_itself", "`{start}` borders itself. That border is left out.", start=start.name
                ),
                span,
            )
        else:
            start.neighbours[end] = None

    def finished(self, heading: Span) -> Self:
        self.stop_if_broken()
        if len(self.borders) > MOST_BORDERS:
            raise InputError(
                "too_many_borders", "A map has at most {limit:,} borders.", limit=MOST_BORDERS, at=heading
            )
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
                self.warn(
                    Message(
                        "empty_group",
                        "`{continent}` has no territories, so nobody can hold it.",
                        continent=continent.name,
                    ),
                    continent.span,
                )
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
                self.warn(
                    Message(
                        "unreachable_place",
                        "No chain of borders leads from `{start}` to `{end}`.",
                        start=start.name,
                        end=end.name,
                    ),
                    lost.span,
                )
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
