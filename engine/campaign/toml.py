"""A campaign as TOML text: written by tomli-w, and read back however an editor has saved it."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import tomli_w
from pydantic import ValidationError

from ...dsl.support.errors import InputError, Source, Span, did_you_mean
from ...dsl.support.text import DIGITS, clean
from .schema import FORMAT, Document, PastGame

_HEADING = """\
# A riskctl campaign. `riskctl campaign show` tells its story.
# The encoded parts would spoil sealed packets and secrets. Leave them as they are.

"""
_DOTS_IN_A_HEADING = 64
_DOTS_SQUARED = 20_000_000
# Straight texts and comments come first, since all is as it should be inside them.
_TOKEN = re.compile(
    r'''(?P<kept>"""[^"“”]*+""" | "(?!["“”]{2})(?:[^"\\\n”]++|\\.|”(?![ \t]*+[,\]}]))*+"
               | '[^'\n]*+' | \#[^\n]*+)
      | [“”„"]{3}(?P<rows>[^“”„"]*+)[“”"]{3}
      | [“”„"](?P<curly>(?:[^“”"\\\n]++|\\.)*+)[“”"] | «(?P<angled>[^»"\n]*+)» | ‘(?P<single>[^’"\n]*+)’
      | (?P<flag>(?<![\w.])(?i:true|false)(?=[ \t]*+(?:[,\]}\#\n]|\Z))) | (?P<digits>[۰-۹٠-٩−،]++)
      | (?P<stray>["'“”„«‘][^\n]*+)''',
    re.VERBOSE,
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def written(document: Document) -> str:
    data = document.model_dump(exclude_defaults=True, exclude={"history", "encoded"})
    # One table at a time, so that `end` stays at the end.
    *head, end = (tomli_w.dumps({key: value}) for key, value in data.items())
    history = (_past_game(game.model_dump_json()) for game in document.history)
    sources = "".join(f'    """\n{rows}""",\n' for rows in document.encoded.sources)
    # Base64 needs no escapes, and tomli-w would take its time looking for some.
    encoded = f'[encoded]\nhidden = """\n{document.encoded.hidden}"""\nsources = [\n{sources}]\n'
    text = _HEADING + "\n".join([*head, *history, encoded, end])
    # A reader tidies what editors put in. It must find nothing to tidy in what the game has stored.
    return text if clean(text) == text else _NOT_ASCII.sub(lambda letter: f"\\U{ord(letter[0]):08x}", text)


@lru_cache(maxsize=2048)
def _past_game(json: str) -> str:
    """Cached, since the file is saved often and its past games do not change."""
    game = PastGame.model_validate_json(json).model_dump(exclude_defaults=True)
    return tomli_w.dumps({"history": [game]}, multiline_strings=True)


def validated(data: dict[str, Any], source: Source) -> Document:
    version = data.get("format")
    if type(version) is int and version > FORMAT:
        raise InputError(
            "newer_format",
            "This campaign is in format {version}, which needs a newer riskctl.",
            version=version,
            at=place(source, ["format"]),
            advice=f"This one reads up to format {FORMAT}.",
        )
    if not data:
        raise InputError("empty_file", "This is empty.", at=Span(source, 0, 0))
    if not data.keys() & {"format", "encoded"}:
        raise InputError("not_a_campaign", "This is not a campaign.", at=Span(source, 0, 0))
    if not data.get("end"):
        raise InputError("cut_off", "This campaign is cut off.", at=_end_of(source))
    try:
        return Document.model_validate(data)
    except ValidationError as error:
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        keys = [str(key) for key in first["loc"] if key != "[key]"]
        what = {"extra_forbidden": "a campaign has no such part", "missing": "it is missing"}.get(
            first["type"], first["msg"].removeprefix("Value error, ").lower()
        )
        advice = did_you_mean(keys[0], Document.model_fields) if len(keys) == 1 else ""
        raise InputError(
            "bad_campaign_field",
            "`{field}` is wrong: {what}.",
            field=".".join(keys),
            what=what,
            at=place(source, keys),
            advice=advice,
        ) from None


def tables(source: Source) -> dict[str, Any]:
    # tomllib needs time and memory by the square of a dotted key's length.
    lines = [(line.count("."), line.lstrip()[:1]) for line in source.text.split("\n") if "." in line]
    if sum(dots**2 for dots, _ in lines) > _DOTS_SQUARED or any(
        dots > _DOTS_IN_A_HEADING and first == "[" for dots, first in lines
    ):
        raise InputError(
            "nested_too_deeply", "The keys here have too many parts for a campaign.", at=Span(source, 0, 0)
        )
    try:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(source.text)
        return tomllib.loads(_TOKEN.sub(_straightened, source.text))
    except (ValueError, RecursionError) as error:
        cause, _, where = str(error).partition(" (at ")
        if where.startswith("end"):
            raise InputError("cut_off", "This campaign is cut off.", at=_end_of(source)) from None
        span = Span(source, 0, 0)
        if found := re.match(r"line (\d+), column (\d+)", where):
            start = source.line_starts[int(found[1]) - 1] + int(found[2]) - 1
            span = Span(source, start, start + 1)
        cause = cause if where else "It is nested too deeply, or a number is too long"
        raise InputError("bad_toml", "This is not valid TOML. {cause}.", cause=cause, at=span) from None


def _straightened(token: re.Match[str]) -> str:
    """What word processors and Persian keyboards make of quotes, digits and flags, as TOML wants it."""
    if token["rows"] is not None:
        return f'"""{token["rows"]}"""'
    for quoted in ("curly", "angled", "single"):
        if token[quoted] is not None:
            return f'"{token[quoted]}"'
    if token["digits"]:
        return token[0].translate(DIGITS).replace("−", "-").replace("،", ",")
    return token[0].lower() if token["flag"] else token[0]


def _end_of(source: Source) -> Span:
    end = len(source.text.rstrip())
    return Span(source, end, end)


def place(source: Source, keys: Sequence[str]) -> Span:
    """Where a value stands, as near as its keys can be followed through the text."""
    span = Span(source, 0, 0)
    for key in keys:
        pattern = re.compile(rf"^[^#\n]{{0,200}}?(?<!\w)({re.escape(key)})(?=[\"”]?\s*[\].=])", re.MULTILINE)
        start = span.start - span.column + 1
        if found := pattern.search(source.text, start):
            span = Span(source, *found.span(1))
    return span
