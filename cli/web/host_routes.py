"""The routes that only the host's link has. The host picks from lists, and never gives a path."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

import segno
from pydantic import Field
from starlette.responses import Response

from ...dsl.sources import SUFFIX
from ...dsl.support.messages import Sentence
from ...engine.box import loading
from ...engine.box.loading import shipped_boxes
from ...engine.campaign import known_campaigns, new_campaign_path
from ...engine.campaign.campaign import glance
from ...engine.game.commands import Seat
from ...engine.table.errors import CannotContinue
from ...engine.table.lobby import ORDERS, Setup, WantedSeat
from ...engine.table.seats import OPPONENTS
from . import documents
from .links import HOST, WATCH, Link, id_of
from .replies import Refused, no_such_link
from .routes import Body, Visit

_MOST_CAMPAIGNS = 50
_MOST_SEATS = 40


def _url(visit: Visit, link: Link) -> str:
    return visit.address.link(visit.session.links.key(link))


# Campaigns


async def campaigns(visit: Visit) -> Response:
    def listed() -> documents.Campaigns:
        paths = known_campaigns()[:_MOST_CAMPAIGNS]
        known: list[Any] = [glance(path) | {"id": id_of(path), "file": path.stem} for path in paths]
        boxes, house_rules = map(documents.as_objects, (shipped_boxes(), loading.shipped_house_rules()))
        return {"campaigns": known, "boxes": boxes, "house_rules": house_rules}

    return await visit.read(listed)


class ResumeBody(Body):
    id: str


async def resume_campaign(visit: Visit) -> Response:
    body = await visit.body(ResumeBody)

    def resume() -> None:
        path = next((path for path in known_campaigns() if id_of(path) == body.id), None)
        if path is None:
            raise _not_on_the_list()
        _open(visit, path, Setup())

    await visit.session.change(resume)
    return await links(visit)


class CreateBody(Body):
    name: str
    box: str
    house_rules: list[str] = Field(default_factory=list[str])


async def create_campaign(visit: Visit) -> Response:
    body = await visit.body(CreateBody)

    def create() -> None:
        offered = {each.name for each in loading.shipped_house_rules() if body.box in each.boxes}
        if body.box not in [box.name for box in shipped_boxes()] or not set(body.house_rules) <= offered:
            raise _not_on_the_list()
        files = [str(loading.EXAMPLES / f"{name}{SUFFIX}") for name in sorted(set(body.house_rules))]
        _open(visit, new_campaign_path(body.name), Setup(body.box, packets=["all", *files]))

    await visit.session.change(create)
    return await links(visit)


def _open(visit: Visit, path: Path, setup: Setup) -> None:
    flags = visit.session.setup
    try:
        visit.session.open(path, setup._replace(real_dice=flags.real_dice, opponent=flags.opponent))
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
    people = [Seat(each.name.strip(), is_new=each.is_new) for each in body.seats if not each.is_bot]
    return await visit.read(
        lambda: {seat.name: known for seat, known in visit.session.table.lobby.near_misses(people).items()}
    )


class BeginBody(SeatsBody):
    order: str = ""
    opponent: str | None = None
    revision: int


async def begin(visit: Visit) -> Response:
    body, session = await visit.body(BeginBody), visit.session
    if body.order not in ("", *ORDERS) or body.opponent not in (None, *OPPONENTS):
        raise _not_on_the_list()
    return await visit.change(
        lambda: session.table.begin_game(body.wanted, body.order, body.opponent, body.revision)
    )


async def resume_bots(visit: Visit) -> Response:
    return await visit.change(lambda: visit.session.table.resume())


# Links


async def links(visit: Visit) -> Response:
    session = visit.session

    def listed() -> documents.Links:
        named = {**session.seat_links(), WATCH: "", HOST: ""}
        return {
            "is_for_this_computer_only": visit.address.is_for_this_computer_only,
            "links": [
                documents.LinkView(
                    **link._asdict(), name=name, key=session.links.key(link), url=_url(visit, link)
                )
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
