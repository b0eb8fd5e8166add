"""Plain output and errors. Users' text stays text: nothing here is markup, and no control code gets out."""

import json
import re
import shlex
import sys
from collections.abc import Iterable

import typer

from ..dsl.support.errors import Problem, Span
from ..dsl.support.text import printable
from .progress import echo

_WIDEST_QUOTE = 160
_PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\-]+")
# What can steer a terminal, though JSON itself would let it through.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    echo("\n".join(printable(line) for line in text.split("\n")))


def say_json(data: object) -> None:
    text = json.dumps(data, indent=2, ensure_ascii=False)
    echo(_RAW_IN_JSON.sub(lambda code: f"\\u{ord(code[0]):04x}", text))


def shell_word(word: object) -> str:
    """One word of a command that the user may paste into their own shell."""
    text = str(word)
    if sys.platform == "win32":
        return text if _PLAIN_ON_WINDOWS.fullmatch(text) else f'"{text}"'
    return shlex.quote(text)


def complain(text: str) -> None:
    echo(printable(text), err=True)


def report(problems: Iterable[Problem]) -> None:
    for problem in problems:
        heading, *rest = problem_lines(problem)
        if sys.stderr.isatty():
            from .highlight import highlight, wants_colour

            if wants_colour(sys.stderr):
                heading = typer.style(heading, fg="yellow" if problem.warning else "red")
                if problem.span and problem.span.source.name.endswith(".rules"):
                    rest[0] = highlight(rest[0])
        echo(heading, err=True)
        for line in rest:
            echo(line, err=True)


def problem_lines(problem: Problem) -> list[str]:
    """`FILE:LINE:COLUMN: what is wrong`, the line with a caret under the place, and the notes."""
    where = f"{problem.span}: " if problem.span else ""
    lines = [f"{where}{'warning: ' if problem.warning else ''}{problem.message}"]
    lines += _quoted(problem.span) if problem.span and problem.span.source.text else []
    return [printable(line) for line in (*lines, *(f"  {note}" for note in problem.notes))]


def problem_data(problem: Problem) -> dict[str, object]:
    span = problem.span
    return {
        "file": span and span.source.name,
        "line": span and span.line,
        "column": span and span.column,
        "severity": "warning" if problem.warning else "error",
        "message": problem.message,
        "notes": list(problem.notes),
    }


def _quoted(span: Span) -> list[str]:
    from rich.cells import cell_len

    line, column = span.whole_line, span.column - 1
    start = max(0, column - _WIDEST_QUOTE // 2) if len(line) > _WIDEST_QUOTE else 0
    line, column = line[start : start + _WIDEST_QUOTE], column - start
    marked = line[column : column + span.end - span.start]
    return [f"    {line}", f"    {' ' * cell_len(line[:column])}{'^' * max(1, cell_len(marked))}"]
