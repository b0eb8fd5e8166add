"""A wrapped packet: a message that shows only its label, and that a friend can add to a campaign."""

import re
from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager

from ...dsl.packets import Packet
from ...dsl.sources import WRAPPED_MARK, Bundle
from ...dsl.support.errors import InputError, Problem, RiskctlError, Source
from ...dsl.support.messages import Message, Sentence
from ...dsl.support.text import printable
from .frozen_sources import Decoder, freeze, in_rows, load_frozen, wrapped

_NAME = "_wrapped"  # No file's name is frozen with a leading `_`.
_ROW = 60  # Short enough that mail programs do not break it, even when they quote it.
_BEGIN, _END = "BEGIN RISKCTL PACKET", "END RISKCTL PACKET"
# Chats and mail programs add quote marks, break lines and change spaces, so only these characters count.
_NOT_DATA = re.compile(r"[^A-Za-z0-9+/]")
_BEGIN_DATA, _END_DATA = (_NOT_DATA.sub("", mark) for mark in (_BEGIN, _END))
_GREETING = "This is a sealed packet for riskctl."


def wrap_packets(packets: Sequence[Packet]) -> str:
    """The message for the packets of one file. Those inside another one's envelope show no label."""
    names = {packet.name for packet in packets}
    outer = [each for each in packets if not names.intersection(name.text for name in each.needs)]
    return "\n".join(
        [
            f"{_GREETING} Save this whole message as a text file, and then run:",
            "riskctl campaign add CAMPAIGN FILE",
            "",
            *(f"Label: {printable(_label(packet))}" for packet in outer),
            "",
            _BEGIN,
            *in_rows(wrapped(marked(packets[0].bundle)).rstrip("="), _ROW),
            _END,
            "",
        ]
    )


def is_wrapped_message(head: bytes) -> bool:
    return head.startswith(_GREETING.encode())


def _label(packet: Packet) -> str:
    return packet.label or ("Open at once." if packet.opens_at_once else "(none)")


def unwrap_packets(source: Source) -> Bundle | None:
    """The files in a message, or None if the text is not a wrapped packet."""
    if not WRAPPED_MARK.search(source.text):
        return None
    parts = _NOT_DATA.sub("", source.text).split(_BEGIN_DATA)[1:]
    found = {part.partition(_END_DATA)[0] for part in parts if _END_DATA in part}
    if len(found) > 1:
        raise InputError(
            "several_wrapped",
            "`{path}` holds several wrapped packets.",
            path=source.name,
            advice=Sentence("Save each one as a file of its own."),
        )
    data = found.pop() if found else ""
    try:
        return marked(load_frozen(data + "=" * (-len(data) % 4), Decoder()))
    except InputError as failure:
        if failure.problems[0].code == "newer_language":
            raise
        advice = Sentence(
            "Copy it again, from `{begin}` to `{end}`, or ask for it as a file.", begin=_BEGIN, end=_END
        )
        template = "The wrapped packet in `{path}` is changed or cut."
        raise InputError("wrapped_damaged", template, path=source.name, advice=advice) from None


def marked(bundle: Bundle) -> Bundle:
    """Frozen under a name that tells nothing, and by which it is known to have come wrapped."""
    digest = freeze(bundle).folder.rpartition("-")[2]
    return bundle._replace(folder=f"{_NAME}-{digest}")


def is_wrapped(bundle: Bundle) -> bool:
    return bundle.folder.startswith(f"{_NAME}-")


@contextmanager
def hiding_errors(bundles: Iterable[Bundle]) -> Generator[None]:
    """If one of these came wrapped, a failure inside tells nothing of what it holds."""
    try:
        yield
    except RiskctlError as failure:
        if any(map(is_wrapped, bundles)):
            failure.problems = [_hidden(failure.problems)]
        raise


def _hidden(problems: list[Problem]) -> Problem:
    match problems[0].code:
        case "wrapped_fails":
            return problems[0]
        case "packet_exists":
            message = Message("packet_exists", "The campaign already has a packet of this name.")
            return Problem(message, None, (Sentence("If this is a new version, use `campaign replace`."),))
        case _:
            message = Message("wrapped_fails", "The wrapped packet does not work in this campaign.")
            return Problem(message, None, (_for_the_author(problems),))


def hide_warnings(bundles: Iterable[Bundle], warnings: list[Problem]) -> list[Problem]:
    if not (warnings and any(map(is_wrapped, bundles))):
        return warnings
    message = Message(
        "wrapped_warns", "The wrapped packet may not work as its author meant in this campaign."
    )
    return [Problem(message, None, (_for_the_author(warnings),), warning=True)]


def _for_the_author(problems: list[Problem]) -> Sentence:
    """A problem's code and line mean something only to someone who has the text."""
    span, code = problems[0].span, problems[0].code
    if span and span.source.name.startswith(_NAME):
        return Sentence("Tell its author: `{code}`, at line {line}.", code=code, line=span.line)
    return Sentence("Tell its author: `{code}`.", code=code)
