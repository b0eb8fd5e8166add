"""What the table may do to a game from outside its rules: stage it, mend it, open a packet, stop early."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..dsl import terms as t
from ..dsl.problems import Refused
from ..dsl.rulebook import GAME, Attribute, Rule
from ..dsl.text import listing
from . import invariants
from .box import Box
from .flow import Stage
from .game import Game
from .library import without_all
from .machine import Effect
from .record import written
from .things import Thing, Value
from .world import World


class Change(NamedTuple):
    thing: Thing
    attribute: Attribute
    value: Value


def give(game: Game, changes: Sequence[Change], line: str) -> None:
    """Stages a part of a position. Nothing is checked until `start`."""

    def effect() -> Effect:
        game.flow.move_to(Stage.STAGING)
        _apply(game.world, changes)
        yield from ()

    game.perform(line, effect)


def start(game: Game, phase: Rule, player: Thing) -> None:
    def effect() -> Effect:
        game.flow.move_to(Stage.PLAYING)
        script = game.flow.take_up(phase, player)
        _insist_on_invariants(game.world)
        if not game.value("in_game", player):
            raise Refused(f"{player.name} is not in the game.")
        yield from game.flow.settle(script, judge=False)

    game.perform(f"start {phase.name} {written(player)}", effect)


def correct(game: Game, changes: Sequence[Change], line: str) -> None:
    """Mends a slip in a game under way."""

    def effect() -> Effect:
        _apply(game.world, changes)
        _insist_on_invariants(game.world)
        yield from game.flow.settle()

    game.perform(line, effect)


def finish(game: Game) -> None:
    """Makes this round the last."""
    if game.stage is not Stage.PLAYING:
        raise Refused("The game has already ended.")

    def effect() -> Effect:
        game.world.put(game.world.root, "game__last_round", True)
        yield from ()

    game.perform("finish", effect)


def facts_needed(game: Game, packet: str) -> list[t.Local]:
    """What a sealed packet's `on opening` takes from its event."""
    outline = game.book.outline
    if packet in outline.opened:
        raise Refused(f"`{packet}` is already open.")
    if not outline.is_sealed(outline.packets[packet]):
        waits = [
            f"`{name.text}`" for name in outline.packets[packet].needs if name.text not in outline.opened
        ]
        raise Refused(
            f"`{packet}` needs {listing(waits)} to be open." if waits else f"`{packet}` is repealed."
        )
    opening = game.box.program((*outline.opened, packet)).book.openings.get(packet)
    return [local for local in opening.locals if local in opening.parts] if opening else []


def open_packet(game: Game, packet: str, facts: dict[str, Value] | None = None) -> None:
    """Opens a sealed packet without its event."""
    facts = facts or {}
    if missing := [local for local in facts_needed(game, packet) if local.name not in facts]:
        example = " ".join(f"{local.name}={str(local.type).upper()}" for local in missing)
        message = f"`{packet}` needs facts from its event, so it stays sealed."
        raise Refused(message, None, f"Play the event, or give them: `open {packet} {example}`.")

    def effect() -> Effect:
        game.runtime.due[packet] = facts
        yield from game.flow.settle()

    line = " ".join(["open", packet, *(f"{name}={written(value)}" for name, value in facts.items())])
    if game.stage is Stage.PLAYING and not any(entry.what for entry in game.record.entries):
        # Read back, an `open` above the first move would come before the set-up's start.
        line = f"expect round == {game['round']}\n{line}"
    game.perform(line, effect)


def change_box(game: Game, box: Box, line: str) -> None:
    """Plays on with other rules or packets. What both boxes know of keeps its state."""

    def effect() -> Effect:
        world = game.world
        opened = tuple(name for name in game.opened if name in box.packets)
        world.put(game.flow, "box", box)
        world.adopt(box.program(opened, world.machine.program.traced))
        if game.stage is not Stage.BETWEEN_GAMES and not game.is_over:
            game.flow.call_in_prompt_packets()
            yield from game.flow.settle()

    game.perform(line, effect)


def _insist_on_invariants(world: World) -> None:
    try:
        invariants.check_all(world)
    except invariants.Broken as broken:
        raise Refused.of(broken.problems) from None


def _apply(world: World, changes: Sequence[Change]) -> None:
    """A card that is given leaves its deck, and one that is taken away and lies nowhere goes back."""
    for thing, attribute, value in changes:
        before = _things(getattr(thing, attribute.slot))
        world.write(thing, attribute, value)
        for deck in world.book.attributes[GAME].values():
            if deck.form == "deck" and deck.type.name == attribute.type.name and deck is not attribute:
                cards = without_all(getattr(world.root, deck.slot), _things(value))
                loose = tuple(
                    card for card in before if card not in cards and not _lies_somewhere(world, card)
                )
                world.put(world.root, deck.slot, cards + loose)


def _things(value: Value) -> tuple[Thing, ...]:
    return (value,) if isinstance(value, Thing) else value if isinstance(value, tuple) else ()  # pyright: ignore


def _lies_somewhere(world: World, card: Thing) -> bool:
    return any(
        card in _things(getattr(holder, attribute.slot))
        for attribute in world.book.every_attribute()
        if attribute.type.name == card.kind
        for holder in world.holders(attribute)
    )
