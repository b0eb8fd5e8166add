"""What `riskctl play` does so that people are not nagged, and are understood."""

import io
import signal
from contextlib import nullcontext

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from rich.console import Console
from rich.text import Text

from playing import BORDER, TWO, Sittings
from riskctl.cli.terminal import start
from riskctl.cli.terminal.keyboard import Pipe, Prompt
from riskctl.cli.terminal.line_editor import LineEditor
from riskctl.cli.terminal.screen import Screen
from riskctl.dsl.transcript import Typed
from riskctl.engine.campaign import Campaign
from riskctl.engine.table.lobby import Setup
from riskctl.engine.table.table import Table
from support import riskctl, write
from typist import CTRL_C, Interrupting, Typist, sit

FOUR_WITH_MISSILES = """
players alice bob carol dave
seed 1
given territory owner=bob armies=1
given alaska owner=alice armies=40
given peru owner=carol
given siam owner=dave
given kamchatka armies=20
start attack alice
open missiles
"""
THREE_AT_WAR = """
given territory owner=alice armies=1
given alaska owner=bob
given peru owner=carol
start attack alice
"""
TEN_ROLLS = "dice" + " 6 6 5  1 1" * 10


@pytest.fixture
def play(tmp_path):
    return Sittings(tmp_path / "ours.toml")


@pytest.mark.slow
def test_a_blitz_of_ten_rolls_with_missiles_takes_two_key_presses(play):
    play(FOUR_WITH_MISSILES, TEN_ROLLS)
    seen = sit(play.path, "blitz alaska kamchatka", "", "")
    assert "alice, bob, carol, dave> " in seen.prompts[2]
    assert "NAME: fire attack|defence" in seen.prompts[2]
    assert "How many armies move into Kamchatka?" in seen.prompts[3]
    assert play.record.count("dave: hold") == 10


@pytest.mark.slow
def test_anyone_can_stop_a_blitz_and_fire(play):
    play(FOUR_WITH_MISSILES, TEN_ROLLS)
    seen = sit(play.path, "blitz alaska kamchatka", "", "", Interrupting(""), Interrupting("carol fire def"))
    assert "carol fires a missile for the defence." in seen.screen
    assert [play.get(name, "missiles") for name in ("alice", "bob", "carol", "dave")] == [1, 1, 0, 1]


@pytest.mark.parametrize("line", ["status", "help fire", "fier", "dave: fire"])
def test_stopped_dice_wait_through_a_query_or_a_mistake(play, line):
    play(FOUR_WITH_MISSILES, TEN_ROLLS)
    seen = sit(play.path, "blitz alaska kamchatka", "", "", Interrupting(line))
    assert "Any key stops the dice." not in seen.prompts[-1]
    assert play.get("kamchatka", "armies") == 18


@pytest.mark.parametrize("line", ["dav: fire", "davy: fire defence", "dave", "dice", "attack nowhere"])
def test_a_wrong_line_costs_nobody_their_answer(play, line):
    play(FOUR_WITH_MISSILES, TEN_ROLLS)
    seen = sit(play.path, "attack alaska kamchatka", "", line)
    assert seen.prompts[-1].count("alice, bob, carol, dave> ") == 1
    assert "HELPED" not in seen.screen


@pytest.mark.parametrize("word", ["no", "nobody"])
def test_nobody_is_an_answer_to_anyone(play, word):
    play(FOUR_WITH_MISSILES, TEN_ROLLS)
    sit(play.path, "attack alaska kamchatka", "", word)
    assert play.get("kamchatka", "armies") == 18


def test_help_on_a_move_has_no_formulas(play):
    play(FOUR_WITH_MISSILES)
    seen = sit(play.path, "help fire")
    assert "`fire attack|defence`: Spend your missile" in seen.screen
    assert "ATTACK_ROLL" not in seen.screen


def test_ctrl_c_stops_the_dice_and_a_second_one_leaves(play):
    play(FOUR_WITH_MISSILES, TEN_ROLLS)
    seen = sit(play.path, "blitz alaska kamchatka", "", "", CTRL_C, CTRL_C, "never read")
    assert ["Any key stops the dice." in each for each in seen.prompts[3:]] == [True, False]
    assert (play.get("kamchatka", "armies"), seen.typist.lines) == (18, ["never read"])


def test_ctrl_c_between_two_prompts_stops_the_dice_too(play, monkeypatch):
    def make(table, move, make=Table.apply):
        if getattr(move, "verb", "") == "hold" and move.player.name == "dave":
            signal.raise_signal(signal.SIGINT)
        return make(table, move)

    play(FOUR_WITH_MISSILES, TEN_ROLLS)
    monkeypatch.setattr(Table, "apply", make)
    seen = sit(play.path, "blitz alaska kamchatka", "", "")
    assert "Enter: defend" in seen.prompts[3]
    assert play.get("kamchatka", "armies") == 18


@pytest.mark.parametrize("answer", ["", "random"])
def test_bots_do_not_begin_a_campaign_before_anyone_gives_a_name(play, answer):
    seen = sit(play.path, answer, "ana", "", bots=2)
    assert "Type at least one name." in seen.screen
    assert "ana>" in seen.prompts[-1]


def test_an_answer_for_anyone_must_say_whose_it_is(play):
    play(FOUR_WITH_MISSILES)
    assert "Say who answers" in sit(play.path, "attack alaska kamchatka", "", "fire defence").screen
    assert play.get("alice", "missiles") == 1


def test_an_early_answer_waits_its_turn_and_lapses_if_someone_fires(play):
    play(FOUR_WITH_MISSILES, "attack alaska kamchatka", "defend")
    before = play.record
    with Campaign.open(play.path) as campaign:
        table = Table(campaign, Setup())
        alice, bob, carol, dave = table.game.players

        def asked_after(player, text):
            table.play(player.id, Typed(text).line())
            table.settle()
            return [question.player for question in table.asked()]

        assert asked_after(dave, "hold") == [alice, bob, carol]
        assert list(table.game.record.lines()) == before
        assert asked_after(bob, "fire defence") == [alice, carol]
        assert asked_after(alice, "hold") == [carol, dave]


@pytest.mark.slow
def test_standing_answers_for_all_carry_over(play):
    play(FOUR_WITH_MISSILES, "bob: always defend")
    sit(play.path, "always hold for all", "resign", "resign", "resign", "pass", "next game", "")
    assert sit(play.path, "always").screen.count("answers `hold` from now on") == 4
    assert "bob answers `defend` from now on" in sit(play.path, "always").screen


@pytest.mark.slow
@pytest.mark.parametrize(
    ("order", "first_three"),
    [("rotate", ["bob", "carol", "alice"]), ("winner last", ["alice", "carol", "bob"])],
)
def test_the_seats_can_be_put_in_a_fair_order_which_is_remembered(play, order, first_three):
    play("players alice bob carol", THREE_AT_WAR, "resign", "place alaska 3", "end", "resign", "pass")
    sit(play.path, order, "")
    assert [player.id for player in play.game.players] == first_three
    play("finish", "seat alice bot", "seat bob bot", "seat carol bot")
    assert ("rotated" if order == "rotate" else "last winner last") in sit(play.path).prompts[0]


def test_a_bots_turn_is_summed_up_right_above_the_prompt(play):
    play(BORDER.replace("start attack", "given bob points=3\nstart attack"), "seat bob bot")
    screen = sit(
        play.path, "always defend", "correct alaska armies=1", "correct peru owner=alice armies=99", "end"
    ).screen
    assert screen.splitlines()[-1].startswith("» bob took Alaska")


def test_a_small_window_keeps_the_board_in_sight_and_pages_the_help(play):
    seen = sit(play.path, "auto", "help", "q", size=(80, 24), players="alice", seed="1", bots=3)
    assert all(name in prompt for name in ("Alaska", "Siam") for prompt in seen.prompts[:2])
    assert len(seen.prompts[1].splitlines()) <= 20
    assert "Enter shows more" in seen.prompts[2]
    assert seen.typist.prompt.tip("place peru ").startswith("Peru ")
    assert "Brazil" in seen.typist.prompt.tip("place peru ")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "typed", "recorded"),
    [
        (TWO, "brazil", "claim brazil"),
        (TWO, "new guinea", "claim new_guinea"),
        (BORDER.replace("start attack", "start reinforce"), "place 2 alaska", "place alaska 2"),
        (BORDER.replace("start attack", "start reinforce"), "place 2 on ala", "place alaska 2"),
        (BORDER, "end turn", "end"),
        (BORDER, "done", "end"),
    ],
)
def test_a_line_with_one_meaning_is_understood(play, start, typed, recorded):
    play(start, typed)
    assert play.record[-1] == recorded


def test_a_bare_place_never_attacks_or_takes_a_reward(play):
    assert "borders Kamchatka" in play(BORDER, "alaska").out
    play("resign", "alaska")
    assert play.game.phase == "reward"


def test_the_players_flag_seats_a_bot_unless_a_person_has_that_name(play, tmp_path):
    assert "Ironside claims" in play("claim peru", flags=["--players", "me,bot"]).out
    other = Sittings(tmp_path / "other.toml")
    other("players me bot", "auto all", "resign", "pass")
    assert "bot to move" in other("claim peru", flags=["--players", "me,bot"]).out


def test_correct_and_finish_say_what_they_did(play):
    out = play(BORDER, "correct peru armies=5", "finish").out
    assert "Corrected: peru armies=5." in out
    assert "The game ends after round 1." in out


@pytest.mark.slow
def test_only_why_names_a_rule_or_a_file(play):
    play(BORDER)
    refused = sit(play.path, "attack alaska peru").screen
    assert "does not border" in refused
    assert ".rules" not in refused
    assert "battle.rules" in sit(play.path, "attack alaska peru", "why").screen
    opening = play("open foreign_shore", "open missiles").out
    assert "Foreign: Nobody may hold it" in opening
    assert "in_play" not in opening
    assert "HELPED" not in opening


@pytest.mark.slow
def test_a_secret_vote_goes_round_and_shows_nobodys_choice(play):
    play("packets vote", "players alice bob", "next winner alice")
    seen = sit(play.path, "sword", "plough")
    assert "alice> " in seen.prompts[0]
    assert "bob> " in seen.prompts[1]
    assert "alice> (secret)" in seen.screen
    assert "1 of 2 vote for the sword." in seen.screen


@pytest.mark.slow
def test_the_last_game_offers_no_other_and_a_private_message_waits_for_peek(play):
    play("packets finale", "option campaign_games=1", "players alice bob", "next winner bob")
    seen = sit(play.path, "pass", "peek bob")
    shared, _, private = seen.screen.partition("Only for bob")
    assert "The campaign is over" in shared
    assert "Someone has a private message." in shared
    assert "The crown is heavy." not in shared
    assert "The crown is heavy." in private
    assert "next game" not in seen.screen + seen.prompts[-1]


NOUGHTS = "rules tic_tac_toe\n" + TWO
WON = "mark a1\nmark b1\nmark a2\nmark b2\nmark a3"


def live_screen():
    return Screen(is_live=True, console=Console(file=io.StringIO(), width=100, height=40))


def test_the_prompt_names_the_mover_and_the_end_of_a_game_offers_the_next(play):
    play(NOUGHTS, "mark a1\nmark b1\nmark a2")
    seen = sit(play.path, "mark b2", "mark a3", "yes", "", "quit", "never read")
    assert [each.partition(">")[0] for each in seen.prompts[:3]] == ["bob", "alice", ""]
    assert "Game 1, round 2, marking" in seen.prompts[0]
    assert "bob> mark b2\n" in seen.screen
    assert "Round 3: alice" in seen.screen
    assert "Game 1 is over and saved. Play game 2?" in seen.screen
    assert "`next game` plays on." in seen.prompts[2]
    assert "Who plays game 2?" in seen.prompts[3]
    assert "Enter: alice, bob, rotated by one seat." in seen.prompts[3]
    assert seen.typist.lines == ["never read"]


def test_people_choose_their_colours_in_seat_order_and_are_asked_again_after_a_slip(play):
    seen = sit(play.path, "ana, bo", "mauve", "blue red", rules="tic_tac_toe")
    assert "Enter: ana red, bo blue." in seen.prompts[1]
    assert seen.prompts[2] == seen.prompts[1]
    assert [play.get(name, "colour").id for name in ("ana", "bo")] == ["blue", "red"]


def test_tab_offers_the_moves_first_and_only_the_commands_that_can_be_used(play):
    play(NOUGHTS, WON.removesuffix("mark a3"))
    offers = sit(play.path).typist.prompt.offers
    assert offers("")[0] == "mark"
    assert {"hint", "finish", "auto", "odds", "next"} & {*offers("")} == {"hint", "finish"}
    assert offers("why mark ") == ["a3", "b3", "c1", "c2", "c3"]
    assert offers("board ")[:2] == ["list", "a1"]
    assert offers("seat bob ")[:2] == ["bot", "human"]
    offers = sit(play.path, "mark a3").typist.prompt.offers
    assert (offers("")[0], offers("next "), "hint" in offers("")) == ("next", ["game"], False)


def test_help_board_packets_and_a_bare_why_read_the_live_game(play):
    lines = "mark a1", "mark a1", "why", "help", "help undo", "packets", "board a1"
    out = " ".join(play(NOUGHTS, *lines).out.split())
    assert "Game 1, round 1, marking: bob to move (mark " in out
    assert "mark.empty" in out
    assert "bob can now: mark " in out
    assert "`undo [NUMBER]` Take back a move" in out
    assert "There are no packets in the box. A1: alice" in out


def test_the_standings_are_numbered_from_the_winner(play):
    out = play(NOUGHTS, "mark c3", WON).out.partition("Standings")[2]
    assert [line.split() for line in out.splitlines()[1:3]] == [["1.", "bob", "3"], ["2.", "alice", "3"]]


def test_a_line_that_answers_no_question_is_kept_to_be_played():
    keyboard = Typist(live_screen(), ["yes", "no", "mark a1", "", "q", "mark b2"])
    assert [keyboard.confirm("Sure?") for _ in range(3)] == [True, False, False]
    assert keyboard.read(None).text == "mark a1"
    assert [keyboard.wants_more() for _ in range(3)] == [True, False, False]
    assert keyboard.read(None).text == "mark b2"


def test_a_pipe_skips_comments_and_empty_lines_but_counts_them():
    pipe = Pipe(live_screen(), io.BytesIO(b"# A note.\n\nend\npass"))
    assert pipe.has_more()
    assert [(typed.text, typed.name) for typed in (pipe.read(None), pipe.read(None))] == [
        ("end", "<stdin>:3"),
        ("pass", "<stdin>:4"),
    ]
    assert not pipe.has_more()


def test_the_editor_completes_the_last_word_splits_a_paste_and_clears_on_ctrl_c():
    prompt = Prompt(Text("> "), offers=lambda text: ["peru", "japan"] if text == "claim " else [])
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        editor = LineEditor(live_screen())
        keys.send_text("slip\x03\x1b[200~one\ntwo\nthree\x1b[201~\r")
        assert [editor.read(prompt).text for _ in range(3)] == ["one", "two", "three"]
        found = editor.get_completions(Document("claim Pe"), None)
        assert [(each.text, each.start_position) for each in found] == [("peru ", -2)]


def test_what_is_private_goes_to_a_screen_that_is_wiped():
    console = Console(
        file=io.StringIO(), force_terminal=True, legacy_windows=False, _environ={"TERM": "xterm"}
    )
    screen = Screen(is_live=True, console=console)
    screen.say("Shared.")
    with screen.privately():
        screen.say("Secret.")
    private = console.file.getvalue().partition("\x1b[?1049h")[2].partition("\x1b[?1049l")[0]
    assert "\x1b[2J" in private.partition("Secret.")[2]
    assert screen.lines_shown == 1


def test_a_secret_answer_is_masked_as_it_is_typed_and_on_the_shared_screen(play, tmp_path):
    packet = """
        packet ballot
          opens at once
        on mark before write
          ask voter in player "Which?" in secret
            answer sword
            answer plough
    """
    play(TWO, "mark a1", flags=["--rules", "tic_tac_toe", "--packets", write(tmp_path / "b.rules", packet)])
    seen = sit(play.path, "sword")
    assert ("alice> (secret)" in seen.screen, "sword" in seen.screen) == (True, False)
    assert "Which?\nbob> " in seen.prompts[1]
    assert seen.typist.prompt.masked("plough") == "******"


def test_a_terminal_offers_to_resume_each_campaign_with_how_far_it_has_come(monkeypatch):
    riskctl("play", stdin=NOUGHTS + WON)
    riskctl("play", stdin="rules tic_tac_toe\nplayers cy dee\nmark a1")
    keyboard = Typist(live_screen(), ["3", "2"])
    monkeypatch.setattr(start, "Screen", lambda is_live: keyboard.screen)
    monkeypatch.setattr(start, "open_keyboard", lambda screen: nullcontext(keyboard))
    start.play(None, Setup(), "en")
    shown = keyboard.screen.console.file.getvalue()
    assert "1  cy, dee: game 1 in progress" in shown
    assert "2  alice, bob: after game 1" in shown
    assert "Enter resumes 1, a number another" in keyboard.prompts[1]
    assert "Who plays game 2?" in keyboard.prompts[2]
