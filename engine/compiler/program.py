"""A rule set that is ready to run. It never changes: opening a packet makes another."""

from collections.abc import Iterator
from functools import cached_property

from ...dsl import terms as t
from ...dsl.amendments import STAGES
from ...dsl.rulebook import LIFETIMES, Rulebook
from ...dsl.support.cache import Recent
from ...dsl.terms import Rule, kept_on_rule
from ...dsl.typecheck.dependencies import starting_order
from ...dsl.types import PLAYER
from .analysis import Analysis, is_intricate
from .code_writer import Mode
from .functions import Compiled, jobs_of, write_expression, write_function, write_verifier
from .guards import is_gate
from .preferences import best_possible

PROGRAMS_KEPT = 200  # Of a box. Each order in which its packets open makes one.
_FORMS_KEPT = 8  # Of one function of one rule.

_verifiers: Recent[Compiled] = Recent(64)


class Program:
    """With `traced`, every step and guard reports to the runtime's `trace`."""

    def __init__(self, book: Rulebook, traced: bool = False) -> None:
        self.book = book
        self.traced = traced
        self.analysis = Analysis(book)
        self.attributes = starting_order(book)
        self.lasting = {
            lifetime: tuple(each for each in self.attributes if LIFETIMES.index(each.lifetime) <= index)
            for index, lifetime in enumerate(LIFETIMES)
        }
        self.given_at_seating = tuple(
            each for each in self.attributes if each.lifetime != "campaign" or each.holder == PLAYER.name
        )
        self.cost_of_reset = {
            lifetime: sum(1 + len(book.things.get(each.holder, ())) // 4 for each in attributes)
            for lifetime, attributes in self.lasting.items()
        }
        self.phases = {phase.name: phase for phase in book.phases}
        self.stages = {stage: [each for each in book.phases if each.stage == stage] for stage in STAGES}
        self._roles = frozenset(
            (role, each.key) for role, each in book.roles.items() if isinstance(each, Rule)
        )
        # A mistake must show now and not in mid-game, and only such a rule can have one that is left to find.
        self.is_intricate = any(map(is_intricate, book.every_rule()))
        for job, rule in self.every_function() if self.is_intricate else ():
            self.function(job, rule).code()

    def every_function(self) -> Iterator[tuple[str, Rule]]:
        return ((job, rule) for rule in self.book.every_rule() for job in jobs_of(rule, self.analysis))

    def function(self, job: str, rule: Rule, fast: bool = False) -> Compiled:
        """One that another program has written will do, if its writes make the same values stale."""
        mode = Mode(self.traced, fast)
        forms: tuple[Compiled, ...] = rule.derived.get((job, mode, self._roles), ())
        for form in forms:
            if all(
                self.analysis.stale_after(each, self.traced) == stale for each, stale in form.stale.items()
            ):
                return form
        form = write_function(self.analysis, mode, job, rule)
        rule.derived[job, mode, self._roles] = (form, *forms)[:_FORMS_KEPT]
        return form

    def verifier(self, fast: bool) -> Compiled:
        """It checks the invariants that writes may have broken."""
        rules, mode = self.book.of_form("always"), Mode(self.traced, fast)
        return _verifiers.get(mode, *rules, make=lambda: write_verifier(self.analysis, mode, rules))

    def expression(self, term: t.Term, redacted: bool = False) -> Compiled:
        return write_expression(self.analysis, Mode(self.traced), term, redacted)

    @cached_property
    def next_phases(self) -> dict[str, dict[str | None, Rule]]:
        """By stage: the phase in force that follows each phase. The first one follows None."""
        following: dict[str, dict[str | None, Rule]] = {stage: {} for stage in STAGES}
        for stage, phases in self.stages.items():
            for index, name in enumerate([None, *(phase.name for phase in phases)]):
                if later := [phase for phase in phases[index:] if not phase.repealed]:
                    following[stage][name] = later[0]
        return following

    @cached_property
    def instant_packets(self) -> list[str]:
        """The sealed packets that open at once."""
        amended = self.book.amended
        return [
            name for name, each in amended.packets.items() if each.opens_at_once and amended.is_sealed(each)
        ]

    @cached_property
    def table_invariants(self) -> list[Rule]:
        """Those that speak only of the seats and the settings."""
        reads = self.analysis.rule_reads
        return [
            rule
            for rule in self.book.of_form("always")
            if all(each.form == "setting" or each.lifetime == "campaign" for each in reads(rule))
        ]

    @cached_property
    def actions_by_phase(self) -> dict[str, list[Rule]]:
        """The actions that each phase may allow."""
        actions = [(rule, _phases_of(rule)) for rule in self.book.of_form("action")]
        return {
            phase: [rule for rule, phases in actions if phases is None or phase in phases]
            for phase in self.book.things["phase"]
        }

    @cached_property
    def scored_by_phase(self) -> dict[str, list[tuple[float, Rule]]]:
        """The actions of each phase that bots are taught, by the most that each can score."""
        liked = [(best_possible(rule), rule) for rule in self.book.of_form("action") if rule.is_taught]
        liked.sort(key=lambda pair: -pair[0])
        return {
            phase: [pair for pair in liked if pair[1] in rules]
            for phase, rules in self.actions_by_phase.items()
        }


@kept_on_rule
def _phases_of(action: Rule) -> set[str] | None:
    """The only phases that may allow it, if its timing lists them."""
    for clause in filter(is_gate, action.clauses_of("require")):
        match clause.value:
            case t.Apply("in", (t.Read(None, read), t.Apply("list", phases))) if read.name == "phase":
                named = [each.id for each in phases if isinstance(each, t.Named)]
                if len(named) == len(phases) and not clause.when:
                    return set(named)
            case _:
                pass
    return None
