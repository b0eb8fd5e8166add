"""What one viewer may see of a game. Tables, reports and JSON all look through here."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl.rulebook import GAME, Attribute
from ..game.game import Game
from ..machine.things import Thing, Value, plain_data


class View:
    """A filter, not a copy. The viewer is a player, None for the whole table, or `ALL_SEEING`."""

    def __init__(self, game: Game, viewer: object) -> None:
        self.game = game
        self.viewer = viewer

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
            if self.sees(thing, attribute):
                yield attribute, getattr(thing, attribute.slot)

    def state(self) -> dict[str, Value]:
        """All of it as plain data: the game's own attributes, each thing's, and the open question."""
        world, question = self.game.world, self.game.question

        def described(thing: Thing) -> dict[str, Value]:
            named = {} if thing.kind == GAME else {"name": thing.name}
            return named | {attribute.word: plain_data(value) for attribute, value in self.attributes(thing)}

        things = {kind: world.every(kind) for kind in world.things if world.book.attributes.get(kind)}
        return {
            "game": described(world.root),
            "things": {kind: {thing.id: described(thing) for thing in held} for kind, held in things.items()},
            "question": question and {"player": question.player.id, "answers": question.verbs},
        }
