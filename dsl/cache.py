"""Work kept between runs, in the user's cache folder. Losing any of it costs only time."""

from __future__ import annotations

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import platformdirs

T = TypeVar("T")


@cache
def folder() -> Path:
    """A folder for this very build of the language, so that no other's trees are ever read."""
    files = sorted(file for file in Path(__file__).parent.iterdir() if file.is_file())
    stamp = repr([sys.version, *((file.name, file.stat().st_mtime_ns) for file in files)])
    path = platformdirs.user_cache_path("riskctl") / _digest(stamp)[:16]
    with suppress(OSError):
        path.mkdir(parents=True, exist_ok=True, mode=0o700)
    return path


def remembered(key: str, make: Callable[[], T]) -> T:
    path = folder() / _digest(key)
    with suppress(Exception):  # A missing or damaged entry is made again.
        return pickle.loads(path.read_bytes())
    made = make()
    with suppress(OSError):
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(made))
        draft.replace(path)
    return made


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
