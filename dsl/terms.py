"""Checked expressions and statements: every name is resolved, and every type is known."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, SupportsIndex, TypeAlias, cast

from .step_order import Draft, DraftStep
from .support.errors import Span
from .types import FLAG, NUMBER, TEXT, UNKNOWN, Type


class Local:
    """A parameter, a `let` or a loop's name. One that a packet adds to another's rule is its own."""

    def __init__(self, name: str, type: Type, private_to: str | None = None, fixed: bool = False) -> None:
        self.name = name
        self.type = type
        self.private_to = private_to
        self.fixed = fixed


class Constant(NamedTuple):
    value: object
    type: Type


class Named(NamedTuple):
    kind: str
    id: str

    @property
    def type(self) -> Type:
        return Type(self.kind)


class Every(NamedTuple):
    kind: str
    with_absent: bool = False  # For players: also those who had a seat only in earlier games.

    @property
    def type(self) -> Type:
        return Type(self.kind, 1)


class Read(NamedTuple):
    """An attribute of `holder`, or with no holder, of the game."""

    holder: Term | None
    attribute: Attribute

    @property
    def type(self) -> Type:
        return self.attribute.type


class Compute(NamedTuple):
    rule: Rule
    arguments: tuple[Term, ...]

    @property
    def type(self) -> Type:
        return self.rule.type


class Apply(NamedTuple):
    """An operator or a built-in function."""

    function: str
    arguments: tuple[Term, ...]
    type: Type


class Loop(NamedTuple):
    local: Local
    source: Term
    condition: Term | None


class Gather(NamedTuple):
    item: Term
    loops: tuple[Loop, ...]
    order: tuple[Term, ...]
    span: Span

    @property
    def type(self) -> Type:
        return self.item.type.listed


class Phrase(NamedTuple):
    """Text with holes. `holes` has each part as the author wrote it between braces, or "" for plain text."""

    parts: tuple[Term, ...]
    holes: tuple[str, ...]

    @property
    def type(self) -> Type:
        return TEXT


class Can(NamedTuple):
    rule: Rule
    arguments: tuple[Term, ...]
    actor: Term

    @property
    def type(self) -> Type:
        return FLAG


Term: TypeAlias = Local | Constant | Named | Every | Read | Compute | Apply | Gather | Phrase | Can


class Bind(NamedTuple):
    local: Local
    value: Term
    span: Span


class Duration(NamedTuple):
    rounds: Term
    is_relative: bool  # Whether the write is a `+=` or a `-=`.


class Write(NamedTuple):
    holder: Term | None
    attribute: Attribute
    value: Term
    span: Span
    duration: Duration | None = None


class Run(NamedTuple):
    """Runs an event, or an action through its guards."""

    rule: Rule
    arguments: tuple[Term, ...]
    actor: Term | None
    span: Span


class Do(NamedTuple):
    value: Term
    span: Span


class Say(NamedTuple):
    text: Term
    span: Span
    audience: Term | None = None  # A list of players, or None for the whole table.


class Stop(NamedTuple):
    span: Span


class If(NamedTuple):
    condition: Term
    then: Block
    otherwise: Block
    span: Span


class For(NamedTuple):
    loop: Loop
    body: Block
    span: Span


class While(NamedTuple):
    condition: Term
    body: Block
    span: Span


class Ask(NamedTuple):
    player: Term
    prompt: Term | None
    answers: tuple[Rule, ...]
    span: Span
    each: Loop | None = None  # If several are asked at once. Then `player` is the name of this loop.
    until_one_speaks: bool = False

    @property
    def is_secret(self) -> bool:
        return self.each is not None and not self.until_one_speaks


class Trigger(NamedTuple):
    packet: str
    facts: tuple[Local, ...]
    span: Span


Statement: TypeAlias = Bind | Write | Run | Do | Say | Stop | If | For | While | Ask | Trigger
Block: TypeAlias = tuple[Statement, ...]

_LEAVES = {Type, Constant, Named, Every}


def walk(node: object) -> Iterator[object]:
    """`node` and all within it. It does not go into the rules that it calls."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if type(node) not in _LEAVES and isinstance(node, (tuple, list)):
            waiting += reversed(cast("tuple[object, ...]", node))


def free_locals(node: object) -> list[Local]:
    """The names that an expression takes from outside itself."""
    parts = list(walk(node))
    bound = {part.local for part in parts if isinstance(part, Loop)}
    return list({part: None for part in parts if isinstance(part, Local) and part not in bound})


# Rules


class Site(NamedTuple):
    """One step of one rule, as errors, traces and the printed rulebook name it."""

    rule: str
    step: DraftStep

    def __str__(self) -> str:
        return f"{self.rule}.{self.step.name}"

    @property
    def author(self) -> str | None:
        """The packet whose words these are."""
        return self.step.amended_by or self.step.origin


class Step(NamedTuple):
    site: Site
    body: Block


class Clause(NamedTuple):
    """A `require`, `until`, `seen if`, `consider` or `prefer`: judged apart from the rule's steps."""

    word: str
    site: Site
    when: Term | None
    value: Term
    message: Term | None
    span: Span


class Parameter(NamedTuple):
    local: Local
    default: Term | None = None


class Rule:
    """A value, event, action, answer, phase, invariant (`always`) or attribute."""

    def __init__(self, form: str, name: str, draft: Draft | None = None) -> None:
        self.form = form
        self.name = name
        self.draft = draft
        self.sentence = draft.declared.sentence if draft else ""
        self.span = draft.declared.name.span if draft else None
        self.origin = draft.origin if draft else None
        self.repealed = bool(draft and draft.repealed)
        self.is_default = bool(draft and draft.declared.is_default)
        self.type = UNKNOWN
        self.parameters: list[Parameter] = []
        self.actor: Local | None = None  # Who acts, or for an attribute, who looks.
        self.result: Local | None = None
        self.start: Term | None = None
        self.steps: list[Step] = []
        self.clauses: list[Clause] = []

    def __repr__(self) -> str:
        return f"<{self.form} {self.name}>"

    @property
    def locals(self) -> list[Local]:
        return [parameter.local for parameter in self.parameters]

    def clauses_of(self, *words: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.word in words]

    @property
    def stage(self) -> str:
        """For a phase: `setup`, `turn` or `ending`."""
        assert self.draft
        return self.draft.declared.within[0].text

    @cached_property
    def is_taught(self) -> bool:
        """Whether bots have been told what to make of this move."""
        return bool(self.clauses_of("consider", "prefer")) and not self.repealed

    @cached_property
    def context(self) -> list[Local]:
        """For an answer: the names of the asking rule that its guards and preferences use."""
        used = free_locals([self.clauses, [parameter.default for parameter in self.parameters]])
        return [local for local in used if local not in self.locals and local is not self.actor]

    @cached_property
    def parts(self) -> list[object]:
        return parts_of([self.start, [step.body for step in self.steps]])

    @property
    def all_parts(self) -> list[object]:
        """With those of its clauses and parameters."""
        return [*self.parts, *walk([self.clauses, self.parameters])]

    @cached_property
    def usage(self) -> str:
        """How it is typed as a move: `move FROM TO [COUNT]`."""
        words = [
            f"[{each.name.upper()}]" if default else each.name.upper() for each, default in self.parameters
        ]
        return " ".join([self.name, *words])


def parts_of(node: object) -> list[object]:
    """Every node within it, with those of the answers that it asks for."""
    parts = list(walk(node))
    asked = [answer for part in parts if isinstance(part, Ask) for answer in part.answers]
    return parts + [part for answer in asked for part in answer.parts]


class Attribute(Rule):
    """Something stored. Its steps adjust every write; its `seen if` clauses are its audience."""

    def __init__(self, holder: str, word: str, draft: Draft | None = None) -> None:
        super().__init__(draft.form if draft else "attribute", draft.name if draft else word, draft)
        self.holder = holder
        self.word = word
        # The same in every rule set, and safe as a Python name whatever the author's script.
        self.slot = "__".join(_ascii(name) for name in (holder, word)) if draft else word
        self.lifetime = "campaign"
        self.sign = draft.declared.sign if draft else ""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        # Those that every thing has are known by identity, also in cached rules.
        return super().__reduce_ex__(protocol) if self.draft else (_the_universal, (self.word,))

    @cached_property
    def is_secret(self) -> bool:
        return self.form == "deck" or bool(self.clauses_of("seen if"))

    @property
    def may_be_none(self) -> bool:
        return self.type.is_thing or (isinstance(self.start, Constant) and self.start.value is None)


def _ascii(name: str) -> str:
    return name if name.isascii() else "u_" + name.encode().hex()


def _universal(word: str, type: Type) -> Attribute:
    attribute = Attribute("thing", word)
    attribute.type = type
    return attribute


def _the_universal(word: str) -> Attribute:
    return UNIVERSAL[word]


# What every thing has.
UNIVERSAL = {
    word: _universal(word, type)
    for word, type in (("id", TEXT), ("index", NUMBER), ("name", TEXT), ("aliases", TEXT.listed))
}
