"""Finds the move that a bot would repeat for ever, such as one that it likes and that costs nothing."""

from __future__ import annotations

from collections import Counter

from ...dsl.terms import Rule
from ..machine.linked_rules import Arguments

# A move at random ends most circles, and a seed's game must stay the same. So these are large.
_MOST_IN_A_TURN = 4_000  # Repeated moves.
_MOST_IN_A_GAME = 30_000
_OFTEN = 50


class Circles:
    """Is told of a bot's moves in rounds that have gone on for too long."""

    def __init__(self) -> None:
        self.avoided: list[Rule] = []  # The bot no longer prefers these.
        self._turn: object = None
        self._made: set[tuple[Rule, Arguments]] = set()  # In this turn.
        self._in_turn = 0
        self._in_game = 0
        self._counts: Counter[Rule] = Counter()

    def note(self, turn: object, action: Rule, arguments: Arguments) -> None:
        if turn != self._turn:
            self._turn, self._in_turn = turn, 0
            self._made.clear()
        if (action, arguments) not in self._made:
            self._made.add((action, arguments))
            return
        self._in_turn += 1
        self._in_game += 1
        self._counts[action] += 1
        if self._in_turn >= _MOST_IN_A_TURN or self._in_game >= _MOST_IN_A_GAME:
            self.avoided.append(max(self._counts, key=self._blame))
            self._counts.clear()
            # If another move is to blame too, that soon shows.
            self._in_turn = min(self._in_turn, _MOST_IN_A_TURN - 4 * _OFTEN)
            self._in_game = min(self._in_game, _MOST_IN_A_GAME - 4 * _OFTEN)

    def _blame(self, action: Rule) -> tuple[bool, int]:
        """Where a packet's move takes back a move of the rule set, the packet's is to blame."""
        count = self._counts[action]
        return action.origin is not None and count >= _OFTEN, count
