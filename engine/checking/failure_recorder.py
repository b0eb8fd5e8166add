"""A game that remembers how its last move went wrong, and the replaying of lines in one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...dsl.support.errors import RiskctlError, RuleError, Source
from ...dsl.terms import Site
from ...dsl.transcript import Line
from ..box.box import Box
from ..game.game import Game
from ..game.match import Match
from ..machine.things import Value
from ..transcript.runner import TranscriptRunner

SCRIPT = "<transcript>"

Step = tuple[str, ...]  # The lines of one move: its chance, the action, and the answers.


class FailureRecorder(Game):
    def __init__(self, box: Box, traced: bool = False, narrating: bool = True) -> None:
        super().__init__(box, traced=traced)
        self.runtime.narrating = narrating  # A sentence that is never worded cannot fail.
        self.runtime.trace = self.notice
        self.fired: list[Site] = []

    def notice(self, what: str, subject: Value, detail: Value) -> None:
        if what == "fired":
            self.fired.append(subject)

    def forget(self) -> None:
        self.last_failed_move = None
        if not self.question:
            self.fired.clear()

    def mark_of(self, failure: RiskctlError) -> object:
        """Equal for the same mistake in the rules, whoever met it and wherever on the board."""
        problem = failure.problems[-1]
        in_the_rules = problem.span is not None and problem.span.source.name != SCRIPT
        where = str(problem.span) if in_the_rules else problem.notes[:1] or problem.message
        return isinstance(failure, RuleError) or (failure.status, self.last_failed_move is not None), where


class Replay(NamedTuple):
    game: FailureRecorder
    failure: RiskctlError | None
    length: int  # How many lines were read.


def replay(game: FailureRecorder, lines: Sequence[str], conclude: bool = True) -> Replay:
    runner, length = TranscriptRunner(match=Match(game)), 0

    def before(line: Line) -> None:
        nonlocal length
        length = line.span.line
        game.forget()

    try:
        runner.run(Source(SCRIPT, "\n".join(lines)), before)
        length = len(lines)
        if conclude:
            runner.conclude()
        else:
            runner.seated()
    except RiskctlError as failure:
        return Replay(game, failure, length)
    return Replay(game, None, length)
