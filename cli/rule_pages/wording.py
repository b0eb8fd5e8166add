"""Builds the printed rules' text out of `Sentence`s, so that each part can still be translated."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...dsl.support.errors import Source
from ...dsl.support.messages import Sentence, escape_braces, fill, joined
from ...dsl.support.text import listing


class Template(NamedTuple):
    """A sentence that waits in a table for its arguments."""

    text: str

    def __call__(self, **arguments: object) -> Sentence:
        return Sentence.worded(fill(self.text, arguments), self.text, arguments)


def authored(text: str) -> Sentence:
    """Text from a rule file. It is its own template."""
    return Sentence.worded(text, escape_braces(text), {})


def all_of(items: Sequence[str]) -> str:
    return listing(items)


def one_of(items: Sequence[str]) -> str:
    return listing(items, "or")


def in_turn(items: Sequence[str]) -> str:
    """`a, then b, then c`."""
    return Sentence("{a}, then {b}", a=in_turn(items[:-1]), b=items[-1]) if items[1:] else joined(items)


def as_sentence(words: str) -> Sentence:
    """With a capital and a full stop. A name at its start stays as the rules spell it."""
    template = "{words}" if words.endswith((":", '."', '?"', '!"')) else "{words}."
    text = fill(template, {"words": words})
    if words.partition(" ")[0].isalpha():
        text = text[0].upper() + text[1:]
    return Sentence.worded(text, template, {"words": words})


def chapter_title(source: Source) -> str:
    """The comment that heads a rule file, up to its first full stop."""
    first = source.text.lstrip().partition("\n")[0]
    return authored(first.lstrip("# ").partition(". ")[0].rstrip(".")) if first.startswith("#") else ""


def noun(name: str) -> Sentence:
    """A name of the rules, such as a kind or an attribute, as words."""
    return authored(name.replace("_", " "))


def plural(kind: str) -> Sentence:
    if kind.endswith("y") and kind[-2:-1] not in "aeiou":
        return noun(kind[:-1] + "ies")
    return noun(kind + ("es" if kind.endswith(("s", "x", "ch", "sh")) else "s"))
