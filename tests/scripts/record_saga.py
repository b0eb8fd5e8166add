"""Records a whole saga campaign by bots, for the tests to replay. Run it when the saga's rules change.

python tests/scripts/record_saga.py
"""

from pathlib import Path

from riskctl.dsl.support.text import quote
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.box import loading
from riskctl.engine.game.commands import Seat, Seating, written
from riskctl.engine.game.game import Game

TARGET = Path(__file__).parents[1] / "rules" / "saga_campaign.game"
# Dee joins late, and Bo misses two games, one of them the last.
TABLES = ["ana bo cy"] * 3 + ["ana bo cy dee"] * 3 + ["ana dee"] + ["ana bo cy dee"] * 7 + ["ana cy dee"]


def lines():
    yield from (f"# SPOILERS. Recorded by tests/scripts/{Path(__file__).name}.", "rules saga")
    game = Game(loading.pack("saga"))
    for number, names in enumerate(TABLES, 1):
        seating, bot = Seating(tuple(map(Seat, names.split()))), DefaultBot(number)
        game.seat(seating)
        game.begin()
        while not game.is_over:
            bot.move(game)
        yield from ["", "next game"] if number > 1 else []
        yield from (*seating.lines(), *game.record.lines())
        yield f"expect winner == {written(game['winner'])} and round == {game['round']}"
    yield "expect campaign_over"
    yield from (f"expect said {quote(line)}" for line in game.epilogue)


if __name__ == "__main__":
    TARGET.write_text("".join(f"{line}\n" for line in lines()), encoding="utf-8")
