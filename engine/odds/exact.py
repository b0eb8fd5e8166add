"""Follows a contest from try to try, until the target falls or the rules allow no more."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import cycle, islice
from typing import NamedTuple, TypeAlias

from ...dsl.support.errors import IllegalMove
from ...dsl.terms import Attribute
from ...dsl.types import blank
from ..game.game import Game
from ..game.rehearsal import rehearsal
from ..machine.moves import Move
from ..machine.things import Thing
from ..views.view import View
from .contest import Status, Tries, Widened
from .symbolic_numbers import Formula, Position, weighed

_NEGLIGIBLE = 1e-18

_Chances: TypeAlias = defaultdict[Position, float]


class Ending(NamedTuple):
    won: bool
    own_losses: int
    enemy_losses: int


class Odds(NamedTuple):
    win: float
    endings: dict[Ending, float]  # From the best for the one who tries to the worst.
    first_try: dict[tuple[int, int], Fraction]  # By own and enemy losses.
    unused_answers: list[Move]

    @property
    def mean_losses(self) -> tuple[float, float]:
        return (
            sum(ending.own_losses * chance for ending, chance in self.endings.items()),
            sum(ending.enemy_losses * chance for ending, chance in self.endings.items()),
        )


def odds(game: Game, origin: Thing, target: Thing, viewer: object, answers: Sequence[Move] = ()) -> Odds:
    """The odds from `origin` against `target` for as long as it may try, turn and phase aside.

    A question takes the first of `answers` that is allowed, or else its default. What `viewer` may not
    see counts as blank. The game is left as it was.
    """
    tries = Tries(game, origin, target, answers)
    view, (action, strength, owner) = View(game, viewer), tries.roles
    for place in (origin, target):
        if not view.sees(place, strength):
            template = "There are no odds without a sight of the {strength} in {place}."
            raise IllegalMove("strength_is_hidden", template, strength=strength.word, place=place.name)
    if getattr(origin, owner.slot) is None:
        raise IllegalMove("place_is_empty", "Nobody holds {origin}.", origin=origin.name)
    with game.evaluating():
        game.world.machine.verbs[action].check(True, tries.actor, origin, target)
    with rehearsal(game), game.evaluating():
        game.runtime.narrating = game.runtime.watching = False
        game.runtime.trace = lambda what, subject, detail: None
        game.chance.drop_queues()
        _blank_secrets(view, tries.consulted)
        while True:
            with suppress(Widened):
                return _calculate(tries)


def _blank_secrets(view: View, attributes: Sequence[Attribute]) -> None:
    world = view.game.world
    hidden = [
        (holder, attribute)
        for attribute in attributes
        if attribute.clauses_of("seen if")
        for holder in world.holders(attribute)
        if (holder.kind != "player" or holder in world.seated) and not view.sees(holder, attribute)
    ]
    for holder, attribute in hidden:
        stand_in, item = blank(attribute.type), attribute.type.item
        if attribute.type.is_list:  # How many items it holds is no secret.
            items = world.every(item.name) if item.is_thing else (blank(item),)
            stand_in = tuple(islice(cycle(items), len(getattr(holder, attribute.slot))))
        world.put(holder, attribute.slot, stand_in)


def _calculate(tries: Tries) -> Odds:
    start = tries.now()
    first: Counter[tuple[int, int]] = Counter()
    for outcome in tries.outcomes(start):
        own, enemy, *_ = _after(start, outcome.position)
        first[start[0] - own, start[1] - enemy] += outcome.exactly  # pyright: ignore[reportArgumentType]
    endings = {
        Ending(won, start[0] - own, start[1] - enemy): chance
        for (won, own, enemy), chance in _Spread(tries).from_(start).items()
    }
    order = sorted(endings, key=lambda each: (not each.won, -each.enemy_losses, each.own_losses))
    win = sum(chance for ending, chance in endings.items() if ending.won)
    return Odds(
        min(1.0, win),
        {ending: endings[ending] for ending in order},
        {losses: Fraction(first[losses]) for losses in sorted(first, key=lambda each: (each[0], -each[1]))},
        [move for move in tries.answers if move not in tries.given],
    )


def _after(position: Position, outcome: Position) -> Position:
    return tuple(
        [weighed(each[0], position) + each[1] if type(each) is Formula else each for each in outcome]
    )


class _Spread:
    """Carries chance from the strongest positions to the weakest.

    Most tries cost strength, so one sweep visits each position once. Any chance that goes to a position
    which is no weaker waits for the next sweep.
    """

    def __init__(self, tries: Tries) -> None:
        self.tries = tries
        self.ends: _Chances = defaultdict(float)  # By whether it is won, and the two strengths.

    def from_(self, start: Position) -> _Chances:
        waiting = {start: 1.0}
        while waiting:
            waiting = {each: chance for each, chance in self._sweep(waiting).items() if chance > _NEGLIGIBLE}
        return self.ends

    def _sweep(self, positions: dict[Position, float]) -> _Chances:
        later: _Chances = defaultdict(float)
        levels: defaultdict[int, _Chances] = defaultdict(lambda: defaultdict(float))
        for position, chance in positions.items():
            levels[-position[0] - position[1]][position] = chance
        heap = list(levels)
        heapify(heap)
        while heap:
            level = heappop(heap)
            for position, chance in levels.pop(level).items():
                for following, share in self._leave(position, chance):
                    lower = -following[0] - following[1]
                    if lower > level and lower not in levels:
                        heappush(heap, lower)
                    (levels[lower] if lower > level else later)[following] += share
        return later

    def _leave(self, position: Position, chance: float) -> list[tuple[Position, float]]:
        """Where the contest goes on from here. A try that changes nothing is just made again."""
        ways = [(each, _after(position, each.position)) for each in self.tries.outcomes(position)]
        ways = [way for way in ways if way[1] != position or way[0].status is not Status.GOES_ON]
        if not ways:
            self.ends[False, position[0], position[1]] += chance
        onward: list[tuple[Position, float]] = []
        scale = chance / (sum([outcome.chance for outcome, _ in ways]) or 1)
        for (status, _, share, _), following in ways:
            if status is Status.GOES_ON:
                onward.append((following, share * scale))
            else:
                self.ends[status is Status.WON, following[0], following[1]] += share * scale
        return onward
