"""A campaign on the disk: it is opened under a lock, and all that happens is written as it happens."""

from copy import deepcopy
from pathlib import Path
from time import monotonic
from typing import Any, Self, TypeVar

from ...dsl.support.errors import InputError, Problem, RiskctlError, warning
from ..checking.box_change_check import check_box_change
from ..game.game import Game
from ..game.match import Match
from ..machine.things import Value
from ..transcript.runner import TranscriptRunner
from . import export, move_log
from .disk import Disk
from .live import RESCUE, LiveCampaign
from .save_file import Saved
from .schema import Logged
from .store import Store, advising, load

R = TypeVar("R", bound=TranscriptRunner)
# The whole file is written again after this many moves or seconds, so that a copy of it lacks little.
_MOVES_BETWEEN_SAVES = 10
_SECONDS_BETWEEN_SAVES = 10


class Campaign(LiveCampaign):
    def __init__(self, disk: Disk, traced: bool = False, create_if_missing: bool = False) -> None:
        self.disk = disk
        self._store = Store(disk)
        super().__init__(None if create_if_missing and not disk.path.exists() else self._store.load(), traced)
        self._key_on_disk: tuple[object, ...] | None = None  # None forces a whole save.
        self._logged = 0  # Lines of the side log.
        self._saved_at = 0.0
        self._lines_on_disk = 0
        self._notes_on_disk: dict[str, Any] = {}
        self._revision_on_disk = 0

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
    def match(self) -> Match:
        if self.live is None and (problem := self.load_live_game()):
            self.live = None
            raise InputError.of([problem._replace(warning=False)])
        assert self.live
        return self.live

    @property
    def game(self) -> Game:
        return self.match.game

    def load_live_game(self) -> Problem | None:
        """Gives a warning if the game in progress replays only in part."""
        assert self.start
        with advising(self.disk):
            _, failure = self.restore(self.start)
        if failure is None:
            return None
        # The record's own line is left out, since it may spell a secret.
        cause, where = failure.problems[-1].message, failure.problems[0].span
        notes = (f"At line {where.line} of its record: {cause}" if where else cause, RESCUE)
        template = "The game in progress in `{path}` cannot be played again."
        return warning("cannot_replay", template, advice=notes, path=self.path)

    def go_back_to(self, saved: Saved | None) -> None:
        """Forgets all that has been played since `saved`."""
        self.start, self.live, self._key_on_disk = saved, None, None

    def runner(self, folder: Path = Path(), kind: type[R] = TranscriptRunner) -> R:
        """Reads lines into the campaign. A new one gets its box from their header."""
        runner = kind(folder, self.match if self.start else None, check_box_change=check_box_change)
        runner.finder.frozen, runner.new_match = self.finder.frozen, self.create
        runner.hides_sealed_names = True
        return runner

    def transcript(self) -> str:
        """All of it, the game in progress too, as one transcript that needs no other file."""
        return export.transcript(self.saved())

    def keep_a_copy(self, saved: Saved) -> Path:
        """Keeps an earlier state as a campaign file of its own."""
        return self.disk.set_aside(whole_file(saved), "before")

    # Writing

    def sync(self) -> None:
        """Puts all that has happened on the disk. Within a game, that is mostly one line of the side log."""
        if self.live is None:
            return
        game, log, is_between_games = self.live.game, self.move_log, self.is_between_games
        log.follow(game.record, () if is_between_games else move_log.queued_lines(game))
        has_new_notes = self.notes != self._notes_on_disk
        is_same = log.unchanged == len(log.lines) == self._lines_on_disk and not has_new_notes
        is_same = is_same and self.live.revision == self._revision_on_disk
        if self._key_on_disk != self._save_key() or (is_between_games and not is_same):
            self._save(is_being_played=not is_between_games)
        elif is_same:
            return
        elif self._is_time_to_save():
            self._save(is_being_played=True, verify=False)  # Only moves and notes are new.
        else:
            entry = Logged(
                keep=log.unchanged,
                moves=log.lines[log.unchanged :],
                notes=self.notes if has_new_notes else None,
                revision=self.live.revision,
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
        if self.start:
            self._save(is_being_played=False)

    def _save(self, is_being_played: bool, verify: bool = True) -> None:
        if not self.disk.is_locked:
            raise RiskctlError("read_only_campaign", "`{path}` is not open for writing.", path=self.path)
        self._key_on_disk = None
        self._store.save(self.saved(), is_being_played, verify)
        self._logged, self._saved_at = 0, monotonic()
        self._mark_written(self._save_key() if self.live else None)

    def _save_key(self) -> tuple[object, ...]:
        """What the side log cannot hold. When this changes, the whole file must be written."""
        return self.is_between_games, self.start, len(self.finder.frozen), self.game.record.seating

    def _mark_written(self, key: tuple[object, ...] | None) -> None:
        self._key_on_disk = key
        self._lines_on_disk = self.move_log.unchanged = len(self.move_log.lines)
        self._revision_on_disk = self.live.revision if self.live else 0
        if self.notes != self._notes_on_disk:
            self._notes_on_disk = deepcopy(self.notes)


def whole_file(saved: Saved) -> bytes:
    """A campaign file that needs no side log."""
    text, _ = saved.changed(is_being_played=False).text()
    return text.encode()


def glance(path: Path) -> dict[str, Value]:
    """What a list of campaigns says of one. Nothing is replayed."""
    try:
        saved, problem = load(Disk(path)).saved, None
    except RiskctlError as failure:
        saved, problem = None, failure.problems[0].message
    return {
        "file": str(path),
        "games": saved and len(saved.history),
        "in_progress": saved and saved.hidden.moves is not None,
        "players": [row.name for row in saved.seats.players] if saved else [],
        "over": saved and saved.hidden.epilogue is not None,
        "epilogue": (saved and saved.hidden.epilogue) or [],
        "problem": problem,
    }
