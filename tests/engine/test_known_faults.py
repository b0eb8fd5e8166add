"""Kinds of fault that game engines are known for.

Set-up that invents armies and an undo that restores only part are in test_properties.py, an endless
chain of triggers is in test_limits.py, and reloading is tested with campaigns.
"""

import pytest

from probes import house_rule
from support import AT_THE_BORDER, riskctl, transcript, write


@pytest.mark.parametrize("count", [0, -1, -1_000_000_001, 10**30])
def test_a_count_out_of_range_is_refused(count):
    transcript(
        "players alice bob",
        AT_THE_BORDER.replace("start attack", "given alberta owner=alice\nstart reinforce"),
        f"""
        refuse place alaska {count}
        place alaska 3
        refuse fortify alaska alberta {count}
        refuse attack alaska kamchatka {count}
        refuse blitz alaska kamchatka {count}
        dice 6 6 6  1
        attack alaska kamchatka
        refuse defend {count}
        defend 1
        refuse occupy {count}
        expect alaska.armies == 9
        """,
    )


def test_no_move_leaves_an_owner_with_no_army(tmp_path):
    lines = """
        dice 6 1
        attack alaska kamchatka 1
        refuse occupy 6
        occupy 5
        refuse fortify kamchatka alaska 5
        raze
    """
    status, _, errors = riskctl("run", house_rule(tmp_path, "action raze: peru.armies = 0", lines))
    assert status == 2
    assert "Peru has an owner but no army." in errors


@pytest.mark.slow
def test_two_triggers_at_one_moment_both_fire(tmp_path):
    packets = "".join(
        f"packet {name}\n  opens on end\non opening: actor.points += {points}\n"
        for name, points in (("one", 1), ("two", 2))
    )
    checks = "end\nexpect one.opened and two.opened and alice.points == 3"
    assert riskctl("run", house_rule(tmp_path, packets, checks)).status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("on captrue: to.armies += 1", "Did you mean `capture`?"),
        ("replace income.minimun: add 1", "Did you mean `minimum`?"),
        ("on income: p.points += 1", "belongs in an event"),
        ("on capture: add 1", "belongs in a value"),
        ("on capture: income(attacker)", "is a value"),
        ("on capture: winner = attacker", "`end_game(PLAYER)`"),
        ("on capture", "adds nothing"),
        ("value a = b + 1\nvalue b = a", "depends on itself"),
        ("on income: add income(p)", "depends on itself"),
        ("on end\n  ask actor\n    answer choose(c in actor.hand)", "no possible answer"),
    ],
)
def test_an_effect_that_cannot_happen_is_an_error(rules, reason, tmp_path):
    """Never ignored in silence; nor is a formula that needs itself, or a forced choice of nothing."""
    status, _, errors = riskctl("run", house_rule(tmp_path, rules, "end"))
    assert status == 2
    assert reason in errors
    assert "house.rules:" in errors


def test_a_repeated_step_beside_a_question_is_an_error_and_no_crash(tmp_path):
    steps = '  twice:\n    ask attacker "Yes?"\n      default answer agree\n  twice: stop\n'
    packet = write(tmp_path / "p.rules", f"packet p\n  opens at once\non capture\n{steps}")
    status, _, err = riskctl("run", "-", stdin=f'players a b\npackets "{packet.as_posix()}"')
    assert status == 2
    assert "already has a step `twice`" in err
