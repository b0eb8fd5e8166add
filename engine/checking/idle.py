"""Finds lines that are sound, but that will silently do nothing, or act too soon."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import syntax as s
from ...dsl import terms as t
from ...dsl.checker.rules import OVER
from ...dsl.functions import ENDINGS
from ...dsl.packets import Packet
from ...dsl.problems import Problem, Span
from ...dsl.rulebook import Attribute, Rule, Rulebook
from ...dsl.types import FLAG
from ..compiler.analysis import Analysis
from .conditions import can_hold
from .footprints import covers, heading
from .lines import Line, all_lines, attributes_changed
from .openings import running

# The events in which no phase is going on, and those after which a lifetime runs out.
_BETWEEN_PHASES = ("game_start", "setup_end", "round_start", "turn_end", "round_end", "game_end")
_LAST_EVENTS = {
    "turn": ("game_start", "setup_end", "round_start", "turn_end", "round_end", "game_end"),
    "round": ("round_end", "game_end"),
    "game": ("game_end",),
}


def idle_lines(book: Rulebook, packet: Packet | None, used_elsewhere: set[str]) -> Iterator[Problem]:
    """Those of an open packet, or of the rule set. `used_elsewhere` are the words of other packets."""
    idle = _Idle(book, packet.name if packet else None)
    for lines in idle.lines.values():
        for index, line in enumerate(lines):
            if line.site.author == idle.author:
                yield from idle.never_runs(line, lines[:index])
                yield from idle.never_read(line, lines[index + 1 :], used_elsewhere)
                yield from idle.out_of_time(line, lines[index + 1 :])
    yield from idle.never_allowed()
    if packet:
        yield from idle.never_used(used_elsewhere)
        yield from idle.misplaced(packet)


def _warning(message: str, span: Span | None, *notes: str) -> Problem:
    return Problem(message, span, notes, warning=True)


class _Idle:
    def __init__(self, book: Rulebook, author: str | None) -> None:
        self.book = book
        self.author = author
        self.lines = all_lines(book)
        self.reads = Analysis(book).reads

    def never_runs(self, line: Line, earlier: list[Line]) -> Iterator[Problem]:
        match line.statement:
            case t.If(test) | t.While(test) | t.For(t.Loop(condition=test)) if test and not can_hold(test):
                yield _warning("This condition can never hold.", line.statement.span)
            case t.For(t.Loop(local, t.Apply("..") as source)) if not can_hold(_is_in(local, source)):
                yield _warning("This range is empty.", line.statement.span, "Write the lower number first.")
            case _:
                pass
        if earlier and isinstance(earlier[-1].statement, t.Stop):
            stop = earlier[-1]
            if (stop.tests, stop.loops, stop.site.rule) == (line.tests, line.loops, line.site.rule):
                advice = f"The `stop` at {stop.statement.span} skips all the rest of `{line.rule.name}`."
                yield _warning("This line never runs.", line.statement.span, advice)

    def never_allowed(self) -> Iterator[Problem]:
        for rule in self.book.every_rule():
            for clause in rule.said("require", "until") if rule.form != "always" else ():
                if clause.site.author == self.author and not clause.when and not can_hold(clause.value):
                    # A plain `require false` is how a move is forbidden with a reason.
                    if not isinstance(clause.value, t.Constant):
                        yield _warning("This condition can never hold.", clause.span)
            for phase in rule.draft.declared.within if rule.draft and rule.origin == self.author else ():
                if phase.text == OVER:
                    advice = "For a move after the last turn, use a phase `in ending`."
                    yield _warning("No move can be made once the game is `over`.", phase.span, advice)

    def never_read(self, line: Line, later: list[Line], used_elsewhere: set[str]) -> Iterator[Problem]:
        """A change to a parameter or a `let` that comes after its last use."""
        if not isinstance(line.statement, t.Bind) or (local := line.statement.local) is line.rule.result:
            return
        lines = self.lines[line.rule]
        again = [each for each in lines if line.loops and line.loops[0] in (each.statement, *each.loops)]
        if any(local in each.terms for each in later + again if each is not line):
            return
        users = [each for each in lines if local in each.terms and each.site != line.site]
        is_new = local not in line.rule.locals and line is next(
            each for each in lines if isinstance(each.statement, t.Bind) and each.statement.local is local
        )
        if is_new:
            if local.name not in used_elsewhere and self.author:
                yield _warning(f"Nothing uses `{local.name}`.", line.statement.span)
            return
        advice = f"`{local.name}` is only a name within `{line.rule.name}`: changing it changes nothing else."
        if users and users[0].site.author != self.author:
            advice = f"To act before it is used, write `on {line.rule.name} before {_step(users[0], lines)}`."
        yield _warning(f"This changes `{local.name}` after its last use.", line.statement.span, advice)

    def out_of_time(self, line: Line, later: list[Line]) -> Iterator[Problem]:
        rule, span = line.rule, line.statement.span
        event = rule.name if rule.form == "event" else ""
        match line.statement:
            case t.Do(t.Apply("end_game")) if event == "game_end" or self._is_of_the_ending(rule):
                advice = "To decide who wins, call it earlier, as in `on victory_check`."
                yield _warning("The game has already ended here, so `end_game` does nothing.", span, advice)
            case t.Do(t.Apply(function)) if function in ENDINGS[:2] and event in _BETWEEN_PHASES:
                advice = "To skip a turn, write `end_turn()` in `on turn_start`."
                yield _warning(f"`{event}` runs between turns, so `{function}` does nothing.", span, advice)
            case t.Write(_, attribute) if attribute.origin == self.author and self.author:
                ending = self._is_of_the_ending(rule) and attribute.lifetime == "game"
                if (
                    ending or event in _LAST_EVENTS.get(attribute.lifetime, ())
                ) and not self._is_read_in_time(attribute, line, later):
                    longer = "campaign" if event == "game_end" or ending else "game"
                    advice = f"To keep it, declare it `for the {longer}`."
                    message = f"`{attribute.word}` lasts for the {attribute.lifetime}, so this change is lost at once."
                    yield _warning(message, span, advice)
            case _:
                pass

    def _is_of_the_ending(self, rule: Rule) -> bool:
        def places(each: Rule) -> list[str]:
            return [name.text for name in each.draft.declared.within] if each.draft else []

        if rule.form == "phase":
            return places(rule) == ["ending"]
        endings = [phase.name for phase in self.book.phases if self._is_of_the_ending(phase)]
        return bool(places(rule)) and all(place in endings for place in places(rule))

    def _is_read_in_time(self, attribute: Attribute, line: Line, later: list[Line]) -> bool:
        """By the rest of the rule, by a test for the game's end, or by the ending. A secret's audience counts."""
        called = [each.statement.rule for each in later if isinstance(each.statement, t.Run)]
        after = [*called, *filter(self._is_of_the_ending, self.lines), self.book.rules["victory_check"]]
        rules = running(self.lines, after)
        lines = [
            each
            for each in (*later, *(each for rule in rules for each in self.lines[rule]))
            if each is not line
        ]
        others = [rule.clauses for rule in (*rules, *self.book.every_attribute())]
        engines = [t.Compute(self.book.rules[name], ()) for name in ("standings", "winners", "turn_order")]
        return (
            bool(line.loops or attribute.sign) and attribute in self.reads(line.tests)
        ) or attribute in self.reads([[each.terms for each in lines], others, engines])

    def never_used(self, used_elsewhere: set[str]) -> Iterator[Problem]:
        rules = self.book.every_rule()
        parts = [part for rule in rules for part in t.walk([rule.parts, rule.clauses, rule.parameters])]
        used = {part.rule for part in parts if isinstance(part, t.Compute)} | running(self.lines)
        used = {rule for rule in used if rule.form != "value"} | {
            each.rule for each in parts if isinstance(each, t.Compute)
        }
        read = {part.attribute for part in parts if isinstance(part, t.Read)}
        changed = {
            each for lines in self.lines.values() for line in lines for each in attributes_changed(line)
        }
        for rule in rules:
            word = rule.name.rpartition(".")[2]
            if rule.origin != self.author or word in used_elsewhere or rule in self.book.roles.values():
                continue
            if rule.form == "event" and rule not in used:
                advice = f"An event runs only when a step calls it, as in `on round_start: {word}(...)`."
                yield _warning(f"Nothing sets off `{word}`.", rule.span, advice)
            elif (rule.form == "value" and rule not in used) or (rule.form == "setting" and rule not in read):
                advice = "To change a value of the rules, amend that one with `on` or `replace`."
                yield _warning(f"No rule uses `{word}`.", rule.span, advice)
            elif (
                isinstance(rule, Attribute)
                and rule.form == "attribute"
                and rule in read
                and rule not in changed
            ):
                if not rule.start and (rule.holder, word) not in self.book.facts:
                    yield _warning(f"Rules read `{word}`, but none ever sets it.", rule.span)

    def misplaced(self, packet: Packet) -> Iterator[Problem]:
        """What stands on the wrong side of the envelope."""
        advice = "What is indented under `packet` is the outside of the envelope. Move this to the margin."
        for declared in packet.outside:
            if isinstance(declared, s.Amendment) and declared.path.prefix == "packet":
                yield _warning("A packet is repealed only from inside another.", declared.path.span, advice)
            elif not packet.opens_at_once and self._changes_the_game(declared):
                yield _warning(
                    "This is in force while the packet is still sealed.", heading(declared), advice
                )
        for declared in () if packet.opens_at_once else packet.inside:
            if isinstance(declared, s.Amendment) and declared.start:
                name = ".".join(name.text for name in declared.path.names)
                lasting = (each for each in self.book.every_attribute() if each.lifetime == "campaign")
                if any(each.name == name and each.origin != packet.name for each in lasting):
                    message = f"`{name}` lasts for the campaign, so it has started before this packet opens."
                    yield _warning(message, declared.path.span, "Change it in `on opening`, or with `given`.")

    def _changes_the_game(self, declared: s.Declaration) -> bool:
        """Whether a declaration does more than count towards the opening."""
        if isinstance(declared, s.Rule):
            return declared.form in ("action", "phase")
        if not isinstance(declared, s.Amendment) or declared.path.names[0].text == "opening":
            return isinstance(declared, s.Given | s.Borders)

        def acts(line: Line) -> bool:
            statement = line.statement
            if isinstance(statement, t.Bind):
                return statement.local is line.rule.result and line.rule.origin != self.author
            called = [statement.rule] if isinstance(statement, t.Run) else []
            touched = [*attributes_changed(line), *called]
            return isinstance(statement, t.Ask | t.Do) or any(each.origin != self.author for each in touched)

        guards = [each for rule in self.book.every_rule() for each in rule.said("require", "until")]
        lines = [
            line
            for lines in self.lines.values()
            for line in lines
            if covers(declared.span, line.statement.span)
        ]
        return (
            declared.form != "on"
            or any(map(acts, lines))
            or any(covers(declared.span, each.span) for each in guards)
        )


def _is_in(local: t.Local, source: t.Term) -> t.Term:
    return t.Apply("in", (local, source), FLAG)


def _step(line: Line, lines: list[Line]) -> str:
    """The step of the rule itself that a line stands in, which for an answer's line is the one that asks."""
    own = (each for each in reversed(lines[: lines.index(line) + 1]) if each.site.rule == line.rule.name)
    return next(own).site.step.name
