"""Exact look-ahead, for games with no chance, no secrets and no questions."""

from contextlib import suppress
from functools import lru_cache

from ...dsl import terms as t
from ...dsl.functions import CHANCE
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import IllegalMove, RuleError
from ..game.game import Game
from ..machine.moves import Move
from .valuation import VICTORY, Valuation

_MOVES_PLAYED = 12_000
_DEPTHS = (1, 2, 4, 6, 9, 14, 20, 30, 50)
_LOSS, _OPEN, _WIN = -1, 0, 1


@lru_cache(maxsize=8)
def is_solvable(book: Rulebook) -> bool:
    return not any(attribute.is_secret for attribute in book.every_attribute()) and not any(
        isinstance(part, t.Ask) or (isinstance(part, t.Apply) and part.function in (*CHANCE, "roll_one"))
        for rule in book.every_rule()
        for part in rule.parts
    )


class _OutOfEffort(Exception):
    pass


class Solver:
    """It takes all other players to be against this one."""

    def __init__(self, game: Game, valuation: Valuation) -> None:
        self._game, self._player, self._valuation = game, game.mover, valuation
        self._cells = [
            (thing, attribute.slot)
            for attribute in game.book.every_attribute()
            for thing in game.world.holders(attribute)
        ]
        concession = game.book.roles.get("concession")
        self._giving_up = concession.name if isinstance(concession, t.Rule) else None
        self._known: dict[tuple[object, ...], int] = {}
        self._effort = _MOVES_PLAYED

    def safest(self, moves: list[Move]) -> list[Move]:
        """The moves that win by force, or else those that do not lose by force, as far as it can see."""
        with suppress(_OutOfEffort, RuleError):
            for depth in _DEPTHS:
                results = {move: self._after(move, depth - 1) for move in moves}
                best = max((result for result in results.values() if result is not None), default=_LOSS)
                if best != _LOSS:
                    moves = [move for move in moves if results[move] == best]
                if best != _OPEN or len(moves) == 1:
                    break
        return moves

    def _after(self, move: Move, depth: int) -> int | None:
        """None if the move is refused halfway."""
        self._effort -= 1
        if self._effort < 0:
            raise _OutOfEffort
        game, size = self._game, len(self._game.record.entries)
        try:
            game.play_unchecked(move)
        except IllegalMove:
            return None
        try:
            return self._result(depth)
        finally:
            game.undo(size)

    def _result(self, depth: int) -> int:
        if (outcome := self._valuation.outcome(self._game)) is not None:
            return {VICTORY: _WIN, 0: _LOSS}.get(outcome, _OPEN)
        if depth == 0:
            return _OPEN
        key = depth, *(getattr(thing, slot) for thing, slot in self._cells)
        if key not in self._known:
            wanted = _WIN if self._game.mover is self._player else _LOSS
            results: list[int] = []
            for move in [move for move in self._game.legal_moves() if move.verb != self._giving_up]:
                if wanted not in results and (result := self._after(move, depth - 1)) is not None:
                    results.append(result)
            self._known[key] = (max if wanted == _WIN else min)(results, default=_OPEN)
        return self._known[key]
