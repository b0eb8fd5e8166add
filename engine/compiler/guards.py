"""Python that judges a move, lists the legal ones, and finds the one that bots like best.

All three apply each guard as soon as the arguments that it speaks of are known.
"""

from __future__ import annotations

import math
from collections.abc import Generator
from contextlib import ExitStack, contextmanager

from ...dsl import terms as t
from ...dsl.checker.whole import choices
from ...dsl.drafts import OWN_TURN, TIMING
from ...dsl.rulebook import Clause, Rule
from ...dsl.types import FLAG, NUMBER, TEXT
from .expressions import Expressions
from .sheet import Origin, Sheet, packed, weight

_ZERO = t.Constant(0, NUMBER)


class Guards:
    def __init__(self, sheet: Sheet, rule: Rule) -> None:
        self.sheet = sheet
        self.rule = rule
        self.plain = Expressions(sheet)
        self.veiled = Expressions(sheet, veiled=True)
        self.arguments = sheet.locals(rule.locals)
        self.given = sheet.locals([rule.actor, *rule.context]) if rule.actor else []
        self.gates = [clause for clause in rule.said("require") if is_gate(clause)]
        # By how many of the arguments a clause needs.
        self.levels: list[list[Clause]] = [[] for _ in range(len(rule.locals) + 1)]
        for clause in rule.clauses:
            if not is_gate(clause):
                used = t.free_locals((clause.when, clause.value, clause.message))
                needs = [index + 1 for index, local in enumerate(rule.locals) if local in used]
                self.levels[max(needs, default=0)].append(clause)

    def gate(self) -> None:
        """Whether it is this player's turn, and a phase for this action."""
        with self.sheet.function("gate", self.rule, "loud", *self.given):
            for clause in self.gates:
                self._refuse_unless(clause)
            self.sheet.line("return ()")

    def check(self) -> None:
        """The arguments with their defaults, or a refusal: raised if `loud`, and otherwise None."""
        sheet, rule = self.sheet, self.rule
        pairs = list(zip(self.arguments, rule.parameters, strict=True))
        written = [name + "=OMITTED" * bool(parameter.default) for name, parameter in pairs]
        with sheet.function("check", rule, "loud", *self.given, *written):
            if rule.repealed:
                sheet.line(f"return repealed({sheet.constant(rule)}) if loud else None")
            if any(isinstance(part, t.Can) for part in t.walk([rule.clauses, rule.parameters])):
                sheet.spend(1)
            for level, clauses in enumerate(self.levels):
                for name, (local, default) in pairs[level - 1 : level] if level else ():
                    if default:
                        with sheet.block(f"if {name} is OMITTED"):
                            sheet.line(f"{name} = {self.plain.code(default)}")
                    if local.type.is_thing and rule.actor:
                        sheet.line(f"if {name} is None: return nobody() if loud else None")
                for clause in clauses:
                    if clause.word == "require":
                        self._refuse_unless(clause)
            sheet.line(f"return {packed(self.arguments)}")

    def sweep(self) -> None:
        """Checks an invariant of every thing that it speaks of."""
        loops = [t.Loop(local, t.Every(local.type.name), None) for local in self.rule.locals]
        with self.sheet.function("sweep", self.rule, "loud=True"), self.plain.looping(loops, 1):
            for clause in self.rule.clauses:
                self._refuse_unless(clause)

    def lister(self) -> None:
        sheet = self.sheet
        with sheet.function("list", self.rule, *self.given), ExitStack() as loops:
            for level, clauses in enumerate(self.levels):
                guards = [clause for clause in clauses if clause.word == "require"]
                if level:
                    name, source = self.arguments[level - 1], self._source(level, guards)
                    loops.enter_context(sheet.block(f"for {name} in R.options({source})"))
                self._skip_unless(guards, level)
            sheet.line(f"yield {packed(self.arguments)}")

    def chooser(self) -> None:
        """The best score above `top`, and its arguments. The first found wins a tie, so `luck` says where to start."""
        sheet, last = self.sheet, len(self.arguments)
        with sheet.function("best", self.rule, "top", "luck", *self.given):
            sheet.line("best = None")
            with ExitStack() as loops:
                dear: list[Clause] = []  # Guards that judge another action wait for a move that would win.
                for level, clauses in enumerate(self.levels):
                    # A bot's own filters name the fewest candidates, but may lean on the guards.
                    guards = [
                        each for word in ("consider", "require") for each in clauses if each.word == word
                    ]
                    if level:
                        loops.enter_context(self._candidates(level, guards))
                    dear += [clause for clause in guards if isinstance(clause.value, t.Can)]
                    cheap = [clause for clause in guards if not isinstance(clause.value, t.Can)]
                    self._skip_unless(sorted(cheap, key=lambda clause: clause.word == "consider"), level)
                    sheet.line(f"score{level} = {f'score{level - 1}' if level else 0}")
                    for clause in (clause for clause in clauses if clause.word == "prefer"):
                        liking = (
                            t.Apply("if", (clause.when, clause.value, _ZERO), NUMBER)
                            if clause.when
                            else clause.value
                        )
                        sheet.line(f"score{level} += {self._reader(clause).code(liking)}")
                with sheet.block(f"if score{last} > top"):
                    self._skip_unless(dear, last)
                    sheet.line(f"top = score{last}", f"best = {packed(self.arguments)}")
                    if (most := best_possible(self.rule)) < math.inf:
                        sheet.line(f"if top >= {most}: return top, best")
            sheet.line("return None if best is None else (top, best)")

    @contextmanager
    def _candidates(self, level: int, guards: list[Clause]) -> Generator[None]:
        name, source = self.arguments[level - 1], self._usual(level) or self._source(level, guards)
        is_thing = self.rule.locals[level - 1].type.is_thing
        if level == 1 and is_thing:
            source = self.sheet.atom(source)
            cut = self.sheet.spare(f"int(luck() * len({source}))")
            source = f"{source}[{cut}:] + {source}[:{cut}]"
        cost = sum(weight(clause.span) for clause in self.levels[level]) or 1
        with self.plain.each(name, source, cost):
            if is_thing:
                self.sheet.line(f"if {name} is None: continue")
            yield

    def _usual(self, level: int) -> str | None:
        """An argument that bots have no view on takes its default."""
        local, default = self.rule.parameters[level - 1]
        if default and local not in t.free_locals(self.rule.said("consider", "prefer")):
            return f"({self.plain.code(default)},)"
        return None

    def _source(self, level: int, guards: list[Clause]) -> str:
        """Where an argument's candidates come from. A guard that names them is taken out of `guards`."""
        local = self.rule.locals[level - 1]
        for clause in guards:
            if listed := choices(clause, local):
                guards.remove(clause)
                return self._reader(clause).items(listed)
        if local.type == TEXT:
            return "fresh_texts()"
        return "(False, True)" if local.type == FLAG else self.sheet.thing(t.Every(local.type.name))

    def _reader(self, clause: Clause) -> Expressions:
        self.sheet.origin = Origin(str(clause.site), clause.span)
        return self.plain if clause.word == "require" else self.veiled

    def _skip_unless(self, guards: list[Clause], level: int) -> None:
        for clause in guards:
            self._reader(clause).unless(_test(clause), "continue" if level else "return")

    def _refuse_unless(self, clause: Clause) -> None:
        sheet = self.sheet
        with sheet.block(f"if not {self._reader(clause).code(_test(clause))}"):
            sheet.trace("refused", clause, "loud")
            sheet.line("if not loud: return None")
            if isinstance(clause.value, t.Can) and not clause.message:
                sheet.line(self.plain.checked(clause.value, "True"))
            sheet.line(f"refuse({sheet.constant(clause)}, {self._reason(clause)})")
        sheet.trace("passed", clause, "loud")

    def _reason(self, clause: Clause) -> str:
        if clause.message:
            return self.plain.spoken(clause.message)
        match clause.value:
            case t.Apply("in", (t.Local() as local, t.Apply("..", bounds))):
                low, high = (self.plain.spoken(bound) for bound in bounds)
                name = self.sheet.constant(local.name)
                return f"out_of_range({name}, {self.sheet.local(local)}, {low}, {high})"
            case t.Apply("in", (t.Local() as local, _)):
                return f"phrase({self.sheet.local(local)}, ' is not one of your choices.')"
            case _:
                return self.sheet.constant(clause.site.step.sentence or "The rules do not allow this.")


def _test(clause: Clause) -> t.Term:
    if clause.when is None:
        return clause.value
    return t.Apply("or", (t.Apply("not", (clause.when,), FLAG), clause.value), FLAG)


def best_possible(verb: Rule) -> float:
    """A score that no move of this verb can pass, so that a bot need not weigh moves that cannot win."""
    likings = [(_ceiling(clause.value), clause.when) for clause in verb.said("prefer")]
    return sum(max(most, 0) if when else most for most, when in likings)


def _ceiling(term: t.Term) -> float:
    match term:
        case t.Constant(int(number)):
            return number
        case t.Apply("+", parts):
            return sum(map(_ceiling, parts))
        case t.Apply("min", parts):
            return min(map(_ceiling, parts))
        case t.Apply("max", parts) | t.Apply("if", (_, *parts)):
            return max(map(_ceiling, parts))
        case _:
            return math.inf


def is_gate(clause: Clause) -> bool:
    return clause.site.step.unwritten and clause.site.step.name in (OWN_TURN, TIMING)
