"""Every pair of shipped and example packets is reported as a conflict, or survives random play.

python tests/scripts/pairs.py             all pairs
python tests/scripts/pairs.py --sample 10
"""

import argparse
import itertools
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from riskctl.cli.output import problem_lines
from riskctl.dsl.packets import packets_in
from riskctl.dsl.sources import Bundle
from riskctl.engine.box import loading
from riskctl.engine.box.box import Box
from riskctl.engine.checking.compatibility import PacketCheck
from riskctl.engine.checking.playtest import Playtest

GAMES = 6  # Enough for three trials: one for each bot, with either packet opened first.


@cache
def whole_box():
    rules = loading.find_rules(loading.DEFAULT_RULES)
    examples = [
        each for file in sorted(loading.EXAMPLES.glob("*.rules")) for each in packets_in(Bundle.read(file))
    ]
    return Box.of(rules, [*loading.own_packets(rules), *examples])


def pairs(sample=None, seed=0):
    every = list(itertools.combinations(whole_box().packets, 2))
    return random.Random(seed).sample(every, sample) if sample else every


def judge(pair, games=GAMES, seed=0, box=None):
    """`conflict`, `survives` or `fails`, and the lines that tell of a failure."""
    box, (one, other) = box or whole_box(), pair
    if PacketCheck(box, other).beside(one):
        return "conflict", []
    playtest = Playtest(box, other, seed=seed)
    told = [
        line
        for finding in playtest.run(games, [[one]], alone=False)
        for line in (*problem_lines(finding.problem), finding.script.text(Path()) if finding.script else "")
    ]
    return ("fails" if told else "survives"), told


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sample", type=int, help="try only so many pairs, chosen by the seed")
    parser.add_argument("--games", type=int, default=GAMES, help="for each pair")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    chosen, verdicts = pairs(arguments.sample, arguments.seed), []
    with ProcessPoolExecutor(arguments.workers) as pool:
        judged = pool.map(partial(judge, games=arguments.games, seed=arguments.seed), chosen)
        for pair, (verdict, told) in zip(chosen, judged, strict=True):
            verdicts.append(verdict)
            if verdict != "survives":
                print(f"{verdict}: {' and '.join(pair)}", *told, sep="\n", flush=True)
    survive, conflict, fail = map(verdicts.count, ("survives", "conflict", "fails"))
    print(f"{len(chosen)} pairs: {survive} survive, {conflict} are reported as conflicts, {fail} fail")
    return bool(fail)


if __name__ == "__main__":
    sys.exit(main())
