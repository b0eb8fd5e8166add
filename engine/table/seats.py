"""Who need not be asked: bots, players on `auto`, and those who have given a standing answer."""

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, PlainSerializer, ValidationError

from ...dsl import terms as t
from ...dsl.support.errors import IllegalMove, InputError, RiskctlError, did_you_mean
from ...dsl.support.messages import Sentence
from ...dsl.terms import Rule
from ...dsl.transcript import Line, Typed
from ...dsl.types import TEXT
from ..bots.bots import DefaultBot, RandomBot
from ..bots.by_name import BOTS, LEVELS
from ..bots.sampling import one_way_seed
from ..game.commands import move_line
from ..game.flow import Stage
from ..game.game import Game
from ..game.notation import read_move
from ..game.snapshot import Snapshot, recycle
from ..machine.moves import Move, Question
from ..machine.things import Thing
from ..views.move_options import MoveOptions
from ..views.redaction import secrets_of
from .pace import Pace, interrupts
from .short_forms import EXTREMES, changes_the_campaign, in_full, spelt

_NOTE = "seats"
FOR_GOOD = "campaign"  # How long a standing answer holds, beside `this_game` and the like.


class StandingAnswer(NamedTuple):
    """An answer as typed, and how long it holds: for good, or for one game, turn or question."""

    player: str
    answer: str
    during: str


_Ids = Annotated[set[str], PlainSerializer(sorted)]


class SeatControl(BaseModel):
    """It is kept in the campaign's notes, so it is there when play resumes. Players go by their ids."""

    bots: _Ids = set()
    stand_ins: _Ids = set()  # Of the bots' seats, those that belong to people.
    giving_up: _Ids = set()
    auto: _Ids = set()
    standing: list[StandingAnswer] = []
    # Players, each with a question that they are asked at any pace.
    asking: Annotated[set[tuple[str, str]], PlainSerializer(sorted)] = set()
    late: dict[str, str] = {}  # Those whom a bot plays after a deadline, each with the turn that it is for.
    pace: Pace = Pace()
    opponent: str | None = None  # The level of all seats,
    levels: dict[str, str] = {}  # and of some.
    _saved: object = None
    _record: object = None  # Of the game that the bots below are for.
    _bots: dict[str, RandomBot] = {}

    @classmethod
    def read(cls, notes: Mapping[str, Any], opponent: str | None = None) -> Self:
        try:
            seats = cls.model_validate(notes.get(_NOTE, {}))
        except ValidationError:  # A file edited by hand: everyone is simply asked.
            seats = cls()
        seats._saved = seats.model_dump(mode="json", exclude_defaults=True)
        if opponent:
            seats.opponent, seats.levels = opponent, {}
        return seats

    def save(self, notes: MutableMapping[str, Any]) -> bool:
        """Says whether anything has changed."""
        before, self._saved = self._saved, self.model_dump(mode="json", exclude_defaults=True)
        if before != self._saved:
            notes[_NOTE] = self._saved
        return before != self._saved

    def level(self, id: str) -> str:
        """The one of `LEVELS` at which a bot plays this seat."""
        bot = BOTS.get(self.levels.get(id) or self.opponent or "")
        return next((level for level, each in LEVELS.items() if each is bot), "hard")

    def adviser(self, game: Game) -> RandomBot:
        """The bot that gives hints. People who choose an easy opponent still get good advice."""
        return _new_bot("hard", game)

    def start_game(self, bots: set[str], keeps_stand_ins: bool) -> None:
        self.stand_ins = self.stand_ins - self.giving_up if keeps_stand_ins else set[str]()
        self.bots = bots | self.stand_ins
        self.auto, self.giving_up = set[str](), set[str]()

    def set_bot(self, player: Thing, is_bot: bool) -> None:
        if not is_bot:
            for ids in (self.bots, self.stand_ins, self.giving_up):
                ids.discard(player.id)
            self.late.pop(player.id, None)
        elif player.id not in self.bots:
            self.bots.add(player.id)
            self.stand_ins.add(player.id)

    def stand_in_once(self, game: Game, player: Thing) -> None:
        self.set_bot(player, True)
        self.late[player.id] = f"{this_turn(game)}, {game.stage.name}"

    def hand_back(self, game: Game) -> None:
        """Returns the seats that a bot had for one turn or one question, once that is over."""
        for player in (each for each in game.players if each.id in self.late):
            is_needed = not game.is_over and player in (game["current"], *game.asked)
            if not (is_needed and self.late[player.id] == f"{this_turn(game)}, {game.stage.name}"):
                self.set_bot(player, False)

    def give_up(self, player: Thing) -> None:
        self.set_bot(player, True)
        self.giving_up.add(player.id)
        self.late.pop(player.id, None)

    def resignation(self, game: Game) -> Move | None:
        """That of a mover who has given up, once the rules allow it."""
        rule = game.book.roles.get("concession")
        if not (isinstance(rule, Rule) and game.mover and game.mover.id in self.giving_up):
            return None
        return next(game.legal_moves(rule.name), None)

    def on_resigned(self, game: Game, move: Move) -> None:
        """The seat is the person's again, for an undo or the next game."""
        is_concession = game.book.rules.get(move.verb) is game.book.roles.get("concession", False)
        if is_concession and move.player and move.player.id in self.giving_up:
            self.set_bot(move.player, False)

    def set_auto(self, game: Game, players: Sequence[Thing], is_on: bool) -> None:
        if is_on and (game["under_way"] or game.is_over):
            advice = Sentence("`seat NAME bot` hands a whole game to a bot.")
            raise IllegalMove("setup_is_over", "The set-up is over.", advice=advice)
        ids = {player.id for player in players}
        self.auto = self.auto | ids if is_on else self.auto - ids

    def keep_early_answer(self, game: Game, answer: Move) -> None:
        assert answer.player
        self.standing = [
            *self.standing,
            StandingAnswer(answer.player.id, move_line(answer), this_question(game)),
        ]

    def add_standing_answer(self, game: Game, player: Thing, answer: Line, during: str) -> StandingAnswer:
        standing = StandingAnswer(player.id, _answer_in_full(game, answer), during)
        self.standing = [*(each for each in self.standing if each != standing), standing]
        return standing

    def clear_standing_answers(self, player: Thing, verbs: Sequence[str] = ()) -> None:
        """All of them, or those with these verbs."""
        cleared = [each for each in self.standing if not verbs or Typed(each.answer).verb in verbs]
        self.standing = [each for each in self.standing if each.player != player.id or each not in cleared]

    def is_bot(self, player: Thing | None) -> bool:
        return player is not None and player.id in self.bots

    def people(self, game: Game) -> list[Thing]:
        return [player for player in game.players if not self.is_bot(player)]

    def is_watched_bot(self, game: Game) -> bool:
        """Whether it is a bot's turn, and there are people to tell what it did."""
        return self.is_bot(game["current"]) and bool(self.people(game))

    def bot_must_move(self, game: Game) -> bool:
        player = game.mover
        if player is None or (game.stage in (Stage.SEATED, Stage.STAGING) and not game.question):
            return False
        if self.is_bot(player):
            return self.resignation(game) is None
        is_on_auto = player.id in self.auto and not (game.question or game["under_way"])
        return is_on_auto and _left_to_the_player(game) is not None

    def move(self, game: Game) -> Move | None:
        """The move that the mover need not be asked for."""
        player = game.mover
        if game["under_way"]:
            self.auto.clear()
        if game.question:
            self.standing = [each for each in self.standing if each.during in _now(game)]
        if player is None or game.is_over:
            return None
        if self.is_bot(player):
            return self.bot(game, self.level(player.id)).choose(game)
        if game.question:
            return self._standing_answer(game, player) or self._unasked_default(game, game.question)
        avoided = _left_to_the_player(game) if player.id in self.auto else None
        return None if avoided is None else self.bot(game, "easy").choose(game, avoid=avoided)

    def bot(self, game: Game, level: str) -> RandomBot:
        if self._record is not game.record:
            self._record, self._bots = game.record, {}
        if level not in self._bots:
            self._bots[level] = _new_bot(level, game)
        return self._bots[level]

    def standing_of(self, game: Game, player: Thing) -> list[StandingAnswer]:
        """The newest first."""
        now = _now(game)
        return [each for each in reversed(self.standing) if each.player == player.id and each.during in now]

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

    def answers_by_itself(self, game: Game, question: Question) -> bool:
        """Whether a bot or a standing answer is there for a question."""
        verbs = {Typed(each.answer).verb for each in self.standing_of(game, question.player)}
        is_answered = not verbs.isdisjoint(question.verbs) or bool(self._unasked_default(game, question))
        return self.is_bot(question.player) or is_answered

    def _unasked_default(self, game: Game, question: Question) -> Move | None:
        """At a pace of days, a turn does not wait for another player who has not asked for that."""
        default = question.default if self.pace.name == "days" and interrupts(game, question) else None
        return default if default and (question.player.id, default.verb) not in self.asking else None

    def forget_early_answer(self, player: Thing) -> None:
        self.standing = [
            each
            for each in self.standing
            if not (each.player == player.id and each.during.startswith("question"))
        ]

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
        self.forget_early_answer(player)
        return None


def forced_answer(game: Game) -> Move | None:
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


def _new_bot(level: str, game: Game) -> RandomBot:
    if level == "easy":
        return DefaultBot(bot_seed(game))
    # Statements are not counted, since those that set a secret are none of the bot's business.
    moves = sum(isinstance(entry.what, Move) for entry in game.record.entries)
    return LEVELS[level](one_way_seed(game.chance.stream[0], game["game_number"], moves))


def bot_seed(game: Game) -> str:
    """A seed for a bot that is the same whenever the game stands here."""
    return f"{game.chance.stream[0]}/{game['game_number']}/{len(game.record.entries)}"


def this_game(game: Game) -> str:
    return f"game {game['game_number']}"


def this_turn(game: Game) -> str:
    return f"{this_game(game)}, round {game['round']}, {game['current'] and game['current'].id}"


def this_question(game: Game) -> str:
    """For an answer given before a player's turn to answer. It lapses if anyone else does not decline."""
    entries = game.record.entries
    declining = {rule.name for rule in game.book.answers if rule.is_default}
    spoken = sum(verb not in declining for verb, _, _ in entries[-1].answered) if entries else 0
    return f"question {len(entries)}.{len(game.chance.log)}.{spoken} of {this_game(game)}"


def _now(game: Game) -> tuple[str, ...]:
    return FOR_GOOD, this_game(game), this_turn(game), this_question(game)


def _left_to_the_player(game: Game) -> list[Rule] | None:
    """The moves that `auto` does not make. None if there are no others."""
    verbs = [each.rule for each in MoveOptions.open(game, with_secrets=True) if each.is_possible]
    avoided = [rule for rule in verbs if _is_left_to_the_player(game, rule)]
    return (
        None
        if all(rule in avoided or rule is game.book.roles.get("concession") for rule in verbs)
        else avoided
    )


def _is_left_to_the_player(game: Game, verb: Rule) -> bool:
    """`auto` spends nothing that outlasts the game, and makes no secret choice off the board."""
    written = [part.attribute for part in verb.parts if isinstance(part, t.Write)]
    is_secret = verb.name in secrets_of(game.book).sealed and game.book.roles.get("strength") not in written
    return is_secret or changes_the_campaign(verb)


def _answer_in_full(game: Game, answer: Line) -> str:
    """The answer without short forms, except `max` and `min`. Raises if it could never be read."""
    verb, words = answer.verb, answer.words
    names = list(dict.fromkeys(rule.name for rule in game.book.answers if not rule.repealed))
    meant = [verb.key] if verb.key in names else [name for name in names if name.startswith(verb.key)]
    if len(meant) != 1:
        advice = did_you_mean(
            verb.key, names, Sentence("The answers are: {names}.", names=", ".join(names) or "none")
        )
        raise InputError(
            "unknown_answer", "`{name}` answers no question.", name=verb.text, at=verb.span, advice=advice
        )
    verb = verb._replace(text=meant[0], sort="bare")
    sample = in_full(game, Line(verb, tuple(w._replace(text="1") if w.key in EXTREMES else w for w in words)))
    read_move(game, sample)
    return spelt(Line(verb, words) if any(word.key in EXTREMES for word in words) else sample)


class PendingBotMove:
    """Make it under the table's lock. `choose` needs none, since it works on a copy of the game."""

    def __init__(self, game: Game, bot: RandomBot, revision: int) -> None:
        self.revision = revision
        self.move: Move | None = None  # Its things are the copy's: spell it, or take its `counterpart`.
        self._snapshot = Snapshot(game)
        self._bot = bot

    def choose(self) -> Move:
        game = self._snapshot.restore()
        self.move = self._bot.choose(game)
        recycle(game)
        return self.move
