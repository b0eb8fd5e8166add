"""`run --trace` and `run --coverage`: what listens to the games, and the report at the end."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...dsl.amendments import PRELUDE
from ...dsl.sources import SHIPPED, SUFFIX
from ...dsl.support.errors import Span
from ...dsl.support.text import listing
from ...engine.box.frozen_sources import shipped_name
from ...engine.explain.coverage import OPENED, Coverage
from ...engine.explain.trace import Trace
from ...engine.game.game import Game
from ...engine.machine.things import Value
from ...engine.views.citations import file_name


class Gap(NamedTuple):
    """Something that no transcript exercised. It stands for `size` rules and guards."""

    file: str
    line: int
    name: str
    missing: list[str]
    size: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: `{self.name}` never {listing(self.missing, 'or')}."


class TraceAndCoverage:
    """One for the whole run. `paths` are those of the command line."""

    def __init__(self, paths: Sequence[Path], trace: bool, coverage: bool, discreet: bool = False) -> None:
        self.paths = paths
        self.tracing = trace
        self.discreet = discreet
        self.coverage = Coverage() if coverage else None
        self.are_on = trace or coverage
        self.line: Span | None = None  # The line of the transcript that is being played.
        self._trace: Trace | None = None

    def attach(self, game: Game) -> None:
        if not self.are_on:
            return
        trace = self._trace = Trace(game, self.discreet) if self.tracing else None
        listeners = [each.hear for each in (trace, self.coverage) if each]

        def hear(what: str, subject: Value, detail: Value) -> None:
            for listener in listeners:
                listener(what, subject, detail)

        game.runtime.trace = hear
        if self.coverage:
            self.coverage.watch(game)

    def traced(self) -> list[str]:
        """What has fired since the last call, under the line of the transcript that set it off."""
        line, lines = self.line, self._trace.take() if self._trace else []
        heading = f"{line.source.name}:{line.line}: {line.text.strip()}" if line else "At the end:"
        return [heading, *(f"  {each}" for each in lines)] if lines else []

    def report(self) -> Iterator[str]:
        if self.coverage:
            total, gaps = self._measured(self.coverage)
            covered = total - sum(gap.size for gap in gaps)
            yield from map(str, gaps)
            yield f"Coverage: {covered} of {total} rules and guards ({100 * covered // max(total, 1)}%)"

    def data(self) -> dict[str, object]:
        """The report as a field for `--json`."""
        if not self.coverage:
            return {}
        total, gaps = self._measured(self.coverage)
        missed = [
            {"file": gap.file, "line": gap.line, "name": gap.name, "never": gap.missing} for gap in gaps
        ]
        return {
            "coverage": {"covered": total - sum(gap.size for gap in gaps), "total": total, "missed": missed}
        }

    def _measured(self, coverage: Coverage) -> tuple[int, list[Gap]]:
        points, files = coverage.points(), coverage.files
        # A campaign carries its own copy of the shipped rules, which lies on no disk.
        copies = {file for file, bundle in files.items() if shipped_name(bundle) and not file.exists()}
        own = {file for file in {point.key[0] for point, _ in points} - copies if self._is_own(file)}
        points = [each for each in points if each[0].key[0] in own] or points
        if self.discreet:
            points = [each for each in points if each[0].packet in (None, *coverage.opened)]
        gaps: list[Gap] = []
        for _, members in groupby(points, lambda each: (each[0].key[0], each[0].packet)):
            held = [(point, missing) for point, missing in members if missing]
            # A packet that stayed sealed is one line, which spoils nothing.
            is_sealed = bool(held) and held[0][1] == [OPENED]
            gaps += [
                Gap(
                    file_name(point.span), point.span.line, point.name, missing, len(held) if is_sealed else 1
                )
                for point, missing in held[: 1 if is_sealed else None]
            ]
        unused = [file for file in self._rule_files() if file.resolve() not in files]
        gaps += [Gap(str(file), 1, file.name, ["entered a game"]) for file in unused]
        return len(points) + len(unused), gaps

    def _is_own(self, file: Path) -> bool:
        """Whether the run is about this file: it is the user's, or lies among the transcripts."""
        file = SHIPPED.resolve() / file.name if file == PRELUDE.resolve() else file
        return not file.is_relative_to(SHIPPED.resolve()) or any(
            file.is_relative_to(path.resolve()) if path.is_dir() else file.parent == path.resolve().parent
            for path in self.paths
        )

    def _rule_files(self) -> list[Path]:
        return sorted({file for path in self.paths if path.is_dir() for file in path.rglob(f"*{SUFFIX}")})
