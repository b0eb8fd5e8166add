"""The routes under each link. They read a request, hand it to the table, and decide nothing of the game."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from functools import cache, partial
from inspect import signature
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Line, Typed
from ...engine.game.commands import move_line
from ...engine.machine.things import Thing
from ...engine.table import controls
from ...engine.table.table import Table
from ...engine.table.undo import plan_undo
from ..locale.choice import chosen
from ..pictures import map_data
from . import documents, guard, translation
from .address import Address
from .directory import Directory
from .links import Link
from .replies import Refused, encode, no_such_link, reply
from .session import Page, Session

_SLOWEST_PACE = 1500  # Milliseconds.
_HEARTBEAT_SECONDS = 15
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
FILES = {
    path.name: path
    for folder in (map_data.STATIC, Path(__file__).with_name("static"))
    for path in folder.iterdir()
    if path.suffix in _MEDIA_TYPES
}


class Body(BaseModel):
    model_config = ConfigDict(strict=True)


B = TypeVar("B", bound=Body)


class Visit(NamedTuple):
    """A request that came with a right key."""

    request: Request
    directory: Directory
    session: Session
    address: Address
    link: Link

    @property
    def id(self) -> str:
        assert self.link.player is not None
        return self.link.player

    @property
    def table(self) -> Table:
        """Ask for it only on the table's thread, since that may load the campaign."""
        return self.session.table

    @property
    def player(self) -> Thing:
        return self.table.seated(self.id)

    @property
    def language(self) -> str:
        return translation.asked_for(self.request)

    def require_own(self, *players: str) -> None:
        """The host acts for anyone, and a seat only for its player."""
        if self.link.role != "host" and not {*players} <= {self.id}:
            raise Refused(403, Sentence("This link may not do that."))

    async def body(self, model: type[B], is_long: bool = False) -> B:
        try:
            return model.model_validate_json(await guard.read_body(self.request, is_long))
        except ValidationError:
            fields = ", ".join(f"`{name}`" for name in model.model_fields)
            raise Refused(422, Sentence("Send a JSON object with: {fields}.", fields=fields)) from None

    async def read(self, work: Callable[[], object]) -> Response:
        session = self.session
        encoded = partial(session.in_language, self.language, lambda: encode(work()))
        return reply(await session.on_table_thread(encoded))

    async def change(self, work: Callable[[], object]) -> Response:
        """Replies with the new state. 202 says that the move is not made until real dice are given."""
        session = self.session

        def waits_for_dice() -> bool:
            work()
            return session.table.dice_needed is not None

        status = 202 if await session.change(waits_for_dice) else 200
        return reply(await session.state(self.link, self.language), status)


# Its parameters after the `Visit` are the fields of the JSON object that it takes.
Handler: TypeAlias = Callable[..., Awaitable[Response]]


@cache
def body_of(handler: Handler) -> type[Body] | None:
    _, *parameters = signature(handler).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in parameters
    }
    return create_model(f"{handler.__name__}_body", __base__=Body, **fields) if fields else None


# For every link


async def static_file(visit: Visit) -> Response:
    """A name is only ever looked up in a list, so it cannot lead to another file."""
    path = FILES.get(visit.request.url.path.rpartition("/")[2] or "index.html")
    if path is None:
        raise no_such_link()
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])


async def language(visit: Visit) -> Response:
    flag, hosts = visit.directory.language, chosen(None, is_for_people=True)
    return reply(
        encode(await visit.session.in_background(lambda: translation.for_a_page(visit.request, flag, hosts)))
    )


async def state(visit: Visit) -> Response:
    return reply(await visit.session.state(visit.link, visit.language, in_full=True))


async def events(visit: Visit) -> Response:
    session, link, request = visit.session, visit.link, visit.request
    if sum(page.link == link for page in session.pages) >= guard.STREAMS[link.role]:
        raise Refused(429, Sentence("This link is open on too many screens."))
    pace = 0
    with suppress(ValueError):
        pace = max(0, min(int(request.query_params.get("pace", "0")), _SLOWEST_PACE))
    stream = _stream(session, Page(request.path_params["key"], link, pace / 1000, visit.language))
    return StreamingResponse(stream, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def _stream(session: Session, page: Page) -> AsyncGenerator[bytes]:
    """Nothing is queued: a page that reads slowly skips to the newest state."""
    session.pages.add(page)
    sent = None
    try:
        with suppress(Refused):
            while not session.is_closing:
                page.has_news.clear()
                newest = await session.state(page.link, page.language)
                if session.find(page.key) != page.link:
                    return
                if newest != sent:
                    sent = newest
                    yield b"data: " + newest + b"\n\n"
                try:
                    async with asyncio.timeout(_HEARTBEAT_SECONDS):
                        await page.has_news.wait()
                except TimeoutError:
                    yield b"event: heartbeat\ndata: {}\n\n"
    finally:
        session.pages.discard(page)
        session.used_at = monotonic()


async def history(visit: Visit) -> Response:
    return await visit.read(lambda: visit.session.documents.history(visit.link))


async def geometry(visit: Visit) -> Response:
    return await visit.read(lambda: map_data.geometry(visit.session.documents.board(visit.link)))


async def rules(visit: Visit) -> Response:
    return await visit.read(lambda: visit.session.documents.rules())


async def story(visit: Visit) -> Response:
    return await visit.read(lambda: visit.session.documents.story())


# For seats and the host


async def move(visit: Visit, line: str, revision: int) -> Response:
    if visit.link.role == "host":
        return await visit.change(lambda: _from_the_host(visit.table, _one_line(line), revision))
    return await visit.change(lambda: visit.table.play(visit.id, _one_line(line), revision))


def _one_line(text: str) -> Line:
    line = Typed(text).line() if len(text.strip().splitlines()) == 1 else None
    if line is None:
        raise InputError("not_one_line", "Send one move, on one line.")
    return line


def _from_the_host(table: Table, line: Line, revision: int) -> None:
    """Besides a transcript's lines: `undo`, real dice, and a `next game` that begins it at once."""
    keys, numbers = [each.key for each in (line.verb, *line.words)], [each.number for each in line.words]
    if keys[0] == "dice" and table.dice_needed and numbers and None not in numbers:
        table.give_dice([each for each in numbers if each is not None], revision)
    elif keys == ["undo"] and not table.is_verb("undo"):
        with table.changing(revision):
            table.take_back(plan_undo(table.game, table.seats))
    else:
        table.send(line, revision)
        if keys[:2] == ["next", "game"]:
            table.next_game()


async def decline(visit: Visit, players: list[str], revision: int) -> Response:
    visit.require_own(*players)
    return await visit.change(lambda: visit.table.decline([*map(visit.table.seated, players)], revision))


async def hold(visit: Visit) -> Response:
    return await visit.change(lambda: visit.table.hold())


async def set_bot(visit: Visit, player: str, is_bot: bool) -> Response:
    visit.require_own(player)
    return await visit.change(lambda: visit.table.set_bot(player, is_bot))


async def roll(visit: Visit, results: list[int] | None, revision: int) -> Response:
    return await visit.change(lambda: visit.table.give_dice(results, revision))


async def answer_undo(visit: Visit, agrees: bool, id: int) -> Response:
    return await visit.change(lambda: visit.table.answer_undo(visit.link.player, agrees, id))


async def skip(visit: Visit) -> Response:
    visit.session.skip_pauses()
    return await state(visit)


# For seats


async def field(visit: Visit) -> Response:
    query = visit.request.query_params
    verb, words = query.get("verb", ""), query.getlist("word")
    return await visit.read(lambda: controls.next_field(visit.table, visit.player, verb, words))


async def odds(visit: Visit) -> Response:
    session, origin = visit.session, visit.request.query_params.get("from", "")
    chances = await session.on_table_thread(lambda: controls.prepare_odds(visit.table, visit.player, origin))
    return reply(encode(await session.in_background(chances)))


async def preview(visit: Visit) -> Response:
    query = visit.request.query_params
    line, is_in_public = query.get("line", ""), query.get("public") == "true"
    return await visit.read(
        lambda: controls.preview_of(visit.table, visit.player, _one_line(line), is_in_public)
    )


async def hint(visit: Visit) -> Response:
    """The move that a bot would make, from what this seat sees."""
    session = visit.session
    pending = await session.on_table_thread(lambda: session.table.prepare_hint(visit.id))
    try:
        line = move_line(await session.in_background(pending.choose))
    except RiskctlError:
        raise Refused(422, Sentence("There is no hint here.")) from None
    return await visit.read(
        lambda: documents.Hint(line=line, text=controls.move_in_words(session.table.game, line))
    )


async def always(visit: Visit, line: str) -> Response:
    return await visit.change(
        lambda: visit.table.set_standing_answer(visit.id, _one_line(line) if line else None)
    )


async def auto(visit: Visit) -> Response:
    return await visit.change(lambda: visit.table.set_auto([visit.id], True))


async def stop_auto(visit: Visit) -> Response:
    return await visit.change(lambda: visit.table.set_auto([visit.id], False))


async def ask_to_undo(visit: Visit, revision: int) -> Response:
    return await visit.change(lambda: visit.table.ask_to_undo(visit.id, revision))


async def give_up(visit: Visit, revision: int) -> Response:
    return await visit.change(lambda: visit.table.give_up(visit.id, revision))
