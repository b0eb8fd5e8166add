"""A pool of workers on a Dask cluster."""

import pickle
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from logging import ERROR, getLogger
from typing import Any

from ...dsl.support.errors import InputError
from . import pools
from .job import Job
from .pools import Pool, WorkersLost
from .simulator import Batch

_TIMEOUT = 20  # Seconds, for a scheduler to answer and for its first worker to join.
_SAME_RISKCTL = "The scheduler and every worker need this version of riskctl."


@contextmanager
def cluster(job: Job, address: str) -> Generator[Pool]:
    """The rules travel with each batch, and Dask gives the batches of a lost worker to another."""
    client, pickled = _connect(address), pickle.dumps(job)
    mismatch = _dask_mismatch(client)  # Asked now, since a cluster that has failed may not answer.

    def start(campaigns: range) -> Callable[[], Batch]:
        task = pools.play_if_same_code, pools.code_digest(), pickled, campaigns
        return partial(ask, ask(client.submit, *task, pure=False).result)

    def ask(request: Callable[..., Any], *arguments: object, **options: object) -> Any:
        try:
            return request(*arguments, **options)
        except pools.OtherCode as error:
            template = "A worker on `{host}` has other riskctl code, so its games could differ."
            advice = f"{_SAME_RISKCTL} Restart the workers after you install it."
            raise WorkersLost("worker_has_other_code", template, host=error, advice=advice) from None
        except Exception as error:
            raise WorkersLost(
                "cluster_failed",
                "The cluster at `{address}` failed: {error}",
                address=address,
                error=error,
                advice=mismatch or _SAME_RISKCTL,
            ) from None

    try:
        yield Pool(start, lambda: sum(ask(client.nthreads).values()))
    finally:
        client.close()


def _dask_mismatch(client: Any) -> str:
    """Advice, if the scheduler or a worker has another version of Dask. Close versions often work."""
    with suppress(Exception):
        found = client.get_versions()
        others = {"the scheduler": found["scheduler"]}
        others |= {f"the worker at {address}": each for address, each in found["workers"].items()}
        for package in ("distributed", "dask"):
            ours = found["client"]["packages"][package]
            for who, versions in others.items():
                if (theirs := versions["packages"][package]) != ours:
                    return (
                        f"The versions of Dask differ: `{package}` is {ours} here, and {theirs} on {who}. "
                        "Install the same one everywhere."
                    )
    return ""


def _connect(address: str) -> Any:
    try:
        distributed: Any = import_module("distributed")
    except ImportError:
        raise InputError(
            "dask_missing", "A cluster needs Dask.", advice="Install riskctl with the extra `cluster`."
        ) from None
    getLogger("distributed.client").setLevel(ERROR)  # It warns of lost tasks, which it then runs again.
    try:
        client = distributed.Client(address, timeout=_TIMEOUT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            "no_scheduler",
            "No Dask scheduler answers at `{address}`.",
            address=address,
            advice="Start one with `dask scheduler`, and give the address that it prints. "
            f"It needs the version of Dask that is installed here, {distributed.__version__}.",
        ) from None
    try:
        client.wait_for_workers(1, timeout=_TIMEOUT)
    except OSError:
        advice = _dask_mismatch(client) or f"Start some with `dask worker {address}`."
        client.close()
        raise InputError(
            "no_workers", "The scheduler at `{address}` has no workers.", address=address, advice=advice
        ) from None
    return client
