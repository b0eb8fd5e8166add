"""The one filter for sealed packets: it keeps their names and contents out of messages."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from ...dsl.packets import Packet, declared_names, owns
from ...dsl.support.errors import SUGGESTION, Problem
from ...dsl.support.messages import Message
from ...dsl.support.text import title
from ...dsl.syntax.recovery import words_in
from .box import Box


class SealedPackets:
    """The packets of a box that a reader must not learn about: all but the `known` ones."""

    def __init__(self, box: Box, known: Collection[str]) -> None:
        self._box = box
        self._known = [packet for name, packet in box.packets.items() if name in known]
        self.packets = {name: packet for name, packet in box.packets.items() if name not in known}

    def __contains__(self, name: object) -> bool:
        return name in self.packets

    def numbered(self, text: str) -> str:
        """A text in which each of them has its number for its name or title."""
        for number, (name, packet) in enumerate(self._box.packets.items(), 1):
            if name in self:
                names = "|".join(map(re.escape, filter(None, (packet.title, name, title(name)))))
                text = re.sub(rf"\b(?:{names})\b", f"packet {number}", text)
        return text

    def covers(self, labels: Iterable[str]) -> dict[str, str]:
        """What to call each label that only a sealed packet has: its name, a thing, or a reason to score."""

        def has(packet: Packet | None, label: str) -> bool:
            bundle = packet.bundle if packet else self._box.rules
            return any(re.search(rf"\b{re.escape(label)}\b", text) for _, text in bundle.texts)

        numbers = {name: number for number, name in enumerate(self._box.packets, 1)}
        covers, seen = {name: f"packet {numbers[name]}" for name in self.packets}, Counter[str]()
        for label in dict.fromkeys(labels):
            if label not in covers and not any(has(each, label) for each in (None, *self._known)):
                for name in [name for name, each in self.packets.items() if has(each, label)][:1]:
                    seen[name] += 1
                    covers[label] = f"item {seen[name]} of {covers[name]}"
        return covers

    def behind(self, problem: Problem) -> str | None:
        """The sealed packet that a problem lies in, or names."""
        for name, packet in self.packets.items():
            if owns(packet, problem.span) or name in problem.message.arguments.values():
                return name
        return None

    def without_suggestions(self, problem: Problem) -> Problem:
        """For what someone has typed: they may hear their own words again, but learn no new name."""

        def spoils(note: str) -> bool:
            if not isinstance(note, Message) or note.code != SUGGESTION:
                return False
            offered = {word for each in note.arguments.values() for word in _words(str(each))}
            return not offered.isdisjoint((*self.packets, *self.secret_words))

        return problem._replace(notes=tuple(note for note in problem.notes if not spoils(note)))

    def number_of(self, problem: Problem) -> int | None:
        """The number of the sealed packet that a problem lies in."""
        numbered = enumerate(self._box.packets.items(), 1)
        return next((n for n, (name, each) in numbered if name in self and owns(each, problem.span)), None)

    def without_spoilers(self, problem: Problem) -> Problem:
        """A problem in play. Of a fault in a sealed packet, only its number and the line are left."""
        if not (problem.span and (number := self.number_of(problem))):
            return self.without_suggestions(problem)
        template = "The fault is in line {line} of packet {number}, which is still sealed."
        message = Message("fault_in_sealed", template, line=problem.span.line, number=number)
        return Problem(message, None, (), problem.warning)

    def for_author(self, problem: Problem, packet: Packet) -> Problem:
        """A problem of an author's own `packet`, without anything that tells about a sealed one."""
        if self._tells(problem.message) or any(owns(each, problem.span) for each in self.packets.values()):
            return self.as_clash(problem, packet)
        return problem._replace(notes=tuple(note for note in problem.notes if not self._tells(note)))

    def as_clash(self, problem: Problem, packet: Packet) -> Problem:
        """Replaces a problem that a sealed packet is part of. Only the author's own line is left."""
        span = problem.span if owns(packet, problem.span) else packet.span
        if problem.warning:
            message = Message(
                "conflicts_with_sealed",
                "This and a packet that is still sealed change the same rule, and one will undo the other.",
            )
            advice = "A step that is added with `on` never conflicts."
        else:
            message = Message(
                "clashes_with_sealed", "This does not work together with a packet that is still sealed."
            )
            advice = "If it declares a name, try another. Without the campaign, `riskctl check` tells all."
        return Problem(message, span, (advice,), problem.warning)

    def _tells(self, text: str) -> bool:
        return bool(self.secret_words & _words(text)) or any(name in text for name in self._secret_files)

    @cached_property
    def secret_words(self) -> set[str]:
        """The names that only sealed packets use."""
        bundles = self._box.rules, *(packet.bundle for packet in self._known)
        public = {word for bundle in bundles for _, text in bundle.texts for word in words_in(text)}
        declared = (declared_names(each.outside + each.inside) for each in self.packets.values())
        return set(self.packets).union(*declared) - public

    @cached_property
    def _secret_files(self) -> set[str]:
        def files(packets: Collection[Packet]) -> set[str]:
            return {name for packet in packets for name, _ in packet.bundle.texts}

        return files(self.packets.values()) - files(self._known)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
