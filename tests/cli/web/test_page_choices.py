"""The page does only what the player chose, loses nothing of it, and shows no secret to the room."""

import pytest

from browsing import (
    PHONE,
    answer_dialogs,
    button,
    close_packets,
    open_tab_of_menu,
    place,
    settle,
    tap,
    words_of,
)
from riskctl.engine.campaign import Campaign
from serving import InProcess
from support import write

pytestmark = pytest.mark.slow

FRONT = "given territory owner=bo armies=6\ngiven peru owner=ana armies=9\n"
ODD_MOVES = """
packet odd_moves
  opens at once

action raze(land in held(actor)) in reinforce, attack
  land.armies = 1

action collect in attack
  ask actor "How much do you give?"
    default answer donate(amount in 0 .. 9 = 0): say "{actor} gives {amount}."
"""


def table_with(folder, rules="", **flags):
    packets = f'"{write(folder / "odd.rules", rules).as_posix()}"' if rules else "none"
    return InProcess(folder / "ours.toml", **{"players": "ana bo", "packets": packets, "seed": "1", **flags})


def strength(table, id):
    return table.watch.state["board"]["places"][id]["strength"]


def test_a_second_correction_keeps_the_first(screens, tmp_path):
    with table_with(tmp_path) as table:
        table.host.send(FRONT + "given siam owner=ana\nstart attack ana")
        page = screens.open(table.host.url)
        open_tab_of_menu(page, "Host")
        page.get_by_label("Place", exact=True).select_option(label="Peru")
        page.locator("form").get_by_label("Armies").fill("4")
        tap(page, button(page, "Correct"))
        for name in ("Siam", "Peru"):
            page.get_by_label("Place", exact=True).select_option(label=name)
        page.get_by_label("Owner").select_option(label="bo")
        tap(page, button(page, "Correct"))
        assert table.watch.state["board"]["places"]["peru"] == {"owner": "bo", "strength": 4}

        page.locator(".sheet .note").wait_for()
        table["ana"].send("end")
        page.locator(".sheet .note").wait_for(state="detached")


def test_a_name_with_a_direction_mark_keeps_its_seat(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", packets="none") as table:
        page = screens.open(table.host.url)
        page.get_by_label("Name of player 1").fill("\u200fAli")
        for name in ("Add a bot", "Begin game 1"):
            tap(page, button(page, name))
        page.get_by_text("Your turn").wait_for()
    page.get_by_text("cannot be reached").wait_for()
    with InProcess(tmp_path / "ours.toml", port=table.port) as table:
        page.get_by_text("cannot be reached").wait_for(state="detached")
        tap(page, place(page, "peru"))
        assert table.watch.state["board"]["places"]["peru"]["owner"] == "ali"


def test_typing_focus_and_folds_outlast_a_change(screens, tmp_path):
    with table_with(tmp_path) as table:
        page = screens.open(table.host.url)
        open_tab_of_menu(page, "Host")
        page.get_by_label("Line").fill("correct")
        table["ana"].send("claim peru")
        settle(page, table)
        page.keyboard.type(" peru")
        assert page.get_by_label("Line").input_value() == "correct peru"

        seat = screens.open(table["bo"].url)
        tap(seat, seat.get_by_text("pick from a list"))
        table.host.send("correct ana reserve=9")
        settle(seat, table)
        assert button(seat, "Siam").is_visible()


def test_always_stores_the_number_that_is_dialled(screens, tmp_path):
    with table_with(tmp_path, ODD_MOVES) as table:
        table.host.send(FRONT + "start attack ana\ncollect")
        page = screens.open(table["ana"].url, PHONE)
        for name in ("More", "More"):
            tap(page, button(page, name))
        tap(page, page.get_by_role("button", name="Always"))
        page.locator(".log").get_by_text("ana gives 2.").wait_for()
        assert table["ana"].state["own"]["standing"] == ["donate 2"]


def test_a_touch_on_the_map_stops_the_countdown(screens, tmp_path):
    with table_with(tmp_path, packets="missiles") as table:
        table.host.send(FRONT + "start attack ana\nopen missiles\ncorrect ana missiles=0")
        table.host.send("dice 6 6 6  1 1  6 6 6  1 1  6 6 6  1 1")
        page = screens.open(table["bo"].url, PHONE)
        settle(page, table)
        close_packets(page)
        table["bo"].post("always", line="defend")
        table["ana"].send("blitz peru brazil")
        tap(page, button(page, "Hold"))
        page.locator(".countdown").wait_for()
        page.locator(".canvas").tap()
        page.locator(".countdown").wait_for(state="detached")
        page.wait_for_timeout(4000)
        assert (strength(table, "brazil"), table.watch.state["question"]["players"]) == (4, ["bo"])


def test_taps_count_armies_and_never_make_a_destructive_move(screens, tmp_path):
    with table_with(tmp_path, ODD_MOVES) as table:
        table.host.send(FRONT + "start reinforce ana")
        page = screens.open(table["ana"].url)
        for _ in range(3):
            tap(page, place(page, "peru"))
        assert page.locator(".stepper input").input_value() == "3"
        assert page.locator(".turn .primary").all_inner_texts() == ["Place"]
        tap(page, button(page, "Place"))
        settle(page, table)

        table.host.send("correct venezuela brazil argentina owner=ana")
        settle(page, table)
        for selected in (1, 0, 1):
            tap(page, place(page, "peru"))
            assert page.locator("[data-place=peru].selected").count() == selected
        assert strength(table, "peru") == 12
        tap(page, button(page, "Raze"))
        assert strength(table, "peru") == 1


def test_spending_a_legacy_point_is_not_the_primary_button(screens, tmp_path):
    with table_with(tmp_path) as table:
        table.host.send("correct ana legacy_points=3\nautoplay 42")
        page = screens.open(table["ana"].url, PHONE)
        button(page, "Recruit").wait_for()
        assert page.locator(".turn .primary").count() == 0


def test_a_double_click_takes_back_one_move(screens, tmp_path):
    with table_with(tmp_path, players="ana", bots=1) as table:
        table.host.send("given territory owner=ironside armies=1\ngiven peru owner=ana\nstart reinforce ana")
        table["ana"].send("place peru\nplace peru")
        page = screens.open(table.host.url)
        asked = answer_dialogs(page, agrees=False)
        settle(page, table)
        button(page, "Undo").hover()
        for clicks in (1, 2):  # A slow double click: the page has been drawn again in between.
            page.mouse.down(click_count=clicks)
            page.mouse.up(click_count=clicks)
            settle(page, table)
        assert (strength(table, "peru"), asked) == (2, [])

        table.host.send("correct ana points=30")
        settle(page, table)
        page.wait_for_timeout(500)
        tap(page, button(page, "Undo"))
        assert "The game has ended." in asked[0]
        assert table.watch.state["is_decided"]


def test_an_undo_past_dice_is_confirmed(screens, tmp_path):
    with table_with(tmp_path, players="ana", bots=1) as table:
        table.host.send(FRONT.replace("=bo", "=ironside") + "start attack ana")
        table["ana"].send("attack peru brazil")
        table.watch.wait_until(lambda state: not state["question"])
        page = screens.open(table["ana"].url, PHONE)
        asked = answer_dialogs(page, agrees=True)
        tap(page, button(page, "Undo"))
        assert asked == ["Take back your last move?\nDice or cards have been seen since."]
        assert (strength(table, "peru"), strength(table, "brazil")) == (9, 6)


def test_giving_up_on_a_shared_screen_names_the_player(screens, tmp_path):
    with table_with(tmp_path, players="ana bo cy") as table:
        table.host.send(FRONT + "given siam owner=cy\nstart attack ana")
        page = screens.open(table.host.url)
        asked = answer_dialogs(page, agrees=True)
        open_tab_of_menu(page, "Options")
        tap(page, button(page.locator(".rows > li", has=page.get_by_text("bo", exact=True)), "Resign"))
        assert asked[0].startswith("bo leaves this game")
        table["ana"].send("end")
        assert [each["is_playing"] for each in table.watch.state["players"]] == [True, False, True]


def test_a_shared_screen_is_the_same_with_a_set_and_without(screens, tmp_path):
    seen = []
    for number in (0, 1):
        with table_with(tmp_path / f"{number}") as table:
            cards = {}
            for card in table.game.world.every("card"):
                cards.setdefault(table.game.world.get(card, "symbol"), []).append(card.id)
            one, other, *_ = cards.values()
            hand = ", ".join([*one[:2], other[0] if number else one[2]])
            table.host.send(FRONT + f"given ana hand=[{hand}]\nstart reinforce ana")
            page = screens.open(table.host.url)
            tap(page, button(page, "Hint"))
            seen.append(words_of(page.locator(".panel")))
            tap(page, page.get_by_role("button", name="Show what only"))
            button(page, "Do that").wait_for()
            assert button(page, "Trade").count() == 1 - number
    assert seen[0] == seen[1]
    assert "Show your secrets to choose: Trade." in seen[0]


def test_a_secret_prompt_is_only_on_the_page_of_whoever_is_asked(screens, tmp_path):
    rules = ODD_MOVES.replace('"How much do you give?"', '"How much for {actor.mission}?"')
    with table_with(tmp_path, rules) as table:
        table.host.send(FRONT + "given ana mission=warpath\nstart attack ana\ncollect")
        shown = []
        for link in (table["ana"], table["bo"], table.watch, table.host):
            page = screens.open(link.url)
            settle(page, table)
            shown.append("Warpath" in page.locator(".turn").inner_text())
        assert shown == [True, False, False, False]


def test_an_undo_request_says_what_it_wipes_and_takes_two_answers_at_once(screens, tmp_path):
    with table_with(tmp_path, players="ana bo cy") as table:
        table.host.send(FRONT + "given siam owner=cy\nstart attack ana\ndice 1 1 1 6 6")
        table.host.send("attack peru brazil\ndefend")
        ana, *others = (screens.open(table[name].url, PHONE) for name in ("ana", "bo", "cy"))
        answer_dialogs(ana, agrees=True)
        tap(ana, button(ana, "Undo"))
        button(ana, "Withdraw").wait_for()
        for page in others:
            assert "Dice or cards have been seen since." in words_of(page.locator(".request"))
        agree = button(others[1], "Agree").element_handle()
        others[1].route(
            "**/answer-undo*", lambda route: (tap(others[0], button(others[0], "Agree")), route.continue_())
        )
        agree.tap()
        ana.locator(".log .undone").first.wait_for()
        assert strength(table, "peru") == 9

        table["ana"].send("end")
        table["bo"].send("place siberia")
        settle(ana, table)
        ana.wait_for_timeout(500)
        tap(ana, button(ana, "Undo"))
        assert "That also takes back the moves of bo." in words_of(others[0].locator(".request"))


def test_each_bot_gets_a_level_of_its_own(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", bots=2, packets="none") as table:
        page = screens.open(table.host.url, PHONE)
        page.get_by_label("Name of player 1").fill("Ana")
        page.get_by_label("Level of player 2").select_option(label="Easy bot")
        tap(page, button(page, "Begin game 1"))
        page.get_by_text("Your turn").wait_for()
    levels = Campaign.read(tmp_path / "ours.toml").notes["seats"]["levels"]
    assert levels == {"ironside": "easy", "tinpot": "hard"}
