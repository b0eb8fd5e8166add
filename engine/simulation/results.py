"""A tally as the figures that people ask for. These classes are also the shape of the JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..explain.coverage import Unreached, unreached
from .job import Job
from .statistics import CAMPAIGNS, FINISHED, GAMES, Estimate, Statistics


@dataclass(frozen=True)
class Goal:
    held: int
    met: Estimate | None
    won: Estimate | None


@dataclass(frozen=True)
class Holding:
    held: int  # Once for each player in each game.
    won: Estimate | None


@dataclass(frozen=True)
class Opening:
    opened: Estimate | None  # The share of campaigns.
    game: Estimate | None
    round: Estimate | None
    by_game: list[int]  # The campaigns in which it opened in their first game, their second...


@dataclass(frozen=True)
class Results:
    games: int
    failed: int
    campaigns: int  # Those played to their full length.
    ended: Estimate | None  # The share of campaigns that the rules brought to an end.
    last_game: Estimate | None  # In which game they did.
    rolls: int
    wins: list[Estimate]
    wins_by_turn_order: list[Estimate]
    wins_by_bot: dict[str, Estimate | None]  # For one seat of each.
    wins_by: dict[str, dict[str, Holding]]  # By trait, and by what it was.
    draws: Estimate | None
    is_cooperative: bool  # Then each seat's wins are those of all, and `draws` are their losses.
    rounds: Estimate | None
    rolls_per_game: Estimate | None
    lengths: dict[int, int]  # Games by their number of rounds.
    points: dict[str, Estimate]
    goals: dict[str, Goal]
    packets: dict[str, Opening]
    takeovers: dict[str, float]  # For each place, in a game.
    unreached: list[Unreached]

    @property
    def labels(self) -> list[str]:
        """What its figures are named after in the rules."""
        return [*self.points, *self.goals, *(label for each in self.wins_by.values() for label in each)]

    def relabelled(self, labels: Mapping[str, str]) -> Results:
        def renamed(figures: dict[str, Any]) -> dict[str, Any]:
            return {labels.get(label, label): figure for label, figure in figures.items()}

        figures = {name: renamed(getattr(self, name)) for name in ("points", "goals", "packets")}
        return replace(self, wins_by={name: renamed(each) for name, each in self.wins_by.items()}, **figures)


def _natural(name: str) -> tuple[str, int, str]:
    """Sorts `level 9` before `level 10`."""
    trait, _, label = name.partition(" ")
    return trait, int(label) if label.removeprefix("-").isdecimal() else 0, label


def results_of(job: Job, tally: Statistics, variant: int = 0) -> Results:
    def mean(topic: str, name: str = "") -> Estimate | None:
        return tally.mean((topic, name), variant)

    def share(topic: str, name: str = "") -> Estimate | None:
        return tally.share((topic, name), variant)

    def opening(name: str) -> Opening:
        games = range(1, min(job.campaign_length, job.games) + 1)
        by_game = [tally.total((f"opened in game {game}", name), variant) for game in games]
        return Opening(
            share("opened", name), mean("opening game", name), mean("opening round", name), by_game
        )

    def by_number(topic: str) -> list[Estimate]:
        return [wins for number in range(len(job.seats)) if (wins := share(topic, str(number + 1)))]

    wins_by: dict[str, dict[str, Holding]] = {}
    for name, held in sorted(tally.totals("trait held", variant).items(), key=lambda each: _natural(each[0])):
        trait, _, label = name.partition(" ")
        wins_by.setdefault(trait, {})[label] = Holding(held, share("trait won", name))
    box, reached = job.variants[variant].box, tally.totals("reached", variant)
    watched = job.variants[variant].watched if tally.campaigns else ()
    points, finished = tally.totals("points", variant), tally.total(FINISHED, variant)
    return Results(
        games=tally.total(GAMES, variant),
        failed=tally.total(("failed", ""), variant),
        campaigns=tally.total(CAMPAIGNS, variant),
        ended=share("ended"),
        last_game=mean("last game"),
        rolls=tally.total(("rolls", ""), variant),
        wins=by_number("wins"),
        wins_by_turn_order=by_number("turn order"),
        wins_by_bot={bot.name: share("bot won", bot.name) for bot in job.lineup(0)},
        wins_by=wins_by,
        draws=share("draws"),
        is_cooperative=0 < finished == tally.total(("together", ""), variant),
        rounds=mean("rounds"),
        rolls_per_game=mean("rolls"),
        lengths=dict(sorted((int(rounds), n) for rounds, n in tally.totals("length", variant).items())),
        points={
            reason: scored
            for reason in sorted(points, key=lambda reason: -points[reason])
            if (scored := mean("points", reason))
        },
        goals={
            goal: Goal(held, share("goal met", goal), share("goal won", goal))
            for goal, held in tally.totals("goal held", variant).items()
        },
        packets={name: opening(name) for name in box.packets},
        takeovers={place: times / finished for place, times in tally.totals("taken", variant).items()},
        unreached=[gap for packet in watched for gap in unreached(box, packet, reached)],
    )
