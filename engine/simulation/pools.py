"""Who plays the campaigns: this process, or workers. A worker gets its job pickled."""

import hashlib
import os
import pickle
import signal
import socket
import sys
from collections import deque
from collections.abc import Callable, Generator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path
from threading import Lock, Thread
from time import sleep
from typing import Any, NamedTuple

from ... import dsl, engine
from ...dsl.support.errors import RiskctlError
from .job import Job
from .simulator import Batch, Simulator

_SECONDS_A_BATCH = 0.25
_BATCHES_AHEAD = 4  # For each worker, so that none waits while a slow batch holds up the line.

_playing = Lock()
_own_job = b""


class Pool(NamedTuple):
    start: Callable[[range], Callable[[], Batch]]  # Gives a way to wait for these campaigns.
    size: Callable[[], int]


class WorkersLost(RiskctlError):
    """The workers can play no more."""


def in_order(pool: Pool, campaigns: int) -> Generator[Batch]:
    """Batches in the order of their campaigns: stopping early gives just what a shorter job would."""
    waiting: deque[Callable[[], Batch]] = deque()
    started, size = 0, 1
    while waiting or started < campaigns:
        room = _BATCHES_AHEAD * max(1, pool.size())
        while started < campaigns and len(waiting) < room:
            # Batches shrink towards the end, so that the workers finish together.
            end = started + max(1, min(size, (campaigns - started) // room))
            waiting.append(pool.start(range(started, end)))
            started = end
        batch = waiting.popleft()()
        size = min(2 * size, int(_SECONDS_A_BATCH * batch.tally.campaigns / (batch.seconds + 1e-6))) or 1
        yield batch


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def processes(job: Job, workers: int, start_method: str | None = None) -> Generator[Pool]:
    workers = min(workers, job.campaigns, 61 if os.name == "nt" else workers)  # Windows allows no more.
    if workers == 1:
        yield _alone(Simulator(job))
        return

    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context(start_method)
    dismissal, dismiss = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, sign_on, (pickle.dumps(job), dismissal))

    def start(campaigns: range) -> Callable[[], Batch]:
        with _holding_back_ctrl_c():  # This may start a worker.
            return pool.submit(play_own, campaigns).result

    try:
        yield Pool(start, lambda: workers)
    except BrokenExecutor:
        template = "A worker was killed, perhaps because memory ran out."
        raise WorkersLost("worker_killed", template, advice="Try fewer --workers.") from None
    finally:
        with dismissal, dismiss:
            dismiss.send(None)
            pool.shutdown()


@contextmanager
def _holding_back_ctrl_c() -> Generator[None]:
    """A process that starts meanwhile inherits this, so Ctrl-C cannot hit it while it is still importing."""
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _alone(simulator: Simulator) -> Pool:
    def start(campaigns: range) -> Callable[[], Batch]:
        return partial(simulator.play, campaigns)

    return Pool(start, lambda: 1)


# In a worker's process, on this machine or in a cluster


class OtherCode(Exception):
    """A worker's riskctl differs from the one that sent the job. The argument is its host's name."""


@cache
def code_digest() -> str:
    """Stands for all the code that decides a game. A version number would miss a changed checkout."""
    digest = hashlib.sha256()
    for package in (dsl, engine):
        folder = Path(package.__path__[0])
        files = [file for file in folder.rglob("*") if file.suffix in (".py", ".lark", ".rules")]
        for file in sorted(files, key=Path.as_posix):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def play_if_same_code(digest: str, job: bytes, campaigns: range) -> Batch:
    """Checks every batch, since a worker can join a cluster at any time."""
    if digest != code_digest():
        raise OtherCode(socket.gethostname())
    return play(job, campaigns)


def play(job: bytes, campaigns: range) -> Batch:
    """The threads of a worker share one simulator, so they take turns."""
    with _playing:
        return _simulator(job).play(campaigns)


@lru_cache(maxsize=1)
def _simulator(job: bytes) -> Simulator:
    return Simulator(pickle.loads(job))


def sign_on(job: bytes, dismissal: Any) -> None:
    """Starts a worker of this machine. Ctrl-C is for its parent to handle."""
    global _own_job
    _own_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_leave_when_told, args=(dismissal,), daemon=True).start()


def play_own(campaigns: range) -> Batch:
    return play(_own_job, campaigns)


def _leave_when_told(dismissal: Any) -> None:
    """Ends this process once the parent has written to the pipe, or has died."""
    from multiprocessing import connection, parent_process

    parent = parent_process()
    assert parent
    connection.wait([parent.sentinel, dismissal])
    # To leave in the middle of handing in a batch would keep the parent waiting for the rest.
    while parent.is_alive() and not _playing.locked():
        sleep(0.01)
    os._exit(1)
