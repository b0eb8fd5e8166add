"""How often game 1 of `saga` passes from one person to another, at each pace.

python tests/scripts/hand_offs.py [--games N]

The `default` bot makes the moves of four people. Each does all that they can before another comes.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

from riskctl.dsl.transcript import Typed
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.campaign import Campaign
from riskctl.engine.game.commands import move_line
from riskctl.engine.table.lobby import Setup
from riskctl.engine.table.table import Table


class Count(NamedTuple):
    hand_offs: int
    waits_for_a_defender: int


def play_game(path, pace, seed):
    with Campaign.open(path, create_if_missing=True) as campaign:
        campaign.sync = lambda: None  # Only the count matters.
        table = Table(campaign, Setup("saga", players="ana bo cy dee", seed=str(seed), pace=pace))
        table.open()
        table.settle()
        game, bot, last, hand_offs, waits = table.game, DefaultBot(str(seed)), None, 0, 0
        while not game.is_over:
            player = last if last in table.awaited() else game.mover
            hand_offs += player is not last
            waits += bool(game.question) and "defend" in game.question.verbs
            table.play(player.id, Typed(move_line(_move_of(player, game, bot))).line())
            table.settle()
            last = player
        return Count(hand_offs, waits)


def _move_of(player, game, bot):
    """A bot moves only for the mover, and in the set-up a person need not wait to be that."""
    current = game["current"]
    game.world.root.game__current = current if game.question else player
    try:
        with game.answering(player):
            return bot.choose(game)
    finally:
        game.world.root.game__current = current


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory() as os.environ["RISKCTL_HOME"]:
        for pace in ("live", "days"):
            folder = Path(os.environ["RISKCTL_HOME"])
            counts, waits = zip(
                *(play_game(folder / f"{pace}{n}.toml", pace, n) for n in range(games)), strict=True
            )
            print(
                f"{pace}: {statistics.mean(counts):.1f} hand-offs on average, and {max(counts)} at most. "
                f"{statistics.mean(waits):.1f} waits for a defender."
            )
