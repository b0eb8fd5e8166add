"""Reads the `dice` and `draw` lines, which fix what chance will give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...dsl.support import limits
from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.support.text import name_key
from ...dsl.transcript import Word, leading_names
from ..game.game import Game
from ..game.record import Seat
from ..machine.chance import QueuedDie, QueuedDraw
from ..machine.world import CREATED_ID


def read_dice(words: Sequence[Word]) -> Iterator[QueuedDie]:
    for word in words:
        if word.number is None or not 1 <= word.number <= limits.DIE_SIDES:
            advice = "A die's result is a number from 1 up."
            raise InputError(
                "impossible_die", "No die shows `{word}`.", word=word.text, at=word.span, advice=advice
            )
        yield QueuedDie(word.number, word.span)


def read_draws(game: Game, words: Sequence[Word], coming: Sequence[Seat]) -> Iterator[QueuedDraw]:
    """`coming` are the players of a game that is not seated yet."""
    position = 0
    while position < len(words):
        ahead = words[position : position + limits.WORDS_IN_A_NAME]
        meanings, length = _meanings(game, ahead, coming)
        yield QueuedDraw(tuple(meanings), ahead[0].span)
        position += length


def _meanings(game: Game, words: Sequence[Word], coming: Sequence[Seat]) -> tuple[list[tuple[str, str]], int]:
    """What the first name could be. It may be a sealed packet's, which the next move may open."""
    world, first = game.world, words[0]
    for name, length in leading_names(words):
        things = [(kind, thing.id) for kind in world.things if (thing := world.by_name(kind, name))]
        people = (
            [("player", name_key(name))]
            if any(name_key(seat.name) == name_key(name) for seat in coming)
            else []
        )
        if things or people:
            return people + things, length
    if first.key in world.people:
        return [("player", first.key)], 1
    if (created := CREATED_ID.fullmatch(first.key)) and created["kind"] in world.things:
        # The next move may create it.
        copies = [copy for copy, model in game.book.copied_from.items() if model == created["kind"]]
        return [(kind, first.key) for kind in (created["kind"], *copies)], 1
    sealed = [
        (kind, first.key)
        for packet in game.box.packets
        for kind, ids in game.box.book(game.box.way_to(packet)).things.items()
        if first.key in ids
    ]
    if sealed:
        return list(dict.fromkeys(sealed)), 1
    advice = did_you_mean(first.key, [id for ids in world.things.values() for id in ids])
    raise InputError(
        "unknown_card", "There is no card `{name}`.", name=first.text, at=first.span, advice=advice
    )
