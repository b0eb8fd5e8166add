"""`simulate --scheduler` against a real Dask scheduler and two workers, all on the loopback address."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from support import COMMAND, riskctl, write

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_for(condition, what):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return found


@pytest.fixture
def start(tmp_path):
    """Starts a process in an empty folder, and kills it when the test ends."""
    with ExitStack() as stack:
        (elsewhere := tmp_path / "elsewhere").mkdir()

        def started(*command, cwd=elsewhere, output=subprocess.DEVNULL):
            settings = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(elsewhere)}
            process = subprocess.Popen(map(str, command), cwd=cwd, env=settings, stdout=output, stderr=output)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield started


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_results_of_one_process(tmp_path, start, monkeypatch):
    from distributed import Client

    monkeypatch.chdir(tmp_path)
    dask, card = (sys.executable, "-m", "dask"), tmp_path / "scheduler.json"
    start(*dask, "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", card)
    wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"), "the scheduler")
    address = json.loads(card.read_text())["address"]
    workers = {
        name: start(*dask, "worker", address, *LOOPBACK, "--no-nanny", "--nthreads", 2, "--name", name)
        for name in ("doomed", "spared")
    }
    # The path is relative, so the workers can know this packet only by being sent it.
    write(tmp_path / "quick.rules", 'packet quick "Quick"\n  opens at once\nreplace points_to_win = 12\n')
    flags = ["simulate", "--games", "400", "--packets", "all", "quick.rules", "--json"]

    with Client(address) as client:
        client.wait_for_workers(2, timeout=180)
        known = client.scheduler_info()["workers"]
        (doomed,) = (where for where, worker in known.items() if worker["name"] == "doomed")
        run = start(
            *COMMAND, *flags, "--scheduler", address, "--record", "kept", cwd=tmp_path, output=subprocess.PIPE
        )
        wait_for(
            lambda: (tmp_path / "kept/seed0-00020.game").exists() and client.processing()[doomed], "games"
        )
        workers["doomed"].kill()
        played = len(list(tmp_path.glob("kept/*.game")))
        out, err = run.communicate(timeout=300)
        assert doomed not in client.nthreads()

    assert (run.returncode, err) == (0, b"")
    assert played < len(list(tmp_path.glob("kept/*.game"))) == 400
    assert json.loads(out) == json.loads(riskctl(*flags, "--workers", 1).out)


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = riskctl("simulate", "--scheduler", "unused")
    assert result.status == 2
    assert "the extra `cluster`" in result.err
