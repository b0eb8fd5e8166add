"""The routes that only the host's link has. The host picks from lists, and never gives a path."""

from __future__ import annotations

import io
from pathlib import Path

import segno
from pydantic import Field
from starlette.responses import Response

from ...dsl.packets import Packet, packets_in
from ...dsl.sources import SUFFIX, Bundle
from ...dsl.support.messages import Sentence
from ...dsl.support.text import quote
from ...engine.box import loading
from ...engine.box.shipped_boxes import shipped_boxes
from ...engine.campaign import known_campaigns, new_campaign_path, past_games
from ...engine.table import next_game
from ...engine.table.errors import CannotContinue
from ...engine.table.next_game import WantedSeat
from ...engine.table.seat_order import ORDERS
from ...engine.table.seats import OPPONENTS
from .links import HOST, WATCH, Link, id_of
from .replies import Refused, no_such_link
from .routes import Body, Visit

_MOST_CAMPAIGNS = 50
_MOST_SEATS = 40


def _url(visit: Visit, link: Link) -> str:
    return visit.address.link(visit.session.links.key(link))


# Campaigns


def _house_rules() -> dict[str, tuple[Path, Packet]]:
    """The shipped examples that are in force from the start, so that showing them spoils nothing."""
    files = {path: packets_in(Bundle.read(path)) for path in sorted(loading.EXAMPLES.glob(f"*{SUFFIX}"))}
    return {
        path.stem: (path, packets[0])
        for path, packets in files.items()
        if all(each.opens_at_once for each in packets)
    }


async def campaigns(visit: Visit) -> Response:
    def listed() -> object:
        return {
            "campaigns": [
                past_games.glance(path) | {"id": id_of(path), "file": path.stem}
                for path in known_campaigns()[:_MOST_CAMPAIGNS]
            ],
            "boxes": [box._asdict() for box in shipped_boxes()],
            "house_rules": [
                {"name": name, "title": packet.title, "story": packet.text}
                for name, (_, packet) in _house_rules().items()
            ],
        }

    return await visit.read(listed)


class ResumeBody(Body):
    id: str


async def resume_campaign(visit: Visit) -> Response:
    body = await visit.body(ResumeBody)

    def resume() -> None:
        path = next((path for path in known_campaigns() if id_of(path) == body.id), None)
        if path is None:
            raise _not_on_the_list()
        _open(visit, path, {})

    await visit.session.change(resume)
    return await links(visit)


class CreateBody(Body):
    name: str
    box: str
    house_rules: list[str] = Field(default_factory=list[str])


async def create_campaign(visit: Visit) -> Response:
    body = await visit.body(CreateBody)

    def create() -> None:
        offered = _house_rules() if body.house_rules else {}
        if body.box not in [box.name for box in shipped_boxes()] or not set(body.house_rules) <= set(offered):
            raise _not_on_the_list()
        files = [quote(path.as_posix()) for name, (path, _) in offered.items() if name in body.house_rules]
        flags = {"rules": body.box} | ({"packets": " ".join(["all", *files])} if files else {})
        _open(visit, new_campaign_path(body.name), flags)

    await visit.session.change(create)
    return await links(visit)


def _open(visit: Visit, path: Path, flags: dict[str, str]) -> None:
    try:
        visit.session.open(path, visit.session.setup._replace(flags=flags, bots=0))
    except CannotContinue as stop:  # Only this campaign cannot, so the server goes on.
        raise stop.failure from None


def _not_on_the_list() -> Refused:
    return Refused(422, Sentence("That is not on the list."))


# Seats


class SeatBody(Body):
    name: str
    colour: str | None = None
    is_bot: bool = False
    is_new: bool = False


class SeatsBody(Body):
    seats: list[SeatBody] = Field(min_length=1, max_length=_MOST_SEATS)

    @property
    def wanted(self) -> list[WantedSeat]:
        return [WantedSeat(**each.model_dump()) for each in self.seats]


async def near_misses(visit: Visit) -> Response:
    body = await visit.body(SeatsBody)
    return await visit.read(lambda: next_game.near_misses(visit.session.room.table, body.wanted))


class BeginBody(SeatsBody):
    order: str = ""
    opponent: str | None = None
    revision: int


async def begin(visit: Visit) -> Response:
    body, session = await visit.body(BeginBody), visit.session
    if body.order not in ("", *ORDERS) or body.opponent not in (None, *OPPONENTS):
        raise _not_on_the_list()
    return await visit.change(
        lambda: session.room.begin_game(body.wanted, body.order, body.opponent, body.revision)
    )


class BotBody(Body):
    player: str
    is_bot: bool


async def set_bot(visit: Visit) -> Response:
    body = await visit.body(BotBody)
    return await visit.change(lambda: visit.session.room.set_bot(body.player, body.is_bot))


async def resume_bots(visit: Visit) -> Response:
    return await visit.change(lambda: visit.session.room.resume())


# Links


async def links(visit: Visit) -> Response:
    session = visit.session

    def listed() -> object:
        named = {**session.seat_links(), WATCH: "", HOST: ""}
        return {
            "is_for_this_computer_only": visit.address.is_for_this_computer_only,
            "links": [
                link._asdict() | {"name": name, "key": session.links.key(link), "url": _url(visit, link)}
                for link, name in named.items()
            ],
        }

    return await visit.read(listed)


async def qr_code(visit: Visit) -> Response:
    link = visit.session.links.find(visit.request.query_params.get("key", ""))
    if link is None:
        raise no_such_link()
    picture = io.BytesIO()
    segno.make_qr(_url(visit, link), error="m").save(picture, kind="svg", scale=8, light="#fff")
    return Response(picture.getvalue(), media_type="image/svg+xml")


class KeyBody(Body):
    key: str


async def replace_link(visit: Visit) -> Response:
    body, session = await visit.body(KeyBody), visit.session

    def replace() -> None:
        if link := session.links.find(body.key):  # If not, a double tap has replaced it already.
            session.replace_link(link)

    await session.change(replace)
    return await links(visit)
