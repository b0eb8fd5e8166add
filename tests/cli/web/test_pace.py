"""The pace of days, deadlines and talk."""

import json
import time

import pytest

from hand_offs import play_game
from mock_services import MockService
from riskctl.cli.web.waiting import Waiting
from riskctl.dsl.support.errors import InputError
from riskctl.dsl.transcript import Typed
from riskctl.engine.campaign import Campaign
from riskctl.engine.table import talk
from riskctl.engine.table.pace import read_deadline
from riskctl.engine.table.table import Table
from serving import InProcess, eventually
from support import setup_of

AT_THE_BORDER = """
    given territory owner=bo armies=3
    given alaska owner=ana armies=9
    given peru owner=cy
    start attack ana
"""
HOUR = 3_600


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ours.toml"


def served(path, **flags):
    return InProcess(path, players="ana bo cy", seed="1", opponent="default", **flags)


def let_pass(table, seconds):
    table.directory.clock.catch_up(table.directory.clock.now + seconds)


def dice_of_the_defence(table):
    table["ana"].send("attack alaska kamchatka 1")
    state = table.host.state
    table.host.send("" if state["question"] else "correct kamchatka armies=3")
    return None if state["question"] else len(state["news"][-1]["data"]["blue"])


def test_a_deadline_as_people_type_it():
    typed = {
        "24h": 24 * HOUR,
        "90m": 5_400,
        "2s": 2,
        "OFF": None,
        " 1.5 Days": 36 * HOUR,
        "1h30m": 5_400,
        "۲h": 7_200,
    }
    assert {text: read_deadline(text) for text in typed} == typed
    for text in ("", "24", "0s", "-1h", "400d", "1 month", "2h!", "9" * 500 + "s"):
        with pytest.raises(InputError):
            read_deadline(text)


def test_at_a_pace_of_days_all_set_up_at_once_until_it_is_changed(path):
    with served(path, pace="days") as table:
        assert [table[id].state["moves"][0]["verb"] for id in ("ana", "bo", "cy")] == ["place"] * 3
        assert [each.id for each in table.session.table.awaited()] == ["ana", "bo", "cy"]
        table.host.post("pace", pace="live")
        table.host.send("next winner none\nnext game")
        assert table.watch.state["phase"] == "Claim"


def test_no_attack_waits_for_a_defender_who_has_not_asked_for_that(path):
    with served(path, packets="all missiles") as table:
        table.host.send(f"{AT_THE_BORDER}\nopen missiles\ncorrect ana missiles=0")
        table.host.post("pace", pace="days")
        bo = table["bo"]
        assert dice_of_the_defence(table) == 2
        listed = {each["id"]: [*each["choices"]][2:] for each in bo.get("questions").json()}
        assert listed == {"defend": ["defend max", "defend min"], "hold": ["hold"]}
        bo.post("preset", question="defend", line="defend min")
        for line in ("hold", "defend often"):
            assert bo.post("preset", question="defend", line=line).status_code == 422
        assert dice_of_the_defence(table) == 1
        bo.post("preset", question="hold", line="?")
        assert dice_of_the_defence(table) is None
        assert table.watch.state["question"]["players"] == ["bo"]


def test_a_vote_is_still_put_to_everyone_and_a_bot_votes_only_for_the_late(path):
    with served(path, packets="vote", pace="days", deadline="1h") as table:
        table.host.send("" if table.watch.state["question"] else f"{AT_THE_BORDER}\nopen vote")
        assert table.watch.state["question"]["players"] == ["ana", "bo", "cy"]
        table["bo"].send("sword")
        let_pass(table, HOUR)
        state = table.watch.wait_until(lambda state: not state["question"] and not state["bots"])
        late = [each["text"][-4:] for each in table.watch.get("history").json() if "deadline" in each["text"]]
        assert (late, state["mover"]) == (["ana.", " cy."], "bo")


@pytest.mark.slow
def test_after_a_reminder_a_bot_makes_one_turn_though_the_campaign_was_dropped(path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with served(path, pace="days", deadline="24h") as table, MockService() as chat:
        table.host.send(AT_THE_BORDER)
        table.session.links.kept.audience.chat = chat.url.replace("http", "json")
        table.session.links.save()
        monkeypatch.setattr("riskctl.cli.web.session.IDLE_SECONDS", 0)
        for hours, message in ((19, "ana: time is nearly up"), (5, "bo: it is your turn")):
            eventually(lambda: not table.session.is_loaded)
            let_pass(table, hours * HOUR)
            assert json.loads(chat.next()[2])["message"].startswith(message)
        state = table.watch.state
        assert (state["mover"], state["bots"], state["due"]["player"]) == ("bo", [], "bo")


def test_a_deadline_outlasts_a_restart_and_stands_still_meanwhile(path, monkeypatch):
    def hours_left(table):
        return (
            round((table.session.links.kept.waiting.waits["ana"].since - table.directory.clock.now) / HOUR)
            + 24
        )

    with served(path, deadline="24h") as table:
        assert eventually(lambda: table.watch.state["due"])["player"] == "ana"
        let_pass(table, 10 * HOUR)
    monkeypatch.setattr(time, "monotonic", lambda real=time.monotonic: real() + 99 * HOUR)
    with served(path) as table:
        assert (table.watch.state["mover"], hours_left(table)) == ("ana", 14)
        table.host.post("pace", deadline="off")
        assert (table.watch.state["due"], table.session.alarm) == (None, None)


@pytest.mark.slow
def test_four_seats_finish_the_first_game_of_the_saga_in_few_hand_offs(tmp_path):
    games = [play_game(tmp_path / f"{seed}.toml", "days", seed) for seed in range(8)]
    assert sum(each.hand_offs for each in games) / len(games) <= 45
    assert {each.waits_for_a_defender for each in games} == {0}


def test_talk_is_saved_and_private_and_limited(path):
    def heard(link):
        return [each["words"] for each in link.get("talk").json()]

    with served(path) as table:
        before = table["cy"].state
        table["ana"].post("talk", text=" Peace\n<b>now</b>?", to="bo").raise_for_status()
        assert table["cy"].state == before
        assert table["bo"].state["last_remark"] > 0
        table.host.post("talk", text="Hurry up")
        assert table.watch.post("talk", text="Boo").status_code == 403
        for text, to in (("", None), ("a" * 501, None), ("\x1b[2J", None), ("Hello", "nobody")):
            assert table["cy"].post("talk", text=text, to=to).status_code == 422
        statuses = [table["cy"].post("talk", text="Me", to="cy").status_code for _ in range(11)]
        assert statuses == [200] * talk.REMARKS_A_MINUTE + [429]
    with served(path) as table:
        assert heard(table["ana"]) == heard(table["bo"]) == ["Peace <b>now</b>?", "Hurry up"]
        assert heard(table.watch) == heard(table.host) == ["Hurry up"]
    assert "Peace" not in Campaign.read(path).transcript() + path.read_text()


def test_a_sender_pushes_out_only_their_own_remarks(monkeypatch):
    monkeypatch.setattr(talk, "REMARKS_KEPT", 2)
    notes = {}
    for sender, words in ("a1", "b2", "b3", "b4"):
        talk.Talk(notes).add(sender, None, words)
    assert [each.words for each in talk.Talk(notes).seen_by(None)] == ["1", "3", "4"]


def test_a_player_is_called_once_and_reminded_once_after_three_quarters_of_the_deadline(path):
    def told(hours):
        notices = waiting.follow(table, hours * HOUR)
        return [(each.players, each.text.split(".")[0]) for each in notices], waiting.alarm / HOUR

    with Campaign.open(path, create_if_missing=True) as campaign:
        table, waiting = Table(campaign, setup_of("none", players="ana bo", deadline="4h")), Waiting()
        table.open()
        table.settle()
        assert told(1) == ([(["ana"], "ana: it is your turn")], 4)
        assert told(3.9) == ([], 4)
        assert told(4) == ([(["ana"], "ana: time is nearly up")], 5)
        assert told(4.5) == ([], 5)
        table.play("ana", Typed("claim peru").line(), table.revision)
        assert told(4.75) == ([(["bo"], "bo: it is your turn")], 7.75)
        assert [waiting.due(table, id) for id in ("ana", "bo")] == [None, 8.75 * HOUR]
