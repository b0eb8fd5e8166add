"""Plays an open transcript, but only from the game that was edited on."""

import time
from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...dsl.support.errors import Problem, RiskctlError, Source, Span
from ...dsl.transcript import Line, read_line, spans
from ...engine.box.box_changes import Finder
from ...engine.checking.box_change_check import check_box_change
from ...engine.game.commands import Seating
from ...engine.game.match import Match
from ...engine.game.snapshot import Snapshot
from ...engine.transcript.checks import needs_narration
from ...engine.transcript.runner import TranscriptRunner

_SECONDS = 3  # Of work on one transcript, after which the editor has waited long enough.


class OutOfTime(RiskctlError):
    pass


class _Checkpoint(NamedTuple):
    """Where a transcript stood after a line that said `next game`."""

    text: str  # Up to the end of that line.
    line: Line
    game: Snapshot
    seating: Seating
    finder: Finder
    warnings: list[Problem]


class Checkpoints(list[_Checkpoint]):
    def __init__(self) -> None:
        self.files: dict[Path, object] = {}  # The state of all that they rest on, as the server notes it.


@lru_cache(maxsize=8)
def checkpoints_of(path: Path) -> Checkpoints:
    return Checkpoints()


class Replay:
    """Starts at the last checkpoint that comes before the offset `until`, and before any edit."""

    def __init__(self, source: Source, until: int) -> None:
        self._source, self._until, self._start = source, until, 0
        self._checkpoints = kept = checkpoints_of(Path(source.name))
        self._is_sound = True  # Whether no line has failed.
        kept[:] = [each for each in kept if source.text.startswith(each.text)]
        last = next((each for each in reversed(kept) if len(each.text) <= until), None)
        match = last and Match(last.game.restore(), last.seating)
        self.runner = TranscriptRunner(Path(source.name).parent, match, check_box_change=check_box_change)
        if last:
            self.runner.finder, self.runner.warnings = copy(last.finder), last.warnings[:]
            self.runner.feed(last.line)
            self._start = len(last.text)
        self.runner.narrate(needs_narration(source))

    def spans(self) -> Iterator[Span]:
        """The lines that are left to feed."""
        deadline = time.process_time() + _SECONDS
        for span in (each for each in spans(self._source) if self._start <= each.start < self._until):
            if time.process_time() > deadline:
                template = "This transcript is long, so it is not checked from here on."
                raise OutOfTime("not_played", template, at=span, advice="Play all of it with `riskctl run`.")
            yield span

    def feed(self, span: Span) -> None:
        runner, was_sound, self._is_sound = self.runner, self._is_sound, False
        if line := read_line(span):
            runner.feed(line)
        self._is_sound = was_sound
        if line and was_sound and [word.key for word in (line.verb, *line.words)] == ["next", "game"]:
            text, game = self._source.text[: span.end] + "\n", Snapshot(runner.game)
            state = runner.match.seating, copy(runner.finder), runner.warnings[:]
            self._checkpoints.append(_Checkpoint(text, line, game, *state))
