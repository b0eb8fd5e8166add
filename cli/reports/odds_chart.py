"""The odds of a contest as a small chart, and as JSON."""

from collections import defaultdict
from collections.abc import Iterator
from math import lcm

from ...dsl.support.messages import Sentence
from ...engine.odds.exact import Odds
from ..locale.language import current, tr

_BAR = 30
_ROWS = 8  # For each side's half of the chart.
_TAIL = 0.001  # Losses so unlikely are drawn together with their neighbours.
_ROLLS_LISTED = 8


def chart(odds: Odds, bar: str = "█") -> list[str]:
    """Lines of plain text, at most 72 columns wide."""
    own, enemy = odds.mean_losses
    rows = [
        *(
            (tr(Sentence("captures, and loses {losses}", losses=span)), chance)
            for span, chance in _spread(odds, won=True)
        ),
        *(
            (tr(Sentence("fails, and kills {losses}", losses=span)), chance)
            for span, chance in reversed(_spread(odds, won=False))
        ),
    ]
    width, most = max(len(label) for label, _ in rows), max(chance for _, chance in rows)
    lines = [
        Sentence("The attacker captures {chance} of the time.", chance=percent(odds.win, _is_certain(odds))),
        Sentence(
            "On average the attacker loses {own:.1f}, and the defender {enemy:.1f}.", own=own, enemy=enemy
        ),
        "",
    ]
    for label, chance in rows:
        drawn = bar * round(_BAR * chance / most)
        lines.append(f"  {label:{width}} {percent(chance, len(rows) == 1):>6} {drawn}".rstrip())
    if 1 < len(odds.first_try) <= _ROLLS_LISTED:
        lines += [
            "",
            Sentence("The first roll, as the attacker's losses to the defender's:"),
            *_first_roll(odds),
        ]
    return [current().digits(tr(line)) for line in lines]


def odds_data(odds: Odds) -> dict[str, object]:
    own, enemy = odds.mean_losses
    out_of = _out_of(odds)
    return {
        "win": odds.win,
        "mean_losses": {"attacker": own, "defender": enemy},
        "outcomes": [
            {"captured": won, "attacker_loses": own, "defender_loses": enemy, "chance": chance}
            for (won, own, enemy), chance in odds.endings.items()
        ],
        "first_roll": [
            {
                "attacker_loses": own,
                "defender_loses": enemy,
                "chance": float(chance),
                "ways": int(chance * out_of),
                "out_of": out_of,
            }
            for (own, enemy), chance in odds.first_try.items()
        ],
    }


def percent(chance: float, is_certain: bool = False) -> str:
    """What can still happen is never shown as 0%, nor what can still fail as 100%."""
    if is_certain:
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.0005 else ">99.9%" if chance >= 0.9995 else f"{chance:.1%}"


def _is_certain(odds: Odds) -> bool:
    return len({ending.won for ending in odds.endings}) == 1


def _out_of(odds: Odds) -> int:
    return lcm(*(chance.denominator for chance in odds.first_try.values()))


def _first_roll(odds: Odds) -> Iterator[str]:
    out_of = _out_of(odds)
    for (own, enemy), chance in odds.first_try.items():
        losses = tr(Sentence("{own} to {enemy}", own=own, enemy=enemy))
        ways = (
            tr(Sentence("{ways} of {all}", ways=int(chance * out_of), all=out_of)) if out_of < 10**9 else ""
        )
        yield f"  {losses} {percent(float(chance)):>6}  {ways}".rstrip()


def _spread(odds: Odds, won: bool) -> list[tuple[str, float]]:
    """The loser's losses go without saying, so each row is a run of the other side's."""
    chances: defaultdict[int, float] = defaultdict(float)
    for ending, chance in odds.endings.items():
        if ending.won == won:
            chances[ending.own_losses if won else ending.enemy_losses] += chance
    losses = sorted(chances)
    likely = (
        losses if len(losses) <= _ROWS else [each for each in losses if chances[each] >= _TAIL] or losses[:1]
    )
    if not likely:
        return []
    step = -(-(likely[-1] - likely[0] + 1) // _ROWS)
    runs: defaultdict[int, list[int]] = defaultdict(list)
    for each in losses:
        runs[(min(max(each, likely[0]), likely[-1]) - likely[0]) // step].append(each)
    return [
        (
            Sentence("{a} to {b}", a=run[0], b=run[-1]) if run[1:] else str(run[0]),
            sum(chances[each] for each in run),
        )
        for run in runs.values()
    ]
