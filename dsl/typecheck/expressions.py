"""Resolves the names of an expression and checks its types."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from .. import terms as t
from ..functions import (
    ALONG_BORDERS,
    CHANCE,
    CHOICES_OF_LISTS,
    COMMANDS,
    DRAWS,
    FUNCTIONS,
    OPERATORS,
    PACKET,
    Signature,
)
from ..rulebook import GAME, NEIGHBOURS, Rulebook
from ..support.errors import SUGGESTION, InputError, Span, did_you_mean
from ..support.messages import Message
from ..support.text import listing, name_key, with_article
from ..syntax import nodes as s
from ..syntax.syntax_errors import instead_of
from ..terms import Attribute, Rule
from ..types import FLAG, NOTHING, NUMBER, PLAIN, PLAYER, TEXT, UNKNOWN, Type
from .scope import Scope

BROKEN = t.Constant(None, UNKNOWN)
_COMPARING = ("==", "!=", "in", "not in")
_ARGUMENT_HINTS = {"end_game": PLAYER, "open": PACKET}
_NEVER_CREATED = ("player", "phase", "packet")


class Names:
    """What an expression may name, besides its locals."""

    are_typed_in = False  # Whether it comes from a transcript or the prompt, not from a rule file.

    def __init__(self, book: Rulebook) -> None:
        self.book = book

    def things(self, name: str) -> list[t.Named]:
        return [t.Named(kind, name) for kind, ids in self.book.things.items() if name in ids]

    def ids(self) -> list[str]:
        return [id for ids in self.book.things.values() for id in ids]

    def ready(self, rule: Rule, used_at: Span) -> None:
        """Makes sure that the rule's parameters and type are known."""

    def holding(self, holder: str, kind: str) -> list[Attribute]:
        """The holder's attributes that hold a thing of this kind, or a list of them."""
        attributes = self.book.attributes.get(holder, {}).values()
        return [each for each in attributes if each.type.name == kind and each.type.depth <= 1]

    def type(self, written: s.TypeName) -> Type:
        name = written.name
        if name.text not in PLAIN and name.text not in self.book.things:
            advice = "A type is `number`, `flag`, `text`, a kind, or `list of` one of them."
            advice = instead_of(name.text) or did_you_mean(name.text, [*PLAIN, *self.book.things], advice)
            raise InputError(
                "unknown_type", "There is no type `{name}`.", name=name.text, at=name.span, advice=advice
            )
        type = Type(name.text, written.depth)
        if written.key is None:
            return type
        key = self.type(s.TypeName(written.key))
        if type.depth or not key.is_thing:
            template = "`for each` keeps one number, flag, text or thing for each thing of a kind."
            advice = "Write it like `player has grudge: number for each player`."
            raise InputError("bad_table", template, at=name.span.to(written.key.span), advice=advice)
        return Type.table(key, type)


class ExpressionChecker:
    def __init__(self, names: Names, scope: Scope) -> None:
        self.names = names
        self.book = names.book
        self.scope = scope

    def typed(self, node: s.Expression, wanted: Type) -> t.Term:
        return self.fitted(self.term(node, wanted), wanted, node.span)

    def fitted(self, term: t.Term, wanted: Type, span: Span) -> t.Term:
        if not term.type.fits(wanted):
            advice = ""
            if wanted == FLAG:
                advice = "Compare it with something: `!= none`, `> 0` or `!= []`."
            elif term.type.item == wanted:
                advice = "Take one of them with `first(...)`, or each with `for`."
            raise InputError(
                "wrong_type",
                "This is {type}, but it must be {wanted}.",
                type=term.type.spoken,
                wanted=wanted.spoken,
                at=span,
                advice=advice,
            )
        return term

    def term(self, node: s.Expression, hint: Type = UNKNOWN) -> t.Term:
        """`hint` settles which thing is meant where several have one name."""
        term = self._term(node, hint)
        if term.type.pair and not self.names.are_typed_in:
            raise InputError(
                "whole_table",
                "This is kept for each {kind}. Say for which one.",
                kind=term.type.pair[0].name,
                at=node.span,
                advice=f"Write `{node.span.text}[{term.type.pair[0].name.upper()}]`.",
            )
        return term

    def _term(self, node: s.Expression, hint: Type) -> t.Term:
        match node:
            case s.Literal(value):
                return t.Constant(
                    value, NOTHING if value is None else FLAG if type(value) is bool else NUMBER
                )
            case s.Text():
                return self._text(node, lambda found: found.name == hint.name)
            case s.Name():
                return self._name(node, lambda found: found.name == hint.name)
            case s.Get():
                return self._get(node)
            case s.Call():
                return self._call(node, hint)
            case s.Can(call):
                rule = self.callee(call, "action")
                return t.Can(rule, self.arguments(rule, call), self.actor(call))
            case s.Gather():
                return self._gather(node)
            case s.Operation("list", items):
                return self._list(items, hint)
            case s.Operation("item", (items, position), span):
                whole = self._term(items, hint)
                if pair := whole.type.pair:
                    return t.Apply("entry", (whole, self.typed(position, pair[0])), pair[1])
                return self.operate("item", [whole, self.term(position)], span)
            case s.Operation():
                return self._operation(node, hint)

    def loop(self, loop: s.Loop) -> t.Loop:
        source = self.term(loop.source)
        if not source.type.depth and not source.type.is_unknown:
            advice = "To count, write a range such as `1 .. 3`."
            raise InputError(
                "not_a_list",
                "This is {type}, but `for` needs a list.",
                type=source.type.spoken,
                at=loop.source.span,
                advice=advice,
            )
        local = self.scope.bind(loop.name.text, source.type.item, fixed=True)
        return t.Loop(local, source, loop.condition and self.typed(loop.condition, FLAG))

    def callee(self, call: s.Call, *forms: str) -> Rule:
        name = call.name
        rule = self.book.rules.get(name.text)
        if rule is None or rule.form not in forms:
            if rule or name.text in FUNCTIONS:
                is_what = with_article(rule.form if rule else "function")
                wanted = listing([with_article(form) for form in forms], "or")
                raise InputError(
                    "wrong_kind_of_rule",
                    "`{name}` is {is_what}, but this needs {wanted}.",
                    name=name.text,
                    is_what=is_what,
                    wanted=wanted,
                    at=name.span,
                )
            known = [*FUNCTIONS, *(rule.name for rule in self.book.rules.values() if rule.form in forms)]
            raise InputError(
                "unknown_rule",
                "There is no {kind} `{name}`.",
                kind=listing(list(forms), "or"),
                name=name.text,
                at=name.span,
                advice=instead_of(name.text) or did_you_mean(name.text, known),
            )
        self.names.ready(rule, name.span)
        return rule

    def arguments(self, rule: Rule, call: s.Call) -> tuple[t.Term, ...]:
        least = sum(parameter.default is None for parameter in rule.parameters)
        if not least <= len(call.arguments) <= len(rule.parameters):
            shape = ", ".join(f"{local.name}: {local.type}" for local in rule.locals)
            raise InputError(
                "wrong_argument_count",
                "`{rule}` takes {wanted} in its parentheses, not {given}.",
                rule=rule.name,
                wanted=len(rule.parameters),
                given=len(call.arguments),
                at=call.span,
                advice=f"It is `{rule.name}({shape})`.",
            )
        return tuple(
            self.typed(node, local.type) for node, local in zip(call.arguments, rule.locals, strict=False)
        )

    def actor(self, call: s.Call) -> t.Term:
        if call.actor:
            return self.typed(call.actor, PLAYER)
        return self.scope.find("actor") or t.Read(None, self.book.attributes[GAME]["current"])

    def operate(self, operator: str, operands: Sequence[t.Term], span: Span) -> t.Term:
        types = [operand.type for operand in operands]
        if operator in ("==", "!=") and NOTHING in types:
            return t.Apply("is" if operator == "==" else "is not", tuple(operands), FLAG)
        if applied := _apply(OPERATORS[operator], operands):
            return applied
        if operator == "if":
            template = "One branch is {one}, and the other {other}."
            raise InputError("branches_differ", template, one=types[1].spoken, other=types[2].spoken, at=span)
        spoken = listing([type.spoken for type in types])
        if operator in _COMPARING:
            raise InputError(
                "never_equal", "This compares {spoken}, which can never match.", spoken=spoken, at=span
            )
        what = "`[...]`" if operator == "item" else f"`{operator}`"
        template = "{what} does not work on {spoken}."
        advice = _takes(OPERATORS[operator])
        raise InputError("wrong_operand_types", template, what=what, spoken=spoken, at=span, advice=advice)

    def _text(self, node: s.Text, suits: Callable[[Type], bool]) -> t.Term:
        words = [part for part in node.parts if isinstance(part, str)]
        if len(words) < len(node.parts):
            with self.scope.inner():
                self.scope.may_act, self.scope.is_in_text = False, self.scope.may_act
                return t.Phrase(
                    tuple(
                        t.Constant(part, TEXT) if isinstance(part, str) else self.term(part)
                        for part in node.parts
                    ),
                    tuple("" if isinstance(part, str) else part.span.text for part in node.parts),
                )
        text = t.Constant("".join(words), TEXT)
        return next((each for each in self.names.things(name_key("".join(words))) if suits(each.type)), text)

    def _name(self, name: s.Name, suits: Callable[[Type], bool]) -> t.Term:
        if local := self.scope.find(name.text):
            return local
        meanings: list[t.Term] = []
        rule = self.book.rules.get(name.text)
        if attribute := self.book.attribute(GAME, name.text):
            self.names.ready(attribute, name.span)
            meanings.append(t.Read(None, attribute))
        elif rule and rule.form == "value":
            self.names.ready(rule, name.span)
            meanings += [] if rule.parameters else [t.Compute(rule, ())]
        if name.text in self.book.things:
            meanings.append(t.Every(name.text))
        meanings += self.names.things(name.text)
        if name.text == "everyone":
            meanings = meanings or [t.Every(PLAYER.name, with_absent=True)]
        if not meanings:
            raise self._unknown(name, rule, [kind for kind in self.book.things if suits(Type(kind))])
        return next((meaning for meaning in meanings if suits(meaning.type)), meanings[0])

    def _unknown(self, name: s.Name, rule: Rule | None, kinds: list[str]) -> InputError:
        if any(local.name == name.text for local in self.scope.too_late):
            advice = "Write the expression out here, or make it a `value`."
            template = "This line is judged before any step runs, so before `{name}` is set."
            return InputError("set_too_late", template, name=name.text, at=name.span, advice=advice)
        if rule and rule.form == "value":
            shape = ", ".join(local.name for local in rule.locals)
            template = "`{name}` needs its parentheses: `{name}({shape})`."
            return InputError("missing_parentheses", template, name=name.text, shape=shape, at=name.span)
        if kinds == ["phase"]:
            phases = list(self.book.things["phase"])
            advice = did_you_mean(name.text, phases, f"The phases are: {', '.join(phases)}.")
            return InputError(
                "unknown_phase", "There is no phase `{name}`.", name=name.text, at=name.span, advice=advice
            )
        values = [rule.name for rule in self.book.of_form("value")]
        known = [
            *self.scope.names(),
            *self.book.attributes[GAME],
            *values,
            "everyone",
            *self.book.things,
            *self.names.ids(),
        ]
        here = ", ".join(dict.fromkeys(self.scope.names()))
        holder = next((kind for kind, held in self.book.attributes.items() if name.text in held), None)
        advice = f"It belongs to {with_article(holder)}: say whose, as in `x.{name.text}`." if holder else ""
        return InputError(
            "unknown_name",
            "Nothing is called `{name}` here.",
            name=name.text,
            at=name.span,
            advice=(
                advice or instead_of(name.text) or did_you_mean(name.text, known),
                f"The names of this rule are: {here}." if here else "",
            ),
        )

    def _get(self, node: s.Get) -> t.Term:
        word = node.name.text

        def has_it(type: Type) -> bool:
            return type.is_thing and self.book.attribute(type.name, word) is not None

        match node.target:
            case s.Name():
                holder = self._name(node.target, has_it)
            case s.Text():
                holder = self._text(node.target, has_it)
            case _:
                holder = self.term(node.target)
        kind = holder.type
        if kind.is_unknown:
            return BROKEN
        if not kind.is_thing:
            advice = "Go through them with `for`." if kind.depth else ""
            ones = [f"`{each.name}`" for each in self.scope.locals if each.type == kind.item and each.name]
            ones += ["`current`"] if kind.item == PLAYER else []
            if isinstance(holder, t.Every) and ones:
                advice = f"Say which one, such as {listing(ones, 'or')}, or go through all with `for`."
            raise InputError(
                "unknown_attribute",
                "This is {kind}, which has no `{name}`.",
                kind=kind.spoken,
                name=word,
                at=node.target.span,
                advice=advice,
            )
        if attribute := self.book.attribute(kind.name, word):
            self.names.ready(attribute, node.name.span)
            return t.Read(holder, attribute)
        advice = did_you_mean(word, self.book.attribute_words(kind.name))
        if word in self.book.rules and self.book.rules[word].form == "value":
            advice = f"It is a value: write `{word}({node.target.span.text})`."
        words = ", ".join(self.book.attribute_words(kind.name))
        advice = advice or Message(SUGGESTION, "It has: {words}.", words=words)
        raise InputError(
            "unknown_attribute",
            "{kind} has no `{name}`.",
            kind=kind.spoken.capitalize(),
            name=word,
            at=node.name.span,
            advice=advice,
        )

    def _call(self, call: s.Call, hint: Type) -> t.Term:
        name = call.name.text
        if name in FUNCTIONS and name not in COMMANDS and name not in self.book.rules:
            return self.function(call, hint)
        rule = self.callee(call, "value")
        return t.Compute(rule, self.arguments(rule, call))

    def function(self, call: s.Call, hint: Type = UNKNOWN) -> t.Term:
        name = call.name.text
        if name in (*CHANCE, "create") and not self.scope.may_act:
            what = "Chance" if name in CHANCE else "It"
            advice = f"{what} belongs in the steps of an event, an action or a phase."
            if self.scope.is_in_text:
                advice = f"On the line above, write `let it = {call.span.text}`. Then use `it` here."
            template = "`{name}` cannot be used here."
            raise InputError("function_not_allowed", template, name=name, at=call.span, advice=advice)
        if name == "create":
            return self._create(call)
        if name in ("min", "max") and len(call.arguments) > 2:
            arguments = [self._list(call.arguments, NUMBER)]
        else:
            arguments = [self.term(node, _ARGUMENT_HINTS.get(name, hint)) for node in call.arguments]
        applied = _apply(FUNCTIONS[name], arguments)
        if applied is None:
            given = listing([argument.type.spoken for argument in arguments]) or "nothing"
            raise InputError(
                "wrong_argument_types",
                "`{name}` does not work on {given}.",
                name=name,
                given=given,
                at=call.span,
                advice=_takes(FUNCTIONS[name]),
            )
        if applied is BROKEN:
            return applied
        if name in CHOICES_OF_LISTS and arguments[-1].type == NUMBER:
            sizes = t.Apply("list", (arguments[-1],), NUMBER.listed)
            applied = t.Apply(name, (*arguments[:-1], sizes), applied.type)
        if name in DRAWS and not isinstance(arguments[0], t.Read):
            advice = "To choose from any list and leave it as it is, write `pick`."
            template = "`{name}` takes from a deck, or from a list that something has."
            raise InputError("bad_draw", template, name=name, at=call.span, advice=advice)
        if name == "sees" and not isinstance(arguments[1], t.Read):
            raise InputError(
                "bad_sees", "`sees` asks about an attribute, as in `sees(alice, bob.hand)`.", at=call.span
            )
        if name == "sees" and not self.names.are_typed_in:
            template = "`sees` is for a transcript's checks."
            advice = "Here, test what `seen if` tests."
            raise InputError("sees_in_rules", template, at=call.span, advice=advice)
        if name in ALONG_BORDERS:
            self._require_borders(arguments[0].type, call)
        return applied

    def _require_borders(self, place: Type, call: s.Call) -> None:
        if not (attribute := self.book.attribute(place.name, NEIGHBOURS)):
            raise InputError(
                "unknown_attribute",
                "{type} has no `{name}`.",
                type=place.spoken.capitalize(),
                name=NEIGHBOURS,
                at=call.span,
            )
        self.names.ready(attribute, call.span)

    def _create(self, call: s.Call) -> t.Term:
        match call.arguments:
            case (s.Name() as written, *name) if len(name) <= 1:
                kind = self.names.type(s.TypeName(written))
            case _:
                template = "`create` takes a kind, and a name if you like."
                advice = 'Write it like `create(continent, "Atlantis")`.'
                raise InputError("bad_create", template, at=call.span, advice=advice)
        if not kind.is_thing or kind.name in _NEVER_CREATED:
            raise InputError(
                "bad_create", "Rules cannot create {kind}.", kind=with_article(kind.name), at=written.span
            )
        return t.Apply(
            "create", (t.Constant(kind.name, TEXT), *(self.typed(each, TEXT) for each in name)), kind
        )

    def _gather(self, node: s.Gather) -> t.Term:
        with self.scope.inner():
            loops = tuple(self.loop(loop) for loop in node.loops)
            order = tuple(self.term(key) for key in node.order)
            for key, written in zip(order, node.order, strict=True):
                if not key.type.fits(FLAG):
                    self.fitted(key, NUMBER, written.span)
            return t.Gather(self.term(node.item), loops, order, node.span)

    def _list(self, nodes: Sequence[s.Expression], hint: Type) -> t.Term:
        items = [self.term(node, hint) for node in nodes]
        type = next((item.type for item in items if item.type.name != NOTHING.name), NOTHING)
        for item, node in zip(items, nodes, strict=True):
            self.fitted(item, type, node.span)
        return t.Apply("list", tuple(items), type.listed)

    def _operation(self, node: s.Operation, hint: Type) -> t.Term:
        operator, nodes, span = node
        if operator == "if":
            operands = [self.typed(nodes[0], FLAG), self.term(nodes[1], hint), self.term(nodes[2], hint)]
        elif operator in ("and", "or", "not"):
            operands = [self.typed(operand, FLAG) for operand in nodes]
        else:
            operands = [self.term(nodes[0], hint)]
            operands += [self.term(other, operands[0].type) for other in nodes[1:]]
            if operator in _COMPARING and isinstance(nodes[0], s.Name | s.Text):
                operands[0] = self.term(nodes[0], operands[1].type)
        return self.operate(operator, operands, span)


_result_of = lru_cache(maxsize=1_024)(Signature.result_for)


def _apply(signatures: list[Signature], arguments: Sequence[t.Term]) -> t.Term | None:
    types = tuple(argument.type for argument in arguments)
    for signature in signatures:
        if result := _result_of(signature, types):
            return BROKEN if result.is_unknown else t.Apply(signature.operation, tuple(arguments), result)
    return None


def _takes(signatures: list[Signature]) -> str:
    ways = [listing([type.spoken for type in each.parameters]) or "nothing" for each in signatures]
    return f"It takes {', or '.join(ways)}.".replace("an anything", "one of its items")
