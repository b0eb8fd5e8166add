"""Which of a campaign's people a name stands for, and what two records of one person add up to."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from string import digits
from typing import cast

from ...dsl.support.text import loose_key, name_key, without_accents
from .things import Thing, Value


def person_called(people: Mapping[str, Thing], name: str) -> Thing | None:
    """By the name that they first sat down with, or else by the one that they have now."""
    key = name_key(name)
    return people.get(key) or _only(each for each in people.values() if name_key(each.name) == key)


def records_to_join(people: Mapping[str, Thing], person: Thing, name: str) -> list[Thing]:
    """Someone who takes a new name, after whoever has that name already."""
    other = person_called({id: each for id, each in people.items() if each is not person}, name)
    return [other, person] if other else [person]


def people_called(
    people: Mapping[str, Thing], names: Sequence[str], newcomers: Collection[str] = ()
) -> list[Thing | None]:
    """Who sits down under each name, or None for someone new. Nobody gets two seats.

    Accents may be left out or added. A name among the `newcomers` matches only its exact id.
    """
    found = [people.get(name_key(name)) for name in names]
    for match in (person_called, _apart_from_accents):
        for seat, name in enumerate(names):
            if found[seat] is None and name not in newcomers:
                found[seat] = match({id: each for id, each in people.items() if each not in found}, name)
    return found


def _apart_from_accents(people: Mapping[str, Thing], name: str) -> Thing | None:
    """`Jose` is `José`. But `Hùng` is not `Hưng`, since both have their accents."""
    key = name_key(name)
    return _only(
        person
        for person in people.values()
        if any(
            without_accents(known) == key or without_accents(key) == known
            for known in (person.id, name_key(person.name))
        )
    )


def _only(people: Iterable[Thing]) -> Thing | None:
    found = list(people)
    return found[0] if len(found) == 1 else None


def similar_name(name: str, known: Iterable[str]) -> str | None:
    """The known name that this one may be a misspelling or a short form of."""
    from rapidfuzz.distance import OSA

    key = loose_key(name)

    def is_similar(other: str) -> bool:
        short, long = sorted((key, other), key=len)
        if key != other and short.rstrip(digits) == long.rstrip(digits):  # Such as `p1` and `p2`.
            return False
        mistakes = 0 if len(long) < 3 else 1 if len(long) < 7 else 2
        return OSA.distance(key, other) <= mistakes or (len(short) >= 3 and long.startswith(short))

    similar = (each for each in known if is_similar(loose_key(each)))
    return min(similar, key=lambda each: OSA.distance(key, loose_key(each)), default=None)


def name_to_show(person: Thing, typed: str) -> str:
    """The name as typed, unless that only leaves out the accents."""
    known = name_key(person.name)
    return person.name if known != name_key(typed) == without_accents(known) else typed


def merged(start: Value, one: Value, other: Value) -> Value:
    """What one person would have, who had earned both values. Where that cannot be told, `one` wins."""
    if start in (one, other):
        return other if one == start else one
    if type(one) is int and type(other) is int:
        return one + other - (start or 0)
    if isinstance(one, tuple) and isinstance(other, tuple):
        ones, others = cast("tuple[Value, ...]", one), cast("tuple[Value, ...]", other)
        both = *ones, *(item for item in others if item not in ones)
        # An item that they started with is gone if either has used it up.
        return tuple(item for item in both if item not in (start or ()) or (item in ones and item in others))
    return cast("Value", one)


def replaced(value: Value, before: Collection[Thing], after: Thing) -> Value:
    """A value with `after` wherever it held one of `before`."""
    if type(value) is tuple:
        return tuple(replaced(item, before, after) for item in cast("tuple[Value, ...]", value))
    return after if isinstance(value, Thing) and value in before else value
