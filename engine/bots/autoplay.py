"""Lets bots play on, and makes sure on the way that people could too."""

from collections.abc import Callable

from ...dsl.support.errors import RuleError
from ..game.commands import DeclareWinner, Skip
from ..game.flow import Stage
from ..game.game import Game
from ..views.view import View
from .bots import DefaultBot, first_moves

MOST_TURNS = 1_000
LONGEST_TURN = 8_000  # Moves. The default bot finds its way out of a circle sooner than that.


def autoplay(game: Game, turns: int) -> None:
    """The default bot plays every seat for this many turns, or to the end of the game."""
    bot, clock = DefaultBot(game.chance.stream[0]), Clock(game)
    survey(game)
    while clock.turns < turns and not game.is_over:
        game.play(bot.choose(game))
        clock.tick()


def finish_setup(game: Game) -> None:
    """The rules of a game's end may count on what its set-up does, so bots play it."""
    _play_while(game, lambda: game.question is not None or game.flow.is_in_setup)


def skip_game(game: Game) -> None:
    """Brings a game to `over`. The first seat still in it wins, and its ending phases are skipped."""
    finish_setup(game)
    if game.stage is Stage.PLAYING:
        game.play_unchecked(DeclareWinner(next(iter(game.value("contenders")), None)))
    _play_while(game, lambda: not game.is_over)


def _play_while(game: Game, condition: Callable[[], bool]) -> None:
    bot, clock = DefaultBot(game.chance.stream[0]), Clock(game)
    while condition():
        if game.question:
            game.play(game.question.default or bot.choose(game))
        elif game.stage is Stage.SEATED:
            game.begin()
        elif game.stage is Stage.ENDED:
            game.play_unchecked(Skip("phase"))
        else:
            game.play(bot.choose(game))
        clock.tick()


def survey(game: Game) -> None:
    """Works out all that a table shows of a position: the legal moves, and who may see what."""
    for verb, _ in game.open_verbs():
        first_moves(game, verb.rule)
    secrets = [attribute for attribute in game.book.every_attribute() if attribute.is_secret]
    for player in game.players:
        view = View(game, player)
        for attribute in secrets:
            for thing in game.players if attribute.holder == "player" else game.world.holders(attribute):
                view.sees(thing, attribute)


class Clock:
    """Counts turns, and stops one that does not end. A player's step of the set-up is a turn too."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.turns = 0
        self._turn = self._now()
        self._moves = 0

    def _now(self) -> object:
        return self.game["current"], self.game["round"], self.game["game_number"]

    def tick(self) -> None:
        """Call it after each move."""
        self._moves += 1
        if (now := self._now()) != self._turn:
            self.turns, self._turn, self._moves = self.turns + 1, now, 0
        elif self._moves > LONGEST_TURN:
            phase = self.game.flow.phase()
            advice = "A phase needs an `until` that is sure to come true, or an action that ends it."
            raise RuleError(
                "endless_phase",
                "The {phase} phase has not ended after {limit:,} moves.",
                phase=self.game.phase,
                limit=LONGEST_TURN,
                at=phase and phase.span,
                advice=advice,
            )
