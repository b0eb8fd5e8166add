"""What the games of `check` or `simulate` never reached, in words."""

from collections.abc import Iterator, Sequence

from ...dsl.support.text import listing
from ...engine.explain.coverage import Unreached

_SENTENCES = {
    "never opened": "The packet `{name}` never opened.",
    "never ran": "The step `{name}` never ran.",
    "never asked": "The question in `{name}` was never asked.",
    "never offered": "The {kind} `{name}` was never offered: the rules never allowed it.",
    "declined": "The {kind} `{name}` was offered, but the bots always declined it.",
}
_SUGGESTED_LENGTH = 10
_NAMES_SHOWN = 3


def unreached_lines(packet: str, gaps: Sequence[Unreached]) -> Iterator[str]:
    if gaps:
        yield f"These games say nothing of these parts of `{packet}`:"
    for gap in gaps:
        yield f"  {gap.file}:{gap.line}: {_SENTENCES[gap.outcome].format(name=gap.name, kind=gap.kind)}"
    if any(gap.outcome == "declined" for gap in gaps):
        yield "A `prefer` line teaches the bots a move."


def longer_campaigns(packet: str, lasting: Sequence[str], length: int, command: str = "") -> str:
    """Advice for a packet that uses the `lasting` names, after campaigns of this many games."""
    names = listing([f"`{name}`" for name in lasting[:_NAMES_SHOWN]])
    played = (
        "Each game here was the first of its campaign"
        if length == 1
        else f"No campaign here had more than {length} games"
    )
    flag = f"{command} --campaign-length {max(_SUGGESTED_LENGTH, 2 * length)}".strip()
    return f"`{packet}` depends on {names}, which can differ in later games. {played}: try `{flag}`."
