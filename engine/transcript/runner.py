"""Runs a transcript line by line: the header, chance, staging, moves and their defaults, and checks."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ...dsl.support.errors import (
    IllegalMove,
    InputError,
    Problem,
    RiskctlError,
    RuleError,
    Source,
    Span,
    did_you_mean,
)
from ...dsl.support.messages import Message
from ...dsl.transcript import HEADER_WORDS, RESERVED_WORDS, Line, Word, paths, read_lines
from ..bots.autoplay import MOST_TURNS, autoplay
from ..box import box_changes
from ..box.options import fitting_options
from ..game import overrides
from ..game.flow import Stage
from ..game.formulas import evaluate, read_formula
from ..game.game import Game
from ..game.notation import read_changes, read_move, verbs
from ..game.record import Seating, written
from ..game.rehearsal import rehearsal
from ..machine.moves import Move
from . import box_line, next_line, record_line, refuse_line, rename_line, staging_lines
from .asked_and_said import needs_narration, read_check
from .chance_lines import read_dice, read_draws
from .expect_line import check_expectation
from .header import BOX_WORDS, Header, blaming

_REFUSABLE = ("start", "open", "next", "correct", "finish", "campaign")


class Default(NamedTuple):
    """An answer that no line gave, and the entry of the record that it belongs to."""

    move: Move
    entry: int


class TranscriptRunner:
    """Give it a `game` to go on with a campaign. Paths in the lines are relative to `folder`."""

    def __init__(
        self,
        folder: Path = Path(),
        game: Game | None = None,
        traced: bool = False,
        check_box_change: box_line.BoxChangeCheck | None = None,
    ) -> None:
        """Without `check_box_change`, a `campaign` line is trusted."""
        self._check_box_change = check_box_change
        self.finder = box_changes.Finder(folder)
        self.traced = traced
        self.takes_defaults = True  # If not, a question stays open whatever line comes.
        self._game = game
        between = game is None or game.stage is Stage.BETWEEN_GAMES or game.is_over
        self.header: Header | None = Header() if between else None  # Until the game is seated.
        self.header_is_closed = False
        self.seating = game.record.seating if game else Seating(())
        self.warnings: list[Problem] = []
        self.defaults: list[Default] = []
        self.output: list[str] = []  # What statements have to show, for the caller to take.
        self.on_new_game: Callable[[Game], None] = lambda game: None
        self.on_game_over: Callable[[Game], None] = lambda game: None  # Called at `next game`.
        self.before_seating: Callable[[], None] = lambda: None  # The last look at the game before.
        self.game_together: rename_line.GameTogether = lambda one, other: None
        self._last_move: Span | None = None
        self._narrates = False
        self._is_resumed = game is not None and between  # It stands where `next game` would put it.
        self._restated = Header()  # Lines that ask for a box, although there is one.
        self.statements: dict[str, Callable[[Line], None]] = {
            **dict.fromkeys(HEADER_WORDS, self._header),
            "dice": self._dice,
            "draw": self._draw,
            "given": self._given,
            "start": self._start,
            "open": self._open,
            "next": self._next,
            "expect": self._expect,
            "refuse": self._refuse,
            "print": self._print,
            "correct": self._correct,
            "finish": self._finish,
            "why": self._why,
            "autoplay": self._autoplay,
            "campaign": self._campaign,
        }

    @property
    def folder(self) -> Path:
        return self.finder.folder or Path()

    @folder.setter
    def folder(self, folder: Path) -> None:
        self.finder.folder = folder

    @property
    def has_game(self) -> bool:
        return self._game is not None

    @property
    def game(self) -> Game:
        """The game. Loads the rules and packets on first use."""
        return self._game or self.load_box()

    def load_box(self) -> Game:
        header = self.header or Header()
        self._game = Game(header.box(self.finder), traced=self.traced)
        self.warnings += [each._replace(span=each.span or header.span("map")) for each in self.finder.notices]
        self._game.runtime.narrating = self._narrates
        self.on_new_game(self._game)
        return self._game

    def run(self, source: Source, before: Callable[[Line], None] = lambda line: None) -> None:
        """Feeds every line, after showing it to `before`. An open question stays open: see `conclude`."""
        self._narrates = self._narrates or needs_narration(source)
        if self._game and self._narrates:
            self._game.runtime.narrating = True
        for line in read_lines(source):
            before(line)
            self.feed(line)

    def feed(self, line: Line) -> None:
        try:
            if line.verb.key not in HEADER_WORDS:
                self._compare_boxes()
            if line.verb.key not in BOX_WORDS:
                self._take_defaults(line)
            self._do(line)
        except RiskctlError as failure:
            raise self._blamed(failure, line.span) from None

    def conclude(self) -> None:
        """Does what the end of a file does."""
        self._compare_boxes()
        header = self.header
        if (
            header
            and not self.header_is_closed
            and not (header.begins_a_game if self.has_game else header.lines)
        ):
            return
        try:
            self._take_defaults(None)
            self.under_way()
            self._take_defaults(None)
        except RiskctlError as failure:
            raise self._blamed(failure, self._last_move) from None
        self._drop_queues()
        self.warnings += self.game.book.amended.conflicts

    def _blamed(self, failure: RiskctlError, span: Span | None) -> RiskctlError:
        """A fault of the rules is shown twice: at the line that met it, and in the rule file."""
        if (
            isinstance(failure, RuleError)
            and span
            and (where := failure.problems[0].span)
            and where.source is not span.source
        ):
            failure.problems.insert(
                0,
                Problem(
                    Message("rules_went_wrong", "The rules went wrong in this move, so it is undone."), span
                ),
            )
        return failure.at(span)

    def is_statement(self, line: Line) -> bool:
        """A move of the rules wins over any statement that is not reserved."""
        word = line.verb.key
        if word not in self.statements or line.signer:
            return False
        return word in RESERVED_WORDS or word not in verbs(self.game)

    def _do(self, line: Line) -> None:
        if self.is_statement(line):
            self.statements[line.verb.key](line)
        else:
            self._prepare(line)
            self.game.play(read_move(self.game, line, list(self.statements)))
            self._last_move = line.span

    # Getting a game going

    def seated(self, line: Line | None = None) -> Game:
        """The game with its header read, and the defaults taken that `line` does not answer."""
        game = self.game
        # A move that goes wrong is undone whole, even if it is the seating.
        if header := self.header or (None if game.record.is_seated else Header()):
            seating = header.seating(game, self.seating)
            self.before_seating()
            with blaming(header.span("players") or header.span("option")):
                try:
                    game.seat(seating)
                except RuleError as fault:
                    raise fault.at(header.to_blame(fault, game)) from None
            self.header, self.seating, self._is_resumed = None, seating, False
            self._take_defaults(line)
        return game

    def under_way(self, line: Line | None = None) -> Game:
        """The game with its set-up begun, unless a question comes first."""
        game = self.seated(line)
        if game.stage is Stage.STAGING and not game.question:
            raise InputError(
                "staging_not_finished",
                "The staging is not finished.",
                advice="End it with `start PHASE PLAYER`.",
            )
        if game.stage is Stage.SEATED and not game.question:
            game.begin()
            self._take_defaults(line)
        return game

    def _prepare(self, line: Line, check: Line | None = None) -> None:
        """Gets the game ready for a move, or for a `check` of that move."""
        if self.header and not (self.header.lines or self.header.chosen or self.seating.seats):
            advice = did_you_mean(
                line.verb.key, self.statements, "Begin with a line such as: players alice bob"
            )
            raise InputError("no_players", "Nobody is playing yet.", at=line.verb.span, advice=advice)
        try:
            self.under_way(check or line)
        except InputError:
            # A misspelt statement is more likely than a missing one.
            if self.has_game and line.verb.key not in verbs(self.game):
                read_move(self.game, line._replace(signer=None), list(self.statements))
            raise

    def _take_defaults(self, line: Line | None) -> None:
        while self.takes_defaults and (default := self.default_before(line)):
            self.defaults.append(Default(default, len(self.game.record.entries) - 1))
            try:
                self.game.play(default)
            except RiskctlError as failure:
                raise self._blamed(failure, self._last_move) from None

    def default_before(self, line: Line | None) -> Move | None:
        """The open question's default, unless this line is its answer."""
        question = self._game and self._game.question
        return question.default if question and not (line and self.answers(line)) else None

    def answers(self, line: Line) -> bool:
        """Whether a line is meant for the open question, so that its default must wait."""
        question = self.game.question
        assert question
        if (line.verb.key == "autoplay" and self.is_statement(line)) or self.takes_no_default(line):
            return True
        if line.verb.key in ("refuse", "why") and line.words and self.is_statement(line):
            line = line.inner
        signer = line.signer and self.game.world.by_name("player", line.signer.text)
        return line.verb.key in question.verbs and (line.signer is None or signer in self.game.asked)

    def takes_no_default(self, line: Line) -> bool:
        """Whether a line is a check of the position exactly as it stands, with its open question."""
        if line.verb.key == "refuse" and line.words and self.is_statement(line):
            return self._refused(line)[1] is not None
        check = read_check(line)
        return check is not None and check.is_about_the_open_question(self.game)

    # Statements

    def _header(self, line: Line) -> None:
        word = line.verb.key
        if word in BOX_WORDS and self.has_game and (self.seating.seats or self._is_resumed):
            self._restated.add(line)
        elif self.header is None or self.header_is_closed or (word in BOX_WORDS and self.has_game):
            advice = "This game is under way: play it to its end, and then write `next game`."
            raise InputError(
                "header_too_late",
                "`{word}` belongs in the header, before anything else of a game.",
                word=word,
                at=line.verb.span,
                advice="" if self.header else advice,
            )
        else:
            self.header.add(line)

    def _compare_boxes(self) -> None:
        if self._restated.lines:
            self.warnings += self._restated.differences(self.game.box, self.finder)
            self._restated = Header()

    def _dice(self, line: Line) -> None:
        self.header_is_closed = True
        line.require_words()
        self.game.chance.dice += list(read_dice(line.words))

    def _draw(self, line: Line) -> None:
        self.header_is_closed = True
        line.require_words()
        coming = self.header.seats(self.game, self.seating) if self.header else ()
        self.game.chance.draws += list(read_draws(self.game, line.words, coming))

    def _staging(self, line: Line) -> Game:
        game = self.seated(line)
        entries = game.record.entries
        if game.stage is Stage.PLAYING and entries[-1].what == "" and not entries[-1].answers:
            game.undo(len(entries) - 1)  # Only a check has looked at the set-up, so it can still give way.
        if game.stage not in (Stage.SEATED, Stage.STAGING):
            advice = "To change a game under way, write `correct`."
            raise InputError(
                "staging_too_late",
                "`{verb}` comes before a game's first move.",
                verb=line.verb.key,
                at=line.verb.span,
                advice=advice,
            )
        return game

    def _given(self, line: Line) -> None:
        game = self._staging(line)
        overrides.give(game, *read_changes(game.world, line))
        self._last_move = line.span

    def _start(self, line: Line) -> None:
        game = self._staging(line)
        staging_lines.start(game, line)
        self._last_move = line.span

    def _open(self, line: Line) -> None:
        game = self.seated(line)
        if game.stage is Stage.STAGING and not record_line.awaits_results(game):
            raise InputError("open_before_start", "`open` comes after `start`.", at=line.verb.span)
        staging_lines.open_packet(game, line)
        self._last_move = line.span

    def _next(self, line: Line) -> None:
        match next_line.read_next(line):
            case "game" if line.words[1:]:
                for _ in range(self.games_to_skip(line)):
                    game = self.under_way(line)
                    next_line.skip_game(game)
                    game.require_more_games()
                    self._close_game(game)
            case "game":
                self._close_game(self._game_to_leave(line))
            case "winner":
                next_line.declare_winner(self.under_way(line), line)
            case what:
                next_line.skip(self.under_way(line), what)
        self._last_move = line.span

    def games_to_skip(self, line: Line) -> int:
        """For `next game N`: how many games come before that one. A game on the table is one of them."""
        first = self.game["game_number"] + (1 if self.header else 0)
        least = self.game["game_number"] + 1
        return next_line.game_number(line, least) - first

    def _close_game(self, game: Game | None) -> None:
        self._drop_queues()
        if game is None:
            self._is_resumed = self.header_is_closed = False
            return
        self.on_game_over(game)
        self.header, self.header_is_closed = Header(), False
        self.defaults.clear()

    def _game_to_leave(self, line: Line) -> Game | None:
        """The finished game that `next game` leaves. None if the campaign was resumed between two games."""
        if self._is_resumed and self.seating.seats and self.header and not self.header.begins_a_game:
            self.game.require_more_games()
            return None
        game = self.under_way(line)
        if not game.is_over:
            raise IllegalMove(
                "game_not_over", "The game is not over: its phase is `{phase}`.", phase=game.phase
            )
        game.require_more_games()
        return game

    def _drop_queues(self) -> None:
        unused = {each.span.line: each for each in reversed(self.game.chance.drop_queues()) if each.span}
        for _, each in sorted(unused.items()):
            self.warnings.append(
                Problem(
                    Message("unused_chance", "This was queued but never used, so it is dropped."),
                    each.span,
                    warning=True,
                )
            )

    def as_it_stands(self, line: Line) -> Game:
        """The game for a check to look at, which it may do in the middle of the staging too."""
        game = self.seated(line)
        return game if game.stage is Stage.STAGING else self.under_way(line)

    def _expect(self, line: Line) -> None:
        game = self.as_it_stands(line)
        if check := read_check(line):
            check.check(game)
        else:
            check_expectation(game, line.rest)

    def _print(self, line: Line) -> None:
        game = self.as_it_stands(line)
        value = evaluate(game, read_formula(game, line.rest), redacted=True)
        self.output.append(f"{line.rest.text} = {'?' if game.runtime.hit_a_secret else written(value)}")

    def _refuse(self, line: Line) -> None:
        inner = line.inner
        if self.is_statement(inner) and inner.verb.key not in _REFUSABLE:
            raise InputError(
                "not_a_move",
                "`refuse` takes a move, and `{verb}` is not one.",
                verb=inner.verb.key,
                at=inner.verb.span,
            )
        try:
            if not self.is_statement(inner):
                self._prepare(inner, line)
            move, guard = self._refused(line)
            if guard:
                return refuse_line.check_refusal(self.game, move, guard, self._rehearse)
            self._rehearse(move)
        except IllegalMove:
            return None
        raise refuse_line.allowed(move)

    def _refused(self, line: Line) -> tuple[Line, Word | None]:
        """What a `refuse` line tries, and the guard that it names."""
        inner = line.inner
        return (inner, None) if self.is_statement(inner) else refuse_line.split_guard(self.game, inner)

    def _rehearse(self, line: Line) -> None:
        """Raises what the line would raise, and changes nothing."""
        word = line.verb.key if self.is_statement(line) else None
        if word == "next" and next_line.read_next(line) == "game":
            if line.words[1:]:
                self.games_to_skip(line)
            else:
                self._game_to_leave(line)
            return
        # Seating cannot be taken back, so it comes first, as it does for any other check.
        if word in ("correct", "finish", "next"):
            self.under_way(line)
        elif word in ("start", "open") or (word == "campaign" and self.header and self.header.begins_a_game):
            self.seated(line)
        before = self.header, self.header_is_closed, self._last_move, self.warnings[:], self.output[:]
        frozen = dict(self.finder.frozen)
        try:
            with rehearsal(self.game):
                self._do(line)
        finally:
            self.header, self.header_is_closed, self._last_move, self.warnings[:], self.output[:] = before
            self.finder.frozen = frozen

    def _correct(self, line: Line) -> None:
        game = self.under_way(line)
        changes, spelt = read_changes(game.world, line)
        if self.finder.folder:  # A recorded line must replay, even if it was allowed by mistake.
            rename_line.require_free_names(game.world, changes)
        seating = rename_line.with_corrected_names(game.world, self.seating, changes)
        overrides.correct(game, changes, spelt)
        self._carry_on(seating)

    def _carry_on(self, seating: Seating) -> None:
        """Changes the next game's header as part of the last move, so that an undo changes it back."""
        self.game.world.put(self, "seating", seating)

    def _finish(self, line: Line) -> None:
        if line.words:
            raise InputError("usage", "`finish` stands alone.", at=line.rest)
        if record_line.awaits_results(self.seated(line)):
            record_line.finish(self.game)
        else:
            overrides.finish(self.under_way(line))

    def _why(self, line: Line) -> None:
        from ..explain.why import why

        self.output += why(self.as_it_stands(line), line)

    def _autoplay(self, line: Line) -> None:
        turns = line.words[0].number if line.words else 1
        if turns is None or line.words[1:] or not 1 <= turns <= MOST_TURNS:
            raise InputError(
                "usage",
                "Write it as `autoplay TURNS`, with 1 to {limit:,} turns.",
                limit=MOST_TURNS,
                at=line.span,
            )
        autoplay(self.under_way(line), turns)
        self._last_move = line.span

    # The `campaign` lines

    def _campaign(self, line: Line) -> None:
        line.require_words()
        if line.words[0].key == "source":
            with blaming(line.span if not line.words[1:] else line.verb.span):
                return self.finder.add_frozen("".join(word.text for word in paths(line.words[1:])))
        if line.words[0].key == "record":
            return record_line.begin(self.seated(line), line)
        if self.header and self.header.begins_a_game:
            self.seated(line)
        was_asking = self.game.question is not None
        if line.words[0].key == "rename":
            self._carry_on(rename_line.rename(self.game, line, self.seating, self.game_together))
        else:
            self.change_box(self.repacked(line))
        if was_asking:
            self.output.append("The move that was waiting for an answer is taken back.")
        return None

    def repacked(self, line: Line, games: int = 0) -> box_changes.BoxChange:
        """The box that a `campaign` line asks for, once it has passed its checks."""
        change, warnings = box_line.read_change(self.game, line, self.finder, self._check_box_change, games)
        self.warnings += warnings
        return change

    def change_box(self, change: box_changes.BoxChange) -> None:
        game = self.game
        options = fitting_options(self.seating.options, game.box, change.box)
        warnings = box_line.make_change(game, change)
        self.warnings += warnings if self._check_box_change else []
        self._carry_on(self.seating._replace(options=options))
        if self.header is None and not game.record.is_seated:
            self.header, self.header_is_closed = Header(), False
