"""Gettext catalogues, read into tables to look text up in."""

from __future__ import annotations

import gettext
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from babel.messages import pofile
from babel.messages.catalog import Catalog, Message

from ...dsl.support.errors import InputError
from ...dsl.support.messages import holes_in, split_at_holes
from ...dsl.support.text import name_key

# The contexts of single words. Any other entry is a whole text.
NAME, MOVE = "name", "move"
_FEWEST_LETTERS_TO_MATCH = 3


class Entry(NamedTuple):
    """A translation, with one form for each plural of its language."""

    forms: tuple[str, ...]
    plural: Callable[[int], int]

    def form(self, count: int) -> str:
        try:
            return self.forms[self.plural(abs(count))]
        except (ArithmeticError, IndexError):  # The catalogue's formula is wrong.
            return self.forms[-1]


class Pattern(NamedTuple):
    """A template, cut at its holes."""

    template: str
    pieces: list[str]
    holes: list[str]

    def arguments(self, text: str) -> dict[str, str] | None:
        """What the holes were filled with, if the text was made from this template."""
        first, *middle, last = self.pieces
        if not (text.startswith(first) and text[len(first) :].endswith(last)):
            return None
        rest, found = text[len(first) : len(text) - len(last)], list[str]()
        for piece in middle:
            end = rest.find(piece)
            if end < 0:
                return None
            found.append(rest[:end])
            rest = rest[end + len(piece) :]
        return dict(zip(self.holes, [*found, rest], strict=True))


class Catalogue:
    def __init__(self) -> None:
        self.texts: dict[str, Entry] = {}
        # The spellings of each word. The first is shown, and all can be typed.
        self.words: dict[str, dict[str, list[str]]] = {NAME: {}, MOVE: {}}

    @staticmethod
    def merged(parts: Iterable[Catalogue]) -> Catalogue:
        """A later part wins over an earlier one."""
        whole = Catalogue()
        for part in parts:
            whole.texts |= part.texts
            for context, words in part.words.items():
                whole.words[context] |= words
        return whole

    @cached_property
    def patterns(self) -> list[Pattern]:
        """The templates with holes. Those with the most words of their own come first."""
        patterns = [Pattern(template, *split_at_holes(template)) for template in self.texts]
        letters = {each.template: sum(map(str.isalpha, "".join(each.pieces))) for each in patterns}
        usable = [
            each for each in patterns if each.holes and letters[each.template] >= _FEWEST_LETTERS_TO_MATCH
        ]
        return sorted(usable, key=lambda each: -letters[each.template])


def read_po(text: str, name: str) -> Catalog:
    try:
        return pofile.read_po(io.StringIO(text), abort_invalid=True)
    except pofile.PoFileError as error:
        place = f"{name}:{error.lineno + 1}"
    except (ValueError, LookupError):
        place = name
    raise InputError("bad_catalogue", "{place}: this is not a valid gettext catalogue.", place=place)


@lru_cache(maxsize=64)
def load(text: str) -> Catalogue:
    """What cannot be used is left out, so that its English is shown."""
    catalogue = Catalogue()
    try:
        po = read_po(text, "")
        plural = gettext.c2py(po.plural_expr)
    except (InputError, ValueError):
        return catalogue
    for message in po:
        if message.id and is_translated(message) and not any(unknown_holes(message)):
            english, forms = each_form(message.id), each_form(message.string)
            if message.context in catalogue.words:
                spellings = [each.strip() for each in forms[0].split("|")]
                catalogue.words[message.context][name_key(english[0])] = spellings
            else:
                catalogue.texts |= dict.fromkeys(english, Entry(forms, plural))
    return catalogue


def each_form(text: str | Iterable[str] | None) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text or ("",))


def is_translated(message: Message) -> bool:
    return all(re.search(r"[^\s|]", form) for form in each_form(message.string)) and not message.fuzzy


def unknown_holes(message: Message) -> Iterator[str]:
    """The holes of a translation that its English does not have."""
    known = {hole for text in each_form(message.id) for hole in holes_in(text)}
    return (hole for text in each_form(message.string) for hole in holes_in(text) if hole not in known)
