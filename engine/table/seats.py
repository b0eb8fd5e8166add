"""Who need not be asked: bots, players on `auto`, and those who have given a standing answer."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from typing import Any, NamedTuple

from ...dsl import terms as t
from ...dsl.errors import IllegalMove, InputError, RiskctlError
from ...dsl.terms import Rule
from ...dsl.transcript import Typed
from ...dsl.types import TEXT
from ..bots.bots import DefaultBot
from ..game.game import Game
from ..game.notation import read_move
from ..machine.moves import Move
from ..machine.things import Thing
from ..views.move_options import MoveOptions
from ..views.secret_moves import secrets_of
from .short_forms import in_full

_NOTE = "seats"


class StandingAnswer(NamedTuple):
    """An answer as typed, and the game, or the turn of a game, for which it holds."""

    player: str
    answer: str
    during: str


class SeatControl:
    """It is kept in the campaign's notes, so it outlasts the sitting. Players go by their ids."""

    def __init__(self, notes: MutableMapping[str, Any]) -> None:
        self._notes = notes
        try:
            kept = notes.get(_NOTE, {})
            self.bots = {str(id) for id in kept.get("bots", ())}
            self.on_auto = {str(id) for id in kept.get("auto", ())}
            self.standing = [StandingAnswer(*map(str, each)) for each in kept.get("standing", ())]
        except (TypeError, AttributeError):  # A file edited by hand: everyone is simply asked.
            self.bots, self.on_auto, self.standing = set[str](), set[str](), list[StandingAnswer]()
        self._bot: tuple[object, DefaultBot] | None = None

    def note(self) -> None:
        standing = [list(each) for each in self.standing]
        self._notes[_NOTE] = {"bots": sorted(self.bots), "auto": sorted(self.on_auto), "standing": standing}

    def is_bot(self, player: Thing | None) -> bool:
        return player is not None and player.id in self.bots

    def people(self, game: Game) -> list[Thing]:
        return [player for player in game.players if not self.is_bot(player)]

    def move(self, game: Game) -> Move | None:
        """The move that the mover need not be asked for."""
        player = game.mover
        if game["under_way"]:
            self.on_auto.clear()
        if player is None or game.is_over:
            return None
        if self.is_bot(player):
            return self._bot_for(game).choose(game)
        if game.question:
            return self._standing_answer(game, player)
        return self._chore(game, player) if player.id in self.on_auto else None

    def _bot_for(self, game: Game) -> DefaultBot:
        if self._bot is None or self._bot[0] is not game.record:
            self._bot = game.record, DefaultBot(bot_seed(game))
        return self._bot[1]

    def _chore(self, game: Game, player: Thing) -> Move | None:
        verbs = [each.rule for each in MoveOptions.open(game, with_secrets=True) if each.is_possible]
        weighty = [rule for rule in verbs if _is_weighty(game, rule)]
        if all(rule in weighty or rule is game.book.roles.get("concession") for rule in verbs):
            return None
        return self._bot_for(game).choose(game, avoid=weighty)

    def standing_of(self, game: Game, player: Thing) -> list[StandingAnswer]:
        """The newest first."""
        self.standing = [each for each in self.standing if each.during in (this_game(game), this_turn(game))]
        return [each for each in reversed(self.standing) if each.player == player.id]

    def standing_moves(self, game: Game) -> list[Move]:
        """The standing answers that mean the same at every question, and that are no secret."""
        moves: list[Move] = []
        for player in game.players:
            for standing in self.standing_of(game, player):
                with suppress(InputError):
                    if (line := Typed(standing.answer).line()) and line.verb.key not in secrets_of(
                        game.book
                    ).private:
                        moves.append(read_move(game, line)._replace(player=player))
        return moves

    def _standing_answer(self, game: Game, player: Thing) -> Move | None:
        assert game.question
        for standing in self.standing_of(game, player):
            try:
                line = Typed(standing.answer).line()
                if line and line.verb.key in game.question.verbs:
                    with game.evaluating():
                        return game.validate(read_move(game, in_full(game, line, with_secrets=True)))[1]
            except (IllegalMove, InputError):
                continue
        return None


def only_answer(game: Game) -> Move | None:
    """The answer to a question that everyone can see to have no other."""
    question = game.question
    if question is None or any(each.hidden for each in MoveOptions.open(game)):
        return None
    if any(local.type == TEXT for verb, _ in question.answers for local in verb.rule.locals):
        return None
    moves: Iterator[Move] = game.legal_moves()
    try:
        first, second = next(moves, None), next(moves, None)
    except RiskctlError:
        return None
    return None if second else first


def bot_seed(game: Game) -> str:
    """A seed for a bot that is the same whenever the game stands here."""
    return f"{game.record.seating.seed}/{game['game_number']}/{len(game.record.entries)}"


def this_game(game: Game) -> str:
    return f"game {game['game_number']}"


def this_turn(game: Game) -> str:
    return f"{this_game(game)}, round {game['round']}, {game['current'] and game['current'].id}"


def _is_weighty(game: Game, verb: Rule) -> bool:
    """`auto` spends nothing that outlasts the game, and makes no secret choice off the board."""
    written = [part.attribute for part in verb.parts if isinstance(part, t.Write)]
    is_secret = verb.name in secrets_of(game.book).sealed and game.book.roles.get("strength") not in written
    return is_secret or any(each.lifetime == "campaign" for each in written)
