"""What each rule reads and calls, and how far a write reaches. The compiler's savings all come from here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.functions import ALONG_BORDERS
from ...dsl.rulebook import NEIGHBOURS, Rulebook
from ...dsl.terms import UNIVERSAL, Attribute, Rule

_SMALL = 12  # Operations.
_FREE_WORK = 400  # Nodes of the tree.


class Analysis:
    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self._works: dict[Rule, int] = {}
        self._sizes: dict[Rule, int] = {}
        self._reads: dict[Rule, dict[Attribute, None]] = {}

    def reads(self, node: object) -> dict[Attribute, None]:
        """The attributes on which an expression or a clause depends, as an ordered set."""
        return {attribute: None for part in t.walk(node) for attribute in self.own_reads(part)}

    def own_reads(self, part: object) -> Collection[Attribute]:
        """Those of one node, apart from the nodes within it."""
        match part:
            case t.Read(_, attribute):
                return [attribute]
            case t.Compute(rule) | t.Can(rule):
                return self.rule_reads(rule)
            case t.Phrase():
                return [UNIVERSAL["name"]]
            case t.Apply(function, arguments) if function in ALONG_BORDERS:
                return [self.book.attributes[arguments[0].type.name][NEIGHBOURS]]
            case _:
                return ()

    def rule_reads(self, rule: Rule) -> dict[Attribute, None]:
        """What a value depends on, or what the guards of any other rule do."""
        if rule not in self._reads:
            guards = [(clause.when, clause.value) for clause in rule.clauses_of("require")]
            parts = [rule.start, rule.steps] if rule.form == "value" else [guards, rule.parameters]
            self._reads[rule] = self.reads(parts)
        return self._reads[rule]

    def reads_secrets(self, node: object) -> bool:
        return any(attribute.is_secret for attribute in self.reads(node))

    def has_secrets(self, rule: Rule) -> bool:
        return any(attribute.is_secret for attribute in self.rule_reads(rule))

    @cached_property
    def has_private_moments(self) -> bool:
        """Whether any rule asks in secret, or speaks to some players only."""
        return any(
            (isinstance(part, t.Ask) and part.is_secret) or (isinstance(part, t.Say) and part.audience)
            for rule in self.book.every_rule()
            for part in rule.parts
        )

    @cached_property
    def remembered(self) -> list[Rule]:
        """The values worth keeping until something that they read changes: those that search a kind."""
        return [
            rule
            for rule in self.book.of_form("value")
            if all(local.type.is_thing for local in rule.locals)
            if _searches(rule) and not rebinds_parameter(rule)
        ]

    def is_constant(self, value: Rule) -> bool:
        """Whether a value rests on nothing but ids, which no game changes."""
        parts = value.parts
        leans = any(isinstance(part, t.Compute | t.Can) for part in parts)
        leans = leans or any(isinstance(part, t.Every) and part.kind == "player" for part in parts)
        return not leans and all(attribute is UNIVERSAL["id"] for attribute in self.rule_reads(value))

    def readers(self, attribute: Attribute) -> list[Rule]:
        """The remembered values and the invariants that read an attribute."""
        rules = *self.remembered, *self.book.of_form("always")
        return [rule for rule in rules if attribute in self.rule_reads(rule)]

    def is_small(self, value: Rule) -> bool:
        """Whether a value is short and plain enough to be written out wherever it is used."""
        return len(value.parts) <= _SMALL * 10 and self._size(value) <= _SMALL

    def _size(self, value: Rule) -> int:
        if value not in self._sizes:
            self._sizes[value] = sum(self._size_of_part(value, part) for part in value.parts)
        return self._sizes[value]

    def _size_of_part(self, value: Rule, part: object) -> int:
        match part:
            case t.Compute(rule):
                return max(self._size(rule), 1) if self.is_small(rule) else 5
            case t.Bind(local) if local is not value.result:
                return _SMALL + 1
            case t.Gather() | t.For() | t.While() | t.Stop() | t.Can() | t.If(otherwise=(_, *_)):
                return _SMALL + 1
            case _:
                return isinstance(part, t.Apply | t.Read)

    @cached_property
    def _runs(self) -> dict[Rule, set[Rule]]:
        """For each rule, all that it may set running."""
        rules = [*self.book.rules.values(), *self.book.phases, *self.book.openings.values()]
        direct = {rule: {part.rule for part in rule.parts if isinstance(part, t.Run)} for rule in rules}
        runs: dict[Rule, set[Rule]] = {}
        for rule in rules:
            runs[rule], frontier = set(), direct[rule]
            while frontier:
                runs[rule] |= frontier
                frontier = {further for each in frontier for further in direct[each]} - runs[rule]
        return runs

    @cached_property
    def asking(self) -> set[Rule]:
        """The rules that may stop for a question, and so compile to generators."""
        direct = {rule for rule in self._runs if any(isinstance(part, t.Ask) for part in rule.parts)}
        return {rule for rule, runs in self._runs.items() if rule in direct or runs & direct}

    def is_recursive(self, rule: Rule) -> bool:
        return rule in self._runs.get(rule, ())

    def pays_on_entry(self, rule: Rule) -> bool:
        """Whether a rule must charge the budget itself. A short one is paid for by the loop that calls it."""
        return self.is_recursive(rule) or self._work(rule) > _FREE_WORK

    def _work(self, rule: Rule) -> int:
        if rule not in self._works:
            called = [part.rule for part in rule.parts if isinstance(part, t.Run | t.Compute)]
            self._works[rule] = len(rule.parts) + sum(
                self._work(each) for each in called if not self.pays_on_entry(each)
            )
        return self._works[rule]


def _searches(value: Rule) -> bool:
    """An `any` or an `all` of another value's list stops too soon to count."""
    brief = [
        loop
        for part in value.parts
        if isinstance(part, t.Apply) and part.function in ("any", "all")
        for loop in t.walk(part)
        if isinstance(loop, t.Loop) and isinstance(loop.source, t.Compute)
    ]
    loops = (part for part in value.parts if isinstance(part, t.Loop))
    return any(not isinstance(loop.source, t.Read) and loop not in brief for loop in loops)


def may_fail(node: object) -> bool:
    """Whether an expression could go wrong even though its locals are sound."""
    return any(
        (isinstance(part, t.Read) and not isinstance(part.holder, t.Local | None))
        or (isinstance(part, t.Apply) and part.function in ("/", "%", "*", "item"))
        or isinstance(part, t.Compute)
        for part in t.walk(node)
    )


def rebinds_parameter(rule: Rule) -> bool:
    return any(isinstance(part, t.Bind) and part.local in rule.locals for part in rule.parts)


class Index(NamedTuple):
    """A value such as `[t for t in kind if t.holder == p]`, which files a kind by an attribute."""

    by: Attribute
    is_filtered: bool  # Whether further tests follow.


class Dependency(NamedTuple):
    """A write to a thing matters only where `parameter` is that thing, or with `by`, that attribute of it."""

    parameter: t.Local
    by: Attribute | None = None


class Invalidation:
    """For which arguments a write can change a value, or break an invariant."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._dependencies: dict[tuple[Rule, Attribute], Dependency | None] = {}

    def index(self, value: Rule) -> Index | None:
        match value.start, value.steps:
            case t.Gather(item, (t.Loop(local, t.Every(kind), test),), ()), [] if item is local:
                further: list[t.Term] = []
            case _:
                return None
        while isinstance(test, t.Apply) and test.function == "and":
            test, *rest = test.arguments
            further += rest
        match test:
            case t.Apply("==" | "is", (t.Read(of, by), key)) if of is local and by.type.is_thing:
                is_key = value.locals == [key] or (not value.locals and isinstance(key, t.Constant))
                is_plain = kind != "player" and not by.is_secret and by not in self._analysis.reads(further)
                return Index(by, bool(further)) if is_key and is_plain else None
            case _:
                return None

    def dependency(self, rule: Rule, attribute: Attribute) -> Dependency | None:
        """For an attribute that the rule reads. None if a write to it may matter for any arguments."""
        if (rule, attribute) not in self._dependencies:
            dependencies = self._find_dependencies(rule, attribute)
            self._dependencies[rule, attribute] = dependencies.pop() if len(dependencies) == 1 else None
        return self._dependencies[rule, attribute]

    def heading(self, value: Rule) -> t.Local | None:
        """The parameter under which a value's results are best kept: the one that most writes are tied to."""
        dependencies = (self.dependency(value, attribute) for attribute in self._analysis.rule_reads(value))
        votes = Counter(dependency.parameter for dependency in dependencies if dependency)
        return max(value.locals, key=lambda local: votes[local], default=None)

    def _find_dependencies(self, rule: Rule, attribute: Attribute) -> set[Dependency | None]:
        if attribute.draft is None or rebinds_parameter(rule):
            return {None}
        if (index := self.index(rule)) and index.by is attribute:
            return {Dependency(rule.locals[0], attribute) if rule.locals else None}
        parts = [*rule.parts, *t.walk([(clause.when, clause.value) for clause in rule.clauses])]
        tied = {local: Dependency(local) for local in rule.locals}
        for part in parts:
            match part:
                case t.Loop(local, t.Compute(value, (t.Local() as key,))) if key in rule.locals:
                    tied |= {local: Dependency(key, index.by)} if (index := self.index(value)) else {}
                case _:
                    pass

        def tie_of(thing: t.Term | None) -> Dependency | None:
            return tied.get(thing) if isinstance(thing, t.Local) else None

        dependencies: set[Dependency | None] = set()
        for part in parts:
            if isinstance(part, t.Compute) and attribute in self._analysis.rule_reads(part.rule):
                inner = self.dependency(part.rule, attribute)
                outer = inner and tie_of(part.arguments[part.rule.locals.index(inner.parameter)])
                dependencies.add(_through(outer, inner))
            elif attribute in self._analysis.own_reads(part):
                dependencies.add(tie_of(part.holder) if isinstance(part, t.Read) else None)
        return dependencies


def _through(outer: Dependency | None, inner: Dependency | None) -> Dependency | None:
    """A dependency spans one attribute at most."""
    if not (outer and inner) or (outer.by and inner.by):
        return None
    return Dependency(outer.parameter, outer.by or inner.by)
