"""Loads and saves one campaign, and never overwrites a state that it did not load or write.

A synced folder can replace any of the files at any moment. So each state carries its `versions`: for each
riskctl that has changed the campaign, how many changes it made. They tell an ancestor from a stranger.
"""

from collections.abc import Generator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from ...dsl.sources import read
from ...dsl.support.errors import InputError, Problem, RiskctlError, warning
from ...dsl.support.messages import Sentence
from . import migrate
from .disk import Disk
from .save_file import Saved, logged
from .schema import Logged

_WRITERS_REMEMBERED = 100


class Stamp(NamedTuple):
    """Which save a file or a side log belongs to, and who changed it last."""

    save: str
    writer: str
    changes: int


def stamp_of_file(data: bytes) -> Stamp | None:
    """None if it cannot be read as a campaign."""
    try:
        saved = migrate.opened(Path(), data, b"").saved
    except RiskctlError:
        return None
    return Stamp(saved.save, *[*saved.hidden.versions.items()][-1])


def stamp_of_log(log: bytes) -> Stamp | None:
    """None if it has no whole line."""
    return next(
        (Stamp(each.save, *each.version) for each in reversed(migrate.log_entries(log)) if each), None
    )


def load(disk: Disk) -> migrate.Opened:
    log = disk.contents(disk.log)  # First, so that a writer who folds it in meanwhile takes no move from us.
    if not disk.path.exists():
        read(disk.shown)  # It says so, and offers a name that is near.
    with advising(disk):
        return migrate.opened(disk.shown, disk.contents(disk.path), log)


@contextmanager
def advising(disk: Disk) -> Generator[None]:
    """Points from a damaged file to its copy, if that is any better."""
    try:
        yield
    except InputError as failure:
        with suppress(RiskctlError):
            backup = disk.contents(disk.copy)
            if backup != disk.contents(disk.path) and stamp_of_file(backup):
                failure.noting(
                    f"Nothing has been changed. Fix it, or copy the last good save over it: `{disk.copy}`."
                )
        raise


class Store:
    def __init__(self, disk: Disk) -> None:
        self.disk = disk
        self.warnings: list[Problem] = []
        self._writer = token_hex(6)
        self._versions: dict[str, int] = {}
        self._state: Saved | None = None  # What the disk holds, unless the side log has grown since.
        self._save = ""
        self._loaded: dict[str, bytes] = {}  # The file as it was loaded, by the name of its save.
        self._own = b""  # The file as it was last loaded or written.
        self._unmigrated: migrate.Opened | None = None  # Until a file of an older format has been backed up.

    def load(self) -> Saved:
        opened = load(self.disk)
        saved, self._own, self._unmigrated = opened.saved, opened.file, opened if opened.is_migrated else None
        self.warnings += opened.warnings
        self._state, self._versions, self._save = _unstamped(saved), dict(saved.hidden.versions), saved.save
        self._loaded = {saved.save: self._own}
        if saved.hidden.is_being_played and not self.disk.log.exists():
            template = "`{path}` was copied during play, so it may lack the last few moves."
            advice = Sentence("To get every move, quit the game first, and then copy the file.")
            self._warn("copied_in_play", template, advice)
        if self.disk.is_locked:
            self._set_strangers_aside()
        elif self._is_behind_its_backup():
            template = (
                "The backup `{backup}` holds play that `{path}` lacks. An older copy may have come back."
            )
            advice = Sentence("To go on from the backup, copy it over the campaign.")
            self._warn("backup_is_ahead", template, advice, backup=self.disk.copy)
        return saved

    def save(self, saved: Saved, is_being_played: bool = False, verify: bool = True) -> None:
        """Writes the whole file. While it `is_being_played`, more moves will follow in the side log."""
        state = _unstamped(saved)
        if state != self._state:
            self._count_a_change()
        elif self._writer not in self._versions and self._has_been_replaced():
            template = "Another copy of `{path}` has arrived. Nothing was played here, so that copy stays."
            self._warn("copy_arrived", template)
            return
        text, save = saved.changed(versions=self._versions, is_being_played=is_being_played).text(verify)
        self._set_strangers_aside()
        if old := self._unmigrated:
            kept, self._unmigrated = self.disk.set_aside(old.file, "before", old.log), None
            template = (
                "`{path}` now has a newer format. For an older riskctl, it is kept as it was in `{kept}`."
            )
            self._warn("migrated", template, kept=kept)
        data = text.encode()
        self.disk.save(data, with_log=is_being_played)
        self._state, self._save, self._own = state, save, data

    def append(self, entry: Logged) -> None:
        """Adds a line to the side log. Call it only while `disk.can_append`."""
        self._state = None
        self._count_a_change()
        version = self._writer, self._versions[self._writer]
        self.disk.append(logged(entry.model_copy(update={"save": self._save, "version": version})))

    def _count_a_change(self) -> None:
        count = self._versions.pop(self._writer, 0) + 1
        self._versions = dict([*self._versions.items(), (self._writer, count)][-_WRITERS_REMEMBERED:])

    def _includes(self, stamp: Stamp | None) -> bool:
        """Whether our state is that one, or has grown from it."""
        return stamp is not None and self._versions.get(stamp.writer, -1) >= stamp.changes

    def _has_been_replaced(self) -> bool:
        return self.disk.contents(self.disk.path) not in (self._own, b"")

    def _is_behind_its_backup(self) -> bool:
        backup = self.disk.contents(self.disk.copy)
        stamp = stamp_of_file(backup) if backup != self._own else None
        # A writer may have saved since we loaded.
        return stamp is not None and not self._includes(stamp) and not self._has_been_replaced()

    def _set_strangers_aside(self) -> None:
        disk = self.disk
        file, backup = disk.contents(disk.path), disk.contents(disk.copy)
        strangers = [file] if file not in (self._own, b"") else []
        if backup not in (self._own, file, b"") and not self._includes(stamp_of_file(backup)):
            strangers.append(backup)
        log = b"" if disk.is_as_written else disk.contents(disk.log)
        stamp = stamp_of_log(log)
        if stamp is None or self._includes(stamp):
            log = b""
        # A side log is of use only beside the save that it continues.
        base = _saves(self._loaded, file, backup).get(stamp.save, b"") if stamp and log else None
        for data in dict.fromkeys(strangers if base is None else [*strangers, base]):
            kept = disk.set_aside(data, "conflict" if self._own else "old", log if data == base else b"")
            self._tell_of(kept if data else kept.with_name(f"{kept.name}.log"))
        if log:
            disk.remove(disk.log)
        if backup in strangers:
            disk.remove(disk.copy)
        if file in strangers:
            self._own = file

    def _tell_of(self, kept: Path) -> None:
        template = (
            "Another version of `{path}` was found, perhaps from a synced folder. It is kept as `{kept}`."
        )
        advice = Sentence("`riskctl campaign show` tells what it holds. Play on with the one that you want.")
        self._warn("set_aside", template, advice, kept=kept)

    def _warn(self, code: str, template: str, advice: str = "", **arguments: object) -> None:
        self.warnings.append(warning(code, template, None, advice, path=self.disk.shown, **arguments))


def _unstamped(saved: Saved) -> Saved:
    """Equal for two saves of the same state."""
    return saved._replace(origin=None, save="").changed(versions={}, is_being_played=False)


def _saves(known: Mapping[str, bytes], *files: bytes) -> dict[str, bytes]:
    return {**known, **{stamp.save: data for data in files if (stamp := stamp_of_file(data))}}
