"""The settings that an `option` line may name, and what becomes of the options when the box changes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, cast

from ...dsl.rulebook import GAME
from ...dsl.terms import Attribute
from ..machine.things import Value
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
