"""Python that judges a move, lists the legal ones, and finds the one that bots like best.

All three apply each guard as soon as the arguments that it speaks of are known.
"""

from __future__ import annotations

from contextlib import ExitStack

from ...dsl import terms as t
from ...dsl.checker.whole import choices
from ...dsl.drafts import OWN_TURN, TIMING
from ...dsl.rulebook import Clause, Rule
from ...dsl.types import FLAG, TEXT
from .expressions import Expressions
from .sheet import Origin, Sheet, packed, weight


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
        written = [
            name + "=OMITTED" * bool(each.default)
            for name, each in zip(self.arguments, rule.parameters, strict=True)
        ]
        with sheet.function("check", rule, "loud", *self.given, *written):
            if rule.repealed:
                sheet.line(f"return repealed({sheet.constant(rule)}) if loud else None")
            if any(isinstance(part, t.Can) for part in t.walk([rule.clauses, rule.parameters])):
                sheet.line("R.fuel -= 1", "if R.fuel < 0: exhausted()")
            for level, clauses in enumerate(self.levels):
                if level:
                    name, (local, default) = self.arguments[level - 1], rule.parameters[level - 1]
                    if default:
                        sheet.line(f"if {name} is OMITTED: {name} = {self.plain.code(default)}")
                    if local.type.is_thing and rule.actor:
                        sheet.line(f"if {name} is None: return nobody() if loud else None")
                for clause in clauses:
                    if clause.word == "require":
                        self._refuse_unless(clause)
            sheet.line(f"return {packed(self.arguments)}")

    def lister(self) -> None:
        sheet = self.sheet
        with sheet.function("list", self.rule, *self.given), ExitStack() as loops:
            for level, clauses in enumerate(self.levels):
                guards = [clause for clause in clauses if clause.word == "require"]
                if level:
                    source = self._source(level, guards)
                    loops.enter_context(
                        sheet.block(f"for {self.arguments[level - 1]} in R.options({source})")
                    )
                self._skip_unless(guards, level)
            sheet.line(f"yield {packed(self.arguments)}")

    def chooser(self) -> None:
        """The best score and its arguments. `luck` gives a fraction to break ties."""
        sheet, rule = self.sheet, self.rule
        with sheet.function("best", rule, "luck", *self.given):
            sheet.line("best = None", "top = -INFINITY", "score = 0")
            with ExitStack() as loops:
                for level, clauses in enumerate(self.levels):
                    # A bot's own filters go first, since they are the narrower.
                    guards = [
                        each for word in ("consider", "require") for each in clauses if each.word == word
                    ]
                    if level:
                        name = self.arguments[level - 1]
                        source = self._usual(level) or self._source(level, guards)
                        cost = sum(weight(clause.span) for clause in clauses) or 1
                        loops.enter_context(sheet.block(f"for {name} in walk({source}, {cost})"))
                        sheet.line(f"if {name} is None: continue")
                    self._skip_unless(sorted(guards, key=lambda clause: clause.word == "consider"), level)
                    liked = [self._liking(clause) for clause in clauses if clause.word == "prefer"]
                    sheet.line(
                        f"score{level} = {' + '.join([f'score{level - 1}' if level else '0', *liked])}"
                    )
                with sheet.block(f"if score{len(rule.locals)} + 1 > top"):
                    sheet.line(f"score = score{len(rule.locals)} + luck()")
                    sheet.line(f"if score > top: top = score; best = {packed(self.arguments)}")
            sheet.line("return None if best is None else (top, best)")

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
                self.sheet.origin = Origin(str(clause.site), clause.span)
                return self._reader(clause).items(listed)
        if local.type == TEXT:
            return "fresh_texts()"
        return "(False, True)" if local.type == FLAG else self.sheet.thing(t.Every(local.type.name))

    def _reader(self, clause: Clause) -> Expressions:
        return self.plain if clause.word == "require" else self.veiled

    def _holds(self, clause: Clause) -> str:
        self.sheet.origin = Origin(str(clause.site), clause.span)
        code = self._reader(clause).code
        return f"(not {code(clause.when)} or {code(clause.value)})" if clause.when else code(clause.value)

    def _liking(self, clause: Clause) -> str:
        self.sheet.origin = Origin(str(clause.site), clause.span)
        code = self.veiled.code
        return f"({code(clause.value)} if {code(clause.when)} else 0)" if clause.when else code(clause.value)

    def _skip_unless(self, guards: list[Clause], level: int) -> None:
        for clause in guards:
            self.sheet.line(f"if not {self._holds(clause)}: {'continue' if level else 'return'}")

    def _refuse_unless(self, clause: Clause) -> None:
        sheet = self.sheet
        with sheet.block(f"if not {self._holds(clause)}"):
            sheet.trace("refused", clause, "loud")
            if isinstance(clause.value, t.Can) and not clause.message:
                sheet.line(f"if loud: {self.plain.checked(clause.value, 'True')}")
            sheet.line(f"return refuse({sheet.constant(clause)}, {self._reason(clause)}) if loud else None")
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


def is_gate(clause: Clause) -> bool:
    return clause.site.step.unwritten and clause.site.step.name in (OWN_TURN, TIMING)
