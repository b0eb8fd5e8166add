"""One trial: a short campaign played by bots, in which a packet is opened as its event would open it."""

import time
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.amendments import OPENING
from ...dsl.packets import Packet
from ...dsl.support.errors import ExpectationFailed, RiskctlError, RuleError, Source
from ...dsl.syntax import nodes as s
from ...dsl.syntax.recovery import words_in
from ...dsl.terms import Rule, Site
from ...dsl.transcript import Line
from ...dsl.types import FLAG, NUMBER, TEXT, Type
from ..bots.autoplay import Clock, survey
from ..bots.bots import DefaultBot, RandomBot
from ..box.box import Box
from ..explain.coverage import ReachWatcher
from ..game import borders
from ..game.commands import Finish, Open, Seating, move_line, written
from ..game.effects import facts_needed
from ..game.flow import Stage
from ..game.game import Game
from ..game.match import Match
from ..machine.moves import Move
from ..machine.things import Value
from ..transcript.runner import TranscriptRunner

ENDLESS = 60  # Rounds.
MOST_GAMES = 3
_MOST_TRIES = 5  # To open one packet.
_SURVEY_EVERY = 17  # Moves.

_PLAIN_WORDS = {"and", "or", "not", "in", "if", "for", "count", "none", "true", "false", *"0123456789"}

Facts = dict[str, Value]
SCRIPT = "<transcript>"
Step = tuple[str, ...]  # The lines of one move: its chance, the action, and the answers.


class Plan(NamedTuple):
    box: Box
    seating: Seating
    packet: str | None  # The one on trial.
    before: tuple[str, ...] = ()  # These open as soon as they can, and then `packet`, and then the rest.
    after: tuple[str, ...] = ()
    wait: int = 0  # The moves for which `packet` stays sealed, unless it opens by itself.
    random_share: float = 0  # The share of moves made at random: 0 is the default bot, and 1 the random one.
    rounds: int = ENDLESS  # After this round, the table agrees to stop.
    concedes: bool = False  # Whether a player gives up, which no bot would.


class Failure(NamedTuple):
    error: RiskctlError
    mark: object
    steps: list[Step]  # From the first game's header to the move that failed.
    openings: dict[str, str]  # For each open packet, a line that opens it as it was opened.
    doubtful: bool = False  # Whether the packet was opened in a way that its own event might never take.

    @property
    def is_costly(self) -> bool:
        """Whether it takes a whole budget to meet it, so that it is not worth meeting often."""
        code = self.error.problems[-1].code
        return code.endswith("_limit") or code in ("endless_game", "endless_phase")


class _Stopped(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Trial:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.games = 0
        self.has_ended_by_itself = False
        self.has_opened = False
        self.cut_off: list[str] = []  # Places whose last border a rule has taken away.
        self.game = FailureRecorder(plan.box)
        self.game.runtime.trace = self._notice
        self.watcher = ReachWatcher(self.game, plan.box.packets)
        seed = plan.seating.seed or 0
        self._random, self._bots = Random(f"trial/{seed}"), (DefaultBot(seed), RandomBot(seed))
        self._sealed = [name for name in (*plan.before, plan.packet, *plan.after) if name]
        self._awaited: list[str] = []  # The events of the packet on trial, once it is ready to open.
        self._seen: Facts | None = None  # Those of such an event, if one has run in this move.
        self._openings: dict[str, str] = {}
        self._doubts: list[Failure] = []
        self._earlier: list[Step] = []
        self._moves = 0
        self._until = 0.0

    def run(self, until: float) -> Failure | None:
        """Plays on for a whole game after the one in which the packet opened. `until` is a process time."""
        self._until = until
        try:
            while self.games < MOST_GAMES and not self.game.campaign_is_over:
                was_open = self.has_opened
                self._play_a_game()
                if self.games > 1 and (was_open or self.plan.packet is None):
                    break
                self._earlier = [*self._steps(), ("next game",)]
        except _Stopped as stopped:
            return stopped.failure
        return self._doubts[0] if self._doubts and not self.has_opened else None

    def _play_a_game(self) -> None:
        game, plan = self.game, self.plan
        self._earlier += [] if self.games else [tuple(plan.seating.lines())]
        self.games += 1
        self._attempt(lambda: game.seat(plan.seating), seats=True)
        clock, concedes = Clock(game), plan.concedes
        while not game.is_over:
            if time.process_time() > self._until:
                raise TimeoutError
            if not game.question:
                self._open_next()
            if game.stage is Stage.SEATED and not game.question:
                self._attempt(game.begin)
            elif game["round"] > ENDLESS:
                turns = ENDLESS * len(game.players)
                error = ExpectationFailed(
                    "endless_game", "A game by bots had not ended after {limit} rounds.", limit=ENDLESS
                )
                raise _Stopped(self._failure_from(error, f"autoplay {turns}", "expect phase == over"))
            elif game.stage is Stage.PLAYING and game["round"] >= plan.rounds and self._may_finish():
                self._attempt(lambda: game.play_unchecked(Finish()))
            elif not game.is_over:
                concedes = not self._move(clock, concedes and game["round"] > 1) and concedes
        self._open_next()
        self.has_ended_by_itself |= not game["last_round"]
        self.cut_off = self.cut_off or self._cut_off_in_play()

    def _cut_off_in_play(self) -> list[str]:
        """Land that nobody holds may have been taken out of play on purpose."""
        world, owner = self.game.world, self.game.book.roles.get("owner")
        lost = borders.newly_cut_off(borders.declared_borders(world.book), borders.present_borders(world))
        if not lost or not isinstance(owner, t.Attribute):
            return lost
        return [each.id for each in world.holders(owner) if each.id in lost and getattr(each, owner.slot)]

    def _may_finish(self) -> bool:
        return not self.game.question and not self.game["last_round"] and self.plan.rounds < ENDLESS

    def _move(self, clock: Clock, concedes: bool) -> bool:
        """Makes one move, and tells whether it was to give up."""
        game, self._moves = self.game, self._moves + 1
        concession = game.book.roles.get("concession") if concedes else None
        try:
            game.forget()
            if self._moves % _SURVEY_EVERY == 0:
                survey(game)
            self.watcher.look()
            giving_up = (
                next(game.legal_moves(concession.name), None) if isinstance(concession, Rule) else None
            )
            move = giving_up or self._choose()
            self._attempt(lambda: game.play(move), move)
            clock.tick()
        except RiskctlError as error:
            raise _Stopped(self._failure_from(error, "autoplay")) from None
        return giving_up is not None

    def _choose(self) -> Move:
        game, random_share = self.game, self.plan.random_share
        if 0 < random_share < 1 and self._random.random() < 2 * random_share:
            # The default bot leaves alone the moves that it has not been taught, and they matter most here.
            own = [verb.rule.name for verb, _ in game.open_verbs() if verb.rule.origin]
            if own and (moves := list(islice(game.legal_moves(self._random.choice(own)), 500))):
                return self._random.choice(moves)
        return self._bots[self._random.random() < random_share].choose(game)

    def _attempt(self, act: Callable[[], None], move: Move | None = None, seats: bool = False) -> None:
        game = self.game
        game.forget()
        try:
            act()
        except RiskctlError as error:
            failure = self._failure_from(error, *([move_line(move, signed=True)] if move else []))
            if seats:  # The record is still that of the game before.
                failure = failure._replace(
                    steps=[*self._earlier, failed.lines if (failed := game.last_failed_move) else ()]
                )
            raise _Stopped(failure) from None
        for name in game.opened:
            if name not in self._openings:
                used = game.book.facts_needed(name)
                self._openings[name] = _opening_line(name, self._facts(used, None))
        self.has_opened = self.plan.packet in game.opened

    def _steps(self, entries: int | None = None) -> list[Step]:
        record = self.game.record
        own = (record.entry_lines(index) for index in range(len(record.entries))[:entries])
        return [*self._earlier, *(tuple("\n".join(lines).splitlines()) for lines in own)]

    def _failure_from(self, error: RiskctlError, *last: str) -> Failure:
        """`last` are the lines that meet the failure, unless the game has undone a move that did."""
        failed = self.game.last_failed_move
        entries, lines = (failed.position, failed.lines) if failed else (None, last)
        steps = [*self._steps(entries), tuple("\n".join(lines).splitlines())]
        return Failure(error, self.game.mark_of(error), steps, dict(self._openings))

    # Opening packets

    def _open_next(self) -> None:
        game = self.game
        while self._sealed and not game.question:
            name, amended = self._sealed[0], game.book.amended
            is_sealed = amended.is_sealed(amended.packets[name]) and not game.flow.is_destroyed(name)
            is_waiting = is_sealed and len(self._doubts) < _MOST_TRIES
            if is_waiting and not (self._is_time(amended.packets[name]) and self._open(name)):
                break
            self._sealed.pop(0)
            self._await([])
        self._seen = None

    def _is_time(self, packet: Packet) -> bool:
        """A packet that does nothing on opening may be open from the start, as it will be in later games."""
        game, plan = self.game, self.plan
        amended = [each.path.names[0].text for each in packet.inside if isinstance(each, s.Amendment)]
        if OPENING not in amended and (packet.name != plan.packet or not plan.wait):
            return True
        if packet.name != plan.packet:
            return game["under_way"]
        if self._moves < plan.wait and game.stage is not Stage.ENDED:
            return False
        self._await([opens.event.names[0].text for opens in packet.opens if opens.event])
        if self._seen and None in self._seen.values() and any(opens.condition for opens in packet.opens):
            self._seen = None  # Its condition may be there to keep out just this.
        is_overdue = self.games > 1 and game.stage is Stage.PLAYING and game["round"] > 1
        return self._seen is not None or is_overdue

    def _await(self, events: list[str]) -> None:
        """Only traced rules tell of their events, and they are slow, so they run no longer than they must."""
        game = self.game
        if events != self._awaited and not game.question:
            self._awaited = events
            game.world.adopt(game.box.program(game.opened, traced=bool(events)))

    def _notice(self, what: str, rule: Value, arguments: Value) -> None:
        if what == "entered" and self._seen is None and rule.name in self._awaited:
            facts = zip((local.name for local in rule.locals), arguments, strict=True)
            self._seen = {"actor": self.game["current"], **dict(facts)}

    def _open(self, name: str) -> bool:
        """Whether it is done with. A failure that the packet's own event might not lead to is only noted."""
        game, is_on_trial = self.game, name == self.plan.packet
        seen = self._seen if is_on_trial else None
        game.forget()
        try:
            facts = self._facts(facts_needed(game.flow, name), seen)
        except RiskctlError as error:
            raise _Stopped(self._failure_from(error, f"open {name}")) from None
        try:
            self._attempt(lambda: game.play_unchecked(Open(name, facts)))
        except _Stopped as stopped:
            if seen is not None and not self._relies_on_its_condition(name):
                raise
            if is_on_trial:
                self._doubts.append(stopped.failure._replace(doubtful=True))
            return not is_on_trial
        self._openings[name] = _opening_line(name, facts)
        return True

    def _relies_on_its_condition(self, name: str) -> bool:
        """Whether `on opening` speaks of something that the packet's `opens ... if` makes sure of."""
        box = self.plan.box
        opening = box.book((*self.game.opened, name)).openings.get(name)
        used = {
            word for site, _ in (opening.steps if opening else ()) for word in words_in(site.step.span.text)
        }
        conditions = (opens.condition.span.text for opens in box.packets[name].opens if opens.condition)
        return any(used & words_in(text) - _PLAIN_WORDS for text in conditions)

    def _facts(self, needed: list[t.Local], seen: Facts | None) -> Facts:
        return {
            each.name: seen[each.name] if seen else any_value(self.game, each.type, self._random)
            for each in needed
        }


def any_value(game: Game, type: Type, random: Random) -> Value:
    if type.depth:
        return (any_value(game, type.item, random),)
    if type.name == "player":
        return random.choice(game.value("contenders") or game.players)
    plain = {NUMBER: (1, 2, 3), FLAG: (False, True), TEXT: ("a reason",)}
    return random.choice(plain.get(type) or game.world.every(type.name) or (None,))


def _opening_line(name: str, facts: Facts) -> str:
    return " ".join(["open", name, *(f"{word}={written(value)}" for word, value in facts.items())])


class FailureRecorder(Game):
    """A game that remembers how its last move went wrong."""

    def __init__(self, box: Box, traced: bool = False, narrating: bool = True) -> None:
        super().__init__(box, traced=traced)
        self.runtime.narrating = narrating  # A sentence that is never worded cannot fail.
        self.runtime.trace = self.notice
        self.fired: list[Site] = []

    def notice(self, what: str, subject: Value, detail: Value) -> None:
        if what == "fired":
            self.fired.append(subject)

    def forget(self) -> None:
        self.last_failed_move = None
        if not self.question:
            self.fired.clear()

    def mark_of(self, failure: RiskctlError) -> object:
        """Equal for the same mistake in the rules, whoever met it and wherever on the board."""
        problem = failure.problems[-1]
        in_the_rules = problem.span is not None and problem.span.source.name != SCRIPT
        where = str(problem.span) if in_the_rules else problem.notes[:1] or problem.message
        return isinstance(failure, RuleError) or (failure.status, self.last_failed_move is not None), where


class Replay(NamedTuple):
    game: FailureRecorder
    failure: RiskctlError | None
    length: int  # How many lines were read.


def replay(game: FailureRecorder, lines: Sequence[str], conclude: bool = True) -> Replay:
    runner, length = TranscriptRunner(match=Match(game)), 0

    def before(line: Line) -> None:
        nonlocal length
        length = line.span.line
        game.forget()

    try:
        runner.run(Source(SCRIPT, "\n".join(lines)), before)
        length = len(lines)
        if conclude:
            runner.conclude()
        else:
            runner.seated()
    except RiskctlError as failure:
        return Replay(game, failure, length)
    return Replay(game, None, length)
