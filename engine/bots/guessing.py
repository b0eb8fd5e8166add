"""Guesses at all that one viewer cannot see. A guess rests on nothing but what they can."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import TypeAlias

from ...dsl import terms as t
from ...dsl.support.errors import RuleError
from ...dsl.terms import Attribute, Rule
from ...dsl.types import FLAG, NUMBER, PLAYER, Type, blank
from ..compiler.functions import Compiled
from ..compiler.guards import condition_of
from ..game.game import Game
from ..machine.things import Thing, Value
from ..views.view import View

# One attribute of one thing.
Cell: TypeAlias = tuple[Thing, Attribute]

_REPAIRS = 30
_NUDGES = (-1, 0, 0, 0, 1, 2)


class Guesser:
    """For a game as it stands. Cards are dealt again, and all else is drawn to be like what is in sight."""

    def __init__(self, game: Game, viewer: Thing | None) -> None:
        self._game = game
        self._view = View(game, viewer)
        self.hidden: dict[Cell, int] = {}  # With how many items each list holds, which is no secret.
        self._seen: dict[Attribute, list[Value]] = {}
        for attribute in (each for each in game.book.every_attribute() if each.is_secret):
            seen = self._seen[attribute] = []
            for thing in self._holders(attribute):
                value = getattr(thing, attribute.slot)
                if self._view.sees(thing, attribute):
                    seen += value if attribute.type.depth else [value]
                else:
                    self.hidden[thing, attribute] = len(value) if attribute.type.depth else 0
        items = dict.fromkeys(each.type.item for _, each in self.hidden if each.type.depth == 1)
        dealt = [type.name for type in items if type.is_thing and type != PLAYER]
        self._unseen = {kind: self._out_of_sight(kind) for kind in dealt}
        self._loose = [cell for cell in self.hidden if not self._is_dealt(cell[1])]
        self._checks = [*self._invariant_checks()]

    def _holders(self, attribute: Attribute) -> list[Thing]:
        world = self._game.world
        absent = set(world.people.values()) - set(world.seated)
        return [thing for thing in world.holders(attribute) if thing not in absent]

    def _is_dealt(self, attribute: Attribute) -> bool:
        return attribute.type.name in self._unseen and attribute.type.depth <= 1

    def _out_of_sight(self, kind: str) -> list[Thing]:
        """The things of a kind that lie nowhere in sight. A printed fact or a turn's note does not count."""
        book, in_sight = self._game.book, set[Thing]()
        for attribute in book.every_attribute():
            is_a_place = attribute.lifetime != "turn" and (attribute.holder, attribute.word) not in book.facts
            if attribute.type in (Type(kind), Type(kind, 1)) and (is_a_place or attribute.is_secret):
                for thing in self._holders(attribute):
                    if (thing, attribute) not in self.hidden:
                        value = getattr(thing, attribute.slot)
                        in_sight.update(value if attribute.type.depth else [value])
        return [thing for thing in self._game.world.every(kind) if thing not in in_sight]

    def guess(self, random: Random) -> dict[Cell, Value]:
        """Puts a guess into every hidden cell of the game, and gives them all."""
        guesses = {cell: value for kind in self._unseen for cell, value in self._deal(kind, random)}
        guesses |= {cell: self._like_the_seen(cell, random) for cell in self._loose}
        self.put(guesses)
        for _ in range(_REPAIRS):
            if not (wrong := self._impossible()):
                break
            again = {cell: self._like_the_seen(cell, random, or_blank=True) for cell in wrong}
            self.put(again)
            guesses |= again
        return guesses

    def put(self, guesses: dict[Cell, Value]) -> None:
        """A guess stays. The end of a timed change would give the real amount away."""
        world = self._game.world
        for (thing, attribute), value in guesses.items():
            world.put(thing, attribute.slot, value)
        if world.root.timers:
            world.timers.forget({(thing, attribute.word) for thing, attribute in guesses})

    def _deal(self, kind: str, random: Random) -> Iterator[tuple[Cell, Value]]:
        """The lists get their number of things. Places for a single one get what is left."""
        pile = random.sample(self._unseen[kind], len(self._unseen[kind]))
        cells = [cell for cell in self.hidden if cell[1].type.name == kind and self._is_dealt(cell[1])]
        if (missing := sum(self.hidden[cell] for cell in cells) - len(pile)) > 0:
            pile += random.choices(self._game.world.every(kind), k=missing)
        for cell in sorted(cells, key=lambda cell: -cell[1].type.depth):
            if cell[1].type.depth:
                yield cell, tuple(pile.pop() for _ in range(self.hidden[cell]))
            else:
                yield cell, pile.pop() if pile else None

    def _like_the_seen(self, cell: Cell, random: Random, or_blank: bool = False) -> Value:
        thing, attribute = cell
        if attribute.type.pair:
            return ()
        if attribute.type.depth:
            return tuple(self._item(cell, random) for _ in range(self.hidden[cell]))
        if or_blank and random.random() < 0.5:
            return blank(attribute.type)
        seen = self._seen[attribute]
        value = None if seen and random.choice(seen) is None else self._item(cell, random)
        if attribute.steps:
            with suppress(RuleError), self._game.evaluating():
                value = self._game.world.machine.function("adjust", attribute)(thing, value)
        return value

    def _item(self, cell: Cell, random: Random) -> Value:
        holder, attribute = cell
        type = attribute.type.item
        if type.is_thing:
            others = [thing for thing in self._view.things(type.name) if thing is not holder]
            return random.choice(others or [holder if holder.kind == type.name else None])
        start = attribute.start.value if isinstance(attribute.start, t.Constant) else None
        usual = blank(type) if start is None or attribute.type.depth else start
        seen = [value for value in self._seen[attribute] if value is not None] or [usual]
        if type == NUMBER:
            return max(random.choice(seen) + random.choice(_NUDGES), min(0, *seen))
        return random.choice([*seen, True, False] if type == FLAG else seen)

    def _invariant_checks(self) -> Iterator[tuple[Compiled, list[Cell]]]:
        """For each invariant that a guess may break: code to list who breaks it, and the cells it reads."""
        program = self._game.world.machine.program
        for rule in program.book.of_form("always"):
            reads = program.analysis.rule_reads(rule)
            if cells := [cell for cell in self._loose if cell[1] in reads]:
                yield program.expression(_breakers(rule)), cells

    def _impossible(self) -> list[Cell]:
        """The guesses that break an invariant, or that the viewer would see."""
        game = self._game
        wrong = [cell for cell in self._loose if self._view.sees(*cell)]
        for check, cells in self._checks:
            try:
                with game.evaluating():
                    breakers = set(game.world.machine.run(check))
            except RuleError:
                breakers = {None}
            if breakers:
                wrong += [cell for cell in cells if cell[0] in breakers] or cells
        return wrong


def _breakers(invariant: Rule) -> t.Term:
    """The things for which an invariant does not hold. One that is about no thing gives none, or nothing."""
    assert invariant.span
    nothing = t.Local("nothing", PLAYER)
    loops = [t.Loop(local, t.Every(local.type.name), None) for local in invariant.locals]
    tests = t.Apply("list", tuple(map(condition_of, invariant.clauses)), FLAG.listed)
    is_broken = t.Apply("not", (t.Apply("all", (tests,), FLAG),), FLAG)
    last = t.Loop(nothing, t.Constant((None,), PLAYER.listed), is_broken)
    return t.Gather((*invariant.locals, nothing)[0], (*loops, last), (), invariant.span)
