"""How much a file may ask for. Each limit is far above real use; `docs/limits.md` states them."""

from .errors import InputError, Span

FILE_BYTES = 8_000_000
RULE_FILE_BYTES = 1_000_000
CAMPAIGN_BYTES = 16_000_000
CAMPAIGN_UNPACKED_BYTES = 32_000_000
BOX_BYTES = 17_000_000  # Any box that may be packed is smaller.
BOX_UNPACKED_BYTES = 16_000_000
FILES_IN_A_BOX = 500
FILES_USED = 100
WORDS_IN_A_LINE = 110_000
NAME_LENGTH = 200
PACKETS = 100
LINES_OF_RULES = 5_000  # In force at one time, not counting things, facts and borders.
KINDS = 200
THINGS = 20_000
STORED_VALUES = 500_000  # Each thing's attributes, all told.
BORDERS_OF_A_PLACE = 1_000
PROBLEMS = 100
BLOCK_DEPTH = 12
EXPRESSION_DEPTH = 50
SERIES = 500
FACTS_IN_A_ROW = 100
PARAMETERS = 8
WORDS_IN_A_NAME = 8

NUMBER = 1_000_000_000
LIST_LENGTH = 100_000
TEXT_LENGTH = 2_000
DIE_SIDES = 1_000
SUBSETS_LISTED = 2_000  # As the choices for one argument of a move. Any other can still be played.

STEPS_IN_A_MOVE = 1_000_000
ITEMS_IN_A_STEP = 16  # Of a list or a text that is searched, compared, copied or stored.
# A long run of rolls is honest work, so each die buys a little more of the budget.
STEPS_FOR_A_DIE = 30
DICE_IN_A_MOVE = 50_000
SENTENCES_IN_A_MOVE = 30_000
CHAIN_OF_EVENTS = 60


def enforce(limit: int, size: float, code: str, template: str, at: Span | None = None) -> None:
    """Raises if `size` is over the limit. The template has a hole for the `limit`."""
    if size > limit:
        raise InputError(code, template, at, limit=limit)
