"""Checks the rules' `always` declarations: all of them, or only those that a move may have broken."""

from __future__ import annotations

from collections.abc import Iterable

from ..dsl.problems import Fault
from ..dsl.rulebook import Rule
from .library import Forbidden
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


def check_changes(world: World) -> None:
    try:
        world.machine.verify()
    except Forbidden as forbidden:
        raise Broken(forbidden) from None
