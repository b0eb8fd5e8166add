"""Plans the trials of a packet, alone and in company."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from random import Random
from types import MappingProxyType

from ...dsl import terms as t
from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Message
from ..box.box import Box
from ..game.borders import cut_off_warning
from ..game.commands import Seat, Seating
from ..game.game import Game
from ..game.invariants import Broken
from ..machine.things import Value
from .findings import Finding, finding_of
from .statement_order import warning
from .subsets import smallest_box
from .trial import ENDLESS, Plan, Trial

_NAMES = ("alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi")
_TABLES = (3, 2, 4, 5, 6, 1, 7, 8)  # The numbers of players, in the order in which they are tried.
_RANDOM_SHARES = (0.15, 0, 1)
_MOST_FINDINGS = 3
SECONDS_A_GAME = 3  # Of work, over all the games that are asked for and a few more.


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
        self.reached: set[str] = set()
        self._tables: dict[Box, list[int]] = {}

    def run(
        self, games: int, companies: Sequence[Sequence[str]] = (), alone: bool = True
    ) -> Iterator[Finding]:
        """Plays at least N games: some alone, and some with each company of other packets open."""
        marks: list[object] = []
        has_ended, time_left = False, SECONDS_A_GAME * (games + 4.0)
        for number in count():
            is_last = self.games >= games or len(marks) == _MOST_FINDINGS
            if is_last and (has_ended or marks or not games):
                return
            has_company = companies and not is_last and (not alone or number % 4 > 1)
            plan = self._plan(
                number, companies[(number + number // 4) % len(companies)] if has_company else ()
            )
            if is_last:  # No game has ended yet but by agreement, so one is given all the time that it needs.
                rounds = ENDLESS if self._should_end(plan.box) else plan.rounds
                plan = plan._replace(random_share=0, rounds=rounds, wait=0, concedes=False)
            started, trial = time.process_time(), Trial(plan)
            try:
                failure = trial.run(until=started + time_left)
            except TimeoutError:
                span = self.box.packets[self.name].span if self.name else None
                advice = "What they did not reach is untried. Look for long loops in rules that run often."
                yield Finding(
                    warning(
                        Message("games_too_slow", "The random games were stopped for being slow."),
                        span,
                        advice,
                    )
                )
                return
            self.games += trial.games
            self.reached |= trial.watcher.take()
            if self.name and trial.cut_off and not has_company:
                yield self._land_cut_off(self.name, trial.cut_off)
            time_left -= time.process_time() - started
            has_ended |= is_last or trial.has_ended_by_itself
            if failure and failure.mark not in marks:
                marks.append(failure.mark)
                yield finding_of(plan.box, failure, self.name)
                if failure.is_costly:
                    return

    def _land_cut_off(self, name: str, places: list[str]) -> Finding:
        note = "It happened in a random game, and a player's land was left so at the end."
        return Finding(cut_off_warning(places, self.box.packets[name].span, note), None, (name,), name)

    def _plan(self, number: int, company: Sequence[str]) -> Plan:
        random = Random(f"plan/{self.seed}/{number}")
        others = [each for name in company for each in self.box.way_to(name) if each not in self.way]
        before = [*self.opened, *self.way[:-1], *(others if number % 2 else ())]
        box = smallest_box(self.box, {*before, *self.way, *others})
        tables = self._table_sizes(box)
        seating = self._seating(tables[(number + number // 12) % len(tables)], self.seed * 1000 + number)
        random_share = _RANDOM_SHARES[number % len(_RANDOM_SHARES)]
        return Plan(
            box,
            seating,
            self.name,
            before=tuple(dict.fromkeys(before)),
            after=tuple(dict.fromkeys(others)),
            wait=random.randrange(1, 150) if number % 2 else 0,
            random_share=random_share,
            rounds=random.randrange(4, 9) if random_share == 1 else random.randrange(6, 16),
            concedes=len(seating.seats) > 2 and random_share < 1,
        )

    def _seating(self, size: int, seed: int = 0) -> Seating:
        return Seating(tuple(map(Seat, _NAMES[:size])), self.options, seed)

    def _table_sizes(self, box: Box) -> list[int]:
        """Those that the rules allow. If they allow none, a trial will show why."""

        def is_allowed(size: int) -> bool:
            try:
                Game(box).seat(self._seating(size))
            except RiskctlError as failure:
                return not isinstance(failure, Broken)
            return True

        if box not in self._tables:
            self._tables[box] = list(filter(is_allowed, _TABLES[:4])) or list(filter(is_allowed, _TABLES[4:]))
        return self._tables[box] or [_TABLES[0]]

    def _should_end(self, box: Box) -> bool:
        """Random play may go on for ever in a sound game. Only one with no way to win is sure to."""
        rules = box.book(self.way).every_rule()
        applied = [part.function for rule in rules for part in rule.parts if isinstance(part, t.Apply)]
        can_be_won = applied.count("end_game") > 1  # One is the round limit.
        return any(rule.is_taught for rule in rules) or not can_be_won
