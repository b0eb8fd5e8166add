"""Changes a campaign from outside a game. Its box can be changed even if its game cannot go on."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from ...dsl.support.errors import IllegalMove, Problem, RiskctlError, RuleError
from ...dsl.transcript import Word
from ..box.box import Box
from ..box.box_changes import BoxChange, Finder, repack
from ..box.whole_box import verify_change
from ..box.wrapping import hide_warnings, hiding_errors
from ..checking.box_change_check import check_box_change
from ..game.commands import ChangeBox, PlayedOnBoard, Rename
from ..game.game import Game
from ..game.record import BEGINNING
from ..machine.moves import Move
from ..transcript.statements import person_named
from .campaign import Campaign
from .move_log import without_queues
from .save_file import Saved, contents_of
from .store import advising

_TRIALS = 6  # Random games for a new packet. A fixed one is spared them, so that they block no rescue.


class Repair(NamedTuple):
    before: Box
    change: BoxChange
    warnings: list[Problem]
    was_asking: bool = False  # Whether a move that waited for an answer was taken back.
    lines_lost: int = 0  # Of the record of the game in progress.


class Renamed(NamedTuple):
    old: str
    new: str
    id: str  # The new one.
    backup: Path | None  # Of the campaign as it was, if two players have become one.
    was_asking: bool


def rename_player(campaign: Campaign, old: Word, new: str) -> Renamed:
    world, was_asking = campaign.game.world, campaign.game.question is not None
    saved, before, person = campaign.saved(), dict(world.people), person_named(world, old)
    campaign.match.apply(Rename(person, new))
    (heir,) = (each for each in world.people.values() if each not in before.values())
    for key, note in campaign.notes.items():
        campaign.notes[key] = _with_id(note, person.id, heir.id)
    backup = campaign.keep_a_copy(saved) if len(world.people) < len(before) else None
    return Renamed(person.name, heir.name, heir.id, backup, was_asking)


def _with_id(note: JsonValue, old: str, new: str) -> JsonValue:
    """The table's notes list players by their ids, such as those whom a bot plays."""
    if isinstance(note, dict):
        return {new if key == old else key: _with_id(value, old, new) for key, value in note.items()}
    if isinstance(note, list):
        return [new if item == old else _with_id(item, old, new) for item in note]
    return note


def change_box(campaign: Campaign, words: Sequence[Word], rewind: bool = False) -> Repair:
    """`words` follow `campaign` in a transcript. With `rewind`, moves give way until the change fits."""
    stored = campaign.saved()
    if not _compiles(stored):
        return _from_the_start(campaign, stored, words)
    with advising(campaign.disk):
        _, failure = campaign.restore(stored)
    if failure is None:
        return _here(campaign, words, rewind)
    # The change goes before the game or after what is left of it, whichever keeps more.
    lost = _keep_what_agrees(campaign.game, stored)
    if words[0].key == "upgrade":
        return _from_the_start(campaign, stored, words)
    with suppress(RiskctlError):  # The packet may have come into the box during this game.
        if (repair := _from_the_start(campaign, stored, words)).lines_lost <= lost:
            return repair
    _keep_what_agrees(campaign.restore(stored)[0].game, stored)
    repair = _here(campaign, words, rewind=True)
    return repair._replace(lines_lost=repair.lines_lost + lost)


def _compiles(stored: Saved) -> bool:
    return not stored.box(stored.hidden.box).book(tuple(stored.hidden.opened)).problems


def _here(campaign: Campaign, words: Sequence[Word], rewind: bool) -> Repair:
    runner, game = campaign.runner(), campaign.game
    before, was_asking, length = game.box, game.question is not None, len(list(game.record.lines()))
    command = ChangeBox(repack(before, game.opened, words, runner.finder))
    runner.check(command.change, _TRIALS if words[0].key == "add" else 0)
    lost = 0
    while True:
        try:
            runner.change_box(command)
            return Repair(before, command.change, runner.warnings, was_asking, lost)
        except (IllegalMove, RuleError) as failure:
            last = game.record.entries[-1].what if game.record.entries else None
            if not rewind or last is None or isinstance(last, ChangeBox | Rename | PlayedOnBoard):
                advice = "Fix the position with `correct`, or add --rewind to take moves back until it fits."
                raise failure.noting(advice if isinstance(last, Move) else "") from None
            game.undo(len(game.record.entries) - 1)
            lost = length - len(list(game.record.lines()))


def _from_the_start(campaign: Campaign, stored: Saved, words: Sequence[Word]) -> Repair:
    """Changes the box as the game in progress found it, and plays that game again as far as it goes."""
    start = stored.changed(moves=None)
    if _compiles(stored):
        campaign.restore(start)
        repair = _here(campaign, words, rewind=False)
    else:
        finder, before, opened = Finder(Path()), stored.box(stored.hidden.box), tuple(stored.hidden.opened)
        finder.frozen |= stored.sources
        change = repack(before, opened, words, finder)
        with hiding_errors(change.bundles):
            warnings = hide_warnings(change.bundles, check_box_change(change, opened))
            verify_change(before, change.box, opened, change.packets)
        repair = Repair(before, change, warnings)
        start = start.changed(
            box=contents_of(change.box, finder),
            opened=[name for name in opened if name in change.box.packets],
            preface=[*stored.hidden.preface, change.line],
        )
        campaign.restore(start._replace(sources=finder.frozen), forgiving=True)
    if stored.hidden.moves is None:
        return repair
    campaign.restore(campaign.saved().changed(moves=stored.hidden.moves))
    return repair._replace(lines_lost=_keep_what_agrees(campaign.game, stored))


def _keep_what_agrees(game: Game, stored: Saved) -> int:
    """Takes back each move that did not go as recorded, with the same chance. Gives the lines lost."""
    recorded = _told(stored.hidden.moves or [])
    kept = 0
    for index in range(len(game.record.entries)):
        lines = _told(list(game.record.entry_lines(index)))
        if lines != recorded[kept : kept + len(lines)]:
            game.undo(index)
            break
        kept += len(lines)
    return len(recorded) - kept


def _told(lines: Sequence[str]) -> list[str]:
    return [line for line in without_queues(lines) if line != BEGINNING]
