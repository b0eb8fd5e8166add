"""The names in a rulebook, each with what an editor shows of it, and those that can go on an expression."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind as Kind

from ...dsl.functions import FUNCTIONS
from ...dsl.packets import Packet
from ...dsl.rulebook import GAME, Rulebook
from ...dsl.support.errors import RiskctlError, Source, Span
from ...dsl.support.text import name_key
from ...dsl.syntax import nodes as s
from ...dsl.syntax.parser import CONSTANTS, parse_expression
from ...dsl.terms import Attribute, Local, Rule
from ...dsl.typecheck.expressions import ExpressionChecker, Names
from ...dsl.typecheck.scope import Scope
from ...dsl.types import UNKNOWN, Type
from ...engine.views.citations import source_lines
from . import symbols

_KINDS = {"value": Kind.Function, "event": Kind.Event, "action": Kind.Method, "answer": Kind.Method}
# A name with its calls, items and attributes, as in `first(held(p)).owner`.
_BRACKETED = r"[(\[](?:[^()\[\]]|[(\[](?:[^()\[\]]|[(\[][^()\[\]]*+[)\]])*+[)\]])*+[)\]]"
_OPERAND = rf"\w++(?:\.\w++|{_BRACKETED})*+"
_HOLDER = re.compile(rf"(?<![\w.])({_OPERAND})\.$")
_BINDING = re.compile(
    rf"\b(?:for|ask) +(?P<item>\w+) +in +(?=(?P<list>{_OPERAND}))|\blet +(?P<name>\w+) *= *(?=(?P<value>.*))"
)


class Symbol(NamedTuple):
    name: str
    kind: Kind
    detail: str = ""  # One line of rule text.
    sentence: str = ""
    span: Span | None = None  # Where it is declared.


def words(names: Iterable[str]) -> list[Symbol]:
    return [Symbol(name, Kind.Keyword) for name in names]


def rules(found: Iterable[Rule]) -> list[Symbol]:
    return [_rule(rule) for rule in found]


def _rule(rule: Rule) -> Symbol:
    if isinstance(rule, Attribute):
        detail = source_lines(rule.span)[0] if rule.span else f"{rule.word}: {rule.type}"
        return Symbol(rule.word, Kind.Property, detail, rule.sentence, rule.span)
    parameters = ", ".join(f"{local.name}: {local.type}" for local in rule.locals)
    detail = f"{rule.form} {rule.name}({parameters})".removesuffix("()")
    if rule.form == "value":
        detail += f": {rule.type}"
    return Symbol(rule.name, _KINDS.get(rule.form, Kind.Module), detail, rule.sentence, rule.span)


def steps(rule: Rule) -> list[Symbol]:
    return [
        Symbol(step.name, Kind.Field, f"{rule.name}.{step.name}", step.sentence, step.span)
        for step in (rule.draft.steps if rule.draft else ())
    ]


def attributes(book: Rulebook, holder: str) -> list[Symbol]:
    return rules(found for word in book.attribute_words(holder) if (found := book.attribute(holder, word)))


def variables(found: Iterable[Local]) -> list[Symbol]:
    return [Symbol(each.name, Kind.Variable, f"{each.name}: {each.type}") for each in found if each.name]


def packets(found: Iterable[Packet]) -> list[Symbol]:
    """Only a packet's label is shown, since the author may be playing the same box."""
    return [Symbol(each.name, Kind.Module, f"packet {each.name}", each.label, each.span) for each in found]


def functions() -> list[Symbol]:
    return [
        Symbol(
            name, Kind.Function, " or ".join(f"{name}({', '.join(map(str, way.parameters))})" for way in ways)
        )
        for name, ways in FUNCTIONS.items()
    ]


def kinds(book: Rulebook) -> list[Symbol]:
    return [
        Symbol(each.kind.text, Kind.Class, f"kind {each.kind.text}", each.sentence, each.kind.span)
        for each in _declared_things(book)
        if each.new_kind
    ]


def things(book: Rulebook, kinds: Iterable[str]) -> Iterator[Symbol]:
    places = {
        (each.kind.text, name.text): name.span
        for each in _declared_things(book)
        for row in each.rows
        for name in row.names
    }
    for kind in kinds:
        if kind == "phase":
            yield from rules(book.phases)
        elif kind == "packet":
            yield from packets(book.amended.packets.values())
        else:
            for id in book.things.get(kind, ()):
                span = places.get((kind, id)) or places.get((book.copied_from.get(kind, ""), id))
                yield Symbol(id, Kind.EnumMember, f"{kind} {id}", "", span)


def _declared_things(book: Rulebook) -> list[s.Things]:
    return [each for each, _ in book.amended.contents if isinstance(each, s.Things)]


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
