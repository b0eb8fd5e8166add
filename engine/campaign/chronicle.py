"""The story of a campaign, as far as the whole table may know it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from ...dsl.problems import Failure
from ...dsl.rulebook import Attribute
from ..game import Game
from ..things import Thing
from ..views import View
from ..wrapping import wrap
from .saved import encoded
from .schema import PastGame, Standing


def past_game(game: Game, lines: Sequence[str]) -> PastGame:
    """What the history keeps of a game that is over."""
    world, number = game.world, game["game_number"]
    return PastGame(
        number=number,
        ended=date.today(),
        rounds=game["round"],
        winners=[each.name for each in _players(game, "winners", [game["winner"]])],
        standings=[
            Standing(name=each.name, score=_score(game, each))
            for each in _players(game, "standings", game.players)
        ],
        opened=[
            name for name in game.opened if world.get(world.things["packet"][name], "opened_in") == number
        ],
        record=encoded(wrap("\n".join(lines))),
    )


def _players(game: Game, value: str, otherwise: Sequence[Thing | None]) -> list[Thing]:
    """A rule that goes wrong here must not keep the game from being saved."""
    try:
        players: Sequence[Thing | None] = game.value(value)
    except Failure:
        players = otherwise
    return [player for player in players if player]


def _score(game: Game, player: Thing) -> int | None:
    score = game.book.roles.get("score")
    try:
        return View(game, None).get(player, score) if isinstance(score, Attribute) else None
    except Failure:
        return None
