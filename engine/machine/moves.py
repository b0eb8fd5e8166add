"""A move, and a question that waits for one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from ...dsl import terms as t
from ...dsl.errors import RuleError
from ...dsl.messages import Message
from .events import Said
from .linked_rules import Arguments, LinkedRules, Verb
from .things import Thing

# A move's fields. Bots make many moves that nobody reads, and a plain tuple costs a fraction of a named one.
BareMove: TypeAlias = tuple[str, Arguments, Thing | None]


class Move(NamedTuple):
    """An action or an answer. With no `player`, it is by whoever must move."""

    verb: str
    arguments: Arguments = ()
    player: Thing | None = None


class Question:
    """What an `ask` waits for: one of `answers`, each with the context that its guards need."""

    __slots__ = ("answers", "default", "player", "prompt")

    def __init__(
        self,
        machine: LinkedRules,
        ask: t.Ask,
        player: Thing | None,
        contexts: tuple[Arguments, ...],
        prompt: Said | None,
    ) -> None:
        if player is None:
            raise RuleError(
                Message("asks_nobody", "This question is put to none."),
                ask.span,
                "Test the player with `!= none` first.",
            )
        self.player = player
        self.prompt = prompt
        self.answers: list[tuple[Verb, Arguments]] = []
        self.default: Move | None = None
        for rule, context in zip(ask.answers, contexts, strict=True):
            verb = machine.verbs[rule]
            self.answers.append((verb, context))
            if rule.is_default and (arguments := verb.check(False, player, *context)) is not None:
                self.default = Move(rule.name, arguments, player)
        if self.default is None and next(self.moves(), None) is None:
            advice = "Ask only when some answer is allowed, or add a `default answer` that always is."
            raise RuleError(
                Message(
                    "no_possible_answer",
                    "{player} is asked a question that has no possible answer.",
                    player=player.name,
                ),
                ask.span,
                advice,
            )

    def words(self, viewer: object = None) -> str:
        """The prompt as a viewer reads it, if there is one."""
        return self.prompt.for_viewer(viewer) if self.prompt else ""

    @property
    def verbs(self) -> list[str]:
        return [verb.rule.name for verb, _ in self.answers]

    def moves(self) -> Iterator[Move]:
        for verb, context in self.answers:
            for arguments in () if verb.rule.repealed else verb.list(self.player, *context):
                yield Move(verb.rule.name, arguments, self.player)
