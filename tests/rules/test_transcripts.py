"""Every transcript in the project holds."""

import pytest

from support import ROOT, riskctl

GAMES = sorted([*(ROOT / "rules").rglob("*.game"), *(ROOT / "tests" / "rules" / "games").rglob("*.game")])


def case(path):
    """A whole campaign compiles its rules again for every packet."""
    is_long = "saga" in path.parts and "SPOILERS" in path.read_text(encoding="utf-8")
    return pytest.param(path, marks=[pytest.mark.slow] if is_long else [])


@pytest.mark.parametrize("path", [*map(case, GAMES)], ids=lambda path: str(path.relative_to(ROOT)))
def test_transcript_holds(path):
    assert riskctl("run", path) == (0, "1 passed, 0 failed\n", "")
