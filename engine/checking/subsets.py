"""Rules with only some of a box's packets, so that a problem can be traced to the packets that cause it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from ...dsl import terms as t
from ...dsl.amendments import AmendedRules
from ...dsl.packets import Packet, words_of
from ...dsl.rulebook import Rulebook
from ...dsl.sources import Bundle
from ...dsl.support.graphs import reachable
from ...dsl.syntax import nodes as s
from ...dsl.syntax.recovery import words_in
from ...dsl.typecheck.checker import check
from ..box.box import Box


def book_with(
    box: Box, opened: Sequence[str], present: Collection[str], changed: Packet | None = None
) -> Rulebook:
    """Of a packet that is not `present`, only the name is left. A `changed` one replaces its original."""
    packets = {name: each if name in present else _blank(each) for name, each in box.packets.items()}
    packets |= {changed.name: changed} if changed else {}
    return check(AmendedRules(box.base, list(packets.values()), opened))


def _blank(packet: Packet) -> Packet:
    return packet._replace(opens=(), needs=(), outside=(), inside=())


def smallest_box(box: Box, names: Collection[str]) -> Box:
    """With these packets, and all that they or the rule set need or name."""
    kept = reachable([*names, *_named_by(box, None)], lambda name: (*box.way_to(name), *_named_by(box, name)))
    return box.holding([packet for name, packet in box.packets.items() if name in kept])


@lru_cache(maxsize=256)
def _named_by(box: Box, name: str | None) -> set[str]:
    """The packets that one packet names, or with none, the rule set."""
    way = box.way_to(name) if name else ()
    if words_used(box, name).isdisjoint(box.packets.keys() - way):
        return set()
    books = [book_with(box, opened, way) for opened in {way[:-1], way}]
    named = {each for book in books for each in packets_named_in(book)}
    return {*named, *(_repealed_by(box.packets[name]) if name else ())} & box.packets.keys()


def words_used(box: Box, name: str | None) -> set[str]:
    """By one packet, or with none, by the rule set. They are quick to find."""
    return words_of(box.packets[name]) if name else _words_in(box.rules)


@lru_cache(maxsize=4)
def _words_in(rules: Bundle) -> set[str]:
    return {word for _, text in rules.texts for word in words_in(text)}


def _repealed_by(packet: Packet) -> Iterator[str]:
    for line in (*packet.outside, *packet.inside):
        if isinstance(line, s.Amendment) and line.path.prefix == "packet":
            yield line.path.names[0].text


def packets_named_in(book: Rulebook) -> Iterator[str]:
    in_rules = (part for rule in book.every_rule() for part in rule.all_parts)
    in_facts = t.walk([list(told.items()) for told in book.facts.values()])
    for part in chain(in_rules, in_facts):
        if isinstance(part, t.Named) and part.kind == "packet":
            yield part.id
