"""The secret keys in a table's links. They are kept in the user's data folder, never with the campaign."""

import hashlib
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple, cast

from pydantic import BaseModel, ValidationError, model_validator

from ...dsl.support.errors import RiskctlError
from ...dsl.support.files import write_whole
from ...engine.campaign import locations
from .notices import Audience
from .waiting import Waiting

_KEY_BYTES = 16


Role = Literal["host", "watch", "seat"]


class Link(NamedTuple):
    """Whom a link is for. Only a seat has a player."""

    role: Role
    player: str | None = None


HOST, WATCH = Link("host"), Link("watch")


class Kept(BaseModel):
    """All that the server keeps of a campaign, and that must not travel with its file."""

    keys: list[tuple[Role, str | None, str]] = []
    is_archived: bool = False
    audience: Audience = Audience()
    waiting: Waiting = Waiting()
    writers: list[str] = []  # The players whom the host allows to write packets.

    @model_validator(mode="before")
    @classmethod
    def _from_keys_alone(cls, data: object) -> object:
        """The last release kept nothing else."""
        return {"keys": cast("object", data)} if isinstance(data, list) else data


class Links:
    """The links of one campaign. With None, they are the owner's, and the watchers' of the next new one."""

    def __init__(self, campaign: Path | None) -> None:
        self._file = file_of(campaign)
        try:
            self.kept = Kept.model_validate_json(self._file.read_bytes())
        except (OSError, ValidationError):  # A file that is missing or damaged only means new links.
            self.kept = Kept()
        self._on_disk = self.kept.model_copy(deep=True)
        self._use({Link(role, player): key for role, player, key in self.kept.keys if len(key) > _KEY_BYTES})

    def key(self, link: Link) -> str:
        return self._keys[link]

    def find(self, digest: bytes) -> Link | None:
        return self._by_digest.get(digest)

    def add(self, links: Iterable[Link]) -> None:
        for link in links:
            if link not in self._keys:
                self.replace(link)

    def replace(self, link: Link, key: str = "") -> None:
        """Gives a link a new key. The old one stops working, and so do its notices."""
        self.kept.audience.unsubscribe(link.player)
        self._use(self._keys | {link: key or secrets.token_urlsafe(_KEY_BYTES)})
        self.save()

    def rename(self, old: str, new: str) -> None:
        """A player keeps their link. If two become one, the link of the name that stays does."""
        keys = dict(self._keys)
        self.kept.writers = [new if each == old else each for each in self.kept.writers]
        if key := keys.pop(Link("seat", old), None):
            for device in self.kept.audience.devices:
                device.player = new if device.player == old else device.player
            self._use({Link("seat", new): key} | keys)
            self.save()

    def save(self) -> None:
        if self.kept != self._on_disk:
            write_private(self._file, self.kept.model_dump_json(exclude_defaults=True).encode())
            self._on_disk = self.kept.model_copy(deep=True)

    def _use(self, keys: dict[Link, str]) -> None:
        self._keys, self._by_digest = keys, {digest_of(key): link for link, key in keys.items()}
        self.kept.keys = [(link.role, link.player, key) for link, key in keys.items()]


def digest_of(key: str) -> bytes:
    """Keys are looked up by this, so that the time which that takes tells nothing of them."""
    return hashlib.sha256(key.encode(errors="replace")).digest()


def folder() -> Path:
    return locations.data_folder() / "links"


def file_of(campaign: Path | None) -> Path:
    return folder() / f"{locations.id_of(campaign) if campaign else 'next'}.json"


def write_private(path: Path, data: bytes) -> None:
    """All or nothing, and for this user's eyes only."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, data, mode=0o600)
    except OSError as error:
        template = "The table's links cannot be saved in `{folder}`: {cause}."
        raise RiskctlError("cannot_save_links", template, folder=path.parent, cause=error.strerror) from None
