"""The moves that are worth trying: all verbs and all targets, but only a few of their numbers."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from random import Random

from ...dsl import terms as t
from ...dsl.support.errors import IllegalMove
from ...dsl.terms import Rule
from ...dsl.types import PLAYER
from ..game.game import Game
from ..machine.moves import Move
from ..machine.things import Thing, Value

_MOVES_LISTED = 10_000  # Of one verb.
_MOST_OF_A_VERB = 48
_MANY_FAMILIES = 5
_KEPT_OF_A_VERB = 2  # For the next choice of the turn.
_OTHER_NUMBERS = 3  # Tried once a move has come out best.


class Candidates:
    """Moves that differ only in their numbers are a family. `moves` holds a few from each family."""

    def __init__(self, game: Game, avoid: Collection[Rule], random: Random) -> None:
        self._place = game.book.roles.get("place")
        self._families: dict[object, list[Move]] = {}
        self.moves: list[Move] = []
        for rule in verbs_to_try(game, avoid):
            families: dict[object, dict[object, Move]] = {}
            for move in islice(game.legal_moves(rule.name), _MOVES_LISTED):
                numbers = tuple(each for each in move.arguments if type(each) is int)
                families.setdefault(self._family(move), {}).setdefault(numbers, move)
            moves: list[Move] = []
            for key, by_numbers in families.items():
                family = self._families[key] = _real_choices(game, rule, [*by_numbers.values()])
                moves += _spread(family, _tries_for_a_family(rule, len(families)))
            self.moves += random.sample(moves, min(len(moves), _MOST_OF_A_VERB))

    def _family(self, move: Move) -> object:
        """The order of places and players matters. That of other things, such as cards, seldom does."""
        ordered: list[Value] = []
        unordered: set[Thing] = set()
        for each in move.arguments:
            if isinstance(each, Thing) and each.kind not in (self._place, PLAYER.name) and self._place:
                unordered.add(each)
            elif type(each) is not int:
                ordered.append(each)
        return move.verb, *ordered, frozenset(unordered)

    def like(self, move: Move) -> list[Move]:
        """The move, and the same with other numbers."""
        family = self._families.get(self._family(move), [])
        return list(dict.fromkeys([move, *_spread(family, _OTHER_NUMBERS)]))


class Plan:
    """What a turn's searches have found so far, so that the next one need not start afresh."""

    def __init__(self) -> None:
        self._poor: set[object] = set()

    def note(self, ranked: list[Move]) -> None:
        places = Counter[str]()
        for move in ranked:
            places[move.verb] += 1
            if places[move.verb] > _KEPT_OF_A_VERB:
                self._poor.add(_as_it_stands(move))

    def rules_out(self, move: Move) -> bool:
        """Whether it did poorly, and nothing that it names has changed since."""
        return _as_it_stands(move) in self._poor


def _as_it_stands(move: Move) -> object:
    """It is the same in every sample, unless a thing that the move names is not."""
    return move.verb, *(repr(vars(each) if isinstance(each, Thing) else each) for each in move.arguments)


def verbs_to_try(game: Game, avoid: Collection[Rule]) -> list[Rule]:
    """All but giving up, and a single try at a contest where bots are taught a move that repeats it."""
    roles = game.book.roles
    verbs = [verb.rule for verb, _ in game.open_verbs() if verb.rule not in (roles.get("concession"), *avoid)]
    repeated = [
        part.rule
        for rule in verbs
        if rule.is_taught
        for loop in rule.parts
        if isinstance(loop, t.While)
        for part in t.walk(loop)
        if isinstance(part, t.Run)
    ]
    return [rule for rule in verbs if rule.is_taught or rule not in repeated]


def _tries_for_a_family(rule: Rule, families: int) -> int:
    """In a move that bots were not taught, any number could be the good one."""
    if rule.is_taught:
        return 1
    return 2 if families >= _MANY_FAMILIES else 8


def _real_choices(game: Game, rule: Rule, family: list[Move]) -> list[Move]:
    """In a move that they were taught, bots leave a last number alone if no preference mentions it."""
    if rule.is_taught and len(family) > 1:
        last = rule.parameters[-1]
        if last.default and last.local not in t.free_locals(rule.clauses_of("consider", "prefer")):
            with suppress(IllegalMove), game.evaluating():
                return [game.validate(family[0]._replace(arguments=family[0].arguments[:-1]))[1]]
    return family


def _spread(items: list[Move], count: int) -> list[Move]:
    """At most `count` items at even steps, from the last down to the first."""
    steps = max(count - 1, 1)
    places = ((len(items) - 1) * (steps - step) // steps for step in range(count if items else 0))
    return [items[place] for place in dict.fromkeys(places)]
