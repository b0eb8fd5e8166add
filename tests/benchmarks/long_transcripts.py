"""Time and memory of `riskctl run` on a transcript, and on one ten times as long.

python tests/benchmarks/long_transcripts.py [--lines N]

Each is one game that repeats the same round. What its header alone costs is taken off both.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

HEADER = """\
players ana bo
option points_to_win=1000000000
given territory owner=bo armies=1
given brazil owner=ana
start reinforce ana
"""
ROUND = """\
place brazil 3
refuse attack brazil japan
dice 3 2 1  6
attack brazil peru
bo: defend 1
expect peru.owner == bo and brazil.armies > 2
end
place siam 30
place Ukraine 5  # the rest
fortify siam india 10
"""
# A child's peak memory starts from its parent's, so the process reports its own.
MEASURED = """\
import atexit, re, time
peak = lambda: re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(time.process_time(), peak()))
from riskctl.cli.main import main
main()
"""


def cost(path, lines):
    path.write_text(HEADER + ROUND * (lines // ROUND.count("\n")), encoding="utf-8")
    done = subprocess.run([sys.executable, "-c", MEASURED, "run", path], stdout=subprocess.PIPE, check=True)
    seconds, kilobytes = done.stdout.split()[-2:]
    return float(seconds), int(kilobytes) / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=10_000, help="the shorter transcript's length")
    shorter = parser.parse_args().lines
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as beside:
        path = Path(name, "short.game")
        cost(path, 0)  # Warms the caches.
        # The long run shares its core with ten short ones, so that both meet the same machine.
        running = beside.submit(cost, Path(name, "long.game"), shorter * 10)
        rounds = [(cost(path, 0), cost(path, shorter)) for _ in range(10)]
        least, short = ([*map(mean, zip(*costs, strict=True))] for costs in zip(*rounds, strict=True))
        print(f"the header alone: {least[0]:.2f} s, {least[1]:.0f} MB")
        extras = []
        for lines, (seconds, megabytes) in ((shorter, short), (shorter * 10, running.result())):
            extras.append((seconds - least[0], megabytes - least[1]))
            print(f"{lines:,} lines: {seconds:.2f} s, {megabytes:.0f} MB")
    time, memory = (long / max(short, 0.01) for short, long in zip(*extras, strict=True))
    print(f"ten times the lines: {time:.1f} times the time, {memory:.1f} times the memory")


if __name__ == "__main__":
    main()
