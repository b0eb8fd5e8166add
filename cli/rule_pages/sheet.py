"""A sheet for the table: the players' guide with the map, to print on one or two pages."""

from ...engine.views.board import board_of
from ..locale.board import translated_board
from ..locale.language import current
from ..pictures.map_data import looks
from ..pictures.picture import drawn
from ..pictures.templating import render
from . import guide
from .known_rules import KnownRules

_LETTERS_OF_A_SHORT_GUIDE = 5500
_MOST_PLACES_ON_THE_MAP = 80


def sheet(rules: KnownRules, name: str) -> str:
    """One HTML page that needs no other file."""
    lead, *sections = guide.sections(rules)
    board = translated_board(board_of(rules.next_game))
    letters = sum(len(item["label"] + item["text"]) for each in sections for item in each["items"])
    return render(
        "sheet.html.jinja",
        language=current(),
        title=name,
        subtitle=lead["items"][0]["text"],
        picture=drawn(board, looks(board)) if 0 < len(board.places) <= _MOST_PLACES_ON_THE_MAP else "",
        sections=sections,
        type_size=10 if letters <= _LETTERS_OF_A_SHORT_GUIDE else 9,  # In points.
    )
