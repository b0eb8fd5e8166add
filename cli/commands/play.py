"""`riskctl play`: people round one screen, or lines from a pipe."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...dsl.text import clean, quote
from ..flags import Options, TakesLists, packet_words

app = typer.Typer()

_MOST_BOTS = 20


@app.command(cls=TakesLists)
def play(
    campaign: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The campaign to go on with, or to found.")
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="Who plays, in seat order: alice,bob:green")
    ] = None,
    bots: Annotated[int, typer.Option(metavar="N", min=0, max=_MOST_BOTS, help="Seat so many bots too.")] = 0,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Fix all chance. A new campaign takes a random seed.")
    ] = None,
    rules: Annotated[
        str | None, typer.Option(metavar="NAME-or-PATH", help="A new campaign's rule set. [default: legacy]")
    ] = None,
    map: Annotated[str | None, typer.Option(metavar="PATH", help="A new campaign's map.")] = None,
    packets: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD...", help="A new campaign's packets: all, none, names or files."),
    ] = None,
    options: Options = None,
    real_dice: Annotated[bool, typer.Option("--real-dice", help="Roll real dice, and type them in.")] = False,
) -> None:
    """Play at the table. Every move is saved as it is made.

    With no flags it offers to resume a campaign, or asks who plays. With standard input piped, it reads
    the lines of a transcript and prints plain text.
    """
    from ...engine.table.lobby import as_players
    from ..terminal import start

    header = {
        "rules": rules and quote(rules),
        "map": map and quote(map),
        "packets": " ".join(quote(word) for word in packet_words(packets or ())),
        "players": players and as_players(clean(players)),
        "option": " ".join(options or ()),
        "seed": seed,
    }
    flags = {word: clean(text).replace("\n", " ") for word, text in header.items() if text}
    start.play(campaign, flags, bots, real_dice)
