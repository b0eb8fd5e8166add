"""Tells players that it is their turn: by Web Push, and in a group's chat. A notice holds no link."""

# pyright: reportMissingTypeStubs=false, reportUnknownMemberType=false, reportUnknownVariableType=false
import json
import logging
import re
from base64 import urlsafe_b64encode
from collections.abc import Callable, Collection
from functools import partial
from secrets import token_hex
from threading import Thread
from typing import NamedTuple

from pydantic import BaseModel, Field

from ...dsl.support.errors import InputError
from ...dsl.support.messages import Sentence
from ..locale.choice import speaking
from ..locale.language import ENGLISH, tr

# Those of Chrome, Firefox, Safari and Edge. The whole address is matched, so no parser can read another host.
PUSH_SERVICES = re.compile(
    r"https://(fcm\.googleapis\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.push\.apple\.com|[a-z0-9-]+\.notify\.windows\.com)/[!-~]+"
)
_DEVICES = 5  # Of one player.
_SECONDS_TO_SEND = 10
_SECONDS_TO_DELIVER = 3 * 24 * 60 * 60  # For a phone that is switched off.
_GONE = (404, 410)

log = logging.getLogger("riskctl")


class Notice(NamedTuple):
    players: list[str]
    text: Sentence


class Subscription(BaseModel):
    """As a browser gives it."""

    endpoint: str = Field(max_length=2_000)
    keys: dict[str, str]


class Device(Subscription):
    player: str
    language: str
    site: str  # Push services want to know who sends.
    is_gone: bool = False


class Audience(BaseModel):
    """Where a campaign's notices go."""

    chat: str | None = None
    chat_language: str = ENGLISH
    devices: list[Device] = []
    private_key: str = ""

    def public_key(self) -> str:
        """A browser takes notices only from whoever has the private half."""
        from cryptography.hazmat.primitives.asymmetric import ec
        from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

        self.private_key = self.private_key or token_hex(32)
        key = ec.derive_private_key(int(self.private_key, 16), ec.SECP256R1()).public_key()
        return _base64(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))

    def subscribe(self, device: Device) -> None:
        if not PUSH_SERVICES.fullmatch(device.endpoint):
            raise InputError("unknown_push_service", "The server does not know this browser's push service.")
        self.public_key()
        self.unsubscribe(device.player, device.endpoint)
        own = [each for each in self.devices if each.player == device.player]
        self.devices = [*(each for each in self.devices if each not in own[: 1 - _DEVICES]), device]

    def unsubscribe(self, player: str | None, endpoint: str | None = None) -> None:
        """With no `endpoint`, all of the player's devices."""
        self.devices = [
            each for each in self.devices if each.player != player or endpoint not in (None, each.endpoint)
        ]

    def tell(self, title: str, notice: Notice, present: Collection[str | None]) -> None:
        """It returns at once. Players who are `present` get no push."""
        self.devices = [each for each in self.devices if not each.is_gone]
        for device in self.devices:
            if device.player in notice.players and device.player not in present:
                _send(title, "a push service", partial(self._push, device, title, notice.text))
        if self.chat:
            _send(title, "the chat", partial(self._post, title, notice.text))

    def _push(self, device: Device, title: str, text: Sentence) -> bool:
        import requests
        from pywebpush import WebPushException, webpush

        with speaking(device.language), requests.Session() as transport:
            transport.max_redirects = 0
            try:
                webpush(
                    {"endpoint": device.endpoint, "keys": device.keys},
                    json.dumps({"title": title, "body": tr(text)}),
                    vapid_private_key=_base64(bytes.fromhex(self.private_key)),
                    vapid_claims={"sub": device.site},
                    timeout=_SECONDS_TO_SEND,
                    ttl=_SECONDS_TO_DELIVER,
                    requests_session=transport,
                )
            except WebPushException as refusal:
                device.is_gone = refusal.response is not None and refusal.response.status_code in _GONE
                return device.is_gone
        return True

    def _post(self, title: str, text: Sentence) -> bool:
        from apprise import Apprise

        with speaking(self.chat_language):
            return bool(Apprise(self.chat).notify(tr(text), title, body_format="text"))


def checked_chat(url: str) -> str | None:
    """What `--notify` was given. No message repeats it, since it holds a password."""
    if url == "off":
        return None
    try:
        from apprise import Apprise
    except ImportError:
        advice = "Install riskctl with the extra `notify`."
        raise InputError("needs_apprise", "`--notify` needs Apprise.", advice=advice) from None
    if not Apprise().add(url):
        advice = "Give one such as tgram://TOKEN/CHAT or discord://ID/TOKEN, or `off`."
        raise InputError("bad_notify", "Apprise cannot read the address after `--notify`.", advice=advice)
    return url


def _send(campaign: str, service: str, work: Callable[[], bool]) -> None:
    """In a thread of its own, which holds up neither a move nor the server's end."""

    def send() -> None:
        try:
            cause = None if work() else "it was not taken"
        except Exception as failure:  # Its words would hold the address.
            cause = type(failure).__name__
        if cause:
            log.warning("%s: a notice to %s has failed: %s.", campaign, service, cause)

    Thread(target=send, daemon=True).start()


def _base64(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")
