"""The names that can stand at a place in a rule file. The line there need not be complete."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...dsl.rulebook import GAME, Rulebook
from ...dsl.support.errors import Span
from ...dsl.support.text import name_key
from ...dsl.syntax.keywords import keywords, soft_keywords
from ...dsl.terms import Bind, Rule
from ...dsl.typecheck.scope import Scope
from ...dsl.types import PLAIN
from . import symbols
from .expression_names import bind_names, names_after
from .rule_file import RuleFile
from .symbols import Symbol

_AMENDING = r"(?:on|opens +on|replace|repeal|role +\w+ *:)"
_PATH = re.compile(rf"\s*{_AMENDING} +(?:(?P<prefix>phase|packet) +)?(?P<path>(?:\w+\.)*)$", re.IGNORECASE)
_HEADING = re.compile(
    rf"\s*(?:(?:{_AMENDING} +)?(?P<prefix>phase) +|{_AMENDING} +"
    r"|(?:value|event|action|always|(?:default +)?answer) +"
    r"|(?P<holder>\w+) +has +)(?P<path>[\w.]+)",
    re.IGNORECASE,
)
_PLACEMENT = re.compile(r"\b(?:before|after) +$", re.IGNORECASE)
_NEEDS = re.compile(r"\s*needs\b", re.IGNORECASE)
_PHASES = re.compile(r"\s*(?:on +\w+|action +\w+ *(?:\(.*\))?) +in +(?:\w+ *, *)*$", re.IGNORECASE)


def names_at(file: RuleFile, word: Span) -> list[Symbol]:
    book, before = file.book(word.line), word.whole_line[: word.column - 1]
    if _NEEDS.match(before):
        return symbols.packets(file.packets())
    if path := _PATH.match(before):
        prefix = (path["prefix"] or "").lower()
        return symbols.packets(file.packets()) if prefix == "packet" else _in_path(book, prefix, path["path"])
    if _PHASES.match(before):
        return symbols.rules(book.phases)
    lines = _declaration_lines(word)
    rules = list(_enclosing_rules(book, lines))
    if _PLACEMENT.search(before):
        if before.lower().startswith("phase"):
            return symbols.rules(book.phases)
        return [step for rule in rules[-1:] for step in symbols.steps(rule)]
    if not before:
        return [
            *symbols.words(sorted(keywords() | soft_keywords())),
            *symbols.kinds(book),
            *symbols.words([GAME]),
        ]
    scope = _scope(rules)
    bind_names(book, scope, "\n".join(lines))
    names = names_after(book, scope, before)
    if before.endswith("."):
        return names
    declared = [*symbols.rules(rules), *(step for rule in rules for step in symbols.steps(rule))]
    declared_here = [each for each in declared if each.span and str(each.span) == str(word)]
    return [*declared_here, *names, *symbols.words([*sorted(keywords() | soft_keywords()), *PLAIN])]


def _in_path(book: Rulebook, prefix: str, path: str) -> list[Symbol]:
    """After `on`, `replace` or `repeal`: rules, and after a dot, their steps."""
    name = name_key(path.removesuffix("."))
    if not name:
        if prefix:
            return symbols.rules(book.phases)
        whole = [*book.rules.values(), *book.attributes[GAME].values(), *book.answers, *book.phases]
        return [*symbols.rules(whole), *symbols.kinds(book), *symbols.words(["opening", "phase", "packet"])]
    steps = [step for rule in _rules_called(book, prefix, name) for step in symbols.steps(rule)]
    return steps + (symbols.attributes(book, name) if name in (*book.things, GAME) else [])


def _rules_called(book: Rulebook, prefix: str, name: str) -> list[Rule]:
    """A phase and an action may share a name. Then the phase needs its `prefix`."""
    found = [rule for rule in (book.phases if prefix else book.every_rule()) if rule.name == name]
    return [rule for rule in found if rule.form != "phase"] or found


def _declaration_lines(word: Span) -> list[str]:
    """The lines from the start of the declaration down to the word's own."""
    lines = word.source.text.split("\n")[: word.line]
    starts = [index for index, line in enumerate(lines) if line[:1].isalpha()]
    return lines[starts[-1] :] if starts else lines


def _enclosing_rules(book: Rulebook, lines: list[str]) -> Iterator[Rule]:
    """The rules whose headings stand over the last line, the outermost first."""
    headings: list[str] = []
    for line in reversed(lines):
        if not headings or (line.strip() and _margin(line) < _margin(headings[-1])):
            headings.append(line)
    for found in filter(None, map(_HEADING.match, reversed(headings))):
        prefix, path = found["prefix"] or "", name_key(found["path"])
        name = f"{name_key(found['holder'])}.{path}" if found["holder"] else path
        if name == "opening" and book.openings:
            yield [*book.openings.values()][-1]
        else:
            yield from (
                _rules_called(book, prefix, name) or _rules_called(book, prefix, name.rpartition(".")[0])
            )[:1]


def _margin(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def _scope(rules: list[Rule]) -> Scope:
    scope = Scope()
    for rule in rules:
        scope.locals += [local for local in (rule.actor, *rule.locals, rule.result) if local]
        if rule.form != "answer":
            lets = [line.local for step in rule.steps for line in step.body if isinstance(line, Bind)]
            scope.locals += [local for local in lets if local.private_to is None]
    return scope
