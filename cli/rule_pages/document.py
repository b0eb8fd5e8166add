"""What all printed rules are made of: a tree of blocks, whose `Sentence`s can still be translated."""

from __future__ import annotations

import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from operator import not_
from typing import NamedTuple

from ...dsl.support.errors import Source
from ...dsl.support.messages import Sentence, escape_braces, fill, joined
from ..locale.language import ENGLISH, current, tr

HEADINGS = TITLE, CHAPTER, ENTRY = "# ", "## ", "### "
ITEM = "- "
_WIDEST = 100
_UNBROKEN = re.compile(r"\[\w+ \w+ \w+\]|`[^`]{,40}`")

Marks = tuple[Sentence, ...]  # Who changed something. A mark that names a packet has the argument `packet`.


class Block(NamedTuple):
    """A heading, a paragraph or an item of a list, as its `bullet` says, with all that stands under it."""

    label: str = ""
    text: str = ""
    under: Sequence[Block] = ()
    bullet: str = ""
    marks: Marks = ()
    key: tuple[object, ...] = ("",)  # Its sort first. It is the same before and after a packet changes it.


GAP = Block()


def markdown(blocks: Iterable[Block]) -> list[str]:
    """The one place where blocks become lines of text, in the language in use."""

    def lines(block: Block, margin: str) -> Iterator[str]:
        words = tr(joined([block.label, block.text, *block.marks]))
        if block.bullet in HEADINGS:
            yield from ("", block.bullet + words)
        else:
            yield from wrapped(words, margin + block.bullet) or [margin + block.bullet]
            margin += " " * len(block.bullet)
        yield from (line for each in block.under for line in lines(each, margin))

    return list(dropwhile(not_, (line for block in blocks for line in lines(block, ""))))


def wrapped(text: str, bullet: str) -> list[str]:
    width = max(min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST), 40)
    lines = textwrap.wrap(
        _UNBROKEN.sub(lambda found: found[0].replace(" ", "\0"), text),
        width,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def for_authors(text: str) -> str:
    """The names of steps, and lines of the rule files, are for authors. Those work in English."""
    return text if current().code == ENGLISH else ""


class Template(NamedTuple):
    """A sentence that waits in a table for its arguments."""

    text: str

    def __call__(self, **arguments: object) -> Sentence:
        return Sentence(self.text, **arguments)


def authored(text: str) -> Sentence:
    """Text from a rule file. It is its own template."""
    return Sentence.worded(text, escape_braces(text), {})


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
