"""The checked rules: what the checker makes, and all that the engine is told about a game."""

from collections.abc import Iterator
from functools import cached_property

from . import terms as t
from .amendments import AmendedRules
from .support import limits
from .support.errors import InputError, Problem
from .terms import UNIVERSAL, Attribute, Rule

LIFETIMES = ("turn", "round", "game", "campaign")
OVER = "over"
# What only the engine sets, and how a rule gets it changed.
KEPT_BY_THE_ENGINE = {
    "phase": "End it with `end_phase()`.",
    "current": "End the turn with `end_turn()`; `waiting` says who comes next.",
    "winner": "Write `end_game(PLAYER)`.",
    "under_way": "",
    "packet.opened": "A packet says when it `opens`.",
    "packet.opened_in": "",
    "player.seat": "Amend `turn_order` to change who goes first.",
    "id": "",
    "index": "",
}
GAME = "game"  # The holder of attributes that belong to no thing.
NEIGHBOURS = "neighbours"  # The attribute that `borders` fills.

Facts = dict[tuple[str, str], dict[t.Named, object]]  # By holder and attribute.


class TooManyProblems(Exception):
    """The rules have such problems that it is no use to look for more."""


class Rulebook:
    def __init__(self, amended: AmendedRules) -> None:
        self.amended = amended
        self.things: dict[str, dict[str, str | None]] = {}  # By kind and id: the packet that brought it.
        self.facts: Facts = {}
        self.copied_from: dict[str, str] = {}  # For `card for each territory`: card to territory.
        self.attributes: dict[str, dict[str, Attribute]] = {GAME: {}}
        self.rules: dict[str, Rule] = {}  # Values, events, actions and invariants.
        self.answers: list[Rule] = []
        self.phases: list[Rule] = []
        self.openings: dict[str, Rule] = {}
        self.guide: list[t.GuideLine] = []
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

    @cached_property
    def guided_files(self) -> set[str]:
        return {line.step.span.source.name for line in self.guide if line.step.body}

    @cached_property
    def described(self) -> set[str]:
        """The names of the rules and steps that the guide is about."""
        return {".".join(path.words) for line in self.guide for path in line.step.about}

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
