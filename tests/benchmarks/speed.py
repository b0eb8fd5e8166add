"""Battle rolls a second on one core: `simulate --rules classic` beside the hand-coded PyPI package rlrisk.

    pip install -e '.[benchmark]' && python tests/benchmarks/speed.py [--profile]

The two take turns in one process, so that both meet the same machine. Neither's start-up is counted.
"""

import argparse
import contextlib
import cProfile
import io
import os
import time
from collections import Counter
from pathlib import Path

from riskctl.engine.box import loading
from riskctl.engine.simulation import job, planning, simulator

WARM_UP = 200  # Games, in which the rule sets are compiled.
GAMES_A_TURN = 150


class Riskctl:
    def __init__(self, games):
        box = loading.pack("classic")
        variant = job.Variant(box, {"by_the_book": True})
        self.simulator = simulator.Simulator(job.Job((variant,), planning.seats_for(box, 4), games))
        self.played = 0

    def play(self, games=GAMES_A_TURN):
        self.played += games
        return self.simulator.play(range(self.played - games, self.played)).tally.total(("rolls", ""))


def play_rlrisk():
    rolls = 0
    with contextlib.redirect_stdout(io.StringIO()):
        from rlrisk.agents import AggressiveAgent
        from rlrisk.environment import Risk

        class Counting(AggressiveAgent):
            def take_action(self, state, code, options):
                nonlocal rolls
                rolls += code == 3
                return super().take_action(state, code, options)

        Risk([Counting() for _ in range(4)], turn_cap=1000).play()
    return rolls


def profile(ours):
    """The share of the time by part: the compiled rules by their job, and the engine by its module."""
    jobs = {"best": "rules: bots' preferences", "sweep": "rules: invariants", "verify": "rules: invariants"}
    jobs |= {"run": "rules: values and effects", "check": "rules: guards", "gate": "rules: guards"}
    jobs |= {"keep": jobs["run"], "reply": jobs["best"]}
    profiler, shares = cProfile.Profile(builtins=False), Counter()
    profiler.runcall(ours.play)
    for entry in profiler.getstats():
        file, name = entry.code.co_filename, entry.code.co_name.partition("_")[0]
        part = jobs.get(name, "rules: other") if file.startswith("<") else f"engine: {Path(file).stem}"
        shares[part] += entry.inlinetime
    for part, seconds in shares.most_common(12):
        print(f"{seconds / shares.total():5.0%}  {part}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=10)
    parser.add_argument("--profile", action="store_true")
    asked = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    ours = Riskctl(WARM_UP + (asked.turns + 1) * GAMES_A_TURN)
    ours.play(WARM_UP)
    play_rlrisk()
    rolls, seconds = Counter(), Counter()
    for _ in range(asked.turns):
        for name, play in (("riskctl", ours.play), ("rlrisk", play_rlrisk)):
            start = time.process_time()
            rolls[name] += play()
            seconds[name] += time.process_time() - start
    speed = {name: rolls[name] / seconds[name] for name in rolls}
    for name in speed:
        print(f"{name:8}{speed[name]:8,.0f} rolls a second ({rolls[name]:,} rolls)")
    print(f"ratio   {speed['riskctl'] / speed['rlrisk']:8.1f}")
    if asked.profile:
        profile(ours)


if __name__ == "__main__":
    main()
