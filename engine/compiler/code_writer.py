"""Collects the generated Python of one function. Each line remembers the step that it came from."""

import re
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.support import limits
from ...dsl.support.errors import Span
from ...dsl.terms import Attribute, Rule, Site
from ...dsl.types import NUMBER, PLAYER, TEXT, Type
from .analysis import Analysis, Stale, is_remembered

SEATED = t.Every(PLAYER.name)

# A step of the budget pays for this many characters of Python. A call counts as some more.
_CODE_IN_A_STEP = 800
_CODE_IN_A_CALL = 100
# Most rules are too short, and most lists too, for the counting to be worth its own cost.
_FREE_STEPS = 3
_FREE_ITEMS = 100
FREE_TURNS = 12  # Of a loop that has no other loop within it.
_NAME = re.compile(r"\b\w+_[0-9]\w+")  # One from `identifier`. Its length says nothing of the work.


class Mode(NamedTuple):
    traced: bool = False  # Every step and guard reports to the runtime's `trace`.
    fast: bool = False  # Nothing is kept for undo, the record or narration.


class Origin(NamedTuple):
    rule: str = ""
    span: Span | None = None


class CodeLine(NamedTuple):
    depth: int
    code: str
    origin: Origin
    is_bookkeeping: bool = False


class Draft(NamedTuple):
    """An expression, and the lines that must run before it, not written yet."""

    lines: list[CodeLine]
    code: str


class CodeWriter:
    def __init__(self, analysis: Analysis, mode: Mode, own_name: str) -> None:
        self.analysis = analysis
        self.traced, self.fast = mode
        self.own_name = own_name
        self.lines: list[CodeLine] = []
        # What the names in its lines stand for.
        self.constants: dict[str, object] = {}
        self.things: dict[str, t.Named | t.Every] = {}
        self.calls: dict[str, tuple[str, Rule]] = {}
        self.stale: dict[
            Attribute, tuple[Stale, ...]
        ] = {}  # All that it takes from rules that it does not use.
        self.origin = Origin()
        self._locals: dict[t.Local, str] = {}
        self._spares = count()
        self._depth = 0
        self._extra = 0  # What calls and short loops count for, besides their characters.
        self._loops: int = 0  # So far, counting each call that may run one.

    def finished(self) -> list[CodeLine]:
        """The fast mode leaves out the bookkeeping only now, so that it pays as many steps as the others."""
        lines = [line for line in self.lines if not (self.fast and line.is_bookkeeping)]
        return [
            line._replace(code=f"{line.code} pass")
            if line.code.endswith(":") and after.depth <= line.depth
            else line
            for line, after in pairwise([*lines, lines[0]])
        ]

    @contextmanager
    def bookkeeping(self) -> Generator[None]:
        """What is written inside serves narration, the record or undo. It has no effect on the game."""
        start = len(self.lines)
        yield
        self.lines[start:] = [line._replace(is_bookkeeping=True) for line in self.lines[start:]]

    def line(self, *codes: str) -> None:
        self.lines += [CodeLine(self._depth, code, self.origin) for code in codes]

    @contextmanager
    def block(self, heading: str) -> Generator[None]:
        self.line(heading + ":")
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def function(self, job: str, rule: Rule, *parameters: str, least: int = 0) -> Generator[None]:
        self.origin = Origin(rule.name, rule.span)
        with self.block(f"def {self.name(job, rule)}({', '.join(parameters)})"), self.paid_for(least):
            yield

    @contextmanager
    def paid_for(self, least: int = 1, times: str = "") -> Generator[None]:
        """What is written inside pays in advance by its length, so a long rule costs more."""
        start, extra, loops, depth, origin = (
            len(self.lines),
            self._extra,
            self._loops,
            self._depth,
            self.origin,
        )
        yield
        size = sum(len(_NAME.sub("name_123", line.code)) for line in self.lines[start:]) + self._extra - extra
        steps = max(least, size // _CODE_IN_A_STEP)
        cost = " * ".join(factor for factor in (times, str(steps)) if factor not in ("", "1")) or "1"
        if times and steps == 1 and self._loops == loops:  # If it is short, what is around it pays.
            self.lines.insert(start, CodeLine(depth, f"if {times} > {FREE_TURNS}: R.spend({cost})", origin))
            self._extra += _CODE_IN_A_STEP
        elif least or steps > _FREE_STEPS:
            self.lines[start:start] = [CodeLine(depth, code, origin) for code in _spending(cost)]
        self._loops += 1

    def draft(self, write: Callable[[], str]) -> Draft:
        kept = self.lines, self._depth
        self.lines, self._depth = [], 0
        code = write()
        draft = Draft(self.lines, code)
        self.lines, self._depth = kept
        return draft

    def write_draft(self, draft: Draft) -> str:
        self.lines += [line._replace(depth=line.depth + self._depth) for line in draft.lines]
        return draft.code

    def fresh(self) -> str:
        return f"s{next(self._spares)}"

    def spare(self, code: str) -> str:
        """A new variable that holds this."""
        name = self.fresh()
        self.line(f"{name} = {code}")
        return name

    def atom(self, code: str) -> str:
        """Code that may be repeated at no cost."""
        return code if code.isidentifier() or code.isdigit() else self.spare(code)

    def spend(self, steps: int | str) -> None:
        self.line(*_spending(steps))

    def limit_journal(self) -> None:
        """For code that may write again and again in one move."""
        with self.bookkeeping():
            self.line("if len(journal) > R.journal_limit: shorten_journal()")

    def weigh(self, code: str, type: Type) -> None:
        """Pays for going through a list or a text. A short, flat one is free."""
        if type.depth > 1 or type == TEXT.listed:
            self.line(f"R.weigh({code})")
        elif type.depth or type == TEXT:
            self.line(f"if len({code}) > {_FREE_ITEMS}: R.skim({code})")

    def bound(self, name: str, type: Type, may_be_none: bool) -> None:
        """Holds a number, or a list of them, to the limit."""
        if type == NUMBER:
            known = f"{name} and " if may_be_none else ""
            self.line(
                f"if {known}({name} > {limits.NUMBER} or {name} < {-limits.NUMBER}): raise_number_limit()"
            )
        elif type.name == NUMBER.name:
            self.line(f"R.bound({name})")

    def name(self, job: str, rule: Rule) -> str:
        self._extra += _CODE_IN_A_CALL
        self._loops += job != "keep"  # That runs only after a write, which has been paid for.
        name = identifier(job, *rule.key)
        self.calls[name] = job, rule
        return name

    def stale_after(self, attribute: Attribute) -> tuple[Stale, ...]:
        return self.stale.setdefault(attribute, self.analysis.stale_after(attribute, self.traced))

    def local(self, local: t.Local) -> str:
        return self._locals.setdefault(local, f"v{len(self._locals)}")

    def locals(self, locals: Sequence[t.Local]) -> list[str]:
        return [self.local(local) for local in locals]

    @contextmanager
    def renaming(self, names: dict[t.Local, str]) -> Generator[None]:
        """While a rule is written in place, its parameters are its caller's variables."""
        before = {local: self.local(local) for local in names}
        self._locals |= names
        yield
        self._locals |= before

    def constant(self, value: object) -> str:
        if value is None or isinstance(value, int):
            return repr(value)
        name = f"k{len(self.constants)}_{self.own_name}"
        self.constants[name] = value
        return name

    def thing(self, term: t.Named | t.Every) -> str:
        """A name for a thing, or for all of a kind. Each game binds it to its own."""
        name = identifier("the", *term) if isinstance(term, t.Named) else identifier("all", *map(str, term))
        self.things[name] = term
        return name

    def remembers(self, rule: Rule) -> bool:
        return not self.traced and is_remembered(rule)

    def trace(self, what: str, subject: object, detail: str = "None") -> None:
        if self.traced:
            self.line(f"R.trace({what!r}, {self.constant(subject)}, {detail})")

    def note_reached(self, part: Site | Rule | None) -> None:
        """A packet's steps, actions and answers note that they ran. The rule set's own do not."""
        if part and (key := reach_key(part)):
            self.line(f"R.reached.add({self.constant(key)})")


@lru_cache(maxsize=8_192)
def identifier(job: str, *words: str) -> str:
    """A name that no other words give. It holds only ASCII letters, digits and `_`, whatever they are."""
    plain = (word if word.isascii() and word.isidentifier() else word.encode().hex() for word in words)
    return "_".join([job, *(f"{len(word)}{each}" for word, each in zip(words, plain, strict=True))])


def reach_key(part: Site | Rule) -> str:
    """The same for a part of a packet whatever else is open, and in any process. Empty for other parts."""
    if isinstance(part, Site):
        return f"{part.author} {part} {part.step.span.start}" if part.author else ""
    return f"{part.origin} {part.name} {part.span.start}" if part.origin and part.span else ""


def packed(codes: list[str]) -> str:
    """A tuple, however many items it has."""
    return f"({''.join(code + ', ' for code in codes)})"


def _spending(steps: int | str) -> tuple[str, str]:
    return f"R.fuel -= {steps}", "if R.fuel < 0: raise_step_limit()"
