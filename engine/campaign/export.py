"""A campaign as a transcript, with the frozen sources either inside it or in files beside it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...dsl.packets import packets_in
from ...dsl.sources import Bundle
from ...dsl.support.errors import InputError
from ...dsl.support.files import check_replaceable, write_output
from ...dsl.support.text import QUOTED, clean, has_control
from ...dsl.transcript import read_lines
from ..box import loading
from ..box.box_changes import shipped_today
from ..box.encoding import Decoder
from ..box.frozen_sources import shipped_name, source_line, word_for
from ..game.record import Seat, Seating
from .move_log import as_source, without_queues
from .save_file import Saved

_TRANSCRIPT = "campaign.game"
_NAME_NO_FILE = ("retire", "rename", "record")
_HEADING = "# An exported riskctl campaign. It spells out every secret."


def header_lines(seating: Seating) -> list[str]:
    """The seed is always written, since the game before may have had another."""
    return list(seating.lines(seating._replace(seed=seating.seed + 1)))


def transcript(saved: Saved) -> str:
    """Sources that are shipped as they were frozen go by name. The others are wrapped up in it."""
    names = _shipped_names(saved)
    lines = [*_box_lines(saved, names), *_games(saved)]
    used = {
        word
        for line in lines
        if line.startswith(("rules", "map", "packets", "campaign"))
        for word in line.split()
    }
    sources = [source_line(bundle) for word, bundle in saved.sources.items() if word in used]
    return "\n".join([_HEADING, *sources, *lines, ""])


def write_out(saved: Saved, folder: Path) -> Path:
    """Writes the transcript and its sources. Only an earlier export's transcript is ever overwritten."""
    files = {folder / name: text.encode() for name, text in _bundled(saved).items()}
    for path, data in files.items():
        check_replaceable(path, _is_an_export, data)
    for path, data in reversed(files.items()):  # The transcript comes last, so it never lacks a source.
        write_output(path, data, _is_an_export)
    return folder / _TRANSCRIPT


def _is_an_export(path: Path, head: bytes) -> bool:
    return path.name == _TRANSCRIPT and head.startswith(_HEADING.encode())


def _bundled(saved: Saved) -> dict[str, str]:
    """The transcript and every source, by paths that lie within one folder."""
    files = {_TRANSCRIPT: "\n".join([_HEADING, *_box_lines(saved, {}), *_games(saved), ""])}
    for bundle in saved.sources.values():
        files |= _files(bundle)
    return files


def _shipped_names(saved: Saved) -> dict[str, str]:
    """For the words of the first box whose files are still shipped as they were: their names."""
    box = saved.hidden.first_box
    rules = shipped_today(saved.sources[box.rules])
    if rules is None or rules.texts != saved.sources[box.rules].texts:
        return {}
    names, own = {box.rules: shipped_name(rules) or box.rules}, loading.own_packets(rules)
    for word in box.packets.values():
        if same := [packet.name for packet in own if packet.bundle.texts == saved.sources[word].texts]:
            names[word] = " ".join(same)
    return names | {" ".join(packet.name for packet in own): "all"}


def _box_lines(saved: Saved, names: dict[str, str]) -> Iterator[str]:
    box = saved.hidden.first_box
    words = list(dict.fromkeys(box.packets.values()))
    packets = " ".join(names.get(word, word) for word in words)
    for own in [key for key, name in names.items() if key and name == "all"]:
        packets = re.sub(rf"^{re.escape(own)}(?= |$)", "all", packets)
    yield f"rules {names.get(box.rules, box.rules)}"
    yield from [f"map {box.map}"] if box.map else []
    yield f"packets {packets or 'none'}"
    # A file may hold packets that never were in the box.
    held = [packet.name for word in words for packet in packets_in(saved.sources[word])]
    if others := [name for name in held if name not in box.packets]:
        yield f"campaign retire {' '.join(others)}"


def _games(saved: Saved) -> Iterator[str]:
    decoder, hidden = Decoder(), saved.hidden
    games = [decoder.unwrap(game.record).split("\n") for game in saved.history]
    if hidden.moves is not None:
        seats = tuple(Seat(row.name, row.colour, row.new) for row in saved.seats.players)
        options = {name: None if value == {} else value for name, value in saved.seats.options.items()}
        header = header_lines(Seating(seats, options, hidden.seed))
        games.append([*hidden.preface, *header, *without_queues(hidden.moves)])
    for number, lines in enumerate(games, 1):
        yield from ["", f"# Game {number}", *(["next game"] if number > 1 else [])]
        yield from _checked(saved, lines)
    yield from _checked(saved, hidden.preface if hidden.moves is None else [])


def _checked(saved: Saved, lines: list[str]) -> list[str]:
    """A record names no file, so a stranger's campaign cannot make `run` read one."""
    if any(map(has_control, lines)):
        raise InputError("control_character", "A record of this campaign holds a control character.")
    for line in read_lines(as_source([clean(line) for line in lines])):
        verb, words = line.verb.key, [word.text for word in line.words]
        named = {"add": words[1:2], "replace": words[1:2], "upgrade": words[1:]}
        files = [] if words and words[0] in _NAME_NO_FILE else named.get(words[0] if words else "", [""])
        is_stray = verb == "campaign" and not set(files) <= saved.sources.keys()
        if is_stray or verb in ("rules", "map", "packets", "refuse"):
            raise InputError(
                "record_names_file",
                "A record of this campaign names a file that it does not hold.",
                at=line.span,
            )
    return lines


def _files(bundle: Bundle) -> dict[str, str]:
    """A bundle laid flat in its folder, with each `use` pointing there."""
    paths = {bundle.root: word_for(bundle)}
    for number, (name, _) in enumerate(bundle.texts):
        # A step with no name of its own takes its file's, so that stays as it is.
        stem = re.sub(r"\W+", "_", PurePosixPath(name).stem)[:100] or "rules"
        path = f"{bundle.folder}/{stem}.rules"
        is_taken = path.casefold() in map(str.casefold, paths.values())
        paths.setdefault(name, f"{bundle.folder}/{number}/{stem}.rules" if is_taken else path)
    files: dict[str, str] = {}
    for name, text in bundle.texts:
        for use, target in sorted(bundle.links(name), key=lambda link: -link[0].span.start):
            if found := re.compile(QUOTED).search(text, use.span.start):
                path = paths.get(target, f"{bundle.folder}/missing/missing.rules")
                way = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{paths[name]}"))
                text = f'{text[: found.start()]}"{way}"{text[found.end() :]}'
        files[paths[name]] = text
    return files
