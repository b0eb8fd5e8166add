"""A campaign at rest: its file and side log read into plain parts, and those parts as a file again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from pydantic import ValidationError

from ...dsl.packets import Packet, packets_in
from ...dsl.sources import Bundle, received
from ...dsl.support import limits
from ...dsl.support.errors import InputError, RiskctlError, Source, Span
from ..box.box import Box
from ..box.box_changes import Finder
from ..box.frozen_sources import Decoder, in_rows, load_frozen, word_for, wrap, wrapped
from ..game.commands import Seat, Seating
from . import toml
from .schema import (
    FORMAT,
    Contents,
    Document,
    Encodings,
    End,
    GameStart,
    Hidden,
    Lasting,
    Logged,
    PastGame,
    SavedSeating,
)

_ROW = 100


class Saved(NamedTuple):
    seats: SavedSeating
    world: Lasting
    history: tuple[PastGame, ...]
    hidden: Hidden
    sources: Mapping[str, Bundle]
    origin: Source | None = None  # The text that it was read from.
    save: str = ""  # The name of that save.

    def locate(self, keys: Sequence[str]) -> Span | None:
        return self.origin and toml.place(self.origin, keys)

    def changed(self, **hidden: object) -> Saved:
        return self._replace(hidden=self.hidden.model_copy(update=hidden))

    @property
    def seating(self) -> Seating:
        seats = tuple(Seat(row.name, row.colour, row.new) for row in self.seats.players)
        options = {name: None if value == {} else value for name, value in self.seats.options.items()}
        return Seating(seats, options, self.hidden.seed)

    def game_start(self) -> GameStart:
        """What the game in progress began with, or what the next one will."""
        hidden = self.hidden
        return GameStart(box=hidden.box, opened=hidden.opened, shown=self.world, hidden=hidden.world)

    def box(self, contents: Contents) -> Box:
        packets: list[Packet] = []
        for name, word in contents.packets.items():
            found = [each for each in packets_in(self.sources[word]) if each.name == name]
            if not found:
                raise InputError(
                    "missing_packet", "A packet of this campaign is missing.", at=self.locate(["encoded"])
                )
            packets += found[:1]
        return Box.of(self.sources[contents.rules], packets, self.sources.get(contents.map or ""))

    def text(self, verify: bool = True) -> tuple[str, str]:
        """The file, and the name of this save."""
        sources = [*map(_encoded_source, self.sources.values())]
        document = Document(
            format=FORMAT,
            seating=self.seats,
            game=self.world.game,
            world=self.world.things,
            history=list(self.history),
            encoded=Encodings(hidden=encoded(wrap(self.hidden.model_dump_json())), sources=sources),
            end=End(save=token_hex(8)),
        )
        text = toml.written(document)
        if not verify:
            return text, document.end.save
        try:
            # A file that would not open again must never take the place of one that does.
            source = received("the new save", text.encode(), limits.CAMPAIGN_BYTES)
            unpacked(toml.validated(toml.tables(source), source), source)
        except InputError as failure:
            raise RiskctlError(
                "cannot_save",
                "The campaign cannot be saved. {cause}",
                cause=failure.problems[0].message,
                advice="What was saved before is untouched.",
            ) from None
        return text, document.end.save


def log_entries(log: bytes) -> list[Logged | None]:
    """None stands for a line that is torn or damaged."""
    decoder = Decoder()

    def entry(line: str) -> Logged | None:
        try:
            return Logged.model_validate_json(decoder.unwrap(line))
        except (ValidationError, InputError):
            return None

    return [*map(entry, log.decode("ascii", errors="replace").split())]


@lru_cache(maxsize=256)
def _encoded_source(bundle: Bundle) -> str:
    return encoded(wrapped(bundle))


def contents_of(box: Box, finder: Finder) -> Contents:
    """Freezes all that is in a box."""
    packets = {name: finder.keep(packet.bundle) for name, packet in box.packets.items()}
    return Contents(rules=finder.keep(box.rules), map=box.map and finder.keep(box.map), packets=packets)


def encoded(wrapped: str) -> str:
    return "".join(f"{row}\n" for row in in_rows(wrapped, _ROW))


def unpacked(document: Document, source: Source) -> Saved:
    decoder, key = Decoder(), "sources"
    try:
        bundles = [load_frozen(text, decoder) for text in document.encoded.sources]
        sources, key = {word_for(bundle): bundle for bundle in bundles}, "hidden"
        hidden = Hidden.model_validate_json(decoder.unwrap(document.encoded.hidden))
        for box in (hidden.first_box, hidden.box):
            if not {box.rules, box.map or box.rules, *box.packets.values()} <= sources.keys():
                raise InputError("missing_source", "A frozen source of this campaign is missing.")
        if len({*hidden.opened} & hidden.box.packets.keys()) != len(hidden.opened):
            raise InputError("missing_packet", "An open packet of this campaign is missing.")
        key = "record"
        for game in document.history:
            # Better to hear of damage now, while the copy is still good, than at an export years later.
            decoder.unwrap(game.record)
    except ValidationError:
        raise InputError(
            "encoded_damaged", "This encoded part is not a campaign's.", at=toml.place(source, [key])
        ) from None
    except InputError as failure:
        raise failure.at(toml.place(source, [key])) from None
    world = Lasting(game=document.game, things=document.world)
    return Saved(document.seating, world, tuple(document.history), hidden, sources, source, document.end.save)


def logged(entry: Logged) -> str:
    return wrap(entry.model_dump_json(exclude_none=True))


def with_log(saved: Saved, log: Sequence[Logged | None], path: Path) -> Saved:
    """A last line that is torn was never acknowledged. The log of another save does not apply."""
    moves, notes, revision = saved.hidden.moves, saved.hidden.notes, saved.hidden.revision
    versions = dict(saved.hidden.versions)
    if moves is None:
        return saved
    moves = list(moves)
    for number, entry in enumerate(log, 1):
        if entry is None:
            if number == len(log):
                break
            advice = (
                "Nothing has been changed. To go on from the move before, delete that line and all after it."
            )
            template = "Line {number} of the side log `{log}` is damaged."
            raise InputError("log_damaged", template, number=number, log=path, advice=advice)
        if entry.save != saved.save:
            return saved
        if entry.keep > len(moves):
            advice = f"Nothing has been changed. To go on from there, delete line {number} and all after it."
            template = "The side log `{log}` lacks a line before line {number}."
            raise InputError("log_has_gap", template, log=path, number=number, advice=advice)
        moves[entry.keep :] = entry.moves
        notes = notes if entry.notes is None else entry.notes
        versions.update([entry.version])
        revision = entry.revision
    return saved.changed(moves=moves, notes=notes, versions=versions, revision=revision)
