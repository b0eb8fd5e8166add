"""The names that can come next in an expression, in a rule file or a transcript."""

from __future__ import annotations

import re

from ...dsl.rulebook import GAME, Rulebook
from ...dsl.support.errors import RiskctlError, Source, Span
from ...dsl.support.text import name_key
from ...dsl.syntax.keywords import CONSTANTS
from ...dsl.syntax.parser import parse_expression
from ...dsl.typecheck.expressions import ExpressionChecker, Names
from ...dsl.typecheck.scope import Scope
from ...dsl.types import UNKNOWN, Type
from . import symbols
from .symbols import Symbol

# A name with its calls, items and attributes, as in `first(held(p)).owner`.
_BRACKETED = r"[(\[](?:[^()\[\]]|[(\[](?:[^()\[\]]|[(\[][^()\[\]]*+[)\]])*+[)\]])*+[)\]]"
_OPERAND = rf"\w++(?:\.\w++|{_BRACKETED})*+"
_HOLDER = re.compile(rf"(?<![\w.])({_OPERAND})\.$")
_BINDING = re.compile(
    rf"\b(?:for|ask) +(?P<item>\w+) +in +(?=(?P<list>{_OPERAND}))|\blet +(?P<name>\w+) *= *(?=(?P<value>.*))"
)


def bind_names(book: Rulebook, scope: Scope, code: str) -> None:
    """Adds the names that `for`, `ask` and `let` bring in some lines, which need not be complete yet."""
    for found in _BINDING.finditer(code):
        type = _type_of(book, scope, found["list"] or found["value"])
        if found["item"]:
            scope.bind(name_key(found["item"]), type.item)
        else:
            scope.bind(name_key(found["name"]), type)


def names_after(book: Rulebook, scope: Scope, before: str) -> list[Symbol]:
    """`before` is the line up to the word that is being typed."""
    if before.endswith(".") and not before.endswith(".."):
        holder = _HOLDER.search(before)
        type = _type_of(book, scope, holder[1]) if holder else UNKNOWN
        kinds = book.things if type.is_unknown else [type.name] if type.is_thing else []
        return [symbol for kind in kinds for symbol in symbols.attributes(book, kind)]
    return [
        *symbols.variables(reversed(scope.locals)),
        *symbols.attributes(book, GAME),
        *symbols.rules(rule for rule in book.rules.values() if rule.form != "always"),
        *symbols.functions(),
        *symbols.kinds(book),
        *symbols.things(book, book.things),
        *symbols.words(CONSTANTS),
    ]


def _type_of(book: Rulebook, scope: Scope, code: str) -> Type:
    scope.may_act = True
    try:
        node = parse_expression(Span(Source("", code), 0, len(code)))
        return ExpressionChecker(Names(book), scope).term(node).type
    except RiskctlError:
        return UNKNOWN
