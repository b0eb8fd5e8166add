"""Plays one game of a campaign again, from the world that it began with, so a late game costs no more."""

from collections.abc import Callable
from contextlib import suppress

from pydantic import ValidationError

from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.transcript import read_lines
from ..box.frozen_sources import Decoder
from ..game.game import Game
from ..game.match import Match
from ..machine.stored_values import from_data, to_data
from ..transcript.header import Header
from . import lasting_state, move_log
from .live import LiveCampaign
from .save_file import Saved
from .schema import GameStart, PastGame, SavedSeating


def replay_game(
    saved: Saved, index: int, prepare: Callable[[Game], None]
) -> tuple[Game, RiskctlError | None]:
    """A game of the history, or with the history's length, the game in progress. Also what stopped it.

    `prepare` gets the game before any move.
    """
    campaign = LiveCampaign(saved)
    campaign.on_new_game = prepare
    if index == len(saved.history):
        match, failure = campaign.restore(saved)
        return match.game, failure
    past = saved.history[index]
    match = at_start(campaign, saved, stored_start(past, saved))
    return match.game, play_again(match, saved, past)


def show_lasting_state(game: Game, saved: Saved) -> None:
    """Gives a finished game the lasting values of the campaign as it is now, which may have been edited."""
    now = Game(saved.box(saved.hidden.box), tuple(saved.hidden.opened))
    lasting_state.restore(now.world, [saved.world, saved.hidden.world], saved.locate)
    world = game.world
    for thing, attribute in lasting_state.lasting_slots(now.world):
        own = world.book.attribute(thing.kind, attribute.word)
        # Since that game, a packet may have been replaced or a player renamed.
        twin = world.root if thing is now.world.root else world.by_id(thing.kind, thing.id)
        if twin and own and own.type == attribute.type:
            with suppress(InputError):
                world.put(twin, own.slot, from_data(to_data(getattr(thing, attribute.slot)), own.type, world))


def stored_start(past: PastGame, saved: Saved) -> GameStart:
    try:
        start = GameStart.model_validate_json(Decoder().unwrap(past.start))
        box = start.box
        words = {box.rules, box.map or box.rules, *box.packets.values()}
        if words <= saved.sources.keys() and {*start.opened} <= box.packets.keys():
            return start
    except (ValidationError, InputError):
        pass
    template = "The start of game {number} is damaged."
    raise InputError("encoded_damaged", template, number=past.number, at=saved.locate(["start"]))


def at_start(campaign: LiveCampaign, saved: Saved, start: GameStart) -> Match:
    before = saved._replace(seats=SavedSeating(), world=start.shown, history=(), origin=None)
    return campaign.restore(
        before.changed(box=start.box, opened=start.opened, world=start.hidden, moves=None)
    )[0]


def play_again(match: Match, saved: Saved, past: PastGame) -> RiskctlError | None:
    game, header = match.game, Header()
    # If the game before could not be played to its end, the start has not counted it.
    game.world.put(game.world.root, "game__game_number", past.number - 1)
    _, header_lines, moves = move_log.record_parts(past)
    for line in read_lines(move_log.as_source(header_lines)):
        header.add(line)
    match.seating = header.read(game)
    return move_log.replay(match, dict(saved.sources), moves)
