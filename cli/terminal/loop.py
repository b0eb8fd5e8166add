"""One sitting: reads a line, does what it says, saves, tells the table, and lets the bots move."""

from __future__ import annotations

import signal
from collections.abc import Generator, Mapping
from contextlib import contextmanager, suppress

from ...dsl.errors import InputError, RiskctlError, RuleError
from ...dsl.transcript import Line, Typed
from ...engine.campaign import Campaign
from ...engine.game.flow import Stage
from ...engine.game.game import Game
from ...engine.game.notation import read_move, verbs
from ...engine.game.record import move_line
from ...engine.machine.builtins import Forbidden
from ...engine.machine.moves import Move
from ...engine.machine.things import Thing
from ...engine.table.seats import SeatControl, only_answer
from ...engine.views import redaction
from ...engine.views.board import Board, board_of
from . import prompts, status, undo_commands
from .ask_players import Lobby
from .command_list import COMMANDS, commands_of
from .dice import NotRolled, RealDice
from .dispatch import Dispatcher
from .error_display import Stop, culprit, for_the_table, rule_files
from .keyboard import Keyboard
from .show_events import EventDisplay

_MOVES_UNASKED = 20_000  # In a row. Then the bots are likely to be playing a game that has no end.


class Table:
    def __init__(
        self, campaign: Campaign, keyboard: Keyboard, flags: Mapping[str, str], bots: int, real_dice: bool
    ) -> None:
        """`flags` stand for header lines, by their first word."""
        self.campaign = campaign
        self.keyboard = keyboard
        self.screen = keyboard.screen
        self.seats = SeatControl(campaign.notes)
        self.real_dice = RealDice(keyboard, self._people_roll) if real_dice else None
        self.is_reading = False  # Whether the last line asked for something to read.
        self._display: EventDisplay | None = None
        self.is_paused = False  # Nothing moves by itself, after Ctrl-C or a failure.
        self._is_interrupted = False
        self.has_undone_chance = False  # Whether what waits in the queues was put there by `undo`.
        self._told: object = None
        campaign.on_new_game = self._watch
        self.runner = campaign.runner
        self.runner.takes_defaults = False  # Bots and standing answers come before defaults.
        if self._display:
            self._display.forget()
            self.game.chance.source = self.real_dice
        self.lobby = Lobby(self.runner, keyboard, self.seats, flags, bots)

    def _watch(self, game: Game) -> None:
        game.runtime.viewer = None
        self._display = EventDisplay(game, self.keyboard)

    # What there is

    @property
    def has_game(self) -> bool:
        return self.runner.has_game

    @property
    def game(self) -> Game:
        if not self.runner.has_game:
            self.lobby.pack()
        return self.runner.game

    @property
    def is_playing(self) -> bool:
        """Whether a game is on the table, even one that is just over."""
        return self.runner.header is None

    @property
    def onlooker(self) -> Thing | None:
        """Whose view of the board is shown: the whole table's, unless one person plays among bots."""
        people = self.seats.people(self.game)
        return people[0] if len(people) == 1 else None

    def board(self) -> Board:
        return board_of(self.game, self.onlooker)

    def is_verb(self, word: str) -> bool:
        return word in verbs(self.game)

    def words(self) -> list[str]:
        """All that a line may start with, besides the moves."""
        return [*commands_of(self.game), *self.runner.statements]

    def usable_commands(self) -> list[str]:
        game = self.game
        unusable = {"auto"} if game["under_way"] else {"odds"}
        unusable |= {"auto", "odds", "hint", "always", "finish", "correct"} if game.is_over else set[str]()
        unusable |= {"finish", "correct"} if game.question else set[str]()
        unusable |= set[str]() if "contest" in game.book.roles else {"odds"}
        return ["next"] * game.is_over + [word for word in COMMANDS if word not in unusable]

    # The sitting

    def sit(self) -> None:
        """Plays until the input ends."""
        with self._attempt():
            self._open()
        with suppress(EOFError):
            while True:
                with self._attempt():
                    self.carry_on()
                    self._prompt_a_pipe()
                try:
                    if self._is_interrupted and not self.screen.is_live:
                        break
                    typed = self.keyboard.read(prompts.prompt(self))
                except KeyboardInterrupt:
                    break
                self.screen.lines_shown, self.is_reading, self._is_interrupted = 0, False, False
                with self._attempt(typed):
                    Dispatcher(self).take(typed)
        if not self.screen.is_live and not self._is_interrupted:
            with suppress(EOFError), self._attempt():
                if not self.is_playing and self.lobby.is_expecting:
                    self.begin()
                self.carry_on(with_only_answers=True)
                self._prompt_a_pipe()

    def _open(self) -> None:
        if self.is_playing:
            self.lobby.pass_over()
            for text in undo_commands.public_moves(self.game):
                self.keyboard.remember(text)
            if self.game.stage is Stage.SEATED and self.screen.is_live:
                self.begin()
            self.say_where()
        elif self.screen.is_live:
            self.lobby.pack()
            if self.lobby.knows_who_plays:
                self.begin()

    @contextmanager
    def _attempt(self, typed: Typed | None = None) -> Generator[None]:
        """A failure is reported and play goes on. Ctrl-C waits for the move to end, unless it comes twice."""

        def interrupt(*_: object) -> None:
            if self._is_interrupted:
                raise KeyboardInterrupt
            self._is_interrupted = True

        before = signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        except RiskctlError as failure:
            self._commit()
            self.report(failure, typed)
        finally:
            signal.signal(signal.SIGINT, before)
        self._commit()

    def _commit(self) -> bool:
        """Saves, and only then tells what has happened. Says whether the rules had words for it."""
        if not self.has_game:
            return False
        if self.game.record.entries:
            self.seats.note()
            try:
                self.campaign.sync()
            except RiskctlError as failure:
                raise Stop(failure.noting("The last move is not saved, so play stops here.")) from None
        warnings, output = self.runner.warnings[:], self.runner.output[:]
        self.runner.warnings.clear()
        self.runner.output.clear()
        self.screen.report(warnings)
        self.screen.explain(output)
        return bool(self._display and self._display.tell())

    def report(self, failure: RiskctlError, typed: Typed | None = None) -> None:
        origin = culprit(failure) or typed
        problems = for_the_table(failure, self.game if self.has_game else None)
        self.screen.report(problems, origin.name if origin else "")

    def say_where(self) -> None:
        """At a terminal, the prompt does."""
        if not self.screen.is_live and self.is_playing:
            self._told = self._standing()
            self.screen.say(status.in_a_line(self.game))

    def _standing(self) -> object:
        game = self.game
        return game.question, game.mover, game.phase, game["round"]

    def _prompt_a_pipe(self) -> None:
        if self.is_playing and self.game.mover and not self.game.is_over and self._standing() != self._told:
            self.say_where()

    # Moves

    def seat(self) -> None:
        """Seats the next game if none is on the table. It can still be staged."""
        if not self.is_playing:
            self.lobby.seat()
            self.game.chance.source = self.real_dice
            self._commit()

    def begin(self) -> None:
        self.seat()
        self.carry_on()
        if self.game.stage is Stage.SEATED and not self.game.question:
            self.game.begin()
            self._commit()
            self.carry_on()

    def carry_on(self, with_only_answers: bool = False) -> None:
        """Makes the moves that nobody need be asked for."""
        if not self.is_playing or self.is_paused:
            return
        game, with_only_answers = self.game, with_only_answers or self.screen.is_live
        self.is_paused = True  # It stays so if a move fails, which would only fail again.
        for _ in range(_MOVES_UNASKED):
            if game.stage is Stage.SEATED and not game.question and self.screen.is_live:
                game.begin()
            is_due = game.question or game.stage in (Stage.PLAYING, Stage.ENDED)
            move = is_due and (self.seats.move(game) or (with_only_answers and only_answer(game)))
            if not move:
                self.is_paused = False
                return
            if self._is_interrupted:
                break
            is_action = game.question is None
            line = redaction.redacted(game, move_line(move._replace(player=game.mover), signed=True))
            if not self.make(move) and is_action and (move.arguments or not self.screen.is_live):
                self.screen.say(line, "dim")
        self.screen.say("The bots have stopped. Any move or an empty line sets them going again.")

    def make(self, move: Move) -> bool:
        """Says whether the rules had words for the move."""
        game = self.game
        was_asking = game.question is not None
        try:
            game.play(move)
        except (NotRolled, InputError) as failure:
            if rule_files(failure):  # A packet that has come due cannot open.
                raise RuleError.of(failure.problems) from None
            # The chance that was given does not fit.
            game.chance.drop_queues()
            if was_asking and not game.question:
                game.reopen_question()
            if self._display:
                self._display.skip()
            was_stale, self.has_undone_chance = self.has_undone_chance, False
            if was_stale and isinstance(failure, InputError):
                return self.make(move)
            self.is_paused = True
            if isinstance(failure, InputError):
                failure.noting("All queued dice and cards are dropped.")
            raise
        finally:
            if self.real_dice and not game.question:
                self.real_dice.ahead.clear()
        return self._commit()

    def validate(self, line: Line, with_secrets: bool = False) -> Move:
        game = self.game
        move = read_move(game, line, self.words())
        try:
            with game.evaluating():
                return game.validate(move)[1]
        except Forbidden as told:
            raise told if with_secrets else redaction.refusal(game, move, told) from None

    def take_back(self, entry: int) -> None:
        game = self.game
        game.undo(entry)
        if self.real_dice:
            game.chance.dice.clear()
            self.real_dice.ahead.clear()
        self.has_undone_chance = bool(game.chance.dice or game.chance.draws)
        if game.record.is_seated:
            self.runner.header = None
        self.seats.on_auto.clear()
        if self._display:
            self._display.forget()
        self._commit()

    def _people_roll(self) -> bool:
        """Bots roll their own dice, unless a person has a part in the move."""
        if self._display:
            self._display.tell()
        entry = self.game.record.entries[-1]
        players = [move.player for move in (entry.what, *entry.answers) if isinstance(move, Move)]
        return not players or not all(map(self.seats.is_bot, players))
