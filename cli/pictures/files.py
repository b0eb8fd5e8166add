"""What the drawing commands read, and where their one document goes."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.errors import InputError
from ...dsl.messages import Message
from ..output import say

_PRECIOUS = (".toml", ".game", ".rules", ".map")  # A slip in `-o` must not cost anyone a campaign.

Subject = Annotated[
    Path | None,
    typer.Argument(metavar="[FILE]", help="A campaign or a transcript. By default, the latest campaign."),
]
Number = Annotated[
    int | None, typer.Option("--game", min=1, metavar="N", help="Which game. By default, the last.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where to write it.")]


def unless_piped(name: str) -> Path | None:
    return Path(name) if sys.stdout.isatty() else None


def deliver(text: str, path: Path | None, keeping: bool = False) -> None:
    """Always as UTF-8. With `keeping`, a file that is there already and differs is left alone."""
    if path is None:
        stream = sys.stdout
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
        typer.echo(text, nl=False)
        return
    try:
        if (
            (keeping or path.suffix.lower() in _PRECIOUS)
            and path.is_file()
            and path.read_bytes() not in (b"", text.encode())
        ):
            raise InputError(
                Message("file_exists", "There is already a file `{path}`.", path=path),
                None,
                "Remove it, or choose another name.",
            )
        path.write_bytes(text.encode())
    except (OSError, ValueError) as error:
        raise InputError(
            Message(
                "cannot_write",
                "`{path}` cannot be written: {cause}.",
                path=path,
                cause=getattr(error, "strerror", error),
            )
        ) from None
    say(f"Wrote {path}")
