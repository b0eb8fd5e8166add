"""Points at the rules' own text: where a part stands, who wrote it, and what it says."""

from pathlib import Path
from textwrap import dedent

from ...dsl.amendments import PRELUDE, AmendedRules
from ...dsl.sources import SHIPPED
from ...dsl.support.errors import Span


def file_name(span: Span) -> str:
    """A file's name. A shipped one is named as `use` names it, which is the same on every machine."""
    path = Path(span.source.name)
    if path.is_relative_to(SHIPPED):
        return f"riskctl:/{path.relative_to(SHIPPED).as_posix()}"
    return PRELUDE.name if path == PRELUDE else span.source.name


def cited(span: Span, packet: str | None = None) -> str:
    return f"({f'packet {packet}, ' if packet else ''}{file_name(span)}:{span.line})"


def author(amended: AmendedRules, span: Span) -> str | None:
    """The packet in which a stretch of text is written, if any."""
    for packet in amended.packets.values():
        for whole in (declared.span for declared in (*packet.opens, *packet.outside, *packet.inside)):
            if whole.start <= span.start < whole.end and whole.source.name == span.source.name:
                return packet.name
    return None


def source_lines(span: Span) -> list[str]:
    """The whole lines of a span, moved to the margin, without the comments that trail it."""
    text = span.source.text
    end = span.start + len(span.text.rstrip())
    lines = (text[span.start - span.column + 1 : end] + text[end:].partition("\n")[0]).split("\n")
    while len(lines) > 1 and lines[-1].strip()[:1] in ("", "#"):
        lines.pop()
    return dedent("\n".join(lines).expandtabs(4)).split("\n")


def quoted(span: Span) -> list[str]:
    """Rule text behind a gutter of line numbers, by which a terminal knows to colour it."""
    return [f"{number:>4} | {line}".rstrip() for number, line in enumerate(source_lines(span), span.line)]
