import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    """No test touches the campaigns of whoever runs it."""
    monkeypatch.setenv("RISKCTL_HOME", str(tmp_path_factory.mktemp("home")))
