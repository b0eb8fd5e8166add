"""Decodes bytes into clean text, and folds names so that they can be compared."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from . import limits
from .messages import Sentence, joined, with_commas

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
_BYTE_WORD = re.compile(rb"[A-Za-z\x81\x8a\x8c-\x90\x98\x9a\x9c-\x9f\xa3\xa5\xaf\xb3\xb9\xbf-\xff]+")
_HIGH_LETTER = re.compile(rb"[\x81\x8d\x8e\x90\x98\xc0-\xff]")
# A few names fit several code pages. So the first of each row wins, unless another leads clearly.
# In UTF-16, every other byte of Latin, Greek, Cyrillic or Persian text is below 9.
_LOW_AS_ZERO = bytes.maketrans(bytes(range(9)), bytes(9))
_LATIN_SCRIPTS = ("cp1252", "cp1250")
_OTHER_SCRIPTS = ("cp1256", "cp1251", "cp1253")
_CLEAR_LEAD = 0.5
_NONSENSE = 5.0
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f\u0670]")
_STROKES = str.maketrans("łøđı", "lodi")

DIGITS = str.maketrans("۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩", "0123456789" * 2)
_LOOKALIKES = DIGITS | str.maketrans("يىك’‘", "ییک''", "\u200c\u200d\u0640")
COMMAS = ",،，、"
MINUSES = "-−–—‐‑"

# Straight quotes, or the pairs that word processors and Persian keyboards put in their place.
OPENING_QUOTES = '"“”„«'
QUOTED = r'"(?:[^"\\\n]++|\\.)*+"|[“”„](?:[^“”"\\\n]++|\\.)*+[“”"]|«(?:[^»\\\n]++|\\.)*+»|"[^"”\\\n]*+”'


def decode(data: bytes) -> str:
    """The text of a file, however it was saved."""
    return TextDecoder().decode(data)


class TextDecoder:
    """Decodes the parts of one stream. The first part with a letter beyond ASCII decides for all."""

    def __init__(self) -> None:
        self._encoding: str | None = None

    def decode(self, data: bytes) -> str:
        if wide := _wide_encoding(data):
            return clean(data.decode(wide, errors="replace"))
        data = data.removeprefix(codecs.BOM_UTF8)
        encoding = self._encoding or _narrow_encoding(data)
        if _HIGH_LETTER.search(data):
            self._encoding = encoding
        if encoding != "utf-8":
            return clean(data.decode(encoding, errors="replace"))
        # A few stray bytes in UTF-8 were pasted in from an older file.
        text = data.decode(errors="surrogateescape")
        return clean(_NOT_UTF_8.sub(lambda stray: _as_byte(stray[0]).decode("cp1252", "replace"), text))


def is_wide(data: bytes) -> bool:
    """Whether it is UTF-16 or UTF-32, whose lines cannot be split as bytes."""
    return _wide_encoding(data) is not None


def _as_byte(escaped: str) -> bytes:
    return escaped.encode(errors="surrogateescape")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    low = data.translate(_LOW_AS_ZERO)
    if low.count(0) * 8 > len(data):
        return "utf-16-le" if low[1::2].count(0) > low[::2].count(0) else "utf-16-be"
    return None


def _narrow_encoding(data: bytes) -> str:
    if data.isascii():
        return "utf-8"
    text = data.decode(errors="surrogateescape")
    strays = len(_NOT_UTF_8.findall(text))
    well_formed = len(text) - len(text.encode("ascii", errors="ignore")) - strays
    return "utf-8" if strays < well_formed else _code_page(data)


def _code_page(data: bytes) -> str:
    """The Windows code page that fits best. Only names tell, since the verbs are English in any file."""
    from charset_normalizer import from_bytes

    words = [word for word in dict.fromkeys(_BYTE_WORD.findall(data)) if _HIGH_LETTER.search(word)][:500]
    # Western accents stand among plain letters. Other scripts come in whole words.
    foreign = [word for word in words if len(word) > 1 and not re.search(rb"[A-Za-z]", word)]
    is_foreign = len(foreign) * 2 > len(words) or sum(len(word) > 2 for word in foreign) * 4 > len(words)
    usual, *others = _OTHER_SCRIPTS if is_foreign else _LATIN_SCRIPTS

    def misfit(page: str) -> float:
        sample = b" ".join(words)
        match = from_bytes(sample, cp_isolation=[page], threshold=_NONSENSE, enable_fallback=False).best()
        return (match.chaos if match else _NONSENSE) + (0 if page == usual else _CLEAR_LEAD)

    return min((usual, *others), key=misfit)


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
        key = key.translate(_STROKES)
    return _GAPS.sub("", unify_letters(key))


def loose_key(name: str) -> str:
    """Equal for two names that a line could mix up."""
    return _cached_fuzzy_key(name_key(name)) if len(name) <= _SHORT_NAME else fuzzy_key(name_key(name))


_cached_fuzzy_key = lru_cache(maxsize=16_384)(fuzzy_key)


def without_accents(key: str) -> str:
    """A folded name without the marks that people leave out. Those of other scripts make other letters."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", key)).translate(_STROKES)
    return unify_letters(unicodedata.normalize("NFC", bare))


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


def listing(items: Sequence[str], last: str = "and") -> str:
    """`a, b and c`."""
    if len(items) < 2:
        return joined(items)
    parts = {"a": with_commas(items[:-1]), "b": items[-1]}
    return Sentence("{a} or {b}", **parts) if last == "or" else Sentence("{a} and {b}", **parts)


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"
