"""What must be known about a game on a real board, worked out from the rules in force."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ...dsl import terms as t
from ...dsl.amendments import PRELUDE
from ...dsl.support.graphs import reachable
from ...dsl.terms import Attribute, Rule
from ..compiler.program import Program

_EVENTS_OF_PLAY = ("setup_end", "round_start", "turn_start", "turn_end", "round_end", "victory_check")


class RealBoardFacts:
    """The set-up's choices and the ending are played as usual. What happened in between is asked for."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._book = program.book

    def matters(self, attribute: Attribute) -> bool:
        """Whether it outlasts the game, or the game's ending looks at it."""
        return attribute.lifetime == "campaign" or attribute in self._read_by_the_ending

    def is_played(self, phase: Rule) -> bool:
        """Whether a phase of the set-up is one of choices that matter, and not about the board."""
        written = _written(self._reach(self._with_actions([phase])))
        board = self._book.roles.get("owner"), self._book.roles.get("strength")
        return any(map(self.matters, written)) and not any(each in written for each in board)

    @cached_property
    def asked_for(self) -> list[Attribute]:
        """The attributes that matter and that play can change. Those of sealed packets are left out."""
        written, opened = _written(self._parts_of_play), self._book.amended.opened
        return [
            attribute
            for attribute in self._book.every_attribute()
            if attribute in written and self.matters(attribute) and attribute.origin in (None, *opened)
            if attribute.span and Path(attribute.span.source.name) != PRELUDE
        ]

    def is_only_spent(self, attribute: Attribute) -> bool:
        """Whether play only ever takes something away from it."""
        writes = (each for each in self._parts_of_play if isinstance(each, t.Write))
        return all(
            isinstance(write.value, t.Apply) and write.value.function == "-"
            for write in writes
            if write.attribute is attribute
        )

    def opens_in_play(self, packet: str) -> bool:
        """If not, only the start or the end of a game can open it."""
        return any(isinstance(part, t.Trigger) and part.packet == packet for part in self._parts_of_play)

    def changes_nothing(self, action: Rule) -> bool:
        parts = self._reach([action])
        return not _written(parts) and not any(isinstance(part, t.Ask | t.Trigger) for part in parts)

    @cached_property
    def _parts_of_play(self) -> list[object]:
        phases = [
            phase
            for phase in self._book.phases
            if phase.stage == "turn" or (phase.stage == "setup" and not self.is_played(phase))
        ]
        return self._reach(
            [*self._with_actions(phases), *(self._book.rules[name] for name in _EVENTS_OF_PLAY)]
        )

    @cached_property
    def _read_by_the_ending(self) -> set[Attribute]:
        book = self._book
        phases = [phase for phase in book.phases if phase.stage == "ending"]
        events = book.rules["game_end"], book.rules["epilogue"]
        parts = self._reach([*self._with_actions(phases), *events])
        return {part.attribute for part in parts if isinstance(part, t.Read)}

    def _with_actions(self, phases: list[Rule]) -> list[Rule]:
        phases = [phase for phase in phases if not phase.repealed]
        return [
            *phases,
            *(action for phase in phases for action in self._program.actions_by_phase[phase.name]),
        ]

    def _reach(self, rules: Iterable[Rule]) -> list[object]:
        """Every part of these rules and of all that they use, except the standings, which are given."""
        standings = self._book.rules["standings"]

        def parts(rule: Rule) -> list[object]:
            return [*rule.parts, *t.walk(rule.clauses_of("until"))]

        def used_by(rule: Rule) -> set[Rule]:
            return {part.rule for part in parts(rule) if isinstance(part, t.Run | t.Compute)} - {standings}

        return [part for rule in reachable(rules, used_by) for part in parts(rule)]


def _written(parts: Iterable[object]) -> set[Attribute]:
    written: set[Attribute] = set()
    for part in parts:
        match part:
            case t.Write(attribute=attribute) | t.Apply("draw" | "draw_top", (t.Read(attribute=attribute),)):
                written.add(attribute)
            case _:
                pass
    return written
