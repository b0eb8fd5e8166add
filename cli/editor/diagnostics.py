"""The checker's problems as an editor shows them, and the fixes that "did you mean" offers."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp
from rapidfuzz.distance import OSA

from ...dsl.sources import path_from
from ...dsl.support.errors import SUGGESTION, Problem, Span
from ...dsl.support.messages import Message
from ...dsl.support.text import name_key
from .document import Document

_WORD = re.compile(r"[\w\u200c]+")
_LONGEST_NAME = 4  # In words, such as `new guinea` or `./rules/tolls.rules`.


class Finding(NamedTuple):
    diagnostic: lsp.Diagnostic
    fixes: list[lsp.TextEdit]


def findings(
    document: Document, problems: list[Problem], locate: Callable[[Span], lsp.Location]
) -> Iterator[Finding]:
    """An error in another file is shown here too, since this text may be its cause."""
    for problem in problems:
        span = problem.span
        if span and document.holds(span):
            here = _visible(document.first_line_of(span))
            yield Finding(_diagnostic(problem, document.range(here)), list(_fixes(document, problem, here)))
        elif span is None or not problem.warning:
            diagnostic = _diagnostic(problem, document.range(_mention(document, span)))
            if span:
                diagnostic.message = f"{Path(span.source.name).name}:{span.line}: {diagnostic.message}"
                diagnostic.related_information = [
                    lsp.DiagnosticRelatedInformation(locate(span), problem.message)
                ]
            yield Finding(diagnostic, [])


def _diagnostic(problem: Problem, range: lsp.Range) -> lsp.Diagnostic:
    return lsp.Diagnostic(
        range=range,
        message="\n".join([problem.message, *problem.notes]),
        severity=lsp.DiagnosticSeverity.Warning if problem.warning else lsp.DiagnosticSeverity.Error,
        code=problem.code,
        source="riskctl",
    )


def _visible(span: Span) -> Span:
    """An empty span cannot be underlined, so it takes the character before it."""
    is_empty = span.start == span.end and span.column > 1
    return Span(span.source, span.start - 1, span.end) if is_empty else span


def _mention(document: Document, span: Span | None) -> Span:
    """Where a document names the file of a span, or else its first line."""
    source, name = document.source, Path(span.source.name).name if span else ""
    if name and (found := re.search(rf"^[^#\n]*?\b({re.escape(name)})", source.text, re.MULTILINE)):
        return Span(source, *found.span(1))
    return Span(source, 0, source.line_starts[1] - 1)


def _fixes(document: Document, problem: Problem, span: Span) -> Iterator[lsp.TextEdit]:
    for note in problem.notes:
        if isinstance(note, Message) and note.code == SUGGESTION and "name" in note.arguments:
            name = str(note.arguments["name"])
            if Path(name).is_absolute():
                name = path_from(document.path.parent, Path(name)).removeprefix("./")
            if typo := min(_stretches(span), key=lambda each: _distance(each.text, name), default=None):
                yield lsp.TextEdit(document.range(typo), name)


def _stretches(span: Span) -> Iterator[Span]:
    """What a suggestion could replace. A problem may mark more than the name, or only its first word."""
    line_end = span.start - span.column + 1 + len(span.whole_line)
    words = list(_WORD.finditer(span.source.text, span.start, line_end))
    for index, first in enumerate(words):
        if first.start() < span.end:
            for last in words[index : index + _LONGEST_NAME]:
                yield Span(span.source, first.start(), last.end())
    yield span


def _distance(typed: str, name: str) -> float:
    return OSA.normalized_distance(name_key(typed), name_key(name))
