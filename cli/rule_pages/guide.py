"""The players' guide, ready to read. The page, the prompt, `rules --guide` and the sheet all show this."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Sentence, joined
from ...engine.game.commands import Seat, Seating
from ...engine.game.game import Game
from ...engine.views.guide import Line, guide
from ..locale.language import tr
from .document import authored, wrapped
from .known_rules import KnownRules
from .today import labelled, world_today

_LABELLED = re.compile(r"((?:(?!\. ).){1,90}?): (.+)")
_TABLE_SIZES = (4, 3, 2, 5, 6, 1, 7, 8)  # For a guide with no players, the first that the rules allow.


class Item(TypedDict):
    """The lines of one section that have the same label."""

    sign: str
    label: str
    text: str
    about: list[str]
    by_packet: dict[str, str]  # What each packet has added to it.


class Section(TypedDict):
    id: str
    title: str
    items: list[Item]


def sections(rules: KnownRules) -> list[Section]:
    """In the language in use. The first has no title, and says which game it is for."""
    game = _with_players(rules)
    items: dict[str, dict[object, Item]] = {}
    for index, line in enumerate(guide(game)):
        item = _item(line)
        _merge(item, items.setdefault(line.section, {}).setdefault(item["label"] or index, item))
    titles = {each.name: authored(each.declared.title) for each in game.book.amended.guide}
    today = [_item(Line("", labelled(each), (), None)) for each in world_today(rules)]
    found = [Section(id=id, title=tr(titles[id]), items=[*held.values()]) for id, held in items.items()]
    found.append(Section(id="today", title=tr(Sentence("The world today")), items=today))
    lead = _item(Line("", joined([_when(game), rules.description]), (), None))
    return [Section(id="", title="", items=[lead]), *(each for each in found if each["items"])]


def plain_text(rules: KnownRules) -> Iterator[str]:
    for section in sections(rules):
        yield from ("", section["title"].upper()) if section["title"] else ()
        for item in section["items"]:
            words = filter(None, (item["sign"], item["label"] and f"{item['label']}:", item["text"]))
            first, *rest = wrapped(" ".join(words), "    ") or [""]
            yield from (first[2:], *rest)


def _item(line: Line) -> Item:
    words = " ".join(tr(line.text).split())
    label, text = found.groups() if (found := _LABELLED.fullmatch(words)) else ("", words)
    by_packet = {line.packet: text} if line.packet else {}
    return Item(sign=line.sign, label=label, text=text, about=[*line.about], by_packet=by_packet)


def _merge(item: Item, earlier: Item) -> None:
    if item is not earlier:
        earlier["sign"] = earlier["sign"] or item["sign"]
        earlier["text"] += f" {item['text']}"
        earlier["about"] += item["about"]
        for packet, text in item["by_packet"].items():
            earlier["by_packet"][packet] = f"{earlier['by_packet'].get(packet, '')} {text}".strip()


def _with_players(rules: KnownRules) -> Game:
    """Many figures depend on who plays. With no game to look at, the next one is seated."""
    if rules.game and rules.game.players:
        return rules.game
    game = rules.new_game()
    world = game.world
    for name in world.machine.program.instant_packets:  # They are still sealed, and seating would open them.
        world.put(world.things["packet"][name], "packet__destroyed", True)
    for size in filter(None, (rules.table_size, *_TABLE_SIZES)):
        with suppress(RiskctlError):
            game.seat(Seating(tuple(Seat(f"p{number}") for number in range(size)), rules.options))
            break
    return game


def _when(game: Game) -> str:
    if game.campaign_is_over:
        return Sentence("The campaign has ended.")
    number, count = game["game_number"] + game.is_over, len(game.players)
    return Sentence("Game {number}, for {count} players.", number=number, count=count)
