"""Decodes bytes into clean text, and folds names so that they can be compared."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from . import limits
from .messages import Sentence, joined, with_commas

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in range(1250, 1257)),
)
_LINE_END = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# A joiner shapes the letters around it, so beside a space, a digit or a Latin letter it is a stray.
# A `{hole}` may be filled with letters.
_STRAY_JOINER = re.compile(r"(?<![^\x00-\x7f\d]|\})[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\x7f\d]|\{)")
_ODD_SPACE = re.compile("[\f\v\u00a0\u2000-\u200a\u202f\u205f\u3000]")
# Composing takes quadratic time in a heap of accents, so it is done a stretch at a time.
_STRETCH_TO_COMPOSE = re.compile(r"[\x00-\x7f]?[^\x00-\x7f]{1,200}")
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_GAPS = re.compile(r"(?<!\d)_|_(?!\d)|['.]")
_SHORT_NAME = 100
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
    text = data.decode(errors="replace")
    if "\ufffd" in text or "\0" in text:  # Loading chardet would slow every start, and UTF-8 needs none.
        import chardet

        encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
        text = data.decode(encoding or "utf-8", errors="replace")
    return clean(text)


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
