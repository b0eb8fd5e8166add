"""A packet as its file declares it: what is written on the envelope, and what is inside."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .sources import Bundle
from .step_order import answers_in
from .support.errors import InputError, Span
from .syntax import nodes as s
from .syntax.recovery import words_in


class Packet(NamedTuple):
    name: str
    title: str
    text: str
    opens: tuple[s.Opens, ...]
    needs: tuple[s.Name, ...]
    outside: tuple[s.Declaration, ...]  # In force while it is sealed too, so that it can count.
    inside: tuple[s.Declaration, ...]
    span: Span
    bundle: Bundle
    label: str  # All that anyone may know of it while it is sealed.

    @property
    def opens_at_once(self) -> bool:
        return any(opens.event is None for opens in self.opens)


def packets_in(bundle: Bundle) -> list[Packet]:
    """The packets of a file. Each runs from its `packet` line to the next one."""
    module = bundle.module()
    if module.problems:
        raise InputError.of(list(module.problems))
    return split(module.declarations, bundle)


def split(declarations: tuple[s.Declaration, ...], bundle: Bundle) -> list[Packet]:
    starts = [index for index, declared in enumerate(declarations) if isinstance(declared, s.Packet)]
    if starts[:1] != [0]:
        where = declarations[0].span if declarations else None
        advice = 'Begin it with a line such as: packet toll_roads "Toll Roads"'
        template = "`{path}` does not start with a packet."
        raise InputError("no_packet_line", template, where, advice, path=bundle.root)
    ends = [*starts[1:], len(declarations)]
    return [_packet(declarations[start:end], bundle) for start, end in zip(starts, ends, strict=True)]


def _packet(declarations: tuple[s.Declaration, ...], bundle: Bundle) -> Packet:
    head, *inside = declarations
    assert isinstance(head, s.Packet)
    everything = [*head.outside, *inside]
    opens = tuple(each for each in everything if isinstance(each, s.Opens))
    needs = [each for each in everything if isinstance(each, s.Needs)]
    return Packet(
        head.name.text,
        head.title,
        head.sentence,
        opens=opens,
        needs=tuple(name for each in needs for name in each.packets),
        outside=tuple(each for each in head.outside if not isinstance(each, s.Opens | s.Needs)),
        inside=tuple(each for each in inside if not isinstance(each, s.Opens | s.Needs)),
        span=head.name.span,
        bundle=bundle,
        label=" ".join(each.sentence for each in opens or needs if each.sentence),
    )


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
