"""Questions that need not stop the game: those that all may decline, and those that a run of rolls repeats.

Rules may ask several players at once. Where they ask one at a time, in a loop, the table puts the questions
together, and the record stays as the rules made it.
"""

from __future__ import annotations

from contextlib import suppress

from ...dsl import terms as t
from ...dsl.support.errors import RiskctlError
from ..game.game import Game
from ..machine.moves import Move, Question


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
        return game.questions
    found, entries, chance = [first], game.record.entries, game.chance
    count, answers, rolls, source = len(entries), len(entries[-1].answered), len(chance.log), chance.source
    chance.source = None  # Nobody should be asked for real dice that are then thrown away.
    try:
        with suppress(RiskctlError):
            while default := found[-1].default:
                game.play(default)
                question = game.question
                if not (question and question.verbs == first.verbs and len(chance.log) == rolls):
                    break
                if question.player in [each.player for each in found]:
                    break
                found.append(question)
        undone = game.take_back_last() if len(entries) == count else game.last_failed_move
        assert undone
        game.redo(undone, answers)
    finally:
        chance.source = source
    return found


def runs_on(game: Game, question: Question | None = None) -> bool:
    """Whether a question comes again in a run of rolls, to someone who took its default last time."""
    question = question or game.question
    if question is None or question.default is None:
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
