"""Measures the pace and the balance of the saga box, in whole campaigns played by bots.

    python tests/benchmarks/saga.py --campaigns 200

It spoils nothing, unless --spoilers asks for the sources of points and the endings.
Ctrl-C ends it after the campaign in progress, with the figures so far.
Its exit status is 1 if a figure is outside its bounds, which are meant for 200 campaigns of four players.
"""

import argparse
import gc
import signal
import sys
import threading
import time
from collections import Counter, defaultdict
from statistics import mean

from riskctl.dsl.support.errors import RiskctlError
from riskctl.engine.bots.autoplay import Clock
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.box import loading
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.game import Game
from riskctl.engine.machine.events import Happened

NAMES = ("ana", "bo", "cy", "dee", "eli")
GAMES = 15
STARS = "holding stars"


class Tally:
    def __init__(self):
        self.campaigns = self.games = self.repeats = 0
        self.failures = []
        self.rounds = defaultdict(list)  # By the game's number.
        self.openings = Counter()  # By the game's number.
        self.opened, self.destroyed = Counter(), set()
        self.place_wins, self.faction_wins, self.faction_games = Counter(), Counter(), Counter()
        self.points = Counter()
        self.endings = defaultdict(list)  # How much the table did, and whether that was enough.

    def add_game(self, game, opened_before, last_winner):
        number, winner = game["game_number"], game["winner"]
        self.games += 1
        self.rounds[number].append(game["round"])
        self.openings[number] += len(game.opened) - opened_before
        self.repeats += winner is last_winner
        self.place_wins[game.value("turn_order").index(winner) + 1] += 1
        self.faction_wins[game.world.get(winner, "faction").id] += 1
        self.faction_games.update(game.world.get(player, "faction").id for player in game.players)
        for event in game.runtime.events:
            if isinstance(event, Happened) and event.event == "score" and event.arguments[0] in game.players:
                self.points[event.arguments[2]] += max(event.arguments[1], 0)

    def add_campaign(self, game):
        self.campaigns += 1
        self.opened.update(game.opened)
        self.destroyed.update(game.destroyed)
        name, done = ("we_stay", game["flame"]) if "we_stay" in game.opened else ("we_sail", game["ships"])
        self.endings[name].append((done, game["wave"] <= done))


def play_campaign(game, seating, options, tally):
    game.reset_campaign()
    winner = None
    while not game.campaign_is_over:
        opened = len(game.opened)
        game.seat(seating)
        game.begin()
        bot_name = options.bot if game["game_number"] >= options.from_game else "default"
        bot, clock = BOTS[bot_name](f"{seating.seed}/{game['game_number']}"), Clock(game)
        while not game.is_over:
            bot.move(game)
            clock.tick()
        tally.add_game(game, opened, winner)
        winner = game["winner"]
        assert game["game_number"] <= GAMES
    tally.add_campaign(game)


def report(tally, box, players, spoilers):
    """Yields each figure, and whether it is within its bounds."""
    fair, campaigns = 100 / players, tally.campaigns

    def shares(wins, games):
        percents = {key: 100 * wins[key] / games[key] for key in sorted(games)}
        text = ", ".join(f"{key} {percent:.1f}%" for key, percent in percents.items())
        return text, all(abs(percent - fair) <= 6 for percent in percents.values())

    yield "Failed or stalled", f"{len(tally.failures)} of {tally.games} games", not tally.failures
    pace = [tally.openings[number] / campaigns for number in range(1, GAMES + 1)]
    is_steady = sum(0.5 <= each <= 2.5 for each in pace) >= 13
    yield "Packets opened in each game", " ".join(f"{each:.1f}" for each in pace), is_steady
    branches = [name for name in box.packets if _is_in_a_choice(box, name)]
    rarest = min(tally.opened[name] for name in box.packets if name not in branches) / campaigns
    yield "Rarest packet outside a choice", f"{rarest:.0%} of campaigns", rarest >= 0.8
    rarest = min(tally.opened[name] for name in branches) / campaigns
    yield "Rarest packet in a choice", f"{rarest:.0%} of campaigns", rarest > 0
    yield "Wins by place", *shares(tally.place_wins, dict.fromkeys(range(1, players + 1), tally.games))
    yield "Wins by faction", *shares(tally.faction_wins, tally.faction_games)
    repeats = tally.repeats / (tally.games - campaigns)
    yield "The last winner wins again", f"{repeats:.1%}", repeats <= 1.2 / players  # 30% among four.
    by_game = [mean(rounds) for rounds in tally.rounds.values()]
    text = f"{mean(by_game):.1f} (by game: {' '.join(f'{each:.1f}' for each in by_game)})"
    yield "Rounds", text, 6 <= mean(by_game) <= 10
    sources = [(source, points / tally.points.total()) for source, points in tally.points.most_common(8)]
    text = ", ".join(f"{source} {share:.0%}" if spoilers else f"{share:.0%}" for source, share in sources)
    yield "Largest sources of points", text, sources[0][1] <= 0.45
    yield (
        "Stars give the most points",
        f"{tally.points[STARS] / tally.points.total():.0%}",
        sources[0][0] == STARS,
    )
    for number, (name, results) in enumerate(sorted(tally.endings.items()), 1):
        successes = sum(is_enough for _, is_enough in results)
        text = f"{successes} of {len(results)} campaigns" + (
            f", at {sorted(done for done, _ in results)}" if spoilers else ""
        )
        yield (
            f"Ending {name if spoilers else number} succeeds",
            text,
            0.25 <= successes / len(results) <= 0.75,
        )


def _is_in_a_choice(box, name):
    return any(not box.packets[each].opens for each in box.way_to(name))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--campaigns", type=int, default=200)
    parser.add_argument("--players", type=int, default=4, choices=range(2, 6))
    parser.add_argument("--bot", default="default", choices=BOTS)
    parser.add_argument("--from-game", type=int, default=1, help="before which default bots play")
    parser.add_argument("--seed", type=int, default=0, help="of the first campaign")
    parser.add_argument("--spoilers", action="store_true")
    options = parser.parse_args()

    gc.set_threshold(100_000, 3, 3)
    box, tally, began = loading.pack("saga"), Tally(), time.process_time()
    game = Game(box)
    game.runtime.watching = True
    seats = tuple(map(Seat, NAMES[: options.players]))
    is_stopped = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: is_stopped.set())
    for seed in range(options.seed, options.seed + options.campaigns):
        if is_stopped.is_set():
            break
        try:
            play_campaign(game, Seating(seats, {}, seed), options, tally)
        except RiskctlError as failure:
            tally.failures.append(failure)
            print(f"Seed {seed}, game {game['game_number']}: {failure.problems[-1].message}", file=sys.stderr)
    print(f"{tally.campaigns} campaigns of {options.players} {options.bot} bots")
    figures = list(report(tally, box, options.players, options.spoilers))
    for name, figure, is_within in figures:
        print(f"{'ok  ' if is_within else 'MISS'} {name}: {figure}")
    print(f"CPU time: {time.process_time() - began:.0f} s")
    return 0 if all(is_within for _, _, is_within in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
