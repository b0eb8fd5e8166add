"""Finds all that players can read in rule files, and makes the entries in which translators fill it in."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, cast

from babel.messages import pofile
from babel.messages.catalog import Catalog
from babel.messages.plurals import get_plural

from ...dsl.catalogues import is_translated, read_catalogue
from ...dsl.sources import SHIPPED, Bundle
from ...dsl.support.errors import InputError, Source
from ...dsl.support.messages import escape_braces, holes_in, split_at_holes
from ...dsl.support.text import with_article
from ...dsl.syntax import nodes as s
from ..rule_pages.document import chapter_title, plural
from .catalogue import MOVE, NAME

_NUMBER_AT_THE_END = re.compile(r"_?\d+$")
_HEADER = """\
msgid ""
msgstr ""
"Language: {code}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plurals}\\n"
"""


class Original(NamedTuple):
    """Something to translate. A text that depends on a number has a `plural` too."""

    text: str
    context: str | None = None
    plural: str | None = None


def originals(declarations: Iterable[s.Declaration]) -> list[Original]:
    """In the order in which they are written."""
    found: list[Original] = []
    files: set[str] = set()
    for declared in declarations:
        source = declared.span.source
        if source.name not in files and not isinstance(declared, s.Packet):
            found.append(Original(escape_braces(chapter_title(source))))
        files.add(source.name)
        found += _within(declared)
    return [each for each in dict.fromkeys(found) if each.context or _has_words(each.text)]


def _has_words(template: str) -> bool:
    return any(re.search("[A-Za-z]{2}", piece) for piece in split_at_holes(template)[0])


def _within(node: object) -> Iterator[Original]:
    match node:
        case s.Fact(s.Name("aliases")) | s.Clause("consider" | "prefer"):
            return
        case s.Operation("if", (s.Operation("==", (_, s.Literal(1))), s.Text() as one, s.Text() as many)) if (
            _has_words(_template(one)) and holes_in(_template(many))
        ):
            yield Original(_template(one), plural=_template(many))
            return
        case s.Text():
            template = _template(node)
            is_counted = any(hole.startswith("plural(") for hole in holes_in(template))
            yield Original(template, plural=template if is_counted else None)
        case _:
            yield from (Original(escape_braces(text)) for text in _plain_texts(node) if text)
            yield from _words(node)
    if isinstance(node, tuple):
        for part in cast("tuple[object, ...]", node):
            yield from _within(part)


def _template(text: s.Text) -> str:
    return "".join(
        escape_braces(part) if isinstance(part, str) else f"{{{part.span.text}}}" for part in text.parts
    )


def _plain_texts(node: object) -> Iterator[str]:
    if isinstance(node, s.Packet | s.Lid | s.Rule):
        yield node.title
    if isinstance(node, s.Lid):
        yield node.length
    yield getattr(node, "sentence", "")


def _words(node: object) -> Iterator[Original]:
    match node:
        case s.Rule("action" | "answer"):
            yield Original(node.name.text, MOVE)
        case s.Rule("guide"):
            pass
        case s.Rule() | s.Packet() | s.Parameter() | s.Let() | s.Loop():
            yield from _names([node.name.text])
        case s.Ask(each=s.Name(name)):
            yield from _names([name])
        case s.Things():
            kind = node.kind.text
            if node.new_kind:
                yield from _names([kind, with_article(kind), plural(kind)])
            yield from _names(name.text for row in node.rows for name in row.names)
        case _:
            pass


def _names(names: Iterable[str]) -> Iterator[Original]:
    stems = (_NUMBER_AT_THE_END.sub("", name).replace(" ", "_") for name in names)
    return (Original(stem, NAME) for stem in stems if stem)


def own_originals(bundle: Bundle) -> list[Original]:
    """Without those of the shipped files that it uses, which are translated already."""
    module = bundle.module()
    if module.problems:
        raise InputError.of(list(module.problems))
    root = Path(bundle.folder, bundle.root).resolve()
    paths = ((each, Path(each.span.source.name).resolve()) for each in module.declarations)
    return originals(each for each, path in paths if path == root or SHIPPED.resolve() not in path.parents)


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
