"""What `odds` and `simulate` cost, as ratios of whole commands in one run; and the shipped game's balance.

python tests/benchmarks/balance.py [odds] [workers] [memory] [idle] [shipped] [--games N] [--repeats N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

COMMAND = [sys.executable, "-c", "from riskctl.cli.main import main; main()"]
TEN_LINES = """\
players alice bob
given territory owner=bob armies=1
given alaska owner=alice armies=4
given kamchatka armies=2
start attack alice
dice 6 4  5 3
attack alaska kamchatka 2
occupy 2
expect kamchatka.owner == alice
expect count(alice.hand) == 1
"""
# Each has state and steps on the busiest rules of the game, behind a test that never comes true.
IDLE_PACKET = """\
packet idle_{n} "Idle {n}"
  opens at once
game has woken_{n}: flag
on {rule}
  idle_{n}: {step} if woken_{n}
"""
IDLE_STEPS = [
    ("income", "add 1"),
    ("most_dice", "at most 2"),
    ("battle", "attack_roll = [6]"),
    ("clash", "from.armies += 1"),
    ("casualties", "land.armies += 1"),
    ("attack", "actor.reserve += 1"),
    ("capture", "attacker.reserve += 1"),
    ("place", "land.armies += 1"),
    ("turn_start", "current.reserve += 1"),
    ("round_end", "end_game(current)"),
]


class Cost(NamedTuple):
    seconds: float
    memory: int


def cost(*arguments):
    began = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"riskctl {' '.join(map(str, arguments))} failed.")
    return Cost(time.perf_counter() - began, usage.ru_maxrss)


def best(repeats, *commands):
    """The least time of each command."""
    rounds = [[cost(*command).seconds for command in commands] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def side_by_side(*commands):
    """The processor time of commands that run at once on one core, and so meet the same machine."""
    processes = [
        subprocess.Popen([*COMMAND, *map(str, each)], stdout=subprocess.DEVNULL) for each in commands
    ]
    for process in processes if hasattr(os, "sched_setaffinity") else ():
        os.sched_setaffinity(process.pid, {min(os.sched_getaffinity(0))})
    ends = [os.wait4(process.pid, 0) for process in processes]
    if any(status for _, status, _ in ends):
        sys.exit("A command failed.")
    return [usage.ru_utime + usage.ru_stime for _, _, usage in ends]


def odds(folder, games, repeats):
    (folder / "ten.game").write_text(TEN_LINES)
    start_up, small, large = best(
        3 * repeats, ["run", folder / "ten.game"], ["odds", 10, 10], ["odds", 100, 100]
    )
    print(f"odds 10 10:   {small / start_up:.2f} times a ten-line run ({start_up:.2f} s)")
    print(f"odds 100 100: {large / start_up:.2f} times a ten-line run")


def workers(folder, games, repeats):
    one, two = best(repeats, *(["simulate", "--games", games, "--workers", each] for each in (1, 2)))
    print(f"two workers:  {one / two:.2f} times the speed of one ({games / one:.0f} games a second)")


def memory(folder, games, repeats):
    few, many = (
        cost("simulate", "--games", each, "--workers", 1).memory for each in (games // 3, games // 3 * 10)
    )
    print(f"memory:       {many / few:.2f} times as much for {games // 3 * 10:,} games as for {games // 3:,}")


def idle(folder, games, repeats):
    packets = (IDLE_PACKET.format(n=n, rule=rule, step=step) for n, (rule, step) in enumerate(IDLE_STEPS))
    (folder / "idle.rules").write_text("\n".join(packets))
    plain = ["simulate", "--games", games, "--workers", 1]
    without, with_them = side_by_side(plain, [*plain, "--packets", "all", folder / "idle.rules"])
    print(f"idle packets: ten cost {with_them / without - 1:.1%}")


def shipped(folder, games, repeats):
    """Prints the tables of the manual. Envelopes go by their numbers, which spoils nothing."""

    def results(*flags):
        asked = [*COMMAND, "simulate", "--json", "--games", str(games // 3 * 10), *flags]
        return json.loads(subprocess.run(asked, stdout=subprocess.PIPE, check=True).stdout)

    def shown(estimate, style):
        if not estimate or estimate["low"] is None:
            return "too few"
        return "{value:{0}} ({low:{0}} to {high:{0}})".format(style, **estimate)

    print("| Seat | Wins |\n|---|---|")
    for seat, wins in enumerate(results()["wins"], 1):
        print(f"| {seat} | {shown(wins, '.1%')} |")
    print("\n| Envelope | Campaigns in which it opens | Mean game | Likeliest game |\n|---|---|---|---|")
    for number, each in enumerate(results("--campaign-length", "10")["packets"].values(), 1):
        likeliest = each["by_game"].index(max(each["by_game"])) + 1
        print(f"| {number} | {shown(each['opened'], '.1%')} | {shown(each['game'], '.2f')} | {likeliest} |")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (odds, workers, memory, idle, shipped)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--repeats", type=int, default=3)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(parts):
        parser.error(f"There is no part {unknown.pop()}.")
    with tempfile.TemporaryDirectory() as scratch:
        for name in asked.parts or parts:
            parts[name](Path(scratch), asked.games, asked.repeats)
