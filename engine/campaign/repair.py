"""Changes a campaign from outside a game. Its box can be changed even if its game cannot go on."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from ...dsl.support.errors import Problem, RiskctlError
from ...dsl.transcript import Line
from ..box import box_changes
from ..box.box import Box
from ..box.box_changes import BoxChange, Finder
from ..box.loading import wrapped_among
from ..box.wrapping import hide_warnings, hiding_errors
from ..checking.box_change_check import check_box_change
from ..game.record import BEGINNING
from ..machine.moves import Move
from ..machine.people import people_called
from ..transcript.runner import TranscriptRunner
from .campaign import Campaign
from .move_log import without_queues
from .save_file import Saved, advising, contents_of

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
    were_two: bool
    was_asking: bool


def rename_player(campaign: Campaign, line: Line) -> Renamed:
    """Does a `campaign rename` statement, and takes no default."""
    runner, world = campaign.runner, campaign.game.world
    before, was_asking = dict(world.people), campaign.game.question is not None
    (person,) = people_called(before, [line.words[1].text])
    runner.takes_defaults = False
    runner.feed(line)
    (heir,) = (each for each in world.people.values() if each not in before.values())
    assert person
    for key, note in campaign.notes.items():
        campaign.notes[key] = _with_id(note, person.id, heir.id)
    return Renamed(person.name, heir.name, len(world.people) < len(before), was_asking)


def _with_id(note: JsonValue, old: str, new: str) -> JsonValue:
    """The table's notes list players by their ids, such as those whom a bot plays."""
    if isinstance(note, dict):
        return {key: _with_id(value, old, new) for key, value in note.items()}
    if isinstance(note, list):
        return [new if item == old else _with_id(item, old, new) for item in note]
    return note


def change_box(campaign: Campaign, line: Line, folder: Path, rewind: bool = False) -> Repair:
    """Does a `campaign` statement, and takes no default. With `rewind`, moves give way until it fits."""
    stored = campaign.saved()
    if not _compiles(stored):
        return _from_the_start(campaign, stored, line, folder)
    with advising(campaign.disk):
        is_whole = campaign.restore(stored) is None
    if is_whole:
        return _here(campaign.runner, line, folder, rewind)
    # The change goes before the game or after what is left of it, whichever keeps more.
    lost = _keep_what_agrees(campaign.runner, stored)
    if line.words[0].key == "upgrade":
        return _from_the_start(campaign, stored, line, folder)
    try:
        repair = _from_the_start(campaign, stored, line, folder)
        if repair.lines_lost <= lost:
            return repair
    except RiskctlError:
        pass  # The packet may have come into the box during this game.
    campaign.restore(stored)
    _keep_what_agrees(campaign.runner, stored)
    repair = _here(campaign.runner, line, folder, rewind=True)
    return repair._replace(lines_lost=repair.lines_lost + lost)


def _compiles(stored: Saved) -> bool:
    return not stored.box(stored.hidden.box).book(tuple(stored.hidden.opened)).problems


def _here(runner: TranscriptRunner, line: Line, folder: Path, rewind: bool) -> Repair:
    runner.folder = folder
    game = runner.game
    before, was_asking, length = game.box, game.question is not None, len(list(game.record.lines()))
    change = runner.repacked(line, _TRIALS if line.words[0].key == "add" else 0)
    lost = 0
    while True:
        try:
            runner.change_box(change)
            return Repair(before, change, runner.warnings, was_asking, lost)
        except RiskctlError as failure:
            entries = game.record.entries
            if not rewind or not entries or str(entries[-1].what).startswith("campaign "):
                advice = "Fix the position with `correct`, or add --rewind to take moves back until it fits."
                raise failure.noting(
                    advice if isinstance(entries and entries[-1].what, Move) else ""
                ) from None
            game.undo(len(entries) - 1)
            lost = length - len(list(game.record.lines()))


def _from_the_start(campaign: Campaign, stored: Saved, line: Line, folder: Path) -> Repair:
    """Changes the box as the game in progress found it, and plays that game again as far as it goes."""
    start = stored.changed(moves=None)
    if _compiles(stored):
        campaign.restore(start)
        repair = _here(campaign.runner, line, folder, rewind=False)
    else:
        finder, before, opened = Finder(folder), stored.box(stored.hidden.box), tuple(stored.hidden.opened)
        finder.frozen |= stored.sources
        wrapped = wrapped_among(line.words[1:], folder)
        with hiding_errors(wrapped):
            change = box_changes.repack(before, opened, line.words, finder)
            repair = Repair(before, change, hide_warnings(wrapped, check_box_change(change, before, opened)))
        start = start.changed(
            box=contents_of(change.box, finder),
            opened=[name for name in opened if name in change.box.packets],
            preface=[*stored.hidden.preface, change.line],
        )
        campaign.restore(start._replace(sources=finder.frozen), forgiving=True)
    if stored.hidden.moves is None:
        return repair
    campaign.restore(campaign.saved().changed(moves=stored.hidden.moves))
    return repair._replace(lines_lost=_keep_what_agrees(campaign.runner, stored))


def _keep_what_agrees(runner: TranscriptRunner, stored: Saved) -> int:
    """Takes back each move that did not go as recorded, with the same chance. Gives the lines lost."""
    game, recorded = runner.game, _told(stored.hidden.moves or [])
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
