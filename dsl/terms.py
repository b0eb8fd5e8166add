"""Checked expressions and statements: every name is resolved, and every type is known."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from .step_order import Draft, DraftStep
from .support.errors import Span
from .types import FLAG, NUMBER, TEXT, UNKNOWN, Type

STAND_IN = "(once)"  # The name of a local that the checker makes for a part of an assignment's target.


class Local:
    """A parameter, a `let` or a loop's name. One that a packet adds to another's rule is its own."""

    def __init__(self, name: str, type: Type, private_to: str | None = None, fixed: bool = False) -> None:
        self.name = name
        self.type = type
        self.private_to = private_to
        self.fixed = fixed
        self.is_ordered = False  # For a move's list argument: whether its order matters.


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
    key: Term | None = None  # Which entry of a table it changes.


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

_BRANCHES: tuple[type[Any], ...] = (tuple, list)
_LEAVES = {Type, Constant, Named, Every}


def walk(node: object) -> list[object]:
    """`node` and all within it. It does not go into the rules that it calls."""
    found: list[object] = []
    waiting: list[Any] = [node]
    while waiting:
        found.append(part := waiting.pop())
        if isinstance(part, _BRANCHES) and type(part) not in _LEAVES:
            waiting += part[::-1]
    return found


def free_locals(node: object) -> list[Local]:
    """The names that an expression takes from outside itself."""
    parts = walk(node)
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


class GuideLine(NamedTuple):
    """One step of a section of the players' guide. `texts` gives what it says, as a list."""

    section: Draft
    step: DraftStep
    texts: Term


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
        self.question: tuple[Rule, ...] = ()  # For an answer: all the answers of its question.
        self.height = 0  # The longest chain of rules that must be worked out before it.
        # Unique in its rule set, and the same in all that have it.
        self.key: tuple[str, ...] = form, name
        self.derived: dict[object, Any] = {}  # What has been worked out from it. See `kept_on_rule`.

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
    def refers_to(self) -> set[Rule]:
        """The rules and attributes that it names."""
        return {part for part in self.all_parts if isinstance(part, Rule) and part.form != "answer"}

    @cached_property
    def usage(self) -> str:
        """How it is typed as a move: `move FROM TO [COUNT]`."""
        words = [
            f"[{each.name.upper()}]" if default else each.name.upper() for each, default in self.parameters
        ]
        return " ".join([self.name, *words])


_Work = TypeVar("_Work", bound=Callable[..., Any])


def kept_on_rule(work: _Work) -> _Work:
    """Caches a function of its last argument, a checked rule, in that rule. Many rule sets share it."""

    @wraps(work)
    def kept(*arguments: Any) -> Any:
        derived = arguments[-1].derived
        if work not in derived:
            derived[work] = work(*arguments)
        return derived[work]

    return cast("_Work", kept)


def parts_of(node: object) -> list[object]:
    """Every node within it, with those of the answers that it asks for."""
    parts = walk(node)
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
        self.first_entry: object = None  # For a table: what each entry starts as.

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


# What every thing has.
UNIVERSAL = {
    word: _universal(word, type)
    for word, type in (("id", TEXT), ("index", NUMBER), ("name", TEXT), ("aliases", TEXT.listed))
}
