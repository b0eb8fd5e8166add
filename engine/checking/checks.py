"""All the checks, in their order: each packet alone, each pair, and then random games."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from threading import Event
from types import MappingProxyType

from ...dsl.packets import Packet
from ...dsl.sources import Bundle, catalogue_path
from ...dsl.support.errors import Problem, RiskctlError, Source
from ...dsl.syntax.recovery import follows_from
from ..box.box import Box
from ..box.sealed import SealedPackets
from ..explain.coverage import Unreached, unreached
from ..game.game import Game
from ..machine.things import Value
from .compatibility import PacketCheck, needs_problems, rule_set_problems
from .packet_links import choices_in, smallest_box
from .playtest import Finding, Playtest

GAMES = 16  # For each packet.
_MOST_COMPANIONS = 4  # Of the other packets that are being checked, how many join one in its trials.

# For each file with lines that could not be read: the words of those lines.
LostWords = Mapping[Bundle, frozenset[str]]
_NOTHING_LOST: LostWords = MappingProxyType({})


class Check:
    """Of some `packets` in a box, and with `whole`, of its rule set too."""

    def __init__(
        self, box: Box, packets: Sequence[Packet], whole: bool = False, lost: LostWords = _NOTHING_LOST
    ) -> None:
        self.box = box
        self.names = list(dict.fromkeys(packet.name for packet in packets))
        self.whole = whole
        self.lost = lost
        self.opened: tuple[str, ...] = ()
        self.options: Mapping[str, Value] = {}
        self.sealed = SealedPackets(box, box.packets)
        self.games = 0
        self.cancelled = Event()  # Another thread may set it, to leave out the pairs that are still to come.
        self._reached: set[str] = set()
        self._played_through: list[str] = []  # The packets whose games no error cut short.
        self._unsound: set[str | None] = set()  # What cannot be played. None is the rule set.
        self._rivals: set[frozenset[str]] = set()

    @classmethod
    def for_campaign(cls, game: Game, packets: Sequence[Packet], lost: LostWords = _NOTHING_LOST) -> Check:
        """Of packets that are to join a campaign's box. No finding tells of a packet that is sealed there."""
        own = {packet.name: packet for packet in packets}
        check = cls(game.box.holding([*(game.box.packets | own).values()]), packets, lost=lost)
        check.opened = game.opened
        check.options = game.world.options
        check.sealed = SealedPackets(check.box, (*game.opened, *own))
        return check

    def findings(self, games: int = GAMES, seed: int = 0) -> Iterator[Finding]:
        bundles = [self.box.map or self.box.rules] if self.whole else []
        for bundle in dict.fromkeys([*bundles, *(self.box.packets[each].bundle for each in self.names)]):
            yield from map(Finding, _translation_problems(bundle))
        try:
            yield from map(Finding, self._problems())
        except RiskctlError as failure:  # The rules are beyond a limit of the checker.
            yield from map(Finding, failure.problems)
            return
        if not games:
            return
        told: set[str] = set()
        subjects = [None, *self.names] if self.whole else self.names
        for name in filter(self._is_sound, subjects):
            for finding in self._played(name, games, seed):
                if (place := str(finding.problem.span or finding.problem.message)) not in told:
                    told.add(place)
                    yield finding

    def unreached(self) -> dict[str, list[Unreached]]:
        """By packet, once all `findings` have been taken."""
        return {name: unreached(self.box, name, self._reached) for name in self._played_through}

    def quick_problems(self) -> Iterator[Problem]:
        """Those that show without trying packets in pairs, which takes most of the time."""
        if self.whole:
            yield from self._without_follow_ups(rule_set_problems(self.box), None)
        for name in self.names:
            yield from needs_problems(self.box, name) or self._without_follow_ups(
                PacketCheck(self.box, name, self.opened).alone(), name
            )

    def _problems(self) -> Iterator[Problem]:
        found = self._without_follow_ups(rule_set_problems(self.box), None)
        yield from (problem for problem in found if self.whole or not problem.warning)
        if None in self._unsound:
            return
        missing_needs = {
            name: found for name in self.box.packets if (found := needs_problems(self.box, name))
        }
        self._unsound |= set(missing_needs)
        checks = {
            name: PacketCheck(self.box, name, self.opened) for name in self.names if name not in missing_needs
        }
        alone = missing_needs | {
            name: self._without_follow_ups(check.alone(), name) for name, check in checks.items()
        }
        told: set[tuple[str, str]] = set()
        for index, name in enumerate(self.names):
            found = [self.sealed.for_author(each, self.box.packets[name]) for each in alone[name]]
            left_out = (*self.names[: index + 1], *missing_needs)  # Each pair is tried once.
            for other in self.box.packets:
                if name in checks and other not in left_out and not self.cancelled.is_set():
                    found += self._clashes(checks[name], other)
            for problem in sorted(found, key=_place):
                if problem.key not in told:
                    told.add(problem.key)
                    yield problem

    def _clashes(self, check: PacketCheck, other: str) -> Iterator[Problem]:
        packet, sealed = check.packet, self.sealed
        for problem in check.beside(other):
            self._rivals.add(frozenset((packet.name, other)))
            if other in self.opened and not problem.warning:
                self._unsound.add(packet.name)
            # A packet with errors of its own clashes with every other, so only plain clashes are told.
            is_plain = problem.warning or "already_declared" in (
                problem.code,
                problem.message.arguments.get("cause"),
            )
            if is_plain or other in self.opened or not self._unsound & {packet.name, other}:
                yield (sealed.as_clash if other in sealed else sealed.for_author)(problem, packet)

    def _without_follow_ups(self, problems: list[Problem], name: str | None) -> list[Problem]:
        """Without what may only follow from a line that could not be read."""
        lost = self.lost.get(self.box.packets[name].bundle if name else self.box.rules)
        if lost is not None or not all(problem.warning for problem in problems):
            self._unsound.add(name)
        return [each for each in problems if lost is None or not (each.warning or follows_from(each, lost))]

    def _is_sound(self, name: str | None) -> bool:
        if self._unsound & {None, name}:
            return False
        try:
            return self._unsound.isdisjoint(smallest_box(self.box, [name] if name else []).packets)
        except RiskctlError:  # It names a packet whose `needs` cannot be met.
            return False

    def _played(self, name: str | None, games: int, seed: int) -> Iterator[Finding]:
        playtest = Playtest(self.box, name, self.opened, self.options, seed)
        has_failed = False
        try:
            for finding in playtest.run(games, self._groups_to_play_with(name) if name else ()):
                has_failed |= not finding.problem.warning
                yield from self._without_spoilers(finding, name)
        except RiskctlError as failure:  # The rules went wrong before any game could begin.
            has_failed = True
            for problem in failure.problems:
                yield from self._without_spoilers(Finding(problem), name)
        self.games += playtest.games
        self._reached |= playtest.reached
        if name and playtest.games and not has_failed:
            self._played_through.append(name)

    def _without_spoilers(self, finding: Finding, name: str | None) -> Iterator[Finding]:
        if name is None:
            yield finding
        elif not any(each in self.sealed for each in finding.packets):
            problem, script = self.sealed.for_author(finding.problem, self.box.packets[name]), finding.script
            names_sealed = script and any(each in self.sealed for each in script.box.packets)
            yield finding._replace(problem=problem, script=None if names_sealed else script)
        elif name in finding.packets:
            yield Finding(
                self.sealed.as_clash(finding.problem._replace(warning=False), self.box.packets[name])
            )

    def _groups_to_play_with(self, name: str) -> list[list[str]]:
        """The box's other packets, and then the next few of those being checked. None in a group clash."""
        after = self.names.index(name) + 1
        residents = [each for each in self.box.packets if each not in (*self.names, *self.opened)]
        fresh = self.names[after:] + self.names[: after - 1]
        groups: list[list[str]] = []
        for candidates in (residents, fresh[:_MOST_COMPANIONS]):
            group = list(self.box.way_to(name))
            for other in filter(self._is_sound, candidates):
                way = self.box.way_to(other)
                clashes = any(frozenset((one, two)) in self._rivals for one in group for two in way)
                if not clashes and choices_in(self.box).can_all_open([*self.opened, *group, *way]):
                    group += way
            groups.append([each for each in group if each not in self.box.way_to(name)])
        return [group for group in groups if group]


def _translation_problems(bundle: Bundle) -> list[Problem]:
    """Of the catalogues that lie beside a rule file."""
    if not bundle.catalogues:
        return []
    from ...dsl.catalogues import catalogue_problems

    file = Path(bundle.folder, bundle.root)
    sources = (Source(str(catalogue_path(file, code)), text) for code, text in bundle.catalogues)
    return [problem for source in sources for problem in catalogue_problems(source)]


def _place(problem: Problem) -> tuple[str, int]:
    return (problem.span.source.name, problem.span.line) if problem.span else ("", 0)
