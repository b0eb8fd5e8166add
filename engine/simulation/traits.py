"""What wins are counted by, besides seats: an attribute of a player, or a value of one player."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.support.text import name_key
from ...dsl.types import Type
from ..box.box import Box
from ..game.game import Game
from ..machine.state import PLAYER
from ..machine.things import Thing, Value, show


def read_traits(box: Box, words: Sequence[str]) -> tuple[str, ...]:
    """The traits that were asked for, and those that are counted without asking, such as a faction."""
    books = [box.book(), *(box.book(box.way_to(name)) for name in box.packets)]
    known = [trait for book in books for trait in _every_trait(book)]
    for word in words:
        if name_key(word) not in known:
            raise InputError(
                "unknown_trait",
                "A player has no attribute or value `{name}`.",
                name=word,
                advice=did_you_mean(name_key(word), known),
            )
    return tuple(dict.fromkeys([*map(name_key, words), *(word for book in books for word in _usual(book))]))


def _every_trait(book: Rulebook) -> list[str]:
    values = [
        rule.name for rule in book.of_form("value") if [each.type for each in rule.locals] == [Type(PLAYER)]
    ]
    return [*book.attributes[PLAYER], *values]


def _usual(book: Rulebook) -> list[str]:
    """Attributes that hold one thing for a whole game. Goals have figures of their own."""
    return [
        word
        for word, attribute in book.attributes[PLAYER].items()
        if attribute.type.is_thing
        and attribute.type.name not in (PLAYER, "colour", book.roles.get("place"))
        and attribute.lifetime in ("game", "campaign")
        and attribute is not book.roles.get("goal")
    ]


def labels(game: Game, player: Thing, trait: str) -> list[str]:
    """What a player's trait is now: each item of a list, and nothing for `none` or a sealed packet's."""
    if attribute := game.book.attribute(PLAYER, trait):
        value = getattr(player, attribute.slot)
    else:
        value = game.value(trait, player) if trait in _every_trait(game.book) else None
    items = cast("tuple[Value, ...]", value) if isinstance(value, tuple) else (value,)
    found = (item.id if isinstance(item, Thing) else show(item) for item in items if item not in (None, ""))
    return list(dict.fromkeys(found))
