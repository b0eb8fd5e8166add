"""What the shared screen may repeat of a line, an error or a value."""

from __future__ import annotations

import re

from ...dsl.support.errors import RiskctlError, nearest
from ...dsl.support.text import name_key
from ...dsl.transcript import Line
from ..game.game import Game
from ..machine.builtins import Forbidden
from ..machine.moves import Move
from .move_options import MoveOptions
from .secret_moves import secrets_of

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
