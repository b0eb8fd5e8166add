"""The types of the language: numbers, flags, texts, things of a kind, and lists of any of them."""

from __future__ import annotations

from typing import NamedTuple

from .support.text import with_article


class Type(NamedTuple):
    """`name` is `number`, `flag`, `text` or a kind; `depth` counts the lists around it."""

    name: str
    depth: int = 0
    pair: tuple[Type, Type] | None = None  # Of a table: the types of its keys and of its entries.

    @staticmethod
    def table(key: Type, entry: Type) -> Type:
        """An entry for each thing of a kind. It is stored as a list of the pairs that have been written."""
        return Type("[table]", 2, (key, entry))

    def __str__(self) -> str:
        if self.pair:
            return f"{self.pair[1]} for each {self.pair[0]}"
        return "list of " * self.depth + self.name

    @property
    def spoken(self) -> str:
        if self.name == NOTHING.name:
            return "an empty list" if self.depth else "none"
        return {FLAG: "true or false", TEXT: "text"}.get(self) or with_article(str(self))

    @property
    def item(self) -> Type:
        return Type(self.name, max(self.depth - 1, 0))

    @property
    def entry(self) -> Type:
        """What one write stores: an entry of a table, or else the whole value."""
        return self.pair[1] if self.pair else self

    @property
    def listed(self) -> Type:
        return Type(self.name, self.depth + 1)

    @property
    def is_list(self) -> bool:
        return self.depth > 0 and not self.pair

    @property
    def is_thing(self) -> bool:
        return self.depth == 0 and self.name not in PLAIN

    @property
    def is_unknown(self) -> bool:
        return self.name == UNKNOWN.name

    def fits(self, wanted: Type) -> bool:
        """Whether a value of this type may stand where `wanted` is asked for."""
        if self == wanted or self.is_unknown or wanted.is_unknown:
            return True
        if self.name != NOTHING.name:
            return False
        return wanted.is_thing if self.depth == 0 else wanted.depth >= self.depth


NUMBER, FLAG, TEXT = Type("number"), Type("flag"), Type("text")
PLAYER = Type("player")
NOTHING = Type("none")
# The type of what already has an error, so that one mistake is reported once.
UNKNOWN = Type("?")
PLAIN = (NUMBER.name, FLAG.name, TEXT.name)


def blank(type: Type) -> object:
    """What something holds when nothing else is said."""
    return () if type.depth else {NUMBER: 0, FLAG: False, TEXT: ""}.get(type)
