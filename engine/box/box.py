"""The box: a rule set, its map, and the packets that came with it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from ...dsl.amendments import OPENING, AmendedRules
from ...dsl.packets import Packet, packets_in
from ...dsl.rulebook import Rulebook
from ...dsl.sources import SHIPPED, Bundle
from ...dsl.support import limits
from ...dsl.support.cache import Recent
from ...dsl.support.errors import InputError, Problem
from ...dsl.support.messages import Message
from ...dsl.syntax import nodes as s
from ...dsl.typecheck.checker import check
from ..compiler.program import PROGRAMS_KEPT, Program


class Box:
    """Made of plain texts alone, so that it can be frozen in a file or sent to another process."""

    def __init__(self, rules: Bundle, packets: tuple[tuple[str, Bundle], ...], map: Bundle | None) -> None:
        self.rules = rules
        self.map = map
        self.packets: dict[str, Packet] = {
            name: next(packet for packet in packets_in(bundle) if packet.name == name)
            for name, bundle in packets
        }
        self._books: Recent[Rulebook] = Recent(PROGRAMS_KEPT)
        self._programs: Recent[Program] = Recent(PROGRAMS_KEPT)

    @staticmethod
    def of(rules: Bundle, packets: Sequence[Packet] = (), map: Bundle | None = None) -> Box:
        """The box with these contents. Equal boxes are one, so they share what has been compiled."""
        names: dict[str, Packet] = {}
        for packet in packets:
            other = names.setdefault(packet.name, packet)
            if len(names) > limits.PACKETS:
                template = "A box holds at most {limit} packets."
                raise InputError("too_many_packets", template, limit=limits.PACKETS, at=packet.span)
            if other.bundle.texts != packet.bundle.texts or other.span.start != packet.span.start:
                advice = f"The other is at {other.span}. Give this one another name."
                raise InputError(
                    "already_declared",
                    "There is already a packet `{packet}` in the box.",
                    packet=packet.name,
                    at=packet.span,
                    advice=advice,
                )
        return _box(rules, tuple((name, packet.bundle) for name, packet in names.items()), map)

    def __reduce__(self) -> tuple[object, ...]:
        return _box, (
            self.rules,
            tuple((name, packet.bundle) for name, packet in self.packets.items()),
            self.map,
        )

    def holding(self, packets: Sequence[Packet]) -> Box:
        return Box.of(self.rules, packets, self.map)

    @cached_property
    def base(self) -> tuple[s.Declaration, ...]:
        module = self.rules.module(self.map)
        if module.problems:
            raise InputError.of(list(module.problems))
        return module.declarations

    @cached_property
    def quiet(self) -> set[str]:
        """The packets whose opening runs nothing, and has no bearing on any other packet's."""
        needed = {name.text for packet in self.packets.values() for name in packet.needs}
        return {
            packet.name
            for packet in self.packets.values()
            if packet.name not in needed
            and not any(
                isinstance(line, s.Amendment)
                and (line.path.prefix == "packet" or line.path.names[0].text == OPENING)
                for line in (*packet.outside, *packet.inside)
            )
        }

    def book(self, opened: tuple[str, ...] = ()) -> Rulebook:
        """The rules with these packets opened in this order, problems and all."""
        packets = list(self.packets.values())
        return self._books.get(opened, make=lambda: check(AmendedRules(self.base, packets, opened)))

    def program(self, opened: tuple[str, ...] = (), traced: bool = False) -> Program:
        def make() -> Program:
            book = self.book(opened)
            if book.problems:
                raise InputError.of(list(book.problems))
            return Program(book, traced)

        return self._programs.get(opened, traced, make=make)

    def way_to(self, name: str) -> tuple[str, ...]:
        """The packets that `name` needs, in an order in which they can open, and then itself."""
        way: dict[str, None] = {}

        def follow(name: str, asking: tuple[str, ...]) -> None:
            for needed in self.packets[name].needs:
                if needed.text not in self.packets:
                    raise InputError(
                        "needed_packet_missing",
                        "`{name}` needs `{needed}`, which is not in the box.",
                        name=name,
                        needed=needed.text,
                        at=needed.span,
                        advice="Name its file too. For a campaign, add it first with `riskctl campaign add`.",
                    )
                if needed.text in asking:
                    template = "`{name}` needs itself, so it can never open."
                    raise InputError("circular_needs", template, name=name, at=needed.span)
                if needed.text not in way:
                    follow(needed.text, (*asking, needed.text))
            way[name] = None

        follow(name, (name,))
        return tuple(way)

    def verify(self, name: str) -> None:
        """Raises what is wrong with a sealed packet now, not months later when it opens."""
        way = self.way_to(name)
        found = {
            problem.key: problem
            for book in (self.book(way[:-1]), self.book(way))
            for problem in book.problems
        }
        if found:
            failure = InputError.of(list(found.values()))
            if Path(self.packets[name].bundle.folder) == SHIPPED / "examples":
                failure.noting(
                    f"The example `{name}` does not work with these rules. Its first line says why."
                )
            raise failure


@lru_cache(maxsize=16)
def _box(rules: Bundle, packets: tuple[tuple[str, Bundle], ...], map: Bundle | None) -> Box:
    return Box(rules, packets, map)


def fit_to_map(box: Box, notices: list[Problem]) -> Box:
    """The box without the packets that are sound on the usual map and not on this one.

    A notice gives no more than the packet's name: the place that it lacks would spoil it.
    """
    ways = {name: box.way_to(name) for name in box.packets}
    misfits = {
        name
        for name, way in ways.items()
        if (found := _problems_alone(box, way, box.map)) and found - _problems_alone(box, way, None)
    }
    left_out = [name for name, way in ways.items() if misfits.intersection(way)]
    template = "The packet `{name}` is left out: it is made for another map."
    notices += [Problem(Message("packet_left_out", template, name=name), warning=True) for name in left_out]
    return box.holding([packet for name, packet in box.packets.items() if name not in left_out])


def _problems_alone(box: Box, way: tuple[str, ...], map: Bundle | None) -> set[tuple[str, str]]:
    """Those of a packet, sealed and open, in a box with only what it needs."""
    alone = Box(box.rules, tuple((name, box.packets[name].bundle) for name in way), map)
    return {problem.key for opened in (way[:-1], way) for problem in alone.book(opened).problems}
