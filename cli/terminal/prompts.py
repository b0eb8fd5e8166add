"""The prompt for the game as it stands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from ...dsl.errors import RiskctlError
from ...engine.views.redaction import masked
from .completion import offers
from .keyboard import Prompt
from .screen import worded
from .status import NEWS_KEPT, Dashboard, named, what_now

if TYPE_CHECKING:
    from .loop import Table


def prompt(table: Table) -> Prompt:
    if not table.screen.is_live:
        return Prompt(Text())
    if not table.is_playing:
        return table.lobby.prompt()
    game = table.game
    try:
        below = dashboard(table)
    except RiskctlError:  # Rules that cannot even be shown must leave a prompt from which to retire them.
        below = worded("The rules went wrong in showing this position. `board` or `help` says where.", "red")
    question = (
        worded(game.question.words(), "bold") + "\n" if game.question and game.question.prompt else Text()
    )
    return Prompt(
        question + _label(table), below, lambda text: offers(table, text), lambda text: masked(game, text)
    )


def dashboard(table: Table) -> Dashboard:
    shown = table.screen.lines_shown
    news = shown if table.is_reading else min(shown, NEWS_KEPT - bool(table.game.question))
    return Dashboard(table.board(), list(what_now(table.game)), news + bool(table.game.question))


def echo(table: Table, text: str) -> Text:
    return _label(table) + Text(worded(text).plain)


def _label(table: Table) -> Text:
    mover = table.game.mover if table.is_playing and not table.game.is_over else None
    return Text.assemble(named(table.game, mover) if mover else "", "> ")
