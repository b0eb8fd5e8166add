"""Text for people, kept together with its template and arguments.

Code that must tell messages apart reads `code` and `arguments`. It never reads the English.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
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


def escape_braces(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
