"""Tells when a condition cannot hold, by trying a few sample values for each thing that it reads."""

import operator
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from ...dsl import terms as t
from ...dsl.functions import CHANCE
from ...dsl.support.errors import Advice, Problem, Span, warning
from ...dsl.terms import Rule
from ...dsl.types import FLAG, NUMBER, blank

_MOST_CASES = 20_000
_FAR = 10**12
_COUNTED_FROM_ONE = ("game_number", "round", "index")
_TESTS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "is": operator.eq,
    "!=": operator.ne,
    "is not": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": min,
    "or": max,  # Of two flags.
    "not": operator.not_,
}
_SUMS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": int.__floordiv__,
    "%": operator.mod,
    "negative": operator.neg,
}


def can_hold(condition: t.Term, unchanging: Sequence[Rule] = ()) -> bool:
    """False only if it is sure not to. The `unchanging` attributes keep their starting values."""
    condition = _simplified(condition, unchanging)
    leaves = _leaves(condition)
    known = [leaf for leaf in leaves if isinstance(leaf, t.Constant | t.Named)]
    unknowns = list(dict.fromkeys(leaf for leaf in leaves if leaf not in known))
    if sum(map(_is_chance, t.walk(condition))) > 1 or any(leaf.type.is_unknown for leaf in leaves):
        return True  # Two rolls that are written alike may still differ.
    cases = [_sample_values(unknown, known, unknowns) for unknown in unknowns]
    if prod(map(len, cases)) > _MOST_CASES:
        return True
    try:
        return any(_value(condition, dict(zip(unknowns, case, strict=True))) for case in product(*cases))
    except TypeError:  # A number that may be none is measured.
        return True


def never_holds(span: Span, advice: Advice = ()) -> Problem:
    return warning("impossible_condition", "This condition can never hold.", span, advice)


def _simplified(term: t.Term, unchanging: Sequence[Rule]) -> t.Term:
    """With sums of constants worked out, and `in` a range or a written list spelt as comparisons."""
    match term:
        case t.Read(_, attribute) if attribute in unchanging and not attribute.type.depth:
            start = attribute.start or t.Constant(blank(attribute.type), attribute.type)
            return start if isinstance(start, t.Constant | t.Named) else term
        case t.Apply("not in", arguments):
            return t.Apply("not", (_simplified(t.Apply("in", arguments, FLAG), unchanging),), FLAG)
        case t.Apply("in", (item, t.Apply("..", (low, high)))):
            item = _simplified(item, unchanging)
            bounds = (_simplified(low, unchanging), item), (item, _simplified(high, unchanging))
            return t.Apply("and", tuple(t.Apply("<=", pair, FLAG) for pair in bounds), FLAG)
        case t.Apply("in", (item, t.Apply("list", items))) if len(items) < 50:
            item, either = _simplified(item, unchanging), t.Constant(False, FLAG)
            for each in items:
                either = t.Apply(
                    "or", (either, t.Apply("==", (item, _simplified(each, unchanging)), FLAG)), FLAG
                )
            return either
        case t.Apply(function, arguments, type):
            arguments = tuple(_simplified(each, unchanging) for each in arguments)
            values = [each.value for each in arguments if isinstance(each, t.Constant) and each.value]
            if function in _SUMS and len(values) == len(arguments):
                return t.Constant(_SUMS[function](*values), type)
            return t.Apply(function, arguments, type)
        case _:
            return term


def _is_chance(part: object) -> bool:
    return isinstance(part, t.Apply) and part.function in (*CHANCE, "roll_one")


def _is_test(term: t.Term) -> bool:
    if not isinstance(term, t.Apply) or term.function not in _TESTS:
        return False
    return not any(each.type.depth or each.type.name == "text" for each in term.arguments)


def _leaves(term: t.Term) -> list[t.Term]:
    if isinstance(term, t.Apply) and _is_test(term):
        return [leaf for each in term.arguments for leaf in _leaves(each)]
    return [term]


def _sample_values(
    unknown: t.Term, known: list[t.Constant | t.Named], unknowns: list[t.Term]
) -> list[object]:
    """Enough values to put it in every order among the constants and the other unknowns of its type."""
    peers = sum(other.type == unknown.type for other in unknowns)
    if unknown.type == FLAG:
        return [False, True]
    if unknown.type != NUMBER:
        return [None, *(each for each in known if isinstance(each, t.Named)), *range(peers)]
    values = [each.value for each in known if isinstance(each, t.Constant)]
    low, high = _bounds(unknown)
    marks = {0, *(value for value in values if type(value) is int)}
    near = {min(max(mark + step, low), high) for mark in marks for step in range(-peers - 1, peers + 2)}
    return [*sorted(near), *([None] if None in values else [])]


def _bounds(number: t.Term) -> tuple[int, int]:
    match number:
        case t.Read(_, attribute) if attribute.name in _COUNTED_FROM_ONE:
            return 1, _FAR
        case t.Apply("count" | "abs" | "distance"):
            return 0, _FAR
        case t.Apply("roll_one", (t.Constant(int(sides)),)):
            return 1, sides
        case t.Apply("%", (_, t.Constant(int(divisor)))) if divisor > 0:
            return 0, divisor - 1
        case _:
            return -_FAR, _FAR


def _value(term: t.Term, case: Mapping[t.Term, object]) -> object:
    if isinstance(term, t.Apply) and _is_test(term):
        return _TESTS[term.function](*(_value(each, case) for each in term.arguments))
    return term.value if isinstance(term, t.Constant) else term if isinstance(term, t.Named) else case[term]
