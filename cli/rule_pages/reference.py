"""The reference for packet authors: every name of a rule set, with its type, and what each step can see."""

import re
from collections.abc import Iterable, Iterator
from textwrap import dedent

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.step_order import Draft, DraftStep
from ...dsl.support.text import QUOTED
from ...dsl.terms import Attribute, Rule
from ...engine.compiler.guards import is_gate
from ...engine.views.citations import source_lines
from .known_rules import KnownRules
from .phrases import is_let

_INTRODUCTION = """\
Every name that a packet can use or amend. `riskctl rules NAME` shows any one of them with its source.

| To | Write |
|---|---|
| add steps to a rule | `on RULE`, or `on RULE before STEP`, with the steps indented under it |
| allow an action in another phase too | `on ACTION in PHASE` |
| change a step | `replace RULE.STEP: ...` |
| change a start or a default | `replace RULE = ...`, `replace RULE.PARAMETER = ...` |
| take something out | `repeal RULE.STEP`, `repeal RULE` |

Steps are listed in the order in which they run. Each sees the names after **Sees**, and those that a
`let` of an earlier step gives, which the comment above that step lists. A `require` is judged before
any step, so it sees no `let` of its own rule. Every action also has the guards `own_turn` and `timing`,
and a guard named after each parameter that comes from a list. Every thing has an `id`, an `index`, a
`name` and `aliases`. An attribute with no kind before its name is the game's own."""

_FORMS = {
    "phase": "Phases",
    "action": "Actions",
    "answer": "Answers",
    "event": "Events",
    "value": "Values",
    "always": "Invariants",
}
_MOST_THINGS = 60
_ASIDE = re.compile(rf"\s*({QUOTED})?\s*(#.*)?")
Names = list[t.Local]


def names(rules: KnownRules) -> Iterator[str]:
    yield from (f"# The names of {rules.name}", "", *_INTRODUCTION.split("\n"))
    book = rules.book
    every = [rule for rule in book.every_rule() if not rule.repealed and rule not in book.openings.values()]
    sections = {title: [rule for rule in every if rule.form == form] for form, title in _FORMS.items()}
    sections["Values"] = [rule for rule in sections["Values"] if rule not in rules.for_bots]
    sections["Values for bots"] = [rule for rule in every if rule in rules.for_bots]
    sections = {title: held for title, held in sections.items() if held}
    index = [
        (f"[{title}](#{title.lower().replace(' ', '-')})", _ticked(each.name for each in held))
        for title, held in sections.items()
    ]
    yield from _table("At a glance", ("Rules", "Names"), index)
    kinds = [(f"`{kind}`", _things(list(ids))) for kind, ids in book.things.items() if kind != "packet"]
    yield from _table("Kinds", ("Kind", "Things"), kinds)
    stored = list(book.every_attribute())
    settings = [
        (f"`{each.name}`", str(each.type), _start(each.draft), each.sentence)
        for each in stored
        if each.form == "setting"
    ]
    yield from _table("Settings", ("Setting", "Type", "Is", "Meaning"), settings)
    attributes = [_attribute(each) for each in stored if each.form != "setting"]
    yield from _table(
        "Attributes", ("Attribute", "Type", "Starts as", "Lasts for the", "Meaning"), attributes
    )
    for title, held in sections.items():
        yield from ("", f"## {title}")
        for rule in held:
            yield from _rule(rules, rule)
    roles = [
        (f"`{role}`", f"`{part if isinstance(part, str) else part.name}`")
        for role, part in book.roles.items()
    ]
    lines = [
        (f"`guide.{each.name}`", _ticked(step.name for step in each.steps if not step.repealed))
        for each in book.amended.guide
    ]
    yield from _table("The guide", ("Section", "Lines"), lines)
    yield from _table("Roles", ("Role", "Played by"), roles)


def _table(title: str, columns: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    if lines := [_row(row) for row in rows]:
        yield from ("", f"## {title}", "", _row(columns), "|" + "---|" * len(columns), *lines)


def _row(cells: tuple[str, ...]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _ticked(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def _things(ids: list[str]) -> str:
    listed = _ticked(ids[:_MOST_THINGS])
    return f"{listed} and {len(ids) - _MOST_THINGS} more" if len(ids) > _MOST_THINGS else listed


def _start(draft: Draft | None) -> str:
    return f"`{' '.join(draft.start.span.text.split())}`" if draft and draft.start else ""


def _attribute(attribute: Attribute) -> tuple[str, ...]:
    steps = (
        [f"`{' '.join(step.span.text.split())}`" for step in attribute.draft.steps] if attribute.draft else []
    )
    deck = "A deck." if attribute.form == "deck" else ""
    meaning = " ".join(filter(None, [deck, attribute.sentence, *steps]))
    name = f"`{attribute.name}`"
    return name, str(attribute.type), _start(attribute.draft), attribute.lifetime, meaning


def _rule(rules: KnownRules, rule: Rule) -> Iterator[str]:
    assert rule.draft
    yield from ("", f"### `{rules.address(rule)}`", "")
    facts = [rule.sentence] if rule.sentence else []
    if rule.form == "value":
        facts.append(f"**Gives** `{rule.type}`.")
    if seen := given_names(rules.book, rule):
        facts.append(f"**Sees** {typed(seen)}.")
    yield from (*facts, "") if facts else ()
    yield "```text"
    yield from _heading(rule.draft)
    given = later_names(rule)
    gates = {clause.site.step for clause in rule.clauses if is_gate(clause)}
    for step in rule.draft.steps:
        if not step.repealed and (not step.unwritten or (step.amended_by and step in gates)):
            lets = typed(given.get(step, [])).replace("`", "")
            yield from (f"  {line}" for line in _step(step, f"# Gives {lets}" if lets else ""))
    yield "```"


def _heading(draft: Draft) -> list[str]:
    """A rule's declaration without its sentence or steps, and the start that now holds if that is another."""
    declared = draft.declared
    end = declared.body[0].span.start if declared.body else declared.span.end
    lines = dedent(" " * (declared.span.column - 1) + declared.span.source.text[declared.span.start : end])
    kept = [line for line in lines.split("\n") if not _ASIDE.fullmatch(line) or line.strip() in _start(draft)]
    replaced = [f"  # Starts as {_start(draft).strip('`')}"] if draft.start is not declared.start else []
    return [line.rstrip().removesuffix(":") for line in kept if line.strip()] + replaced


def _step(step: DraftStep, comment: str) -> list[str]:
    """A step's source, under the name by which it is amended."""
    first, *rest = source_lines(step.span)
    if not first.lower().startswith((step.name, "replace")):
        first = f"{step.name}: {step.span.text.splitlines()[0]}"
    return [*filter(None, (comment, step.sentence and f'"{step.sentence}"')), first, *rest]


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
