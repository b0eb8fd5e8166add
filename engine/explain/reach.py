"""Which values serve only some sorts of clause, and so never bear on play."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...dsl import terms as t
from ...dsl.rulebook import Rule, Rulebook


def out_of_play(book: Rulebook, words: Sequence[str]) -> set[Rule]:
    """The values that are used by clauses with these words, and by nothing else."""
    rules = book.every_rule()
    aside = _values_in([rule.said(*words) for rule in rules])
    in_play = [
        (
            rule.start,
            rule.steps,
            rule.parameters,
            [clause for clause in rule.clauses if clause.word not in words],
        )
        for rule in rules
        if rule not in aside
    ]
    return aside - _values_in(in_play)


def _values_in(nodes: Iterable[object]) -> set[Rule]:
    found: set[Rule] = set()
    waiting = list(nodes)
    while waiting:
        for part in t.walk(waiting.pop()):
            if isinstance(part, t.Compute) and part.rule not in found:
                found.add(part.rule)
                waiting.append((part.rule.start, part.rule.steps))
    return found
