"""A contest between two places, as the rule set's roles describe it, and all that one try at it can lead to.

A try plays the real game, and takes every change back.
"""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum, auto
from fractions import Fraction
from itertools import islice
from random import Random
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.functions import ALONG_BORDERS
from ...dsl.rulebook import NEIGHBOURS, Rulebook
from ...dsl.support import limits
from ...dsl.support.errors import InputError
from ...dsl.support.graphs import reachable
from ...dsl.support.text import listing
from ...dsl.terms import Attribute, Parameter, Rule
from ..game.game import Game
from ..game.rehearsal import writes_taken_back
from ..machine.linked_rules import Arguments, Reply
from ..machine.moves import Move, Poll, Question
from ..machine.things import Thing, Value
from .all_rolls import DIE_COST, OUTCOME_COST, REGION_COST, RUN_COST, STEP_COST, Budget, Forks, Probe, TooRare
from .symbolic_numbers import Position, Region, frozen

_PROBES = 9


class Roles(NamedTuple):
    action: Rule
    strength: Attribute
    owner: Attribute


def roles_of(book: Rulebook) -> Roles:
    action, strength, owner = (book.roles.get(role) for role in ("contest", "strength", "owner"))
    if not (isinstance(action, Rule) and isinstance(strength, Attribute) and isinstance(owner, Attribute)):
        advice = "Odds need the roles `contest`, `strength` and `owner`."
        raise InputError("no_contest", "These rules have no contest to give odds for.", advice=advice)
    if open_ended := [local.name.upper() for local, default in action.parameters[2:] if not default]:
        raise InputError(
            "contest_needs_default",
            "There are no odds for `{action}`, since {parameter} has no default.",
            action=action.name,
            parameter=open_ended[0],
            at=action.span,
        )
    return Roles(action, strength, owner)


def _consulted(book: Rulebook, rules: Sequence[Rule]) -> list[Attribute]:
    """The attributes that can steer these rules. A count that only ever feeds itself cannot."""
    reads: Counter[Attribute] = Counter()
    for part in (part for rule in reachable(rules, _rules_run_by) for part in _parts_in_play(rule)):
        match part:
            case t.Read(_, attribute):
                reads[attribute] += 1
            case t.Write(_, attribute, value):
                own = (each for each in t.walk(value) if isinstance(each, t.Read))
                reads[attribute] -= sum(each.attribute is attribute for each in own)
            case t.Apply(function, (start, *_)) if function in ALONG_BORDERS:
                reads[book.attributes[start.type.name][NEIGHBOURS]] += 1
            case _:
                pass
    return [attribute for attribute, count in reads.items() if count > 0]


def _parts_in_play(rule: Rule) -> list[object]:
    guards = [(clause.when, clause.value) for clause in rule.clauses_of("require", "until")]
    return t.walk([rule.start, [step.body for step in rule.steps], guards, rule.parameters])


def _rules_run_by(rule: Rule) -> Iterator[Rule]:
    for part in _parts_in_play(rule):
        if isinstance(part, t.Compute | t.Can | t.Run):
            yield part.rule
        elif isinstance(part, t.Write):
            yield part.attribute
        elif isinstance(part, t.Ask):
            yield from part.answers


class Status(Enum):
    GOES_ON = auto()
    WON = auto()
    OVER = auto()


class Outcome(NamedTuple):
    status: Status
    position: Position  # A number that depends on the position before is a `Formula`.
    chance: float
    exactly: Fraction


class Widened(Exception):
    """A try changed something that steers the next, so positions must hold that too."""


class _Taken(Exception):
    """Cuts a run short: what follows the target's fall cannot change the odds."""


class Tries:
    """A position is the two strengths, and then whatever else a try turns out to change."""

    def __init__(self, game: Game, origin: Thing, target: Thing, answers: Sequence[Move]) -> None:
        self.game = game
        self.roles = action, strength, owner = roles_of(game.book)
        self.origin, self.target = origin, target
        self.actor: Thing = getattr(origin, owner.slot)
        self.answers = answers
        self.given: set[Move] = set()  # The standing answers that were ever allowed.
        self.slots: list[tuple[object, str]] = [(origin, strength.slot), (target, strength.slot)]

        machine, phase = game.world.machine, game.flow.phase()
        phases = [phase] if phase and action in machine.program.actions_by_phase[phase.name] else []
        self.consulted = _consulted(game.book, [action, *phases])
        self._steering = {attribute.slot for attribute in self.consulted}
        self._untils = [machine.untils[each.name] for each in phases if each.clauses]
        self._regions: dict[Position, list[tuple[Region, list[Outcome]]]] = {}
        self.budget = Budget()

    def now(self) -> Position:
        return tuple(getattr(*slot) for slot in self.slots)

    def outcomes(self, position: Position) -> list[Outcome]:
        """None at all if the rules allow no try from there."""
        regions = self._regions.setdefault(
            tuple([int if type(value) is int else value for value in position]), []
        )
        for index, known in enumerate(regions):
            if known[0].holds(position):
                self.budget.spend(index * REGION_COST + (1 + len(known[1])) * OUTCOME_COST)
                regions[0], regions[index] = known, regions[0]
                return known[1]
        self.budget.spend(len(regions) * REGION_COST)
        regions.append(self._explore(position))
        return regions[-1][1]

    def _explore(self, position: Position) -> tuple[Region, list[Outcome]]:
        world, region = self.game.world, Region(position)
        with writes_taken_back(self.game):
            for index, ((holder, slot), value) in enumerate(zip(self.slots, position, strict=True)):
                world.put(holder, slot, region.unknown(((index, 1),)) if type(value) is int else value)
            found = self._every_way()
        return region, [Outcome(*outcome, float(chance), chance) for outcome, chance in found.items()]

    def _every_way(self) -> dict[tuple[Status, Position], Fraction]:
        world, runtime, chance = self.game.world, self.game.runtime, self.game.chance
        runtime.begin_move()
        arguments = world.machine.verbs[self.roles.action].check(False, self.actor, self.origin, self.target)
        if arguments is None or any(until() for until in self._untils):
            return {}
        # A few runs at random show at once what would otherwise take the whole budget to find out.
        random = Random(0)
        sizes = sorted(self._probe(arguments, random) for _ in range(_PROBES))
        self.budget.require(sizes[-3] * RUN_COST)  # One or two may have met a rare, long way.
        changes, slots = len(world.journal), set(self.slots)
        ways: Counter[tuple[Status, Position, int]] = Counter()
        forks = chance.source = Forks(self._stop_if_taken)
        while True:
            with self._paid_run():
                status = self._run(arguments)
                if status is Status.GOES_ON:
                    self._widen([each for each in world.journal[changes:] if each[:2] not in slots])
                ways[status, self._reached(status), forks.out_of] += forks.ways
            if not forks.turn():
                break
        found: dict[tuple[Status, Position], Fraction] = {}
        for (status, position, out_of), count in ways.items():
            found[status, position] = found.get((status, position), 0) + Fraction(count, out_of)
        return found

    def _probe(self, arguments: Arguments, random: Random) -> int:
        probe = self.game.chance.source = Probe(self._stop_if_taken, random)
        with self._paid_run():
            self._run(arguments)
        return probe.size

    @contextmanager
    def _paid_run(self) -> Generator[None]:
        """Pays for the run that is made inside, and takes it back."""
        runtime = self.game.runtime
        with writes_taken_back(self.game), suppress(TooRare):
            yield
        dice = limits.DICE_IN_A_MOVE - runtime.dice_left
        steps = limits.STEPS_IN_A_MOVE + dice * limits.STEPS_FOR_A_DIE - int(runtime.fuel)
        self.budget.spend(RUN_COST + steps * STEP_COST + dice * DIE_COST)

    def _run(self, arguments: Arguments) -> Status:
        runtime = self.game.runtime
        runtime.begin_move()
        runtime.forget_move()
        running = self.game.world.machine.runs[self.roles.action](self.actor, *arguments)
        try:
            reply = None
            while running:
                asked = running.send(reply)
                reply = self._replies(*asked) if asked[0].each else self._reply(*asked)
        except StopIteration:
            pass
        except _Taken:
            return Status.WON
        finally:
            if running:
                running.close()
        if self._is_taken():
            return Status.WON
        return Status.OVER if runtime.ending or runtime.verdict else Status.GOES_ON

    def _is_taken(self) -> bool:
        return getattr(self.target, self.roles.owner.slot) is self.actor

    def _stop_if_taken(self) -> None:
        if self._is_taken():
            raise _Taken

    def _replies(self, ask: t.Ask, asked: list[tuple[Thing, tuple[Arguments, ...], None]]) -> object:
        poll = Poll(ask, [Question(self.game.world.machine, ask, *details) for details in asked])
        for details in asked:
            if poll.waiting:
                poll.take(details[0], self._reply(ask, *details))
        return poll.replies

    def _reply(self, ask: t.Ask, player: Thing, contexts: tuple[Arguments, ...], _prompt: object) -> Reply:
        # Once nothing is left to hold the target, all that the taker can be asked is how to move in.
        if self._is_taken() or (player is self.actor and getattr(self.target, self.roles.strength.slot) <= 0):
            raise _Taken
        verbs = self.game.world.machine.verbs
        for move in self.answers:
            for index, rule in enumerate(ask.answers) if move.player in (None, player) else ():
                if rule.name == move.verb and _fits(move.arguments, rule.parameters):
                    arguments = verbs[rule].check(False, player, *contexts[index], *move.arguments)
                    if arguments is not None:
                        self.given.add(move)
                        return index, arguments
        question = Question(self.game.world.machine, ask, player, contexts, None)
        move, *others = [question.default] if question.default else islice(question.moves(), 2)
        if others and player in self.game.players:
            usages = listing([f"`{rule.usage}`" for rule in ask.answers], "or")
            template = "The odds depend on this question, which has no default."
            advice = f"Give a standing answer that is always allowed: {usages}."
            raise InputError("odds_need_default", template, at=ask.span, advice=advice)
        return question.verbs.index(move.verb), move.arguments

    def _widen(self, changes: list[tuple[object, str, Value]]) -> None:
        if more := {(holder, slot): None for holder, slot, _ in changes if slot in self._steering}:
            self.slots += more
            self._regions.clear()
            raise Widened

    def _reached(self, status: Status) -> Position:
        if status is Status.GOES_ON:
            return tuple([frozen(getattr(holder, slot)) for holder, slot in self.slots])
        ours, theirs = (getattr(holder, slot) for holder, slot in self.slots[:2])
        # Those who have moved in are not lost.
        return (frozen(ours + theirs), 0) if self._is_taken() else (frozen(ours), frozen(theirs))


def _fits(arguments: Arguments, parameters: Sequence[Parameter]) -> bool:
    """Two questions may have answers of one name."""
    needed = sum(not default for _, default in parameters)
    return needed <= len(arguments) <= len(parameters) and all(
        argument.kind == local.type.name if isinstance(argument, Thing) else not local.type.is_thing
        for argument, (local, _) in zip(arguments, parameters, strict=False)
    )
