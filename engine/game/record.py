"""A game is its record: each command with its chance and its answers. Written out, that is a transcript."""

from collections.abc import Iterator
from typing import NamedTuple

from ..machine.chance import Drawn, Rolled
from ..machine.moves import BareMove, Move
from ..machine.things import Thing
from .commands import Begin, Seating, SitDown, Statement, move_line, written

# A check needs a game under way, so this line runs the set-up's start where no move would.
BEGINNING = "expect true  # The set-up begins."


class Entry(NamedTuple):
    """One command with its answers, and how large the journal, the chance log and the news were before it."""

    done: BareMove | Statement
    turn: Thing | None
    answered: list[BareMove]
    changes_before: int
    chance_before: int
    events_before: int

    @property
    def what(self) -> Move | Statement:
        return Move(*self.done) if isinstance(self.done, tuple) else self.done

    @property
    def answers(self) -> list[Move]:
        return [Move(*answer) for answer in self.answered]

    @property
    def moves(self) -> list[Move]:
        """All that players did in it."""
        return [each for each in (self.what, *self.answers) if isinstance(each, Move)]

    @property
    def has_line(self) -> bool:
        return not isinstance(self.done, SitDown | Begin)


class UndoneMove(NamedTuple):
    """An entry that was taken out of the record, with all that is needed to show it or play it again."""

    position: int
    entry: Entry
    chance: list[Rolled | Drawn]
    lines: tuple[str, ...]


class Record(NamedTuple):
    seating: Seating
    entries: list[Entry]
    chance: list[Rolled | Drawn]

    @property
    def is_seated(self) -> bool:
        """If not, its entries were made between two games."""
        return bool(self.entries) and isinstance(self.entries[0].done, SitDown)

    @property
    def has_moves(self) -> bool:
        return any(map(self._is_move, range(len(self.entries))))

    def chance_of(self, index: int) -> list[Rolled | Drawn]:
        following = self.entries[index + 1 : index + 2]
        return self.chance[
            self.entries[index].chance_before : following[0].chance_before if following else None
        ]

    def entry_lines(self, index: int) -> Iterator[str]:
        """One entry with all its chance above it, so that it replays under any random generator."""
        entry = self.entries[index]
        what, turn, answers = entry.what, entry.turn, entry.answers
        chance = self.chance_of(index)
        if rolls := [" ".join(map(str, each.values)) for each in chance if isinstance(each, Rolled)]:
            yield "dice " + "  ".join(rolls)
        if drawn := [written(each.thing) for each in chance if isinstance(each, Drawn)]:
            yield "draw " + ", ".join(drawn)
        if isinstance(what, Move):
            yield move_line(what, signed=what.player is not turn)
        elif entry.has_line:
            yield str(what)
        elif isinstance(what, Begin) and not answers and not self._is_move(index + 1):
            yield BEGINNING
        yield from (move_line(answer, signed=True) for answer in answers)

    def _is_move(self, index: int) -> bool:
        return index < len(self.entries) and isinstance(self.entries[index].done, tuple)

    def lines(self) -> Iterator[str]:
        """The game after its header."""
        for index in range(len(self.entries)):
            yield from self.entry_lines(index)
