"""What a viewer can tell of the legal moves.

A guard that reads what they may not see passes. So neither the choices nor a refusal tell a secret.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from ...dsl import terms as t
from ...dsl.support import limits
from ...dsl.support.errors import IllegalMove, RuleError, Span
from ...dsl.support.text import listing
from ...dsl.terms import Clause, Rule
from ...dsl.typecheck.dependencies import candidates_of
from ...dsl.types import FLAG, NUMBER
from ..compiler.guards import condition_of, is_gate
from ..game.formulas import evaluate
from ..game.game import Game
from ..machine.builtins import Forbidden, not_a_choice, out_of_range
from ..machine.linked_rules import Arguments
from ..machine.moves import Question
from ..machine.things import Thing, Value

_TRUE = t.Constant(True, FLAG)


class MoveOptions:
    """One verb that is open to the mover. Without `with_secrets`, a guard that reads a secret passes."""

    def __init__(self, game: Game, rule: Rule, context: Arguments = (), with_secrets: bool = False) -> None:
        assert rule.actor
        assert rule.span
        self.game = game
        self.rule = rule
        self._span: Span = rule.span
        self._known: dict[t.Local, Value] = {rule.actor: game.mover}
        self._known |= zip(rule.context, context, strict=False)
        self._guards = _guards_of(rule)
        self.hidden = [] if with_secrets else [each for each in self._guards if self._is_secret(each)]
        self._public = [clause for clause in self._guards if clause not in self.hidden]

    @staticmethod
    def open(game: Game, with_secrets: bool = False) -> list[MoveOptions]:
        verbs = game.open_verbs()
        return [
            MoveOptions(game, verb.rule, context, with_secrets)
            for verb, context in verbs
            if not verb.rule.repealed
        ]

    def _is_secret(self, clause: Clause) -> bool:
        """The asking rule may have copied a secret into a name of its own, so those are judged by type."""
        node = clause.when, clause.value
        copies = {each.type for each in t.free_locals(node) if each in self.rule.context}
        if copies:
            kept = {each.type for each in self.game.book.every_attribute() if each.clauses_of("seen if")}
            copies &= kept - {NUMBER, FLAG, *(each.type for each in self._known if each is self.rule.actor)}
        return bool(copies) or self.game.world.machine.program.analysis.reads_secrets(node)

    @property
    def is_possible(self) -> bool:
        # How many items a hidden list holds is no secret.
        lists = [candidates_of(clause, local) for clause in self.hidden for local in self.rule.locals]
        counts = [t.Apply("count", (each,), NUMBER) for each in lists if isinstance(each, t.Read)]
        filled = [t.Apply(">", (count, t.Constant(0, NUMBER)), FLAG) for count in counts]
        known = list(self._known)
        usable = [test for test in filled if set(t.free_locals(test)) <= set(known)]
        test = _all_of([*usable, *self._tests(known, None), self._can_go_on(known, self.rule.locals)])
        return self._evaluate(test, ()) is not False

    def after(self, given: Sequence[Value]) -> Sequence[Value] | None:
        """What may follow these arguments, or None if that cannot be listed."""
        rest = self.rule.locals[len(given) :]
        known = [*self._known, *self.rule.locals[: len(given)]]
        if not rest or self._evaluate(_all_of(self._tests(known, None)), given) is False:
            return ()
        gather = self._candidates(known, rest)
        found = gather and self._evaluate(gather, given)
        return None if found is None else [each for each in dict.fromkeys(found) if each is not None]

    def list_choice(self, given: Sequence[Value]) -> tuple[Sequence[Value], Sequence[int]] | None:
        """If the next argument is a list: the items to choose from, and how many may be chosen.

        Unlike `after`, it is complete however many lists there are. Other guards may still refuse one.
        """
        known = {*self._known, *self.rule.locals[: len(given)]}
        for local in self.rule.locals[len(given) : len(given) + 1]:
            for clause in self._public:
                match candidates_of(clause, local):
                    case t.Apply("listed", (t.Apply(_, (*_, items, sizes) as parts), _)) if (
                        set(t.free_locals(parts)) <= known
                    ):
                        items, sizes = self._evaluate(items, given), self._evaluate(sizes, given)
                        return None if items is None or sizes is None else (items, sizes)
                    case _:
                        pass
        return None

    def lists_all(self, given: Sequence[Value]) -> bool:
        """Whether `after` has looked at every list that the next argument could be."""
        local = self.rule.locals[len(given)]
        source = next(filter(None, (candidates_of(clause, local) for clause in self._public)), None)
        count = source and self._evaluate(t.Apply("count", (source,), NUMBER), given, redacted=True)
        return count is not None and count < limits.SUBSETS_LISTED

    def refusal(self, arguments: Arguments, told: Forbidden) -> IllegalMove:
        """Why a move is refused, in words that are the same whatever the secrets are."""
        if clause := self._broken_guard(arguments):
            is_first = not any(each in self.hidden for each in self._guards[: self._guards.index(clause)])
            return told if is_first and told.clause is clause else self._forbidden(clause, arguments)
        rules = listing([f"`{clause.site}`" for clause in self.hidden], "or")
        template = "This is not allowed, and the reason is a secret."
        return IllegalMove("secret_refusal", template, advice=f"The rule {rules} forbids it.")

    def _broken_guard(self, given: Sequence[Value]) -> Clause | None:
        known = {*self._known, *self.rule.locals[: len(given)]}
        settled = (clause for clause in self._public if _needs(clause) <= known)
        return next((each for each in settled if self._evaluate(condition_of(each), given) is False), None)

    def _forbidden(self, clause: Clause, arguments: Arguments) -> Forbidden:
        match clause.value:
            case t.Apply("in", (t.Local() as local, t.Apply("..", bounds))) if not clause.message:
                given, low, high = (self._evaluate(each, arguments) for each in (local, *bounds))
                reason = None if None in (low, high) else out_of_range(local.name, given, str(low), str(high))
            case t.Apply("in", (t.Local() as local, _)) if not clause.message:
                reason = not_a_choice(self._evaluate(local, arguments))
            case _:
                reason = clause.message and self._evaluate(clause.message, arguments, redacted=True)
        return Forbidden(clause, reason or clause.site.step.sentence or "The rules do not allow this.")

    def _tests(self, known: list[t.Local], newest: t.Local | None) -> list[t.Term]:
        """The public guards that these names settle. With `newest`, only those that waited for it."""
        return [
            condition_of(clause)
            for clause in self._public
            if _needs(clause) <= set(known) and (newest is None or newest in _needs(clause))
        ]

    def _candidates(self, known: list[t.Local], rest: list[t.Local]) -> t.Gather | None:
        """The values of the first of `rest` with which the move can be completed."""
        local = rest[0]
        usable = [clause for clause in self._public if _needs(clause) <= {*known, local}]
        naming = next((clause for clause in usable if candidates_of(clause, local)), None)
        source = naming and candidates_of(naming, local)
        if source is None and local.type == FLAG:
            source = t.Constant((True, False), FLAG.listed)
        if source is None and local.type.is_thing:
            source = t.Every(local.type.name)
        if source is None:
            return None
        tests = [
            test for test in self._tests([*known, local], local) if not naming or test is not naming.value
        ]
        condition = _all_of([*tests, self._can_go_on([*known, local], rest[1:])])
        return t.Gather(local, (t.Loop(local, source, condition),), (), self._span)

    def _can_go_on(self, known: list[t.Local], rest: list[t.Local]) -> t.Term:
        if not rest:
            return _TRUE
        gather = self._candidates(known, rest)
        return (
            t.Apply("any", (gather._replace(item=_TRUE),), FLAG)
            if gather
            else self._can_go_on(known, rest[1:])
        )

    def _evaluate(self, term: t.Term, given: Sequence[Value], redacted: bool = False) -> Value:
        """None if it cannot be done: a guard that was left out may have kept the others safe."""
        values = self._known | dict(zip(self.rule.locals, given, strict=False))
        loops = tuple(
            t.Loop(local, t.Constant((value,), local.type.listed), None) for local, value in values.items()
        )
        try:
            return evaluate(self.game, t.Gather(term, loops, (), self._span), redacted)[0]
        except RuleError:
            return None


@t.kept_on_rule
def _guards_of(rule: Rule) -> list[Clause]:
    """In the order in which they are tested."""

    def arguments_needed(clause: Clause) -> int:
        used = t.free_locals((clause.when, clause.value, clause.message))
        return max((count for count, local in enumerate(rule.locals, 1) if local in used), default=0)

    return sorted((each for each in rule.clauses_of("require") if not is_gate(each)), key=arguments_needed)


def _needs(clause: Clause) -> set[t.Local]:
    return set(t.free_locals((clause.when, clause.value)))


def _all_of(tests: list[t.Term]) -> t.Term:
    half = len(tests) // 2
    if not half:
        return tests[0] if tests else _TRUE
    return t.Apply("and", (_all_of(tests[:half]), _all_of(tests[half:])), FLAG)


T = TypeVar("T")


class _Unseen(Exception):
    """A guard has read what the player may not see."""


class OwnOptions(MoveOptions):
    """A player's own moves, judged also by the secrets that they see."""

    def __init__(self, game: Game, player: Thing, rule: Rule, context: Arguments = ()) -> None:
        super().__init__(game, rule, context)
        assert rule.actor
        self.player = self._known[rule.actor] = player
        self._reading_secrets: list[Clause] = self.hidden

    @staticmethod
    def of(game: Game, player: Thing, question: Question | None) -> list[OwnOptions]:
        """The answers to the question that is put to a player, or else the actions that are open to them."""
        machine, phase = game.world.machine, game.flow.phase()
        verbs = question.answers if question else []
        if phase and not game.question:
            actions = (machine.verbs[rule] for rule in machine.program.actions_by_phase[phase.name])
            with game.evaluating():
                verbs = [(verb, ()) for verb in actions if verb.gate(False, player) is not None]
        return [
            OwnOptions(game, player, verb.rule, context) for verb, context in verbs if not verb.rule.repealed
        ]

    @property
    def is_possible(self) -> bool:
        return self._as_far_as_seen(lambda: MoveOptions.is_possible.__get__(self), True)

    def after(self, given: Sequence[Value]) -> Sequence[Value] | None:
        return self._as_far_as_seen(lambda: MoveOptions.after(self, given), None)

    def list_choice(self, given: Sequence[Value]) -> tuple[Sequence[Value], Sequence[int]] | None:
        return self._as_far_as_seen(lambda: MoveOptions.list_choice(self, given), None)

    def default(self, given: Sequence[Value]) -> Value:
        """The value that the next argument takes if it is left out, or None."""
        term = self.rule.parameters[len(given)].default
        return self._as_far_as_seen(lambda: term and self._evaluate(term, given), None)

    def refusal(self, arguments: Arguments, told: Forbidden) -> IllegalMove:
        found = self._as_far_as_seen(lambda: MoveOptions.refusal(self, arguments, told), None)
        return found or told

    def early_refusal(self, given: Sequence[Value]) -> IllegalMove | None:
        """Why no move can start with these arguments, if a guard says so already."""
        clause = self._as_far_as_seen(lambda: self._broken_guard(given), None)
        return clause and self._forbidden(clause, tuple(given))

    def _as_far_as_seen(self, judge: Callable[[], T], otherwise: T) -> T:
        """Judges by every guard that reads only what the player sees."""
        try:
            return self._judge_with(self._reading_secrets, judge)
        except _Unseen:
            pass
        result, usable = otherwise, list[Clause]()
        for extra in ([], *([clause] for clause in self._reading_secrets)):
            try:
                result = self._judge_with([*usable, *extra], judge)
            except _Unseen:
                continue
            usable += extra
        return result

    def _judge_with(self, usable: list[Clause], judge: Callable[[], T]) -> T:
        self.hidden: list[Clause] = [clause for clause in self._reading_secrets if clause not in usable]
        self._public = [clause for clause in self._guards if clause not in self.hidden]
        return judge()

    def _evaluate(self, term: t.Term, given: Sequence[Value], redacted: bool = False) -> Value:
        runtime = self.game.runtime
        before, runtime.viewer = runtime.viewer, self.player
        try:
            value = super()._evaluate(term, given, redacted=True)
        finally:
            runtime.viewer = before
        if runtime.hit_a_secret and not redacted:
            raise _Unseen
        return None if runtime.hit_a_secret else value
