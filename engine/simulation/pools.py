"""Who plays the campaigns: this process, several on this machine, or a Dask cluster."""

from __future__ import annotations

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from ...dsl.errors import InputError, RiskctlError
from ...dsl.messages import Message
from . import worker
from .job import Job
from .simulator import Batch, Simulator

_SECONDS_A_BATCH = 0.25
_BATCHES_AHEAD = 4  # For each worker, so that none waits while a slow batch holds up the line.
_PATIENCE = 20  # Seconds, for a scheduler to answer and for its first worker to join.


class Pool(NamedTuple):
    start: Callable[[range], Callable[[], Batch]]  # Gives a way to wait for these campaigns.
    size: Callable[[], int]


class Lost(RiskctlError):
    """The workers can play no more."""


def in_order(crew: Pool, campaigns: int) -> Generator[Batch]:
    """Batches in the order of their campaigns: stopping early gives just what a shorter job would."""
    waiting: deque[Callable[[], Batch]] = deque()
    started, size = 0, 1
    while waiting or started < campaigns:
        room = _BATCHES_AHEAD * max(1, crew.size())
        while started < campaigns and len(waiting) < room:
            # Batches shrink towards the end, so that the workers finish together.
            end = started + max(1, min(size, (campaigns - started) // room))
            waiting.append(crew.start(range(started, end)))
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
        return pool.submit(worker.play_own, campaigns).result

    try:
        yield Pool(start, lambda: workers)
    except BrokenExecutor:
        raise Lost(
            Message("worker_killed", "A worker was killed, perhaps for want of memory."),
            None,
            "Try fewer --workers.",
        ) from None
    finally:
        with dismissal, dismiss:
            dismiss.send(None)
            pool.shutdown()


def _alone(simulator: Simulator) -> Pool:
    def start(campaigns: range) -> Callable[[], Batch]:
        return partial(simulator.play, campaigns)

    return Pool(start, lambda: 1)


@contextmanager
def cluster(job: Job, address: str) -> Generator[Pool]:
    """The rules travel with each batch, and Dask gives the batches of a lost worker to another."""
    client, parcel = _connect(address), pickle.dumps(job)

    def start(campaigns: range) -> Callable[[], Batch]:
        return partial(ask, ask(client.submit, worker.play, parcel, campaigns, pure=False).result)

    def ask(request: Callable[..., Any], *arguments: object, **options: object) -> Any:
        try:
            return request(*arguments, **options)
        except Exception as error:
            advice = "The scheduler and every worker need this version of riskctl."
            raise Lost(
                Message(
                    "cluster_failed",
                    "The cluster at `{address}` failed: {error}",
                    address=address,
                    error=error,
                ),
                None,
                advice,
            ) from None

    try:
        yield Pool(start, lambda: sum(ask(client.nthreads).values()))
    finally:
        client.close()


def _connect(address: str) -> Any:
    from importlib import import_module
    from logging import ERROR, getLogger

    try:
        distributed: Any = import_module("distributed")
    except ImportError:
        raise InputError(
            Message("dask_missing", "A cluster needs Dask."),
            None,
            "Install riskctl with the extra `cluster`.",
        ) from None
    getLogger("distributed.client").setLevel(ERROR)  # It warns of losses that it then makes good.
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        advice = "Start one with `dask scheduler`, and give the address that it prints."
        raise InputError(
            Message("no_scheduler", "No Dask scheduler answers at `{address}`.", address=address),
            None,
            advice,
        ) from None
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except OSError:
        client.close()
        advice = f"Start some with `dask worker {address}`."
        raise InputError(
            Message("no_workers", "The scheduler at `{address}` has no workers.", address=address),
            None,
            advice,
        ) from None
    return client
