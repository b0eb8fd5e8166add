"""Kills the server at random moments while ten campaigns are played. No move may be lost or doubled.

python tests/scripts/server_kills.py [--kills N]
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from threading import Event

import httpx

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from riskctl.engine.campaign import Campaign
from riskctl.engine.game.commands import move_line
from riskctl.engine.machine.moves import Move
from serving import InProcess, Served, offered_move

CAMPAIGNS = 10
PLAYERS = ("ana", "bo", "cy")


def saved_moves(path):
    """The actions and answers on the disk."""
    entries = Campaign.read(path).game.record.entries
    moves = (move for entry in entries for move in (entry.what, *entry.answers) if isinstance(move, Move))
    return [move_line(move, signed=True) for move in moves]


class Group:
    """The players of one campaign."""

    def __init__(self, path, seed):
        self.path, self.random, self.tried, self.saved = path, Random(seed), Counter(), []
        with InProcess(path, rules="classic", players=",".join(PLAYERS), seed=str(seed)) as table:
            self.keys = {id: table[id].key for id in PLAYERS}
        self.to_send_again = None

    def play_until_killed(self, server, has_moved):
        """Gives the moves that were acknowledged, and the one that was on its way, with its revision."""
        seats = {
            id: server.link(server.host.url.replace(server.host.key, key)) for id, key in self.keys.items()
        }
        acknowledged, in_flight = [], None
        try:
            if self.to_send_again:
                line, revision = self.to_send_again
                assert seats[line.partition(":")[0]].move(line, revision=revision).status_code == 409
            while True:
                state = seats["ana"].state
                seat = seats[state["mover"]]
                state = seat.state
                if not state["moves"]:  # The table has given an answer meanwhile.
                    continue
                line = offered_move(seat, state["moves"], self.random, self.tried)
                in_flight = f"{state['you']}: {line.replace(',', '')}", state["revision"]
                if (reply := seat.move(line, revision=state["revision"])).status_code != 409:
                    reply.raise_for_status()
                    acknowledged.append(in_flight[0])
                    has_moved.set()
                in_flight = None
        except httpx.TransportError:
            return acknowledged, in_flight
        finally:
            has_moved.set()

    def check(self, acknowledged, in_flight):
        before, self.saved = self.saved, saved_moves(self.path)
        assert self.saved[: len(before)] == before
        # The table gives a forced answer by itself, so the disk may hold more answers than were sent.
        new = iter(self.saved[len(before) :])
        assert all(line in new for line in acknowledged), (acknowledged, self.saved[len(before) :])
        self.to_send_again = in_flight if in_flight and in_flight[0] in new else None
        return Counter(acknowledged=len(acknowledged), unacknowledged=int(bool(self.to_send_again)))


def survive(folder, kills):
    """Gives the counts of acknowledged moves, and of moves that were saved but not acknowledged."""
    groups, counts = [Group(folder / f"{seed}.toml", seed) for seed in range(CAMPAIGNS)], Counter()
    for kill in range(kills):
        with ThreadPoolExecutor(CAMPAIGNS) as threads, Served() as server:
            have_moved = [Event() for _ in groups]
            results = threads.map(Group.play_until_killed, groups, [server] * CAMPAIGNS, have_moved)
            assert all(each.wait(60) for each in have_moved)
            time.sleep(Random(kill).uniform(0, 0.3))
            server.process.kill()
            results = list(results)
        for group, result in zip(groups, results, strict=True):
            counts += group.check(*result)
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
