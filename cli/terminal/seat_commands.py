"""Commands that save someone the typing: `auto`, `always` and `seat`."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl.errors import IllegalMove, InputError
from ...dsl.messages import Message
from ...dsl.transcript import Line, Word
from ...engine.game.game import Game
from ...engine.machine.things import Thing
from ...engine.table.seats import StandingAnswer, this_game
from ...engine.table.short_forms import read_named
from ...engine.views.redaction import redacted
from .terminal import Terminal

_PEOPLE = ("human", "person", "back")


def player_of(terminal: Terminal, line: Line, words: Sequence[Word] | None = None) -> Thing:
    """Who is named, or has signed, or else must move. Among bots, it is the only person."""
    game = terminal.game
    words = line.words if words is None else words
    if not words and line.signer:
        words = [line.signer]
    if words:
        player, *others = read_named(game, "player", words)
        if others or player not in game.players:
            raise InputError(Message("not_a_player", "Name one of those who play."), line.span)
        return player
    player = terminal.table.only_person or game.mover
    if player is None:
        raise IllegalMove(Message("player_not_named", "Say whom this is for."))
    return player


def auto(terminal: Terminal, line: Line) -> None:
    game, seats, keys = terminal.game, terminal.table.seats, [word.key for word in line.words]
    with terminal.table.changing():
        if keys == ["off"]:
            seats.stop_auto(game)
        elif keys == ["all"]:
            seats.start_auto(game, game.players)
        else:
            seats.start_auto(game, read_named(game, "player", line.words) or [player_of(terminal, line)])
        if game.mover and game.mover.id in seats.on_auto and seats.move(game) is None:
            terminal.screen.say(f"`auto` leaves this choice to {game.mover.name}.")


def seat(terminal: Terminal, line: Line) -> None:
    if len(line.words) < 2 or line.words[-1].key not in ("bot", *_PEOPLE):
        raise InputError(Message("usage", "Write it as `seat NAME bot` or `seat NAME human`."), line.span)
    player, is_bot = player_of(terminal, line, line.words[:-1]), line.words[-1].key == "bot"
    with terminal.table.changing():
        terminal.table.seats.set_bot(player, is_bot)
    terminal.screen.say(
        f"A bot now plays for {player.name}." if is_bot else f"{player.name} is played by a person."
    )


def always(terminal: Terminal, line: Line) -> None:
    game, seats, screen = terminal.game, terminal.table.seats, terminal.screen
    keys = [word.key for word in line.words]
    if not keys:
        given = [(player, each) for player in game.players for each in seats.standing_of(game, player)]
        for player, standing in given:
            screen.say(_described(game, player, standing))
        if not given:
            screen.say("Nobody has a standing answer. Give one as `NAME: always ANSWER`.")
        return
    player = player_of(terminal, line, ())
    with terminal.table.changing():
        if keys == ["off"]:
            seats.clear_standing_answers(player)
            reply = f"{player.name} is asked every question again."
        else:
            for_one_turn = keys[-2:] == ["this", "turn"] and len(keys) > 2
            verb, *words = line.words[:-2] if for_one_turn else line.words
            standing = seats.add_standing_answer(game, player, Line(verb, tuple(words)), for_one_turn)
            reply = _described(game, player, standing)
    screen.say(reply)


def _described(game: Game, player: Thing, standing: StandingAnswer) -> str:
    span = "game" if standing.during == this_game(game) else "turn"
    answer = redacted(game, standing.answer, attempt=True)
    return f"{player.name} answers `{answer}` for the rest of this {span}."
