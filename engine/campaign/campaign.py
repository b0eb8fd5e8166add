"""A campaign in use: the live game, and what must be on the disk to bring it back."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

from ...dsl.errors import Failure, Malformed, Problem
from ..box.box import Box
from ..checking.box_change_check import vet
from ..game.game import Game
from ..game.record import Record, Seat, Seating
from ..transcript.runner import Referee
from . import export, lasting_state, move_log, past_games
from .disk import Disk
from .save_file import Saved, advising, contents_of, load, logged
from .schema import Hidden, Lasting, Logged, PastGame, SeatRow, Seats

_LINES_IN_A_LOG = 10_000  # Then it is folded in, so that it never nears its limit.
_RESCUE = (
    "If a packet is to blame, use `riskctl campaign replace` or `retire`. "
    "Otherwise `riskctl campaign upgrade` keeps as much of the game as it can."
)


class Campaign:
    """The file holds the world as the game in progress found it, and that game's record.

    So opening replays one game at most, and undo reaches back to its first move.
    """

    def __init__(self, disk: Disk, saved: Saved | None, box: Box | None = None, traced: bool = False) -> None:
        self.disk = disk
        self.traced = traced
        self.on_new_game: Callable[[Game], None] = lambda game: None  # Called before any replay.
        self.notes: dict[str, Any] = deepcopy(saved.hidden.notes) if saved else {}  # JSON, for the table.
        self.start = saved  # All but the live game's record. None until a new campaign has a box.
        self._first_box = box
        self._referee: Referee | None = None
        self._scribe = move_log.Scribe()
        self._on_disk: tuple[object, ...] | None = None  # What the file was saved with; None forces a save.
        self._save = ""
        self._logged = 0
        self._lines_on_disk = 0
        self._notes_on_disk: dict[str, Any] = {}

    @classmethod
    def read(cls, path: Path, traced: bool = False, or_found: bool = False) -> Self:
        """To look at, or to play on without saving. It needs no lock."""
        disk = Disk(path)
        return cls(disk, None if or_found and not disk.path.exists() else load(disk), traced=traced)

    @classmethod
    def open(cls, path: Path, traced: bool = False, or_found: bool = False) -> Self:
        """To play on. With `or_found`, the referee's first header packs the box if there is no file yet."""
        disk = Disk(path)
        if not or_found and not disk.path.exists():
            load(disk)  # It says so, and leaves no lock file behind.
        disk.lock()
        try:
            return cls(disk, None if or_found and not disk.path.exists() else load(disk), traced=traced)
        except BaseException:
            disk.unlock()
            raise

    @classmethod
    def found(cls, path: Path, box: Box | None = None, traced: bool = False) -> Self:
        """Nothing is written until the first `sync`. With no box, the referee's first header packs it."""
        disk = Disk(path)
        disk.lock()
        if disk.path.exists():
            disk.unlock()
            raise Malformed(f"There is already a file `{path}`.", None, "Give the new campaign another name.")
        return cls(disk, None, box, traced)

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

    # The live game

    @property
    def referee(self) -> Referee:
        if self._referee is None and (problem := self.look()):
            self._referee = None
            raise Malformed.of([problem._replace(warning=False)])
        assert self._referee
        return self._referee

    def look(self) -> Problem | None:
        """Brings the campaign to life, and warns if its game in progress replays only in part."""
        with advising(self.disk):
            failure = self.take_up(self.start)
        if failure is None:
            return None
        # The record's own line is left out, since it may spell a secret.
        cause, where = failure.problems[-1].message, failure.problems[0].span
        notes = (f"At line {where.line} of its record: {cause}" if where else cause, _RESCUE)
        return Problem(
            f"The game in progress in `{self.path}` cannot be played again.", None, notes, warning=True
        )

    def go_back_to(self, saved: Saved | None) -> None:
        """Forgets all that has been played since `saved`."""
        self.start, self._referee, self._on_disk = saved, None, None

    @property
    def game(self) -> Game:
        return self.referee.game

    def take_up(self, saved: Saved | None, forgiving: bool = False) -> Failure | None:
        """Brings a saved state to life, with as much of its game as will replay. Gives what stopped that."""
        if saved is None:
            game = self._first_box and Game(self._first_box, traced=self.traced)
        else:
            try:
                game = Game(saved.box(saved.hidden.box), tuple(saved.hidden.opened), self.traced)
            except Malformed as failure:
                raise failure.noting(_RESCUE) from None
            lasting_state.restore(game.world, [saved.world, saved.hidden.world], saved.locate, forgiving)
        referee = Referee(game=game, traced=self.traced, check_box_change=vet)
        referee.on_new_game = self._packed
        if saved and game:
            referee.finder.frozen |= saved.sources
            seats = tuple(Seat(row.name, row.colour) for row in saved.seats.players)
            options = lasting_state.restored_options(game.box, saved.seats.options, saved.locate, forgiving)
            referee.seating = Seating(seats, options, saved.hidden.seed)
        self.start, self._referee, self._scribe = saved, referee, move_log.Scribe()
        self._on_disk = None
        if game:
            self._packed(game)
        record = saved and saved.hidden.moves
        failure = None if record is None else move_log.replay(referee, referee.seating, record)
        referee.before_seating = self._close_the_chapter
        return failure

    def _packed(self, game: Game) -> None:
        if self.start is None:
            assert self._referee
            box = contents_of(game.box, self._referee.finder)
            self.start = Saved(Seats(), Lasting(), (), Hidden(first_box=box, box=box), {})
            self.start = self._between_games(game)
        self.on_new_game(game)

    def _close_the_chapter(self) -> None:
        """From here on, the last game is history and cannot be undone."""
        game = self.game
        if game.record.entries and (game.is_over or not game.record.is_seated):
            self.start, self._on_disk = self._between_games(game), None
            game.record = Record(Seating(()), [], game.chance.log)

    @property
    def is_between_games(self) -> bool:
        """Whether the last game is over, or none has begun."""
        referee = self.referee
        return not referee.has_game or referee.game.is_over or not referee.game.record.is_seated

    @property
    def history(self) -> tuple[PastGame, ...]:
        return self.saved().history if self.start else ()

    def transcript(self) -> str:
        """All of it, the game in progress too, as one transcript that needs no other file."""
        return export.transcript(self.saved())

    # What the file holds

    def saved(self) -> Saved:
        """The campaign as a save would hold it now."""
        if self._referee is None and self.start:
            return self.start.changed(notes=self.notes)
        game, referee = self.game, self.referee
        assert self.start
        if self.is_between_games:
            return self._between_games(game)
        self._scribe.follow(game.record, move_log.queued_lines(game))
        saved = self.start._replace(seats=_seats(game.record.seating), sources=dict(referee.finder.frozen))
        return saved.changed(seed=game.record.seating.seed, moves=list(self._scribe.lines), notes=self.notes)

    def _between_games(self, game: Game) -> Saved:
        assert self.start
        assert self._referee
        self._scribe.follow(game.record)
        history, preface, seating = self.start.history, self.start.hidden.preface, self._referee.seating
        if game.record.is_seated:
            lines = [*preface, *export.header_lines(game.record.seating), *self._scribe.lines]
            history, preface = (*history, past_games.past_game(game, lines)), list[str]()
        else:
            preface = [*preface, *self._scribe.lines]
        shown, hidden = lasting_state.taken_from(game.world)
        finder = self._referee.finder
        box = contents_of(game.box, finder)
        return Saved(_seats(seating), shown, history, self.start.hidden, dict(finder.frozen)).changed(
            box=box,
            opened=list(game.opened),
            world=hidden,
            seed=seating.seed,
            preface=preface,
            moves=None,
            notes=self.notes,
        )

    def sync(self) -> None:
        """Puts all that has happened on the disk. Within a game, that is one line of the side log."""
        if self._referee is None or not self._referee.has_game:
            return
        game, scribe = self.game, self._scribe
        is_between_games = self.is_between_games
        scribe.follow(game.record, () if is_between_games else move_log.queued_lines(game))
        has_new_notes = self.notes != self._notes_on_disk
        is_same = scribe.unchanged == len(scribe.lines) == self._lines_on_disk and not has_new_notes
        if (
            self._on_disk != self._frame()
            or self._logged >= _LINES_IN_A_LOG
            or (is_between_games and not is_same)
        ):
            self.save()
        elif not is_same:
            entry = Logged(
                save=self._save,
                keep=scribe.unchanged,
                moves=scribe.lines[scribe.unchanged :],
                notes=self.notes if has_new_notes else None,
            )
            frame, self._on_disk = self._on_disk, None  # A line that is torn must stay the log's last.
            self.disk.append(logged(entry))
            self._logged += 1
            self._is_written(frame)

    def save(self) -> None:
        """Writes the whole file, and so folds the side log in."""
        if self.start is None and not self.referee.has_game:
            return
        if not self.disk.is_locked:
            raise Failure(f"`{self.path}` is not open for writing.")
        self._on_disk = None
        text, self._save = self.saved().text()
        self.disk.save(text)
        self._logged = 0
        self._is_written(self._frame() if self._referee else None)

    def _frame(self) -> tuple[object, ...]:
        """What the side log cannot change."""
        return self.is_between_games, self.game.record.seating, len(self.referee.finder.frozen)

    def _is_written(self, frame: tuple[object, ...] | None) -> None:
        self._on_disk = frame
        self._lines_on_disk = self._scribe.unchanged = len(self._scribe.lines)
        if self.notes != self._notes_on_disk:
            self._notes_on_disk = deepcopy(self.notes)


def _seats(seating: Seating) -> Seats:
    return Seats(
        players=[SeatRow(name=name, colour=colour) for name, colour in seating.seats],
        options={name: lasting_state.stored(value) for name, value in seating.options.items()},
    )
