"""Parses rule files and expressions, and tells the words of the language."""

# pyright: reportAssignmentType=false, reportIncompatibleMethodOverride=false
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any, cast

from lark import Lark, Token, UnexpectedInput
from lark import __version__ as lark_version
from lark.indenter import Indenter

from ..support import cache as disk
from ..support import limits
from ..support.errors import InputError, Problem, Source, Span
from ..support.text import COMMAS, MINUSES, OPENING_QUOTES, QUOTED
from . import nodes as s
from .syntax_errors import explain
from .tree_builder import TOO_DEEP, Builder, NameCounter

_PIECE = re.compile(
    rf"(?P<text>{QUOTED})|(?P<comment>#.*)|(?P<unclosed>[{OPENING_QUOTES}].*)|[^{OPENING_QUOTES}#]+"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_SIGNS = {**dict.fromkeys(COMMAS, ","), **dict.fromkeys(MINUSES, "-"), "×": "*", "÷": "/", "٪": "%"}
_CONTINUED = re.compile(r'(?<=[,=])\s++|(?<=\S)\s++(?=else +"|(?:and|or|sorted by)\b)')
_DECLARATION_START = re.compile(r"^[^\s)\]]", re.MULTILINE)
_MOST_PROBLEMS = 50
CONSTANTS = ("true", "false", "none")
_ONE_AT_A_TIME = Lock()  # Lark's indenter keeps its state in itself, and a server parses in many threads.


class _Blocks(Indenter):
    # Lark declares these as properties, and documents them as plain attributes.
    NL_type = "_NL"
    INDENT_type = "_INDENT"
    DEDENT_type = "_DEDENT"
    OPEN_PAREN_types = ("LPAR", "LSQB")
    CLOSE_PAREN_types = ("RPAR", "RSQB")
    tab_len = 4

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        """Stops at what is too long or too deep, before the time is spent to parse it."""
        words = 0
        for token in cast("Iterator[Token]", super().process(stream)):  # pyright: ignore[reportUnknownMemberType]
            words = 0 if token.type == "_NL" else words + 1
            if words > limits.WORDS_IN_A_LINE:
                template = "A line holds at most {limit:,} words."
                problem = Problem.of("too_many_words", template, limit=limits.WORDS_IN_A_LINE)
                raise _ParseFailure(token.start_pos, problem)
            if max(self.paren_level, len(self.indent_level)) > limits.EXPRESSION_DEPTH:
                raise _ParseFailure(token.start_pos, TOO_DEEP)
            yield token

    def handle_NL(self, token: Token) -> Iterator[Token]:
        margin = token.rpartition("\n")[2]
        width = margin.count(" ") + margin.count("\t") * self.tab_len
        if not self.paren_level and width < self.indent_level[-1] and width not in self.indent_level:
            advice = "Indent it as far as the line that it belongs with. A tab counts as four spaces."
            problem = Problem.of("bad_indent", "This line lines up with none above.", advice=advice)
            raise _ParseFailure(token.end_pos, problem)
        return super().handle_NL(token)


class _ParseFailure(Exception):
    """A position in the code, and the problem there."""


@cache
def _lark() -> Lark:
    return Lark.load(BytesIO(disk.remembered(f"The grammar, for Lark {lark_version}", _built_grammar)))  # pyright: ignore[reportUnknownMemberType]


def _built_grammar() -> bytes:
    saved = BytesIO()
    lark = Lark(
        _grammar(), parser="lalr", start=["file", "formula"], postlex=_Blocks(), propagate_positions=True
    )
    lark.save(saved)  # pyright: ignore[reportUnknownMemberType]
    return saved.getvalue()


@lru_cache(maxsize=512)
def parse(name: str, text: str) -> s.Module:
    """The declarations of a rule file, and a problem for each one that cannot be read."""
    blank = Source("", text)
    source, module = disk.remembered(text, lambda: (blank, _module(blank)))
    source.name = name
    return module


def parse_expression(span: Span, code: str | None = None, holes: bool = False) -> s.Expression:
    """The expression at `span`. `code` stands in for its text, letter for letter."""
    return _parse(span, _masked(span.text if code is None else code), "formula", NameCounter(), holes)


def _module(source: Source) -> s.Module:
    code = _masked(source.text)
    # Each declaration is parsed alone, so that one mistake hides no other.
    starts = [0]
    after_sentence = False
    for found in _DECLARATION_START.finditer(code):
        if not after_sentence:
            starts.append(found.start())
        after_sentence = found[0] == '"'
    declarations: list[s.Declaration] = []
    problems: list[Problem] = []
    tally = NameCounter()
    for start, end in zip(starts, [*starts[1:], len(code)], strict=True):
        try:
            span = Span(source, start, end)
            declarations += _parse(span, code[start:end].rstrip() + "\n", "file", tally, holes=True)
        except InputError as failure:
            problems += failure.problems
            if len(problems) >= _MOST_PROBLEMS or tally.is_over:
                break
    return s.Module(tuple(declarations), tuple(problems))


def _parse(span: Span, code: str, start: str, tally: NameCounter, holes: bool) -> Any:
    try:
        with _ONE_AT_A_TIME:
            tree = _lark().parse(code, start=start)  # pyright: ignore[reportUnknownMemberType]
    except UnexpectedInput as error:
        raise explain(error, span, code) from None
    except _ParseFailure as failure:
        position, problem = failure.args
        here = span.start + (position or 0)
        raise InputError.of([problem]).at(Span(span.source, here, here)) from None
    return Builder(span.source, span.start, tally, parse_expression if holes else None).build(tree)


def _masked(text: str) -> str:
    """What the grammar reads. Every character keeps its place, so positions hold for the real text."""

    def mask(piece: re.Match[str]) -> str:
        if piece["text"]:
            return '"' + "." * (len(piece[0]) - 2) + '"'
        if piece["comment"]:
            return " " * len(piece[0])
        if piece["unclosed"]:
            return piece[0][0].ljust(len(piece[0]))
        return _NOT_ASCII.sub(lambda found: _stand_in(found[0]), piece[0]).lower()

    return _CONTINUED.sub(lambda gap: " " * len(gap[0]), _PIECE.sub(mask, text))


@lru_cache(maxsize=4_096)
def _stand_in(character: str) -> str:
    """The character that the grammar reads for one beyond ASCII. Names are taken from the real text."""
    plain = unicodedata.normalize("NFKC", character)
    if character.isdecimal():
        return str(int(character))
    if character in _SIGNS or (len(plain) == 1 and plain.isascii() and plain not in '"#'):
        return _SIGNS.get(character, plain)
    is_part_of_a_name = unicodedata.category(character)[0] in "LM" or character in "\u200c\u200d"
    return "_" if is_part_of_a_name else character


@cache
def keywords() -> frozenset[str]:
    return frozenset(re.findall(r'"([a-z]+)"', _grammar()))


@cache
def soft_keywords() -> frozenset[str]:
    """Those that are keywords only where no name can stand."""
    terminals = re.findall(r"^_([A-Z_]+)(?:\.\d)?: +/[a-z]", _grammar(), re.MULTILINE)
    return frozenset(word for name in terminals for word in name.lower().split("_"))


def _grammar() -> str:
    return Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
