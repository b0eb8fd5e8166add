"""Checks the rules' `always` declarations: all of them, or only those that a move may have broken."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from ..dsl.problems import Fault
from ..dsl.rulebook import Rule
from .library import Forbidden
from .things import Value
from .world import World


class Broken(Fault):
    def __init__(self, forbidden: Forbidden) -> None:
        clause = forbidden.clause
        super().__init__(str(forbidden), None, f"This breaks the rule `{clause.site}` ({clause.span}).")


def check_all(world: World, rules: Iterable[Rule] | None = None) -> None:
    for rule in world.book.of_form("always") if rules is None else rules:
        _check(world, rule, product(*(world.every(local.type.name) for local in rule.locals)))


def check_table(world: World) -> None:
    """Checks those that speak only of the seats and the settings, which no move can mend."""
    reads = world.machine.program.analysis.rule_reads
    fixed = [
        rule
        for rule in world.book.of_form("always")
        if all(each.form == "setting" or each.lifetime == "campaign" for each in reads(rule))
    ]
    check_all(world, fixed)


def check_changes(world: World, since: int) -> None:
    watchers = world.machine.program.watchers
    whole: dict[Rule, None] = {}
    single: dict[tuple[Rule, Value], None] = {}
    for holder, slot, _ in world.journal[since:]:
        if holder is world:
            return check_all(world)
        for rule, only_own in watchers.get(slot, ()):
            if only_own:
                single[rule, holder] = None
            else:
                whole[rule] = None
    for rule, thing in single:
        if rule not in whole and (thing.kind != "player" or thing in world.seated):
            _check(world, rule, [(thing,)])
    return check_all(world, whole)


def _check(world: World, rule: Rule, cases: Iterable[tuple[Value, ...]]) -> None:
    check, runtime = world.machine.function("check", rule), world.runtime
    try:
        for case in cases:
            runtime.spend(1)
            check(True, *case)
    except Forbidden as forbidden:
        raise Broken(forbidden) from None
