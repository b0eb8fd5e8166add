"""What a shared screen may repeat of a line or a refusal. Some moves give a secret away by their words."""

import re
from functools import lru_cache

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import RiskctlError, nearest
from ...dsl.support.text import name_key
from ...dsl.terms import Rule
from ...dsl.transcript import Line
from ...dsl.typecheck.dependencies import candidates_of
from ...dsl.types import NUMBER
from ..game.game import Game
from ..machine.builtins import Forbidden
from ..machine.moves import Move
from .move_options import MoveOptions

REDACTED = "(secret)"
_WORD = re.compile(r"[^\s,،:=\[\]]+|=")
_PREFIXES = ("refuse", "why", "always")


def may_be_a_misspelt_secret(game: Game, word: str) -> bool:
    """Whether a line that starts with an unknown word could have been meant as a secret move."""
    secrets = secrets_of(game.book)
    meant = [name for name in secrets.private if name.startswith(word)] or nearest(word, secrets.private)
    return bool(meant) or bool(game.question and secrets.private.intersection(game.question.verbs))


def redacted(game: Game, text: str, attempt: bool = False) -> str:
    """A line up to its first secret. Of an `attempt`, the rules have not yet told anything."""
    secrets = secrets_of(game.book)
    hiding = {"draw", *(secrets.private if attempt else secrets.sealed)}
    words = list(_WORD.finditer(text))
    keys = [name_key(word[0]) for word in words]
    verb = 0
    while verb + 1 < len(words) and (
        keys[verb] in _PREFIXES or text[words[verb].end() :].lstrip()[:1] == ":"
    ):
        verb += 1
    if words and keys[verb] in secrets.ballots:
        return text[: words[verb].start()] + REDACTED
    if verb + 1 < len(words) and keys[verb] in hiding:
        is_count = keys[verb] in secrets.counts
        secret = next((word for word in words[verb + 1 :] if not is_count or word[0][-1].isdecimal()), None)
        return text[: secret.start()].rstrip("[") + REDACTED if secret else text
    for index, word in enumerate(words[1:]):
        if word[0] == "=" and keys[index] in secrets.attributes and keys[verb] in ("given", "correct"):
            return text[: word.end()] + REDACTED
    return text


def rests_on_secrets(game: Game, line: Line) -> bool:
    """Whether a move's being allowed would tell something."""
    return any(each.hidden for each in MoveOptions.open(game) if each.rule.name == line.verb.key)


def refusal(game: Game, move: Move, told: Forbidden) -> RiskctlError:
    """A refusal that could be repeated with other arguments must not map out what is hidden."""
    choices = next((each for each in MoveOptions.open(game) if each.rule.name == move.verb), None)
    if choices is None or move.player not in (None, game.mover) or not choices.hidden:
        return told
    return choices.refusal(move.arguments, told)


_KEPT, _TOLD = "kept", "told"


class Secrets:
    """Each set holds names of verbs."""

    def __init__(self, book: Rulebook) -> None:
        verbs = [*book.of_form("action"), *book.answers]
        asks = [part for rule in book.every_rule() for part in rule.parts if isinstance(part, t.Ask)]
        # As in a secret ballot, the verb is the secret, and any other answer would tell by elimination.
        self.ballots = {verb.name for verb in verbs if _is_ballot(verb)}
        for ask in asks:
            names = {answer.name for answer in ask.answers}
            self.ballots |= names if ask.is_secret or any(map(_is_ballot, ask.answers)) else set[str]()
        # An argument is put where not all may look, or comes from there, and the rules do not tell it.
        untold = [
            (verb.name, local.type) for verb in verbs for local in verb.locals if _is_untold(verb, local)
        ]
        self.sealed = self.ballots | {name for name, _ in untold}
        # Even if the rules tell it once the move is made, an attempt names what is hidden.
        self.private = self.sealed | {
            verb.name for verb in verbs if any(_is_from_hiding(verb, local) for local in verb.locals)
        }
        # Of these, only the numbers are secret.
        self.counts = self.sealed - self.ballots - {name for name, type in untold if type != NUMBER}
        self.counts -= {
            verb.name for verb in verbs if any(_is_from_hiding(verb, each) for each in verb.locals)
        }
        self.attributes = {each.word for each in book.every_attribute() if each.is_secret}


@lru_cache(maxsize=8)
def secrets_of(book: Rulebook) -> Secrets:
    return Secrets(book)


def _hides(part: object) -> bool:
    return isinstance(part, t.Write) and bool(part.attribute.clauses_of("seen if"))


def _is_ballot(verb: Rule) -> bool:
    return (
        not verb.locals and any(map(_hides, verb.parts)) and not any(isinstance(p, t.Say) for p in verb.parts)
    )


def _is_untold(verb: Rule, local: t.Local) -> bool:
    fate = _fate(verb, local, set())
    return _TOLD not in fate and (_KEPT in fate or _is_from_hiding(verb, local))


def _is_from_hiding(verb: Rule, local: t.Local) -> bool:
    is_things = local.type.item.is_thing
    sources = [candidates_of(clause, local) for clause in verb.clauses_of("require")] if is_things else []
    return any(isinstance(part, t.Read) and part.attribute.is_secret for part in t.walk(sources))


def _fate(rule: Rule, local: t.Local, followed: set[t.Local]) -> set[str]:
    """Whether a parameter ends up kept in a secret, told to the table, both or neither."""
    followed.add(local)
    fate: set[str] = set()
    carriers = {local}

    def carries(node: object) -> bool:
        return not carriers.isdisjoint(t.free_locals(node))

    for part in rule.parts:
        match part:
            case t.Bind(name, source) | t.Loop(name, source) if carries(source):
                carriers.add(name)
            case t.Write(holder, _, value) if _hides(part) and carries((holder, value)):
                fate.add(_KEPT)
            case t.If(condition, then, otherwise) if carries(condition):
                fate |= {_KEPT for each in t.walk((then, otherwise)) if _hides(each)}
            case t.Say(t.Phrase(words), _, None) if any(word is each for word in words for each in carriers):
                fate.add(_TOLD)
            case t.Run(called, arguments):
                for argument, inner in zip(arguments, called.locals, strict=False):
                    if carries(argument) and inner not in followed:
                        fate |= _fate(called, inner, followed)
            case _:
                pass
    return fate
