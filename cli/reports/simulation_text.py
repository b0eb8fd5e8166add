"""A simulation's results in the terminal."""

from __future__ import annotations

from collections.abc import Iterator

from ...engine.simulation.comparison import Comparison
from ...engine.simulation.job import Job
from ...engine.simulation.results import Results
from .simulation_wording import Section, amount, headline, interval, notes, sections, verdict


def lines(job: Job, results: Results, comparison: Comparison | None) -> Iterator[str]:
    yield headline(job, results)
    if found := sections(job, results):
        side = f"These are the figures with `{comparison.packet}`. " if comparison else ""
        yield f"{side}Brackets hold 95% intervals."
    width = max((len(row.label) for section in found for row in section.rows), default=0)
    for section in found:
        yield from ("", section.heading, *_rows(section, width))
    if comparison:
        yield from ("", *verdict(comparison, results))
    if left_out := list(notes(job, results)):
        yield from ("", *left_out)


def _rows(section: Section, width: int) -> Iterator[str]:
    for label, estimate, remark in section.rows:
        spread = interval(estimate, section.are_shares)
        value = amount(estimate.value, section.are_shares)
        yield f"  {label:{width}} {value:>7}  {f'({spread})' if spread else '':18} {remark}".rstrip()
