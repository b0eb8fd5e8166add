"""What a table does with a line that the host types: a move for any player, or a statement."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl.support.errors import ExpectationFailed, IllegalMove, InputError, nearest
from ...dsl.support.messages import Sentence
from ...dsl.transcript import HEADER_WORDS, Line, Typed, spell
from ..game.flow import Stage
from ..game.formulas import evaluate
from ..game.game import Game
from ..game.notation import read_move, verbs
from ..game.record import move_line
from ..transcript.asked_and_said import Told, read_check
from ..transcript.next_line import is_next_game, read_next
from ..views import redaction
from ..views.secret_moves import secrets_of
from .next_move import default_line
from .poll import asked_aloud
from .seats import forced_answer, this_question
from .short_forms import EXTREMES, in_full
from .table import Table

CHECKS = ("expect", "refuse", "print", "why")
_CHANCE = ("dice", "draw")
_STAGING = ("given", "start", "open")


def send(table: Table, line: Line, other_words: Sequence[str] = (), revision: int | None = None) -> None:
    """Does any line of a transcript. `other_words` are the screen's own commands, for "did you mean"."""
    with table.changing(revision):
        word = line.verb.key
        # These two come before the box is loaded, so they must not look at the game.
        if word == "campaign" and line.words and line.words[0].key == "source":
            table.runner.feed(line)
        elif is_header(line) and not table.is_playing:
            table.lobby.add(line)
        elif word in CHECKS and table.runner.is_statement(line):
            prepare_for_query(table, line)
            _check(table, line)
        else:
            table.resume()
            if word in _CHANCE and not line.signer:
                line.require_words()
                _queue_chance(table, line)
            elif table.runner.is_statement(line):
                _statement(table, line)
            else:
                _move(table, line, [*other_words, *table.runner.statements])


def decline(table: Table) -> None:
    """Takes the open question's default for everyone who is asked it now."""
    with table.changing():
        first, *others = asked_aloud(table.asked())
        for question in others:
            if question.default and (answer := Typed(question.default.verb).line()):
                table.seats.add_standing_answer(
                    table.game, question.player, answer, this_question(table.game)
                )
        if first.default:
            table.make(first.default)


def is_header(line: Line) -> bool:
    return line.verb.key in HEADER_WORDS and bool(line.words) and not line.signer


def prepare_for_query(table: Table, line: Line, needs_a_game: bool = True) -> None:
    """Call it before a line that only looks, such as `expect` or `hint`.

    People find the game as it stands. A script finds it where a transcript's next line would.
    """
    with table.changing():
        is_wanted = table.is_playing or table.lobby.wants_a_game
        if not table.options.lines_are_scripted:
            if needs_a_game and not is_wanted:
                advice = Sentence("Say who plays, and the next game begins.")
                raise IllegalMove("no_game", "No game is on the table.", advice=advice)
            if is_wanted and not table.is_playing:
                table.begin()
            return
        if needs_a_game or (is_wanted and not table.is_playing):
            table.begin()
        if not is_wanted and table.is_playing:
            table.begun_for_a_query = table.revision
        if line.verb.key in CHECKS:
            _take_defaults(table, line)
        else:
            table.advance(forced_answers=True)


def finish_script(table: Table) -> None:
    """Does what is left when a script's lines have run out."""
    with table.changing():
        if table.begun_for_a_query == table.revision:
            table.take_back(0)
            return
        if not table.is_playing and table.lobby.wants_a_game:
            table.begin()
        table.advance(forced_answers=True)


def _take_defaults(table: Table, line: Line, forced_answers: bool = False) -> None:
    """As in a transcript, a line that is not the answer lets a question take its default."""
    game = table.game
    while table.is_playing and (question := game.question):
        move = table.runner.default_before(line)
        if move is None and forced_answers and not table.runner.answers(line):
            move = forced_answer(game)
        # An answer that comes too late must not cost the next player their turn to answer.
        is_late = line.verb.key not in question.verbs and any(
            given.verb == line.verb.key for given in game.record.entries[-1].answers
        )
        if move is None or (is_late and not table.options.lines_are_scripted):
            return
        if not (table.real_dice and table.real_dice.needed):
            template = "{player}: {answer} (the default)"
            table.feed.add(
                "default", Sentence(template, player=question.player.name, answer=default_line(game))
            )
        table.make(move)
        if line.verb.key in _STAGING:
            table.advance()
        else:
            table.begin()


# Moves


def _move(table: Table, line: Line, other_words: Sequence[str]) -> None:
    game = table.game
    if not table.is_verb(line.verb.key) and not _may_be_a_new_move(table, line, other_words):
        # A misspelt line must fail here, before it takes a default.
        read_move(game, line._replace(signer=None), other_words)
    table.begin()
    if game.stage is Stage.STAGING:
        table.runner.under_way()
    asked = asked_aloud(table.asked())
    if len(asked) > 1 and not line.signer and line.verb.key in asked[0].verbs:
        if asked[0].default and line.verb.key == asked[0].default.verb:
            return decline(table)
        raise InputError(
            "answer_needs_a_name",
            "Say who answers, as in `{player}: {verb}`.",
            player=spell(asked[-1].player.name),
            verb=line.verb.key,
            at=line.span,
        )
    if game.question and not table.options.lines_are_scripted:
        _refuse_early(table, line, other_words)
    _take_defaults(table, line, forced_answers=True)
    line = in_full(game, line, other_words)
    try:
        move = table.validate(line, other_words)
    except IllegalMove:
        if not (answer := _answer_already_given(game, line)):
            raise
        return table.feed.add("aside", Sentence("`{answer}` has already been answered.", answer=answer))
    table.make(move)
    return None


def _refuse_early(table: Table, line: Line, other_words: Sequence[str]) -> None:
    """A line that is sure to fail must not make others take their defaults first."""
    game, first = table.game, table.game.question
    assert first
    if any(word.key in EXTREMES for word in line.words):  # What `max` means may depend on those defaults.
        return
    move = read_move(game, line, other_words)
    if move.verb in first.verbs and len(asked := asked_aloud(table.asked())) > 1:
        game.question = next((each for each in asked if each.player is move.player), first)
        try:
            table.validate(line, other_words)
        finally:
            game.question = first


def _may_be_a_new_move(table: Table, line: Line, other_words: Sequence[str]) -> bool:
    """A script may use a move that a packet is about to bring."""
    return (
        table.options.lines_are_scripted
        and nearest(line.verb.key, [*verbs(table.game), *other_words]) is None
        and (not table.is_playing or bool(table.game.question))
    )


def _answer_already_given(game: Game, line: Line) -> str:
    """The answer that the table has given for a player, if this line only repeats it."""
    verb, arguments, player = read_move(game, line)
    if verb in secrets_of(game.book).sealed or (game.question and verb in game.question.verbs):
        return ""
    for given in game.record.entries[-1].answers:
        is_same = verb == given.verb and arguments == given.arguments[: len(arguments)]
        if is_same and player in (None, given.player):
            return move_line(given)
    return ""


# Statements


def _statement(table: Table, line: Line) -> None:
    word = line.verb.key
    is_between_games = not table.is_playing and not table.lobby.knows_who_plays
    if word == "next" and _is_next_already(table, line):
        return
    if word in _STAGING or (word == "campaign" and not is_between_games):
        table.seat()
    elif word not in ("campaign", *HEADER_WORDS):
        table.begin()
    if word not in ("campaign", *HEADER_WORDS):
        _take_defaults(table, line, forced_answers=True)
    if is_next_game(line) and table.has_undone_chance:
        table.game.chance.drop_queues()
    if word == "autoplay" or (word == "next" and line.words[1:]):
        _autoplay(table, line)
    else:
        table.runner.feed(line)
    if word == "finish":
        table.feed.add(
            "notice",
            Sentence("The game ends after round {round}. `undo` takes that back.", round=table.game["round"]),
        )
    elif word == "correct":
        change = redaction.redacted(table.game, str(table.game.record.entries[-1].what)).removeprefix(
            "correct "
        )
        table.feed.add("notice", Sentence("Corrected: {change}. `undo` takes that back.", change=change))


def _is_next_already(table: Table, line: Line) -> bool:
    """Whether a `next` line asks for the game that the table is about to seat."""
    if table.is_playing or (line.words and read_next(line) != "game"):
        return False
    return table.runner.games_to_skip(line) == 0 if line.words[1:] else not table.lobby.knows_who_plays


def _autoplay(table: Table, line: Line) -> None:
    """Bots make all of these moves, so they roll their own dice."""
    table.game.chance.source = None
    try:
        table.runner.feed(line)
    finally:
        table.game.chance.source = table.real_dice


def _check(table: Table, line: Line) -> None:
    while not _depends_on_a_secret(table.game, line):
        try:
            return table.runner.feed(line)
        except ExpectationFailed:
            # A script may count on a question having answered itself.
            may_wait = table.options.lines_are_scripted and line.verb.key == "expect"
            if (
                not may_wait
                or table.runner.takes_no_default(line)
                or (answer := forced_answer(table.game)) is None
            ):
                raise
            table.make(answer)
            _take_defaults(table, line)
    template = "This `{check}` rests on a secret, so the table does not check it."
    return table.feed.add("aside", Sentence(template, check=line.verb.key))


def _depends_on_a_secret(game: Game, line: Line) -> bool:
    if line.verb.key == "refuse":
        return bool(line.words) and redaction.rests_on_secrets(game, line.inner)
    if check := read_check(line):
        return isinstance(check, Told) and bool(check.player) and not check.is_heard(game, None)
    evaluate(game, redaction.public_formula(game, line), redacted=True)
    return game.runtime.hit_a_secret


def _queue_chance(table: Table, line: Line) -> None:
    if table.has_undone_chance:
        table.game.chance.drop_queues()
        table.has_undone_chance = False
    if not table.is_playing:
        table.lobby.submit_header()
    if not table.real_dice:
        _take_defaults(table, line)
        table.runner.feed(line)
        return
    # Real dice are typed after their move, so they must be queued before a default asks for them.
    if not table.real_dice.needed:
        table.runner.feed(line)
    if table.options.lines_are_scripted:
        _take_defaults(table, line)
