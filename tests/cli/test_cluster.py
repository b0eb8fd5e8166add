"""`simulate --scheduler` against a real Dask scheduler and two workers, all on the loopback address."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace
from unittest import mock

import pytest

from riskctl.engine.simulation import lineup, pools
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
        (doomed,) = (where for where, each in known.items() if each["name"] == "doomed")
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


@pytest.fixture
def client():
    """A cluster of one worker inside this process."""
    from distributed import Client

    with Client(
        processes=False, n_workers=1, protocol="tcp://", host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as client:
        yield client


def on_cluster(client):
    flags = "--rules", "tic_tac_toe", "--players", 2, "--games", 2
    return riskctl("simulate", *flags, "--scheduler", client.scheduler.address)


@pytest.mark.slow
def test_a_users_bot_travels_to_the_workers(client, tmp_path, monkeypatch):
    """The file deletes itself as it is first read, so the workers can only have been sent it."""
    code = """
        from pathlib import Path

        Path(__file__).unlink(missing_ok=True)

        class First:
            def __init__(self, seed): pass
            def choose(self, game): return next(game.legal_moves())
    """
    monkeypatch.setattr(lineup, "_module", lineup._module.__wrapped__)
    bot = f"{write(tmp_path / 'mine.py', code)}:First"
    flags = "--rules", "tic_tac_toe", "--games", 2, "--bots", bot, "search", "--rotate", "--json"
    result = riskctl("simulate", *flags, "--scheduler", client.scheduler.address)
    assert (result.status, json.loads(result.out)["wins_by_bot"][bot]["value"]) == (0, 0)


@pytest.mark.slow
def test_a_worker_with_other_code_is_refused(client, monkeypatch):
    assert on_cluster(client).status == 0
    here = threading.current_thread()
    monkeypatch.setattr(pools, "code_digest", lambda: str(threading.current_thread() is here))
    result = on_cluster(client)
    assert (result.status, result.out) == (2, "")
    assert "has other riskctl code" in result.err


def test_the_digest_follows_the_code_and_not_its_line_endings(tmp_path, monkeypatch):
    def digest(code):
        (tmp_path / "flow.py").write_bytes(code)
        return pools.code_digest.__wrapped__()

    monkeypatch.setattr(pools, "engine", SimpleNamespace(__path__=[tmp_path]))
    assert digest(b"x = 1\n") == digest(b"x = 1\r\n") != digest(b"x = 2\n")


@pytest.mark.slow
def test_a_failure_under_another_version_of_dask_names_both_versions(client, monkeypatch):
    versions = client.get_versions()
    versions["scheduler"]["packages"]["distributed"] = "2024.8.0"
    monkeypatch.setattr(type(client), "get_versions", lambda self: versions)
    monkeypatch.setattr(type(client), "submit", mock.Mock(side_effect=TypeError("a new keyword")))
    result = on_cluster(client)
    assert result.status == 2
    assert "versions of Dask differ" in result.err
    assert "2024.8.0 on the scheduler" in result.err


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = riskctl("simulate", "--scheduler", "unused")
    assert result.status == 2
    assert "the extra `cluster`" in result.err
