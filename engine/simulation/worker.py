"""What runs in a worker's process, on this machine or in a cluster. It gets its job pickled."""

from __future__ import annotations

import hashlib
import os
import pickle
import signal
import socket
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock, Thread
from time import sleep
from typing import Any

from ... import dsl, engine
from .simulator import Batch, Simulator

_playing = Lock()
_own_job = b""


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
