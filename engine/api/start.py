"""Starts a game from Python. The arguments become a transcript's header, so they mean the same."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from random import SystemRandom
from typing import TypeAlias

from ...dsl.support import limits
from ...dsl.support.errors import InputError
from ...dsl.support.text import quote
from ...dsl.transcript import Typed
from ..box.box import Box
from ..box.loading import DEFAULT_RULES
from ..game.game import Game as LiveGame
from ..game.record import Seating, written
from ..transcript.runner import TranscriptRunner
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
    header = [
        f"rules {_word('`rules`', rules)}",
        *([] if map is None else [f"map {_word('`map`', map)}"]),
        " ".join(["packets", *([_word("A packet", each) for each in chosen] or ["none"])]),
        " ".join(["players", *(quote(name) for name in players)]),
        *_option_lines(options or {}),
        f"seed {SystemRandom().randrange(limits.NUMBER) if seed is None else int(seed)}",
    ]
    runner = TranscriptRunner()
    runner.takes_defaults = False
    with explained():
        for text in header:
            if line := Typed(text).line():
                runner.feed(line)
        live = runner.seated()
        begin_if_due(live)
    return Game(Origin(partial(_begun, live.box, live.record.seating), is_sample=False), [], live)


def _word(what: str, value: NameOrPath) -> str:
    require_type(what, value, (str, os.PathLike), "a name or a path")
    return quote(value if isinstance(value, str) else os.path.abspath(value))  # noqa: PTH100


def _option_lines(options: Mapping[str, Option]) -> Iterator[str]:
    for name, value in options.items():
        wanted = "a whole number, a bool, a str, None or a list"
        require_type(f"The option {name!r}", value, (int, str, list, tuple, type(None)), wanted)
        yield f"option {quote(str(name))}={written(value)}"


def _begun(box: Box, seating: Seating) -> LiveGame:
    live = LiveGame(box)
    live.seat(seating)
    begin_if_due(live)
    return live
