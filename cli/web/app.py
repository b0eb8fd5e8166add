"""Which link may use which route."""

from __future__ import annotations

from collections import defaultdict
from functools import partial

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from ...dsl.support.messages import Sentence
from ..locale.language import ENGLISH
from . import host_routes, routes, translation
from .address import Address
from .guard import Allowance, Guard
from .links import HOST, Link
from .replies import Refused, no_such_link
from .routes import Handler, Visit
from .session import Session

_EVERYONE, _PLAYERS, _SEATS, _HOST = ("host", "seat", "watch"), ("host", "seat"), ("seat",), ("host",)
_ROUTES: dict[tuple[str, str], tuple[Handler, tuple[str, ...]]] = {
    ("GET", ""): (routes.static_file, _EVERYONE),
    ("GET", "static"): (routes.static_file, _EVERYONE),
    ("GET", "language"): (routes.language, _EVERYONE),
    ("GET", "state"): (routes.state, _EVERYONE),
    ("GET", "events"): (routes.events, _EVERYONE),
    ("GET", "history"): (routes.history, _EVERYONE),
    ("GET", "map"): (routes.geometry, _EVERYONE),
    ("GET", "rules"): (routes.rules, _EVERYONE),
    ("GET", "story"): (routes.story, _EVERYONE),
    ("POST", "move"): (routes.move, _PLAYERS),
    ("POST", "roll"): (routes.roll, _PLAYERS),
    ("POST", "answer-undo"): (routes.answer_undo, _PLAYERS),
    ("POST", "skip"): (routes.skip, _PLAYERS),
    ("POST", "hold"): (routes.hold, _PLAYERS),
    ("POST", "decline"): (routes.decline, _PLAYERS),
    ("POST", "bot"): (routes.set_bot, _PLAYERS),
    ("POST", "give-up"): (routes.give_up, _SEATS),
    ("GET", "field"): (routes.field, _SEATS),
    ("GET", "odds"): (routes.odds, _SEATS),
    ("GET", "hint"): (routes.hint, _SEATS),
    ("POST", "always"): (routes.always, _SEATS),
    ("POST", "auto"): (routes.auto, _SEATS),
    ("POST", "stop-auto"): (routes.stop_auto, _SEATS),
    ("POST", "ask-to-undo"): (routes.ask_to_undo, _SEATS),
    ("GET", "campaigns"): (host_routes.campaigns, _HOST),
    ("POST", "resume-campaign"): (host_routes.resume_campaign, _HOST),
    ("POST", "create-campaign"): (host_routes.create_campaign, _HOST),
    ("POST", "near-misses"): (host_routes.near_misses, _HOST),
    ("POST", "begin"): (host_routes.begin, _HOST),
    ("POST", "resume-bots"): (host_routes.resume_bots, _HOST),
    ("GET", "links"): (host_routes.links, _HOST),
    ("GET", "qr"): (host_routes.qr_code, _HOST),
    ("POST", "replace-link"): (host_routes.replace_link, _HOST),
}
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]


def create_app(session: Session, address: Address) -> ASGIApp:
    allowances: defaultdict[Link, Allowance] = defaultdict(Allowance)

    async def endpoint(request: Request) -> Response:
        try:
            key = request.path_params.get("key", "")
            link = session.find(key)
            if link is None:
                raise no_such_link()
            if request.url.path.endswith(f"/t/{key}"):  # Some chat apps drop a link's last slash.
                return RedirectResponse(f"{key}/")
            handler = _handler(request, link)
            if handler is not routes.static_file:  # Many watchers may load the page at once.
                allowances[link].spend()
            if link != HOST and not session.has_campaign and (path := session.links.campaign):
                # The server has started again with no flags, and this player is back before the host.
                await session.change(partial(session.open, path, session.setup))
            return await handler(Visit(request, session, address, link))
        except Refused as refused:
            if "text/html" in request.headers.get("accept", ""):
                return PlainTextResponse(refused.message, refused.status)  # A person reads this one.
            if (language := translation.asked_for(request)) == ENGLISH:
                return refused.response()
            return await session.in_background(partial(session.in_language, language, refused.response))

    paths = ("/t/{key}", "/t/{key}/", "/t/{key}/{route}", "/t/{key}/{route}/{name}", "/{anything:path}")
    return Guard(Starlette(routes=[Route(path, endpoint, methods=_METHODS) for path in paths]), address)


def _handler(request: Request, link: Link) -> Handler:
    method = "GET" if request.method == "HEAD" else request.method
    found = _ROUTES.get((method, request.path_params.get("route", "")))
    if found is None or ("name" in request.path_params and found[0] is not routes.static_file):
        raise no_such_link()
    handler, roles = found
    if link.role not in roles:
        raise Refused(403, Sentence("This link may not do that."))
    return handler
