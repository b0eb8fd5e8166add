"""`riskctl run`: plays transcripts and checks what they expect."""

from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ...dsl.support.errors import InputError, Problem, RiskctlError
from ...dsl.transcript import Line, read_lines
from ...engine.checking.box_change_check import check_box_change
from ...engine.game.game import Game
from ...engine.machine.things import Value
from ...engine.transcript.runner import TranscriptRunner
from ...engine.views.view import View
from ..flags import Spoilers
from ..highlight import show
from ..output import problem_data, report, say, say_json
from ..reports.narration import Narrator, what_led_here
from ..run.campaign_saver import CampaignSaver
from ..run.trace_and_coverage import TraceAndCoverage
from ..run.transcripts import STANDARD_INPUT, of_any_release, source_of, transcripts
from ..watch import run_on_changes

app = typer.Typer()


class _QuickWithoutFlags(TyperCommand):
    """Typer loads Pydantic to check any argument, which takes a fifth of a short run. Paths need no check."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or any(word.startswith("-") and word != "-" for word in args):
            return super().parse_args(ctx, args)
        ctx.params = {each.name: each.default for each in self.params} | {"paths": [*map(Path, args)]}
        return []


@app.command(cls=_QuickWithoutFlags)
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
    spoilers: Spoilers = False,
    watch: Annotated[bool, typer.Option("--watch", help="Play them again whenever a file changes.")] = False,
) -> None:
    """Play transcripts and check what they expect.

    Exit status: 0 if every line held, 1 if a check failed or a move was illegal, 2 if something
    could not be read or understood.
    """
    if watch and STANDARD_INPUT in paths:
        raise InputError("usage", "`--watch` needs files, not standard input.")
    if watch and campaign and not dry_run:
        template = "`--watch` would add these games to the campaign at each change."
        raise InputError("usage", template, advice="Add `--dry-run`.")

    def run_all() -> int:
        instruments = TraceAndCoverage(paths, trace, coverage, discreet=campaign is not None and not spoilers)
        saver = CampaignSaver(campaign, dry_run, spoilers) if campaign else None
        runs = [Run(path, verbose, json, instruments) for path in transcripts(paths)]
        with closing(saver) if saver else nullcontext():
            outcomes = [each.play(saver) for each in runs]
        failed = sum(each.status != 0 for each in runs)
        if json:
            say_json({"passed": len(runs) - failed, "failed": failed, "files": outcomes} | instruments.data())
        else:
            show(instruments.report())
            say(f"{len(runs) - failed} passed, {failed} failed")
        return max(each.status for each in runs)

    raise typer.Exit(run_on_changes(run_all, paths, ".game") if watch else run_all())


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
            source = of_any_release(source_of(self.path), self.path.parent)
            if next(read_lines(source), None) is None:  # As a failed export leaves it.
                raise InputError("empty_file", "`{path}` has no statement.", path=source.name)
            runner = (
                saver.runner(self.path.parent, self.instruments.are_on, self._listen) if saver else runner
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
        if runner.hides_sealed_names and runner.has_game:
            problems = [*map(View(runner.game, None).sealed.without_spoilers, problems)]
        self._tell(runner)
        report(problems)
        kept = saver.outcome(self.json) if saver else {}
        seated = self.json and runner.has_game and runner.game.players
        state = _state(runner) if seated else None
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
        traced = map(runner.without_sealed_names, self.instruments.traced())
        show((*traced, *told, *runner.output), err=self.json)
        runner.output.clear()


def _state(runner: TranscriptRunner) -> dict[str, Value]:
    game = runner.game
    view = View(game, game.runtime.viewer)
    if not runner.hides_sealed_names:
        return view.state()
    view.sealed = View(game, None).sealed
    state, numbers = view.state(), [n for n, name in enumerate(game.box.packets, 1) if name in view.sealed]
    state["things"]["packet"] |= {
        str(number): {"name": f"packet {number}", "opened": False} for number in numbers
    }
    return state
