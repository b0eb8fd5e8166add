"""Each page asks for its own language. Without `?language=`, as for a program, a reply is in English."""

from typing import TypedDict, cast

from starlette.requests import Request

from ...dsl.support.messages import Sentence
from ..locale.choice import first_known, languages
from ..locale.language import ENGLISH, current, tr

# The fields that hold text to read. All others hold ids and lines, which a page sends back.
_TEXTS = {
    *("name", "label", "title", "text", "sentence", "phase", "value", "facts", "details", "description"),
    *(
        "story",
        "effects",
        "changes",
        "sealed",
        "epilogue",
        "length",
        "winners",
        "opened",
        "message",
        "notes",
        "private_moves",
    ),
}
_MOVES = {"move", "standing"}
# Within these, `name` is an id too.
_NAMED_BY_ID = {"data", "open", "packets", "boxes", "house_rules", "seats"}
_AS_THEY_ARE = {"state", "looks"}


class Language(TypedDict):
    code: str
    codes: list[str]
    direction: str
    texts: dict[str, list[str]]  # The page's own, each with its plural forms.


def asked_for(request: Request) -> str:
    return first_known([request.query_params.get("language", "")])


def for_a_page(request: Request, flag: str | None, hosts: str) -> Language:
    """First the player chooses, then the flag, then the browser."""
    browsers = first_known(request.headers.get("accept-language", "").split(","))
    code = flag or (hosts if browsers == ENGLISH else browsers)
    code = asked_for(request) if request.query_params.get("language") else code
    page: Language = {"code": code, "codes": languages(), "direction": "ltr", "texts": {}}
    if code != ENGLISH:
        from ..locale import catalogue
        from ..locale.translator import Translator

        page["direction"], page["texts"] = Translator(code).direction, catalogue.of_the_page(code)
    return page


def translated(document: object) -> object:
    return document if current().code == ENGLISH else _translated(document, "", "")


def _translated(value: object, key: str, parent: str) -> object:
    if isinstance(value, dict) and key not in _AS_THEY_ARE:
        fields = cast("dict[str, object]", value)
        return {name: _translated(each, name, key) for name, each in fields.items()}
    if isinstance(value, list | tuple):
        return [_translated(each, key, parent) for each in cast("list[object]", value)]
    if not isinstance(value, str) or (key == "name" and parent in _NAMED_BY_ID):
        return cast("object", value)
    if key in _MOVES:
        return current().move(value)
    return tr(value) if isinstance(value, Sentence) or key in _TEXTS else value
