"""The syntax tree of a rule file. Every node knows where it was written."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from ..support.errors import Problem, Span

# Expressions


class Name(NamedTuple):
    text: str
    span: Span


class Literal(NamedTuple):
    value: int | bool | None
    span: Span


class Text(NamedTuple):
    """Quoted text, with an expression for each `{hole}`."""

    parts: tuple[str | Expression, ...]
    span: Span


class Get(NamedTuple):
    target: Expression
    name: Name
    span: Span


class Call(NamedTuple):
    name: Name
    arguments: tuple[Expression, ...]
    span: Span
    actor: Expression | None = None


class Operation(NamedTuple):
    """An operator as it is written, or `list`, `item` or `if`."""

    operator: str
    operands: tuple[Expression, ...]
    span: Span


class Loop(NamedTuple):
    name: Name
    source: Expression
    condition: Expression | None


class Gather(NamedTuple):
    item: Expression
    loops: tuple[Loop, ...]
    order: tuple[Expression, ...]
    span: Span


class Can(NamedTuple):
    call: Call
    span: Span


Expression: TypeAlias = Name | Literal | Text | Get | Call | Operation | Gather | Can


class TypeName(NamedTuple):
    """`number`, or with a `depth` of 1, `list of number`."""

    name: Name
    depth: int = 0
    key: Name | None = None  # The kind after `for each`.


# Statements


class Let(NamedTuple):
    name: Name
    type: TypeName | None
    value: Expression
    span: Span


class Assign(NamedTuple):
    target: Expression
    operator: str
    value: Expression
    span: Span
    rounds: Expression | None = None  # How long the change lasts.


class Clause(NamedTuple):
    """A statement that is a word and an expression: `add 1`, `require ...`, `say "..."`."""

    word: str
    value: Expression
    span: Span
    message: Text | None = None
    audience: Expression | None = None  # Who hears a `say`, if not everyone.


class If(NamedTuple):
    condition: Expression
    then: Block
    otherwise: Block
    span: Span


class For(NamedTuple):
    loop: Loop
    body: Block
    span: Span


class While(NamedTuple):
    condition: Expression
    body: Block
    span: Span


class Ask(NamedTuple):
    player: Expression
    prompt: Text | None
    answers: tuple[Rule, ...]
    span: Span
    each: Name | None = None  # If several are asked at once, `player` is their list.
    until_one_speaks: bool = False


class Placement(NamedTuple):
    """`first`, `last`, `before NAME` or `after NAME`."""

    word: str
    anchor: Name | None = None


class Step(NamedTuple):
    name: Name | None
    placement: Placement | None
    body: Block
    span: Span
    sentence: str = ""
    about: tuple[Path, ...] = ()  # For a line of the guide: the rules that it describes.


class Trigger(NamedTuple):
    """Marks a sealed packet as due. Nobody writes it: `opens on` becomes one."""

    packet: str
    span: Span


Statement: TypeAlias = Let | Assign | Call | Clause | If | For | While | Ask | Step | Trigger
Block: TypeAlias = tuple[Statement, ...]

# Declarations


class Path(NamedTuple):
    """`income.from_cities`, `territory.armies`, or with a `prefix`, `phase attack`."""

    prefix: str | None
    names: tuple[Name, ...]
    span: Span

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(name.text for name in self.names)


class Use(NamedTuple):
    """`use`, or `map` with the declarations that hold only on that map."""

    path: str
    is_map: bool
    extras: tuple[Declaration, ...]
    span: Span
    sentence: str = ""


class Fact(NamedTuple):
    name: Name
    value: Expression


class Row(NamedTuple):
    names: tuple[Name, ...]
    facts: tuple[Fact, ...]


class Things(NamedTuple):
    """Things of a kind. `kind` makes the kind too; `for each` copies the ids of another kind."""

    kind: Name
    rows: tuple[Row, ...]
    span: Span
    new_kind: bool = False
    copies: Name | None = None
    sentence: str = ""


class Given(NamedTuple):
    row: Row
    span: Span
    sentence: str = ""


class Border(NamedTuple):
    start: Name
    ends: tuple[Name, ...]
    one_way: bool


class Borders(NamedTuple):
    borders: tuple[Border, ...]
    span: Span
    sentence: str = ""


class Role(NamedTuple):
    name: Name
    path: Path
    span: Span
    sentence: str = ""


class Parameter(NamedTuple):
    name: Name
    type: TypeName | None
    domain: Expression | None
    default: Expression | None


class Power(NamedTuple):
    """The things that an `on` or an action is written under. It holds only for whoever has one."""

    things: tuple[Name, ...]
    kind: Name | None
    holder: Expression | None
    span: Span


class Rule(NamedTuple):
    """Anything with a name and steps; `form` is the word that declares it, or `attribute`."""

    form: str
    name: Name
    span: Span
    body: Block = ()
    parameters: tuple[Parameter, ...] = ()
    type: TypeName | None = None
    start: Expression | None = None
    within: tuple[Name, ...] = ()  # An action's phases, or a phase's stage.
    placement: Placement | None = None
    holder: Name | None = None
    lifetime: Name | None = None
    sign: str = ""
    title: str = ""  # Of a section of the guide.
    is_default: bool = False
    sentence: str = ""
    power: Power | None = None


class Amendment(NamedTuple):
    """`on`, `replace` or `repeal`."""

    form: str
    path: Path
    span: Span
    body: Block = ()
    placement: Placement | None = None
    start: Expression | None = None
    within: tuple[Name, ...] = ()  # More phases for an action.
    sentence: str = ""
    power: Power | None = None


class Packet(NamedTuple):
    name: Name
    title: str
    outside: tuple[Declaration, ...]
    span: Span
    sentence: str = ""


class Opens(NamedTuple):
    """`opens on EVENT`, or with no event, `opens at once`."""

    event: Path | None
    condition: Expression | None
    span: Span
    sentence: str = ""


class Needs(NamedTuple):
    packets: tuple[Name, ...]
    span: Span
    sentence: str = ""


class Lid(NamedTuple):
    """The `box` line: what a rule set calls itself, how long it lasts, and who made it."""

    title: str
    length: str
    version: str
    author: str
    span: Span
    sentence: str = ""


Declaration: TypeAlias = (
    Use | Things | Given | Borders | Role | Rule | Amendment | Packet | Opens | Needs | Lid
)


class Module(NamedTuple):
    """A rule file: what could be read of it, and the problems of the rest."""

    declarations: tuple[Declaration, ...]
    problems: tuple[Problem, ...]
