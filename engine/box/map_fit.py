"""Which packets suit a map other than the rule set's own."""

from __future__ import annotations

from ...dsl.sources import Bundle
from ...dsl.support.errors import Problem
from ...dsl.support.messages import Message
from .box import Box


def fit(box: Box, notices: list[Problem]) -> Box:
    """The box without the packets that are sound on the usual map and not on this one.

    A notice gives no more than the packet's name: the place that it lacks would spoil it.
    """
    ways = {name: box.way_to(name) for name in box.packets}
    misfits = {
        name
        for name, way in ways.items()
        if (found := _problems(box, way, box.map)) and found - _problems(box, way, None)
    }
    left_out = [name for name, way in ways.items() if misfits.intersection(way)]
    for name in left_out:
        notices.append(
            Problem(
                Message(
                    "packet_left_out",
                    "The packet `{name}` is left out: it is made for another map.",
                    name=name,
                ),
                warning=True,
            )
        )
    return box.holding([packet for name, packet in box.packets.items() if name not in left_out])


def _problems(box: Box, way: tuple[str, ...], map: Bundle | None) -> set[tuple[str, str]]:
    """Those of a packet, sealed and open, in a box with only what it needs."""
    alone = Box(box.rules, tuple((name, box.packets[name].bundle) for name in way), map)
    return {problem.key for opened in (way[:-1], way) for problem in alone.book(opened).problems}
