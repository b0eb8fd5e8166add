"""Puts checked expressions and statements into words. A rule's own names are in capitals, as in help."""

from collections.abc import Iterator, Sequence

from ...dsl import terms as t
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.support.text import listing
from ...dsl.terms import Attribute, Rule
from ...dsl.types import FLAG, NUMBER, TEXT
from .document import ITEM, Block, Template, authored, in_turn, noun, plural
from .known_rules import KnownRules

# How tightly a phrase holds together, so that it is bracketed only where it could be misread.
CHOICE, OR, AND, TEST, TRAILING, SUM, PRODUCT, WHOLE = range(8)

# Their arguments are a, b and c.
_OPERATIONS = {
    "if": (CHOICE, Template("{b} if {a}, or else {c}")),
    "or": (OR, Template("{a} or {b}")),
    "and": (AND, Template("{a} and {b}")),
    **dict.fromkeys(("==", "is"), (TEST, Template("{a} is {b}"))),
    **dict.fromkeys(("!=", "is not"), (TEST, Template("{a} is not {b}"))),
    "<": (TEST, Template("{a} is less than {b}")),
    "<=": (TEST, Template("{a} is at most {b}")),
    ">": (TEST, Template("{a} is more than {b}")),
    ">=": (TEST, Template("{a} is at least {b}")),
    "in": (TEST, Template("{a} is one of {b}")),
    "not in": (TEST, Template("{a} is not one of {b}")),
    "any": (TEST, Template("any of {a} is true")),
    "all": (TEST, Template("all of {a} are true")),
    "..": (TRAILING, Template("{a} to {b}")),
    **dict.fromkeys(("+", "join", "append"), (SUM, Template("{a} + {b}"))),
    **dict.fromkeys(("without", "without_all"), (SUM, Template("{a} without {b}"))),
    "-": (SUM, Template("{a} - {b}")),
    "*": (PRODUCT, Template("{a} × {b}")),
    "/": (PRODUCT, Template("{a} ÷ {b}")),
    "%": (PRODUCT, Template("{a} modulo {b}")),
    "negative": (WHOLE, Template("-{a}")),
    "item": (WHOLE, Template("item {b} of {a}")),
    "count": (WHOLE, Template("the number of {a}")),
    "sum": (WHOLE, Template("the sum of {a}")),
    "least": (WHOLE, Template("the lowest of {a}")),
    "most": (WHOLE, Template("the highest of {a}")),
    "min": (TRAILING, Template("the lower of {a} and {b}")),
    "max": (TRAILING, Template("the higher of {a} and {b}")),
    "first": (WHOLE, Template("the first of {a}")),
    "last": (WHOLE, Template("the last of {a}")),
    "distinct": (TRAILING, Template("{a} without repeats")),
    "reversed": (TRAILING, Template("{a} backwards")),
    "highest_first": (TRAILING, Template("{a} from high to low")),
    "reachable": (TRAILING, Template("all that {a} can reach through {b}")),
    "distance": (TRAILING, Template("the distance from {a} to {b}")),
    "roll": (WHOLE, Template("a roll of {a}")),
    "roll_one": (TRAILING, Template("a roll of a die with {a} sides")),
    "pick": (WHOLE, Template("a random one of {a}")),
    "draw": (WHOLE, Template("a draw from {a}")),
    "draw_top": (WHOLE, Template("a draw from the top of {a}")),
    "shuffled": (TRAILING, Template("{a} in a random order")),
    "first_few": (TRAILING, Template("the first {b} of {a}")),
    "paths": (TRAILING, Template("any path of {c} steps from {a} through {b}")),
    "entry": (TRAILING, Template("{a} for {b}")),
    "open_packet": (WHOLE, Template("the packet {a} opens")),
    "end_phase": (WHOLE, Template("the phase ends")),
    "end_turn": (WHOLE, Template("the turn ends")),
    "end_game": (CHOICE, Template("the game ends, and the winner is {a}")),
}
_OF_THE_GAME = {
    "current": Sentence("the current player"),
    "winner": Sentence("the winner"),
    "phase": Sentence("the phase"),
    "round": Sentence("the round"),
}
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


class Phrases:
    """Words for the expressions of one rule."""

    def __init__(self, rules: KnownRules, rule: Rule) -> None:
        self.rules = rules
        self.rule = rule
        self.stand_ins: dict[t.Local, t.Term] = {}  # What the checker's own names stand for.

    def say(self, term: t.Term, within: int = CHOICE) -> str:
        tightness, words = self._phrase(term)
        return words if tightness >= within else joined(["(", words, ")"], "")

    def whether(self, term: t.Term) -> str:
        is_test = term.type == FLAG and not isinstance(term, t.Constant)
        return Sentence("whether {test}", test=self.say(term)) if is_test else self.say(term)

    def call(self, name: str, arguments: Sequence[t.Term]) -> str:
        return joined([name, "(", self._list(arguments), ")"], "") if arguments else name

    def each(self, loop: t.Loop) -> str:
        return Sentence("each {things}", things=self._loop(loop))

    def _list(self, terms: Sequence[t.Term]) -> str:
        return with_commas([self.say(term) for term in terms])

    def _phrase(self, term: t.Term) -> tuple[int, str]:
        match term:
            case t.Local() if term in self.stand_ins:
                return self._phrase(self.stand_ins[term])
            case t.Local() if isinstance(self.rule, Attribute) and term in self.rule.locals:
                return WHOLE, Sentence("that {kind}", kind=noun(self.rule.holder))
            case t.Local():
                return WHOLE, Sentence("the result") if term is self.rule.result else term.name.upper()
            case t.Constant(value):
                return WHOLE, self.rules.in_words(value)
            case t.Named(kind, id):
                return WHOLE, id if kind in ("phase", "packet") else self.rules.name_of(term)
            case t.Every(with_absent=True):
                return TRAILING, Sentence("all who have ever played")
            case t.Every(kind):
                return WHOLE, Sentence("all {things}", things=plural(kind))
            case t.Read(holder, attribute):
                return self._read(holder, attribute)
            case t.Compute(rule, arguments):
                return WHOLE, self.call(rule.name, arguments)
            case t.Can(rule, arguments, actor):
                move = self.call(rule.name, arguments)
                return TEST, Sentence("{player} can {move}", player=self.say(actor), move=move)
            case t.Phrase():
                return WHOLE, joined(['"', self.text(term), '"'], "")
            case t.Gather():
                return CHOICE, self._gather(term)
            case t.Apply():
                return self._special(term) or self._operation(term)

    def text(self, phrase: t.Phrase) -> Sentence:
        """An author's text, with words in its holes."""
        template, arguments = "", dict[str, str]()
        for part, hole in zip(phrase.parts, phrase.holes, strict=True):
            if hole:
                template += f"{{{hole}}}"
                arguments[hole] = self.say(part)
            elif isinstance(part, t.Constant):
                template += authored(str(part.value)).template
        return Template(template)(**arguments)

    def _read(self, holder: t.Term | None, attribute: Attribute) -> tuple[int, str]:
        word = authored(attribute.word)
        if holder is None:
            if attribute.form == "deck":
                return WHOLE, Sentence("the {name} deck", name=word)
            if figure := self.rules.setting(attribute):
                return WHOLE, joined([word, " (", figure, ")"], "")
            return WHOLE, _OF_THE_GAME.get(attribute.word, word)
        thing = self.say(holder, WHOLE)
        if attribute.type == FLAG:
            return TEST, Sentence("{thing} has the {name} mark", thing=thing, name=word)
        if isinstance(self.stand_ins.get(holder) if isinstance(holder, t.Local) else holder, t.Apply):
            return WHOLE, Sentence("the {name} of {thing}", thing=thing, name=word)
        return WHOLE, Sentence("{thing}'s {name}", thing=thing, name=word)

    def _gather(self, gather: t.Gather) -> str:
        words = listing([self.each(loop) for loop in gather.loops])
        if [loop.local for loop in gather.loops] != [gather.item]:
            words = Sentence("{item} for {each}", item=self.say(gather.item, TEST), each=words)
        if not gather.order:
            return words
        return Sentence(
            "{items}, sorted by {keys}", items=words, keys=in_turn([*map(self.say, gather.order)])
        )

    def _special(self, term: t.Apply) -> tuple[int, str] | None:
        """Operations that read better in words of their own."""
        say = self.say
        match term.function, term.arguments:
            case "list", items:
                return WHOLE, joined(["[", self._list(items), "]"], "") if items else Sentence("empty")
            case "not", (t.Read(holder, attribute),) if holder:
                thing, name = say(holder, WHOLE), authored(attribute.word)
                return TEST, Sentence("{thing} has no {name} mark", thing=thing, name=name)
            case "not", (inner,):
                return TEST, Sentence("not {test}", test=say(inner, WHOLE))
            case "in", (item, t.Apply("..") as numbers):
                return TEST, Sentence("{a} is from {numbers}", a=say(item, TRAILING), numbers=say(numbers))
            case "in", (item, t.Apply("subsets" | "paths") as subsets):
                return TEST, Sentence("{a} is {b}", a=say(item, TRAILING), b=say(subsets))
            case "in", (item, t.Every("player", False)):
                return TEST, Sentence("{player} has a seat", player=say(item, TRAILING))
            case "subsets", (items, t.Apply("list", (size,)) | size):
                number, items = say(size, TRAILING), say(items, TRAILING)
                return TRAILING, Sentence("any {number} of {items}", number=number, items=items)
            case "create", (_,):
                return TRAILING, Sentence("a new {kind}", kind=noun(term.type.name))
            case "create", (_, name):
                kind = noun(term.type.name)
                return TRAILING, Sentence("a new {kind} called {name}", kind=kind, name=say(name, WHOLE))
            case "count", (t.Read(None, deck) as read,) if deck.form == "deck":
                return WHOLE, Sentence("the size of {deck}", deck=say(read))
            case "count", (t.Every(kind, False),):
                return WHOLE, Sentence("the number of {a}", a=plural(kind))
            case "count", (text,) if text.type == TEXT:
                return WHOLE, Sentence("the length of {text}", text=say(text, WHOLE))
            case "count", (t.Gather(_, (loop,)),):
                return TRAILING, Sentence("the number of {a}", a=self._loop(loop, is_plural=True))
            case "sum" | "first" | "last" | "least" | "most" | "pick", (t.Gather() as gather,):
                return TRAILING, _OPERATIONS[term.function][1](a=say(gather))
            case "all" | "any", (t.Gather(item, loops),):
                which = [self.each(loop) for loop in loops]
                if term.function == "any":
                    which = [Sentence("some {things}", things=self._loop(loop)) for loop in loops]
                return CHOICE, Sentence("for {each}, {then}", each=listing(which), then=say(item))
            case _:
                return None

    def _operation(self, term: t.Apply) -> tuple[int, str]:
        if term.function not in _OPERATIONS:
            return WHOLE, self.call(term.function, term.arguments)
        tightness, template = _OPERATIONS[term.function]
        # A chain such as `a - b - c` leans left, and `and` and `or` need no brackets at all.
        left = tightness + 1 if tightness in (CHOICE, TEST, TRAILING) else tightness
        right = tightness if tightness in (CHOICE, OR, AND, WHOLE) else tightness + 1
        words = [self.say(each, right if index else left) for index, each in enumerate(term.arguments)]
        return tightness, template(**dict(zip("abc", words, strict=False)))

    def _loop(self, loop: t.Loop, is_plural: bool = False) -> str:
        name, source = loop.local.name.upper(), loop.source
        if isinstance(source, t.Every) and not source.with_absent:
            things = joined([plural(source.kind) if is_plural else noun(source.kind), name])
        elif isinstance(source, t.Apply) and source.function == "..":
            things = Sentence("{name} from {numbers}", name=name, numbers=self.say(source, TRAILING))
        else:
            things = Sentence("{name} in {items}", name=name, items=self.say(source, TRAILING))
        if loop.condition is None:
            return things
        return Sentence("{things} where {test}", things=things, test=self.say(loop.condition, OR))


class Statements(Phrases):
    """Words for the statements of one rule."""

    def block(self, block: t.Block) -> list[Block]:
        """An item for each statement, but none for a `say` among others."""
        worded = [statement for statement in block if not isinstance(statement, t.Say)] or block
        return [line for statement in worded for line in self._lines(statement)]

    def _lines(self, statement: t.Statement) -> Iterator[Block]:
        match statement:
            case t.If(condition, then, otherwise):
                yield self._under(Sentence("if {test}", test=self.say(condition)), then)
                yield from [self._under(Sentence("otherwise"), otherwise)] if otherwise else ()
            case t.For(loop, body):
                yield self._under(Sentence("for {each}", each=self.each(loop)), body)
            case t.While(condition, body):
                yield self._under(Sentence("while {test}", test=self.say(condition)), body)
            case t.Bind(local, value) if local.name == t.STAND_IN:
                self.stand_ins[local] = value
            case _:
                if words := self._simple(statement):
                    yield Block(text=words, bullet=ITEM)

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
        moves = listing([f"`{answer.usage}`" for answer in ask.answers], "or")
        asked = joined([who, self.say(ask.prompt) if ask.prompt else ""])
        if ask.until_one_speaks:
            return Sentence("ask {asked} for {moves}, until one speaks", asked=asked, moves=moves)
        if ask.is_secret:
            return Sentence("ask {asked} for {moves}, in secret", asked=asked, moves=moves)
        return Sentence("ask {asked} for {moves}", asked=asked, moves=moves)

    def _under(self, heading: str, block: t.Block) -> Block:
        items = self.block(block)
        if len(items) == 1 and not items[0].under:
            return items[0]._replace(text=Sentence("{first}, {second}", first=heading, second=items[0].text))
        return Block(text=joined([heading, ":"], ""), under=items, bullet=ITEM)

    def _change(self, target: t.Term, value: t.Term) -> str:
        named = self.say(target)
        if isinstance(target, t.Read) and target.holder and target.type == FLAG:
            thing, name = self.say(target.holder), authored(target.attribute.word)
            named = Sentence("{thing}'s {name} mark", thing=thing, name=name)
        changes = _CHANGES_OF_A_FIGURE if target is self.rule.result and target.type == NUMBER else _CHANGES
        match value:
            case t.Apply("with_item" | "with_entry" as function, (_, key, part)):
                return self._change(t.Apply(function.removeprefix("with_"), (target, key), part.type), part)
            case t.Apply(function, (old, amount)) if old == target and function in changes:
                return changes[function](target=named, amount=self.say(amount))
            case _:
                return Sentence("{target} becomes {value}", target=named, value=self.whether(value))


def is_let(line: t.Bind) -> bool:
    return line.span.text.lower().split()[0] == "let"
