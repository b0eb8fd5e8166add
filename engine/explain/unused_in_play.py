"""Which values serve only some sorts of clause, and so never bear on play."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.terms import Rule


def out_of_play(book: Rulebook, words: Sequence[str]) -> set[Rule]:
    """The values that only clauses with these words use, and any unused ones that are built on those."""
    rules = book.every_rule()
    in_play = _values_in(
        [
            (
                rule.start,
                rule.steps,
                rule.parameters,
                [each for each in rule.clauses if each.word not in words],
            )
            for rule in rules
            if rule.form != "value"
        ]
    )
    aside = _values_in([rule.clauses_of(*words) for rule in rules]) - in_play
    unused = [rule for rule in book.of_form("value") if rule not in in_play]
    return aside | {rule for rule in unused if aside & _values_in((rule.start, rule.steps))}


def _values_in(node: object) -> set[Rule]:
    found: set[Rule] = set()
    waiting = [node]
    while waiting:
        for part in t.walk(waiting.pop()):
            if isinstance(part, t.Compute) and part.rule not in found:
                found.add(part.rule)
                waiting.append((part.rule.start, part.rule.steps))
    return found
