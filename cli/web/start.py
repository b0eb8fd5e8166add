"""Starts `riskctl serve`: listens, shows the links, and saves the campaigns at the end."""

import asyncio
import ctypes
import gc
import json
import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn

from ...dsl.support.errors import InputError
from ...dsl.support.messages import Sentence
from ...engine.campaign import new_campaign_path
from ...engine.table.lobby import Setup
from ...engine.table.pace import read_deadline
from ..locale.choice import chosen, speaking
from ..locale.language import tr
from ..output import say
from ..table_flags import CLOSING_SIGNALS
from . import guard
from .address import Address, address_of, listen
from .app import create_app
from .directory import Directory
from .links import HOST, WATCH, Link
from .notices import checked_chat, log
from .session import Session

_SECONDS_TO_STOP = 2
_TICKS_A_SECOND = 10
_SECONDS_BETWEEN_CLOCK_SAVES = 2
_SECONDS_OF_A_THREAD = 0.0005  # A move waits this long for a bot that thinks, at each step on its way.


class Server(uvicorn.Server):
    """Beside the routes, it does what time alone brings about."""

    def __init__(self, directory: Directory, address: Address) -> None:
        config = uvicorn.Config(
            create_app(directory, address),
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
        self.directory = directory
        self._most_loaded = 0  # Since the garbage was last collected.
        self._idle: set[tuple[Any, Any]] = set()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        for session in self.directory.sessions.values():
            if session.is_loaded:  # The flags have opened it. This starts its bots and its deadline.
                await session.do_chore(lambda: None)
        await super().startup(sockets)

    async def on_tick(self, counter: int) -> bool:
        if counter % round(guard.SECONDS_FOR_A_REQUEST * _TICKS_A_SECOND) == 0:
            self._close_idle_connections()
        if counter % (_SECONDS_BETWEEN_CLOCK_SAVES * _TICKS_A_SECOND) == 0:
            await asyncio.to_thread(self.directory.clock.save)
        for session in self.directory.sessions.values():
            session.tick()
        self._free_memory()
        return await super().on_tick(counter)

    def _free_memory(self) -> None:
        """A game is full of cycles, and an idle server makes too little garbage to set the collector off."""
        loaded = sum(session.is_in_memory for session in self.directory.sessions.values())
        self._most_loaded = max(self._most_loaded, loaded)
        if loaded < self._most_loaded / 2:
            self._most_loaded = loaded
            gc.collect()
            if sys.platform == "linux":
                with suppress(AttributeError):  # Only glibc keeps freed memory until it is told.
                    ctypes.CDLL(None).malloc_trim(0)

    def _close_idle_connections(self) -> None:
        """Uvicorn would wait for ever for the head of a request, and such connections could use up all."""
        last_requests = ((each, getattr(each, "cycle", None)) for each in self.server_state.connections)
        idle = {(each, last) for each, last in last_requests if last is None or last.response_complete}
        for connection, _ in idle & self._idle:
            connection.shutdown()
        self._idle = idle

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for session in (self.directory.owners, *self.directory.sessions.values()):
            session.is_closing = True  # A stream of events never ends by itself.
            session.wake_pages()
        await super().shutdown(sockets)


def serve(
    path: Path | None,
    setup: Setup,
    language: str | None,
    host: str,
    port: int | None,
    url: str | None,
    as_json: bool,
    notify: str | None,
) -> None:
    own_language = chosen(language, sys.stdout.isatty())
    _log_to_standard_error()
    chat = notify and checked_chat(notify)
    if setup.deadline is not None:
        read_deadline(setup.deadline)
    if path is None and setup.asks_for_a_campaign:
        path = new_campaign_path(setup.players or "campaign")
    if path is None and (notify or setup.pace or setup.deadline):
        raise InputError("needs_a_campaign", "`--pace`, `--deadline` and `--notify` need `--campaign`.")
    with listen(host, port) as listener:
        address = address_of(host, listener.getsockname()[:2], url)
        directory = Directory(Setup() if path else setup, language)
        session = directory.session_of(path) if path else directory.owners
        if path:
            session.open(setup)
            if notify:
                session.kept.audience.chat, session.kept.audience.chat_language = chat, own_language
                session.links.save()
        server = Server(directory, address)
        sys.setswitchinterval(_SECONDS_OF_A_THREAD)
        _collect_garbage_often()
        for stop_signal in (signal.SIGINT, *CLOSING_SIGNALS):
            signal.signal(stop_signal, server.handle_exit)
        if as_json:
            _print_json(directory, session, address)
        else:
            with speaking(own_language):
                _welcome(directory, session, address)
        server.run([listener])
    directory.stop()
    if not as_json and path and path.exists():
        with speaking(own_language):
            say(tr(Sentence("Saved in {path}", path=path)))


def _log_to_standard_error() -> None:
    """Only our own log is written. A library's could hold an address that is a secret."""
    logging.getLogger().addHandler(logging.NullHandler())
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)


def _collect_garbage_often() -> None:
    """Other commands seldom do. A server runs for days, and its past games would pile up."""
    gc.collect()
    gc.freeze()  # What start-up loaded stays, and skipping it keeps each collection short.
    gc.set_threshold(2_000)


def _url(session: Session, address: Address, link: Link) -> str:
    return address.link(session.links.key(link))


def _print_json(directory: Directory, session: Session, address: Address) -> None:
    seats = {link.player: _url(session, address, link) for link in session.seat_links()}
    line = {"host": _url(session, address, HOST), "watch": _url(session, address, WATCH), "seats": seats}
    print(json.dumps({**line, "owner": _url(directory.owners, address, HOST)}), flush=True)


def _welcome(directory: Directory, session: Session, address: Address) -> None:
    say(tr(Sentence("The table is open. Keep the host's link to yourself, and give each player their own.")))
    say()
    names = {HOST: tr(Sentence("Host")), WATCH: tr(Sentence("Watch")), **session.seat_links()}
    rows = [(name, _url(session, address, link)) for link, name in names.items() if session.path]
    rows.append((tr(Sentence("All campaigns")), _url(directory.owners, address, HOST)))
    width = max(len(name) for name, _ in rows)
    for name, url in rows:
        say(f"  {name:{width}}  {url}")
    say()
    if address.is_for_this_computer_only:
        say(tr(Sentence("Only this computer can open these. To let phones in, add `--host 0.0.0.0`.")))
    elif address.url.startswith("http:"):
        say(tr(Sentence("The links are not encrypted, so use them only on a network that you trust.")))
    say(tr(Sentence("Every move is saved as it is made. Ctrl-C closes the table.")))
    # With no desktop, the browser would be a text one that takes over this terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=[_url(session, address, HOST)], daemon=True).start()
