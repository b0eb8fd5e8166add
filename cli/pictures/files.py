"""Where a command's one document goes: to a file, or to standard output."""

from __future__ import annotations

import io
import sys
from pathlib import Path

from ...dsl.problems import Malformed
from ..output import say


def deliver(text: str, path: Path | None, keeping: bool = False) -> None:
    """Always as UTF-8. With `keeping`, a file that is there already and differs is left alone."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        sys.stdout.write(text)
        return
    try:
        if keeping and path.is_file() and path.read_bytes() not in (b"", text.encode()):
            raise Malformed(f"There is already a file `{path}`.", None, "Remove it, or choose another name.")
        path.write_bytes(text.encode())
    except (OSError, ValueError) as error:
        raise Malformed(f"`{path}` cannot be written: {getattr(error, 'strerror', error)}.") from None
    say(f"Wrote {path}")
