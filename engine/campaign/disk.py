"""The files of one campaign: its lock, its atomic saves, its spare copy and its side log."""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Generator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from ...dsl import limits
from ...dsl.errors import InputError, RiskctlError
from ...dsl.messages import Message
from . import locations


class Disk:
    def __init__(self, path: Path) -> None:
        self.shown = path
        try:
            self.path = path.resolve()  # Two ways to one file must meet at one lock.
            is_other = self.path.exists() and not self.path.is_file()
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(
                Message(
                    "cannot_read",
                    "`{path}` cannot be read: {cause}.",
                    path=path,
                    cause=getattr(error, "strerror", error),
                )
            ) from None
        if is_other:
            raise InputError(Message("not_a_file", "`{path}` is not a file.", path=path))
        self.copy, self.log = self._beside("bak"), self._beside("log")
        self._release = None
        self._log_file: BinaryIO | None = None

    def _beside(self, ending: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{ending}")

    @property
    def is_locked(self) -> bool:
        return self._release is not None

    def lock(self) -> None:
        """The lock is the operating system's, so it ends with this process however that ends."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._beside("lock"), timeout=0, thread_local=False)
        with self._writing():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                advice = "Leave it there first. Nothing has been changed."
                raise RiskctlError(
                    Message("campaign_locked", "`{path}` is open in another riskctl.", path=self.shown),
                    None,
                    advice,
                ) from None
        self._release = lock.release

    def unlock(self) -> None:
        self._close_log()
        if self._release:
            self._release()
        self._release = None

    def read_log(self) -> bytes:
        try:
            if not self.log.is_file():
                return b""
            with self.log.open("rb") as file:
                data = file.read(limits.CAMPAIGN_BYTES + 1)
        except FileNotFoundError:  # A writer has just folded it in.
            return b""
        except OSError as error:
            raise InputError(
                Message("cannot_read", "`{log}` cannot be read: {cause}.", log=self.log, cause=error.strerror)
            ) from None
        if len(data) > limits.CAMPAIGN_BYTES:
            raise InputError(
                Message(
                    "file_too_large",
                    "`{log}` is larger than the limit of {limit:,} bytes.",
                    log=self.log,
                    limit=limits.CAMPAIGN_BYTES,
                )
            )
        return data

    def append(self, line: str) -> None:
        with self._writing():
            if self._log_file is None:
                self._log_file = _created(self.log)
                _sync_folder(self.path.parent)
            _write_through(self._log_file, f"{line}\n".encode())

    def save(self, text: str) -> None:
        """Replaces the file and its copy, once both new ones are whole on the disk."""
        data, is_new = text.encode(), not self.path.exists()
        drafts = {self.path: self._beside("new"), self.copy: self._beside("bak.new")}
        with self._writing():
            if len(data) > limits.CAMPAIGN_BYTES:
                raise OSError(errno.EFBIG, f"it would pass the limit of {limits.CAMPAIGN_BYTES:,} bytes")
            if not is_new and not os.access(self.path, os.W_OK):
                raise OSError(errno.EACCES, "it is read-only")
            try:
                for draft in drafts.values():
                    with _created(draft) as file:
                        _write_through(file, data)
                    if not is_new:
                        shutil.copymode(self.path, draft)
                if is_new and self.copy.is_file():
                    self.copy.replace(self._free("old"))  # It may be all that is left of another campaign.
                for path, draft in drafts.items():
                    draft.replace(path)
                _sync_folder(self.path.parent)
            finally:
                for draft in drafts.values():
                    with suppress(OSError):
                        draft.unlink()
            self._close_log()
            self.log.unlink(missing_ok=True)
        locations.remember(self.path)

    def set_aside(self, text: str, reason: str) -> Path:
        """Keeps a text for good, under a name that nothing else has."""
        path = self._free(reason)
        with self._writing():
            try:
                with _created(path) as file:
                    _write_through(file, text.encode())
            except OSError:
                path.unlink(missing_ok=True)
                raise
            _sync_folder(path.parent)
        return self.shown.with_name(path.name) if self.shown.name == self.path.name else path

    def _free(self, reason: str) -> Path:
        paths = (self._beside(f"{reason}-{number}") for number in count(1))
        return next(path for path in paths if not os.path.lexists(path))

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
            advice = "What was saved before is untouched."
            raise RiskctlError(
                Message("cannot_save", "`{path}` cannot be saved: {cause}.", path=self.shown, cause=cause),
                None,
                advice,
            ) from None


def _created(path: Path) -> BinaryIO:
    """A new file, so that a link which someone has left under its name is never followed."""
    path.unlink(missing_ok=True)
    return path.open("xb", buffering=0)


def _write_through(file: BinaryIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # There, fsync stops at the drive's own cache.
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)


def _sync_folder(folder: Path) -> None:
    """Makes a new name last. Windows has no such call, and some file systems refuse it."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
