"""`riskctl campaign record`: games that were played on a real board."""

import json

import pytest

from campaigns import WON, played
from playing import Sittings, Terminal
from probes import whole_state
from riskctl.engine.box.loading import EXAMPLES
from riskctl.engine.campaign import Campaign
from serving import Served
from support import COMMAND, riskctl, transcript, write

THREE = ("--standings", "ana", "bo", "cy")

FEASTS = """
    packet feasts
      opens at once
    "The feasts that a player has given in this game."
    player has feasts: number
    player has fame: number for the campaign
    territory has ruin: flag for the campaign
    territory has heir: player for the campaign
    action feast in attack: actor.feasts += 1
    on capture: to.ruin = true
    on game_end
      for p in player: p.fame += p.feasts
      for t in territory if t.star: t.heir = t.owner
    replace standings
      backwards last: becomes reversed(player)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ours.toml"


def record(path, *flags, answers=()):
    result = riskctl("campaign", "record", path, *flags, stdin="".join(f"{each}\n" for each in answers))
    assert (result.status, result.err) == (0, "")
    return result.out


def story(path):
    return json.loads(riskctl("campaign", "show", path, "--json").out)


def holds(path, expression):
    """In the campaign's next game, which starts the same after an export."""
    campaign = Campaign.read(path)
    lines = f"expect {expression}"
    assert riskctl("run", "-", "--campaign", path, "--dry-run", stdin=lines).status == 0, expression
    transcript(campaign.transcript(), "next game", lines)


FAIR = """
    colour red, blue, green
    kind ticket
    ticket has worth: number
    ticket
      copper: worth = 1
      silver: worth = 2
      gold: worth = 3
    deck tickets of ticket for the campaign
    kind stall: pies, hats
    stall has owner: player
    stall has flagged: flag for the campaign
    player has coins: number = 5 for the campaign
    player has prizes: number
    player has fame: number for the campaign

    phase day in turn
    action buy in day
      actor.coins -= 1
      actor.prizes += draw(tickets).worth
    action wander in day: end_turn()

    on game_end
      for p in player: p.fame += p.prizes
      winner.fame += 10

    phase reward in ending
    action hoist(s: stall) in reward
      require s.owner == actor
      s.flagged = true
      end_phase()

    role place: stall
    role owner: stall.owner
"""
FAIR_PACKETS = """
    packet rain
      "Open when someone wanders."
      opens on wander
    packet sale
      "Open when someone buys."
      opens on buy
"""


@pytest.fixture
def fair(tmp_path):
    """The flags for a small box."""
    rules, packets = write(tmp_path / "fair.rules", FAIR), write(tmp_path / "more.rules", FAIR_PACKETS)
    return "--rules", rules, "--packets", packets


def test_flags_give_the_standings_packets_cards_and_reward(path, fair):
    record(path, *fair, *THREE, "--open", 2, "--draw", 2, "--set", "bo prizes=4", "--reward", "hoist hats")
    (game,) = story(path)["games"]
    assert (game["real_board"], game["winners"], game["opened"]) == (True, ["ana"], ["sale"])
    assert [each["name"] for each in game["standings"]] == ["ana", "bo", "cy"]
    assert game["rewards"] == [{"player": "ana", "move": "hoist hats"}]
    holds(path, "tickets == [copper, gold] and hats.flagged and [p.fame for p in player] == [10, 4, 0]")


def test_it_asks_for_what_play_can_change_and_keeps_the_seats_in_their_order(path, fair):
    record(path, *fair, "--standings", "ana", "bo")
    out = record(path, answers=["bo ana", "1", "3", "2", "", "", "6", "hoist pies"])
    assert "How many coins did bo spend?" in out
    holds(path, "rain.opened and not sale.opened and tickets == [copper, silver] and pies.flagged")
    holds(path, "[ana.coins, bo.coins] == [5, 3] and [ana.fame, bo.fame] == [16, 10]")
    assert [seat.name for seat in Campaign.read(path).match.seating.seats] == ["ana", "bo"]


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--open", 3], "There is no packet 3."),
        (["--draw", 1, 1], "no `1` left"),
        (["--set", "bo coins=-1"], "below zero"),
    ],
)
def test_what_the_box_cannot_give_is_not_recorded(path, fair, flags, reason):
    result = riskctl("campaign", "record", path, *fair, *THREE, *flags)
    assert (result.status, path.exists()) == (2, False)
    assert reason in result.err


def test_a_game_in_which_someone_has_moved_is_not_recorded_over(path, fair):
    played(path, "rules ./fair.rules\nplayers ana bo\nwander")
    assert "Game 1 is still in progress." in riskctl("campaign", "record", path, *THREE).err


DAWN = """
    "The sun rises."
    packet dawn "Dawn"
      "Open when game 2 begins."
      opens on game_start if game_number >= 2
"""


@pytest.mark.slow
def test_a_packet_that_opens_as_a_game_begins_can_be_read_before_that_night(path, tmp_path):
    packet = write(tmp_path / "dawn.rules", DAWN)
    told = record(path, *THREE, "--packets", packet)
    assert "A packet opens as the next game begins." in told
    assert "Dawn" not in told
    assert "The sun rises." in riskctl("play", "--campaign", path, "--players", "ana,bo,cy", stdin="quit").out
    assert "The sun rises." in riskctl("rules", "--campaign", path, "--sheet").out
    told = record(path, *THREE)
    assert "Game 2 is recorded" in told
    assert "as the next game begins" not in told


@pytest.mark.slow
def test_a_private_message_is_not_dropped_in_silence(path, tmp_path):
    packet = write(
        tmp_path / "clue.rules", 'packet clue\n  opens at once\non game_end: say "North." to winner'
    )
    told = record(path, *THREE, "--packets", packet)
    assert "There is a message for ana alone." in told
    assert "North." not in told


@pytest.mark.slow
def test_a_wrong_entry_can_be_taken_back(path):
    record(path, *THREE)
    record(path, "--standings", "bo", "ana")
    assert len(story(path.with_name("ours.toml.before-1"))["games"]) == 1


@pytest.mark.slow
def test_a_place_cannot_be_given_the_name_of_another(path):
    result = riskctl("campaign", "record", path, *THREE, "--set", 'brazil name="Siam"')
    assert (result.status, path.exists()) == (1, False)
    assert "already stands for Siam" in result.err


@pytest.mark.slow
def test_a_refusal_names_no_rule_file(path):
    result = riskctl("campaign", "record", path, "--standings", "ana")
    assert "2 to 5 players" in result.err
    assert ".rules" not in result.err


@pytest.mark.slow
def test_a_box_other_than_the_campaigns_own_is_warned_of(path):
    record(path, *THREE)
    assert "warning" in riskctl("campaign", "record", path, *THREE, "--rules", "classic").err


@pytest.mark.slow
def test_flags_tell_all_of_a_game(path):
    out = record(path, *THREE, "--open", "4", "1", "africa", "--draw", "3", "1", "--reward", "city siam")
    assert "A packet opens: Missiles" in out
    assert "Africa is now worth 4." in out
    holds(path, "siam.city and missiles.opened and africa.bonus == 4 and count(point_cards) == 28")
    holds(path, "ana.wins == 1 and bo.legacy_points == 2 and cy.legacy_points == 1 and game_number == 2")
    (game,) = story(path)["games"]
    assert (game["real_board"], game["winners"]) == (True, ["ana"])
    assert game["standings"][1:] == [{"name": "bo", "score": None}, {"name": "cy", "score": None}]
    assert game["rewards"] == [{"player": "ana", "move": "city siam"}]


@pytest.mark.slow
def test_with_no_flags_it_asks(path):
    record(path, *THREE)
    out = record(path, answers=["cy, ana, bo", "1, 5", "south am", "2 2", "", "2", "wall peru"])
    questions = [line for line in out.splitlines() if line.endswith("?")]
    assert questions == [
        "Who played game 2?",
        "Which of these labels were met?",
        "Which continent met label 1?",
        "Which of the point cards were drawn?",
        "How many legacy points did cy spend?",
        "How many legacy points did bo spend?",
        "What did cy choose?",
    ]
    assert "missiles" not in out.lower()
    holds(path, "peru.wall and south_america.bonus == 3 and sum(c.points for c in point_cards) == 56")
    holds(path, "[p.legacy_points for p in [ana, bo, cy]] == [2, 1, 1]")
    assert [seat.name for seat in Campaign.read(path).match.seating.seats] == ["ana", "bo", "cy"]


@pytest.mark.slow
def test_the_questions_come_from_a_packets_rules(path):
    packet = write(path.with_name("feasts.rules"), FEASTS)
    answers = ["ana bo", "", "3", "1", "egypt india", "brazil", "peru siam", "", "pass"]
    out = record(path, "--packets", packet, answers=answers)
    assert out.count("Did the ruin of any territory change?") == 2
    holds(path, "peru.ruin and siam.ruin and [ana.fame, bo.fame] == [3, 1]")
    holds(path, "egypt.heir == ana and brazil.heir == bo and ontario.heir == none")
    assert [each["name"] for each in story(path)["games"][0]["standings"]] == ["ana", "bo"]


@pytest.mark.slow
def test_choices_of_the_set_up_and_rewards_on_land_of_your_own(path):
    choices = ["lead traders", "lead highlanders", "improve roads"]
    record(path, "--packets", "factions", "new_realm", *THREE, *(f"--reward={each}" for each in choices))
    record(path, *THREE, "--reward", 'found "Andes" [peru, argentina, brazil]')
    holds(path, "ana.faction == traders and cy.faction == none and traders.upgrades == [roads]")
    holds(path, 'peru.continent.name == "Andes"')


@pytest.mark.slow
def test_a_vote_is_taken_or_left_to_bots_with_a_way_back(tmp_path):
    paths = [played(tmp_path / f"{name}.toml", "packets vote\ncampaign add dynasty") for name in "ab"]
    record(paths[0], *THREE, *["--reward=sword"] * 3)
    holds(paths[0], "age_of_war.opened and age_of_peace.destroyed")
    assert "Destroyed, unread." in riskctl("campaign", "show", paths[0]).out
    out = record(paths[1], *THREE)
    assert "No answer was given for cy" in out
    assert not Campaign.read(tmp_path / "b.toml.before-1").history


@pytest.mark.slow
def test_the_last_game_ends_the_campaign(path):
    out = record(path, *THREE, "--packets", "finale", "--option", "campaign_games=1")
    epilogue = ["After 1 wars, the guns fall silent.", "ana has won 1 of them, and rules the world."]
    assert (story(path)["over"], story(path)["epilogue"]) == (True, epilogue)
    for text in (out, riskctl("campaign", "show", path).out, riskctl("campaign", "list").out):
        assert epilogue[1] in text
    assert "Ended after 1 game" in riskctl("campaign", "list").out
    assert "The campaign ended with game 1." in riskctl("campaign", "record", path, *THREE).err


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--standings", "ana"], "2 to 5 players"),
        (["--standings", "ana", "Ana"], "Two players are called"),
        ([*THREE, "--open", "9"], "There is no packet 9."),
        ([*THREE, "--open", "missiles"], "gives each packet's number"),
        ([*THREE, "--open", "2"], "Packet 2 is not waiting"),
        ([*THREE, "--open", "1"], "`--open 1 whole=CONTINENT`"),
        ([*THREE, "--open", "4", "--reward", "city siam"], "already has a city"),
        ([*THREE, "--reward", "cty peru"], "Did you mean `city`?"),
        ([*THREE, "--reward", "pass", "--reward", "city peru"], "no moment for `city peru`"),
        ([*THREE, "--draw", "4"], "no `4` left"),
        ([*THREE, "--set", "ana legacy_pints=1"], "Did you mean `legacy_points`?"),
        ([], "Nothing has been recorded."),
    ],
)
@pytest.mark.slow
def test_a_mistake_records_and_spoils_nothing(path, flags, reason):
    played(path, "players alice bob", WON, "open foreign_shore\ncity siam")
    before = path.read_bytes()
    status, out, errors = riskctl("campaign", "record", path, *flags)
    assert (bool(status), reason in errors, path.read_bytes()) == (True, True, before), errors
    assert "Missiles" not in out + errors


@pytest.mark.slow
def test_a_game_in_progress_gives_way_only_if_nobody_has_moved(path):
    played(path, "players alice bob\nexpect true")
    record(path, *THREE)
    played(path, "claim peru")
    status, _, errors = riskctl("campaign", "record", path, *THREE)
    assert (status, "Game 2 is still in progress." in errors) == (1, True)


BOXES = [("--rules", "classic"), ("--rules", "tic_tac_toe")]
BOXES += [("--packets", "missiles", file.stem) for file in sorted(EXAMPLES.glob("*.rules"))[::3]]


@pytest.mark.parametrize("box", BOXES, ids=lambda box: box[-1])
@pytest.mark.slow
def test_any_box_can_be_recorded(path, box):
    names = ["ana", "bo"] if "tic_tac_toe" in box else ["ana", "bo", "cy", "di"]
    record(path, *box, "--standings", *names)
    record(path, answers=[" ".join(reversed(names))])
    history = Campaign.read(path).history
    assert [[each.name for each in game.standings] for game in history] == [names, names[::-1]]
    assert transcript(Campaign.read(path).transcript())["game_number"] == 2


@pytest.mark.slow
def test_a_whole_saga_on_a_real_board(path):
    """Each night meets the first label that is in sight, so some packets ask their questions in mid-game."""
    names = ["ana", "bo", "cy", "di"]
    record(path, "--rules", "saga", "--standings", *names)
    while not (told := story(path))["over"]:
        names = [*names[1:], names[0]]
        labels = [each["number"] for each in told["packets"] if each["label"] and not each["opened"]]
        record(path, "--standings", *names, *(f"--open={number}" for number in labels[:1]))
    assert len(told["games"]) == 15
    assert list(transcript(Campaign.read(path).transcript()).epilogue) == told["epilogue"] != []


@pytest.mark.slow
def test_recorded_terminal_and_web_games_in_turn(path):
    won = WON.replace("alice", "ana").replace("bob", "bo")
    for night, lands in enumerate([("siam", "peru", "egypt"), ("ural", "china", "japan")]):
        record(path, "--standings", "ana", "bo", "--open", 4 + night, "--reward", f"city {lands[0]}")
        Sittings(path)("players ana bo", won, f"city {lands[1]}")
        with Served("--campaign", path, "--players", "ana,bo") as table:
            table.host.send(f"next winner ana\ncity {lands[2]}")
    games = story(path)["games"]
    assert [game["real_board"] for game in games] == [True, False, False] * 2
    assert [len(game["rewards"]) for game in games] == [1] * 6
    holds(path, "count(t for t in territory if t.city) == 6 and ana.wins == 6 and fortunes.opened")
    again = transcript(Campaign.read(path).transcript(), "next game\nseed 1\nclaim peru")
    assert whole_state(again) == whole_state(Campaign.read(played(path, "seed 1\nclaim peru")).game)
    for number in (1, 3):
        assert riskctl("draw", path, "--game", number, "-o", path.with_name("board.svg")).status == 0


@pytest.mark.slow
def test_a_terminal_asks_about_a_near_miss_and_asks_again_after_a_mistake(path):
    record(path, "--standings", "Alice", "Robert")
    with Terminal(path, command=(*COMMAND, "campaign", "record")) as night:
        night.sees("Who played game 2?")
        night.enters("Alise, Rob", "Is Alise the Alice who has played before?")
        night.enters("yes", "Is Rob the Robert")
        night.enters("no", "Which of these labels were met?")
        night.enters("7", "There is no packet 7.")
        night.enters("4", "A packet opens: Missiles", "press Enter")
        night.enters("", "point cards")
        night.enters("", "What did Alice choose?")
        night.enters("city sia", "founds a city in Siam", "Game 2 is recorded")
    with Terminal("--campaign", path, "--players", "alic,Rob") as table:
        table.sees("Is alic the Alice")
        table.enters("y", "Alice>")
        assert table.leaves() == 0
    assert [each["name"] for each in story(path)["players"]] == ["Alice", "Robert", "Rob"]


@pytest.mark.slow
def test_a_count_below_zero_is_not_taken_without_asking(tmp_path):
    path = tmp_path / "ours.toml"
    result = riskctl("campaign", "record", path, "--standings", "ana", "bo", "--set", "bo legacy_points=-3")
    assert (result.status, path.exists()) == (2, False)
    assert "below zero" in result.err
