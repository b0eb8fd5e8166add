"""Saves a simulation's transcripts: all of them if it is recorded, and else those that failed."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from ...dsl.support import limits
from ...dsl.support.errors import InputError
from ...dsl.support.files import check_folder, write_output
from ...dsl.support.text import printable
from ..box.loading import box_lines
from .job import Job
from .simulator import Transcript

FAILED_GAMES = Path("failed-games")
MOST_FAILURES_KEPT = 100
_SIGNED = re.compile(r"\w+: ")


@dataclass(frozen=True)
class FailedGame:
    file: str | None
    cause: str


class Archive:
    def __init__(self, job: Job, folder: Path | None) -> None:
        self.job = job
        self.folder = folder or FAILED_GAMES
        self.failures: list[FailedGame] = []
        self._headers: dict[int, list[str]] = {}
        if folder:
            check_folder(folder)

    def file(self, transcript: Transcript) -> None:
        is_kept = bool(transcript.failure) and len(self.failures) < MOST_FAILURES_KEPT
        path = None
        try:
            path = self._save(transcript) if is_kept or self.job.recording else None
        except InputError:
            if self.job.recording:  # Otherwise nobody asked for a file, and the run is worth more.
                raise
        if is_kept:
            self.failures.append(FailedGame(path and str(path), transcript.failure))

    def _save(self, transcript: Transcript) -> Path:
        job, (campaign, variant, lines, failure) = self.job, transcript
        if variant not in self._headers:
            self._headers[variant] = box_lines(job.variants[variant].box, self.folder)
        side = ("-without", "-with")[variant] if len(job.variants) > 1 else ""
        path = self.folder / f"seed{job.seed}-{campaign + 1:05}{side}.game"
        remark = [f"# The last game fails. {printable(failure)}"] if failure else []
        write_output(path, _within_limits([*remark, *self._headers[variant], *lines]), _is_a_record)
        return path


def _is_a_record(path: Path, head: bytes) -> bool:
    """An earlier run with the same seed has left it."""
    return head.startswith((b"rules ", b"map ", b"packets ", b"campaign source ", b"# The last game fails."))


def _within_limits(lines: list[str]) -> str:
    """The text of a transcript, made shorter if `run` would refuse it as too large."""
    if _size(lines) > limits.FILE_BYTES or max(map(len, lines)) > limits.WORDS_IN_A_LINE:
        lines = [line for line in lines if not line.startswith(("dice ", "draw "))]
        lines.insert(1, "# To save room, the dice and draws are left to the seed.")
    if _size(lines) > limits.FILE_BYTES:
        note = "# The rest is left out, since a transcript can be no larger."
        sizes = accumulate(_size([line]) for line in lines)
        end = bisect_right(list(sizes), limits.FILE_BYTES - _size([note]))
        while _SIGNED.match(lines[end]):  # Do not separate a move from its answers.
            end -= 1
        lines = [*lines[:end], note]
    return "\n".join([*lines, ""])


def _size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)
