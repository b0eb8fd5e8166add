"""Checks the rules' `always` declarations: all of them, or only those that a move may have broken."""

from __future__ import annotations

from collections.abc import Iterable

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
    try:
        for rule in world.book.of_form("always") if rules is None else rules:
            world.machine.sweeps[rule]()
    except Forbidden as forbidden:
        raise Broken(forbidden) from None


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
    watchers, checks = world.machine.program.watchers, world.machine.checks
    whole: dict[Rule, None] = {}
    try:
        for holder, slot, _ in world.journal[since:]:
            if slot in watchers:
                own, others = watchers[slot]
                for rule in own:
                    if checks[rule](False, holder) is None and _counts(world, holder):
                        checks[rule](True, holder)
                for rule in others:
                    whole[rule] = None
            elif holder is world:
                return check_all(world)
    except Forbidden as forbidden:
        raise Broken(forbidden) from None
    return check_all(world, whole) if whole else None


def _counts(world: World, thing: Value) -> bool:
    """An invariant of every player says nothing of those with no seat."""
    return thing in world.every(thing.kind)
