"""The flags that `play` and `serve` share."""

from __future__ import annotations

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from .flags import packet_words

if TYPE_CHECKING:
    from ..engine.table.lobby import Setup

# What closing the window, Ctrl-Break or a shutdown sends, as far as this system has them.
CLOSING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGBREAK", "SIGTERM")]
_MOST_BOTS = 20

Campaign = Annotated[Path | None, typer.Option(metavar="FILE", help="The campaign to resume, or to create.")]
Players = Annotated[
    str | None, typer.Option(metavar="NAME,...", help="Who plays, in seat order: alice,bob:green,bot:easy")
]
Bots = Annotated[int, typer.Option(metavar="N", ge=0, le=_MOST_BOTS, help="Seat N bots too.")]
Opponent = Annotated[
    Literal["easy", "medium", "hard", "search", "default"] | None,
    typer.Option(metavar="LEVEL", help="How all bots play: easy, medium or hard. The campaign keeps it."),
]
Seed = Annotated[
    str | None, typer.Option(metavar="N", help="Fix all chance. Without it, nobody can foretell a roll.")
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


def setup(rules: str | None, map: str | None, packets: list[str] | None, options: list[str] | None) -> Setup:
    """The flags that choose a box and its settings."""
    from ..engine.table.lobby import Setup

    return Setup(rules, map, packet_words(packets or ()), option=" ".join(options or ()))
