"""The machine, the bots and the simulator, each on a game of a few lines."""

from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from riskctl.dsl.packets import packets_in
from riskctl.dsl.sources import Bundle
from riskctl.dsl.support.errors import RuleError
from riskctl.engine.bots.bots import DefaultBot, LoopDetector
from riskctl.engine.bots.candidates import Candidates
from riskctl.engine.bots.sampling import Sampler
from riskctl.engine.bots.search import SearchBot, race
from riskctl.engine.box import loading
from riskctl.engine.box.options import find_setting, fitting_options
from riskctl.engine.game.commands import Seat, move_line
from riskctl.engine.game.snapshot import Snapshot
from riskctl.engine.machine.chance import QueuedDie
from riskctl.engine.machine.moves import Move
from riskctl.engine.simulation.job import Job, Variant
from riskctl.engine.simulation.pools import in_order, processes
from riskctl.engine.simulation.results import results_of
from riskctl.engine.simulation.statistics import Statistics
from support import new_game

RACE = """
player has steps: number
phase day in turn
action walk(far in 1 .. 3) in day
  actor.steps += far
  end_phase()
on victory_check
  for p in player if p.steps >= 7: end_game(p)
"""


def box_of(rules, *packets):
    def bundle(name, text):
        return Bundle(name, ((name, text),))

    found = [each for n, text in enumerate(packets) for each in packets_in(bundle(f"{n}.rules", text))]
    return loading.fill(bundle("main.rules", RACE + rules), found)


def play(game, *verbs):
    for verb in verbs:
        game.play(Move("walk", (1,)) if verb == "walk" else Move(verb))
    return game


def test_dice_that_are_taken_back_are_queued_again_in_their_order():
    game = new_game(box_of("action throw in day: actor.steps = roll([6, 6])[1] - roll([6, 6])[2]"), 2)
    game.chance.dice += map(QueuedDie, [1, 2, 3, 4, 5])
    play(game, "throw").take_back_last()
    assert [die.value for die in game.chance.dice] == [1, 2, 3, 4, 5]


def test_a_timed_change_ends_when_everyone_has_had_a_turn():
    game = play(
        new_game(box_of("game has wind: number\naction blow in day: wind += 2 for 1 round"), 2), "blow"
    )
    assert [play(game, "walk")["wind"] for _ in range(2)] == [2, 0]


def test_a_move_that_never_ends_is_stopped_and_taken_back():
    game = new_game(box_of("action spin in day\n  while true: actor.steps -= 1"), 2)
    with pytest.raises(RuleError, match="1,000,000 steps"):
        play(game, "spin")
    assert game.mover.player__steps == 0


WINGS = """
packet wings
  opens on walk
setting lift = 2
player has feathers: number = it.steps + lift
"""


def test_a_packet_that_opens_in_play_starts_its_attributes_and_keeps_the_rest():
    game = play(new_game(box_of("", WINGS), 2), "walk")
    assert [(each.player__steps, each.player__feathers) for each in game.players] == [(1, 3), (0, 2)]


def test_a_sealed_packets_setting_is_found_and_leaves_the_box_with_it():
    box = box_of("", WINGS)
    assert find_setting(box, "lift").opened == ("wings",)
    assert fitting_options({"lift": 1, "round_limit": 3}, box, box.holding([])) == {"round_limit": 3}


def test_a_sealed_packet_opens_in_a_copy_but_not_in_a_sample():
    snapshot = Snapshot(new_game(box_of("", WINGS), 2))
    copy, sample = snapshot.restore(), snapshot.restore(as_sample=True)
    games = [copy, sample, Snapshot(sample).restore()]
    assert [play(game, "walk").opened for game in games] == [("wings",), (), ()]


def test_a_sample_at_a_question_draws_a_hidden_roll_anew():
    rules = """
action dare in day
  let pips = roll(6)
  say "It is {pips}." to actor
  let rival = player[2]
  ask rival
    answer peek: rival.steps = pips
"""
    game = play(new_game(box_of(rules), 2), "dare")
    sampler, random, seen = Sampler(Snapshot(game), game.players[1]), Random(0), set()
    for _ in range(12):
        sampler.draw(random)
        seen.add(play(sampler.game, "peek").players[1].player__steps)
    assert len(seen) > 2


def test_the_default_bot_makes_the_move_that_it_prefers_of_those_that_it_considers():
    game = new_game(box_of("on walk\n  consider far < 3\n  prefer far"), 2)
    assert move_line(DefaultBot().choose(game)) == "walk 2"


def test_a_move_that_is_repeated_without_end_is_avoided():
    walk, detector = box_of("").book().rules["walk"], LoopDetector([])
    for turn in range(5_000):
        detector.note(turn, walk, (1,))
    assert detector.avoided == []
    for _ in range(4_001):
        detector.note("one turn", walk, (1,))
    assert detector.avoided == [walk]


def test_a_search_tries_a_few_numbers_from_end_to_end():
    game = new_game(box_of("action leap(far in 1 .. 100) in day: end_phase()"), 2)
    leaps = [move.arguments[0] for move in Candidates(game, (), Random(0)).moves if move.verb == "leap"]
    assert (min(leaps), max(leaps), len(leaps)) == (1, 100, 8)


def test_a_race_ranks_moves_from_best_to_worst_and_drops_the_refused():
    luck, worth = Random(0), {"usual": 20, "poor": 0, "refused": None, "best": 90, "good": 50}
    rollouts = SimpleNamespace(guess_again=list, roll_again=list, work=0, met_chance=True)

    def rollout(move):
        return None if worth[move] is None else worth[move] + luck.randrange(10)

    assert race([*worth], rollouts, rollout, 40) == ["best", "good", "usual", "poor"]


@pytest.mark.parametrize(
    "rules", ["", "value lead(p: player) = p.steps\nrole valuation: lead\naction throw in day: roll(6)"]
)
def test_a_search_finds_the_best_move_against_what_bots_were_taught(rules):
    game = new_game(box_of(f"on walk: prefer -far\n{rules}"), 2)
    for far in (3, 3, 1, 3):
        game.play(Move("walk", (far,)))
    assert move_line(SearchBot().choose(game)) == "walk 3"


def test_a_simulation_counts_wins_rounds_and_openings():
    variant = Variant(box_of("on walk: prefer far", WINGS), {})
    job = Job((variant,), (Seat("ana"), Seat("bo")), games=6, campaign_length=2, traits=("seat",))
    with processes(job, workers=1) as pool:
        results = results_of(job, sum((each.tally for each in in_order(pool, job.campaigns)), Statistics()))
    assert [each.value for each in results.wins] == [1, 0]
    assert results.lengths == Counter({3: 6})
    assert results.packets["wings"].by_game == [3, 0]
    assert results.wins_by["seat"]["1"].won.value == 1
