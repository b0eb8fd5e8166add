"""Finds and reads the transcripts that a command is given."""

import sys
from collections.abc import Iterator
from pathlib import Path

from ...dsl.sources import read, received
from ...dsl.support import limits
from ...dsl.support.errors import InputError, Source

STANDARD_INPUT = Path("-")
EXPORT = "# An exported riskctl campaign"


def transcripts(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        found = (
            sorted(each for each in path.rglob("*") if each.suffix.lower() == ".game")
            if path.is_dir()
            else []
        )
        yield from found or [path]


def source_of(path: Path) -> Source:
    if path == STANDARD_INPUT:
        return received("<stdin>", sys.stdin.buffer.read(limits.FILE_BYTES + 1))
    if path.is_dir():
        raise InputError("no_transcripts", "There is no `.game` file under `{path}`.", path=path)
    return read(path)


def of_any_release(source: Source, folder: Path) -> Source:
    """An export may be years old."""
    if not source.text.startswith(EXPORT):
        return source
    from ...engine.campaign import migrate  # It is slow to import.

    return migrate.transcript(source, folder)
