"""A made-up position for odds that are asked for away from any game."""

from collections.abc import Iterator, Mapping
from itertools import cycle

from ...dsl.rulebook import NEIGHBOURS
from ...dsl.support.errors import IllegalMove, InputError, RiskctlError
from ..bots.bots import DefaultBot
from ..box.box import Box
from ..game.commands import Change, Give, Open, Seat, Seating, Start
from ..game.effects import facts_needed
from ..game.game import Game
from ..machine.things import Thing, Value
from .contest import roles_of

_LARGEST_TABLE = 8


def stage(box: Box, options: Mapping[str, Value], names: tuple[str, str]) -> Game:
    """The first player's turn, at the smallest table that the rules allow, with the places dealt round.

    Every packet is open, unless it needs facts from its event.
    """
    game = _seated(box, options, names)
    action, strength, owner = roles_of(game.book)
    deal = zip(game.world.every(owner.holder), cycle(game.players))
    changes = [
        Change(place, *fact) for place, player in deal for fact in ((owner.word, player), (strength.word, 1))
    ]
    game.play_unchecked(Give(tuple(changes)))
    allowed = game.world.machine.program.actions_by_phase
    phases = [phase for phase in game.flow.phases("turn") if action in allowed[phase.name]]
    if not phases:
        raise InputError(
            "contest_not_allowed", "No phase of a turn allows `{action}`.", action=action.name, at=action.span
        )
    game.play_unchecked(Start(phases[0].name, game.players[0]))
    _answer_all(game)
    for packet in [name for each in box.packets for name in box.way_to(each)]:
        if box.packets[packet] in game.sealed_packets and not facts_needed(game.flow, packet):
            game.play_unchecked(Open(packet))
            _answer_all(game)
    return game


def _seated(box: Box, options: Mapping[str, Value], names: tuple[str, str]) -> Game:
    failures: list[RiskctlError] = []
    for size in range(2, _LARGEST_TABLE + 1):
        game = Game(box)
        seats = [*names, *(f"player{seat}" for seat in range(3, size + 1))]
        try:
            game.seat(Seating(tuple(map(Seat, seats)), options))
        except RiskctlError as failure:
            failures.append(failure)
        else:
            _answer_all(game)
            return game
    raise failures[0]


def _answer_all(game: Game) -> None:
    while game.question:
        game.play(game.question.default or DefaultBot().choose(game))


def face_off(
    game: Game, strengths: tuple[int, int], origin: Thing | None, target: Thing | None
) -> tuple[Thing, Thing]:
    """Gives two places to the first two players: those named, or the first between which a try is allowed."""
    world, (action, strength, owner) = game.world, roles_of(game.book)
    size, refusals = len(world.journal), list[RiskctlError]()
    for pair in _pairs(game, origin, target):
        try:
            with game.evaluating():
                for place, player, number in zip(pair, game.players, strengths, strict=False):
                    world.write(place, owner, player)
                    world.write(place, strength, number)
                    if (held := getattr(place, strength.slot)) != number:
                        needed = f"This needs {number} {strength.word} in {place.name}"
                        template = "{needed}, but the rules make that {held}."
                        raise IllegalMove("position_not_possible", template, needed=needed, held=held)
                world.machine.verbs[action].check(True, game.players[0], *pair)
        except IllegalMove as refusal:
            refusals.append(refusal)
            world.rewind(size)
        else:
            return pair
    raise (
        refusals[0]
        if refusals
        else IllegalMove("no_border", "A contest needs two places that border each other.")
    )


def _pairs(game: Game, origin: Thing | None, target: Thing | None) -> Iterator[tuple[Thing, Thing]]:
    kind = roles_of(game.book).owner.holder
    places, borders = game.world.every(kind), game.book.attribute(kind, NEIGHBOURS)
    for here in [origin] if origin else places:
        near = getattr(here, borders.slot) if borders and not (origin and target) else places
        yield from ((here, there) for there in near if there is not here and target in (None, there))
