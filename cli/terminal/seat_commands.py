"""Commands that spare someone the typing: `auto`, `always` and `seat`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...dsl.errors import IllegalMove, InputError, did_you_mean
from ...dsl.messages import Message
from ...dsl.transcript import Line, Word
from ...engine.game.notation import read_move
from ...engine.machine.things import Thing
from ...engine.table.seats import StandingAnswer, this_game, this_turn
from ...engine.table.short_forms import EXTREMES, in_full, read_named, spelt
from ...engine.views.redaction import redacted

if TYPE_CHECKING:
    from .loop import Table

_PEOPLE = ("human", "person", "back")


def player_of(table: Table, line: Line, words: Sequence[Word] | None = None) -> Thing:
    """Who is named, or has signed, or else must move. Among bots, it is the only person."""
    game = table.game
    words = (line.words if words is None else words) or [each for each in [line.signer] if each]
    if words:
        player, *others = read_named(game, "player", words)
        if others or player not in game.players:
            raise InputError(Message("not_a_player", "Name one of those who play."), line.span)
        return player
    people = table.seats.people(game)
    player = people[0] if len(people) == 1 else game.mover
    if player is None:
        raise IllegalMove(Message("player_not_named", "Say whom this is for."))
    return player


def auto(table: Table, line: Line) -> None:
    game, seats, words = table.game, table.seats, [word.key for word in line.words]
    if game["under_way"] or game.is_over:
        raise IllegalMove(
            Message("setup_is_over", "The set-up is over."),
            None,
            "`seat NAME bot` hands a whole game to a bot.",
        )
    if words == ["off"]:
        seats.on_auto.clear()
    elif words == ["all"]:
        seats.on_auto |= {player.id for player in game.players}
    else:
        players = read_named(game, "player", line.words) or [player_of(table, line)]
        seats.on_auto |= {player.id for player in players}
    if game.mover and game.mover.id in seats.on_auto and seats.move(game) is None:
        table.screen.say(f"`auto` leaves this choice to {game.mover.name}.")


def seat(table: Table, line: Line) -> None:
    seats = table.seats
    if len(line.words) < 2 or line.words[-1].key not in ("bot", *_PEOPLE):
        raise InputError(Message("usage", "Write it as `seat NAME bot` or `seat NAME human`."), line.span)
    player = player_of(table, line, line.words[:-1])
    if line.words[-1].key == "bot":
        seats.bots.add(player.id)
        table.screen.say(f"A bot now plays for {player.name}.")
    else:
        seats.bots.discard(player.id)
        table.screen.say(f"{player.name} is played by a person.")


def always(table: Table, line: Line) -> None:
    game, seats, screen = table.game, table.seats, table.screen
    keys = [word.key for word in line.words]
    if not keys:
        given = [(player, each) for player in game.players for each in seats.standing_of(game, player)]
        for player, standing in given:
            screen.say(_told(table, player, standing))
        if not given:
            screen.say("Nobody has a standing answer. Give one as `NAME: always ANSWER`.")
        return
    player = player_of(table, line, ())
    if keys == ["off"]:
        seats.standing = [each for each in seats.standing if each.player != player.id]
        screen.say(f"{player.name} is asked every question again.")
        return
    is_brief = keys[-2:] == ["this", "turn"] and len(keys) > 2
    verb, *words = line.words[:-2] if is_brief else line.words
    standing = StandingAnswer(
        player.id, _answer(table, verb, words), (this_turn if is_brief else this_game)(game)
    )
    seats.standing = [*(each for each in seats.standing if each != standing), standing]
    screen.say(_told(table, player, standing))


def _answer(table: Table, verb: Word, words: list[Word]) -> str:
    """The answer in full, once it is sure to be readable whenever it is needed."""
    game = table.game
    answers = list(dict.fromkeys(rule.name for rule in game.book.answers if not rule.repealed))
    begun = [name for name in answers if name == verb.key] or [n for n in answers if n.startswith(verb.key)]
    if len(begun) != 1:
        advice = did_you_mean(verb.key, answers, f"The answers are: {', '.join(answers) or 'none'}.")
        raise InputError(
            Message("unknown_answer", "`{name}` answers no question.", name=verb.text), verb.span, advice
        )
    verb = verb._replace(text=begun[0], sort="bare")
    sample = in_full(game, Line(verb, tuple(w._replace(text="1") if w.key in EXTREMES else w for w in words)))
    read_move(game, sample)
    return spelt(Line(verb, tuple(words)) if any(word.key in EXTREMES for word in words) else sample)


def _told(table: Table, player: Thing, standing: StandingAnswer) -> str:
    span = "game" if standing.during == this_game(table.game) else "turn"
    answer = redacted(table.game, standing.answer, attempt=True)
    return f"{player.name} answers `{answer}` for the rest of this {span}."
