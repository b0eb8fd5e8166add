"""The files of one campaign: its lock, its atomic saves, its backup and its side log."""

import errno
import os
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from ...dsl.sources import cannot_read
from ...dsl.support import limits
from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.files import remove_drafts, replacing, sync_folder, write_through, write_whole
from ...dsl.support.messages import Sentence
from . import locations


class Disk:
    def __init__(self, path: Path) -> None:
        self.shown = path
        try:
            self.path = path.resolve()  # Two ways to one file must meet at one lock.
            is_other = self.path.exists() and not self.path.is_file()
        except (OSError, ValueError, RuntimeError) as error:
            raise cannot_read(path, error) from None
        if is_other:
            raise InputError("not_a_file", "`{path}` is not a file.", path=path)
        self.copy, self.log = self._beside("bak"), self._beside("log")
        self._locks = ExitStack()
        self.is_locked = False
        self._log_file: BinaryIO | None = None
        self._written: object = None  # How the file and the side log looked after our last write.

    def _beside(self, ending: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{ending}")

    def lock(self) -> None:
        """The locks are the operating system's, so they end with this process however that ends."""
        from filelock import FileLock, Timeout

        with self._writing(), ExitStack() as locks:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                locks.enter_context(FileLock(self._beside("lock"), timeout=0, thread_local=False))
                # Someone may delete the first lock, so a second one is kept out of sight.
                if spare := locations.spare_lock(self.path):
                    locks.enter_context(FileLock(spare, timeout=0, thread_local=False))
            except Timeout:
                template = "`{path}` is open in another riskctl."
                advice = Sentence("Quit that one first. Nothing has been changed.")
                raise RiskctlError("campaign_locked", template, path=self.shown, advice=advice) from None
            remove_drafts(self.path)
            remove_drafts(self.copy)
            self._locks, self.is_locked = locks.pop_all(), True

    def unlock(self) -> None:
        self._close_log()
        self._locks.close()
        self.is_locked = False

    def contents(self, path: Path) -> bytes:
        """Those of one of the campaign's files. A missing file is empty."""
        try:
            if not path.is_file():
                return b""
            with path.open("rb") as file:
                data = file.read(limits.CAMPAIGN_BYTES + 1)
        except FileNotFoundError:  # A writer has just removed it.
            return b""
        except OSError as error:
            raise cannot_read(path, error) from None
        if len(data) > limits.CAMPAIGN_BYTES:
            template = "`{name}` is larger than the limit of {limit:,} bytes."
            raise InputError("file_too_large", template, name=path, limit=limits.CAMPAIGN_BYTES)
        return data

    @property
    def is_as_written(self) -> bool:
        """Whether nobody has touched the file or the side log since our last write."""
        return self._written == self._look()

    @property
    def can_append(self) -> bool:
        return self._log_file is not None and self.is_as_written

    def _look(self) -> object:
        return _signature(self.path), _signature(self.log)

    def append(self, line: str) -> None:
        assert self._log_file
        with self._writing():
            write_through(self._log_file, f"{line}\n".encode())
        self._written = self._look()

    def save(self, data: bytes, with_log: bool = False) -> None:
        """Replaces the file and its backup, once both new ones are whole on the disk."""
        is_new = not self.path.exists()
        with self._writing():
            if len(data) > limits.CAMPAIGN_BYTES:
                raise OSError(errno.EFBIG, f"it would pass the limit of {limits.CAMPAIGN_BYTES:,} bytes")
            if not is_new and not os.access(self.path, os.W_OK):
                raise OSError(errno.EACCES, "it is read-only")
            mode = 0o666 if is_new else self.path.stat().st_mode
            with replacing(self.copy, data, mode=mode), replacing(self.path, data):
                if with_log and not os.path.lexists(self.log):
                    self.log.touch()  # A save that expects a side log is never found without one.
            self.remove(self.log)
            if with_log:
                self._log_file = self.log.open("xb", buffering=0)  # It follows no link.
                sync_folder(self.path.parent)
        self._written = self._look()
        locations.remember(self.path)

    def remove(self, path: Path) -> None:
        if path == self.log:
            self._close_log()
        with self._writing():
            path.unlink(missing_ok=True)

    def set_aside(self, data: bytes, reason: str, log: bytes = b"") -> Path:
        """Keeps a save and its side log for good, under a name that nothing else has."""
        path = self._free(reason)
        files = {path: data, path.with_name(f"{path.name}.log"): log}
        with self._writing():
            try:
                for each, contents in files.items():
                    if contents:
                        write_whole(each, contents)
            except OSError:
                for each in files:
                    each.unlink(missing_ok=True)
                raise
        return self.shown.with_name(path.name) if self.shown.name == self.path.name else path

    def _free(self, reason: str) -> Path:
        paths = (self._beside(f"{reason}-{number}") for number in count(1))
        return next(path for path in paths if not (os.path.lexists(path) or os.path.lexists(f"{path}.log")))

    def _close_log(self) -> None:
        if self._log_file:
            self._log_file.close()
        self._log_file = None

    @contextmanager
    def _writing(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or error
            advice = Sentence("What was saved before is untouched.")
            template = "`{path}` cannot be saved: {cause}."
            raise RiskctlError("cannot_save", template, path=self.shown, cause=cause, advice=advice) from None


def _signature(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns
