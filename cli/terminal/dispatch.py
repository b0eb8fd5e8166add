"""Takes one line: spells it out, decides whether it is a command, a statement or a move, and has it done."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...dsl.errors import ExpectationFailed, IllegalMove, RiskctlError, nearest
from ...dsl.text import name_key
from ...dsl.transcript import HEADER_WORDS, Line, Typed
from ...engine.game.flow import Stage
from ...engine.game.formulas import evaluate
from ...engine.game.game import Game
from ...engine.game.notation import read_move, verbs
from ...engine.game.record import move_line
from ...engine.table.seats import only_answer
from ...engine.table.short_forms import in_full, spelt
from ...engine.views import redaction
from ...engine.views.secret_moves import secrets_of
from . import prompts, status
from .command_list import Command, commands_of
from .dice import numbers_in
from .keyboard import NO, YES

if TYPE_CHECKING:
    from .loop import Table

_CHANCE = ("dice", "draw")
_STAGING = ("given", "start", "open")
_CHECKS = ("expect", "refuse", "print", "why")


class Dispatcher:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.screen = table.screen
        self.runner = table.runner

    @property
    def game(self) -> Game:
        return self.table.game

    def take(self, typed: Typed) -> None:
        table = self.table
        if self.screen.is_live and not table.is_playing and self._names_players(typed):
            self._echo(typed.text)
            if typed.text.strip():
                table.lobby.take_names(typed.text)
            table.begin()
            return
        try:
            line = self._read(typed)
        except RiskctlError:
            self._echo(typed.text)
            raise
        if line is None:
            self._take_enter()
        else:
            self._echo(spelt(line))
            self._do(line)

    def _do(self, line: Line) -> None:
        table, word = self.table, line.verb.key
        is_header = word in HEADER_WORDS and bool(line.words) and not line.signer
        # These two come before the box is packed, so they must not look at the game.
        if word == "campaign" and line.words and line.words[0].key == "source":
            self.runner.feed(line)
            return
        if is_header and not table.is_playing:
            table.lobby.add(line)
            return
        command = None if is_header or table.is_verb(word) else commands_of(self.game).get(word)
        table.is_paused &= bool(command and command.is_reading)
        if command and command.run:
            self._command(command, line)
        elif word in _CHANCE and not line.signer:
            self._queue(line)
        elif self.runner.is_statement(line):
            self._statement(line)
        else:
            self._move(line)

    def _names_players(self, typed: Typed) -> bool:
        word = typed.verb
        if word in HEADER_WORDS or typed.text.lstrip().startswith("#"):
            return False
        return "," in typed.text or not (word in self.table.words() or self.table.is_verb(word))

    def _read(self, typed: Typed) -> Line | None:
        line = typed.line()
        if line is None or line.verb.key in (*HEADER_WORDS, "campaign"):
            return line
        game, word = self.game, name_key(typed.text)
        if self.table.is_playing and game.is_over and word in (*YES, *NO, "next"):
            return Typed("quit" if word in NO else "next game").line()
        if self.table.real_dice and line.verb.number is not None and not self._takes_a_number(line):
            return Typed(f"dice {typed.text}", typed.name).line()
        return in_full(game, line, self.table.words())

    def _takes_a_number(self, line: Line) -> bool:
        return self.game.question is not None and len(numbers_in(line) or ()) == 1

    def _echo(self, text: str) -> None:
        """The prompt has wiped itself, so that only what may be seen again is left on the screen."""
        if self.screen.is_live and text.strip():
            shown = redaction.redacted(self.game, text, attempt=True)
            word = Typed(text).verb
            is_known = word in self.table.words() or self.table.is_verb(word)
            if not is_known and self.table.is_playing and redaction.may_be_a_secret_slip(self.game, word):
                shown = redaction.VEIL
            self.screen.show(prompts.echo(self.table, shown))
            if shown == text and self.table.is_playing:
                self.table.keyboard.remember(text)

    def _take_enter(self) -> None:
        was_paused, self.table.is_paused = self.table.is_paused, False
        question = self.game.question if self.table.is_playing else None
        if question and question.default and not self.table.seats.is_bot(question.player):
            self._echo(status.default_line(self.game))
            self.table.make(question.default)
        elif (
            not was_paused
            and not question
            and not prompts.dashboard(self.table).has_board(self.screen.console)
        ):
            self.take(Typed("board"))

    def _command(self, command: Command, line: Line) -> None:
        assert command.run
        if command.needs_a_game or (
            command.is_reading and not self.table.is_playing and self.table.lobby.is_expecting
        ):
            self.table.begin()
        if not self.screen.is_live and line.verb.key in _CHECKS:
            self._take_defaults(line)
        elif line.verb.key != "quit":
            self.table.carry_on(with_only_answers=True)
        self.table.is_reading = command.is_reading
        command.run(self.table, line)

    def _move(self, line: Line) -> None:
        if not self.table.is_verb(line.verb.key) and not self._may_be_new(line):
            read_move(self.game, line._replace(signer=None), self.table.words())
        self.table.begin()
        if self.game.stage is Stage.STAGING:
            self.runner.under_way()
        self._take_defaults(line, with_only_answers=True)
        line = in_full(self.game, line, self.table.words())
        try:
            move = self.table.validate(line)
        except IllegalMove:
            if self._was_answered(line):
                return
            raise
        self.table.make(move)

    def _may_be_new(self, line: Line) -> bool:
        """A misspelt line must take no default, but the move may be one that a packet is about to bring."""
        known = [*verbs(self.game), *self.table.words()]
        return (
            not self.screen.is_live
            and nearest(line.verb.key, known) is None
            and (not self.table.is_playing or bool(self.game.question))
        )

    def _was_answered(self, line: Line) -> bool:
        """Whether a line only repeats an answer that was given for the player."""
        game = self.game
        verb, arguments, player = read_move(game, line)
        if verb in secrets_of(game.book).sealed or (game.question and verb in game.question.verbs):
            return False
        for given in game.record.entries[-1].answers:
            if (verb, arguments, player or given.player) == (
                given.verb,
                given.arguments[: len(arguments)],
                given.player,
            ):
                self.screen.say(f"`{move_line(given)}` has already been answered.", "dim")
                return True
        return False

    def _take_defaults(self, line: Line, with_only_answers: bool = False) -> None:
        """As in a transcript, a line that is not the answer lets a question take its default."""
        while self.table.is_playing and (question := self.game.question) and not self.runner.answers(line):
            move = question.default or (only_answer(self.game) if with_only_answers else None)
            if move is None or (self.screen.is_live and self._repeats_an_answer(line)):
                return
            if self.screen.is_live:
                self.screen.say(
                    f"{question.player.name}: {status.default_line(self.game)} (the default)", "dim"
                )
            self.table.make(move)
            if line.verb.key in _STAGING:
                self.table.carry_on()
            else:
                self.table.begin()

    def _repeats_an_answer(self, line: Line) -> bool:
        """It comes too late, and must not cost the next player their say."""
        return any(given.verb == line.verb.key for given in self.game.record.entries[-1].answers)

    def _statement(self, line: Line) -> None:
        table, word = self.table, line.verb.key
        is_between_games = not table.is_playing and not table.lobby.knows_who_plays
        if word == "next" and is_between_games:
            return
        if word in _STAGING or (word == "campaign" and not is_between_games):
            table.seat()
        elif word not in ("campaign", *HEADER_WORDS):
            table.begin()
        if word not in ("campaign", *HEADER_WORDS):
            self._take_defaults(line, with_only_answers=word not in _CHECKS)
        if word == "next" and table.has_undone_chance:
            self.game.chance.drop_queues()
        if word in _CHECKS:
            self._check(line)
        else:
            self.runner.feed(line)

    def _check(self, line: Line) -> None:
        while not self._is_secret_check(line):
            try:
                self.runner.feed(line)
            except ExpectationFailed:
                # The line may count on a question having answered itself.
                if line.verb.key != "expect" or (answer := only_answer(self.game)) is None:
                    raise
                self.table.make(answer)
                self._take_defaults(line)
            else:
                return
        self.screen.say(f"This `{line.verb.key}` rests on a secret, so the table does not check it.", "dim")

    def _queue(self, line: Line) -> None:
        if self.table.has_undone_chance:
            self.game.chance.drop_queues()
            self.table.has_undone_chance = False
        if not self.table.is_playing:
            self.table.lobby.hand_in()
        # Real dice come after their move, so they must be there before a default asks for them.
        if not self.table.real_dice:
            self._take_defaults(line)
        self.runner.feed(line)
        if self.table.real_dice and not self.screen.is_live:
            self._take_defaults(line)

    def _is_secret_check(self, line: Line) -> bool:
        game = self.game
        if line.verb.key == "refuse":
            return bool(line.words) and redaction.rests_on_secrets(game, line.inner)
        evaluate(game, redaction.public_formula(game, line), redacted=True)
        return game.runtime.hit_a_secret
