"""The `expect` line: a claim about the game, and what to say when it does not hold."""

from __future__ import annotations

from ...dsl import terms as t
from ...dsl.support.errors import ExpectationFailed, Span
from ...dsl.types import FLAG
from ..game.formulas import evaluate, read_formula
from ..game.game import Game
from ..game.record import written

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", "is not")


def check_expectation(game: Game, span: Span) -> None:
    claim = read_formula(game, span, FLAG)
    if evaluate(game, claim) is not True:
        raise ExpectationFailed(
            "expectation_failed", "This does not hold{sides}.", sides=_sides(game, claim), at=span
        )


def _sides(game: Game, claim: t.Term) -> str:
    match claim:
        case t.Apply("and", parts):
            return next(_sides(game, part) for part in parts if not evaluate(game, part))
        case t.Apply(function, (left, right)) if function in _COMPARISONS:
            values = [written(evaluate(game, side)) for side in (left, right)]
            return ": the left side is {}, and the right side is {}".format(*values)
        case _:
            return ""
