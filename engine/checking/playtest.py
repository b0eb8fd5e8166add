"""Plans the trials of a packet, and tells of each failure at the packet's own line."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.problems import Failure, Problem, Refused, Span, Unmet
from ...dsl.text import listing
from ..box import Box
from ..compiler.analysis import Analysis
from ..game import Game
from ..invariants import Broken
from ..record import Seat, Seating
from ..things import Value
from .footprints import owns
from .lines import all_lines
from .scripts import Script
from .shrinking import shrink
from .trials import ENDLESS, Mishap, Plan, Trial
from .witness import SCRIPT, Witness, replay

_NAMES = ("alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi")
_TABLES = (3, 2, 4, 5, 6, 1, 7, 8)  # The numbers of players, in the order in which they are tried.
_WHIMS = (0.15, 0, 1)
_MOST_FINDINGS = 3


class Finding(NamedTuple):
    problem: Problem
    script: Script | None = None
    packets: tuple[str, ...] = ()  # Those without which it has not been seen.
    subject: str = ""  # The name of what was on trial.


class Playtest:
    """Of one packet, or with none, of the rule set. The `opened` packets open before it in every trial."""

    def __init__(
        self,
        box: Box,
        name: str | None,
        opened: Sequence[str] = (),
        options: Mapping[str, Value] = MappingProxyType({}),
        seed: int = 0,
    ) -> None:
        self.box = box
        self.name = name
        self.way = box.way_to(name) if name else ()
        self.opened = tuple(each for each in opened if each != name)
        self.options = options
        self.seed = seed
        self.games = 0
        self._tables: dict[Box, list[int]] = {}

    def run(
        self, games: int, companies: Sequence[Sequence[str]] = (), alone: bool = True
    ) -> Iterator[Finding]:
        """Plays at least so many games: some alone, and some with each company of other packets open."""
        marks: list[object] = []
        has_ended = False
        for number in count():
            is_last = self.games >= games or len(marks) == _MOST_FINDINGS
            if is_last and (has_ended or marks or not games):
                return
            sociable = companies and not is_last and (not alone or number % 4 > 1)
            plan = self._plan(number, companies[number // 4 % len(companies)] if sociable else ())
            if is_last:  # No game has ended yet but by agreement, so one is given all the time that it needs.
                plan = plan._replace(
                    whim=0,
                    rounds=ENDLESS if self._should_end(plan.box) else plan.rounds,
                    wait=0,
                    concedes=False,
                )
            trial = Trial(plan)
            mishap = trial.run()
            self.games += trial.games
            has_ended |= is_last or (trial.has_ended_by_itself and not plan.concedes)
            if mishap and mishap.mark not in marks:
                marks.append(mishap.mark)
                yield self._finding(plan.box, mishap)

    def _plan(self, number: int, company: Sequence[str]) -> Plan:
        lot = Random(f"plan/{self.seed}/{number}")
        others = [each for name in company for each in self.box.way_to(name) if each not in self.way]
        before = [*self.opened, *self.way[:-1], *others * (number % 2)]
        names = {*before, *self.way, *others}
        box = self.box.holding([each for each in self.box.packets.values() if each.name in names])
        tables = self._table_sizes(box)
        seating = self._seating(tables[(number + number // 12) % len(tables)])._replace(
            seed=self.seed * 1000 + number
        )
        whim = _WHIMS[number % len(_WHIMS)]
        return Plan(
            box,
            seating,
            self.name,
            before=tuple(dict.fromkeys(before)),
            after=tuple(dict.fromkeys(others)),
            wait=lot.randrange(1, 150) if number % 2 else 0,
            whim=whim,
            rounds=lot.randrange(4, 9) if whim == 1 else lot.randrange(6, 16),
            concedes=len(seating.seats) > 2 and number % 5 in (0, 3),
        )

    def _seating(self, size: int) -> Seating:
        return Seating(tuple(map(Seat, _NAMES[:size])), self.options)

    def _table_sizes(self, box: Box) -> list[int]:
        """Those that the rules allow. If they allow none, a trial will show why."""

        def is_allowed(size: int) -> bool:
            try:
                Game(box).seat(self._seating(size))
            except Failure as failure:
                return not isinstance(failure, Broken)
            return True

        if box not in self._tables:
            self._tables[box] = list(filter(is_allowed, _TABLES[:4])) or list(filter(is_allowed, _TABLES[4:]))
        return self._tables[box] or [_TABLES[0]]

    def _should_end(self, box: Box) -> bool:
        """Play by lot may go on for ever in a sound game. Only one with no way to win is sure to."""
        rules = box.book(self.way).every_rule()
        ends = [
            part
            for rule in rules
            for part in rule.parts
            if isinstance(part, t.Apply) and part.function == "end_game"
        ]
        return any(rule.is_taught for rule in rules) or len(ends) < 2  # The round limit is one.

    def _finding(self, box: Box, mishap: Mishap) -> Finding:
        script = shrink(box, mishap, self.way)
        failure, game = mishap.failure, None
        if script and not isinstance(failure, Unmet):
            game, again, _ = replay(Witness(script.box, traced=True), script.lines)
            failure = again or failure
        problem, packets = failure.problems[-1], tuple((script.box if script else box).packets)
        packet = self.box.packets.get(self.name or "")
        span = problem.span if problem.span and problem.span.source.name != SCRIPT else None
        message, notes = problem.message, list(problem.notes)
        if isinstance(failure, Broken):
            message = f"This leads to a position that the rules forbid: {message}"
        elif isinstance(failure, Refused):
            message = f"A move that the rules offer is then refused: {message}"
            notes.append("Test an action with `if can ACTION(...)` before a step does it.")
        elif isinstance(failure, Unmet):
            notes.append("If it is meant to be that long, give it a `round_limit`.")
        if not (packet and owns(packet, span)):
            notes += [f"It shows at {span}."] if span and packet else []
            span = (game and _culprit(game, failure, self.name)) or (packet.span if packet else span)
        if others := [f"`{name}`" for name in packets if name not in self.way]:
            notes.append(f"It happens with {listing(others)} in the box too.")
        if mishap.doubtful:
            notes.append("The packet was opened without its condition, so its own event may never lead here.")
        warning = mishap.doubtful or isinstance(failure, Unmet)
        return Finding(Problem(message, span, tuple(notes), warning), script, packets, self.name or "rules")


def _culprit(game: Witness, failure: Failure, name: str | None) -> Span | None:
    """The line of a packet that most likely led to a failure in another's rule."""
    if not game.undone:  # No move failed: there was none to make.
        guards = [each for verb, _ in game.open_verbs() for each in verb.rule.said("require")]
        return next((each.span for each in reversed(guards) if name and each.site.author == name), None)
    book = game.box.book(tuple(dict.fromkeys((*game.opened, *(game.box.way_to(name) if name else ())))))
    ours = [line for lines in all_lines(book).values() for line in lines if line.site.author == name]
    fired = dict.fromkeys(site.step.span for site in reversed(game.fired))
    ran = [line.statement for span in fired for line in reversed(ours) if line.site.step.span is span]
    suspects: list[t.Statement] = []
    if isinstance(failure, Broken):
        told, reads = failure.problems[-1].notes[0], Analysis(book).rule_reads
        read = [each for rule in book.of_form("always") if f"`{rule.name}." in told for each in reads(rule)]
        suspects = [each for each in ran if isinstance(each, t.Write) and each.attribute in read]
    if name:
        suspects += [each for each in ran if isinstance(each, t.Run)] + ran
    return suspects[0].span if suspects else None
