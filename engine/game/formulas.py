"""Works out an expression that someone types, against a game as it stands."""

import re

from ...dsl import terms as t
from ...dsl.support import limits
from ...dsl.support.errors import Span
from ...dsl.support.text import COMMAS, MINUSES, OPENING_QUOTES, QUOTED, name_key
from ...dsl.syntax.parser import parse_expression
from ...dsl.transcript import SINGLE_QUOTED
from ...dsl.typecheck.expressions import ExpressionChecker, Names
from ...dsl.typecheck.scope import Scope
from ...dsl.types import UNKNOWN, Type
from ..machine.state import PLAYER
from ..machine.things import Value
from ..machine.world import World
from .game import Game

_WORD = rf"""[^{MINUSES}\s{COMMAS}{OPENING_QUOTES}.()\[\]=!<>+*/%]++"""
_PIECE = re.compile(
    rf"{QUOTED}|(?P<text>{SINGLE_QUOTED})|(?<!\.)\.{_WORD}|(?P<words>{_WORD}(?:(?:\s++|[{MINUSES}]){_WORD})*+)"
)


class _LiveNames(Names):
    """Besides the rules' ids: the campaign's players, and the names that things have been given."""

    are_typed_in = True

    def __init__(self, world: World) -> None:
        super().__init__(world.book)
        self.world = world

    def things(self, name: str) -> list[t.Named]:
        found = [thing for kind in self.world.things if (thing := self.world.by_name(kind, name))]
        if not found and (absent := self.world.people.get(name)):
            found = [absent]
        found.sort(key=lambda thing: thing.id != name)
        return [t.Named(thing.kind, thing.id) for thing in found]

    def ids(self) -> list[str]:
        return [*(player.id for player in self.world.every(PLAYER)), *super().ids()]


def read_formula(game: Game, span: Span, wanted: Type = UNKNOWN) -> t.Term:
    names = _LiveNames(game.world)
    node = parse_expression(span, _PIECE.sub(lambda piece: _readable(piece, names), span.text))
    return ExpressionChecker(names, Scope()).typed(node, wanted)


def evaluate(game: Game, term: t.Term, redacted: bool = False) -> Value:
    """With `redacted`, it gives a question mark if the runtime's viewer may not know the result."""
    machine = game.world.machine
    compiled = machine.program.expression(term, redacted)
    with game.evaluating():
        return game.runtime.redacting(lambda: machine.run(compiled))


def _readable(piece: re.Match[str], names: Names) -> str:
    """A piece of a line as the grammar can read it, letter for letter.

    A thing's name becomes one plain word, however it is written: `New Guinea.name`, `O'Brien.seat`.
    """
    if piece["text"]:
        return f'"{piece[0][1:-1]}"'
    text, code = piece[0], list(piece[0])
    words = [word.span() for word in re.finditer(_WORD, piece["words"] or "")]
    done = 0
    for index, (start, _) in enumerate(words):
        for _, end in reversed(words[index : index + limits.WORDS_IN_A_NAME] if start >= done else []):
            name = text[start:end]
            if not name.isidentifier() and not name.isdecimal() and names.things(name_key(name)):
                code[start:end], done = "_" * len(name), end
                break
    return "".join(code)
