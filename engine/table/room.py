"""A table at which each player has a screen of their own, and a host looks after the game."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from functools import partial

from ...dsl.support.errors import IllegalMove, InputError, RiskctlError
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Line, Typed
from ..game.flow import Stage
from ..game.notation import read_thing
from ..machine.people import people_called
from ..machine.things import Thing
from ..transcript.header import BOX_WORDS
from . import lines, next_game, seat_moves, undo
from .errors import NotYourLine, for_players
from .next_game import WantedSeat
from .real_dice import DiceNeeded
from .seats import FOR_GOOD
from .table import Table
from .thought import Thought
from .undo_request import UndoRequest, position_of, request_undo

_UNDO = "undo"


class Room:
    """After each change it takes every step that needs no thought. Bots move only when they are told to."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._undo_request: UndoRequest | None = None
        self._left_to_the_player: object = None  # The position at which `auto` last made no choice.
        self._waiting_for_dice: Callable[[], object] | None = None

    def open(self) -> None:
        self._change(self.table.open)
        self.table.runner.finder.reads_files = False  # The flags have chosen the box. No line may.

    # Looking

    def player(self, id: str | None) -> Thing | None:
        """None for someone who is not at the table."""
        return next((each for each in self.table.game.players if each.id == id), None)

    def people(self) -> dict[str, str]:
        """The names of this game's players, or else the last one's, by their ids. Bots are left out."""
        table = self.table
        seats = table.runner.seating.seats
        known = people_called(table.game.world.people, [seat.name for seat in seats])
        return {
            person.id: person.name
            for seat, person in zip(seats, known, strict=True)
            if person and (not table.seats.is_bot(person) or table.lobby.is_played_by_a_bot(seat))
        }

    @property
    def bot_must_move(self) -> bool:
        table, game = self.table, self.table.game
        if not table.is_playing or table.is_paused or self.dice_needed or game.is_over or game.mover is None:
            return False
        is_on_auto = game.mover.id in table.seats.on_auto and not (game.question or game["under_way"])
        if is_on_auto and not table.seats.is_bot(game.mover):
            return position_of(game) != self._left_to_the_player
        return game.stage is not Stage.STAGING and table.seats.is_bot(game.mover)

    @property
    def dice_needed(self) -> DiceNeeded | None:
        return self.table.real_dice and self.table.real_dice.needed

    @property
    def undo_request(self) -> UndoRequest | None:
        request = self._undo_request
        return request if request and request.position == position_of(self.table.game) else None

    # What a seat may do

    def play(self, id: str, text: str, revision: int | None = None) -> None:
        table, line = self.table, _one_line(text)
        signer = line.signer and read_thing(table.game.world, "player", [line.signer])
        is_statement = table.runner.is_statement(line._replace(signer=None)) or self._is_undo(line)
        if is_statement or (signer and signer.id != id):
            raise NotYourLine("not_your_line", "A seat can send only its own moves and answers.")
        self._change(lambda: seat_moves.play(table, self._seated(id), line), revision)

    def prepare_hint(self, id: str) -> Thought:
        player, game = self._seated(id), self.table.game
        if game.is_over or player not in (game.mover, *game.asked):
            raise IllegalMove("no_hint", "There is no hint while you wait.")
        return self.table.prepare_hint(player)

    def set_standing_answer(self, id: str, text: str) -> None:
        """The player gives this answer from now on. With no text, they are asked every question again."""
        table = self.table
        with self._changing():
            if text:
                table.seats.add_standing_answer(table.game, self._seated(id), _one_line(text), FOR_GOOD)
            else:
                table.seats.clear_standing_answers(self._seated(id))

    def start_auto(self, id: str) -> None:
        with self._changing():
            self.table.seats.start_auto(self.table.game, [self._seated(id)])

    def stop_auto(self, id: str) -> None:
        with self._changing():
            self.table.seats.on_auto.discard(id)

    def ask_to_undo(self, id: str, revision: int) -> None:
        with self._changing(revision):
            self._follow_up(request_undo(self.table, self._seated(id)))

    def answer_undo(self, id: str | None, agrees: bool, revision: int) -> None:
        """The host, who has no id, answers for everyone. The player who asked can withdraw."""
        with self._changing(revision):
            request, player = self.undo_request, id and self._seated(id)
            if request is None or (player and player not in {request.player, *request.waiting_for}):
                raise IllegalMove("no_undo_request", "Nobody is asking you about an undo.")
            if agrees:
                self._follow_up(
                    request._replace(waiting_for=request.waiting_for - {player} if id else frozenset())
                )
            else:
                self._undo_request = None
                self.table.feed.add("notice", Sentence("The move stands."))
                self.table.mark_changed()

    def _follow_up(self, request: UndoRequest) -> None:
        self._undo_request = request
        if request.waiting_for:
            self.table.mark_changed()
        else:
            self._undo(request.plan)

    def give_dice(self, results: Sequence[int] | None, revision: int) -> None:
        """Goes on with the move that waits for real dice. With None, the computer rolls them."""
        table, change = self.table, self._waiting_for_dice
        table.require_revision(revision)
        if not (table.real_dice and self.dice_needed and change):
            raise IllegalMove("no_dice_needed", "No dice are to be rolled now.")
        table.real_dice.give(results)
        with table.changing():
            self._try(change)
            self._settle()

    # What the host may do

    def send(self, text: str, revision: int) -> None:
        """Does a line of a transcript, unless it could name a file."""
        line = _one_line(text)
        if _may_name_a_file(line):
            raise NotYourLine(
                "needs_a_file",
                "A link cannot bring rules, maps or packets into a campaign.",
                advice=Sentence("Use `riskctl campaign` on the host's computer."),
            )
        numbers = [each.number for each in line.words if each.number is not None]
        if line.verb.key == "dice" and self.dice_needed and 0 < len(numbers) == len(line.words):
            self.give_dice(numbers, revision)
        else:
            self._change(partial(self._send, line), revision)

    def _send(self, line: Line) -> None:
        table = self.table
        if self._is_undo(line) and not line.words:
            self._undo(undo.plan_undo(table))
        elif lines.is_header(line) and table.game.is_over:
            table.lobby.add(line)  # It is for the next game.
        else:
            lines.send(table, line)
            if not table.is_playing and line.verb.key in ("next", "players"):
                table.seat()

    def begin_game(
        self, wanted: Sequence[WantedSeat], order: str, opponent: str | None, revision: int
    ) -> None:
        with self._changing(revision):
            next_game.seat(self.table, wanted, order, opponent)

    def set_bot(self, id: str, is_bot: bool) -> None:
        table = self.table
        with self._changing():
            player = self._seated(id)
            table.seats.set_bot(player, is_bot)
            table.resume()
            table.feed.add(
                "notice",
                Sentence("A bot now plays for {player}.", player=player.name)
                if is_bot
                else Sentence("{player} is played by a person.", player=player.name),
            )

    def resume(self) -> None:
        with self._changing():
            self.table.resume()
            self.table.mark_changed()

    # Changing

    def move_bot(self) -> bool:
        """Makes the next move of a bot, if one must move. Says whether it did."""
        table = self.table
        with table.lock:
            has_moved = self.bot_must_move and self._step()
            if not has_moved and self.bot_must_move and not table.seats.is_bot(table.game.mover):
                with table.changing():
                    self._left_to_the_player = position_of(table.game)
                    table.mark_changed()
            self._settle()
            return has_moved

    def _change(self, change: Callable[[], object], revision: int | None = None) -> None:
        with self._changing(revision):
            self._try(change)

    @contextmanager
    def _changing(self, revision: int | None = None) -> Generator[None]:
        table = self.table
        with table.lock:
            table.require_revision(revision)
            if self.dice_needed:
                raise IllegalMove("dice_first", "The dice must be rolled first.")
            with table.changing():
                yield
            self._settle()

    def _try(self, change: Callable[[], object]) -> bool:
        """A change that needs real dice is kept, and is tried again when they are given.

        Says whether it was made. A change returns False if it found nothing to do.
        """
        try:
            return change() is not False
        except DiceNeeded:
            self._waiting_for_dice = change
            with self.table.changing():
                self.table.mark_changed()
            return False

    def _settle(self) -> None:
        table = self.table
        if table.is_playing and table.game.stage is Stage.SEATED and not table.game.question:
            self._by_itself(self._begin)
        while not self.bot_must_move and self._step():
            pass

    def _begin(self) -> None:
        with self.table.changing():
            self.table.game.begin()

    def _step(self) -> bool:
        return self._by_itself(self.table.step)

    def _by_itself(self, change: Callable[[], object]) -> bool:
        """Nobody waits for this change, so a failure is told through the feed."""
        table = self.table
        if self.dice_needed or table.is_paused:
            return False
        try:
            return self._try(change)
        except RiskctlError as failure:
            with table.changing():
                table.is_paused = True
                table.feed.add("problems", data={"problems": for_players(failure, table.game), "origin": ""})
                table.mark_changed()
            return False

    def _undo(self, plan: undo.UndoPlan) -> None:
        self._undo_request = None
        self.table.resume()
        self.table.take_back(plan.entry)
        notice = Sentence("The game goes back to before `{move}`.", move=plan.first.line)
        self.table.feed.add("notice", notice, {"undone_from": plan.entry})

    def _is_undo(self, line: Line) -> bool:
        return line.verb.key == _UNDO and not self.table.is_verb(_UNDO)

    def _seated(self, id: str) -> Thing:
        player = self.player(id) if self.table.is_playing else None
        if player is None:
            raise IllegalMove("not_seated", "You have no seat in a game now.")
        return player


def _may_name_a_file(line: Line) -> bool:
    while line.verb.key in ("refuse", "why") and line.words:
        line = line.inner
    if line.verb.key == "campaign":
        return [word.key for word in line.words[:1]] != ["retire"]
    return line.verb.key in BOX_WORDS


def _one_line(text: str) -> Line:
    line = Typed(text).line() if len(text.strip().splitlines()) == 1 else None
    if line is None:
        raise InputError("not_one_line", "Send one move, on one line.")
    return line
