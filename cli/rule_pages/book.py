"""The whole rulebook, and what one packet changes in it. The text is Markdown that reads well as it is."""

from __future__ import annotations

import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from ...dsl.packets import Packet
from ...dsl.support.messages import Sentence, joined
from ...dsl.syntax import nodes as s
from ...dsl.terms import Rule
from ...engine.views.citations import source_lines
from ..locale.language import ENGLISH, current, tr
from .entries import Entry, Part, kind_entry, mark, rule_entry
from .known_rules import KnownRules
from .today import sections_of_today
from .wording import Template, all_of, authored, chapter_title, in_turn

_WIDEST = 100
_UNBROKEN = re.compile(r"\[\w+ \w+ \w+\]|`[^`]{,40}`")
_SIGNS = _ADDED, _REMOVED = "+ ", "- "
_KEPT = ("attribute", "deck")
_LISTS = (
    (Sentence("Things"), ("kind",)),
    (Sentence("Settings"), ("setting",)),
    (Sentence("What is kept"), _KEPT),
    (Sentence("What always holds"), ("always",)),
)
_STAGES = {
    "setup": Template("The set-up goes round the table for {phases}."),
    "turn": Template("A turn is {phases}."),
    "ending": Template("When the game has ended, the winner has {phases}."),
}


class Paragraph(NamedTuple):
    """Text that is not yet wrapped. Its `bullet` may be a heading's `#`."""

    text: str = ""
    bullet: str = ""


_GAP = Paragraph()


def lines_of(paragraphs: Iterable[Paragraph]) -> Iterator[str]:
    """The one place where the rulebook's sentences become lines of text."""
    for text, bullet in paragraphs:
        words = tr(text)
        yield from wrapped(words, bullet) if words and not bullet.startswith("#") else [bullet + words]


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


def rulebook(rules: KnownRules) -> Iterator[str]:
    return lines_of(_rulebook(rules))


def packet_page(rules: KnownRules, packet: str) -> Iterator[str]:
    title = Paragraph(_packet_title(rules, packet), "# ")
    return lines_of([title, *_packet_text(rules.box.packets[packet]), *_changes(rules, packet)])


def entry_lines(entry: Entry) -> Iterator[str]:
    return lines_of(_entry(entry))


def entries(rules: KnownRules, in_full: bool = False) -> list[Entry]:
    """In the order in which they are written, without what only bots use."""
    found = [
        kind_entry(rules, declared.kind.text, declared.span, origin)
        for declared, origin in rules.amended.contents
        if isinstance(declared, s.Things)
        and declared.new_kind
        and declared.kind.text not in ("phase", "packet")
    ]
    found = [entry for entry in found if entry.parts]
    found += [
        rule_entry(rules, rule, in_full) for rule in rules.book.every_rule() if rule not in rules.for_bots
    ]
    files = list(dict.fromkeys(declared.span.source.name for declared in rules.box.base))

    def place(entry: Entry) -> tuple[int, str, int]:
        name = entry.span.source.name
        return files.index(name) if name in files else len(files), name, entry.span.start

    return sorted(found, key=place)


def _rulebook(rules: KnownRules) -> Iterator[Paragraph]:
    """The world today, a chapter for each rule file and each open packet, and then the small print."""
    yield from (Paragraph(Sentence("The rules of {name}", name=rules.name), "# "), _GAP)
    yield Paragraph(joined(_overview(rules)))
    for section in sections_of_today(rules) if rules.game else ():
        yield from (
            _GAP,
            Paragraph(section.title, "## "),
            *(Paragraph(item.whole, "- ") for item in section.items),
        )
    every = entries(rules)
    terms = {rule.span for rule in rules.book.every_rule() if _is_small_print(rules, rule)}
    chapters: dict[str, list[Entry]] = {}
    for entry in every:
        if entry.span not in terms:
            chapters.setdefault(entry.origin or PurePath(entry.span.source.name).name, []).append(entry)
    for name, held in chapters.items():
        if name not in rules.opened:
            title = chapter_title(held[0].span.source) or Sentence("The rules")
            yield from (_GAP, Paragraph(title, "## "), *_chapter(held))
    for name in rules.opened:
        yield from (
            _GAP,
            Paragraph(_packet_title(rules, name), "## "),
            *_packet_text(rules.box.packets[name]),
        )
        changed = [entry for entry in every if entry.origin != name and entry.is_changed_by(name)]
        if amended := all_of([f"`{entry.name.split()[0].partition('(')[0]}`" for entry in changed]):
            yield from (_GAP, Paragraph(Sentence("It amends {rules}, as marked there.", rules=amended)))
        yield from _chapter(chapters.get(name, []))
    yield from (_GAP, Paragraph(Sentence("The terms that these rules use"), "## "), _GAP)
    yield Paragraph(
        Sentence(
            "A rule's steps run in the order shown. Words in capitals stand for what it is about. "
            "ACTOR is the player who makes a move, and ÷ rounds down."
        )
    )
    yield from _chapter([entry for entry in every if entry.span in terms])


def _is_small_print(rules: KnownRules, rule: Rule) -> bool:
    """What the base rules define for their own use, and a player seldom needs."""
    if rule.origin:
        return False
    if rule.form == "value":
        return not (rule.steps or rules.settings_in(rule.start) or rules.amendments(rule))
    return rule.form in (*_KEPT, "always")


def _changes(rules: KnownRules, packet: str) -> Iterator[Paragraph]:
    """What an open packet did to the rules as they stood before it."""
    position = rules.opened.index(packet)
    before, after = (
        {str(entry.span): entry for entry in entries(rules.with_open(rules.opened[:count]), in_full=True)}
        for count in (position, position + 1)
    )
    for key, entry in after.items():
        heading = (_GAP, Paragraph(entry.heading, "### "))
        if key not in before:
            yield from (*heading, *(line for part in entry.parts for line in _part(part, _ADDED)))
            continue
        differences = list(_differences(before[key].parts, entry.parts))
        if differences or entry.marks != before[key].marks:
            yield from (*heading, *differences)
    for key, entry in before.items():
        if key not in after:
            yield from (_GAP, Paragraph(entry._replace(marks=mark("repealed", packet)).heading, "### "))


def _differences(before: list[Part], after: list[Part]) -> Iterator[Paragraph]:
    old, new = ({part.key: part for part in parts} for parts in (before, after))
    for key, part in old.items():
        if key not in new:
            yield from _part(part, _REMOVED)
    for index, part in enumerate(after):
        if part.key == "sentence" or old.get(part.key) == part:
            continue
        if part.key in old:
            yield from _part(old[part.key], _REMOVED)
        elif part.step and (following := next((each for each in after[index:] if each.key in old), None)):
            part = part._replace(marks=(Sentence("(before `{step}`)", step=following.step), *part.marks))
        yield from _part(part, _ADDED)


def _entry(entry: Entry) -> Iterator[Paragraph]:
    yield Paragraph(entry.heading, "### ")
    for part in entry.parts:
        yield from _part(part)


def _part(part: Part, sign: str = "") -> Iterator[Paragraph]:
    bullet = sign or ("- " if part.step else "")
    label = f"`{part.step}`:" if part.step and _shows_source() else ""
    yield Paragraph(joined([label, part.text, *part.marks]), bullet)
    for text, depth in part.nested:
        indent = "  " * depth
        yield Paragraph(text, f"{sign}  {indent}" if sign in _SIGNS else f"{' ' * len(bullet)}{indent}- ")


def _chapter(held: list[Entry]) -> Iterator[Paragraph]:
    """What happens and what is worked out have a heading each. The rest is listed briefly."""
    things, *others = _LISTS
    listed = {form for _, forms in _LISTS for form in forms}
    yield from _list(held, *things)
    for entry in sorted(held, key=lambda entry: entry.form == "value"):
        if entry.form not in listed and (entry.parts or entry.marks or entry.form != "event"):
            yield from (_GAP, *_entry(entry))
    for title, forms in others:
        yield from _list(held, title, forms)


def _list(held: list[Entry], title: str, forms: tuple[str, ...]) -> list[Paragraph]:
    items = [line for entry in held if entry.form in forms for line in _item(entry)]
    return [_GAP, Paragraph(title, "### "), *items] if items else []


def _item(entry: Entry) -> Iterator[Paragraph]:
    apart = [part for part in entry.parts if part.step or part.key.startswith("fact")]
    words = [each for part in entry.parts if part not in apart for each in (part.text, *part.marks)]
    what = joined([entry.what, "."], "") if entry.form in _KEPT else ""
    yield Paragraph(joined([f"`{entry.name}`:", what, *entry.marks, *words]), "- ")
    for part in apart:
        yield from _part(part, "  - ")


def _overview(rules: KnownRules) -> Iterator[str]:
    yield rules.description
    for stage, template in _STAGES.items():
        if phases := [f"`{phase.name}`" for phase in rules.phases(stage)]:
            yield template(phases=in_turn(phases))
    if rules.opened:
        yield Sentence("Open packets: {packets}.", packets=all_of([f"`{name}`" for name in rules.opened]))
    if rules.sealed:
        yield Sentence("Sealed packets, of which nothing is shown: {count}.", count=rules.sealed)


def _packet_title(rules: KnownRules, name: str) -> str:
    title = Sentence("{title}: the packet `{name}`", title=authored(rules.box.packets[name].title), name=name)
    return joined([title, *mark("repealed", rules.amended.repealed_packets.get(name))])


def _packet_text(packet: Packet) -> Iterator[Paragraph]:
    if packet.text:
        yield from (_GAP, Paragraph(authored(packet.text)))
    yield _GAP
    if needs := all_of([f"`{name.text}`" for name in packet.needs]):
        yield Paragraph(Sentence("It needs {packets}.", packets=needs))
    for opens in packet.opens:
        source = " ".join(map(str.strip, source_lines(opens.span)))
        yield Paragraph(joined([authored(opens.sentence), f"`{source}`" if _shows_source() else ""]))


def _shows_source() -> bool:
    """The names of steps, and lines of the rule files, are for authors. Those work in English."""
    return current().code == ENGLISH
