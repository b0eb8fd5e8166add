"""What goes wrong at the table. Nearly all of it is reported, and play goes on."""

from __future__ import annotations

from pathlib import PurePath

from ...dsl.citations import author, cited
from ...dsl.errors import Problem, RiskctlError, RuleError, Span
from ...dsl.messages import Message
from ...dsl.transcript import Typed
from ...engine.game.game import Game
from ...engine.machine.builtins import Forbidden
from ...engine.views.view import View


class Stop(Exception):
    """A failure that ends the sitting: a wrong flag, or a disk that takes no more."""

    def __init__(self, failure: RiskctlError) -> None:
        self.failure = failure


def typed_line(span: Span | None) -> Typed | None:
    return span.source if span and isinstance(span.source, Typed) else None


def culprit(failure: RiskctlError) -> Typed | None:
    return next(filter(None, (typed_line(each.span) for each in failure.problems)), None)


def rule_files(failure: RiskctlError) -> list[Span]:
    """The places in files that a failure points at. Chance queued in an earlier sitting has no file."""
    spans = [each.span for each in failure.problems if each.span and not typed_line(each.span)]
    return [span for span in spans if PurePath(span.source.name).suffix]


def bad_flag(failure: RiskctlError, flag: str) -> Stop:
    """The user has typed no line, so the message names the flag instead."""
    failure.problems = [
        each
        if each.span and not typed_line(each.span)
        else each._replace(
            message=Message(each.code, "{flag}: {cause}", flag=flag, cause=each.message), span=None
        )
        for each in failure.problems
    ]
    return Stop(failure)


def for_the_table(failure: RiskctlError, game: Game | None) -> list[Problem]:
    """A place in a rule file is named but not quoted, and a fault of the rules comes with a way out."""
    problems = (
        [*map(View(game, None).sealed.without_suggestions, failure.problems)] if game else failure.problems
    )
    if isinstance(failure, Forbidden) and game:
        site, span = failure.clause.site, failure.clause.span
        is_sealed = site.author in View(game, None).sealed
        note = (
            "A sealed packet forbids it."
            if is_sealed
            else f"The rule `{site}` forbids it {cited(span, site.author)}."
        )
        return [problems[0]._replace(notes=(note,))]
    in_files = rule_files(failure)
    problems = [
        each._replace(notes=(f"See {cited(each.span)[1:-1]}.", *each.notes))
        if each.span and each.span in in_files
        else each
        for each in problems
    ]
    if not (game and in_files and isinstance(failure, RuleError)):
        return problems
    packet = author(game.book.amended, in_files[0])
    ways = (
        f"`campaign retire {packet}` takes the packet out."
        if packet
        else "`campaign retire PACKET` takes a packet out.",
        "`campaign replace FILE` puts a mended one in its place.",
    )
    return [
        Problem(Message("rules_went_wrong", "The rules went wrong, so that did not happen.")),
        *(each for each in problems if not typed_line(each.span)),
        Problem(
            Message(
                "how_to_rescue", "Nothing is lost. Try another move, or rescue the campaign from this prompt:"
            ),
            None,
            ways,
        ),
    ]
