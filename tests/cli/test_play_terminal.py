"""`riskctl play` at a real terminal."""

import re
import sys
import time

import pytest
from table_picture import picture

from playing import BORDER, CTRL_C, CTRL_D, TWO, UP, Sittings, Terminal
from riskctl.engine.campaign import Campaign, kept_campaigns
from support import write

PERSIAN = "سرزمین آفتاب"
FAIR = """
    "A fair comes to town, and pays its host."
    packet fair "The Fair"
      "Open when a star is captured."
      opens on capture if to.star
    territory has fair: flag for the campaign shown as "♪"
    on opening
      to.fair = true
    """
BUSY = """
import select, sys
from rich.text import Text
from riskctl.cli.terminal.keyboard import Prompt
from riskctl.cli.terminal.screen import Screen
from riskctl.cli.terminal.standard_input import open_keyboard

with open_keyboard(Screen(is_live=True)) as keyboard:
    print("busy", flush=True)
    select.select([sys.stdin], [], [])
    typed = keyboard.read(Prompt(Text("> "), masked=lambda text: "*" * len(text)))
print(f"It was {len(typed.text)} letters.")
"""


@pytest.mark.slow
def test_a_campaign_of_two_games(tmp_path):
    packet = write(tmp_path / "fair.rules", FAIR)
    with Terminal("--seed", 1, "--packets", packet, "--option", "points_to_win=1") as table:
        table.sees("Who plays game 1?")
        table.enters("Alice, Bob", "In which colours?")
        table.enters("green yel", "Alice>", "Kamchatka")
        table.types("cl\t")
        table.is_editing("Alice> claim")
        table.types("vene\t")
        table.is_editing("Alice> claim venezuela")
        table.enters("", "Alice claims Venezuela.", "Bob>")
        table.enters("claim brazil", "Alice>")
        table.enters("auto all", "Alice receives", "Alice>")
        table.enters("place vene max", "attack FROM TO")
        table.enters("correct brazil armies=2", "Alice>")
        table.enters("dice 6 6 6 1 1", "Alice>")
        table.enters("attack vene braz", "How many dice defend Brazil?", "Bob>")
        table.enters("", "Brazil loses 2", "How many armies move into Brazil?")
        assert re.search(r"\x1b\[[\d;]*48;5;\d+m 6 ", table.raw)
        told = table.enters("3", "scores 1 for a star", "A packet opens: The Fair", "press Enter")
        assert told.index("pays its host") < told.index("♪ ")
        table.enters("", "Alice wins the game.", "Standings", "rename LAND NAME", "Alice>")
        table.enters(f"rename brazil {PERSIAN}", f"renames Brazil to {PERSIAN}", "Play game 2?")

        table.enters("next game", "Who plays game 2?")
        table.enters("Bob, Carol, bot", "In which colours?", "Bob yellow")
        table.enters("", "Bob>", "♪")
        table.enters("claim سرزمین آف", f"Bob claims {PERSIAN}.", "Carol>")
        table.enters("finish", "Carol>")
        table.enters("seat bob bot", "Carol>")
        table.enters("seat carol bot", "Play game 3?")
        assert table.leaves() == 0

    campaign = Campaign.read(*kept_campaigns())
    assert [sorted(each.name for each in game.standings) for game in campaign.history] == [
        ["Alice", "Bob"],
        ["Bob", "Carol", "Ironside"],
    ]
    assert campaign.game.opened == ("fair",)
    assert campaign.game.world.by_id("territory", "brazil").name == PERSIAN


def test_the_picture_of_the_table_needs_nothing_from_outside():
    svg = picture().replace("&#160;", " ")
    assert all(text in svg for text in ("scores 1 for a star", "Madagascar", "fortify"))
    assert re.findall(r"https?://[^\"]*", svg) == ["http://www.w3.org/2000/svg"]


@pytest.mark.slow
def test_secrets_are_wiped_and_stay_out_of_the_history(tmp_path):
    play = Sittings(tmp_path / "ours.toml")
    play("packets sealed_bids", TWO, "auto all", "correct alice hand=[infantry_1, infantry_2]")
    with Terminal("--campaign", play.path) as table:
        table.sees("alice>")
        table.enters("hand", "Infantry 1", "Enter hides this")
        table.enters("", "alice>")
        table.types("bid 1")
        table.is_editing("alice> bid *")
        table.enters("", "bid (secret)", "bob>")
        table.is_editing("bob>")
        table.types(UP)
        table.is_editing("bob> hand")
        table.types(CTRL_C)
        assert table.leaves() == 0
    assert play.get("alice", "bid") == 1
    assert "Infantry 1" in table.private
    assert "nfantry" not in table.shared
    assert not re.search(r"bid \d\b(?!\.\.)", table.shared)


@pytest.mark.slow
def test_leaving_in_mid_question_loses_nothing_and_no_colour_is_obeyed():
    with Terminal("--players", "alice,bob", "--real-dice", NO_COLOR="1") as table:
        table.sees("alice>")
        for line in BORDER.replace("start", "given kamchatka armies=3\nstart").split("\n")[3:-1]:
            table.enters(line, f"> {line}")
        table.enters("blitz alaska kamchatka", "bob>")
        table.enters("print round", "round = 1", "bob>")
        table.enters("2", "Roll 3 dice")
        table.enters("6 5 1 4 5", "[6](5)  [5](4)  [1]", "Roll 3 dice")
        table.types(CTRL_C, "nothing is rolled", "bob>")
        assert table.leaves(CTRL_C) == 0
    assert not re.search(r"\x1b\[([\d;]*;)?([34][0-8]|9[0-7])[;m]", table.raw)

    with Terminal("--real-dice") as table:
        table.sees("alice, bob: game 1 in progress")
        table.sees("Resume?")
        table.enters("", "Roll 3 dice")
        table.types(CTRL_D, "nothing is rolled", "bob>")
        assert table.leaves() == 0
    assert "dice 6 5 1  4 5" in Campaign.read(*kept_campaigns()).transcript()


@pytest.mark.slow
def test_a_new_campaign_offers_the_boxes():
    with Terminal() as table:
        offered = table.sees("Which box?")
        table.enters("ana", "ana is not one of your choices.")
        table.enters("classic", "Who plays game 1?")
        table.enters("ana bo cy", "In which colours?")
        table.enters("", "ana>")
        assert table.leaves() == 0
    assert offered.index("legacy") < offered.index("classic")
    assert "rules shipped-classic" in Campaign.read(*kept_campaigns()).transcript()


@pytest.mark.slow
def test_a_blitz_rolls_on_by_itself_until_a_key_is_pressed(tmp_path):
    play = Sittings(tmp_path / "ours.toml")
    staging = BORDER.replace("start", "given alaska armies=40\ngiven kamchatka armies=30\nstart")
    play(staging, "open missiles", "dice" + " 6 6 5  1 1" * 15)
    with Terminal("--campaign", play.path) as table:
        table.sees("alice>")
        table.enters("blitz alaska kamchatka", "How many dice")
        table.enters("", "Anyone?")
        table.enters("", "Kamchatka loses 2", "Kamchatka loses 2")
        table.types("print 7")
        table.is_editing("print 7")
        stopped_at = len(table.raw)
        time.sleep(2)  # Longer than the pause at any question.
        table.enters("", "7 = 7")
        assert "loses" not in table.raw[stopped_at:]
        assert table.leaves() == 0


@pytest.mark.slow
def test_keys_that_come_between_two_prompts_wait_unseen():
    with Terminal(command=(sys.executable, "-c", BUSY)) as table:
        table.sees("busy")
        table.enters("bid 3", "It was 5 letters.")
    assert "bid" not in table.raw


@pytest.mark.slow
def test_closing_the_window_saves_the_whole_file(tmp_path):
    path = tmp_path / "ours.toml"
    with Terminal("--campaign", path, "--players", "ana,bo") as table:
        table.sees("ana>")
        table.enters("claim peru", "ana claims Peru", "bo>")
        table.child.ptyproc.fileobj.close()
        table.child.wait()
    assert not path.with_suffix(".toml.log").exists()
    assert "claim peru" in Campaign.read(path).transcript()
