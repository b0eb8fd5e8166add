"""What Tab offers: only what is legal now, as far as everyone at the table can tell."""

from collections.abc import Iterable, Sequence

from ...dsl.support.errors import RiskctlError
from ...dsl.transcript import Line, Typed, Word, leading_names
from ...dsl.types import Type
from ...engine.bots.by_name import LEVELS
from ...engine.game.commands import written
from ...engine.game.game import Game
from ...engine.game.notation import read_values
from ...engine.machine.things import Value
from ...engine.table.short_forms import in_full
from ...engine.transcript.statements import NEXT_WORDS
from ...engine.views.move_options import MoveOptions
from ...engine.views.redaction import secrets_of
from ..locale.language import current, tr
from .command_list import usable_commands
from .terminal import Terminal

_MOST_NUMBERS = 30


def offers(terminal: Terminal, text: str, with_secrets: bool = False) -> list[str]:
    """The words that may follow `text`, which ends where a word begins."""
    english = terminal.in_english(Typed(text)).text
    is_first = not text.rpartition(":")[2].strip()
    return [
        current().move(word) if is_first else tr(word) for word in _offers(terminal, english, with_secrets)
    ]


def _offers(terminal: Terminal, text: str, with_secrets: bool) -> list[str]:
    try:
        signer, colon, rest = text.rpartition(":") if text.rstrip().endswith(":") else ("", "", text)
        line = Typed(rest).line()
        if line is None:
            return _first_words(terminal, with_secrets, signer if colon else "")
        return list(
            _next_words(terminal, in_full(terminal.game, line, terminal.words(), with_secrets), with_secrets)
        )
    except RiskctlError:
        return []


def _first_words(terminal: Terminal, with_secrets: bool, signer: str) -> list[str]:
    """Moves come first, so that one press of Tab on an empty line shows them."""
    game = terminal.game
    may_move = not signer or game.world.by_name("player", signer.strip()) is game.mover
    moves = [each.rule.name for each in MoveOptions.open(game, with_secrets) if may_move and each.is_possible]
    return list(dict.fromkeys([*moves, *usable_commands(terminal.game)]))


def _next_words(terminal: Terminal, line: Line, with_secrets: bool) -> Iterable[str]:
    game, name, words = terminal.game, line.verb.key, line.words
    if terminal.table.is_verb(name):
        may_move = line.signer is None or game.world.by_name("player", line.signer.text) is game.mover
        return _arguments(game, name, words, with_secrets) if may_move else ()
    kind = game.book.roles.get("place")
    places = [each.id for each in game.world.every(kind)] if isinstance(kind, str) else []
    players = [written(player) for player in game.players]
    people = [written(player) for player in terminal.table.seats.people(game)]
    moves = [each.rule.name for each in MoveOptions.open(game)]
    answers = [rule.name for rule in game.book.answers if not rule.repealed]
    match name, len(words):
        case "odds", 0 | 1:
            return (
                _arguments(game, getattr(game.book.roles.get("contest"), "name", ""), words, with_secrets)
                or places
            )
        case "why", 0:
            return moves
        case "why", _:
            return _arguments(game, words[0].key, words[1:], with_secrets)
        case "help", 0:
            return dict.fromkeys([*moves, *usable_commands(terminal.game), "rules"])
        case "always", 0:
            return dict.fromkeys([*(moves if game.question else answers), "off"])
        case "board", 0:
            return ["list", *places]
        case "correct", 0:
            return [*players, *places]
        case "auto", 0:
            return [*people, "all"]
        case "seat", 0 | 1:
            return ["bot", "human", *LEVELS] if words else players
        case "next", 0:
            return ["game"] if game.is_over else NEXT_WORDS
        case _, 0 if name == "peek" or name in secrets_of(game.book).attributes:
            return people
        case _:
            return ()


def _arguments(game: Game, verb: str, words: Sequence[Word], with_secrets: bool) -> list[str]:
    choices = next((each for each in MoveOptions.open(game, with_secrets) if each.rule.name == verb), None)
    if choices is None or (
        verb in secrets_of(game.book).sealed and not with_secrets and _is_last(choices, words)
    ):
        return []
    words = (
        in_full(game, Line(words[0]._replace(text=verb), tuple(words)), with_secrets=with_secrets).words
        if words
        else ()
    )
    given: list[Value] = []
    for local in choices.rule.locals:
        if not words:
            break
        # A whole name may take several words.
        length = next((n for name, n in leading_names(words) if _is_a_name(game, local.type, name)), 1)
        given += read_values(game.world, local.type, words[:length])
        words = words[length:]
    found = [] if words else list(choices.after(given) or ())
    if len(found) > _MOST_NUMBERS and isinstance(found[0], int):
        found = found[: _MOST_NUMBERS - 1] + found[-1:]
    return [written(each) for each in found]


def _is_last(choices: MoveOptions, words: Sequence[Word]) -> bool:
    """The menu would show which choice is taken."""
    return len(words) + 1 >= len(choices.rule.locals)


def _is_a_name(game: Game, type: Type, name: str) -> bool:
    return type.is_thing and game.world.by_name(type.name, name) is not None
