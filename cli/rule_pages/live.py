"""The rulebook of a game in play. Nothing here tells of a sealed packet."""

from __future__ import annotations

from ...engine.game import Game
from .edition import Edition
from .page import page


def help_on(game: Game, name: str) -> list[str]:
    return page(Edition.of(game), name, for_authors=False)
