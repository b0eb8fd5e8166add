"""What a picture of a late game costs, as a ratio to one of the first game, in processor time.

    python tests/benchmarks/pictures.py [GAME]    (150 unless given)

No packet is in the box, so that the late game is played by the same rules.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from campaigns import COMMAND, grow

REPEATS = 3


def cost(*arguments):
    before = os.times()
    subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main(late=150):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RISKCTL_HOME"] = os.environ["XDG_CACHE_HOME"] = scratch
        grow(Path(scratch), [2, late + 1], "none")
        first, last, old = (Path(scratch, f"{name}.toml") for name in (2, late + 1, "format_1"))
        old.write_text(re.sub(r'(?s)start = """.*?"""\n', "", last.read_text("utf-8")), "utf-8")
        cost("draw", first)  # Fills the cache of compiled rules.
        print(f"The first picture of a file with no starts: {cost('draw', old, '--game', late):.2f} s")
        cases = {"game 1": (first, 1), f"game {late}": (last, late), f"game {late}, format 1": (old, late)}
        for command in ("draw", "replay"):
            runs = [[cost(command, path, "--game", n) for path, n in cases.values()] for _ in range(REPEATS)]
            costs = [median(each) for each in zip(*runs, strict=True)]
            for name, seconds in zip(cases, costs, strict=True):
                print(f"{command:7}{name:22}{seconds:6.2f} s {seconds / costs[0]:5.2f}x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
