from collections import Counter
from statistics import mode

import pytest

from riskctl.dsl.support.errors import RuleError
from riskctl.engine.bots.bots import DefaultBot, RandomBot
from riskctl.engine.box import loading
from riskctl.engine.game.commands import Seat, Seating, move_line
from support import AT_THE_BORDER, NAMES, new_game, play_out, riskctl, transcript, write


def with_packet(folder, body, *lines):
    write(folder / "house.rules", "packet house\n  opens at once\n" + body)
    return transcript("players alice bob\npackets ./house.rules", *lines, folder=folder)


def default_bot_wins(seed):
    game = new_game(loading.pack(), 4, seed)
    hero = game.players[seed % 4]
    default, random = DefaultBot(seed), RandomBot(seed)
    while not game.is_over:
        game.play((default if game.mover is hero else random).choose(game))
    return game["winner"] is hero


@pytest.mark.slow
def test_the_default_bot_beats_three_random_ones_nine_times_in_ten():
    assert sum(default_bot_wins(seed) for seed in range(100)) >= 90


@pytest.mark.parametrize("rules", ["classic", "legacy", "saga"])
def test_the_default_bots_draft_differs_from_game_to_game(rules):
    """With one fixed draft, wins by seat would measure that draft, and not the rules."""
    box, drafts, homes = loading.pack(rules, ["none"]), set(), set()
    for seed in range(20):
        game, bot = new_game(box, 4, seed), DefaultBot(seed)
        while not game["under_way"]:
            bot.move(game)
        lands = [game.value("held", player) for player in game.players]
        continents = [[game.world.get(land, "continent").id for land in each] for each in lands]
        drafts.add(tuple(frozenset(Counter(each).items()) for each in continents))
        homes.add(tuple(map(mode, continents)))
    assert len(drafts) >= 18
    assert len(homes) >= 14


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_default_bots_games_end(players):
    assert play_out(new_game(loading.pack(), players), moves=5_000).is_over


@pytest.mark.slow
def test_games_end_even_if_no_army_can_ever_outnumber_another():
    game = new_game(loading.pack(packets=["army_cap"]), 2, most_armies=4)
    assert play_out(game, moves=20_000).is_over


def test_the_random_bot_plays_a_rule_set_that_teaches_nothing():
    game = play_out(new_game(loading.pack("tic_tac_toe"), 2), "random")
    assert game.is_over


def test_a_whole_move_at_once_is_the_same_game_as_one_answer_at_a_time():
    slow, fast, bot = new_game(loading.pack(), 4, 7), new_game(loading.pack(), 4, 7), DefaultBot(7)
    play_out(slow, seed=7)
    while not fast.is_over:
        bot.move(fast)
    assert list(fast.record.lines()) == list(slow.record.lines())


def test_a_game_started_afresh_is_the_same_as_a_new_one():
    used = play_out(new_game(loading.pack(), 5, 1))
    assert used.opened
    used.reset_campaign()
    used.seat(Seating(tuple(Seat(name) for name in NAMES[:3]), {}, 2))
    used.begin()
    new = new_game(loading.pack(), 3, 2)
    assert list(play_out(used).record.lines()) == list(play_out(new).record.lines())


@pytest.mark.slow
def test_a_packet_teaches_the_bot_its_action(tmp_path):
    game = with_packet(tmp_path, "action boast(n in 1 .. 5) in attack\n  prefer 500 + n\n", AT_THE_BORDER)
    assert move_line(DefaultBot().choose(game)) == "boast 5"


@pytest.mark.slow
def test_the_bot_gets_through_a_phase_that_it_was_not_taught(tmp_path):
    body = "phase tea in turn last\naction sip(n in 1 .. 3) in tea\n  end_phase() if n == 3\n"
    assert play_out(with_packet(tmp_path, body), moves=5_000).is_over


@pytest.mark.slow
def test_the_bot_breaks_out_of_a_move_that_it_would_repeat_for_ever(tmp_path):
    game = with_packet(tmp_path, "action boast in attack\n  prefer 5000\n", AT_THE_BORDER)
    assert play_out(game, moves=10_000)["round"] > 1


SECRET = """
player has vault: number = 3
  seen if viewer == it
value guess(p: player) = p.vault
action name_it(n in 0 .. 5) in attack
  prefer 500 - abs(n - guess({whose}))
"""


@pytest.mark.slow
@pytest.mark.parametrize(("whose", "move"), [("actor", "name_it 3"), ("player[2]", "name_it 0")])
def test_the_bot_sees_its_own_secrets_and_no_others(tmp_path, whose, move):
    game = with_packet(tmp_path, SECRET.format(whose=whose), AT_THE_BORDER)
    assert move_line(DefaultBot().choose(game)) == move


def test_the_bot_does_not_see_the_coming_dice():
    games = [
        transcript("players alice bob", AT_THE_BORDER, f"dice {dice}") for dice in ("6 6 6 1", "1 1 1 6")
    ]
    assert len({move_line(DefaultBot().choose(game)) for game in games}) == 1


@pytest.mark.slow
def test_the_bot_tries_another_move_when_its_favourite_is_refused_midway(tmp_path):
    game = with_packet(tmp_path, "action rush in attack\n  attack(peru, siam)\n  prefer 500\n", AT_THE_BORDER)
    before = len(game.record.entries)
    DefaultBot().move(game)
    assert [entry.what.verb != "rush" for entry in game.record.entries[before:]] == [True]


@pytest.mark.slow
def test_a_turn_with_no_move_is_a_fault_of_the_rules(tmp_path):
    game = with_packet(tmp_path, "phase limbo in turn last\n", AT_THE_BORDER, "end")
    with pytest.raises(RuleError, match="no move to make in the limbo phase"):
        DefaultBot().choose(game)


@pytest.mark.slow
@pytest.mark.parametrize("gate", ["timing: require round > 5", "own_turn: require actor != current"])
def test_the_bot_heeds_a_gate_that_a_packet_has_replaced(tmp_path, gate):
    game = with_packet(tmp_path, f"action nap in attack\n  prefer 5000\nreplace nap.{gate}\n", AT_THE_BORDER)
    assert DefaultBot().choose(game).verb != "nap"


FREE_MOVES = {
    "in the set-up": "action beg in deploy\n  actor.reserve += 1\n  prefer 500",
    "in every turn": "action dance in attack\n  prefer 500",
    "two of them": "action beg in reinforce\n  actor.reserve += 1\n  prefer 500\n"
    "action dance in reinforce: prefer 400",
    "one that takes back another": """action recall(t in held(actor)) in reinforce
  require t.armies > 1
  t.armies -= 1
  actor.reserve += 1
  prefer 500""",
}


@pytest.mark.slow
@pytest.mark.parametrize("rules", FREE_MOVES.values(), ids=FREE_MOVES)
def test_bots_finish_a_game_that_has_a_free_move(rules, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "free.rules", f"packet free\n  opens at once\n{rules}\n")
    assert riskctl("run", "-", stdin="players alice bob\npackets ./free.rules\nautoplay 50").status == 0
    assert play_out(new_game(loading.pack("legacy", ["./free.rules"]))).is_over


def test_bots_do_not_recruit_for_ever_when_it_is_free():
    assert transcript("players alice bob\noption recruit_cost=0\nautoplay 44")["under_way"]
