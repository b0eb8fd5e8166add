"""The Python API, used only through its public names."""

import copy
import json
import pickle
import subprocess
import sys
from random import Random

import pytest

from riskctl.engine import DefaultBot, IllegalMove, InputError, Move, RandomBot, RuleError, new_game
from support import ROOT, riskctl, write

PLAYERS = ["ana", "bo", "cy"]


def views(game):
    return [game.view(player) for player in (None, *game.players)]


def play_until(game, is_there, seed=0):
    bot = DefaultBot(seed)
    while not (game.is_over or is_there(game)):
        game.play(bot.choose(game))
    return game


def play_out(game):
    return play_until(game, lambda game: False)


def asked_to(verb):
    return lambda game: next(game.legal_moves()).verb == verb


def with_packet(folder, body, **arguments):
    packet = write(folder / "house.rules", "packet house\n  opens at once\n" + body)
    return new_game(PLAYERS, seed=1, packets=[packet], **arguments)


def test_a_move_is_made_of_ids_and_spells_its_line():
    game = new_game(["Ana", "Bo"], seed=1)
    move = next(game.legal_moves())
    assert (game.mover, move.verb, move.arguments, str(move)) == ("ana", "claim", ("alaska",), "claim alaska")
    game.play(next(game.copy().legal_moves()))
    assert json.loads(json.dumps(game.view("Bo")))["things"]["territory"]["alaska"]["owner"] == "ana"


@pytest.mark.parametrize(
    "line", ["claim peru", "claim atlantis", "end", "dice 6", "", "ana: claim siam", '"']
)
def test_an_illegal_move_changes_nothing(line):
    game = new_game(PLAYERS, seed=1)
    game.play("claim peru")
    before = views(game), game.transcript()
    with pytest.raises(IllegalMove):
        game.play(line)
    assert (views(game), game.transcript()) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"players": "ana"}, TypeError, "a list such as"),
        ({"players": []}, InputError, "needs players"),
        ({"players": ["ana", 2]}, TypeError, "not 2"),
        ({"players": ["ana"]}, RuleError, "2 to 5 players"),
        ({"players": ["ana", "Ana"]}, InputError, "Two players"),
        ({"players": ["ana", "bo\nseed 1"]}, InputError, "1 to 40 characters"),
        ({"seed": "1"}, TypeError, "whole number"),
        ({"rules": "clasic"}, InputError, "Did you mean `classic`"),
        ({"packets": ["fogg"]}, InputError, "Did you mean `fog`"),
        ({"map": "nowhere.map"}, InputError, "nowhere.map"),
        ({"options": {"points_to_wn": 3}}, InputError, "Did you mean `points_to_win`"),
        ({"options": {"points_to_win": "many"}}, InputError, "must be a number"),
        ({"options": {"points_to_win": 1.5}}, TypeError, "points_to_win"),
    ],
)
def test_wrong_arguments_give_a_clear_error(arguments, error, words):
    with pytest.raises(error, match=words):
        new_game(**{"players": PLAYERS} | arguments)


def test_a_move_can_be_built_from_its_verb_and_ids():
    game = new_game(PLAYERS, seed=1)
    game.play(Move("claim", ("new_guinea",)))
    assert game.view(None)["things"]["territory"]["new_guinea"]["owner"] == PLAYERS[0]


def test_wrong_arguments_of_a_game_give_a_clear_error():
    game = new_game(PLAYERS)
    with pytest.raises(InputError, match="The players are: ana, bo, cy"):
        game.sample("dan")
    with pytest.raises(TypeError, match="legal_moves"):
        game.play(3)
    with pytest.raises(IllegalMove, match="no move to take back"):
        game.undo()


def test_the_moves_of_an_earlier_position_are_not_listed():
    game = new_game(PLAYERS)
    moves = game.legal_moves()
    game.play(next(moves))
    with pytest.raises(RuntimeError, match="moved on"):
        next(moves)


def test_each_move_can_be_tried_and_taken_back_in_a_loop():
    game = play_until(new_game(PLAYERS, seed=1), asked_to("occupy")).copy()
    moves, tried = list(game.legal_moves()), []
    for move in game.legal_moves():
        game.play(move)
        game.undo()
        tried.append(move)
    assert tried == moves


@pytest.mark.slow
def test_a_transcript_replays_from_any_folder(tmp_path):
    isles = ROOT / "rules/examples/maps/isles.rules"
    game = with_packet(tmp_path, "on income: add 1\n", map=isles, options={"points_to_win": 9})
    (winner,) = play_out(game).winners
    assert game.mover is None
    assert list(game.legal_moves()) == []
    text = f"{game.copy().transcript()}expect winner == {winner}\nexpect points_to_win == 9\n"
    assert riskctl("run", write(tmp_path / "far" / "away.game", text)).status == 0


@pytest.mark.slow
@pytest.mark.parametrize("verb", ["defend", "occupy"])
def test_a_copy_at_a_question_plays_on_as_the_game_does(verb):
    game = play_until(new_game(PLAYERS, seed=1), asked_to(verb))
    before = views(game)
    twin = play_out(copy.deepcopy(game))
    assert views(game) == before
    assert views(play_out(game)) == views(twin)
    assert game.transcript() == twin.transcript()


@pytest.mark.slow
@pytest.mark.parametrize("event", ["opening", "game_start"])
def test_a_question_before_the_first_move_can_be_copied_sampled_and_undone(tmp_path, event):
    body = (
        f"on {event}\n  for p in player\n    ask p\n      answer wish(n in 1 .. 3): p.points = n + roll(6)\n"
    )
    game = with_packet(tmp_path, body)
    game.play("wish 2")
    for each in (game.sample("bo", 1), game.copy(), game):
        before = views(each)
        for line in ("wish 1", "wish 3", "claim peru"):
            each.play(line)
        for _ in range(3):
            each.undo()
        assert views(each) == before == views(game)


@pytest.mark.slow
def test_a_fault_of_the_rules_in_an_answer_leaves_the_question_open(tmp_path):
    game = with_packet(
        tmp_path, "on claim\n  ask actor\n    answer divide(n in 0 .. 1): actor.points = 1 / n\n"
    )
    game.play("claim peru")
    with pytest.raises(RuleError, match="divides by zero"):
        game.play("divide 0")
    game.play("divide 1")
    assert game.mover == "bo"


CREATING = """
on claim
  let realm = create(continent, "Realm")
  realm.bonus += 3 for 2 rounds
  ask p in player "A gift?" in secret
    answer gift(lands in subsets(unclaimed, 1 .. 1)): realm.bonus += count(lands)
"""


@pytest.mark.slow
def test_copies_and_samples_follow_created_things_timers_and_list_arguments(tmp_path):
    game = with_packet(tmp_path, CREATING)
    for line in ("claim peru", "gift siam", "gift siam", "gift siam", "claim ural", "cy: gift [japan]"):
        game.play(line)
    assert next(game.legal_moves()).arguments == (("alaska",),)
    games = [game.copy(), game.sample("ana", 1), game.sample("ana", 1).copy(), game]
    for each in games:
        for _ in range(2):
            each.play(next(each.legal_moves()))
        assert each.view("bo")["things"]["continent"]["new_continent_2"]["bonus"] == 6
        assert each.view("bo") == games[0].view("bo")


def walk(seed, steps, **box):
    """Plays, undoes and copies at random, and compares each position with the one first seen there."""
    random, game = Random(seed), new_game([*PLAYERS, "dan"], seed=seed, **box)
    bots = [DefaultBot(seed)] * 5 + [RandomBot(seed)]
    seen = [game.view("ana")]
    for _ in range(steps):
        luck = random.random()
        if luck < 0.1 and len(seen) > 1:
            game.undo()
            seen.pop()
        elif luck < 0.2:
            game = game.copy()
        elif not game.is_over:
            game.play(random.choice(bots).choose(game))
            seen.append(game.view("ana"))
        assert game.view("ana") == seen[-1]


@pytest.mark.slow
@pytest.mark.parametrize("packets", [["all"], ["all", "fog", "zombies"], ["commander", "treaty", "assassin"]])
def test_copies_and_undos_keep_every_position(packets):
    walk(len(packets), 500, packets=packets)


DUEL = """
setting goal = 5
player has steps: number
phase day in turn
action leap in day: actor.steps = roll(1000)
action bargain in day
  ask player[2]
    answer bid(n in 1 .. 9): player[2].steps = n
  ask actor
    answer agree: end_game(if player[2].steps >= goal then player[2] else none)
"""


def test_a_small_game_is_played_undone_and_copied_to_its_end(tmp_path):
    game = new_game(PLAYERS, seed=4, rules=write(tmp_path / "duel.rules", DUEL), options={"goal": 3})
    twin = game.copy()
    game.play("leap")
    leapt = views(game)
    assert views(twin) != leapt
    game.undo()
    for each in (game, twin):
        each.play("leap")
        assert views(each) == leapt

    for line in ("bargain", "bid 2", "agree"):
        game.play(line)
    assert (game.is_over, game.winners, game.mover) == (True, [], None)
    game.undo()
    assert (game.mover, [*map(str, game.legal_moves())]) == ("ana", ["agree"])
    game.undo()
    assert game.mover == "bo"
    for line in ("bid 3", "agree"):
        game.play(line)
    assert (game.is_over, game.winners) == (True, ["bo"])
    text = game.copy().transcript()
    assert text.endswith("leap\nbargain\nbo: bid 3\nana: agree\n")
    assert riskctl("run", "-", stdin=f"{text}expect winner == bo").status == 0


def test_the_api_loads_only_when_it_is_used():
    code = "import sys, riskctl.engine; print([name for name in sys.modules if 'riskctl.engine.' in name])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize("moves", [3, 70])
@pytest.mark.parametrize("is_a_sample", [False, True])
def test_a_pickled_game_plays_on_the_same(moves, is_a_sample):
    def play_on(game, moves):
        bot = DefaultBot(1)
        for _ in range(moves):
            game.play(bot.choose(game))
        return game

    game = play_on(new_game(["ana", "bo"], packets=["sanctions"]), moves)
    game = play_on(game.sample("ana"), 2) if is_a_sample else game
    copy = pickle.loads(pickle.dumps(game))
    assert play_on(copy, 10).view("bo") == play_on(game, 10).view("bo")
