"""A player's own legal moves, judged only by what that player sees.

A guard may read someone else's secret. Such a guard passes here, so that neither the choices that are
offered nor the words of a refusal tell the secret.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from ...dsl import terms as t
from ...dsl.support.errors import IllegalMove
from ...dsl.terms import Clause, Rule
from ..game.game import Game
from ..machine.builtins import Forbidden
from ..machine.linked_rules import Arguments
from ..machine.moves import Question
from ..machine.things import Thing, Value
from .move_options import MoveOptions

T = TypeVar("T")


class _Unseen(Exception):
    """A guard has read what the player may not see."""


class OwnOptions(MoveOptions):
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
