"""The routes and statuses of the web table, and what keeps it safe."""

import json
import re
import stat
import sys
from types import SimpleNamespace

import pytest

from riskctl.cli.web import guard
from riskctl.cli.web.address import address_of
from riskctl.cli.web.replies import Refused
from riskctl.engine.campaign import Campaign, locations
from serving import InProcess, links_in
from support import ROOT, riskctl, write

AT_THE_BORDER = "given territory owner=bo armies=2\ngiven alaska owner=ana armies=6\nstart attack ana"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ours.toml"


@pytest.fixture
def table(path):
    with InProcess(path, players="ana bo", seed="1") as table:
        yield table


def test_a_move_is_saved_and_made_once(table, path):
    before = table["ana"].state
    assert (before["you"], before["mover"], before["over"]) == ("ana", "ana", False)
    statuses = [table["ana"].move("claim peru", revision=before["revision"]).status_code for _ in range(2)]
    assert statuses == [200, 409]
    assert list(Campaign.read(path).game.record.lines())[-1] == "claim peru"
    assert (table.watch.state["you"], table.watch.state["mover"]) == (None, "bo")


def test_what_is_refused_changes_nothing(table, tmp_path):
    secret = write(tmp_path / "diary.rules", "dear diary").as_posix()
    paths = (
        "rules",
        "map",
        "packets",
        "campaign add",
        "campaign replace",
        "campaign upgrade",
        "campaign source",
    )
    refused = [
        (table.watch, "claim peru", 403),
        *((table["ana"], line, 403) for line in ("dice 6", "ana: correct ana reserve=99", "undo")),
        (table["bo"], "ana: claim peru", 403),
        *((table.host, f'{words} "{secret}"', 403) for words in paths),
        (table.host, f'refuse campaign add "{secret}"', 403),
        (table["bo"], "claim peru", 422),
        *(
            (table["ana"], line, 422)
            for line in ("", "claim atlantis", 'claim "peru', "claim peru\nend", "\0")
        ),
        (table["ana"], "claim " + "a" * guard.BODY_BYTES, 413),
    ]
    before = table.host.state
    for link, line, status in refused:
        response = link.move(line, revision=before["revision"])
        assert (line, response.status_code) == (line, status)
        assert response.json()["message"]
        assert "dear" not in response.text
    for body in (b"", b"[]", b'{"line": "claim peru"}', b'{"line": 5, "revision": true}', b"\xff"):
        assert table.client.post(table["ana"].url + "move", content=body).status_code == 422
    assert table.host.state == before


def test_a_refusal_gives_the_rules_sentence(table):
    table["ana"].send("claim peru")
    assert table["bo"].move("claim peru").json()["message"] == "Peru is already taken."


def test_only_the_host_has_the_hosts_routes(table):
    for link in (table["ana"], table.watch):
        assert {link.get(route).status_code for route in ("links", "qr", "campaigns", "download")} == {403}
        routes = (
            "begin",
            "replace-link",
            "resume-campaign",
            "create-campaign",
            "upload",
            "rename",
            "archive",
        )
        assert {link.post(route, revision=0).status_code for route in routes} == {403}
        assert link.post("bot", player="bo", is_bot=True).status_code == 403
        assert link.post("decline", players=["ana", "bo"]).status_code == 403


def test_a_wrong_key_learns_nothing(table):
    wrong = table.host.url.replace(table.host.key, table.host.key[:-1] + "é")
    urls = [table.address.url, wrong, wrong + "state", wrong + "static/main.js", wrong + "nothing"]
    urls += [table.host.url + route for route in ("static/..%2Fapp.py", "static/app.py", "state/x")]
    assert len({(each.status_code, each.text) for each in map(table.client.get, urls)}) == 1
    assert {table.client.get(url).status_code for url in (wrong, wrong[:-1])} == {404}
    assert table.client.get(table.watch.url[:-1], follow_redirects=True).url == table.watch.url


def test_another_site_is_turned_away(table):
    ana = table["ana"]
    assert ana.get("state", headers={"Host": "example.org:8000"}).status_code == 403
    for origin in ("http://example.org", "null", "http://127.0.0.1:1"):
        assert ana.move("claim peru", headers={"Origin": origin}).status_code == 403
    assert ana.move("claim peru", headers={"Origin": table.address.url[:-1]}).status_code == 200
    headers = ana.get().headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "no-referrer"


def test_the_names_under_which_the_table_is_reached():
    proxied = address_of("127.0.0.1", ("127.0.0.1", 8000), "https://Game.example.org/night")
    assert proxied.link("KEY") == "https://game.example.org/night/t/KEY/"
    hosts = ("game.example.org", "localhost:9000", "[::1]:8000", "192.168.1.5:8000", "example.org", "[", "")
    assert [*map(proxied.is_own_host, hosts)] == [True, True, True, False, False, False, False]
    assert proxied.is_own_origin("https://game.example.org", "127.0.0.1:8000")
    at_home = address_of("192.168.1.5", ("192.168.1.5", 8000), None)
    assert [*map(at_home.is_own_host, hosts)] == [False, True, True, True, False, False, False]


def test_a_link_that_sends_too_much_is_slowed_and_others_are_not(table, monkeypatch):
    monkeypatch.setattr(guard, "REQUESTS_AT_ONCE", 3)
    monkeypatch.setattr(guard, "REQUESTS_A_SECOND", 0)
    assert [table.watch.get("state").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert table["ana"].get("state").status_code == 200
    monkeypatch.setitem(guard.STREAMS, "seat", 0)
    assert table["ana"].get("events").status_code == 429


@pytest.mark.slow
def test_links_outlast_a_restart_until_they_are_replaced(path):
    with InProcess(path, players="ana bo") as table:
        keys = [each.key for each in (table.host, table.watch, table["ana"], table["bo"])]
        leaked = table["bo"]
        table.host.post("replace-link", key=leaked.key)
        assert leaked.get("state").status_code == 404
        keys.append(table["bo"].key)
    with InProcess(None) as table:
        assert table.host.state["stage"] == "no_campaign"
        statuses = [table.client.get(table.address.link(key) + "state").status_code for key in keys]
        assert statuses == [200, 200, 200, 404, 200]
        assert table.client.get(table.address.link(keys[0]) + "state").json()["mover"] == "ana"
    shared = [
        riskctl("campaign", "export", path).out,
        *(each.read_text() for each in path.parent.glob("ours*")),
    ]
    assert [key for key in keys for text in shared if key in text] == []
    if sys.platform != "win32":
        assert {
            stat.S_IMODE(each.stat().st_mode) for each in (locations.data_folder() / "links").iterdir()
        } == {0o600}


@pytest.mark.slow
def test_the_host_creates_a_campaign_and_seats_two_games():
    seats = [
        {"name": "Mary Ann", "colour": "green", "is_bot": False},
        {"name": "", "colour": None, "is_bot": True},
    ]
    with InProcess(None) as table:
        host = table.host
        assert host.get("campaigns").json()["boxes"][0]["name"] == "legacy"
        assert (
            host.post("create-campaign", name="x", box=(ROOT / "rules/classic").as_posix()).status_code == 422
        )
        created = host.post("create-campaign", name="../ours", box="legacy", house_rules=["fog"])
        host = links_in(created, table.client)["host"]
        assert "2 to 5 players" in host.post("begin", seats=seats[:1], order="").json()["message"]
        state = host.post("begin", seats=seats, order="").json()
        assert (state["mover"], state["bots"]) == ("mary_ann", ["ironside"])
        assert [each["title"] for each in state["packets"]["open"]] == ["Fog of War"]
        assert [path.name for path in locations.kept_campaigns()] == ["ours.toml"]
        host.send("next winner none")
        assert [seat["is_bot"] for seat in host.state["lobby"]["seats"]] == [False, True]
        state = host.post("begin", seats=seats, order="rotate").json()
        assert (state["game"], state["players"][0]["id"], state["over"]) == (2, "ironside", False)


@pytest.mark.slow
def test_real_dice_are_asked_for(path):
    with InProcess(path, real_dice=True, players="ana bo") as table:
        table.host.send(AT_THE_BORDER)
        table["ana"].send("attack alaska kamchatka 1")
        assert table["bo"].move("defend 1").status_code == 202
        assert table["ana"].move("end").json()["message"] == "The dice must be rolled first."
        assert "cannot show 7" in table["ana"].post("roll", results=[7]).json()["dice"]["mistake"]
        assert table["ana"].post("roll", results=[6]).status_code == 202
        assert table.host.move("dice 5").json()["news"][-1]["data"] == {"red": [6], "blue": [5]}


def test_the_odds_are_exact(table):
    table.host.send(AT_THE_BORDER.replace("armies=2", "armies=1").replace("armies=6", "armies=2"))
    odds = table["ana"].get("odds", **{"from": "alaska"}).json()
    assert odds == pytest.approx(dict.fromkeys(["northwest_territory", "alberta", "kamchatka"], 15 / 36))


def test_a_player_can_take_the_set_up_back_from_the_bot(table):
    assert table["bo"].post("auto").json()["own"]["is_on_auto"]
    assert not table["bo"].post("stop-auto").json()["own"]["is_on_auto"]


def test_a_browser_is_told_of_a_wrong_link_in_plain_words(table):
    response = table.client.get(table.address.link("wrong"), headers={"Accept": "text/html"})
    assert (response.status_code, response.text) == (404, "There is no such link. Ask the host for yours.")


def test_a_packets_token_on_a_continent_is_shown(path, tmp_path):
    packet = write(
        tmp_path / "flags.rules", 'packet flags\n  opens at once\ncontinent has flags: number shown as "⚑"'
    )
    with InProcess(path, players="ana bo", packets=f'"{packet.as_posix()}"') as table:
        table.host.send("correct asia flags=2")
        signs = {each["name"]: each["signs"] for each in table.watch.state["board"]["groups"]}
        assert (signs["Asia"], signs["Europe"]) == ("⚑2", "")


def test_the_page_loads_nothing_from_elsewhere_and_writes_no_markup():
    for path in (ROOT / "cli/web/static").iterdir():
        text = path.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.findall(r"https?://|innerHTML|outerHTML|insertAdjacentHTML|eval\(", text), path.name


@pytest.mark.slow
def test_the_pages_of_the_menu(table):
    table.host.send('next winner ana\nana: rename peru "<b>پرو</b>"')
    assert "How to win" in [section["title"] for section in table.watch.get("rules").json()]
    story = table.watch.get("story").json()
    assert story["games"][0]["winners"] == ["ana"]
    assert "<b>پرو</b>" in str(table.watch.get("rules").json())
    everything = json.dumps([story, table.watch.get("history").json(), table.watch.state])
    assert "missiles" not in everything.lower()


def test_the_host_replaces_one_link_which_stops_at_once(table):
    before = links_in(table.host.get("links"), table.client)
    after = links_in(table.host.post("replace-link", key=before["bo"].key), table.client)
    assert [name for name in before if before[name].key != after[name].key] == ["bo"]
    assert (before["bo"].get("state").status_code, after["bo"].state["you"]) == (404, "bo")
    twice = links_in(table.host.post("replace-link", key=before["bo"].key), table.client)
    assert twice["bo"].key == after["bo"].key


def test_real_dice_hold_up_a_move_until_the_host_or_a_player_gives_them(path):
    with InProcess(path, real_dice=True, players="ana bo", packets="none") as table:
        table.host.send(AT_THE_BORDER + "\nattack alaska kamchatka 1")
        assert table["bo"].move("defend 1").status_code == table.host.move("dice 6").status_code == 202
        assert table["bo"].post("roll", results=[5]).json()["news"][-1]["data"] == {"red": [6], "blue": [5]}


def test_a_links_allowance_fills_up_by_150_a_second_to_600(monkeypatch):
    def taken(seconds):
        clock.monotonic = lambda: seconds
        for count in range(1_000):
            try:
                allowance.spend()
            except Refused:
                return count
        return None

    monkeypatch.setattr(guard, "time", clock := SimpleNamespace(monotonic=lambda: 0))
    allowance = guard.Allowance()
    assert [*map(taken, (0, 1, 3, 60))] == [600, 150, 300, 600]
