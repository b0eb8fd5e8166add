"""A quick test of whether two packets could clash, from the names that they use."""

from __future__ import annotations

from functools import lru_cache

from ...dsl.amendments import AmendedRules
from ...dsl.packets import Packet, declared_names, words_of
from ...dsl.support.graphs import reachable
from ...dsl.syntax import nodes as s
from ...dsl.typecheck.checker import check
from ...dsl.typecheck.dependencies import dependencies_of
from ..box.box import Box


def may_meet(box: Box, one: str, other: str) -> bool:
    """Whether two packets could clash at all. Most pairs cannot, and a large box has many."""
    ours, theirs = _Footprint.of(box, one), _Footprint.of(box, other)
    in_a_circle = ours.amends & theirs.leans_on and theirs.amends & ours.leans_on
    return bool(in_a_circle) or ours.disturbs(theirs) or theirs.disturbs(ours)


class _Footprint:
    """That of a packet together with those that it needs."""

    def __init__(self, packets: list[Packet], base: dict[str, set[str]]) -> None:
        declarations = [each for packet in packets for each in packet.outside + packet.inside]
        amendments = [each for each in declarations if isinstance(each, s.Amendment)]
        self.words = {word for packet in packets for word in words_of(packet)}
        self.declares = declared_names(declarations)
        self.amends = {name.text for each in amendments for name in each.path.names}
        self.takes = {name.text for each in amendments if each.form != "on" for name in each.path.names}
        self.stops = "stop" in self.words
        self.waits = not all(packet.opens_at_once for packet in packets)
        self.leans_on = set(reachable(self.words & set(base), lambda name: base.get(name, ())))

    @staticmethod
    @lru_cache(maxsize=256)
    def of(box: Box, name: str) -> _Footprint:
        return _Footprint([box.packets[each] for each in box.way_to(name)], _dependencies(box))

    def disturbs(self, other: _Footprint) -> bool:
        """What it takes away, or skips with `stop`, may be what sets off the other's event."""
        if self.stops and self.amends & other.words:
            return True
        return bool((self.declares | self.takes) & other.words or (self.takes and other.waits))


@lru_cache(maxsize=4)
def _dependencies(box: Box) -> dict[str, set[str]]:
    """For each value, action and attribute of the rule set, the names of those that it is worked out from."""
    graph: dict[str, set[str]] = {}
    for rule in check(AmendedRules(box.base, [], ())).every_rule():
        if rule.result or rule.form == "action":
            needed = {each.name.rpartition(".")[2] for each in dependencies_of(rule)}
            graph.setdefault(rule.name.rpartition(".")[2], set()).update(needed)
    return graph
