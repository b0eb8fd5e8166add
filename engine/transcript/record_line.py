"""`campaign record`: a game that was played on a real board, so that only its results are known."""

from __future__ import annotations

from ...dsl.support.errors import IllegalMove, InputError
from ...dsl.transcript import Line
from ...dsl.types import PLAYER
from ..game.flow import Stage
from ..game.game import Game
from ..game.notation import read_values
from ..game.record import written
from ..machine.linked_rules import Effect

RECORD = "campaign record"


def begin(game: Game, line: Line) -> None:
    """Takes the standings, and starts the set-up. After that, results are staged until `finish`."""
    if game.stage is not Stage.SEATED:
        raise IllegalMove("record_too_late", "`campaign record` comes before a game's first move.")
    standings = tuple(read_values(game.world, PLAYER, line.words[1:]))
    if len(standings) != len(game.players) or set(standings) != set(game.players):
        raise InputError("usage", "Name each player once, from the winner to the last.", at=line.span)

    def effect() -> Effect:
        flow = game.flow
        game.world.put(flow.root, "game__recorded_standings", standings)
        flow.move_to(Stage.PLAYING)
        yield from flow.settle(flow.beginning())

    game.play_unchecked(f"{RECORD} {', '.join(map(written, standings))}", effect)


def finish(game: Game) -> None:
    """Ends the game. Its ending phases follow as usual."""

    def effect() -> Effect:
        game.flow.move_to(Stage.PLAYING)
        game.runtime.end_game(game.flow.recorded_standings[0])
        yield from game.flow.settle()

    game.play_unchecked("finish", effect)


def awaits_results(game: Game) -> bool:
    return game.stage is Stage.STAGING and bool(game.flow.recorded_standings)
