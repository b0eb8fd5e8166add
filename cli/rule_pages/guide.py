"""The players' guide, ready to read. The page, the prompt, `rules --guide` and the sheet all show this."""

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
from .today import world_today

_LABELLED = re.compile(r"((?:(?!\. ).){1,90}?): (.+)")
_TABLE_SIZES = (4, 3, 2, 5, 6, 1, 7, 8)  # For a guide with no players, the first that the rules allow.


class Item(TypedDict):
    """The lines of one section that have the same label."""

    sign: str
    label: str
    text: str
    about: list[str]
    packets: list[str]  # Those that wrote any of it.


class Section(TypedDict):
    id: str
    title: str
    items: list[Item]


def sections(rules: KnownRules) -> list[Section]:
    """In the language in use. The first has no title, and says which game it is for."""
    game = _with_players(rules)
    titles = {each.name: authored(each.declared.title) for each in game.book.amended.guide}
    titles |= {"": "", "today": Sentence("The world today")}
    lead = Line("", joined([_when(game), rules.description]))
    items: dict[str, dict[object, Item]] = {}
    for line in (lead, *guide(game), *(Line("today", each) for each in world_today(rules))):
        words = " ".join(tr(line.text).split())
        label, text = found.groups() if (found := _LABELLED.fullmatch(words)) else ("", words)
        blank = Item(sign="", label=label, text="", about=[], packets=[])
        item = items.setdefault(line.section, {}).setdefault(label or words, blank)
        item["sign"] = item["sign"] or line.sign
        item["text"] = f"{item['text']} {text}".strip()
        item["about"] += line.about
        item["packets"] += [line.packet] if line.packet else []
    return [Section(id=id, title=tr(titles[id]), items=[*held.values()]) for id, held in items.items()]


def plain_text(rules: KnownRules) -> Iterator[str]:
    for section in sections(rules):
        yield from ("", section["title"].upper()) if section["title"] else ()
        for item in section["items"]:
            words = filter(None, (item["sign"], item["label"] and f"{item['label']}:", item["text"]))
            first, *rest = wrapped(" ".join(words), "    ") or [""]
            yield from (first[2:], *rest)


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
