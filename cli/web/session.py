"""One campaign at the server: its links, its open pages, and its table while that is loaded.

Work on the table is done in threads, one piece at a time. So the event loop is always free to send and
receive, and a campaign that is slow keeps only its own players waiting.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from pathlib import Path
from time import monotonic, time
from typing import TypeVar

from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Sentence
from ...engine.campaign import Campaign
from ...engine.campaign.locations import remember
from ...engine.table.errors import CannotContinue, for_players
from ...engine.table.lobby import Setup
from ...engine.table.seats import PendingBotMove
from ...engine.table.table import Table
from ..locale.choice import speaking
from ..locale.language import ENGLISH
from ..output import report
from . import documents, links
from .documents import Documents
from .links import HOST, WATCH, Link, Links
from .notices import log
from .replies import Refused, encode, no_such_link, refusal
from .waiting import Clock, Waiting

T = TypeVar("T")

IDLE_SECONDS = 20  # With no open page and no request for this long, a campaign is dropped from memory.
_THREADS = 3  # One for the table, and the rest for the background.
_SECONDS_BETWEEN_TRIES = 5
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
    def __init__(self, path: Path | None, clock: Clock) -> None:
        """The owner's page has no `path`."""
        self.path = path
        self.name = path.stem if path else ""
        self.links = Links(path)
        self.pages: set[Page] = set()
        self.used_at = monotonic()
        self.is_closing = False
        self.desk_is_free = asyncio.Lock()  # For checking a packet.
        self._documents: Documents | None = None
        self._has_real_dice = False
        self._last_fault = ""
        self._threads = ThreadPoolExecutor(_THREADS)  # They start only when they are needed.
        self._clock = clock
        self._next_try = 0.0  # For an alarm that could not load the campaign.
        self._table_is_free = asyncio.Lock()
        self._background_is_free = asyncio.Semaphore(_THREADS - 1)
        self._bots: asyncio.Task[None] | None = None
        self._chore: asyncio.Task[None] | None = None
        self._states: dict[tuple[Link, str, bool], asyncio.Future[bytes]] = {}
        self._published: object = None
        self._has_changed = asyncio.Event()
        self._skips_pauses = asyncio.Event()

    @property
    def is_loaded(self) -> bool:
        return self._documents is not None

    @property
    def is_in_memory(self) -> bool:
        """It stays there for a moment after it is let go, until it is saved."""
        return self._published is not None

    @property
    def alarm(self) -> float | None:
        return None if self.links.kept.is_archived else self.links.kept.waiting.alarm

    def find(self, key: str) -> Link | None:
        return self.links.find(links.digest_of(key))

    # On the table's thread, or while the server is not running

    @property
    def documents(self) -> Documents:
        """Asking for them loads the campaign."""
        if self.path is None:
            raise Refused(422, Sentence("The host has not chosen a campaign yet."))
        if self._documents is None:
            if self.links.kept.is_archived or not self.path.exists():
                raise no_such_link()
            try:
                self.open(Setup(real_dice=self._has_real_dice))
            except RiskctlError as failure:
                raise CannotContinue(failure) from None
            log.info("%s is loaded.", self.name)
            self.attend()  # It may have been played at a terminal meanwhile.
        assert self._documents
        return self._documents

    @property
    def table(self) -> Table:
        return self.documents.table

    @property
    def kept(self) -> links.Kept:
        """To change. The campaign's lock guards it too, so that is loaded first."""
        assert self.documents
        return self.links.kept

    def open(self, setup: Setup) -> None:
        """Loads the campaign, or creates it. It is no longer archived."""
        assert self.path
        if self._documents and self.path.exists():
            return
        self.close(saves=False)
        with ExitStack() as on_failure:
            campaign = on_failure.enter_context(Campaign.open(self.path, create_if_missing=True))
            report(campaign.take_warnings())
            if not self.path.exists():  # The links of a campaign that once had this name must not open it.
                links.file_of(self.path).unlink(missing_ok=True)
            self.links = Links(self.path)  # Another server may have had the campaign meanwhile.
            try:
                table = Table(campaign, setup)
                table.open()
                table.settle()
            except CannotContinue as stop:
                raise stop.failure from None
            table.lines.finder.reads_files = False  # The flags have chosen the box. No line may.
            if not self.path.exists():
                campaign.save()
            remember(self.path.resolve())
            self.links.kept.is_archived = False
            self.links.add([HOST, WATCH, *_seat_links(table)])
            self.links.save()
            on_failure.pop_all()
        self._documents = Documents(table, self._due)
        self._has_real_dice, self._last_fault = setup.real_dice, ""
        self.used_at = monotonic()

    def attend(self) -> None:
        """Does all that follows from a change, or from the time that has passed."""
        table, kept = self.table, self.links.kept
        table.settle()
        self.links.add(self.seat_links())
        if table.seats.pace.deadline or kept.audience.chat or kept.audience.devices:
            notices = kept.waiting.follow(table, self._clock.now)
        else:
            notices, kept.waiting = [], Waiting()
        self.links.save()  # First, so that no restart sends a notice again.
        present = [page.link.player for page in [*self.pages] if table.seats.pace.name == "live"]
        for notice in notices:
            kept.audience.tell(self.name, notice, present)

    def _due(self, player: str | None) -> documents.Due | None:
        due = self.links.kept.waiting.due(self.table, player)
        return {"player": player, "time": round(time() + due - self._clock.now)} if player and due else None

    def close(self, saves: bool = True) -> None:
        """Lets go of the campaign, so that another riskctl can have it."""
        loaded, self._documents = self._documents, None
        if loaded:
            with loaded.table.campaign as campaign:
                if saves and campaign.path.exists():
                    campaign.save()
                    report(campaign.take_warnings())

    def stop(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self.close()

    def seat_links(self) -> dict[Link, str]:
        """With the name of each one's player."""
        return _seat_links(self.table) if self.path else {}

    def in_language(self, code: str, work: Callable[[], T]) -> T:
        if code == ENGLISH:
            return work()
        loaded = self._documents
        with (
            loaded.table.lock if loaded else nullcontext(),
            speaking(code, lambda: self._documents and self._documents.table.game, isolates=True),
        ):
            return work()

    def _state(self, link: Link, in_full: bool) -> bytes:
        if self.path is None:
            return encode(documents.without_a_campaign(link))
        return encode(self.documents.state_in_full(link) if in_full else self.documents.state(link))

    def _with_errors_as_replies(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except Refused:
            raise
        except RiskctlError as failure:
            game = self._documents and self._documents.table.game
            raise refusal(failure, for_players(failure, game)) from None
        except Exception as fault:
            self.close(saves=False)  # The disk has every move that was acknowledged, so start from there.
            raise self._reply_to(fault) from None

    def _reply_to(self, fault: Exception) -> Refused:
        """Only the log tells the cause, since that may name files. Pages keep trying, so it tells it once."""
        problem = fault.failure.problems[0] if isinstance(fault, CannotContinue) else None
        cause = problem.message if problem else repr(fault)
        if cause != self._last_fault:
            self._last_fault = cause
            log.error("%s has stopped: %s", self.name, cause, exc_info=problem is None)
        if problem and problem.code == "campaign_locked":
            return Refused(503, Sentence("The campaign is in use on the host's computer. Try again later."))
        return Refused(503, Sentence("The campaign cannot be read or saved. The server's log says why."))

    # On the event loop

    async def on_table_thread(self, work: Callable[[], T]) -> T:
        async def when_it_is_free() -> T:
            async with self._table_is_free:
                try:
                    return await self._in_a_thread(partial(self._with_errors_as_replies, work))
                finally:
                    self._publish()

        # A thread cannot be cancelled, so the table stays taken even if the request goes away.
        return await asyncio.shield(when_it_is_free())

    async def in_background(self, work: Callable[[], T]) -> T:
        """For slow work that does not touch the table, so that nobody else waits for it."""
        async with self._background_is_free:
            return await self._in_a_thread(work)

    def _in_a_thread(self, work: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def change(self, work: Callable[[], T]) -> T:
        def work_and_go_on() -> T:
            result = work()
            if self._documents:
                self.attend()
            return result

        self.used_at = monotonic()
        try:
            return await self.on_table_thread(work_and_go_on)
        finally:
            self.wake_pages()  # One of them may have lost its link.

    def _publish(self) -> None:
        table = self._documents and self._documents.table
        stamp = table and (table, table.revision, table.feed.last_number, table.is_paused, table.talk.remarks)
        if table is None:
            self._states = {}  # They may be refusals, which must not outlast their cause.
            self._threads.shutdown(wait=False)
            self._threads = ThreadPoolExecutor(_THREADS)
        if stamp != self._published:
            self._published, self._states = stamp, {}
            self._has_changed.set()
            self.wake_pages()
            if table and not _is_running(self._bots):
                self._bots = asyncio.create_task(self._run_bots())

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

    def tick(self) -> None:
        """Starts what time alone brings about: a reminder, a deadline, or the drop of an idle campaign."""
        if _is_running(self._chore) or _is_running(self._bots):
            return
        if self.alarm is not None and max(self.alarm, self._next_try) <= self._clock.now:
            self._chore = asyncio.create_task(self.do_chore(lambda: self.table))
        elif self.is_loaded and not self.pages and monotonic() - self.used_at > IDLE_SECONDS:
            self._chore = asyncio.create_task(self.do_chore(self._drop))

    async def do_chore(self, work: Callable[[], object]) -> None:
        try:
            await self.change(work)
        except Refused:
            self._next_try = self._clock.now + _SECONDS_BETWEEN_TRIES

    def _drop(self) -> None:
        if self._documents and not self.table.has_unsaved_business:
            try:
                self.close()
            except RiskctlError as failure:
                raise CannotContinue(failure) from None
            log.info("%s is idle, and is dropped.", self.name)

    # Bots

    def skip_pauses(self) -> None:
        """The bots hurry until a person must move."""
        self._skips_pauses.set()

    async def _run_bots(self) -> None:
        """Makes the moves that wait for a moment: those of bots, and the defaults in a run of rolls."""
        while self._has_changed.is_set() and self.is_loaded:
            self._has_changed.clear()
            with suppress(Refused):
                pause, countdown = await self.on_table_thread(
                    lambda: (self._share_of_pause(), self._countdown())
                )
                if pause is not None:
                    await self._move_a_bot(pause)
                    continue
                self._skips_pauses.clear()
                if countdown:
                    await self._roll_on(*countdown)

    async def _move_a_bot(self, pause: float) -> None:
        pending = await self.on_table_thread(lambda: self.table.prepare_bot_move())
        await asyncio.gather(self._pause(pause), self._think(pending))
        await self.change(lambda: (pending and pending.revision != self.table.revision) or self.table.step())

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
            with suppress(Exception):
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


def _seat_links(table: Table) -> dict[Link, str]:
    return {Link("seat", id): name for id, name in table.people().items()}


def _is_running(task: asyncio.Task[None] | None) -> bool:
    return task is not None and not task.done()
