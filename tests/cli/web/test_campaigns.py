"""One server for every campaign: loading and dropping, faults, and what hosts and the owner may do."""

import json
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from riskctl.cli.web import guard, links
from riskctl.engine.campaign import Campaign, locations
from riskctl.engine.table.table import Table
from serving import InProcess, Link, Served, eventually, links_in
from support import riskctl

SEATS = [{"name": "cy"}, {"name": "dee"}, {"name": "eli"}]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ours.toml"


@pytest.fixture
def table(path):
    with InProcess(path, players="ana bo") as table:
        yield table


def another(table, name="theirs", box="legacy"):
    """The links of a new campaign, with its first game begun."""
    host = links_in(table.owner.post("create-campaign", name=name, box=box), table.client)["host"]
    host.post("begin", seats=SEATS).raise_for_status()
    return links_in(host.get("links"), table.client)


def test_campaigns_run_side_by_side_and_no_link_learns_of_another(table):
    watching_early = Link(table.address.link(table.directory.owners.links.key(links.WATCH)), table.client)
    theirs = another(table)
    theirs["cy"].send("claim siam")
    table["ana"].send("claim peru")
    assert (table.watch.state["mover"], watching_early.state["mover"]) == ("bo", "dee")
    assert {each["file"] for each in table.owner.get("campaigns").json()["campaigns"]} == {"ours", "theirs"}

    host, id = theirs["host"], locations.id_of(table.session.path)
    assert host.get("campaigns").status_code == host.post("resume-campaign", id=id).status_code == 403
    assert host.post("create-campaign", name="x", box="legacy").status_code == 403
    assert host.get("qr", key=table["ana"].key).status_code == 404
    host.post("replace-link", key=table["ana"].key)
    told = "".join(host.get(route).text for route in ("state", "links", "history", "story"))
    ours = ['"ana"', '"ours', table.host.key, table.owner.key, table["ana"].key]
    assert [each for each in ours if each in told] == []
    assert table["ana"].state["you"] == "ana"


def test_an_idle_campaign_is_dropped_and_others_can_use_it_meanwhile(table, path, monkeypatch):
    table["ana"].send("claim peru")
    game = weakref.ref(table.game)
    monkeypatch.setattr("riskctl.cli.web.session.IDLE_SECONDS", 0)
    eventually(lambda: game() is None)
    assert riskctl("campaign", "rename", path, "bo", "Bo").status == 0
    with Campaign.open(path):
        refused = table["bo"].get("state")
        assert (refused.status_code, "in use" in refused.text, "ours" in refused.text) == (503, True, False)
        assert table["bo"].get("preview", line="claim siam").status_code == 503
    with table["bo"].events() as states:
        assert next(states)["players"][1]["name"] == "Bo"
        time.sleep(0.3)
        assert table.session.is_loaded


def test_a_campaign_that_cannot_be_saved_stops_no_other_and_comes_back(table):
    theirs, disk = another(table), table.session.table.campaign.disk
    disk.log.unlink(missing_ok=True)
    disk.log.mkdir()
    assert table["ana"].move("claim peru").status_code == 503
    theirs["cy"].send("claim siam")
    disk.log.rmdir()
    assert table["ana"].state["you"] == "ana"


def test_a_slow_or_faulty_campaign_stops_no_other(table, monkeypatch, caplog):
    theirs, is_stuck, may_fail, play = another(table), Event(), Event(), Table.play

    def stuck_for_ana(self, id, *rest):
        if id != "ana":
            return play(self, id, *rest)
        is_stuck.set()
        may_fail.wait(60)
        raise ZeroDivisionError

    monkeypatch.setattr(Table, "play", stuck_for_ana)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(table["ana"].move, "claim peru")
        assert is_stuck.wait(60)
        theirs["cy"].send("claim siam")
        assert table.client.get(table.address.url + "health").text == "ok"
        may_fail.set()
        assert slow.result().status_code == 503
    assert table["ana"].state["mover"] == "ana"
    assert "ours has stopped" in caplog.text
    assert table["ana"].key not in caplog.text


def test_a_download_can_be_uploaded_as_a_campaign_of_its_own(table, monkeypatch):
    def upload(data):
        return table.client.post(table.host.url + "upload", params={"name": "../ours.toml"}, content=data)

    monkeypatch.setattr(guard, "UPLOADS_A_DAY", 3)
    table["ana"].send("claim peru")
    file = table.host.get("download").content
    assert [upload(data).status_code for data in (b"", file[:-50])] == [422, 422]
    copy = links_in(upload(file), table.client)
    copy["bo"].send("claim siam")
    assert (copy["watch"].state["mover"], table.watch.state["mover"]) == ("ana", "bo")
    assert len(locations.kept_campaigns()) == 1
    assert upload(file).status_code == 429


def test_a_renamed_player_keeps_their_link(table):
    bo = table["bo"]
    assert table.host.post("rename", player="bo", name="ana").status_code == 422
    assert table.host.post("rename", player="bo", name="Bo Li").status_code == 200
    table["ana"].send("claim peru")
    bo.send("claim siam")
    assert bo.state["you"] == "bo_li"


def test_an_archived_campaign_rests_until_the_owner_resumes_it(table):
    table.host.post("archive").raise_for_status()
    assert (table["ana"].get("state").status_code, table.session.is_loaded) == (404, False)
    (listed,) = table.owner.get("campaigns").json()["campaigns"]
    assert listed["is_archived"]
    table.owner.post("resume-campaign", id=listed["id"])
    table["ana"].send("claim peru")


def test_a_new_campaign_outlasts_a_restart_but_its_links_do_not_outlast_it():
    with InProcess(None) as first:
        key = links_in(first.owner.post("create-campaign", name="ours", box="legacy"), None)["host"].key
    with InProcess(None) as table:
        assert Link(table.address.link(key), table.client).state["lobby"]
    locations.kept_campaigns()[0].unlink()
    with InProcess(None) as table:
        table.owner.post("create-campaign", name="ours", box="legacy").raise_for_status()
        assert Link(table.address.link(key), table.client).get("state").status_code == 404


def test_the_links_of_the_last_release_still_work(path):
    with InProcess(path, players="ana bo"):
        pass
    rows = [["host", None, "h" * 22], ["watch", None, "w" * 22], ["seat", "ana", "a" * 22]]
    links.file_of(path).write_text(json.dumps(rows))
    with InProcess(None) as table:
        states = [Link(table.address.link(key), table.client).state for _, _, key in rows]
        assert [[each["role"], each["you"]] for each in states] == [row[:2] for row in rows]


@pytest.mark.slow
def test_campaigns_of_many_boxes_load_at_once_with_nothing_cached(tmp_path, monkeypatch):
    with InProcess(None) as first:
        boxes = enumerate(["legacy", "classic", "saga"] * 3)
        keys = [another(first, f"night {number}", box)["host"].key for number, box in boxes]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with Served() as server, ThreadPoolExecutor(len(keys)) as threads:
        hosts = [server.link(server.host.url.replace(server.host.key, key)) for key in keys]
        statuses = {each.status_code for each in threads.map(lambda host: host.get("state"), hosts)}
        assert (server.stop(), statuses) == (0, {200}), server.output
    assert server.output.count("is loaded") == len(keys)
    assert [key for key in keys if key in server.output] == []
    assert list(locations.data_folder().glob("campaigns/*.log")) == []
