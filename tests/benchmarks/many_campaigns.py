"""One server with 500 campaigns on its disk, and 50 of them in play.

python tests/benchmarks/many_campaigns.py [--seconds N] [--pause SECONDS]

Each is game 1 of `saga`, some way in, at a pace of days with a deadline. It needs Linux.
"""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import islice
from random import Random

from web_table import Screens, Served, cpu_seconds, megabytes

from riskctl.cli.web import links
from riskctl.cli.web.session import IDLE_SECONDS
from riskctl.dsl.transcript import Typed
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.campaign import Campaign, new_campaign_path
from riskctl.engine.game.commands import move_line
from riskctl.engine.table.lobby import Setup
from riskctl.engine.table.table import Table

ON_DISK, IN_PLAY, DIFFERENT = 500, 50, 10
PLAYERS = ("ana", "bo", "cy", "dee")
MOVES_SO_FAR = 80


def played(table, seed):
    """Makes the `default` bot's moves, and gives each with its player."""
    bot = DefaultBot(str(seed))
    while not table.game.is_over:
        id, line = table.game.mover.id, move_line(bot.choose(table.game))
        table.play(id, Typed(line).line())
        table.settle()
        yield id, line


def fill_the_disk():
    """Gives each campaign's keys, and the moves that are to come. They are known, since it has a seed."""
    for seed in range(DIFFERENT):
        paths = [new_campaign_path(f"night {seed} {copy}") for copy in range(ON_DISK // DIFFERENT + 1)]
        with Campaign.open(paths[0], create_if_missing=True) as campaign:
            setup = Setup("saga", players=" ".join(PLAYERS), seed=str(seed), pace="days", deadline="24h")
            table = Table(campaign, setup)
            table.open()
            table.settle()
            moves = played(table, seed)
            list(islice(moves, MOVES_SO_FAR))
            campaign.save()
            for path in paths[1:]:
                shutil.copy(paths[0], path)
            to_come = list(moves)
        paths[0].unlink()
        for path in paths[1:]:
            own = links.Links(path)
            own.add([links.HOST, links.WATCH, *(links.Link("seat", id) for id in PLAYERS)])
            yield {id: own.key(links.Link("seat", id)) for id in PLAYERS}, to_come


def ask(port, path, body=None):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST" if body else "GET", path, body and json.dumps(body))
    reply = connection.getresponse()
    assert reply.status == 200, reply.read()
    return json.loads(reply.read())


def play(screens, port, keys, moves, until, pause):
    """Gives the milliseconds from sending each move until all four screens have it."""
    random, delays, revision = Random(keys["ana"]), [], max(screens.revisions.values())
    for id, line in moves:
        time.sleep(random.uniform(0, 2 * pause))
        if (sent := time.perf_counter()) > until:
            break
        revision = ask(port, f"/t/{keys[id]}/move", {"line": line, "revision": revision})["revision"]
        screens.wait_for(revision)
        delays.append(1000 * (time.perf_counter() - sent))
    return delays


def time_to_answer(port, keys):
    asked = time.perf_counter()
    ask(port, f"/t/{keys['ana']}/state")
    return time.perf_counter() - asked


def measure(server, campaigns, seconds, pause):
    port, process = server.port, server.process
    print(f"At the start: {megabytes(process):.0f} MB.")
    print(f"The first campaign answers in {time_to_answer(port, campaigns[-1][0]):.2f} s.")
    groups = [(Screens(port, keys.values()), port, keys, moves) for keys, moves in campaigns[:IN_PLAY]]
    for screens, *_ in groups:
        screens.wait_for(0)
    until, started, answers = time.perf_counter() + seconds, cpu_seconds(process), []
    with ThreadPoolExecutor(IN_PLAY) as threads:
        results = [threads.submit(play, *group, until, pause) for group in groups]
        for keys, _ in campaigns[IN_PLAY : IN_PLAY + 10]:
            time.sleep(seconds / 12)
            answers.append(time_to_answer(port, keys))
        delays = [delay for each in results for delay in each.result()]
    centiles, cpu = statistics.quantiles(delays, n=100), cpu_seconds(process) - started
    print(f"{len(delays)} moves: median {centiles[49]:.0f} ms, 95% within {centiles[94]:.0f} ms.")
    print(f"The server's CPU time for a move: {1000 * cpu / len(delays):.0f} ms.")
    print(f"Meanwhile, a dropped campaign answers in {max(answers):.2f} s at most.")
    print(f"In play: {megabytes(process):.0f} MB.")
    for stream in (stream for screens, *_ in groups for stream in screens.revisions):
        stream.close()
    time.sleep(IDLE_SECONDS + 10)
    print(f"Idle again: {megabytes(process):.0f} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pause", type=float, default=3, help="The mean time between a campaign's moves.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["RISKCTL_HOME"]:
        campaigns = Random(1).sample(list(fill_the_disk()), ON_DISK)
        with Served() as server:
            measure(server, campaigns, asked.seconds, asked.pause)
