"""Finds rule sets and packets by name or by path, and packs them into a box."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...dsl import maps
from ...dsl.amendments import prelude
from ...dsl.packets import Packet, declared_names, packets_in
from ...dsl.sources import SHIPPED, SUFFIX, Bundle, is_file, path_from, read
from ...dsl.support import limits
from ...dsl.support.errors import InputError, Problem, did_you_mean
from ...dsl.support.messages import Message, Sentence
from ...dsl.support.text import name_key
from ...dsl.syntax import nodes as s
from ...dsl.syntax.parser import parse
from ...dsl.syntax.recovery import missing_name
from ...dsl.transcript import Word, paths, spell
from .box import Box, fit_to_map
from .frozen_sources import freeze, installed_boxes, is_in_a_known_box, shipped_name, source_line, word_for
from .name_clashes import make_room
from .wrapping import hiding_errors, unwrap_packets

DEFAULT_RULES = "legacy"
EXAMPLES = SHIPPED / "examples"
MAIN = f"main{SUFFIX}"
OTHER_BOX = "other_box"  # The code of a hint.
RELATIVE_PATHS = Sentence("A path is relative to the transcript.")


def pack(
    rules: str = DEFAULT_RULES,
    packets: Sequence[str] = ("all",),
    map: str | None = None,
    folder: Path = Path(),
    notices: list[Problem] | None = None,
) -> Box:
    """The box that these words ask for. Paths are relative to `folder`."""
    bundle = find_rules(rules, folder)
    found = [packet for word in packets for packet in find_packets(word, bundle, folder)]
    return fill(bundle, found, find_map(map, folder, notices) if map else None, notices)


def fill(
    rules: Bundle, packets: Sequence[Packet], map: Bundle | None = None, notices: list[Problem] | None = None
) -> Box:
    """Packs a box, and makes sure that all in it is sound. What the map leaves out goes to `notices`."""
    own, packets = own_packets(rules), with_needed(packets, rules)
    order = {packet.name: index for index, packet in enumerate(own)}
    with hiding_errors(packet.bundle for packet in packets):
        box = Box.of(rules, sorted(packets, key=lambda packet: order.get(packet.name, len(own))), map)
    if map:
        if not any(use.is_map for name, _ in rules.texts for use, _ in rules.links(name)):
            raise InputError(
                "no_map_line", "These rules have no `map` line, so they cannot be played on another map."
            )
        box.holding([]).program()  # A broken map must not pass for one that no packet suits.
        box = fit_to_map(box, [] if notices is None else notices)
    for packet in box.packets.values():
        # The tests have checked the shipped packets, and a short transcript should start at once.
        if Path(packet.bundle.folder).parent.parent != SHIPPED:
            with hiding_errors([packet.bundle]):
                try:
                    box.verify(packet.name)
                except InputError as failure:
                    raise InputError.of([with_other_box(each, rules) for each in failure.problems]) from None
    box.program()
    return box


def with_needed(packets: Sequence[Packet], rules: Bundle) -> list[Packet]:
    """With the examples and the rule set's own packets that these need, each before what needs it."""
    named, found = {packet.name for packet in packets}, list[Packet]()
    for packet in packets:
        for needed in (name.text for name in packet.needs if name.text not in named):
            with suppress(InputError):  # It is reported as missing from the box.
                more = [each for each in find_packets(needed, rules, EXAMPLES) if each.name not in named]
                named |= {each.name for each in more}
                found += with_needed(more, rules)
        found.append(packet)
    return found


def with_other_box(problem: Problem, rules: Bundle) -> Problem:
    """Adds a hint if the problem is an unknown name that another box has."""
    word = problem.message.arguments.get("needed") or missing_name(problem)
    for label in (each for each in known_boxes() if each.name != shipped_name(rules)) if word else ():
        with suppress(InputError):
            other = find_rules(label.name)
            names = declared_names(other.module().declarations) | {each.name for each in own_packets(other)}
            if word in names and word not in declared_names(rules.module().declarations):
                template = "Another box has `{word}`. If this is for that one, add `--rules {name}`."
                hint = Message(OTHER_BOX, template, word=word, name=label.name)
                return problem._replace(notes=(hint, *problem.notes))
    return problem


def _mains(folder: Path) -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(folder.glob(f"[a-z]*/{MAIN}"))}


def shipped_rule_sets() -> dict[str, Path]:
    return _mains(SHIPPED) | _mains(EXAMPLES)


def rule_sets() -> dict[str, Path]:
    """The main files by name. An installed box never takes the place of a shipped one."""
    return shipped_rule_sets() | _mains(installed_boxes()) | shipped_rule_sets()


def find_rules(word: str, folder: Path = Path()) -> Bundle:
    key, known = "" if _is_path(word) else name_key(word), rule_sets()
    # An author's own folder comes before the copy that they have installed.
    path = shipped_rule_sets().get(key) or _file(folder, word) or _file(folder, f"{word}/{MAIN}")
    path = path or known.get(key)
    if path is None:
        advice = f"Give one of {', '.join(sorted(known))}, a rule file, or a folder with a `{MAIN}`."
        raise InputError(
            "unknown_rule_set",
            "There is no rule set `{name}`.",
            name=word,
            advice=did_you_mean(name_key(word), known, advice),
        )
    return Bundle.read(path)


def find_map(word: str, folder: Path = Path(), notices: list[Problem] | None = None) -> Bundle:
    """A map in any form. A community map becomes rule text here, so that it freezes like any other."""
    path = _file(folder, word) or _file(folder, word + maps.SUFFIX) or folder / word
    source = read(path, limits.RULE_FILE_BYTES)
    if not maps.is_community_map(source):
        return Bundle.read(path)
    board = maps.read_map(source)
    if notices is not None:
        notices += board.warnings
    return Bundle(path.name, ((path.name, converted(board, path.name)),), str(path.parent))


def converted(board: maps.CommunityMap, origin: str) -> str:
    """A community map in the rule language, with no id that means something else in the shipped rules."""
    nowhere = Bundle("", (("", ""),))
    modules = [Bundle.read(path).module(nowhere).declarations for path in sorted(SHIPPED.glob(f"*/{MAIN}"))]
    things = [each for each in chain(prelude(), *modules) if isinstance(each, s.Things)]
    taken = {name.text for each in things for name in chain([each.kind], *(row.names for row in each.rows))}
    text = maps.as_rules(board, origin, taken)
    if len(text.encode()) > limits.RULE_FILE_BYTES:
        template = "As rules, `{origin}` is larger than the limit of {limit:,} bytes."
        raise InputError("file_too_large", template, origin=origin, limit=limits.RULE_FILE_BYTES)
    return text


def box_lines(box: Box, folder: Path | None) -> list[str]:
    """The header lines that ask for this box, for a transcript that lies in `folder`, or anywhere."""

    def word(bundle: Bundle, name: str) -> str:
        path = Path(bundle.folder, bundle.root).resolve()
        if name and is_in_a_known_box(path):
            return name
        if folder is None:
            return spell(path.as_posix())
        return spell(path_from(folder, path))

    rules = word(box.rules, Path(box.rules.folder).name)
    own = [packet.name for packet in own_packets(box.rules)]
    frozen = {name: each.bundle for name, each in box.packets.items() if freeze(each.bundle) is each.bundle}
    on_disk = {name: each.bundle for name, each in box.packets.items() if name not in frozen}
    has_all = bool(own) and all(name in on_disk for name in own)
    firsts = {bundle: name for name, bundle in reversed(on_disk.items())}
    words = ["all"] if has_all else []
    words += [
        word(bundle, name) for bundle, name in reversed(firsts.items()) if not (has_all and name in own)
    ]
    # A file comes into the box whole.
    brought = [packet.name for bundle in firsts for packet in packets_in(bundle)]
    unwanted = [name for name in brought if name not in box.packets]
    return [
        *map(source_line, dict.fromkeys(frozen.values())),
        *([f"rules {rules}"] if rules != DEFAULT_RULES else []),
        *([f"map {word(box.map, '')}"] if box.map else []),
        f"packets {' '.join(words) or 'none'}",
        *([f"campaign retire {' '.join(unwanted)}"] if unwanted else []),
        *(
            f"campaign {'replace' if name in brought else 'add'} {word_for(bundle)} {name}"
            for name, bundle in frozen.items()
        ),
    ]


def own_packets(rules: Bundle) -> list[Packet]:
    """The packets that come with a rule set. The order of their files is the order in which they open."""
    files = sorted(Path(rules.folder, "packets").glob(f"*{SUFFIX}")) if rules.root == MAIN else []
    return [packet for file in files for packet in packets_in(Bundle.read(file))]


def find_packets(word: str, rules: Bundle, folder: Path = Path()) -> list[Packet]:
    """The packets that one word of a `packets` line stands for."""
    own, key = own_packets(rules), "" if _is_path(word) else name_key(word)
    if key in ("all", "none"):
        return own if key == "all" else []
    if found := [packet for packet in own if packet.name == key]:
        return found
    examples = {path.stem: path for path in EXAMPLES.glob(f"*{SUFFIX}")}
    if path := _file(folder, word) or examples.get(key):
        if not (bundle := _unwrapped(path)):
            return packets_in(Bundle.read(path))
        with hiding_errors([bundle]):
            return packets_in(make_room([rules], [bundle]).bundles[bundle])
    beside = [f"./{path.name}" for path in sorted(folder.glob(f"*{SUFFIX}"))]
    known = (
        beside if _is_path(word) else ["all", "none", *(packet.name for packet in own), *examples, *beside]
    )
    advice = did_you_mean(key or word, known, RELATIVE_PATHS)
    raise InputError("unknown_packet", "There is no packet `{name}`.", name=word, advice=advice)


def wrapped_among(words: Sequence[Word], folder: Path | None) -> list[Bundle]:
    """The wrapped packets that the words of a line name."""
    files = [_file(folder, word.text) for word in paths(words)] if folder else []
    return [bundle for file in files if file and (bundle := _unwrapped(file))]


def _unwrapped(path: Path) -> Bundle | None:
    return unwrap_packets(read(path, limits.RULE_FILE_BYTES))


def _is_path(word: str) -> bool:
    return any(mark in word for mark in "/\\.")


def _file(folder: Path, word: str) -> Path | None:
    """The file that a word names, with or without its ending."""
    try:
        files = [folder / Path(word.replace("\\", "/") + ending).expanduser() for ending in ("", SUFFIX)]
        return next(filter(is_file, files), None)
    except (OSError, ValueError, RuntimeError):
        return None


class BoxLabel(NamedTuple):
    name: str  # The word for `--rules`.
    title: str
    description: str
    length: str
    version: str
    author: str
    is_installed: bool


def label_of(main: Path) -> BoxLabel | None:
    """None if the file has no `box` line."""
    lids = (each for each in parse(str(main), read(main).text).declarations if isinstance(each, s.Lid))
    if not (lid := next(lids, None)):
        return None
    is_installed = main.parent.parent == installed_boxes()
    return BoxLabel(
        main.parent.name, lid.title, lid.sentence, lid.length, lid.version, lid.author, is_installed
    )


def known_boxes() -> list[BoxLabel]:
    """The default, the other shipped ones, and then the installed ones."""
    labels: list[BoxLabel | None] = []
    for main in rule_sets().values():
        with suppress(InputError):
            labels.append(label_of(main))
    return sorted(filter(None, labels), key=lambda label: label.name != DEFAULT_RULES)


class HouseRule(NamedTuple):
    name: str
    title: str
    story: str
    boxes: list[str]  # The shipped ones that it fits.


def shipped_house_rules() -> list[HouseRule]:
    """The examples that are in force from the start, so that showing them spoils nothing."""
    misfits: dict[str, list[str]] = tomllib.loads(read(EXAMPLES / "misfits.toml").text)
    files = {path.stem: packets_in(Bundle.read(path)) for path in sorted(EXAMPLES.glob(f"*{SUFFIX}"))}
    return [
        HouseRule(
            name, packets[0].title, packets[0].text, [box for box in misfits if name not in misfits[box]]
        )
        for name, packets in files.items()
        if all(each.opens_at_once for each in packets)
    ]
