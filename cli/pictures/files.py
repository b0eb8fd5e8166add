"""What the drawing commands read, and where their one document goes."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.support.errors import warning
from ...dsl.support.files import Replaces, pictures, write_output
from ..output import report, say
from ..progress import echo

_NOT_MADE = (".pdf", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".doc", ".docx")

Subject = Annotated[
    Path | None,
    typer.Argument(metavar="[FILE]", help="A campaign or a transcript. By default, the latest campaign."),
]
Number = Annotated[
    int | None, typer.Option("--game", ge=1, metavar="N", help="Which game. By default, the last.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where to write it.")]


def unless_piped(name: str) -> Path | None:
    return Path(name) if sys.stdout.isatty() else None


def deliver(text: str, path: Path | None, replaces: Replaces = pictures) -> None:
    """To the file, or with none to standard output."""
    if path is None:
        echo(text, nl=False)
    else:
        save(text, path, replaces)


def save(contents: str | bytes, path: Path, replaces: Replaces = pictures) -> None:
    write_output(path, contents, replaces)
    say(f"Wrote {path}")
    suffix = path.suffix.lower()
    if suffix in _NOT_MADE or (suffix == ".png" and isinstance(contents, str)):
        advice = "A picture is .svg or .png. A page is .html, and a browser can print it as a PDF."
        template = "This is no {suffix} file, whatever its name."
        report([warning("wrong_suffix", template, advice=advice, suffix=path.suffix)])
