"""The whole rulebook, and what one packet changes in it. The text is Markdown that reads well as it is."""

from __future__ import annotations

import re
import shutil
import textwrap
from collections.abc import Iterator
from pathlib import PurePath

from ...dsl import syntax as s
from ...dsl.citations import source_lines
from ...dsl.errors import Source
from ...dsl.packets import Packet
from ...dsl.text import listing
from .entries import Entry, Part, kind_entry, mark, rule_entry
from .known_rules import KnownRules

_WIDEST = 100
_UNBROKEN = re.compile(r"\[\w+ by \w+\]|`[^`]{,40}`")
_SIGNS = _ADDED, _REMOVED = "+ ", "- "
_LISTS = {
    "Things": ("kind",),
    "Settings": ("setting",),
    "What is kept": ("attribute", "deck"),
    "What always holds": ("always",),
}
_COURSE = {
    "setup": "The set-up goes round the table for {}.",
    "turn": "A turn is {}.",
    "ending": "When the game has ended, the winner has {}.",
}


def rulebook(edition: KnownRules) -> Iterator[str]:
    """A chapter for each rule file, under the comment that heads it, and then one for each open packet."""
    yield from (f"# The rules of {edition.name}", "")
    yield from wrapped(" ".join(_overview(edition)))
    chapters: dict[str, list[Entry]] = {}
    for entry in entries(edition):
        chapters.setdefault(entry.origin or PurePath(entry.span.source.name).name, []).append(entry)
    for name, held in chapters.items():
        if name not in edition.opened:
            yield from ("", f"## {_chapter_title(held[0].span.source)}")
            yield from _chapter(held)
    for name in edition.opened:
        yield from ("", f"## {_packet_title(edition, name)}")
        yield from _envelope(edition.box.packets[name])
        amended = [
            f"`{entry.name.split()[0].partition('(')[0]}`"
            for held in chapters.values()
            for entry in held
            if entry.origin != name
            and f" by {name}]" in "".join([entry.mark, *(part.mark for part in entry.parts)])
        ]
        yield from ("", *wrapped(f"It amends {listing(amended)}, as marked there.")) if amended else ()
        yield from _chapter(chapters.get(name, []))


def changes(edition: KnownRules, packet: str) -> Iterator[str]:
    """What an open packet did to the rules as they stood before it."""
    position = edition.opened.index(packet)
    before, after = (
        {_key(entry): entry for entry in entries(edition.with_open(edition.opened[:count]), in_full=True)}
        for count in (position, position + 1)
    )
    for key, entry in after.items():
        if key not in before:
            yield from ("", f"### {entry.heading}")
            yield from (line for part in entry.parts for line in part_lines(part, _ADDED))
        elif (differences := list(_migrations(before[key].parts, entry.parts))) or entry.mark != before[
            key
        ].mark:
            yield from ("", f"### {entry.heading}", *differences)
    for key, entry in before.items():
        if key not in after:
            yield from ("", f"### {entry._replace(mark=mark('repealed', packet)).heading}")


def packet_page(edition: KnownRules, packet: str) -> Iterator[str]:
    yield f"# {_packet_title(edition, packet)}"
    yield from _envelope(edition.box.packets[packet])
    yield from changes(edition, packet)


def entries(edition: KnownRules, in_full: bool = False) -> list[Entry]:
    """In the order in which they are written, without what only bots use."""
    found = [
        kind_entry(edition, declared.kind.text, declared.span, origin)
        for declared, origin in edition.amended.furniture
        if isinstance(declared, s.Things)
        and declared.new_kind
        and declared.kind.text not in ("phase", "packet")
    ]
    found = [entry for entry in found if entry.parts]
    found += [
        rule_entry(edition, rule, in_full)
        for rule in edition.book.every_rule()
        if rule not in edition.for_bots
    ]
    files = list(dict.fromkeys(declared.span.source.name for declared in edition.box.base))

    def place(entry: Entry) -> tuple[int, str, int]:
        name = entry.span.source.name
        return files.index(name) if name in files else len(files), name, entry.span.start

    return sorted(found, key=place)


def entry_lines(entry: Entry) -> Iterator[str]:
    yield f"### {entry.heading}"
    for part in entry.parts:
        yield from part_lines(part)


def part_lines(part: Part, sign: str = "") -> Iterator[str]:
    first, *nested = part.lines
    label = f"`{part.step}`:" if part.step else ""
    bullet = sign or ("- " if part.step else "")
    yield from wrapped(" ".join(filter(None, (label, first, part.mark))), bullet)
    for line in nested:
        depth = len(line) - len(line.lstrip())
        yield from wrapped(
            line.lstrip(),
            " " * (len(bullet) + depth) + "- " if sign not in _SIGNS else sign + " " * (2 + depth),
        )


def wrapped(text: str, bullet: str = "") -> list[str]:
    width = max(min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST), 40)
    lines = textwrap.wrap(
        _UNBROKEN.sub(lambda found: found[0].replace(" ", "\0"), text),
        width,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def _chapter(held: list[Entry]) -> Iterator[str]:
    """What happens and what is worked out have a heading each. The rest is listed briefly."""
    listed = {form for forms in _LISTS.values() for form in forms}
    yield from _list(held, "Things")
    for entry in sorted(held, key=lambda entry: entry.form == "value"):
        if entry.form not in listed and (entry.parts or entry.mark or entry.form != "event"):
            yield from ("", *entry_lines(entry))
    for title in list(_LISTS)[1:]:
        yield from _list(held, title)


def _list(held: list[Entry], title: str) -> list[str]:
    lines = [line for entry in held if entry.form in _LISTS[title] for line in _item(entry)]
    return ["", f"### {title}", *lines] if lines else []


def _item(entry: Entry) -> Iterator[str]:
    kept = entry.form in _LISTS["What is kept"]
    apart = [part for part in entry.parts if part.step or part.key.startswith("fact")]
    words = [f"{part.lines[0]} {part.mark}".strip() for part in entry.parts if part not in apart]
    heading = [f"`{entry.name}`:", f"{entry.what}." * kept, entry.mark]
    yield from wrapped(" ".join(filter(None, [*heading, *words])), "- ")
    for part in apart:
        yield from part_lines(part, "  - ")


def _overview(edition: KnownRules) -> Iterator[str]:
    for stage, pattern in _COURSE.items():
        phases = [
            f"`{phase.name}`"
            for phase in edition.amended.phases
            if phase.declared.within[0].text == stage and not phase.repealed
        ]
        if phases:
            yield pattern.format(", then ".join(phases))
    yield "A rule's steps run in the order shown. Words in capitals stand for what it is about."
    yield "ACTOR is the player who makes a move, and ÷ rounds down."
    if edition.opened:
        yield f"Open packets: {listing([f'`{name}`' for name in edition.opened])}."
    if edition.sealed:
        yield f"Sealed packets, of which nothing is shown: {edition.sealed}."


def _chapter_title(source: Source) -> str:
    first = source.text.lstrip().partition("\n")[0]
    return first.lstrip("# ").partition(". ")[0].rstrip(".") if first.startswith("#") else "The rules"


def _packet_title(edition: KnownRules, name: str) -> str:
    repealed = mark("repealed", edition.amended.repealed_packets.get(name))
    return f"{edition.box.packets[name].title}: the packet `{name}` {repealed}".strip()


def _envelope(packet: Packet) -> Iterator[str]:
    if packet.text:
        yield from ("", *wrapped(packet.text))
    terms = [f"It needs {listing([f'`{name.text}`' for name in packet.needs])}."] if packet.needs else []
    for opens in packet.opens:
        terms.append(f"{opens.sentence} `{' '.join(map(str.strip, source_lines(opens.span)))}`".strip())
    yield from ("", *(line for each in terms for line in wrapped(each)))


def _key(entry: Entry) -> str:
    return str(entry.span)


def _migrations(before: list[Part], after: list[Part]) -> Iterator[str]:
    old, new = ({part.key: part for part in parts} for parts in (before, after))
    for key, part in old.items():
        if key not in new:
            yield from part_lines(part, _REMOVED)
    for index, part in enumerate(after):
        if part.key == "sentence" or old.get(part.key) == part:
            continue
        if part.key in old:
            yield from part_lines(old[part.key], _REMOVED)
        elif part.step and (following := next((each for each in after[index:] if each.key in old), None)):
            part = part._replace(mark=f"(before `{following.step}`) {part.mark}")
        yield from part_lines(part, _ADDED)
