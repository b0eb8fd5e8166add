"""Turns a request into a job, and finds what is wrong with it before any game is played."""

from collections.abc import Sequence
from typing import NamedTuple

from ...dsl.packets import Packet, packets_in
from ...dsl.rulebook import GAME, Rulebook
from ...dsl.sources import Bundle
from ...dsl.support.errors import InputError
from ...dsl.support.text import name_key
from ...dsl.transcript import Word
from ..box import loading
from ..box.box import Box
from ..box.frozen_sources import freeze
from ..checking.packet_links import choices_in, smallest_box
from ..game.commands import Seat, Seating
from ..game.game import Game
from ..transcript.header import read_options
from .job import Variant


class ComparisonPlan(NamedTuple):
    """The game without a packet, and the game with it."""

    packet: str
    variants: tuple[Variant, Variant]
    new_moves: list[str]

    @property
    def starts_open(self) -> bool:
        return self.packet in self.variants[1].opens


def seats_for(box: Box, players: int) -> tuple[Seat, ...]:
    """Names that nothing in the box has, so that a transcript cannot mistake them."""
    taken, stem = {id for ids in box.book().things.values() for id in ids}, "bot"
    while any(f"{stem}{seat}" in taken for seat in range(1, players + 1)):
        stem += "_"
    return tuple(Seat(f"{stem}{seat}") for seat in range(1, players + 1))


def variant_of(box: Box, options: Sequence[Word]) -> Variant:
    own = {packet.name for packet in loading.own_packets(box.rules)}
    added = tuple(name for name in box.packets if name not in own)
    return Variant(box, read_options(Game(box), options), watched=added)


def check_seating(variant: Variant, seats: tuple[Seat, ...]) -> None:
    """Raises what would fail in every game, such as too many players."""
    Game(variant.box).seat(Seating(seats, variant.options))


def comparison_of(box: Box, word: str, options: Sequence[Word]) -> ComparisonPlan:
    """Tries a packet by its name, or the first of a file's. The rest go into the box with it, sealed."""
    packets = (
        [box.packets[name_key(word)]]
        if name_key(word) in box.packets
        else loading.find_packets(word, box.rules)
    )
    if len({packet.bundle for packet in packets}) != 1:
        raise InputError("one_packet_to_compare", "A comparison takes one packet: a name, or a file.")
    name, names = packets[0].name, {packet.name for packet in packets}
    others = [packet for packet in box.packets.values() if packet.name not in names]
    full = loading.fill(box.rules, [*others, *packets], box.map)
    *needed, _ = way = full.way_to(name)
    kept = [
        packet
        for packet in full.packets.values()
        if packet.name in needed or (packet.name not in names and not names & set(full.way_to(packet.name)))
    ]
    bare = _holding_only(full, kept)
    settings = read_options(Game(full), options)
    known = {word: value for word, value in settings.items() if _has_setting(bare, word)}
    opens = _openable(full, way)
    without = Variant(bare, known, tuple(each for each in opens if each != name))
    new_moves = [move for move in _moves(full.book(way)) if move not in _moves(bare.book(tuple(needed)))]
    with_it = Variant(full, settings, opens, counts_moves=True, watched=(name,))
    return ComparisonPlan(name, (without, with_it), new_moves)


def _holding_only(box: Box, kept: list[Packet]) -> Box:
    """If the remaining rules name another packet, an empty one of that name takes its place."""
    names = {packet.name for packet in kept}
    named = smallest_box(box, names).packets
    return box.holding([each if name in names else _empty_packet(name) for name, each in named.items()])


def _empty_packet(name: str) -> Packet:
    return packets_in(freeze(Bundle("empty.rules", (("empty.rules", f"packet {name}\n"),))))[0]


def _openable(box: Box, way: tuple[str, ...]) -> tuple[str, ...]:
    """As far along the way as packets can open without facts from their events or a choice in play."""
    for index, name in enumerate(way):
        if name in choices_in(box).destroyed or box.book(way[: index + 1]).facts_needed(name):
            return way[:index]
    return way


def _has_setting(box: Box, word: str) -> bool:
    ways = [(), *(box.way_to(name) for name in box.packets)]
    return any(box.book(way).attribute(GAME, word) for way in ways)


def _moves(book: Rulebook) -> list[str]:
    rules = [*book.of_form("action"), *book.answers]
    return list(dict.fromkeys(rule.name for rule in rules if not rule.repealed and not rule.is_default))
