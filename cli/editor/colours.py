"""Highlighting, as the protocol's semantic tokens."""

from collections.abc import Iterator

from lsprotocol import types as lsp

from ..highlight import Token, tokens
from .document import Document
from .transcript_file import STATEMENTS

_TYPES = {
    "comment": lsp.SemanticTokenTypes.Comment,
    "text": lsp.SemanticTokenTypes.String,
    "number": lsp.SemanticTokenTypes.Number,
    "keyword": lsp.SemanticTokenTypes.Keyword,
    "call": lsp.SemanticTokenTypes.Function,
    "field": lsp.SemanticTokenTypes.Property,
    "step": lsp.SemanticTokenTypes.Type,
}
LEGEND = lsp.SemanticTokensLegend([type.value for type in _TYPES.values()], [])
_CHECK_WORDS = ("because", "asked", "said", "to")


def semantic_tokens(document: Document) -> lsp.SemanticTokens:
    """Each token is five numbers, and its place counts from the token before it."""
    data: list[int] = []
    last_line = last_column = 0
    for number, line in enumerate(document.lines):
        for sort, start, end in _in_transcript(line) if document.is_transcript else tokens(line):
            if sort in _TYPES:
                column = document.units(line[:start])
                gap = column - last_column if number == last_line else column
                data += [
                    number - last_line,
                    gap,
                    document.units(line[start:end]),
                    list(_TYPES).index(sort),
                    0,
                ]
                last_line, last_column = number, column
    return lsp.SemanticTokens(data)


def _in_transcript(line: str) -> Iterator[Token]:
    """A statement is a keyword and a move is a call. The grammar's keywords count only in an expression."""
    verb = ""
    for token in tokens(line):
        word = line[token.start : token.end].lower()
        if token.sort in ("comment", "text"):
            yield token
        elif verb in ("", "refuse") and not line.startswith(":", token.end):
            verb = word
            yield token._replace(sort="keyword" if word in STATEMENTS else "call")
        elif word in _CHECK_WORDS:
            yield token._replace(sort="keyword")
        elif token.sort == "number" or verb in ("expect", "print", "why"):
            yield token
