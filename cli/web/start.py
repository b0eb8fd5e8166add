"""Starts `riskctl serve`: listens, shows the links, and saves the campaign at the end."""

from __future__ import annotations

import asyncio
import gc
import json
import os
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Any

import uvicorn

from ...dsl.support.messages import Sentence
from ...engine.campaign import new_campaign_path
from ...engine.table.errors import CannotContinue
from ...engine.table.lobby import Setup
from ..locale.choice import chosen, speaking
from ..locale.language import tr
from ..output import say
from ..table_flags import CLOSING_SIGNALS
from . import guard
from .address import Address, address_of, listen
from .app import create_app
from .links import HOST, WATCH, Link
from .session import Session

_SECONDS_TO_STOP = 2
_TICKS_A_SECOND = 10


class Server(uvicorn.Server):
    """Runs the bots beside the routes, and stops if the campaign cannot be saved."""

    def __init__(self, session: Session, address: Address) -> None:
        config = uvicorn.Config(
            create_app(session, address),
            lifespan="off",
            ws="none",
            access_log=False,  # It would hold the keys.
            log_level="error",
            server_header=False,
            date_header=False,
            proxy_headers=False,
            limit_concurrency=guard.CONNECTIONS,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        super().__init__(config)
        self.session = session
        self._idle: set[tuple[Any, Any]] = set()

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        async with asyncio.TaskGroup() as tasks:
            bots = tasks.create_task(self.session.run_bots())
            await super().serve(sockets)
            bots.cancel()

    async def on_tick(self, counter: int) -> bool:
        if counter % round(guard.SECONDS_FOR_A_REQUEST * _TICKS_A_SECOND) == 0:
            self._close_idle_connections()
        return await super().on_tick(counter) or self.session.failure is not None

    def _close_idle_connections(self) -> None:
        """Uvicorn would wait for ever for the head of a request, and such connections could use up all."""
        last_requests = ((each, getattr(each, "cycle", None)) for each in self.server_state.connections)
        idle = {(each, last) for each, last in last_requests if last is None or last.response_complete}
        for connection, _ in idle & self._idle:
            connection.shutdown()
        self._idle = idle

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.session.is_closing = True  # A stream of events never ends by itself.
        self.session.wake_pages()
        await super().shutdown(sockets)


def serve(
    path: Path | None,
    setup: Setup,
    language: str | None,
    host: str,
    port: int | None,
    url: str | None,
    as_json: bool,
) -> None:
    own_language = chosen(language, sys.stdout.isatty())
    with listen(host, port) as listener:
        address = address_of(host, listener.getsockname()[:2], url)
        if path is None and setup.asks_for_a_campaign:
            path = new_campaign_path(setup.players or "campaign")
        try:
            session = Session(setup, path, language)
        except CannotContinue as stop:
            raise stop.failure from None
        server = Server(session, address)
        _collect_garbage_often()
        for stop_signal in (signal.SIGINT, *CLOSING_SIGNALS):
            signal.signal(stop_signal, server.handle_exit)
        if as_json:
            _print_json(session, address)
        else:
            with speaking(own_language):
                _welcome(session, address)
        server.run([listener])
    session.stop()
    if session.failure:
        raise session.failure
    if not as_json and session.has_campaign and (saved := session.table.campaign.path).exists():
        with speaking(own_language):
            say(tr(Sentence("Saved in {path}", path=saved)))


def _collect_garbage_often() -> None:
    """Other commands seldom do. A server runs for days, and its past games would pile up."""
    gc.collect()
    gc.freeze()  # What start-up loaded stays, and skipping it keeps each collection short.
    gc.set_threshold(2_000)


def _url(session: Session, address: Address, link: Link) -> str:
    return address.link(session.links.key(link))


def _print_json(session: Session, address: Address) -> None:
    seats = {link.player: _url(session, address, link) for link in session.seat_links()}
    line = {"host": _url(session, address, HOST), "watch": _url(session, address, WATCH), "seats": seats}
    print(json.dumps(line), flush=True)


def _welcome(session: Session, address: Address) -> None:
    say(tr(Sentence("The table is open. Keep the host's link to yourself, and give each player their own.")))
    say()
    names = {HOST: tr(Sentence("Host")), WATCH: tr(Sentence("Watch")), **session.seat_links()}
    width = max(map(len, names.values()))
    for link, name in names.items():
        say(f"  {name:{width}}  {_url(session, address, link)}")
    say()
    if address.is_for_this_computer_only:
        say(tr(Sentence("Only this computer can open these. To let phones in, add `--host 0.0.0.0`.")))
    elif address.url.startswith("http:"):
        say(tr(Sentence("The links are not encrypted, so use them only on a network that you trust.")))
    say(tr(Sentence("Every move is saved as it is made. Ctrl-C closes the table.")))
    # With no desktop, the browser would be a text one that takes over this terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=[_url(session, address, HOST)], daemon=True).start()
