"""How long a move takes to reach the screens of 5 players and 50 watchers, and the server's memory.

python tests/benchmarks/web_table.py [--games N] [--watchers N]

The players send moves at random from what their pages are offered. It reads /proc, so it needs Linux.
"""

import argparse
import os
import re
import selectors
import socket
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from serving import Served, offered_move

PLAYERS = ("ana", "bo", "cy", "dee", "eli")
ROUNDS = 2


class Screens:
    """Open streams of events. They are read in this thread, so that the benchmark itself costs little."""

    def __init__(self, port, keys):
        self.selector = selectors.DefaultSelector()
        self.revisions, self.unread = {}, {}
        for key in keys:
            stream = socket.create_connection(("127.0.0.1", port))
            stream.sendall(f"GET /t/{key}/events HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            self.selector.register(stream, selectors.EVENT_READ)
            self.revisions[stream], self.unread[stream] = -1, b""

    def wait_for(self, revision):
        """Returns when every screen has a whole event of this revision."""
        while min(self.revisions.values()) < revision:
            ready = self.selector.select(60)
            assert ready, "A screen was never told."
            for stream in (key.fileobj for key, _ in ready):
                *events, self.unread[stream] = (self.unread[stream] + stream.recv(1 << 20)).split(b"\n\n")
                for found in filter(None, (re.search(rb'data: {"revision":(\d+)', each) for each in events)):
                    self.revisions[stream] = int(found[1])


def megabytes(process):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def play_a_game(server, screens, random):
    """Gives the milliseconds from sending each move until the last screen has it."""
    delays, tried, state = [], Counter(), server.watch.state
    while not state["over"]:
        seat = server[state["question"]["players"][0] if state["question"] else state["mover"]]
        state = seat.state
        line = offered_move(seat, state["moves"], random, tried)
        sent = time.perf_counter()
        state = seat.move(line, revision=state["revision"]).raise_for_status().json()
        screens.wait_for(state["revision"])
        delays.append(1000 * (time.perf_counter() - sent))
    return delays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--watchers", type=int, default=50)
    asked = parser.parse_args()
    flags = "--players", ",".join(PLAYERS), "--seed", "1", "--option", f"round_limit={ROUNDS}"
    with tempfile.TemporaryDirectory() as os.environ["RISKCTL_HOME"], Served(*flags) as server:
        keys = [*(server[player].key for player in PLAYERS), *[server.watch.key] * asked.watchers]
        screens, random, delays = Screens(server.port, keys), Random(1), []
        screens.wait_for(0)
        started = cpu_seconds(server.process)
        for number in range(1, asked.games + 1):
            delays += play_a_game(server, screens, random)
            print(f"After game {number}: {len(delays)} moves, {megabytes(server.process):.1f} MB", flush=True)
            server.host.send("next game")
        cpu = 1000 * (cpu_seconds(server.process) - started) / len(delays)
    centiles = statistics.quantiles(delays, n=100)
    print(
        f"To reach all {len(keys)} screens: median {centiles[49]:.0f} ms, 95% within {centiles[94]:.0f} ms."
    )
    print(f"The server's CPU time for a move, with the requests that prepare it: {cpu:.0f} ms.")


if __name__ == "__main__":
    main()
