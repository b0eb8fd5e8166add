"""Adds entries to a catalogue for translators to fill in. What they have written is never touched."""

from __future__ import annotations

import io
from collections.abc import Iterable

from babel.messages import pofile
from babel.messages.catalog import Catalog
from babel.messages.plurals import get_plural

from ...dsl.catalogues import is_translated, read_catalogue
from ...dsl.support.errors import Source
from .rule_texts import Original

_HEADER = """\
msgid ""
msgstr ""
"Language: {code}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plurals}\\n"
"""


def new_catalogue(code: str) -> str:
    return _HEADER.format(code=code, plurals=get_plural(code).plural_forms)


def additions(source: Source, originals: Iterable[Original]) -> tuple[str, list[Original]]:
    """The empty entries to put at a catalogue's end, and the originals that have no translation."""
    old, new = read_catalogue(source), Catalog()
    new._num_plurals = old.num_plurals  # pyright: ignore[reportPrivateUsage] - Babel has no setter.
    missing: dict[tuple[str, str | None], Original] = {}
    for each in originals:
        message = old.get(each.text, each.context)
        if message is None or not is_translated(message):
            missing.setdefault((each.text, each.context), each)
        if message is None:
            entry = new.add((each.text, each.plural) if each.plural else each.text, context=each.context)
            entry.flags.clear()  # Holes are not Python's, so no tool should check them as such.
    written = io.BytesIO()
    pofile.write_po(written, new, width=0, omit_header=True)
    entries = written.getvalue().decode().strip()
    return entries and f"\n{entries}\n", list(missing.values())
