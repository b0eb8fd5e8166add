"""The things of a game, and how a value is written for people."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeAlias, cast

from ...dsl.support import limits
from ...dsl.support.text import title
from ...dsl.terms import Attribute

# A number, flag, text, thing, none or tuple of them. The rule language's checker has the types.
Value: TypeAlias = Any

# Makes a named tuple from a tuple, three times faster than its class does. For what every move makes.
make: Callable[..., Any] = tuple.__new__  # pyright: ignore[reportUnknownVariableType, reportUnknownMemberType]


class Thing:
    """A place, a card, a player: anything of a kind. Its attributes are stored under their slots."""

    kind: ClassVar[str]

    def __init__(self, id: str, index: int) -> None:
        self.id = id
        self.index = index
        self.name = title(id)
        self.aliases: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<{self.kind} {self.id}>"

    def __reduce__(self) -> tuple[object, ...]:
        """A pickled snapshot needs only to tell which thing is meant."""
        return _bare_thing, (self.kind, self.id)


def _bare_thing(kind: str, id: str) -> Thing:
    return kind_of_thing(kind)(id, 0)


@cache
def kind_of_thing(kind: str, slots: tuple[str, ...] = ()) -> type[Thing]:
    """A class for each kind, since Python finds attributes fastest among objects of one shape.

    Those among its `slots` are faster still, but `vars` does not list them.
    """
    return type("Thing", (Thing,), {"kind": kind, "__slots__": slots})


def show(value: Value, room: int = limits.TEXT_LENGTH) -> str:
    """A value within a sentence. A list stops once it has filled the `room`."""
    if isinstance(value, Thing):
        return value.name
    if isinstance(value, tuple):
        items = cast("tuple[Value, ...]", value)
        return show_all(items, " " if items and type(items[0]) is int else ", ", room) or "nothing"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def show_all(values: tuple[Value, ...], between: str, room: int = limits.TEXT_LENGTH) -> str:
    shown: list[str] = []
    for value in values:
        if room + len(between) < 0:
            break
        shown.append(show(value, room))
        room -= len(shown[-1]) + len(between)
    return between.join(shown)


def entries(attribute: Attribute, table: Value) -> tuple[str, ...]:
    """Those of a table that differ from their start, each after its key."""
    changed = ((key, each) for key, each in table if each != attribute.first_entry)
    return tuple(key.name if each is True else f"{key.name}: {show(each)}" for key, each in changed)


def shortened(text: str) -> str:
    return text if len(text) <= limits.TEXT_LENGTH else text[: limits.TEXT_LENGTH - 1] + "…"


class Shown(str):
    """A thing or a list as it read at one moment. It keeps its `value`, so that it can be translated."""

    value: Value


def shown(value: Value, room: int = limits.TEXT_LENGTH) -> str | int:
    """A value as an argument of a sentence. A later change of name does not alter it."""
    if isinstance(value, str) or type(value) is int:
        return value
    text = Shown(show(value, room))
    text.value = value
    return text


def plain_data(value: Value) -> Value:
    """A value as JSON holds it: a thing is its id."""
    if isinstance(value, tuple):
        return [plain_data(item) for item in cast("tuple[Value, ...]", value)]
    return value.id if isinstance(value, Thing) else value
