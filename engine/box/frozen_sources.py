"""Frozen sources: rule files that a campaign or a transcript carries with it, so that it needs no disk."""

from __future__ import annotations

import base64
import hashlib
import json
import re
import zlib
from pathlib import Path, PurePath
from typing import cast

from ...dsl.sources import LANGUAGE_VERSION, SHIPPED, Bundle
from ...dsl.support import limits
from ...dsl.support.errors import InputError
from ...dsl.support.files import data_folder

# A frozen bundle's folder is no place on any disk: it is made of a name and a digest of the texts.
_FOLDER = re.compile(r"(?P<shipped>shipped-)?(?P<name>[a-z0-9_]{1,40})-(?P<digest>[0-9a-f]{10})")
_WORD = 1_000  # A word of a transcript has a limit, and a line has room for many.


def freeze(bundle: Bundle) -> Bundle:
    """The same texts under a name that depends on no machine. Freezing twice changes nothing."""
    digest = hashlib.sha256(json.dumps(bundle.texts + bundle.catalogues).encode()).hexdigest()[:10]
    if _FOLDER.fullmatch(bundle.folder) and bundle.folder.endswith(digest):
        return bundle
    name = shipped_name(bundle)
    label = f"shipped-{name}" if name else _plain(PurePath(bundle.root).stem)
    return bundle._replace(folder=f"{label}-{digest}")


def installed_boxes() -> Path:
    return data_folder() / "boxes"


def is_in_a_known_box(path: Path) -> bool:
    return not {SHIPPED.resolve(), installed_boxes().resolve()}.isdisjoint(path.resolve().parents)


def shipped_name(bundle: Bundle) -> str | None:
    """The name of the shipped or installed rule set or packet that this is, or was when it was frozen."""
    folder = Path(bundle.folder)
    if found := _FOLDER.fullmatch(folder.name):
        return found["name"] if found["shipped"] else None
    if not is_in_a_known_box(folder):
        return None
    stem = PurePath(bundle.root).stem
    return _plain(folder.name if stem == "main" else stem)


def _plain(name: str) -> str:
    return re.sub("[^a-z0-9]+", "_", name.lower()).strip("_")[:40] or "rules"


def word_for(bundle: Bundle) -> str:
    """How a transcript names a frozen bundle. It is also the path under which an export writes it."""
    return f"{bundle.folder}/{_plain(PurePath(bundle.root).stem)}.rules"


def wrapped(bundle: Bundle) -> str:
    fields = {"language": LANGUAGE_VERSION, "folder": bundle.folder, "root": bundle.root}
    catalogues = {"catalogues": dict(bundle.catalogues)} if bundle.catalogues else {}
    return wrap(json.dumps(fields | {"texts": dict(bundle.texts)} | catalogues, ensure_ascii=False))


def source_line(bundle: Bundle) -> str:
    """The statement by which a transcript carries a frozen bundle."""
    return " ".join(["campaign source", *in_rows(wrapped(bundle), _WORD)])


def load_frozen(text: str, decoder: Decoder) -> Bundle:
    try:
        data: object = json.loads(decoder.unwrap(text))
    except (ValueError, RecursionError):
        data = None
    match data:
        case {"language": int(language)} if language > LANGUAGE_VERSION:
            template = "These rules are in version {language} of the language, which needs a newer riskctl."
            advice = f"This one reads up to version {LANGUAGE_VERSION}."
            raise InputError("newer_language", template, language=language, advice=advice)
        case {"language": int(), "folder": str(folder), "root": str(root), "texts": dict()}:
            texts = cast("dict[str, dict[str, str]]", data)["texts"]
            catalogues = cast("dict[str, dict[str, str]]", data).get("catalogues", {})
            is_sound = _are_files(texts) and type(catalogues) is dict and _are_files(catalogues)
            if _FOLDER.fullmatch(folder) and root in texts and is_sound:
                return Bundle(root, tuple(texts.items()), folder, tuple(catalogues.items()))
        case _:
            pass
    raise InputError("not_frozen_rules", "This is not a frozen rule file.")


def _are_files(texts: dict[str, str]) -> bool:
    return (
        len(texts) <= limits.FILES_USED
        and all(type(text) is str and name.isprintable() for name, text in texts.items())
        and sum(map(len, texts.values())) <= limits.RULE_FILE_BYTES
        and not any(re.search("[\ud800-\udfff]", text) for text in texts.values())
    )


def wrap(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode())).decode()


def in_rows(wrapped: str, width: int) -> list[str]:
    return [wrapped[start : start + width] for start in range(0, len(wrapped), width)]


class Decoder:
    """Unwraps the parts of one file, which share one allowance: a small file cannot fill the memory."""

    def __init__(self) -> None:
        self.room = limits.CAMPAIGN_UNPACKED_BYTES

    def unwrap(self, wrapped: str) -> str:
        """Spaces and line breaks do not count. Any other change is caught by zlib's checksum."""
        stream = zlib.decompressobj()
        try:
            data = stream.decompress(base64.b64decode("".join(wrapped.split()), validate=True), self.room + 1)
            if len(data) > self.room:
                most = f"{limits.CAMPAIGN_UNPACKED_BYTES:,} bytes"
                template = "The encoded parts unpack to more than the limit of {limit}."
                raise InputError("encoded_too_large", template, limit=most)
            self.room -= len(data)
            if stream.eof and not stream.unused_data:
                return data.decode()
        except (ValueError, zlib.error):
            pass
        raise InputError("encoded_damaged", "This encoded part has been changed or cut.")
