"""A campaign in use: the live game, and what must be on the disk to bring it back."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from time import monotonic
from typing import Any, Self

from ...dsl.support.errors import InputError, Problem, RiskctlError
from ...dsl.support.messages import Message
from ..box.encoding import wrap
from ..checking.box_change_check import check_box_change
from ..game.game import Game
from ..game.record import Record, Seating
from ..transcript.runner import TranscriptRunner
from . import export, lasting_state, move_log, past_games, people
from .disk import Disk
from .save_file import Saved, advising, contents_of, encoded, load
from .schema import Hidden, Lasting, Logged, PastGame, SavedSeating, SeatRow
from .store import Store

# The whole file is written again after this many moves or seconds, so that a copy of it lacks little.
_MOVES_BETWEEN_SAVES = 10
_SECONDS_BETWEEN_SAVES = 10
_RESCUE = (
    "If a packet is to blame, use `riskctl campaign replace` or `retire`. "
    "Otherwise `riskctl campaign upgrade` keeps as much of the game as it can."
)


class Campaign:
    """The file holds the world as the game in progress found it, and that game's record.

    So opening replays one game at most, and undo reaches back to its first move.
    """

    def __init__(self, disk: Disk, traced: bool = False, create_if_missing: bool = False) -> None:
        self.disk = disk
        self._store = Store(disk)
        saved = None if create_if_missing and not disk.path.exists() else self._store.load()
        self.traced = traced
        self.on_new_game: Callable[[Game], None] = lambda game: None  # Called before any replay.
        self.notes: dict[str, Any] = deepcopy(saved.hidden.notes) if saved else {}  # JSON, for the table.
        self.start = saved  # All but the live game's record. None until a new campaign has a box.
        self._runner: TranscriptRunner | None = None
        self._move_log = move_log.MoveLog()
        self._key_on_disk: tuple[object, ...] | None = None  # None forces a whole save.
        self._logged = 0  # Lines of the side log.
        self._saved_at = 0.0
        self._lines_on_disk = 0
        self._notes_on_disk: dict[str, Any] = {}

    @classmethod
    def read(cls, path: Path, traced: bool = False, create_if_missing: bool = False) -> Self:
        """To look at, or to play on without saving. It needs no lock."""
        return cls(Disk(path), traced, create_if_missing)

    @classmethod
    def open(cls, path: Path, traced: bool = False, create_if_missing: bool = False) -> Self:
        """Opens a campaign to play on. A new one gets its box from the first header that it is given."""
        disk = Disk(path)
        if not create_if_missing and not disk.path.exists():
            load(disk)  # It says so, and leaves no lock file behind.
        disk.lock()
        try:
            return cls(disk, traced, create_if_missing)
        except BaseException:
            disk.unlock()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the lock. It saves nothing."""
        self.disk.unlock()

    @property
    def path(self) -> Path:
        return self.disk.shown

    def take_warnings(self) -> list[Problem]:
        """What loading and saving have found since the last call, such as a copy that was set aside."""
        warnings, self._store.warnings = self._store.warnings, []
        return warnings

    # The live game

    @property
    def runner(self) -> TranscriptRunner:
        if self._runner is None and (problem := self.load_live_game()):
            self._runner = None
            raise InputError.of([problem._replace(warning=False)])
        assert self._runner
        return self._runner

    def load_live_game(self) -> Problem | None:
        """Gives a warning if the game in progress replays only in part."""
        with advising(self.disk):
            failure = self.restore(self.start)
        if failure is None:
            return None
        # The record's own line is left out, since it may spell a secret.
        cause, where = failure.problems[-1].message, failure.problems[0].span
        notes = (f"At line {where.line} of its record: {cause}" if where else cause, _RESCUE)
        return Problem(
            Message(
                "cannot_replay", "The game in progress in `{path}` cannot be played again.", path=self.path
            ),
            None,
            notes,
            warning=True,
        )

    def go_back_to(self, saved: Saved | None) -> None:
        """Forgets all that has been played since `saved`."""
        self.start, self._runner, self._key_on_disk = saved, None, None

    @property
    def game(self) -> Game:
        return self.runner.game

    def restore(self, saved: Saved | None, forgiving: bool = False) -> RiskctlError | None:
        """Loads a saved state, with as much of its game as will replay. Gives what stopped that."""
        if saved is None:
            game = None
        else:
            try:
                game = Game(saved.box(saved.hidden.box), tuple(saved.hidden.opened), self.traced)
            except InputError as failure:
                raise failure.noting(_RESCUE) from None
            lasting_state.restore(game.world, [saved.world, saved.hidden.world], saved.locate, forgiving)
        runner = TranscriptRunner(game=game, traced=self.traced, check_box_change=check_box_change)
        runner.on_new_game = self._on_box_loaded
        if saved and game:
            runner.finder.frozen |= saved.sources
            seats = people.saved_seats(saved, game.world)
            options = lasting_state.restored_options(game.box, saved.seats.options, saved.locate, forgiving)
            runner.seating = Seating(seats, options, saved.hidden.seed)
        self.start, self._runner, self._move_log = saved, runner, move_log.MoveLog()
        self._key_on_disk = None
        if game:
            self._on_box_loaded(game)
        record = saved and saved.hidden.moves
        failure = None if record is None else move_log.replay(runner, runner.seating, record)
        runner.before_seating = self._end_previous_game
        runner.game_together = lambda one, other: people.game_together(self.history, one, other)
        return failure

    def _on_box_loaded(self, game: Game) -> None:
        if self.start is None:
            assert self._runner
            box = contents_of(game.box, self._runner.finder)
            self.start = Saved(SavedSeating(), Lasting(), (), Hidden(first_box=box, box=box), {})
            self.start = self._between_games(game)
        self.on_new_game(game)

    def _end_previous_game(self) -> None:
        """From here on, the last game is history and cannot be undone."""
        game = self.game
        if game.record.entries and (game.is_over or not game.record.is_seated):
            self.start, self._key_on_disk = self._between_games(game), None
            game.record = Record(Seating(()), [], game.chance.log)

    @property
    def is_between_games(self) -> bool:
        """Whether the last game is over, or none has begun."""
        runner = self.runner
        return not runner.has_game or runner.game.is_over or not runner.game.record.is_seated

    @property
    def history(self) -> tuple[PastGame, ...]:
        if self.start is None or self._runner is None or self.is_between_games:
            return self.saved().history if self.start else ()
        return people.with_renames(self.start.history, self.game.record)

    def transcript(self) -> str:
        """All of it, the game in progress too, as one transcript that needs no other file."""
        return export.transcript(self.saved())

    def keep_a_copy(self, saved: Saved) -> Path:
        """Keeps an earlier state as a campaign file of its own."""
        text, _ = saved.changed(is_being_played=False).text()
        return self.disk.set_aside(text.encode(), "before")

    # What the file holds

    def saved(self) -> Saved:
        """The campaign as a save would hold it now."""
        if self._runner is None and self.start:
            return self.start.changed(notes=self.notes)
        game, runner = self.game, self.runner
        assert self.start
        if self.is_between_games:
            return self._between_games(game)
        self._move_log.follow(game.record, move_log.queued_lines(game))
        saved = self.start._replace(seats=_seats(game.record.seating), sources=dict(runner.finder.frozen))
        return saved.changed(
            seed=game.record.seating.seed, moves=list(self._move_log.lines), notes=self.notes
        )

    def _between_games(self, game: Game) -> Saved:
        assert self.start
        assert self._runner
        self._move_log.follow(game.record)
        history = people.with_renames(self.start.history, game.record)
        preface, seating = self.start.hidden.preface, self._runner.seating
        if game.record.is_seated:
            lines = [*preface, *export.header_lines(game.record.seating), *self._move_log.lines]
            start = encoded(wrap(self.start.game_start().model_dump_json(exclude_defaults=True)))
            past = past_games.past_game(game, lines).model_copy(update={"start": start})
            history, preface = (*history, past), list[str]()
        else:
            preface = [*preface, *self._move_log.lines]
        shown, hidden = lasting_state.taken_from(game.world)
        finder = self._runner.finder
        box = contents_of(game.box, finder)
        return Saved(_seats(seating), shown, history, self.start.hidden, dict(finder.frozen)).changed(
            box=box,
            opened=list(game.opened),
            world=hidden,
            seed=seating.seed,
            preface=preface,
            moves=None,
            epilogue=list(game.epilogue) if game.campaign_is_over else None,
            notes=self.notes,
        )

    def sync(self) -> None:
        """Puts all that has happened on the disk. Any warnings join those of the runner."""
        if self._runner and self._runner.has_game:
            self._write_changes()
            self._runner.warnings += self.take_warnings()

    def _write_changes(self) -> None:
        """Within a game, that is mostly one line of the side log."""
        game, log_of_moves = self.game, self._move_log
        is_between_games = self.is_between_games
        log_of_moves.follow(game.record, () if is_between_games else move_log.queued_lines(game))
        has_new_notes = self.notes != self._notes_on_disk
        is_same = (
            log_of_moves.unchanged == len(log_of_moves.lines) == self._lines_on_disk and not has_new_notes
        )
        if self._key_on_disk != self._save_key() or (is_between_games and not is_same):
            self._save(is_being_played=not is_between_games)
        elif is_same:
            return
        elif self._is_time_to_save():
            self._save(is_being_played=True, verify=False)  # Only moves and notes are new.
        else:
            entry = Logged(
                keep=log_of_moves.unchanged,
                moves=log_of_moves.lines[log_of_moves.unchanged :],
                notes=self.notes if has_new_notes else None,
            )
            key, self._key_on_disk = self._key_on_disk, None  # A line that is torn must stay the log's last.
            self._store.append(entry)
            self._logged += 1
            self._mark_written(key)

    def _is_time_to_save(self) -> bool:
        return (
            self._logged >= _MOVES_BETWEEN_SAVES
            or monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES
            or not self.disk.can_append
        )

    def save(self) -> None:
        """Writes the whole file, which then needs no side log."""
        if self.start or self.runner.has_game:
            self._save(is_being_played=False)

    def _save(self, is_being_played: bool, verify: bool = True) -> None:
        if not self.disk.is_locked:
            raise RiskctlError("read_only_campaign", "`{path}` is not open for writing.", path=self.path)
        self._key_on_disk = None
        self._store.save(self.saved(), is_being_played, verify)
        self._logged, self._saved_at = 0, monotonic()
        self._mark_written(self._save_key() if self._runner else None)

    def _save_key(self) -> tuple[object, ...]:
        """What the side log cannot hold. When this changes, the whole file must be written."""
        return self.is_between_games, self.game.record.seating, len(self.runner.finder.frozen)

    def _mark_written(self, key: tuple[object, ...] | None) -> None:
        self._key_on_disk = key
        self._lines_on_disk = self._move_log.unchanged = len(self._move_log.lines)
        if self.notes != self._notes_on_disk:
            self._notes_on_disk = deepcopy(self.notes)


def _seats(seating: Seating) -> SavedSeating:
    return SavedSeating(
        players=[SeatRow(name=name, colour=colour, new=is_new) for name, colour, is_new in seating.seats],
        options={name: lasting_state.stored(value) for name, value in seating.options.items()},
    )
