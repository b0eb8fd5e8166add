"""Says what is wrong with a line that the grammar cannot read, in an author's words."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Token, UnexpectedInput

from ..support.errors import InputError, Span, did_you_mean
from ..support.text import OPENING_QUOTES

DECLARING_WORDS = (
    *("use", "map", "kind", "given", "borders", "setting", "deck", "role", "value", "event", "action"),
    *("phase", "always", "on", "replace", "repeal", "packet", "opens", "needs"),
)
STEP_WORDS = (
    *("add", "subtract", "at least", "at most", "becomes", "seen if", "until", "consider", "prefer"),
    *("require", "say", "stop", "let", "if", "else", "for", "while", "ask", "answer", "default"),
)
_SHORTHANDS = {"START": r"(?:^ *|(?<=: ))", "THING": r"\b[\w.]+(?:\([^()]*\))?(?:\.\w+)*"}
_LONGEST_LINE = 240  # Beyond it, a line is not searched for common mistakes.

# How each kind of line goes, by its first word.
_SHAPES = {
    "box": 'box "Title" for "ten games" version "1.0" by "Ana"',
    "use": 'use "other_file.rules"',
    "map": 'map "world.rules"',
    "kind": "kind weather: rain, shine",
    "given": "given peru, japan: star = true",
    "setting": "setting toll = 2",
    "deck": "deck omens of omen",
    "role": "role score: player.points",
    "value": "value toll(p: player) = 2",
    "event": "event flood(t: territory)",
    "action": "action dig(t: territory, n in 1 .. 3) in attack",
    "answer": "answer pay(n in 1 .. 3)",
    "phase": "phase harvest in turn after attack",
    "always": 'always solvent(p: player): require p.points >= 0 else "{p} is in debt."',
    "on": "on income: add 1",
    "replace": "replace income.minimum: at least 4",
    "repeal": "repeal income.minimum",
    "packet": 'packet toll_roads "Toll Roads"',
    "opens": "opens on capture if to.star",
    "require": 'require from.armies > 2 else "Too few."',
    "say": 'say "{p} pays the toll."',
    "let": "let toll = 2",
    "for": "for t in territory if t.star: t.armies += 1",
    "if": "if t.star: t.armies += 1",
    "ask": 'ask p "Will you pay?", and indented under it, answer pay',
    "at": "at most 12",
    "add": "add 1 if p.points > 10",
    "borders": "borders, and indented under it, peru: brazil, argentina",
    "needs": "needs other_packet",
    "seen": "seen if viewer == it",
    "has": "territory has fort: flag for the campaign",
}

_WANTED = (
    ("NUMBER", "a value"),
    ("_INDENT", "an indented line"),
    ("ANSWER", "an `answer`"),
    ("THEN", "`then`"),
    ("RPAR", "`)`"),
    ("RSQB", "`]`"),
    ("NAME", "a name"),
    ("TEXT", "text in quotes"),
)


def explain(error: UnexpectedInput, span: Span, code: str) -> InputError:
    """The problem behind a parse error in `code`, which is the text at `span`."""

    def place(start: int, length: int = 1) -> Span:
        return Span(span.source, span.start + start, span.start + start + length)

    token: Token | None = getattr(error, "token", None)
    kind = token.type if token is not None else ""
    position = len(code.rstrip()) if kind == "$END" else error.pos_in_stream or 0
    if kind == "_INDENT":
        start = position + len(code[position:]) - len(code[position:].lstrip())
        advice = "Line it up with the line above. To continue a long line, put it in parentheses."
        if code[start] == '"' and re.search(r'\bsay +"\.*"\s*$', code[:start][-_LONGEST_LINE:]):
            advice = "To say several lines, write `say` alone, and indent all of them under it."
        template = "This line is indented, but the one above opens no block."
        return InputError("unexpected_indent", template, at=place(start), advice=advice)
    if (bracket := _unclosed(code)) is not None and bracket < position:
        return InputError(
            "unclosed_bracket", "This `{bracket}` is never closed.", bracket=code[bracket], at=place(bracket)
        )

    expected: set[str] = set(getattr(error, "accepts", None) or ())
    is_at_an_end = kind in ("$END", "_NL", "_DEDENT")
    if expected == {"_INDENT"}:
        position = len(code[:position].rstrip())
    start = code.rfind("\n", 0, position) + 1
    line = code[start:].partition("\n")[0].rstrip()
    whole = place(start + len(line) - len(line.lstrip()), len(line.strip()))
    if expected == {"_INDENT"}:
        advice = "Indent its answers under it, as in `answer pay`." if re.search(r"\bask\b", line) else ""
        template = "Nothing is indented under this line."
        return InputError("empty_block", template, at=whole, advice=advice or "Indent what belongs to it.")
    if is_at_an_end and re.fullmatch(r'\s*"\.*"', line) and span.text != line:
        advice = "A sentence stands on the line above the rule that it tells of."
        return InputError(
            "sentence_without_rule", "This sentence has no rule under it.", at=whole, advice=advice
        )

    word = "" if is_at_an_end else str(token) if token is not None else code[position]
    if word and word in OPENING_QUOTES and '"""' not in line:
        template = "This text has no closing quote."
        return InputError("unclosed_quote", template, at=place(position), advice="A text stays on one line.")
    if "ANSWER" in expected and "NAME" not in expected and word:
        advice = f"Write `answer {word}`, or for the one that goes without saying, `default answer {word}`."
        return InputError(
            "not_an_answer",
            "Only answers stand under `ask`.",
            at=place(position, len(word)),
            advice=advice if word.isalpha() else "",
        )
    is_a_formula = not code.endswith("\n")  # As in a transcript's check, or between braces.
    if known := _common_mistake(
        line, place(start, len(line)), min(position - start, len(line)), is_a_formula
    ):
        return known
    wanted = next((words for name, words in _WANTED if name in expected), "")
    advice = _advice(line) if not is_a_formula else "To compare, write `==`." if word == "=" else ""
    if is_at_an_end:
        template = "This stops short of {wanted}." if wanted else "This line is not finished."
        return InputError("unfinished_line", template, place(start + len(line)), advice, wanted=wanted)
    where = place(position, len(word))
    template = (
        "`{word}` does not fit here: {wanted} should come." if wanted else "`{word}` does not fit here."
    )
    return InputError("unexpected_word", template, where, advice, word=where.text[:40], wanted=wanted)


def instead_of(name: str) -> str:
    """What to write for a name that other languages have, or nothing."""
    return next(
        (advice for names, advice in common_mistakes()["instead"].items() if name in names.split()), ""
    )


@cache
def common_mistakes() -> dict[str, Any]:
    import tomllib

    return tomllib.loads(Path(__file__).with_name("common_mistakes.toml").read_text(encoding="utf-8"))


def _common_mistake(line: str, span: Span, column: int, is_a_formula: bool) -> InputError | None:
    """The first known way of going wrong that fits the line where the grammar gave up."""
    known = [
        *common_mistakes()["marks"],
        *(() if is_a_formula else common_mistakes()["lines"]),
        *common_mistakes()["expressions"],
    ]
    for mistake in known if len(line) <= _LONGEST_LINE else ():
        pattern = re.sub("START|THING", lambda word: _SHORTHANDS[word[0]], mistake["pattern"])
        for found in re.finditer(pattern, line.replace("\t", " ")):
            if found.start() <= column <= found.end():
                words = [span.text[slice(*found.span(group))].strip() for group in range(found.re.groups + 1)]
                start = span.start + found.start() + len(found[0]) - len(found[0].lstrip())
                where = Span(span.source, start, span.start + found.end())
                arguments = {str(group): word for group, word in enumerate(words)}
                return InputError(
                    mistake.get("code", "common_mistake"),
                    mistake["message"],
                    **arguments,
                    at=where,
                    advice=mistake["advice"].format(*words),
                )
    return None


def _advice(line: str) -> str:
    """How a line that starts so should go."""
    is_step = line[:1].isspace()
    words = re.findall(
        r"\w+", re.sub(r"^\s+\w+( (first|last|before \w+|after \w+))?:", "", line[:_LONGEST_LINE])
    )
    first = words[0] if words else ""
    if shape := _SHAPES.get(first) or ("has" in words[1:2] and _SHAPES["has"]):
        return f"Such a line looks like this: {shape}"
    if first in (*STEP_WORDS, *DECLARING_WORDS) or "=" in line or "(" in line:
        return ""
    otherwise = (
        "A step changes something, as in `p.points += 1`, or sets off an event, as in `flood(peru)`."
        if is_step
        else "Words for people go in double quotes, or after `#`."
    )
    return did_you_mean(first, STEP_WORDS if is_step else DECLARING_WORDS, otherwise if words else "")


def _unclosed(code: str) -> int | None:
    opened: list[int] = []
    for bracket in re.finditer(r"[()\[\]]", code):
        if bracket[0] in "([":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    return opened[-1] if opened else None
