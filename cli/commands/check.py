"""`riskctl check`: finds what is wrong with packets and rule sets."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.sources import SUFFIX
from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.files import write_output
from ...engine.box import loading
from ...engine.checking.checks import GAMES, Check
from ...engine.checking.inputs import Subjects
from ...engine.checking.packet_links import smallest_box
from ...engine.checking.playtest import Finding
from ...engine.checking.trial import MOST_GAMES
from ...engine.explain.coverage import Unreached, lasting_names
from ...engine.game.game import Game
from ..output import complain, problem_data, report, say, say_json, shell_word
from ..reports.unreached import longer_campaigns, unreached_lines
from ..watch import run_on_changes

app = typer.Typer()

_MARK = "# Written by `riskctl check`"  # A file that starts so may be written over.
_LINES_SHOWN = 25


@app.command()
def check(
    paths: Annotated[list[str], typer.Argument(help="Rule files, folders of them, or shipped names.")],
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The rule set that the packets are for.  [default: legacy]"),
    ] = None,
    campaign: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Check against this campaign, and tell nothing of its sealed packets."
        ),
    ] = None,
    games: Annotated[int, typer.Option(ge=0, metavar="N", help="Random games for each packet.")] = GAMES,
    seed: Annotated[int, typer.Option(ge=0, metavar="N", help="The seed of the random games.")] = 0,
    json: Annotated[
        bool, typer.Option("--json", help="Print the problems as JSON, and write no file.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file changes.")] = False,
) -> None:
    """Find what is wrong with packets and rule sets, and try them in random games.

    A failure in play is saved in this folder as a short transcript. Exit status: 0 if there are at
    most warnings, 2 if there are errors.
    """
    command = partial(check_all, paths, rules, campaign, games, seed, json)
    raise typer.Exit(run_on_changes(command, [*map(Path, paths)], SUFFIX) if watch else command())


def check_all(
    paths: list[str],
    rules: str | None = None,
    campaign: Path | None = None,
    games: int = GAMES,
    seed: int = 0,
    json: bool = False,
) -> int:
    """Gives the exit status."""
    results = CheckReport(json)
    try:
        game = _campaign(campaign, rules) if campaign else None
        subjects = Subjects(
            game.box.rules if game else loading.find_rules(rules or loading.DEFAULT_RULES), game
        )
    except RiskctlError as failure:
        results.tell(map(Finding, failure.problems))
    else:
        for path in paths:
            subjects.add(path)
        examinations = subjects.examinations()
        results.tell(map(Finding, subjects.problems))
        for examination in examinations:
            results.tell(examination.findings(games, seed))
            results.count(examination)
    results.conclude()
    return InputError.status if results.errors else 0


def _campaign(path: Path, rules: str | None) -> Game:
    from ...engine.campaign import Campaign

    if rules:
        raise InputError(
            "campaign_has_own_rules", "A campaign keeps its own rule set.", advice="Leave out `--rules`."
        )
    return Campaign.read(path).game


class CheckReport:
    def __init__(self, json: bool) -> None:
        self.json = json
        self.findings: list[Finding] = []
        self.packets = self.rule_sets = self.games = 0
        self._unreached: list[Unreached] = []
        self._notes: list[str] = []
        self._saved: list[Path] = []

    @property
    def errors(self) -> int:
        return sum(not finding.problem.warning for finding in self.findings)

    def count(self, examination: Check) -> None:
        self.packets += len(examination.names)
        self.rule_sets += examination.whole
        self.games += examination.games
        for packet, gaps in examination.unreached().items():
            self._unreached += gaps
            self._notes += unreached_lines(packet, gaps)
            if gaps and (lasting := lasting_names(examination.box, packet)):
                command = _simulate_command(examination, packet)
                self._notes.append(longer_campaigns(packet, lasting, MOST_GAMES, command))

    def tell(self, findings: Iterator[Finding]) -> None:
        for finding in findings:
            self.findings.append(finding)
            if not self.json:
                report([finding.problem])
                self._show_transcript(finding)
                complain("")

    def conclude(self) -> None:
        warnings = len(self.findings) - self.errors
        if self.json:
            problems = [*map(_data, self.findings)]
            found = {"errors": self.errors, "warnings": warnings, "games": self.games, "problems": problems}
            say_json(found | {"unreached": [*map(asdict, self._unreached)]} if self.games else found)
            return
        for note in self._notes:
            say(note)
        done = _counted((self.rule_sets, "rule set"), (self.packets, "packet"), (self.games, "random game"))
        result = _counted((self.errors, "error"), (warnings, "warning")) or "no problems"
        say(f"{done}: {result}" if done else result)

    def _show_transcript(self, finding: Finding) -> None:
        if finding.script is None:
            return
        text = finding.script.text(Path())
        path = self._save(finding, text)
        run = "riskctl run --verbose" if finding.script.needs_narration else "riskctl run"
        complain(f"  To see it again: {run} {shell_word(path) if path else '-'}")
        lines = text.splitlines()
        for line in [*lines[:2], "...", *lines[-8:]] if path and len(lines) > _LINES_SHOWN else lines:
            complain(f"    {line}")

    def _save(self, finding: Finding, text: str) -> Path | None:
        for number in range(1, 100):
            path = Path(f"{finding.blamed or 'rules'}.failure{number if number > 1 else ''}.game")
            if path in self._saved:
                continue
            try:
                write_output(path, f"{_MARK}. Delete it, or keep it as a test.\n{text}", _is_saved_failure)
            except InputError:
                continue
            self._saved.append(path)
            return path
        return None


def _simulate_command(examination: Check, packet: str) -> str:
    """With the flags for the same box, unless that is a campaign's."""
    if examination.opened or examination.sealed.packets:
        return "riskctl simulate ..."
    header = loading.box_lines(smallest_box(examination.box, [packet]), Path())
    flags = [f"--{line}" for line in header if line.startswith(("rules ", "map ", "packets "))]
    return " ".join(["riskctl simulate", *flags])


def _is_saved_failure(path: Path, head: bytes) -> bool:
    return head.startswith(_MARK.encode())


def _data(finding: Finding) -> dict[str, object]:
    span, script = finding.problem.span, finding.script
    end = span and span.column + len(span.text.partition("\n")[0])
    return problem_data(finding.problem) | {"end_column": end, "transcript": script and script.text(Path())}


def _counted(*amounts: tuple[int, str]) -> str:
    return ", ".join(f"{amount:,} {noun}{'' if amount == 1 else 's'}" for amount, noun in amounts if amount)
