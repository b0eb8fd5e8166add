"""The table by itself, with no screen."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from riskctl.dsl.support.errors import IllegalMove, InputError
from riskctl.dsl.support.messages import Sentence
from riskctl.dsl.transcript import Typed
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.bots.search import SearchBot
from riskctl.engine.campaign import Campaign
from riskctl.engine.game.commands import Seat, move_line
from riskctl.engine.table import controls, pace, private_view, questions, short_forms
from riskctl.engine.table.drafts import Draft
from riskctl.engine.table.errors import CannotContinue, NotYourLine, StaleRevision, for_players
from riskctl.engine.table.feed import Feed, ViewerFeed, after_the_dice
from riskctl.engine.table.lobby import Setup, WantedSeat
from riskctl.engine.table.table import Table
from riskctl.engine.table.table_view import everything, lobby_view, optional_questions, view
from riskctl.engine.table.undo import move_log, plan_undo
from riskctl.engine.views.view import View
from support import write

STAGING = """
given territory owner=bo armies=2
given alaska owner=ana armies=6
given peru owner=cy
given ana hand=[ural, siam, japan] mission=warpath
given bo mission=empire
start reinforce ana
"""
ODD_MOVES = """
packet odd_moves
  opens at once

action burn(fuel in subsets(actor.hand, 2 .. 3), loudly: flag) in reinforce
  discard(actor, fuel)

action boast(other in contenders - actor) in reinforce
  theirs: require other.mission != stargazer else "{other} has {other.mission}."
  own:    require actor.mission != warpath   else "You are on the {actor.mission}."

action muse in reinforce
  say "{actor} is after {actor.mission}."

action ballot in reinforce
  ask voter in player - cy_or_last "Aye or nay?" in secret
    answer aye
    answer nay

value cy_or_last = last(player)

action give(c in actor.hand, friend: player) in reinforce
  ask friend "Will you take {c}?"
    answer accept
    default answer decline
"""


@pytest.fixture
def campaign(tmp_path):
    with Campaign.open(tmp_path / "ours.toml", create_if_missing=True) as campaign:
        yield campaign


def opened(campaign, staging="", **flags):
    table = Table(campaign, Setup(**{"players": "ana bo cy", "seed": "1", "packets": ["none"]} | flags))
    table.open()
    send(table, staging)
    return table


@pytest.fixture
def table(campaign, tmp_path_factory):
    packet = write(tmp_path_factory.getbasetemp() / "odd_moves.rules", ODD_MOVES)
    return opened(campaign, STAGING, packets=[str(packet)], opponent="default")


def send(table, lines):
    for text in filter(None, lines.splitlines()):
        table.send(Typed(text).line())
    table.settle()


def play(table, *lines, revision=None):
    for line in lines:
        name, text = line.split(": ", 1)
        table.play(name, Typed(text).line(), revision)
        table.settle()


def record(table):
    return list(table.game.record.lines())


def armies(table, place="alaska"):
    return table.game.world.get(table.game.world.by_id("territory", place), "armies")


def notices(table):
    return [item.text for item in table.events(None, 0) if item.kind == "notice"]


def undo(table):
    table.take_back(plan_undo(table.game, table.seats))


def test_a_move_is_on_the_disk_when_it_returns(table):
    play(table, "ana: place alaska 2")
    assert list(Campaign.read(table.campaign.path).game.record.lines())[-1] == "place alaska 2"


def test_a_move_that_is_sent_many_times_at_once_is_made_once(table):
    revision = table.revision
    with ThreadPoolExecutor(8) as threads:
        tries = [threads.submit(play, table, "ana: place alaska", revision=revision) for _ in range(8)]
    assert sum(isinstance(each.exception(), StaleRevision) for each in tries) == 7
    assert armies(table) == 7


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("bo: place ural", IllegalMove),
        ("bo: ana: place alaska", NotYourLine),
        ("ana: dice 6", NotYourLine),
        ("ana: undo", NotYourLine),
        ("ana: ana: correct ana reserve=99", NotYourLine),
    ],
)
def test_a_seat_sends_only_its_own_moves(table, line, error):
    before = view(table, None)
    with pytest.raises(error):
        play(table, line)
    assert view(table, None) == before


def test_no_revision_is_used_twice_after_an_undo_or_a_restart(table):
    seen = [table.revision]
    play(table, "ana: place alaska")
    seen.append(table.revision)
    undo(table)
    seen.append(table.revision)
    table.campaign.close()
    with Campaign.open(table.campaign.path) as again:
        table = Table(again, Setup())
        assert table.revision == seen[-1]
        play(table, "ana: place alaska 2")
        seen.append(table.revision)
    assert seen == sorted(set(seen))


# Secrets


def test_a_view_is_plain_data_with_only_the_viewers_secrets(campaign):
    table = opened(campaign, STAGING, packets=["all"])
    players = [everything(table, each)["things"]["player"] for each in ("ana", "bo", None)]
    assert [each["ana"].get("mission") for each in players] == ["warpath", None, None]
    for viewer in ("ana", "bo", None):
        text = json.dumps([view(table, viewer), everything(table, viewer)])
        assert [name for name in table.game.box.packets if name in text] == []


def test_an_event_is_put_into_words_for_each_viewer(table):
    since = table.feed.last_number
    play(table, "ana: muse")
    heard = [table.events(each, since)[0].text for each in (*table.game.players[:2], None)]
    assert heard == ["ana is after Warpath.", "ana is after ?.", "ana is after ?."]


@pytest.mark.parametrize(
    ("move", "prompts"),
    [
        (
            "give ural bo",
            ["Will you take Ural?", "Will you take Ural?", "Will you take ??", "Will you take ??"],
        ),
        ("ballot", ["Aye or nay?", "Aye or nay?", "", ""]),
    ],
)
def test_a_prompt_keeps_its_secret_from_those_who_are_not_asked(table, move, prompts):
    play(table, f"ana: {move}")
    game = table.game
    assert [View(game, each).prompt(game.question) for each in (*game.players, None)] == prompts


def test_a_seat_is_offered_its_own_cards_and_told_its_own_reasons(table):
    ana = table.player("ana")
    moves = {move["verb"]: move["field"] for move in controls.moves(table, ana)}
    assert [each["id"] for each in moves["burn"]["choices"]] == ["ural", "siam", "japan"]
    assert (moves["burn"]["type"], moves["burn"]["sizes"]) == ("list", [2, 3])
    after = controls.next_field(table, ana, "burn", ["[ural, japan]"])
    assert [each["word"] for each in after["choices"]] == ["true", "false"]
    assert "boast" not in moves
    with pytest.raises(IllegalMove, match="You are on the Warpath"):
        play(table, "ana: boast bo")


def test_all_who_are_asked_at_once_can_answer_in_any_order(table):
    play(table, "ana: ballot", "bo: aye")
    assert [each.player.id for each in table.asked()] == ["ana"]
    play(table, "ana: nay")
    assert table.asked() == []


# Undo by agreement


def test_a_move_that_affects_nobody_is_undone_at_once(table):
    play(table, "ana: place alaska 2")
    table.ask_to_undo("ana", table.revision)
    assert (armies(table), table.undo_request) == (6, None)


@pytest.fixture
def asking(table):
    play(table, "ana: place alaska 3", "ana: attack alaska alberta", "bo: defend")
    table.ask_to_undo("ana", table.revision)
    return table


def test_an_undo_past_dice_needs_everyone(asking):
    request, before = asking.undo_request, record(asking)
    assert request.plan.chance
    asking.answer_undo("bo", True, request.id)
    assert record(asking) == before
    asking.answer_undo("cy", True, request.id)
    assert (armies(asking), record(asking)[-1]) == (9, "place alaska 3")


@pytest.mark.parametrize(("who", "agrees"), [("cy", False), ("ana", False), (None, True)])
def test_one_no_or_the_host_settles_an_undo(asking, who, agrees):
    asking.answer_undo(who, agrees, asking.undo_request.id)
    assert (asking.undo_request, record(asking)[-1] == "place alaska 3") == (None, agrees)


def test_a_seat_that_goes_to_a_bot_agrees(asking):
    asking.answer_undo("bo", True, asking.undo_request.id)
    asking.set_bot("cy", True)
    assert record(asking)[-1] == "place alaska 3"


def test_bots_wait_for_a_request_and_a_person_who_plays_on_ends_it(table):
    table.set_bot("bo", True)
    table.set_standing_answer("cy", Typed("defend").line())
    table.set_standing_answer("ana", Typed("defend").line())
    send(table, "correct peru armies=50")
    play(table, "ana: place alaska 3", "ana: end")
    while table.step():
        pass
    table.ask_to_undo("ana", table.revision)
    assert (table.undo_request.others, table.bot_must_move) == (["bo"], False)
    play(table, "cy: place peru")
    assert table.undo_request is None
    assert "ana wanted to take back stands" in notices(table)[-1]


# Chance

BIG_BATTLE = STAGING.replace("start reinforce", "given alaska, alberta, kamchatka armies=30\nstart attack")


def battle(table, target="alberta"):
    table.set_standing_answer("bo", Typed("defend").line())
    play(table, f"ana: blitz alaska {target} 22")
    return table.game.chance.log[:4]


@pytest.mark.parametrize(("seed", "are_the_same"), [(None, False), ("5", True)])
def test_a_copy_of_the_file_foretells_the_dice_only_with_a_seed(campaign, tmp_path, seed, are_the_same):
    table = opened(campaign, BIG_BATTLE, seed=seed)
    campaign.save()
    with Campaign.open(shutil.copy(campaign.path, tmp_path / "copy.toml")) as copy:
        assert (battle(table) == battle(Table(copy, Setup()))) is are_the_same


def test_an_undone_move_meets_the_same_dice_even_after_a_restart_and_another_does_not(campaign):
    table = opened(campaign, BIG_BATTLE, seed=None)
    first = battle(table)
    undo(table)
    assert battle(table, "kamchatka") != first
    undo(table)
    campaign.close()
    with Campaign.open(campaign.path) as again:
        assert battle(Table(again, Setup())) == first


def test_the_table_does_not_wait_for_real_dice(campaign):
    table = opened(campaign, STAGING.replace("reinforce", "attack"), real_dice=True)
    play(table, "ana: attack alaska kamchatka", "bo: defend 1")
    for sides, results in (((6, 6, 6), [6, 2, 1]), ((6,), [5])):
        assert (table.dice_needed.sides, table.game.question.verbs) == (sides, ["defend"])
        with pytest.raises(IllegalMove, match="rolled first"):
            play(table, "bo: defend 2")
        table.give_dice(results, table.revision)
    assert [item.data for item in table.events(None, 0) if item.kind == "dice"] == [
        {"red": (6, 2, 1), "blue": (5,)}
    ]


def test_a_run_of_rolls_repeats_a_default_unless_someone_holds_it(campaign):
    table = opened(campaign, BIG_BATTLE)
    play(table, "ana: blitz alaska alberta")
    assert table.countdown(table.game.question) is None
    play(table, "bo: defend")
    assert table.countdown(table.game.question) > 0
    table.roll_on(table.revision)
    assert record(table).count("bo: defend 2") == 2
    table.hold()
    table.roll_on(table.revision)
    assert (table.countdown(table.game.question), record(table).count("bo: defend 2")) == (None, 2)


# Seats


def test_a_resignation_out_of_turn_waits_for_the_turn(table):
    table.give_up("bo")
    table.settle()
    assert "resign" not in record(table)
    play(table, "ana: place alaska 3", "ana: end")
    assert (record(table)[-1], table.seats.bots, table.game.mover.id) == ("resign", set(), "cy")


@pytest.mark.parametrize(("chosen", "opponent"), [(None, SearchBot), ("default", DefaultBot)])
def test_the_campaign_keeps_the_chosen_opponent(campaign, chosen, opponent):
    opened(campaign, opponent=chosen)
    table = Table(Campaign.read(campaign.path), Setup())
    assert type(table.seats.bot(table.game, table.seats.level("ana"))) is opponent


def test_each_bot_has_a_name_and_a_level_that_the_campaign_keeps(campaign):
    opened(campaign, players="Tinpot, bot:easy, bot:Medium:green, bot:red")
    seats = lobby_view(Table(Campaign.read(campaign.path), Setup()))["seats"]
    assert [(seat["name"], seat["colour"], seat["level"]) for seat in seats if seat["is_bot"]] == [
        ("Ironside", None, "easy"),
        ("Clockwork", "green", "medium"),
        ("Rustbeard", "red", "hard"),
    ]
    assert Table(Campaign.read(campaign.path), Setup(opponent="medium")).seats.level("ironside") == "medium"


def test_a_bots_choice_is_played_only_at_its_own_revision(campaign):
    table = opened(campaign)
    assert table.prepare_bot_move() is None
    for name in ("ana", "bo"):
        table.set_bot(name, True)
    pending = table.prepare_bot_move()
    assert move_line(pending.choose()) == (table.step() and record(table)[-1])
    table.prepare_bot_move().choose()
    table.take_back(plan_undo(table.game, table.seats, keep=0))
    assert table.step()
    assert table.game.record.entries[-1].what.player.id == "ana"


@pytest.fixture
def between_games(campaign):
    opened(campaign, f"{STAGING}next winner none")
    campaign.close()
    with Campaign.open(campaign.path) as again:
        yield Table(again, Setup())


def test_only_a_begin_starts_the_next_game(between_games):
    table = between_games
    send(table, "correct bo legacy_points=4\noption round_limit=3\nprint bo.legacy_points")
    for line in ("claim peru", "given peru armies=1", "finish", "autoplay"):
        with pytest.raises(IllegalMove, match="No game"):
            send(table, line)
    assert not table.is_playing
    assert Campaign.read(table.campaign.path).saved().world.things["player"]["bo"]["legacy_points"] == 4
    table.next_game()
    assert (table.game["game_number"], table.game["round_limit"]) == (2, 3)


def test_the_next_game_is_proposed_in_a_rotated_order(between_games):
    lobby = between_games.lobby
    assert [seat.name for seat in lobby.ordered(lobby.proposed_seats(), lobby.order)] == ["bo", "cy", "ana"]


def test_a_near_miss_is_a_new_person_only_if_the_host_says_so(between_games):
    table = between_games
    assert table.lobby.near_misses([Seat("Anna"), Seat("BO")]) == {Seat("Anna"): "ana"}
    wanted = [WantedSeat("Anna", is_new=True), WantedSeat("BO"), WantedSeat("", is_bot=True)]
    table.begin_game(wanted, "", table.revision)
    assert (list(table.people()), len(table.seats.bots)) == (["anna", "bo"], 1)


def test_a_form_cleans_names_as_every_other_door_does(between_games):
    table = between_games
    with pytest.raises(InputError, match="Two players"):
        table.begin_game([WantedSeat("\u200fana"), WantedSeat("ana")], "", table.revision)
    table.begin_game([WantedSeat("\u200fana"), WantedSeat(" b\u200bo ")], "", table.revision)
    assert list(Campaign.read(table.campaign.path).game.world.people) == ["ana", "bo", "cy"]


# In a game of a few lines

DICING = """
colour red, blue, green
player has total: number
phase day in turn
action throw in day: actor.total += roll(6)
action rest in day: end_turn()
action win in day: end_game(actor)
"""


@pytest.fixture
def dicing(campaign, tmp_path_factory):
    rules = write(tmp_path_factory.getbasetemp() / "dicing.rules", DICING)
    return partial(opened, campaign, rules=str(rules))


@pytest.mark.parametrize(
    ("order", "names"),
    [("", ["ana", "bo", "cy"]), ("rotate", ["bo", "cy", "ana"]), ("winner_last", ["ana", "cy", "bo"])],
)
def test_the_next_game_is_seated_in_the_chosen_order_which_is_remembered(dicing, order, names):
    table = dicing("win\nnext game\nrest\nwin")
    table.begin_game([*map(WantedSeat, ("ana", "bo", "cy"))], order, table.revision)
    assert [each.name for each in table.game.players] == names
    assert Table(Campaign.read(table.campaign.path), Setup()).lobby.order == order


def test_people_keep_their_colours_and_a_newcomer_gets_a_free_one(dicing):
    table = dicing("win", players="ana:green bo:red")
    assert table.lobby.usual_colours([Seat("cy"), Seat("bo"), Seat("ana")]) == {
        Seat("cy"): "blue",
        Seat("bo"): "red",
        Seat("ana"): "green",
    }


def test_the_log_numbers_the_moves_and_an_undo_counts_those_that_it_takes_back(dicing):
    table = dicing("rest\ndice 4\nthrow\nrest\nrest")
    assert [(each.number, each.line, each.rolls) for each in move_log(table.game, 3)] == [
        (2, "bo: throw", [(4,)]),
        (3, "bo: rest", []),
        (4, "cy: rest", []),
    ]
    plans = [plan_undo(table.game, table.seats, keep) for keep in (1, 2)]
    assert [(each.first.number, each.moves, bool(each.chance)) for each in plans] == [
        (2, 3, True),
        (3, 2, False),
    ]


def test_an_undo_without_chance_needs_those_who_have_played_since_or_are_to_play(dicing):
    table = dicing("rest")
    table.ask_to_undo("ana", table.revision)
    assert {each.id for each in table.undo_request.waiting_for} == {"bo"}
    play(table, "bo: rest")
    table.ask_to_undo("ana", table.revision)
    assert {each.id for each in table.undo_request.waiting_for} == {"bo", "cy"}


def test_a_real_die_must_show_one_of_its_sides(dicing):
    table = dicing("", real_dice=True)
    for shown in (1, 6):
        play(table, "ana: throw")
        for impossible in (0, 7):
            table.give_dice([impossible])
            assert f"cannot show {impossible}" in table.dice_needed.mistake.message
        table.give_dice([shown])
    assert (table.dice_needed, table.game.world.get(table.player("ana"), "total")) == (None, 7)


def test_a_stand_in_keeps_the_seat_in_the_next_game_unless_the_players_are_named(dicing):
    table = dicing("win")
    table.set_bot("bo", True)
    table.next_game()
    assert table.seats.bots == {"bo"}
    send(table, "win")
    table.begin_game([WantedSeat("ana"), WantedSeat("bo")], "", table.revision)
    assert table.seats.bots == set()


# House rules

RIVAL = "packet rival\n  opens at once\nterritory has wall: number\n"


def test_a_house_rule_that_would_jam_a_sealed_packet_is_refused_by_its_own_name(campaign, tmp_path):
    with pytest.raises(CannotContinue) as stop:
        opened(campaign, packets=["all", str(write(tmp_path / "rival.rules", RIVAL))])
    (problem,) = for_players(stop.value.failure, None)
    assert problem.message == "--packets: `rival` does not fit this box: it would break sealed packet 5."
    assert not campaign.path.exists()


# What a screen is given, on a board of five towns

TOWNS = """
colour red, blue, green
kind town: ash, east_gate, east_wood, elm, oak
kind card: ace, king
card has worth: number = 10 * it.index
town has owner: player
town has troops: number
town has mill: flag for the campaign
player has gold: number
player has fame: number
player has hand: list of card
  seen if viewer == it
player has code: number
  seen if viewer == it
game has tally: number
game has tide: number shown as "T"
setting goal = 9
role place: town
role owner: town.owner
role strength: town.troops
role score: player.gold
role scoring: earn
role clash: clash
role target: goal
role concession: resign
event earn(p: player, n: number, why: text): p.gold += n
event clash(ours: list of number, theirs: list of number): say "{ours} to {theirs}: a hit."
phase day in turn
action muster(t: town, n in 2 .. 4 = 3) in day
  t.owner = actor
  t.troops += n
action pay(n in [1, 5]) in day: earn(actor, n, "trade")
action build(t: town) in day: t.mill = true
action lead(c in actor.hand) in day: actor.hand -= c
action fight in day: clash([6, 2], [5])
action whisper in day: say "Psst." to last(player)
action parley in day
  for other in player - actor
    ask other "Will you object?"
      answer object(n in 1 .. 2)
      default answer allow
action rest in day: end_turn()
action resign in day: end_turn()
action win in day: end_game(actor)
"""
SEALED = """
packet omen
  "Open at a win."
  opens on win
game has doom: number
"""


@pytest.fixture
def towns(campaign, tmp_path_factory):
    rules = write(tmp_path_factory.getbasetemp() / "towns" / "main.rules", TOWNS)
    write(rules.parent / "packets" / "omen.rules", SEALED)
    staging = (
        "given ana hand=[king] code=7 fame=2\ngiven bo code=8\ngiven oak owner=bo troops=5\nstart day ana"
    )
    return opened(campaign, staging, rules=str(rules), packets=["all"])


def told(table, *lines, viewer=None):
    since = table.feed.last_number
    play(table, *lines)
    return [(each.kind, each.text, each.data) for each in table.events(table.player(viewer), since)]


def test_short_forms_are_spelt_out_and_what_is_unclear_is_left_or_refused(towns):
    def full(text):
        return short_forms.spelt(short_forms.in_full(towns.game, Typed(text).line()))

    meanings = {
        "mu e_w max": "muster east_wood 4",
        "muster east g min": "muster east_gate 2",
        "muster all on oa": "muster oak 4",
        "muster 3 as": "muster ash 3",
        "an: fi": "ana: fight",
        "res": "rest",  # Giving up is never guessed.
        "oak": "muster oak",  # Nor is what lasts, as a mill does.
        "done": "rest",
        "end turn": "rest",
        "xyzzy": "xyzzy",
    }
    assert {text: full(text) for text in meanings} == meanings
    for text, offered in (("muster ea", "`east_gate` or `east_wood`"), ("pa", "`pay` or `parley`")):
        with pytest.raises(InputError, match=f"could be {offered}"):
            full(text)
    play(towns, "ana: parley")
    assert [full(text) for text in ("bo allow", "1", "max")] == ["bo: allow", "object 1", "object 2"]


def test_a_move_is_offered_one_field_at_a_time(towns):
    ana = towns.player("ana")
    moves = {move["verb"]: move for move in controls.moves(towns, ana)}
    marked = [
        [verb for verb in moves if moves[verb][mark]] for mark in ("gives_up", "only_adds", "is_private")
    ]
    assert marked == [["resign"], ["muster"], ["lead"]]
    place, number = moves["muster"]["field"], controls.next_field(towns, ana, "muster", ["ash"])
    assert (place["type"], place["name"], place["is_last"], len(place["choices"])) == (
        "place",
        "Town",
        False,
        5,
    )
    assert [number[key] for key in ("is_last", "least", "most", "default", "only")] == [True, 2, 4, 3, None]
    assert moves["pay"]["field"]["only"] == [1, 5]
    assert moves["lead"]["field"]["choices"] == [
        {"word": "king", "kind": "card", "id": "king", "label": "King", "facts": ["worth 20"]}
    ]
    assert controls.next_field(towns, ana, "muster", ["ash", "2"]) is None
    assert controls.move_in_words(towns.game, "ana: muster east_gate 2") == "Muster (East Gate, n 2)"


def test_a_view_tells_whose_move_it_is_and_how_the_game_stands(towns):
    def shown(id, *keys):
        return [view(towns, id)[key] for key in keys]

    assert shown("bo", "you", "mover", "moves", "phase", "target") == ["bo", "ana", [], "Day", 9]
    assert shown(None, "packets") == [{"open": [], "sealed": ["Open at a win."]}]
    play(towns, "ana: rest", "bo: rest", "cy: rest")
    assert shown(None, "game", "round", "over", "own") == [1, 2, False, None]
    play(towns, "ana: win")
    over, mover, packets = shown("ana", "over", "mover", "packets")
    assert (over, mover, packets["sealed"], packets["open"][0]["title"]) == (True, None, [], "Omen")


def test_facts_count_a_hidden_hand_and_only_its_holder_gets_the_secrets(towns):
    send(towns, "correct tally=3 tide=4\ncorrect ana gold=1")
    for viewer in ("ana", "bo"):
        seen = view(towns, viewer)
        assert {each["name"]: each["value"] for each in seen["facts"]["ana"]} == {"Fame": 2, "Hand": 1}
        assert [(each["name"], each["value"], each["sign"]) for each in seen["game_facts"]] == [
            ("Tide", 4, "T")
        ]
    own = view(towns, "ana")["own"]
    secrets = {each["name"]: [item["label"] for item in each["items"]] for each in own["secrets"]}
    assert (secrets, own["private_moves"]) == ({"Hand": ["King"], "Code": ["7"]}, ["Lead"])
    assert [*private_view.secrets_known_to(towns.game, towns.player("bo"), "code")] == [("", "code", [8])]
    assert private_view.described(towns.game, towns.game.world.by_id("card", "ace")) == "Ace (worth 10)"


def test_the_feed_tells_dice_scores_turns_and_the_standings(towns):
    ((kind, text, dice),) = told(towns, "ana: fight")
    assert (kind, dice) == ("dice", {"red": (6, 2), "blue": (5,)})
    assert after_the_dice(text, [dice["red"], dice["blue"]]) == "a hit."
    score = ("score", "ana scores 5 for trade.", {"player": "ana", "points": 5, "label": "trade"})
    assert score in told(towns, "ana: pay 5")
    assert ("turn", "", {"round": 1, "player": "bo"}) in told(towns, "ana: rest")
    figures = {"gold": [0, 5, 0], "held": [1, 0, 0], "troops": [5, 0, 0]}
    ending = told(towns, "bo: win")
    assert ("standings", "bo wins the game.", {"players": ["bo", "ana", "cy"], "columns": figures}) in ending
    assert ("game_over", "", {"number": 1, "was_the_last": False}) in ending


def test_a_private_word_leaves_no_gap_in_the_feed_of_another(towns):
    since = towns.feed.last_number
    play(towns, "ana: fight")
    assert not towns.feed.has_private_words(since)
    play(towns, "ana: whisper", "ana: fight")
    assert towns.feed.has_private_words(since)
    for name, hears in (("bo", False), ("cy", True)):
        items = ViewerFeed(is_host=False).items(towns.feed, towns.player(name))
        assert ("Psst." in [each.text for each in items]) is hears
        assert [each.number for each in items] == [*range(1, len(items) + 1)]


def test_a_feed_is_read_on_from_a_number_and_keeps_replies_for_the_host():
    feed = Feed()
    for kind in ("notice", "output", "default"):
        feed.add(kind, Sentence("Hm."))
    assert [each.number for each in feed.read(None, 0)] == [1, 3]
    assert [each.number for each in feed.read(None, 1, is_host=True)] == [2, 3]


def test_a_watched_turn_is_summed_up_once_it_is_over(towns):
    def summary(name, *moves):
        feed = Feed()
        for move in (*moves, "rest"):
            feed.follow_turn(towns.game, is_watched=True)
            play(towns, f"{name}: {move}")
        feed.follow_turn(towns.game, is_watched=False)
        (item,) = feed.read(None, 0)
        return item.text

    three = "muster ash", "muster elm", "muster oak"
    assert summary("ana", "pay 1", *three) == "ana took Ash, Elm and Oak. Score +1, now 1."
    assert summary("bo", "muster east_gate", *three) == "bo took Ash, East Gate and 2 more."
    assert summary("cy") == "cy took nothing."
    assert summary("ana", "pay 5") == "ana took nothing. Score +5, now 6."


def test_a_question_that_goes_round_is_put_to_all_at_once(towns):
    play(towns, "ana: parley")
    game, asked = towns.game, view(towns, "cy")
    assert (asked["question"]["players"], asked["question"]["prompt"]) == (["bo", "cy"], "Will you object?")
    assert [(each["verb"], each["is_default"]) for each in asked["moves"]] == [
        ("object", False),
        ("allow", True),
    ]
    assert len(questions.asked_aloud(towns.asked())) == 2
    assert (game.question.player.id, pace.interrupts(game, game.question)) == ("bo", True)


def test_a_question_with_a_default_can_be_answered_ahead(towns):
    towns.preset("bo", "allow", "object max")
    (ours,), (theirs,) = (optional_questions(towns, towns.player(name)) for name in ("bo", "cy"))
    assert (ours["id"], ours["chosen"], theirs["chosen"]) == ("allow", "object max", "")
    assert theirs["choices"] == {
        "": "Ask me",
        "object max": "Always Object with the most",
        "object min": "Always Object with the fewest",
        "allow": "Always Allow",
    }


def test_a_change_of_pace_keeps_what_it_does_not_name():
    days = pace.Pace().changed("days", "1d 2h 3m 4s")
    assert (days.name, days.deadline, days.is_new) == ("days", 86_400 + 7_200 + 180 + 4, True)
    assert (days.changed(None, None), days.changed(None, "off").deadline) == (days, None)
    assert not pace.Pace().changed("live", "365d").is_new


TITHE = "packet tithe\n  opens on fight\non rest: actor.gold += 1\n"


def test_a_draft_is_judged_without_the_sealed_packets_and_told_its_line(towns):
    draft = Draft(towns, TITHE + "on rest: doom += 1\n")
    with pytest.raises(InputError, match="Nothing is called `doom`") as failure:
        draft.check(is_quick=True)
    (problem,) = failure.value.problems
    assert (draft.line_of(problem), "omen" in str(problem.notes)) == (4, False)


def test_a_draft_is_tried_in_a_campaign_of_its_own_and_sealed_once(towns, tmp_path):
    draft = Draft(towns, TITHE, player="bo")
    draft.check(is_quick=True)
    draft.write_scratch(tmp_path / "scratch.toml")
    game = Campaign.read(tmp_path / "scratch.toml").game
    assert [each.name for each in game.players] == ["bo", "Rival 1", "Rival 2"]
    assert (game.opened, [*game.box.packets]) == (("tithe",), ["tithe"])
    play(towns, "ana: parley")
    with pytest.raises(IllegalMove, match="question is open"):
        draft.seal(towns)
    play(towns, "bo: allow", "cy: allow")
    draft.seal(towns)
    assert ([*towns.game.box.packets], towns.game.opened) == (["omen", "tithe"], ())
    assert notices(towns)[-1] == "bo has sealed a packet."
    with pytest.raises(StaleRevision):
        draft.seal(towns)
