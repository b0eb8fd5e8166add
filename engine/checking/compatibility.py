"""Checks a packet against the rule set, and against each other packet in either order of opening."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...dsl import terms as t
from ...dsl.amendments import AmendedRules
from ...dsl.packets import Packet, covers, declared_names, heading, owns, words_of
from ...dsl.rulebook import NEIGHBOURS, Rulebook
from ...dsl.support.errors import InputError, Problem, Span
from ...dsl.support.graphs import reachable
from ...dsl.syntax import nodes as s
from ...dsl.syntax.recovery import missing_name, words_in
from ...dsl.typecheck.checker import check
from ...dsl.typecheck.dependencies import dependencies_of
from ..box.box import Box
from ..box.loading import with_other_box
from ..game import borders
from .dead_code import dead_lines, dead_steps
from .packet_links import book_with, choices_in
from .rule_lines import lines_by
from .secret_leaks import leaks
from .undrawn import undrawn
from .unused import lacks_facts, misplaced, never_opens, untold, unused

Order = tuple[str, ...]


def rule_set_problems(box: Box) -> list[Problem]:
    book = book_with(box, (), ())
    found = [*book.problems, *leaks(book, None)]
    if not any(phase.stage == "turn" for phase in book.phases):
        advice = "Declare one, as in `phase play in turn`, and an action for it."
        template = "`{path}` has no phase of a turn, so nobody could ever move."
        found.append(Problem.of("no_turn_phase", template, path=box.rules.root, advice=advice))
    return found + ([] if book.problems else [*dead_lines(book, None, set()), *undrawn(book, None)])


class PacketCheck:
    """The packet `name` in its box. The `opened` ones are open already, as in a campaign."""

    def __init__(self, box: Box, name: str, opened: Order = ()) -> None:
        self.box = box
        self.packet = box.packets[name]
        self.opened = opened
        self.way = box.way_to(name)  # The packets that it needs, and then itself.
        self.choices = choices_in(box)

    def alone(self) -> list[Problem]:
        """Its problems with only the packets that it needs, both while it is sealed and once it is open."""
        packet, way = self.packet, self.way
        opened = book_with(self.box, way, way)
        acts_while_sealed = packet.outside or any(each.event for each in packet.opens)
        sealed = book_with(self.box, way[:-1], way) if acts_while_sealed else opened
        theirs = [each.key for each in book_with(self.box, way[:-1], way[:-1]).problems] if way[:-1] else []
        found = {each.key: each for each in (*sealed.problems, *opened.problems, *opened.amended.conflicts)}
        ours = self._blamed(
            [self._hinted(each) for key, each in found.items() if key not in theirs], way, way
        )
        ours += [*self._never_opens(sealed, packet), *leaks(opened, packet.name)]
        ours += lacks_facts(opened, packet) if packet.name in self.choices.opened else ()
        if opened.problems:  # A line with a problem is left out, and so would seem to use nothing.
            return ours
        offered = {word for each in self._dependents() for word in words_of(each)}
        idle = *dead_lines(opened, packet.name, offered), *unused(opened, packet, offered)
        ours += undrawn(opened, packet.name)
        dead = [problem for site, problem in dead_steps(opened) if site.author == packet.name]
        lapses = *misplaced(opened, packet), *untold(opened, packet)
        return [*ours, *idle, *dead, *lapses, *self._land_cut_off(opened)]

    def _dependents(self) -> Iterator[Packet]:
        """The packets that need this one, directly or not."""
        for name, other in self.box.packets.items():
            if not needs_problems(self.box, name) and self.packet.name in self.box.way_to(name)[:-1]:
                yield other

    def _land_cut_off(self, opened: Rulebook) -> list[Problem]:
        """By the borders that are declared. Those that a rule makes in play are left to the random games."""
        declarations = (*self.packet.outside, *self.packet.inside)
        if not any(isinstance(each, s.Things | s.Given | s.Borders) for each in declarations):
            return []
        after = borders.declared_borders(opened)
        if not borders.cut_off(after) or _makes_borders(opened, self.packet.name):
            return []
        before = borders.declared_borders(book_with(self.box, self.way[:-1], self.way[:-1]))
        if not (lost := borders.newly_cut_off(before, after)):
            return []
        rows = [row for each in declarations if isinstance(each, s.Things) for row in each.rows]
        rows += [each.row for each in declarations if isinstance(each, s.Given)]
        names = (name for row in rows for name in row.names)
        span = next((name.span for name in names if name.text in lost), self.packet.span)
        return [borders.cut_off_warning(lost, span, f"Write `borders`, and under it `{lost[0]}: NEIGHBOUR`.")]

    def beside(self, other: str) -> list[Problem]:
        """What goes wrong only when `other` is in the box too."""
        ours, theirs = self.way, self.box.way_to(other)
        if other in ours or self.packet.name in theirs or not _may_meet(self.box, self.packet.name, other):
            return []
        present = (*self.opened, *ours, *theirs)
        orders = [theirs + ours, ours + theirs]
        orders += [
            first + then[:-1]
            for first, then in ((theirs, ours), (ours, theirs))
            if self._has_a_sealed_stage(then[-1])
        ]
        found: list[Problem] = []
        for order in dict.fromkeys(tuple(dict.fromkeys(self.opened + order)) for order in orders):
            if self.choices.can_all_open(order) and (problems := self._problems_in(order, present)):
                without_us = self._problems_in(order, [name for name in present if name != self.packet.name])
                without_them = self._problems_in(order, [name for name in present if name != other])
                known = {each.key for each in without_us + without_them}
                found += self._blamed(
                    [each for each in problems if each.key not in known], order, present, other
                )
        # One clash shows in several orders, so each line of ours tells of it once.
        lines: dict[int, Problem] = {}
        for problem in sorted(found, key=lambda each: each.warning):
            lines.setdefault(problem.span.line if problem.span else 0, problem)
        return list(lines.values())

    def _never_opens(self, book: Rulebook, packet: Packet) -> Iterator[Problem]:
        return never_opens(book, packet, has_opener=packet.name in self.choices.opened)

    def _has_a_sealed_stage(self, name: str) -> bool:
        packet = self.box.packets[name]
        return bool(packet.outside) or not packet.opens_at_once

    def _problems_in(self, order: Order, present: Sequence[str], ours: Packet | None = None) -> list[Problem]:
        book = book_with(self.box, order, present, ours)
        amended = book.amended
        sealed = [each for each in amended.packets.values() if each.opens and amended.is_sealed(each)]
        stuck = [each._replace(warning=True) for packet in sealed for each in self._never_opens(book, packet)]
        dead = [] if book.problems else [problem for _, problem in dead_steps(book)]
        return [*book.problems, *amended.conflicts, *stuck, *dead]

    def _blamed(
        self, problems: list[Problem], order: Order, present: Sequence[str], other: str = ""
    ) -> list[Problem]:
        """Moves each problem in another's file to the declaration of ours without which it goes away."""
        foreign = [each for each in problems if not owns(self.packet, each.span)]
        found = [each for each in problems if each not in foreign]
        for declared in (*self.packet.outside, *self.packet.inside):
            if not foreign:
                break
            less = self.packet._replace(
                outside=tuple(each for each in self.packet.outside if each is not declared),
                inside=tuple(each for each in self.packet.inside if each is not declared),
            )
            left = {each.key for each in self._problems_in(order, present, less)}
            if gone := [each for each in foreign if each.key not in left]:
                found.append(_moved(gone[0], heading(declared), other))
                foreign = [each for each in foreign if each not in gone]
        return found + [_moved(each, self.packet.span, other) for each in foreign[:1]]

    def _hinted(self, problem: Problem) -> Problem:
        """Says where a missing name is to be found, if it is in the box at all."""
        packet, word, span = self.packet, missing_name(problem), problem.span
        is_outside = span and any(covers(each.span, span) for each in (*packet.opens, *packet.outside))
        if is_outside and word in declared_names(packet.inside):
            hint = f"`{word}` is inside the packet, which is sealed here. Indent it under the `packet` line."
            return problem._replace(notes=(hint,))
        for name, other in self.box.packets.items():
            if name not in self.way and word in declared_names(other.outside + other.inside):
                hint = f"The packet `{name}` brings it. Under the `packet` line, write `needs {name}`."
                return problem._replace(notes=(hint, *problem.notes))
        return with_other_box(problem, self.box.rules)


def needs_problems(box: Box, name: str) -> list[Problem]:
    """A packet that it needs is missing, or needs it in turn."""
    try:
        box.way_to(name)
    except InputError as failure:
        return [with_other_box(each, box.rules) for each in failure.problems]
    return []


def _makes_borders(book: Rulebook, packet: str) -> bool:
    own = (line.statement for line in lines_by(book, packet))
    return any(isinstance(each, t.Write) and each.attribute.word == NEIGHBOURS for each in own)


def _moved(problem: Problem, span: Span, other: str) -> Problem:
    notes = (f"See {problem.span}.",) if problem.span else ()
    if problem.warning:
        return Problem(problem.message, span, notes + problem.notes, warning=True)
    victim = f"clashes with the packet `{other}`" if other else "breaks another rule"
    template = "This {effect}."
    advice = f"{problem.span}: {problem.message}"
    return Problem.of("breaks_other_rules", template, span, advice, effect=victim, cause=problem.code)


def _may_meet(box: Box, one: str, other: str) -> bool:
    """Whether two packets could clash at all. Most pairs cannot, and a large box has many."""
    ours, theirs = _footprint(box, one), _footprint(box, other)
    depend_on_each_other = ours.amends & theirs.depends_on and theirs.amends & ours.depends_on
    return bool(depend_on_each_other) or ours.disturbs(theirs) or theirs.disturbs(ours)


class _Footprint:
    """The names that a packet, and those that it needs, use and change."""

    def __init__(self, box: Box, name: str) -> None:
        packets, base = [box.packets[each] for each in box.way_to(name)], _dependencies(box)
        declarations = [each for packet in packets for each in packet.outside + packet.inside]
        amendments = [each for each in declarations if isinstance(each, s.Amendment)]
        self.words = {word for packet in packets for word in words_of(packet)}
        self.declares = declared_names(declarations)
        self.amends = {name.text for each in amendments for name in each.path.names}
        self.takes = {name.text for each in amendments if each.form != "on" for name in each.path.names}
        self.stops = "stop" in self.words
        self.waits = not all(packet.opens_at_once for packet in packets)
        # To amend a rule is not to use it, so the name after `on` does not count.
        uses = {word for each in declarations for word in words_in(_body_text(each))}
        self.depends_on = set(reachable(uses & set(base), lambda name: base.get(name, ())))

    def disturbs(self, other: _Footprint) -> bool:
        """What it takes away, or skips with `stop`, may be what sets off the other's event."""
        if self.stops and self.amends & other.words:
            return True
        return bool((self.declares | self.takes) & other.words or (self.takes and other.waits))


def _body_text(declared: s.Declaration) -> str:
    span = declared.span
    return (
        span.source.text[declared.path.span.end : span.end]
        if isinstance(declared, s.Amendment)
        else span.text
    )


_footprint = lru_cache(maxsize=256)(_Footprint)


@lru_cache(maxsize=4)
def _dependencies(box: Box) -> dict[str, set[str]]:
    """For each value, action and attribute of the rule set, the names of those that it is worked out from."""
    graph: dict[str, set[str]] = {}
    for rule in check(AmendedRules(box.base, [], ())).every_rule():
        if rule.result or rule.form == "action":
            needed = {each.name.rpartition(".")[2] for each in dependencies_of(rule)}
            graph.setdefault(rule.name.rpartition(".")[2], set()).update(needed)
    return graph
