"""Which link may use which route."""

from collections import defaultdict
from functools import partial
from time import monotonic

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp

from ...dsl.support.messages import Sentence
from ..locale.language import ENGLISH
from . import host_routes, packet_routes, remote_routes, routes, translation
from .address import Address
from .directory import Directory
from .guard import Allowance, Guard
from .links import HOST, Link
from .replies import Refused, no_such_link
from .routes import Handler, Visit, body_of
from .session import Session

_OWNER, _HOST, _SEATS = {"owner"}, {"host"}, {"seat"}
_PLAYERS = _HOST | _SEATS
_EVERYONE = _OWNER | _PLAYERS | {"watch"}
ROUTES: list[tuple[str, str, Handler, set[str]]] = [
    ("GET", "/", routes.static_file, _EVERYONE),
    ("GET", "/static/{name}", routes.static_file, _EVERYONE),
    ("GET", "/language", routes.language, _EVERYONE),
    ("GET", "/state", routes.state, _EVERYONE),
    ("GET", "/events", routes.events, _EVERYONE),
    ("GET", "/history", routes.history, _EVERYONE),
    ("GET", "/map", routes.geometry, _EVERYONE),
    ("GET", "/rules", routes.rules, _EVERYONE),
    ("GET", "/story", routes.story, _EVERYONE),
    ("POST", "/move", routes.move, _PLAYERS),
    ("POST", "/roll", routes.roll, _PLAYERS),
    ("POST", "/answer-undo", routes.answer_undo, _PLAYERS),
    ("POST", "/skip", routes.skip, _PLAYERS),
    ("POST", "/hold", routes.hold, _PLAYERS),
    ("POST", "/decline", routes.decline, _PLAYERS),
    ("POST", "/bot", routes.set_bot, _PLAYERS),
    ("GET", "/desk", packet_routes.desk, _PLAYERS),
    ("GET", "/names", packet_routes.names, _PLAYERS),
    ("POST", "/packet", packet_routes.packet, _PLAYERS),
    ("POST", "/writers", packet_routes.set_writers, _HOST),
    ("POST", "/give-up", routes.give_up, _SEATS),
    ("GET", "/field", routes.field, _SEATS),
    ("GET", "/odds", routes.odds, _SEATS),
    ("GET", "/preview", routes.preview, _SEATS),
    ("GET", "/hint", routes.hint, _SEATS),
    ("POST", "/always", routes.always, _SEATS),
    ("POST", "/auto", routes.auto, _SEATS),
    ("POST", "/stop-auto", routes.stop_auto, _SEATS),
    ("POST", "/ask-to-undo", routes.ask_to_undo, _SEATS),
    ("GET", "/talk", remote_routes.talk, _EVERYONE),
    ("POST", "/talk", remote_routes.say, _PLAYERS),
    ("GET", "/questions", remote_routes.questions, _SEATS),
    ("POST", "/preset", remote_routes.preset, _SEATS),
    ("GET", "/push-key", remote_routes.push_key, _SEATS),
    ("POST", "/push", remote_routes.push, _SEATS),
    ("GET", "/worker.js", routes.static_file, _SEATS),  # A worker serves only the folder that it is in.
    ("GET", "/manifest.json", remote_routes.manifest, _EVERYONE),
    ("GET", "/icon.png", remote_routes.icon, _EVERYONE),
    ("GET", "/campaigns", host_routes.campaigns, _OWNER),
    ("POST", "/resume-campaign", host_routes.resume_campaign, _OWNER),
    ("POST", "/create-campaign", host_routes.create_campaign, _OWNER),
    ("POST", "/near-misses", host_routes.near_misses, _HOST),
    ("POST", "/begin", host_routes.begin, _HOST),
    ("POST", "/resume-bots", host_routes.resume_bots, _HOST),
    ("GET", "/links", host_routes.links, _HOST),
    ("GET", "/qr", host_routes.qr_code, _HOST),
    ("POST", "/replace-link", host_routes.replace_link, _HOST),
    ("POST", "/pace", host_routes.set_pace, _HOST),
    ("GET", "/download", host_routes.download, _HOST),
    ("POST", "/rename", host_routes.rename, _HOST),
    ("POST", "/archive", host_routes.archive, _HOST),
    ("POST", "/upload", host_routes.upload, _HOST | _OWNER),
]


def create_app(directory: Directory, address: Address) -> ASGIApp:
    allowances: defaultdict[tuple[Session, Link], Allowance] = defaultdict(Allowance)

    async def endpoint(handler: Handler, roles: set[str], request: Request) -> Response:
        session, link = directory.find(request.path_params["key"]) or (directory.owners, None)
        try:
            if link is None:
                raise no_such_link()
            if session.links.kept.is_archived:
                raise Refused(404, Sentence("This campaign is archived. The server's owner can resume it."))
            if ("owner" if (session, link) == (directory.owners, HOST) else link.role) not in roles:
                raise Refused(403, Sentence("This link may not do that."))
            if handler is not routes.static_file:  # Many watchers may load the page at once.
                allowances[session, link].spend()
            session.used_at = monotonic()
            visit, model = Visit(request, directory, session, address, link), body_of(handler)
            return await handler(visit, **dict(await visit.body(model) if model else ()))
        except Refused as refused:
            return await _told(refused, request, session)

    async def not_found(request: Request, _: Exception) -> Response:
        return await _told(no_such_link(), request, directory.owners)

    under_a_link = [
        Route(path, partial(endpoint, handler, roles), methods=[method], name=path)
        for method, path, handler, roles in ROUTES
    ]
    app = Starlette(
        routes=[
            Route("/health", _health),
            Route("/t/{key}", partial(endpoint, _with_its_slash, _EVERYONE), name="link"),
            Mount("/t/{key}", Router(under_a_link, redirect_slashes=False)),
        ],
        exception_handlers={404: not_found, 405: not_found},
    )
    app.router.redirect_slashes = False  # It would not know a proxy's name.
    return Guard(app, address)


async def _health(_: Request) -> Response:
    """It needs no key, so it tells nothing else."""
    return PlainTextResponse("ok")


async def _with_its_slash(visit: Visit) -> Response:
    """Some chat apps drop a link's last slash."""
    return RedirectResponse(f"{visit.request.path_params['key']}/")


async def _told(refused: Refused, request: Request, session: Session) -> Response:
    if "text/html" in request.headers.get("accept", ""):
        return PlainTextResponse(refused.message, refused.status)  # A person reads this one.
    if (language := translation.asked_for(request)) == ENGLISH:
        return refused.response()
    return await session.in_background(partial(session.in_language, language, refused.response))
