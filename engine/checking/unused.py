"""Finds what a packet declares but never uses, or on the wrong side of its envelope."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.amendments import OPENING
from ...dsl.packets import Packet, covers, heading
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import Problem
from ...dsl.support.messages import Message
from ...dsl.syntax import nodes as s
from .statement_order import StatementRow, all_lines, attributes_changed, running, warning
from .unopenable import unchanging


def unused(book: Rulebook, packet: Packet, offered: set[str]) -> Iterator[Problem]:
    """`book` has the packet open. Other packets use the `offered` names."""
    lines, rules = all_lines(book), book.every_rule()
    parts = [part for rule in rules for part in rule.all_parts]
    read = {part.rule for part in parts if isinstance(part, t.Compute)}
    read |= {part.attribute for part in parts if isinstance(part, t.Read)}
    live, never_set = running(lines), unchanging(book, lines, packet.name)
    for rule in rules:
        word = rule.name.rpartition(".")[2]
        if rule.origin != packet.name or word in offered or rule in book.roles.values():
            continue
        if rule.form == "event" and rule not in live:
            advice = f"An event runs only when a step calls it, as in `on round_start: {word}(...)`."
            yield warning(Message("unused_event", "Nothing sets off `{word}`.", word=word), rule.span, advice)
        elif rule.form in ("value", "setting") and rule not in read:
            advice = "To change a value of the rules, amend that one with `on` or `replace`."
            yield warning(Message("unused_name", "No rule uses `{word}`.", word=word), rule.span, advice)
        elif rule in never_set and rule in read and not rule.start:
            yield warning(
                Message("never_set", "Rules read `{word}`, but none ever sets it.", word=word), rule.span
            )


def misplaced(book: Rulebook, packet: Packet) -> Iterator[Problem]:
    advice = "What is indented under `packet` is the outside of the envelope. Move this to the margin."
    for declared in packet.outside:
        if isinstance(declared, s.Amendment) and declared.path.prefix == "packet":
            yield warning(
                Message("misplaced_repeal", "A packet is repealed only from inside another."),
                declared.path.span,
                advice,
            )
        elif not packet.opens_at_once and _does_more_than_count(book, declared, packet.name):
            yield warning(
                Message("in_force_while_sealed", "This is in force while the packet is still sealed."),
                heading(declared),
                advice,
            )
    lasting = [each.name for each in book.every_attribute() if each.lifetime == "campaign"]
    for declared in () if packet.opens_at_once else packet.inside:
        if isinstance(declared, s.Amendment) and declared.start:
            name = ".".join(name.text for name in declared.path.names)
            if name in lasting:
                message = Message(
                    "starts_before_opening",
                    "`{name}` lasts for the campaign, so it has started before this packet opens.",
                    name=name,
                )
                yield warning(message, declared.path.span, "Change it in `on opening`, or with `given`.")


def _does_more_than_count(book: Rulebook, declared: s.Declaration, packet: str) -> bool:
    """A sealed packet may keep its own attributes. All else changes the game."""
    if isinstance(declared, s.Rule):
        return declared.form in ("action", "phase")
    if not isinstance(declared, s.Amendment) or declared.path.names[0].text == OPENING:
        return isinstance(declared, s.Given | s.Borders)

    def acts(line: StatementRow) -> bool:
        statement = line.statement
        if isinstance(statement, t.Bind):
            return statement.local is line.rule.result and line.rule.origin != packet
        touched = [*attributes_changed(line), *([statement.rule] if isinstance(statement, t.Run) else [])]
        return isinstance(statement, t.Ask | t.Do) or any(each.origin != packet for each in touched)

    spans = [each.span for rule in book.every_rule() for each in rule.clauses_of("require", "until")]
    spans += [line.statement.span for lines in all_lines(book).values() for line in lines if acts(line)]
    return declared.form != "on" or any(covers(declared.span, span) for span in spans)
