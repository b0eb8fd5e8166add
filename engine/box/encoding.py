"""Wraps text so that a glance cannot read it. This guards against spoilers, and is no security."""

from __future__ import annotations

import base64
import zlib

from ...dsl.support import limits
from ...dsl.support.errors import InputError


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
                raise InputError(
                    "encoded_too_large",
                    "The encoded parts unpack to more than the limit of {limit}.",
                    limit=most,
                )
            self.room -= len(data)
            if stream.eof and not stream.unused_data:
                return data.decode()
        except (ValueError, zlib.error):
            pass
        raise InputError("encoded_damaged", "This encoded part has been changed or cut.")
