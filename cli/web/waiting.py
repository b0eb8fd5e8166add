"""Whom a campaign waits for, and since when. From that follow notices, reminders and deadlines."""

import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from ...dsl.support.files import write_whole
from ...dsl.support.messages import Sentence
from ...dsl.support.text import listing
from ...engine.machine.things import Thing
from ...engine.table.seats import this_game, this_turn
from ...engine.table.table import Table
from ...engine.table.undo import last_own_move
from .notices import Notice

_REMINDER = 0.75  # The share of the deadline after which it comes.
_SECONDS_OF_A_BREAK = 600  # After a longer wait in the middle of a turn, its player is called back.


class Clock:
    """The seconds for which servers have run on this data folder. It stands still while none does."""

    def __init__(self, file: Path) -> None:
        self._file, self._offset = file, -time.monotonic()
        with suppress(OSError, ValueError):
            self.catch_up(int(file.read_bytes()) / 1000)

    @property
    def now(self) -> float:
        return time.monotonic() + self._offset

    def catch_up(self, moment: float) -> None:
        self._offset += max(moment - self.now, 0)

    def save(self) -> None:
        """If it is lost, players only gain time."""
        with suppress(OSError):
            write_whole(self._file, b"%d" % (1000 * self.now), durable=False, mode=0o600)


class Wait(BaseModel):
    """A player's present wait, or their last one. Its times are those of the `Clock`."""

    turn: str
    task: str  # When it changes, the player has done something, and their time starts again.
    since: float
    is_reminded: bool = False
    ended: float | None = None


class Waiting(BaseModel):
    waits: dict[str, Wait] = {}
    alarm: float | None = None  # When the campaign must be looked at again, even if nobody asks for it.

    def due(self, table: Table, id: str | None) -> float | None:
        wait, deadline = self.waits.get(id or ""), table.seats.pace.deadline
        return wait.since + deadline if wait and wait.ended is None and deadline else None

    def follow(self, table: Table, now: float) -> list[Notice]:
        """Call it after each change, and at the alarm. It has a bot move for a player who is late."""
        notices, mover = self._take_in(table, now), table.game.mover
        due = self.due(table, mover and mover.id)
        if due is not None and due <= now:
            table.move_for_the_late()
            return [*notices, *self.follow(table, now)]
        alarms, late = [0.0] if table.bot_must_move else [due] if due else [], list[Thing]()
        for player in table.game.players:
            if self.due(table, player.id) and not (wait := self.waits[player.id]).is_reminded:
                reminder = wait.since + _REMINDER * (table.seats.pace.deadline or 0)
                wait.is_reminded = reminder <= now
                late.append(player) if wait.is_reminded else alarms.append(reminder)
        self.alarm = min(alarms, default=None)
        text = Sentence(
            "{players}: time is nearly up. Then a bot moves for you.",
            players=listing([each.name for each in late]),
        )
        return [*notices, *_notice(late, text)]

    def _take_in(self, table: Table, now: float) -> list[Notice]:
        game, awaited, called = table.game, table.awaited(), list[Thing]()
        for id in self.waits.keys() - {player.id for player in awaited}:
            self.waits[id].ended = self.waits[id].ended or now
        for player in awaited:
            turn, task, old = _turn(table, player), _task(table, player), self.waits.get(player.id)
            if old is None or old.ended is not None:
                is_back = old and old.turn == turn and now - (old.ended or 0) < _SECONDS_OF_A_BREAK
                called += [] if is_back else [player]
            if old is None or old.ended is not None or old.task != task:
                self.waits[player.id] = Wait(turn=turn, task=task, since=now)
            self.waits[player.id].turn = turn
        if game.is_over and self.waits and table.seats.pace.name == "days":
            self.waits = {}
            text = Sentence("Game {number} is over. The host begins the next.", number=game["game_number"])
            return _notice([*game.players], text)
        names = listing([player.name for player in called])
        return _notice(called, Sentence("{players}: it is your turn.", players=names))


def _turn(table: Table, player: Thing) -> str:
    """A player is called once for each of these."""
    game, question = table.game, table.question_for(player)
    if not game["under_way"]:
        return f"{this_turn(game)} {len(game.record.entries)}"
    return f"{this_turn(game)} {question.verbs if question and player is not game['current'] else ''}"


def _task(table: Table, player: Thing) -> str:
    game, question, deadline = table.game, table.question_for(player), table.seats.pace.deadline
    verbs = question and question.verbs
    return (
        f"{deadline} {this_game(game)} {game.phase} {last_own_move(game, player)} {verbs}" if deadline else ""
    )


def _notice(players: list[Thing], text: Sentence) -> list[Notice]:
    return [Notice([player.id for player in players], text)] if players else []
