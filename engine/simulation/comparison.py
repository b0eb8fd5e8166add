"""What a packet changed, and which of those changes are beyond chance."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import ceil
from statistics import NormalDist

from .job import Job
from .planning import ComparisonPlan
from .statistics import Estimate, Key, Statistics, out_of

# How often a packet that changes nothing may be said to change anything, over all figures together.
FALSE_ALARMS = 0.01
SUSPICIOUS = 0.05
SHARES = ("wins", "turn order", "trait won", "draws", "failed", "goal met", "opened")
# "No effect" means that these figures move by less than the margin: of all games, or of a game's length.
MAIN_FIGURES = ("wins", "turn order", "rounds")
MARGIN = 0.1
_POWER = 0.8  # The chance that the advised number of games finds a change of that size.
_FEWEST_CAMPAIGNS = 30  # Fewer can all miss what happens in one campaign of ten.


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
    games_needed: int | None  # If these games were too few to tell: about how many would.
    changes: list[Change]  # The surest first.
    new_moves: dict[str, int]  # How often bots made each move that the packet brings.

    def relabelled(self, labels: Mapping[str, str]) -> Comparison:
        def renamed(change: Change) -> Change:
            trait, space, label = (
                change.of.partition(" ") if change.figure == "trait won" else ("", "", change.of)
            )
            return replace(change, of=trait + space + labels.get(label, label))

        return replace(self, changes=[*map(renamed, self.changes)])


def compare(plan: ComparisonPlan, job: Job, tally: Statistics) -> Comparison:
    changes = changes_in(tally, _figures(plan, tally))
    beyond_chance = any(change.beyond_chance for change in changes)
    is_settled = beyond_chance or _rules_out_an_effect(changes, tally)
    return Comparison(
        plan.packet,
        plan.starts_open,
        beyond_chance,
        None if is_settled else games_needed(changes, tally, min(job.campaign_length, job.games)),
        changes,
        {move: tally.total(("moves", move), 1) for move in plan.new_moves},
    )


def changes_in(tally: Statistics, figures: Iterable[Key]) -> list[Change]:
    measured = [(key, *found) for key in figures if (found := tally.change(key))]
    measured.sort(key=lambda each: each[2])
    changes: list[Change] = []
    p = 0.0
    for rank, (key, change, own_p) in enumerate(measured):
        p = min(1.0, max(p, own_p * (len(measured) - rank)))  # Holm's method.
        before, after = (tally.total(key, variant) / tally.total(out_of(key), variant) for variant in (0, 1))
        changes.append(Change(*key, before, after, change, p, p < FALSE_ALARMS))
    return changes


def _figures(plan: ComparisonPlan, tally: Statistics) -> Iterator[Key]:
    topics = ["wins", "draws", "failed", "rounds", "rolls", "points", "goal met", "trait won"]
    if any(tally.totals("turn order", variant) != tally.totals("wins", variant) for variant in (0, 1)):
        topics.append("turn order")
    for topic in topics:
        before, after = tally.totals(topic, 0), tally.totals(topic, 1)
        yield from ((topic, name) for name in before | after if before.get(name) or after.get(name))
    without, with_it = (variant.box.packets for variant in plan.variants)
    for name in (name for name in without if without[name].bundle == with_it[name].bundle):
        if tally.total(("opened", name), 0) or tally.total(("opened", name), 1):
            yield from (("opened", name), ("opening game", name))


def _margin(change: Change) -> float:
    return MARGIN if change.figure in SHARES else MARGIN * max(change.before, 1)


def _rules_out_an_effect(changes: list[Change], tally: Statistics) -> bool:
    main = [each for each in changes if each.figure in MAIN_FIGURES]
    if tally.campaigns < _FEWEST_CAMPAIGNS or not main or changes[0].p < SUSPICIOUS:
        return False
    return all(
        end is not None and abs(end) < _margin(each)
        for each in main
        for end in (each.change.low, each.change.high)
    )


def games_needed(changes: list[Change], tally: Statistics, campaign_length: int) -> int:
    """Enough to find a change as large as the margin in any main figure, and at least twice these games."""
    normal = NormalDist()
    z = normal.inv_cdf(1 - FALSE_ALARMS / max(len(changes), 1) / 2) + normal.inv_cdf(_POWER)
    # The variance of one campaign's change, in margins.
    variances = [
        tally.variance_of_change((each.figure, each.of)) * tally.campaigns / _margin(each) ** 2
        for each in changes
        if each.figure in MAIN_FIGURES
    ]
    if tally.campaigns < 100:
        # So few tell little of their own variance. Allow for a seat that wins each game on a coin's toss.
        variances.append(2 * 0.25 / campaign_length / MARGIN**2)
    campaigns = max(z**2 * max(variances, default=0), 2 * tally.campaigns, _FEWEST_CAMPAIGNS)
    step = 10 ** (len(str(ceil(campaigns))) - 2)  # Two digits are all that the estimate is worth.
    return ceil(campaigns / step) * step * campaign_length
