"""`riskctl simulate`: lets bots play many games, and tells how balanced they were."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...dsl.support.errors import Problem, RiskctlError
from ...dsl.support.files import check_output, pictures
from ...dsl.support.text import name_key
from ...engine.box import loading
from ...engine.box.box import Box
from ...engine.box.sealed import SealedPackets
from .. import output
from ..flags import Json, Map, Options, Rules, Spoilers, TakesLists, option_words, packet_words
from ..output import complain, say, say_json

if TYPE_CHECKING:
    from ...engine.simulation.archive import Archive
    from ...engine.simulation.job import Job
    from ...engine.simulation.pools import Pool
    from ...engine.simulation.statistics import Statistics

app = typer.Typer()

INTERRUPTED = 130
_CAUSES_SHOWN = 5
_USUAL_PLAYERS = 4


class _TakesBots(TakesLists):
    lists = (*TakesLists.lists, "--bots")


@app.command(cls=_TakesBots)
def simulate(
    games: Annotated[int, typer.Option(ge=1, metavar="N", help="How many games to play.")] = 1000,
    players: Annotated[
        int | None,
        typer.Option(ge=1, le=100, metavar="N", help="How many bots sit down. Default: 4, or all of --bots."),
    ] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME...", help="One bot for each seat: random, default, search or FILE.py:Class."
        ),
    ] = None,
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Move the bots one seat on with each campaign.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same results.")] = 0,
    campaign_length: Annotated[
        int, typer.Option(ge=1, le=1000, metavar="N", help="Group the games into campaigns of N games.")
    ] = 1,
    rules: Rules = loading.DEFAULT_RULES,
    map: Map = None,
    packets: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD...", help="The packets in the box: all (default), none, names or files."),
    ] = None,
    option: Options = None,
    compare: Annotated[
        str | None, typer.Option(metavar="PACKET", help="Play each game with and without this packet open.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME...", help="Also count wins by these attributes or values of a player."),
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a transcript of each campaign there.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML page with plots and a heat map.")
    ] = None,
    json: Json = False,
    spoilers: Spoilers = False,
    workers: Annotated[
        int | None, typer.Option(ge=1, le=1024, metavar="N", help="Processes to use. Default: all cores.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster of this scheduler.")
    ] = None,
) -> None:
    """Let bots play many games, and tell how balanced they were.

    Exit status: 0 if every game ended, 1 if some failed, 2 if something could not be read or understood,
    130 after Ctrl-C.
    """
    from ...engine.simulation import counting, planning, pools
    from ...engine.simulation.archive import Archive
    from ...engine.simulation.cluster import cluster
    from ...engine.simulation.comparison import compare as compared
    from ...engine.simulation.job import Job
    from ...engine.simulation.lineup import read_lineup
    from ...engine.simulation.results import results_of
    from ..reports import simulation_wording

    notices: list[Problem] = []
    box = loading.pack(rules, packet_words(packets or ["all"]), map, notices=notices)
    output.report(notices)
    plan = None if compare is None else planning.comparison_of(box, compare, option_words(option))
    variants = plan.variants if plan else (planning.variant_of(box, option_words(option)),)
    lineup = read_lineup(bots or [], players)
    players = players or len(lineup) or _USUAL_PLAYERS
    seats, counted_by = planning.seats_for(box, players), counting.read_traits(variants[-1].box, by or [])
    job = Job(variants, seats, games, campaign_length, seed, record is not None, counted_by, lineup, rotate)
    for variant in variants:
        planning.check_seating(variant, job.seats)
    if report:
        check_output(report, pictures)
    archive = Archive(job, record)
    pool = cluster(job, scheduler) if scheduler else pools.processes(job, workers or pools.cores())
    tally, stop = _play(job, pool, archive)

    every = [results_of(job, tally, variant) for variant in range(len(variants))]
    results, comparison = every[-1], plan and compared(plan, job, tally)
    if json:
        asked = {"players": players, "seed": seed, "campaign_length": campaign_length}
        outcome = {"complete": stop is None, "failures": [asdict(each) for each in archive.failures]}
        contrast = comparison and asdict(comparison) | {"without": asdict(every[0])}
        say_json(asked | asdict(results) | outcome | {"comparison": contrast})
    if not spoilers:
        named = [*packet_words(packets or []), *([plan.packet] if plan else [])]
        covers = _sealed_in(variants[-1].box, named).covers(label for each in every for label in each.labels)
        every, comparison = (
            [each.relabelled(covers) for each in every],
            comparison and comparison.relabelled(covers),
        )
    if not json:
        say("\n".join(simulation_wording.lines(job, every[-1], comparison)))
    if failed := sum(each.failed for each in every):
        complain(f"{simulation_wording.counted(failed, 'game')} failed. The figures leave failed games out.")
        _tell_causes(archive)
    if report:
        from ..reports import simulation_page

        simulation_page.write(report, job, every, comparison, archive.failures)
    if isinstance(stop, RiskctlError):
        raise stop
    raise typer.Exit(INTERRUPTED if stop else 1 if failed else 0)


def _sealed_in(box: Box, named: list[str]) -> SealedPackets:
    """The box's own packets, but for those that were asked for by name or are open from the start."""
    own = {each.name for each in loading.own_packets(box.rules) if not each.opens_at_once}
    return SealedPackets(box, (box.packets.keys() - own) | set(map(name_key, named)))


def _play(
    job: Job, pool: AbstractContextManager[Pool], archive: Archive
) -> tuple[Statistics, BaseException | None]:
    """The games that were played, and what stopped the rest."""
    from ...engine.simulation.pools import in_order
    from ...engine.simulation.statistics import Statistics

    tally = Statistics()
    try:
        with pool as workers, _progress_bar(job.games) as show:
            for batch in in_order(workers, job.campaigns):
                for transcript in batch.transcripts:
                    archive.file(transcript)
                tally += batch.tally
                show(min(tally.campaigns * job.campaign_length, job.games))
    except (KeyboardInterrupt, RiskctlError) as stop:
        if isinstance(stop, RiskctlError) and not tally.campaigns:
            raise
        return tally, stop
    return tally, None


@contextmanager
def _progress_bar(games: int) -> Generator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda played: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(20), MofNCompleteColumn(), "games,", TimeRemainingColumn(), "to go. Ctrl-C stops."
    # With no thread of its own, it is safe to fork beside.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=games)
        yield lambda played: bar.update(task, completed=played, refresh=True)


def _tell_causes(archive: Archive) -> None:
    firsts: dict[str, str | None] = {}
    for failure in archive.failures:
        firsts.setdefault(failure.cause, failure.file)
    for cause, file in list(firsts.items())[:_CAUSES_SHOWN]:
        complain(f"  {cause}")
        complain(f"    It is saved as {file}" if file else f"    It could not be saved in {archive.folder}.")
