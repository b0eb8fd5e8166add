"""Colours for rule text, at a terminal or in an editor. The keywords come from the grammar."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

import typer

from ..dsl.functions import FUNCTIONS
from ..dsl.support import text as texts
from ..dsl.syntax.parser import CONSTANTS, keywords
from .progress import echo

# These words may be names too, so each is a keyword only in its own place.
_SOFT_KEYWORD = r"""^box(?=\ +") | (?<="\ )to\b | (?<=\bsay\ )to\b | (?<=[\d)]\ )rounds?\b
                  | (?<=\ in\ )secret$ | (?<=\ until\ )one\ speaks\b
                  | ^guide(?=\ +\w+\ +") | (?<=\w\ )about(?=\ [\w.,\ ]+:)"""
_TOKEN = re.compile(
    rf"""(?P<text>{texts.QUOTED}) | (?P<comment>\#.*) | (?P<field>(?<!\.)\.\w+) | (?P<number>\d+)
       | (?P<keyword>{_SOFT_KEYWORD}) | (?P<holder>\w+(?=\.\w))
       | (?P<step>(?<![^\n])\s+\w+(?=(?:\ (?:first|last|(?:before|after)\ \w+))?(?::|\ about\ )))
       | (?P<word>\w+)""",
    re.VERBOSE,
)
_COLOURS = {
    "text": "green",
    "comment": "bright_black",
    "number": "cyan",
    "step": "blue",
    "keyword": "magenta",
}
_QUOTED_LINE = re.compile(r"( *\d* \| )(.*)")
_HEADING = re.compile(r"#+ .*")
_MARKED = re.compile(r"(?P<code>`[^`]+`)|(?P<packet>\[\w+ \w+ \w+\])")


class Token(NamedTuple):
    """`sort` is `text`, `comment`, `number`, `step`, `keyword`, `field`, `call` or `name`."""

    sort: str
    start: int
    end: int


def tokens(code: str) -> Iterator[Token]:
    """The words of one line of a rule file."""
    for found in _TOKEN.finditer(code):
        sort, word = found.lastgroup or "", found[0].lstrip()
        if sort == "holder":
            sort = "name"
        elif sort == "word" or (sort == "step" and word.lower() == "else"):
            sort = _sort_of(word.lower(), code.startswith("(", found.end()))
        yield Token(sort, found.end() - len(word), found.end())


def _sort_of(word: str, has_parentheses: bool) -> str:
    if word in CONSTANTS:
        return "number"
    if word in keywords() and not (has_parentheses and word in FUNCTIONS):
        return "keyword"
    return "call" if has_parentheses else "name"


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def highlight(code: str) -> str:
    """One line of a rule file, with the terminal's colour codes."""
    code = texts.printable(code)
    for sort, start, end in reversed(list(tokens(code))):
        if sort in _COLOURS:
            code = code[:start] + typer.style(code[start:end], fg=_COLOURS[sort]) + code[end:]
    return code


def coloured(line: str) -> str:
    """One line of an explanation: its headings, its quoted rule text, and its packets' marks."""
    line = texts.printable(line)
    if found := _QUOTED_LINE.fullmatch(line):
        return typer.style(found[1], dim=True) + highlight(found[2])
    if _HEADING.fullmatch(line):
        return typer.style(line, bold=True)
    return _MARKED.sub(lambda mark: typer.style(mark[0], fg="cyan" if mark["code"] else "yellow"), line)


def show(lines: Iterable[str], err: bool = False) -> None:
    styled = coloured if wants_colour(sys.stderr if err else sys.stdout) else texts.printable
    for line in lines:
        echo(styled(line), err=err)
