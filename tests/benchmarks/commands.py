"""The processor time of each command, of the API's calls, of a web move and of an edit in an editor.

    python tests/benchmarks/commands.py [--against OTHER/bin] [--cold] [--only WORD ...] [--runs N]

Each is timed in game 2 of `legacy`, game 14 of `saga`, and game 2 on a map of 1,000 territories.
With `--against`, another installation of riskctl takes turns with this one.
With `--cold`, every command starts with an empty cache. It reads /proc, so it needs Linux.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, mkdtemp

PACKET = "packet toll\n  opens at once\non income: add 1 if count(held(p)) > 12\n"
PLAYERS = ["ana", "bo", "cy", "dee"]
# The box's rule set and map, and how many games come before the one that is timed.
BOXES = {"legacy": ("legacy", None, 1), "saga": ("saga", None, 13), "large map": ("legacy", "grid.map", 1)}
COMMANDS = [
    "run games.game",
    "play --campaign copy.toml",
    "campaign show copy.toml",
    "campaign export copy.toml",
    "campaign add copy.toml toll.rules",
    "check --rules {rules} toll.rules",
    "check --campaign copy.toml toll.rules",
    "wrap --rules {rules} toll.rules",
    "simulate --rules {rules} {map} --games {games} --campaign-length {length} --workers 1",
    "odds 10 10 --rules {rules} --packets all",
    "rules --campaign copy.toml",
    "draw copy.toml --output board.svg",
    "replay copy.toml",
    "translate toll.rules",
    "new fresh",
    "map info grid.map",
]


class Installation:
    """It works in a folder of its own, on files that it has made itself."""

    def __init__(self, programs, folder, box, is_cold):
        self.programs, self.folder, self.box, self.is_cold = programs, Path(mkdtemp(dir=folder)), box, is_cold
        self.command = [str(programs / "riskctl")]
        rules, map, earlier = BOXES[box]
        (self.folder / "toll.rules").write_text(PACKET)
        (self.folder / "grid.map").write_text(grid(1_000))
        lines = [f"rules {rules}", *([f"map {map}"] if map else []), f"players {' '.join(PLAYERS)}", "seed 1"]
        whole_game = "autoplay 1000\nautoplay 1000" if map else "autoplay 1000"
        lines += ["option round_limit=3"] if map else []
        (self.folder / "games.game").write_text(
            "\n".join([*lines, "\nnext game\n".join([whole_game] * earlier)])
        )
        self.run("run games.game --campaign campaign.toml")
        self.run("play --campaign campaign.toml", "autoplay 1000\nautoplay 5" if map else "autoplay 50")

    def prepare(self):
        os.chdir(self.folder)
        cache = mkdtemp(dir=self.folder) if self.is_cold else str(self.folder / "cache")
        os.environ.update(XDG_CACHE_HOME=cache, RISKCTL_HOME=str(self.folder / "home"))
        for path in (*self.folder.glob("fresh*"), *self.folder.glob("copy.toml*")):
            path.unlink()
        if Path("campaign.toml").exists():
            shutil.copy("campaign.toml", "copy.toml")

    def run(self, words, typed=""):
        """Its seconds and its peak memory in megabytes."""
        self.prepare()
        quiet = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        with subprocess.Popen([*self.command, *words.split()], stderr=subprocess.PIPE, **quiet) as process:
            process.stdin.write(typed.encode())
            process.stdin.close()
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, (words, errors.decode())
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def api(self):
        self.prepare()
        command = [self.programs / "python", Path(__file__), "--api", self.box]
        return {
            name: (seconds, None) for name, seconds in json.loads(subprocess.check_output(command)).items()
        }

    def web(self, moves=40):
        self.prepare()
        serving.COMMAND = self.command
        with serving.Served("--campaign", "copy.toml") as server:
            started, random, state = cpu_seconds(server.process), Random(1), server.watch.state
            for _ in range(moves):
                if state["over"]:
                    state = server.host.move("next game").raise_for_status().json()
                seat = server[state["question"]["players"][0] if state["question"] else state["mover"]]
                line = serving.offered_move(seat, seat.state["moves"], random, Counter())
                state = seat.move(line).raise_for_status().json()
            return {"a web move": ((cpu_seconds(server.process) - started) / moves, None)}

    def editor(self, edits=5):
        self.prepare()
        lsp_client.COMMAND, path = self.command, self.folder / "games.game"
        with lsp_client.Editor() as editor:
            editor.open(path, path.read_text())
            started = cpu_seconds(editor.process)
            for number in range(edits):
                editor.edit(path, f"{path.read_text()}\nexpect {number} < 0")
            return {"an edit of the last game": ((cpu_seconds(editor.process) - started) / edits, None)}


def time_api(box):
    """It runs in the installation that is timed. Each figure is the mean of the calls in 60 moves."""
    from riskctl.engine import DefaultBot, SearchBot, new_game

    seconds = defaultdict(list)

    def timed(name, function, *arguments, **options):
        started = time.process_time()
        result = function(*arguments, **options)
        seconds[f"API: {name}"].append(time.process_time() - started)
        return result

    rules, map, _ = BOXES[box]
    game, bot = timed("new_game", new_game, PLAYERS, seed=1, rules=rules, map=map), DefaultBot(1)
    while not game.view(None)["game"]["under_way"]:
        game.play(bot.choose(game))
    for number in range(60):
        timed("legal_moves", list, game.legal_moves())
        timed("view", game.view, game.mover)
        timed("copy", game.copy)
        timed("sample", game.sample, game.mover, number)
        timed("transcript", game.transcript)
        if number % 10 == 0:
            timed("SearchBot.choose", SearchBot(1).choose, game)
        move = timed("DefaultBot.choose", bot.choose, game)
        timed("play", game.play, move)
        timed("undo", game.undo)
        game.play(move)
    print(json.dumps({name: sum(each) / len(each) for name, each in seconds.items()}))


def measures(box):
    rules, map, _ = BOXES[box]
    holes = {"rules": rules, "map": f"--map {map}" if map else ""}
    holes |= {"games": 5 if map else 60 if box == "saga" else 150, "length": 15 if box == "saga" else 1}
    for command in COMMANDS:
        name = " ".join(command.format_map(defaultdict(str)).split()[:2])
        yield name, lambda each, name=name, command=command: {name: each.run(command.format(**holes))}
    yield from (("API", Installation.api), ("web", Installation.web), ("editor", Installation.editor))


def shown(seconds, megabytes):
    return f"{seconds * 1000:10,.1f} ms " + (f"{megabytes:4.0f} MB" if megabytes else " " * 7)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--cold", action="store_true")
    parser.add_argument("--only", nargs="*", default=[""])
    parser.add_argument("--boxes", nargs="*", choices=BOXES, default=BOXES)
    parser.add_argument("--runs", type=int, default=2, help="The quickest counts.")
    asked = parser.parse_args()
    programs = [Path(sys.executable).parent, *([asked.against.resolve()] if asked.against else [])]
    with TemporaryDirectory() as folder:
        for box in asked.boxes:
            print(box, flush=True)
            installations = [Installation(each, folder, box, asked.cold) for each in programs]
            for label, measure in measures(box):
                if any(word in label for word in asked.only):
                    runs = [[measure(each) for each in installations] for _ in range(asked.runs)]
                    for name in runs[0][0]:
                        best = [min(run[name] for run in each) for each in zip(*runs, strict=True)]
                        ratio = [f"{best[1][0] / best[0][0]:5.1f} times"] if best[1:] else []
                        print(f"  {name:26}", *(shown(*each) for each in best), *ratio, flush=True)


if sys.argv[1:2] == ["--api"]:
    time_api(sys.argv[2])
else:
    sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
    from large_maps import grid
    from web_table import cpu_seconds

    import lsp_client
    import serving

    main()
