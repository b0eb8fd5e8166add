"""Names as a terminal needs them: measured in cells, shortened to fit, and kept in their place."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from ...dsl.support.text import printable

_LEFT_TO_RIGHT_MARK = "\u200e"
# Terminals disagree on how wide these make their neighbours.
_JOINERS = dict.fromkeys(map(ord, "\u200d\ufe0e\ufe0f"))


def fitted(name: str, width: int = 40) -> str:
    """The fullest form of a name that takes at most `width` cells."""
    name = printable(name).translate(_JOINERS).strip()
    forms = [name] if _runs_leftward(name) else list(_shorter(name))
    fitting = next((form for form in forms if cell_len(form) <= width), None)
    name = set_cell_size(forms[-1], width - 1).rstrip() + "…" if fitting is None else fitting
    # Without the mark, a terminal that reorders text would carry the next number or name along.
    return name + _LEFT_TO_RIGHT_MARK if _runs_leftward(name) else name


def _shorter(name: str) -> Iterator[str]:
    """`Western United States`, `W United States`, `W U States`: the last word says most."""
    yield name
    words = re.split(r"[ _-]+", name)
    for cut in range(1, len(words)):
        yield " ".join([*(word if word.isdecimal() else word[:1] for word in words[:cut]), *words[cut:]])
    if len(words) > 2:
        yield "".join(word[:1] for word in words[:-1]) + " " + words[-1]


def _runs_leftward(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in text)
