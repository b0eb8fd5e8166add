"""The host's lines: a move for any player, or a statement. They are read as a transcript's lines are."""

from collections.abc import Callable, Sequence
from typing import Protocol

from ...dsl.support.errors import IllegalMove, InputError, RiskctlError, nearest
from ...dsl.support.messages import Sentence
from ...dsl.transcript import HEADER_WORDS, Flag, Line, spell
from ..game import commands as c
from ..game.game import Game
from ..game.notation import read_move, verbs
from ..machine.builtins import Forbidden
from ..machine.moves import Move, Question
from ..machine.things import Thing
from ..transcript.checks import RestsOnSecret
from ..transcript.header import BOX_WORDS
from ..transcript.runner import CHANCE, CHECKS, STATEMENTS, TranscriptRunner
from ..views import redaction
from ..views.redaction import secrets_of
from .errors import NotYourLine, bad_flag, for_players, line_at_fault
from .feed import Feed
from .lobby import Lobby
from .next_move import default_line
from .questions import asked_aloud
from .real_dice import RealDice
from .short_forms import EXTREMES, in_full


class Driver(Protocol):
    """What the lines need of their table."""

    feed: Feed
    lobby: Lobby
    real_dice: RealDice | None
    answered_for_them: list[Move]

    def apply(self, command: c.Command) -> object: ...
    def step(self, with_bots: bool = True) -> bool: ...
    def asked(self) -> list[Question]: ...
    def decline(self, players: Sequence[Thing]) -> None: ...
    def on_box_loaded(self) -> None: ...


class HostLines(TranscriptRunner):
    """People react to what they see. So their lines take no default if they only look, or must fail."""

    table: Driver
    are_piped = False  # If so, they were written beforehand, and take their defaults as a transcript's do.
    other_words: Sequence[str] = ()  # The screen's own commands, for "did you mean".
    unfinished: Line | None = None  # One that is waiting for real dice to be rolled in another move.

    def apply(self, command: c.Command) -> None:
        self.table.apply(command)

    def _feed(self, line: Line) -> None:
        word, self.unfinished = line.verb.key, line
        if not self.finder.reads_files and _may_name_a_file(line):
            advice = Sentence("Use `riskctl campaign` on the host's computer.")
            template = "A link cannot bring rules, maps or packets into a campaign."
            raise NotYourLine("needs_a_file", template, advice=advice)
        if not self.is_statement(line):
            self._require_a_move(line)
        elif word in CHANCE:
            line.require_words()
        if word in CHANCE and self.table.real_dice and self.is_statement(line):
            # Real dice are typed after their move, so they are queued before a default asks for them.
            self._queue_chance(line)
            self.unfinished = None
            self.take_defaults(line if self.are_piped else None)
        else:
            super()._feed(line)
        self.unfinished = None

    # Getting a game going

    def _load_box(self) -> None:
        self._without_wrong_lines(super()._load_box)
        self.table.on_box_loaded()

    def check_header(self) -> None:
        self.compare_boxes()
        self._without_wrong_lines(lambda: self.header.read(self.game))

    def _sit_down(self) -> None:
        self._without_wrong_lines(self.table.lobby.sit_down)

    def _without_wrong_lines(self, attempt: Callable[[], object]) -> None:
        """A header line that stands in the way is reported and left out, so that it can be given again."""
        while True:
            try:
                attempt()
                return
            except RiskctlError as failure:
                typed, had_players = line_at_fault(failure), self.header.seats
                if isinstance(typed, Flag):
                    raise bad_flag(failure) from None
                if not (typed and self.header.forget(typed)) or had_players != self.header.seats:
                    raise
                self.table.feed.add(
                    "problems", data={"problems": for_players(failure, None), "origin": typed.name}
                )

    def _header(self, line: Line) -> None:
        if self.is_playing and not self.game.is_over and line.verb.key not in BOX_WORDS:
            raise self._too_late(line)
        self.header.add(line)
        if self.has_game:
            self.match.revision += 1
            self.compare_boxes()

    @property
    def is_game_wanted(self) -> bool:
        """Whether a game is on the table, or someone has asked for the next."""
        lobby = self.table.lobby
        return self.is_playing or self._wants_a_game or lobby.knows_who_plays or lobby.bots > 0

    def seated(self, line: Line | None = None) -> Game:
        """No game starts by accident."""
        if not (self.is_game_wanted or self.are_piped or line is None or not self._has_players):
            raise no_game()
        return super().seated(line)

    def as_it_stands(self, line: Line | None) -> Game:
        return super().as_it_stands(line) if self.is_game_wanted else self.game

    @property
    def _corrects_the_next_game(self) -> bool:
        return self.is_game_wanted

    # Defaults

    def take_defaults(self, line: Line | None) -> None:
        """Bots, standing answers and forced answers come before any default."""
        table = self.table
        while self.is_playing and line:
            game = self.game
            while table.step(with_bots=self.are_piped or game.question is not None):
                pass
            default = self.default_before(line)
            if default is None or self._answer_already_given(line) or not self._may_take_a_default(line):
                return
            assert default.player
            template = "{player}: {answer} (the default)"
            table.feed.add(
                "default", Sentence(template, player=default.player.name, answer=default_line(game))
            )
            self.apply(default)

    def _may_take_a_default(self, line: Line) -> bool:
        if self.are_piped:
            return True
        game, word = self.game, line.verb.key
        assert game.question
        # An answer that comes too late must not cost the next player their turn to answer.
        is_late = word not in game.question.verbs and any(
            a.verb == word for a in game.record.entries[-1].answers
        )
        return not (is_late or (word in (*CHECKS, *HEADER_WORDS, "campaign") and self.is_statement(line)))

    def _answer_already_given(self, line: Line) -> Move | None:
        """The answer that this line only repeats, since the table has given it for the player."""
        game, entries = self.game, self.game.record.entries
        answers = self.table.answered_for_them if self.are_piped or not entries else entries[-1].answers
        if (
            line.verb.key not in [each.verb for each in answers]
            or line.verb.key in secrets_of(game.book).sealed
        ):
            return None
        verb, arguments, player = read_move(game, in_full(game, line))
        if game.question and verb in game.question.verbs and (player is None or player in game.asked):
            return None
        same = (
            each for each in answers if (verb, arguments) == (each.verb, each.arguments[: len(arguments)])
        )
        return next((each for each in same if player in (None, each.player)), None)

    # Moves

    def _require_a_move(self, line: Line) -> None:
        """A line that is sure to fail must not make others take their defaults first."""
        game, word, known = self.game, line.verb.key, [*self.other_words, *STATEMENTS]
        # A transcript may use a move that a packet is about to bring.
        may_come = (
            self.are_piped
            and (not self.is_playing or game.question)
            and not nearest(word, [*verbs(game), *known])
        )
        if word not in verbs(game) and not may_come:
            read_move(game, line._replace(signer=None), known)
        # What `max` means may depend on those defaults.
        if self.are_piped or not game.question or any(each.key in EXTREMES for each in line.words):
            return
        move, asked = read_move(game, in_full(game, line), known), asked_aloud(self.table.asked())
        if len(asked) > 1 and word in asked[0].verbs and move.player:
            first, game.question = (
                game.question,
                next((q for q in asked if q.player is move.player), game.question),
            )
            try:
                self.validate(move)
            finally:
                game.question = first

    def _move(self, line: Line) -> None:
        self._prepare_move(line)
        game, asked, word = self.game, asked_aloud(self.table.asked()), line.verb.key
        self.unfinished = None
        if given := self._answer_already_given(line):
            answer = c.move_line(given)
            self.table.feed.add("aside", Sentence("`{answer}` has already been answered.", answer=answer))
        elif self.are_piped or len(asked) < 2 or line.signer or word not in asked[0].verbs:
            known = [*self.other_words, *STATEMENTS]
            self.apply(self.validate(read_move(game, in_full(game, line, known), known)))
        elif asked[0].default and word == asked[0].default.verb:
            self.table.decline([each.player for each in asked])
        else:
            template = "Say who answers, as in `{player}: {verb}`."
            raise InputError(
                "answer_needs_a_name", template, player=spell(asked[-1].player.name), verb=word, at=line.span
            )

    def validate(self, move: Move) -> Move:
        """The move in full. A refusal gives no secret away."""
        try:
            with self.game.evaluating():
                return self.game.validate(move)[1]
        except Forbidden as refusal:
            raise redaction.refusal(self.game, move, refusal) from None

    # Statements

    def _statement(self, command: c.Command) -> None:
        self.unfinished = None
        super()._statement(command)
        if isinstance(command, c.Finish) and not self.game.flow.recorded_standings:
            template = "The game ends after round {round}. `undo` takes that back."
            self.table.feed.add("notice", Sentence(template, round=self.game["round"]))
        elif isinstance(command, c.Correct):
            change = redaction.redacted(self.game, str(command)).removeprefix("correct ")
            self.table.feed.add(
                "notice", Sentence("Corrected: {change}. `undo` takes that back.", change=change)
            )

    def _check(self, line: Line) -> None:
        if line.verb.key == "refuse" and not self.is_game_wanted:
            raise no_game()
        try:
            super()._check(line)
        except RestsOnSecret as secret:
            self.table.feed.add("aside", secret.problems[0].message)


def no_game() -> IllegalMove:
    advice = Sentence("Say who plays, and the next game begins.")
    return IllegalMove("no_game", "No game is on the table.", advice=advice)


def _may_name_a_file(line: Line) -> bool:
    while line.verb.key in ("refuse", "why") and line.words:
        line = line.inner
    if line.verb.key == "campaign":
        return [word.key for word in line.words[:1]] != ["retire"]
    return line.verb.key in BOX_WORDS
