"""The keys in a table's links, and the devices that go with them. Nothing here is sent anywhere."""

import re
import stat
import sys

import pytest

from riskctl.cli.web import links, notices
from riskctl.cli.web.links import HOST, WATCH, Link, Links, digest_of
from riskctl.cli.web.notices import Audience, Device, Notice
from riskctl.dsl.support.messages import Sentence

ANA, BO = Link("seat", "ana"), Link("seat", "bo")
SERVICE = "https://127.0.0.1/"


def device(player, name):
    return Device(endpoint=SERVICE + name, keys={}, player=player, language="en", site=SERVICE)


def devices(audience):
    return [(each.player, each.endpoint.removeprefix(SERVICE)) for each in audience.devices]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ours.toml"


@pytest.fixture
def ours(path):
    ours = Links(path)
    ours.add([HOST, WATCH, ANA, BO])
    ours.kept.audience.devices = [device("ana", "phone"), device("bo", "phone"), device("bo", "tablet")]
    return ours


def test_a_replaced_key_opens_nothing_even_after_a_restart(ours, path):
    keys = [ours.key(each) for each in (HOST, WATCH, ANA, BO)]
    ours.replace(BO)
    keys.append(ours.key(BO))
    for each in (ours, Links(path)):
        assert [each.find(digest_of(key)) for key in keys] == [HOST, WATCH, ANA, None, BO]
        assert devices(each.kept.audience) == [("ana", "phone")]


def test_a_new_player_changes_nobodys_key(ours):
    key, cy = ours.key(ANA), Link("seat", "cy")
    ours.add([ANA, cy])
    assert (ours.key(ANA), len(ours.kept.audience.devices)) == (key, 3)
    assert len(ours.key(cy)) == 22  # 128 bits, at 6 a letter.


def test_a_renamed_player_keeps_their_key_their_devices_and_their_leave_to_write(ours, path):
    key, ours.kept.writers = ours.key(BO), ["ana", "bo"]
    ours.rename("bo", "cy")
    again = Links(path)
    assert (again.find(digest_of(key)), again.kept.writers) == (Link("seat", "cy"), ["ana", "cy"])
    assert devices(again.kept.audience) == [("ana", "phone"), ("cy", "phone"), ("cy", "tablet")]


def test_two_who_become_one_have_the_key_of_the_name_that_stays(ours):
    keys = ours.key(ANA), ours.key(BO)
    ours.rename("bo", "ana")
    assert [ours.find(digest_of(key)) for key in keys] == [ANA, None]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_only_their_owner_can_read_the_keys(ours, path):
    modes = [stat.S_IMODE(each.stat().st_mode) for each in (links.folder(), links.file_of(path))]
    assert modes == [0o700, 0o600]


def test_a_player_keeps_their_five_newest_devices_and_can_turn_one_off(monkeypatch):
    monkeypatch.setattr(notices, "PUSH_SERVICES", re.compile(re.escape(SERVICE) + r"\w"))
    audience = Audience(devices=[device("ana", "d")])
    for name in "abcdeff":
        audience.subscribe(device("bo", name))
    audience.unsubscribe("bo", SERVICE + "d")
    assert devices(audience) == [("ana", "d"), *(("bo", name) for name in "bcef")]


def test_a_notice_goes_to_the_devices_of_those_who_are_called_and_away(monkeypatch):
    pushed = []
    monkeypatch.setattr(notices, "_send", lambda _campaign, _service, work: work())
    monkeypatch.setattr(Audience, "_push", lambda _, to, *__: pushed.append(to))
    present, away, gone, other = map(device, ("ana", "bo", "bo", "cy"), "abcd")
    gone.is_gone = True
    audience = Audience(devices=[present, away, gone, other])
    audience.tell("ours", Notice(["ana", "bo"], Sentence("Your turn.")), present=["ana"])
    assert (pushed, audience.devices) == ([away], [present, away, other])
