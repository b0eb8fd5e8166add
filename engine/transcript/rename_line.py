"""Lines that change a name: `campaign rename OLD NEW`, and `correct THING name=NEW`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from ...dsl.support.errors import IllegalMove, InputError, did_you_mean
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Line, Word, spell
from ..game.game import Game
from ..game.overrides import Change, play_between_moves
from ..game.record import Seat, Seating
from ..machine.linked_rules import Effect
from ..machine.people import people_called, person_called
from ..machine.state import NAME, PLAYER
from ..machine.things import Thing
from ..machine.world import World
from .header import blaming, check_player_name

RENAME = "campaign rename"

# Gives the number of a past game in which both people played, if there is one.
GameTogether = Callable[[Thing, Thing], int | None]


def rename(game: Game, line: Line, seating: Seating, game_together: GameTogether) -> Seating:
    """Renames a person, or makes two records of one person into one. Gives `seating` with the new name."""
    if len(line.words) != 3:
        advice = Sentence("A name with spaces goes in double quotes.")
        raise InputError("usage", "Write it as `campaign rename OLD NEW`.", at=line.span, advice=advice)
    world, (_, old, new) = game.world, line.words
    person, name = _person(world, old), new.text.strip()
    with blaming(new.span):
        check_player_name(world, name, [])
    other = person_called({id: each for id, each in world.people.items() if each is not person}, name)
    if other:
        are_seated = person in game.players and other in game.players
        if number := game["game_number"] if are_seated else game_together(person, other):
            template = "{one} and {other} both played in game {number}, so they are two people."
            raise IllegalMove(
                "two_people",
                template,
                one=person.name,
                other=other.name,
                number=number,
                at=line.span,
                advice=Sentence("Pick another name."),
            )
    records = [other, person] if other else [person]
    seating = _with_name(world, seating, records, name)

    def effect() -> Effect:
        game.world.rename(records, name)
        yield from ()

    play_between_moves(game, f"{RENAME} {spell(person.id)} {spell(name)}", effect)
    return seating


def _person(world: World, word: Word) -> Thing:
    (person,) = people_called(world.people, [word.text])
    if person is None:
        names = [each.name for each in world.people.values()]
        advice = did_you_mean(word.text, names, Sentence("The players are: {names}.", names=", ".join(names)))
        raise InputError(
            "unknown_player",
            "Nobody called `{name}` has played here.",
            name=word.text,
            at=word.span,
            advice=advice if names else "",
        )
    return person


def _with_name(world: World, seating: Seating, records: Sequence[Thing], name: str) -> Seating:
    seated = people_called(world.people, [seat.name for seat in seating.seats])
    pairs = zip(seating.seats, seated, strict=True)
    return seating._replace(
        seats=tuple(Seat(name, seat.colour) if each in records else seat for seat, each in pairs)
    )


def require_free_names(world: World, changes: Sequence[Change]) -> None:
    """No two places or players may go by one name."""
    for thing, attribute, name in changes:
        if attribute is NAME and thing.kind in (PLAYER, world.book.roles.get("place")):
            other = world.by_name(thing.kind, name)
            if other not in (None, thing):
                assert other
                raise IllegalMove(
                    "name_taken", "`{name}` already stands for {other}.", name=name, other=other.name
                )


def with_corrected_names(world: World, seating: Seating, changes: Sequence[Change]) -> Seating:
    """So that a player's corrected name carries on to the next game. Call it before the changes are made."""
    for thing, attribute, name in changes:
        if attribute is NAME and thing.kind == PLAYER and person_called(world.people, name) in (None, thing):
            with suppress(InputError):  # No `players` line could hold this name.
                check_player_name(world, name, [])
                return _with_name(world, seating, [thing], name)
    return seating
