"""The `refuse` line: a move that the rules must forbid, and the guard that must forbid it."""

from __future__ import annotations

from collections.abc import Callable

from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import ExpectationFailed, IllegalMove, InputError, did_you_mean
from ...dsl.terms import Site
from ...dsl.transcript import Line, Word
from ..game.game import Game
from ..game.notation import read_move
from ..machine.builtins import Forbidden


def split_guard(game: Game, line: Line) -> tuple[Line, Word | None]:
    """Splits `MOVE because GUARD`. The last two words stay with a move that can take them as arguments."""
    if len(line.words) < 2 or (line.words[-2].key, line.words[-2].sort) != ("because", "bare"):
        return line, None
    guard = line.words[-1]
    try:
        arguments = read_move(game, line).arguments
    except InputError:
        arguments = ()
    # A text with no quotes could take any words, so there the name of one of the move's guards decides.
    is_own_guard = any(_is_called(site, guard) for site in guards(game.book) if site.rule == line.verb.key)
    if arguments and not (isinstance(arguments[-1], str) and is_own_guard):
        return line, None
    return line._replace(words=line.words[:-2]), guard


def guards(book: Rulebook) -> list[Site]:
    """The steps that can forbid a move."""
    rules = (rule for rule in book.every_rule() if rule.form != "always")
    return [clause.site for rule in rules for clause in rule.clauses_of("require")]


def check_refusal(game: Game, move: Line, guard: Word, play: Callable[[Line], None]) -> None:
    """Fails unless `play` refuses the move, and this guard is the first that forbids it."""
    sites = guards(game.book)
    if not any(_is_called(site, guard) for site in sites):
        raise _unknown_guard(sites, move, guard)
    try:
        play(move)
    except IllegalMove as refusal:
        if isinstance(refusal, Forbidden) and _is_called(refusal.clause.site, guard):
            return
        cause = refusal.problems[0]
        raise ExpectationFailed(
            "wrong_refusal",
            "The move is refused, but not by `{guard}`.",
            guard=guard.text,
            at=guard.span,
            advice=(cause.message, *cause.notes),
        ) from None
    raise allowed(move)


def allowed(move: Line) -> ExpectationFailed:
    return ExpectationFailed("move_is_allowed", "The rules allow this move here.", at=move.span)


def _is_called(site: Site, word: Word) -> bool:
    return word.key in (site.step.name, str(site))


def _unknown_guard(sites: list[Site], move: Line, guard: Word) -> InputError:
    own = list(dict.fromkeys(site.step.name for site in sites if site.rule == move.verb.key))
    known = [str(site) if "." in guard.key else site.step.name for site in sites]
    listed = f"The guards of `{move.verb.key}` are: {', '.join(own)}." if own else ""
    return InputError(
        "unknown_guard",
        "There is no guard `{name}`.",
        name=guard.text,
        at=guard.span,
        advice=did_you_mean(guard.key, own) or did_you_mean(guard.key, known, listed),
    )
