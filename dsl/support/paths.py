"""Paths as people write them in a transcript or a rule file, on any system."""

from __future__ import annotations

import os
import re
from pathlib import Path

from .text import unquote

_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_SHARE = re.compile(r"\\\\[^\\]+\\[^\\]")  # `\\server\share`, with no backslash doubled.


def unquote_path(quoted: str) -> str:
    """The two backslashes that begin a Windows network path are not an escape."""
    return quoted[1:-1] if _SHARE.match(quoted, 1) else unquote(quoted)


def has_drive(path: str) -> bool:
    return _DRIVE.match(path) is not None


def path_from(folder: Path, path: Path) -> str:
    """How a file in `folder` names `path`. On another Windows drive, only the whole path will do."""
    try:
        return f"./{Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()}"
    except ValueError:
        return path.resolve().as_posix()
