"""Completion, hover and go to definition. All three ask which names can stand at the cursor."""

import re
from contextlib import suppress
from pathlib import Path

from lsprotocol import types as lsp

from ...dsl.sources import SHIPPED, SUFFIX, read
from ...dsl.support.errors import RiskctlError, Source, Span
from ...dsl.support.text import OPENING_QUOTES, name_key
from ...engine.views.citations import cited, source_lines
from ..highlight import tokens
from . import rule_file, transcript_file
from .document import Document
from .rule_file import RuleFile
from .symbols import Symbol

_WORD = re.compile(r"[\w\u064b-\u065f\u200c]+")
_FILE = re.compile(r'"([^"]+)"|[^\s",]+')
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&!#|~]")
_LINES_SHOWN = 12


def completions(document: Document, position: lsp.Position, rules: str) -> list[lsp.CompletionItem]:
    first_of_each: dict[str, Symbol] = {}
    for symbol in _names(document, _word_at(document, position), rules):
        first_of_each.setdefault(symbol.name, symbol)
    return [
        lsp.CompletionItem(
            label=symbol.name,
            kind=symbol.kind,
            detail=symbol.detail or None,
            documentation=symbol.sentence or None,
            sort_text=f"{index:05}",
        )
        for index, symbol in enumerate(first_of_each.values())
    ]


def hover(document: Document, position: lsp.Position, rules: str) -> lsp.Hover | None:
    word = _word_at(document, position)
    symbol = _meaning(document, word, rules)
    if symbol is None:
        return None
    code = [symbol.detail]
    if symbol.span and symbol.kind is lsp.CompletionItemKind.Field:
        code += source_lines(symbol.span)[:_LINES_SHOWN]
    prose = [symbol.sentence, cited(symbol.span) if symbol.span else ""]
    # An indented block cannot be closed early by anything in the rule text.
    parts = [
        "\n".join(f"    {line}" for line in code),
        *(_MARKDOWN.sub(r"\\\g<0>", each) for each in prose if each),
    ]
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n".join(parts)), document.range(word))


def definition(document: Document, position: lsp.Position, rules: str) -> Span | None:
    word = _word_at(document, position)
    if file := _file_at(document, word):
        return Span(Source(str(file), ""), 0, 0)
    symbol = _meaning(document, word, rules)
    return symbol.span if symbol else None


def _word_at(document: Document, position: lsp.Position) -> Span:
    """The word that the cursor touches, or an empty span at the cursor."""
    source, offset = document.source, document.offset(position)
    cursor = Span(source, offset, offset)
    start = offset - cursor.column + 1
    words = _WORD.finditer(source.text, start, start + len(cursor.whole_line))
    return next(
        (Span(source, *word.span()) for word in words if word.start() <= offset <= word.end()), cursor
    )


def _meaning(document: Document, word: Span, rules: str) -> Symbol | None:
    key = name_key(word.text)
    names = _names(document, word, rules) if key else []
    return next((each for each in names if name_key(each.name) == key and each.detail), None)


def _names(document: Document, word: Span, rules: str) -> list[Symbol]:
    if _is_prose(word.whole_line[: word.column - 1]):
        return []
    try:
        if document.is_transcript:
            return transcript_file.names_at(word)
        return rule_file.names_at(RuleFile(document.path, rules), word)
    except RiskctlError:  # The diagnostics say what is wrong.
        return []


def _is_prose(before: str) -> bool:
    """Whether a line that starts so goes on in a comment or a text. A `{hole}` in a text is code."""
    found = list(tokens(before))
    closed = max((token.end for token in found if token.sort == "text"), default=0)
    comment = next((token.start for token in found if token.sort == "comment"), None)
    if any(quote in before[closed:comment] for quote in OPENING_QUOTES):
        return before.rfind("{") <= max(before.rfind("}"), closed)
    return comment is not None


def _file_at(document: Document, word: Span) -> Path | None:
    """The rule file whose path is under the cursor, as in a `use` or a `packets` line."""
    for found in _FILE.finditer(word.whole_line):
        name = found[1] or found[0]
        if found.start() < word.column <= found.end() and name.lower().endswith(SUFFIX):
            path = document.path.parent / name.replace("riskctl:", str(SHIPPED), 1)
            with suppress(RiskctlError):
                read(path)
                return path
    return None
