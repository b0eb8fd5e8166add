"""The prompt for the game as it stands."""

from __future__ import annotations

import re

from rich.text import Text

from ...dsl.errors import RiskctlError
from ...dsl.text import name_key
from ...engine.game.game import Game
from ...engine.views.secret_moves import secrets_of
from .ask_players import names_prompt
from .completion import offers
from .keyboard import Prompt
from .screen import worded
from .status import NEWS_KEPT, Dashboard, named, what_now
from .terminal import Terminal


def prompt(terminal: Terminal) -> Prompt:
    if not terminal.screen.is_live:
        return Prompt(Text())
    if not terminal.table.is_playing:
        return names_prompt(terminal)
    game = terminal.game
    try:
        below = dashboard(terminal)
    except RiskctlError:  # Rules that cannot even be shown must leave a prompt from which to retire them.
        below = worded("The rules went wrong in showing this position. `board` or `help` says where.", "red")
    question = (
        worded(game.question.words(), "bold") + "\n" if game.question and game.question.prompt else Text()
    )
    return Prompt(
        question + _label(terminal),
        below,
        lambda text: offers(terminal, text),
        lambda text: _masked(game, text),
    )


def dashboard(terminal: Terminal) -> Dashboard:
    shown = terminal.screen.lines_shown
    news = shown if terminal.is_reading else min(shown, NEWS_KEPT - bool(terminal.game.question))
    return Dashboard(terminal.board(), list(what_now(terminal.game)), news + bool(terminal.game.question))


def echo(terminal: Terminal, text: str) -> Text:
    return _label(terminal) + Text(worded(text).plain)


def _label(terminal: Terminal) -> Text:
    mover = terminal.game.mover if terminal.table.is_playing and not terminal.game.is_over else None
    return Text.assemble(named(terminal.game, mover) if mover else "", "> ")


def _masked(game: Game, text: str) -> str:
    """A line that is still being typed, with a star for each letter that may be a secret."""
    secrets = secrets_of(game.book)
    verb, space, rest = text.rpartition(":")[2].lstrip().partition(" ")
    sealed = secrets.sealed & {each.rule.name for each, _ in game.open_verbs()}
    if game.question is None:
        sealed = {
            name for name in sealed if name in secrets.ballots or (space and name.startswith(name_key(verb)))
        }
    if sealed <= secrets.counts:
        return re.sub(r"\d", "*", text) if sealed else text
    shown = 0 if game.question or sealed & secrets.ballots else len(text) - len(rest)
    return text[:shown].ljust(len(text), "*")
