"""What goes wrong at a table, and how players are told. After nearly all of it, play goes on."""

from pathlib import PurePath

from ...dsl.support.errors import Problem, RiskctlError, RuleError, Span
from ...dsl.support.messages import Message, Sentence
from ...dsl.transcript import Typed
from ..box.whole_box import house_rules, to_blame
from ..game.game import Game
from ..machine.builtins import Forbidden
from ..views.citations import author, cited
from ..views.view import View


class StaleRevision(RiskctlError):
    """The table has changed since the sender last saw it."""


class NotYourLine(RiskctlError):
    """A seat has sent a statement, or a move that is signed by another player."""


class CannotContinue(Exception):
    """Play must stop: a flag is wrong, or the campaign cannot be saved."""

    def __init__(self, failure: RiskctlError) -> None:
        self.failure = failure


def _typed_line(span: Span | None) -> Typed | None:
    return span.source if span and isinstance(span.source, Typed) else None


def line_at_fault(failure: RiskctlError) -> Typed | None:
    return next(filter(None, (_typed_line(each.span) for each in failure.problems)), None)


def places_in_files(failure: RiskctlError) -> list[Span]:
    """Where a failure points into rule files. A saved record is not a file, so it has no suffix."""
    spans = [each.span for each in failure.problems if each.span and not _typed_line(each.span)]
    return [span for span in spans if PurePath(span.source.name).suffix]


def bad_flag(failure: RiskctlError) -> CannotContinue:
    """The user has typed no line, so the message names the flag instead."""

    def with_flag(problem: Problem) -> Problem:
        if not (flag := _typed_line(problem.span)):
            return problem
        message = Message(problem.code, "{flag}: {cause}", flag=flag.name, cause=problem.message)
        return problem._replace(message=message, span=None)

    failure.problems = [*map(with_flag, failure.problems)]
    return CannotContinue(failure)


def for_players(failure: RiskctlError, game: Game | None) -> list[Problem]:
    """The problems without spoilers. A mistake in the rules comes with a way out, for the table's prompt."""
    problems, in_files = without_spoilers(failure, game), places_in_files(failure)
    if game and (number := next(filter(None, map(View(game, None).sealed.number_of, failure.problems)), 0)):
        return _with_a_way_out(problems, _to_retire(game, list(game.box.packets)[number - 1]))
    if game and in_files and isinstance(failure, RuleError):
        return _with_a_way_out(problems, _to_retire(game, author(game.book.amended, in_files[0])))
    return problems


def _to_retire(game: Game, at_fault: str | None) -> str | None:
    """A packet that came with the box is never given up for a house rule that breaks it."""
    box, suspects = game.box, house_rules(game.box)
    if at_fault not in suspects:
        order = tuple(dict.fromkeys((*game.opened, *(box.way_to(at_fault) if at_fault else ()))))
        at_fault = to_blame(box, order, suspects)
    return (
        at_fault if at_fault is None or at_fault in game.opened else str([*box.packets].index(at_fault) + 1)
    )


def without_spoilers(failure: RiskctlError, game: Game | None) -> list[Problem]:
    problems = failure.problems
    if game:
        problems = [*map(View(game, None).sealed.without_spoilers, problems)]
        if isinstance(failure, Forbidden) or problems[0].code == "secret_refusal":
            return [problems[0]._replace(notes=())]  # They name rules and files, which is for `why`.
    problems = [each._replace(notes=()) if each.code == "broken_invariant" else each for each in problems]
    in_files = places_in_files(failure)
    return [
        each._replace(notes=(Sentence("See {place}.", place=cited(each.span)[1:-1]), *each.notes))
        if each.span and each.span in in_files
        else each
        for each in problems
    ]


def _with_a_way_out(problems: list[Problem], packet: str | None) -> list[Problem]:
    ways = (
        Sentence("`campaign retire {packet}` takes the packet out.", packet=packet)
        if packet
        else Sentence("`campaign retire PACKET` takes a house rule out."),
        Sentence("`campaign replace FILE` puts a fixed one in its place."),
    )
    rescue = Message(
        "how_to_rescue", "Nothing is lost. Try another move, or rescue the campaign from this prompt:"
    )
    return [
        Problem(Message("rules_went_wrong", "The rules went wrong, so that did not happen.")),
        *(each for each in problems if not _typed_line(each.span)),
        Problem(rescue, None, ways),
    ]
