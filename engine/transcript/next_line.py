"""The `next` lines, which skip the rest of a phase, a turn, a round or a game."""

from __future__ import annotations

from collections.abc import Callable

from ...dsl.support.errors import IllegalMove, InputError, did_you_mean
from ...dsl.support.messages import Message
from ...dsl.transcript import Line
from ..bots.autoplay import Clock
from ..bots.bots import DefaultBot
from ..game.flow import Stage
from ..game.game import Game
from ..game.notation import read_thing
from ..game.record import written
from ..machine.linked_rules import Effect
from ..machine.things import Thing

NEXT_WORDS = ("phase", "turn", "round", "winner", "game")
MOST_GAMES = 100  # That one line skips.


def is_next_game(line: Line) -> bool:
    return line.verb.key == "next" and bool(line.words) and line.words[0].key == "game"


def read_next(line: Line) -> str:
    """The word after `next`, once the line is known to have the right form."""
    keys = [word.key for word in line.words]
    match keys:
        case ["phase" | "turn" | "round" | "game"] | ["winner", _, *_]:
            return keys[0]
        case ["game", _] if line.words[1].number is not None:
            return keys[0]
        case _:
            message = Message(
                "usage",
                "After `next`, write `phase`, `turn`, `round`, `winner PLAYER`, `game` or `game N`.",
            )
            if keys and keys[0] not in NEXT_WORDS:
                raise InputError.saying(message, line.words[0].span, did_you_mean(keys[0], NEXT_WORDS))
            raise InputError.saying(message, line.span)


def game_number(line: Line, least: int) -> int:
    """The N of `next game N`."""
    word = line.words[1]
    number = word.number or 0
    if number < least:
        raise IllegalMove(
            "game_is_past", "The next game is game {least}, or a later one.", least=least, at=word.span
        )
    if number > least + MOST_GAMES:
        raise InputError(
            "too_many_games", "One line skips at most {limit} games.", limit=MOST_GAMES, at=word.span
        )
    return number


def skip(game: Game, what: str) -> None:
    """Ends the `phase`, `turn` or `round` now, as one move. All its events run."""
    if game.is_over or (game.stage is Stage.ENDED and what != "phase"):
        raise _already_ended()
    if _is_in_setup(game) and not game.question and not (what == "phase" and game.flow.recorded_standings):
        advice = "Skip it with `given` and `start`, or let bots play it with `autoplay`."
        raise IllegalMove("setup_not_over", "The set-up is not over.", advice=advice)

    def effect() -> Effect:
        round = game["round"]
        while True:
            if what == "phase":
                game.runtime.end_phase()
            else:
                game.runtime.end_turn()
            yield from game.flow.settle()
            if what != "round" or game["round"] != round or game.stage is not Stage.PLAYING:
                return

    game.play_unchecked(f"next {what}", effect)


def declare_winner(game: Game, line: Line) -> None:
    """`next winner PLAYER`."""
    is_draw = [word.key for word in line.words[1:]] == ["none"]
    winner = None if is_draw else read_thing(game.world, "player", line.words[1:])
    if _is_in_setup(game):
        _finish_setup(game)
    _end_game(game, winner)


def skip_game(game: Game) -> None:
    """Brings a game to `over`. The first seat still in it wins, and its ending phases are skipped."""
    _finish_setup(game)
    if game.stage is Stage.PLAYING:
        _end_game(game, next(iter(game.value("contenders")), None))
    _play_while(game, lambda: not game.is_over)


def _finish_setup(game: Game) -> None:
    """The rules of a game's end may count on what its set-up does, so bots play it."""
    _play_while(game, lambda: game.question is not None or _is_in_setup(game))


def _is_in_setup(game: Game) -> bool:
    return game.stage in (Stage.SEATED, Stage.PLAYING) and not game["under_way"]


def _play_while(game: Game, condition: Callable[[], bool]) -> None:
    bot, clock = DefaultBot(game.record.seating.seed), Clock(game)
    while condition():
        if game.question:
            game.play(game.question.default or bot.choose(game))
        elif game.stage is Stage.SEATED:
            game.begin()
        elif game.stage is Stage.ENDED:
            skip(game, "phase")
        else:
            game.play(bot.choose(game))
        clock.tick()


def _end_game(game: Game, winner: Thing | None) -> None:
    if game.stage is not Stage.PLAYING:
        raise _already_ended()

    def effect() -> Effect:
        game.runtime.end_game(winner)
        yield from game.flow.settle()

    game.play_unchecked(f"next winner {written(winner)}", effect)


def _already_ended() -> IllegalMove:
    return IllegalMove("game_over", "The game has already ended.")
