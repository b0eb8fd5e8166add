"""Python that judges a move and lists the legal ones, applying each guard as early as it can."""

from collections.abc import Sequence
from contextlib import ExitStack

from ...dsl import terms as t
from ...dsl.step_order import OWN_TURN, TIMING
from ...dsl.terms import Clause, Rule
from ...dsl.typecheck.dependencies import candidates_of
from ...dsl.types import FLAG, PLAYER, TEXT
from .code_writer import SEATED, CodeWriter, Origin, identifier, packed
from .expression_code import ExpressionCompiler


class Guards:
    def __init__(self, writer: CodeWriter, rule: Rule) -> None:
        self.writer = writer
        self.rule = rule
        self.plain = ExpressionCompiler(writer)
        self.redacted = ExpressionCompiler(writer, redacted=True)
        self.arguments = writer.locals(rule.locals)
        self.given = writer.locals([rule.actor, *rule.context]) if rule.actor else []
        self.gates = [clause for clause in rule.clauses_of("require") if is_gate(clause)]
        # By how many of the arguments a clause needs.
        self.levels: list[list[Clause]] = [[] for _ in range(len(rule.locals) + 1)]
        for clause in rule.clauses:
            if not is_gate(clause):
                used = t.free_locals((clause.when, clause.value, clause.message))
                needs = [index + 1 for index, local in enumerate(rule.locals) if local in used]
                self.levels[max(needs, default=0)].append(clause)

    def gate(self) -> None:
        """Whether it is this player's turn, and a phase for this action."""
        with self.writer.function("gate", self.rule, "loud", *self.given):
            for clause in self.gates:
                self._refuse_unless(clause)
            self.writer.line("return ()")

    def check(self) -> None:
        """The arguments with their defaults, or a refusal: raised if `loud`, and otherwise None."""
        writer, rule = self.writer, self.rule
        pairs = list(zip(self.arguments, rule.parameters, strict=True))
        written = [f"{name}=OMITTED" if parameter.default else name for name, parameter in pairs]
        asks_others = any(isinstance(part, t.Can) for part in t.walk([rule.clauses, rule.parameters]))
        with writer.function("check", rule, "loud", *self.given, *written, least=int(asks_others)):
            if rule.repealed:
                writer.line(f"return repealed({writer.constant(rule)}) if loud else None")
            for level, clauses in enumerate(self.levels):
                for name, (local, default) in pairs[level - 1 : level] if level else ():
                    if default:
                        with writer.block(f"if {name} is OMITTED"):
                            writer.line(f"{name} = {self.plain.code(default)}")
                    if local.type.is_thing:
                        writer.line(f"if {name} is None: return raise_action_with_none() if loud else None")
                for clause in clauses:
                    if clause.word == "require":
                        self._refuse_unless(clause)
            writer.line(f"return {packed(self.arguments)}")

    def in_place(self, given: Sequence[str], escape: str, passed: int = -1) -> list[str]:
        """Judges a move where it is made, and gives its arguments. The guards up to level `passed` hold.

        `given` is the player and the arguments that are not left to their defaults.
        """
        writer, rule, (player, *arguments) = self.writer, self.rule, given
        assert rule.actor
        origin = writer.origin
        if rule.repealed:
            writer.line(escape)
        with writer.renaming(dict(zip([rule.actor, *rule.locals], given, strict=False))):
            for level, clauses in enumerate(self.levels):
                for local, default in rule.parameters[level - 1 : level] if level else ():
                    if level > len(arguments) and default:
                        writer.line(f"{writer.local(local)} = {self.plain.code(default)}")
                    if level > passed and local.type.is_thing:
                        writer.line(f"if {writer.local(local)} is None: {escape}")
                self._skip_unless(
                    [each for each in clauses if each.word == "require" and level > passed], escape
                )
            writer.origin = origin
            return [player, *writer.locals(rule.locals)]

    def sweep(self) -> None:
        """Checks an invariant of every thing that it speaks of."""
        loops = [t.Loop(local, t.Every(local.type.name), None) for local in self.rule.locals]
        with self.writer.function("sweep", self.rule, "loud=True"), self.plain.looping(loops):
            for clause in self.rule.clauses:
                self._refuse_unless(clause)

    def verify(self) -> None:
        """Checks an invariant of the things that writes have marked, or with the mark `...`, of all."""
        writer, marked = self.writer, identifier("memo", *self.rule.key)
        with writer.block(f"if {marked}"):
            with writer.block(f"if ... in {marked}"):
                writer.line(f"{writer.name('sweep', self.rule)}()")
            for local in self.rule.locals if len(self.rule.locals) == 1 else ():
                with writer.block("else"), writer.block(f"for {writer.local(local)} in {marked}"):
                    gone = f"not in {writer.thing(SEATED)}" if local.type == PLAYER else "is None"
                    writer.line(f"if {writer.local(local)} {gone}: continue")
                    for clause in self.rule.clauses:
                        self._refuse_unless(clause)
            writer.line(f"{marked}.clear()")

    def lister(self) -> None:
        writer = self.writer
        with writer.function("list", self.rule, *self.given), ExitStack() as loops:
            if self.rule.repealed:
                writer.line("return ()")
                return
            for level, clauses in enumerate(self.levels):
                guards = [clause for clause in clauses if clause.word == "require"]
                if level:
                    name, (_, items) = self.arguments[level - 1], self._source(level, guards)
                    source = self._narrowed(level, guards, items) or self.plain.items(items)
                    loops.enter_context(writer.block(f"for {name} in R.options({source})"))
                    loops.enter_context(writer.paid_for(least=0))
                self._skip_unless(guards, "continue" if level else "return")
            writer.line(f"yield {packed(self.arguments)}")

    def _narrowed(self, level: int, guards: list[Clause], items: t.Term) -> str | None:
        """With a guard such as `can go(a, b)`, only those of a kind that `go` itself would try for `b`."""
        writer, local = self.writer, self.rule.locals[level - 1]
        for clause in (
            guards if items == t.Every(local.type.name) and local.type != PLAYER and not writer.traced else ()
        ):
            match clause.value:
                case t.Can(rule, (*earlier, last), actor) if last is local and rule.actor and not clause.when:
                    given = [writer.local(each) for each in (actor, *earlier) if isinstance(each, t.Local)]
                    if len(given) > len(earlier) and writer.local(local) not in given:
                        other = Guards(writer, rule)
                        del other.levels[len(given) + 1 :]
                        last_guards = [each for each in other.levels.pop() if each.word == "require"]
                        other.in_place(given, "continue" if level > 1 else "return")
                        with writer.renaming(dict(zip([rule.actor, *rule.locals], given, strict=False))):
                            return f"in_order({self.plain.code(other._source(len(given), last_guards)[1])})"
                case _:
                    pass
        return None

    def _source(self, level: int, guards: list[Clause]) -> tuple[ExpressionCompiler, t.Term]:
        """Where an argument's candidates come from. A guard that names them is taken out of `guards`."""
        local = self.rule.locals[level - 1]
        for clause in sorted(guards, key=lambda clause: clause.word != "consider"):
            if listed := candidates_of(clause, local):
                guards.remove(clause)
                return self._reader(clause), listed
        if local.type == TEXT:
            return self.plain, t.Apply("fresh_texts", (), TEXT.listed)
        return self.plain, t.Constant((False, True), FLAG.listed) if local.type == FLAG else t.Every(
            local.type.name
        )

    def _reader(self, clause: Clause) -> ExpressionCompiler:
        self.writer.origin = Origin(str(clause.site), clause.span)
        return self.plain if clause.word == "require" else self.redacted

    def _skip_unless(self, guards: list[Clause], escape: str) -> None:
        for clause in guards:
            self._reader(clause).unless(condition_of(clause), escape)

    def _refuse_unless(self, clause: Clause) -> None:
        writer = self.writer
        with writer.block(f"if not {self._reader(clause).code(condition_of(clause))}"):
            writer.trace("refused", clause, "loud")
            writer.line("if not loud: return None")
            if isinstance(clause.value, t.Can) and not clause.message:
                writer.line(self.plain.checked(clause.value, "True"))
            writer.line(f"refuse({writer.constant(clause)}, {self._reason(clause)})")
        writer.trace("passed", clause, "loud")

    def _reason(self, clause: Clause) -> str:
        if clause.message:
            return self.plain.spoken(clause.message)
        match clause.value:
            case t.Apply("in", (t.Local() as local, t.Apply("..", bounds))):
                low, high = (self.plain.spoken(bound) for bound in bounds)
                name = self.writer.constant(local.name)
                return f"out_of_range({name}, {self.writer.local(local)}, {low}, {high})"
            case t.Apply("in", (t.Local() as local, t.Apply("subsets", (_, sizes)))) if (
                not self.writer.analysis.reads_secrets(sizes)
            ):
                return f"not_a_subset({self.writer.local(local)}, {self.plain.code(sizes)})"
            case t.Apply("in", (t.Local() as local, _)):
                return f"not_a_choice({self.writer.local(local)})"
            case _:
                return self.writer.constant(clause.site.step.sentence or "The rules do not allow this.")


def condition_of(clause: Clause) -> t.Term:
    if clause.when is None:
        return clause.value
    return t.Apply("or", (t.Apply("not", (clause.when,), FLAG), clause.value), FLAG)


def is_gate(clause: Clause) -> bool:
    return clause.site.step.unwritten and clause.site.step.name in (OWN_TURN, TIMING)
