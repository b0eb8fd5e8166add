"""The page tells players what the rules are, what a move will do, and how a game ended."""

import pytest

from browsing import PHONE, TELEVISION, button, open_tab_of_menu, place, settle, tap, words_of
from serving import InProcess

pytestmark = pytest.mark.slow

BOARD = """
players alice bob
given territory owner=bob armies=1
given peru owner=alice armies=9
given alice legacy_points=3 mission=warpath
given venezuela city=true
"""


def is_in_sight(page, locator):
    box = locator.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def test_a_move_shows_its_price_and_anything_explains_itself(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", option="quick_start=true") as table:
        table.host.send("players alice bob\ncorrect alice legacy_points=3 mission=warpath")
        table.host.send("correct venezuela city=true owner=bob")
        page = screens.open(table["alice"].url, PHONE, is_new=True)
        settle(page, table)
        assert "The first to 30 points wins" in words_of(page.locator("dialog.occasion"))
        tap(page, button(page, "Play on"))
        assert "of 30" in words_of(page.locator(".player").first)
        assert words_of(page.locator(".preview")) == "legacy points −1, reserve +2"
        for target, text in (
            (page.locator(".turn .term", has_text="Legacy Points"), "The second gets 2"),
            (page.locator(".secret .term", has_text="Mission"), "It scores 5 points"),
            (place(page, "venezuela"), "Its holder gets 1 army more"),
        ):
            tap(page, target)
            assert text in words_of(page.locator(".explained"))
            tap(page, button(page, "Close"))
        tap(page, button(page, "Hint"))
        assert "A bot would choose" in words_of(page.locator(".turn .note"))
        open_tab_of_menu(page, "Rules")
        assert "Knocking a player out" in words_of(page.locator(".sheet-page"))
        assert page.locator(":is(.turn, .sheet-page) code").count() == 0


def test_a_turn_with_a_capture_takes_six_taps(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", seed="1") as table:
        table.host.send(BOARD + "start reinforce alice")
        table["bob"].post("always", line="defend")
        page = screens.open(table["alice"].url, PHONE)
        taps = place(page, "peru"), page.get_by_role("button", name="All"), place(page, "argentina")
        for target in (*taps, *(button(page, name) for name in ("Blitz", "Occupy", "End"))):
            settle(page, table)
            tap(page, target)
        state = table.watch.wait_until(lambda state: state["mover"] == "bob")
        assert state["board"]["places"]["argentina"]["owner"] == "alice"


def test_the_end_is_on_the_first_screen_and_the_next_game_tells_what_is_new(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", packets="missiles", option="points_to_win=2") as table:
        table.host.send(BOARD + "given brazil argentina owner=alice armies=1\nstart attack alice")
        table.host.send("dice 6 6 6 1\nattack peru venezuela\noccupy 3\ncity japan")
        for link, device in ((table["bob"], PHONE), (table.host, PHONE), (table.watch, TELEVISION)):
            page = screens.open(link.url, device)
            settle(page, table)
            assert "Missiles: You have one" in words_of(page.locator("dialog.occasion"))
            tap(page, button(page, "Play on"))
            card = page.locator(".standings")
            assert is_in_sight(page, card)
            for text in ("alice wins", "2 for a continent", "Japan: ⌂ city", "legacy points +2", "ext game"):
                assert text in words_of(card)
            assert card.locator("polyline:not(.goal)").count() == 2
        table.host.send("next game")
        page = screens.open(table["bob"].url, PHONE, is_new=True)
        settle(page, table)
        news = words_of(page.locator("dialog.occasion"))
        assert "alice chose City (Japan)." in news
        assert "Missiles: You have one" in news


def test_a_question_about_a_roll_shows_dice(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", packets="second_chance") as table:
        table.host.send(BOARD + "start attack alice\ndice 6 5 2 3\nattack peru brazil\ndefend 1")
        page = screens.open(table["alice"].url, PHONE)
        settle(page, table)
        assert [each.get_attribute("aria-label") for each in page.locator(".prompt .die").all()] == [*"6523"]


def test_with_a_standing_answer_a_further_capture_takes_two_taps(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", packets="none") as table:
        table.host.send(BOARD + "given peru armies=9\ngiven argentina brazil armies=1\nstart attack alice")
        table.host.send("dice 6 6 6 1  6 6 6 1")
        page = screens.open(table["alice"].url, PHONE)
        first = place(page, "peru"), place(page, "argentina"), button(page, "Blitz")
        always = page.get_by_role("button", name="Always")
        for target in (*first, always, place(page, "brazil"), button(page, "Blitz")):
            settle(page, table)
            tap(page, target)
        settle(page, table)
        assert table.watch.state["board"]["places"]["brazil"] == {"owner": "alice", "strength": 7}


COUNT_TONES = """() => {
  window.tones = 0;
  Object.assign(OscillatorNode.prototype, { start: () => window.tones++, stop: () => {} });
}"""


def test_dice_make_a_sound_unless_it_is_turned_off(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", packets="none") as table:
        table.host.send(BOARD + "given peru armies=9\nstart attack alice")
        page = screens.open(table.watch.url, PHONE)
        page.evaluate(COUNT_TONES)
        open_tab_of_menu(page, "Options")
        for choice in ("On", "Off"):
            page.get_by_label("Sound").select_option(label=choice)
            table.host.send("dice 1 1 1 6\nattack peru argentina\ndefend 1")
            settle(page, table)
            assert page.evaluate("tones") == 3


def test_the_end_is_still_shown_after_a_restart(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", packets="none") as table:
        table.host.send(BOARD + "start attack alice\nnext winner alice\ncity japan")
    with InProcess(tmp_path / "ours.toml") as table:
        page = screens.open(table["bob"].url, PHONE)
        settle(page, table)
        assert "won by alice" in words_of(page.locator(".standings"))
