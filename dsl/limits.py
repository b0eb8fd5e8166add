"""How much a file may ask for. Each limit is far above real use; `docs/limits.md` states them."""

FILE_BYTES = 8_000_000
RULE_FILE_BYTES = 1_000_000
FILES_USED = 100
THINGS = 20_000
BLOCK_DEPTH = 12
EXPRESSION_DEPTH = 50
SERIES = 500
PARAMETERS = 8
WORDS_IN_A_NAME = 8

NUMBER = 1_000_000_000
LIST_LENGTH = 100_000
TEXT_LENGTH = 2_000
DIE_SIDES = 1_000

STEPS_IN_A_MOVE = 1_000_000
# A long run of rolls is honest work, so each die buys a little more of the budget.
STEPS_FOR_A_DIE = 100
DICE_IN_A_MOVE = 50_000
CHAIN_OF_EVENTS = 60
