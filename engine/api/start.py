"""Starts a game from Python. The arguments mean the same as a transcript's header."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import partial
from random import SystemRandom
from typing import TypeAlias

from ...dsl.support.errors import InputError
from ..box.box import Box
from ..box.loading import DEFAULT_RULES, pack
from ..game.commands import Seat, Seating, SitDown
from ..game.game import Game as LiveGame
from ..game.match import Match
from .game import Game, Origin, begin_if_due, explained, require_type

NameOrPath: TypeAlias = str | os.PathLike[str]
Option: TypeAlias = int | bool | str | Sequence[int | bool | str] | None


def new_game(
    players: Sequence[str],
    *,
    seed: int | None = None,
    rules: NameOrPath = DEFAULT_RULES,
    packets: Sequence[NameOrPath] | NameOrPath = "all",
    map: NameOrPath | None = None,
    options: Mapping[str, Option] | None = None,
) -> Game:
    """The first game of a new campaign, at its first move. With no seed, it takes a random one."""
    require_type("`players`", players, (list, tuple), "a list such as ['ana', 'bo']")
    require_type("A seed", seed, (int, type(None)), "a whole number")
    require_type("`options`", options, (Mapping, type(None)), "a dict such as {'round_limit': 5}")
    require_type("`packets`", packets, (list, tuple, str, os.PathLike), "a list of names and paths")
    for name in players:
        require_type("A player", name, str, "a name such as 'ana'")
    if not players:
        raise InputError("no_players", "A game needs players, such as ['ana', 'bo'].")
    chosen = [packets] if isinstance(packets, str | os.PathLike) else packets
    for name, value in (options or {}).items():
        wanted = "a whole number, a bool, a str, None or a list"
        require_type(f"The option {name!r}", value, (int, str, list, tuple, type(None)), wanted)
    seed = SystemRandom().getrandbits(120) if seed is None else int(seed)
    with explained():
        packet_words = [_word("A packet", each) for each in chosen]
        box = pack(_word("`rules`", rules), packet_words, None if map is None else _word("`map`", map))
        match = Match(LiveGame(box))
        match.apply(SitDown(Seating(tuple(Seat(name) for name in players), options or {}, seed)))
        begin_if_due(match)
    return Game(Origin(partial(_begun, box, match.seating), is_sample=False), [], match.game)


def _word(what: str, value: NameOrPath) -> str:
    require_type(what, value, (str, os.PathLike), "a name or a path")
    return value if isinstance(value, str) else os.path.abspath(value)  # noqa: PTH100


def _begun(box: Box, seating: Seating) -> LiveGame:
    match = Match(LiveGame(box))
    match.apply(SitDown(seating))
    begin_if_due(match)
    return match.game
