"""A campaign as a transcript, with the frozen sources either inside it or in files beside it."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...dsl.packets import packets_in
from ...dsl.sources import Bundle
from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.files import check_replaceable, write_output
from ...dsl.support.text import QUOTED, clean, has_control
from ...dsl.transcript import read_lines
from ..box.frozen_sources import source_line, word_for
from ..transcript.statements import concealed
from ..views.redaction import redacted
from .live import LiveCampaign
from .move_log import as_source, record_parts, without_queues
from .save_file import Saved
from .schema import FORMAT

_TRANSCRIPT = "campaign.game"
_NAME_NO_FILE = ("retire", "rename", "record")
HEADING = "# An exported riskctl campaign"
_FIRST_LINE = f"{HEADING}, in format {FORMAT}. `riskctl run` replays it."


def transcript(saved: Saved) -> str:
    """It carries all its sources, so no later change of a shipped rule can break it."""
    lines = [*_box_lines(saved), *_games(saved)]
    used = {
        word
        for line in lines
        if line.startswith(("rules", "map", "packets", "campaign"))
        for word in line.split()
    }
    sources = [source_line(bundle) for word, bundle in saved.sources.items() if word in used]
    return "\n".join([_FIRST_LINE, *sources, *lines, ""])


def write_out(saved: Saved, folder: Path) -> Path:
    """Writes the transcript and its sources. Only an earlier export's transcript is ever overwritten."""
    texts = {_TRANSCRIPT: "\n".join([_FIRST_LINE, *_box_lines(saved), *_games(saved), ""])}
    for bundle in saved.sources.values():
        texts |= _files(bundle)
    files = {folder / name: text.encode() for name, text in texts.items()}
    for path, data in files.items():
        check_replaceable(path, _is_an_export, data)
    for path, data in reversed(files.items()):  # The transcript comes last, so it never lacks a source.
        write_output(path, data, _is_an_export)
    return folder / _TRANSCRIPT


def _is_an_export(path: Path, head: bytes) -> bool:
    return path.name == _TRANSCRIPT and head.startswith(HEADING.encode())


def _box_lines(saved: Saved) -> Iterator[str]:
    box = saved.hidden.first_box
    words = list(dict.fromkeys(box.packets.values()))
    yield f"rules {box.rules}"
    yield from [f"map {box.map}"] if box.map else []
    yield f"packets {' '.join(words) or 'none'}"
    # A file may hold packets that never were in the box.
    held = [packet.name for word in words for packet in packets_in(saved.sources[word])]
    if others := [name for name in held if name not in box.packets]:
        yield f"campaign retire {' '.join(others)}"


def _games(saved: Saved) -> Iterator[str]:
    hidden = saved.hidden
    games = [record_parts(game) for game in saved.history]
    if hidden.moves is not None:
        games.append((hidden.preface, [*saved.seating.lines()], [*without_queues(hidden.moves)]))
    for number, (changes, header, moves) in enumerate(games, 1):
        yield from _checked(saved, changes)
        yield from ["", f"# Game {number}", *(["next game"] if number > 1 else [])]
        lines = _checked(saved, [*header, *moves])
        yield from lines if number <= len(saved.history) else _without_secrets(saved, lines)
    yield from _checked(saved, hidden.preface if hidden.moves is None else [])


def _without_secrets(saved: Saved, lines: list[str]) -> list[str]:
    """The game in progress. Its lines that hold a secret are encoded."""
    try:
        game = LiveCampaign(saved).restore(saved)[0].game
    except RiskctlError:  # Its rules no longer compile, so any line may be a secret.
        game = None
    return [
        line if game and redacted(game, line) == line else concealed(line, number)
        for number, line in enumerate(lines)
    ]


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
            template = "A record of this campaign names a file that it does not hold."
            raise InputError("record_names_file", template, at=line.span)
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
