"""Puts checked statements into words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.support.errors import Span
from ...dsl.support.messages import Sentence, joined
from ...dsl.types import FLAG, NUMBER
from .phrases import TRAILING, WHOLE, Phrases
from .step_scope import is_let
from .wording import Template, authored, one_of

_CHANGES = {
    **dict.fromkeys(("+", "join", "append"), Template("add {amount} to {target}")),
    "-": Template("take {amount} from {target}"),
    **dict.fromkeys(("without", "without_all"), Template("take {amount} out of {target}")),
    "max": Template("{target} is at least {amount}"),
    "min": Template("{target} is at most {amount}"),
}
_CHANGES_OF_A_FIGURE = _CHANGES | {
    "+": Template("add {amount}"),
    "max": Template("at least {amount}"),
    "min": Template("at most {amount}"),
}


class Line(NamedTuple):
    text: str
    depth: int = 0


class Statements(Phrases):
    """Words for the statements of one rule."""

    def block(self, block: t.Block) -> list[Line]:
        """A line for each statement, but none for a `say` among others."""
        worded = [statement for statement in block if not isinstance(statement, t.Say)] or block
        return [line for statement in worded for line in self._lines(statement)]

    def _lines(self, statement: t.Statement) -> Iterator[Line]:
        match statement:
            case t.If(condition, then, otherwise):
                yield from self._under(Sentence("if {test}", test=self.say(condition)), then)
                yield from self._under(Sentence("otherwise"), otherwise) if otherwise else ()
            case t.For(loop, body):
                yield from self._under(Sentence("for {each}", each=self.each(loop)), body)
            case t.While(condition, body):
                yield from self._under(Sentence("while {test}", test=self.say(condition)), body)
            case t.Bind(local, value, span) if not is_let(statement) and self._is_holder(local, span):
                self.stand_ins[local] = value
            case _:
                if words := self._simple(statement):
                    yield Line(words)

    def _simple(self, statement: t.Statement) -> str:
        say = self.say
        match statement:
            case t.Bind(local, value) if is_let(statement):
                return Sentence("let {name} be {value}", name=say(local), value=self.whether(value))
            case t.Bind(local, value):
                return self._change(local, value)
            case t.Write():
                return self._write(statement)
            case t.Run(rule, arguments, actor) if actor:
                move = self.call(rule.name, arguments)
                return Sentence("{player} makes the move {move}", player=say(actor), move=move)
            case t.Run(rule, arguments):
                return Sentence("set off {event}", event=self.call(rule.name, arguments))
            case t.Do(t.Apply("end_game", (t.Constant(None),))):
                return Sentence("the game ends in a draw")
            case t.Do(t.Apply("create") as creation):
                return Sentence("create {thing}", thing=say(creation))
            case t.Do(value):
                return say(value)
            case t.Say(text, _, t.Apply("list", (hearer,))) | t.Say(text, _, hearer) if hearer:
                return Sentence("tell only {players} {text}", players=say(hearer, TRAILING), text=say(text))
            case t.Say(text):
                return Sentence("tell the table {text}", text=say(text))
            case t.Stop():
                return Sentence("skip the rest of this rule")
            case t.Ask():
                return self._ask(statement)
            case _:
                return ""

    def _write(self, write: t.Write) -> str:
        match write:
            case t.Write(duration=t.Duration(t.Constant(1))):
                return Sentence("{change}, for 1 round", change=self._write(write._replace(duration=None)))
            case t.Write(duration=t.Duration(rounds)):
                change = self._write(write._replace(duration=None))
                return Sentence(
                    "{change}, for {rounds} rounds", change=change, rounds=self.say(rounds, WHOLE)
                )
            case t.Write(holder, attribute, t.Constant(flag)) if holder and attribute.type == FLAG:
                thing, name = self.say(holder), authored(attribute.word)
                if flag:
                    return Sentence("{thing} gets the {name} mark", thing=thing, name=name)
                return Sentence("{thing} loses the {name} mark", thing=thing, name=name)
            case _:
                return self._change(t.Read(write.holder, write.attribute), write.value)

    def _ask(self, ask: t.Ask) -> str:
        who = Sentence("{each} at once", each=self.each(ask.each)) if ask.each else self.say(ask.player)
        moves = one_of([f"`{answer.usage}`" for answer in ask.answers])
        asked = joined([who, self.say(ask.prompt) if ask.prompt else ""])
        if ask.until_one_speaks:
            return Sentence("ask {asked} for {moves}, until one speaks", asked=asked, moves=moves)
        if ask.is_secret:
            return Sentence("ask {asked} for {moves}, in secret", asked=asked, moves=moves)
        return Sentence("ask {asked} for {moves}", asked=asked, moves=moves)

    def _is_holder(self, local: t.Local, span: Span) -> bool:
        """Whether this is the checker's own name for the holder of a write on the same line."""
        return any(
            isinstance(part, t.Write) and part.holder is local and part.span is span
            for part in self.rule.parts
        )

    def _under(self, heading: str, block: t.Block) -> list[Line]:
        lines = self.block(block)
        if len(lines) == 1:
            return [Line(Sentence("{first}, {second}", first=heading, second=lines[0].text))]
        return [Line(joined([heading, ":"], "")), *(Line(text, depth + 1) for text, depth in lines)]

    def _change(self, target: t.Local | t.Read, value: t.Term) -> str:
        named = self.say(target)
        if isinstance(target, t.Read) and target.holder and target.type == FLAG:
            thing, name = self.say(target.holder), authored(target.attribute.word)
            named = Sentence("{thing}'s {name} mark", thing=thing, name=name)
        changes = _CHANGES_OF_A_FIGURE if target is self.rule.result and target.type == NUMBER else _CHANGES
        match value:
            case t.Apply(function, (old, amount)) if old == target and function in changes:
                return changes[function](target=named, amount=self.say(amount))
            case _:
                return Sentence("{target} becomes {value}", target=named, value=self.whether(value))
