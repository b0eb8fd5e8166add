"""A move, and a question that waits for one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ...dsl import terms as t
from ...dsl.support.errors import RuleError
from .events import Said
from .linked_rules import Arguments, LinkedRules, Reply, Verb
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

    __slots__ = ("answers", "default", "is_secret", "player", "prompt")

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
                "asks_nobody",
                "This question is put to none.",
                at=ask.span,
                advice="Test the player with `!= none` first.",
            )
        self.player = player
        self.prompt = prompt
        self.is_secret = ask.is_secret
        self.answers: list[tuple[Verb, Arguments]] = []
        self.default: Move | None = None
        for rule, context in zip(ask.answers, contexts, strict=True):
            verb = machine.verbs[rule]
            self.answers.append((verb, context))
            if rule.is_default and (arguments := verb.check(False, player, *context)) is not None:
                self.default = Move(rule.name, arguments, player)
        if self.default is None and next(self.moves(), None) is None:
            advice = "Ask only when some answer is allowed, or add a `default answer` that always is."
            template = "{player} is asked a question that has no possible answer."
            raise RuleError("no_possible_answer", template, player=player.name, at=ask.span, advice=advice)

    @property
    def verbs(self) -> list[str]:
        return [verb.rule.name for verb, _ in self.answers]

    def moves(self) -> Iterator[Move]:
        for verb, context in self.answers:
            for arguments in () if verb.rule.repealed else verb.list(self.player, *context):
                yield Move(verb.rule.name, arguments, self.player)

    def unattended_reply(self) -> Reply:
        """For a player with no seat, who has nobody to answer for them."""
        answer = self.default or next(self.moves())
        return self.verbs.index(answer.verb), answer.arguments


class Poll:
    """Questions that several players are asked at once. No answer has any effect until it is closed."""

    def __init__(self, ask: t.Ask, questions: Sequence[Question]) -> None:
        self._ask = ask
        self.players = [question.player for question in questions]
        self._replies: dict[Thing, Reply | None] = {question.player: None for question in questions}
        self.waiting = list({question.player: question for question in questions}.values())

    def take(self, player: Thing, reply: Reply) -> None:
        self._replies[player] = reply
        self.waiting = [question for question in self.waiting if question.player is not player]
        if self._ask.until_one_speaks and not self._ask.answers[reply[0]].is_default:
            self._replies = {player: reply}
            self.waiting = []

    @property
    def replies(self) -> list[tuple[Thing, Reply]]:
        """Those that count, in the order in which the players were listed."""
        return [(player, reply) for player, reply in self._replies.items() if reply]
