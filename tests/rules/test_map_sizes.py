"""A game on a larger map is as long as one on the usual map."""

import json

import pytest

from support import riskctl, write


def ring(folder, continents, bonus, size=4):
    total = continents * size
    lands = [
        f"L{n},{n % 12 * 90},{n // 12 * 90},Shore {n // size},L{(n - 1) % total},L{(n + 1) % total}"
        for n in range(total)
    ]
    shores = [f"Shore {n}={bonus}" for n in range(continents)]
    return write(folder / "ring.map", "\n".join(["[Continents]", *shores, "[Territories]", *lands]))


@pytest.mark.parametrize(
    ("continents", "bonus", "lines", "goal"),
    [(3, 2, "", 30), (6, 4, "", 30), (21, 10, "", 120), (21, 10, "option points_to_win=50", 50)],
)
def test_the_goal_grows_with_the_continents(tmp_path, continents, bonus, lines, goal):
    ring(tmp_path, continents, bonus)
    text = f"map ring.map\npackets none\nplayers ana bo\n{lines}\nexpect points_to_win == {goal}\n"
    assert riskctl("run", write(tmp_path / "goal.game", text)).status == 0


@pytest.mark.slow
@pytest.mark.parametrize("box", ["legacy", "saga"])
def test_a_rich_map_gives_a_whole_game(tmp_path, box):
    flags = "--rules", box, "--map", ring(tmp_path, 21, 10, size=8), "--games", 4, "--workers", 1
    assert json.loads(riskctl("simulate", "--json", *flags).out)["rounds"]["value"] >= 3
