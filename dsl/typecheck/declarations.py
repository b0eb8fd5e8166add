"""Checks what a game is made of: kinds, things, the facts about them, borders and roles."""

from collections.abc import Iterator
from typing import cast

from .. import terms as t
from ..roles import ROLES
from ..rulebook import GAME, NEIGHBOURS, Rulebook
from ..support import limits
from ..support.errors import InputError, did_you_mean
from ..support.text import with_article
from ..syntax import nodes as s
from ..syntax.syntax_errors import DECLARING_WORDS, instead_of
from ..terms import Attribute
from ..types import FLAG, NUMBER, PLAIN, Type
from .expressions import ExpressionChecker, Names
from .scope import Scope

_NOT_FOR_KINDS = (*PLAIN, GAME, "none", "list", "thing", "anything")


class DeclarationChecker:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.book: Rulebook = names.book
        self.facts_told = 0
        self._things = 0

    def declare(self, things: s.Things, origin: str | None) -> None:
        kind = things.kind.text
        if things.new_kind:
            if kind in self.book.things or kind in _NOT_FOR_KINDS:
                advice = f"To add things to a kind, write `{kind} NAME`."
                template = "`{kind}` is already a type."
                raise InputError("already_declared", template, kind=kind, at=things.kind.span, advice=advice)
            if len(self.book.things) >= limits.KINDS:
                template = "A game holds at most {limit} kinds."
                raise InputError("too_many_kinds", template, limit=limits.KINDS, at=things.kind.span)
            self.book.things[kind] = {}
        self.kind(things.kind)
        if things.copies:
            model = self.kind(things.copies)
            if kind in self._models(model):
                raise InputError(
                    "circular_kind", "`{kind}` cannot be named after itself.", kind=kind, at=things.span
                )
            self.book.copied_from[kind] = model
            for id in list(self.book.things[model]):
                self._add(kind, s.Name(id, things.span), origin)
        for row in things.rows:
            for name in row.names:
                self._add(kind, name, origin)

    def _models(self, kind: str | None) -> Iterator[str]:
        """A kind, the one that it is named after, and so on."""
        while kind:
            yield kind
            kind = self.book.copied_from.get(kind)

    def kind(self, name: s.Name) -> str:
        if name.text not in self.book.things:
            known = [*self.book.things, GAME, *DECLARING_WORDS]
            advice = did_you_mean(name.text, known, f"Declare it with `kind {name.text}`.")
            raise InputError(
                "unknown_kind",
                "There is no kind `{name}`.",
                name=name.text,
                at=name.span,
                advice=instead_of(name.text) or advice,
            )
        return name.text

    def _add(self, kind: str, name: s.Name, origin: str | None) -> None:
        if name.text in self.book.things[kind]:
            advice = f"To say more about it, write `given {name.text}: ...`."
            raise InputError(
                "already_declared",
                "There is already {kind} `{name}`.",
                kind=with_article(kind),
                name=name.text,
                at=name.span,
                advice=advice,
            )
        self._things += 1
        if self._things > limits.THINGS:
            raise InputError(
                "too_many_things", "A game holds at most {limit:,} things.", limit=limits.THINGS, at=name.span
            )
        self.book.things[kind][name.text] = origin
        for copy, model in self.book.copied_from.items():
            if model == kind:
                self._add(copy, name, origin)

    def tell(self, row: s.Row, kind: str | None) -> None:
        """Records the facts of a row. With no `kind`, each name is any thing that has the attribute."""
        for fact in row.facts:
            for name in row.names:
                holder = kind or self._holder(name, fact.name.text)
                attribute = self._attribute(holder, fact.name)
                value = self._constant(fact.value, attribute)
                ids = self.book.things[holder] if name.text == holder and not kind else [name.text]
                self.facts_told += len(ids) * _size(value)
                if self.facts_told > limits.STORED_VALUES:
                    raise InputError(
                        "too_many_facts",
                        "Rules give at most {limit:,} facts.",
                        limit=limits.STORED_VALUES,
                        at=fact.name.span,
                    )
                told = self.book.facts.setdefault((holder, attribute.word), {})
                if attribute.word == "name":
                    for copy in (copy for copy, model in self.book.copied_from.items() if model == holder):
                        self.book.facts.setdefault((copy, "name"), {})[t.Named(copy, name.text)] = value
                told.update(dict.fromkeys((t.Named(holder, id) for id in ids), value))

    def border(self, border: s.Border) -> None:
        kind = self._holder(border.start, NEIGHBOURS)
        attribute = self._attribute(kind, s.Name(NEIGHBOURS, border.start.span))
        if attribute.type != Type(kind, 1):
            template = "Borders need `{kind} has {attribute}: list of {kind}`."
            raise InputError("no_neighbours", template, kind=kind, attribute=NEIGHBOURS, at=border.start.span)
        told = self.book.facts.setdefault((kind, NEIGHBOURS), {})
        start = t.Named(kind, border.start.text)
        for name in border.ends:
            end = self._thing(name, kind)
            if end == start:
                raise InputError(
                    "borders_itself", "`{name}` cannot border itself.", name=name.text, at=name.span
                )
            for here, there in [(start, end)] if border.one_way else [(start, end), (end, start)]:
                known: tuple[t.Named, ...] = told.get(here, ())  # pyright: ignore[reportAssignmentType]
                if len(known) >= limits.BORDERS_OF_A_PLACE:
                    raise InputError(
                        "too_many_borders",
                        "A place has at most {limit:,} borders.",
                        limit=limits.BORDERS_OF_A_PLACE,
                        at=name.span,
                    )
                told[here] = known if there in known else (*known, there)

    def role(self, role: s.Role) -> None:
        name, path = role.name, ".".join(name.text for name in role.path.names)
        if name.text not in ROLES:
            advice = did_you_mean(name.text, ROLES, f"The roles are: {', '.join(ROLES)}.")
            raise InputError(
                "unknown_role", "There is no role `{name}`.", name=name.text, at=name.span, advice=advice
            )
        form, types, _ = ROLES[name.text]
        if form == "kind":
            self.book.roles[name.text] = self.book.roles["place"] = self.kind(s.Name(path, role.path.span))
            return
        holder, _, word = path.rpartition(".")
        rule = self.book.rules.get(path) or self.book.attributes.get(holder or GAME, {}).get(word)
        if rule is None or (rule.form, rule.name) != (form, path):
            fitting = [rule.name for rule in self.book.every_rule() if rule.form == form]
            raise InputError(
                "wrong_role_form",
                "The role `{name}` is {form}.",
                name=name.text,
                form=with_article(form),
                at=role.path.span,
                advice=did_you_mean(path, fitting),
            )
        have = [rule.type] if isinstance(rule, Attribute) else [local.type for local in rule.locals]
        shapes = [
            str(type._replace(name="thing") if type.name in self.book.things else type) for type in have
        ]
        if len(have) < len(types) or any(
            want not in got for want, *got in zip(types, shapes, map(str, have), strict=False)
        ):
            raise InputError(
                "wrong_role_types",
                "The role `{name}` needs: {types}.",
                name=name.text,
                types=", ".join(types),
                at=role.path.span,
            )
        result = FLAG if name.text == "usable" else NUMBER
        if form == "value" and (rule.type != result or len(have) > len(types)):
            raise InputError(
                "wrong_role_value",
                "The role `{name}` needs a value that takes only {types}, and gives {result}.",
                result=result.spoken,
                name=name.text,
                types=", ".join(map(with_article, types)),
                at=role.path.span,
            )
        self.book.roles[name.text] = rule

    def _holder(self, name: s.Name, word: str) -> str:
        kinds = [name.text] if name.text in self.book.things else []
        kinds += [thing.kind for thing in self.names.things(name.text)]
        if not kinds:
            template = "Nothing is called `{name}`."
            advice = did_you_mean(name.text, self.names.ids())
            raise InputError("unknown_name", template, name=name.text, at=name.span, advice=advice)
        return next((kind for kind in kinds if self.book.attribute(kind, word)), kinds[0])

    def _attribute(self, kind: str, name: s.Name) -> Attribute:
        attribute = self.book.attribute(kind, name.text)
        if attribute is None or name.text in ("id", "index"):
            advice = did_you_mean(name.text, self.book.attribute_words(kind))
            raise InputError(
                "unknown_attribute",
                "{kind} has no `{name}` to give.",
                kind=with_article(kind).capitalize(),
                name=name.text,
                at=name.span,
                advice=advice,
            )
        return attribute

    def _thing(self, name: s.Name, kind: str) -> t.Named:
        if name.text not in self.book.things[kind]:
            advice = did_you_mean(name.text, self.book.things[kind])
            raise InputError(
                "unknown_thing",
                "There is no {kind} `{name}`.",
                kind=kind,
                name=name.text,
                at=name.span,
                advice=advice,
            )
        return t.Named(kind, name.text)

    def _constant(self, node: s.Expression, attribute: Attribute) -> object:
        def value(node: s.Expression, type: Type) -> object:
            if isinstance(node, s.Name) and type.is_thing and not type.is_unknown:
                return self._thing(node, type.name)
            if isinstance(node, s.Operation) and node.operator == "list" and type.depth:
                return tuple(value(item, type.item) for item in node.operands)
            term = ExpressionChecker(self.names, Scope()).typed(node, type)
            if not isinstance(term, t.Constant | t.Named):
                advice = f"To work it out, give `{attribute.name}` a starting value with `=`."
                template = "A fact is a number, a text, a name, or a list of them."
                raise InputError("bad_fact", template, at=node.span, advice=advice)
            return term if isinstance(term, t.Named) else term.value

        return value(node, attribute.type)


def _size(value: object) -> int:
    return max(1, sum(map(_size, cast("tuple[object, ...]", value)))) if type(value) is tuple else 1
