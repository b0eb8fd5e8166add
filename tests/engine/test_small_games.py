"""The machine, the bots and the simulator, each on a game of a few lines."""

from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from riskctl.dsl.packets import packets_in
from riskctl.dsl.support.errors import RuleError
from riskctl.engine.bots.bots import DefaultBot, LoopDetector, RandomBot
from riskctl.engine.bots.candidates import Candidates
from riskctl.engine.bots.rollouts import Rollouts
from riskctl.engine.bots.sampling import Sampler
from riskctl.engine.bots.search import HastySearchBot, SearchBot, is_worth_a_search, race
from riskctl.engine.bots.solver import Solver, is_solvable
from riskctl.engine.bots.valuation import VICTORY, Valuation
from riskctl.engine.box import loading
from riskctl.engine.box.options import find_setting, fitting_options
from riskctl.engine.game.commands import DeclareWinner, Seat, move_line
from riskctl.engine.game.snapshot import Snapshot
from riskctl.engine.machine.chance import QueuedDie
from riskctl.engine.machine.moves import Move
from riskctl.engine.simulation.job import Job, Variant
from riskctl.engine.simulation.pools import in_order, processes
from riskctl.engine.simulation.results import results_of
from riskctl.engine.simulation.statistics import Statistics
from support import new_game, one_file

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
        return one_file(name, text)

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


TAUGHT = """
player has code: number = 2
  seen if viewer == it
action guess(n in 0 .. 3) in day
  prefer 9 - abs(n - first(player).code)
action offer(price in 0 .. 1) in day
  ask actor
    answer buy: prefer 1 - price
    default answer leave
action give_up in day: end_game(none)
on walk: prefer far
role concession: give_up
"""


@pytest.fixture(scope="module")
def taught():
    return box_of(TAUGHT)


def test_the_default_bot_takes_the_best_verb_and_reads_only_its_own_secret(taught):
    game, bot = new_game(taught, 2), DefaultBot()
    assert move_line(bot.choose(game)) == "guess 2"
    assert move_line(bot.choose(game, blind=True)) == "guess 0"
    assert move_line(bot.choose(game, avoid=[game.book.rules["guess"]])) == "walk 3"
    assert move_line(bot.choose(play(game, "walk"))) == "guess 0"


@pytest.mark.parametrize(("price", "answer"), [(0, "buy"), (1, "leave")])
def test_an_answer_must_score_above_0_to_beat_the_default(taught, price, answer):
    game = new_game(taught, 2)
    game.play(Move("offer", (price,)))
    assert DefaultBot().choose(game).verb == answer


def test_the_random_bot_makes_every_move_but_never_gives_up(taught):
    game, bot = new_game(taught, 2), RandomBot()
    assert {bot.choose(game) for _ in range(150)} == {m for m in game.legal_moves() if m.verb != "give_up"}


def test_a_sample_keeps_its_viewers_secret_number_and_guesses_the_others(taught):
    game = new_game(taught, 2)
    game.world.put(game.players[1], "player__code", 50)
    sampler, random, codes = Sampler(Snapshot(game), game.players[0]), Random(0), set()
    for _ in range(12):
        sampler.draw(random)
        codes.add(tuple(each.player__code for each in sampler.game.players))
    assert len(codes) > 1
    assert all(own == 2 and other < 10 for own, other in codes)


def test_an_exact_look_ahead_finds_the_only_move_that_wins_by_force(taught):
    game = new_game(box_of(""), 2)
    for far in (1, 2):
        game.play(Move("walk", (far,)))
    # The rival needs two more turns, and so does a walk of 3. A shorter one needs three.
    safest = Solver(game, Valuation(game, game.mover)).safest([*game.legal_moves()])
    assert [*map(move_line, safest)] == ["walk 3"]
    assert (is_solvable(game.book), is_solvable(taught.book())) == (True, False)


@pytest.mark.parametrize(("winner", "worth"), [(0, VICTORY), (1, 0), (None, VICTORY // 3)])
def test_a_win_is_worth_all_a_loss_nothing_and_a_draw_an_even_share(taught, winner, worth):
    game = new_game(taught, 3)
    valuation = Valuation(game, game.players[0])
    game.play_unchecked(DeclareWinner(None if winner is None else game.players[winner]))
    assert valuation.share(game) == worth


LANDS = """
kind shire: north, south
kind town: ash, elm
shire has tax: number = 1
town has shire: shire = shire[it.index]
town has owner: player
town has troops: number = 1
player has hand: list of town
  seen if viewer == it
on game_start
  for t in town: t.owner = player[t.index]
action recruit in day: ash.troops += 1
action enrich in day: north.tax += 1
action seize in day: elm.owner = actor
action collect in day: actor.hand += ash
role place: town
role group: town.shire
role worth: shire.tax
role owner: town.owner
role strength: town.troops
role score: player.steps
"""


def test_with_no_valuation_points_land_strength_groups_and_cards_all_count():
    box = box_of(LANDS)

    def shares(*verbs):
        game = play(new_game(box, 2), *verbs)
        return [Valuation(game, player).share(game) for player in game.players]

    assert shares() == [VICTORY // 2] * 2
    for verb in ("walk", "recruit", "enrich", "seize", "collect"):
        own, other = shares(verb)
        assert own > VICTORY // 2 > other, verb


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


@pytest.fixture(scope="module")
def hasty_walkers():
    return box_of("""
on walk: prefer far
action rest in day
  consider false
  actor.steps += 0
action throw in day
  consider false
  actor.steps += 0 * roll(6)
  end_phase()
action quit in day: end_game(none)
role concession: quit
""")


def rollouts_that_count_steps(game):
    rollouts = Rollouts(Sampler(Snapshot(game), game.mover), Random(0))
    rollouts.valuation = SimpleNamespace(share=lambda game: sum(each.player__steps for each in game.players))
    return rollouts


def test_a_rollout_adds_the_worth_at_the_turns_end_to_that_at_its_horizon(hasty_walkers):
    rollouts, step = rollouts_that_count_steps(new_game(hasty_walkers, 3)), Move("walk", (1,))
    assert rollouts.to_end_of_turn(step) == 1
    assert rollouts.to_next_turn(step) == 1 + (1 + 3 + 3)
    assert rollouts.to_end_of_game(step) == 1 + (7 + 6 + 6)
    assert rollouts.to_end_of_turn(Move("rest")) == 3
    assert rollouts.to_end_of_turn(Move("walk", (4,))) is None
    assert rollouts.last_moves_of_the_turn == rollouts.last_moves_of_the_phase == {step}
    assert not rollouts.steps_of_a_draft


def test_only_a_rollout_that_met_no_chance_is_remembered_until_the_next_guess(hasty_walkers):
    rollouts = rollouts_that_count_steps(new_game(hasty_walkers, 3))

    def costs_work(move):
        before = rollouts.work
        rollouts.to_end_of_turn(move)
        return rollouts.work > before

    step = Move("walk", (1,))
    assert (costs_work(step), costs_work(step), rollouts.met_chance) == (True, False, False)
    assert (costs_work(Move("throw")), costs_work(Move("throw")), rollouts.met_chance) == (True, True, True)
    rollouts.guess_again()
    rollouts.roll_again()
    assert (costs_work(step), rollouts.met_chance) == (True, False)


def test_a_search_never_tries_giving_up_and_tries_other_numbers_only_for_the_best_move(hasty_walkers):
    game = new_game(hasty_walkers, 2)
    candidates = Candidates(game, [game.book.rules["rest"]], Random(0))
    assert sorted(map(move_line, candidates.moves)) == ["throw", "walk 3"]
    (walk,) = (move for move in candidates.moves if move.verb == "walk")
    assert [*map(move_line, candidates.like(walk))] == ["walk 3", "walk 2", "walk 1"]


def test_a_search_tries_every_target_in_either_order_and_no_single_try_of_a_taught_repeat():
    rules = """
action march(one: town, other: town, size in 1 .. 9) in day
  require one != other
  end_phase()
action hop in day: actor.steps += 1
action dash in day
  prefer 1
  while actor.steps < 2: hop()
"""
    moves = Candidates(new_game(box_of(LANDS + rules), 2), (), Random(0)).moves
    assert {"march ash elm 1", "march ash elm 9", "march elm ash 9", "dash"} <= {*map(move_line, moves)}
    assert "hop" not in map(move_line, moves)


def ranked_by(scores, count):
    """Each move scores its own list, round by round."""
    rounds = []
    rollouts = SimpleNamespace(guess_again=list, roll_again=lambda: rounds.append(1), work=0, met_chance=True)
    return race([*scores], rollouts, lambda move: scores[move][len(rounds) - 1], count), len(rounds)


def test_the_favourite_wins_a_race_unless_another_is_ahead_by_more_than_luck():
    assert ranked_by({"usual": [50, 50], "lucky": [90, 15]}, 4) == (["usual", "lucky"], 2)
    assert ranked_by({"usual": [50, 50], "better": [52, 53]}, 4) == (["better", "usual"], 2)


def test_a_race_stops_after_three_rounds_once_it_is_settled():
    assert ranked_by({"usual": [5] * 20, "same": [5] * 20}, 40) == (["usual", "same"], 3)
    assert ranked_by({"usual": [5] * 20, "better": [6] * 20}, 40) == (["better", "usual"], 3)


def test_the_hasty_bot_searches_only_in_odd_rounds():
    rules = "value lead(p: player) = p.steps\nrole valuation: lead\naction throw in day: roll(6)"
    game, bot = new_game(box_of(f"on walk: prefer -far\n{rules}"), 2), HastySearchBot()
    assert move_line(bot.choose(game)) == "walk 3"
    assert move_line(bot.choose(play(game, "walk", "walk"))) != "walk 3"


def test_a_question_with_a_default_is_searched_only_for_an_answer_that_bots_were_not_taught():
    asking = (
        'action {0} in day\n  ask actor "Well?"\n    answer {0}_yes\n      {1}\n    default answer {0}_no\n'
    )
    box = box_of(asking.format("new", "actor.steps += 1") + asking.format("old", "prefer 1"))
    games = (play(new_game(box, 2), *verbs) for verbs in ([], ["new"], ["old"]))
    assert [*map(is_worth_a_search, games)] == [True, True, False]
