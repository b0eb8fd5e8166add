"""What every request must pass, and the headers that every response gets."""

import asyncio
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as AsgiMessage

from ...dsl.support.messages import Sentence
from .address import Address
from .replies import Refused

BODY_BYTES = 16_384
SECONDS_FOR_A_REQUEST = 10  # To send its head, and again to send its body.
FILE_BYTES = 4_000_000
SECONDS_FOR_A_FILE = 40
UPLOADS_A_DAY = 20  # By all hosts together, so that they cannot fill the owner's disk.
REQUESTS_AT_ONCE = 600  # For each link. The allowance then fills up again at the rate below.
REQUESTS_A_SECOND = 150
STREAMS = {"host": 32, "seat": 32, "watch": 200}  # For each link, so that watchers cannot crowd out players.
CONNECTIONS = 900

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Turns away requests that another site has made a browser send."""

    def __init__(self, app: ASGIApp, address: Address) -> None:
        self.app = app
        self.address = address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: AsgiMessage) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        app = self.app
        if not self.address.is_own_host(host):
            app = Refused(403, Sentence("The table is not served under this name. See `--url`.")).response()
        elif origin is not None and not self.address.is_own_origin(origin, host):
            app = Refused(403, Sentence("Only the table's own page may send this.")).response()
        await app(scope, receive, send_with_headers)


class Allowance:
    """A token bucket: how many more requests a link may make now."""

    def __init__(self) -> None:
        self._left: float = REQUESTS_AT_ONCE
        self._counted_at = time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left = min(REQUESTS_AT_ONCE, self._left + (now - self._counted_at) * REQUESTS_A_SECOND)
        self._counted_at = now
        if self._left < 1:
            raise Refused(429, Sentence("This link sends too many requests. Wait a moment."))
        self._left -= 1


async def read_body(request: Request, is_a_file: bool = False) -> bytes:
    body, limit = bytearray(), FILE_BYTES if is_a_file else BODY_BYTES
    try:
        async with asyncio.timeout(SECONDS_FOR_A_FILE if is_a_file else SECONDS_FOR_A_REQUEST):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise Refused(413, Sentence("A request holds at most {limit:,} bytes.", limit=limit))
    except (TimeoutError, ClientDisconnect):
        raise Refused(408, Sentence("The request did not arrive whole.")) from None
    return bytes(body)
