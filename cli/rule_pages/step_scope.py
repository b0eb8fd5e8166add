"""The names that each step of a rule can see."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.step_order import DraftStep
from ...dsl.terms import Rule

Names = list[t.Local]


def given_names(book: Rulebook, rule: Rule) -> Names:
    """What all its steps see. An answer also sees what its question does."""
    outer: Names = [rule.actor] if rule.actor and rule.form == "action" else []
    for asker in book.every_rule() if rule.form == "answer" else ():
        for ask, names in _questions(tuple(line for step in asker.steps for line in step.body), []):
            if rule in ask.answers:
                outer = given_names(book, asker) + names
    return _open_to_all([*outer, *rule.locals, *([rule.result] if rule.result else [])])


def later_names(rule: Rule) -> dict[DraftStep, Names]:
    """For each step that runs: the names that its `let` lines give to the steps after it."""
    return {site.step: _open_to_all(_lets(body)) for site, body in rule.steps}


def typed(names: Names) -> str:
    return ", ".join(f"`{local.name}: {local.type}`" for local in names)


def is_let(line: t.Bind) -> bool:
    return line.span.text.lower().split()[0] == "let"


def _lets(block: t.Block) -> Names:
    return [line.local for line in block if isinstance(line, t.Bind) and is_let(line)]


def _open_to_all(names: Names) -> Names:
    """Without those that a packet keeps to itself, or that a later one of the same name hides."""
    return list({local.name: local for local in names if local.private_to is None}.values())


def _questions(block: t.Block, outer: Names) -> Iterator[tuple[t.Ask, Names]]:
    names = list(outer)
    for line in block:
        match line:
            case t.Bind(local) if is_let(line):
                names.append(local)
            case t.Ask(each=each):
                yield line, [*names, each.local] if each else list(names)
            case t.If(_, then, otherwise):
                yield from (*_questions(then, names), *_questions(otherwise, names))
            case t.For(loop, body):
                yield from _questions(body, [*names, loop.local])
            case t.While(_, body):
                yield from _questions(body, names)
            case _:
                pass
