"""Words a problem so that it gives nothing away about a packet that is still sealed."""

from __future__ import annotations

import re
from collections.abc import Collection

from ...dsl.errors import Problem
from ...dsl.packets import Packet
from ...dsl.recovery import words_in
from ...dsl.sources import Bundle
from ..box.box import Box
from .packet_names import declared_names, owns


class SpoilerFilter:
    def __init__(self, box: Box, hidden: Collection[str]) -> None:
        self.hidden = [box.packets[name] for name in hidden]
        known = [each.bundle for each in box.packets.values() if each.name not in hidden]
        told = {word for bundle in (box.rules, *known) for _, text in bundle.texts for word in words_in(text)}
        names = {
            name for each in self.hidden for name in (each.name, *declared_names(each.outside + each.inside))
        }
        self.words = names - told
        self.files = {name for each in self.hidden for name in _files(each.bundle)}
        self.files -= {name for bundle in known for name in _files(bundle)}

    def hides(self, name: str) -> bool:
        return any(each.name == name for each in self.hidden)

    def redacted(self, problem: Problem, packet: Packet) -> Problem:
        """A problem of the `packet` itself. Only a hint or a place can tell of another."""
        if self._tells(problem.message) or any(owns(each, problem.span) for each in self.hidden):
            return self.clash(problem, packet)
        return problem._replace(notes=tuple(note for note in problem.notes if not self._tells(note)))

    def clash(self, problem: Problem, packet: Packet) -> Problem:
        """A problem in which a sealed packet has a part. All that is left of it is the author's own line."""
        span = problem.span if owns(packet, problem.span) else packet.span
        if problem.warning:
            message = (
                "This and a packet that is still sealed change the same rule, and one will undo the other."
            )
            advice = "A step that is added with `on` never conflicts."
        else:
            message = "This does not work together with a packet that is still sealed."
            advice = "If it declares a name, try another. Without the campaign, `riskctl check` tells all."
        return Problem(message, span, (advice,), problem.warning)

    def _tells(self, text: str) -> bool:
        return bool(self.words & set(re.findall(r"\w+", text))) or any(name in text for name in self.files)


def _files(bundle: Bundle) -> list[str]:
    return [name for name, _ in bundle.texts]
