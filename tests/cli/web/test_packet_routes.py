"""Writing a packet through a link."""

import json
from pathlib import Path

import pytest

from riskctl.engine.campaign import known_campaigns
from serving import InProcess, Link
from support import riskctl, write

BOX = "player has coins: number\nphase day in turn\naction rest in day: end_turn()\n"
BOX += "action win in day: end_game(actor)\n"
SECRET = "packet dragons\n  opens on game_end if game_number == 9\n"
SECRET += "player has hoard: number\non rest: actor.hoard += 1\n"
GIFT = """"A purse of zorkmids."
packet purse
  "Open at a win."
  opens on win
on opening: actor.coins += 7
on guide.turn: say "Purse: It is full of zorkmids."
"""


@pytest.fixture
def table(tmp_path):
    write(tmp_path / "box" / "main.rules", BOX)
    write(tmp_path / "box" / "packets" / "1.rules", SECRET)
    with InProcess(tmp_path / "c.toml", rules=str(tmp_path / "box"), players="ana,bo") as served:
        yield served


def problems(link, text, **more):
    response = link.post("packet", text=text, **more)
    assert response.status_code == 422, response.text
    return response.json()["problems"]


def test_an_allowed_player_seals_a_packet_that_nobody_reads_until_it_opens(table):
    assert [each.post("packet", text=GIFT).status_code for each in (table["ana"], table.watch)] == [403, 403]
    assert table["ana"].get("names").status_code == table["ana"].post("writers").status_code == 403
    table.host.post("writers", players=["ana"]).raise_for_status()
    assert table["ana"].post("packet", text=GIFT, replace=True).status_code == 403
    verdict = table["ana"].post("packet", text=GIFT).json()
    assert verdict["guide"] == ["Your turn · Purse: It is full of zorkmids."]
    assert "purse" not in table.game.box.packets
    table["ana"].post("packet", text=GIFT, seal=True).raise_for_status()
    assert table.watch.state["packets"]["sealed"] == ["", "Open at a win."]
    for route in ("state", "history", "rules", "story", "desk", "names?word=purse", "download"):
        for link in (table.host, table["bo"], table.watch):
            told = link.client.get(link.url + route).text.lower()
            assert "zorkmid" not in told
            assert "purse" not in told
    table["ana"].send("win")
    assert "zorkmids" in json.dumps(table.watch.state["packets"]["open"])
    assert riskctl("campaign", "show", table.session.path).status == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("on rest: actor.conis += 1", "has no `conis`"),
        ("on rest: say 'hi'", "double quotes"),
        ('use "box/main.rules"', "is missing"),
        ('use "riskctl:/common/board.rules"', "is missing"),
        pytest.param(
            "on turn_start: while round > 0: current.coins = 1", "never end", marks=pytest.mark.slow
        ),
        ("on turn_start: current.coins = 1 / (round - round)", "zero"),
        ("player has hoard: flag", "still sealed"),
    ],
)
def test_a_mistake_is_told_by_its_line_and_seals_nothing(table, line, message):
    (problem, *_) = problems(table.host, f"{GIFT}{line}\n", seal=True)
    assert (problem["line"], message in problem["message"]) == (7, True), problem
    assert list(table.game.box.packets) == ["dragons"]


@pytest.mark.parametrize(
    "line", ["needs {}", "on rest: open({})", "on rest: actor.{} += 1", "repeal packet {}"]
)
def test_a_sealed_name_is_as_unknown_as_any_other(table, line):
    def told(name):
        return json.dumps(problems(table.host, GIFT + line.format(name))).replace(name, "NAME")

    assert told("dragons") == told("hoard") == told("dragon") == told("qqq")


def test_a_text_that_is_no_packet_is_refused(table):
    for text in ("", "on rest: stop", "# x\n" * 20_000, "packet dragons\n  opens at once"):
        assert problems(table.host, text, seal=True)[0]["line"] == 1


def test_a_scratch_game_has_the_packet_open_and_is_gone_once_it_is_sealed(table):
    key = table.host.post("packet", text=GIFT, scratch=True).json()["scratch"]
    seat = Link(table.address.link(key), table.client)
    state = seat.state
    assert state["packets"]["sealed"] == []
    assert [each["value"] for facts in state["facts"].values() for each in facts] == [7]
    seat.send("rest")
    assert known_campaigns() == [table.session.path.resolve()]
    table.host.post("packet", text=GIFT, seal=True).raise_for_status()
    assert seat.get("state").status_code == 404


def test_the_host_pastes_replaces_and_retires_a_packet(table, tmp_path):
    def wrapped(text):
        return riskctl("wrap", write(Path(tmp_path, "p.rules"), text), "--no-check").out

    assert "zorkmid" not in json.dumps(problems(table.host, wrapped(GIFT + "on rest: zorkmids()\n")))
    assert table.host.post("packet", text=wrapped(GIFT), seal=True).json()["guide"] == []
    table.host.post("packet", text=GIFT.replace("a win", "last"), seal=True, replace=True).raise_for_status()
    assert table.host.get("desk").json()["envelopes"]["2"] == "Open at last."
    table.host.send("campaign retire 2")
    assert list(table.game.box.packets) == ["dragons"]


def test_a_sealed_packet_that_an_open_one_names_is_empty_in_a_scratch_game(tmp_path):
    write(tmp_path / "box" / "main.rules", BOX + "on win: open(dragons)\n")
    write(tmp_path / "box" / "packets" / "1.rules", f'"Zorkmids burn."\n{SECRET}')
    with InProcess(tmp_path / "c.toml", rules=str(tmp_path / "box"), players="ana,bo") as table:
        assert "hoard" not in table.host.get("names", word="hoa").text
        text = "packet thief\n  opens on rest\non opening: open(dragons)\n"
        key = table.host.post("packet", text=text, scratch=True).raise_for_status().json()["scratch"]
        state = Link(table.address.link(key), table.client).state
        assert [each["story"] for each in state["packets"]["open"]] == ["", ""]
