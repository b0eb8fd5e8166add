import gc
from random import Random

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionfinish():
    """Skips pytest's last garbage collection. After the slow tests, it outlasts a worker's time to exit."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    """No test touches the campaigns of whoever runs it."""
    monkeypatch.setenv("RISKCTL_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def _one_width(monkeypatch):
    """Text wraps the same in any window."""
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture(autouse=True)
def _same_chance(request, monkeypatch):
    """The system's chance is the same in every run of a test."""
    random = Random(request.node.nodeid)
    monkeypatch.setattr("riskctl.engine.machine.chance.SystemRandom", lambda: random)
