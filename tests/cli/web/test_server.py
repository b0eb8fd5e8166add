"""`riskctl serve` as a process, and what happens between its links as time passes."""

import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from server_kills import survive

from riskctl.engine.campaign import Campaign
from riskctl.engine.table.seats import PendingBotMove
from serving import InProcess, Served
from support import riskctl

pytestmark = pytest.mark.slow


def test_it_prints_its_links_and_nothing_else_and_saves_at_the_end(tmp_path):
    path = tmp_path / "ours.toml"
    with Served("--campaign", path, "--players", "ana,Bo Li", "--bots", "1") as server:
        assert list(server.printed["seats"]) == ["ana", "bo_li"]
        assert server.host.url.startswith("http://127.0.0.1:")
        with server.watch.events() as states:
            first = next(states)
            server["ana"].send("claim peru")
            assert next(states)["revision"] > first["revision"]
            server.process.terminate()
            assert list(states) == []
        assert (server.stop(), server.output) == (0, "")
    assert "claim peru" in Campaign.read(path).transcript()


def test_a_killed_server_loses_no_move(tmp_path):
    assert survive(tmp_path, kills=3)["acknowledged"] >= 30


def test_a_start_that_cannot_work_says_why(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo") as table:
        for flags, words in [
            (["--port", table.port], "is in use"),
            (["--port", 0, "--campaign", tmp_path / "ours.toml"], "open in another riskctl"),
            (["--port", 0, "--url", "example.org"], "`--url` takes"),
            (["--port", 0, "--players", "ana"], "2 to 5 players"),
        ]:
            status, _, errors = riskctl("serve", "--json", *flags)
            assert (status, words in errors) == (2, True), errors


def test_a_move_that_is_sent_many_times_at_once_is_made_once(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo") as table, ThreadPoolExecutor(8) as threads:
        table.host.send("given territory owner=bo armies=1\ngiven peru owner=ana\nstart reinforce ana")
        revision = table.watch.state["revision"]
        tries = [threads.submit(table["ana"].move, "place peru", revision=revision) for _ in range(8)]
        assert sorted(each.result().status_code for each in tries) == [200] + [409] * 7


def test_a_replaced_link_is_told_no_more(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo") as table, table["bo"].events() as states:
        next(states)
        table.host.post("replace-link", key=table["bo"].key)
        table["ana"].send("claim peru")
        assert list(states) == []


def test_a_client_that_does_not_read_or_does_not_finish_stalls_nobody(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo") as table, socket.socket() as asleep:
        asleep.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        asleep.connect(("127.0.0.1", table.port))
        asleep.sendall(f"GET /t/{table.watch.key}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        with socket.create_connection(("127.0.0.1", table.port)) as slow, table["bo"].events() as states:
            head = (
                f"POST /t/{table['ana'].key}/move HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n"
            )
            slow.sendall(head.encode() + b"{")
            for land in list(next(states)["board"]["places"])[:20]:
                table.host.send(f"claim {land}")
                assert next(states)["board"]["places"][land]["owner"]


def test_a_request_that_never_ends_is_dropped_but_a_stream_is_not(tmp_path, monkeypatch):
    with InProcess(tmp_path / "ours.toml", players="ana bo") as table, table.watch.events() as states:
        next(states)
        with monkeypatch.context() as patch, socket.create_connection(("127.0.0.1", table.port), 60) as slow:
            slow.sendall(b"GET /t/")
            patch.setattr("riskctl.cli.web.guard.SECONDS_FOR_A_REQUEST", 0.1)
            assert slow.recv(1) == b""
        table["ana"].send("claim peru")
        assert next(states)["mover"] == "bo"


def test_a_thinking_bot_stalls_nobody(tmp_path, monkeypatch):
    is_thinking, may_finish, choose = Event(), Event(), PendingBotMove.choose

    def think_for_long(thought):
        is_thinking.set()
        may_finish.wait(60)
        return choose(thought)

    monkeypatch.setattr(PendingBotMove, "choose", think_for_long)
    with InProcess(tmp_path / "ours.toml", players="ana bo") as table:
        table.host.send("given territory owner=bo armies=1\ngiven peru siam owner=ana\nstart reinforce ana")
        table.host.post("bot", player="ana", is_bot=True)
        assert is_thinking.wait(60)
        taken_back = table.host.post("bot", player="ana", is_bot=False).json()
        may_finish.set()
        assert table["ana"].move("place peru", revision=taken_back["revision"]).status_code == 200


def test_bots_wait_for_a_page_that_watches_unless_they_are_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr("riskctl.cli.web.routes._SLOWEST_PACE", 10**9)
    with (
        InProcess(tmp_path / "ours.toml", players="ana", bots=2) as table,
        table.watch.events(pace=10**9) as states,
    ):
        next(states)
        table["ana"].send("claim peru")
        assert [next(states)["mover"], table.watch.state["mover"]] == ["ironside", "ironside"]
        table["ana"].post("skip")
        assert any(state["mover"] == "ana" for state in states)
