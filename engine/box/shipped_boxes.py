"""The rule sets that a new campaign can choose from."""

from __future__ import annotations

from typing import NamedTuple

from ...dsl.sources import SHIPPED, read
from ...dsl.syntax import nodes as s
from ...dsl.syntax.parser import parse
from .loading import DEFAULT_RULES, MAIN


class BoxLabel(NamedTuple):
    name: str  # The word for `--rules`.
    title: str
    description: str
    length: str


def shipped_boxes() -> list[BoxLabel]:
    """Those whose main file has a `box` line. The default comes first."""
    labels = [
        BoxLabel(path.parent.name, lid.title, lid.sentence, lid.length)
        for path in SHIPPED.glob(f"*/{MAIN}")
        for lid in parse(str(path), read(path).text).declarations
        if isinstance(lid, s.Lid)
    ]
    return sorted(labels, key=lambda label: (label.name != DEFAULT_RULES, label.name))
