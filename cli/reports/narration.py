"""A game in plain sentences."""

from collections.abc import Iterator

from ...dsl.support.text import listing
from ...engine.game.commands import move_line
from ...engine.game.game import Game
from ...engine.machine.chance import Rolled
from ...engine.machine.events import Ended, Entered, Event, Opened, Said
from ...engine.transcript.runner import TranscriptRunner
from ...engine.views.view import is_cooperative

_ROLLS_SHOWN = 4


class Narrator:
    """Tells each piece of a game's news once."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._record = game.record
        self._told = 0
        self._heading = ""
        game.runtime.narrating = game.runtime.watching = True

    def news(self) -> list[Event]:
        if self._record is not self.game.record:
            self._record, self._told = self.game.record, 0
        fresh = self.game.runtime.events[self._told :]
        self._told = len(self.game.runtime.events)
        return fresh

    def sentences(self) -> Iterator[str]:
        if self._record is not self.game.record and self.game["game_number"] > 1:
            yield f"Game {self.game['game_number']} begins."
        for news in self.news():
            sentence = told(self.game, news)
            if sentence and not (isinstance(news, Entered) and sentence == self._heading):
                yield sentence
            self._heading = sentence if isinstance(news, Entered) else self._heading


def told(game: Game, news: Event) -> str:
    match news:
        case Said():
            return news.for_viewer(game.runtime.viewer)
        case Entered(phase, player, round) if player and (
            rule := game.world.machine.program.phases.get(phase)
        ):
            when = {"setup": "Set-up", "turn": f"Round {round}", "ending": "After the game"}[rule.stage]
            return f"{when}, {phase}." if rule.stage == "setup" else f"{when}, {phase}: {player.name}."
        case Opened(name):
            packet = game.box.packets.get(name)
            story = packet.text.replace("\n\n", " ") if packet else ""
            return f"A packet opens: {packet.title}. {story}".strip() if packet else ""
        case Ended(None) if is_cooperative(game):
            return "The players lose together."
        case Ended():
            names = [each.name for each in game.value("winners")]
            verb = "win" if len(names) > 1 else "wins"
            return f"{listing(names)} {verb} the game." if names else "The game ends with no winner."
        case _:
            return ""


def what_led_here(runner: TranscriptRunner) -> list[str]:
    """The last rolls and who gave them, and the defaults taken: what a failed check often comes from."""
    record = runner.game.record
    rolls = [each for each in record.chance if isinstance(each, Rolled)][-_ROLLS_SHOWN:]
    notes = [f"Last rolls: {'; '.join(map(_roll, rolls))}."] if rolls else []
    if defaults := [each.move for each in runner.defaults if each.entry >= len(record.entries) - 2]:
        notes.append(f"Defaults taken: {'; '.join(move_line(move, signed=True) for move in defaults[-8:])}.")
    return notes


def _roll(roll: Rolled) -> str:
    parts = ((roll.values[: len(roll.queued)], "file"), (roll.values[len(roll.queued) :], "seed"))
    return ", ".join(f"{' '.join(map(str, values))} from the {origin}" for values, origin in parts if values)
