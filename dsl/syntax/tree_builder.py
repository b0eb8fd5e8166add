"""Turns Lark's parse tree into the syntax tree: one node or method for each rule of the grammar."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

from lark import Token, Tree

from ..support import limits
from ..support.errors import InputError, Problem, Source, Span
from ..support.text import has_control, name_key, title, unescape
from . import nodes as s

_CONSTANTS = {"true": True, "false": False, "none": None}
_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[^{}]+|.")
_NUMBERED = re.compile(r"(.*\D)(\d{1,6})")
_VERSION = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})*")
_BLOCKS = {"suite", "ask", "nested", "step"}
_OPERATIONS = {
    *("infix", "prefix", "choice", "get", "item", "items", "call", "can", "gather", "list_type", "if_"),
}
TOO_DEEP = Problem.of(
    "nested_too_deeply", "This is nested too deeply.", advice="Move a part of it into a value or an event."
)
# The rules of the grammar whose children are the fields of a node, in their order. Its span comes last.
_NODES: dict[str, Callable[..., object]] = {
    "role": s.Role,
    "opens": s.Opens,
    "needs": s.Needs,
    "for_": s.For,
    "while_": s.While,
    "let": s.Let,
    "get": s.Get,
}
# The same, for nodes that have no span.
_PARTS: dict[str, Callable[..., object]] = {"fact": s.Fact, "type": s.TypeName, "loop": s.Loop}


class NameCounter:
    """The names that the series of one file have spelt out: a few letters can ask for very many."""

    def __init__(self) -> None:
        self.names = 0

    @property
    def is_over(self) -> bool:
        return self.names > limits.LIST_LENGTH


class Builder:
    def __init__(
        self, source: Source, offset: int, tally: NameCounter, hole: Callable[[Span], s.Expression] | None
    ) -> None:
        """`hole` parses what stands in braces; without it, braces are plain text."""
        self.source = source
        self.offset = offset
        self.tally = tally
        self.hole = hole

    def build(self, node: Tree[Token] | Token | None, blocks: int = 0, operations: int = 0) -> Any:
        if not isinstance(node, Tree):
            return node and self._word(node)
        span = self._span(node.meta)
        blocks += node.data in _BLOCKS
        operations += node.data in _OPERATIONS
        if blocks > limits.BLOCK_DEPTH or operations > limits.EXPRESSION_DEPTH:
            raise InputError.of([TOO_DEEP]).at(span)
        children = [self.build(child, blocks, operations) for child in node.children]
        if node.data in _NODES:
            return _NODES[node.data](*children, span)
        if node.data in _PARTS:
            return _PARTS[node.data](*children)
        return getattr(self, node.data)(span, *children)

    def _word(self, token: Token) -> s.Name:
        span = self._span(token)
        if token.type != "NAME":
            return s.Name(str(token), span)
        template = "A name holds at most {limit} characters."
        limits.enforce(limits.NAME_LENGTH, len(token), "name_too_long", template, span)
        if not (name := name_key(span.text)):
            raise InputError("name_without_letter", "A name needs a letter.", at=span)
        return s.Name(name, span)

    def _span(self, place: Any) -> Span:
        start, end = getattr(place, "start_pos", 0), getattr(place, "end_pos", 0)
        return Span(self.source, self.offset + start, self.offset + end)

    def _together(self, _: Span, *children: Any) -> tuple[Any, ...]:
        return children

    body = steps = suite = parameters = order = about = _together

    def file(self, _: Span, *groups: list[s.Declaration]) -> tuple[s.Declaration, ...]:
        return tuple(declaration for group in groups for declaration in group)

    nested = file

    def _alone(self, _: Span, child: Any) -> Any:
        return child

    formula = holder = _alone

    def _plain(self, quoted: s.Name | None) -> str:
        if quoted is None:
            return ""
        text = unescape(quoted.span.text[1:-1])
        if has_control(text):
            template = "This text holds a control character."
            raise InputError("control_character", template, at=quoted.span, advice="Take it out.")
        template = "A text holds at most {limit:,} characters."
        limits.enforce(limits.TEXT_LENGTH, len(text), "text_too_long", template, quoted.span)
        return text

    def sentence(self, _: Span, *lines: s.Name) -> str:
        """An empty line starts a new paragraph, which only a packet's text keeps."""
        paragraphs = groupby(map(self._plain, lines), key=bool)
        return "\n\n".join(" ".join(texts) for has_words, texts in paragraphs if has_words)

    def declaration(
        self, _: Span, sentence: str, declared: s.Declaration | list[s.Declaration]
    ) -> list[s.Declaration]:
        """A declaration, and after it any powers that are written under it."""
        first, *powers = declared if isinstance(declared, list) else [declared]
        sentence = sentence if isinstance(first, s.Packet) else _one_line(sentence)
        return [first._replace(sentence=sentence), *powers]

    # What there is

    def box(self, span: Span, *texts: s.Name | None) -> s.Lid:
        heading, length, version, author = map(self._plain, texts)
        if version and not _VERSION.fullmatch(version):
            advice = 'Write it like `version "1.2"`.'
            raise InputError("bad_version", "A version is numbers with dots between them.", span, advice)
        return s.Lid(heading, length, version or "1", author, span)

    def use(self, span: Span, path: s.Name) -> s.Use:
        return s.Use(self._plain(path), False, (), span)

    def map(self, span: Span, path: s.Name, extras: tuple[s.Declaration, ...]) -> s.Use:
        return s.Use(self._plain(path), True, extras, span)

    def kind(self, span: Span, name: s.Name, names: tuple[s.Name, ...] | None) -> s.Things:
        return s.Things(name, (s.Row(names or (), ()),), span, new_kind=True)

    def things(
        self,
        span: Span,
        kind: s.Name,
        names: tuple[s.Name, ...] | None,
        facts: tuple[s.Fact, ...] | None,
        *under: s.Row | s.Rule | s.Amendment,
    ) -> list[s.Declaration]:
        rows = [s.Row(names or (), facts or ())]
        rows += [s.Row(row.names, rows[0].facts + row.facts) for row in under if isinstance(row, s.Row)]
        things = tuple(name for row in rows for name in row.names)
        powers = [_power_of(things, kind, each) for each in under if not isinstance(each, s.Row)]
        return [s.Things(kind, tuple(rows), span), *powers]

    def copies(self, span: Span, kind: s.Name, model: s.Name) -> s.Things:
        return s.Things(kind, (), span, copies=model)

    def given(
        self, span: Span, names: tuple[s.Name, ...], facts: tuple[s.Fact, ...] | None, *powers: s.Amendment
    ) -> list[s.Declaration]:
        return [s.Given(s.Row(names, facts or ()), span), *(_power_of(names, None, each) for each in powers)]

    def power(self, span: Span, *parts: Any) -> s.Rule | s.Amendment:
        return parts[-1]._replace(sentence=_one_line(self.sentence(span, *parts[:-1])))

    def on_or_action(self, _: Span, word: s.Name, *rest: Any) -> tuple[s.Name, ...]:
        return word, *(rest[-1] if rest else ())

    def borders(self, span: Span, *borders: s.Border) -> s.Borders:
        return s.Borders(borders, span)

    def border(self, _: Span, start: s.Name, *rest: Any) -> s.Border:
        return s.Border(start, rest[-1], one_way=len(rest) == 2)

    def attribute(
        self,
        span: Span,
        holder: s.Name,
        name: s.Name,
        type: s.TypeName,
        key: s.Name | None,
        start: s.Expression | None,
        lifetime: s.Name | None,
        sign: s.Name | None,
        body: s.Block,
    ) -> s.Rule:
        rule = s.Rule(
            "attribute", name, span, body, type=type._replace(key=key), start=start, lifetime=lifetime
        )
        return rule._replace(holder=None if holder.text == "game" else holder, sign=self._plain(sign))

    def setting(self, span: Span, name: s.Name, type: s.TypeName | None, start: s.Expression) -> s.Rule:
        return s.Rule("setting", name, span, type=type, start=start)

    def deck(self, span: Span, name: s.Name, kind: s.Name, lifetime: s.Name | None) -> s.Rule:
        return s.Rule("deck", name, span, type=s.TypeName(kind, 1), lifetime=lifetime)

    def row(self, _: Span, names: tuple[s.Name, ...], facts: tuple[s.Fact, ...] | None) -> s.Row:
        return s.Row(names, facts or ())

    def names(self, span: Span, *parts: s.Name | list[s.Name]) -> tuple[s.Name, ...]:
        return tuple(name for part in parts for name in (part if isinstance(part, list) else [part]))

    def series(self, span: Span, first: s.Name, last: s.Name) -> list[s.Name]:
        low, high = _NUMBERED.fullmatch(first.text), _NUMBERED.fullmatch(last.text)
        if not low or not high or low[1] != high[1] or not 0 <= int(high[2]) - int(low[2]) < limits.SERIES:
            advice = f"Write it as `card_1 .. card_9`, with at most {limits.SERIES} names."
            raise InputError(
                "bad_series", "A series of names counts up from one to the other.", at=span, advice=advice
            )
        self.tally.names += int(high[2]) - int(low[2]) + 1
        template = "The series of one file hold at most {limit:,} names."
        limits.enforce(limits.LIST_LENGTH, self.tally.names, "series_too_long", template, span)
        return [s.Name(f"{low[1]}{number}", span) for number in range(int(low[2]), int(high[2]) + 1)]

    def facts(self, span: Span, *facts: s.Fact) -> tuple[s.Fact, ...]:
        template = "One row gives at most {limit} facts."
        limits.enforce(limits.FACTS_IN_A_ROW, len(facts), "too_many_facts", template, span)
        return facts

    def list_type(self, _: Span, item: s.TypeName) -> s.TypeName:
        return s.TypeName(item.name, item.depth + 1)

    # What happens

    def value(
        self,
        span: Span,
        name: s.Name,
        parameters: tuple[s.Parameter, ...],
        type: s.TypeName | None,
        start: s.Expression | None,
        body: s.Block,
    ) -> s.Rule:
        return s.Rule("value", name, span, body, parameters, type, start)

    def event(self, span: Span, name: s.Name, parameters: tuple[s.Parameter, ...], body: s.Block) -> s.Rule:
        return s.Rule("event", name, span, body, parameters)

    def always(self, span: Span, *parts: Any) -> s.Rule:
        return self.event(span, *parts)._replace(form="always")

    def action(
        self,
        span: Span,
        name: s.Name,
        parameters: tuple[s.Parameter, ...],
        phases: tuple[s.Name, ...] | None,
        body: s.Block,
    ) -> s.Rule:
        return s.Rule("action", name, span, body, parameters, within=phases or ())

    def phase(
        self, span: Span, name: s.Name, stage: s.Name, placement: s.Placement | None, body: s.Block
    ) -> s.Rule:
        return s.Rule("phase", name, span, body, within=(stage,), placement=placement)

    def guide(
        self, span: Span, name: s.Name, heading: s.Name, placement: s.Placement | None, body: s.Block
    ) -> s.Rule:
        return s.Rule("guide", name, span, body, placement=placement, title=self._plain(heading))

    def parameter(self, _: Span, name: s.Name, type: s.TypeName, default: s.Expression | None) -> s.Parameter:
        return s.Parameter(name, type, None, default)

    def ranged_parameter(
        self, _: Span, name: s.Name, domain: s.Expression, default: s.Expression | None
    ) -> s.Parameter:
        return s.Parameter(name, None, domain, default)

    def placement(self, _: Span, word: s.Name, anchor: s.Name | None = None) -> s.Placement:
        return s.Placement(word.text, anchor)

    # What changes

    def on(
        self,
        span: Span,
        path: s.Path,
        phases: tuple[s.Name, ...] | None,
        holder: s.Expression | None,
        placement: s.Placement | None,
        body: s.Block,
    ) -> s.Amendment:
        power = s.Power((), None, holder, path.span) if holder else None
        return s.Amendment("on", path, span, body, placement, within=phases or (), power=power)

    def replace(self, span: Span, path: s.Path, body: s.Block) -> s.Amendment:
        return s.Amendment("replace", path, span, body)

    def restart(self, span: Span, path: s.Path, start: s.Expression) -> s.Amendment:
        return s.Amendment("replace", path, span, start=start)

    def repeal(self, span: Span, path: s.Path) -> s.Amendment:
        return s.Amendment("repeal", path, span)

    def packet(
        self, span: Span, name: s.Name, heading: s.Name | None, outside: tuple[s.Declaration, ...]
    ) -> s.Packet:
        return s.Packet(name, self._plain(heading) or title(name.text), outside, span)

    def opens_at_once(self, span: Span) -> s.Opens:
        return s.Opens(None, None, span)

    def path(self, span: Span, prefix: s.Name | None, *names: s.Name) -> s.Path:
        return s.Path(prefix.text if prefix else None, names[::2], span)

    # Steps

    def line(self, _: Span, sentence: str, statement: s.Statement) -> s.Statement:
        sentence = _one_line(sentence)
        if isinstance(statement, s.Step):
            return statement._replace(sentence=sentence)
        return s.Step(None, None, (statement,), statement.span, sentence) if sentence else statement

    def step(self, span: Span, name: s.Name, placement: s.Placement | None, *rest: Any) -> s.Step:
        return s.Step(name, placement, rest[1:], span, about=rest[0] or ())

    def if_(
        self, span: Span, condition: s.Expression, then: s.Block, otherwise: s.If | s.Block | None
    ) -> s.If:
        return s.If(condition, then, (otherwise,) if isinstance(otherwise, s.If) else otherwise or (), span)

    def ask(
        self, span: Span, player: s.Expression, prompt: s.Text | None, manner: s.Name | None, *answers: s.Rule
    ) -> s.Ask:
        match player, manner:
            case s.Operation("in", (s.Name() as each, players)), s.Name(word):
                return s.Ask(players, prompt, answers, span, each, until_one_speaks=word == "until")
            case (s.Operation("in"), _) | (_, s.Name()):
                template = "This does not say whom to ask, and how."
                advice = 'Write `ask p in LIST "Prompt" in secret`, or end it with `until one speaks`.'
                raise InputError("bad_ask", template, at=player.span, advice=advice)
            case _:
                return s.Ask(player, prompt, answers, span)

    def manner(self, _: Span, word: s.Name, *_rest: s.Name) -> s.Name:
        return word

    def say(self, span: Span, text: s.Text, audience: s.Expression | None) -> s.Clause:
        return s.Clause("say", text, span, audience=audience)

    def speech(self, span: Span, audience: s.Expression | None, *lines: s.Text) -> s.Step:
        return s.Step(None, None, tuple(self.say(line.span, line, audience) for line in lines), span)

    def answer(
        self,
        span: Span,
        sentence: str,
        default: s.Name | None,
        name: s.Name,
        parameters: tuple[s.Parameter, ...],
        body: s.Block,
    ) -> s.Rule:
        rule = s.Rule("answer", name, span, body, parameters, is_default=bool(default))
        return rule._replace(sentence=_one_line(sentence))

    def simple(self, span: Span, statement: s.Statement, condition: s.Expression | None) -> s.Statement:
        return statement if condition is None else s.If(condition, (statement,), (), span)

    def assign(
        self, span: Span, target: s.Expression, sign: s.Name, value: s.Expression, rounds: s.Expression | None
    ) -> s.Assign:
        return s.Assign(target, sign.text, value, span, rounds)

    def deed(self, span: Span, call: s.Call, actor: s.Expression | None) -> s.Call:
        return call._replace(actor=actor, span=span)

    def clause(self, span: Span, word: s.Name, *rest: Any) -> s.Clause:
        if word.text in ("at", "seen"):
            return s.Clause(f"{word.text} {rest[0].text}", rest[1], span)
        value = rest[0] if rest else s.Literal(None, span)
        return s.Clause(word.text, value, span, rest[2] if len(rest) == 3 else None)

    # Expressions

    def choice(self, span: Span, *operands: s.Expression) -> s.Operation:
        return s.Operation("if", operands, span)

    def infix(self, span: Span, left: s.Expression, *rest: Any) -> s.Operation:
        return s.Operation(" ".join(word.text for word in rest[:-1]), (left, rest[-1]), span)

    def prefix(self, span: Span, operator: s.Name, operand: s.Expression) -> s.Operation | s.Literal:
        if operator.text == "-" and isinstance(operand, s.Literal) and type(operand.value) is int:
            return s.Literal(-operand.value, span)
        return s.Operation(operator.text, (operand,), span)

    def can(self, span: Span, _: s.Name, call: s.Call) -> s.Can:
        return s.Can(call, span)

    def item(self, span: Span, *operands: s.Expression) -> s.Operation:
        return s.Operation("item", operands, span)

    def items(self, span: Span, *items: s.Expression) -> s.Operation:
        return s.Operation("list", items, span)

    def name(self, span: Span, name: s.Name) -> s.Name | s.Literal:
        return s.Literal(_CONSTANTS[name.text], span) if name.text in _CONSTANTS else name

    def number(self, span: Span, digits: s.Name) -> s.Literal:
        size = float(digits.text)  # `int` refuses thousands of digits.
        limits.enforce(limits.NUMBER, size, "number_too_large", "A number is at most {limit:,}.", span)
        return s.Literal(int(size), span)

    def text(self, span: Span, quoted: s.Name) -> s.Text:
        plain = self._plain(quoted)
        if self.hole is None:
            return s.Text((plain,), span)
        parts: list[str | s.Expression] = []
        for piece in _PIECE.finditer(self.source.text, span.start + 1, span.end - 1):
            if piece[0] in ("{", "}", "{}"):
                where = Span(self.source, *piece.span())
                advice = "Write `{name}` to show a value, or `{{` and `}}` for the braces themselves."
                raise InputError("empty_braces", "These braces hold no value.", at=where, advice=advice)
            if piece[0] in ("{{", "}}"):
                parts.append(piece[0][0])
            elif piece[0].startswith("{"):
                parts.append(self.hole(Span(self.source, piece.start() + 1, piece.end() - 1)))
            else:
                parts.append(unescape(piece[0]))
        return s.Text(tuple(parts), span)

    def call(self, span: Span, name: s.Name, *arguments: s.Expression) -> s.Call:
        return s.Call(name, arguments, span)

    def gather(self, span: Span, item: s.Expression, *rest: Any) -> s.Gather:
        return s.Gather(item, rest[:-1], rest[-1] or (), span)


def _one_line(sentence: str) -> str:
    return sentence.replace("\n\n", " ")


def _power_of(things: tuple[s.Name, ...], kind: s.Name | None, rule: s.Rule | s.Amendment) -> s.Declaration:
    where = rule.name.span if isinstance(rule, s.Rule) else rule.path.span
    if not things:
        advice = "Name it on the line above, as in `faction nomads`."
        raise InputError("power_of_nothing", "Which thing has this power?", at=where, advice=advice)
    return rule._replace(power=s.Power(things, kind, rule.power and rule.power.holder, where))
