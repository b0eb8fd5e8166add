"""What a packet changed, and which of those changes are beyond chance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from .planning import ComparisonPlan
from .statistics import Estimate, Key, Statistics, out_of

# How often a packet that changes nothing may be said to change anything, over all figures together.
FALSE_ALARMS = 0.01
SHARES = ("wins", "draws", "failed", "goal met", "opened")


@dataclass(frozen=True)
class Change:
    figure: str
    of: str
    before: float
    after: float
    change: Estimate
    p: float  # The chance of such a change by luck, raised for the number of figures compared.
    beyond_chance: bool


@dataclass(frozen=True)
class Comparison:
    packet: str
    starts_open: bool
    beyond_chance: bool
    changes: list[Change]  # The surest first.
    new_moves: dict[str, int]  # How often bots made each move that the packet brings.


def compare(trial: ComparisonPlan, tally: Statistics) -> Comparison:
    measured = [(key, *found) for key in _figures(trial, tally) if (found := tally.change(key))]
    measured.sort(key=lambda each: each[2])
    changes: list[Change] = []
    p = 0.0
    for rank, (key, change, luck) in enumerate(measured):
        p = min(1.0, max(p, luck * (len(measured) - rank)))  # Holm's method.
        before, after = (tally.total(key, variant) / tally.total(out_of(key), variant) for variant in (0, 1))
        changes.append(Change(*key, before, after, change, p, p < FALSE_ALARMS))
    return Comparison(
        trial.packet,
        trial.starts_open,
        any(change.beyond_chance for change in changes),
        changes,
        {move: tally.total(("moves", move), 1) for move in trial.new_moves},
    )


def _figures(trial: ComparisonPlan, tally: Statistics) -> Iterator[Key]:
    for topic in ("wins", "draws", "failed", "rounds", "rolls", "points", "goal met"):
        before, after = tally.totals(topic, 0), tally.totals(topic, 1)
        yield from ((topic, name) for name in before | after if before.get(name) or after.get(name))
    for name in trial.variants[0].box.packets:
        if tally.total(("opened", name), 0) or tally.total(("opened", name), 1):
            yield from (("opened", name), ("opening game", name))
