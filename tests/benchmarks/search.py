"""One search bot against default bots, with the seats rotated: its share of the wins, and its CPU time.

python tests/benchmarks/search.py [--games N] [--seed N] [--rules NAME] [--map PATH] [--packets WORD...]
"""

import argparse
import math
import sys
import time

from riskctl.engine import DefaultBot, SearchBot, new_game

PLAYERS = ["ana", "bo", "cy", "di"]


def play(seed, box):
    """Whether the search bot won, its seconds in the set-up, and its seconds in each of its turns."""
    game, hero = new_game(PLAYERS, seed=seed, **box), PLAYERS[seed % len(PLAYERS)]
    search, default = SearchBot(seed), DefaultBot(seed)
    seconds = {}
    while not game.is_over:
        if game.mover == hero:
            state = game.view(hero)["game"]
            turn = state["round"] if state["under_way"] else 0
            start = time.process_time()
            move = search.choose(game)
            seconds[turn] = seconds.get(turn, 0) + time.process_time() - start
        else:
            move = default.choose(game)
        game.play(move)
    return hero in game.winners, seconds.pop(0, 0), list(seconds.values())


def interval(wins, games):
    """Wilson's, at 95%."""
    share, pull = wins / games, 1.96**2 / games
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return [(share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1)]


def summary(results):
    wins, games = sum(won for won, _, _ in results), len(results)
    turns = sorted(seconds for _, _, each in results for seconds in each) or [0]
    low, high = interval(wins, games)
    return (
        f"won {wins} of {games}: {wins / games:.1%} ({low:.1%} to {high:.1%}); "
        f"CPU for a turn: mean {sum(turns) / len(turns):.2f} s, "
        f"95% under {turns[len(turns) * 19 // 20]:.2f} s; "
        f"for a whole set-up: {sum(setup for _, setup, _ in results) / games:.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=10_000, help="of the first game")
    parser.add_argument("--rules", default="legacy")
    parser.add_argument("--map")
    parser.add_argument("--packets", nargs="+", default=["all"])
    box = vars(parser.parse_args())
    games, first = box.pop("games"), box.pop("seed")
    results = []
    for seed in range(first, first + games):
        results.append(play(seed, box))
        if len(results) % len(PLAYERS) == 0:
            print(summary(results), file=sys.stderr)
    print(summary(results))


if __name__ == "__main__":
    main()
