"""`riskctl serve`: the table in a browser, with a link for each player."""

from typing import Annotated, Literal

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
    pace: Annotated[
        Literal["live", "days"] | None,
        typer.Option(help="At a pace of days, no turn waits for other players. The campaign keeps it."),
    ] = None,
    deadline: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="Such as 24h, 90m or off. Then a bot moves once. The campaign keeps it."
        ),
    ] = None,
    notify: Annotated[
        str | None,
        typer.Option(metavar="URL", help="An Apprise address that is told whose turn it is, or off."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the links as one line of JSON, and open no browser.")
    ] = False,
) -> None:
    """Play in a browser, each player on their own phone if they like.

    With no flags it opens the list of your campaigns. It answers the links of all of them at once.
    Every move is saved as it is made.
    """
    from ..web import start

    setup = table_flags.setup(rules, map, packets, options)._replace(
        players=players, seed=seed, bots=bots, real_dice=real_dice, opponent=opponent
    )
    language = language and chosen(language, is_for_people=True)
    start.serve(
        campaign, setup._replace(pace=pace, deadline=deadline), language, host, port, url, as_json, notify
    )
