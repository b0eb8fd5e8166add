"""Runs a transcript line by line. It seats and begins a game when a line needs one, and takes defaults."""

from collections.abc import Callable, Sequence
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
from ..bots.autoplay import MOST_TURNS, autoplay, finish_setup, skip_game
from ..box.box import Box
from ..box.box_changes import BoxChange, Finder
from ..box.wrapping import hide_warnings, hiding_errors
from ..game import borders
from ..game import commands as c
from ..game.flow import Stage
from ..game.formulas import evaluate, read_formula
from ..game.game import Game
from ..game.match import Match
from ..game.notation import read_move, verbs
from ..machine.moves import Move
from ..views.view import View
from . import checks
from .header import BOX_WORDS, REPEATABLE, Header, blaming
from .statements import read_dice, read_draws, read_statement, revealed

CHECKS = ("expect", "refuse", "print", "why")
CHANCE = ("dice", "draw")
_REFUSABLE = ("start", "open", "next", "correct", "finish", "campaign")
STATEMENTS = (*HEADER_WORDS, *CHANCE, "given", *_REFUSABLE, *CHECKS, "autoplay")
_MOST_GAMES = 100  # That one line skips.

# Takes the change, the open packets and a number of trial games. Gives the warnings.
BoxChangeCheck = Callable[[BoxChange, tuple[str, ...], int], list[Problem]]


class Default(NamedTuple):
    """An answer that no line gave, and the entry of the record that it belongs to."""

    move: Move
    entry: int


class TranscriptRunner:
    """Give it a `match` to go on with a campaign. Paths in the lines are relative to `folder`."""

    def __init__(
        self,
        folder: Path | None = Path(),
        match: Match | None = None,
        traced: bool = False,
        check_box_change: BoxChangeCheck | None = None,
    ) -> None:
        self.finder = Finder(folder)
        self.header = Header()  # Of the next game.
        self.takes_defaults = True  # If not, a question stays open whatever line comes.
        self.hides_sealed_names = False
        self.warnings: list[Problem] = []
        self.defaults: list[Default] = []
        self.output: list[str] = []  # What statements have to show, for the caller to take.
        self.new_match: Callable[[Box], Match] = lambda box: Match(Game(box, traced=traced))
        self.on_new_game: Callable[[Game], None] = lambda game: None  # Called once the box is loaded.
        self.on_game_over: Callable[[Game], None] = lambda game: None  # Called at `next game`.
        self._match = match
        self._check_box_change = check_box_change
        self._header_is_closed = False
        self._wants_a_game = False  # Whether a `next game` line has asked for one.
        self._last_move: Span | None = None
        self._narrates = False

    @property
    def has_game(self) -> bool:
        """Whether the rules are loaded. That waits for the first line that needs them."""
        return self._match is not None

    @property
    def match(self) -> Match:
        if self._match is None:
            self._load_box()
        assert self._match
        return self._match

    def _load_box(self) -> None:
        header, box = self.header, self.header.box(self.finder)
        with blaming(header.spans.get("packets")):
            self._match = self.new_match(box)
        self.warnings += [
            each._replace(span=each.span or header.spans.get("map")) for each in self.finder.notices
        ]
        header.words = {part: words for part, words in header.words.items() if part not in BOX_WORDS}
        self.game.runtime.narrating |= self._narrates
        self.on_new_game(self.game)

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def is_playing(self) -> bool:
        return self._match is not None and self._match.is_playing

    def apply(self, command: c.Command) -> None:
        self.match.apply(command)

    def run(self, source: Source, before: Callable[[Line], None] = lambda line: None) -> None:
        """Feeds every line, after showing it to `before`. An open question stays open: see `conclude`."""
        self.narrate(checks.needs_narration(source))
        for line in read_lines(source):
            before(line)
            self.feed(line)

    def narrate(self, is_needed: bool) -> None:
        self._narrates |= is_needed
        if self._match and self._narrates:
            self.game.runtime.narrating = True

    def feed(self, line: Line) -> None:
        try:
            self._feed(revealed(line))
        except RiskctlError as failure:
            raise _blamed(failure, line.span) from None

    def _feed(self, line: Line) -> None:
        if line.verb.key not in HEADER_WORDS:
            self.compare_boxes()
        if line.verb.key not in BOX_WORDS:
            self.take_defaults(line)
        self._do(line)

    def conclude(self) -> None:
        """Does what the end of a file does."""
        self.compare_boxes()
        has_header = self.header.begins_a_game if self.has_game else self.header.spans
        if not (self.is_playing or self._header_is_closed or has_header):
            return
        try:
            self.take_defaults(None)
            self.under_way()
            self.take_defaults(None)
        except RiskctlError as failure:
            raise _blamed(failure, self._last_move) from None
        self._drop_queues()
        self.warnings += self.game.book.amended.conflicts

    def is_statement(self, line: Line) -> bool:
        """A move of the rules wins over any statement that is not reserved."""
        word = line.verb.key
        if word not in STATEMENTS or line.signer:
            return False
        return word in RESERVED_WORDS or word not in verbs(self.game)

    def _do(self, line: Line) -> None:
        word, keys = line.verb.key, [word.key for word in line.words]
        if not self.is_statement(line):
            self._move(line)
        elif word in HEADER_WORDS:
            return self._header(line)
        elif word in CHANCE:
            return self._queue_chance(line)
        elif word in CHECKS:
            return self._check(line)
        elif word == "campaign" and keys[:1] == ["source"]:
            return self.finder.add_frozen("".join(word.text for word in paths(line.words[1:])))
        elif word == "autoplay":
            self._autoplay(line)
        elif _skips_games(line):
            self._skip_games(line)
        else:
            self._prepare_statement(line)
            self._statement(read_statement(self.game, line, self.finder))
        self._last_move = line.span
        return None

    # Getting a game going

    def seated(self, line: Line | None = None) -> Game:
        """The game with its header read, and the defaults taken that `line` does not answer."""
        if not self.is_playing:
            self._sit_down()
            self.header, self._header_is_closed, self._wants_a_game = Header(), False, False
            self.defaults.clear()
            self.take_defaults(line)
        return self.game

    def _sit_down(self) -> None:
        self.sit_down(self.header.seats)

    def sit_down(self, seats: Sequence[c.Seat]) -> None:
        """With the rest of the header."""
        seating = self.header.read(self.game)._replace(seats=tuple(seats))
        try:
            self.apply(c.SitDown(seating))
        except RiskctlError as failure:
            raise failure.at(self.header.to_blame(failure, self.game)) from None

    def under_way(self, line: Line | None = None) -> Game:
        """The game with its set-up begun, unless a question comes first."""
        game = self.seated(line)
        if game.stage is Stage.STAGING and not game.question:
            advice = "End it with `start PHASE PLAYER`."
            raise InputError("staging_not_finished", "The staging is not finished.", advice=advice)
        if game.stage is Stage.SEATED and not game.question:
            self.apply(c.Begin())
            self.take_defaults(line)
        return game

    def as_it_stands(self, line: Line | None) -> Game:
        """The game for a check to look at, which it may do in the middle of the staging too."""
        game = self.seated(line)
        return game if game.stage is Stage.STAGING else self.under_way(line)

    @property
    def _has_players(self) -> bool:
        return bool(self.header.seats or (self.has_game and self.match.seating.seats))

    def _prepare_move(self, line: Line, check: Line | None = None) -> None:
        """Gets the game ready for a move, or for a `check` of that move."""
        if not (self._has_players or self.header.spans):
            advice = did_you_mean(line.verb.key, STATEMENTS, "Begin with a line such as: players alice bob")
            raise InputError("no_players", "Nobody is playing yet.", at=line.verb.span, advice=advice)
        try:
            self.under_way(check or line)
        except InputError:
            # A misspelt statement is more likely than a missing one.
            if self.has_game and line.verb.key not in verbs(self.game):
                read_move(self.game, line._replace(signer=None), STATEMENTS)
            raise

    def _prepare_statement(self, line: Line) -> None:
        match line.verb.key, line.words and line.words[0].key:
            case ("given" | "start" | "open", _) | ("campaign", "record"):
                self.seated(line)
            case "campaign", _ if self.header.begins_a_game:
                self.seated(line)
            case "campaign", _:
                pass
            case "correct", _ if not self.is_playing and not self._corrects_the_next_game:
                pass
            case "next", "game" if not (self.is_playing or self._wants_a_game or self.header.begins_a_game):
                if not self._has_players:
                    self.seated(line)  # It says that nobody is playing.
            case "finish", _ if self.seated(line).flow.awaits_results:
                pass
            case _:
                self.under_way(line)

    @property
    def _corrects_the_next_game(self) -> bool:
        """If not, `correct` between two games changes the campaign's world."""
        return self._has_players

    # Defaults

    def take_defaults(self, line: Line | None) -> None:
        while self.takes_defaults and (default := self.default_before(line)):
            self.defaults.append(Default(default, len(self.game.record.entries) - 1))
            try:
                self.apply(default)
            except RiskctlError as failure:
                raise _blamed(failure, self._last_move) from None

    def default_before(self, line: Line | None) -> Move | None:
        """The open question's default, unless this line is its answer."""
        question = self._match and self._match.game.question
        return question.default if question and not (line and self._is_for_the_question(line)) else None

    def _is_for_the_question(self, line: Line) -> bool:
        """Whether a line answers the open question, or checks the position exactly as it stands."""
        game = self.game
        assert game.question
        if self.is_statement(line):
            if line.verb.key == "autoplay":
                return True
            if check := checks.read_check(line):
                return check.is_about_the_open_question(game)
            if line.verb.key == "refuse" and line.words and self._refused(line)[1]:
                return True
            if line.verb.key in ("refuse", "why") and line.words:
                line = line.inner
        signer = line.signer and game.world.by_name("player", line.signer.text)
        return line.verb.key in game.question.verbs and (line.signer is None or signer in game.asked)

    # Lines that change the game

    def _move(self, line: Line) -> None:
        self._prepare_move(line)
        self.apply(read_move(self.game, line, STATEMENTS))

    def _statement(self, command: c.Command) -> None:
        game, was_asking = self.game, self.game.question is not None
        if isinstance(command, c.ChangeBox):
            self.check(command.change)
            self.change_box(command)
        elif isinstance(command, c.NextGame):
            self._next_game()
        else:
            if isinstance(command, c.DeclareWinner) and game.flow.is_in_setup:
                self._by_bots(finish_setup)
            self.apply(command)
        if was_asking and isinstance(command, c.ChangeBox | c.Rename):
            self.output.append("The move that was waiting for an answer is taken back.")

    def check(self, change: BoxChange, games: int = 0) -> None:
        """Looks for an author's mistakes in the packets that it brings, and tries them in so many games."""
        if self._check_box_change and not change.is_recorded:
            with hiding_errors(change.bundles):
                warnings = self._check_box_change(change, self.game.opened, games)
            self.warnings += hide_warnings(change.bundles, warnings)

    def change_box(self, command: c.ChangeBox) -> None:
        """Warns of old land that it cuts off. New land is checked with the packet that brings it."""
        before = borders.present_borders(self.game.world)
        self.apply(command)
        lost = borders.newly_cut_off(before, borders.present_borders(self.game.world))
        if self._check_box_change and (lost := [place for place in lost if place in before]):
            self.warnings.append(borders.cut_off_warning(lost, None, "Add a packet that gives it a border."))

    def _next_game(self) -> None:
        was_playing = self.is_playing
        self.apply(c.NextGame())
        self._drop_queues()
        self._header_is_closed, self._wants_a_game = False, True
        if was_playing:
            self.on_game_over(self.game)

    def _skip_games(self, line: Line) -> None:
        for _ in range(self._games_to_skip(line)):
            self.under_way(line)
            self._by_bots(skip_game)
            self._next_game()
        self._wants_a_game = True

    def _games_to_skip(self, line: Line) -> int:
        """For `next game N`: how many games come before that one. A game on the table is one of them."""
        word, least = line.words[1], self.game["game_number"] + 1
        number = word.number or 0
        if number < least:
            template = "The next game is game {least}, or a later one."
            raise IllegalMove("game_is_past", template, least=least, at=word.span)
        if number > least + _MOST_GAMES:
            template = "One line skips at most {limit} games."
            raise InputError("too_many_games", template, limit=_MOST_GAMES, at=word.span)
        return number - least + self.is_playing

    def _autoplay(self, line: Line) -> None:
        turns = line.words[0].number if line.words else 1
        if turns is None or line.words[1:] or not 1 <= turns <= MOST_TURNS:
            template = "Write it as `autoplay TURNS`, with 1 to {limit:,} turns."
            raise InputError("usage", template, limit=MOST_TURNS, at=line.span)
        self.under_way(line)
        self._by_bots(lambda game: autoplay(game, turns))

    def _by_bots(self, play: Callable[[Game], None]) -> None:
        """Bots roll their own dice."""
        chance = self.game.chance
        source, chance.source, chance.again = chance.source, None, {}
        self.match.revision += 1
        try:
            play(self.game)
        finally:
            chance.source = source

    # The header, and chance

    def _header(self, line: Line) -> None:
        word = line.verb.key
        is_restated = word in BOX_WORDS and self.has_game  # It is only compared with the box.
        if not is_restated and (self.is_playing or self._header_is_closed):
            raise self._too_late(line)
        if word in self.header.spans and word not in REPEATABLE:
            advice = f"The first is on line {self.header.spans[word].line}."
            template = "This game already has a `{word}` line."
            raise InputError("repeated_header", template, word=word, at=line.span, advice=advice)
        if is_restated and self._header_is_closed and not self.match.seating.seats:
            raise self._too_late(line)
        self.header.add(line)

    def _too_late(self, line: Line) -> InputError:
        advice = "This game is under way: play it to its end, and then write `next game`."
        return InputError(
            "header_too_late",
            "`{word}` belongs in the header, before anything else of a game.",
            word=line.verb.key,
            at=line.verb.span,
            advice=advice if self.is_playing else "",
        )

    def compare_boxes(self) -> None:
        """Warns if the header asks for another box than the one that is loaded."""
        header = self.header
        if self.has_game and header.words.keys() & BOX_WORDS:
            self.warnings += header.differences(self.game.box, self.finder)
            for word in BOX_WORDS:
                header.words.pop(word, None)
                header.spans.pop(word, None)

    def _queue_chance(self, line: Line) -> None:
        line.require_words()
        self._header_is_closed = not self.is_playing
        game = self.game
        if line.verb.key == "dice":
            game.chance.dice += list(read_dice(line.words))
        else:
            coming = () if self.is_playing else self.header.seats or self.match.seating.seats
            game.chance.draws += list(read_draws(game, line.words, coming))
        self.match.revision += 1

    def _drop_queues(self) -> None:
        unused = {each.span.line: each for each in reversed(self.game.chance.drop_queues()) if each.span}
        message = Message("unused_chance", "This was queued but never used, so it is dropped.")
        self.warnings += [Problem(message, each.span, warning=True) for _, each in sorted(unused.items())]

    # Lines that only look

    def _check(self, line: Line) -> None:
        if line.verb.key == "refuse":
            return self._refuse(line)
        game = self.as_it_stands(line)
        if line.verb.key == "why":
            from ..explain.why import why

            self.output += map(self.without_sealed_names, why(game, line))
        elif line.verb.key == "print":
            value = evaluate(game, read_formula(game, line.rest), redacted=True)
            shown = "?" if game.runtime.hit_a_secret else self.without_sealed_names(c.written(value))
            self.output.append(f"{line.rest.text} = {shown}")
        else:
            checks.require_no_secret(game, line)
            check = checks.read_check(line)
            check.check(game) if check else checks.check_expectation(
                game, line.rest, self.without_sealed_names
            )
        return None

    def without_sealed_names(self, text: str) -> str:
        return View(self.game, None).sealed.numbered(text) if self.hides_sealed_names else text

    def _refuse(self, line: Line) -> None:
        inner = line.inner
        if self.is_statement(inner) and inner.verb.key not in _REFUSABLE:
            template = "`refuse` takes a move, and `{verb}` is not one."
            raise InputError("not_a_move", template, verb=inner.verb.key, at=inner.verb.span)
        try:
            # Seating cannot be taken back, so it comes first, as it does for any other check.
            if not self.is_statement(inner):
                self._prepare_move(inner, line)
            elif not _skips_games(inner):
                self._prepare_statement(inner)
            checks.require_no_secret(self.game, line)
            move, guard = self._refused(line)
            if guard:
                return checks.check_refusal(self.game, move, guard, self._rehearse)
            self._rehearse(move)
        except IllegalMove:
            return None
        raise checks.allowed(move)

    def _refused(self, line: Line) -> tuple[Line, Word | None]:
        """What a `refuse` line tries, and the guard that it names."""
        inner = line.inner
        return (inner, None) if self.is_statement(inner) else checks.split_guard(self.game, inner)

    def _rehearse(self, line: Line) -> None:
        """Raises what the line would raise, and changes nothing."""
        game, frozen = self.game, dict(self.finder.frozen)
        try:
            if not self.is_statement(line):
                command = read_move(game, line, STATEMENTS)
            elif _skips_games(line):
                self._games_to_skip(line)
                return
            else:
                command = read_statement(game, line, self.finder)
            with self.match.rehearsal():
                if isinstance(command, c.DeclareWinner) and game.flow.is_in_setup:
                    finish_setup(game)
                self.match.apply(command)
        finally:
            self.finder.frozen.clear()
            self.finder.frozen |= frozen


def _skips_games(line: Line) -> bool:
    """Whether it is `next game N`."""
    words = line.words
    return (
        line.verb.key == "next" and len(words) == 2 and words[0].key == "game" and words[1].number is not None
    )


def _blamed(failure: RiskctlError, span: Span | None) -> RiskctlError:
    """A fault of the rules is shown twice: at the line that met it, and in the rule file."""
    where = failure.problems[0].span
    if isinstance(failure, RuleError) and span and where and where.source is not span.source:
        message = Message("rules_went_wrong", "The rules went wrong in this move, so it is undone.")
        failure.problems.insert(0, Problem(message, span))
    return failure.at(span)
