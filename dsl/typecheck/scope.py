"""The local names in sight at one point of a rule."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager

from ..terms import Local
from ..types import Type


class Scope:
    """A packet's `let` in another's rule is seen by that packet alone, so that packets cannot collide."""

    def __init__(self) -> None:
        self.locals: list[Local] = []
        self.owner: str | None = None  # Whose new names are.
        self.friends: list[str] = []  # Whose private names are in sight.
        self.may_act = False  # Whether dice may be rolled and things changed here.
        self.is_in_text = False  # Whether they may not only because this is a text, or says who hears one.
        self.too_late: list[Local] = []  # Names that exist only after the guards have been judged.

    def bind(self, name: str, type: Type, fixed: bool = False) -> Local:
        self.locals.append(Local(name, type, self.owner, fixed))
        return self.locals[-1]

    def find(self, name: str) -> Local | None:
        named = [local for local in reversed(self.locals) if local.name == name]
        if not named:
            return None
        own = [local for local in named if local.private_to in self.friends]
        return next(iter(own or [local for local in named if local.private_to is None]), None)

    def names(self) -> list[str]:
        return [local.name for local in self.locals if local.private_to in (None, *self.friends)]

    @contextmanager
    def inner(self) -> Generator[None]:
        before = len(self.locals), self.owner, self.friends, self.may_act, self.is_in_text
        try:
            yield
        finally:
            size, self.owner, self.friends, self.may_act, self.is_in_text = before
            del self.locals[size:]

    def before_steps(self, size: int) -> Scope:
        """This scope as it was when it held `size` names, and with nothing allowed to change."""
        scope = Scope()
        scope.locals, scope.too_late = self.locals[:size], self.locals[size:]
        scope.owner, scope.friends = self.owner, self.friends
        return scope
