"""Checks the rules' `always` declarations: all of them, or only those that a move may have broken."""

from __future__ import annotations

from collections.abc import Iterable

from ..dsl.problems import Fault
from ..dsl.rulebook import Rule
from .library import Forbidden
from .machine import Function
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
    watchers = world.machine.watchers
    sweeps: tuple[Function, ...] = ()
    try:
        for holder, slot, _ in world.journal[since:]:
            if slot in watchers:
                checks, more = watchers[slot]
                for check in checks:
                    if check(False, holder) is None and _counts(world, holder):
                        check(True, holder)
                for sweep in more:
                    if sweep not in sweeps:
                        sweeps += (sweep,)
            elif holder is world:
                sweeps = tuple(world.machine.sweeps.values())
        for sweep in sweeps:
            sweep()
    except Forbidden as forbidden:
        raise Broken(forbidden) from None


def _counts(world: World, thing: Value) -> bool:
    """An invariant of every player says nothing of those with no seat."""
    return thing in world.every(thing.kind)
