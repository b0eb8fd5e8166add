"""Checks the rules' `always` declarations: all of them, or only those that a move may have broken."""

from collections.abc import Collection, Iterable

from ...dsl.support.errors import Problem, RuleError
from ...dsl.support.messages import Message
from ...dsl.terms import Attribute, Rule
from ..compiler.analysis import Analysis
from ..machine.builtins import Forbidden
from ..machine.world import World


class Broken(RuleError):
    def __init__(self, forbidden: Forbidden) -> None:
        clause = forbidden.clause
        message = Message.of("broken_invariant", forbidden.problems[0].message)
        self.args = (message,)
        self.problems = [Problem(message, None, (f"This breaks the rule `{clause.site}` ({clause.span}).",))]
        self._rule = clause.site.rule

    def reads(self, analysis: Analysis) -> Collection[Attribute]:
        """The attributes that the invariant speaks of, in that rule set."""
        rule = analysis.book.rules.get(self._rule)
        return analysis.rule_reads(rule) if rule and rule.form == "always" else ()


def check_all(world: World, rules: Iterable[Rule] | None = None) -> None:
    try:
        for rule in world.book.of_form("always") if rules is None else rules:
            world.machine.function("sweep", rule)()
    except Forbidden as forbidden:
        raise Broken(forbidden) from None


def check_table(world: World) -> None:
    """Checks the invariants about seats and settings, before the game starts."""
    check_all(world, world.machine.program.table_invariants)


def check_changes(world: World) -> None:
    try:
        world.machine.verify()
    except Forbidden as forbidden:
        raise Broken(forbidden) from None
