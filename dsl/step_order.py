"""A rule while it is being amended: its steps, and the one law of their order."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from .support.errors import InputError, Source, Span, did_you_mean
from .syntax import nodes as s

# The guards that every action has without writing them. A call from another rule skips these two.
OWN_TURN, TIMING = "own_turn", "timing"
POWER = "power"  # The guard of an action that is written under a thing.
GUIDE = "guide"  # The form of a section of the players' guide, and the first word of a path to one.


@dataclass(eq=False)
class DraftStep:
    name: str
    body: s.Block
    span: Span
    sentence: str = ""
    origin: str | None = None  # The packet that added it.
    placement: s.Placement | None = None
    amended_by: str | None = None  # The packet that replaced or repealed it.
    repealed: bool = False
    unwritten: bool = False
    power: s.Power | None = None
    about: tuple[s.Path, ...] = ()


@dataclass(eq=False)
class Draft:
    declared: s.Rule
    origin: str | None
    start: s.Expression | None
    parameters: tuple[s.Parameter, ...]
    steps: list[DraftStep] = field(default_factory=list[DraftStep])
    amended_by: str | None = None
    repealed: bool = False

    @property
    def form(self) -> str:
        return self.declared.form

    @property
    def name(self) -> str:
        holder = self.declared.holder
        return f"{holder.text}.{self.declared.name.text}" if holder else self.declared.name.text

    @property
    def placement(self) -> s.Placement | None:
        return self.declared.placement

    def own_step(self, name: s.Name) -> DraftStep:
        """A step to change. It is copied, since the rule's earlier drafts have it too."""
        index = _position(self.steps, name, f"`{self.name}` has no step")
        self.steps[index] = replace(self.steps[index])
        return self.steps[index]

    def add(self, steps: list[DraftStep]) -> None:
        for step in steps:
            if any((other.name, other.origin) == (step.name, step.origin) for other in self.steps):
                advice = f"Give it another name, or write `replace {self.name}.{step.name}`."
                raise InputError(
                    "repeated_step",
                    "`{rule}` already has a step `{step}`.",
                    rule=self.name,
                    step=step.name,
                    at=step.span,
                    advice=advice,
                )
            insert(self.steps, step, f"`{self.name}` has no step")

    def allow_in(self, phases: tuple[s.Name, ...]) -> None:
        """Widens an action's timing, whatever it has become."""
        timing = self.own_step(s.Name(TIMING, phases[0].span))

        def widened(line: s.Statement) -> s.Statement:
            match line:
                case s.Clause(
                    "require", s.Operation("in", (s.Name("phase") as now, s.Operation("list", old)))
                ):
                    allowed = s.Operation("list", old + phases, line.span)
                    return line._replace(value=s.Operation("in", (now, allowed), line.span))
                case _:
                    listed = s.Operation("list", phases, line.span)
                    elsewhere = s.Operation("not in", (s.Name("phase", line.span), listed), line.span)
                    return s.If(elsewhere, (line,), (), line.span)

        timing.body = tuple(map(widened, timing.body))

    def steps_of(self, body: s.Block, unnamed: str, origin: str | None) -> list[DraftStep]:
        """A block as steps. Lines with no name of their own are called `unnamed`."""
        taken = {step.name for step in self.steps}
        steps: list[DraftStep] = []
        joinable = False
        for line in body:
            if joinable and not isinstance(line, s.Step) and not _stands_alone(line):
                steps[-1].body += (line,)
                steps[-1].span = steps[-1].span.to(line.span)
                continue
            step = line if isinstance(line, s.Step) else s.Step(None, None, (line,), line.span)
            name = step.name.text if step.name else _fresh(unnamed, taken)
            taken.add(name)
            if step.about and self.form != GUIDE:
                template = "Only a line of the guide is `about` a rule."
                raise InputError("about_outside_guide", template, at=step.about[0].span)
            steps.append(DraftStep(name, step.body, step.span, step.sentence, origin, step.placement))
            steps[-1].about = step.about
            joinable = step.name is None and not _stands_alone(step.body[0])
        return steps


def draft(rule: s.Rule, origin: str | None) -> Draft:
    made = Draft(rule, origin, rule.start, rule.parameters)
    for name, condition, message in _unwritten_guards(rule):
        guard = s.Clause("require", condition, condition.span, message)
        made.steps.append(DraftStep(name, (guard,), condition.span, origin=origin, unwritten=True))
    if rule.power:
        guard = DraftStep(POWER, (), rule.power.span, origin=origin, unwritten=True, power=rule.power)
        made.steps.insert(len((OWN_TURN, TIMING)), guard)
    made.add(made.steps_of(rule.body, "main", origin))
    return made


def _unwritten_guards(rule: s.Rule) -> Iterator[tuple[str, s.Expression, s.Text | None]]:
    """An action's turn, phases and ranges are ordinary guards, so a packet can amend them."""
    span = rule.name.span
    if rule.form == "action":
        actor, current = s.Name("actor", span), s.Name("current", span)
        message = s.Text(("It is ", s.Name("current", _hole("player")), "'s turn."), span)
        yield OWN_TURN, s.Operation("==", (actor, current), span), message
        phase = s.Name("phase", span)
        phases = s.Operation("list", rule.within or (phase,), span)
        move, now = s.Text((rule.name.text,), _hole("move")), s.Get(phase, s.Name("id", span), _hole("phase"))
        words = "`", move, "` is not a move of the ", now, " phase."
        yield TIMING, s.Operation("in", (phase, phases), span), s.Text(words, span)
    for name, _, domain, _ in rule.parameters:
        if domain and rule.form in ("action", "answer"):
            yield name.text, s.Operation("in", (name, domain), name.span.to(domain.span)), None


def _hole(name: str) -> Span:
    """A hole is known by its text, and the catalogues need the same one in every action."""
    return Span(Source("", name), 0, len(name))


def _stands_alone(line: s.Statement) -> bool:
    inner = line.then[0] if isinstance(line, s.If) else line
    return isinstance(inner, s.Clause) and inner.word not in ("say", "stop")


def _fresh(name: str, taken: set[str]) -> str:
    candidates = (f"{name}_{number}" if number > 1 else name for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


class Placed(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def placement(self) -> s.Placement | None: ...


P = TypeVar("P", bound=Placed)


def insert(row: list[P], item: P, missing: str) -> None:
    """Puts `item` where it asks to be. Of those that ask for the same place, the older goes first."""
    word, anchor = _wish(item)
    if item.placement and item.placement.anchor:
        index = _position(row, item.placement.anchor, missing) + (word == "after")
    elif word:
        index = 0 if word == "first" else len(row)
    else:
        index = next((index for index, other in enumerate(row) if _wish(other)[0] == "last"), len(row))
    while word and index < len(row) and _wish(row[index]) == (word, anchor):
        index += 1
    row.insert(index, item)


def _wish(item: Placed) -> tuple[str, str]:
    word, anchor = item.placement or ("", None)
    return word, anchor.text if anchor else ""


def _position(row: list[P], name: s.Name, missing: str) -> int:
    names = [item.name for item in row]
    if name.text not in names:
        advice = did_you_mean(name.text, names, f"There are: {', '.join(names) or 'none'}.")
        raise InputError(
            "unknown_step",
            "{missing} `{name}`.",
            missing=missing,
            name=name.text,
            at=name.span,
            advice=advice,
        )
    return names.index(name.text)


def answers_in(body: s.Block) -> Iterator[s.Rule]:
    """The answers of the questions that a block asks, but not those within the answers."""
    for line in body:
        match line:
            case s.Ask():
                yield from line.answers
            case s.If():
                yield from answers_in(line.then + line.otherwise)
            case s.For() | s.While() | s.Step():
                yield from answers_in(line.body)
            case _:
                pass
