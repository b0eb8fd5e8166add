"""The lines of a game in progress follow its record, and tell how many of them need no writing again."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from riskctl.engine.bots.bots import RandomBot
from riskctl.engine.box import loading
from riskctl.engine.campaign.move_log import MoveLog
from support import new_game


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_the_unchanged_lines_and_the_rest_give_the_record(seed):
    game, bot, random = new_game(loading.pack(packets=["none"]), 3, seed), RandomBot(seed), Random(seed)
    log, on_disk = MoveLog(), []
    for _ in range(120):
        if random.random() < 0.1 and len(game.record.entries) > 4:
            game.undo(len(game.record.entries) - 2)
        else:
            game.play(bot.choose(game))
        log.follow(game.record)
        if random.random() < 0.4:
            on_disk[log.unchanged :] = log.lines[log.unchanged :]
            log.unchanged = len(log.lines)
            assert on_disk == [*game.record.lines()]
