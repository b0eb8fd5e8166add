"""Finds lines and steps that are sound, but that can never run, or whose effect is lost."""

from collections.abc import Collection, Iterator
from functools import reduce
from itertools import groupby

from ...dsl import terms as t
from ...dsl.rulebook import OVER, Rulebook
from ...dsl.support.errors import Problem, warning
from ...dsl.terms import Attribute, Rule, Site
from ...dsl.types import FLAG
from ..compiler.analysis import Analysis
from .conditions import can_hold, never_holds
from .rule_lines import RuleLine, all_lines, attributes_changed, lines_run_by, running, set_off_by

_BETWEEN_TURNS = ("game_start", "setup_end", "round_start", "turn_end", "round_end", "game_end")
# The events after which a lifetime runs out before anyone moves again.
_LAST_EVENTS = {"turn": _BETWEEN_TURNS, "round": ("round_end", "game_end"), "game": ("game_end",)}
_READ_BY_THE_ENGINE = ("standings", "winners", "turn_order")
_MOST_STOPS = 4  # With more, there are too many cases to try.


def dead_lines(book: Rulebook, author: str | None, offered: set[str]) -> Iterator[Problem]:
    """Of an open packet, or with no `author`, of the rule set. Other packets use the `offered` names."""
    for rule in book.every_rule():
        yield from _never_allowed(rule, author)
    ending = _rules_of_the_ending(book)
    for lines in all_lines(book).values():
        for index, line in enumerate(lines):
            if line.site.author == author:
                yield from _never_runs(line, lines[index - 1] if index else None)
                yield from _never_read(line, lines, index, offered)
                yield from _too_late(line, lines[index + 1 :], book, ending)


def _never_runs(line: RuleLine, above: RuleLine | None) -> Iterator[Problem]:
    span = line.statement.span
    match line.statement:
        case t.If(test) | t.While(test) | t.For(t.Loop(condition=test)) if test and not can_hold(test):
            yield never_holds(span)
        case t.For(t.Loop(local, t.Apply("..") as row)) if not can_hold(t.Apply("in", (local, row), FLAG)):
            yield warning("empty_range", "This range is empty.", span, "Write the lower number first.")
        case _:
            pass
    if above and isinstance(above.statement, t.Stop) and _surroundings(above) == _surroundings(line):
        advice = f"The `stop` at {above.statement.span} skips all the rest of `{line.rule.name}`."
        yield warning("dead_line", "This line never runs.", span, advice)


def _surroundings(line: RuleLine) -> object:
    return line.tests, line.loops, line.site.rule, line.site.author


def _never_read(line: RuleLine, lines: list[RuleLine], index: int, offered: set[str]) -> Iterator[Problem]:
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
            yield warning("unused_local", "Nothing uses `{local}`.", bind.span, local=local.name)
        return
    advice = f"`{local.name}` is only a name within `{rule.name}`: changing it changes nothing else."
    step = ""
    for each in earlier:
        step = each.site.step.name if each.site.rule == rule.name else step
        if local in each.terms and each.site.author != line.site.author:
            advice = f"To act before it is used, write `on {rule.name} before {step}`."
            break
    yield warning(
        "dead_change", "This changes `{local}` after its last use.", bind.span, advice, local=local.name
    )


def _never_allowed(rule: Rule, author: str | None) -> Iterator[Problem]:
    for clause in rule.clauses_of("require", "until") if rule.form != "always" else ():
        # A plain `require false` is how a move is forbidden with a reason.
        is_meant = clause.when or isinstance(clause.value, t.Constant)
        if clause.site.author == author and not is_meant and not can_hold(clause.value):
            yield never_holds(clause.span)
    if rule.origin == author and OVER in _within(rule):
        advice = "For a move after the last turn, use a phase `in ending`."
        yield warning("move_after_end", "No move can be made once the game is `over`.", rule.span, advice)


def _too_late(line: RuleLine, later: list[RuleLine], book: Rulebook, ending: list[Rule]) -> Iterator[Problem]:
    """A line that ends what has ended, or changes what is about to start afresh."""
    span, name, author = line.statement.span, line.rule.name, line.site.author
    event = "game_end" if line.rule in ending else name if line.rule.form == "event" else ""
    match line.statement:
        case t.Do(t.Apply("end_game")) if event == "game_end":
            template = "The game has already ended here, so `end_game` does nothing."
            advice = "To decide who wins, call it earlier, as in `on victory_check`."
            yield warning("dead_end_game", template, span, advice)
        case t.Do(t.Apply("end_phase" | "end_turn" as call)) if name == event in _BETWEEN_TURNS:
            template = "`{event}` runs between turns, so `{ending}` does nothing."
            advice = "To skip a turn, write `end_turn()` in `on turn_start`."
            yield warning("dead_ending", template, span, advice, event=event, ending=call)
        case t.Write(_, attribute) if event in _LAST_EVENTS.get(attribute.lifetime, ()):
            if author and attribute.origin == author and attribute not in _still_read(later, book, ending):
                template = "`{word}` lasts for the {lifetime}, so this change is lost at once."
                advice = f"To keep it, declare it `for the {'campaign' if event == 'game_end' else 'game'}`."
                yield warning(
                    "lost_change", template, span, advice, word=attribute.word, lifetime=attribute.lifetime
                )
        case _:
            pass


def _still_read(later: list[RuleLine], book: Rulebook, ending: list[Rule]) -> Collection[Attribute]:
    """By the rest of a rule, a test for the end, the ending or an audience."""
    first = [*set_off_by(later), *ending, book.rules["victory_check"], book.rules["epilogue"]]
    terms = [line.terms for line in (*later, *lines_run_by(book, first))]
    clauses = [rule.clauses for rule in (*running(book, first), *book.every_attribute())]
    values = [t.Compute(book.rules[name], ()) for name in _READ_BY_THE_ENGINE]
    return Analysis(book).reads([terms, clauses, values])


def _rules_of_the_ending(book: Rulebook) -> list[Rule]:
    phases = [phase for phase in book.phases if _within(phase) == {"ending"}]
    names = {phase.name for phase in phases}
    return phases + [rule for rule in book.of_form("action") if set() < _within(rule) <= names]


def _within(rule: Rule) -> set[str]:
    """An action's phases, or a phase's stage."""
    return {name.text for name in rule.draft.declared.within} if rule.draft else set()


def dead_steps(book: Rulebook) -> Iterator[tuple[Site, Problem]]:
    """The first such step of each packet in each rule, if the `stop` is not the packet's own."""
    analysis = Analysis(book)
    for rule, lines in all_lines(book).items():
        if not any(isinstance(line.statement, t.Stop) for line in lines):
            continue
        told: set[str | None] = {None}
        start = 0
        for site, members in groupby(lines, lambda line: line.site):
            step = list(members)
            if site.author not in told and site.rule == rule.name:
                stops = _lasting_stops(lines[:start], analysis)
                others = [each for each in stops if each.site.author != site.author]
                if others and _is_skipped(step, stops):
                    told.add(site.author)
                    yield site, _dead_step(site, others[0])
            start += len(step)


def _lasting_stops(earlier: list[RuleLine], analysis: Analysis) -> list[RuleLine]:
    """The stops whose conditions must still be false after all these lines. The surest come first."""
    stops = [
        line
        for index, line in enumerate(earlier)
        if isinstance(line.statement, t.Stop) and not line.loops and line.site.rule == line.rule.name
        if not any(_may_change(each, line.tests, analysis) for each in earlier[index + 1 :])
    ]
    return sorted(stops, key=lambda line: len(line.tests))[:_MOST_STOPS]


def _may_change(line: RuleLine, tests: tuple[t.Term, ...], analysis: Analysis) -> bool:
    reads = analysis.reads(tests)
    match line.statement:
        case t.Bind(local) if local in t.free_locals(tests):
            return True
        case t.Run() | t.Do():
            return bool(reads)
        case _:
            return any(each in reads for each in attributes_changed(line))


def _is_skipped(step: list[RuleLine], stops: list[RuleLine]) -> bool:
    got_past = [t.Apply("not", (_all_of(stop.tests),), FLAG) for stop in stops]
    doing = [line for line in step if not isinstance(line.statement, t.If | t.For | t.While)]
    return bool(doing) and all(not can_hold(_all_of((*got_past, *line.tests))) for line in doing)


def _all_of(tests: tuple[t.Term, ...]) -> t.Term:
    start: t.Term = t.Constant(True, FLAG)
    return reduce(lambda left, right: t.Apply("and", (left, right), FLAG), tests, start)


def _dead_step(site: Site, stop: RuleLine) -> Problem:
    template = "The step `{step}` never runs, because `{earlier}` stops before it."
    advice = f"Put the step first, with `on {site.rule} before {stop.site.step.name}`, or stop less often."
    notes = f"The `stop` is at {stop.statement.span}.", advice
    return warning("dead_step", template, site.step.span, notes, step=str(site), earlier=str(stop.site))
