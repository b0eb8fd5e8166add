"""One bot against three of another, with the seats rotated: its share of the wins, and its CPU time.

    python tests/benchmarks/league.py search:Turtle Turtle:search [--games N] [--seed N] [--rules NAME]

A bot is a shipped one, or a class of sparring.py. `--map` and `--packets` are as for `riskctl simulate`.
A game that is not over after 60 rounds is lost for the single bot.
"""

import argparse
import gc
import math
import time

import sparring

from riskctl.engine import DefaultBot, RandomBot, SearchBot, new_game

PLAYERS = ["ana", "bo", "cy", "di"]
SHIPPED = {"random": RandomBot, "default": DefaultBot, "search": SearchBot}
MOST_ROUNDS = 60


def play(match, seed, box):
    """Whether the single bot won, its seconds in the set-up, and its seconds in each of its turns."""
    game, hero = new_game(PLAYERS, seed=seed, **box), PLAYERS[seed % len(PLAYERS)]
    single, others = (SHIPPED.get(name) or getattr(sparring, name) for name in match.split(":"))
    bots = {name: (single if name == hero else others)(4 * seed + seat) for seat, name in enumerate(PLAYERS)}
    seconds, turn = {}, 0
    while not game.is_over and turn <= MOST_ROUNDS:
        start, mover = time.process_time(), game.mover
        move = bots[mover].choose(game)
        if mover == hero:
            seconds[turn] = seconds.get(turn, 0) + time.process_time() - start
        game.play(move)
        if str(move).startswith("place"):
            view = game.view(None)
            turn, own = view["game"]["round"] * view["game"]["under_way"], view["things"]["player"][hero]
            if own["eliminated"] and box["rules"] != "saga":  # There a player comes back.
                break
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
    parser.add_argument("matches", nargs="+", metavar="ONE:THREE")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=10_000, help="of the first game")
    parser.add_argument("--rules", default="legacy")
    parser.add_argument("--map")
    parser.add_argument("--packets", nargs="+", default=["all"])
    box = vars(parser.parse_args())
    matches, games, first = box.pop("matches"), box.pop("games"), box.pop("seed")
    gc.set_threshold(100_000)  # As the commands do.
    for match in matches:
        print(match, summary([play(match, seed, box) for seed in range(first, first + games)]), flush=True)


if __name__ == "__main__":
    main()
