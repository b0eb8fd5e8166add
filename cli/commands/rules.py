"""`riskctl rules`: the rules in force, as a rulebook."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ...dsl import syntax as s
from ...dsl.problems import Malformed, did_you_mean
from ...dsl.text import fold
from ...engine import shelf
from ..highlight import show
from ..rulebook.book import packet_page, rulebook
from ..rulebook.edition import Edition
from ..rulebook.names import names as reference
from ..rulebook.page import Unknown, page

app = typer.Typer()


@app.command()
def rules(
    name: Annotated[
        str | None, typer.Argument(help="One rule to show; or a rule set, a packet or a campaign file.")
    ] = None,
    rule_set: Annotated[
        str | None, typer.Option("--rules", metavar="NAME-or-PATH", help="The rule set. Default: legacy.")
    ] = None,
    packets: Annotated[
        list[str] | None,
        typer.Option(
            "--packets", metavar="PACKET", help="Read the rules with this packet open. Repeat it for more."
        ),
    ] = None,
    map: Annotated[str | None, typer.Option("--map", metavar="FILE", help="Another map.")] = None,
    campaign: Annotated[
        Path | None,
        typer.Option(
            "--campaign", metavar="FILE", help="The rules of this campaign. Sealed packets stay secret."
        ),
    ] = None,
    diff: Annotated[
        str | None, typer.Option("--diff", metavar="PACKET", help="Show only what this packet changes.")
    ] = None,
    names: Annotated[
        bool, typer.Option("--names", help="List every name that a packet can use or amend, as Markdown.")
    ] = False,
) -> None:
    """Print the rules in force as a rulebook, or one rule with its source and how to amend it."""
    if name and name.lower().endswith(".toml") and not campaign:
        name, campaign = None, Path(name)
    if campaign and (rule_set or packets or map):
        raise Malformed(
            "A campaign keeps its own rules, map and packets.", None, "Leave out the other options."
        )
    if diff and names:
        raise Malformed("Give either `--diff` or `--names`.")

    def shelved(rule_set: str | None, packets: list[str]) -> Edition:
        return _from_shelf(rule_set or shelf.DEFAULT_RULES, packets, map)

    edition = _of_campaign(campaign) if campaign else shelved(rule_set, packets or [])
    if name:
        try:
            lines = page(edition, name)
        except Unknown:
            if campaign:
                raise
            if not rule_set and _is_rule_set(name):
                edition = shelved(name, packets or [])
            elif _is_packet(name, edition):
                edition = shelved(rule_set, [*(packets or []), name])
            else:
                raise
        else:
            if diff or names:
                raise Malformed(f"Give either the name of a rule or `{'--diff' if diff else '--names'}`.")
            return show(lines)
    if diff:
        return show(_opened_packet(edition, diff) if campaign else _any_packet(edition, diff))
    return show(reference(edition) if names else rulebook(edition))


def _from_shelf(rule_set: str, words: list[str], map: str | None) -> Edition:
    box = shelf.pack(rule_set, ["all"], map)
    return _opening(Edition(box), [word for each in words for word in _split(each)])


def _split(words: str) -> list[str]:
    return [words] if Path(words).exists() else words.replace(",", " ").split()


def _opening(edition: Edition, words: list[str]) -> Edition:
    """With these packets open too, after any that they need."""
    box = edition.box
    found = [packet for word in words for packet in shelf.find_packets(word, box.rules)]
    own = {packet.name for packet in found}
    box = shelf.fill(
        box.rules, [*(each for each in box.packets.values() if each.name not in own), *found], box.map
    )
    opened = tuple(
        dict.fromkeys([*edition.opened, *(name for each in found for name in box.way_to(each.name))])
    )
    if problems := box.book(opened).problems:
        raise Malformed.of(list(problems))
    return Edition(box, opened)


def _of_campaign(path: Path) -> Edition:
    from ...engine.campaign import Campaign

    return Edition.of(Campaign.read(path).game)


def _is_rule_set(word: str) -> bool:
    try:
        declarations = shelf.find_rules(word).module().declarations
    except Malformed:
        return False
    return not any(isinstance(declared, s.Packet) for declared in declarations)


def _is_packet(word: str, edition: Edition) -> bool:
    """A path counts even if it leads nowhere, since reading it says best what is wrong."""
    try:
        return bool(shelf.find_packets(word, edition.box.rules))
    except Malformed:
        return "/" in word or word.endswith(".rules") or Path(word).exists()


def _any_packet(edition: Edition, word: str) -> Iterable[str]:
    wanted = [fold(word)] if fold(word) in edition.box.packets else []
    if wanted:
        edition = edition.with_open(tuple(dict.fromkeys(edition.opened + edition.box.way_to(wanted[0]))))
    else:
        wanted = [packet.name for packet in shelf.find_packets(word, edition.box.rules)]
        edition = _opening(edition, [word])
    return [line for name in wanted for line in ("", *packet_page(edition, name))][1:]


def _opened_packet(edition: Edition, word: str) -> Iterable[str]:
    if fold(word) not in edition.opened:
        # A sealed packet and one that does not exist get the same answer.
        open_ones = f"Its open packets are: {', '.join(edition.opened) or 'none'}."
        advice = did_you_mean(fold(word), edition.opened, open_ones)
        raise Malformed(f"This campaign has no open packet `{word}`.", None, advice)
    return packet_page(edition, fold(word))
