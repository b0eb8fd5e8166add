"""Work that is kept: in memory, and between runs in the user's cache folder. Losing it costs only time."""

import hashlib
import pickle
import shutil
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from threading import RLock
from typing import Generic, TypeVar

import platformdirs

from .files import write_whole

T = TypeVar("T")

MOST_ENTRIES = 500
MOST_BYTES = 50_000_000
MOST_BUILDS = 4
_CHECKSUM_BYTES = 32

is_read_only = False  # For an editor, where each keystroke makes a text that is never seen again.


class Slot(Generic[T]):
    def __init__(self) -> None:
        self.value: T | None = None
        self.making = RLock()  # After a restart, many campaigns of a server ask for the same rules at once.


class Recent(Generic[T]):
    """The values that were used last, by their keys."""

    def __init__(self, size: int) -> None:
        def new_slot(*_key: Hashable) -> Slot[T]:
            return Slot()

        self.slot = lru_cache(maxsize=size)(new_slot)

    def get(self, *key: Hashable, make: Callable[[], T]) -> T:
        slot = self.slot(*key)
        if slot.value is None:
            with slot.making:
                slot.value = make() if slot.value is None else slot.value
        return slot.value


@cache
def folder() -> Path:
    """Each build of the language has a folder of its own, so that it never reads what another one wrote."""
    files = sorted(file for file in Path(__file__).parents[1].rglob("*.*") if file.suffix != ".pyc")
    stamp = repr([sys.version, *((file.name, file.stat().st_mtime_ns) for file in files)])
    path = platformdirs.user_cache_path("riskctl") / _digest(stamp)[:16]
    with suppress(OSError):
        path.mkdir(parents=True, mode=0o700)
        for build in _newest_first(path.parent, len(path.name))[MOST_BUILDS:]:
            shutil.rmtree(build, ignore_errors=True)
    return path


def remembered(key: str, make: Callable[[], T]) -> T:
    path = folder() / _digest(key)
    with suppress(Exception):  # A missing or damaged entry is made again.
        entry = path.read_bytes()
        checksum, data = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
        if checksum == _checksum(path, data):
            return pickle.loads(data)
    made = make()
    if is_read_only:
        return made
    with suppress(OSError):
        data = pickle.dumps(made)
        write_whole(path, _checksum(path, data) + data, durable=False)
        _make_room(_newest_first(path.parent, len(path.name)))
    return made


def _checksum(path: Path, data: bytes) -> bytes:
    """Damaged data may still load. The name counts too, so that no entry passes for another."""
    return hashlib.sha256(path.name.encode() + data).digest()


def _make_room(entries: list[Path]) -> None:
    size = 0
    for count, entry in enumerate(entries, 1):
        size += entry.stat().st_size
        if count > MOST_ENTRIES or size > MOST_BYTES:
            entry.unlink()


def _newest_first(parent: Path, digits: int) -> list[Path]:
    """What this module has put in a folder, and nothing else."""
    return sorted(parent.glob("[0-9a-f]" * digits), key=lambda path: path.stat().st_mtime_ns, reverse=True)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
