"""`riskctl run`: plays transcripts and checks what they expect."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.sources import read, received
from ...dsl.support import limits
from ...dsl.support.errors import InputError, Problem, RiskctlError, Source
from ...dsl.support.messages import Message
from ...dsl.transcript import Line
from ...engine.checking.box_change_check import check_box_change
from ...engine.game.game import Game
from ...engine.machine.events import ALL_SEEING
from ...engine.transcript.runner import TranscriptRunner
from ...engine.views.view import View
from ..highlight import show
from ..output import problem_data, report, say, say_json
from ..reports.narration import Narrator, what_led_here
from ..run.campaign_saver import CampaignSaver
from ..run.trace_and_coverage import TraceAndCoverage
from ..watch import run_on_changes

app = typer.Typer()

STANDARD_INPUT = Path("-")
_SHOWS_SECRETS = Message(
    "shows_secrets",
    "This shows the campaign's secrets, such as the players' hands. A player should not read it.",
)


@app.command()
def run(
    paths: Annotated[
        list[Path], typer.Argument(help="Transcripts, folders of them, or - for standard input.")
    ],
    json: Annotated[
        bool, typer.Option("--json", help="Print each file's outcome and final state as JSON.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Tell the game in plain sentences.")
    ] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Show every rule that fires.")] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="List the rules and guards that no transcript exercised.")
    ] = False,
    campaign: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Continue the campaign in this file, or create it.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Never write the campaign.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Play them again whenever a file changes.")] = False,
) -> None:
    """Play transcripts and check what they expect.

    Exit status: 0 if every line held, 1 if a check failed or a move was illegal, 2 if something
    could not be read or understood.
    """
    if watch and STANDARD_INPUT in paths:
        raise InputError("usage", "`--watch` needs files, not standard input.")
    if watch and campaign and not dry_run:
        raise InputError(
            "usage",
            "`--watch` would add these games to the campaign at each change.",
            advice="Add `--dry-run`.",
        )
    command = partial(_run, paths, json, verbose, trace, coverage, campaign, dry_run)
    raise typer.Exit(run_on_changes(command, paths, ".game") if watch else command())


def _run(
    paths: list[Path],
    json: bool,
    verbose: bool,
    trace: bool,
    coverage: bool,
    campaign: Path | None,
    dry_run: bool,
) -> int:
    instruments = TraceAndCoverage(paths, trace, coverage, discreet=campaign is not None)
    saver = CampaignSaver(campaign, dry_run) if campaign else None
    if campaign and (json or trace or verbose):
        report([Problem(_SHOWS_SECRETS, warning=True)])
    runs = [Run(path, verbose, json, instruments) for path in transcripts(paths)]
    with saver or nullcontext():
        outcomes = [each.play(saver) for each in runs]
    failed = sum(each.status != 0 for each in runs)
    if json:
        say_json({"passed": len(runs) - failed, "failed": failed, "files": outcomes} | instruments.data())
    else:
        show(instruments.report())
        say(f"{len(runs) - failed} passed, {failed} failed")
    return max(each.status for each in runs)


def transcripts(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        found = (
            sorted(each for each in path.rglob("*") if each.suffix.lower() == ".game")
            if path.is_dir()
            else []
        )
        yield from found or [path]


def source_of(path: Path) -> Source:
    if path == STANDARD_INPUT:
        return received("<stdin>", sys.stdin.buffer.read(limits.FILE_BYTES + 1))
    if path.is_dir():
        raise InputError("no_transcripts", "There is no `.game` file under `{path}`.", path=path)
    return read(path)


class Run:
    """One transcript, by itself."""

    def __init__(self, path: Path, verbose: bool, json: bool, instruments: TraceAndCoverage) -> None:
        self.instruments = instruments
        self.path = path
        self.verbose = verbose
        self.json = json
        self.status = 0
        self.narrator: Narrator | None = None

    def play(self, saver: CampaignSaver | None) -> dict[str, object]:
        runner = TranscriptRunner(
            self.path.parent, traced=self.instruments.are_on, check_box_change=check_box_change
        )
        runner.on_new_game = self._listen
        problems: list[Problem] = []
        try:
            source = source_of(self.path)
            runner = saver.runner(runner, self._listen) if saver else runner
            if not source.text.strip():  # As a failed export leaves it.
                runner.warnings.append(
                    Problem(Message("empty_file", "`{path}` is empty.", path=source.name), warning=True)
                )
            runner.run(source, partial(self._move_on, runner))
            self._move_on(runner, None)
            runner.conclude()
            if saver:
                saver.keep()
        except RiskctlError as failure:
            if failure.status == 1 and runner.has_game:
                failure.noting(*what_led_here(runner))
            self.status = failure.status
            problems = failure.problems
        problems = runner.warnings + problems
        if saver and runner.has_game:
            problems = [*map(View(runner.game, None).sealed.without_spoilers, problems)]
        self._tell(runner)
        report(problems)
        kept = saver.outcome(self.json) if saver else {}
        seated = self.json and runner.has_game and runner.game.players
        state = View(runner.game, ALL_SEEING).state() if seated else None
        return {
            "file": str(self.path),
            "status": self.status,
            "problems": [*map(problem_data, problems)],
            "state": state,
            **kept,
        }

    def _move_on(self, runner: TranscriptRunner, line: Line | None) -> None:
        """Tells what the last line did, before the next one runs."""
        self._tell(runner)
        self.instruments.line = line and line.span

    def _listen(self, game: Game) -> None:
        self.narrator = Narrator(game) if self.verbose else None
        self.instruments.attach(game)

    def _tell(self, runner: TranscriptRunner) -> None:
        told = self.narrator.sentences() if self.narrator else ()
        show((*self.instruments.traced(), *told, *runner.output), err=self.json)
        runner.output.clear()
