"""Time and memory of `riskctl run` on a transcript, and on one ten times as long.

python tests/benchmarks/long_transcripts.py [--lines N]

Each is the start of one long game between bots. What its header alone costs is taken off both.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from riskctl.engine import shelf
from riskctl.engine.bots import BOTS
from riskctl.engine.game import Game
from riskctl.engine.record import Seat, Seating

# Nobody wins on points, and nobody's last territories can be attacked, so the game never ends.
PACKET = """\
packet for_ever
  opens at once

replace points_to_win = 1000000000

on attack
  require count(held(to.owner)) > 5

on territory.armies
  at most 12
"""
# A child's peak memory starts from its parent's, so the process reports its own.
MEASURED = """\
import atexit, re, time
peak = lambda: re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(time.process_time(), peak()))
from riskctl.cli.main import main
main()
"""


def moves(packet):
    """The header, and then the lines of one move after another."""
    game, bot = Game(shelf.pack("legacy", [str(packet)])), BOTS["default"](0)
    game.seat(Seating(tuple(map(Seat, ("ana", "bo", "cy", "di")))))
    game.begin()
    yield [*game.record.seating.lines(), f"packets ./{packet.name}", *game.record.lines()]
    while True:
        player = game.mover
        game.play(bot.choose(game))
        while game.question:
            game.play(bot.choose(game))
        check = f"expect {player.id}.points == {game.world.get(player, 'points')}"
        yield [*game.record.entry_lines(len(game.record.entries) - 1), *[check] * (game.mover is not player)]


def cost(path, lines):
    path.write_text("\n".join(lines), encoding="utf-8")
    done = subprocess.run([sys.executable, "-c", MEASURED, "run", path], stdout=subprocess.PIPE, check=True)
    seconds, kilobytes = done.stdout.split()[-2:]
    return float(seconds), int(kilobytes) / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=10_000, help="the shorter transcript's length")
    shorter = parser.parse_args().lines
    with tempfile.TemporaryDirectory() as name:
        packet, path = Path(name, "for_ever.rules"), Path(name, "long.game")
        packet.write_text(PACKET, encoding="utf-8")
        game = moves(packet)
        lines = next(game)
        cost(path, lines)  # Warms the caches.
        least, extras = cost(path, lines), []
        print(f"the header alone: {least[0]:.2f} s, {least[1]:.0f} MB")
        for length in (shorter, shorter * 10):
            while len(lines) < length:
                lines += next(game)
            seconds, megabytes = cost(path, lines)
            extras.append((seconds - least[0], megabytes - least[1]))
            print(f"{len(lines):,} lines: {seconds:.2f} s, {megabytes:.0f} MB")
    time, memory = (long / max(short, 0.01) for short, long in zip(*extras, strict=True))
    print(f"ten times the lines: {time:.1f} times the time, {memory:.1f} times the memory")


if __name__ == "__main__":
    main()
