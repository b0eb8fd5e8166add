"""Commands that steer the table: `undo` with its `log`, and `auto`, `always` and `seat`."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from ...dsl.support.errors import IllegalMove, InputError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import listing, printable
from ...dsl.transcript import Line, Word
from ...engine.bots.by_name import LEVELS
from ...engine.game.game import Game
from ...engine.machine.chance import Rolled
from ...engine.machine.things import Thing
from ...engine.table import undo as undoing
from ...engine.table.seats import FOR_GOOD, StandingAnswer, this_turn
from ...engine.table.short_forms import read_named
from ...engine.views.redaction import redacted
from ..locale.language import current
from .screen import worded
from .terminal import Terminal

_RECENT = 20
_MOST_DETAILS = 6


def log(terminal: Terminal, line: Line) -> None:
    screen, keys = terminal.screen, [word.key for word in line.words]
    most = _RECENT if screen.is_live and not keys else None
    if keys and keys != ["all"]:
        most = line.words[0].number
        if most is None or most < 0 or len(keys) > 1:
            raise InputError(
                "usage", "Write `log`, `log all`, or `log 50` for the last 50 moves.", at=line.span
            )
    if not undoing.move_log(terminal.game, 1):
        screen.say("No move has been made in this game.")
    for move in undoing.move_log(terminal.game, most):
        screen.show(
            Text.assemble(
                (f"{move.number:4}  ", "dim"),
                printable(current().move(move.line)),
                worded(_details(move), "dim"),
            )
        )


def _details(move: undoing.LoggedMove) -> str:
    details = [*map(current().move, dict.fromkeys(move.answers))][:_MOST_DETAILS]
    if move.rolls:
        rolls = " / ".join(" ".join(map(str, roll)) for roll in move.rolls[:_MOST_DETAILS])
        details.append(
            current().move(f"dice {rolls} ..." if len(move.rolls) > _MOST_DETAILS else f"dice {rolls}")
        )
    return f"  ({'; '.join(details)})" if details else ""


def undo(terminal: Terminal, line: Line) -> None:
    words = [word for word in line.words if word.key != "to"]
    if words and (words[0].number is None or len(words) > 1):
        raise InputError(
            "usage", "Write `undo`, or `undo 12` to go back to just after move 12 of the `log`.", at=line.span
        )
    plan = undoing.plan_undo(terminal.game, terminal.table.seats, words[0].number if words else None)
    what = Sentence("move {number} (`{move}`)", number=plan.first.number, move=plan.first.line)
    if plan.moves > 1:
        what = Sentence("{move} and the {count} after it", move=what, count=plan.moves - 1)
    if plan.chance:
        sorts = listing(
            [Sentence("a roll") if sort is Rolled else Sentence("a draw") for sort in plan.chance]
        )
        if terminal.table.real_dice and Rolled in plan.chance:
            template = "This goes back past {chance}. You type the dice again. Take back {moves}?"
        else:
            template = (
                "This goes back past {chance}. The same move will meet the same chance. Take back {moves}?"
            )
        if not terminal.keyboard.confirm(Sentence(template, chance=sorts, moves=what)):
            terminal.screen.say("Nothing is taken back.")
            return
    terminal.call(partial(terminal.table.take_back, plan))
    terminal.say_position()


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
    if game.mover and game.mover.id in seats.auto and not (game.question or terminal.table.bot_must_move):
        terminal.screen.say(Sentence("`auto` leaves this choice to {player}.", player=game.mover.name))


def seat(terminal: Terminal, line: Line) -> None:
    if len(line.words) < 2 or line.words[-1].key not in ("bot", *LEVELS, *_PEOPLE):
        raise InputError("usage", "Write it as `seat NAME bot` or `seat NAME human`.", at=line.span)
    player, word = player_of(terminal, line, line.words[:-1]), line.words[-1].key
    terminal.table.set_bot(player.id, word not in _PEOPLE, word if word in LEVELS else None)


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
