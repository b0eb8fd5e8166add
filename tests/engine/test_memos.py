"""A write drops every kept result that it changes, and wakes every invariant that it breaks."""

from itertools import product
from random import Random

import pytest

from riskctl.dsl.support.errors import RuleError
from riskctl.engine.box import loading
from riskctl.engine.game.game import Game
from riskctl.engine.machine.moves import Move
from support import new_game, one_file

FARM = """
kind field: north, south, east
kind goat: ada, bea, cy, dot
goat has pasture: field
goat has rival: goat
goat has milk: number
field has grass: number
field has favourite: goat

phase day in turn
action lead(g: goat, f: field): g.pasture = f
action free(g: goat): g.pasture = none
action annoy(g: goat, other: goat): g.rival = other
action feed(g: goat, n in 0 .. 2): g.milk = n
action sow(f: field, n in 0 .. 2): f.grass = n
action crown(f: field, g: goat): f.favourite = g

value herd(f: field) = [g for g in goat if g.pasture == f]
value strays = [g for g in goat if g.pasture == none and g.milk > 0]
value milkers(f: field) = [g for g in goat if g.pasture == f and g.milk > f.grass]
value foes(g: goat) = [other for other in goat if other.rival == g]
value quarrels(f: field) = [g for g in goat if g.pasture == f and g.rival != none and g.rival.pasture == f]
value richness(g: goat) = g.milk * 2
value borrowed(f: field): number
  add f.grass
  f = north if f.grass == 1
  add sum(g.milk for g in herd(f))
"""
# Numbers about a field `f`, which lean on its goats in one way, in several, or through other goats.
MEASURES = [
    "count(g for g in herd(f))",
    "sum(g.milk for g in herd(f)) + f.grass",
    "sum(richness(g) for g in herd(f))",
    "sum(g.milk for g in milkers(f))",
    "count(g for g in quarrels(f))",
    "count(g for g in strays) + count(herd(f))",
    "sum(g.rival.milk for g in herd(f) if g.rival != none)",
    "sum(count(foes(g)) for g in herd(f))",
    "sum(other.milk for g in herd(f) for other in foes(g))",
    "sum(g.milk for g in herd(f)) + ada.milk",
    "sum(g.milk for g in herd(f)) + count(herd(north))",
    "sum(g.pasture.grass for g in herd(f))",
    "count(g for g in herd(f) if g == f.favourite or g in milkers(south))",
    "count(g for g in goat if g in milkers(f))",
    "borrowed(f)",
]
OF_SEVERAL = """
value lead_over(f: field, other: field) = sum(g.milk for g in herd(f)) - sum(g.milk for g in herd(other))
value hungry(g: goat, f: field) = count(other for other in foes(g)) + f.grass + count(herd(f))
value above(g: goat, f: field) = count(other for other in herd(f) if other.milk > g.milk)
value between(a: goat, f: field, b: goat) = count(g for g in herd(f) if g.milk in a.milk .. b.milk)
value early(f: field): number
  add count(g for g in herd(f))
  stop if result > 1
  add f.grass
"""


def farm(rules):
    return loading.fill(one_file("main.rules", FARM + rules), [])


def ids(value):
    return [each.id for each in value] if isinstance(value, tuple) else value


def every_value(game):
    return {
        (rule.name, *ids(arguments)): ids(game.value(rule.name, *arguments))
        for rule in game.book.of_form("value")
        for arguments in product(*(game.world.every(local.type.name) for local in rule.locals))
    }


def same_move(game, move):
    things = (
        game.world.by_id(each.kind, each.id) if hasattr(each, "kind") else each for each in move.arguments
    )
    return Move(move.verb, tuple(things))


@pytest.mark.parametrize("moves", [40, pytest.param(300, marks=pytest.mark.slow)])
def test_kept_results_equal_those_of_a_game_that_keeps_none(moves):
    box = farm(OF_SEVERAL + "".join(f"value m{n}(f: field) = {text}\n" for n, text in enumerate(MEASURES)))
    game, witness, luck = new_game(box, 2), Game(box, traced=True), Random(0)
    witness.seat(game.record.seating)
    witness.begin()
    for _ in range(moves):
        move = luck.choice(list(game.legal_moves()))
        game.play(move)
        witness.play(same_move(witness, move))
        assert every_value(game) == every_value(witness), move


@pytest.mark.parametrize(
    "measure", [*MEASURES[:2], *(pytest.param(each, marks=pytest.mark.slow) for each in MEASURES[2:])]
)
def test_exactly_the_moves_that_break_an_invariant_fail(measure):
    value = f"value measure(f: field) = {measure}\n"
    game = new_game(farm(f'always small(f: field): require {measure} < 2 else "Too many."\n'), 2)
    free, luck, broken = new_game(farm(value), 2), Random(0), 0
    for _ in range(300):
        move = luck.choice(list(free.legal_moves()))
        free.play(move)
        if all(free.value("measure", field) < 2 for field in free.world.every("field")):
            game.play(same_move(game, move))
        else:
            broken += 1
            free.undo(len(free.record.entries) - 1)
            with pytest.raises(RuleError, match="Too many"):
                game.play(same_move(game, move))
    assert broken
