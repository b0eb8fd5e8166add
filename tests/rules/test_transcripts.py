"""Every transcript in the project holds."""

import pytest

from support import ROOT, riskctl

GAMES = sorted([*(ROOT / "rules").rglob("*.game"), *(ROOT / "tests" / "rules" / "games").rglob("*.game")])


@pytest.mark.parametrize("path", GAMES, ids=lambda path: str(path.relative_to(ROOT)))
def test_transcript_holds(path):
    assert riskctl("run", path) == (0, "1 passed, 0 failed\n", "")
