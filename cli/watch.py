"""`--watch`: runs a command again whenever one of its files changes."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..dsl.sources import SUFFIX, intercepting
from ..dsl.support.errors import RiskctlError
from .highlight import wants_colour
from .output import complain, report
from .progress import echo

_SECONDS_BETWEEN_LOOKS = 0.2
_CLEAR_SCREEN = "\x1b[2J\x1b[H"

Stamp = tuple[int, int] | None


def run_on_changes(command: Callable[[], int], paths: Sequence[Path], suffix: str) -> int:
    """Repeats `command` until Ctrl-C, and gives its last status. New files in `paths` count too."""
    status = 0
    with suppress(KeyboardInterrupt):
        while True:
            if wants_colour(sys.stdout):
                echo(_CLEAR_SCREEN, nl=False)
            stamps = {file: stamp(file) for file in _files(paths, suffix)}
            status = _run(command, stamps)
            complain(f"{time.strftime('%H:%M:%S')} Waiting for a change. Ctrl-C stops.")
            while stamps == {file: stamp(file) for file in (*stamps, *_files(paths, suffix))}:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            time.sleep(_SECONDS_BETWEEN_LOOKS)  # An editor may save in several steps.
    return status


def _run(command: Callable[[], int], stamps: dict[Path, Stamp]) -> int:
    """Adds each file that the command reads to `stamps`, as it was before the reading."""

    def note(file: Path) -> None:
        stamps.setdefault(file, stamp(file))

    try:
        with intercepting(note):
            return command()
    except RiskctlError as failure:
        report(failure.problems)
        return failure.status


def _files(paths: Sequence[Path], suffix: str) -> Iterator[Path]:
    """The paths, what is under them, and the rule files beside them, one of which may be missing so far."""
    for path in paths:
        with suppress(OSError, ValueError):
            if path.is_dir():
                yield from (file for file in path.rglob("*") if file.suffix.lower() in (suffix, SUFFIX))
            else:
                yield from (path, *path.parent.glob(f"*{SUFFIX}"))


def stamp(file: Path) -> Stamp:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
