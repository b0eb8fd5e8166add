"""Plays an open transcript as `riskctl run` would, and finds the game at any of its lines."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from ...dsl.support.errors import Problem, RiskctlError, Source
from ...dsl.transcript import Line, read_line, spans
from ...engine.box import loading
from ...engine.checking.box_change_check import check_box_change
from ...engine.game.game import Game
from ...engine.transcript.runner import TranscriptRunner

_SECONDS = 3  # Of work on one transcript, after which the editor has waited long enough.


class _OutOfTime(RiskctlError):
    pass


def problems(source: Source) -> list[Problem]:
    runner = TranscriptRunner(Path(source.name).parent, check_box_change=check_box_change)
    deadline = time.process_time() + _SECONDS

    def stop_if_late(line: Line) -> None:
        if time.process_time() > deadline:
            raise _OutOfTime(
                "not_played",
                "This transcript is long, so it is not checked from here on.",
                at=line.span,
                advice="Play all of it with `riskctl run`.",
            )

    try:
        runner.run(source, stop_if_late)
        runner.conclude()
    except _OutOfTime as stop:
        return [*runner.warnings, stop.problems[0]._replace(warning=True)]
    except RiskctlError as failure:
        return runner.warnings + failure.problems
    return runner.warnings


def game_before(source: Source, line_number: int) -> Game:
    """The game as the lines above leave it. Lines that fail are passed over."""
    runner = TranscriptRunner(Path(source.name).parent)
    deadline = time.process_time() + _SECONDS
    for span in spans(source):
        if span.line >= line_number or time.process_time() > deadline:
            break
        with suppress(RiskctlError):
            if line := read_line(span):
                runner.feed(line)
    with suppress(RiskctlError):
        runner.seated()
    return runner.game if runner.has_game else Game(loading.pack())
