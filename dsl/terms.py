"""Checked expressions and statements: every name is resolved, and every type is known."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

from .errors import Span
from .types import FLAG, TEXT, Type

if TYPE_CHECKING:
    from .rulebook import Attribute, Rule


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


class Write(NamedTuple):
    holder: Term | None
    attribute: Attribute
    value: Term
    span: Span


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


class Trigger(NamedTuple):
    packet: str
    facts: tuple[Local, ...]
    span: Span


Statement: TypeAlias = Bind | Write | Run | Do | Say | Stop | If | For | While | Ask | Trigger
Block: TypeAlias = tuple[Statement, ...]


def walk(node: object) -> Iterator[object]:
    """`node` and all within it. It does not go into the rules that it calls."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, tuple | list) and not isinstance(node, Type | Constant | Named | Every):
            waiting += reversed(cast("tuple[object, ...]", node))


def free_locals(node: object) -> list[Local]:
    """The names that an expression takes from outside itself."""
    parts = list(walk(node))
    bound = {part.local for part in parts if isinstance(part, Loop)}
    return list({part: None for part in parts if isinstance(part, Local) and part not in bound})
