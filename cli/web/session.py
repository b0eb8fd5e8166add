"""One running server: its campaign, its links and its open pages.

All work on the table is done by one thread, so the event loop is always free to send and receive.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Sentence
from ...engine.campaign import Campaign
from ...engine.table.errors import CannotContinue, for_players
from ...engine.table.lobby import Setup
from ...engine.table.seats import PendingBotMove
from ...engine.table.table import Table
from ..locale.choice import speaking
from ..locale.language import ENGLISH
from ..output import report
from . import documents, links
from .documents import Documents
from .links import HOST, Link, Links
from .replies import Refused, encode, refusal

T = TypeVar("T")

_SHORT_PAUSE = 0.4  # A bot's move in the set-up gets this share of the pause.


class Page:
    """One open stream of events. `pace` is how many seconds it would like between two moves of a bot."""

    def __init__(self, key: str, link: Link, pace: float, language: str = ENGLISH) -> None:
        self.language = language
        self.key = key
        self.link = link
        self.pace = pace
        self.has_news = asyncio.Event()


class Session:
    def __init__(self, setup: Setup, path: Path | None, language: str | None = None) -> None:
        """With no `path`, the host chooses a campaign on the page."""
        self.setup = setup
        self.language = language  # That of a page whose player has not chosen one.
        self.links = Links(path or links.served_last())
        self.pages: set[Page] = set()
        self.failure: RiskctlError | None = None  # Why the server must stop.
        self.is_closing = False
        self._documents: Documents | None = None
        self._thread = ThreadPoolExecutor(1, "table")
        self._background_threads = ThreadPoolExecutor(2, "background")
        self._states: dict[tuple[Link, str, bool], asyncio.Future[bytes]] = {}
        self._published: object = None
        self._has_changed = asyncio.Event()
        self._skips_pauses = asyncio.Event()
        if path:
            self.open(path, setup)
        self._printed_host_key = self.links.key(HOST)  # It still works after a change of campaign.

    @property
    def has_campaign(self) -> bool:
        return self._documents is not None

    @property
    def documents(self) -> Documents:
        if self._documents is None:
            raise Refused(422, Sentence("The host has not chosen a campaign yet."))
        return self._documents

    @property
    def table(self) -> Table:
        return self.documents.table

    # On the table's thread, or while the server is not running

    def open(self, path: Path, setup: Setup) -> None:
        """Changes to this campaign. If that fails, the present one stays open."""
        if self._documents and self.table.campaign.path.resolve() == path.resolve():
            return
        with ExitStack() as on_failure:
            campaign = on_failure.enter_context(Campaign.open(path, create_if_missing=True))
            report(campaign.take_warnings())
            own_links = self.links.for_campaign(path)
            table = Table(campaign, setup)
            table.open()
            table.settle()
            table.lines.finder.reads_files = False  # The flags have chosen the box. No line may.
            if not path.exists():
                campaign.save()
            links.remember_as_served(path)
            self._close_campaign()
            on_failure.pop_all()
        self.links, self._documents = own_links, Documents(table)
        self._add_seat_links()

    def stop(self) -> None:
        self._background_threads.shutdown(wait=False, cancel_futures=True)
        self._thread.shutdown()
        self._close_campaign()

    def _close_campaign(self) -> None:
        if self._documents and not self.failure:
            with self.table.campaign as campaign:
                if campaign.path.exists():
                    campaign.save()
                    report(campaign.take_warnings())

    def seat_links(self) -> dict[Link, str]:
        """With the name of each one's player."""
        people = self.table.people() if self._documents else {}
        return {Link("seat", id): name for id, name in people.items()}

    def replace_link(self, link: Link) -> None:
        self.links.replace(link)
        if link == HOST:
            self._printed_host_key = ""

    def _add_seat_links(self) -> None:
        self.links.add_seats(link.player for link in self.seat_links() if link.player)

    def in_language(self, code: str, work: Callable[[], T]) -> T:
        if code == ENGLISH:
            return work()
        table = self._documents and self._documents.table
        with (
            table.lock if table else nullcontext(),
            speaking(code, lambda: table and table.game, isolates=True),
        ):
            return work()

    def _state(self, link: Link, in_full: bool) -> bytes:
        if self._documents is None:
            return encode(documents.without_a_campaign(link))
        return encode(self._documents.state_in_full(link) if in_full else self._documents.state(link))

    # On the event loop

    def find(self, key: str) -> Link | None:
        return HOST if links.is_same_key(key, self._printed_host_key) else self.links.find(key)

    async def on_table_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, self._with_errors_as_replies, work
        )

    async def in_background(self, work: Callable[[], T]) -> T:
        """For slow work that does not touch the table, so that nobody else waits for it."""
        return await asyncio.get_running_loop().run_in_executor(self._background_threads, work)

    async def change(self, work: Callable[[], T]) -> T:
        """Even a change that is refused may have something to tell, so the pages are always woken."""

        def work_and_add_links() -> T:
            result = work()
            if self._documents:
                self.table.settle()
            self._add_seat_links()
            return result

        try:
            return await self.on_table_thread(work_and_add_links)
        finally:
            self._publish()

    def _with_errors_as_replies(self, work: Callable[[], T]) -> T:
        try:
            if self.failure:
                raise CannotContinue(self.failure)
            return work()
        except CannotContinue as stop:
            self.failure = stop.failure
            raise Refused(503, Sentence("The game cannot be saved, so the table has stopped.")) from None
        except RiskctlError as failure:
            game = self.table.game if self._documents else None
            raise refusal(failure, for_players(failure, game)) from None

    def _publish(self) -> None:
        table = self._documents and self._documents.table
        stamp = table and (table, table.revision, table.feed.last_number, table.is_paused)
        if stamp != self._published:
            self._published, self._states = stamp, {}
            self._has_changed.set()
        self.wake_pages()

    def wake_pages(self) -> None:
        for page in self.pages:
            page.has_news.set()

    async def state(self, link: Link, language: str = ENGLISH, in_full: bool = False) -> bytes:
        """It is worked out once for each link and language, however many pages show it."""
        key = link, language, in_full
        if key not in self._states:
            work = partial(self.in_language, language, partial(self._state, link, in_full))
            self._states[key] = asyncio.ensure_future(self.on_table_thread(work))
        return await asyncio.shield(self._states[key])

    # Bots

    def skip_pauses(self) -> None:
        """The bots hurry until a person must move."""
        self._skips_pauses.set()

    async def run_bots(self) -> None:
        """Makes the moves that wait for a moment: those of bots, and the defaults in a run of rolls."""
        while True:
            self._has_changed.clear()
            with suppress(Refused):
                while (pause := await self.on_table_thread(self._share_of_pause)) is not None:
                    pending = await self.on_table_thread(lambda: self.table.prepare_bot_move())
                    await asyncio.gather(self._pause(pause), self._think(pending))
                    if pending and pending.revision != self.table.revision:
                        continue
                    if not await self.change(lambda: self.table.step()):
                        break
                self._skips_pauses.clear()
                self._has_changed.clear()
                if countdown := await self.on_table_thread(self._countdown):
                    await self._roll_on(*countdown)
                    continue
                if await self.on_table_thread(self._share_of_pause) is not None:
                    continue
            await self._has_changed.wait()

    def _countdown(self) -> tuple[float, int] | None:
        """How long to wait, and the revision that it is for."""
        seconds = (
            [each for each in map(self.table.countdown, self.table.asked()) if each]
            if self._documents
            else []
        )
        return (max(seconds), self.table.revision) if seconds else None

    async def _roll_on(self, seconds: float, revision: int) -> None:
        try:
            await asyncio.wait_for(self._has_changed.wait(), seconds)
        except TimeoutError:
            await self.change(lambda: self.table.roll_on(revision))

    async def _think(self, pending: PendingBotMove | None) -> None:
        """If the rules go wrong, the bot's step meets the same fault and reports it."""
        if pending:
            with suppress(RiskctlError):
                await self.in_background(pending.choose)

    def _share_of_pause(self) -> float | None:
        """How much of the pause comes before the next move of a bot. None if no bot must move."""
        if not (self._documents and self.table.bot_must_move):
            return None
        game = self.table.game
        return 0 if game.question else 1 if game["under_way"] else _SHORT_PAUSE

    async def _pause(self, share: float) -> None:
        """With no page open, there is nobody to wait for."""
        if seconds := share * max((page.pace for page in self.pages), default=0):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._skips_pauses.wait(), seconds)
