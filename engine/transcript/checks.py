"""The lines that check a game: `expect`, with `asked` and `said`, and `refuse`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import ExpectationFailed, IllegalMove, InputError, Source, Span, did_you_mean
from ...dsl.support.messages import Message
from ...dsl.support.text import listing, quote, unify_letters
from ...dsl.terms import Site
from ...dsl.transcript import Line, Word, read_line, spans
from ...dsl.types import FLAG
from ..game.commands import Begin, Give, SitDown, Start, written
from ..game.formulas import evaluate, read_formula
from ..game.game import Game
from ..game.notation import read_move, read_thing
from ..machine.builtins import Forbidden
from ..machine.events import Said
from ..machine.things import Thing
from ..views import redaction

_OPERATORS = ("and", "or", "in", "not")
_SENTENCES_SHOWN = 8


class Asked(NamedTuple):
    """`expect [not] asked PLAYER [to ANSWER]`."""

    is_negated: bool
    player: Sequence[Word]
    answer: Word | None
    span: Span

    def is_about_the_open_question(self, game: Game) -> bool:
        return True

    def check(self, game: Game) -> None:
        is_nobody = [word.key for word in self.player] == ["none"]
        player = None if is_nobody else read_thing(game.world, "player", self.player)
        question = game.question_for(player)
        holds = player is (question and question.player)
        if self.answer:
            _require_answer(game, self.answer)
            holds = holds and question is not None and self.answer.key in question.verbs
        if holds != self.is_negated:
            return
        if question is None:
            raise ExpectationFailed("nobody_is_asked", "This does not hold: nobody is asked.", at=self.span)
        raise ExpectationFailed(
            "player_is_asked",
            "This does not hold: {player} is asked to answer with {verbs}.",
            player=listing([each.name for each in game.asked], "or"),
            verbs=listing([f"`{verb}`" for verb in question.verbs], "or"),
            at=self.span,
        )


class Told(NamedTuple):
    """`expect [not] said "TEXT" [to PLAYER]`. With no player, it is about what everyone hears."""

    is_negated: bool
    text: Word
    player: Sequence[Word]
    span: Span

    def check(self, game: Game) -> None:
        if not self.text.text.strip():
            raise InputError("usage", "Write a part of a sentence between the quotes.", at=self.text.span)
        listener = self._listener(game)
        if self.is_heard(game, listener) != self.is_negated:
            return
        heard = _sentences(game, listener)
        shown = [each for each in heard if self._is_in(each)] or heard[-_SENTENCES_SHOWN:]
        if heard:
            message = Message("other_words_said", "This does not hold. The last move said:")
        else:
            message = Message("nothing_said", "This does not hold: the last move said nothing.")
        raise ExpectationFailed.saying(message, self.span, *map(quote, shown))

    def is_about_the_open_question(self, game: Game) -> bool:
        """Whether it holds already. Except in a vote, words not said yet may still come with a default."""
        question = game.question
        if question is None or (self.is_negated and not (question.is_secret or len(game.questions) > 1)):
            return False
        return self.is_heard(game, self._listener(game)) != self.is_negated

    def _listener(self, game: Game) -> Thing | None:
        return read_thing(game.world, "player", self.player) if self.player else None

    def is_heard(self, game: Game, listener: Thing | None) -> bool:
        return any(map(self._is_in, _sentences(game, listener)))

    def _is_in(self, sentence: str) -> bool:
        return _comparable(self.text.text) in _comparable(sentence)


def read_check(line: Line) -> Asked | Told | None:
    """The check that a line makes, if it is one of these. No expression has the form of either."""
    if line.verb.key != "expect" or line.signer:
        return None
    is_negated = bool(line.words) and line.words[0].key == "not"
    words = line.words[1:] if is_negated else line.words
    if len(words) < 2 or words[0].sort != "bare":
        return None
    keys = [word.key if word.sort == "bare" else "" for word in words]
    if keys[0] == "said" and words[1].sort == "quoted":
        if words[2:] and (keys[2] != "to" or not words[3:]):
            raise InputError("usage", 'Write it as `expect said "TEXT" to PLAYER`.', at=line.rest)
        return Told(is_negated, words[1], words[3:], line.rest)
    if keys[0] == "asked" and all(map(_is_name, words)):
        if len(words) > 3 and keys[-2] == "to":
            return Asked(is_negated, words[1:-2], words[-1], line.rest)
        return Asked(is_negated, words[1:], None, line.rest)
    return None


def needs_narration(source: Source) -> bool:
    """Whether a transcript checks what is said. The rules say nothing unless someone listens."""
    for span in spans(source):
        with suppress(InputError):  # The run reports it when it gets there.
            if (
                "said" in span.text.lower()
                and (line := read_line(span))
                and isinstance(read_check(line), Told)
            ):
                return True
    return False


def _is_name(word: Word) -> bool:
    is_plain = word.key not in _OPERATORS and not any(sign in word.text for sign in ".()<>!+*/%")
    return word.sort == "quoted" or (word.sort == "bare" and is_plain)


def _require_answer(game: Game, word: Word) -> None:
    answers = [rule.name for rule in game.book.answers]
    if word.key not in answers:
        template = "No question has the answer `{name}`."
        advice = did_you_mean(word.key, answers)
        raise InputError("unknown_answer", template, name=word.text, at=word.span, advice=advice)


def _sentences(game: Game, listener: Thing | None) -> list[str]:
    """What the last move said. The start of a game counts as one move, with its staging."""
    entries = game.record.entries
    is_first = all(isinstance(each.done, SitDown | Begin | Give | Start) for each in entries)
    events = game.runtime.events[0 if is_first else entries[-1].events_before :]
    return [words for each in events if isinstance(each, Said) and (words := each.for_viewer(listener))]


def _comparable(text: str) -> str:
    return " ".join(unify_letters(text).split())


_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", "is not")


def check_expectation(game: Game, span: Span, shown: Callable[[str], str]) -> None:
    claim = read_formula(game, span, FLAG)
    if evaluate(game, claim) is not True:
        raise ExpectationFailed(
            "expectation_failed", "This does not hold{sides}.", sides=shown(_sides(game, claim)), at=span
        )


def _sides(game: Game, claim: t.Term) -> str:
    match claim:
        case t.Apply("and", parts):
            return next(_sides(game, part) for part in parts if not evaluate(game, part))
        case t.Apply(function, (left, right)) if function in _COMPARISONS:
            values = [written(evaluate(game, side)) for side in (left, right)]
            return ": the left side is {}, and the right side is {}".format(*values)
        case _:
            return ""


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
    template = "There is no guard `{name}`."
    advice = did_you_mean(guard.key, own) or did_you_mean(guard.key, known, listed)
    return InputError("unknown_guard", template, name=guard.text, at=guard.span, advice=advice)


class RestsOnSecret(InputError):
    """Whether the check holds would tell the table something."""


def require_no_secret(game: Game, line: Line) -> None:
    """For an `expect` or a `refuse`, if the game is seen as the whole table sees it."""
    if game.runtime.viewer is not None:
        return
    if line.verb.key == "refuse":
        is_secret = redaction.rests_on_secrets(game, line.inner)
    elif check := read_check(line):
        is_secret = isinstance(check, Told) and bool(check.player) and not check.is_heard(game, None)
    else:
        evaluate(game, read_formula(game, line.rest), redacted=True)
        is_secret = game.runtime.hit_a_secret
    if is_secret:
        advice = "`riskctl run --spoilers` sees every secret."
        template = "This `{check}` rests on a secret, so it is not checked."
        raise RestsOnSecret("rests_on_secret", template, check=line.verb.key, at=line.span, advice=advice)
