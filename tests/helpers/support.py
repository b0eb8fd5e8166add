"""What the tests share: running transcripts, running the command, and playing games by bot."""

import contextlib
import io
import shlex
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from riskctl.cli.main import main
from riskctl.dsl.sources import Bundle
from riskctl.dsl.support.errors import Source
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.checking.box_change_check import check_box_change
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.game import Game
from riskctl.engine.table.lobby import Setup
from riskctl.engine.transcript.runner import TranscriptRunner

ROOT = Path(__file__).parents[2]
# The command, for a test that needs a process of its own.
COMMAND = [sys.executable, "-c", "from riskctl.cli.main import main; main()"]
NAMES = ("alice", "bob", "carol", "dave", "erin", "frank")

# Alice is about to attack from Alaska; Bob holds all the rest with one army each.
AT_THE_BORDER = """
given territory owner=bob armies=1
given alaska owner=alice armies=6
start attack alice
"""


class Result(NamedTuple):
    status: int
    out: str
    err: str


def riskctl(*arguments, stdin=""):
    """Runs the command in this process."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    typed = io.TextIOWrapper(
        io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin), encoding="utf-8"
    )
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), mock.patch("sys.stdin", typed):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code or 0
    return Result(status, out.getvalue(), err.getvalue())


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def one_file(name, text):
    """A rule file that is never on the disk."""
    return Bundle(name, ((name, text),))


def transcript(*parts, folder=Path()):
    """Runs a transcript, and gives its game with any open question left open. A failure is raised."""
    runner = TranscriptRunner(folder, check_box_change=check_box_change)
    runner.run(Source("test.game", "\n".join(textwrap.dedent(part) for part in parts)))
    return runner.game if runner.is_playing else runner.under_way()


def setup_of(packets="", **flags):
    """A table's flags. `packets` are typed as in a shell."""
    return Setup(packets=shlex.split(packets), **flags)


def new_game(box, players=4, seed=0, **options):
    game = Game(box)
    game.seat(Seating(tuple(Seat(name) for name in NAMES[:players]), options, seed))
    game.begin()
    return game


def play_out(game, bot="default", seed=0, moves=100_000):
    """Lets one bot play every seat, to the end or for so many moves."""
    player = BOTS[bot](seed)
    for _ in range(moves):
        if game.is_over:
            break
        game.play(player.choose(game))
    return game
