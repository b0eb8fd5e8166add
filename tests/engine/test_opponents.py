"""Which bot a table seats, and how it thinks away from the table."""

import pytest

from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.bots.search import SearchBot
from riskctl.engine.campaign import Campaign
from riskctl.engine.game.record import move_line
from riskctl.engine.table.table import FOR_A_SCRIPT, FOR_PEOPLE, Table


@pytest.mark.parametrize(
    ("options", "chosen", "opponent", "adviser"),
    [
        (FOR_PEOPLE, None, SearchBot, SearchBot),
        (FOR_PEOPLE, "default", DefaultBot, SearchBot),
        (FOR_A_SCRIPT, None, DefaultBot, DefaultBot),
        (FOR_A_SCRIPT, "search", SearchBot, SearchBot),
    ],
)
def test_the_campaign_keeps_the_chosen_opponent(tmp_path, options, chosen, opponent, adviser):
    with Campaign.open(tmp_path / "c.toml", create_if_missing=True) as campaign:
        Table(campaign, options, {"players": "alice bob"}, opponent=chosen).begin()
    with Campaign.open(tmp_path / "c.toml") as campaign:
        table = Table(campaign, options)
        assert type(table.seats.bot(table.game, table.seats.opponent)) is opponent
        assert type(table.seats.adviser(table.game)) is adviser


def test_a_thought_is_played_only_at_its_own_revision(tmp_path):
    with Campaign.open(tmp_path / "c.toml", create_if_missing=True) as campaign:
        table = Table(campaign, flags={"players": "alice bob"})
        table.begin()
        game = table.game
        assert table.prepare_bot_move() is None
        with table.changing():
            table.seats.bots |= {"alice", "bob"}
        first = table.prepare_bot_move().choose()
        assert table.step()
        assert move_line(game.record.entries[-1].what) == move_line(first)

        table.prepare_bot_move().choose()
        table.take_back(len(game.record.entries) - 1)
        assert table.step()
        assert game.record.entries[-1].what.player.id == "alice"
