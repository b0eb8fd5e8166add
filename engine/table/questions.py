"""How a table puts the rules' questions to people, so that few of them stop the game.

Rules may ask several players at once. Where they ask one at a time, in a loop, the table puts the questions
together, and the record stays as the rules made it.
"""

from contextlib import suppress

from ...dsl import terms as t
from ...dsl.support.errors import RiskctlError
from ..game.game import Game
from ..game.rehearsal import rehearsal
from ..machine.builtins import Forbidden
from ..machine.moves import Move, Question
from ..views.move_options import OwnOptions

_SECONDS_TO_SPEAK_UP = 2.0
_SECONDS_FOR_A_ROLL = 0.8


def is_optional(question: Question) -> bool:
    """Whether its default is a plain "no" that can be said aloud, beside other answers."""
    is_a_plain_no = question.default is not None and not question.default.arguments
    return is_a_plain_no and len(question.answers) > 1 and not question.is_secret


def asked_aloud(asked: list[Question]) -> list[Question]:
    """Those that one shared screen can put to everyone. Any other question goes to one person at a time."""
    return asked if asked and is_optional(asked[0]) else asked[:1]


def questions_ahead(game: Game) -> list[Question]:
    """The open question as it will be put to each player, if all of them decline.

    It finds them by trying the defaults, and then puts the game back as it was.
    """
    first = game.question
    assert first
    if len(game.questions) > 1 or not is_optional(first):
        return [*game.questions]
    found, rolls = [first], len(game.chance.log)
    with rehearsal(game), suppress(RiskctlError):
        while default := found[-1].default:
            game.play(default)
            question = game.question
            is_the_same = question and question.verbs == first.verbs and len(game.chance.log) == rolls
            if not (question and is_the_same) or question.player in [each.player for each in found]:
                break
            found.append(question)
    return found


def own_move(game: Game, move: Move, question: Question | None) -> Move:
    """A player's move in full, or their answer to `question`. A refusal rests only on what they see."""
    assert move.player
    viewer, game.runtime.viewer = game.runtime.viewer, move.player
    try:
        with game.evaluating():
            for verb, context in question.answers if question else ():
                if verb.rule.name == move.verb:
                    return move._replace(
                        arguments=verb.check(True, move.player, *context, *move.arguments) or ()
                    )
            return game.validate(move)[1]
    except Forbidden as refusal:
        for options in OwnOptions.of(game, move.player, question):
            if options.rule.name == move.verb and options.hidden:
                raise options.refusal(move.arguments, refusal) from None
        raise
    finally:
        game.runtime.viewer = viewer


def this_roll(game: Game) -> object:
    """It stays the same while one question goes round."""
    return len(game.record.entries), len(game.chance.log), game.question and game.question.verbs


def seconds_to_answer(game: Game, question: Question) -> float | None:
    """How long a run of rolls waits at a question before it takes the default again. None for any other."""
    if not _runs_on(game, question):
        return None
    return _SECONDS_TO_SPEAK_UP if is_optional(question) else _SECONDS_FOR_A_ROLL


def _runs_on(game: Game, question: Question) -> bool:
    if question.default is None:
        return False
    entry = game.record.entries[-1]
    if not (isinstance(entry.what, Move) and _repeats_the_contest(game, entry.what)):
        return False
    earlier = [
        each for each in entry.answers if each.player is question.player and each.verb in question.verbs
    ]
    return earlier[-1:] == [question.default]


def _repeats_the_contest(game: Game, move: Move) -> bool:
    rule, contest = game.book.rules.get(move.verb), game.book.roles.get("contest")
    loops = [part for part in rule.parts if isinstance(part, t.While)] if rule else []
    return any(isinstance(part, t.Run) and part.rule is contest for part in t.walk(loops))
