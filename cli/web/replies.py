"""Turns results and failures into responses. Text stays a `Sentence` until `encode`."""

import json
from collections.abc import Sequence

from starlette.responses import Response

from ...dsl.support.errors import Problem, RiskctlError
from ...dsl.support.messages import Sentence
from ...engine.table.errors import NotYourLine, StaleRevision
from ...engine.table.talk import TalksTooFast
from .translation import translated

_STATUSES = {NotYourLine: 403, StaleRevision: 409, TalksTooFast: 429}


def encode(document: object) -> bytes:
    """The one place where anything becomes JSON."""
    return json.dumps(translated(document), ensure_ascii=False, separators=(",", ":")).encode(
        errors="replace"
    )


def reply(body: bytes, status: int = 200) -> Response:
    return Response(body, status, {"Retry-After": "1"} if status == 429 else None, "application/json")


class Refused(Exception):
    def __init__(self, status: int, message: str, notes: Sequence[str] = ()) -> None:
        self.status = status
        self.message = message
        self.notes = notes

    def response(self) -> Response:
        return reply(encode({"message": self.message, "notes": self.notes}), self.status)


def no_such_link() -> Refused:
    return Refused(404, Sentence("There is no such link. Ask the host for yours."))


def refusal(failure: RiskctlError, problems: Sequence[Problem]) -> Refused:
    """`problems` are those of the failure, as players may read them."""
    status = next((status for kind, status in _STATUSES.items() if isinstance(failure, kind)), 422)
    first, *rest = sentences(problems)
    return Refused(status, first, rest)


def sentences(problems: Sequence[Problem]) -> list[str]:
    return [text for problem in problems for text in (problem.message, *problem.notes)]
