"""Time and memory of `riskctl run` on a transcript, and on one ten times as long.

python tests/benchmarks/long_transcripts.py [--lines N]

Each is one game that repeats the same round. What its header alone costs is taken off both.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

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
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "long.game")
        cost(path, 0)  # Warms the caches.
        least, extras = cost(path, 0), []
        print(f"the header alone: {least[0]:.2f} s, {least[1]:.0f} MB")
        for lines in (shorter, shorter * 10):
            seconds, megabytes = cost(path, lines)
            extras.append((seconds - least[0], megabytes - least[1]))
            print(f"{lines:,} lines: {seconds:.2f} s, {megabytes:.0f} MB")
    time, memory = (long / max(short, 0.01) for short, long in zip(*extras, strict=True))
    print(f"ten times the lines: {time:.1f} times the time, {memory:.1f} times the memory")


if __name__ == "__main__":
    main()
