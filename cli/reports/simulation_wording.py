"""A simulation's results as sentences and rows, which the terminal and the page both show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...dsl.terms import Attribute
from ...dsl.text import listing, title
from ...engine.simulation.comparison import SHARES, Change, Comparison
from ...engine.simulation.job import Job
from ...engine.simulation.results import Results
from ...engine.simulation.statistics import Estimate

_SUSPICIOUS = 0.05
_FIGURES = {
    "wins": "seat {}'s share of wins",
    "draws": "the share of games that no seat wins",
    "failed": "the share of games that fail",
    "rounds": "the number of rounds in a game",
    "rolls": "the number of rolls in a game",
    "points": "the score in a game for {}",
    "goal met": "the success of {}",
    "opened": "the share of campaigns that open {}",
    "opening game": "the game in which {} opens",
}


class Row(NamedTuple):
    label: str
    estimate: Estimate
    remark: str = ""


class Section(NamedTuple):
    heading: str
    rows: list[Row]
    are_shares: bool
    fair: float | None = None  # What each row would be, if all were equal.
    is_one_scale: bool = True

    @property
    def top(self) -> float:
        """The end of a scale that has room for every row."""
        highest = max(max(row.estimate.value, row.estimate.high or 0) for row in self.rows)
        return 1.05 * highest if highest > 0 else 1.0


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def amount(value: float, is_share: bool) -> str:
    return f"{value:.1%}" if is_share else f"{value:,.1f}" if abs(value) >= 10 else f"{value:.2f}"


def interval(estimate: Estimate, is_share: bool) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{amount(estimate.low, is_share)} to {amount(estimate.high, is_share)}"


def headline(job: Job, results: Results) -> str:
    length = min(job.campaign_length, job.games)
    grouping = f"in campaigns of {length}" if length > 1 else "each the first of a campaign"
    games = f"{results.games:,} of " * (results.games < job.games) + counted(job.games, "game")
    return f"{games} by {counted(len(job.seats), 'bot')}, {grouping}, from seed {job.seed}."


def sections(job: Job, results: Results) -> list[Section]:
    wins = [Row(f"seat {seat}", share) for seat, share in enumerate(results.wins, 1)]
    wins += [Row("nobody", results.draws)] if results.draws and results.draws.value else []
    lengths = [
        Row(label, estimate)
        for label, estimate in (("rounds", results.rounds), ("rolls", results.rolls_per_game))
        if estimate and estimate.value
    ]
    points = [Row(reason, scored) for reason, scored in results.points.items()]
    goals = [
        Row(name, goal.met, f"its holder wins {goal.won.value:.0%}")
        for name, goal in results.goals.items()
        if goal.met and goal.won
    ]
    role = job.variants[-1].box.book().roles.get("goal")
    goal = role.word if isinstance(role, Attribute) else "goal"
    found = [
        Section("Wins", wins, True, fair=1 / len(job.seats)),
        Section("Game length", lengths, False, is_one_scale=False),
        Section("Points in a game, for all players together", points, False),
        Section(f"{title(goal)} success", goals, True),
        Section("Campaigns in which a packet opens", list(_openings(results)), True),
    ]
    return [section for section in found if section.rows]


def _openings(results: Results) -> Iterator[Row]:
    for name, opening in results.packets.items():
        unit, when = ("game", opening.game) if len(opening.by_game) > 1 else ("round", opening.round)
        spread = f" ({interval(when, False)})" if when and when.low != when.high else ""
        if opening.opened:
            yield Row(name, opening.opened, f"in {unit} {amount(when.value, False)}{spread}" if when else "")


def verdict(comparison: Comparison, results: Results) -> Iterator[str]:
    """What a packet did, in plain words. The first sentence is the whole answer in short."""
    name, changes = f"`{comparison.packet}`", comparison.changes
    sure = [change for change in changes if change.beyond_chance]
    if sure:
        yield f"{name} changes the game beyond chance:"
        yield from (f"  {_moved(change)}" for change in sure)
        if len(sure) < len(changes):
            yield f"The other {counted(len(changes) - len(sure), 'figure')} stayed within chance."
    elif not changes:
        yield f"Too few games were played to say anything of {name}."
    elif all(change.before == change.after for change in changes):
        yield f"{name} changed nothing: every figure is the same with it and without it."
    elif changes[0].p < _SUSPICIOUS:
        yield f"{name} may have an effect, but chance could still explain it. More games would tell."
        yield f"  {_moved(changes[0])}"
    else:
        yield f"{name} shows no effect: every difference is within chance."
        wins = [change.change for change in changes if change.figure == "wins"]
        if (doubt := max((max(-(each.low or 0), each.high or 0) for each in wins), default=0)) > 0:
            yield (
                f"It may still move a seat's share of wins by up to {min(doubt, 1) * 100:.0f} points in 100. "
                "More games would narrow that."
            )
    if not comparison.starts_open:
        opened = results.packets[comparison.packet].opened
        share = f", which it did in {opened.value:.0%} of campaigns" if opened else ""
        yield f"It cannot open without facts from play, so it was left to open by its event{share}."
    if unused := [f"`{move}`" for move, times in comparison.new_moves.items() if not times]:
        yield (
            f"The bots never played {listing(unused, 'or')}, so these games say nothing of that. "
            "A `prefer` line teaches them a move."
        )


def figure_name(change: Change) -> str:
    name = _FIGURES[change.figure].format(change.of)
    return name[0].upper() + name[1:]


def _moved(change: Change) -> str:
    is_share = change.figure in SHARES
    before, after = amount(change.before, is_share), amount(change.after, is_share)
    way = "rises" if change.after > change.before else "falls"
    return f"{figure_name(change)} {way} from {before} to {after}."
