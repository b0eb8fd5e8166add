"""Odds are held against an oracle that knows the dice rules by heart, and against sampled play."""

import json
from collections import Counter
from functools import cache
from itertools import product
from math import sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probes import capped
from riskctl.cli.reports.odds_chart import chart
from riskctl.dsl.support.errors import IllegalMove
from riskctl.engine.machine.events import ALL_SEEING
from riskctl.engine.machine.moves import Move
from riskctl.engine.odds.exact import odds
from riskctl.engine.odds.symbolic_numbers import Formula, Region, frozen, weighed
from riskctl.engine.views.view import View
from support import AT_THE_BORDER, riskctl, transcript, write

TABLE = "players alice bob\n"


@cache
def one_roll(attack_dice, defence_dice, bonus=0, ties_win=False):
    """The chance of each number of hits, from every ordered roll."""
    hits = Counter()
    for faces in product(*(range(1, sides + 1) for sides in attack_dice + defence_dice)):
        attack = sorted(faces[: len(attack_dice)], reverse=True)
        defence = sorted(faces[len(attack_dice) :], reverse=True)
        defence[0] += bonus
        hits[sum(a + ties_win > d for a, d in zip(attack, defence, strict=False))] += 1
    return {count: ways / hits.total() for count, ways in hits.items()}


def oracle(attackers, defenders, most=(3, 2), bonus=0, first_die=6, ties_win=lambda a, d: False):
    @cache
    def win(a, d, die):
        if a == 0 or d == 0:
            return float(d == 0)
        dice = (die, *[6] * (min(a, most[0]) - 1)), (6,) * min(d, most[1])
        pairs = min(map(len, dice))
        rolls = one_roll(*dice, bonus, ties_win(a, d))
        return sum(chance * win(a - pairs + hits, d - hits, 6) for hits, chance in rolls.items())

    return win(attackers, defenders, first_die)


def asked(*arguments):
    result = riskctl("odds", *arguments, "--json")
    assert (result.status, result.err) == (0, "")
    return json.loads(result.out)


def house_rule(tmp_path, body):
    return write(tmp_path / "house.rules", f'packet house "House"\n  opens at once\n\n{body}\n')


def border(game):
    return game.world.by_name("territory", "alaska"), game.world.by_name("territory", "kamchatka")


@pytest.mark.parametrize(("attackers", "defenders"), [(1, 1), (1, 10), (10, 1), (2, 2), (3, 7), (100, 100)])
def test_the_plain_odds_are_exact(attackers, defenders):
    assert asked(attackers, defenders)["win"] == pytest.approx(oracle(attackers, defenders), rel=1e-11)


def test_they_agree_with_the_published_table():
    # J. A. Osborne, "Markov Chains for the RISK Board Game Revisited", 2003.
    assert [round(asked(size, size)["win"], 3) for size in (1, 5, 10)] == [0.417, 0.506, 0.568]


def test_one_roll_of_three_dice_against_two():
    rolls = [(each["defender_loses"], each["ways"], each["out_of"]) for each in asked(3, 2)["first_roll"]]
    assert rolls == [(2, 2890, 7776), (1, 2611, 7776), (0, 2275, 7776)]


def test_the_spread_of_losses_adds_up():
    found = asked(2, 1)
    endings = {(each["captured"], each["attacker_loses"]): each["chance"] for each in found["outcomes"]}
    first, second = 125 / 216, 15 / 36
    expected = {(True, 0): first, (True, 1): (1 - first) * second, (False, 2): (1 - first) * (1 - second)}
    assert endings == pytest.approx(expected)
    assert found["mean_losses"]["attacker"] == pytest.approx(expected[True, 1] + 2 * expected[False, 2])


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        (["--given", "base=true"], {"bonus": 1}),
        (["--packets", "fortunes", "--given", "to wall=true"], {"most": (2, 2)}),
        (["--answer", "defend 1"], {"most": (3, 1)}),
        (["--packets", "commander", "--answer", "command"], {"first_die": 8}),
        (["--packets", "commander", "--answer", "command", "--given", "commanded"], None),
        (["--packets", "army_cap", "battle_scars", "commander", "fog"], {}),
        (["--packets", "missiles", "--answer", "defender: hold"], {}),
        (["--rules", "classic"], {}),
    ],
)
@pytest.mark.slow
def test_the_position_and_the_standing_answers_count(flags, rules):
    result = riskctl("odds", 6, 4, "--json", *flags)
    assert json.loads(result.out)["win"] == pytest.approx(oracle(6, 4, **rules or {}), abs=1e-12)
    assert ("never a possible answer" in result.err) == (rules is None)


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("replace beats = attack_die >= defence_die", {"ties_win": lambda a, d: True}),
        ("replace most_defence = 3", {"most": (3, 3)}),
        (
            "on beats\n  becomes true if attack_die == defence_die and from.armies > 2 * to.armies",
            {"ties_win": lambda a, d: a + 1 > 2 * d},
        ),
        (
            "on beats\n  becomes true if attack_die == defence_die and from.armies / 3 != to.armies % 2",
            {"ties_win": lambda a, d: (a + 1) // 3 != d % 2},
        ),
    ],
)
@pytest.mark.slow
def test_a_packet_that_changes_dice_or_ties_changes_the_odds(tmp_path, body, rules):
    found = asked(5, 4, "--packets", house_rule(tmp_path, body))
    assert found["win"] == pytest.approx(oracle(5, 4, **rules), abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "flags", "win"),
    [
        # A tie that costs nothing is rolled again.
        ("on clash\n  spare first: stop if attack_roll == defence_roll", [], 1 / 2),
        # So is one that a loop within the move rolls again.
        ("on battle\n  again after roll: while attack_roll == [1]: attack_roll = roll([6])", [], 15 / 30),
        # The last defender rises again on a 6.
        ("on battle\n  rise: to.armies = 1 if to.armies == 0 and roll(6) == 6", [], 25 / 72 / (1 - 5 / 72)),
        # Only the first roll is allowed.
        (
            "on clash\n  spare first: stop if attack_roll == defence_roll\non attack\n  end_phase()",
            [],
            15 / 36,
        ),
        # Nobody is ever hurt.
        ("repeal casualties.fall", [], 0),
        ("", ["--packets", "missiles", "--answer", "attacker: fire attack"], 5 / 6),
        ("", ["--packets", "missiles", "--answer", "defender: fire defence"], 0),
        ("", ["--packets", "second_chance", "--answer", "reroll 1"], 15 / 36 + 1 / 6 * 15 / 36),
        ("", ["--option", "die_sides=2"], 1 / 4),
    ],
)
def test_one_against_one_under_odd_rules(tmp_path, body, flags, win):
    found = asked(1, 1, "--packets", house_rule(tmp_path, body), *flags)
    assert found["win"] == pytest.approx(win, abs=1e-12)
    assert sum(each["chance"] for each in found["outcomes"]) == pytest.approx(1)


SKIRMISH = """
kind town: ash, elm
town has owner: player
town has troops: number
role place: town
role owner: town.owner
role strength: town.troops
role contest: raid
phase day in turn
action raid(from: town, to: town) in day
  require from.troops > 0 and to.owner != actor
  let pips = roll(6)
  ask to.owner
    default answer stand
    answer duck(n in 1 .. 2): pips -= n
  if pips > 4: to.troops -= 1
  else if pips > 1: from.troops -= 1
  to.owner = actor if to.troops == 0
"""


def test_a_try_that_changes_nothing_is_made_again_and_a_standing_answer_counts(tmp_path):
    write(tmp_path / "skirmish.rules", SKIRMISH)
    position = "given ash owner=alice troops=2\ngiven elm owner=bob troops=1\nstart day alice"
    game = transcript("rules ./skirmish.rules", TABLE, position, folder=tmp_path)
    towns = game.world.every("town")
    # Two faces win a try, three lose it, and one does neither.
    found = odds(game, *towns, None)
    assert [*found.endings] == [(True, 0, 1), (True, 1, 1), (False, 2, 0)]
    assert [*found.endings.values()] == pytest.approx([2 / 5, 3 / 5 * 2 / 5, 3 / 5 * 3 / 5])
    assert found.mean_losses == pytest.approx((6 / 25 + 2 * 9 / 25, 16 / 25))
    # After `duck 1`, one face wins and three lose. It is the first of these answers that is allowed.
    found = odds(game, *towns, None, [Move("duck", (n,)) for n in (3, 1, 2)])
    assert found.win == pytest.approx(1 - (3 / 4) ** 2)
    assert [move.arguments for move in found.unused_answers] == [(3,), (2,)]


def test_a_count_that_steers_the_battle_is_followed_and_one_that_does_not_is_dropped(tmp_path):
    body = """
game has rolls: number
game has pips: number
on clash
  rolls += 1
  pips += sum(attack_roll)
on attack
  require rolls < 2
"""
    found = asked(30, 4, "--packets", house_rule(tmp_path, body))
    assert found["win"] == pytest.approx((2890 / 7776) ** 2)


def test_strength_that_comes_back_is_followed(tmp_path):
    # One die each, and the loser's army changes sides: the gambler's ruin.
    body = """
replace most_dice = 1
replace most_defence = 1
replace clash.attacker_loses: if hits == 0
  from.armies -= 1
  to.armies += 1
replace clash.defender_loses: if hits == 1
  from.armies += 1
  to.armies -= 1
"""
    ratio = 21 / 15
    found = asked(3, 2, "--packets", house_rule(tmp_path, body))
    assert found["win"] == pytest.approx((1 - ratio**3) / (1 - ratio**5), abs=1e-12)


@pytest.mark.slow
def test_those_who_move_in_unasked_are_not_counted_as_lost(tmp_path):
    body = "replace attack.advance: capture(actor, defender, from, to, from.armies - 1) if to.armies == 0"
    found = asked(4, 2, "--packets", house_rule(tmp_path, body))
    assert found["mean_losses"] == pytest.approx(asked(4, 2)["mean_losses"])


@pytest.mark.slow
def test_they_agree_with_sampled_play_with_a_base_a_wall_and_the_commander():
    staging = "open fortunes\ncorrect kamchatka armies=3 base=true wall=true"
    game = transcript(TABLE, "packets fortunes commander", AT_THE_BORDER, staging)
    places, start, samples, wins = border(game), len(game.record.entries), 3000, 0
    for sample in range(samples):
        game.chance.restart(sample, 1)
        game.play(Move("blitz", places))
        while game.question and "occupy" not in game.question.verbs:
            game.play(Move("command") if "command" in game.question.verbs else game.question.default)
        wins += game.question is not None
        game.undo(start)
    win = odds(game, *places, ALL_SEEING, [Move("command")]).win
    assert win == pytest.approx(oracle(5, 3, most=(2, 2), bonus=1, first_die=8))
    assert abs(wins / samples - win) < 3.5 * sqrt(win * (1 - win) / samples)


def test_a_live_game_is_left_as_it_was_even_in_mid_move():
    game = transcript(TABLE, AT_THE_BORDER, "dice 6 6 6 1\nattack alaska kamchatka")
    game.runtime.narrating = game.runtime.watching = True
    before = View(game, ALL_SEEING).state(), list(game.record.lines()), list(game.runtime.events)
    assert odds(game, *border(game), None).win == pytest.approx(oracle(5, 1))
    assert (View(game, ALL_SEEING).state(), list(game.record.lines()), game.runtime.events) == before
    game.play(Move("defend"))
    assert game.chance.log[-2].values == (6, 6, 6)
    assert game.question.verbs == ["occupy"]


def test_an_empty_place_is_sure_to_fall():
    game = transcript(TABLE, AT_THE_BORDER, "correct kamchatka owner=none armies=0")
    assert chart(odds(game, *border(game), None))[0] == "The attacker captures 100% of the time."


def test_odds_tell_no_secret(tmp_path):
    house_rule(
        tmp_path,
        "territory has mined: flag\n  seen if viewer == it.owner\non beats\n  becomes false if to.mined",
    )
    staging = "given kamchatka mined=true"
    game = transcript(TABLE, "packets house.rules fog", staging, AT_THE_BORDER, folder=tmp_path)
    assert odds(game, *border(game), ALL_SEEING).win == 0
    assert odds(game, *border(game), game.players[0]).win == pytest.approx(oracle(5, 1))
    with pytest.raises(IllegalMove, match="without a sight"):
        odds(game, *border(game), None)


def test_the_chart_is_small_and_rounds_nothing_to_a_certainty():
    lines = riskctl("odds", 60, 5).out.splitlines()
    assert lines[1] == "The attacker captures >99.9% of the time."
    assert len(lines) <= 26
    assert max(map(len, lines)) <= 72


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--rules", "tic_tac_toe"], 2, "no contest"),
        (["--given", "wall=true"], 2, "open that with --packets"),
        (["--answer", "defnd 1"], 2, "Did you mean `defend`?"),
        (["--answer", " "], 2, "needs something"),
        (["--from", "alaska", "--to", "peru"], 1, "Alaska does not border Peru."),
        (["--packets", "army_cap", "--option", "most_armies=3"], 1, "the rules make that 3"),
        (["--packets", "golden_age"], 0, "these odds are without it"),
        (["--option", "die_sides=1000"], 2, "too many ways"),
    ],
)
def test_what_cannot_be_done_is_explained(flags, status, message):
    result = riskctl("odds", 3, 2, *flags)
    assert result.status == status
    assert message in result.err


def test_a_question_with_no_default_needs_a_standing_answer(tmp_path):
    body = """
on battle
  nerve first: ask defender
    answer stay
    answer flee
      to.armies = 0
      stop
"""
    packet = house_rule(tmp_path, body)
    assert "`stay` or `flee`" in riskctl("odds", 1, 1, "--packets", packet).err
    assert asked(1, 1, "--packets", packet, "--answer", "flee")["win"] == 1


def test_endless_chance_is_given_up_on(tmp_path, monkeypatch):
    monkeypatch.setattr("riskctl.engine.odds.all_rolls.MOST_WORK", 1_000_000)
    body = 'on battle\n  dither first: while roll(20) > 1: say "Not yet."'
    assert "too many ways" in riskctl("odds", 1, 1, "--packets", house_rule(tmp_path, body)).err


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "on attack: from.armies += roll(1000)",
        "on attack: let luck = roll([2 for die in 1 .. 5000])",
        "on attack: let luck = roll([1000, 1000])",
        "on attack: let luck = [pick(territory) for n in 1 .. 4]",
        pytest.param("on attack: let sum = count(n for n in 1 .. 90000)", marks=pytest.mark.slow),
    ],
)
def test_odds_give_up_soon_on_too_much_work(body, tmp_path):
    packet = house_rule(tmp_path, body)
    assert "too many ways" in capped(lambda: riskctl("odds", 3, 2, "--packets", packet)).err


_numbers = st.integers(-6, 6)
_formulas = st.recursive(
    st.sampled_from(["x", "y"]) | _numbers.map("({})".format),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*")),
                *(f"({{0}} if {{0}} {sign} {{1}} else 7)" for sign in ("<", "<=", "==", "!=", ">", ">=")),
                *("({} // ({} or 2))", "({} % ({} or -3))", "min({}, {})", "abs(-{})", "len(range({}))"),
                *("len((0,) * {})", "len({{{}, {}}})", "len(str({}))"),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(_formulas, st.tuples(_numbers, _numbers))
def test_what_an_unknown_gives_holds_all_over_its_region(formula, position):
    function, region = eval(f"lambda x, y: {formula}"), Region(position)
    result = frozen(function(region.unknown(((0, 1),)), region.unknown(((1, 1),))))
    weights, offset = result if isinstance(result, Formula) else ((), result)
    assert region.holds(position)
    for other in filter(region.holds, product(range(-6, 7), repeat=2)):
        assert weighed(weights, other) + offset == function(*other)
