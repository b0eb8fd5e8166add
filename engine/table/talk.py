"""What players write to the table, or to one of them. It is kept in the campaign's notes."""

import time
from collections.abc import MutableMapping
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.messages import Message
from ...dsl.support.text import clean, has_control

_NOTE = "talk"
LONGEST_REMARK = 500
REMARKS_A_MINUTE = 10  # Of one sender.
REMARKS_KEPT = 100  # Of each sender, so that nobody can push another's promise out.


class TalksTooFast(RiskctlError):
    pass


class Remark(BaseModel):
    between: tuple[str | None, str | None]  # From a player or the host, and to a player or the table.
    words: str
    time: float


_REMARKS = TypeAdapter(list[Remark])


class Talk:
    """It changes no revision, since that would tell of a private remark, and refuse a move on its way."""

    def __init__(self, notes: MutableMapping[str, Any]) -> None:
        self._notes = notes
        try:
            self.remarks = _REMARKS.validate_python(notes.get(_NOTE, []))
        except ValidationError:  # A file edited by hand.
            self.remarks = []

    def seen_by(self, id: str | None) -> list[Remark]:
        """With None, what was said to the whole table."""
        return [each for each in self.remarks if each.between[1] is None or (id and id in each.between)]

    def add(self, sender: str | None, to: str | None, text: str) -> None:
        words, now = " ".join(clean(text).split()), time.time()
        if not 0 < len(words) <= LONGEST_REMARK or has_control(words):
            raise InputError(
                "bad_remark", "Write 1 to {limit} characters of plain text.", limit=LONGEST_REMARK
            )
        own = [each for each in self.remarks if each.between[0] == sender]
        if sum(abs(now - each.time) < 60 for each in own) >= REMARKS_A_MINUTE:
            raise TalksTooFast.saying(Message("talks_too_fast", "You are writing too fast. Wait a minute."))
        if len(own) >= REMARKS_KEPT:
            self.remarks.remove(own[0])
        self.remarks = [*self.remarks, Remark(between=(sender, to), words=words, time=now)]
        self._notes[_NOTE] = _REMARKS.dump_python(self.remarks, mode="json")
