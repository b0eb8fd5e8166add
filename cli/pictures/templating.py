"""The templates of pictures and pages. They escape every value, so a user's text stays text."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...dsl.support.text import printable

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import [^"]*"\./([\w.]+)";\n', re.MULTILINE)


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_without_control_codes,
    )


def _without_control_codes(value: object) -> object:
    """XML cannot hold them. A line break is harmless, and a packet's text may have some."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return "\n".join(map(printable, str(value).split("\n"))) if is_text else value


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values, inline=inline)


def macros(template: str) -> Any:
    return _environment().get_template(template).module


def inline(*names: str) -> Markup:
    """Files of static/ as one text, for a page that needs no other file. Modules follow what they import."""
    texts: dict[str, str] = {}

    def add(name: str) -> None:
        text = (_HERE / "static" / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(text):
            add(imported)
        texts.setdefault(name, _IMPORT.sub("", text))

    for name in names:
        add(name)
    return Markup("\n".join(texts.values()))
