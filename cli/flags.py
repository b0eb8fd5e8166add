"""Flags that stand for a transcript's header lines, and are typed as those lines are."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..dsl.support.text import clean
from ..dsl.transcript import Line, Typed, Word

Rules = Annotated[str, typer.Option(metavar="NAME-or-PATH", help="The rule set.")]
Map = Annotated[str | None, typer.Option(metavar="PATH", help="Another map.")]
Options = Annotated[
    list[str] | None, typer.Option("--option", metavar="NAME=VALUE...", help="Settings of the rules.")
]
Language = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="en, or fa for Persian. At a terminal, the default is your locale's."),
]
Spoilers = Annotated[
    bool, typer.Option("--spoilers", help="Show secrets and sealed packets, which a player should not see.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]


class TakesLists(TyperCommand):
    """Reads `--packets a b` as `--packets a --packets b`. A number or another flag ends the list."""

    lists: tuple[str, ...] = ("--packets", "--option", "--by")
    takes_numbers = False  # If so, a number is an item like any other.

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            is_item = not word.startswith("-") and (self.takes_numbers or not word.isdigit())
            if is_item and len(spread) >= 2 and spread[-2] in self.lists:
                spread.append(spread[-2])
            spread.append(word)
        return super().parse_args(ctx, spread)


def packet_words(given: Sequence[str]) -> list[str]:
    """Commas separate packets too, except within the name of a file."""
    parts = (part for word in given for part in ([word] if Path(word).is_file() else word.split(",")))
    return [part.strip() for part in parts if part.strip()]


def typed_line(flag: str, text: str) -> Line | None:
    """A flag's text as a line of a transcript. An error in it is shown under the flag's name."""
    return Typed(clean(text).replace("\n", " "), flag).line()


def option_words(given: Sequence[str] | None) -> list[Word]:
    line = typed_line("--option", " ".join(["option", *(given or ())]))
    return list(line.words) if line else []
