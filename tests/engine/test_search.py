"""The search bot."""

import pytest

from riskctl.dsl.support.errors import InputError
from riskctl.engine import DefaultBot, SearchBot, new_game
from riskctl.engine.bots import search
from riskctl.engine.bots.by_name import BOTS
from riskctl.engine.bots.candidates import Plan
from riskctl.engine.box.loading import known_boxes
from riskctl.engine.game.commands import move_line
from riskctl.engine.machine.chance import QueuedDie
from support import ROOT, transcript, write

# Alice holds all of South America but Peru, and the land beside it is as weak as Peru is.
ALMOST_A_CONTINENT = """
given territory owner=bob armies=9
given venezuela, brazil, argentina owner=alice armies=1
given brazil armies=4
given peru, north_africa armies=1
"""
# Alice has nothing to attack with, and nothing to move.
AT_REST = """
given territory owner=bob armies=1
given alaska, alberta, ontario, quebec, greenland, iceland owner=alice
"""


def choice(game, seed=0):
    return move_line(search.SearchBot(seed).choose(game))


def with_packet(folder, body, *lines):
    write(folder / "house.rules", "packet house\n  opens at once\n" + body)
    return transcript("players alice bob\npackets ./house.rules", *lines, folder=folder)


def rules_without_a_valuation(folder):
    """As in a campaign that was frozen before there was one."""
    for file in (*ROOT.glob("rules/common/*.rules"), *ROOT.glob("rules/legacy/*.rules")):
        text = file.read_text(encoding="utf-8").replace("role valuation: outlook", "")
        write(folder / file.parent.name / file.name, text)
    return folder / "legacy"


@pytest.mark.slow
def test_it_completes_a_continent_with_or_without_a_valuation(tmp_path):
    for rules in ("legacy", f'"{rules_without_a_valuation(tmp_path).as_posix()}"'):
        game = transcript(f"rules {rules}\nplayers alice bob", ALMOST_A_CONTINENT, "start attack alice")
        assert choice(game) == "blitz brazil peru 1"


@pytest.mark.slow
def test_it_goes_for_its_mission():
    position = """
        given territory owner=bob armies=9
        given ontario, ukraine, egypt, siam owner=alice armies=1
        given siam armies=4
        given india, china, indonesia armies=1
        given alice mission=stargazer
        start attack alice
    """
    assert choice(transcript("players alice bob\noption star_points=0", position)) == "blitz siam india 1"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "is_used"),
    [
        ('score(actor, 2, "a prayer")', True),
        ("actor.reserve += 3", True),
        ("actor.blessed = true", True),
        ('score(actor, -2, "a prayer")', False),
    ],
)
def test_it_finds_the_use_of_a_new_move(tmp_path, step, is_used):
    body = f"""
player has blessed: flag
on income: add 4 if p.blessed
action pray in attack
  {step}
  end_phase()
"""
    game = with_packet(tmp_path, body, AT_REST, "start attack alice")
    assert (choice(game) == "pray") == is_used


@pytest.mark.slow
def test_it_finds_a_new_move_that_pays_in_the_other_players_turns(tmp_path):
    body = """
territory has fort: flag
on attack
  require not to.fort
action fort(land in held(actor)) in attack
  land.fort = true
  end_phase()
"""
    position = """
        given territory owner=bob armies=1
        given indonesia, new_guinea, western_australia, eastern_australia owner=alice
        given siam armies=20
        start attack alice
    """
    assert choice(with_packet(tmp_path, body, position)) == "fort indonesia"


@pytest.mark.slow
def test_it_finds_the_use_of_a_new_answer(tmp_path):
    body = """
on end
  ask actor
    answer haggle(n in -2 .. 3): actor.points += n
    default answer decline
"""
    assert choice(with_packet(tmp_path, body, AT_REST, "start attack alice", "end")) == "haggle 3"


@pytest.mark.slow
def test_a_packet_amends_what_a_position_is_worth(tmp_path):
    body = """
player has vow: number
action vow(n in 1 .. 3) in attack
  actor.vow = n
  end_phase()
on outlook: add 500 if p.vow == 2
"""
    assert choice(with_packet(tmp_path, body, AT_REST, "start attack alice")) == "vow 2"


@pytest.mark.slow
def test_a_valuation_is_a_number_for_one_player(tmp_path):
    with pytest.raises(InputError, match="gives a number"):
        with_packet(tmp_path, "value mood(p: player) = true\nrole valuation: mood\n")


@pytest.mark.slow
def test_it_leaves_out_a_move_that_is_refused_halfway(tmp_path):
    body = "action rush in attack\n  actor.points += 9\n  attack(peru, siam)\n  prefer 500\n"
    assert choice(with_packet(tmp_path, body, AT_REST, "start attack alice")) == "end"


@pytest.mark.slow
@pytest.mark.parametrize("lines", ["start reinforce alice", "start attack alice\nblitz brazil peru"])
def test_it_makes_the_same_move_whatever_it_cannot_see(lines):
    def hiding(number, secrets):
        header = f"packets fog\nplayers alice bob\nseed {number}"
        game = transcript(header, ALMOST_A_CONTINENT, secrets, "dice 6 6 6 1", lines)
        if game.question:
            game.play(game.question.default)
        game.chance.dice += [QueuedDie(number)] * 9
        return game

    one = hiding(1, "given bob hand=[siam, ural, egypt] mission=warpath\ngiven congo armies=1")
    other = hiding(6, "given bob hand=[china, india, peru] mission=empire\ngiven congo armies=40")
    assert one.mover.id == "alice"
    assert choice(one) == choice(other)


def test_a_choice_leaves_the_game_as_it_was_and_follows_from_the_seed():
    game = new_game(["ana", "bo"], seed=1)
    before = game.view("ana"), game.transcript()
    assert SearchBot(3).choose(game) == SearchBot(3).choose(game.copy())
    assert (game.view("ana"), game.transcript()) == before


@pytest.mark.slow
@pytest.mark.parametrize("seat", ["ana", "bo"])
def test_it_never_loses_at_tic_tac_toe(seat):
    def results(game):
        """Of every way that the other player can play."""
        if game.is_over:
            return [game.winners]
        found = []
        for move in [SearchBot(0).choose(game)] if game.mover == seat else list(game.legal_moves()):
            game.play(move)
            found += results(game)
            game.undo()
        return found

    found = results(new_game(["ana", "bo"], rules="tic_tac_toe"))
    assert {tuple(winners) for winners in found} == {(seat,), ()}


@pytest.mark.slow
def test_it_ends_its_turn_although_a_free_move_always_pays(tmp_path):
    game = with_packet(
        tmp_path, "action beg in attack\n  actor.reserve += 1\n", AT_REST, "start attack alice"
    )
    bot = search.SearchBot(0)
    for _ in range(400):
        if game.mover.id == "alice":
            game.play(bot.choose(game))
    assert game.mover.id == "bob"


@pytest.mark.slow
@pytest.mark.parametrize("rules", [box.name for box in known_boxes()])
def test_it_plays_a_round_of_every_box(rules):
    players = ["ana", "bo"] if rules == "tic_tac_toe" else ["ana", "bo", "cy"]
    game = new_game(players, seed=1, rules=rules, options={"round_limit": 1})
    bots = {"ana": SearchBot(0), "bo": DefaultBot(0), "cy": DefaultBot(1)}
    while not game.is_over:
        game.play(bots[game.mover].choose(game))
    assert game.winners


DRAFT = "rules classic\nplayers alice bob cy\nclaim indonesia\nclaim china\nclaim ural\nclaim new_guinea\n"


@pytest.mark.parametrize("bot", ["default", pytest.param("search", marks=pytest.mark.slow)])
def test_it_keeps_a_rival_from_a_continent_in_the_draft(bot):
    game = transcript(DRAFT, "claim india\nclaim siberia\nclaim western_australia")
    assert move_line(BOTS[bot](0).choose(game)) == "claim eastern_australia"


OCEANIA = """
rules classic
players alice bob cy
given territory owner=bob armies=1
given alaska, alberta owner=cy armies=9
given indonesia, new_guinea, western_australia, eastern_australia owner=alice
"""


def test_the_default_bot_leaves_a_garrison_on_the_border_of_its_continent():
    position = (
        "given peru, brazil, argentina, venezuela owner=alice\ngiven brazil armies=12\ngiven egypt armies=3"
    )
    game = transcript(OCEANIA, position, "given brazil neighbours=[north_africa, egypt]\nstart attack alice")
    game.chance.dice += map(QueuedDie, (6, 6, 6, 1))
    game.play(
        next(move for move in game.legal_moves("blitz") if move_line(move) == "blitz brazil north_africa 1")
    )
    game.play(game.question.default)
    assert move_line(BOTS["default"](0).choose(game)) == "occupy 8"


@pytest.mark.slow
def test_it_keeps_its_army_together_and_its_continent_guarded():
    """The land is there for the taking, but a great army waits behind it."""
    game = transcript(OCEANIA, "given indonesia armies=14\ngiven ukraine armies=20\nstart attack alice")
    bot = search.SearchBot(0)
    while game["current"].id == "alice":
        bot.move_alone(game)
    doors = (game.world.by_id("territory", id) for id in ("indonesia", "siam"))
    assert max(land.territory__armies for land in doors if land.territory__owner.id == "alice") >= 6
    assert len(game.players[0].player__hand) == 1


def test_a_plan_rules_out_a_poor_move_until_what_it_names_changes():
    game, plan = transcript(OCEANIA, "start reinforce alice"), Plan()
    moves = [move for move in game.legal_moves("place") if move.arguments[1] == 1]
    plan.note(moves)
    assert [plan.rules_out(move) for move in moves] == [False, False, True, True]
    game.play(moves[2])
    assert [plan.rules_out(move) for move in moves] == [False, False, False, True]


def test_a_bots_secret_number_cannot_be_worked_out(tmp_path):
    body = "on end\n  ask actor\n    answer bid(n in 0 .. 3)\n      prefer 1 if n >= 0\n"
    game = with_packet(tmp_path, body, AT_REST, "start attack alice", "end")
    assert {BOTS["default"](seed).choose(game).arguments for seed in range(30)} == {(0,), (1,), (2,), (3,)}
