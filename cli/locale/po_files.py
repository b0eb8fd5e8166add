"""Writes a catalogue for translators to fill in, and keeps what they have written."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import NamedTuple

from babel.messages import pofile
from babel.messages.catalog import Catalog

from .catalogue import each_form, is_translated, read_po, unknown_holes
from .rule_texts import Original

_HEADER = """\
msgid ""
msgstr ""
"Language: {code}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plurals}\\n"
"""


class Updated(NamedTuple):
    text: str
    missing: list[Original]
    wrong_holes: list[tuple[str, str]]  # A text, and a hole that only its translation has.


def new_catalogue(code: str) -> str:
    from babel.messages.plurals import get_plural

    return _HEADER.format(code=code, plurals=get_plural(code).plural_forms)


def updated(text: str, name: str, originals: Iterable[Original]) -> Updated:
    """The catalogue with an entry for each original. Translations that are no longer needed go to its end."""
    old = read_po(text, name)
    new, missing = Catalog(), list[Original]()
    for each in originals:
        if new.get(each.text, each.context) is not None:
            continue
        message = old.get(each.text, each.context)
        if message is None or not is_translated(message):
            missing.append(each)
        if message is None:
            message = old.add((each.text, each.plural) if each.plural else each.text, context=each.context)
        new[message.id] = message
    for message in old:
        if message.id and any(each_form(message.string)) and new.get(message.id, message.context) is None:
            new[message.id] = message
    for message in new:
        message.flags &= {"fuzzy"}  # Holes are not Python's, so no tool should check them as such.
    wrong = [(each_form(each.id)[0], hole) for each in new if each.id for hole in unknown_holes(each)]
    new._num_plurals = old.num_plurals  # pyright: ignore[reportPrivateUsage] - Babel has no setter.
    written = io.BytesIO()
    pofile.write_po(written, new, width=0, omit_header=True)
    header = text.partition("\n\n")[0] if 'msgid ""\nmsgstr' in text.partition("\n\n")[0] else ""
    return Updated(f"{header.strip()}\n\n{written.getvalue().decode().strip()}\n".lstrip(), missing, wrong)
