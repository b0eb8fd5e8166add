"""Plans the trials of a packet, alone and in company, and tells of a failure at the line that led to it."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.packets import owns
from ...dsl.support.errors import ExpectationFailed, IllegalMove, Problem, RiskctlError, Span, warning
from ...dsl.support.text import listing
from ..box.box import Box
from ..compiler.analysis import Analysis
from ..game.borders import cut_off_warning
from ..game.commands import Seat, Seating
from ..game.game import Game
from ..game.invariants import Broken
from ..machine.things import Value
from .packet_links import smallest_box
from .rule_lines import lines_by
from .shrinking import Script, Shrinker
from .trial import ENDLESS, SCRIPT, Failure, FailureRecorder, Plan, Trial, replay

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
                    warning("games_too_slow", "The random games were stopped for being slow.", span, advice)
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
                yield _finding_of(plan.box, failure, self.name)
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


class Finding(NamedTuple):
    problem: Problem
    script: Script | None = None
    packets: tuple[str, ...] = ()  # Those without which it has not been seen.
    blamed: str | None = None  # The packet, if it is not the rule set itself.


def _finding_of(box: Box, failure: Failure, on_trial: str | None) -> Finding:
    script, error, game = Shrinker(box, failure).run(), failure.error, None
    if script and not isinstance(error, ExpectationFailed):  # No one step is to blame for an endless game.
        game, again, _ = replay(FailureRecorder(script.box, traced=True), script.lines)
        error = again or error
    box = script.box if script else box
    message, span, notes, is_warning = _for_the_author(error)
    span = span if span and span.source.name != SCRIPT else None
    name = _packet_to_blame(box, on_trial, span, game.opened if game else ())
    packet = box.packets.get(name or "")
    if not (packet and owns(packet, span)):
        notes += (f"It shows at {span}.",) if span and packet else ()
        span = (game and _culprit(game, error, name)) or (packet.span if packet else span)
    way = box.way_to(name) if name else ()
    involved = _involved(box, way, game.opened if game else failure.openings)
    if others := [f"`{other}`" for other in involved if name and other not in way]:
        notes += (f"It happens with {listing(others)} in the box too.",)
    if failure.doubtful:
        notes += ("The packet was opened without its condition, so its own event may never lead here.",)
    problem = Problem(message, span, notes, is_warning or failure.doubtful)
    return Finding(problem, script and script.showing(error), involved, name)


def _involved(box: Box, way: Sequence[str], opened: Iterable[str]) -> tuple[str, ...]:
    """A packet that the rules only name must be in the box, but has no part in a failure until it opens."""
    only_named = smallest_box(box, way).packets.keys() - {*way, *opened}
    return tuple(each for each in box.packets if each not in only_named)


def _packet_to_blame(box: Box, on_trial: str | None, span: Span | None, opened: Sequence[str]) -> str | None:
    """The one on trial, or if it has no part, the last. One that it has opened answers for its own lines."""
    name = on_trial if on_trial in box.packets else next(reversed(_involved(box, (), opened)), None)
    named = smallest_box(box, [name]).packets.keys() - box.way_to(name) if name else ()
    return next((each for each in named if owns(box.packets[each], span)), name)


def _for_the_author(error: RiskctlError) -> Problem:
    message, span, notes, _ = error.problems[-1]
    if isinstance(error, Broken):
        template = "This leads to a position that the rules forbid: {message}"
        return Problem.of("forbidden_position", template, span, notes, message=message)
    if isinstance(error, IllegalMove):
        template = "A move that the rules offer is then refused: {message}"
        advice = "Test an action with `if can ACTION(...)` before a step does it."
        return Problem.of("offered_move_refused", template, span, (*notes, advice), message=message)
    if isinstance(error, ExpectationFailed):
        return Problem(message, span, ("If it is meant to be that long, give it a `round_limit`.",), True)
    return Problem(message, span, notes)


def _culprit(game: FailureRecorder, error: RiskctlError, name: str | None) -> Span | None:
    """The line of a packet that most likely led to a failure in another's rule."""
    if not game.last_failed_move:  # No move failed: there was none to make.
        guards = [each for verb, _ in game.open_verbs() for each in verb.rule.clauses_of("require")]
        return next((each.span for each in reversed(guards) if name and each.site.author == name), None)
    book = game.box.book(tuple(dict.fromkeys((*game.opened, *(game.box.way_to(name) if name else ())))))
    ours = lines_by(book, name)
    fired = dict.fromkeys(site.step.span for site in reversed(game.fired))
    lines = [line for span in fired for line in reversed(ours) if line.site.step.span is span]
    # An action that was tested with `can` is the least likely to have been refused.
    lines.sort(key=lambda line: any(isinstance(part, t.Can) for part in t.walk(line.tests)))
    ran = [line.statement for line in lines]
    suspects: list[t.Statement] = []
    if isinstance(error, Broken):
        read = error.reads(Analysis(book))
        suspects = [each for each in ran if isinstance(each, t.Write) and each.attribute in read]
    if name:
        suspects += [each for each in ran if isinstance(each, t.Run)] + ran
    return suspects[0].span if suspects else None
