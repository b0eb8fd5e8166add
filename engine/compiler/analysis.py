"""What each rule reads and calls, and how far a write reaches. The compiler's savings all come from here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple, cast

from ...dsl import terms as t
from ...dsl.functions import ALONG_BORDERS
from ...dsl.rulebook import NEIGHBOURS, Rulebook
from ...dsl.terms import UNIVERSAL, Attribute, Rule, kept_on_rule
from ...dsl.types import Type

_SMALL = 12  # Operations.
_FREE_WORK = 400  # Nodes of the tree.
_STEPS_TO_ENTER = 10
_LEAVES = (t.Constant, t.Named, t.Every, Type)
_READING = {t.Read, t.Compute, t.Can, t.Phrase, t.Apply}


class Index(NamedTuple):
    """A value such as `[t for t in kind if t.holder == p]`, which files a kind by an attribute."""

    by: Attribute
    is_filtered: bool  # Whether further tests follow.


class Dependency(NamedTuple):
    """A write to a thing matters only where `parameter` is that thing, or with `by`, that attribute of it."""

    parameter: t.Local
    by: Attribute | None = None


class Stale(NamedTuple):
    """What a write does to one watcher: to `all` its results, to `one`, or to an index."""

    watcher: tuple[str, ...]  # Its key.
    reach: Literal["all", "one", "refile", "unfile"]
    by: str | None = (
        None  # For `one`: the slot that leads from the written thing to it, if it is not that thing.
    )


class Analysis:
    def __init__(self, book: Rulebook) -> None:
        self.book = book

    def reads(self, node: object) -> dict[Attribute, None]:
        """The attributes on which an expression or a clause depends, as an ordered set."""
        return self._reads_of(t.walk(node))

    def _reads_of(self, parts: Iterable[object]) -> dict[Attribute, None]:
        return {each: None for part in parts if type(part) in _READING for each in self.own_reads(part)}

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

    @kept_on_rule
    def rule_reads(self, rule: Rule) -> dict[Attribute, None]:
        """What a value depends on, or what the guards of any other rule do."""
        guards = [(clause.when, clause.value) for clause in rule.clauses_of("require")]
        return self._reads_of(rule.parts if rule.form == "value" else t.walk([guards, rule.parameters]))

    def reads_secrets(self, node: object) -> bool:
        return any(attribute.is_secret for attribute in self.reads(node))

    @kept_on_rule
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
    def watchers(self) -> list[Rule]:
        """The remembered values and the invariants: all that a write may have to tell."""
        return [*filter(is_remembered, self.book.of_form("value")), *self.book.of_form("always")]

    @cached_property
    def readers(self) -> dict[Attribute, list[Rule]]:
        """The watchers that read each attribute."""
        readers: dict[Attribute, list[Rule]] = {}
        for rule in sorted(self.watchers, key=attrgetter("name")):
            for attribute in self.rule_reads(rule):
                readers.setdefault(attribute, []).append(rule)
        return readers

    @kept_on_rule
    def is_constant(self, value: Rule) -> bool:
        """Whether a value rests on nothing but ids, which no game changes."""
        parts = value.parts
        leans = any(isinstance(part, t.Compute | t.Can) for part in parts)
        leans = leans or any(isinstance(part, t.Every) and part.kind == "player" for part in parts)
        return not leans and all(attribute is UNIVERSAL["id"] for attribute in self.rule_reads(value))

    def stale_after(self, attribute: Attribute, traced: bool) -> tuple[Stale, ...]:
        """What a write to an attribute makes stale. Traced rules remember nothing."""
        rules = (rule for rule in self.readers.get(attribute, ()) if rule.form == "always" or not traced)
        return tuple(self._staleness(rule)[attribute] for rule in rules)

    @kept_on_rule
    def _staleness(self, rule: Rule) -> dict[Attribute, Stale]:
        found: dict[Attribute, Stale] = {}
        index, heading = self.index(rule), self.heading(rule)
        for attribute, dependency in self.dependencies(rule).items():
            if index and index.by is attribute:
                found[attribute] = Stale(rule.key, "unfile" if index.is_filtered else "refile")
            elif dependency and dependency.parameter is heading and (rule.result or len(rule.locals) == 1):
                found[attribute] = Stale(rule.key, "one", dependency.by and dependency.by.slot)
            else:
                found[attribute] = Stale(rule.key, "all")
        return found

    @kept_on_rule
    def index(self, value: Rule) -> Index | None:
        match value.start, value.steps:
            case t.Gather(item, (t.Loop(local, t.Every(kind), test),), ()), [] if item is local:
                test, *further = conjuncts(test) if test else [None]
            case _:
                return None
        match test:
            case t.Apply("==" | "is", (t.Read(of, by), key)) if of is local and by.type.is_thing:
                is_key = value.locals == [key] or (not value.locals and isinstance(key, t.Constant))
                is_plain = kind != "player" and not by.is_secret and by not in self.reads(further)
                return Index(by, bool(further)) if is_key and is_plain else None
            case _:
                return None

    @kept_on_rule
    def dependencies(self, rule: Rule) -> dict[Attribute, Dependency | None]:
        """For each attribute that the rule reads. None if a write to it may matter for any arguments."""
        found = self._ties(rule)
        sole = {
            attribute: ties.pop() for attribute, ties in found.items() if len(ties) == 1 and attribute.draft
        }
        if index := self.index(rule):
            sole[index.by] = Dependency(rule.locals[0], index.by) if rule.locals else None
        return {each: None if rebinds_parameter(rule) else sole.get(each) for each in self.rule_reads(rule)}

    @kept_on_rule
    def heading(self, value: Rule) -> t.Local | None:
        """The parameter under which a value's results are best kept: the one that most writes are tied to."""
        votes = Counter(
            dependency.parameter for dependency in self.dependencies(value).values() if dependency
        )
        return max(value.locals, key=lambda local: votes[local], default=None)

    def _ties(self, rule: Rule) -> dict[Attribute, set[Dependency | None]]:
        parts = [*rule.parts, *t.walk([(clause.when, clause.value) for clause in rule.clauses])]
        parts = [part for part in parts if type(part) in _READING or type(part) is t.Loop]
        tied = {local: Dependency(local) for local in rule.locals}
        for part in parts:
            match part:
                case t.Loop(local, t.Compute(value, (t.Local() as key,))) if key in rule.locals:
                    tied |= {local: Dependency(key, index.by)} if (index := self.index(value)) else {}
                case _:
                    pass

        def tie_of(thing: t.Term | None) -> Dependency | None:
            return tied.get(thing) if isinstance(thing, t.Local) else None

        ties: dict[Attribute, set[Dependency | None]] = defaultdict(set)
        for part in parts:
            if isinstance(part, t.Compute):
                for attribute, inner in self.dependencies(part.rule).items():
                    outer = inner and tie_of(part.arguments[part.rule.locals.index(inner.parameter)])
                    ties[attribute].add(_through(outer, inner))
            else:
                for attribute in self.own_reads(part):
                    ties[attribute].add(tie_of(part.holder) if isinstance(part, t.Read) else None)
        return ties


def _through(outer: Dependency | None, inner: Dependency | None) -> Dependency | None:
    """A dependency spans one attribute at most."""
    if not (outer and inner) or (outer.by and inner.by):
        return None
    return Dependency(outer.parameter, outer.by or inner.by)


@kept_on_rule
def is_remembered(value: Rule) -> bool:
    """Whether it is worth keeping until something that it reads changes, as it searches a kind."""
    return (
        all(local.type.is_thing for local in value.locals)
        and _searches(value)
        and not rebinds_parameter(value)
    )


def is_small(value: Rule) -> bool:
    """Whether a value is short and plain enough to be written out wherever it is used."""
    return len(value.parts) <= _SMALL * 10 and _size(value) <= _SMALL


@kept_on_rule
def _size(value: Rule) -> int:
    return sum(_size_of_part(value, part) for part in value.parts)


def _size_of_part(value: Rule, part: object) -> int:
    match part:
        case t.Compute(rule):
            return max(_size(rule), 1) if is_small(rule) else 5
        case t.Bind(local) if local is not value.result:
            return _SMALL + 1
        case t.Gather() | t.For() | t.While() | t.Stop() | t.Can() | t.If(otherwise=(_, *_)):
            return _SMALL + 1
        case _:
            return isinstance(part, t.Apply | t.Read)


@kept_on_rule
def _called(rule: Rule) -> set[Rule]:
    return {part.rule for part in rule.parts if isinstance(part, t.Run)}


@kept_on_rule
def runs(rule: Rule) -> set[Rule]:
    """All that a rule may set running."""
    found, frontier = set[Rule](), _called(rule)
    while frontier:
        found |= frontier
        frontier = {further for each in frontier for further in _called(each)} - found
    return found


@kept_on_rule
def may_ask(rule: Rule) -> bool:
    """Whether it may stop for a question, and so compiles to a generator."""
    return any(map(_asks, (rule, *runs(rule))))


@kept_on_rule
def _asks(rule: Rule) -> bool:
    return any(isinstance(part, t.Ask) for part in rule.parts)


def entry_cost(rule: Rule) -> int:
    """What a rule must charge the budget itself. A short one is paid for by the loop that calls it."""
    return _STEPS_TO_ENTER if rule in runs(rule) or _work(rule) > _FREE_WORK else 0


@kept_on_rule
def _work(rule: Rule) -> int:
    called = [part.rule for part in rule.parts if isinstance(part, t.Run | t.Compute)]
    return len(rule.parts) + sum(_work(each) for each in called if not entry_cost(each))


@kept_on_rule
def is_intricate(rule: Rule) -> bool:
    """Whether it comes anywhere near Python's limits on nesting. No other rule can fail to compile."""
    return 4 * len(rule.parameters) + _nesting(_body(rule)) > 60 or rule.height > 20 or len(runs(rule)) > 100


def _body(rule: Rule) -> list[object]:
    return [
        rule.start,
        *(step.body for step in rule.steps),
        *(clause[2:5] for clause in rule.clauses),
        rule.parameters,
    ]


def _nesting(node: object) -> int:
    """Python allows far fewer loops within loops than anything else, so each counts for more."""
    if not isinstance(node, (tuple, list)) or isinstance(node, _LEAVES):
        return 0
    inner = [*cast("Sequence[object]", node), *(map(_body, node.answers) if isinstance(node, t.Ask) else ())]
    loops = len(node.loops) if isinstance(node, t.Gather) else isinstance(node, (t.For, t.While, t.Ask))
    return 1 + 4 * loops + max(map(_nesting, inner), default=0)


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


def conjuncts(test: t.Term) -> list[t.Term]:
    """The parts of an `and`."""
    if isinstance(test, t.Apply) and test.function == "and":
        return [each for part in test.arguments for each in conjuncts(part)]
    return [test]


def may_fail(node: object) -> bool:
    """Whether an expression could go wrong even though its locals are sound."""
    return any(
        (isinstance(part, t.Read) and not isinstance(part.holder, t.Local | None))
        or (isinstance(part, t.Apply) and part.function in ("/", "%", "*", "item"))
        or isinstance(part, t.Compute)
        for part in t.walk(node)
    )


@kept_on_rule
def rebinds_parameter(rule: Rule) -> bool:
    return any(isinstance(part, t.Bind) and part.local in rule.locals for part in rule.parts)
