"""Who plays the campaigns: this process, or several on this machine."""

from __future__ import annotations

import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from ...dsl.support.errors import RiskctlError
from . import worker
from .job import Job
from .simulator import Batch, Simulator

_SECONDS_A_BATCH = 0.25
_BATCHES_AHEAD = 4  # For each worker, so that none waits while a slow batch holds up the line.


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
    pool = ProcessPoolExecutor(workers, context, worker.sign_on, (pickle.dumps(job), dismissal))

    def start(campaigns: range) -> Callable[[], Batch]:
        with _holding_back_ctrl_c():  # This may start a worker.
            return pool.submit(worker.play_own, campaigns).result

    try:
        yield Pool(start, lambda: workers)
    except BrokenExecutor:
        raise WorkersLost(
            "worker_killed",
            "A worker was killed, perhaps because memory ran out.",
            advice="Try fewer --workers.",
        ) from None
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
