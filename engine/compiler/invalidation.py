"""How far a write reaches: for which arguments it can change a value, or break an invariant."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.terms import Attribute, Rule
from .analysis import Analysis, rebinds_parameter


class Index(NamedTuple):
    """A value such as `[t for t in kind if t.holder == p]`, which files a kind by an attribute."""

    by: Attribute
    is_filtered: bool  # Whether further tests follow.


class Dependency(NamedTuple):
    """A write to a thing matters only where `parameter` is that thing, or with `by`, that attribute of it."""

    parameter: t.Local
    by: Attribute | None = None


class Invalidation:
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
