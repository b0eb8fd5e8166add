"""The checked rules: what the checker makes, and all that the engine is told about a game."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, SupportsIndex

from . import limits
from . import terms as t
from .amendments import AmendedRules
from .errors import InputError, Problem, Span
from .step_order import Draft, DraftStep
from .types import NUMBER, TEXT, UNKNOWN, Type

LIFETIMES = ("turn", "round", "game", "campaign")
GAME = "game"  # The holder of attributes that belong to no thing.
NEIGHBOURS = "neighbours"  # The attribute that `borders` fills.


class Site(NamedTuple):
    """One step of one rule, as errors, traces and the printed rulebook name it."""

    rule: str
    step: DraftStep

    def __str__(self) -> str:
        return f"{self.rule}.{self.step.name}"

    @property
    def author(self) -> str | None:
        """The packet whose words these are."""
        return self.step.amended_by or self.step.origin


class Step(NamedTuple):
    site: Site
    body: t.Block


class Clause(NamedTuple):
    """A `require`, `until`, `seen if`, `consider` or `prefer`: judged apart from the rule's steps."""

    word: str
    site: Site
    when: t.Term | None
    value: t.Term
    message: t.Term | None
    span: Span


class Parameter(NamedTuple):
    local: t.Local
    default: t.Term | None = None


class Rule:
    """A value, event, action, answer, phase, invariant (`always`) or attribute."""

    def __init__(self, form: str, name: str, draft: Draft | None = None) -> None:
        self.form = form
        self.name = name
        self.draft = draft
        self.sentence = draft.declared.sentence if draft else ""
        self.span = draft.declared.name.span if draft else None
        self.origin = draft.origin if draft else None
        self.repealed = bool(draft and draft.repealed)
        self.is_default = bool(draft and draft.declared.is_default)
        self.type = UNKNOWN
        self.parameters: list[Parameter] = []
        self.actor: t.Local | None = None  # Who acts, or for an attribute, who looks.
        self.result: t.Local | None = None
        self.start: t.Term | None = None
        self.steps: list[Step] = []
        self.clauses: list[Clause] = []

    def __repr__(self) -> str:
        return f"<{self.form} {self.name}>"

    @property
    def locals(self) -> list[t.Local]:
        return [parameter.local for parameter in self.parameters]

    def clauses_of(self, *words: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.word in words]

    @property
    def stage(self) -> str:
        """For a phase: `setup`, `turn` or `ending`."""
        assert self.draft
        return self.draft.declared.within[0].text

    @cached_property
    def is_taught(self) -> bool:
        """Whether bots have been told what to make of this move."""
        return bool(self.clauses_of("consider", "prefer")) and not self.repealed

    @cached_property
    def context(self) -> list[t.Local]:
        """For an answer: the names of the asking rule that its guards and preferences use."""
        used = t.free_locals([self.clauses, [parameter.default for parameter in self.parameters]])
        return [local for local in used if local not in self.locals and local is not self.actor]

    @cached_property
    def parts(self) -> list[object]:
        return parts_of([self.start, [step.body for step in self.steps]])

    @cached_property
    def usage(self) -> str:
        """How it is typed as a move: `move FROM TO [COUNT]`."""
        words = [
            f"[{each.name.upper()}]" if default else each.name.upper() for each, default in self.parameters
        ]
        return " ".join([self.name, *words])


def parts_of(node: object) -> list[object]:
    """Every node within it, with those of the answers that it asks for."""
    parts = list(t.walk(node))
    asked = [answer for part in parts if isinstance(part, t.Ask) for answer in part.answers]
    return parts + [part for answer in asked for part in answer.parts]


class Attribute(Rule):
    """Something stored. Its steps adjust every write; its `seen if` clauses are its audience."""

    def __init__(self, holder: str, word: str, draft: Draft | None = None) -> None:
        super().__init__(draft.form if draft else "attribute", draft.name if draft else word, draft)
        self.holder = holder
        self.word = word
        # The same in every rule set, and safe as a Python name whatever the author's script.
        self.slot = "__".join(_ascii(name) for name in (holder, word)) if draft else word
        self.lifetime = "campaign"
        self.sign = draft.declared.sign if draft else ""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        # Those that every thing has are known by identity, also in cached rules.
        return super().__reduce_ex__(protocol) if self.draft else (_the_universal, (self.word,))

    @cached_property
    def is_secret(self) -> bool:
        return self.form == "deck" or bool(self.clauses_of("seen if"))

    @property
    def may_be_none(self) -> bool:
        return self.type.is_thing or (isinstance(self.start, t.Constant) and self.start.value is None)


def _ascii(name: str) -> str:
    return name if name.isascii() else "u_" + name.encode().hex()


def _universal(word: str, type: Type) -> Attribute:
    attribute = Attribute("thing", word)
    attribute.type = type
    return attribute


def _the_universal(word: str) -> Attribute:
    return UNIVERSAL[word]


# What every thing has.
UNIVERSAL = {
    word: _universal(word, type)
    for word, type in (("id", TEXT), ("index", NUMBER), ("name", TEXT), ("aliases", TEXT.listed))
}


class TooManyProblems(Exception):
    """The rules have such problems that it is no use to look for more."""


class Rulebook:
    def __init__(self, amended: AmendedRules) -> None:
        self.amended = amended
        self.things: dict[str, dict[str, str | None]] = {}  # By kind and id: the packet that brought it.
        self.facts: dict[tuple[str, str], dict[t.Named, object]] = {}  # By holder and attribute.
        self.copied_from: dict[str, str] = {}  # For `card for each territory`: card to territory.
        self.attributes: dict[str, dict[str, Attribute]] = {GAME: {}}
        self.rules: dict[str, Rule] = {}  # Values, events, actions and invariants.
        self.answers: list[Rule] = []
        self.phases: list[Rule] = []
        self.openings: dict[str, Rule] = {}
        self.roles: dict[str, Rule | str] = {}
        self.problems: list[Problem] = list(amended.problems)

    def report(self, failure: InputError) -> None:
        self.problems += failure.problems
        if len(self.problems) >= limits.PROBLEMS:
            raise TooManyProblems

    def attribute(self, holder: str, word: str) -> Attribute | None:
        return self.attributes.get(holder, {}).get(word) or (UNIVERSAL.get(word) if holder != GAME else None)

    def attribute_words(self, holder: str) -> list[str]:
        return [*self.attributes.get(holder, {}), *(UNIVERSAL if holder != GAME else ())]

    def every_attribute(self) -> Iterator[Attribute]:
        for held in self.attributes.values():
            yield from held.values()

    def facts_needed(self, packet: str) -> list[t.Local]:
        """The facts of its event that an open packet's `on opening` uses."""
        opening = self.openings.get(packet)
        return [local for local in opening.locals if local in opening.parts] if opening else []

    def of_form(self, form: str) -> list[Rule]:
        return [rule for rule in self.rules.values() if rule.form == form and not rule.repealed]

    def every_rule(self) -> list[Rule]:
        return [
            *self.every_attribute(),
            *self.rules.values(),
            *self.phases,
            *self.openings.values(),
            *self.answers,
        ]
