"""Turns the hundreds of moves that led to a failure into the few lines that reproduce it.

It stages the position just before the failure, and then drops every line and word that it can do without.
"""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from itertools import chain

from ...dsl.support.errors import ExpectationFailed
from ..box.box import Box
from ..game.commands import written
from ..game.flow import Stage
from .failure_recorder import FailureRecorder, Replay, Step, replay
from .positions import changes, position
from .repro_script import Script
from .subsets import smallest_box
from .trial import Failure

_SECONDS = 20  # For rules that are very slow, the shortest so far will do. Others need a second or two.
_SETTING = re.compile(r' \w+=(?:\[[^\]]*\]|"(?:[^"\\]|\\.)*"|\S+)')


def shrink(box: Box, failure: Failure) -> Script | None:
    """The packets that have no part in the failure are taken out of the box too."""
    return _Shrinker(box, failure).run()


class _Shrinker:
    def __init__(self, box: Box, failure: Failure) -> None:
        self.box = box
        self.failure = failure
        self.deadline = time.process_time() + _SECONDS

    def run(self) -> Script | None:
        lines = next(filter(None, map(self._failing, self._candidates())), None)
        if lines is None:
            return None
        # Taking lines away can make any game endless.
        if not isinstance(self.failure.error, ExpectationFailed):
            lines = self._fewer_lines(self._fewer_words(self._fewer_lines(lines)))
            lines = self._fewer_players(lines)
        for name in reversed(list(self.box.packets)):
            whole = self.box
            self.box = smallest_box(whole, whole.packets.keys() - {name})
            if self.box is not whole and not self._failing(lines):
                self.box = whole
        quiet = replay(FailureRecorder(self.box, narrating=False), lines)
        return Script(self.box, lines, needs_narration=not self._is_the_same(quiet))

    def _is_the_same(self, outcome: Replay) -> bool:
        if isinstance(self.failure.error, ExpectationFailed):
            return isinstance(outcome.failure, ExpectationFailed)
        return outcome.failure is not None and outcome.game.mark_of(outcome.failure) == self.failure.mark

    def _failing(self, lines: list[str]) -> list[str] | None:
        """The lines up to the one that fails, if they fail as the trial did."""
        outcome = replay(FailureRecorder(self.box), lines)
        return lines[: outcome.length] if self._is_the_same(outcome) else None

    # Staging

    def _candidates(self) -> Iterator[list[str]]:
        """Positions further and further back with the moves since, and last of all the whole record."""
        steps, back = self.failure.steps, 1
        if isinstance(self.failure.error, ExpectationFailed):
            yield [*steps[0], *self._openings(FailureRecorder(self.box)), *steps[-1]]
        while back < len(steps) - 1 and not self._is_late():
            stood = replay(FailureRecorder(self.box), _lines(steps[:-back]), conclude=False)
            for opens_first in (True, False) if not stood.failure and not stood.game.question else ():
                yield self._staged(stood.game, opens_first) + _lines(steps[-back:])
            back += 1 if back < 4 else back
        yield _lines(steps)

    def _openings(self, game: FailureRecorder) -> list[str]:
        names = game.opened or self.failure.openings
        return [self.failure.openings[name] for name in names if not self.box.packets[name].opens_at_once]

    def _staged(self, game: FailureRecorder, opens_first: bool) -> list[str]:
        wanted, openings = position(game), self._openings(game) if game.opened else []

        def toward(verb: str, lines: list[str]) -> list[str]:
            stood = replay(FailureRecorder(self.box), lines, conclude=verb == "correct")
            return lines if stood.failure else [*lines, *changes(verb, position(stood.game), wanted)]

        early, late = (openings, []) if opens_first else ([], openings)
        lines = [*self.failure.steps[0], *early]
        if game.stage is Stage.PLAYING and game["under_way"]:
            lines = [*toward("given", lines), f"start {game.phase} {written(game['current'])}"]
        return toward("correct", lines + late)

    # Dropping

    def _is_late(self) -> bool:
        return time.process_time() > self.deadline

    def _fewer_lines(self, lines: list[str]) -> list[str]:
        size = max(len(lines) // 2, 1)
        while size and not self._is_late():
            end = len(lines)
            while end > 1 and not self._is_late():
                start = max(end - size, 1)
                lines = self._failing(lines[:start] + lines[end:]) or lines
                end = min(start, len(lines))
            size //= 2
        return lines

    def _fewer_words(self, lines: list[str]) -> list[str]:
        for index in reversed(range(len(lines))):
            for setting in (
                _SETTING.findall(lines[index]) if index < len(lines) and not self._is_late() else ()
            ):
                shorter = [
                    line.replace(setting, "", 1) if at == index else line for at, line in enumerate(lines)
                ]
                lines = self._failing(shorter) or lines
        return lines

    def _fewer_players(self, lines: list[str]) -> list[str]:
        for name in reversed(lines[0].split()[1:]):
            named = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
            seats = " ".join(word for word in lines[0].split() if word != name)
            lines = self._failing([seats, *(line for line in lines[1:] if not named.search(line))]) or lines
        return lines


def _lines(steps: Sequence[Step]) -> list[str]:
    return list(chain.from_iterable(steps))
