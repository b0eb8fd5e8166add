"""Commands that save someone the typing: `auto`, `always` and `seat`."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl.support.errors import IllegalMove, InputError
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Line, Word
from ...engine.game.game import Game
from ...engine.machine.things import Thing
from ...engine.table.seats import FOR_GOOD, StandingAnswer, this_turn
from ...engine.table.short_forms import read_named
from ...engine.views.redaction import redacted
from .terminal import Terminal

_ALL = ("all", "everyone")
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
            raise InputError("not_a_player", "Name one of those who play.", at=line.span)
        return player
    player = terminal.table.only_person or game.mover
    if player is None:
        raise IllegalMove("player_not_named", "Say whom this is for.")
    return player


def auto(terminal: Terminal, line: Line) -> None:
    game, seats, keys = terminal.game, terminal.table.seats, [word.key for word in line.words]
    if keys in (["off"], ["all"]):
        players = game.players
    else:
        players = read_named(game, "player", line.words) or [player_of(terminal, line)]
    terminal.table.set_auto([each.id for each in players], is_on=keys != ["off"])
    if game.mover and game.mover.id in seats.on_auto and not (game.question or terminal.table.bot_must_move):
        terminal.screen.say(Sentence("`auto` leaves this choice to {player}.", player=game.mover.name))


def seat(terminal: Terminal, line: Line) -> None:
    if len(line.words) < 2 or line.words[-1].key not in ("bot", *_PEOPLE):
        raise InputError("usage", "Write it as `seat NAME bot` or `seat NAME human`.", at=line.span)
    player, is_bot = player_of(terminal, line, line.words[:-1]), line.words[-1].key == "bot"
    terminal.table.set_bot(player.id, is_bot)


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
    words, players = line.words, None
    is_signed_by_all = (
        line.signer and line.signer.key in _ALL and not game.world.by_name("player", line.signer.text)
    )
    for_one_turn = False
    for _ in range(2):  # The two endings may come in either order.
        if _ends_with(words, "this", "turn"):
            words, for_one_turn = words[:-2], True
        if any(_ends_with(words, "for", each) for each in _ALL):
            words, players = words[:-2], seats.people(game)
    players = players or (seats.people(game) if is_signed_by_all else [player_of(terminal, line, ())])
    replies: list[str] = []
    with terminal.table.changing():
        for player in players:
            if [word.key for word in words] == ["off"]:
                seats.clear_standing_answers(player)
                replies.append(Sentence("{player} is asked every question again.", player=player.name))
            else:
                answer = Line(words[0], words[1:])
                standing = seats.add_standing_answer(
                    game, player, answer, this_turn(game) if for_one_turn else FOR_GOOD
                )
                replies.append(_described(game, player, standing))
    for reply in replies:
        screen.say(reply)


def _ends_with(words: Sequence[Word], *ending: str) -> bool:
    return len(words) > len(ending) and tuple(word.key for word in words[-len(ending) :]) == ending


def _described(game: Game, player: Thing, standing: StandingAnswer) -> str:
    facts = {"player": player.name, "answer": redacted(game, standing.answer, attempt=True)}
    if standing.during == FOR_GOOD:
        return Sentence("{player} answers `{answer}` from now on.", **facts)
    return Sentence("{player} answers `{answer}` for the rest of this turn.", **facts)
