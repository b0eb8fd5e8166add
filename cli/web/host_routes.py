"""The routes of a campaign's host and of the server's owner. They pick from lists, and never give a path."""

import io
from functools import lru_cache
from pathlib import Path
from secrets import token_hex
from time import monotonic
from typing import Annotated, Any
from urllib.parse import quote

import segno
from pydantic import Field
from starlette.responses import Response

from ...dsl.sources import SUFFIX
from ...dsl.support.errors import RiskctlError
from ...dsl.support.files import write_output
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Flag
from ...engine.bots.by_name import LEVELS
from ...engine.box import loading
from ...engine.box.loading import known_boxes
from ...engine.campaign import known_campaigns, locations, migrate, new_campaign_path
from ...engine.campaign.campaign import glance, whole_file
from ...engine.campaign.live import LiveCampaign
from ...engine.campaign.repair import rename_player
from ...engine.game.commands import Seat
from ...engine.table.lobby import ORDERS, Setup, WantedSeat
from ...engine.table.pace import PaceName
from . import documents, guard
from .links import HOST, WATCH, Link, file_of
from .replies import Refused, no_such_link
from .routes import Body, Visit

_MOST_SEATS = 40
_A_DAY = 24 * 60 * 60


def _url(visit: Visit, link: Link) -> str:
    return visit.address.link(visit.session.links.key(link))


# For the owner


async def campaigns(visit: Visit) -> Response:
    archived = {path for path, each in visit.directory.sessions.items() if each.links.kept.is_archived}

    def listed() -> documents.Campaigns:
        known: list[Any] = [
            {**_glance(path, path.stat().st_mtime_ns), "is_archived": path in archived}
            for path in known_campaigns()
        ]
        boxes, house_rules = map(documents.as_objects, (known_boxes(), loading.shipped_house_rules()))
        return {"campaigns": known, "boxes": boxes, "house_rules": house_rules}

    return await visit.read(listed)


@lru_cache(maxsize=2_000)
def _glance(path: Path, _changed_at: int) -> dict[str, Any]:
    return glance(path) | {"id": locations.id_of(path), "file": path.stem}


async def resume_campaign(visit: Visit, id: str) -> Response:
    path = next((path for path in known_campaigns() if locations.id_of(path) == id), None)
    if path is None:
        raise _not_on_the_list()
    return await _open(visit, path, Setup())


async def create_campaign(
    visit: Visit,
    name: str,
    box: str,
    pace: PaceName | None = None,
    deadline: str | None = None,
    house_rules: tuple[str, ...] = (),
) -> Response:
    boxes, shipped = await visit.session.in_background(lambda: (known_boxes(), loading.shipped_house_rules()))
    offered = {each.name for each in shipped if box in each.boxes}
    if box not in [each.name for each in boxes] or not set(house_rules) <= offered:
        raise _not_on_the_list()
    files = [str(loading.EXAMPLES / f"{each}{SUFFIX}") for each in sorted(set(house_rules))]
    setup = Setup(box, packets=["all", *files], pace=pace, deadline=deadline)
    return await _open(visit, new_campaign_path(name), setup)


async def _open(visit: Visit, path: Path, setup: Setup) -> Response:
    """Replies with that campaign's links."""
    directory, is_new = visit.directory, not path.exists()
    session, flags = directory.session_of(path), directory.setup
    await session.change(
        lambda: session.open(setup._replace(real_dice=flags.real_dice, opponent=flags.opponent))
    )
    if is_new:
        await session.change(lambda: directory.pass_on_the_watchers(session))
        directory.owners.wake_pages()
    return await links(visit._replace(session=session))


def _not_on_the_list() -> Refused:
    return Refused(422, Sentence("That is not on the list."))


# The campaign as a whole


async def set_pace(visit: Visit, pace: PaceName | None = None, deadline: str | None = None) -> Response:
    return await visit.change(lambda: visit.table.set_pace(pace, deadline))


async def download(visit: Visit) -> Response:
    session = visit.session
    text = await session.on_table_thread(lambda: whole_file(session.table.campaign.saved()))
    disposition = f"attachment; filename*=UTF-8''{quote(session.name)}{locations.SUFFIX}"
    return Response(text, headers={"Content-Disposition": disposition}, media_type="application/toml")


async def upload(visit: Visit) -> Response:
    """It becomes a campaign of its own, with new links, so nothing is overwritten."""
    directory, data = visit.directory, await guard.read_body(visit.request, is_a_file=True)
    name = Path(visit.request.query_params.get("name", "")).stem[:30]
    if visit.session is not directory.owners:
        directory.uploads = [each for each in directory.uploads if monotonic() - each < _A_DAY]
        if len(directory.uploads) >= guard.UPLOADS_A_DAY:
            raise Refused(429, Sentence("The server takes no more campaigns today. Ask its owner."))
        directory.uploads.append(monotonic())
        name = f"{name}-{token_hex(3)}"  # A number would tell that another campaign has this name.

    def keep() -> Path:
        try:
            saved = migrate.opened(Path(name), data, b"").saved
            LiveCampaign(saved).restore(saved)
        except RiskctlError:
            raise Refused(422, Sentence("This file is no campaign, or it is damaged.")) from None
        write_output(path := new_campaign_path(name), data)
        file_of(path).unlink(missing_ok=True)  # Those of a campaign that once had this name.
        return path

    return await _open(visit, await visit.session.on_table_thread(keep), Setup())


async def rename(visit: Visit, player: str, name: str) -> Response:
    session = visit.session

    def rename_and_reload() -> None:
        if player not in session.table.people() or session.table.asked():
            raise Refused(422, Sentence("Rename one of the players, while no question is open."))
        renamed = rename_player(session.table.campaign, Flag(player).word, name)
        session.close()  # The table knows its players by ids, and this one has changed.
        session.links.rename(player, renamed.id)

    return await visit.change(rename_and_reload)


async def archive(visit: Visit) -> Response:
    """Its links stop working until the owner resumes it. Nothing is deleted."""
    session = visit.session

    def put_away() -> documents.NoCampaign:
        session.kept.is_archived = True
        session.links.save()
        session.close()
        return documents.without_a_campaign(HOST)

    return await visit.read(put_away)


# Seats


class SeatBody(Body):
    name: str
    colour: str | None = None
    is_bot: bool = False
    is_new: bool = False
    level: str | None = None


Seats = Annotated[list[SeatBody], Field(min_length=1, max_length=_MOST_SEATS)]


async def near_misses(visit: Visit, seats: Seats) -> Response:
    people = [Seat(each.name.strip(), is_new=each.is_new) for each in seats if not each.is_bot]
    return await visit.read(
        lambda: {seat.name: known for seat, known in visit.table.lobby.near_misses(people).items()}
    )


async def begin(visit: Visit, seats: Seats, revision: int, order: str = "") -> Response:
    if order not in ("", *ORDERS) or any(seat.level not in (None, *LEVELS) for seat in seats):
        raise _not_on_the_list()
    wanted = [WantedSeat(**each.model_dump()) for each in seats]
    return await visit.change(lambda: visit.table.begin_game(wanted, order, revision))


async def resume_bots(visit: Visit) -> Response:
    return await visit.change(lambda: visit.table.resume())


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
    link = visit.session.find(visit.request.query_params.get("key", ""))
    if link is None:
        raise no_such_link()
    picture = io.BytesIO()
    segno.make_qr(_url(visit, link), error="m").save(picture, kind="svg", scale=8, light="#fff")
    return Response(picture.getvalue(), media_type="image/svg+xml")


async def replace_link(visit: Visit, key: str) -> Response:
    session = visit.session

    def replace() -> None:
        for role, player, kept in session.kept.keys:
            if kept == key:  # If none is, a double tap has replaced it already.
                session.links.replace(Link(role, player))

    await session.change(replace)
    return await links(visit)
