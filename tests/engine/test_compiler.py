"""Compiled rules give what their plain meaning does, however the compiler rearranges them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskctl.dsl.support.errors import IllegalMove
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.box import loading
from riskctl.engine.game.game import Game
from riskctl.engine.machine.moves import Move
from support import new_game, one_file

HELPERS = """
game has seven: number = 7
game has some: list of number = [3, 1, 3]
value gap(a: number, b: number) = a - b
value clamped(a: number) = a
  at least 0
  add a if result > 2
  at most 9
value below(a: number) = [n for n in some if n < a]
"""


def without(items, unwanted):
    items = list(items)
    for item in unwanted:
        if item in items:
            items.remove(item)
    return items


MEANINGS = {
    "seven": 7,
    "some": [3, 1, 3],
    "without": without,
    "clamped": lambda a: min(max(a, 0) + (a if a > 2 else 0), 9),
}
# By type, each form in the language and in Python, and the types of its parts. `x` is a loop's name.
FORMS = {
    "number": [
        ("({0} + {1})", "({0} + {1})", "number", "number"),
        ("({0} * {1} % 11)", "({0} * {1} % 11)", "number", "number"),
        ("(-{0} / 2)", "(-{0} // 2)", "number"),
        ("min({0}, {1})", "min({0}, {1})", "number", "number"),
        ("max({0} + 0)", "max({0} + [0])", "list"),
        ("gap({0}, {1})", "({0} - {1})", "number", "number"),
        ("clamped({0})", "clamped({0})", "number"),
        ("(if {0} then {1} else {2})", "({1} if {0} else {2})", "flag", "number", "number"),
        ("count(x for x in {0} if {1})", "len([x for x in {0} if {1}])", "list", "flag"),
        ("sum({1} for x in {0})", "sum({1} for x in {0})", "list", "number"),
        ("first({1} for x in {0} + 1)", "[{1} for x in {0} + [1]][0]", "list", "number"),
        ("({0} + {1})[1]", "({0} + [{1}])[0]", "list", "number"),
    ],
    "flag": [
        ("({0} <= {1})", "({0} <= {1})", "number", "number"),
        ("({0} and {1})", "({0} and {1})", "flag", "flag"),
        ("({0} or not {1})", "({0} or not {1})", "flag", "flag"),
        ("({0} not in {1})", "({0} not in {1})", "number", "list"),
        ("({0} in {1} .. 4)", "({1} <= {0} <= 4)", "number", "number"),
        ("({0} == {1})", "({0} == {1})", "list", "list"),
        ("any({1} for x in {0})", "any({1} for x in {0})", "list", "flag"),
        *(
            (text, text, "list", "flag")
            for word in ("any", "all")
            for text in [word + "({1} for y in {0} for x in [y, 1, 3] if x != 1)"]
        ),
        ("all({1} for x in {0} if {2})", "all({1} for x in {0} if {2})", "list", "flag", "flag"),
    ],
    "list": [
        ("[{0}, {1}]", "[{0}, {1}]", "number", "number"),
        ("(1 .. {0} % 4)", "[*range(1, {0} % 4 + 1)]", "number"),
        ("[seven for x in 2 .. {0} % 4]", "[7] * ({0} % 4 - 1)", "number"),
        ("({0} - {1})", "without({0}, {1})", "list", "list"),
        ("({0} - {1})", "without({0}, [{1}])", "list", "number"),
        ("below({0})", "[n for n in some if n < {0}]", "number"),
        ("[{1} for x in {0} if {2}]", "[{1} for x in {0} if {2}]", "list", "number", "flag"),
        ("[x for x in {0} sorted by {1}]", "sorted({0}, key=lambda x: {1})", "list", "number"),
        ("distinct(reversed({0}))", "[*dict.fromkeys(({0})[::-1])]", "list"),
    ],
}
LEAVES = {
    "number": [("x", "x"), ("x", "x"), ("seven", "seven"), ("0", "0"), ("2", "2"), ("(-1)", "(-1)")],
    "flag": [("true", "True"), ("false", "False"), ("(x > 1)", "(x > 1)")],
    "list": [("some", "some"), ("[x]", "[x]"), ("(some - some)", "[]")],
}


def expression(luck, type, depth):
    if depth == 0 or luck.random() < 0.15:
        return luck.choice(LEAVES[type])
    ours, pythons, *types = luck.choice(FORMS[type])
    our_parts, python_parts = zip(*(expression(luck, each, depth - 1) for each in types), strict=True)
    return ours.format(*our_parts), pythons.format(*python_parts)


@settings(max_examples=6)
@given(st.randoms(use_true_random=True))
def test_random_expressions(luck):
    pairs = [expression(luck, luck.choice(list(FORMS)), depth=3) for _ in range(20)]
    text = HELPERS + "".join(f"value v{n}(x: number) = {ours}\n" for n, (ours, _) in enumerate(pairs))
    game = Game(loading.fill(one_file("main.rules", text + "phase day in turn\n"), []))
    for n, (ours, pythons) in enumerate(pairs):
        for x in (-2, 3):
            value = game.value(f"v{n}", x)
            meant = eval(pythons, MEANINGS | {"x": x})
            assert (list(value) if isinstance(value, tuple) else value) == meant, (ours, x)


@pytest.mark.parametrize(
    "meddling",
    [
        "dice += 9",
        "if seven > 0: dice += 9",
        "for n in [9]: dice += n",
        "ask actor\n    default answer boost\n      dice += 9",
    ],
)
def test_a_roll_that_a_step_has_changed_is_sorted_again(meddling):
    steps = ["let dice = roll([6, 6])", meddling, "dice = highest_first(dice)", "some = dice"]
    text = HELPERS + "phase day in turn\naction throw\n" + "".join(f"  {step}\n" for step in steps)
    game = new_game(loading.fill(one_file("main.rules", text), []), 2)
    game.play(Move("throw"))
    if game.question:
        game.play(game.question.default)
    assert game["some"] == (9, *game.chance.log[-1].values)


def test_moves_that_are_listed_through_another_moves_guards_are_all_and_in_order():
    text = """
kind town: a, b, c, d
town has roads: list of town
town has gate: town
given a: roads = [d, b, d]
given b: roads = [c, a]
given a: gate = b
given b: gate = b
phase day in turn
action walk(from: town, to: town, pace in 1 .. 2 = 1)
  require from.gate != none
  require to in from.gate.roads + from.roads
  require to != from
action run(from: town, to: town): require can walk(from, to)
action fly(to: town): require can walk(a, to)
action leave(from: town): require can run(from, c)
"""
    box = loading.fill(one_file("main.rules", text), [])
    game, traced = new_game(box, 2), Game(box, traced=True)
    traced.seat(game.record.seating)
    traced.begin()
    assert repr([*game.legal_moves()]) == repr([*traced.legal_moves()])
    assert ["".join(town.id for town in move.arguments) for move in game.legal_moves("run")] == [
        *("ab", "ac", "ad", "ba", "bc")
    ]


def small_game(rules):
    text = f"{HELPERS}phase day in turn\n{rules}\n"
    return new_game(loading.fill(one_file("main.rules", text), []), 2)


def favourite(game):
    move = DefaultBot().choose(game)
    return " ".join(map(str, (move.verb, *move.arguments)))


GO = "action go(n in 1 .. 5)\n  "
STAY = "action stay: prefer seven\n"
FAVOURITES = {
    # The lines alone would choose 5 and 1.
    "the sum of its lines": (GO + "prefer 6 * n\n  prefer 0 - n * n", "go 3"),
    "lines about different arguments": (
        STAY + "action go(m in 1 .. 2, n in 1 .. 2)\n  prefer 3\n  prefer m\n  prefer n + 1",
        "go 2 2",
    ),
    "a line counts only under its if": (GO + "prefer n\n  prefer 4 if n == 2", "go 2"),
    "only what is legal and considered": (GO + "require n != 5\n  consider n != 4\n  prefer n", "go 3"),
    "only what another move's guards allow": (
        "action pay(n in 1 .. 2)\n" + GO + "require can pay(n)\n  prefer n",
        "go 2",
    ),
    "a default where no line has a view": ("action go(m in 1 .. 3 = 2, n in 1 .. 3 = 2): prefer n", "go 2 3"),
    "a capped score, right up to its cap": (
        STAY + GO + "prefer min(n, 4) + 1\n  prefer max(1, 2)\n  prefer if n > 1 then 1 else 0",
        "go 4",
    ),
    "the higher of two fixed scores": (
        "action go: prefer 2\naction run: prefer 3\naction hop: prefer 1",
        "run",
    ),
    "its own secret, and no other": (
        "player has coins: number = 2\n  seen if viewer == it\n"
        + GO
        + "prefer 0 - abs(n - sum(p.coins for p in player))",
        "go 2",
    ),
}


@pytest.mark.parametrize(("rules", "move"), FAVOURITES.values(), ids=FAVOURITES)
def test_the_move_that_scores_highest(rules, move):
    assert favourite(small_game(rules)) == move


def test_the_best_answer_must_score_above_0_to_beat_the_default():
    game = small_game("""
action offer(gold in 0 .. 2, silver in 0 .. 2)
  ask actor
    answer take_gold: prefer gold
    default answer leave
    answer take_silver: prefer silver
""")
    for offer, answer in {
        (0, 0): "leave",
        (1, 0): "take_gold",
        (2, 1): "take_gold",
        (1, 2): "take_silver",
    }.items():
        game.play(Move("offer", offer))
        assert favourite(game) == answer
        game.play(game.question.default)


def test_a_move_that_is_repeated_while_it_can_be_still_meets_its_later_guards():
    game = small_game("""
action spend(from in 1 .. 2, n in 1 .. seven = 1)
  require seven > from
  seven -= n
action drain(from in 1 .. 2): while can spend(from): spend(from)
action splurge(from in 1 .. 2): while can spend(from): spend(from, 9)
""")
    with pytest.raises(IllegalMove, match="N must be from 1 to 7 here, not 9"):
        game.play(Move("splurge", (1,)))
    game.play(Move("drain", (2,)))
    assert game["seven"] == 2
