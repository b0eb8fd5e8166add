"""What a packet's amendments do to a game that is already seated or under way."""

import pytest

from probes import house_rule
from riskctl.dsl.support.errors import IllegalMove
from support import AT_THE_BORDER, play_out, riskctl, transcript, write


def house(folder, body, *lines):
    write(folder / "house.rules", "packet house\n  opens at once\n" + body)
    return transcript("players alice bob\npackets ./house.rules", *lines, folder=folder)


@pytest.mark.slow
def test_a_repealed_action_is_neither_listed_nor_allowed(tmp_path):
    game = house(tmp_path, "repeal fortify\n", AT_THE_BORDER)
    assert {move.verb for move in game.legal_moves()} == {"attack", "blitz", "end", "resign"}
    assert play_out(game).is_over
    with pytest.raises(IllegalMove, match="repealed by `house`"):
        house(tmp_path, "repeal fortify\n", AT_THE_BORDER, "fortify alaska alberta 1")


@pytest.mark.slow
def test_a_start_that_rests_on_a_replaced_setting_follows_it_in_the_first_game(tmp_path):
    game = house(tmp_path, "replace warpath_captures = 4\n")
    assert game.world.get(game.world.things["mission"]["warpath"], "task") == "Make 4 captures in one turn."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("audience", "seers"),
    [
        ("on player.hand: seen if viewer == second", ["alice", "bob"]),
        ("replace player.hand.private: seen if viewer == second", ["bob"]),
        ("repeal player.hand.private", ["alice", "bob"]),
        ("replace player.hand.private: if round > 1: seen if viewer == it", ["alice", "bob"]),
        ("replace player.hand.private: if round == 1: seen if viewer == it", ["alice"]),
    ],
)
def test_each_audience_lets_more_players_look(tmp_path, audience, seers):
    check = f"expect [p for p in player if sees(p, alice.hand)] == [{', '.join(seers)}]"
    assert house(tmp_path, f"value second = player[2]\n{audience}\n", check).phase == "claim"


@pytest.mark.slow
def test_two_packets_can_both_widen_the_range_of_an_attack(tmp_path):
    for name, land in (("ferry", "peru"), ("tunnel", "siam")):
        write(tmp_path / f"{name}.rules", f"packet {name}\n  opens at once\non attack_range: add {land}\n")
    header = "players alice bob\npackets ./ferry.rules ./tunnel.rules"
    game = transcript(header, AT_THE_BORDER, folder=tmp_path)
    targets = {move.arguments[1].id for move in game.legal_moves("blitz")}
    assert targets == {"northwest_territory", "alberta", "kamchatka", "peru", "siam"}
    assert not game.book.amended.conflicts


@pytest.mark.slow
def test_a_guard_on_any_action_binds_the_actions_of_later_packets_too(tmp_path):
    rules = """
        on any_action
          curfew: require actor.points > 0 else "It is too late."
        repeal end.curfew

        packet later
          opens at once
        action dance: say "Hey!"
    """
    checks = """
        refuse attack alaska kamchatka
        refuse dance
        correct alice points=1
        dance
        correct alice points=0
        end
    """
    assert riskctl("run", house_rule(tmp_path, rules, checks)).status == 0


@pytest.mark.parametrize("rules", ["repeal any_action", "on any_action\n  ask actor\n    answer yes"])
def test_any_action_takes_only_plain_steps(rules, tmp_path):
    assert "`any_action` takes only" in riskctl("run", house_rule(tmp_path, rules)).err
