"""A synced folder can replace any file of a campaign at any moment. No state is lost by that."""

import shutil

import pytest

from campaigns import SAMPLE, WON, feed, played
from riskctl.engine.campaign import Campaign
from support import riskctl

LANDS = [
    "peru",
    "china",
    "siam",
    "japan",
    "ural",
    "egypt",
    "india",
    "brazil",
    "alaska",
    "quebec",
    "ontario",
    "iceland",
    "ukraine",
    "congo",
]


@pytest.fixture
def path(tmp_path):
    return played(tmp_path / "here" / "ours.toml", "players alice bob\nclaim peru")


def claims(path):
    return [line.split()[1] for line in Campaign.read(path).game.record.lines() if line.startswith("claim")]


def set_aside(path):
    return sorted(each for each in path.parent.glob("*.conflict-*") if each.suffix != ".log")


def play(path, lines=""):
    return riskctl("play", "--campaign", path, stdin=lines)


def played_elsewhere(path, *moves):
    other = path.parent.parent / "there" / path.name
    other.parent.mkdir(exist_ok=True)
    shutil.copy(path, other)
    return played(other, *moves)


def crashed_after(path, *moves):
    with Campaign.open(path) as campaign:
        for move in moves:
            feed(campaign, move)


def test_an_older_copy_spares_the_newer_backup_and_side_log(path):
    old = path.read_bytes()
    crashed_after(path, "claim china", "claim siam")
    path.write_bytes(old)
    assert "An older copy may have come back" in riskctl("campaign", "show", path).err
    assert not set_aside(path)
    assert "ours.toml.conflict-1" in play(path, "claim japan").err
    assert [claims(each) for each in set_aside(path)] == [["peru", "china", "siam"]]
    assert claims(path) == ["peru", "japan"]
    assert play(path).err == ""


def test_a_side_log_is_kept_when_the_file_comes_back_from_another_machine(path):
    crashed_after(path, "claim china", "claim siam")
    shutil.copy(played_elsewhere(path, "claim japan"), path)
    play(path)
    assert [claims(each) for each in set_aside(path)] == [["peru", "china", "siam"]]


@pytest.mark.slow
def test_a_side_log_that_arrives_late_is_kept_with_its_save(path):
    crashed_after(path, "claim china", "claim siam")
    log = path.with_name("ours.toml.log")
    late = log.read_bytes()
    log.unlink()
    with Campaign.open(path) as campaign:
        feed(campaign, "claim japan")
        log.write_bytes(late)
        feed(campaign, "claim ural")
    assert [claims(each) for each in set_aside(path)] == [["peru", "china", "siam"]]
    assert claims(path) == ["peru", "china", "japan", "ural"]


@pytest.mark.parametrize("last_move", ["", "claim ural"])
def test_a_copy_that_arrives_during_play_is_set_aside(path, last_move):
    with Campaign.open(path) as campaign:
        feed(campaign, "claim china")
        shutil.copy(played_elsewhere(path, "claim siam", "claim japan"), path)
        feed(campaign, last_move).save()
        warnings = campaign.take_warnings()
    assert [each.code for each in warnings] == ["set_aside"]
    assert [claims(each) for each in set_aside(path)] == [["peru", "china", "siam", "japan"]]
    assert claims(path) == ["peru", "china", *last_move.split()[1:]]


def test_a_copy_that_arrives_stays_if_nothing_was_played(path):
    newer = played_elsewhere(path, "claim siam")
    with Campaign.open(path) as campaign:
        feed(campaign)
        shutil.copy(newer, path)
        campaign.save()
        assert [each.code for each in campaign.take_warnings()] == ["copy_arrived"]
    assert claims(path) == ["peru", "siam"]
    assert play(path).err == ""


@pytest.mark.slow
@pytest.mark.parametrize("is_format_1", [False, True])
def test_taking_turns_on_two_machines_is_no_conflict(path, is_format_1):
    if is_format_1:
        for name in ("ours.toml", "ours.toml.bak"):
            shutil.copy(SAMPLE, path.with_name(name))
    for _ in range(2):
        shutil.copy(played_elsewhere(path, "autoplay 1"), path)
        assert play(path, "autoplay 1").err == ""
    assert not set_aside(path)


def test_an_edit_by_hand_is_no_conflict(tmp_path):
    path = played(tmp_path / "ours.toml", "players alice bob", WON, "city siam")
    path.write_text(path.read_text(encoding="utf-8").replace("siam", "peru"), encoding="utf-8")
    played(path, "expect peru.city")
    assert not set_aside(path)


def test_a_copy_taken_during_play_has_most_moves_and_says_what_it_is(path, tmp_path):
    with Campaign.open(path) as campaign:
        for land in LANDS[1:]:
            feed(campaign, f"claim {land}")
        copy = shutil.copy(path, tmp_path / "copy.toml")
        assert riskctl("campaign", "show", path).err == ""
    assert len(claims(copy)) >= len(LANDS) - 10
    assert "may lack the last few moves" in play(copy).err
    assert play(copy).err == ""


def test_deleting_the_lock_lets_nobody_in(path):
    with Campaign.open(path):
        path.with_name("ours.toml.lock").unlink()
        assert "open in another riskctl" in play(path, "claim china").err
    assert claims(path) == ["peru"]
