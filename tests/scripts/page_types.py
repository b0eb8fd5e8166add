"""Writes the types of what the server sends and takes, so that `tsc` checks the page against them.

python tests/scripts/page_types.py
"""

import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel

from riskctl.cli.pictures.map_data import Geometry
from riskctl.cli.web import documents, packet_routes, remote_routes, routes
from riskctl.cli.web.app import ROUTES
from riskctl.cli.web.translation import Language
from riskctl.engine.table.controls import Field
from riskctl.engine.table.table_view import OptionalQuestion
from riskctl.engine.table.talk import Remark

FILE = Path(__file__).parents[2] / ".ci" / "server.d.ts"

GETS = {
    "language": Language,
    "state": documents.State | documents.NoCampaign,
    "history": list[documents.NewsItem],
    "map": Geometry,
    "rules": list[documents.guide.Section],
    "story": documents.Story,
    "field": Field | None,
    "odds": dict[str, float],
    "preview": list[str],
    "hint": documents.Hint,
    "campaigns": documents.Campaigns,
    "links": documents.Links,
    "talk": list[Remark],
    "questions": list[OptionalQuestion],
    "push-key": str,
    "desk": packet_routes.Desk,
    "names": packet_routes.Lookup,
}


class NoBody(routes.Body):
    pass


# A POST's reply is the new state, unless it is listed here.
REPLIES = {
    **dict.fromkeys(("resume-campaign", "create-campaign", "replace-link", "upload"), documents.Links),
    "near-misses": dict[str, str],
    "archive": documents.NoCampaign,
    "packet": packet_routes.Verdict,
}
READ_THEIR_OWN_BODY = {"packet": packet_routes.PacketBody, "push": remote_routes.PushBody}
POSTS = {
    path[1:]: (
        READ_THEIR_OWN_BODY.get(path[1:]) or routes.body_of(handler) or NoBody,
        REPLIES.get(path[1:], documents.State),
    )
    for method, path, handler, _ in ROUTES
    if method == "POST"
}
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}


def fields_of(hint):
    """For a class that is sent as an object: each field's type, and whether it must be there."""
    if is_typeddict(hint) or hasattr(hint, "_asdict"):
        return {name: (each, True) for name, each in get_type_hints(hint).items()}
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        is_sent = not issubclass(hint, routes.Body)
        return {name: (f.annotation, is_sent or f.is_required()) for name, f in hint.model_fields.items()}
    return None


def typescript(hint, named):
    """It adds each class that it meets to `named`."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    written = [typescript(each, named) for each in parts if each is not ...]
    if origin in (Union, UnionType):
        return " | ".join(dict.fromkeys(written))
    if origin is list or ... in parts:
        return f"Array<{written[0]}>"
    if origin is tuple:
        return f"[{', '.join(written)}]"
    if origin is dict:
        return f"Record<{', '.join(written)}>"
    if (fields := fields_of(hint)) is None:
        return PLAIN[hint]
    lines = {f"{name}{'' if must else '?'}": typescript(each, named) for name, (each, must) in fields.items()}
    assert named.setdefault(hint.__name__, lines) == lines, f"Two types are called {hint.__name__}."
    return hint.__name__


def declarations():
    named = {}
    gets = {json.dumps(route): typescript(reply, named) for route, reply in GETS.items()}
    posts = {
        json.dumps(route): f"{{ body: {typescript(body, named)}; reply: {typescript(reply, named)} }}"
        for route, (body, reply) in POSTS.items()
    }
    blocks = [
        "".join([f"type {name} = {{\n", *(f"  {field}: {type};\n" for field, type in fields.items()), "};\n"])
        for name, fields in {"Gets": gets, "Posts": posts, **dict(sorted(named.items()))}.items()
    ]
    return "\n".join(["// Written by tests/scripts/page_types.py. Do not edit.\n", *blocks])


if __name__ == "__main__":
    FILE.write_text(declarations(), encoding="utf-8", newline="\n")
