"""What a packet's amendments do to a game that is already seated or under way."""

import pytest

from riskctl.dsl.problems import Refused
from support import AT_THE_BORDER, play_out, transcript, write


def house(folder, body, *lines):
    write(folder / "house.rules", "packet house\n  opens at once\n" + body)
    return transcript("players alice bob\npackets ./house.rules", *lines, folder=folder)


def test_a_repealed_action_is_neither_listed_nor_allowed(tmp_path):
    game = house(tmp_path, "repeal fortify\n", AT_THE_BORDER)
    assert {move.verb for move in game.legal_moves()} == {"attack", "blitz", "end", "resign"}
    assert play_out(game).is_over
    with pytest.raises(Refused, match="repealed by `house`"):
        house(tmp_path, "repeal fortify\n", AT_THE_BORDER, "fortify alaska alberta 1")


def test_a_start_that_rests_on_a_replaced_setting_follows_it_in_the_first_game(tmp_path):
    game = house(tmp_path, "replace warpath_captures = 4\n")
    assert game.world.get(game.world.things["mission"]["warpath"], "task") == "Make 4 captures in one turn."
