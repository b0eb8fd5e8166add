"""Rule sets share checked rules and compiled functions. That must never show in a game or in a message."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probes import whole_state
from riskctl.dsl import amendments
from riskctl.dsl.packets import packets_in
from riskctl.dsl.support.errors import InputError
from riskctl.dsl.terms import walk
from riskctl.dsl.typecheck import reuse
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.box import loading
from riskctl.engine.box.box import Box
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.game import Game
from support import NAMES, one_file

EXAMPLES = [path.stem for path in sorted(loading.EXAMPLES.glob("*.rules"))]


def copy_of(box):
    return Box(box.rules, tuple((name, each.bundle) for name, each in box.packets.items()), box.map)


def from_nothing(box):
    """A box that shares nothing with any other. Checked rules and their code hang on the drafts."""
    for kept in (amendments._drafts, amendments._layered, reuse._facts, reuse._lines):
        kept.slot.cache_clear()
    return copy_of(box)


def outcome(box, opened, seed):
    """The problems of a rule set, or else its code and a game by it."""
    if problems := box.book(opened).problems:
        return [problem.key for problem in problems]
    program, game, bot = box.program(opened), Game(box, opened), DefaultBot(seed)
    code = {(job, rule.key): program.function(job, rule).text for job, rule in program.every_function()}
    game.runtime.narrating = True
    game.seat(Seating(tuple(map(Seat, NAMES[:3])), {"round_limit": 3}, seed))
    while game.question:
        bot.move(game)
    game.begin()
    while not game.is_over:
        bot.move(game)
    return code, whole_state(game), repr(game.runtime.events)


def builds_alike(box, examples):
    @settings(max_examples=examples)
    @given(st.permutations(list(box.packets)), st.integers(1, len(box.packets)), st.integers(0, 999))
    def check(names, count, seed):
        opened = tuple(dict.fromkeys(each for name in names[:count] for each in box.way_to(name)))
        stepwise = copy_of(box)
        # Another order leaves forms that nearly fit.
        for order in (opened[::-1], opened):
            for size in range(len(order)):
                if not stepwise.book(order[:size]).problems:
                    program = stepwise.program(order[:size])
                    for job, rule in program.every_function():
                        program.function(job, rule)
        assert outcome(stepwise, opened, seed) == outcome(from_nothing(box), opened, seed)

    check()


def test_a_program_built_step_by_step_plays_as_one_built_whole():
    builds_alike(loading.pack(), examples=3)


@pytest.mark.slow
@pytest.mark.parametrize("part", ["saga", 0, 1, 2])
def test_that_holds_for_any_order_of_many_packets(part):
    names = Random(part).sample([name for name in EXAMPLES if name != "armistice"], 12)
    builds_alike(loading.pack("saga") if part == "saga" else loading.pack(packets=names), examples=10)


BASE = """
kind hat: cap
kind gem: ruby
game has luck: number
game has prize: gem
given ruby: name = "Red"
player has hats: list of hat
value bonus(p: player) = 1
value total = sum(bonus(p) for p in player) + max(luck, 0)
value jewel = ruby
phase day in turn
action nod in day
  ask actor
    answer wink: luck += 1
given cap
  on bonus: add 10
on guide.scoring
  all about total: say "{total} in all, and {ruby}."
"""


def small_box(*packets):
    bundles = [one_file(f"{n}.rules", f"packet p{n}\n{text}\n") for n, text in enumerate(packets)]
    found = [packet for bundle in bundles for packet in packets_in(bundle)]
    return Box.of(one_file("main.rules", BASE), found)


def test_a_packet_leaves_alone_the_rules_that_it_does_not_reach():
    box = small_box("on bonus: add 1")
    before, after = box.program(), box.program(("p0",))
    assert {rule.name for rule in after.book.every_rule() if rule not in before.book.every_rule()} == {
        "bonus",
        "total",
    }
    nod = before.book.rules["nod"]
    assert after.function("run", nod) is before.function("run", nod)


def test_a_guide_line_is_checked_again_only_when_a_rule_that_it_uses_changes():
    box = small_box("on bonus: add 1", "on nod: luck += 1")
    (before,), (same,), (changed,) = (box.book(opened).guide for opened in ((), ("p1",), ("p0",)))
    assert box.book(("p0",)).rules["total"] in walk(changed.texts)
    assert same.texts is before.texts


@pytest.mark.parametrize(
    "packet",
    [
        "value ruby = 3",
        "value max(a: number, b: number) = a",
        "on wink: luck += 1",
        "value lucky = count(p for p in player if luck > 0)",
        "always modest: require luck < 9",
        "on luck: at most 3",
        "player has worn: hat\nreplace player.hats = [cap]",
        "hat has wearer: player\nhat ruby",
        'gem opal\ngiven gem: name = "Stone"',
        "on bonus: add total",
    ],
)
def test_a_rule_is_made_again_when_anything_that_it_rests_on_changes(packet):
    def made(box):
        book = box.book(("p0",))
        if book.problems:
            return [problem.key for problem in book.problems]
        program = box.program(("p0",))
        return book.facts, [program.function(*each).text for each in program.every_function()]

    box = from_nothing(small_box(packet))
    program = box.program()
    for job, rule in program.every_function():
        program.function(job, rule)
    assert made(box) == made(from_nothing(box))


def test_rules_too_deep_for_python_are_refused_before_they_are_called():
    loops = " ".join(f"for a{n} in [1]" for n in range(21))
    with pytest.raises(InputError, match="nested too deeply"):
        small_box(f"value never_used = count(1 {loops})").program(("p0",))
