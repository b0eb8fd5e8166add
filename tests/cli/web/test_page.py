"""The page itself, in Chromium. These tests touch only what a player can touch."""

from random import Random

import pytest

from browsing import LAPTOP, PHONE, button, close_packets, settle, tap
from serving import InProcess, community_map
from support import write

pytestmark = pytest.mark.slow


def tap_at_random(page, table, random):
    """Taps what the turn's card offers until a move is made."""
    revision = table.watch.state["revision"]
    while table.watch.state["revision"] == revision:
        if (hidden := page.get_by_role("button", name="Show what only")).count():
            hidden.click()
            button(page, "Hide my secrets").wait_for()
        if (folded := page.locator(".controls details:not([open]) summary")).count():
            folded.click()
        offered = page.locator(".controls :is([data-verb], .chip):visible")
        offered.nth(random.randrange(offered.count())).click()
        settle(page, table)


def reinforce_and_attack(page, table):
    """Places all on one land, and attacks its weakest neighbour."""
    tap(page, page.get_by_text("pick from a list"))
    tap(page, page.locator(".controls .chip").first)
    armies = page.get_by_label("Armies", exact=True).and_(page.locator("input"))
    shown = None
    while shown != (shown := armies.input_value()):
        tap(page, page.locator(".label.selected .badge"))
    tap(page, button(page, "Place"))
    settle(page, table)
    if button(page, "Cancel").count():  # The land that was reinforced is picked already.
        tap(page, button(page, "Cancel"))
    tap(page, button(page, "Blitz"))
    tap(page, page.get_by_text("pick from a list"))
    tap(page, page.locator(".controls .chip").first)
    assert page.locator(".label.target").get_by_text("%").first.text_content().endswith("%")
    tap(page, page.locator(".label.target .badge").first)
    tap(page, button(page, "Blitz"))
    settle(page, table)


def test_a_campaign_of_two_games_by_taps_alone(screens, tmp_path):
    flags = {"seed": "1", "option": "round_limit=1", "packets": "vote"}
    with InProcess(tmp_path / "ours.toml", **flags) as table:
        host = screens.open(table.host.url)
        for number, name in enumerate(["Ana", "Bo", "<i>Cy"], 1):
            host.get_by_label(f"Name of player {number}").fill(name)
            if number < 3:
                button(host, "Add a person").click()
        button(host, "Begin game 1").click()
        host.locator(".link > input").nth(2).wait_for(state="attached")
        assert host.locator(".link img").first.evaluate("img => img.decode().then(() => img.naturalWidth)")
        links = [each.input_value() for each in host.locator(".link > input").all()[:3]]
        host.close()
        pages = [
            screens.open(link, device) for link, device in zip(links, (PHONE, LAPTOP, LAPTOP), strict=True)
        ]
        pages = dict(zip(table.session.table.people(), pages, strict=True))

        for page in pages.values():
            for name in ("Menu", "Options"):
                tap(page, button(page, name))
            page.get_by_label("Pace of the bots").select_option(label="At once")
            tap(page, button(page, "Close"))

        for game in (1, 2):
            for page in pages.values():
                settle(page, table)
                close_packets(page)
            first = pages["ana" if game == 1 else "bo"]  # The order is rotated.
            tap(first, first.get_by_text("pick from a list"))
            assert [page for page in pages.values() if "Your turn" in page.title()] == [first]
            tap(first, button(first, "Siam"))
            if game == 1:  # A finger may slip, so a phone asks again.
                tap(first, button(first, "Claim"))
            for page in pages.values():
                settle(page, table)
                tap(page, button(page, "Set up for me"))
            table.watch.wait_until(lambda state: state["round"])
            play_to_the_end(pages, table)
            if game == 1:
                host = screens.open(table.host.url)
                settle(host, table)
                close_packets(host)
                button(host, "Begin game 2").click()
                table.watch.wait_until(lambda state: state["game"] == 2)
                host.close()

        assert [each["title"] for each in table.watch.state["packets"]["open"]] == ["The Vote", "The Sword"]
        for page in pages.values():
            settle(page, table)
            assert page.locator("[data-place=peru]").get_attribute("aria-label").startswith("پارس")
            assert page.locator(".players").inner_text().count("<i>Cy") == 1
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def play_to_the_end(pages, table):
    while not (state := table.watch.state)["over"]:
        page = pages[state["question"]["players"][-1] if state["question"] else state["mover"]]
        settle(page, table)
        close_packets(page)
        if state["question"]:
            tap(page, button(page, "Sword").or_(page.get_by_role("button", name="Always")).first)
            tap(page, button(page, "Vote")) if button(page, "Vote").count() else None
        elif state["phase"] == "Reinforce":
            reinforce_and_attack(page, table)
        elif state["phase"] == "Attack":
            tap(page, button(page, "Cancel")) if button(page, "Cancel").count() else None
            tap(page, button(page, "End"))
        elif state["game"] == 1:
            tap(page, button(page, "Rename"))
            tap(page, page.get_by_text("pick from a list"))
            tap(page, button(page, "Peru"))
            page.get_by_label("Name", exact=True).fill("Brazil")
            tap(page, button(page, "Rename"))
            page.get_by_text("Another territory is already called Brazil.").wait_for()
            settle(page, table)
            page.get_by_label("Name", exact=True).fill("پارس")
            tap(page, button(page, "Rename"))
        else:
            tap(page, button(page, "Pass"))
        table.watch.wait_until(lambda now, before=state: now["revision"] > before["revision"])


def test_tic_tac_toe_by_keyboard_round_one_screen(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", rules="tic_tac_toe", players="ana bo") as table:
        page = screens.open(table.host.url)
        settle(page, table)
        while not page.evaluate("document.activeElement.dataset.place"):
            page.keyboard.press("Tab")
        for keys in ([], ["Right"], ["Down", "Left"], ["Right"], ["Down", "Left"]):
            for key in keys:
                page.keyboard.press(f"Arrow{key}")
            revision = table.watch.state["revision"]
            page.keyboard.press("Enter")
            table.watch.wait_until(lambda state, before=revision: state["revision"] > before)
            settle(page, table)
        page.get_by_role("heading", name="ana wins the game.").wait_for()


ODD_MOVES = """
packet odd_moves
  opens at once

action burn(fuel in subsets(actor.hand, 2 .. 3), loudly: flag, motto: text, times in [2, 4, 8]) in reinforce
  discard(actor, fuel)
  say "{actor} burns {count(fuel)} cards {times} times: {motto}"
"""


def test_a_packets_new_move_and_secrets_on_a_shared_screen(screens, tmp_path):
    packet = write(tmp_path / "odd_moves.rules", ODD_MOVES).as_posix()
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets=f'"{packet}"') as table:
        table.host.send(
            """given territory owner=bo armies=1
            given peru owner=ana
            given ana hand=[ural, siam, japan] mission=warpath
            start reinforce ana"""
        )
        page = screens.open(table.host.url, PHONE)
        page.get_by_text("Show your secrets to choose:").wait_for()
        assert "Warpath" not in page.content()
        assert "Ural" not in page.locator(".panel").text_content()
        page.get_by_role("button", name="Show what only").tap()
        tap(page, button(page, "Burn"))
        for card in ("Ural", "Japan"):
            tap(page, page.locator(".secrets").get_by_role("button", name=card))
        for name in ("Next", "Yes"):
            tap(page, button(page, name))
        page.get_by_label("Motto").fill('<b>"Onward" \\ #1')
        for name in ("Next", "Fewer", "Burn"):
            tap(page, button(page, name))
        page.locator(".log").get_by_text('ana burns 2 cards 4 times: <b>"Onward" \\ #1').wait_for()


def test_classic_on_a_community_map(screens, tmp_path):
    flags = {"rules": "classic", "map": str(community_map(tmp_path)), "seed": "1"}
    with InProcess(tmp_path / "ours.toml", players="ana bo cy", **flags) as table:
        table.host.send("autoplay 15")
        page, random = screens.open(table.host.url), Random(1)
        settle(page, table)
        for _ in range(15):
            tap_at_random(page, table, random)
        assert table.watch.state["round"]


def test_a_founded_continent_is_named_where_the_map_is_crowded(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets="new_realm") as table:
        table.host.send("""
            given territory owner=bo armies=1
            given alaska kamchatka japan owner=ana
            start attack bo
            resign
            found Pacifica [japan, kamchatka, alaska]
        """)
        page = screens.open(table.watch.url)
        settle(page, table)
        page.locator(".captions").get_by_text("Pacifica +2").wait_for()
        assert page.locator(".captions text").count() == 7


def test_a_page_outlasts_a_restart_and_tells_what_was_missed(screens, tmp_path):
    path = tmp_path / "ours.toml"
    with InProcess(path, players="ana bo") as table:
        table["ana"].send("claim peru")
        page = screens.open(table["ana"].url, PHONE)
        settle(page, table)
    page.get_by_text("cannot be reached").wait_for()
    with InProcess(path) as elsewhere:
        elsewhere["bo"].send("claim siam")
    with InProcess(path, port=table.port) as table:
        page.locator(".missed").get_by_text("bo claims Siam.").wait_for()
        button(page, "Menu").tap()
        for tab, words in [
            ("History", "ana claims Peru."),
            ("Packets", "Open when"),
            ("Rules", "How to win"),
        ]:
            page.locator("nav").get_by_role("button", name=tab).tap()
            page.locator(".sheet").get_by_text(words).first.wait_for()
        table.host.post("replace-link", key=table["ana"].key)
        page.get_by_text("This link no longer works.").wait_for()


def test_one_person_against_a_bot_on_the_hosts_page(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", real_dice=True, players="Ana", bots=1, packets="none") as table:
        table.host.send(
            "given territory owner=ironside armies=1\ngiven peru owner=ana armies=2\nstart attack ana"
        )
        page = screens.open(table.host.url)
        for name in ("Menu", "Host"):
            button(page, name).click()
        page.get_by_label("Place", exact=True).select_option(label="Peru")
        page.locator("form").get_by_label("Armies").fill("9")
        for name in ("Correct", "Close"):
            tap(page, button(page, name))
        tap(page, page.locator("[data-place=peru][aria-label$='9'] .badge"))
        tap(page, page.locator("[data-place=brazil].target .badge"))
        tap(page, page.locator(".candidate [data-verb=attack]"))
        for number in (1, 2, 3):
            page.get_by_label(f"Die {number}").fill("6")
        button(page, "Done").click()
        page.get_by_label("Die 3").wait_for(state="detached")
        page.get_by_label("Die 1").fill("2")
        for name in ("Done", "Occupy", "Hint"):
            settle(page, table)
            tap(page, button(page, name))
        button(page, "Do that").wait_for()
        page.on("dialog", lambda dialog: dialog.accept())
        tap(page, button(page, "Undo"))
        page.locator(".log .undone").get_by_text("captures Brazil").wait_for()

        table.host.send("next winner none")
        page.get_by_label("Name of player 1").fill("Anna")
        button(page, "Move up").last.click()
        for name in ("Begin game 2", "Yes"):
            tap(page, button(page, name))
        page.get_by_text("Your turn").wait_for()
        assert [player["id"] for player in table.watch.state["players"]] == ["ironside", "ana"]


def test_a_blitz_runs_on_for_a_player_who_keeps_the_default(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets="none") as table:
        table.host.send("given territory owner=bo armies=6\ngiven peru owner=ana armies=9\nstart attack ana")
        table.host.send("dice 6 6 6  1 1  6 6 6  1 1  6 6 6  1 1")
        table["ana"].send("blitz peru brazil")
        page = screens.open(table["bo"].url, PHONE)
        button(page, "Defend 2").tap()
        page.get_by_text("How many armies move into Brazil?").wait_for()


def test_one_tap_declines_for_everyone_round_one_screen(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo cy") as table:
        table.host.send(
            """given territory owner=bo armies=6
            given peru owner=ana armies=9
            given siam owner=cy
            start attack ana
            open missiles
            dice 6 6 6  1 1  6 6 6  1 1  6 6 6  1 1
            blitz peru brazil"""
        )
        page = screens.open(table.host.url)
        settle(page, table)
        close_packets(page)
        tap(page, button(page, "Defend 2"))
        tap(page, page.get_by_role("button", name="for everyone here"))
        page.get_by_text("How many armies move into Brazil?").wait_for()


def test_armies_that_were_counted_by_taps_are_placed_by_a_tap_elsewhere(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets="none") as table:
        table.host.send("given territory owner=bo armies=1\ngiven peru, siam owner=ana\nstart reinforce ana")
        page = screens.open(table["ana"].url)
        for place in ("peru", "peru", "siam"):
            tap(page, page.locator(f"[data-place={place}] .badge"))
        page.locator("[data-place=siam].selected").wait_for()
        tap(page, button(page, "Place"))
        places = table.watch.wait_until(lambda state: state["phase"] == "Attack")["board"]["places"]
        assert (places["peru"]["strength"], places["siam"]["strength"]) == (3, 2)


def test_the_winner_sees_it_on_a_phone_beside_the_reward(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets="none") as table:
        table.host.send(
            "given territory owner=bo armies=1\ngiven peru owner=ana\nstart attack ana\ncorrect ana points=30"
        )
        page = screens.open(table["ana"].url, PHONE)
        settle(page, table)
        box = page.locator(".turn").get_by_text("ana wins the game.").bounding_box()
        assert box["y"] + box["height"] < PHONE["viewport"]["height"]
        page.locator(".turn").get_by_text("Found a city").wait_for()


def test_a_story_that_a_game_begins_with_is_shown_once_and_in_order(screens, tmp_path):
    lines = [f"Chapter {number} of the tale is a long one, and it is told with care." for number in range(4)]
    says = "".join(f'\n  say "{line}"' for line in lines)
    packet = write(tmp_path / "tale.rules", f"packet tale\n  opens at once\non game_start{says}")
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets=f'"{packet.as_posix()}"') as table:
        page = screens.open(table["bo"].url, PHONE, is_new=True)
        settle(page, table)
        assert page.locator("dialog.occasion .story").all_inner_texts() == lines
        close_packets(page)
        page.reload()
        settle(page, table)
        assert page.locator("dialog.occasion").count() == 0
