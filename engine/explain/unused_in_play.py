"""Which values serve only some sorts of clause, and so never bear on play."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.support.graphs import reachable
from ...dsl.terms import Rule

# The preferences of bots are no rules of play, and a transcript sees every secret.
NOT_PLAY = ("consider", "prefer", "seen if")


def out_of_play(book: Rulebook, words: Sequence[str], with_sentences: bool = False) -> set[Rule]:
    """The values that only clauses with these words use, and any unused ones that are built on those.

    `with_sentences` adds the values that only sentences use.
    """
    rules = book.every_rule()
    playing = [
        (rule.start, rule.steps, rule.parameters, [each for each in rule.clauses if each.word not in words])
        for rule in rules
        if rule.form != "value"
    ]
    in_play = _values_in(playing, skip_sentences=with_sentences)
    valuation = book.roles.get("valuation") if "prefer" in words else None
    for_search = t.Compute(valuation, ()) if isinstance(valuation, Rule) else None
    aside = _values_in([playing, [rule.clauses_of(*words) for rule in rules], for_search]) - in_play
    unused = [rule for rule in book.of_form("value") if rule not in in_play]
    return aside | {rule for rule in unused if aside & _values_in((rule.start, rule.steps))}


def _values_in(node: object, skip_sentences: bool = False) -> set[Rule]:
    """Those that are used, directly or not."""

    def used_by(node: object) -> list[Rule]:
        parts = list(t.walk(node))
        sentences = [_sentence_of(part) for part in parts] if skip_sentences else []
        skipped = set(map(id, t.walk(sentences)))  # By identity, since an equal term may stand elsewhere.
        return [part.rule for part in parts if isinstance(part, t.Compute) and id(part) not in skipped]

    return set(reachable(used_by(node), lambda value: used_by((value.start, value.steps))))


def _sentence_of(part: object) -> object:
    match part:
        case t.Say():
            return part
        case t.Ask(prompt=text) | t.Clause(message=text):
            return text
        case _:
            return None
