"""What one viewer may see of a game. Tables, reports and JSON all look through here."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from ...dsl.rulebook import GAME
from ...dsl.terms import Attribute
from ..box.sealed import SealedPackets
from ..game.effects import things_in
from ..game.game import Game
from ..machine.events import ALL_SEEING, Said
from ..machine.moves import Question
from ..machine.things import Thing, Value, plain_data


class View:
    """A filter, not a copy. The viewer is a player, None for the whole table, or `ALL_SEEING`."""

    def __init__(self, game: Game, viewer: object) -> None:
        self.game = game
        self.viewer = viewer

    @cached_property
    def sealed(self) -> SealedPackets:
        """The packets that the viewer knows only by their labels."""
        game = self.game
        return SealedPackets(game.box, game.box.packets if self.viewer is ALL_SEEING else game.opened)

    def things(self, kind: str) -> list[Thing]:
        """Those of a kind, without the sealed packets and the things that they declare."""
        origins = self.game.book.things.get(kind, {})
        return [
            thing
            for thing in self.game.world.every(kind)
            if (thing.id if kind == "packet" else origins.get(thing.id)) not in self.sealed
        ]

    def sees(self, thing: Thing, attribute: Attribute) -> bool:
        if not attribute.is_secret:
            return True
        with self.game.evaluating():
            return self.game.runtime.sees(
                self.viewer, thing, self.game.world.machine.function("sees", attribute)
            )

    def get(self, thing: Thing, attribute: Attribute, hidden: Value = None) -> Value:
        return getattr(thing, attribute.slot) if self.sees(thing, attribute) else hidden

    def attributes(self, thing: Thing) -> Iterator[tuple[Attribute, Value]]:
        """The declared attributes of a thing that the viewer sees, with their values."""
        for attribute in self.game.book.attributes.get(thing.kind, {}).values():
            if attribute.origin not in self.sealed and self.sees(thing, attribute):
                yield attribute, getattr(thing, attribute.slot)

    def prompt(self, question: Question, is_asked_of_all: bool = False) -> str:
        """A question's words. Only those who are asked read a secret one, or a card that is out of sight."""
        said, viewer = question.prompt, self.viewer
        if said is None or viewer is ALL_SEEING or viewer is question.player:
            return said.for_viewer(viewer) if said else ""
        if question.is_secret and not (is_asked_of_all or self.game.is_put_to(viewer)):
            return ""
        return self._without_hidden_things(said).for_viewer(viewer)

    def _without_hidden_things(self, said: Said) -> Said:
        """It goes by their kind, so that a gap does not tell where a thing lies."""
        book, world = self.game.book, self.game.world
        secret = [each for each in book.every_attribute() if each.is_secret]
        kinds = {each.type.name for each in secret} - {"player", book.roles.get("place")}
        seen = {
            thing
            for attribute in secret
            for holder in (world.holders(attribute) if attribute.type.name in kinds else ())
            for thing in things_in(self.get(holder, attribute))
        }

        def is_hidden(argument: Value) -> bool:
            things = things_in(getattr(argument, "value", None))
            return any(getattr(each, "kind", None) in kinds and each not in seen for each in things)

        return said._replace(
            arguments={hole: "?" if is_hidden(it) else it for hole, it in said.arguments.items()}
        )

    def state(self) -> dict[str, Value]:
        """All of it as plain data: the game's own attributes, each thing's, and the open question."""
        world, question = self.game.world, self.game.question

        def described(thing: Thing) -> dict[str, Value]:
            named = {} if thing.kind == GAME else {"name": thing.name}
            return named | {attribute.word: plain_data(value) for attribute, value in self.attributes(thing)}

        things = {
            kind: self.things(kind)
            for kind in world.things
            if any(each.origin not in self.sealed for each in world.book.attributes.get(kind, {}).values())
        }
        return {
            "game": described(world.root),
            "things": {kind: {thing.id: described(thing) for thing in held} for kind, held in things.items()},
            "question": question and {"player": question.player.id, "answers": question.verbs},
        }


def partners(game: Game, player: Thing) -> set[Thing]:
    """The rules are asked who would share the victory if this player won now."""
    world, real = game.world, game["winner"]
    world.put(world.root, "game__winner", player)
    try:
        return {player, *game.value("winners")}
    finally:
        world.put(world.root, "game__winner", real)


def is_cooperative(game: Game) -> bool:
    """Whether the players can only win all together, so that a game with no winner is lost by all."""
    return len(game.players) > 1 and partners(game, game.players[0]).issuperset(game.players)
