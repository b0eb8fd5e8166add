"""Text for people, kept together with its template and arguments.

Code that must tell messages apart reads `code` and `arguments`. It never reads the English.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

_HOLE = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


class Sentence(str):
    """The English text, which can be put into other words from its `template` and `arguments`."""

    template: str
    arguments: Mapping[str, object]

    def __new__(cls, template: str, /, **arguments: object) -> Self:
        return cls.worded(fill(template, arguments), template, arguments)

    @classmethod
    def worded(cls, text: str, template: str, arguments: Mapping[str, object]) -> Self:
        """A sentence whose text is already known."""
        sentence = str.__new__(cls, text)
        sentence.template, sentence.arguments = template, arguments
        return sentence

    def __reduce__(self) -> tuple[object, ...]:
        return str.__new__, (type(self), str(self)), vars(self)


class Message(Sentence):
    """What a problem says. Its `code` stays the same when the wording changes."""

    code: str

    def __new__(cls, code: str, template: str, /, **arguments: object) -> Self:
        return cls.of(code, Sentence(template, **arguments))

    @classmethod
    def of(cls, code: str, text: str) -> Self:
        """Gives a code to text that was written elsewhere, such as in a rule file."""
        if isinstance(text, Sentence):
            message = cls.worded(text, text.template, text.arguments)
        else:
            message = cls.worded(text, escape_braces(text), {})
        message.code = code
        return message


def fill(template: str, arguments: Mapping[str, object]) -> str:
    """Like `str.format`, but a hole's name can be any text, as in a rule file's `{count(p.hand)}`."""

    def filled(hole: re.Match[str]) -> str:
        if hole[1] is None:
            return hole[0][0]
        name, _, style = (hole[1], "", "") if hole[1] in arguments else hole[1].partition(":")
        return format(arguments[name], style)

    return _HOLE.sub(filled, template)


def counted(count: int, one: str, many: str, /, **arguments: object) -> Sentence:
    """A sentence about `{count}` things. Other languages choose among their own plural forms."""
    return Sentence(one if count == 1 else many, count=count, **arguments)


def joined(parts: Iterable[str], between: str = " ") -> Sentence:
    """Like `str.join`, without the empty parts. Each part can still be translated."""
    arguments = {str(index): part for index, part in enumerate(parts) if part}
    return Sentence(between.join(f"{{{index}}}" for index in arguments), **arguments)


def with_commas(items: Sequence[str]) -> Sentence:
    return joined(items, ", ")


def split_at_holes(template: str) -> tuple[list[str], list[str]]:
    """The plain pieces of a template, and the holes between them."""
    pieces, holes, position = [""], list[str](), 0
    for hole in _HOLE.finditer(template):
        pieces[-1] += template[position : hole.start()]
        position = hole.end()
        if hole[1] is None:
            pieces[-1] += hole[0][0]
        else:
            pieces.append("")
            holes.append(hole[1])
    pieces[-1] += template[position:]
    return pieces, holes


def holes_in(template: str) -> list[str]:
    return split_at_holes(template)[1]


def escape_braces(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
