"""Which language is in use, and `tr`, which puts a text into it. English needs no catalogue."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ...dsl.support.text import name_key

if TYPE_CHECKING:
    from ...engine.box.box import Box
    from ...engine.game.game import Game

ENGLISH = "en"
FOLDER = Path(__file__).parent

# Gives the rules that are being shown. They bring catalogues, and a game has names that people chose.
Subject: TypeAlias = "Callable[[], Game | Box | None]"


class Language:
    """English. `Translator` is any other language."""

    code = ENGLISH
    direction = "ltr"

    def __init__(self) -> None:
        self.subject: Subject = lambda: None

    def text(self, text: str) -> str:
        return text

    def move(self, line: str) -> str:
        """A move or a command, or a part of one, as a player would type it."""
        return line

    def digits(self, text: str) -> str:
        return text

    def meaning(self, typed: str, words: Iterable[str]) -> str:
        """The one of these English words that was typed in this language, or else what was typed."""
        return name_key(typed)

    def in_english(self, line: str, commands: Iterable[str] = ()) -> str:
        """A typed line as the table reads it. `commands` are the screen's own."""
        return line


_current = ContextVar("language", default=Language())  # noqa: B039 - English has no state that matters.


def current() -> Language:
    return _current.get()


def tr(text: str) -> str:
    """A sentence, a name or a text of the rules, in the language in use."""
    return _current.get().text(text)


@contextmanager
def using(language: Language) -> Generator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)
