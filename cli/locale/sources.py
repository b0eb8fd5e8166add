"""Where the catalogues of a language are: with the program, with the shipped rules, and in a box."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path

from ...dsl.sources import SHIPPED
from ...engine.box.box import Box
from ...engine.box.frozen_sources import shipped_name
from .catalogue import Catalogue, load
from .language import FOLDER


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
