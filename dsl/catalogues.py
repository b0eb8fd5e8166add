"""Reads the gettext catalogues in which texts are translated. Babel is slow to load, so import this late."""

import gettext
import io
import re
from collections.abc import Iterable, Iterator

from babel.messages import pofile
from babel.messages.catalog import Catalog, Message

from .support.errors import InputError, Problem, Source
from .support.messages import holes_in
from .transcript import spans

# Babel reads a text with a quote missing, and cuts a letter off it.
_LINE = re.compile(
    r'\s*(?:#.*|(?:(?:msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)\s*)?"(?:[^"\\]|\\.)*")?\s*'
)


def read_catalogue(source: Source) -> Catalog:
    lines = list(spans(source))
    wrong = next((line for line in lines if not _LINE.fullmatch(line.text)), None)
    try:
        if not wrong:
            catalogue = pofile.read_po(io.StringIO(source.text), abort_invalid=True)
            gettext.c2py(catalogue.plural_expr)
            return catalogue
    except pofile.PoFileError as error:
        wrong = lines[error.lineno]
    except (ValueError, LookupError):  # The header is wrong.
        wrong = lines[0]
    advice = 'An entry is a line `msgid "English"`, and under it `msgstr "translation"`.'
    raise InputError("bad_catalogue", "This is not a valid gettext catalogue.", wrong, advice)


def catalogue_problems(source: Source) -> list[Problem]:
    """All that would keep a translation from being shown."""
    try:
        catalogue = read_catalogue(source)
    except InputError as failure:
        return failure.problems
    lines, template = (
        list(spans(source)),
        "The translation has a hole `{{{hole}}}` that its English does not.",
    )
    return [
        Problem.of("unknown_hole", template, lines[(message.lineno or 1) - 1], hole=hole)
        for message in catalogue
        if message.id and is_translated(message)
        for hole in unknown_holes(message)
    ]


def each_form(text: str | Iterable[str] | None) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text or ("",))


def is_translated(message: Message) -> bool:
    return all(re.search(r"[^\s|]", form) for form in each_form(message.string)) and not message.fuzzy


def unknown_holes(message: Message) -> Iterator[str]:
    """The holes of a translation that its English does not have."""
    known = {hole for text in each_form(message.id) for hole in holes_in(text)}
    return (hole for text in each_form(message.string) for hole in holes_in(text) if hole not in known)
