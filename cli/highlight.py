"""Colours for rule text, at a terminal only. The words that count as keywords come from the grammar."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from typing import TextIO

import typer

from ..dsl import text as texts
from ..dsl.keywords import CONSTANTS, keywords

_TOKEN = re.compile(
    rf"""(?P<text>{texts.QUOTED}) | (?P<comment>\#.*) | (?P<field>(?<!\.)\.\w+) | (?P<number>\d+)
       | (?P<step>(?<![^\n])\s+\w+(?=(?:\ (?:first|last|(?:before|after)\ \w+))?:)) | (?P<word>\w+)""",
    re.VERBOSE,
)
_COLOURS = {"text": "green", "comment": "bright_black", "number": "cyan", "step": "blue", "word": "magenta"}
_QUOTED_LINE = re.compile(r"( *\d* \| )(.*)")
_HEADING = re.compile(r"#+ .*")
_MARKED = re.compile(r"(?P<code>`[^`]+`)|(?P<packet>\[(?:added|set|replaced|repealed) by \w+\])")


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def highlight(code: str) -> str:
    """One line of a rule file, with the terminal's colour codes."""
    return _TOKEN.sub(_painted, texts.printable(code))


def coloured(line: str) -> str:
    """One line of an explanation: its headings, its quoted rule text, and its packets' marks."""
    line = texts.printable(line)
    if found := _QUOTED_LINE.fullmatch(line):
        return typer.style(found[1], dim=True) + highlight(found[2])
    if _HEADING.fullmatch(line):
        return typer.style(line, bold=True)
    return _MARKED.sub(lambda mark: typer.style(mark[0], fg="cyan" if mark["code"] else "yellow"), line)


def show(lines: Iterable[str], err: bool = False) -> None:
    dress = coloured if wants_colour(sys.stderr if err else sys.stdout) else texts.printable
    for line in lines:
        typer.echo(dress(line), err=err)


def _painted(token: re.Match[str]) -> str:
    sort, word = token.lastgroup or "", token[0].strip().lower()
    if sort == "step" and word == "else":
        sort = "word"
    if sort == "word" and word in CONSTANTS:
        sort = "number"
    if sort not in _COLOURS or (sort == "word" and word not in keywords()):
        return token[0]
    return typer.style(token[0], fg=_COLOURS[sort])
