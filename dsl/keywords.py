"""The words of the rule language, read from its grammar."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

CONSTANTS = ("true", "false", "none")


@cache
def keywords() -> frozenset[str]:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return frozenset(re.findall(r'"([a-z]+)"', grammar))
