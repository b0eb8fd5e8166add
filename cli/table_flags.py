"""The flags that `play` and `serve` share."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..dsl.support.text import clean, quote
from .flags import packet_words

_MOST_BOTS = 20


class OpponentName(StrEnum):
    search = "search"
    default = "default"


Campaign = Annotated[Path | None, typer.Option(metavar="FILE", help="The campaign to resume, or to create.")]
Players = Annotated[
    str | None, typer.Option(metavar="NAME,...", help="Who plays, in seat order: alice,bob:green")
]
Bots = Annotated[int, typer.Option(metavar="N", ge=0, le=_MOST_BOTS, help="Seat N bots too.")]
Opponent = Annotated[
    OpponentName | None,
    typer.Option(help="The bot to play against: search is strong, default is easy. The campaign keeps it."),
]
Seed = Annotated[
    str | None, typer.Option(metavar="N", help="Fix all chance. A new campaign takes a random seed.")
]
Rules = Annotated[
    str | None, typer.Option(metavar="NAME-or-PATH", help="A new campaign's rule set. [default: legacy]")
]
Map = Annotated[str | None, typer.Option(metavar="PATH", help="A new campaign's map.")]
Packets = Annotated[
    list[str] | None,
    typer.Option(metavar="WORD...", help="A new campaign's packets: all, none, names or files."),
]
RealDice = Annotated[bool, typer.Option("--real-dice", help="Roll real dice, and type them in.")]


def header(
    players: str | None,
    seed: str | None,
    rules: str | None,
    map: str | None,
    packets: list[str] | None,
    options: list[str] | None,
) -> dict[str, str]:
    """The header lines that the flags stand for, by their first word."""
    from ..engine.table.lobby import as_players

    lines = {
        "rules": rules and quote(rules),
        "map": map and quote(map),
        "packets": " ".join(quote(word) for word in packet_words(packets or ())),
        "players": players and as_players(clean(players)),
        "option": " ".join(options or ()),
        "seed": seed,
    }
    return {word: clean(text).replace("\n", " ") for word, text in lines.items() if text}
