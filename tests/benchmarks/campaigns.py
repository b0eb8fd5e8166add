"""What a long campaign costs, as ratios to its first game, with the sizes taking turns in one run.

python tests/benchmarks/campaigns.py [GAME...]    (15 and 150 unless given)

Each is measured the same number of moves into its game. Later games have open packets too, which
`--packets none` leaves out.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from riskctl.dsl.support.errors import Source
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.campaign import Campaign
from riskctl.engine.game.commands import move_line

COMMAND = [sys.executable, "-c", "from riskctl.cli.main import main; main()"]
MOVES_MADE, MOVES_TIMED = 120, 60


def grow(folder, numbers, packets):
    """One campaign of the bots', and a copy of it at each of these games, `MOVES_MADE` moves in."""
    with Campaign.open(folder / "whole.toml", create_if_missing=True) as campaign:
        runner, bot = campaign.runner(), BOTS["default"](0)
        runner.run(Source("header", f"packets {packets}\nplayers alice bob carol dave"))
        for number in range(1, max(numbers) + 1):
            game, moves = runner.under_way(), 0
            while not game.is_over:
                game.play(bot.choose(game))
                if (moves := moves + 1) == MOVES_MADE and number in numbers:
                    campaign.save()
                    shutil.copy(campaign.path, folder / f"{number}.toml")
            runner.run(Source("between", "next game"))


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fresh_copy(path):
    for old in path.parent.glob("copy.toml*"):
        old.unlink()
    return shutil.copy(path, path.with_name("copy.toml"))


def measure(path):
    """Seconds to start `riskctl play` and leave it, for a move with its sync, and for a whole save."""
    copy = fresh_copy(path)
    command = [*COMMAND, "play", "--campaign", copy]
    opening = timed(lambda: subprocess.run(command, input=b"", capture_output=True, check=True))
    fresh_copy(path)
    with Campaign.open(copy) as campaign:
        bot, moves = BOTS["default"](0), []
        runner = campaign.runner()
        runner.takes_defaults = False
        saving = timed(campaign.save)
        while len(moves) < MOVES_TIMED and not campaign.game.is_over:
            line = Source("prompt", move_line(bot.choose(campaign.game), signed=True))
            moves.append(timed(lambda line=line: (runner.run(line), campaign.sync())))
    return opening, mean(moves), saving


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("games", type=int, nargs="*", default=[15, 150])
    parser.add_argument("--packets", default="all")
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    numbers = [1, *arguments.games]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RISKCTL_HOME"] = scratch
        grow(Path(scratch), numbers, arguments.packets)
        paths = [Path(scratch, f"{number}.toml") for number in numbers]
        rounds = [[measure(path) for path in paths] for _ in range(arguments.repeats)]
        rows = [[median(each) for each in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)]
        print(f"{'game':>5} {'file':>9} {'opening':>20} {'a move':>20} {'a whole save':>20}")
        for number, path, row in zip(numbers, paths, rows, strict=True):
            cells = [
                f"{mine * 1000:.2f} ms {mine / first:5.2f}x" for mine, first in zip(row, rows[0], strict=True)
            ]
            print(f"{number:>5} {path.stat().st_size // 1000:>6} kB", *(f"{cell:>20}" for cell in cells))


if __name__ == "__main__":
    main()
