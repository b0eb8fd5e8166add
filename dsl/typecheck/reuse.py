"""Shares checked rules between rule sets, so that opening a packet costs only what it changes.

A rule is checked once for each form that it takes. It is used again where it has the same draft,
its words mean the same, and the rules that it uses are used again too.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from .. import terms as t
from ..amendments import STORED
from ..rulebook import NEIGHBOURS, Facts, Rulebook
from ..step_order import Draft, DraftStep
from ..support import cache
from ..support.text import name_key
from ..syntax import nodes as s
from ..terms import Rule

_FORMS_KEPT = 24  # Of one draft.


class Checked(NamedTuple):
    rule: Rule
    answers: list[Rule]
    words: tuple[Hashable, ...]
    meanings: tuple[object, ...]  # Of those words, where it was checked.
    uses: list[Checked]


_forms: cache.Recent[tuple[Checked, ...]] = cache.Recent(4_000)
_lines: cache.Recent[tuple[t.Term, list[Rule]]] = cache.Recent(2_000)  # Each with the rules that it uses.
_facts: cache.Recent[tuple[int, Facts]] = cache.Recent(16)
_words: cache.Recent[tuple[list[str], list[str]]] = cache.Recent(4)


class Reuse:
    """For a rulebook that has its things, and no rules yet."""

    def __init__(self, book: Rulebook) -> None:
        self._book, amended = book, book.amended
        drafts = [*amended.rules.values(), *amended.phases, *amended.openings.values()]
        self._drafts = set(drafts)
        self._meanings = _meanings(book)
        self.found: dict[Draft | None, Checked] = {}
        for draft in drafts:
            if draft not in self.found:
                any(map(self._take, _forms.slot(draft).value or ()))

    def meanings(self, words: Iterable[Hashable]) -> tuple[object, ...]:
        return tuple(map(self._meanings.get, words))

    def facts(self, declarations: list[s.Things | s.Given | s.Borders]) -> cache.Slot[tuple[int, Facts]]:
        """The place for the facts that these tell here, and for their number."""
        book, spans = self._book, tuple(each.span for each in declarations)

        def read() -> tuple[list[str], list[str]]:
            given = [each.row.names for each in declarations if isinstance(each, s.Given)]
            return [*words_in(declarations), NEIGHBOURS], [*words_in(given)]

        words, given = _words.get(spans, make=read)
        used = set(words)
        types = tuple((each.name, each.type) for each in book.every_attribute() if each.word in used)
        whole_kinds = tuple(tuple(book.things.get(name, ())) for name in given)
        return _facts.slot(spans, self.meanings(words), types, whole_kinds, *book.copied_from.items())

    def guide_line(self, step: DraftStep, check: Callable[[DraftStep], t.Term]) -> t.Term:
        """What a step of the guide says. Call it after `keep`."""
        slot = _lines.slot(step, self.meanings(_words_of_step(step)))
        if not (kept := slot.value) or not all(map(self._has, kept[1])):
            texts = check(step)
            kept = slot.value = texts, [part for part in t.walk(texts) if isinstance(part, Rule)]
        return kept[0]

    def _has(self, rule: Rule) -> bool:
        return rule.draft is None or (rule.draft in self.found and self.found[rule.draft].rule is rule)

    def _take(self, wanted: Checked) -> bool:
        """Takes a rule together with all that it uses, or else nothing."""
        taken, waiting = {wanted.rule.draft: wanted}, [wanted]
        for each in waiting:
            if each.rule.draft not in self._drafts or self.meanings(each.words) != each.meanings:
                return False
            for used in each.uses:
                if (chosen := self.found.get(used.rule.draft) or taken.get(used.rule.draft)) is None:
                    taken[used.rule.draft] = used
                    waiting.append(used)
                elif chosen is not used:
                    return False
        self.found |= taken
        return True

    def keep(self, new: Iterable[tuple[Rule, list[Rule], set[Hashable]]]) -> None:
        """Takes in each rule of a sound book that had to be checked: its answers, and what it looked up."""
        uses: list[tuple[Checked, set[Rule]]] = []
        for rule, answers, looked_up in new:
            drafts = [each.draft for each in (rule, *answers) if each.draft]
            rules = {each for each in looked_up if isinstance(each, Rule)}
            # An answer is amended apart from the rule that asks for it.
            words = *looked_up - rules, *(each.declared.span for each in drafts[1:])
            words += tuple({word for draft in drafts for word in _words_of(draft)})
            checked = self.found[rule.draft] = Checked(rule, answers, words, self.meanings(words), [])
            uses.append((checked, rules.union(*(each.refers_to for each in (rule, *answers)))))
        for checked, rules in uses:
            checked.uses.extend(self.found[rule.draft] for rule in rules if rule.draft)
        for checked, _ in uses:
            slot = _forms.slot(checked.rule.draft)
            slot.value = (checked, *(slot.value or ()))[:_FORMS_KEPT]


def _meanings(book: Rulebook) -> dict[Hashable, object]:
    """For each word, the sorts of thing that it names. For each answer's place, its draft."""
    named: dict[Hashable, tuple[object, ...]] = defaultdict(tuple)
    for kind, ids in book.things.items():
        named[kind] += (None,)
        for id in ids:
            named[id] += (kind,)
    for draft in book.amended.rules.values():
        declared = draft.declared
        named[declared.name.text] += ((declared.form, declared.holder and declared.holder.text),)
        if declared.form in STORED and (declared.type or has_inferred_type(draft)):
            named[holding(declared.type and declared.type.name.text)] += (declared.span,)
    return {**named, **book.amended.answers}


def has_inferred_type(draft: Draft) -> bool:
    return not (draft.declared.type or isinstance(draft.declared.start, s.Literal | None))


def holding(kind: str | None) -> Hashable:
    """A word for the attributes that hold this kind, or with None, that do not say."""
    return "holding", kind


def _words_of(draft: Draft) -> set[str]:
    declared = draft.declared
    heading = words_in([declared.type, declared.start, draft.start, draft.parameters])
    return heading.union(*map(_words_of_step, draft.steps))


@lru_cache(maxsize=4_000)
def _words_of_step(step: DraftStep) -> set[str]:
    return words_in([step.body, step.power])


def words_in(syntax: object) -> set[str]:
    """All that it may look up. A quoted text can name a thing too."""
    words: set[str] = set()
    for node in t.walk(syntax):
        if type(node) is s.Name:
            words.add(node.text)
        elif type(node) is s.Text:
            words.add(name_key("".join(part for part in node.parts if isinstance(part, str))))
    return words
