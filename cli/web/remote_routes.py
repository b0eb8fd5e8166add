"""The routes for friends who are far apart: talk, answers given beforehand, and notices on a phone."""

from functools import cache
from urllib.parse import urlsplit

from starlette.responses import Response

from ...engine.table.table_view import optional_questions
from .notices import Device, Subscription
from .replies import encode, reply
from .routes import FILES, Body, Visit

_ICON_PIXELS = 512


async def talk(visit: Visit) -> Response:
    id = visit.link.player
    return await visit.read(lambda: [each.model_dump() for each in visit.table.talk.seen_by(id)])


async def say(visit: Visit, text: str, to: str | None = None) -> Response:
    return await visit.change(lambda: visit.table.say(visit.link.player, to, text))


async def questions(visit: Visit) -> Response:
    return await visit.read(lambda: [*optional_questions(visit.table, visit.player)])


async def preset(visit: Visit, question: str, line: str) -> Response:
    return await visit.change(lambda: visit.table.preset(visit.id, question, line))


# Notices


async def push_key(visit: Visit) -> Response:
    session = visit.session
    return reply(encode(await session.change(lambda: session.kept.audience.public_key())))


class PushBody(Body, Subscription):
    is_on: bool = True


async def push(visit: Visit) -> Response:
    body, session = await visit.body(PushBody), visit.session
    if not body.is_on:
        return await visit.change(lambda: session.kept.audience.unsubscribe(visit.id, body.endpoint))
    site = f"https://{urlsplit(visit.address.url).hostname}"
    device = Device(**body.model_dump(), player=visit.id, language=visit.language, site=site)
    return await visit.change(lambda: session.kept.audience.subscribe(device))


async def manifest(visit: Visit) -> Response:
    """On a phone's home screen, the page opens at this link."""
    icon = {"src": "icon.png", "sizes": f"{_ICON_PIXELS}x{_ICON_PIXELS}", "type": "image/png"}
    app = {"name": visit.session.name or "riskctl", "start_url": "./", "scope": "./", "display": "standalone"}
    return Response(encode({**app, "icons": [icon]}), media_type="application/manifest+json")


async def icon(visit: Visit) -> Response:
    return Response(await visit.session.in_background(_icon), media_type="image/png")


@cache
def _icon() -> bytes:
    """An iPhone takes no SVG, and paints what is transparent black."""
    import resvg_py

    return resvg_py.svg_to_bytes(
        FILES["icon.svg"].read_text("utf-8"), width=_ICON_PIXELS, background="#b8362e"
    )
