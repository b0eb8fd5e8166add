"""The `classic` rule set, where its transcripts cannot reach."""

import re

import pytest

from riskctl.engine.box import loading
from support import NAMES, ROOT, new_game, play_out, riskctl


@pytest.mark.parametrize("players", [3, 4, 5, 6])
@pytest.mark.parametrize("seed", range(3))
def test_bots_conquer_the_world_and_lose_no_card(players, seed):
    game = play_out(new_game(loading.pack("classic"), players, seed), seed=seed, moves=30_000)
    assert game.is_over
    assert game.value("contenders") == (game["winner"],)
    cards = game["cards"] + game["discards"] + game.world.get(game["winner"], "hand")
    assert len(cards) == len(set(cards)) == 44


@pytest.mark.parametrize("players", [3, 6])
def test_random_play_always_has_a_move(players):
    assert play_out(new_game(loading.pack("classic"), players, round_limit=30), "random").is_over


@pytest.mark.parametrize("names", [NAMES[:2], (*NAMES, "grace")])
def test_other_tables_are_refused(names):
    result = riskctl("run", "-", stdin=f"rules classic\nplayers {' '.join(names)}")
    assert result.status == 2
    assert "3 to 6 players" in result.err


def test_it_shares_files_with_legacy():
    shared = set(loading.find_rules("classic").texts) & set(loading.find_rules("legacy").texts)
    assert {"world", "battle"} <= set(re.findall(r"common/(\w+)\.rules", str([path for path, _ in shared])))


@pytest.mark.slow
def test_the_house_rules_that_its_page_names_work_with_it():
    page = (ROOT / "docs" / "classic.md").read_text(encoding="utf-8")
    names = re.findall(r"`(\w+)`", page.partition("These examples work with it:")[2].partition(".")[0])
    assert names
    for name in names:
        game = new_game(loading.pack("classic", [name]), round_limit=6)
        assert play_out(game).is_over
        assert name in game.opened
