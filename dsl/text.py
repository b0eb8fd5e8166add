"""The one door for text: bytes are decoded here, and names are folded here."""

from __future__ import annotations

import codecs
import re
import unicodedata
from functools import lru_cache

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile("\r+\n|[\r\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_ODD_SPACE = re.compile("[\f\v\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")

DIGITS = str.maketrans("۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩", "0123456789" * 2)
_LOOKALIKES = DIGITS | str.maketrans("يىك’‘", "ییک''", "\u200c\u200d\u0640")

# Straight quotes, or the pairs that word processors and Persian keyboards put in their place.
QUOTED = r'"(?:[^"\\\n]|\\.)*"|[“”„](?:[^“”"\\\n]|\\.)*[“”"]|«(?:[^»\\\n]|\\.)*»|"[^"”\\\n]*”'


def decode(data: bytes) -> str:
    """The text of a file, however it was saved."""
    return clean(data.decode(_encoding(data), errors="replace"))


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) * 8 > len(data):
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        # Western accents stand alone among plain letters; Persian ones come in whole words.
        runs = [len(run) for run in re.findall(rb"[\xc0-\xff]+", data)]
        return "cp1256" if sum(runs) > 2 * len(runs) else "cp1252"
    return "utf-8"


def clean(text: str) -> str:
    """Text with plain line ends and spaces, and without the marks that nobody can see."""
    text = _LINE_END.sub("\n", text.removesuffix("\x1a"))
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))


def even(text: str) -> str:
    """Text with one form for the letters and digits that keyboards disagree on."""
    return text.translate(_LOOKALIKES)


@lru_cache(maxsize=65_536)
def fold(name: str) -> str:
    """The form in which names are compared: `New Guinea` and `new-guinea` give `new_guinea`."""
    plain = even(unicodedata.normalize("NFKC", name)).casefold()
    return _SEPARATORS.sub("_", plain).strip("_")


def title(name: str) -> str:
    return name.replace("_", " ").title()


def has_control(text: str) -> bool:
    return _CONTROL.search(text) is not None


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _CONTROL.sub("\ufffd", text).replace("\t", " ")


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(quoted: str) -> str:
    return unescape(quoted[1:-1])


def unescape(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text)


def listing(items: list[str], last: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def a(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"
