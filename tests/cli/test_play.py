"""`riskctl play` through a pipe."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playing import BORDER, TWO, Sittings
from riskctl.engine.campaign import Campaign, kept_campaigns
from riskctl.engine.machine.events import ALL_SEEING
from riskctl.engine.views.view import View
from support import AT_THE_BORDER, ROOT, riskctl, transcript, write

STRONG = BORDER.replace("start", "given kamchatka armies=3\nstart")
WINNING = "option points_to_win=1\n" + BORDER.replace("start", "given kamchatka star=true\nstart")
WIN = "dice 6 6 6 1\nattack alaska kamchatka\noccupy 3\n"


@pytest.fixture
def play(tmp_path):
    return Sittings(tmp_path / "ours.toml")


def state(game):
    return View(game, ALL_SEEING).state()


# Transcripts


@pytest.mark.slow
@pytest.mark.parametrize("name", ["commander", "sealed_bids", "fog", "tic_tac_toe/diagonal"])
def test_a_piped_transcript_plays_as_it_runs(play, name, monkeypatch):
    path = ROOT / "rules" / "examples" / f"{name}.game"
    monkeypatch.chdir(path.parent)
    text = path.read_text(encoding="utf-8")
    assert play(text, flags=["--seed", 0]).err == ""
    ran = transcript(text, folder=path.parent)
    assert state(transcript(Campaign.read(play.path).transcript())) == state(ran)


@pytest.mark.slow
def test_an_exported_campaign_can_be_piped_in(play, tmp_path):
    play(WINNING, WIN, "city peru", "next game", "claim peru")
    copy = Sittings(tmp_path / "copy.toml")
    assert copy(Campaign.read(play.path).transcript()).err == ""
    assert state(copy.game) == state(play.game)


def test_a_bad_line_is_reported_and_play_goes_on(play):
    result = play(BORDER, "attack alaska peru", "atack alaska kamchatka", "end")
    assert "<stdin>:8: Alaska does not border Peru." in result.err
    assert "attack.adjacent" not in result.err
    assert "Did you mean `attack`?" in result.err
    assert play.record[-1] == "end"


def test_a_misspelt_answer_takes_no_default(play):
    play(STRONG, "attack alaska kamchatka", "defned 1", "defend 1")
    assert play.record[-1] == "bob: defend 1"


def test_an_open_question_waits_for_the_next_sitting(play):
    play(STRONG, "attack alaska kamchatka")
    assert "bob: How many dice defend Kamchatka? (defend 1..2; default: defend 2)" in play().out
    play("1")
    assert play.record[-1] == "bob: defend 1"


@pytest.mark.slow
def test_a_bad_header_line_is_left_out_and_can_be_given_again(play):
    result = play("players alice", "option pionts_to_win=3", "claim peru", "players alice bob", "claim peru")
    assert "points_to_win" in result.err
    assert "2 to 5 players" in result.err
    assert play.record == ["claim peru"]


@pytest.mark.parametrize(
    "flags",
    [
        ["--players", "alice"],
        ["--players", "a,b\x1b[31m"],
        ["--players", "a,b", "--packets", "nonesuch"],
        ["--players", "a,b", "--option", "x=1"],
        ["--players", "a,b", "--seed", "x"],
        ["--players", "a,b", "--bots", "9"],
    ],
)
def test_a_wrong_flag_founds_nothing(play, flags):
    result = riskctl("play", "--campaign", play.path, *flags)
    assert (result.status, play.path.exists()) == (2, False)
    assert result.err.startswith("--")
    assert "\x1b" not in result.err


def test_chance_that_does_not_fit_is_dropped_and_the_question_stays(play):
    result = play(STRONG, "dice 9 9 9", "attack alaska kamchatka", "defend 1")
    assert "cannot show 9" in result.err
    assert play.game.question.verbs == ["defend"]
    assert play("defend 1").err == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_is_taken_as_people_type_it(play, encoding):
    lines = BORDER + "DICE ۶،۶،۶،۱\nAttack\u00a0Alaska\t“Kamchatka”\nOCCUPY ٤\n"
    result = riskctl("play", "--campaign", play.path, stdin=lines.replace("\n", "\r\n").encode(encoding))
    assert result.err == ""
    assert play.get("kamchatka", "armies") == 4


def test_names_stay_text(play):
    result = play("auto all", "board", "log 1", "peek", flags=["--players", "[bold]x[/bold],{0}"])
    assert "[bold]x[/bold] claims" in result.out
    assert "{0} claims" in result.out
    assert "\x1b" not in result.out


WORDS = "undo yes log board peek hint auto always seat odds why print help packets correct finish next game"
WORDS += " attack blitz defend occupy end place trade dice draw refuse expect given open campaign retire max"
WORDS += ' alice bob bot off this turn alaska kam n 1 3 0 -1 : = [ ] " armies players ؟ hand'


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=4).map(" ".join), max_size=25))
def test_no_line_breaks_the_table(tmp_path_factory, lines):
    play = Sittings(tmp_path_factory.mktemp("any") / "ours.toml")
    play(STRONG, *lines, flags=["--option", "round_limit=1"])
    assert play.game.box


# Where the campaign is kept


def test_with_no_file_the_campaign_is_kept_in_the_data_folder_and_resumed():
    riskctl("play", stdin=TWO + "claim peru")
    assert "bob claims Brazil." in riskctl("play", stdin="claim brazil").out
    assert len(kept_campaigns()) == 1
    riskctl("play", "--players", "carol,dave")
    assert len(kept_campaigns()) == 2


def test_a_new_campaign_has_no_seed_unless_one_is_given(tmp_path):
    def seed(name, *flags):
        play = Sittings(tmp_path / name)
        play(flags=["--players", "a,b", *flags])
        return play.game.record.seating.seed

    assert seed("one") is None
    assert seed("three", "--seed", "7") == 7


def test_a_game_ends_with_standings_the_reward_and_the_offer_of_another(play):
    out = play(WINNING, WIN, "rename peru Inca Land", "next game", "players bob carol", "claim inca").out
    told = [
        "scores 1 for a star",
        "alice wins",
        "1.  alice",
        "rename LAND NAME",
        "`next game`",
        "claims Inca Land",
    ]
    assert [out.index(each) for each in told] == sorted(out.index(each) for each in told)


@pytest.mark.slow
def test_a_packet_opens_with_its_text_and_then_what_changed(play, tmp_path):
    packet = """
        "A fair comes to town."
        packet fair "The Fair"
          "Open when land is taken."
          opens on capture
        "Spend the day there."
        action revel in attack
          end_turn()
        repeal resign
        """
    flags = ["--packets", write(tmp_path / "fair.rules", packet)]
    before, after = play(BORDER, "packets", "help", WIN, "rev", flags=flags).out.split(
        "A packet opens: The Fair"
    )
    assert "Sealed: Open when land is taken." in before
    assert "revel" not in before
    assert after.index("A fair comes") < after.index("Revel: Spend the day there.")
    assert "This no longer holds: Leave the game." in after
    assert play.record[-1] == "revel"


# Short forms


def test_beginnings_of_names_are_enough_when_they_are_unique(play):
    result = play(BORDER, "dice 6 6 6 1", "att al k", "occ max", "attack kamchatka ya 1")
    assert result.err == ""
    assert play.get("alaska", "armies") == 1
    assert "attack kamchatka yakutsk 1" in play.record


def test_an_unclear_beginning_is_refused_with_its_meanings(play):
    assert "`ice`" not in play(TWO, "claim ice", "claim w aus").err
    assert (
        "`north` could be `northwest_territory`, `northern_europe` or `north_africa`."
        in play("claim north").err
    )
    assert play.record == ["claim iceland", "claim western_australia"]


def test_nobody_resigns_by_a_slip(play):
    play(BORDER, "res")
    assert not play.get("alice", "eliminated")


# No tedium


def test_auto_does_one_players_set_up_and_no_more(play):
    play(TWO, "auto", "auto bob")
    assert (play.game.phase, play.game.mover.id) == ("reinforce", "alice")
    assert "The set-up is over" in play("auto").err


@pytest.mark.slow
def test_auto_deploys_in_the_fog_but_leaves_a_secret_bid_to_its_owner(play):
    assert "leaves this choice to alice" in play("packets fog sealed_bids", TWO, "auto all", "auto").out
    play("bid 1", "bid 2")
    assert play.game.phase == "reinforce"


def test_auto_spends_no_legacy_points(play):
    play(WINNING, WIN, "pass", "next game", "auto all")
    assert play.game.phase == "reinforce"
    assert play.get("bob", "legacy_points") == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "then", ["", "occupy 1", "expect kamchatka.owner == alice", "log\ndefend 1\noccupy 1"]
)
def test_a_question_with_one_answer_answers_itself_and_trips_nobody(play, then):
    result = play(BORDER.replace("armies=6", "armies=2"), "dice 6 1", "attack alaska kamchatka", then)
    assert result.err == ""
    assert play.record[-2:] == ["bob: defend 1", "alice: occupy 1"]


def test_a_standing_answer_outlasts_the_sitting_until_it_is_ended(play):
    play(STRONG, "bob: always defend 1")
    play("dice 1 1 1 6", "attack alaska kamchatka")
    assert play.record[-1] == "bob: defend 1"
    play("bob: always off", "attack alaska kamchatka")
    assert play.game.question.player.id == "bob"


def test_a_standing_answer_for_a_turn_ends_with_it(play):
    play(STRONG, "bob: always defend min this turn", "dice 1 1 1 6", "attack alaska kamchatka")
    assert play.record[-1] == "bob: defend 1"
    assert "Nobody has a standing answer" in play("end", "always").out


# Bots


@pytest.mark.slow
def test_bots_play_until_a_person_must(play):
    play("auto", flags=["--players", "alice", "--bots", 3, "--seed", 2])
    assert [each.id for each in play.game.players] == ["alice", "ironside", "tinpot", "clockwork"]
    play("alice: always defend", "autoplay 1")
    assert (play.game["round"], play.game.mover.id) == (2, "alice")


def test_a_seat_goes_to_a_bot_and_back(play):
    play(STRONG, "seat bob bot", "dice 1 1 1 6 6", "attack alaska kamchatka")
    assert play.game.question is None
    play("seat bob human", "attack alaska kamchatka")
    assert play.game.question.player.id == "bob"


def test_a_hint_is_a_legal_move_and_is_not_made(play):
    hint = play(BORDER, "hint").out.split("A bot would `")[1].split("`")[0]
    assert play.record[-1] == "start attack alice"
    assert play(hint).err == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [
        ["--rules", "tic_tac_toe", "--bots", 2],
        ["--rules", "classic", "--bots", 3, "--option", "round_limit=2"],
        ["--map", ROOT / "rules/examples/maps/isles.rules", "--bots", 2, "--option", "round_limit=2"],
    ],
)
def test_other_rules_and_maps_play_unchanged(play, flags):
    result = play("board", "help", flags=[*flags, "--seed", 1])
    assert all("is left out" in line for line in result.err.splitlines())
    assert "Game 1 is over" in result.out


@pytest.mark.slow
def test_a_move_of_the_rules_wins_over_a_command(play, tmp_path):
    packet = 'packet lumber "Lumber"\n  opens at once\naction log in attack\n  say "Timber!"\n'
    assert "Timber!" in play(BORDER, "log", flags=["--packets", write(tmp_path / "l.rules", packet)]).out


# Looking


def test_odds_use_the_position_and_standing_answers(play):
    start = BORDER.replace("armies=6", "armies=2").replace("start", "given kamchatka armies=2\nstart")
    assert "captures 10.6%" in play(start, "odds ala kam").out  # 55/216 * 15/36
    assert "captures 17.4%" in play("bob: always defend 1", "odds alaska kamchatka").out  # (15/36) ** 2


@pytest.mark.slow
def test_why_print_help_and_board_read_the_live_game(play):
    out = play(BORDER, "why attack ala peru", "print alaska.armies + 1", "help blitz", "board alaska").out
    for text in (
        "attack.adjacent",
        "alaska.armies + 1 = 7",
        "again and again",
        "borders Kamchatka (Asia): bob 1",
    ):
        assert text in out


# Mending


def test_undo_takes_back_a_whole_move_after_asking_and_the_same_chance_comes(play):
    play(WINNING.replace("=1\n", "=9\n", 1))
    before = state(play.game)
    attack = "blitz alaska kamchatka\noccupy max\n"
    assert "Nothing is taken back" in play(attack, "undo", "no").out
    after = state(play.game)
    assert play.get("alice", "points") == 1
    assert "past a roll and a draw" in play("undo", "yes").out
    assert state(play.game) == before
    play(attack)
    assert state(play.game) == after


def test_undo_goes_back_to_a_number_of_the_log(play):
    assert "   2  bob: claim brazil" in play(TWO, "claim peru", "claim brazil", "claim japan", "log").out
    play("undo 1")
    assert play.record == ["claim peru"]
    assert "ends at 1" in play("undo 5").err


def test_undo_goes_back_past_the_bots_to_a_persons_move(play):
    play("claim peru", "undo", flags=["--players", "alice", "--bots", 2])
    assert (play.game.mover.id, play.get("peru", "owner")) == ("alice", None)


def test_the_reward_can_be_undone_until_the_next_game_is_seated(play):
    play(WINNING, WIN, "city peru", "next game", "undo", "city japan")
    assert (play.get("peru", "city"), play.get("japan", "city")) == (False, True)


def test_queued_dice_come_again_after_undo_unless_others_are_typed(play):
    attack = "attack alaska kamchatka 1\ndefend 1\n"
    play(STRONG, "dice 2 5", attack, "undo", "y", attack)
    assert play.record[-3] == "dice 2  5"
    play("dice 1 6", attack, "undo", "y", "dice 3 4", attack)
    assert play.record[-3] == "dice 3  4"
    assert not play.game.chance.dice


def test_correct_and_finish_are_recorded(play):
    play(BORDER, "correct peru armies=5", "finish", "end", "place peru all", "end")
    assert {"correct peru armies=5", "finish"} <= set(play.record)
    assert play.game.phase == "reward"


# Real dice


def test_real_dice_are_typed_and_typed_again_after_undo(play):
    flags = ["--real-dice"]
    result = play(STRONG, "attack alaska kamchatka", "defend 2", "6 5 7", "6 5 1", "4 4", flags=flags)
    assert "cannot show 7" in result.err
    assert play.record[-3] == "dice 6 5 1  4 4"
    play("undo", "yes", "attack alaska kamchatka", "dice 2 2 1 3 3", flags=flags)
    assert play.record[-3] == "dice 2 2 1  3 3"


def test_input_that_ends_at_a_roll_loses_none_of_the_earlier_ones(play):
    play(STRONG, "blitz alaska kamchatka", "defend 1", "6 1 1 2", "defend 1", "5 5", flags=["--real-dice"])
    assert play.get("kamchatka", "armies") == 2
    assert play.game.question.verbs == ["defend"]


# Rules that go wrong


@pytest.mark.slow
def test_a_fault_leaves_the_table_usable_and_says_how_to_rescue_it(play, tmp_path):
    packet = 'packet curse "Curse"\n  opens at once\non end\n  actor.reserve = 1 / actor.points\n'
    flags = ["--packets", write(tmp_path / "curse.rules", packet)]
    result = play(TWO, AT_THE_BORDER, "end", "campaign retire curse", "end", flags=flags)
    assert "divides by zero" in result.err
    assert "`campaign retire curse`" in result.err
    assert play.game.mover.id == "bob"


def test_status_tells_what_is_public_of_each_player_and_no_secret(play):
    staging = "players ana bo", "given territory owner=bo armies=1", "given peru owner=ana"
    secrets = "given ana legacy_points=3 hand=[ural, siam] mission=warpath"
    told = play(*staging, secrets, "start attack ana", "status").out.rpartition("\nana\n")[2]
    assert {"Legacy Points: 3", "Hand: 2"} <= {
        line.strip() for line in told.partition("bo\n")[0].splitlines()
    }
    assert "Ural" not in told
    assert "Warpath" not in told


@pytest.mark.slow
def test_the_word_rules_alone_shows_the_rulebook(play):
    play(BORDER)
    assert play("rules").out == play("help rules").out != play("").out


def test_a_roll_is_shown_in_pairs_and_the_log_and_board_tell_what_came_of_it(play):
    moves = "dice 6 4 2 5 1", "attack alaska kamchatka", "defend 2", "end"
    out = play(STRONG, *moves, "board kamchatka", "log 2").out
    assert "[6](5)  [4](1)  [2] " in out
    assert "Kamchatka (Asia): bob 1" in out
    assert "borders Alaska (North America): alice 6" in out
    assert "alice: attack alaska kamchatka 3  (bob: defend 2; dice 6 4 2 / 5 1)" in out


def test_the_log_can_be_cut_to_its_last_moves(play):
    out = play("rules tic_tac_toe", TWO, "mark a1", "mark b2", "mark c3", "log 2").out
    assert re.findall(r"(?m)^ +(\d)  (.*)", out) == [("2", "bob: mark b2"), ("3", "alice: mark c3")]
