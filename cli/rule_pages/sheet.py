"""A sheet for the table: the rules in brief and the world today, to print on one or two pages."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

from ...dsl.packets import Packet
from ...dsl.support.messages import Sentence, joined
from ...dsl.support.text import title
from ...dsl.terms import Named
from ...dsl.types import TEXT
from ...engine.campaign.past_games import story
from ...engine.views.board import board_of
from ..locale.board import translated_board
from ..locale.language import current, tr
from ..pictures.map_data import looks
from ..pictures.picture import drawn
from ..pictures.templating import render
from .document import Block, authored
from .known_rules import KnownRules
from .summary import Summary
from .today import labelled, sections_of_today

_LARGEST_TYPE, _EASY_TYPE, _SMALLEST_TYPE = 10.0, 7.5, 6.5  # In points.
_LETTERS_ON_A_PAGE = 4900  # In the largest type, and a wide font.
_LETTERS_FOR_A_LINE_END = 24
_MAP_SHARE = 0.45  # Of a page.
_MOST_PLACES_ON_THE_MAP = 80


def sheet(rules: KnownRules, name: str) -> str:
    """One HTML page that needs no other file."""
    in_force = [*sections_of_today(rules), *Summary(rules).sections(), *_printed_things(rules)]
    sections = [*in_force, *_packets(rules, with_stories=True)]
    if _type_size(sections, 2) < _EASY_TYPE:
        sections = [*in_force, *_packets(rules, with_stories=False)]
    sections = [section for section in sections if section.under or section.text]
    board = translated_board(board_of(rules.next_game))
    has_room = _type_size(sections, 2 - _MAP_SHARE) > _EASY_TYPE
    has_map = has_room and 0 < len(board.places) <= _MOST_PLACES_ON_THE_MAP
    return render(
        "sheet.html.jinja",
        words=tr,
        language=current(),
        title=name,
        subtitle=joined([_when(rules), rules.description]),
        picture=drawn(board, looks(board)) if has_map else "",
        sections=sections,
        type_size=_type_size(sections, 2 - _MAP_SHARE if has_map else 2),
    )


def _when(rules: KnownRules) -> str:
    if rules.game is None:
        return ""
    game, number = rules.game, rules.game["game_number"]
    if game.campaign_is_over:
        return Sentence("The campaign has ended.")
    return Sentence("Game {number}.", number=number if game.players and not game.is_over else number + 1)


def _type_size(sections: list[Block], pages: float) -> float:
    """The largest type in which the text fits. Both its width and its height grow with the type."""
    lines = [line for each in sections for line in (each.label, "", each.text)]
    items = [item for each in sections for item in each.under]
    lines += [*map(labelled, items), *(detail.text for item in items for detail in item.under)]
    letters = sum(len(line) + _LETTERS_FOR_A_LINE_END for line in lines)
    size = _LARGEST_TYPE * sqrt(pages * _LETTERS_ON_A_PAGE / (letters or 1))
    return round(min(max(size, _SMALLEST_TYPE), _LARGEST_TYPE), 1)


def _printed_things(rules: KnownRules) -> Iterator[Block]:
    """The texts on such things as factions and missions, which a real table has no cards for."""
    book = rules.book
    for kind, ids in book.things.items():
        attributes = book.attributes.get(kind, {}).values()
        texts = [rules.facts(each) for each in attributes if each.type == TEXT and not each.is_secret]
        items = [
            Block(rules.name_of(thing), joined(printed))
            for thing in (Named(kind, id) for id in ids)
            if (printed := [authored(str(each[thing])) for each in texts if each.get(thing)])
        ]
        yield Block(authored(title(kind)), under=items)


def _packets(rules: KnownRules, with_stories: bool) -> Iterator[Block]:
    """Without its story, a packet keeps the last paragraph of its text, which usually has its rules."""

    def text(packet: Packet) -> str:
        return authored(packet.text) if with_stories else tr(authored(packet.text)).rpartition("\n\n")[2]

    opened = [rules.box.packets[name] for name in rules.opened if name not in rules.amended.repealed_packets]
    yield Block(Sentence("Open packets"), under=[Block(authored(each.title), text(each)) for each in opened])
    sealed = [each for each in story(rules.next_game, ())["packets"] if not each["opened"]]
    labels = [
        Block(f"☐ {each['number']}", authored(each["label"])) for each in sealed if each["label"] is not None
    ]
    yield Block(Sentence("Sealed packets"), under=labels)
