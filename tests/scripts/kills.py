"""Kills `riskctl play` at random moments, and checks what the campaign holds after each.

PYTHONPATH=tests/helpers python tests/scripts/kills.py [ROUNDS] [SEED]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

from probes import whole_state
from riskctl.dsl.support.errors import Source
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.campaign import Campaign, lasting_state
from riskctl.engine.game.commands import move_line
from riskctl.engine.machine.moves import Move
from riskctl.engine.transcript.runner import TranscriptRunner
from support import COMMAND

HEADER = "players alice bob carol\noption points_to_win=8\nseed 3\n"
# A line that cannot be read changes nothing, and its error shows that the line before it is done with.
PROBE, ECHO = '"\n', "no closing quote"


class Step(NamedTuple):
    line: str
    game: int
    moves: int  # Of that game, with this one.
    state: object


def state_of(game):
    return (
        lasting_state.taken_from(game.world)
        if game.is_over or not game.record.is_seated
        else whole_state(game)
    )


def moves_made(game):
    return sum(isinstance(entry.what, Move) + len(entry.answers) for entry in game.record.entries)


class Script:
    """The campaign as it goes with no kill: as many of the bots' games as are asked for."""

    def __init__(self):
        self.runner, self.bot, self.steps = TranscriptRunner(), BOTS["default"](1), []
        self.runner.takes_defaults = False
        self.feed = lambda text: self.runner.run(Source("script", text))
        self.feed(HEADER)

    def upto(self, count):
        while len(self.steps) < count:
            if self.runner.has_game and self.runner.game.is_over:
                self.feed("next game")
            game = self.runner.under_way()
            move = self.bot.choose(game)
            game.play(move)
            self.steps.append(
                Step(move_line(move, signed=True), game["game_number"], moves_made(game), state_of(game))
            )
        return self.steps[:count]

    def place_of(self, campaign):
        """How many steps a campaign holds, having checked that it holds just those."""
        game, is_over = campaign.game, campaign.is_between_games
        number, moves = game["game_number"], moves_made(game)
        count = sum(
            step.game < number or (step.game == number and (is_over or step.moves <= moves))
            for step in self.steps
        )
        assert len(campaign.history) == number - (not is_over)
        if count and (moves or is_over):
            assert state_of(game) == self.steps[count - 1].state
        return count


def kill_once(path, script, done, luck):
    """Plays on from step `done`, and kills the table. Gives the steps acknowledged, and all that it said."""
    steps = script.upto(done + luck.randint(1, 60))[done:]
    text = "" if path.exists() else HEADER
    for step in steps:
        text += "next game\n" * (step.moves == 1 and step is not steps[0]) + f"{step.line}\n{PROBE}"
    script.upto(done + len(steps) + 5)  # At the end of its input, a question with one answer answers itself.
    awaited, said = luck.choice([0, len(steps), *(luck.randint(1, len(steps)) for _ in range(8))]), ""
    command = [*COMMAND, "play", "--campaign", path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes, encoding="utf-8", env=os.environ | {"PYTHONUTF8": "1"}) as table:
        table.stdin.write(text)
        table.stdin.flush()
        if awaited == len(steps):
            table.stdin.close()  # So that the kill may fall into the last save.
        while said.count(ECHO) < awaited:
            line = table.stdout.readline()
            assert line, said
            said += line
        time.sleep(luck.random() * (0.6 if not awaited else 0.03 if awaited == len(steps) else 0.003))
        table.kill()
        said += table.stdout.read()
    assert said.count("<stdin>:") == said.count(ECHO) or not said.endswith("\n"), said
    return done + said.count(ECHO), said


def kill_often(folder, rounds, seed=0):
    path, script, luck = folder / "ours.toml", Script(), Random(seed)
    tally, done, question = Counter(), 0, None
    for _ in range(rounds):
        acknowledged, said = kill_once(path, script, done, luck)
        if question and ECHO in said:
            greeting = said.splitlines()[1]
            assert greeting.startswith(f"{question.player.name}: "), said
            assert all(verb in greeting for verb in question.verbs), said
        tally["kills"] += 1
        if acknowledged or path.exists():
            campaign = Campaign.read(path)
            done, question = script.place_of(campaign), campaign.game.question
            assert done >= acknowledged, (
                f"{acknowledged} moves were acknowledged, and {done} are on the disk."
            )
            tally["in mid-question"] += question is not None
            tally["with a side log"] += campaign.disk.log.exists()
            tally["moves"], tally["games finished"] = done, len(campaign.history)
    return tally


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RISKCTL_HOME"] = scratch
        tally = kill_often(Path(scratch), *map(int, sys.argv[1:] or [200]))
    print(", ".join(f"{count} {what}" for what, count in tally.items()) + ". No move was lost.")
