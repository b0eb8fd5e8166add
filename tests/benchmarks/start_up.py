"""A ten-line transcript with warm caches, beside importing the libraries alone. The two take turns.

python tests/benchmarks/start_up.py [--repeats N]
"""

import argparse
import os
import statistics
import subprocess
import sys
import time

TEN_LINES = b"""\
players ana bo
given territory owner=bo armies=1
given brazil owner=ana armies=5
start attack ana
refuse attack brazil japan
dice 6 3 1  4
attack brazil north_africa
occupy 3
expect north_africa.owner == ana
expect count(ana.hand) == 1
"""
COMMANDS = {
    "riskctl run": ["-c", "from riskctl.cli.main import main; main()", "run", "-"],
    "the imports": ["-c", "import typer, lark, pydantic"],
}
# Compiled Python is one of the caches.
WARM = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def seconds(arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], input=TEN_LINES, env=WARM, capture_output=True, check=True)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20)
    rounds = [[seconds(each) for each in COMMANDS.values()] for _ in range(1 + parser.parse_args().repeats)]
    medians = [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
    for name, median in zip(COMMANDS, medians, strict=True):
        print(f"{name}: {median:.3f} s")
    print(f"ratio: {medians[0] / medians[1]:.2f}")


if __name__ == "__main__":
    main()
