"""The engine runs another game altogether, and lists, makes and takes back its moves exactly."""

from collections import Counter

import pytest

from riskctl.engine.box import loading
from support import new_game, transcript


def endings(game):
    """How every game from here on ends, by the winner's seat."""
    if game.is_over:
        yield game["winner"] and game["winner"].index
        return
    kept = len(game.record.entries)
    for move in list(game.legal_moves()):
        game.play(move)
        yield from endings(game)
        game.undo(kept)


@pytest.mark.slow
def test_all_games():
    counts = Counter(endings(new_game(loading.pack("tic_tac_toe"), players=2)))
    assert counts == {1: 131_184, 2: 77_904, None: 46_080}
    assert counts.total() == 255_168


def test_all_games_from_one_position():
    """Three squares are left: c1 wins for Ann, and c2 for Bob."""
    marks = "\n".join(f"mark {square}" for square in ("a1", "a2", "b1", "b2", "a3", "b3"))
    game = transcript("rules tic_tac_toe\nplayers ann bob", marks)
    assert Counter(endings(game)) == {1: 2, 2: 1, None: 2}
