"""What a world keeps from game to game, by names, so that it outlives the rules that made it."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from ...dsl.rulebook import GAME
from ...dsl.support import limits
from ...dsl.support.errors import InputError, Span, did_you_mean
from ...dsl.support.text import name_key, with_article
from ...dsl.terms import UNIVERSAL, Attribute
from ..box.box import Box
from ..box.options import find_setting
from ..machine.state import PLAYER
from ..machine.stored_values import from_data, thing_called, to_data
from ..machine.things import Thing, Value
from ..machine.world import CREATED_ID, World
from .schema import Lasting, Values

Locate = Callable[[Sequence[str]], Span | None]  # Where the value under these keys stands in the file.


def taken_from(world: World) -> tuple[Lasting, Lasting]:
    """All that a new box would not give by itself: what anyone may see, and what is hidden."""
    new = World(world.machine.program)
    new.meet(list(world.people))
    new.add_created(world.created)
    shown, hidden = Lasting(), Lasting()
    for kind, number in world.created.items():
        if kind in world.things:  # The row of the newest says how many there are.
            hidden.things[kind] = {f"new_{kind}_{number}": {}}
    for id in world.people:
        shown.things.setdefault(PLAYER, {})[id] = {}
    for thing, attribute in lasting_slots(world):
        twin = new.root if thing.kind == GAME else new.by_id(thing.kind, thing.id)
        value = to_data(getattr(thing, attribute.slot))
        if value != to_data(getattr(twin, attribute.slot)):
            part = shown if is_public(world, thing, attribute) else hidden
            row = (
                part.game
                if thing.kind == GAME
                else part.things.setdefault(thing.kind, {}).setdefault(thing.id, {})
            )
            row[attribute.word] = value
    return shown, hidden


def lasting_slots(world: World) -> Iterator[tuple[Thing, Attribute]]:
    things = [thing for row in world.things.values() for thing in row.values()]
    for thing in (world.root, *world.people.values(), *things):
        yield from ((thing, attribute) for attribute in _lasting(world, thing.kind).values())


def _lasting(world: World, kind: str) -> dict[str, Attribute]:
    universal = {} if kind == GAME else {word: each for word, each in UNIVERSAL.items() if word != "id"}
    declared = world.book.attributes.get(kind, {})
    return universal | {word: each for word, each in declared.items() if each.lifetime == "campaign"}


def is_public(world: World, thing: Thing, attribute: Attribute) -> bool:
    """Not a secret, not a sealed packet's, and not the engine's own book-keeping."""
    origins = {attribute.origin, world.book.things.get(thing.kind, {}).get(thing.id)}
    is_sealed = not origins <= {None, *world.book.amended.opened}
    return not (attribute.is_secret or is_sealed or thing.kind == "packet" or attribute.word == "index")


def restore(world: World, parts: Sequence[Lasting], locate: Locate, forgiving: bool = False) -> None:
    """Puts what was taken into a new world. If `forgiving`, what its rules do not know of is left out."""
    ids = [id for part in parts for id in part.things.get(PLAYER, ())]
    world.meet([id for id in ids if name_key(id) and id not in world.things[PLAYER]])
    world.add_created(_created(world, parts))
    for part in parts:
        rows = [((kind, id), row) for kind, rows in part.things.items() for id, row in rows.items()]
        for names, row in [((), part.game), *rows]:
            for word, data in row.items():
                try:
                    thing = thing_called(world, *names) if names else world.root
                    attribute = _attribute(world, thing.kind, word)
                    value = from_data(data, attribute.type, world, forgiving)
                    if attribute.name in (*UNIVERSAL, "game_number") and _lacks(value):
                        raise InputError("wrong_type", "This must be {type}.", type=attribute.type.spoken)
                    world.put(thing, attribute.slot, value)
                except InputError as failure:
                    if not forgiving:
                        raise failure.at(locate(["world", *names, word] if names else [GAME, word])) from None
    world.journal.clear()


def _created(world: World, parts: Sequence[Lasting]) -> dict[str, int]:
    """How many things of each kind were created in play, as the ids of the rows tell."""
    created: dict[str, int] = {}
    for kind, id in ((kind, id) for part in parts for kind, rows in part.things.items() for id in rows):
        found = CREATED_ID.fullmatch(id)
        if found and found["kind"] == kind != PLAYER and kind in world.things and not world.by_id(kind, id):
            more = created | {kind: max(created.get(kind, 0), int(found["number"]))}
            created = more if sum(more.values()) <= limits.THINGS else created
    return created


def restored_options(box: Box, options: Values, locate: Locate, forgiving: bool = False) -> dict[str, Value]:
    """The options as a header would give them."""
    found: dict[str, Value] = {}
    for word, data in options.items():
        try:
            setting = find_setting(box, name_key(word))
            if setting is None:
                raise InputError("unknown_setting", "There is no setting `{name}`.", name=word)
            found[setting.attribute.word] = from_data(data, setting.attribute.type, None)
        except InputError as failure:
            if not forgiving:
                raise failure.at(locate(["seating", "options", word])) from None
    return found


def _attribute(world: World, kind: str, word: str) -> Attribute:
    known: Mapping[str, Attribute] = _lasting(world, kind)
    if name_key(word) not in known:
        holder = "The game" if kind == GAME else with_article(kind).capitalize()
        template = "{holder} has no `{name}` that lasts for the campaign."
        advice = did_you_mean(name_key(word), known)
        raise InputError("unknown_attribute", template, holder=holder, name=word, advice=advice)
    return known[name_key(word)]


def _lacks(value: Value) -> bool:
    return value is None or (isinstance(value, tuple) and None in value)
