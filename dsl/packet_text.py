"""What a packet's text covers, declares and mentions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from . import syntax as s
from .errors import Span
from .packets import Packet
from .recovery import words_in
from .step_order import answers_in


def covers(outer: Span, inner: Span) -> bool:
    return outer.source.name == inner.source.name and outer.start <= inner.start < outer.end


def owns(packet: Packet, span: Span | None) -> bool:
    """Whether a place is in the packet's own text."""
    return span is not None and any(covers(each, span) for each in (packet.span, *_spans(packet)))


def heading(declared: s.Declaration) -> Span:
    """The first line of a declaration."""
    span = declared.span
    return Span(span.source, span.start, span.start + len(span.text.partition("\n")[0].rstrip()))


def words_of(packet: Packet) -> set[str]:
    return {word for span in _spans(packet) for word in words_in(span.text)}


def _spans(packet: Packet) -> list[Span]:
    return [each.span for each in (*packet.opens, *packet.needs, *packet.outside, *packet.inside)]


def declared_names(declarations: Sequence[s.Declaration]) -> set[str]:
    return set(_declared(declarations))


def _declared(declarations: Sequence[s.Declaration]) -> Iterator[str]:
    for declared in declarations:
        if isinstance(declared, s.Things):
            yield from (name.text for row in declared.rows for name in row.names)
            if declared.new_kind:
                yield declared.kind.text
        elif isinstance(declared, s.Rule):
            yield declared.name.text
        if isinstance(declared, s.Rule | s.Amendment):
            yield from (answer.name.text for answer in answers_in(declared.body))
