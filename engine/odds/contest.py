"""A contest between two places, as the rule set's roles describe it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.functions import ALONG_BORDERS
from ...dsl.rulebook import NEIGHBOURS, Rulebook
from ...dsl.support.errors import InputError
from ...dsl.support.graphs import reachable
from ...dsl.terms import Attribute, Rule


class Roles(NamedTuple):
    action: Rule
    strength: Attribute
    owner: Attribute


def roles_of(book: Rulebook) -> Roles:
    action, strength, owner = (book.roles.get(role) for role in ("contest", "strength", "owner"))
    if not (isinstance(action, Rule) and isinstance(strength, Attribute) and isinstance(owner, Attribute)):
        advice = "Odds need the roles `contest`, `strength` and `owner`."
        raise InputError("no_contest", "These rules have no contest to give odds for.", advice=advice)
    if open_ended := [local.name.upper() for local, default in action.parameters[2:] if not default]:
        raise InputError(
            "contest_needs_default",
            "There are no odds for `{action}`, since {parameter} has no default.",
            action=action.name,
            parameter=open_ended[0],
            at=action.span,
        )
    return Roles(action, strength, owner)


def consulted(book: Rulebook, rules: Sequence[Rule]) -> list[Attribute]:
    """The attributes that can steer these rules. A count that only ever feeds itself cannot."""
    reads: Counter[Attribute] = Counter()
    for part in (part for rule in reachable(rules, _rules_run_by) for part in _parts_in_play(rule)):
        match part:
            case t.Read(_, attribute):
                reads[attribute] += 1
            case t.Write(_, attribute, value):
                own = (each for each in t.walk(value) if isinstance(each, t.Read))
                reads[attribute] -= sum(each.attribute is attribute for each in own)
            case t.Apply(function, (start, *_)) if function in ALONG_BORDERS:
                reads[book.attributes[start.type.name][NEIGHBOURS]] += 1
            case _:
                pass
    return [attribute for attribute, count in reads.items() if count > 0]


def _parts_in_play(rule: Rule) -> Iterator[object]:
    guards = [(clause.when, clause.value) for clause in rule.clauses_of("require", "until")]
    return t.walk([rule.start, [step.body for step in rule.steps], guards, rule.parameters])


def _rules_run_by(rule: Rule) -> Iterator[Rule]:
    for part in _parts_in_play(rule):
        if isinstance(part, t.Compute | t.Can | t.Run):
            yield part.rule
        elif isinstance(part, t.Write):
            yield part.attribute
        elif isinstance(part, t.Ask):
            yield from part.answers
