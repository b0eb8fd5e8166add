"""What the table may do to a game from outside its rules: stage it, correct it, open a packet, stop early."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.rulebook import GAME
from ...dsl.support.errors import IllegalMove, RiskctlError
from ...dsl.support.messages import Message
from ...dsl.support.text import listing, title
from ...dsl.terms import UNIVERSAL, Attribute, Rule
from ..box.box import Box
from ..box.options import fitting_options
from ..machine.builtins import without_all
from ..machine.linked_rules import Effect
from ..machine.things import Thing, Value
from ..machine.world import World
from . import invariants
from .flow import Stage
from .game import Game
from .record import written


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

    game.play_unchecked(line, effect)


def start(game: Game, phase: Rule, player: Thing) -> None:
    def effect() -> Effect:
        game.flow.move_to(Stage.PLAYING)
        script = game.flow.take_up(phase, player)
        _require_invariants(game.world)
        if not game.value("in_game", player):
            raise IllegalMove("player_is_out", "{player} is not in the game.", player=player.name)
        yield from game.flow.settle(script, judge=False)

    game.play_unchecked(f"start {phase.name} {written(player)}", effect)


def correct(game: Game, changes: Sequence[Change], line: str) -> None:
    """Fixes a mistake in a game under way."""

    def effect() -> Effect:
        _apply(game.world, changes)
        _require_invariants(game.world)
        yield from game.flow.settle()

    game.play_unchecked(line, effect)


def finish(game: Game) -> None:
    """Makes this round the last."""
    if game.stage is not Stage.PLAYING:
        raise IllegalMove("game_over", "The game has already ended.")

    def effect() -> Effect:
        game.world.put(game.world.root, "game__last_round", True)
        yield from ()

    game.play_unchecked("finish", effect)


def facts_needed(game: Game, packet: str) -> list[t.Local]:
    """What a sealed packet's `on opening` takes from its event."""
    amended = game.book.amended
    if packet in amended.opened:
        raise IllegalMove("packet_is_open", "`{packet}` is already open.", packet=packet)
    if game.flow.is_destroyed(packet):
        raise IllegalMove("packet_destroyed", "That packet has been destroyed.")
    if not amended.is_sealed(amended.packets[packet]):
        waits = [
            f"`{name.text}`" for name in amended.packets[packet].needs if name.text not in amended.opened
        ]
        raise IllegalMove.saying(
            Message(
                "packet_needs_others",
                "`{packet}` needs {others} to be open.",
                packet=packet,
                others=listing(waits),
            )
            if waits
            else Message("repealed", "`{packet}` is repealed.", packet=packet)
        )
    return game.box.program((*amended.opened, packet)).book.facts_needed(packet)


def open_packet(game: Game, packet: str, facts: dict[str, Value] | None = None) -> None:
    """Opens a sealed packet without its event."""
    facts = facts or {}
    if missing := [local for local in facts_needed(game, packet) if local.name not in facts]:
        example = " ".join(f"{local.name}={str(local.type).upper()}" for local in missing)
        raise IllegalMove(
            "packet_needs_facts",
            "`{packet}` needs facts from its event, so it stays sealed.",
            packet=packet,
            advice=f"Play the event, or give them: `open {packet} {example}`.",
        )

    def effect() -> Effect:
        game.runtime.due[packet] = facts
        yield from game.flow.settle()

    line = " ".join(["open", packet, *(f"{name}={written(value)}" for name, value in facts.items())])
    game.play_unchecked(line, effect)


def change_box(game: Game, box: Box, line: str) -> None:
    """Plays on with other rules or packets. What both boxes know of keeps its state."""

    def effect() -> Effect:
        world, flow = game.world, game.flow
        is_between_games = not game.record.is_seated or game.is_over
        phase, phases = flow.phase(), [each.name for each in game.book.phases]
        marks = _marks(world)
        opened = tuple(name for name in game.opened if name in box.packets)
        owned = _owned(world)
        world.put(world, "options", fitting_options(world.options, game.box, box))
        world.put(flow, "box", box)
        world.adopt(box.program(opened, world.machine.program.traced))
        _put_back(world, marks)
        _empty_if_ownerless(world, owned)
        if is_between_games:
            return
        script = None
        if phase and not flow.phase():
            script = flow.pass_over(phase, phases[phases.index(phase.name) + 1 :])
        flow.queue_instant_packets()
        yield from flow.settle(script)

    play_between_moves(game, line, effect)


def play_between_moves(game: Game, line: str, effect: Callable[[], Effect]) -> None:
    """A move that waits for an answer is taken back first, since it began before this change."""
    if not game.question:
        return game.play_unchecked(line, effect)
    unfinished = game.take_back_last()
    try:
        game.play_unchecked(line, effect)
    except RiskctlError:
        game.redo(unfinished)
        raise
    game.chance.drop_queues()
    return None


def _owned(world: World) -> list[Thing]:
    owner = world.book.roles.get("owner")
    return (
        [each for each in world.holders(owner) if getattr(each, owner.slot)]
        if isinstance(owner, Attribute)
        else []
    )


def _empty_if_ownerless(world: World, places: Sequence[Thing]) -> None:
    """A player with no seat leaves with their packet, and so does their strength."""
    strength, still_owned = world.book.roles.get("strength"), set(_owned(world))
    for place in places:
        if isinstance(strength, Attribute) and place not in still_owned:
            world.put(place, strength.slot, 0)


def _marks(world: World) -> list[Change]:
    """Where play has changed a plain fact of the rule files, such as a name."""
    attributes = [*(each for each in world.book.every_attribute() if not each.type.depth), UNIVERSAL["name"]]
    return [
        Change(thing, attribute, value)
        for attribute in attributes
        if attribute.holder != GAME and not attribute.type.is_thing
        for kind in (world.things if attribute.draft is None else [attribute.holder])
        for thing in world.things[kind].values()
        if (fact := world.fact(thing, attribute)) is not None or attribute.draft is None
        if (value := getattr(thing, attribute.slot)) != (title(thing.id) if fact is None else fact)
    ]


def _put_back(world: World, marks: Sequence[Change]) -> None:
    """What the players have earned outlasts a change of the printed fact beneath it."""
    for thing, attribute, value in marks:
        now = world.book.attribute(thing.kind, attribute.word)
        if now and now.type == attribute.type and getattr(thing, now.slot) != value:
            world.put(thing, now.slot, value)


def _require_invariants(world: World) -> None:
    try:
        invariants.check_all(world)
    except invariants.Broken as broken:
        raise IllegalMove.of(broken.problems) from None


def _apply(world: World, changes: Sequence[Change]) -> None:
    """A card that is given leaves its deck, and one that is taken away and lies nowhere goes back."""
    for thing, attribute, value in changes:
        before = things_in(getattr(thing, attribute.slot))
        world.write(thing, attribute, value)
        for deck in world.book.attributes[GAME].values():
            if deck.form == "deck" and deck.type.name == attribute.type.name and deck is not attribute:
                cards = without_all(getattr(world.root, deck.slot), things_in(value))
                loose = tuple(
                    card for card in before if card not in cards and not _lies_somewhere(world, card)
                )
                world.put(world.root, deck.slot, cards + loose)


def things_in(value: Value) -> tuple[Thing, ...]:
    return (value,) if isinstance(value, Thing) else value if isinstance(value, tuple) else ()  # pyright: ignore


def _lies_somewhere(world: World, card: Thing) -> bool:
    return any(
        card in things_in(getattr(holder, attribute.slot))
        for attribute in world.book.every_attribute()
        if attribute.type.name == card.kind
        for holder in world.holders(attribute)
    )
