"""Plays one game of a campaign again, from the world that it began with, so a late game costs no more."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, cast

from pydantic import ValidationError

from ...dsl.support import cache
from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.transcript import HEADER_WORDS, read_lines
from ..box.encoding import Decoder
from ..game.game import Game
from ..game.record import Seating
from ..machine.things import Thing, Value
from ..machine.world import World
from ..transcript.header import Header
from . import lasting_state, move_log
from .campaign import Campaign
from .save_file import Saved
from .schema import GameStart, PastGame, SavedSeating

_GAMES_IN_A_CACHE_ENTRY = 4


class Replayed(NamedTuple):
    game: Game
    failure: RiskctlError | None  # What stopped it before the end of its record.


def replay_game(campaign: Campaign, index: int, prepare: Callable[[Game], None]) -> Replayed:
    """A game of the history, or with the history's length, the game in progress.

    `prepare` gets the game before any move. The campaign stays at that game, so it must not be saved.
    """
    assert not campaign.disk.is_locked
    saved = campaign.saved()
    if index == len(saved.history):
        campaign.on_new_game = prepare
        failure = campaign.restore(saved)
    else:
        past = saved.history[index]
        start = _stored_start(past, saved) if past.start else _worked_out_start(campaign, saved, index)
        campaign.on_new_game = prepare
        failure = _play(campaign, saved, start, past)
    return Replayed(campaign.game, failure)


def show_lasting_state(game: Game, saved: Saved) -> None:
    """Gives a finished game the lasting values of the campaign as it is now, which may have been edited."""
    now = Game(saved.box(saved.hidden.box), tuple(saved.hidden.opened))
    lasting_state.restore(now.world, [saved.world, saved.hidden.world], saved.locate)
    world = game.world
    for thing, attribute in lasting_state.lasting_slots(now.world):
        own = world.book.attribute(thing.kind, attribute.word)
        with suppress(KeyError):  # Since that game, a packet may have been replaced or a player renamed.
            twin = world.root if thing is now.world.root else _counterpart(thing, world)
            if own and own.type == attribute.type:
                world.put(twin, own.slot, _counterpart(getattr(thing, attribute.slot), world))


def _counterpart(value: Value, world: World) -> Value:
    """The same value in another world. Raises `KeyError` if that world lacks one of its things."""
    if isinstance(value, tuple):
        return tuple(_counterpart(item, world) for item in cast("tuple[Value, ...]", value))
    if isinstance(value, Thing):
        twin = value.kind in world.things and world.by_id(value.kind, value.id)
        if not twin:
            raise KeyError(value.id)
        return twin
    return value


def _stored_start(past: PastGame, saved: Saved) -> GameStart:
    try:
        start = GameStart.model_validate_json(Decoder().unwrap(past.start))
        box = start.box
        words = {box.rules, box.map or box.rules, *box.packets.values()}
        if words <= saved.sources.keys() and {*start.opened} <= box.packets.keys():
            return start
    except (ValidationError, InputError):
        pass
    raise InputError(
        "encoded_damaged",
        "The start of game {number} is damaged.",
        number=past.number,
        at=saved.locate(["start"]),
    )


def _worked_out_start(campaign: Campaign, saved: Saved, index: int) -> GameStart:
    """Format 1 kept no starts. They are found by playing its games in order, once, and are then cached."""
    games = [game for game in saved.history if not game.start]
    wanted = games.index(saved.history[index])
    starts = [GameStart(box=saved.hidden.first_box).model_dump_json()]
    while len(starts) <= wanted + 1:
        first = starts.pop()
        batch = games[len(starts) : len(starts) + _GAMES_IN_A_CACHE_ENTRY]
        key = "\n".join(["starts", first, *(game.record for game in batch)])
        starts += cache.remembered(key, partial(_starts_of, campaign, saved, first, batch))
    return GameStart.model_validate_json(starts[wanted])


def _starts_of(campaign: Campaign, saved: Saved, first: str, games: Sequence[PastGame]) -> list[str]:
    """As JSON: the start of each game, and then the world after the last."""
    start, starts = GameStart.model_validate_json(first), list[str]()
    for past in games:
        start = _after_changes(campaign, saved, start, _parts(past)[0])
        starts.append(start.model_dump_json())
        _play(campaign, saved, start, past)
        start = campaign.saved().game_start()
    return [*starts, start.model_dump_json()]


def _after_changes(campaign: Campaign, saved: Saved, start: GameStart, changes: Sequence[str]) -> GameStart:
    if not changes:
        return start
    _load(campaign, saved, start)
    campaign.runner.run(move_log.as_source(changes))
    return campaign.saved().game_start()


def _play(campaign: Campaign, saved: Saved, start: GameStart, past: PastGame) -> RiskctlError | None:
    _load(campaign, saved, start)
    game, header = campaign.game, Header()
    # If the game before could not be played to its end, the start has not counted it.
    game.world.put(game.world.root, "game__game_number", past.number - 1)
    _, header_lines, moves = _parts(past)
    for line in read_lines(move_log.as_source(header_lines)):
        header.add(line)
    return move_log.replay(campaign.runner, header.seating(game, Seating(())), moves)


def _load(campaign: Campaign, saved: Saved, start: GameStart) -> None:
    before = saved._replace(seats=SavedSeating(), world=start.shown, history=(), origin=None)
    campaign.restore(before.changed(box=start.box, opened=start.opened, world=start.hidden, moves=None))
    campaign.runner.finder.folder = None  # A record names no file.


def _parts(past: PastGame) -> tuple[list[str], list[str], list[str]]:
    """What changed before the game, its header, and its moves."""
    lines = Decoder().unwrap(past.record).split("\n")
    header = [index for index, line in enumerate(lines) if line.partition(" ")[0] in HEADER_WORDS] or [0]
    return lines[: header[0]], lines[header[0] : header[-1] + 1], lines[header[-1] + 1 :]
