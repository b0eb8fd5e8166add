"""The course of a game: set-up, rounds, turns and phases, the opening of packets, and the end."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import partial
from operator import attrgetter

from ...dsl.rulebook import OVER
from ...dsl.terms import Rule
from ..box.box import Box
from ..machine.events import Ended, Entered, Opened, Said
from ..machine.linked_rules import Effect
from ..machine.moves import BareMove
from ..machine.things import Thing, Value
from ..machine.world import World

# A stretch of the flow. It makes its own changes, and yields each event or phase that must run.
Script = Iterator[Rule]
_STEPS: Callable[[Rule], object] = attrgetter("steps")


def _with_steps(script: Script) -> Script:
    return filter(_STEPS, script)


class Stage(Enum):
    BETWEEN_GAMES = auto()
    SEATED = auto()
    STAGING = auto()
    PLAYING = auto()
    ENDED = auto()


# Looking up an enum's member is slow, and every move needs these.
_PLAYING, _ENDED = Stage.PLAYING, Stage.ENDED


class Flow:
    def __init__(self, box: Box, world: World) -> None:
        self.box = box
        self.stage = Stage.BETWEEN_GAMES
        self.world = world
        self.root = world.root
        self.runtime = world.runtime
        self._set = partial(world.put, world.root)

    def move_to(self, stage: Stage) -> None:
        self.world.put(self, "stage", stage)

    def settle(
        self, script: Script | None = None, judge: bool = True, move: BareMove | None = None
    ) -> Effect:
        """Makes a `move` or follows a `script`, and goes on until a player must move."""
        return self.play([move], script, judge)

    def play(
        self, moves: Iterable[BareMove | None], script: Script | None = None, judge: bool = True
    ) -> Effect:
        """After each move or rule it opens the packets that are due, and with `judge`, tests for the end."""
        runtime, world, root = self.runtime, self.world, self.root
        rules = _with_steps(script or iter(()))
        for move in moves:
            effect = move and world.machine.by_name[move[0]](move[2], *move[1])
            while True:
                if effect:
                    yield from effect
                while runtime.due:
                    yield from self._open_next()
                if self.stage is _PLAYING:
                    is_open = judge and root.game__under_way and not runtime.verdict
                    if is_open and ((effect := world.machine.by_name["victory_check"]()) or runtime.due):
                        yield from self._finish_judging(effect)
                    if runtime.verdict:
                        rules = _with_steps(self._ending())
                elif self.stage is not _ENDED:
                    runtime.forget_move()
                    return
                while (rule := next(rules, None)) is None and self._step_is_over():
                    rules = _with_steps(self._advance())
                if rule is None:
                    break
                effect = world.machine.runs[rule]()
            runtime.verdict = None

    def _finish_judging(self, check: Effect | None) -> Effect:
        """`victory_check` may ask a question, or open a packet. Then the new rules judge again."""
        judged_by = self.world.machine
        yield from check or ()
        while self.runtime.due:
            yield from self._open_next()
        if self.world.machine is not judged_by and not self.runtime.verdict:
            yield from self._finish_judging(self.world.machine.by_name["victory_check"]())

    def _value(self, name: str, *arguments: Value) -> Value:
        return self.world.machine.by_name[name](*arguments)

    def _event(self, name: str) -> Rule:
        return self.world.book.rules[name]

    @property
    def recorded_standings(self) -> tuple[Thing, ...]:
        return self.root.game__recorded_standings

    @property
    def awaits_results(self) -> bool:
        """Whether a game on a real board has had its set-up, and its results are being staged."""
        return self.stage is Stage.STAGING and bool(self.recorded_standings)

    @property
    def is_in_setup(self) -> bool:
        return self.stage in (Stage.SEATED, _PLAYING) and not self.root.game__under_way

    # Packets

    def is_destroyed(self, packet: str) -> bool:
        return self.world.get(self.world.things["packet"][packet], "destroyed")

    def queue_instant_packets(self) -> None:
        """Makes due the packets that open at once."""
        for name in self.world.machine.program.instant_packets:
            self.runtime.due.setdefault(name, {})

    def _open_next(self) -> Effect:
        world, amended = self.world, self.world.book.amended
        opening_now: dict[str, dict[str, Value]] = {}
        for name in [name for name in amended.packets if name in self.runtime.due]:
            facts = self.runtime.due.pop(name)
            if amended.is_sealed(amended.packets[name]) and not self.is_destroyed(name):
                opening_now[name] = facts
                # The rules between two quiet house rules would never run, so they need not be made.
                if self.stage is not Stage.SEATED or name not in self.box.quiet:
                    break
        if not opening_now:
            return
        program = self.box.program((*amended.opened, *opening_now), world.machine.program.traced)
        world.adopt(program, restart=self.stage is Stage.SEATED)
        for name, facts in opening_now.items():
            packet = world.things["packet"][name]
            world.put(packet, "packet__opened", True)
            world.put(packet, "packet__opened_in", self.root.game__game_number)
            self.runtime.events.append(Opened(name, self.root.game__round))
            if opening := world.book.openings.get(name):
                yield from (
                    world.machine.runs[opening](*(facts.get(each.name) for each in opening.locals)) or ()
                )
        self.queue_instant_packets()

    # Phases

    def phases(self, stage: str) -> list[Rule]:
        return self.world.machine.program.stages[stage]

    def phase(self) -> Rule | None:
        """The rule of the present phase. `over` has none."""
        here = self.root.game__phase
        return here and self.world.machine.program.phases.get(here.id)

    def _after(self, phase: Rule | None, stage: str) -> Rule | None:
        """The phase of this stage that follows `phase`, or with none, its first."""
        return self.world.machine.program.next_phases[stage].get(phase and phase.name)

    def _step_is_over(self) -> bool:
        phase = self.root.game__phase
        if phase is None:
            return self.stage is not Stage.STAGING
        return self.world.machine.untils[phase.id]()

    def _advance(self) -> Script:
        self.runtime.spend(10)
        phase, ending, self.runtime.ending = self.phase(), self.runtime.ending, None
        if self.stage is _ENDED:
            yield from self._enter(self._after(phase, "ending") if phase else None)
        elif not self.root.game__under_way:
            yield from self._set_up(phase)
        elif (
            phase
            and ending != "turn"
            and self._value("in_game", self.root.game__current)
            and (following := self._after(phase, "turn"))
        ):
            yield from self._enter(following)
        else:
            yield self._event("turn_end")
            self.world.reset("turn")
            yield from self._next_turn()

    def _enter(self, phase: Rule | None, opens_turn: bool = False) -> Script:
        if phase is None:
            yield from self._close_game()
        self.runtime.ending = None
        self._set("game__phase", self.world.things["phase"][phase.name if phase else OVER])
        if self.runtime.narrating:
            self.runtime.events.append(
                Entered(self.root.game__phase.id, self.root.game__current, self.root.game__round)
            )
        if opens_turn:
            if self.root.timers:
                self.world.timers.end_due(self.root.game__current)
            yield self._event("turn_start")
        if not self.runtime.ending and (entered := self.phase()):
            yield entered

    def _call_next_player(self) -> bool:
        waiting = self.root.game__waiting
        self.runtime.spend(10 + len(waiting))
        for index, player in enumerate(waiting):
            if player in self.world.seated and self._value("in_game", player):
                self._set("game__waiting", waiting[index + 1 :])
                self._set("game__current", player)
                self.world.reset("turn")
                return True
        return False

    # The stages

    def beginning(self) -> Script:
        self._set("game__current", self.world.seated[0])
        yield self._event("game_start")
        yield from self._set_up(None)

    def _set_up(self, phase: Rule | None) -> Script:
        while phase is None or phase.repealed or not self._call_next_player():
            phase = self._after(phase, "setup")
            if phase is None and self.recorded_standings:
                # The game itself was played on a real board. Its results are staged, and `finish` ends it.
                self._set("game__phase", None)
                self.move_to(Stage.STAGING)
                return
            if phase is None:
                yield self._event("setup_end")
                self._set("game__under_way", True)
                yield from self._new_round()
                yield from self._next_turn()
                return
            self._set("game__waiting", self._value("turn_order"))
        yield from self._enter(phase)

    def _new_round(self) -> Script:
        self.world.reset("round")
        self._set("game__waiting", self._value("turn_order"))
        if self.root.timers:
            self.world.timers.end_due(None)
        self.runtime.edge_of_round = "start"
        yield self._event("round_start")
        self.runtime.edge_of_round = None

    def _next_turn(self) -> Script:
        while not self._call_next_player():
            self.runtime.edge_of_round = "end"
            yield self._event("round_end")
            self._set("game__round", self.root.game__round + 1)
            yield from self._new_round()
        yield from self._enter(self._after(None, "turn"), opens_turn=True)

    def take_up(self, phase: Rule, player: Value) -> Script:
        """Enters a phase of a round that is already under way."""
        order = self._value("turn_order")
        self._set("game__under_way", True)
        self._set("game__current", player)
        self._set("game__phase", self.world.things["phase"][phase.name])
        self._set("game__waiting", order[order.index(player) + 1 :] if player in order else ())
        return self._enter(phase, opens_turn=phase is self._after(None, "turn"))

    def pass_over(self, phase: Rule, later: list[str]) -> Script:
        """Goes on from a phase that the rules no longer have. `later` names those that came after it."""
        phases = self.phases(phase.stage)
        following = next((each for each in phases if each.name in later and not each.repealed), None)
        if phase.stage == "setup":
            self._set("game__waiting", self._value("turn_order") if following else ())
            yield from self._set_up(following or next(reversed(phases), None))
        elif following or phase.stage == "ending":
            yield from self._enter(following)

    def _ending(self) -> Script:
        assert self.runtime.verdict
        (winner,) = self.runtime.verdict
        self.move_to(Stage.ENDED)
        self._set("game__winner", winner)
        self._set("game__current", winner or self.root.game__current)
        self.runtime.events.append(Ended(winner))
        yield self._event("game_end")
        yield from self._enter(self._after(None, "ending") if winner in self.world.seated else None)

    def _close_game(self) -> Script:
        """The last things before `over`. After a campaign's last game, that includes the epilogue."""
        root, runtime = self.root, self.runtime
        self.world.timers.end_all()
        if not root.game__last_game:
            return
        self._set("game__campaign_over", True)
        # Its words are kept, so they are needed even if nobody is listening now.
        was_narrating, runtime.narrating, start = runtime.narrating, True, len(runtime.events)
        try:
            yield self._event("epilogue")
        finally:
            runtime.narrating = was_narrating
        lines = (event.for_viewer(None) for event in runtime.events[start:] if isinstance(event, Said))
        self._set("game__epilogue_text", tuple(str(line) for line in lines if line))
