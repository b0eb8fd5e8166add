"""A sheet for the table: the rules in brief and the world today, to print on one or two pages."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

from ...dsl.messages import Sentence, joined
from ...engine.campaign.past_games import story
from ...engine.views.board import board_of
from ..locale.board import translated_board
from ..locale.language import current, tr
from ..pictures.map_data import looks
from ..pictures.svg import drawn
from ..pictures.templating import render
from .known_rules import KnownRules
from .summary import Summary
from .today import Item, Section, sections_of_today
from .wording import authored

_LARGEST_TYPE, _SMALLEST_TYPE = 10.0, 6.5  # In points.
_LETTERS_ON_A_PAGE = 5600  # In the largest type.
_LETTERS_FOR_A_LINE_END = 24
_MAP_SHARE = 0.45  # Of a page.
_MOST_PLACES_ON_THE_MAP = 80


def sheet(rules: KnownRules, name: str) -> str:
    """One HTML page that needs no other file."""
    sections = [*sections_of_today(rules), *Summary(rules).sections(), *_packets(rules)]
    sections = [section for section in sections if section.items or section.text]
    board = translated_board(board_of(rules.next_game))
    has_map = 0 < len(board.places) <= _MOST_PLACES_ON_THE_MAP and _type_size(sections, 2 - _MAP_SHARE) > 7.5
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


def _type_size(sections: list[Section], pages: float) -> float:
    """The largest type in which the text fits. Both its width and its height grow with the type."""
    lines = [line for each in sections for line in (each.title, "", each.text)]
    lines += [line for each in sections for item in each.items for line in (item.whole, *item.details)]
    letters = sum(len(line) + _LETTERS_FOR_A_LINE_END for line in lines)
    size = _LARGEST_TYPE * sqrt(pages * _LETTERS_ON_A_PAGE / (letters or 1))
    return round(min(max(size, _SMALLEST_TYPE), _LARGEST_TYPE), 1)


def _packets(rules: KnownRules) -> Iterator[Section]:
    opened = [rules.box.packets[name] for name in rules.opened if name not in rules.amended.repealed_packets]
    yield Section(
        Sentence("Open packets"), [Item(authored(each.title), authored(each.text)) for each in opened]
    )
    sealed = [each for each in story(rules.next_game, ())["packets"] if not each["opened"]]
    labels = [
        Item(f"☐ {each['number']}", authored(each["label"])) for each in sealed if each["label"] is not None
    ]
    yield Section(Sentence("Sealed packets"), labels)
