"""The settings that an `option` line may name, and what becomes of the options when the box changes."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from ...dsl.rulebook import GAME
from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.support.text import name_key
from ...dsl.terms import Attribute
from ..machine.stored_values import from_data
from ..machine.things import Value, plain_data
from ..machine.world import World
from .box import Box


class FoundSetting(NamedTuple):
    attribute: Attribute
    opened: tuple[str, ...]  # With these packets open, the rules have it.


def find_setting(box: Box, word: str, opened: tuple[str, ...] = ()) -> FoundSetting | None:
    """A setting of the rules in force, or else of a packet that may still be sealed."""
    for packet in (None, *box.packets):
        way = box.way_to(packet) if packet else opened
        attribute = box.book(way).attribute(GAME, word)
        if attribute and attribute.form == "setting":
            return FoundSetting(attribute, way)
    return None


def setting_called(box: Box, world: World, name: str) -> tuple[Attribute, World]:
    """A setting, and a world in which to read its value."""
    opened = world.book.amended.opened
    if found := find_setting(box, name_key(name), opened):
        return found.attribute, world if found.opened == opened else World(box.program(found.opened))
    known = [word for word, attribute in world.book.attributes[GAME].items() if attribute.form == "setting"]
    advice = did_you_mean(name_key(name), known, f"The settings are: {', '.join(known)}.")
    raise InputError("unknown_setting", "There is no setting `{name}`.", name=name, advice=advice)


def checked_options(box: Box, world: World, options: Mapping[str, Value]) -> dict[str, Value]:
    """Plain data that fits the settings, with each thing by its id."""
    checked: dict[str, Value] = {}
    for name, data in options.items():
        setting, its_world = setting_called(box, world, name)
        try:
            value = None if data is None and setting.may_be_none else from_data(data, setting.type, its_world)
        except InputError as failure:
            raise failure.noting(f"It is the value for `{name}`.") from None
        checked[setting.word] = plain_data(value)
    return checked


def fitting_options(options: Mapping[str, Value], before: Box, box: Box) -> dict[str, Value]:
    """Those that mean in `box` what they meant `before`. A retired packet takes its options with it."""

    def fits(word: str, value: Value) -> bool:
        old, new = find_setting(before, word), find_setting(box, word)
        if not (old and new and old.attribute.type == new.attribute.type):
            return False
        known = box.book(new.opened).things.get(new.attribute.type.name)
        was_known = before.book(old.opened).things.get(old.attribute.type.name, {})
        ids = cast("list[Value]", value) if isinstance(value, list) else [value]
        return known is None or all(id in known for id in ids if isinstance(id, str) and id in was_known)

    return {word: value for word, value in options.items() if fits(word, value)}
