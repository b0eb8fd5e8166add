"""Works out an expression that someone types, against a game as it stands."""

from __future__ import annotations

import re

from ..dsl import limits
from ..dsl import terms as t
from ..dsl.checker.expressions import Expressions, Names
from ..dsl.checker.scope import Scope
from ..dsl.parser import parse_expression
from ..dsl.problems import Span
from ..dsl.text import QUOTED
from ..dsl.types import UNKNOWN, Type
from .game import Game
from .things import Value
from .world import PLAYER, World

_RUN_OF_WORDS = re.compile(rf"{QUOTED}|(?P<words>[^\W\d][\w\u200c]*(?:[ -][\w\u200c]+)+)")
_WORD = re.compile(r"[^ -]+")


class _LiveNames(Names):
    """Besides the rules' ids: the players at the table, and the names that things have been given."""

    def __init__(self, world: World) -> None:
        super().__init__(world.book)
        self.world = world

    def things(self, name: str) -> list[t.Named]:
        found = [thing for kind in self.world.things if (thing := self.world.named(kind, name))]
        found.sort(key=lambda thing: thing.id != name)
        return [t.Named(thing.kind, thing.id) for thing in found]

    def ids(self) -> list[str]:
        return [*(player.id for player in self.world.every(PLAYER)), *super().ids()]


def read_formula(game: Game, span: Span, wanted: Type = UNKNOWN) -> t.Term:
    names = _LiveNames(game.world)
    node = parse_expression(span, _RUN_OF_WORDS.sub(lambda run: _glued(run, names), span.text))
    return Expressions(names, Scope()).typed(node, wanted)


def work_out(game: Game, term: t.Term, veiled: bool = False) -> Value:
    """With `veiled`, it gives a question mark if the runtime's viewer may not know the result."""
    machine = game.world.machine
    compiled = machine.program.expression(term, veiled)
    with game.aside():
        return game.runtime.discreetly(lambda: machine.run(compiled))


def _glued(run: re.Match[str], names: Names) -> str:
    """Joins the words of a name with underscores: `New Guinea.armies` is one name and its attribute."""
    text = run[0]
    words = list(_WORD.finditer(text)) if run["words"] else []
    for first, word in enumerate(words):
        for last in reversed(words[first + 1 : first + limits.WORDS_IN_A_NAME]):
            name = re.sub("[ -]", "_", text[word.start() : last.end()])
            if names.things(name):
                text = text[: word.start()] + name + text[last.end() :]
                break
    return text
