"""A move that comes from a player's own screen. It takes no default for anyone."""

from __future__ import annotations

from ...dsl.transcript import Line, Typed
from ..game.notation import read_move
from ..game.record import move_line
from ..machine.builtins import Forbidden
from ..machine.moves import Move
from ..machine.things import Thing
from .controls import own_options, question_for
from .seats import this_question
from .table import Table


def play(table: Table, player: Thing, line: Line) -> None:
    """An answer that comes before the rules have asked this player is kept until they do."""
    game = table.game
    move = _legal(table, player, read_move(game, line)._replace(player=player))
    table.resume()
    if game.question and player not in game.asked:
        answer = Typed(move_line(move)).line()
        assert answer
        table.seats.add_standing_answer(game, player, answer, this_question(game))
    else:
        table.make(move)


def _legal(table: Table, player: Thing, move: Move) -> Move:
    """The move in full. A refusal rests only on what the player sees."""
    game, question = table.game, question_for(table, player)
    try:
        with game.evaluating():
            for verb, context in question.answers if question else ():
                if verb.rule.name == move.verb:
                    arguments = verb.check(True, player, *context, *move.arguments)
                    return move._replace(arguments=arguments or ())
            return game.validate(move)[1]
    except Forbidden as refusal:
        for options in own_options(table, player):
            if options.rule.name == move.verb and options.hidden:
                raise options.refusal(move.arguments, refusal) from None
        raise
