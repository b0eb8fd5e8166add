"""The parts of the language that make a whole campaign, in a rule set too small to hide behind."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns import feed, runner_of
from riskctl.cli.rule_pages.known_rules import KnownRules
from riskctl.cli.rule_pages.phrases import Statements
from riskctl.dsl.support import limits
from riskctl.dsl.support.errors import IllegalMove, InputError, Source
from riskctl.engine.box import loading
from riskctl.engine.box.loading import known_boxes
from riskctl.engine.campaign import Campaign
from riskctl.engine.machine.moves import Move
from riskctl.engine.views.move_options import MoveOptions
from riskctl.engine.views.redaction import secrets_of
from riskctl.engine.views.view import View
from support import new_game, play_out, transcript, write

BASE = """
kind town: ash, birch, cedar, dale
town has size: number = 1 for the campaign
player has coins: number
game has log: list of number
phase day in turn
action rest in day: end_turn()
action win in day: end_game(actor)
"""


def box_in(folder, rules, packets=""):
    write(folder / "main.rules", BASE + textwrap.dedent(rules) + "\n")
    write(folder / "more.rules", packets)
    return f"rules ./main.rules\nplayers ann bob cy\npackets {'./more.rules' if packets else 'none'}"


@pytest.fixture
def play(tmp_path):
    """Plays lines, parted by semicolons. The game's record must then replay to the same state."""

    def play(rules, lines, packets=""):
        header = box_in(tmp_path, rules, packets)
        game = transcript(header, lines.replace("; ", "\n"), folder=tmp_path)
        if game["game_number"] == 1:
            again = transcript(header, *game.record.lines(), folder=tmp_path)
            assert View(again, None).state() == View(game, None).state()
        return game

    return play


@pytest.fixture
def reopened(tmp_path):
    """Plays lines in a campaign, and opens its file again."""

    def reopened(rules, lines, packets=""):
        with Campaign.open(tmp_path / "saved.toml", create_if_missing=True) as campaign:
            feed(
                campaign, box_in(tmp_path, rules, packets), lines.replace("; ", "\n"), folder=tmp_path
            ).save()
        return Campaign.read(tmp_path / "saved.toml")

    return reopened


def undo(game):
    game.undo(len(game.record.entries) - 1)


# The end of a campaign

ENDING = """
on game_end: end_campaign() if game_number == 2
on epilogue
  say
    "It is over."
    "{everyone} played."
  say "Well done." to winner
"""


def test_a_campaign_ends_with_its_epilogue(play):
    game = play(ENDING, "win; expect not campaign_over; next game; players dee ann; win; refuse next game")
    assert game.campaign_is_over
    assert game.epilogue == ("It is over.", "ann, bob, cy, dee played.")
    assert not game.runtime.narrating
    with pytest.raises(IllegalMove, match="ended with game 2"):
        game.seat(game.record.seating)
    undo(game)
    assert (game.campaign_is_over, game.epilogue) == (False, ())


def test_the_end_is_saved(reopened):
    campaign = reopened(ENDING, "win; next game; win")
    assert campaign.game.campaign_is_over
    assert campaign.game.epilogue[0] == "It is over."
    for line in ("next game", "players ann bob\nwin"):
        with pytest.raises(IllegalMove, match="ended with game 2"):
            feed(campaign, line)


def test_games_cannot_be_skipped_past_the_end(play):
    with pytest.raises(IllegalMove, match="ended with game 2"):
        play(ENDING, "next game 5")


def test_everyone_is_kept_in_the_order_of_arrival(reopened):
    rules = "value count_all = count(p for p in everyone if p.coins == 0)"
    campaign = reopened(rules, "expect count_all == 3; win; next game; players dee bob; win")
    lines = "players eve cy\nexpect everyone == [ann, bob, cy, dee, eve] and count_all == 5"
    runner_of(campaign).run(Source("more.game", lines))
    assert [each.id for each in campaign.game.players] == ["eve", "cy"]


# Opening and destroying packets

FORK = """
packet fork
  opens on rest
on opening
  open(left)
  destroy(right)
  destroy(fork)
packet left
  "One way."
  needs fork
on opening: log += 1
"The treasure is under the ash."
packet right
  "The other way."
  opens on win
on opening: log += 2
packet beyond
  needs right
  opens at once
"""


def test_a_rule_opens_one_packet_and_destroys_another(play):
    game = play("", "rest; refuse open right; win; expect log == [1] and not fork.destroyed", FORK)
    assert (game.opened, game.destroyed, game.sealed_packets) == (("fork", "left"), ["right"], [])
    assert game.box.packets["left"].label == "One way."
    assert "right" in View(game, game.players[0]).sealed
    assert KnownRules.of(game).sealed == 0
    undo(game)
    undo(game)
    assert [each.name for each in game.sealed_packets] == ["fork", "right"]


@pytest.mark.parametrize(("deed", "opened"), [("open(late)", "true"), ("destroy(late)", "false")])
def test_a_victory_check_may_ask_for_a_packet_again_and_again(play, deed, opened):
    packets = f"""
        packet early
          opens at once
        on victory_check: {deed}
        packet late
          opens on victory_check if late.destroyed
          needs early
        on turn_start: log += 1
        """
    play("", f"rest; rest; expect late.opened == {opened}", packets)


def test_a_destroyed_packet_stays_destroyed_and_unread(reopened, tmp_path):
    campaign = reopened("", "rest; win", FORK)
    assert campaign.game.destroyed == ["right"]
    assert not {"treasure", "right"} & set((tmp_path / "saved.toml").read_text().replace(".", " ").split())


# Things created in play

FOUNDING = """
kind deed
deed for each town
deck deeds of deed
value tally = sum(1 for each in town if each.id != "")
action found(name: text) in day
  let built = create(town, name)
  built.size += count(town)
action lottery in day: log += pick(deed - deeds + last(deed)).index if create(town) != none
"""
MORE_TOWNS = "packet east\n  opens on rest\ntown elm\ntown has well: number = 3\n"


def test_a_created_thing_is_like_any_other(play):
    lines = (
        "expect tally == 4; found Oak Hill; expect tally == 5 and Oak Hill.size == 6 and count(deeds) == 5"
    )
    game = play(FOUNDING, lines + '; expect last(deeds).name == "Oak Hill"; lottery; expect log == [6]')
    assert View(game, None).state()["things"]["town"]["new_town_1"] == {"name": "Oak Hill", "size": 6}


def test_undo_takes_a_created_thing_away(play):
    game = play(FOUNDING, "found Oak; expect tally == 5")
    undo(game)
    assert (game.value("tally"), game.world.by_name("town", "Oak"), len(game["deeds"])) == (4, None, 4)
    game.play(Move("found", ("Yew",)))
    assert game.world.get(game.world.by_name("town", "Yew"), "size") == 6


def test_a_created_thing_outlasts_a_packet_and_a_save(reopened):
    game = reopened(FOUNDING, "found Oak; rest; expect Oak.well == 3; found Yew; win", MORE_TOWNS).game
    towns = [(each.name, each.index, game.world.get(each, "size")) for each in game.world.every("town")]
    assert towns[4:] == [("Elm", 5, 1), ("Oak", 6, 6), ("Yew", 7, 8)]
    assert game.value("tally") == len(game.world.every("deed")) == 7
    game.reset_campaign()
    assert game.value("tally") == 4


# Messages


def test_a_message_reaches_only_its_audience(play):
    rules = """
        action whisper in day
          say "For one." to player[2]
          say to player - actor
            "For two."
            "Also for two."
        """
    heard = 'expect said "For one" to bob; expect said "Also for two" to cy'
    unheard = 'expect not said "For one" to cy; expect not said "For"; expect not said "For" to ann'
    play(rules, f"whisper; {heard}; {unheard}")


# Several players asked at once

BIDS = """
action auction in day
  ask p in player "Your bid, {p}?" in secret
    answer bid(n in 1 .. p.seat + 1): log += 10 * p.seat + n
    default answer abstain: log += 0
action alarm in day
  ask p in player - actor "Step in?" until one speaks
    answer object: log += p.seat
    default answer allow: log += 0
action nobody in day
  ask p in player - player "Anyone?" in secret
    answer hello: log += 1
"""


@settings(max_examples=6, derandomize=True, deadline=None)
@given(st.permutations(["ann: bid 2", "bob: bid 1", "cy: bid 4"]))
def test_secret_answers_count_the_same_in_any_order(tmp_path_factory, answers):
    folder = tmp_path_factory.mktemp("bids")
    header = box_in(folder, BIDS)
    assert transcript(header, "auction", *answers[:2], folder=folder)["log"] == ()
    assert transcript(header, "auction", *answers, folder=folder)["log"] == (12, 21, 34)


def test_each_player_has_their_own_question(play):
    game = play(
        BIDS, "auction; refuse bob: bid 4 because n; cy: bid 4; expect asked bob; expect not asked cy"
    )
    ann, bob, cy = game.players
    assert (game.asked, game.mover, game.question.is_secret) == ([ann, bob], ann, True)
    with game.answering(bob):
        assert [move.arguments for move in game.legal_moves("bid")] == [(1,), (2,), (3,)]
    assert game.mover is ann
    with pytest.raises(IllegalMove):
        game.play(Move("bid", (1,), cy))
    assert {"bid", "abstain"} <= secrets_of(game.book).ballots
    undo(game)
    assert game.questions == []


def test_a_transcript_takes_the_defaults_of_the_silent(play):
    play(BIDS, "auction; bob: bid 3; expect log == [0, 23, 0]; nobody; expect asked none")


def test_only_the_first_to_speak_counts(play):
    play(BIDS, "alarm; cy: object; expect asked none; expect log == [3]")
    play(BIDS, "alarm; cy: allow; bob: object; expect log == [2]")
    play(BIDS, "alarm; expect log == [0, 0]")


# Lists as arguments

TOURS = """
game has visited: list of town
action tour(stops in subsets(town - dale, 2 .. 3), fee in 1 .. 2 = 1) in day
  require ash in stops
  visited = stops
action raze(stops in subsets(town, 0 .. 1)) in day: visited = stops
action pick_many(numbers in subsets(1 .. 40, 20)) in day: log = numbers
"""


def test_a_list_is_an_argument_in_any_order(play):
    lines = (
        "tour [cedar, ash] 2; expect visited == [cedar, ash]; raze []; raze birch; expect visited == [birch]"
    )
    refusals = ["[ash]", "[ash, ash]", "[ash, dale]"]
    game = play(TOURS, "; ".join([lines, *(f"refuse tour {each} because stops" for each in refusals)]))
    assert len(list(game.legal_moves("tour"))) == 10 * 2  # The rule keeps the order, so each one is listed.
    (options,) = (each for each in MoveOptions.open(game) if each.rule.name == "tour")
    assert [len(each) for each in options.after(())] == [2] * 4 + [3] * 6
    assert options.list_choice(()) == (game.world.every("town")[:3], (2, 3))


def test_a_list_that_is_not_listed_can_be_played(play):
    game = play(TOURS, f"pick_many {' '.join(map(str, range(21, 41)))}; expect sum(log) == 610")
    assert len(list(game.legal_moves("pick_many"))) == limits.SUBSETS_LISTED


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tour ash birch", "between `\\[` and `\\]`"),
        ("tour [ash birch", "between"),
        ("raze [elm]", "no town `elm`"),
        ("raze ash birch", "Choose 0 to 1 here, not 2"),
    ],
)
def test_a_wrong_list_is_explained(play, line, message):
    with pytest.raises((InputError, IllegalMove), match=message):
        play(TOURS, line)


# Changes that last for some rounds

SPELLS = """
player has friends: list of player
action bless(n in 1 .. 3) in day: actor.coins += 5 for n rounds
action earn in day: actor.coins += 1
action befriend(p: player) in day: actor.friends += p for 1 round
action shrink in day: ash.size = 0 for 2 rounds
action grow in day: ash.size = 9
action swell(by in 1 .. 3, n in 1 .. 3) in day: ash.size += by for n rounds
action fix(size in 1 .. 3, n in 1 .. 3) in day: ash.size = size for n rounds
"""


def test_a_change_ends_when_its_turn_comes_round_again(play):
    lines = "rest; bless 2; earn; next round; next round; expect bob.coins == 6; rest; expect bob.coins == 1"
    play(SPELLS, lines)


def test_changes_to_a_list_end_one_by_one(play):
    play(
        SPELLS,
        "befriend bob; befriend cy; rest; befriend ann; next round; expect ann.friends+bob.friends == [ann]",
    )


def test_what_was_taken_away_for_a_while_comes_back(play):
    rules = "action feud in day\n  actor.coins -= 3 for 1 round\n  actor.friends -= player[2] for 1 round"
    lines = "correct ann friends=[bob]; feud; earn; expect ann.coins == -2 and ann.friends == []"
    play(SPELLS + rules, f"{lines}; next round; expect ann.coins == 1 and ann.friends == [bob]")


def test_a_second_change_renews_the_first(play):
    lines = "shrink; next round; shrink; next round; expect ash.size == 0; next round; expect ash.size == 1"
    play(SPELLS, lines)


def test_overlapping_changes_end_one_by_one(play):
    sizes = "expect ash.size == 5; next round; expect ash.size == 3; next round; expect ash.size == 1"
    play(SPELLS, f"fix 3 1; swell 2 2; {sizes}")
    play(SPELLS, "swell 1 1; fix 3 2; next round; expect ash.size == 3; next round; expect ash.size == 1")


SPELL = st.builds("{} {} {}".format, st.sampled_from(["swell", "fix"]), st.integers(1, 3), st.integers(1, 3))


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(SPELL | st.just("rest"), max_size=8))
def test_changes_leave_nothing_behind_however_they_overlap(tmp_path_factory, moves):
    folder = tmp_path_factory.getbasetemp() / "spells"
    folder.mkdir(exist_ok=True)
    lines = [*moves, *["next round"] * 4, "expect ash.size == 1"]
    transcript(box_in(folder, SPELLS), *lines, folder=folder)


def test_a_change_is_taken_back_only_as_far_as_the_invariants_allow(play):
    rules = """
action spend(n in 1 .. 9) in day: actor.coins -= n
always solvent(p: player): require p.coins >= 1 or p.friends == []
always loyal(p: player): require p.coins < 100 or p.friends != []
action get_rich in day: actor.coins = 100
"""
    lent = "bless 1; correct ann friends=[bob]; spend 2; next round; expect ann.coins == 1"
    play(SPELLS + rules, f"rest; rest; rest; {lent}")
    play(SPELLS + rules, "earn; befriend bob; get_rich; next round; expect ann.friends == [bob]")


def test_a_game_keeps_the_figures_that_it_ended_with(play):
    play(SPELLS, "bless 1; win; expect ann.coins == 5; next game; expect ann.coins == 0")


def test_a_later_change_is_left_alone(play):
    play(SPELLS, "shrink; grow; next round; next round; expect ash.size == 9")


def test_no_change_outlasts_its_game_or_its_undo(play):
    play(SPELLS, "shrink; win; expect ash.size == 1")
    game = play(SPELLS, "bless 1")
    undo(game)
    for _ in range(3):
        game.play(Move("rest"))
    assert game.world.get(game.players[0], "coins") == 0


@pytest.mark.parametrize(("event", "seen"), [("setup_end", 1), ("round_start", 1), ("round_end", 2)])
def test_a_change_between_turns_lasts_for_a_whole_round(play, event, seen):
    rules = (
        f"on {event}: ash.size += 1 for 1 round if round == 1\non turn_start: log += round if ash.size > 1"
    )
    assert play(rules, "next round; next round; next round")["log"] == (seen,) * 3


def test_a_change_ends_even_if_its_player_is_out(play):
    rules = SPELLS + "on in_game: becomes false if round > 1 and p.seat == 1"
    play(rules, "bless 1; next round; next round; expect ann.coins == 0")


# Powers

GUILDS = """
kind guild
kind charm: horseshoe, clover
kind season
player has guild: guild
player has former_guild: guild
player has charms: list of charm
town has guild: guild
game has season: season
value wage(p: player) = 1
value toll(from: town, to: town) = 1
value daylight = 12
guild masons
  on wage: add 1
  on toll for to: becomes 5
  on turn_start: log += current.seat
  on win: require actor.coins > 0
  action build in day: actor.coins += 1
given horseshoe, clover
  on wage
    lucky: add 10
season winter
  on daylight: subtract 4
kind word
word
  on
  action, verb
"""


def test_a_power_holds_only_for_whoever_has_the_thing(play):
    staging = "given bob guild=masons charms=[clover]; given ann former_guild=masons; given ash guild=masons"
    checks = [
        "expect [wage(p) for p in player] == [1, 12, 1] and wage(none) == 1",
        "expect toll(birch, ash) == 5 and toll(ash, birch) == 1 and count(word) == 3",
        "expect daylight == 12; correct season=winter; expect daylight == 8",
        "refuse build because power; rest; expect log == [2]; refuse win because masons; build; win",
    ]
    play(GUILDS, "; ".join([staging, "start day ann", *checks]))


@pytest.mark.parametrize("whom", ["player[2]", 'p in player "Pay?" in secret'])
def test_a_power_on_an_answer_holds_for_whoever_answers(play, whom):
    rules = f"""
action levy in day
  ask {whom}
    default answer pay
given masons
  on pay: log += 7
"""
    play(GUILDS + rules, "given bob guild=masons; start day ann; levy; expect log == [7]")


def test_what_is_said_can_be_checked_while_a_vote_is_open(play):
    rules = """
        action poll in day
          say "Vote now."
          ask p in player "Aye?" in secret
            answer aye: log += p.seat
            default answer nay
          say "The votes are in."
        """
    play(rules, 'poll; expect said "Vote now"; expect not said "are in"; bob: aye; expect log == [2]')
    play(rules, 'poll; expect said "are in"; expect asked none')


def test_the_power_of_a_place_serves_its_owner_and_not_whoever_has_its_card(tmp_path):
    write(tmp_path / "mines.rules", "packet mines\n  opens at once\ngiven peru\n  on income: add 50")
    transcript(
        "players ana bo\npackets ./mines.rules\ngiven territory owner=bo armies=1\ngiven peru owner=ana",
        "given bo hand=[peru]\nstart attack ana\nexpect income(ana) == 53 and income(bo) < 50",
        folder=tmp_path,
    )


def test_a_power_looks_to_the_actor_and_then_to_the_first_parameter(play):
    rules = "action visit(t: town) in day\ngiven masons\n  on visit: log += t.index\n  on toll: add 2"
    lines = "given bob guild=masons; given ash guild=masons; start day ann; visit ash; rest; visit dale"
    play(GUILDS + rules, f"{lines}; expect log == [2, 4] and toll(ash, dale) == 3 and toll(dale, ash) == 5")


def test_a_packet_can_add_and_amend_powers(play):
    packet = """
        packet growth
          opens at once
        given masons
          on wage: add 100
        replace wage.lucky: add 20
        repeal build.power
        """
    lines = (
        "given bob guild=masons charms=[clover]; start day ann; expect wage(bob) + wage(ann) == 123; build"
    )
    play(GUILDS, lines, packet)


# The rest


def test_the_printed_rules_know_the_new_terms(play):
    game = play(ENDING + BIDS + TOURS + SPELLS + FOUNDING, "")
    known = KnownRules.of(game)
    printed = "\n".join(
        line.text
        for rule in known.book.every_rule()
        for step in rule.steps
        for line in Statements(known, rule).block(step.body)
    )
    for words in (
        "all who have ever played",
        "ask each player P at once",
        "until one speaks",
        "add 5 to ACTOR's coins, for N rounds",
        "a new town called NAME",
    ):
        assert words in printed


def test_bots_play_with_the_new_parts(tmp_path):
    box_in(tmp_path, BIDS + SPELLS + FOUNDING + TOURS.partition("action pick_many")[0] + "repeal win")
    box = loading.pack("./main.rules", ["none"], folder=tmp_path)
    for bot in ("default", "random"):
        assert play_out(new_game(box, round_limit=3), bot).is_over


def test_the_boxes_are_listed_with_legacy_first():
    boxes = known_boxes()
    assert [box.name for box in boxes][:2] == ["legacy", "classic"]
    assert all(box.title and box.description and box.length for box in boxes)
