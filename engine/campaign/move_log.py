"""The game in progress as lines: written as it goes, and played again when the campaign is opened."""

from collections.abc import Sequence

from ...dsl.sources import Bundle
from ...dsl.support.errors import InputError, RiskctlError, Source
from ...dsl.transcript import HEADER_WORDS, Line, spell
from ..box.frozen_sources import Decoder
from ..game.commands import Seating
from ..game.game import Game
from ..game.match import Match
from ..game.record import BEGINNING, Entry, Record
from ..machine.chance import Rolled
from ..transcript.header import Header
from ..transcript.runner import TranscriptRunner
from .schema import PastGame

# What follows this line has been queued for a move that is still to come.
QUEUED = "# Queued:"
_NEVER_RECORDED = (*HEADER_WORDS, "refuse", "print", "why", "autoplay")


class MoveLog:
    """Keeps a record's lines up to date. That costs as much as has changed, however long the game is."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.unchanged = 0  # How many of the first lines have stayed since this was last set.
        self._entries: list[tuple[Entry, int]] = []  # Each with the place of its first line.

    def follow(self, record: Record, ending: Sequence[str] = ()) -> None:
        same = min(len(self._entries), len(record.entries))
        while same and self._entries[same - 1][0] is not record.entries[same - 1]:
            same -= 1
        same = max(same - 1, 0)  # The last that they share may have had an answer since.
        start = self._entries[same][1] if self._entries else 0
        before = self.lines[start:]
        del self._entries[same:], self.lines[start:]
        for index in range(same, len(record.entries)):
            self._entries.append((record.entries[index], len(self.lines)))
            self.lines += record.entry_lines(index)
        self.lines += ending
        for old, new in zip(before, self.lines[start:], strict=False):
            if old != new:
                break
            start += 1
        self.unchanged = min(self.unchanged, start)


def queued_lines(game: Game) -> list[str]:
    dice = " ".join(str(die.value) for die in game.chance.dice)
    draws = ", ".join(spell(draw.meanings[0][1]) for draw in game.chance.draws)
    lines = [f"{word} {rest}" for word, rest in (("dice", dice), ("draw", draws)) if rest]
    return [QUEUED, *lines] if lines else []


def without_queues(moves: Sequence[str]) -> Sequence[str]:
    return moves[: moves.index(QUEUED)] if QUEUED in moves else moves


def has_moves(moves: Sequence[str]) -> bool:
    """Whether a record holds more than the chance of its set-up."""
    return any(
        line != BEGINNING and not line.startswith(("dice ", "draw ")) for line in without_queues(moves)
    )


def as_source(moves: Sequence[str]) -> Source:
    return Source("the record", "\n".join(moves))


def replay(match: Match, sources: dict[str, Bundle], moves: Sequence[str]) -> RiskctlError | None:
    """Seats the next game, and plays its record as far as it goes. Gives what stopped it.

    No default is taken, and no file is read.
    """

    def reject_unrecorded(line: Line) -> None:
        word, first = line.verb.key, line.words[0].key if line.words else ""
        if (word in _NEVER_RECORDED or (word, first) == ("next", "game")) and runner.is_statement(line):
            raise InputError("bad_record_line", "`{verb}` has no place in a record.", verb=word, at=line.span)

    runner, chance = TranscriptRunner(None, match), match.game.chance
    runner.finder.frozen, runner.header, runner.takes_defaults = sources, Header(Seating()), False
    match.is_replaying = True
    try:
        runner.run(as_source(moves), reject_unrecorded)
        runner.seated()
    except RiskctlError as failure:
        chance.drop_queues()
        return failure
    finally:
        match.is_replaying = False
        # As in the live game, chance that an undo takes back must not wait in a queue for another move.
        chance.log[:] = [
            each._replace(queued=() if isinstance(each, Rolled) else None) for each in chance.log
        ]
    return None


def record_parts(past: PastGame) -> tuple[list[str], list[str], list[str]]:
    """What changed before the game, its header, and its moves."""
    lines = Decoder().unwrap(past.record).split("\n")
    header = [index for index, line in enumerate(lines) if line.partition(" ")[0] in HEADER_WORDS] or [0]
    return lines[: header[0]], lines[header[0] : header[-1] + 1], lines[header[-1] + 1 :]
