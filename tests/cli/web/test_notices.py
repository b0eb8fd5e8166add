"""Web Push and a group's chat. All services are mocks on this computer."""

import json
import re

import pytest
import requests
from py_vapid import Vapid

from mock_services import MockService, Phone, loopback_certificate
from riskctl.cli.web import links, notices
from riskctl.engine.campaign import Campaign
from serving import InProcess, Served, eventually
from support import riskctl

AT_THE_BORDER = "given territory owner=bo armies=2\ngiven alaska owner=ana armies=9\nstart attack ana"


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def table(tmp_path):
    with InProcess(tmp_path / "ours.toml", players="ana bo", seed="1") as table:
        yield table


@pytest.fixture
def service(tmp_path, monkeypatch):
    """For this test, it is the only push service that the server knows."""
    certificate = loopback_certificate(tmp_path / "mock.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    with MockService(certificate) as service:
        monkeypatch.setattr(notices, "PUSH_SERVICES", re.compile(re.escape(service.url) + r"\w+"))
        yield service


def subscribe(seat, endpoint, language="en"):
    phone, body = Phone(), {"endpoint": endpoint}
    seat.client.post(
        f"{seat.url}push?language={language}", json=body | {"keys": phone.keys}
    ).raise_for_status()
    return phone


def test_a_push_is_signed_and_decrypts_and_a_slow_service_delays_no_move(table, service):
    phone = subscribe(table["bo"], service.url + "bo")
    service.may_answer.clear()
    table["ana"].send("claim peru")
    path, headers, body = service.next()
    table["bo"].send("claim siam")
    assert (path, phone.read(body)) == ("/bo", {"title": "ours", "body": "bo: it is your turn."})
    assert Vapid.verify(headers["Authorization"])
    assert headers["Authorization"].endswith(f"k={table['bo'].get('push-key').json()}")
    assert table["bo"].key not in str(headers)


def test_an_address_outside_the_list_is_refused_before_any_connection(table, monkeypatch):
    attempts = []
    monkeypatch.setattr(requests.Session, "send", lambda _, request, **__: attempts.append(request.url))
    known = "fcm.googleapis.com"
    outside = [
        f"http://{known}/a",
        f"https://{known}:8443/a",
        f"https://{known}.invalid/a",
        "https://push.invalid/a",
    ]
    outside += [
        f"https://{known}@push.invalid/a",
        f"https://push.invalid\\@{known}/a",
        f"https://{known}/a\n",
        "",
    ]
    for endpoint in outside:
        assert table["ana"].post("push", endpoint=endpoint, keys=Phone().keys).status_code == 422, endpoint
    assert (table.session.links.kept.audience.devices, attempts) == ([], [])
    hosts = (
        known,
        "updates.push.services.mozilla.com",
        "web.push.apple.com",
        "wns2-par02p.notify.windows.com",
    )
    assert all(notices.PUSH_SERVICES.fullmatch(f"https://{host}/w/?token=a%2b:c") for host in hosts)


@pytest.mark.slow
def test_no_redirect_is_followed_and_a_device_that_is_gone_is_forgotten(table, service, caplog):
    service.status = 307
    subscribe(table["ana"], service.url + "ana")
    eventually(lambda: "TooManyRedirects" in caplog.text)
    assert (service.next()[0], service.received.empty(), service.url in caplog.text) == ("/ana", True, False)
    service.status = 410
    table.host.send("claim peru\nclaim siam")
    eventually(lambda: table.session.links.kept.audience.devices[0].is_gone)
    table.host.send("claim japan")
    assert table.session.links.kept.audience.devices == []


@pytest.mark.slow
def test_there_is_one_notice_for_each_turn_in_the_devices_language(table, service):
    table.host.send(AT_THE_BORDER)
    ana, bo = subscribe(table["ana"], service.url + "ana", "fa"), subscribe(table["bo"], service.url + "bo")
    assert ana.read(service.next()[2])["body"] == "ana: نوبت شماست."
    for _ in range(3):
        table.host.send("attack alaska kamchatka 1\ndefend 1\ncorrect kamchatka armies=2")
    assert bo.read(service.next()[2])
    table.host.post("replace-link", key=table["ana"].key)
    table.host.send("end")
    assert service.next()[0] == "/bo"
    table.host.send("correct bo reserve=1\nplace peru\nend")
    assert (table.watch.state["mover"], service.received.empty()) == ("ana", True)


@pytest.mark.slow
def test_the_chat_is_told_and_its_address_stays_with_the_links(tmp_path):
    path = tmp_path / "ours.toml"
    with MockService() as chat:
        address = chat.url.replace("http", "json") + "hush-hush"
        with Served("--campaign", path, "--players", "ana,bo", "--notify", address) as first:
            assert json.loads(chat.next()[2])["message"] == "ana: it is your turn."
        chat.status = 500
        with Served(port=first.port) as server:
            server.link(first.printed["seats"]["ana"]).send("claim peru")
            told = json.loads(chat.next()[2])
            assert (told["title"], told["message"]) == ("ours", "bo: it is your turn.")
            while "has failed" not in (line := server.process.stderr.readline()):
                assert "hush" not in line
            assert "hush" not in line + server.link(first.host.url).get("state").text
        assert chat.received.empty()
    assert "hush" in links.file_of(path).read_text()
    assert "hush" not in str(Campaign.read(path).saved())


@pytest.mark.slow
def test_flags_that_cannot_work_say_why(tmp_path):
    ours = "--campaign", tmp_path / "ours.toml"
    for flags, words in [
        ([*ours, "--notify", "hush-hush"], "Apprise cannot read"),
        ([*ours, "--deadline", "24"], "such as `2d`"),
        (["--deadline", "24h"], "need `--campaign`"),
    ]:
        status, _, errors = riskctl("serve", "--json", "--port", 0, *flags)
        assert (status, words in errors, "hush" in errors) == (2, True, False), errors
    assert list(tmp_path.iterdir()) == []
