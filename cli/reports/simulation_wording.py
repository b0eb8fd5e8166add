"""A simulation's results as sentences and rows, which the page shows too, and as lines for the terminal."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...dsl.support.text import listing, title
from ...dsl.terms import Attribute
from ...engine.explain.coverage import lasting_names
from ...engine.simulation.comparison import MARGIN, SHARES, SUSPICIOUS, Change, Comparison
from ...engine.simulation.job import Job
from ...engine.simulation.results import Results
from ...engine.simulation.statistics import Estimate
from .unreached import longer_campaigns, unreached_lines

_WINS = ("wins", "turn order")
_FIGURES = {
    "wins": "seat {}'s share of wins",
    "turn order": "the share of wins of place {} in the turn order",
    "trait won": "the share of wins with {}",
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
    games = counted(job.games, "game")
    if results.games < job.games:
        games = f"{results.games:,} of {games}"
    return f"{games} by {counted(len(job.seats), 'bot')}, {grouping}, from seed {job.seed}."


def sections(job: Job, results: Results, other: Results | None = None) -> list[Section]:
    """`other` is the other side of a comparison. Both sides get the same sections of wins."""
    wins = [Row(f"seat {seat}", share) for seat, share in enumerate(results.wins, 1)]
    wins += [Row("nobody", results.draws)] if results.draws and results.draws.value else []
    outcomes = [
        Section("Wins", wins, True, fair=1 / len(job.seats)),
        *_other_wins(job, results, other or results),
    ]
    if results.is_cooperative:
        outcomes = [Section("Wins", [Row("all together", results.wins[0])], True)]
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
        *outcomes,
        Section("Game length", lengths, False, is_one_scale=False),
        Section("Points in a game, for all players together", points, False),
        Section(f"{title(goal)} success", goals, True),
        Section("Campaigns that reach their end", list(_endings(results)), True),
        Section("Campaigns in which a packet opens", list(_openings(results)), True),
    ]
    return [section for section in found if section.rows]


def _other_wins(job: Job, results: Results, other: Results) -> Iterator[Section]:
    fair = 1 / len(job.seats)
    if len(results.wins_by_bot) > 1:
        bots = [Row(name, share) for name, share in results.wins_by_bot.items() if share]
        yield Section("Wins by bot, for one seat of each", bots, True, fair)
    if any(side.wins_by_turn_order != side.wins for side in (results, other)):
        places = [Row(f"place {place}", share) for place, share in enumerate(results.wins_by_turn_order, 1)]
        yield Section("Wins by place in the turn order", places, True, fair)
    for trait, holdings in results.wins_by.items():
        rows = [
            Row(label, holding.won, f"held {counted(holding.held, 'time')}")
            for label, holding in holdings.items()
            if holding.won
        ]
        yield Section(f"Wins by {trait}", rows, True, fair)


def _endings(results: Results) -> Iterator[Row]:
    if results.ended and results.last_game:
        yield Row("ended", results.ended, f"with game {amount(results.last_game.value, False)}")


def notes(job: Job, results: Results) -> Iterator[str]:
    """What the figures leave out."""
    variant, length = job.variants[-1], min(job.campaign_length, job.games)
    if results.last_game and results.last_game.value < length:
        yield "The rules ended some campaigns early. A campaign stops at its end, so fewer games were played."
    for packet in variant.watched:
        gaps = [gap for gap in results.unreached if gap.packet == packet]
        yield from unreached_lines(packet, gaps)
        have_all_ended = results.ended and results.ended.value == 1
        if (gaps or length == 1) and not have_all_ended and (lasting := lasting_names(variant.box, packet)):
            yield longer_campaigns(packet, lasting, length)


def _openings(results: Results) -> Iterator[Row]:
    for name, opening in results.packets.items():
        unit, when = ("game", opening.game) if len(opening.by_game) > 1 else ("round", opening.round)
        spread = f" ({interval(when, False)})" if when and when.low != when.high else ""
        if opening.opened:
            yield Row(name, opening.opened, f"in {unit} {amount(when.value, False)}{spread}" if when else "")


def verdict(comparison: Comparison, results: Results) -> Iterator[str]:
    """What a packet did, in plain words. The first sentence is the whole answer in short."""
    name, changes = f"`{comparison.packet}`", comparison.changes
    if results.is_cooperative:  # One seat's wins stand for all.
        changes = [
            replace(each, of="") if each.figure == "wins" else each
            for each in changes
            if each.figure not in (*_WINS, "draws") or (each.figure, each.of) == ("wins", "1")
        ]
    sure = [change for change in changes if change.beyond_chance]
    if sure:
        yield f"{name} changes the game beyond chance:"
        yield from (f"  {_moved(change)}" for change in sure)
        if len(sure) < len(changes):
            yield f"The other {counted(len(changes) - len(sure), 'figure')} stayed within chance."
    elif changes and all(change.before == change.after for change in changes):
        yield f"{name} changed nothing: every figure is the same with it and without it."
        if comparison.games_needed:
            yield "But these are too few games to tell whether it matters now and then."
    elif comparison.games_needed:
        yield f"These are too few games to tell whether {name} changes the game."
        yield from _hints(name, changes)
    else:
        yield f"{name} shows no effect: every difference is within chance."
        wins = [change.change for change in changes if change.figure in _WINS]
        if (doubt := max((max(-(each.low or 0), each.high or 0) for each in wins), default=0)) > 0:
            yield (
                f"It may still move a seat's share of wins by up to {doubt * 100:.0f} points in 100. "
                "More games would narrow that."
            )
    if needed := comparison.games_needed:
        yield (
            f"It would take about {needed:,} games (`--games {needed}`) to find or rule out "
            f"a change of {MARGIN * 100:.0f} points in 100 in a share of wins."
        )
    if not comparison.starts_open:
        opened = results.packets[comparison.packet].opened
        share = f", which it did in {opened.value:.0%} of campaigns" if opened else ""
        yield f"Its opening depends on play, so it was left to open by its event or rule{share}."
    if unused := [f"`{move}`" for move, times in comparison.new_moves.items() if not times]:
        yield f"The bots never played {listing(unused, 'or')}, so these games say nothing of that."


def _hints(name: str, changes: list[Change]) -> Iterator[str]:
    """The differences that more games may confirm."""
    wins = [each for each in changes if each.figure in _WINS and abs(each.change.value) >= MARGIN]
    largest = sorted(wins, key=lambda each: -abs(each.change.value))[:1]
    if suspicious := [each for each in changes if each.p < SUSPICIOUS]:
        yield f"{name} may have an effect, but chance could still explain this:"
    elif largest:
        yield "Chance could explain even the largest difference in wins:"
    yield from (f"  {_moved(change)}" for change in dict.fromkeys([*suspicious, *largest]))


def figure_name(change: Change) -> str:
    is_of_all = (change.figure, change.of) == ("wins", "")
    name = "the share of games won" if is_of_all else _FIGURES[change.figure].format(change.of)
    return name[0].upper() + name[1:]


def _moved(change: Change) -> str:
    is_share = change.figure in SHARES
    before, after = amount(change.before, is_share), amount(change.after, is_share)
    way = "rises" if change.after > change.before else "falls"
    return f"{figure_name(change)} {way} from {before} to {after}."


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
