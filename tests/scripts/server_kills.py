"""Kills the server at random moments while moves are sent, and checks that none is lost or doubled.

python tests/scripts/server_kills.py [--kills N]
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from threading import Timer

import httpx

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from riskctl.engine.campaign import Campaign
from riskctl.engine.game.commands import move_line
from riskctl.engine.machine.moves import Move
from serving import Served, offered_move

FLAGS = ("--rules", "classic", "--players", "ana,bo,cy", "--seed", "1")


def saved_moves(path):
    """The actions and answers on the disk."""
    entries = Campaign.read(path).game.record.entries
    moves = (move for entry in entries for move in (entry.what, *entry.answers) if isinstance(move, Move))
    return [move_line(move, signed=True) for move in moves]


def play_until_killed(server, random, tried):
    """Gives the moves that were acknowledged, and the one that was on its way, with its revision."""
    acknowledged, in_flight, timer = [], None, Timer(random.uniform(0, 0.3), server.process.kill)
    try:
        while True:
            seat = server[server.watch.state["mover"]]
            state = seat.state
            line = offered_move(seat, state["moves"], random, tried)
            in_flight = f"{state['you']}: {line.replace(',', '')}", state["revision"]
            seat.move(line, revision=state["revision"]).raise_for_status()
            acknowledged, in_flight = [*acknowledged, in_flight[0]], None
            if len(acknowledged) == 1:
                timer.start()
    except httpx.TransportError:
        return acknowledged, in_flight


def survive(folder, kills, seed=0):
    """Gives the counts of acknowledged moves, and of moves that were saved but not acknowledged."""
    path, random, tried, counts = folder / "ours.toml", Random(seed), Counter(), Counter()
    server, before = Served("--campaign", path, *FLAGS), []
    links = server.printed
    try:
        for _ in range(kills):
            acknowledged, in_flight = play_until_killed(server, random, tried)
            server.stop(kill=True)
            now = saved_moves(path)
            assert now[: len(before)] == before
            # The table gives a forced answer by itself, so the disk may hold more answers than were sent.
            new = iter(now[len(before) :])
            assert all(line in new for line in acknowledged), (acknowledged, now[len(before) :])
            was_saved = bool(in_flight) and in_flight[0] in new

            server = Served("--campaign", path, *FLAGS, port=server.port)
            assert server.printed == links
            if was_saved:
                line, revision = in_flight
                assert server[line.partition(":")[0]].move(line, revision=revision).status_code == 409
            before = saved_moves(path)
            counts += Counter(acknowledged=len(acknowledged), unacknowledged=int(was_saved))
    finally:
        server.stop()
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as home:
        os.environ["RISKCTL_HOME"] = home
        counts = survive(Path(home), kills)
    print(f"{kills} kills. All {counts['acknowledged']} acknowledged moves were on the disk.")
    print(
        f"{counts['unacknowledged']} more were saved but not acknowledged, and were refused when sent again."
    )
