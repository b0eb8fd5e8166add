"""Tells whether a secret has been revealed by the time that a line runs.

The *keys* of a secret are the attributes that its `seen if` tests besides the viewer, as `done` is in
`seen if viewer == it or it.done`.
"""

from __future__ import annotations

from ...dsl import terms as t
from ...dsl.rulebook import KEPT_BY_THE_ENGINE, Rulebook
from ...dsl.support.text import listing
from ...dsl.terms import Attribute, Rule
from ..compiler.analysis import Analysis
from .statement_order import StatementRow, all_lines, attributes_changed, running, set_off_by

_SET_BY_THE_ENGINE = (*KEPT_BY_THE_ENGINE, "round", "game_number")


class Reveals:
    def __init__(self, book: Rulebook) -> None:
        self.lines = all_lines(book)
        # Rules with problems may depend on one another in a circle.
        self._reads = _read_directly if book.problems else Analysis(book).reads

    def is_public(self, secret: Attribute, line: StatementRow) -> bool:
        """A key must be set or tested on the way here. One that the engine sets may be true anywhere."""
        keys = self._keys(secret)
        if _is_for_the_table(secret) or any(key.name in _SET_BY_THE_ENGINE for key in keys):
            return True
        guards = [(clause.when, clause.value) for clause in line.rule.clauses_of("require")]
        touched = [*self._reads(guards), *(key for each in self._ways_to(line) for key in self._before(each))]
        return any(key in touched for key in keys)

    def may_reveal(self, secret: Attribute, author: str | None) -> bool:
        """Whether any line of a packet sets a key."""
        own = [line for lines in self.lines.values() for line in lines if line.site.author == author]
        return any(key in attributes_changed(line) for key in self._keys(secret) for line in own)

    def advice(self, secret: Attribute) -> str:
        if ways := listing([f"`{key.word}`" for key in self._keys(secret)], "or"):
            return f"Everyone may see it only by {ways}: set or test that first."
        return "To reveal it, give its `seen if` a flag, as in `or revealed`, and set that flag first."

    def _keys(self, secret: Attribute) -> list[Attribute]:
        def for_anyone(test: t.Term | None) -> list[object]:
            if isinstance(test, t.Apply) and test.function in ("and", "or", "not"):
                return [part for each in test.arguments for part in for_anyone(each)]
            return [test] if isinstance(test, t.Compute) or secret.actor not in t.free_locals(test) else []

        clauses = secret.clauses_of("seen if")
        return list(self._reads([for_anyone(test) for each in clauses for test in (each.when, each.value)]))

    def _ways_to(self, line: StatementRow) -> list[StatementRow]:
        """The line, and each call that may lead to its rule."""
        every = (each for lines in self.lines.values() for each in lines)
        return [line, *(each for each in every if line.rule in running(self.lines, set_off_by([each])))]

    def _before(self, line: StatementRow) -> list[Rule]:
        """What its rule has changed before a line, and what the line's conditions and earlier stops test."""
        lines = self.lines[line.rule]
        earlier = lines[: next(index for index, each in enumerate(lines) if each is line)]
        tests = [line.tests, *(each.tests for each in earlier if isinstance(each.statement, t.Stop))]
        sure = [each for each in earlier if each.tests == line.tests[: len(each.tests)]]
        changing = earlier + [each for rule in set_off_by(sure) for each in self.lines[rule]]
        return [*self._reads(tests), *(changed for each in changing for changed in attributes_changed(each))]


def _is_for_the_table(secret: Attribute) -> bool:
    """As by `seen if viewer == none`."""
    parts = t.walk([clause.value for clause in secret.clauses_of("seen if")])
    return any(
        isinstance(each, t.Apply) and each.function == "is" and secret.actor in each.arguments
        for each in parts
    )


def _read_directly(node: object) -> dict[Attribute, None]:
    return {part.attribute: None for part in t.walk(node) if isinstance(part, t.Read)}
