"""`riskctl rules`: the rules in force, as a rulebook."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.packets import Packet
from ...dsl.sources import SUFFIX, read
from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.support.text import name_key, title
from ...dsl.syntax import nodes as s
from ...engine.box import loading
from ...engine.box.box import Box
from ..flags import Language, Map, packet_words
from ..highlight import show
from ..locale.choice import chosen, speaking
from ..locale.language import ENGLISH, current
from ..pictures.files import deliver, unless_piped
from ..rule_pages.book import packet_page, rulebook
from ..rule_pages.guide import plain_text
from ..rule_pages.known_rules import KnownRules
from ..rule_pages.one_rule import knows, page
from ..rule_pages.reference import names as reference

app = typer.Typer()


@app.command("rules")
def print_rules(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...", help="A rule to show; or a rule set, packets or a campaign file."
        ),
    ] = None,
    rule_set: Annotated[
        str | None, typer.Option("--rules", metavar="NAME-or-PATH", help="The rule set. Default: legacy.")
    ] = None,
    packets: Annotated[
        list[str] | None,
        typer.Option(metavar="PACKET", help="Read the rules with this packet open. Repeat it for more."),
    ] = None,
    map: Map = None,
    campaign: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The rules of this campaign. Sealed packets stay secret."),
    ] = None,
    diff: Annotated[
        str | None, typer.Option(metavar="PACKET", help="Show only what this packet changes.")
    ] = None,
    names: Annotated[
        bool, typer.Option("--names", help="List every name that a packet can use or amend, as Markdown.")
    ] = False,
    guide: Annotated[
        bool, typer.Option("--guide", help="Print the players' guide: the rules in force, in brief.")
    ] = False,
    sheet: Annotated[
        bool, typer.Option("--sheet", help="Write the guide with the map, as a web page to print.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where the sheet goes. Default: sheet.html."),
    ] = None,
    language: Language = None,
) -> None:
    """Print the rules in force as a rulebook or a guide, or one rule with its source and how to amend it."""
    words = list(words or ())
    if files := [word for word in words if word.lower().endswith(".toml") and not campaign]:
        campaign = Path(words.pop(words.index(files[0])))
    if campaign and (rule_set or packets or map):
        advice = "Leave out the other options."
        raise InputError(
            "campaign_has_own_rules", "A campaign keeps its own rules, map and packets.", advice=advice
        )
    rules, wanted = (
        (_of_campaign(campaign), words) if campaign else _from_arguments(words, rule_set, packets, map)
    )
    if [bool(wanted), bool(diff), names, guide, sheet].count(True) > 1:
        template = "Give only one of these: a rule's name, `--diff`, `--names`, `--guide`, `--sheet`."
        raise InputError("conflicting_flags", template)
    if output and not sheet:
        raise InputError("flag_needs_sheet", "`--output` goes with `--sheet`.")
    # The list of names, and a rule's source, are for authors. So the locale leaves them in English.
    code = chosen(language, sys.stdout.isatty() and not wanted)
    with speaking(ENGLISH if names else code, lambda: rules.game or rules.box, isolates=sheet):
        if sheet:
            _write_sheet(rules, campaign, output)
            return
        pages: list[Iterable[str]] = [_page(rules, name) for name in wanted]
        if diff:
            pages = [_opened_packet(rules, diff)] if campaign else _any_packet(rules, diff)
        pages = pages or [reference(rules) if names else plain_text(rules) if guide else rulebook(rules)]
        show([line for each in pages for line in ("", *each)][1:])


def _page(rules: KnownRules, name: str) -> list[str]:
    if current().code == ENGLISH:
        return page(rules, name)
    english = current().meaning(name, [rule.name for rule in rules.book.every_rule()])
    return page(rules, english, for_authors=False)


def _write_sheet(rules: KnownRules, campaign: Path | None, output: Path | None) -> None:
    from ..rule_pages.sheet import sheet

    deliver(
        sheet(rules, campaign.stem if campaign else title(rules.name)), output or unless_piped("sheet.html")
    )


def _from_arguments(
    words: list[str], rule_set: str | None, packets: list[str] | None, map: str | None
) -> tuple[KnownRules, list[str]]:
    """The rules that the words and options ask for, and the words that are left as names of rules."""
    if not rule_set and (found := [word for word in words if _is_rule_set(word)]):
        rule_set = words.pop(words.index(found[0]))
    rules = KnownRules(loading.pack(rule_set or loading.DEFAULT_RULES, ["all"], map))
    rules = _opening(rules, packet_words(packets or ()))
    more = [word for word in words if not knows(rules, word) and _is_packet(word, rules)]
    return _opening(rules, more), [word for word in words if word not in more]


def _opening(rules: KnownRules, words: list[str]) -> KnownRules:
    """With these packets open too, after any that they need."""
    box = rules.box
    found = [packet for word in words for packet in _packets(word, box)]
    own = {packet.name for packet in found}
    box = loading.fill(
        box.rules, [*(each for each in box.packets.values() if each.name not in own), *found], box.map
    )
    opened = tuple(
        dict.fromkeys([*rules.opened, *(name for each in found for name in box.way_to(each.name))])
    )
    if problems := box.book(opened).problems:
        raise InputError.of(list(problems))
    return KnownRules(box, opened)


def _packets(word: str, box: Box) -> list[Packet]:
    if word.endswith(SUFFIX):
        read(Path(word))  # Says best what is wrong with a path.
    return loading.find_packets(word, box.rules)


def _of_campaign(path: Path) -> KnownRules:
    from ...engine.campaign import Campaign

    campaign = Campaign.read(path)
    return KnownRules.of(campaign.game, campaign.match.seating)


def _is_rule_set(word: str) -> bool:
    try:
        declarations = loading.find_rules(word).module().declarations
    except InputError:
        return False
    return not any(isinstance(declared, s.Packet) for declared in declarations)


def _is_packet(word: str, rules: KnownRules) -> bool:
    """A path counts even if it leads nowhere, since reading it says best what is wrong."""
    try:
        return bool(loading.find_packets(word, rules.box.rules))
    except InputError:
        return "/" in word or word.endswith(SUFFIX) or Path(word).is_file()


def _any_packet(rules: KnownRules, word: str) -> list[Iterable[str]]:
    wanted = [name_key(word)] if name_key(word) in rules.box.packets else []
    if wanted:
        rules = rules.with_open(tuple(dict.fromkeys(rules.opened + rules.box.way_to(wanted[0]))))
    else:
        wanted = [packet.name for packet in _packets(word, rules.box)]
        rules = _opening(rules, [word])
    if not wanted:
        raise InputError("unknown_packet", "`{name}` stands for no packet here.", name=word)
    return [packet_page(rules, name) for name in wanted]


def _opened_packet(rules: KnownRules, word: str) -> Iterable[str]:
    if name_key(word) not in rules.opened:
        # A sealed packet and one that does not exist get the same answer.
        open_ones = f"Its open packets are: {', '.join(rules.opened) or 'none'}."
        advice = did_you_mean(name_key(word), rules.opened, open_ones)
        raise InputError(
            "unknown_packet", "This campaign has no open packet `{name}`.", name=word, advice=advice
        )
    return packet_page(rules, name_key(word))
