"""The words of the rule language, read from its grammar."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

CONSTANTS = ("true", "false", "none")


@cache
def keywords() -> frozenset[str]:
    return frozenset(re.findall(r'"([a-z]+)"', _grammar()))


@cache
def soft_keywords() -> frozenset[str]:
    """Those that are keywords only where no name can stand."""
    terminals = re.findall(r"^_([A-Z_]+)(?:\.\d)?: +/[a-z]", _grammar(), re.MULTILINE)
    return frozenset(word for name in terminals for word in name.lower().split("_"))


def _grammar() -> str:
    return Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
