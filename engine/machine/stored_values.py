"""Values as a file or a program holds them: plain data, which is checked on its way back in."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import cast

from ...dsl.support import limits
from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.support.text import has_control, name_key
from ...dsl.types import FLAG, NUMBER, TEXT, Type
from .things import Thing, Value
from .world import World


def to_data(value: Value) -> Value:
    """A value as TOML can hold it. That has no `none`, so an empty table stands for it."""
    if isinstance(value, tuple | list):
        return [to_data(item) for item in cast("Sequence[Value]", value)]
    return value.id if isinstance(value, Thing) else {} if value is None else value


def from_data(data: Value, type: Type, world: World | None, forgiving: bool = False) -> Value:
    """With no world, a thing stays its id."""
    if data == {}:
        return None
    if type.depth:
        if not isinstance(data, list | tuple) or len(items := cast("list[Value]", data)) > limits.LIST_LENGTH:
            raise InputError("wrong_type", "This must be {type}.", type=type.spoken)
        if type.pair:
            return _table(items, *type.pair, world, forgiving)
        if forgiving and world and type.item.is_thing:
            items = [item for item in items if isinstance(item, str) and world.by_id(type.name, item)]
        values = [from_data(item, type.item, world, forgiving) for item in items]
        return tuple(values) if world else values
    if type.is_thing and isinstance(data, str):
        return thing_called(world, type.name, data) if world else data
    if type == TEXT and isinstance(data, str):
        if has_control(data) or len(data) > limits.TEXT_LENGTH:
            template = "A text holds at most {limit:,} characters, and no control code."
            raise InputError("bad_text", template, limit=limits.TEXT_LENGTH)
        return data
    if isinstance(data, int) and type == (FLAG if isinstance(data, bool) else NUMBER):
        if abs(data) > limits.NUMBER:
            raise InputError("number_too_large", "A number is at most {limit:,}.", limit=limits.NUMBER)
        return data
    raise InputError("wrong_type", "This must be {type}.", type=type.spoken)


def _table(rows: list[Value], key: Type, entry: Type, world: World | None, forgiving: bool) -> Value:
    table: dict[Value, Value] = {}
    for row in rows:
        match row:
            case [str(id), value]:
                with suppress(InputError) if forgiving else nullcontext():
                    table[from_data(id, key, world)] = from_data(value, entry, world)
            case _:
                raise InputError("wrong_type", "This must be {type}.", type=Type.table(key, entry).spoken)
    return tuple(table.items())


def thing_called(world: World, kind: str, id: str) -> Thing:
    kind = name_key(kind)
    if kind not in world.things:
        raise InputError(
            "unknown_kind", "There is no kind `{name}`.", name=kind, advice=did_you_mean(kind, world.things)
        )
    if thing := world.by_id(kind, id) or world.by_id(kind, name_key(id)) or world.by_name(kind, id):
        return thing
    template = "There is no {kind} `{name}`."
    advice = did_you_mean(name_key(id), world.things[kind])
    raise InputError("unknown_thing", template, kind=kind, name=id, advice=advice)
