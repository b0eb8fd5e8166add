"""All the checks, in their order: each packet alone, each pair, and then random games."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ...dsl.problems import Problem
from ...dsl.salvage import follows_from
from ...dsl.sources import Bundle
from ..box import Box
from .discretion import Discretion
from .fitting import Fitting, rule_set_problems, way_problems


class Finding(NamedTuple):
    problem: Problem


class Examination:
    """Of the packets `names` in a box. In a campaign some others are `opened`, and the rest are `hidden`.

    `lost` has the words of the lines that were cut from a file because they could not be read.
    """

    def __init__(
        self,
        box: Box,
        names: Sequence[str],
        opened: tuple[str, ...] = (),
        hidden: Collection[str] = (),
        lost: Mapping[Bundle, frozenset[str]] = MappingProxyType({}),
    ) -> None:
        self.box = box
        self.names = names
        self.opened = opened
        self.hidden = hidden
        self.lost = lost
        self.discretion = Discretion(box, hidden)
        self.unsound: set[str | None] = set()  # The packets that cannot be played, or None for the rule set.
        self.rivals: set[frozenset[str]] = set()  # The pairs that clash.

    def problems(self, whole: bool = False) -> Iterator[Problem]:
        """All that can be told without playing. With `whole`, the rule set's own warnings too."""
        found = self._sifted(rule_set_problems(self.box), None)
        yield from (problem for problem in found if whole or not problem.warning)
        if None in self.unsound:
            return
        wayless = {name: found for name in self.box.packets if (found := way_problems(self.box, name))}
        self.unsound |= set(wayless)
        for index, name in enumerate(self.names):
            packet = self.box.packets[name]
            if name in wayless:
                yield from (self.discretion.veiled(each, packet) for each in wayless[name])
                continue
            fitting = Fitting(self.box, name, self.opened)
            yield from (self.discretion.veiled(each, packet) for each in self._sifted(fitting.alone(), name))
            for other in self.box.packets:
                if other not in (*self.names[: index + 1], *wayless):
                    yield from self._clashes(fitting, other)

    def _clashes(self, fitting: Fitting, other: str) -> Iterator[Problem]:
        packet = fitting.packet
        for problem in fitting.beside(other):
            self.rivals.add(frozenset((packet.name, other)))
            if not follows_from(problem, self.lost.get(packet.bundle, frozenset())):
                yield (self.discretion.clash if other in self.hidden else self.discretion.veiled)(
                    problem, packet
                )

    def _sifted(self, problems: list[Problem], name: str | None) -> list[Problem]:
        """Without what only follows from a line that could not be read."""
        lost = self.lost.get(self.box.packets[name].bundle if name else self.box.rules)
        if lost is not None or not all(problem.warning for problem in problems):
            self.unsound.add(name)
        if lost is None:
            return problems
        return [each for each in problems if not each.warning and not follows_from(each, lost)]
