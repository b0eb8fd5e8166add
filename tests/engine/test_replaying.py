"""A past game is played again from the world that it began with."""

import re
from unittest import mock

import pytest

from campaigns import SAMPLE, TOLL, WON, bot_game, played
from riskctl.dsl.support import cache
from riskctl.engine.campaign import Campaign, move_log
from riskctl.engine.campaign.replaying import replay_game
from riskctl.engine.views.board import board_of
from support import riskctl, write

TWO = "players alice bob"


@pytest.fixture(autouse=True)
def _own_starts(monkeypatch):
    """Starts are cached for one test only."""
    real, kept = cache.remembered, {}

    def remembered(key, make):
        if not key.startswith("starts"):
            return real(key, make)
        return kept[key] if key in kept else kept.setdefault(key, make())

    monkeypatch.setattr(cache, "remembered", remembered)


def replayed(path, index):
    """The game, and how many games were played to get it."""
    saved = Campaign.read(path).saved()
    with mock.patch.object(move_log, "replay", wraps=move_log.replay) as replay:
        game, failure = replay_game(saved, index, lambda game: None)
    assert failure is None
    return game, replay.call_count


def cities(svg):
    return re.findall(r"<title>([\w ]+) · [^<]*city", svg)


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def as_format_1(path):
    text = re.sub(r'(?s)start = """.*?"""\n', "", path.read_text(encoding="utf-8"))
    text = text.replace("format = 3", "format = 1")
    assert "start =" not in text
    path.write_text(text, encoding="utf-8")


def test_a_game_costs_one_replay_however_late_it_is(tmp_path):
    path = tmp_path / "ours.toml"
    for place in ("peru", "siam", "japan"):
        played(path, TWO, WON, f"city {place}")
    played(path, TWO, "claim brazil")
    for index, count in enumerate([1, 2, 3, 3]):
        game, replays = replayed(path, index)
        assert (game["game_number"], replays) == (index + 1, 1)
        assert sum(game.world.get(each, "city") for each in game.world.every("territory")) == count


def test_pictures_follow_an_edit_of_the_file(tmp_path):
    path = played(tmp_path / "ours.toml", TWO, WON, "city siam")
    edit(path, "territory.siam", "territory.japan")
    assert cities(riskctl("draw", path).out) == ["Japan"]
    played(path, TWO, WON, "city siam")
    assert cities(riskctl("draw", path, "--game", 2).out) == ["Japan", "Siam"]
    assert cities(riskctl("draw", path, "--game", 1).out) == ["Siam"]
    assert riskctl("replay", path)[::2] == (0, "")


@pytest.mark.slow
def test_lands_created_in_play_are_drawn_also_after_a_player_is_renamed(tmp_path):
    rules = """
    packet isles "Isles"
      opens at once
    on game_end
      let land = create(territory, "Atlantis")
      land.continent = africa
      land.neighbours = [brazil]
      brazil.neighbours += land
    """
    write(tmp_path / "isles.rules", rules)
    path = played(tmp_path / "ours.toml", "packets ./isles.rules", TWO, WON, "pass")
    assert riskctl("campaign", "rename", path, "alice", "alicia").status == 0
    assert "<title>Atlantis · Africa</title>" in riskctl("draw", path).out


@pytest.mark.slow
def test_an_edited_campaign_of_format_1_is_shown_as_far_as_it_goes(tmp_path):
    path = played(tmp_path / "ours.toml", TWO, WON, "city siam")
    edit(path, "territory.siam", "territory.japan")
    as_format_1(played(path, TWO, WON, "city siam"))
    result = riskctl("draw", path)
    assert (result.status, cities(result.out)) == (0, ["Japan", "Siam"])
    assert "Game 2 cannot be played again to its end" in result.err


@pytest.mark.slow
def test_the_games_of_format_1_are_played_in_order_only_once(tmp_path):
    path = SAMPLE
    history = Campaign.read(path).history
    replayed(path, len(history) - 1)
    for index, past in enumerate(history):
        game, replays = replayed(path, index)
        assert ([game["winner"].name], game["round"], replays) == (past.winners, past.rounds, 1)


def test_the_start_of_a_game_is_no_part_of_its_story(tmp_path):
    path = played(tmp_path / "ours.toml", TWO, WON, "city siam")
    assert '"start"' not in riskctl("campaign", "show", path, "--json").out
    edit(path, 'start = """\n', 'start = """\nAAAA')
    assert "The start of game 1 is damaged" in riskctl("draw", path).err


@pytest.mark.slow
@pytest.mark.parametrize("has_starts", [True, False])
def test_each_game_ends_as_it_did_while_packets_open_and_the_box_changes(tmp_path, has_starts):
    path, boards = tmp_path / "ours.toml", []
    for seed in range(5):
        with Campaign.open(path, create_if_missing=True) as campaign:
            boards.append(board_of(bot_game(campaign, seed)))
            campaign.save()
        if seed == 1:
            assert riskctl("campaign", "add", path, write(tmp_path / "toll.rules", TOLL)).status == 0
        if seed == 3:
            assert riskctl("campaign", "retire", path, "toll").status == 0
    if not has_starts:
        as_format_1(path)
    assert [board_of(replayed(path, index)[0]) for index in range(5)] == boards
