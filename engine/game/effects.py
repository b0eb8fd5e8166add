"""What each statement does to a game. One that raises is taken back whole, like a move."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from ...dsl import terms as t
from ...dsl.rulebook import GAME, OVER
from ...dsl.support.errors import IllegalMove, InputError
from ...dsl.support.messages import Sentence, with_commas
from ...dsl.support.text import listing, title
from ...dsl.terms import UNIVERSAL, Attribute
from ..box.box import Box
from ..box.options import fitting_options
from ..machine.builtins import without_all
from ..machine.linked_rules import Effect
from ..machine.people import records_to_join
from ..machine.things import Thing, Value
from ..machine.world import World
from . import commands as c
from . import invariants
from .flow import Flow, Stage

Write = tuple[Thing, Attribute, Value]


def perform(flow: Flow, statement: c.Statement) -> Effect:
    world = flow.world
    match statement:
        case c.SitDown(seating):
            yield from _sit_down(flow, seating)
        case c.Begin():
            flow.move_to(Stage.PLAYING)
            yield from flow.settle(flow.beginning())
            invariants.check_all(world)
        case c.Give(changes):
            flow.move_to(Stage.STAGING)
            _write(world, changes)
        case c.Start(phase, player):
            yield from _start(flow, phase, player)
        case c.Correct(changes):
            _write(world, changes)
            if flow.stage is not Stage.BETWEEN_GAMES:
                _require_invariants(world)
                yield from flow.settle()
        case c.Open():
            yield from _open(flow, statement)
        case c.Finish() if flow.awaits_results:
            flow.move_to(Stage.PLAYING)
            flow.runtime.end_game(flow.recorded_standings[0])
            yield from flow.settle()
        case c.Finish():
            _require_play(flow)
            world.put(world.root, "game__last_round", True)
        case c.Skip(what):
            yield from _skip(flow, what)
        case c.DeclareWinner(winner):
            _require_play(flow)
            flow.runtime.end_game(winner)
            yield from flow.settle()
        case c.PlayedOnBoard(standings):
            yield from _begin_on_board(flow, standings)
        case c.Rename(person, name):
            world.rename(records_to_join(world.people, person, name), name)
        case c.ChangeBox(change):
            yield from _change_box(flow, change.box)


def _sit_down(flow: Flow, seating: c.Seating) -> Effect:
    world, seats = flow.world, seating.seats
    world.put(world, "options", dict(seating.options))
    world.put(world.root, "game__game_number", world.root.game__game_number + 1)
    world.seat([seat.name for seat in seats], [seat.name for seat in seats if seat.is_new])
    colours = world.things["colour"]
    chosen = [seat.colour for seat in seats if seat.colour]
    if wrong := [colour for colour in chosen if colour not in colours or chosen.count(colour) > 1]:
        advice = Sentence("Each player takes one of: {colours}.", colours=with_commas([*colours]) or "none")
        raise InputError("colour_taken", "The colour `{colour}` is not free.", colour=wrong[0], advice=advice)
    free = cycle([colour for colour in colours if colour not in chosen] or [""])
    for player, seat in zip(world.seated, seats, strict=True):
        world.put(player, "player__colour", colours.get(seat.colour or next(free)))
    flow.move_to(Stage.SEATED)
    flow.queue_instant_packets()
    yield from flow.settle()
    invariants.check_table(world)


def _start(flow: Flow, phase: str, player: Thing) -> Effect:
    machine = flow.world.machine
    flow.move_to(Stage.PLAYING)
    script = flow.take_up(machine.program.phases[phase], player)
    _require_invariants(flow.world)
    if not machine.by_name["in_game"](player):
        raise IllegalMove("player_is_out", "{player} is not in the game.", player=player.name)
    yield from flow.settle(script, judge=False)


def _begin_on_board(flow: Flow, standings: tuple[Thing, ...]) -> Effect:
    players = flow.world.seated
    if flow.stage is not Stage.SEATED:
        raise IllegalMove("record_too_late", "`campaign record` comes before a game's first move.")
    if len(standings) != len(players) or set(standings) != set(players):
        raise InputError("usage", "Name each player once, from the winner to the last.")
    flow.world.put(flow.root, "game__recorded_standings", standings)
    flow.move_to(Stage.PLAYING)
    yield from flow.settle(flow.beginning())


def _require_play(flow: Flow) -> None:
    if flow.stage is not Stage.PLAYING:
        raise IllegalMove("game_over", "The game has already ended.")


def _skip(flow: Flow, what: str) -> Effect:
    if not (what == "phase" and flow.stage is Stage.ENDED and flow.phase()):
        _require_play(flow)
    if flow.is_in_setup and not (what == "phase" and flow.recorded_standings):
        advice = "Skip it with `given` and `start`, or let bots play it with `autoplay`."
        raise IllegalMove("setup_not_over", "The set-up is not over.", advice=advice)
    round = flow.root.game__round
    while True:
        if what == "phase":
            flow.runtime.end_phase()
        else:
            flow.runtime.end_turn()
        yield from flow.settle()
        if what != "round" or flow.root.game__round != round or flow.stage is not Stage.PLAYING:
            return


def facts_needed(flow: Flow, packet: str) -> list[t.Local]:
    """What a sealed packet's `on opening` takes from its event. Raises if it cannot be opened."""
    amended = flow.world.book.amended
    if packet in amended.opened:
        raise IllegalMove("packet_is_open", "`{packet}` is already open.", packet=packet)
    if flow.is_destroyed(packet):
        raise IllegalMove("packet_destroyed", "That packet has been destroyed.")
    if waits := [
        f"`{each.text}`" for each in amended.packets[packet].needs if each.text not in amended.opened
    ]:
        template = "`{packet}` needs {others} to be open."
        raise IllegalMove("packet_needs_others", template, packet=packet, others=listing(waits))
    if not amended.is_sealed(amended.packets[packet]):
        raise IllegalMove("repealed", "`{packet}` is repealed.", packet=packet)
    return flow.box.program((*amended.opened, packet)).book.facts_needed(packet)


def _open(flow: Flow, opening: c.Open) -> Effect:
    packet = opening.packet
    if missing := [local for local in facts_needed(flow, packet) if local.name not in opening.facts]:
        example = " ".join(f"{local.name}={str(local.type).upper()}" for local in missing)
        template = "`{packet}` needs facts from its event, so it stays sealed."
        advice = f"Play the event, or give them: `open {packet} {example}`."
        raise IllegalMove("packet_needs_facts", template, packet=packet, advice=advice)
    flow.runtime.due[packet] = dict(opening.facts)
    yield from flow.settle()


def _change_box(flow: Flow, box: Box) -> Effect:
    world = flow.world
    is_over = world.root.game__phase is not None and world.root.game__phase.id == OVER
    phase, phases = flow.phase(), [each.name for each in world.book.phases]
    marks, owned = _marks(world), _owned(world)
    opened = tuple(name for name in world.book.amended.opened if name in box.packets)
    world.put(world, "options", fitting_options(world.options, flow.box, box))
    world.put(flow, "box", box)
    world.adopt(box.program(opened, world.machine.program.traced))
    _put_back(world, marks)
    _empty_if_ownerless(world, owned)
    if is_over or flow.stage is Stage.BETWEEN_GAMES:
        return
    script = None
    if phase and not flow.phase():
        script = flow.pass_over(phase, phases[phases.index(phase.name) + 1 :])
    flow.queue_instant_packets()
    yield from flow.settle(script)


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


def _marks(world: World) -> list[Write]:
    """Where play has changed a plain fact of the rule files, such as a name."""
    attributes = [*(each for each in world.book.every_attribute() if not each.type.depth), UNIVERSAL["name"]]
    return [
        (thing, attribute, value)
        for attribute in attributes
        if attribute.holder != GAME and not attribute.type.is_thing
        for kind in (world.things if attribute.draft is None else [attribute.holder])
        for thing in world.things[kind].values()
        if (fact := world.fact(thing, attribute)) is not None or attribute.draft is None
        if (value := getattr(thing, attribute.slot)) != (title(thing.id) if fact is None else fact)
    ]


def _put_back(world: World, marks: Sequence[Write]) -> None:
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


def writes(world: World, changes: Sequence[c.Change]) -> Iterator[Write]:
    for target, word, value in changes:
        for thing in world.every(target) if isinstance(target, str) else [target]:
            yield thing, world.attribute(thing, word), value


def _write(world: World, changes: Sequence[c.Change]) -> None:
    """A card that is given leaves its deck, and one that is taken away and lies nowhere goes back."""
    for thing, attribute, value in writes(world, changes):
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
