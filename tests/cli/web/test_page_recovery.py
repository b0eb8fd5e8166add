"""The page never sticks, and never says what is no longer true."""

import re
import socket
import socketserver
from contextlib import contextmanager, suppress
from threading import Thread

import pytest

from browsing import (
    PHONE,
    answer_dialogs,
    button,
    open_tab_of_menu,
    place,
    settle,
    tap,
    words_of,
)
from serving import InProcess

pytestmark = pytest.mark.slow

FRONT = "given territory owner=bo armies=6\ngiven peru owner=ana armies=9\nstart attack ana"


@pytest.fixture
def table(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets="none", seed="1") as served:
        yield served


@contextmanager
def buffering_proxy(port, held_back):
    """Gives its port. It holds back the last bytes of every stream of events."""

    class Handler(socketserver.BaseRequestHandler):
        is_stream = False

        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
                Thread(target=self.forward, args=[server], daemon=True).start()
                held = b""
                while data := server.recv(65536):
                    held += data
                    ready = max(len(held) - held_back * self.is_stream, 0)
                    self.request.sendall(held[:ready])
                    held = held[ready:]

        def forward(self, server):
            with suppress(OSError):
                while data := self.request.recv(65536):
                    self.is_stream = b"/events" in data
                    server.sendall(data)
                server.shutdown(socket.SHUT_RDWR)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        Thread(target=proxy.serve_forever).start()
        try:
            yield proxy.server_address[1]
        finally:
            proxy.shutdown()


def test_eight_tabs_of_one_browser_all_work(screens, table):
    first = screens.open(table["ana"].url)
    tabs = [first, *(screens.open_tab(first.context, table["bo"].url) for _ in range(7))]
    settle(tabs[-1], table)
    tap(first, place(first, "peru"))
    settle(tabs[-1], table)
    tap(tabs[-1], place(tabs[-1], "siam"))
    for tab in tabs:
        tab.locator(".log").get_by_text("bo claims Siam.").wait_for()


@pytest.mark.parametrize("held_back", [10**9, 100], ids=["all", "the end"])
def test_it_works_behind_a_proxy_that_buffers(screens, table, held_back):
    with buffering_proxy(table.port, held_back) as port:
        page = screens.open(table["ana"].url.replace(f":{table.port}/", f":{port}/"))
        for own, other in [("peru", "siam"), ("brazil", "india"), ("egypt", "china")]:
            tap(page, place(page, own))
            table["bo"].send(f"claim {other}")
            page.locator(".log").get_by_text(f"bo claims {other.title()}.").wait_for(timeout=10_000)
        page.close()


def test_a_hidden_tab_holds_no_stream_and_still_tells_the_turn(screens, table):
    page = screens.open(table["bo"].url)
    settle(page, table)
    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", {value: true});
        document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
    }""")
    page.wait_for_timeout(500)
    table["ana"].send("claim peru")
    page.wait_for_function("() => document.title.includes('Your turn')")
    assert not table.session.pages


def test_a_move_that_did_not_arrive_leaves_no_lasting_complaint(screens, table):
    page = screens.open(table["ana"].url)
    settle(page, table)
    page.route(re.compile("/(move|state)"), lambda route: route.abort())
    tap(page, place(page, "peru"))
    page.get_by_text("cannot be reached").wait_for()
    page.unroute_all()
    page.get_by_text("cannot be reached").wait_for(state="detached")
    tap(page, place(page, "peru"))
    assert table.watch.state["mover"] == "bo"


def test_a_player_who_returns_from_a_bot_is_told_what_happened_until_they_move(screens, table):
    page = screens.open(table["ana"].url)
    answer_dialogs(page, agrees=True)
    tap(page, place(page, "peru"))
    open_tab_of_menu(page, "Options")
    tap(page, button(page, "Let a bot play"))
    table["bo"].send("claim siam")
    table.watch.wait_until(lambda state: state["mover"] == "bo")
    open_tab_of_menu(page, "Options")
    tap(page, button(page, "Take the seat back"))
    assert re.findall(r"(\w+) claims", words_of(page.locator(".missed"))) == ["bo", "ana"]

    free = [id for id, each in table.watch.state["board"]["places"].items() if not each["owner"]]
    table["bo"].send(f"claim {free[0]}")
    settle(page, table)
    tap(page, place(page, free[1]))
    table["bo"].send(f"claim {free[2]}")
    settle(page, table)
    assert page.locator(".missed").count() == 0


def test_a_refusal_outlasts_the_change_that_came_with_it(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml") as table:
        page = screens.open(table.host.url)
        page.route("**/events*", lambda route: route.abort())  # So the change is seen only after the refusal.
        page.reload()
        page.get_by_label("Name of player 1").fill("Ana")
        tap(page, button(page, "Begin game 1"))
        settle(page, table)
        assert "2 to 5 players" in words_of(page.locator(".refusal"))


def test_between_games_a_refusal_shows_and_a_near_miss_goes_with_its_name(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", players="Ana Bo", packets="none") as table:
        table.host.send(FRONT + "\nnext winner none")
    with InProcess(tmp_path / "ours.toml") as table:
        page = screens.open(table.host.url)
        answer_dialogs(page, agrees=True)
        tap(page, button(page, "Undo"))
        assert page.locator(".refusal").is_visible()
        page.get_by_label("Name of player 1").fill("Cy")
        page.get_by_label("Name of player 2").fill("Anna")
        tap(page, button(page, "Begin game 2"))
        assert "Is Anna the Ana" in words_of(page.locator(".request"))
        page.get_by_label("Name of player 2").fill("Dara")
        assert page.locator(".request, .refusal").count() == 0
        assert table.watch.state["game"] == 1


def test_a_text_that_is_refused_can_be_typed_again(screens, tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", packets="new_realm") as table:
        table.host.send("given territory owner=bo armies=1\ngiven alaska kamchatka japan owner=ana")
        table.host.send("start attack bo\nresign")
        page = screens.open(table["ana"].url, PHONE)
        tap(page, button(page, "Found"))
        page.get_by_label("Name", exact=True).fill("Asia")
        tap(page, button(page, "Next"))
        page.get_by_text("That name is taken.").wait_for()
        page.get_by_label("Name", exact=True).press_sequentially("tic")
        for name in ("Next", "Alaska", "Kamchatka", "Japan", "Found"):
            tap(page, button(page.locator(".turn"), name))
        page.locator(".log").get_by_text("ana founds").wait_for(state="attached")


def test_only_house_rules_that_fit_are_offered_and_the_campaign_is_kept(screens):
    with InProcess(None) as table:
        page = screens.open(table.host.url)
        tap(page, page.get_by_text("House rules"))
        page.get_by_text("A New Realm").click()
        page.locator("[name=box][value=classic]").check()
        assert page.get_by_text("A New Realm").count() == 0
        page.locator("[name=rule]").first.check()
        page.get_by_label("Name of the campaign").fill("ours")
        button(page, "Create").click()
        button(page, "Begin game 1").wait_for()
    with InProcess(None, port=table.port):
        page.reload()
        button(page, "Begin game 1").wait_for()


def test_the_hosts_folded_link_is_copied_on_plain_http(screens, table):
    page = screens.open(table.host.url)
    page.evaluate("delete Navigator.prototype.clipboard")
    tap(page, button(page, "Invite"))
    tap(page, button(page, "Copy").last)
    tap(page, button(page, "Host"))
    page.get_by_label("Line").press("ControlOrMeta+v")
    assert page.get_by_label("Line").input_value() == table.host.url


def test_the_keyboard_stays_on_attack_and_escape_cancels(screens, table):
    table.host.send(FRONT + "\ndice 1 1 1  6 6  1 1 1  6 6")
    page = screens.open(table["ana"].url)
    for id in ("peru", "brazil"):
        tap(page, place(page, id))
    page.locator(".candidate [data-verb=attack]").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
        table.watch.wait_until(lambda state: state["question"])
        settle(page, table)
        table["bo"].send("defend")
        settle(page, table)
    assert table.watch.state["board"]["places"]["peru"]["strength"] == 5
    assert page.locator(":focus").inner_text() == "Attack"
    page.keyboard.press("Escape")
    assert page.locator(".picks").count() == 0


def test_persian_has_its_own_digits_and_keeps_its_direction(screens, table):
    table.host.send(FRONT.replace("attack", "reinforce") + '\ncorrect siam name="زمین 51"')
    ana, bo = (screens.open(table[name].url, locale="fa-IR") for name in ("ana", "bo"))
    tap(ana, place(ana, "peru"))
    assert ana.locator(".stepper input").input_value() == "۱"
    ana.locator(".stepper input").fill("۳")
    tap(ana, ana.locator(".turn .primary"))
    assert table.watch.state["board"]["places"]["peru"]["strength"] == 12
    tips = bo.locator(".land title").all_text_contents()
    assert "زمین ۵۱" in "".join(tips)
    assert not re.search("[0-9]", "".join(tips))

    table["ana"].send("end")
    table["ana"].post("ask-to-undo")
    assert "پایان" in bo.locator(".request p").first.inner_text()
    assert bo.locator(".request p").first.evaluate("text => getComputedStyle(text).direction") == "rtl"
