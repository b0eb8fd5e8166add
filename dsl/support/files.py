"""Writes files whole or not at all, and never a command's output over the user's own work."""

import errno
import os
import re
import shutil
import sys
import time
import zlib
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from .errors import InputError
from .messages import Sentence

# Whether a file may be replaced, by its path and its first bytes.
Replaces = Callable[[Path, bytes], bool]

_WAITS = (0.05, 0.1, 0.2, 0.5, 1, 2)
_HEAD_BYTES = 4096
_PICTURE_SUFFIXES = (".svg", ".png", ".html", ".htm")
_PICTURE_STARTS = (b"<svg", b"\x89PNG", b"<!doctype html>")
_CAMPAIGN = re.compile(rb"(?m)^(\xef\xbb\xbf)?(# A riskctl campaign|format *= *\d)")
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))


def data_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("RISKCTL_HOME") or platformdirs.user_data_path("riskctl", appauthor=False))


def write_whole(path: Path, data: bytes, durable: bool = True, mode: int = 0o666) -> None:
    with replacing(path, data, durable, mode):
        pass


@contextmanager
def replacing(path: Path, data: bytes, durable: bool = True, mode: int = 0o666) -> Generator[None]:
    """Writes `data` beside `path`, and puts it there in one step if the block succeeds.

    If `durable`, it then survives a power cut. `mode` is for a new file: an old one keeps its own.
    """
    with _draft(path, mode) as draft:
        with draft.open("wb", buffering=0) as file:
            write_through(file, data, durable)
        if path.exists():
            shutil.copymode(path, draft)
        yield
        _replace(draft, path)
    if durable:
        sync_folder(path.parent)


def _replace(draft: Path, path: Path) -> None:
    """On Windows, a virus scanner or a sync program holds a new file for a moment."""
    for seconds in _WAITS:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(seconds)
    draft.replace(path)


def write_through(file: BinaryIO, data: bytes, durable: bool = True) -> None:
    """For an unbuffered file."""
    while data:
        data = data[file.write(data) :]
    if durable:
        os.fsync(file.fileno())
    if durable and sys.platform == "darwin":  # There, fsync stops at the drive's own cache.
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)


def sync_folder(folder: Path) -> None:
    """Makes a new name last. Windows has no such call, and some file systems refuse it."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def nothing(path: Path, head: bytes) -> bool:
    return False


def pictures(path: Path, head: bytes) -> bool:
    """A picture or a page, by its name or by what it holds."""
    return path.suffix.lower() in _PICTURE_SUFFIXES or head.startswith(_PICTURE_STARTS)


def write_output(path: Path, contents: str | bytes, replaces: Replaces = nothing) -> None:
    """Text is written as UTF-8. An empty file, or one with the same contents, is never in the way."""
    data = contents if isinstance(contents, bytes) else contents.encode(errors="replace")
    with _writing(path):
        if _is_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
            return
        check_replaceable(path, replaces, data)
        target = path.resolve()  # A link stays a link.
        write_whole(target, data, durable=target.exists())


def check_output(path: Path, replaces: Replaces = nothing) -> None:
    """Finds out before long work, and not after it, that its result cannot be written."""
    with _writing(path):
        if not _is_stream(path):
            check_replaceable(path, replaces)
            with _draft(path.resolve()):
                pass


def check_folder(folder: Path) -> None:
    """Creates a folder if need be, and finds out whether files can be written in it."""
    with _writing(folder), _draft(folder / "file"):
        pass


def check_replaceable(path: Path, replaces: Replaces, data: bytes = b"") -> None:
    """Raises if something at `path` must not give way to `data`. It changes nothing."""
    with _writing(path):
        target = path.resolve()
        if target.is_dir():
            raise OSError(errno.EISDIR, "it is a folder")
        head = _head(target)
        if _belongs_to_campaign(target):
            template = "`{path}` is a campaign's own file."
            raise InputError("file_exists", template, path=path, advice=Sentence("Choose another name."))
        is_same = head and target.stat().st_size == len(data) and target.read_bytes() == data
        if head and not is_same and not replaces(target, head):
            template = "There is already a file `{path}`."
            advice = Sentence("Remove it, or choose another name.")
            raise InputError("file_exists", template, path=path, advice=advice)
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")


def _belongs_to_campaign(path: Path) -> bool:
    """A campaign can have any name. Its side log and lock count even if they are empty or missing."""
    is_beside = path.suffix in (".log", ".lock", ".bak") and _CAMPAIGN.search(_head(path.with_suffix("")))
    head = _head(path)
    return bool(is_beside or (_CAMPAIGN.search(head) and not head.startswith(_PICTURE_STARTS)))


def _head(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout or a named pipe, which can be written to and cannot be replaced."""
    return path.exists() and not path.is_dir() and (path.parent in _DEVICE_FOLDERS or not path.is_file())


def remove_drafts(target: Path) -> None:
    """Those that a killed writer has left. Call it only with a lock that keeps other writers out."""
    for draft in target.parent.glob(f"{_draft_prefix(target)}*.part"):
        draft.unlink(missing_ok=True)


def _draft_prefix(target: Path) -> str:
    return f".riskctl-{zlib.crc32(os.fsencode(target.name)):08x}-"


@contextmanager
def _draft(target: Path, mode: int = 0o666) -> Generator[Path]:
    """A new, empty file beside the target. It is removed unless it has been renamed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{_draft_prefix(target)}{token_hex(6)}.part")
    draft.touch(mode, exist_ok=False)
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _writing(path: Path) -> Generator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:  # The last is for a loop of links.
        is_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
        cause = "the disk is full" if is_full else getattr(error, "strerror", None) or error
        raise InputError(
            "cannot_write", "`{path}` cannot be written: {cause}.", path=path, cause=cause
        ) from None
