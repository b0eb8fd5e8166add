"""A game in plain sentences, as `run --verbose` and the pictures tell it."""

import pytest

from support import riskctl, write

ROW = "mark a1\nmark a2\nmark b1\nmark b2\nmark c1\n"


@pytest.mark.parametrize(
    ("rule", "told", "drawn"),
    [
        ("", "ana wins the game.", "Won by ana in"),
        ("replace winners = player", "ana and bo win the game.", "Won by ana and bo in"),
    ],
)
def test_a_win_is_told_of_all_who_share_it(tmp_path, rule, told, drawn):
    write(tmp_path / "pals.rules", f"packet pals\n  opens at once\n{rule}")
    game = write(tmp_path / "a.game", f"rules tic_tac_toe\npackets ./pals.rules\nplayers ana bo\n{ROW}")
    assert told in riskctl("run", "--verbose", game).out
    assert drawn in riskctl("draw", game).out.replace("\u200e", "")


def test_a_failed_check_tells_which_dice_came_from_where():
    lines = "given territory owner=bo armies=1\ngiven peru owner=ana armies=3\nstart attack ana"
    err = riskctl(
        "run", "-", stdin=f"players ana bo\n{lines}\ndice 1 1\nattack peru brazil\nexpect false"
    ).err
    assert "Last rolls: 1 1 from the file; " in err
    assert " from the seed." in err
