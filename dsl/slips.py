"""Says what is wrong with a line that the grammar cannot read, in an author's words."""

from __future__ import annotations

import re

from lark import Token, UnexpectedInput

from .problems import Malformed, Span, did_you_mean

DECLARING_WORDS = (
    *("use", "map", "kind", "given", "borders", "setting", "deck", "role", "value", "event", "action"),
    *("phase", "always", "on", "replace", "repeal", "packet", "opens", "needs"),
)
STEP_WORDS = (
    *("add", "subtract", "at least", "at most", "becomes", "seen if", "until", "consider", "prefer"),
    *("require", "say", "stop", "let", "if", "else", "for", "while", "ask", "answer", "default"),
)
_JOINING_WORDS = ("and", "or", "not", "in", "if", "then", "else", "for", "has", "before", "after", "as")

# How each kind of line goes, by its first word.
_SHAPES = {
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
    "ask": 'ask p "Will you pay?"',
    "at": "at most 12",
    "seen": "seen if viewer == it",
    "has": "territory has fort: flag for the campaign",
}

# What people bring from other languages, or from prose.
_HABITS = {
    "&&": "Write `and`.",
    "||": "Write `or`.",
    "!": "Write `not`, or `!=` for `is not`.",
    "//": "Write `/`, which rounds down. A comment starts with `#`.",
    "*=": "Write `x = x * 2`.",
    "/=": "Write `x = x / 2`.",
    "++": "Write `x += 1`.",
    ";": "Give each statement a line of its own.",
    "'": "Text goes in double quotes.",
    "{": "A block is indented, with no braces.",
    "=": "To compare, write `==`.",
    "==": "To change something, write `=`. Compare two things at a time, and join with `and`.",
    "is": "To compare, write `==` or `!=`.",
    "elif": "Write `else if`.",
    "return": "A value changes with `becomes`, and a rule ends early with `stop`.",
    "where": "Write `[t for t in territory if ...]`.",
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


def explain(error: UnexpectedInput, span: Span, code: str) -> Malformed:
    """The problem behind a parse error in `code`, which is the text at `span`."""

    def place(start: int, length: int = 1) -> Span:
        return Span(span.source, span.start + start, span.start + start + length)

    token: Token | None = getattr(error, "token", None)
    kind = token.type if token is not None else ""
    position = len(code.rstrip()) if kind == "$END" else error.pos_in_stream or 0
    if kind == "_INDENT":
        start = position + len(code[position:]) - len(code[position:].lstrip())
        advice = "Line it up with the line above. To continue a long line, put it in parentheses."
        return Malformed("This line is indented, but the one above opens no block.", place(start), advice)
    if (bracket := _unclosed(code)) is not None and bracket < position:
        return Malformed(f"This `{code[bracket]}` is never closed.", place(bracket))

    line = code[code.rfind("\n", 0, position) + 1 :].partition("\n")[0]
    expected: set[str] = set(getattr(error, "accepts", None) or ())
    wanted = next((words for name, words in _WANTED if name in expected), "")
    if kind in ("$END", "_NL", "_DEDENT"):
        if re.fullmatch(r'\s*"\.*"\s*', line) and span.source.text[span.start : span.end] != line:
            advice = "A sentence stands on the line above the rule that it tells of."
            return Malformed("This sentence has no rule under it.", place(position - 1), advice)
        return Malformed(f"This stops short of {wanted or 'its end'}.", place(position), _advice(line))

    word = str(token) if token is not None else code[position]
    if word in '"“”„«':
        return Malformed("This text has no closing quote.", place(position), "A text stays on one line.")
    marks = re.compile(r"[=!<>*/+&|]+").findall(code[max(position - 1, 0) : position + 2])
    habit = next((_HABITS[mark] for mark in (*marks, word, *line.split()[:1]) if mark in _HABITS), "")
    if (word == "." and code[position - 1 : position].isdigit()) or (
        word.isdigit() and code[position - 1] == "."
    ):
        habit = "Numbers are whole. For a half, write `n / 2`."
    where = place(position, len(word))
    found = f"`{where.text[:40]}` does not fit here"
    message = f"{found}: {wanted} should come." if wanted and not habit else f"{found}."
    return Malformed(message, where, habit or _advice(line) or did_you_mean(word, _JOINING_WORDS))


def _advice(line: str) -> str:
    words = re.findall(r"\w+", re.sub(r"^\s+\w+( \w+){0,2}:", " ", line) if line[:1].isspace() else line)
    first = words[0] if words else ""
    if shape := _SHAPES.get(first) or ("has" in words[1:2] and _SHAPES["has"]):
        return f"Such a line looks like this: {shape}"
    known = STEP_WORDS if line[:1].isspace() else DECLARING_WORDS
    return "" if first in known else did_you_mean(first, known)


def _unclosed(code: str) -> int | None:
    opened: list[int] = []
    for bracket in re.finditer(r"[()\[\]]", code):
        if bracket[0] in "([":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    return opened[-1] if opened else None
