"""`riskctl serve`: the table in a browser, with a link for each player."""

from __future__ import annotations

from typing import Annotated

import typer

from .. import table_flags
from ..flags import Language, Options, TakesLists
from ..locale.choice import chosen

app = typer.Typer()


@app.command(cls=TakesLists)
def serve(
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
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets phones on your network in.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(metavar="N", ge=0, le=65535, help="0 picks a free one. [default: 8000]")
    ] = None,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="What the links start with, behind a proxy.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the links as one line of JSON, and open no browser.")
    ] = False,
) -> None:
    """Play in a browser, each player on their own phone if they like.

    With no flags it opens the host's page, where you resume or create a campaign. Every move is saved as
    it is made.
    """
    from ..web import start

    setup = table_flags.setup(rules, map, packets, options)._replace(
        players=players, seed=seed, bots=bots, real_dice=real_dice, opponent=opponent and opponent.value
    )
    start.serve(campaign, setup, language and chosen(language, is_for_people=True), host, port, url, as_json)
