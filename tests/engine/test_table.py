"""The table by itself, with no screen."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from riskctl.dsl.support.errors import IllegalMove
from riskctl.dsl.transcript import Typed
from riskctl.engine.campaign import Campaign
from riskctl.engine.table import lines, undo
from riskctl.engine.table.errors import NotYourLine, StaleRevision
from riskctl.engine.table.room import Room
from riskctl.engine.table.table import FOR_A_SCRIPT, Table
from riskctl.engine.table.table_view import everything, view
from support import AT_THE_BORDER, write

FLAGS = {"players": "alice bob", "seed": "1"}


@pytest.fixture
def campaign(tmp_path):
    with Campaign.open(tmp_path / "ours.toml", create_if_missing=True) as campaign:
        yield campaign


def begun(campaign):
    table = Table(campaign, flags=FLAGS)
    table.begin()
    return table


def staged(campaign, staging=AT_THE_BORDER, real_dice=False, **flags):
    table = Table(campaign, FOR_A_SCRIPT, FLAGS | flags, real_dice=real_dice)
    for text in staging.strip().split("\n"):
        lines.send(table, Typed(text).line())
    return table


def play(table, name, text, revision=None):
    Room(table).play(name, text, revision)


def test_a_move_is_on_the_disk_when_it_returns(campaign):
    play(begun(campaign), "alice", "claim peru")
    assert list(Campaign.read(campaign.path).game.record.lines())[-1] == "claim peru"


def test_a_move_that_is_sent_many_times_at_once_is_made_once(campaign):
    table = staged(campaign, AT_THE_BORDER.replace("start attack", "start reinforce"))
    revision = table.revision
    with ThreadPoolExecutor(8) as threads:
        tries = [threads.submit(play, table, "alice", "place alaska", revision) for _ in range(8)]
    assert sum(isinstance(each.exception(), StaleRevision) for each in tries) == 7
    assert everything(Room(table), None)["things"]["territory"]["alaska"]["armies"] == 7


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("bob", "claim peru", IllegalMove),
        ("bob", "alice: claim peru", NotYourLine),
        ("alice", "dice 6", NotYourLine),
        ("alice", "alice: correct alice reserve=99", NotYourLine),
    ],
)
def test_a_seat_sends_only_its_own_moves(campaign, name, text, error):
    table = begun(campaign)
    before = view(Room(table), None)
    with pytest.raises(error):
        play(table, name, text)
    assert view(Room(table), None) == before


def test_no_revision_is_used_twice_after_an_undo_or_a_restart(campaign):
    table = begun(campaign)
    seen = [table.revision]
    play(table, "alice", "claim peru")
    seen.append(table.revision)
    undo.undo(table, undo.plan_undo(table))
    seen.append(table.revision)
    campaign.close()
    with Campaign.open(campaign.path) as again:
        table = Table(again)
        table.open()
        play(table, "alice", "claim japan")
        seen.append(table.revision)
    assert seen == sorted(set(seen))


def test_a_view_is_plain_data_with_only_the_viewers_secrets(campaign):
    table = staged(campaign, AT_THE_BORDER.replace("start", "given alice mission=warpath\nstart"))
    players = [everything(Room(table), each)["things"]["player"] for each in ("alice", "bob", None)]
    assert [each["alice"].get("mission") for each in players] == ["warpath", None, None]
    for viewer in ("alice", "bob", None):
        text = json.dumps([view(Room(table), viewer), everything(Room(table), viewer)])
        assert [name for name in table.game.box.packets if name in text] == []


def test_an_event_is_put_into_words_for_each_viewer(campaign, tmp_path):
    packet = write(
        tmp_path / "boast.rules",
        'packet boast\n  opens at once\naction boast in attack\n  say "{actor} is after {actor.mission}."\n',
    )
    staging = AT_THE_BORDER.replace("start", "given alice mission=warpath\nstart")
    table = staged(campaign, staging, packets=f'"{packet.as_posix()}"')
    since = table.feed.last_number
    play(table, "alice", "boast")
    heard = [table.events(each, since)[0].text for each in (*table.game.players, None)]
    assert heard == ["alice is after Warpath.", "alice is after ?.", "alice is after ?."]
    assert heard[0].template == "{actor} is after {actor.mission}."


def test_the_table_does_not_wait_for_real_dice(campaign):
    table = staged(campaign, real_dice=True)
    room = Room(table)
    room.play("alice", "attack alaska kamchatka")
    room.play("bob", "defend 1")
    for sides, results in (((6, 6, 6), [6, 2, 1]), ((6,), [5])):
        assert (room.dice_needed.sides, table.game.question.verbs) == (sides, ["defend"])
        room.give_dice(results, table.revision)
    rolls = [item.data for item in table.events(None, 0) if item.kind == "dice"]
    assert rolls == [{"red": (6, 2, 1), "blue": (5,)}]
