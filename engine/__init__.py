"""A graph-and-token state machine that runs any rule set. It prints nothing and knows no one game.

The names below are its Python API, which docs/python.md describes. They load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..dsl.support.errors import IllegalMove, InputError, RiskctlError, RuleError
    from .api.game import Bot, DefaultBot, Game, Move, RandomBot, SearchBot, new_game

__all__ = [
    "Bot",
    "DefaultBot",
    "Game",
    "IllegalMove",
    "InputError",
    "Move",
    "RandomBot",
    "RiskctlError",
    "RuleError",
    "SearchBot",
    "new_game",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in ("..dsl.support.errors", ".api.game") if name in __all__ else ():
            if found := getattr(import_module(home, __name__), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
