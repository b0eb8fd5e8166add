"""The whole rulebook, and what one packet changes in it. The text is Markdown that reads well as it is."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from ...dsl.support.messages import Sentence, joined
from ...dsl.support.text import listing
from ...dsl.syntax import nodes as s
from ...dsl.terms import Rule
from ...engine.views.citations import source_lines
from .document import (
    CHAPTER,
    ENTRY,
    GAP,
    ITEM,
    TITLE,
    Block,
    Template,
    authored,
    chapter_title,
    for_authors,
    in_turn,
    markdown,
)
from .entries import Entry, kind_entry, mark, rule_entry
from .known_rules import KnownRules
from .today import world_today

_ADDED, _REMOVED = "+ ", "- "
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


def rulebook(rules: KnownRules) -> list[str]:
    return markdown(_rulebook(rules))


def packet_page(rules: KnownRules, packet: str) -> list[str]:
    return markdown([_packet(rules, packet, TITLE), *_changes(rules, packet)])


def entries(rules: KnownRules, in_full: bool = False) -> list[Entry]:
    """In the order in which they are written, without what only bots use."""
    found = [
        kind_entry(rules, declared.kind.text, declared.span, origin)
        for declared, origin in rules.amended.contents
        if isinstance(declared, s.Things)
        and declared.new_kind
        and declared.kind.text not in ("phase", "packet")
    ]
    found = [entry for entry in found if entry.block.under]
    found += [
        rule_entry(rules, rule, in_full) for rule in rules.book.every_rule() if rule not in rules.for_bots
    ]
    files = list(dict.fromkeys(declared.span.source.name for declared in rules.box.base))

    def place(entry: Entry) -> tuple[int, str, int]:
        name = entry.span.source.name
        return files.index(name) if name in files else len(files), name, entry.span.start

    return sorted(found, key=place)


def _rulebook(rules: KnownRules) -> Iterator[Block]:
    """The world today, a chapter for each rule file and each open packet, and then the small print."""
    title = Sentence("The rules of {name}", name=rules.name)
    yield Block(title, under=[GAP, Block(text=joined(_overview(rules)))], bullet=TITLE)
    if rules.game:
        today = [Block(text=each, bullet=ITEM) for each in world_today(rules)]
        yield Block(Sentence("The world today"), under=today, bullet=CHAPTER)
    every = entries(rules)
    terms = {rule.span for rule in rules.book.every_rule() if _is_small_print(rules, rule)}
    chapters: dict[str, list[Entry]] = {}
    for entry in every:
        if entry.span not in terms:
            chapters.setdefault(entry.origin or PurePath(entry.span.source.name).name, []).append(entry)
    for name, held in chapters.items():
        if name not in rules.opened:
            title = chapter_title(held[0].span.source) or Sentence("The rules")
            yield Block(title, under=[*_chapter(held)], bullet=CHAPTER)
    for name in rules.opened:
        yield _packet(rules, name, CHAPTER)
        changed = [entry for entry in every if entry.origin != name and entry.is_changed_by(name)]
        if amended := listing([f"`{entry.name.split()[0].partition('(')[0]}`" for entry in changed]):
            yield from (GAP, Block(text=Sentence("It amends {rules}, as marked there.", rules=amended)))
        yield from _chapter(chapters.get(name, []))
    key = Sentence(
        "A rule's steps run in the order shown. Words in capitals stand for what it is about. "
        "ACTOR is the player who makes a move, and ÷ rounds down."
    )
    yield Block(Sentence("The terms that these rules use"), under=[GAP, Block(text=key)], bullet=CHAPTER)
    yield from _chapter([entry for entry in every if entry.span in terms])


def _is_small_print(rules: KnownRules, rule: Rule) -> bool:
    """What the base rules define for their own use, and a player seldom needs."""
    if rule.origin:
        return False
    if rule.form == "value":
        return not (rule.steps or rules.settings_in(rule.start) or rules.amendments(rule))
    return rule.form in (*_KEPT, "always")


def _changes(rules: KnownRules, packet: str) -> Iterator[Block]:
    """What an open packet did to the rules as they stood before it."""
    position = rules.opened.index(packet)
    before, after = (
        {
            str(entry.span): entry.block
            for entry in entries(rules.with_open(rules.opened[:count]), in_full=True)
        }
        for count in (position, position + 1)
    )
    for key, block in after.items():
        if key not in before:
            yield block._replace(under=[*_signed(block.under, _ADDED)])
        elif (found := [*_differences(before[key].under, block.under)]) or block.marks != before[key].marks:
            yield block._replace(under=found)
    for key, block in before.items():
        if key not in after:
            yield block._replace(under=(), marks=mark("repealed", packet))


def _differences(before: Sequence[Block], after: Sequence[Block]) -> Iterator[Block]:
    old, new = ({part.key: part for part in parts} for parts in (before, after))
    yield from _signed((part for key, part in old.items() if key not in new), _REMOVED)
    for index, part in enumerate(after):
        if part.key[0] == "sentence" or old.get(part.key) == part:
            continue
        if part.key in old:
            yield from _signed([old[part.key]], _REMOVED)
        elif part.key[0] == "step" and (following := [each for each in after[index:] if each.key in old]):
            place = Sentence("(before `{step}`)", step=following[0].key[1])
            part = part._replace(marks=(place, *part.marks))
        yield from _signed([part], _ADDED)


def _signed(parts: Iterable[Block], sign: str) -> Iterator[Block]:
    """As in a diff, each line has the sign at the margin."""
    for part in parts:
        yield part._replace(bullet=sign, under=())
        yield from _signed(part.under, f"{sign}  ")


def _chapter(held: list[Entry]) -> Iterator[Block]:
    """What happens and what is worked out have a heading each. The rest is listed briefly."""
    things, *others = (
        Block(title, under=[_item(entry) for entry in held if entry.form in forms], bullet=ENTRY)
        for title, forms in _LISTS
    )
    listed = {form for _, forms in _LISTS for form in forms}
    yield from [things] if things.under else ()
    for _, block, _, _, form in sorted(held, key=lambda entry: entry.form == "value"):
        if form not in listed and (block.under or block.marks or form != "event"):
            yield block
    yield from (each for each in others if each.under)


def _item(entry: Entry) -> Block:
    block = entry.block
    apart = [part for part in block.under if part.key[0] in ("step", "fact")]
    words = [each for part in block.under if part not in apart for each in (part.text, *part.marks)]
    what = joined([block.text, "."], "") if entry.form in _KEPT else ""
    under = [part._replace(bullet=ITEM) for part in apart]
    return Block(block.label, joined([what, *block.marks, *words]), under, ITEM)


def _overview(rules: KnownRules) -> Iterator[str]:
    yield rules.description
    for stage, template in _STAGES.items():
        if phases := [f"`{phase.name}`" for phase in rules.phases(stage)]:
            yield template(phases=in_turn(phases))
    if rules.opened:
        yield Sentence("Open packets: {packets}.", packets=listing([f"`{name}`" for name in rules.opened]))
    if rules.sealed:
        yield Sentence("Sealed packets, of which nothing is shown: {count}.", count=rules.sealed)


def _packet(rules: KnownRules, name: str, bullet: str) -> Block:
    """Its title, its story, and how it opens."""
    packet = rules.box.packets[name]
    under = [GAP, Block(text=authored(packet.text)), GAP] if packet.text else [GAP]
    if needs := listing([f"`{each.text}`" for each in packet.needs]):
        under.append(Block(text=Sentence("It needs {packets}.", packets=needs)))
    for opens in packet.opens:
        source = " ".join(map(str.strip, source_lines(opens.span)))
        under.append(Block(authored(opens.sentence), for_authors(f"`{source}`")))
    title = Sentence("{title}: the packet `{name}`", title=authored(packet.title), name=name)
    return Block(title, "", under, bullet, mark("repealed", rules.amended.repealed_packets.get(name)))
