"""The one door for text: bytes are decoded here, and names are folded here."""

from __future__ import annotations

import codecs
import re
import unicodedata
from functools import lru_cache

from . import limits

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# A joiner shapes the letters around it, so beside a space, a digit or a Latin letter it is a stray.
_STRAY_JOINER = re.compile(r"(?<![^\x00-\x7f\d])[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\x7f\d])")
_ODD_SPACE = re.compile("[\f\v\u00a0\u2000-\u200a\u202f\u205f\u3000]")
# Composing takes quadratic time in a heap of accents, so it is done a stretch at a time.
_STRETCH_TO_COMPOSE = re.compile(r"[\x00-\x7f]?[^\x00-\x7f]{1,200}")
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_GAPS = re.compile(r"(?<!\d)_|_(?!\d)|['.]")
_SHORT_NAME = 100

DIGITS = str.maketrans("۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩", "0123456789" * 2)
_LOOKALIKES = DIGITS | str.maketrans("يىك’‘", "ییک''", "\u200c\u200d\u0640")
COMMAS = ",،，、"
MINUSES = "-−–—‐‑"

# Straight quotes, or the pairs that word processors and Persian keyboards put in their place.
OPENING_QUOTES = '"“”„«'
QUOTED = r'"(?:[^"\\\n]++|\\.)*+"|[“”„](?:[^“”"\\\n]++|\\.)*+[“”"]|«(?:[^»\\\n]++|\\.)*+»|"[^"”\\\n]*+”'


def decode(data: bytes) -> str:
    """The text of a file, however it was saved."""
    if encoding := _wide_encoding(data):
        return clean(data.decode(encoding, errors="replace"))
    text = data.decode("utf-8-sig", errors="surrogateescape")
    strays = _NOT_UTF_8.subn("", text)[1]
    if strays > len(text) - len(text.encode("ascii", errors="ignore")) - strays:
        return clean(data.removeprefix(codecs.BOM_UTF8).decode(_code_page(data), errors="replace"))
    # A few stray bytes in UTF-8 were pasted in from an older file.
    return clean(
        _NOT_UTF_8.sub(lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace"), text)
    )


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) * 8 > len(data):
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    return None


def _code_page(data: bytes) -> str:
    """Western accents stand alone among plain letters; Persian ones come in whole words."""
    runs = [len(run) for run in re.findall(rb"[\xc0-\xff]+", data)]
    return "cp1256" if sum(runs) > 2 * len(runs) else "cp1252"


def clean(text: str) -> str:
    """Text with plain line ends and spaces, and without the marks that nobody can see."""
    text = _ODD_SPACE.sub(" ", _LINE_END.sub("\n", text.removesuffix("\x1a")))
    if text.isascii():
        return text
    text = _STRAY_JOINER.sub("", _INVISIBLE.sub("", text))
    return _STRETCH_TO_COMPOSE.sub(lambda stretch: unicodedata.normalize("NFC", stretch[0]), text)


def unify_letters(text: str) -> str:
    """Text with one form for the letters and digits that keyboards disagree on."""
    return text if text.isascii() else text.translate(_LOOKALIKES)


def name_key(name: str) -> str:
    """The form in which names are compared: `New Guinea` and `new-guinea` give `new_guinea`."""
    return (
        _cached_name_key(name)
        if len(name) <= _SHORT_NAME
        else _cached_name_key.__wrapped__(name[: limits.TEXT_LENGTH])
    )


@lru_cache(maxsize=16_384)
def _cached_name_key(name: str) -> str:
    plain = unify_letters(unicodedata.normalize("NFKC", name)[: limits.TEXT_LENGTH]).casefold()
    return _SEPARATORS.sub("_", plain).strip("_")[: limits.TEXT_LENGTH]


def fuzzy_key(key: str) -> str:
    """A folded name without its accents and gaps, for when the exact one finds nothing."""
    if not key.isascii():
        key = "".join(each for each in unicodedata.normalize("NFD", key) if not unicodedata.combining(each))
    return _GAPS.sub("", unify_letters(key))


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


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"
