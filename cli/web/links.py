"""The secret keys in a table's links. They are kept in the user's data folder, never with the campaign."""

from __future__ import annotations

import hashlib
import json
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ...dsl.support.errors import RiskctlError
from ...dsl.support.files import write_whole
from ...engine.campaign import locations

_KEY_BYTES = 16


Role = Literal["host", "watch", "seat"]


class Link(NamedTuple):
    """Whom a link is for. Only a seat has a player."""

    role: Role
    player: str | None = None


HOST, WATCH = Link("host"), Link("watch")


class Links:
    """The links of one campaign. With None, they are the links that the next new campaign will get."""

    def __init__(self, campaign: Path | None) -> None:
        self.campaign = campaign
        self._keys = _read(_file(campaign))
        if campaign and not campaign.exists():  # An earlier campaign of this name has been deleted.
            self._keys = {link: key for link, key in self._keys.items() if link.player is None}
        self._add([HOST, WATCH])

    def key(self, link: Link) -> str:
        return self._keys[link]

    def find(self, key: str) -> Link | None:
        found = [link for link, own in self._keys.items() if is_same_key(key, own)]
        return found[0] if found else None

    def add_seats(self, players: Iterable[str]) -> None:
        self._add([Link("seat", player) for player in players])

    def replace(self, link: Link) -> None:
        """Gives a link a new key. The old one stops working."""
        self._save(self._keys | {link: secrets.token_urlsafe(_KEY_BYTES)})

    def for_campaign(self, campaign: Path) -> Links:
        """A campaign that has no links yet takes over those that belong to none."""
        if self.campaign is None and not _file(campaign).exists():
            with suppress(OSError):
                _file(None).replace(_file(campaign))
        return Links(campaign)

    def __contains__(self, link: Link) -> bool:
        return link in self._keys

    def _add(self, links: Iterable[Link]) -> None:
        if new := {link: secrets.token_urlsafe(_KEY_BYTES) for link in links if link not in self._keys}:
            self._save(self._keys | new)

    def _save(self, keys: dict[Link, str]) -> None:
        _write(_file(self.campaign), json.dumps([[*link, key] for link, key in keys.items()]).encode())
        self._keys = keys


def is_same_key(given: str, own: str) -> bool:
    """It takes the same time for any wrong key."""
    return bool(own) and secrets.compare_digest(given.encode(errors="replace"), own.encode())


def served_last() -> Path | None:
    """The campaign whose links people are most likely to have open."""
    with suppress(OSError, ValueError):
        path = Path(os.fsdecode((_folder() / "last").read_bytes()))
        return path if path.is_file() else None
    return None


def remember_as_served(campaign: Path) -> None:
    _write(_folder() / "last", os.fsencode(campaign.resolve()))


def id_of(campaign: Path) -> str:
    """A name for a campaign that is not its path."""
    return hashlib.sha256(os.fsencode(campaign.resolve())).hexdigest()[:16]


def _folder() -> Path:
    return locations.data_folder() / "links"


def _file(campaign: Path | None) -> Path:
    return _folder() / f"{id_of(campaign) if campaign else 'next'}.json"


def _read(path: Path) -> dict[Link, str]:
    """A file that is missing or damaged only means new links."""
    try:
        rows = json.loads(path.read_bytes())
        return {Link(role, player): key for role, player, key in rows if len(key.encode()) > _KEY_BYTES}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _write(path: Path, data: bytes) -> None:
    """All or nothing, and for this user's eyes only."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, data, mode=0o600)
    except OSError as error:
        raise RiskctlError(
            "cannot_save_links",
            "The table's links cannot be saved in `{folder}`: {cause}.",
            folder=path.parent,
            cause=error.strerror,
        ) from None
