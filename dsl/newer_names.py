"""Lets rules that were written for an earlier release keep a name that riskctl has since come to use.

Where a packet or a rule set declares such a name, the shipped one is renamed, with all its uses.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from . import syntax as s
from .packet_text import declared_names
from .packets import Packet
from .sources import SHIPPED
from .step_order import answers_in

T = TypeVar("T")

PREFIX = "shipped_"
NEWER_BUILT_INS = frozenset({"create", "everyone", "loose", "open", "subsets"})
# All that the prelude and the shipped rule sets have gained since release 0.1, steps included.
NEWER_NAMES = NEWER_BUILT_INS | {
    *("bot_pays", "by_the_book", "deploying_singly", "one_army_at_a_time", "picture_paid", "queue_again"),
    *("for_armies", "for_borders", "for_cards", "for_chances", "for_claims", "for_continents"),
    *("for_income", "for_land", "for_mission", "for_points", "for_time_left", "grip", "occupation"),
    *("outlook", "single_army", "territory_minimum"),
    *("campaign_over", "destroy", "destroyed", "end_campaign", "epilogue", "epilogue_text", "last_game"),
    *("as_recorded", "make_last", "recorded_standings", "unread"),
}


class Renamed(NamedTuple):
    base: list[s.Declaration]  # With the prelude first.
    packets: list[Packet]
    names: set[str]  # Those whose shipped meaning now has the prefix.


class _Declared(NamedTuple):
    """A step does not clash with a rule or a thing of the same name."""

    name: str
    is_step: bool


def make_room(
    prelude: Sequence[s.Declaration], base: Sequence[s.Declaration], packets: Sequence[Packet]
) -> Renamed:
    declarations, packets = [*prelude, *base], list(packets)
    files = {name: Path(name).is_relative_to(SHIPPED) for name in {each.span.source.name for each in base}}
    is_own = [False] * len(prelude) + [not files[each.span.source.name] for each in base]
    by_base = _newer_in(each for each, own in zip(declarations, is_own, strict=True) if own)
    by_packet = {packet.name: _newer_in((*packet.outside, *packet.inside)) for packet in packets}
    if not by_base and not any(by_packet.values()):
        return Renamed(declarations, packets, set())

    shipped = _newer_in(each for each, own in zip(declarations, is_own, strict=True) if not own)
    shipped |= {_Declared(name, False) for name in NEWER_BUILT_INS}
    base_keeps = {each.name for each in by_base & shipped}
    for name in base_keeps:
        declarations = [
            each if own else _renamed(each, name) for each, own in zip(declarations, is_own, strict=True)
        ]
    # A campaign's frozen copy of a shipped rule set counts as its own, and makes room for packets too.
    clashes = {packet: {each.name for each in own & (shipped | by_base)} for packet, own in by_packet.items()}
    packets_keep = set[str]().union(*clashes.values()) - base_keeps
    for name in packets_keep:
        owners = _with_dependants({packet for packet, names in clashes.items() if name in names}, packets)
        declarations = [_renamed(each, name) for each in declarations]
        packets = [each if each.name in owners else _renamed(each, name) for each in packets]
    return Renamed(declarations, packets, base_keeps | packets_keep)


def built_in(name: str) -> str:
    """The name that a built-in had before any renaming."""
    plain = name.removeprefix(PREFIX)
    return plain if plain in NEWER_BUILT_INS else name


def step_names(declarations: Iterable[s.Declaration]) -> Iterator[str]:
    for declared in declarations:
        if isinstance(declared, s.Rule | s.Amendment):
            yield from (line.name.text for line in declared.body if isinstance(line, s.Step) and line.name)
            yield from step_names(answers_in(declared.body))


def _newer_in(declarations: Iterable[s.Declaration]) -> set[_Declared]:
    declarations = list(declarations)
    names = {_Declared(name, False) for name in NEWER_NAMES & declared_names(declarations)}
    return names | {_Declared(name, True) for name in NEWER_NAMES.intersection(step_names(declarations))}


def _with_dependants(names: set[str], packets: Sequence[Packet]) -> set[str]:
    more = {packet.name for packet in packets if any(needed.text in names for needed in packet.needs)}
    return names if more <= names else _with_dependants(names | more, packets)


def _renamed(node: T, name: str) -> T:
    match node:
        case s.Name(text, span):
            return cast("T", s.Name(PREFIX + text, span)) if text == name else node
        case s.Role():
            return cast("T", node._replace(path=_renamed(node.path, name)))
        case tuple():
            whole = cast("Any", node)
            return cast("T", getattr(whole, "_make", tuple)(_renamed(part, name) for part in whole))
        case _:
            return node
