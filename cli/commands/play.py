"""`riskctl play`: people round one screen, or lines from a pipe."""

import typer

from .. import table_flags
from ..flags import Language, Options, TakesLists

app = typer.Typer()


@app.command(cls=TakesLists)
def play(
    campaign: table_flags.Campaign = None,
    players: table_flags.Players = None,
    bots: table_flags.Bots = 0,
    opponent: table_flags.Opponent = None,
    seed: table_flags.Seed = None,
    rules: table_flags.Rules = None,
    map: table_flags.Map = None,
    packets: table_flags.Packets = None,
    options: Options = None,
    real_dice: table_flags.RealDice = False,
    language: Language = None,
) -> None:
    """Play at the table. Every move is saved as it is made.

    With no flags it offers to resume a campaign, or asks who plays. With standard input piped, it reads
    the lines of a transcript and prints plain text.
    """
    from ..terminal import start

    setup = table_flags.setup(rules, map, packets, options)._replace(
        players=players, seed=seed, bots=bots, real_dice=real_dice, opponent=opponent
    )
    start.play(campaign, setup, language)
