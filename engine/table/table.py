"""One campaign in play. The table makes moves, saves them, and tells its feed. It never waits for anyone."""

from __future__ import annotations

import zlib
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from threading import RLock
from types import MappingProxyType
from typing import NamedTuple

from ...dsl.support.errors import InputError, RiskctlError, RuleError
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Line
from ..bots.search import is_worth_a_search
from ..campaign import Campaign
from ..game.flow import Stage
from ..game.game import Game
from ..game.notation import read_move, verbs
from ..game.record import move_line
from ..game.snapshot import counterpart
from ..machine.builtins import Forbidden
from ..machine.moves import Move, Question
from ..machine.things import Thing
from ..views import redaction
from ..views.board import Board, board_of
from .errors import CannotContinue, StaleRevision, places_in_files
from .feed import Feed, FeedItem
from .lobby import Lobby
from .poll import questions_ahead
from .real_dice import DiceNeeded, RealDice
from .seats import SeatControl, forced_answer, this_turn
from .thought import Thought
from .turn_summary import summary

_MOST_STEPS_IN_A_ROW = 20_000  # After that, the bots are probably in a game that has no end.
_REVISION_NOTE = "revision"


class TableOptions(NamedTuple):
    """How a table differs for people, who react to what they see, and for a script."""

    begins_at_once: bool  # If not, the set-up waits for a first move, so that `given` can replace it.
    plays_forced_answers: bool  # A question with one possible answer is answered without asking.
    lines_are_scripted: bool  # As in a transcript, players are asked one by one, and lines take defaults.
    keeps_standing_answers: bool  # They carry over to the next game.
    opponent: str  # The bot that plays and gives hints, unless another is asked for.


FOR_PEOPLE = TableOptions(
    begins_at_once=True,
    plays_forced_answers=True,
    lines_are_scripted=False,
    keeps_standing_answers=True,
    opponent="search",
)
FOR_A_SCRIPT = TableOptions(
    begins_at_once=False,
    plays_forced_answers=False,
    lines_are_scripted=True,
    keeps_standing_answers=False,
    opponent="default",
)


class _Turn(NamedTuple):
    """A bot's turn, and the board that it began with."""

    key: str
    player: str
    board: Board


class Table:
    """Hold `lock` to look at it, and change it only inside `changing`."""

    def __init__(
        self,
        campaign: Campaign,
        options: TableOptions = FOR_PEOPLE,
        flags: Mapping[str, str] = MappingProxyType({}),
        bots: int = 0,
        real_dice: bool = False,
        opponent: str | None = None,
    ) -> None:
        """`flags` stand for header lines, by their first word."""
        self.lock = RLock()
        self.campaign = campaign
        self.options = options
        self.feed = Feed()
        self.seats = SeatControl(campaign.notes, options.opponent)
        self.seats.chosen_opponent = opponent or self.seats.chosen_opponent
        self.real_dice = RealDice(self._people_roll) if real_dice else None
        self.is_paused = False  # Nothing moves by itself after an interruption or a failure.
        self.is_interrupted = False  # Set it, even without the lock, to pause before the next step.
        self.has_undone_chance = False  # Whether the queued dice and cards were put there by an undo.
        self.begun_for_a_query: int | None = None  # The revision, if a script began a game only to look.
        self._questions_ahead: tuple[int, list[Question]] = -1, []  # With the revision that they are for.
        self._turn: _Turn | None = None
        self._thought: Thought | None = None
        self._steps_in_a_row = 0
        self._step_waiting_for_dice: Move | None = None
        self.revision: int
        self._fingerprint: int
        self.revision, self._fingerprint = _saved_revision(campaign)

        campaign.on_new_game = _narrate
        self.runner = campaign.runner
        self.runner.takes_defaults = False  # Bots and standing answers come before defaults.
        if self.has_game:
            self.feed.collect(self.game)
            self.feed.restart(self.game)
            self.game.chance.source = self.real_dice
        self.replayed_items = self.feed.last_number  # The feed's first items tell the game so far.
        self.lobby = Lobby(campaign, self.feed, self.seats, flags, bots, options.lines_are_scripted)

    # Looking

    @property
    def has_game(self) -> bool:
        """Whether the rules are loaded. A new campaign loads them late, since a line may choose them."""
        return self.runner.has_game

    @property
    def game(self) -> Game:
        if not self.runner.has_game:
            self.lobby.load_box()
        return self.runner.game

    @property
    def is_playing(self) -> bool:
        """Whether a game is on the table, even one that is just over."""
        return self.runner.header is None

    @property
    def only_person(self) -> Thing | None:
        """One person among bots has nobody to hide anything from."""
        people = self.seats.people(self.game)
        return people[0] if len(people) == 1 else None

    def is_verb(self, word: str) -> bool:
        return word in verbs(self.game)

    def asked(self) -> list[Question]:
        """The open question, once for each person who can answer it now."""
        with self.lock:
            game = self.game
            if not (self.is_playing and game.question):
                return []
            if self.options.lines_are_scripted or not self.seats.people(game):
                return [game.question]
            if self._questions_ahead[0] != self.revision:
                is_put_to_several = len(game.questions) > 1 or game.question.is_secret
                self._questions_ahead = (
                    self.revision,
                    [*game.questions] if is_put_to_several else questions_ahead(game),
                )
            return [
                each for each in self._questions_ahead[1] if not self.seats.answers_by_itself(game, each)
            ] or [game.question]

    def events(self, viewer: Thing | None, since: int, is_host: bool = False) -> list[FeedItem]:
        with self.lock:
            return self.feed.read(viewer, since, is_host)

    def validate(self, line: Line, other_words: Sequence[str] = (), with_secrets: bool = False) -> Move:
        """The legal move that a line stands for. Without `with_secrets`, a refusal gives no secret away."""
        with self.lock:
            game = self.game
            move = read_move(game, line, other_words)
            try:
                with game.evaluating():
                    return game.validate(move)[1]
            except Forbidden as refusal:
                raise refusal if with_secrets else redaction.refusal(game, move, refusal) from None

    # Changing

    @contextmanager
    def changing(self, revision: int | None = None) -> Generator[None]:
        """Holds the lock, and saves afterwards. With a `revision`, the table must still be at it."""
        with self.lock:
            self.require_revision(revision)
            try:
                yield
            except RiskctlError:
                self._end_roll()
                self._commit()
                raise
            self._commit()

    def require_revision(self, revision: int | None) -> None:
        if revision not in (None, self.revision):
            raise StaleRevision("stale_revision", "The game has moved on since you last saw it.")

    def mark_changed(self) -> None:
        """Gives a new revision for a change outside the game, such as a request to undo."""
        self.revision += 1
        self.campaign.notes[_REVISION_NOTE] = [self.revision, self._fingerprint]

    def resume(self) -> None:
        """Lets the bots and the standing answers go on after a pause."""
        with self.lock:
            self.is_paused = False

    def open(self) -> None:
        """Takes up the game in progress, or seats the one that the flags ask for."""
        with self.changing():
            if self.is_playing:
                self.lobby.keep_present_players()
            elif self.options.begins_at_once:
                self.lobby.load_box()
                if self.lobby.knows_who_plays:
                    self.seat()

    def seat(self) -> None:
        """Seats the next game, if none is on the table. It can still be staged."""
        with self.changing():
            if not self.is_playing:
                if self.has_game:
                    self.game.chance.source = None  # The seating cannot be tried again for real dice.
                self.lobby.seat()
                self.game.chance.source = self.real_dice

    def begin(self) -> None:
        """Seats the next game if need be, and plays until a person must move."""
        with self.changing():
            self.seat()
            self.advance()
            if self.game.stage is Stage.SEATED and not self.game.question:
                self.game.begin()
                self._commit()
                self.advance()

    def advance(self, forced_answers: bool = False) -> None:
        """Takes every step that needs no person."""
        while self.step(forced_answers):
            pass

    def prepare_bot_move(self) -> Thought | None:
        """The search that the next step needs, if any. Once it has chosen, `step` makes its move."""
        with self.lock:
            game = self.game
            is_searching = self.seats.opponent == "search" and self.seats.is_bot(game.mover)
            if not (self.is_playing and is_searching and not game.is_over and is_worth_a_search(game)):
                return None
            self._thought = Thought(game, self.seats.bot(game, "search"), self.revision)
            return self._thought

    def prepare_hint(self, player: Thing) -> Thought:
        """A hint for a player who must move, which knows their secrets."""
        with self.lock, self.game.answering(player):
            return Thought(self.game, self.seats.adviser(self.game), self.revision)

    def step(self, forced_answers: bool = False) -> bool:
        """Makes one move of a bot, a standing answer or a forced answer. Says whether there was one."""
        with self.changing():
            if not self.is_playing or self.is_paused:
                return False
            try:
                move = self._step_waiting_for_dice or self._next_step(forced_answers)
                if move is None:
                    self._steps_in_a_row = 0
                elif self.is_interrupted or self._steps_in_a_row >= _MOST_STEPS_IN_A_ROW:
                    self.is_paused, self._steps_in_a_row = True, 0
                    self.feed.add(
                        "notice",
                        Sentence("The bots have stopped. Any move or an empty line sets them going again."),
                    )
                else:
                    self._take_step(move)
            except RiskctlError:
                self.is_paused = True  # The same step would only fail again.
                raise
            return move is not None and not self.is_paused

    def _next_step(self, forced_answers: bool) -> Move | None:
        game = self.game
        if game.stage is Stage.SEATED and not game.question and self.options.begins_at_once:
            game.begin()
            self._commit()
        if not game.question and game.stage not in (Stage.PLAYING, Stage.ENDED):
            return None
        thought, self._thought = self._thought, None
        if thought and thought.move and thought.revision == self.revision:
            return counterpart(thought.move, game)
        if move := self.seats.move(game):
            return move
        return forced_answer(game) if forced_answers or self.options.plays_forced_answers else None

    def _take_step(self, move: Move) -> None:
        game = self.game
        is_action = game.question is None
        line = redaction.redacted(game, move_line(move._replace(player=game.mover), signed=True))
        self._step_waiting_for_dice = move
        was_narrated = self.make(move)
        self._step_waiting_for_dice = None
        self._steps_in_a_row += 1
        if is_action and not was_narrated:
            self.feed.add("move", line, {"has_arguments": bool(move.arguments)})

    def make(self, move: Move) -> bool:
        """Makes a move and saves it. Says whether the rules had words for it."""
        with self.changing():
            game = self.game
            question = game.question
            try:
                game.play(move)
            except DiceNeeded:
                if question:
                    game.reopen_question()
                raise
            except InputError as failure:
                if places_in_files(failure):  # A packet that is due cannot open.
                    raise RuleError.of(failure.problems) from None
                # The queued dice or cards do not fit this move.
                if question and not game.question:
                    game.reopen_question()
                game.chance.drop_queues()
                self.feed.skip(game)
                if self.has_undone_chance:
                    self.has_undone_chance = False
                    return self.make(move)
                self.is_paused = True
                raise failure.noting(Sentence("All queued dice and cards are dropped.")) from None
            if question:
                self.seats.forget_early_answer(question.player)
            return self._commit()

    def take_back(self, entry: int) -> None:
        """Undoes this entry of the record, and all after it."""
        with self.changing():
            game = self.game
            game.undo(entry)
            if self.real_dice:
                game.chance.dice.clear()
            self.has_undone_chance = bool(game.chance.dice or game.chance.draws)
            if game.record.is_seated:
                self.runner.header = None
            self.seats.on_auto.clear()
            self.feed.restart(game)
            self._turn = None

    # Real dice

    def cancel_roll(self) -> None:
        """Gives up the move that waits for real dice."""
        with self.changing():
            self._end_roll()
            self.game.chance.drop_queues()
            self.is_paused, self.has_undone_chance = True, False

    def _end_roll(self) -> None:
        self._step_waiting_for_dice = None
        if self.real_dice and self.real_dice.needed:
            self.real_dice.end_try()
            self.feed.skip(self.game)

    def _people_roll(self) -> bool:
        """Bots roll their own dice, unless a person has a part in the move."""
        self.feed.collect(self.game, in_mid_move=True)
        entry = self.game.record.entries[-1]
        players = [move.player for move in (entry.what, *entry.answers) if isinstance(move, Move)]
        return not players or not all(map(self.seats.is_bot, players))

    # Saving

    def _commit(self) -> bool:
        """Saves, and only then tells the feed. Says whether the rules had words for what happened."""
        if not self.has_game:
            return False
        game, runner = self.game, self.runner
        has_changed = self._update_revision()
        if game.record.entries or (has_changed and self.campaign.path.exists()):
            self.seats.note()
            try:
                self.campaign.sync()
            except RiskctlError as failure:
                failure.noting(Sentence("The last move is not saved, so play stops here."))
                raise CannotContinue(failure) from None
        if runner.warnings:
            self.feed.add("problems", data={"problems": runner.warnings[:], "origin": ""})
        if runner.output:
            self.feed.add("output", data={"lines": runner.output[:]})
        runner.warnings.clear()
        runner.output.clear()
        if self.real_dice:
            if self.real_dice.needed and not has_changed:
                return False
            self.real_dice.end_try(move_goes_on=game.question is not None)
        was_narrated = self.feed.collect(game)
        if has_changed and game["under_way"]:
            self._sum_up_a_bots_turn(game)
        return was_narrated

    def _sum_up_a_bots_turn(self, game: Game) -> None:
        turn, key = self._turn, this_turn(game) if game.stage is Stage.PLAYING else ""
        if turn and turn.key != key:
            self._turn = None
            if text := summary(turn.player, turn.board, board_of(game)):
                self.feed.add("summary", text, {"player": turn.player})
        if key and self._turn is None and self.seats.is_bot(game["current"]) and self.seats.people(game):
            self._turn = _Turn(key, game["current"].id, board_of(game))

    def _update_revision(self) -> bool:
        """The revision is saved with the campaign, so that a restart never uses a number twice."""
        game, entries = self.game, self.game.record.entries
        state = (
            *(game["game_number"], game.stage.name, self.is_playing, game.question is None),
            *(len(entries), len(entries[-1].answered) if entries else 0),
            *(len(game.chance.dice), len(game.chance.draws), len(self.lobby.lines), self.seats.data()),
        )
        fingerprint = zlib.crc32(ascii(state).encode())
        if fingerprint == self._fingerprint:
            return False
        self._fingerprint = fingerprint
        self.mark_changed()
        return True


def _saved_revision(campaign: Campaign) -> tuple[int, int]:
    match campaign.notes.get(_REVISION_NOTE):
        case [int(revision), int(fingerprint)]:
            return revision, fingerprint
        case _:
            return 0, 0


def _narrate(game: Game) -> None:
    game.runtime.viewer = None
    game.runtime.narrating = game.runtime.watching = True
