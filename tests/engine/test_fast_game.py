"""The fast mode plays the same games as the full one, and leaves all that goes wrong to the full one."""

from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probes import whole_state
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.bots.rollouts import Rollouts
from riskctl.engine.bots.sampling import Sampler
from riskctl.engine.box import loading
from riskctl.engine.box.box import Box
from riskctl.engine.game.commands import Seat, Seating
from riskctl.engine.game.fast_game import FastGame
from riskctl.engine.game.game import Game
from riskctl.engine.game.snapshot import Snapshot
from riskctl.engine.simulation.job import Job, Variant
from riskctl.engine.simulation.lineup import BotSource
from riskctl.engine.simulation.simulator import VariantRunner
from support import NAMES, ROOT, new_game, write

EXAMPLES = sorted(path.stem for path in loading.EXAMPLES.glob("*.rules"))
BOXES = {
    "classic": ("classic", ["none"]),
    "saga": ("saga", ["all"]),
    "tic_tac_toe": ("tic_tac_toe", ["none"]),
    "restless": ("legacy", [str(ROOT / "tests" / "helpers" / "restless.rules")]),
    "armistice": ("legacy", ["missiles", "armistice"]),
    **{
        f"examples {start}": ("legacy", [name for name in EXAMPLES if name != "armistice"][start::4])
        for start in range(4)
    },
}
SEATS = tuple(Seat(name) for name in NAMES[:4])


def campaign(game, seating, games):
    """How each game ends: all of its state, its events, and where the bot's own chance stands."""
    game.runtime.watching = True
    game.reset_campaign()
    for number in range(games):
        bot = DefaultBot(f"{seating.seed}/{number}")
        game.seat(seating)
        while game.question:
            bot.move(game)
        game.begin()
        while not game.is_over:
            bot.move(game)
        state = whole_state(game) | {"record": None}
        events = [each for each in game.runtime.events if getattr(each, "event", "") != "clash"]
        yield state, repr(events), bot.random.random(), game.chance.roll_one(1000)


def plays_alike(box, players, examples):
    fast, full = FastGame(box), Game(box)

    @settings(max_examples=examples, deadline=None, derandomize=True)
    @given(st.integers(0, 10**9), players)
    def check(seed, count):
        seating = Seating(SEATS[:count], {"round_limit": 12}, seed)
        assert [*campaign(fast, seating, 3)] == [*campaign(full, seating, 3)]

    check()


def test_both_modes_play_the_same_campaign():
    plays_alike(loading.pack("legacy", ["none"]), st.integers(2, 4), examples=4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["legacy", *BOXES])
def test_both_modes_play_the_same_campaign_in_every_box(name):
    box = loading.pack(*BOXES.get(name, ()))
    plays_alike(box, st.just(2) if name == "tic_tac_toe" else st.integers(3, 4), examples=6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "failure"),
    [
        ("", ""),
        ("on phase attack: current.reserve -= 1\non turn_end: current.reserve += 1", "less than nothing"),
        pytest.param(
            "on capture\n  for n in 1 .. 2000000: to.armies += 0", "1,000,000 steps", marks=pytest.mark.slow
        ),
        pytest.param("action raid in attack\n  claim(peru)\n  prefer 9", "", marks=pytest.mark.slow),
    ],
    ids=["sound", "an invariant that is broken for a while", "a runaway", "a move that is taken back"],
)
def test_a_simulation_counts_the_same_with_and_without_a_record(rules, failure, tmp_path):
    packet = write(tmp_path / "house.rules", f"packet house\n  opens at once\n{rules}\n")
    variant = Variant(loading.pack("legacy", [str(packet)]), {"round_limit": 3})
    fast, full = (VariantRunner(Job((variant,), SEATS, 2, recording=on), variant) for on in (False, True))
    for number in range(2):
        (counts, lines, cause), recorded = fast.play(number), full.play(number)
        assert (counts, cause) == (recorded[0], recorded[2])
        assert lines == (recorded[1] if failure else [])
        assert failure in cause
        assert bool(cause) is bool(failure)


@pytest.mark.slow
def test_compiled_rules_that_were_dropped_are_made_again_and_play_alike(monkeypatch):
    usual, seating = loading.pack(), Seating(SEATS, {}, 1)
    expected = [*campaign(Game(usual), seating, 2)]
    for module in ("box.box", "machine.world"):
        monkeypatch.setattr(f"riskctl.engine.{module}.PROGRAMS_KEPT", 1)
    box = Box(usual.rules, tuple((name, each.bundle) for name, each in usual.packets.items()), None)
    first, game = box.program(), Game(box)
    for _ in range(2):
        assert [*campaign(game, seating, 2)] == expected
    assert box.program() is not first


def rolls_out_alike(box, moves):
    """At every few positions of a game, questions included."""
    game, bot, luck, compared = new_game(box, 3, 1), DefaultBot(1), Random(1), 0
    for _ in range(moves):
        if game.is_over:
            break
        if luck.random() < 0.1:
            rollouts = Rollouts(Sampler(Snapshot(game), game.mover), luck)
            for move in [*islice(rollouts.game.legal_moves(), 2)]:
                rollouts.roll_again()
                if fast := rollouts._play_fast(move, 2):
                    assert fast == rollouts._play_usual(move, 2)
                    compared += 1
        game.play(bot.choose(game))
    assert compared > 5


def test_both_modes_roll_out_alike():
    rolls_out_alike(loading.pack(), moves=110)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in BOXES if name != "tic_tac_toe"])
def test_both_modes_roll_out_alike_in_every_box(name):
    rolls_out_alike(loading.pack(*BOXES[name]), moves=500)


@pytest.mark.parametrize("bots", [(), ("random", "default", "default", "random")])
def test_watching_a_packet_and_naming_bots_keep_the_fast_mode(bots, tmp_path):
    rules = """
        packet house
          opens at once
        action pray in attack
          require actor.points == 0
          ask actor
            answer kneel
              actor.points += 1
              prefer 1
            default answer stand
          prefer 900
        action doze in attack
    """
    box = loading.pack("legacy", [str(write(tmp_path / "house.rules", rules))])
    variant = Variant(box, {"round_limit": 2}, counts_moves=True, watched=("house",))
    jobs = (Job((variant,), SEATS, 1, recording=on, bots=tuple(map(BotSource, bots))) for on in (False, True))
    fast, full = (VariantRunner(job, variant) for job in jobs)
    counts = fast.play(0)[0]
    assert isinstance(fast.game, FastGame)
    assert counts == full.play(0)[0]
    assert counts["moves", "kneel"] > 0
