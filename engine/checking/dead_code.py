"""Finds lines that are sound, but that can never run, or whose effect is lost."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.rulebook import OVER, Rulebook
from ...dsl.support.errors import Problem
from ...dsl.support.messages import Message
from ...dsl.terms import Attribute, Rule
from ...dsl.types import FLAG
from ..compiler.analysis import Analysis
from .conditions import can_hold
from .statement_order import StatementRow, all_lines, running, set_off_by, warning

_BETWEEN_TURNS = ("game_start", "setup_end", "round_start", "turn_end", "round_end", "game_end")
# The events after which a lifetime runs out before anyone moves again.
_LAST_EVENTS = {"turn": _BETWEEN_TURNS, "round": ("round_end", "game_end"), "game": ("game_end",)}
_READ_BY_THE_ENGINE = ("standings", "winners", "turn_order")
_NEVER = Message("impossible_condition", "This condition can never hold.")


def idle_lines(book: Rulebook, author: str | None, offered: set[str]) -> Iterator[Problem]:
    """Of an open packet, or with no `author`, of the rule set. Other packets use the `offered` names."""
    idle = _Idle(book, author)
    for rule in book.every_rule():
        yield from idle.never_allowed(rule)
    for lines in idle.lines.values():
        for index, line in enumerate(lines):
            if line.site.author == author:
                yield from _never_runs(line, lines[index - 1] if index else None)
                yield from _never_read(line, lines, index, offered)
                yield from idle.out_of_time(line, lines[index + 1 :])


def _never_runs(line: StatementRow, above: StatementRow | None) -> Iterator[Problem]:
    span = line.statement.span
    match line.statement:
        case t.If(test) | t.While(test) | t.For(t.Loop(condition=test)) if test and not can_hold(test):
            yield warning(_NEVER, span)
        case t.For(t.Loop(local, t.Apply("..") as row)) if not can_hold(t.Apply("in", (local, row), FLAG)):
            yield warning(
                Message("empty_range", "This range is empty."), span, "Write the lower number first."
            )
        case _:
            pass
    if above and isinstance(above.statement, t.Stop) and _surroundings(above) == _surroundings(line):
        advice = f"The `stop` at {above.statement.span} skips all the rest of `{line.rule.name}`."
        yield warning(Message("dead_line", "This line never runs."), span, advice)


def _surroundings(line: StatementRow) -> object:
    return line.tests, line.loops, line.site.rule, line.site.author


def _never_read(
    line: StatementRow, lines: list[StatementRow], index: int, offered: set[str]
) -> Iterator[Problem]:
    """A `let`, or a change to one or to a parameter, that comes after its last use."""
    rule, bind = line.rule, line.statement
    if not isinstance(bind, t.Bind) or bind.local is rule.result:
        return
    local, earlier = bind.local, lines[:index]
    looped = [each for each in earlier if line.loops and line.loops[0] in (each.statement, *each.loops)]
    if any(local in each.terms for each in looped + lines[index + 1 :]):
        return
    bound = [each.statement.local for each in earlier if isinstance(each.statement, t.Bind)]
    if local not in (*rule.locals, *bound):
        if line.site.author and local.name not in offered:
            yield warning(Message("unused_local", "Nothing uses `{local}`.", local=local.name), bind.span)
        return
    advice = f"`{local.name}` is only a name within `{rule.name}`: changing it changes nothing else."
    step = ""
    for each in earlier:
        step = each.site.step.name if each.site.rule == rule.name else step
        if local in each.terms and each.site.author != line.site.author:
            advice = f"To act before it is used, write `on {rule.name} before {step}`."
            break
    yield warning(
        Message("dead_change", "This changes `{local}` after its last use.", local=local.name),
        bind.span,
        advice,
    )


class _Idle:
    def __init__(self, book: Rulebook, author: str | None) -> None:
        self.book = book
        self.author = author
        self.lines = all_lines(book)
        phases = [phase for phase in book.phases if _within(phase) == {"ending"}]
        names = {phase.name for phase in phases}
        self.ending = phases + [rule for rule in book.of_form("action") if set() < _within(rule) <= names]

    def never_allowed(self, rule: Rule) -> Iterator[Problem]:
        for clause in rule.clauses_of("require", "until") if rule.form != "always" else ():
            # A plain `require false` is how a move is forbidden with a reason.
            is_meant = clause.when or isinstance(clause.value, t.Constant)
            if clause.site.author == self.author and not is_meant and not can_hold(clause.value):
                yield warning(_NEVER, clause.span)
        if rule.origin == self.author and OVER in _within(rule):
            advice = "For a move after the last turn, use a phase `in ending`."
            yield warning(
                Message("move_after_end", "No move can be made once the game is `over`."), rule.span, advice
            )

    def out_of_time(self, line: StatementRow, later: list[StatementRow]) -> Iterator[Problem]:
        span, name = line.statement.span, line.rule.name
        event = "game_end" if line.rule in self.ending else name if line.rule.form == "event" else ""
        match line.statement:
            case t.Do(t.Apply("end_game")) if event == "game_end":
                advice = "To decide who wins, call it earlier, as in `on victory_check`."
                yield warning(
                    Message("dead_end_game", "The game has already ended here, so `end_game` does nothing."),
                    span,
                    advice,
                )
            case t.Do(t.Apply("end_phase" | "end_turn" as ending)) if name == event in _BETWEEN_TURNS:
                advice = "To skip a turn, write `end_turn()` in `on turn_start`."
                yield warning(
                    Message(
                        "dead_ending",
                        "`{event}` runs between turns, so `{ending}` does nothing.",
                        event=event,
                        ending=ending,
                    ),
                    span,
                    advice,
                )
            case t.Write(_, attribute) if event in _LAST_EVENTS.get(attribute.lifetime, ()):
                if self.author and attribute.origin == self.author and not self._is_read(attribute, later):
                    word, longer = attribute.word, "campaign" if event == "game_end" else "game"
                    message = Message(
                        "lost_change",
                        "`{word}` lasts for the {lifetime}, so this change is lost at once.",
                        word=word,
                        lifetime=attribute.lifetime,
                    )
                    yield warning(message, span, f"To keep it, declare it `for the {longer}`.")
            case _:
                pass

    def _is_read(self, attribute: Attribute, later: list[StatementRow]) -> bool:
        """Before it starts afresh: by the rest of the rule, a test for the end, the ending or an audience."""
        events = [self.book.rules[name] for name in ("victory_check", "epilogue")]
        rules = running(self.lines, [*set_off_by(later), *self.ending, *events])
        terms = [line.terms for line in (*later, *(line for rule in rules for line in self.lines[rule]))]
        clauses = [rule.clauses for rule in (*rules, *self.book.every_attribute())]
        values = [t.Compute(self.book.rules[name], ()) for name in _READ_BY_THE_ENGINE]
        return attribute in Analysis(self.book).reads([terms, clauses, values])


def _within(rule: Rule) -> set[str]:
    """An action's phases, or a phase's stage."""
    return {name.text for name in rule.draft.declared.within} if rule.draft else set()
