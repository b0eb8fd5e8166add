"""Finds packets that nothing can open."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.packets import Packet
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import Problem
from ...dsl.support.messages import Message
from ...dsl.terms import Rule
from ...dsl.types import NOTHING
from .conditions import can_hold
from .statement_order import StatementRow, all_lines, attributes_changed, running


def unchanging(book: Rulebook, lines: dict[Rule, list[StatementRow]], packet: str) -> list[Rule]:
    """The attributes of a packet that no rule writes and no fact sets."""
    changed = {each for rule in running(lines) for line in lines[rule] for each in attributes_changed(line)}
    return [
        each
        for each in book.every_attribute()
        if (each.origin, each.form) == (packet, "attribute")
        and each not in changed
        and (each.holder, each.word) not in book.facts
    ]


def never_opens(book: Rulebook, packet: Packet, has_opener: bool) -> Iterator[Problem]:
    """`book` holds the rules under which the packet waits, sealed. `has_opener` if a rule may `open` it."""
    if not packet.opens and not has_opener:
        advice = (
            "Under this line, indent `opens on EVENT`, or `opens at once` for a house rule. "
            f"Another rule can also `open({packet.name})`."
        )
        yield Problem(
            Message("nothing_opens", "Nothing opens `{packet}`.", packet=packet.name), packet.span, (advice,)
        )
    if packet.opens_at_once or book.problems:
        return
    lines = all_lines(book)
    live, fixed = running(lines), unchanging(book, lines, packet.name)
    found: list[Problem] = []
    for opens in packet.opens:
        assert opens.event
        triggers = (line for each in lines.values() for line in each if isinstance(line.statement, t.Trigger))
        line = next((line for line in triggers if line.statement.span is opens.span), None)
        if line is None or line.rule not in live:
            why = (
                "is repealed" if line is None or line.rule.repealed else "never happens: no rule sets it off"
            )
            found.append(
                Problem(
                    Message("event_never_runs", "`{event}` {why}.", event=opens.event.span.text, why=why),
                    opens.event.span,
                )
            )
        elif opens.condition and not can_hold(line.tests[0], fixed):
            read = [part.attribute for part in t.walk(line.tests) if isinstance(part, t.Read)]
            advice = "while the packet is sealed. Indent the rule that changes it under the `packet` line."
            notes = [f"Nothing changes `{each.word}` {advice}" for each in read if each in fixed]
            found.append(
                Problem(
                    Message("impossible_condition", "This condition can never hold."),
                    opens.condition.span,
                    tuple(notes[:1]),
                )
            )
    for problem in found:
        if has_opener or len(found) < len(packet.opens):
            yield problem._replace(warning=True)
        else:
            message = Message(
                "cannot_open",
                "Nothing can open `{packet}`. {cause}",
                packet=packet.name,
                cause=problem.message,
            )
            yield problem._replace(message=message)


def lacks_facts(book: Rulebook, packet: Packet) -> Iterator[Problem]:
    """For an open packet that a rule may `open`, which gives it none of the facts of its event."""
    opening, nothing = book.openings.get(packet.name), t.Constant(None, NOTHING)
    tests = [part.arguments for part in (opening.parts if opening else ()) if isinstance(part, t.Apply)]
    for local in book.facts_needed(packet.name):
        if opening and (local, nothing) not in tests:
            template = "`open({packet})` runs this with `{name}` as none."
            message = Message("opened_without_facts", template, packet=packet.name, name=local.name)
            yield Problem(message, opening.span, (f"Test `{local.name} != none` first.",), warning=True)
