"""Finds rule sets and packets by name or by path, and packs them into a box."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ..dsl.packets import Packet, packets_in
from ..dsl.problems import Malformed, did_you_mean
from ..dsl.sources import SHIPPED, SUFFIX, Bundle
from ..dsl.text import fold
from ..dsl.transcript import spell
from .box import Box

DEFAULT_RULES = "legacy"
EXAMPLES = SHIPPED / "examples"
MAIN = f"main{SUFFIX}"


def pack(
    rules: str = DEFAULT_RULES,
    packets: Sequence[str] = ("all",),
    map: str | None = None,
    folder: Path = Path(),
) -> Box:
    """The box that these words ask for. Paths are relative to `folder`."""
    bundle = find_rules(rules, folder)
    found = [packet for word in packets for packet in find_packets(word, bundle, folder)]
    return fill(bundle, found, find_map(map, folder) if map else None)


def fill(rules: Bundle, packets: Sequence[Packet], map: Bundle | None = None) -> Box:
    """Packs a box, and makes sure that all in it is sound."""
    own = own_packets(rules)
    order = {packet.name: index for index, packet in enumerate(own)}
    box = Box.of(rules, sorted(packets, key=lambda packet: order.get(packet.name, len(own))), map)
    for packet in box.packets.values():
        # The tests have checked the shipped packets, and a short transcript should start at once.
        if Path(packet.bundle.folder).parent.parent != SHIPPED:
            box.verify(packet.name)
    box.program()
    return box


def find_rules(word: str, folder: Path = Path()) -> Bundle:
    shipped = {path.parent.name: path for path in (*EXAMPLES.glob(f"*/{MAIN}"), *SHIPPED.glob(f"*/{MAIN}"))}
    path = None if _is_path(word) else shipped.get(fold(word))
    path = path or _file(folder, word) or _file(folder, f"{word}/{MAIN}")
    if path is None:
        advice = f"Give one of {', '.join(sorted(shipped))}, a rule file, or a folder with a `{MAIN}`."
        raise Malformed(f"There is no rule set `{word}`.", None, did_you_mean(fold(word), shipped, advice))
    return Bundle.read(path)


def find_map(word: str, folder: Path = Path()) -> Bundle:
    return Bundle.read(_file(folder, word) or folder / word)


def box_lines(box: Box, folder: Path) -> list[str]:
    """The header lines that ask for this box, for a transcript that lies in `folder`."""

    def word(bundle: Bundle, name: str) -> str:
        path = Path(bundle.folder, bundle.root).resolve()
        if name and SHIPPED.resolve() in path.parents:
            return name
        return spell("./" + Path(os.path.relpath(path, folder.resolve())).as_posix())

    rules = word(box.rules, Path(box.rules.folder).name)
    own = [packet.name for packet in own_packets(box.rules)]
    has_all = bool(own) and all(name in box.packets for name in own)
    firsts = {packet.bundle: packet.name for packet in reversed(box.packets.values())}
    others = [
        word(bundle, name) for bundle, name in reversed(firsts.items()) if not (has_all and name in own)
    ]
    return [
        *([f"rules {rules}"] if rules != DEFAULT_RULES else []),
        *([f"map {word(box.map, '')}"] if box.map else []),
        " ".join(["packets", *(["all"] * has_all + others or ["none"])]),
    ]


def own_packets(rules: Bundle) -> list[Packet]:
    """The packets that come with a rule set. The order of their files is the order in which they open."""
    files = sorted(Path(rules.folder, "packets").glob(f"*{SUFFIX}")) if rules.root == MAIN else []
    return [packet for file in files for packet in packets_in(Bundle.read(file))]


def find_packets(word: str, rules: Bundle, folder: Path = Path()) -> list[Packet]:
    """The packets that one word of a `packets` line stands for."""
    own, key = own_packets(rules), "" if _is_path(word) else fold(word)
    if key in ("all", "none"):
        return own if key == "all" else []
    if found := [packet for packet in own if packet.name == key]:
        return found
    examples = {path.stem: path for path in EXAMPLES.glob(f"*{SUFFIX}")}
    if path := _file(folder, word) or examples.get(key):
        return packets_in(Bundle.read(path))
    beside = [f"./{path.name}" for path in sorted(folder.glob(f"*{SUFFIX}"))]
    known = (
        beside if _is_path(word) else ["all", "none", *(packet.name for packet in own), *examples, *beside]
    )
    advice = did_you_mean(key or word, known, "A path is relative to the transcript.")
    raise Malformed(f"There is no packet `{word}`.", None, advice)


def _is_path(word: str) -> bool:
    return any(mark in word for mark in "/\\.")


def _file(folder: Path, word: str) -> Path | None:
    """The file that a word names, with or without its ending."""
    try:
        paths = [folder / Path(word.replace("\\", "/") + ending).expanduser() for ending in ("", SUFFIX)]
        return next((path for path in paths if path.is_file()), None)
    except (OSError, ValueError, RuntimeError):
        return None
