"""Nobody can edit a frozen or wrapped source. So a name of its own that riskctl has too is changed."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from ...dsl.amendments import prelude
from ...dsl.packets import declared_names, packets_in
from ...dsl.sources import Bundle
from ...dsl.support.errors import InputError
from ...dsl.syntax import nodes as s
from ...dsl.syntax.parser import parse
from .box import Box
from .frozen_sources import shipped_name

PREFIX = "own_"
# Since the first release.
_NEWER_BUILT_INS = {"create", "draw_top", "everyone", "loose", "open", "paths", "shuffled", "subsets"}
_CLASHES = ("already_declared", "repeated_step")


class Renamed(NamedTuple):
    bundles: dict[Bundle, Bundle]  # Each that was given, as it is now.
    names: set[str]  # Those that now have the prefix.


def make_room(rule_sets: Sequence[Bundle], packets: Sequence[Bundle], map: Bundle | None = None) -> Renamed:
    """A rule set's name changes in all its packets, and a packet's in those that need it."""
    now, names = {each: each for each in (*rule_sets, *packets)}, set[str]()
    for rules in rule_sets:
        for bundle in (rules, *packets):
            own = [] if bundle is rules else [now[bundle]]
            for name in _clashes(now[rules], own, [now[each] for each in packets], map):
                names.add(name)
                for each in (rules, *packets) if bundle is rules else _with_dependants(bundle, packets):
                    now[each] = _renamed(now[each], name, shipped_too=_is_shipped_name(now[bundle], name))
    return Renamed(now, names)


def _clashes(rules: Bundle, own: list[Bundle], others: Sequence[Bundle], map: Bundle | None) -> set[str]:
    """Those of one file of packets, or with none, those of the rules."""
    bundle = own[0] if own else rules
    declarations = bundle.module().declarations
    declared = _declared(declarations)
    # A value may hide a built-in function, which would then be lost to the shipped rules too.
    hiding = {each.name.text for each in declarations if isinstance(each, s.Rule) and not each.holder}
    found = hiding & _NEWER_BUILT_INS
    if shipped_name(bundle) and not declared & _declared(prelude()):
        return found
    with suppress(InputError):  # A source that is broken in another way is reported where it is used.
        held = {packet.name: packet for each in (*others, *own) for packet in packets_in(each)}
        whole = Box.of(rules, [*held.values()], map)
        for name in [packet.name for each in own for packet in packets_in(each)] or [None]:
            way = whole.way_to(name) if name else ()
            problems = whole.holding([held[each] for each in way]).book(way).problems
            found |= {_name_in(each.message.arguments) for each in problems if each.code in _CLASHES}
    return found & declared


def _name_in(arguments: Mapping[str, object]) -> str:
    name = next(arguments[hole] for hole in ("step", "name", "rule", "kind") if hole in arguments)
    return str(name).rpartition(".")[2]


def _declared(declarations: Sequence[s.Declaration]) -> set[str]:
    steps = {step.name.text for step in _parts(declarations) if isinstance(step, s.Step) and step.name}
    outside = [each for packet in declarations if isinstance(packet, s.Packet) for each in packet.outside]
    return declared_names([*declarations, *outside]) | steps


def _is_shipped_name(bundle: Bundle, name: str) -> bool:
    """Whether only shipped files of a bundle declare it."""
    files = (parse(file, text).declarations for file, text in bundle.texts if not _is_shipped(bundle, file))
    return not any(name in _declared(each) for each in files)


def _is_shipped(bundle: Bundle, file: str) -> bool:
    return file.startswith("riskctl:/") or shipped_name(bundle) is not None


def _with_dependants(bundle: Bundle, packets: Sequence[Bundle]) -> list[Bundle]:
    found = [bundle]
    for needed in found:
        names = {packet.name for packet in packets_in(needed)}
        found += [
            each
            for each in packets
            if each not in found and any(need.text in names for p in packets_in(each) for need in p.needs)
        ]
    return found


def _renamed(bundle: Bundle, name: str, shipped_too: bool) -> Bundle:
    def in_file(file: str, text: str) -> str:
        if _is_shipped(bundle, file) and not shipped_too:
            return text
        parts = list(_parts(parse(file, text).declarations))
        roles = {each.name.span.start for each in parts if isinstance(each, s.Role)}
        starts = {each.span.start for each in parts if isinstance(each, s.Name) and each.text == name}
        for start in sorted(starts - roles, reverse=True):
            text = f"{text[:start]}{PREFIX}{text[start:]}"
        return text

    def in_hole(hole: re.Match[str]) -> str:
        return re.sub(rf"\b{re.escape(name)}\b", PREFIX + name, hole[0])

    return bundle._replace(
        texts=tuple((file, in_file(file, text)) for file, text in bundle.texts),
        catalogues=tuple((code, re.sub(r"\{[^{}]*\}", in_hole, text)) for code, text in bundle.catalogues),
    )


def _parts(node: object) -> Iterator[object]:
    yield node
    if isinstance(node, tuple):
        for part in cast("Iterable[object]", node):
            yield from _parts(part)
