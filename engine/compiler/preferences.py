"""Python that finds the move, or the answer, that bots like best."""

import math
from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager

from ...dsl import terms as t
from ...dsl.terms import Clause, Rule, kept_on_rule
from ...dsl.types import NUMBER
from .analysis import may_fail
from .code_writer import CodeWriter, packed
from .expression_code import ExpressionCompiler
from .guards import Guards

_ZERO = t.Constant(0, NUMBER)


class Preferences(Guards):
    def chooser(self) -> None:
        """The best score above `top` by what `viewer` may see, and its arguments. The first wins a tie."""
        writer = self.writer
        with (
            writer.function("best", self.rule, "top", "bot_random", "viewer", *self.given),
            ExitStack() as closing,
        ):
            if writer.analysis.reads_secrets(self.rule.clauses_of("consider", "prefer")):
                writer.line("viewer, R.viewer = R.viewer, viewer")
                closing.callback(writer.line, "finally: R.viewer = viewer")
                closing.enter_context(writer.block("try"))
            # Bots weigh only the mover's actions of this phase, which pass any gate that is not amended.
            self._skip_unless([gate for gate in self.gates if gate.site.step.amended_by], "return None")
            writer.line("best = None")
            self._search()
            writer.line("return best")

    def _search(self) -> None:
        writer, score, escape = self.writer, "0", "return None"
        costly: list[Clause] = []  # Guards that judge another action wait for a move that would win.
        with ExitStack() as loops:
            for level, clauses in enumerate(self.levels):
                # A bot's own filters are the narrower, so they go first if they safely can.
                guards = sorted((each for each in clauses if each.word != "prefer"), key=_turn_in_chooser)
                if level and loops.enter_context(self._candidates(level, guards)):
                    escape = "continue"
                costly += [clause for clause in guards if isinstance(clause.value, t.Can)]
                self._skip_unless([each for each in guards if not isinstance(each.value, t.Can)], escape)
                for clause in (clause for clause in clauses if clause.word == "prefer"):
                    part = self._reader(clause).code(_score_of(clause))
                    score = writer.spare(part if score == "0" else f"{score} + {part}")
            with writer.block(f"if {score} > top"):
                self._skip_unless(costly, escape)
                writer.line(f"best = {score}, {packed(self.arguments)}", f"top = {score}")
                if (most := best_possible(self.rule)) < math.inf:
                    writer.line(f"if top >= {most}: return best")

    @contextmanager
    def _candidates(self, level: int, guards: list[Clause]) -> Generator[bool]:
        """Binds an argument to each candidate in turn, and tells whether that took a loop."""
        writer, name, local = self.writer, self.arguments[level - 1], self.rule.locals[level - 1]
        reader, source = self._usual(level) or self._source(level, guards)
        if (
            isinstance(source, t.Apply)
            and source.function == "list"
            and len(source.arguments) == 1
            and not local.type.is_thing
        ):
            writer.line(f"{name} = {reader.code(source.arguments[0])}")
            yield False
            return
        items = reader.items(source)
        if level == 1 and (local.type.is_thing or self._is_an_open_answer(local)):
            # Luck says where to start, so that ties do not always fall the same way.
            items = writer.atom(items if local.type.is_thing else f"(*{items},)")
            cut = writer.spare(f"floor(bot_random() * len({items}))")
            items = f"{items}[{cut}:] + {items}[:{cut}]"
        with reader.each(name, items):
            if local.type.is_thing and _may_hold_none(source):
                writer.line(f"if {name} is None: continue")
            yield True

    def _is_an_open_answer(self, local: t.Local) -> bool:
        """A bot's secret number must not be one that people can work out."""
        return self.rule.form == "answer" and local in t.free_locals(self.rule.clauses_of("prefer"))

    def _usual(self, level: int) -> tuple[ExpressionCompiler, t.Term] | None:
        """An argument that bots have no view on takes its default."""
        local, default = self.rule.parameters[level - 1]
        if default and local not in t.free_locals(self.rule.clauses_of("consider", "prefer")):
            return self.plain, t.Apply("list", (default,), local.type.listed)
        return None


def reply(writer: CodeWriter, answers: Sequence[Rule]) -> None:
    """A bot's reply to a question: an answer that it scores above 0, or else the default, or else any."""
    with writer.function(
        "reply", answers[0], "bot_random", "avoid", "viewer", "player", *context(writer, answers)
    ):
        writer.line("top, liked = NO_SCORE, None")
        asked = [", ".join(["player", *writer.locals(answer.context)]) for answer in answers]
        for index, answer in enumerate(answers):
            if answer.is_taught:
                best = f"{writer.name('best', answer)}(top, bot_random, viewer, {asked[index]})"
                with writer.block(f"if {writer.constant(answer)} not in avoid and (found := {best})"):
                    writer.line(f"top, liked = found[0], ({index}, found[1])")
        for index, answer in enumerate(answers):
            if answer.is_default:
                writer.line("if liked and top > 0: return liked")
                writer.line(f"found = {writer.name('check', answer)}(False, {asked[index]})")
                writer.line(f"if found is not None: return {index}, found")
        writer.line("return liked")


def context(writer: CodeWriter, answers: Sequence[Rule]) -> list[str]:
    """The contexts of a question's answers as one, with each name once."""
    return writer.locals([*dict.fromkeys(local for answer in answers for local in answer.context)])


def _score_of(clause: Clause) -> t.Term:
    return t.Apply("if", (clause.when, clause.value, _ZERO), NUMBER) if clause.when else clause.value


def _turn_in_chooser(clause: Clause) -> int:
    """A `consider` may lean on the guards; one that cannot fail has no need to."""
    return 1 if clause.word == "require" else 2 if may_fail((clause.when, clause.value)) else 0


def _may_hold_none(items: t.Term) -> bool:
    match items:
        case t.Compute(rule) if rule.start and not rule.steps:
            return _may_hold_none(rule.start)
        case t.Gather(item, (t.Loop(local, source, _),)) if item is local:
            return _may_hold_none(source)
        case _:
            return not isinstance(items, t.Every)


@kept_on_rule
def best_possible(verb: Rule) -> float:
    """A score that no move of this verb can pass, so that a bot need not weigh moves that cannot win."""
    return sum(_ceiling(_score_of(clause)) for clause in verb.clauses_of("prefer"))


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
