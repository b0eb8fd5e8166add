"""Tells of a failure in play at the line of the packet that led to it."""

from __future__ import annotations

from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.packets import owns
from ...dsl.support.errors import ExpectationFailed, IllegalMove, Problem, RiskctlError, Span
from ...dsl.support.messages import Message
from ...dsl.support.text import listing
from ..box.box import Box
from ..compiler.analysis import Analysis
from ..game.invariants import Broken
from .failure_recorder import SCRIPT, FailureRecorder, replay
from .repro_script import Script
from .shrinking import shrink
from .statement_order import all_lines
from .subsets import smallest_box
from .trial import Failure


class Finding(NamedTuple):
    problem: Problem
    script: Script | None = None
    packets: tuple[str, ...] = ()  # Those without which it has not been seen.
    blamed: str | None = None  # The packet, if it is not the rule set itself.


def finding_of(box: Box, failure: Failure, on_trial: str | None) -> Finding:
    script, error, game = shrink(box, failure), failure.error, None
    if script:
        is_endless = isinstance(error, ExpectationFailed)
        replayed, again, _ = replay(FailureRecorder(script.box, traced=not is_endless), script.lines)
        box, script = script.box, script.showing(again or error)
        if not is_endless:
            game, error = replayed, again or error
    problem = _worded(error)
    span = problem.span if problem.span and problem.span.source.name != SCRIPT else None
    name = on_trial if on_trial in box.packets else _last_opened(box, game)
    if name:  # A packet that a rule has opened answers for its own lines.
        named = smallest_box(box, [name]).packets.keys() - box.way_to(name)
        name = next((each for each in named if owns(box.packets[each], span)), name)
    packet, notes = box.packets.get(name or ""), list(problem.notes)
    if not (packet and owns(packet, span)):
        notes += [f"It shows at {span}."] if span and packet else []
        span = (game and _culprit(game, error, name)) or (packet.span if packet else span)
    # A packet that the rules only name must be in the box, but has no part in the failure until it opens.
    way = box.way_to(name) if name else ()
    only_named = smallest_box(box, way).packets.keys() - {*way, *(game.opened if game else failure.openings)}
    involved = tuple(each for each in box.packets if each not in only_named)
    if others := [f"`{other}`" for other in involved if name and other not in way]:
        notes.append(f"It happens with {listing(others)} in the box too.")
    if failure.doubtful:
        notes.append("The packet was opened without its condition, so its own event may never lead here.")
    problem = Problem(problem.message, span, tuple(notes), problem.warning or failure.doubtful)
    return Finding(problem, script, involved, name)


def _last_opened(box: Box, game: FailureRecorder | None) -> str | None:
    """The packet to blame if the one on trial has no part in a failure."""
    only_named = smallest_box(box, ()).packets.keys() - set(game.opened if game else ())
    return next((name for name in reversed(box.packets) if name not in only_named), None)


def _worded(error: RiskctlError) -> Problem:
    message, span, notes, _ = error.problems[-1]
    if isinstance(error, Broken):
        return Problem(
            Message(
                "forbidden_position",
                "This leads to a position that the rules forbid: {message}",
                message=message,
            ),
            span,
            notes,
        )
    if isinstance(error, IllegalMove):
        advice = "Test an action with `if can ACTION(...)` before a step does it."
        return Problem(
            Message(
                "offered_move_refused",
                "A move that the rules offer is then refused: {message}",
                message=message,
            ),
            span,
            (*notes, advice),
        )
    if isinstance(error, ExpectationFailed):
        return Problem(message, span, ("If it is meant to be that long, give it a `round_limit`.",), True)
    return Problem(message, span, notes)


def _culprit(game: FailureRecorder, error: RiskctlError, name: str | None) -> Span | None:
    """The line of a packet that most likely led to a failure in another's rule."""
    if not game.last_failed_move:  # No move failed: there was none to make.
        guards = [each for verb, _ in game.open_verbs() for each in verb.rule.clauses_of("require")]
        return next((each.span for each in reversed(guards) if name and each.site.author == name), None)
    book = game.box.book(tuple(dict.fromkeys((*game.opened, *(game.box.way_to(name) if name else ())))))
    ours = [line for lines in all_lines(book).values() for line in lines if line.site.author == name]
    fired = dict.fromkeys(site.step.span for site in reversed(game.fired))
    lines = [line for span in fired for line in reversed(ours) if line.site.step.span is span]
    # An action that was tested with `can` is the least likely to have been refused.
    lines.sort(key=lambda line: any(isinstance(part, t.Can) for part in t.walk(line.tests)))
    ran = [line.statement for line in lines]
    suspects: list[t.Statement] = []
    if isinstance(error, Broken):
        read = error.reads(Analysis(book))
        suspects = [each for each in ran if isinstance(each, t.Write) and each.attribute in read]
    if name:
        suspects += [each for each in ran if isinstance(each, t.Run)] + ran
    return suspects[0].span if suspects else None
