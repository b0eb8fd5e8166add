"""Puts checked expressions and statements into English. A rule's own names are in capitals, as in help."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.errors import Span
from ...dsl.terms import Attribute, Rule
from ...dsl.text import listing
from ...dsl.types import FLAG, NUMBER, TEXT
from ...engine.game.record import written
from .known_rules import KnownRules
from .step_scope import is_let

# How tightly a phrase holds together, so that it is bracketed only where it could be misread.
_CHOICE, _OR, _AND, _TEST, _TRAILING, _SUM, _PRODUCT, _WHOLE = range(8)

_OPERATIONS = {
    "if": (_CHOICE, "{1} if {0}, or else {2}"),
    "or": (_OR, "{} or {}"),
    "and": (_AND, "{} and {}"),
    **dict.fromkeys(("==", "is"), (_TEST, "{} is {}")),
    **dict.fromkeys(("!=", "is not"), (_TEST, "{} is not {}")),
    "<": (_TEST, "{} is less than {}"),
    "<=": (_TEST, "{} is at most {}"),
    ">": (_TEST, "{} is more than {}"),
    ">=": (_TEST, "{} is at least {}"),
    "in": (_TEST, "{} is one of {}"),
    "not in": (_TEST, "{} is not one of {}"),
    "any": (_TEST, "any of {} is true"),
    "all": (_TEST, "all of {} are true"),
    "..": (_TRAILING, "{} to {}"),
    **dict.fromkeys(("+", "join", "append"), (_SUM, "{} + {}")),
    **dict.fromkeys(("without", "without_all"), (_SUM, "{} without {}")),
    "-": (_SUM, "{} - {}"),
    "*": (_PRODUCT, "{} × {}"),
    "/": (_PRODUCT, "{} ÷ {}"),
    "%": (_PRODUCT, "{} modulo {}"),
    "negative": (_WHOLE, "-{}"),
    "item": (_WHOLE, "item {1} of {0}"),
    "count": (_WHOLE, "the number of {}"),
    "sum": (_WHOLE, "the sum of {}"),
    "least": (_WHOLE, "the lowest of {}"),
    "most": (_WHOLE, "the highest of {}"),
    "min": (_TRAILING, "the lower of {} and {}"),
    "max": (_TRAILING, "the higher of {} and {}"),
    "first": (_WHOLE, "the first of {}"),
    "last": (_WHOLE, "the last of {}"),
    "distinct": (_TRAILING, "{} without repeats"),
    "reversed": (_TRAILING, "{} backwards"),
    "highest_first": (_TRAILING, "{} from high to low"),
    "reachable": (_TRAILING, "all that {} can reach through {}"),
    "distance": (_TRAILING, "the distance from {} to {}"),
    "roll": (_WHOLE, "a roll of {}"),
    "roll_one": (_TRAILING, "a roll of a die with {} sides"),
    "pick": (_WHOLE, "a random one of {}"),
    "draw": (_WHOLE, "a draw from {}"),
    "open_packet": (_WHOLE, "the packet {} opens"),
    "end_phase": (_WHOLE, "the phase ends"),
    "end_turn": (_WHOLE, "the turn ends"),
    "end_game": (_CHOICE, "the game ends, and the winner is {}"),
}
_ONE = t.Constant(1, NUMBER)
_CHANGES = {
    "+": "add {1} to {0}",
    "-": "take {1} from {0}",
    **dict.fromkeys(("join", "append"), "add {1} to {0}"),
    **dict.fromkeys(("without", "without_all"), "take {1} out of {0}"),
    "max": "{0} is at least {1}",
    "min": "{0} is at most {1}",
}


class Prose:
    """Words for one rule."""

    def __init__(self, edition: KnownRules, rule: Rule) -> None:
        self.edition = edition
        self.rule = rule
        self._stand_ins: dict[t.Local, t.Term] = {}

    def say(self, term: t.Term, within: int = _CHOICE) -> str:
        tightness, words = self._phrase(term)
        return words if tightness >= within else f"({words})"

    def setting(self, attribute: Attribute) -> str | None:
        """A setting's figure, if it is a plain one."""
        if attribute.form != "setting":
            return None
        if attribute.word in self.edition.options:
            return written(self.edition.options[attribute.word])
        return written(attribute.start.value) if isinstance(attribute.start, t.Constant) else None

    def _phrase(self, term: t.Term) -> tuple[int, str]:
        match term:
            case t.Local() if term in self._stand_ins:
                return self._phrase(self._stand_ins[term])
            case t.Local() if isinstance(self.rule, Attribute) and term in self.rule.locals:
                return _WHOLE, f"that {self.rule.holder}"
            case t.Local():
                return _WHOLE, "the result" if term is self.rule.result else term.name.upper()
            case t.Constant(value):
                return _WHOLE, written(value)
            case t.Named(kind, id):
                return _WHOLE, id if kind in ("phase", "packet") else self.edition.name_of(term)
            case t.Every(with_absent=True):
                return _TRAILING, "all who have ever played"
            case t.Every(kind):
                return _WHOLE, f"all {plural(kind)}"
            case t.Read(None, attribute) if attribute.word in ("current", "winner", "phase", "round"):
                return (
                    _WHOLE,
                    "the current player" if attribute.word == "current" else f"the {attribute.word}",
                )
            case t.Read(None, deck) if deck.form == "deck":
                return _WHOLE, f"the {deck.word} deck"
            case t.Read(None, attribute):
                figure = self.setting(attribute)
                return _WHOLE, f"{attribute.word} ({figure})" if figure else attribute.word
            case t.Read(holder, attribute):
                assert holder
                if attribute.type == FLAG:
                    return _TEST, f"{self.say(holder, _WHOLE)} has the {attribute.word} mark"
                return _WHOLE, self._whose(holder, attribute.word)
            case t.Compute(rule, arguments):
                return _WHOLE, self._call(rule.name, arguments)
            case t.Can(rule, arguments, actor):
                return _TEST, f"{self.say(actor)} can {self._call(rule.name, arguments)}"
            case t.Phrase(parts):
                words = (
                    str(part.value) if isinstance(part, t.Constant) else self.say(part) for part in parts
                )
                return _WHOLE, f'"{"".join(words)}"'
            case t.Gather(item, loops, order):
                each = " and ".join(map(self._loop, loops))
                keys = f", sorted by {', then '.join(map(self.say, order))}" if order else ""
                is_plain = len(loops) == 1 and item is loops[0].local
                return _CHOICE, f"{each if is_plain else f'{self.say(item, _TEST)} for {each}'}{keys}"
            case t.Apply():
                return self._operation(term)

    def _operation(self, term: t.Apply) -> tuple[int, str]:
        function, arguments, _ = term
        match function, arguments:
            case "list", _:
                return _WHOLE, f"[{', '.join(map(self.say, arguments))}]" if arguments else "empty"
            case "not", (t.Read(holder, attribute),) if holder:
                return _TEST, f"{self.say(holder, _WHOLE)} has no {attribute.word} mark"
            case "not", (inner,):
                return _TEST, f"not {self.say(inner, _WHOLE)}"
            case "in", (item, t.Apply("..") as numbers):
                return _TEST, f"{self.say(item, _TRAILING)} is from {self.say(numbers)}"
            case "in", (item, t.Apply("subsets") as subsets):
                return _TEST, f"{self.say(item, _TRAILING)} is {self.say(subsets)}"
            case "subsets", (items, sizes):
                is_one = isinstance(sizes, t.Apply) and sizes.function == "list" and len(sizes.arguments) == 1
                size = sizes.arguments[0] if isinstance(sizes, t.Apply) and is_one else sizes
                return _TRAILING, f"any {self.say(size, _TRAILING)} of {self.say(items, _TRAILING)}"
            case "create", (_, *name):
                called = "".join(f" called {self.say(each, _WHOLE)}" for each in name)
                return _TRAILING, f"a new {term.type.name.replace('_', ' ')}{called}"
            case "in", (item, t.Every("player", False)):
                return _TEST, f"{self.say(item, _TRAILING)} has a seat"
            case "count", (t.Read(None, deck),) if deck.form == "deck":
                return _WHOLE, f"the size of {self.say(arguments[0])}"
            case "count", (t.Every(kind, False),):
                return _WHOLE, f"the number of {plural(kind)}"
            case "count", (text,) if text.type == TEXT:
                return _WHOLE, f"the length of {self.say(text, _WHOLE)}"
            case "count", (t.Gather(_, (loop,)),):
                return _TRAILING, f"the number of {self._loop(loop, counted=True)}"
            case "sum" | "first" | "last" | "least" | "most" | "pick", (t.Gather() as gather,):
                return _TRAILING, _OPERATIONS[function][1].format(self.say(gather))
            case "all" | "any", (t.Gather(item, loops),):
                which = " and ".join(map(self._loop, loops))
                which = which if function == "all" else which.replace("each", "some", 1)
                return _CHOICE, f"for {which}, {self.say(item)}"
            case _ if function not in _OPERATIONS:
                return _WHOLE, self._call(function, arguments)
            case _:
                tightness, pattern = _OPERATIONS[function]
                # A chain such as `a - b - c` leans left, and `and` and `or` need no brackets at all.
                left = tightness + (tightness in (_CHOICE, _TEST, _TRAILING))
                right = tightness + (tightness not in (_CHOICE, _OR, _AND, _WHOLE))
                words = [self.say(each, right if index else left) for index, each in enumerate(arguments)]
                return tightness, pattern.format(*words)

    def _whose(self, holder: t.Term, word: str) -> str:
        if isinstance(self._stand_ins.get(holder) if isinstance(holder, t.Local) else holder, t.Apply):
            return f"the {word} of {self.say(holder, _WHOLE)}"
        return f"{self.say(holder, _WHOLE)}'s {word}"

    def whether(self, term: t.Term) -> str:
        is_test = term.type == FLAG and not isinstance(term, t.Constant)
        return f"whether {self.say(term)}" if is_test else self.say(term)

    def _call(self, name: str, arguments: tuple[t.Term, ...]) -> str:
        return f"{name}({', '.join(map(self.say, arguments))})" if arguments else name

    def _loop(self, loop: t.Loop, counted: bool = False) -> str:
        local, source, condition = loop
        if isinstance(source, t.Every) and not source.with_absent:
            which = f"{plural(source.kind) if counted else f'each {source.kind}'} {local.name.upper()}"
        else:
            word = "from" if isinstance(source, t.Apply) and source.function == ".." else "in"
            which = f"{'' if counted else 'each '}{local.name.upper()} {word} {self.say(source, _TRAILING)}"
        return f"{which} where {self.say(condition, _OR)}" if condition else which

    def block(self, block: t.Block) -> list[str]:
        """A line for each statement, indented as they are nested, but none for a `say` among others."""
        worded = [statement for statement in block if not isinstance(statement, t.Say)] or block
        return [line for statement in worded for line in self._statement(statement)]

    def _statement(self, statement: t.Statement) -> Iterator[str]:
        match statement:
            case t.Bind(local, value) if is_let(statement):
                yield f"let {self.say(local)} be {self.whether(value)}"
            case t.Bind(local, value, span) if self._is_holder(local, span):
                self._stand_ins[local] = value
            case t.Bind(local, value):
                yield self._change(local, value)
            case t.Write(duration=t.Duration(rounds)):
                (change,) = self._statement(statement._replace(duration=None))
                yield f"{change}, for {self.say(rounds, _WHOLE)} round{'' if rounds == _ONE else 's'}"
            case t.Write(holder, attribute, t.Constant(flag)) if holder and attribute.type == FLAG:
                yield f"{self.say(holder)} {'gets' if flag else 'loses'} the {attribute.word} mark"
            case t.Write(holder, attribute, value):
                yield self._change(t.Read(holder, attribute), value)
            case t.Run(rule, arguments, actor):
                call = self._call(rule.name, arguments)
                yield f"{self.say(actor)} makes the move {call}" if actor else f"set off {call}"
            case t.Do(t.Apply("end_game", (t.Constant(None),))):
                yield "the game ends in a draw"
            case t.Do(t.Apply("create") as creation):
                yield f"create {self.say(creation)}"
            case t.Do(value):
                yield self.say(value)
            case t.Say(text, _, t.Apply("list", (hearer,))) | t.Say(text, _, hearer) if hearer:
                yield f"tell only {self.say(hearer, _TRAILING)} {self.say(text)}"
            case t.Say(text):
                yield f"tell the table {self.say(text)}"
            case t.Stop():
                yield "skip the rest of this rule"
            case t.If(condition, then, otherwise):
                yield from self._under(f"if {self.say(condition)}", then)
                yield from self._under("otherwise", otherwise) if otherwise else ()
            case t.For(loop, body):
                yield from self._under(f"for {self._loop(loop)}", body)
            case t.While(condition, body):
                yield from self._under(f"while {self.say(condition)}", body)
            case t.Ask(player, prompt, answers, _, each, until_one_speaks):
                moves = listing([f"`{answer.usage}`" for answer in answers], "or")
                asked = f"{self._loop(each)} at once" if each else self.say(player)
                manner = ", until one speaks" if until_one_speaks else ", in secret" if each else ""
                yield f"ask {asked}{f' {self.say(prompt)}' if prompt else ''} for {moves}{manner}"
            case t.Trigger():
                pass

    def _is_holder(self, local: t.Local, span: Span) -> bool:
        """Whether this is the checker's own name for the holder of a write on the same line."""
        return any(
            isinstance(part, t.Write) and part.holder is local and part.span is span
            for part in self.rule.parts
        )

    def _under(self, heading: str, block: t.Block) -> list[str]:
        lines = self.block(block)
        return (
            [f"{heading}, {lines[0]}"]
            if len(lines) == 1
            else [f"{heading}:", *(f"  {each}" for each in lines)]
        )

    def _change(self, target: t.Local | t.Read, value: t.Term) -> str:
        named = self.say(target)
        if isinstance(target, t.Read) and target.holder and target.type == FLAG:
            named = f"{self.say(target.holder)}'s {target.attribute.word} mark"
        match value:
            case t.Apply(function, (old, amount)) if old == target and function in _CHANGES:
                words = _CHANGES[function].format(named, self.say(amount))
                if target is self.rule.result and target.type == NUMBER:
                    return words.removesuffix(" to the result").removeprefix("the result is ")
                return words
            case _:
                return f"{named} becomes {self.whether(value)}"


def plural(kind: str) -> str:
    kind = kind.replace("_", " ")
    if kind.endswith("y") and kind[-2:-1] not in "aeiou":
        return kind[:-1] + "ies"
    return kind + ("es" if kind.endswith(("s", "x", "ch", "sh")) else "s")
