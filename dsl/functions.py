"""The operators and built-in functions, by their types. None of them knows any one game."""

from collections.abc import Sequence
from typing import NamedTuple

from .types import FLAG, NOTHING, NUMBER, PLAYER, TEXT, UNKNOWN, Type

ANY, THING = Type("anything"), Type("thing")
PACKET = Type("packet")
LIST, THINGS, NUMBERS = ANY.listed, THING.listed, NUMBER.listed


class Signature(NamedTuple):
    """`operation` is the name under which the engine carries it out."""

    operation: str
    parameters: tuple[Type, ...]
    result: Type

    def result_for(self, arguments: Sequence[Type]) -> Type | None:
        """The type of the result, if the arguments fit."""
        if len(arguments) != len(self.parameters):
            return None
        if any(argument.is_unknown for argument in arguments):
            return UNKNOWN
        pairs = list(zip(arguments, self.parameters, strict=True))
        offers = [
            Type(argument.name, argument.depth - wanted.depth)
            for argument, wanted in pairs
            if wanted.name in (ANY.name, THING.name) and argument.depth >= wanted.depth
        ]
        chosen = next((offer for offer in offers if offer.name != NOTHING.name), NOTHING)

        def filled(type: Type) -> Type:
            return (
                Type(chosen.name, chosen.depth + type.depth) if type.name in (ANY.name, THING.name) else type
            )

        if any(wanted.name == THING.name for wanted in self.parameters) and not chosen.is_thing:
            return None
        return filled(self.result) if all(given.fits(filled(wanted)) for given, wanted in pairs) else None


def _one(operation: str, *types: Type) -> list[Signature]:
    return [Signature(operation, types[:-1], types[-1])]


OPERATORS = {
    "+": _one("+", NUMBER, NUMBER, NUMBER) + _one("join", LIST, LIST, LIST) + _one("append", LIST, ANY, LIST),
    "-": _one("-", NUMBER, NUMBER, NUMBER)
    + _one("without_all", LIST, LIST, LIST)
    + _one("without", LIST, ANY, LIST)
    + _one("negative", NUMBER, NUMBER),
    **{operator: _one(operator, NUMBER, NUMBER, NUMBER) for operator in ("*", "/", "%")},
    **{operator: _one(operator, NUMBER, NUMBER, FLAG) for operator in ("<", "<=", ">", ">=")},
    **{operator: _one(operator, FLAG, FLAG, FLAG) for operator in ("and", "or")},
    **{operator: _one(operator, ANY, ANY, FLAG) for operator in ("==", "!=")},
    **{operator: _one(operator, ANY, LIST, FLAG) for operator in ("in", "not in")},
    "not": _one("not", FLAG, FLAG),
    "..": _one("..", NUMBER, NUMBER, NUMBERS),
    "item": _one("item", LIST, NUMBER, ANY),
    "if": _one("if", FLAG, ANY, ANY, ANY),
}

FUNCTIONS = {
    "count": _one("count", LIST, NUMBER) + _one("count", TEXT, NUMBER),
    "sum": _one("sum", NUMBERS, NUMBER),
    "min": _one("least", NUMBERS, NUMBER) + _one("min", NUMBER, NUMBER, NUMBER),
    "max": _one("most", NUMBERS, NUMBER) + _one("max", NUMBER, NUMBER, NUMBER),
    "abs": _one("abs", NUMBER, NUMBER),
    "any": _one("any", FLAG.listed, FLAG),
    "all": _one("all", FLAG.listed, FLAG),
    "first": _one("first", LIST, ANY) + _one("first_few", LIST, NUMBER, LIST),
    "last": _one("last", LIST, ANY),
    "distinct": _one("distinct", LIST, LIST),
    "reversed": _one("reversed", LIST, LIST),
    "highest_first": _one("highest_first", NUMBERS, NUMBERS),
    "subsets": _one("subsets", LIST, NUMBERS, LIST.listed) + _one("subsets", LIST, NUMBER, LIST.listed),
    "paths": _one("paths", THING, THINGS, NUMBERS, THINGS.listed)
    + _one("paths", THING, THINGS, NUMBER, THINGS.listed),
    "plain": _one("plain", TEXT, TEXT),
    "loose": _one("loose", TEXT, TEXT),
    "reachable": _one("reachable", THING, THINGS, THINGS),
    "distance": _one("distance", THING, THING, NUMBER),
    "sees": _one("sees", PLAYER, ANY, FLAG),
    "roll": _one("roll_one", NUMBER, NUMBER) + _one("roll", NUMBERS, NUMBERS),
    "pick": _one("pick", THINGS, THING),
    "draw": _one("draw", THINGS, THING),
    "shuffled": _one("shuffled", THINGS, THINGS),
    "draw_top": _one("draw_top", THINGS, THING),
    "create": _one("create", THINGS, THING) + _one("create", THINGS, TEXT, THING),
    "open": _one("open_packet", PACKET, NOTHING),
    "end_phase": _one("end_phase", NOTHING),
    "end_turn": _one("end_turn", NOTHING),
    "end_game": _one("end_game", PLAYER, NOTHING),
}

DRAWS = ("draw", "draw_top")  # These take a thing out of an attribute.
CHANCE = ("roll", "pick", "shuffled", *DRAWS)
CHOICES_OF_LISTS = ("subsets", "paths")  # The last argument of these is a size, or a list of sizes.
ENDINGS = ("end_phase", "end_turn", "end_game")
COMMANDS = (*ENDINGS, "open")  # These give nothing, and stand on a line of their own.
ALONG_BORDERS = ("reachable", "distance", "paths")
