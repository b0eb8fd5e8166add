"""Fits the weights of a box's valuation, `outlook` in the shipped ones, to who wins in self-play.

    python tests/scripts/fit_outlook.py [--rules NAME] [--packets WORD...] [--games N] [--bot NAME]

It notes what each step adds for each player in many positions. Then it finds a factor for each step, under
which the search bot's shares of the victory best foretell the winners. A factor far from 1 says how to change
that step's number. It shows what goes with winning, not what causes it, so check a change with league.py.
"""

import argparse
from collections import Counter
from math import exp, log
from random import Random

from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.bots.valuation import STEEPNESS
from riskctl.engine.box import loading
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.flow import Stage
from riskctl.engine.game.game import Game

START = "(start)"
LOOKS = 0.15  # The share of turns that are noted.
TRUST = 3  # In the weights as they are: without it, rare steps would follow the noise.


def parts_of(game, player):
    """What each step of the valuation adds for a player. The game's rules must be traced."""
    rule, parts, depth = game.book.roles["valuation"], Counter(), 0

    def notice(what, subject, result):
        nonlocal depth
        depth += (what == "entered") - (what == "left")
        if depth == 1 and what in ("started", "gave"):
            parts[START if what == "started" else subject.step.name] += (result or 0) - parts.total()

    game.runtime.trace = notice
    game.value(rule.name, player)
    return parts


def positions(box, players, games, bot_name):
    """For each: the parts of every player in the game, with the winner's first."""
    game, random = Game(box), Random(0)
    for seed in range(games):
        game.reset_campaign()
        game.seat(Seating(tuple(Seat(f"p{number}") for number in range(players)), {}, seed))
        bot, turn, seen = BOTS[bot_name](seed), None, []
        while game.stage is not Stage.ENDED:
            bot.move(game) if game.question or game.stage is not Stage.SEATED else game.begin()
            before, turn = turn, (game["round"], game["current"])
            if turn != before and game["under_way"] and not game.question and random.random() < LOOKS:
                contenders = game.value("contenders")
                game.world.adopt(box.program(game.opened, traced=True))
                seen.append({each: parts_of(game, each) for each in contenders})
                game.world.adopt(box.program(game.opened))
        for position in (each for each in seen if game["winner"] in each and len(each) > 1):
            yield [position.pop(game["winner"]), *position.values()]


def surprise(worths):
    """The mean of -log(the winner's share). Equal shares among four would give 1.39."""
    weights = ([max(worth, 1) ** STEEPNESS for worth in each] for each in worths)
    return sum(log(sum(each) / each[0]) for each in weights) / len(worths)


def fit(found):
    """Tries each factor up and down in ever smaller steps. Gives them, and the surprise before and after."""
    factors = dict.fromkeys((step for position in found for parts in position for step in parts), 1.0)
    worths = [[parts.total() for parts in position] for position in found]
    before = best = surprise(worths)

    def doubt(factors):
        return TRUST * sum(log(factor) ** 2 for factor in factors.values()) / len(found)

    for size in (0.8, 0.8, 0.4, 0.4, 0.4, 0.2, 0.2, 0.1):
        for step in factors:
            for factor in (factors[step] * exp(size), factors[step] * exp(-size)):
                change = factor - factors[step]
                tried = [
                    [worth + change * parts[step] for worth, parts in zip(*pair, strict=True)]
                    for pair in zip(worths, found, strict=True)
                ]
                if (score := surprise(tried) + doubt(factors | {step: factor})) < best:
                    best, worths, factors[step] = score, tried, factor
                    break
    return factors, before, surprise(worths)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rules", default="legacy")
    parser.add_argument("--packets", nargs="+", default=["all"])
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--bot", default="default", choices=BOTS)
    asked = parser.parse_args()
    box = loading.pack(asked.rules, asked.packets)
    if "valuation" not in box.book(()).roles:
        parser.error("These rules have no `role valuation`.")
    found = list(positions(box, asked.players, asked.games, asked.bot))
    if not found:
        parser.error("No game had a winner. Try more games.")
    factors, before, after = fit(found)
    print(f"{len(found):,} positions. Surprise: {before:.3f} now, {after:.3f} with these factors.")
    for step, factor in factors.items():
        size = sum(abs(parts[step]) for position in found for parts in position) / sum(map(len, found))
        print(f"  {step:20} multiply by {factor:5.2f}   (its mean size now: {size:.0f})")


if __name__ == "__main__":
    main()
