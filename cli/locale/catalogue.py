"""Gettext catalogues as tables to look text up in: the program's, the shipped rules', and a box's."""

from __future__ import annotations

import gettext
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ...dsl.catalogues import each_form, is_translated, read_catalogue, unknown_holes
from ...dsl.sources import SHIPPED
from ...dsl.support.errors import InputError, Source
from ...dsl.support.text import name_key
from ...engine.box.box import Box
from ...engine.box.frozen_sources import shipped_name
from .language import FOLDER

# The contexts of single words. Any other entry is a whole text.
NAME, MOVE = "name", "move"


class Translation(NamedTuple):
    """A translation, with one form for each plural of its language."""

    forms: tuple[str, ...]
    plural: Callable[[int], int]

    def form(self, count: int) -> str:
        try:
            return self.forms[self.plural(abs(count))]
        except (ArithmeticError, IndexError):  # The catalogue's formula is wrong.
            return self.forms[-1]


class Catalogue:
    def __init__(self) -> None:
        self.texts: dict[str, Translation] = {}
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


@lru_cache(maxsize=64)
def load(text: str) -> Catalogue:
    """What cannot be used is left out, so that its English is shown."""
    catalogue = Catalogue()
    try:
        po = read_catalogue(Source("", text))
    except InputError:
        return catalogue
    plural = gettext.c2py(po.plural_expr)
    for message in po:
        if message.id and is_translated(message) and not any(unknown_holes(message)):
            english, forms = each_form(message.id), each_form(message.string)
            if message.context in catalogue.words:
                spellings = [each.strip() for each in forms[0].split("|")]
                catalogue.words[message.context][name_key(english[0])] = spellings
            else:
                catalogue.texts |= dict.fromkeys(english, Translation(forms, plural))
    return catalogue


@cache
def _read(path: Path) -> Catalogue:
    return load(path.read_text(encoding="utf-8"))


@cache
def of_the_program(code: str) -> Catalogue:
    return Catalogue.merged(_read(FOLDER / code / f"{name}.po") for name in ("rulebook", "table"))


def of_the_page(code: str) -> dict[str, list[str]]:
    """The texts of the web table's own scripts, each with its plural forms."""
    return {text: list(entry.forms) for text, entry in _read(FOLDER / code / "page.po").texts.items()}


def of_the_common_rules(code: str) -> Catalogue:
    return Catalogue.merged([of_the_program(code), _read(SHIPPED / "common" / f"common.{code}.po")])


@lru_cache(maxsize=16)
def of_the_rules(code: str, box: Box | None) -> Catalogue:
    """Any rules may use shipped ones, so all of their catalogues count. The box's own win over them."""
    own = box and shipped_name(box.rules)
    shipped = sorted(SHIPPED.glob(f"*/*.{code}.po"), key=lambda path: (path.parent.name == own, path))
    bundles = [box.rules, box.map, *(packet.bundle for packet in box.packets.values())] if box else []
    brought = [text for bundle in bundles if bundle for each, text in bundle.catalogues if each == code]
    return Catalogue.merged([*map(_read, shipped), *map(load, brought)])
