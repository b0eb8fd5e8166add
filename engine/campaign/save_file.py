"""A campaign at rest: its file and side log read into plain parts, and those parts as a file again."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from secrets import token_hex
from typing import NamedTuple

from pydantic import ValidationError

from ...dsl.packets import Packet, packets_in
from ...dsl.sources import Bundle, read, received
from ...dsl.support import limits
from ...dsl.support.errors import InputError, RiskctlError, Source, Span
from ..box.box import Box
from ..box.box_changes import Finder
from ..box.encoding import Decoder, in_rows, wrap
from ..box.frozen_sources import load_frozen, word_for, wrapped
from . import toml
from .disk import Disk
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
    format: int = FORMAT  # That of the text.

    def locate(self, keys: Sequence[str]) -> Span | None:
        return self.origin and toml.place(self.origin, keys)

    def changed(self, **hidden: object) -> Saved:
        return self._replace(hidden=self.hidden.model_copy(update=hidden))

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
            _unpacked(toml.parsed(source := Source("the new save", text)), source)
        except InputError as failure:
            raise RiskctlError(
                "cannot_save",
                "The campaign cannot be saved. {cause}",
                cause=failure.problems[0].message,
                advice="What was saved before is untouched.",
            ) from None
        return text, document.end.save


class Stamp(NamedTuple):
    """Which save a file or a side log belongs to, and who changed it last."""

    save: str
    writer: str
    changes: int


def stamp_of_file(data: bytes) -> Stamp | None:
    """None if it cannot be read as a campaign."""
    try:
        source = received("", data, limits.CAMPAIGN_BYTES)
        saved = _unpacked(toml.parsed(source), source)
    except RiskctlError:
        return None
    return Stamp(saved.save, *[*saved.hidden.versions.items()][-1])


def stamp_of_log(log: bytes) -> Stamp | None:
    """None if it has no whole line."""
    decoder = Decoder()
    for number, line in reversed([*enumerate(_lines_of(log), 1)]):
        if entry := _entry(line, decoder):
            return Stamp(entry.save, *_version(entry, number))
    return None


def _lines_of(log: bytes) -> list[str]:
    return log.decode("ascii", errors="replace").split()


def _entry(line: str, decoder: Decoder) -> Logged | None:
    try:
        return Logged.model_validate_json(decoder.unwrap(line))
    except (ValidationError, InputError):
        return None


def _version(entry: Logged, line_number: int) -> tuple[str, int]:
    """Format 1 has no versions. There, each save counts as a writer."""
    return entry.version or (entry.save, line_number)


@lru_cache(maxsize=256)
def _encoded_source(bundle: Bundle) -> str:
    return encoded(wrapped(bundle))


def contents_of(box: Box, finder: Finder) -> Contents:
    """Freezes all that is in a box."""
    packets = {name: finder.keep(packet.bundle) for name, packet in box.packets.items()}
    return Contents(rules=finder.keep(box.rules), map=box.map and finder.keep(box.map), packets=packets)


def encoded(wrapped: str) -> str:
    return "".join(f"{row}\n" for row in in_rows(wrapped, _ROW))


def load(disk: Disk) -> Saved:
    log = disk.contents(disk.log)  # First, so that a writer who folds it in meanwhile takes no move from us.
    with advising(disk):
        source = read(disk.shown, limits.CAMPAIGN_BYTES)
        saved = _unpacked(toml.parsed(source), source)
    return _with_log(saved, log, disk) if log else saved


@contextmanager
def advising(disk: Disk) -> Generator[None]:
    """Points from a damaged file to its copy, if that is any better."""
    try:
        yield
    except InputError as failure:
        if _has_other_copy(disk):
            failure.noting(
                f"Nothing has been changed. Fix it, or copy the last good save over it: `{disk.copy}`."
            )
        raise


def _has_other_copy(disk: Disk) -> bool:
    try:
        backup = disk.contents(disk.copy)
        return backup != disk.contents(disk.path) and stamp_of_file(backup) is not None
    except RiskctlError:
        return False


def _unpacked(document: Document, source: Source) -> Saved:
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
    saved = Saved(
        document.seating,
        world,
        tuple(document.history),
        hidden,
        sources,
        source,
        document.end.save,
        document.format,
    )
    return saved if hidden.versions else saved.changed(versions={saved.save: 0})


def logged(entry: Logged) -> str:
    return wrap(entry.model_dump_json(exclude_none=True))


def _with_log(saved: Saved, log: bytes, disk: Disk) -> Saved:
    """A last line that is torn was never acknowledged. The log of another save does not apply."""
    moves, notes, decoder = saved.hidden.moves, saved.hidden.notes, Decoder()
    lines, versions = _lines_of(log), dict(saved.hidden.versions)
    if moves is None:
        return saved
    moves = list(moves)
    for number, line in enumerate(lines, 1):
        entry = _entry(line, decoder)
        if entry is None:
            if number == len(lines):
                break
            advice = (
                "Nothing has been changed. To go on from the move before, delete that line and all after it."
            )
            raise InputError(
                "log_damaged",
                "Line {number} of the side log `{log}` is damaged.",
                number=number,
                log=disk.log,
                advice=advice,
            )
        if entry.save != saved.save:
            return saved
        if entry.keep > len(moves):
            advice = f"Nothing has been changed. To go on from there, delete line {number} and all after it."
            raise InputError(
                "log_has_gap",
                "The side log `{log}` lacks a line before line {number}.",
                log=disk.log,
                number=number,
                advice=advice,
            )
        moves[entry.keep :] = entry.moves
        notes = notes if entry.notes is None else entry.notes
        versions.update([_version(entry, number)])
    return saved.changed(moves=moves, notes=notes, versions=versions)
