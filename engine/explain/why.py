"""`why`: how a value comes about, or which guard forbids a move. It changes nothing, and keeps secrets."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager

from ...dsl import terms as t
from ...dsl.support.errors import IllegalMove, InputError, RiskctlError, Span, nearest
from ...dsl.terms import Attribute, Clause, Rule
from ...dsl.transcript import Line
from ..game.commands import move_line, written
from ..game.formulas import evaluate, read_formula
from ..game.game import Game
from ..game.notation import read_move, verbs
from ..game.rehearsal import rehearsal
from ..machine.builtins import Forbidden
from ..machine.events import ALL_SEEING
from ..machine.moves import Move
from ..machine.things import Value
from ..views.citations import author, cited, quoted
from .trace import Evaluation, EvaluationLog, Judged, StepResult, Used, brief

_MOST_USED = 8
_DEEPEST = 3


def why(game: Game, line: Line) -> list[str]:
    """The answer to a line such as `why income(alice)`, as the runtime's viewer may know it."""
    if not line.words:
        raise InputError(
            "missing_words", "Why what?", at=line.span, advice="Write `why EXPRESSION` or `why MOVE`."
        )
    explainer, inner = _Explainer(game), line.inner
    if not inner.signer and inner.verb.key not in verbs(game):
        try:
            term = read_formula(game, line.rest)
        except InputError:
            # Several plain words that make no expression are more likely a misspelt move.
            if not (inner.words and inner.verb.key.isidentifier() and nearest(inner.verb.key, verbs(game))):
                raise
        else:
            return list(explainer.value(term, line.rest.text))
    move = read_move(game, inner)
    with game.answering(move.player):
        return list(explainer.move(move))


@contextmanager
def _listening(game: Game) -> Generator[EvaluationLog]:
    """For the moment, the game runs on the traced form of its rules."""
    with rehearsal(game):
        game.world.adopt(game.box.program(game.opened, traced=True))
        log = EvaluationLog()
        game.runtime.trace = log.hear
        yield log


class _Explainer:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.amended = game.book.amended
        self.sees_all = game.runtime.viewer is ALL_SEEING

    # Values

    def value(self, term: t.Term, text: str) -> Iterator[str]:
        with _listening(self.game) as log:
            result = evaluate(self.game, term, redacted=True)
        if self.game.runtime.hit_a_secret or self._tests_a_secret_guard(term):
            yield f"{text} rests on something secret, so it cannot be explained here."
            return
        yield f"{text} = {written(result)}"
        used = [each for each in log.take() if self._may_name(each)]
        match term, used:
            case t.Compute(rule), [*_, Evaluation() as evaluation] if evaluation.rule is rule:
                yield from _indented([rule.sentence] if rule.sentence else [])
                yield from _indented(self._steps(evaluation, evaluation.steps, 0))
            case t.Read(holder, attribute), _ if attribute.span:
                yield from _indented(self._stored(attribute, attribute.span))
                yield from _indented(self._lasting_changes(holder, attribute))
            case _:
                yield from _indented(self._used(used, 0))

    def _lasting_changes(self, holder: t.Term | None, attribute: Attribute) -> Iterator[str]:
        world = self.game.world
        thing = evaluate(self.game, holder) if holder else world.root
        for round, player in world.timers.endings(thing, attribute.word):
            start = f"the turn of {written(player)} in round {round}" if player else f"round {round}"
            yield f"A change of it ends when {start} starts."

    def _stored(self, attribute: Attribute, span: Span) -> Iterator[str]:
        if self._is_sealed(span):
            return
        if attribute.form == "setting" and attribute.word in self.game.world.options:
            yield "An `option` of this game sets it."
        yield f"{attribute.name} is stored, not worked out  {cited(span, attribute.origin)}"
        yield from quoted(span)
        start = attribute.draft and attribute.draft.start
        if start and author(self.amended, start.span) != attribute.origin:
            yield from self._citing("Its start is replaced", start.span)
        for site, _ in attribute.steps:
            if site.author != attribute.origin:
                yield from self._citing(f"{site} adjusts it", site.step.span)

    def _steps(self, evaluation: Evaluation, steps: Iterable[StepResult], depth: int) -> Iterator[str]:
        rule = evaluation.rule
        for site, fired, changed, result, used in steps:
            if site:
                span = site.step.span
                outcome = f"makes it {brief(result)}" if changed else "changes nothing"
                heading = f"{site} {outcome if fired else 'does not apply'}"
            elif rule.draft and rule.draft.start:
                span, heading = rule.draft.start.span, f"{rule.name} starts as {brief(result)}"
            else:
                continue
            if not self._is_sealed(span):
                yield from self._citing(heading, span, site.step.sentence if site else "")
                yield from _indented(self._used(used, depth + 1), 7)
            elif changed or not site:
                yield f"A sealed packet makes it {brief(result)}."

    def _used(self, used: Iterable[Used], depth: int) -> Iterator[str]:
        """The values that a line used, each once, and the steps that changed them."""
        values: dict[str, Evaluation] = {}
        for each in filter(self._may_name, used):
            if isinstance(each, Evaluation):
                values.setdefault(str(each), each)
            elif not each.held:
                values.clear()
                yield from self._citing(f"{each.guard.site} refuses", each.guard.span)
        for evaluation in list(values.values())[:_MOST_USED]:
            yield f"where {evaluation}"
            if depth < _DEEPEST:
                start = evaluation.rule.draft and evaluation.rule.draft.start
                replaced = start and author(self.amended, start.span) != evaluation.rule.origin
                steps = [evaluation.steps[0], *evaluation.changes] if replaced else evaluation.changes
                yield from _indented(self._steps(evaluation, steps, depth + 1))
        if len(values) > _MOST_USED:
            yield f"and {len(values) - _MOST_USED} more values"

    # Moves

    def move(self, move: Move) -> Iterator[str]:
        typed, refusal, full = move_line(move, signed=True), None, move
        with _listening(self.game) as log:
            try:
                with self.game.evaluating():
                    _, full = self.game.validate(move)
            except IllegalMove as refused:
                refusal = refused
            if refusal and not isinstance(refusal, Forbidden):
                heard, known = [], {}
            else:
                log.take()
                known = self._judge_again(move)
                heard = log.take()
        own = [each for each in heard if isinstance(each, Judged) and each.guard.site.rule == move.verb]
        if any(self._rests_on_a_secret(each.guard, self._rule_of(move), known) for each in own):
            yield f"Whether `{typed}` is allowed rests on something secret. Make the move to find out."
        elif refusal:
            yield f"`{typed}` is refused: {refusal.problems[0].message}"
            if isinstance(refusal, Forbidden):
                yield from _indented(self._forbidding(refusal.clause, heard))
        else:
            hides_defaults = not self.sees_all and self._reads_secrets(self._rule_of(move).parameters)
            spelt = typed if hides_defaults else move_line(full._replace(player=move.player), signed=True)
            yield f"`{spelt}` is allowed."
            if names := [each.guard.site.step.name for each in own if self._may_name(each)]:
                yield f"  It passes the guards of `{move.verb}`: {', '.join(dict.fromkeys(names))}."

    def _rule_of(self, move: Move) -> Rule:
        answers = [verb.rule for verb, _ in self.game.open_verbs()] if self.game.question else []
        return (
            next((rule for rule in answers if rule.name == move.verb), None)
            or self.game.book.rules[move.verb]
        )

    def _judge_again(self, move: Move) -> dict[t.Local, Value]:
        """Runs the move's guards quietly, and gives what their names stood for."""
        game, rule = self.game, self._rule_of(move)
        verb, player = game.world.machine.verbs[rule], move.player or game.mover
        answers = game.question.answers if game.question else []
        context = next((context for each, context in answers if each.rule is rule), ())
        with game.evaluating():
            if game.question or verb.gate(False, player) is not None:
                verb.check(False, player, *context, *move.arguments)
        assert rule.actor
        names = [rule.actor, *(rule.context if game.question else ()), *rule.locals]
        return dict(zip(names, (player, *context, *move.arguments), strict=False))

    def _forbidding(self, guard: Clause, heard: list[Used]) -> Iterator[str]:
        if self._is_sealed(guard.span):
            yield "A sealed packet forbids it."
            return
        yield from self._citing(f"{guard.site} forbids it", guard.span, guard.site.step.sentence)
        used: list[Used] = []
        for each in heard:
            if isinstance(each, Judged) and each.guard is guard and not each.held:
                break
            is_earlier_guard = isinstance(each, Judged) and each.guard.site.rule == guard.site.rule
            used = [] if is_earlier_guard else [*used, each]
        yield from _indented(self._used(used, 1), 7)

    # Secrets

    def _rests_on_a_secret(self, guard: Clause, rule: Rule, known: dict[t.Local, Value]) -> bool:
        """Works the guard out once more, with all that the viewer may not see hidden."""
        tests = tuple(term for term in (guard.when, guard.value) if term)
        used = t.free_locals(tests)
        needed = max((index for index, local in enumerate(rule.locals, 1) if local in used), default=0)
        defaults = {local: term for local, term in rule.parameters[:needed] if term and local not in known}
        if self.sees_all or not self._reads_secrets([tests, *defaults.values()]):
            return False
        bound = {local: t.Constant(value, local.type) for local, value in known.items()} | defaults
        loops = [
            t.Loop(name, t.Apply("list", (term,), name.type.listed), None) for name, term in bound.items()
        ]
        loops[-1] = loops[-1]._replace(condition=guard.when)
        whole = t.Gather(guard.value, tuple(loops), (), guard.span)
        try:
            evaluate(self.game, whole, redacted=True)
        except RiskctlError:
            return True
        return self.game.runtime.hit_a_secret or self._tests_a_secret_guard(whole)

    def _tests_a_secret_guard(self, node: object) -> bool:
        """`can` sees every secret, so it is not explained if it could read any secret."""
        return not self.sees_all and any(
            self._reads_secrets(part)
            if isinstance(part, t.Can)
            else isinstance(part, t.Compute) and self._tests_a_secret_guard(part.rule.parts)
            for part in t.walk(node)
        )

    def _reads_secrets(self, node: object) -> bool:
        return self.game.world.machine.program.analysis.reads_secrets(node)

    def _is_sealed(self, span: Span) -> bool:
        return not self.sees_all and author(self.amended, span) not in (None, *self.amended.opened)

    def _may_name(self, used: Used) -> bool:
        span = used.rule.span if isinstance(used, Evaluation) else used.guard.span
        return not (span and self._is_sealed(span))

    def _citing(self, heading: str, span: Span, sentence: str = "") -> Iterator[str]:
        if not self._is_sealed(span):
            yield f"{heading}  {cited(span, author(self.amended, span))}"
            yield from _indented([sentence] if sentence else [], 7)
            yield from quoted(span)


def _indented(lines: Iterable[str], width: int = 2) -> Iterator[str]:
    return (" " * width + line for line in lines)
