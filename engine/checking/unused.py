"""Finds what a packet declares in vain: names that nothing uses, lines on the wrong side of its envelope,
a seal that nothing opens, and rules that players are not told.
"""

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.amendments import OPENING
from ...dsl.packets import Packet, covers, heading
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import Problem, warning
from ...dsl.syntax import nodes as s
from ...dsl.terms import Rule
from ...dsl.types import NOTHING
from .conditions import can_hold, never_holds
from .rule_lines import RuleLine, all_lines, attributes_changed, lines_by, lines_run_by, running, set_off_by

_ONLY_ITS_OWN_FATE = (
    "Keep the line that opens or destroys the packet here. The rest changes the game before it opens."
)


def unused(book: Rulebook, packet: Packet, offered: set[str]) -> Iterator[Problem]:
    """`book` has the packet open. Other packets use the `offered` names."""
    rules = book.every_rule()
    parts = [part for rule in rules for part in rule.all_parts] + t.walk([each.texts for each in book.guide])
    read = {part.rule for part in parts if isinstance(part, t.Compute)}
    read |= {part.attribute for part in parts if isinstance(part, t.Read)}
    live, never_set = running(book), _never_set(book, packet.name)
    for rule in rules:
        word = rule.name.rpartition(".")[2]
        if rule.origin != packet.name or word in offered or rule in book.roles.values():
            continue
        if rule.form == "event" and rule not in live:
            advice = f"An event runs only when a step calls it, as in `on round_start: {word}(...)`."
            yield warning("unused_event", "Nothing sets off `{word}`.", rule.span, advice, word=word)
        elif rule.form in ("value", "setting") and rule not in read:
            advice = "To change a value of the rules, amend that one with `on` or `replace`."
            yield warning("unused_name", "No rule uses `{word}`.", rule.span, advice, word=word)
        elif rule in never_set and rule in read and not rule.start:
            yield warning("never_set", "Rules read `{word}`, but none ever sets it.", rule.span, word=word)


def misplaced(book: Rulebook, packet: Packet) -> Iterator[Problem]:
    advice = "What is indented under `packet` is the outside of the envelope. Move this to the margin."
    for declared in packet.outside:
        if isinstance(declared, s.Amendment) and declared.path.prefix == "packet":
            template = "A packet is repealed only from inside another."
            yield warning("misplaced_repeal", template, declared.path.span, advice)
        elif not packet.opens_at_once and _does_more_than_count(book, declared, packet.name):
            template = "This is in force while the packet is still sealed."
            own, lines = t.Named("packet", packet.name), lines_by(book, packet.name)
            if any(
                _opens_or_destroys(each, own) for each in lines if covers(declared.span, each.statement.span)
            ):
                yield warning("in_force_while_sealed", template, heading(declared), _ONLY_ITS_OWN_FATE)
            else:
                yield warning("in_force_while_sealed", template, heading(declared), advice)
    lasting = [each.name for each in book.every_attribute() if each.lifetime == "campaign"]
    for declared in () if packet.opens_at_once else packet.inside:
        if isinstance(declared, s.Amendment) and declared.start:
            name = ".".join(name.text for name in declared.path.names)
            if name in lasting:
                template = "`{name}` lasts for the campaign, so it has started before this packet opens."
                advice = "Change it in `on opening`, or with `given`."
                yield warning("starts_before_opening", template, declared.path.span, advice, name=name)


def untold(book: Rulebook, packet: Packet) -> Iterator[Problem]:
    """A packet with no lines in the guide tells of everything by its own text."""
    own = [line for line in book.guide if packet.name in (line.step.origin, line.step.amended_by)]
    if any(not line.step.body for line in own):
        return
    advice = "Write a sentence above the `packet` line, or a line under `on guide.{}`."
    scoring = book.roles.get("scoring"), book.roles.get("score")
    for line in () if any(each.section.name == "scoring" for each in own) else lines_by(book, packet.name):
        if any(each in scoring for each in (*set_off_by([line]), *attributes_changed(line))):
            template = "This changes what scores, and players are not told."
            yield warning("scoring_untold", template, line.statement.span, advice.format("scoring"))
    for each in book.every_attribute():
        if each.origin == packet.name and each.sign and not (each.sentence or each.name in book.described):
            template = "Players are not told what the sign {sign} means."
            yield warning("sign_untold", template, each.span, advice.format("signs"), sign=each.sign)


def _does_more_than_count(book: Rulebook, declared: s.Declaration, packet: str) -> bool:
    """A sealed packet may keep its own attributes, and open or destroy itself. All else changes the game."""
    if isinstance(declared, s.Rule):
        return declared.form in ("action", "phase")
    if not isinstance(declared, s.Amendment) or declared.path.names[0].text == OPENING:
        return isinstance(declared, s.Given | s.Borders)

    def acts(line: RuleLine) -> bool:
        statement = line.statement
        if _opens_or_destroys(line, t.Named("packet", packet)):
            return False
        if isinstance(statement, t.Bind):
            return statement.local is line.rule.result and line.rule.origin != packet
        touched = [*attributes_changed(line), *([statement.rule] if isinstance(statement, t.Run) else [])]
        return isinstance(statement, t.Ask | t.Do) or any(each.origin != packet for each in touched)

    spans = [each.span for rule in book.every_rule() for each in rule.clauses_of("require", "until")]
    spans += [line.statement.span for lines in all_lines(book).values() for line in lines if acts(line)]
    return declared.form != "on" or any(covers(declared.span, span) for span in spans)


def _opens_or_destroys(line: RuleLine, packet: t.Named) -> bool:
    call = line.statement.value if isinstance(line.statement, t.Do) else line.statement
    name = call.function if isinstance(call, t.Apply) else isinstance(call, t.Run) and call.rule.name
    return name in ("open_packet", "destroy") and packet in line.terms


def _never_set(book: Rulebook, packet: str) -> list[Rule]:
    """The attributes of a packet that no rule writes and no fact sets."""
    changed = {each for line in lines_run_by(book) for each in attributes_changed(line)}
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
        yield Problem.of(
            "nothing_opens", "Nothing opens `{packet}`.", packet.span, advice, packet=packet.name
        )
    if packet.opens_at_once or book.problems:
        return
    found = [problem for opens in packet.opens if (problem := _never_triggers(book, packet, opens))]
    for problem in found:
        if has_opener or len(found) < len(packet.opens):
            yield problem._replace(warning=True)
        else:
            template = "Nothing can open `{packet}`. {cause}"
            yield Problem.of(
                "cannot_open",
                template,
                problem.span,
                problem.notes,
                packet=packet.name,
                cause=problem.message,
            )


def _never_triggers(book: Rulebook, packet: Packet, opens: s.Opens) -> Problem | None:
    assert opens.event
    triggers = (
        line for each in all_lines(book).values() for line in each if isinstance(line.statement, t.Trigger)
    )
    line = next((line for line in triggers if line.statement.span is opens.span), None)
    if line is None or line.rule not in running(book):
        why = "is repealed" if line is None or line.rule.repealed else "never happens: no rule sets it off"
        event = opens.event.span
        return Problem.of("event_never_runs", "`{event}` {why}.", event, event=event.text, why=why)
    fixed = _never_set(book, packet.name)
    if not opens.condition or can_hold(line.tests[0], fixed):
        return None
    read = [part.attribute for part in t.walk(line.tests) if isinstance(part, t.Read)]
    advice = "while the packet is sealed. Indent the rule that changes it under the `packet` line."
    notes = [f"Nothing changes `{each.word}` {advice}" for each in read if each in fixed]
    return never_holds(opens.condition.span, notes[:1])


def lacks_facts(book: Rulebook, packet: Packet) -> Iterator[Problem]:
    """For an open packet that a rule may `open`, which gives it none of the facts of its event."""
    opening, nothing = book.openings.get(packet.name), t.Constant(None, NOTHING)
    tests = [part.arguments for part in (opening.parts if opening else ()) if isinstance(part, t.Apply)]
    for local in book.facts_needed(packet.name):
        if opening and (local, nothing) not in tests:
            template = "`open({packet})` runs this with `{name}` as none."
            advice = f"Test `{local.name} != none` first."
            yield warning(
                "opened_without_facts", template, opening.span, advice, packet=packet.name, name=local.name
            )
