"""A game in play, and the campaign behind it. Every change is a move that commits or rolls back whole."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

from ...dsl.packets import Packet
from ...dsl.rulebook import OVER, Rulebook
from ...dsl.support import limits
from ...dsl.support.errors import IllegalMove, RiskctlError
from ...dsl.support.messages import Message, Sentence
from ...dsl.support.text import listing
from ...dsl.terms import Ask
from ..box.box import Box
from ..machine.linked_rules import Arguments, Effect, Verb
from ..machine.moves import BareMove, Move, Poll, Question
from ..machine.runtime import RULE_ERRORS
from ..machine.things import Thing, Value
from ..machine.world import World
from . import invariants
from .commands import Begin, Seating, SitDown, Statement
from .effects import perform
from .flow import Flow, Stage
from .record import Entry, Record, UndoneMove

_UNDER_WAY = (Stage.PLAYING, Stage.ENDED)


class Game:
    world_class = World

    def __init__(self, box: Box, opened: tuple[str, ...] = (), traced: bool = False) -> None:
        """A campaign before its next game, with the rules of the `opened` packets in force."""
        self.world = self.world_class(box.program(opened, traced))
        self.flow = Flow(box, self.world)
        self.runtime = self.world.runtime
        self.chance = self.world.chance
        self.record = Record(Seating(), [], [])
        self.question: Question | None = None
        self.last_failed_move: UndoneMove | None = None
        self.checks_invariants = True
        self._running: Effect | None = None
        self._poll: Poll | None = None
        self._fuel = 0

    def reset_campaign(self) -> None:
        """Forgets the campaign. It is the same as a new `Game`, and many times cheaper."""
        self.drop_move()
        self.chance.drop_queues()
        self.flow.stage = Stage.BETWEEN_GAMES
        self.record = Record(Seating(), [], [])
        self.world.reset_campaign(self.box.program((), self.world.machine.program.traced))

    def drop_move(self) -> None:
        """Forgets the move that is under way, and all news, but takes nothing back."""
        if self._running:
            self._running.close()
        self._running = self.question = self._poll = None
        self.runtime.forget_move()
        self.runtime.events.clear()

    @property
    def box(self) -> Box:
        return self.flow.box

    @property
    def book(self) -> Rulebook:
        return self.world.book

    @property
    def opened(self) -> tuple[str, ...]:
        return self.book.amended.opened

    @property
    def destroyed(self) -> list[str]:
        """The packets that will never be read."""
        return [name for name in self.box.packets if self.flow.is_destroyed(name)]

    @property
    def sealed_packets(self) -> list[Packet]:
        """Those that are in sight and waiting to open."""
        packets, amended = self.box.packets.values(), self.book.amended
        return [each for each in packets if amended.is_sealed(each) and not self.flow.is_destroyed(each.name)]

    @property
    def campaign_is_over(self) -> bool:
        is_playing = self.stage is not Stage.BETWEEN_GAMES and not self.is_over
        return not is_playing and self["campaign_over"]

    @property
    def epilogue(self) -> tuple[str, ...]:
        """What the whole table was told at the end of the campaign, line by line."""
        return self["epilogue_text"]

    @property
    def stage(self) -> Stage:
        return self.flow.stage

    @property
    def players(self) -> tuple[Thing, ...]:
        return self.world.seated

    @property
    def phase(self) -> str | None:
        phase = self.world.root.game__phase
        return phase and phase.id

    @property
    def is_over(self) -> bool:
        phase = self.world.root.game__phase
        return phase is not None and phase.id == OVER and self.question is None

    @property
    def mover(self) -> Thing | None:
        """Who must move now: the player asked, or else the one whose turn it is."""
        return self.question.player if self.question else self.world.root.game__current

    @property
    def questions(self) -> list[Question]:
        """All that are open. There are several while several players are asked at once."""
        if self._poll:
            return self._poll.waiting
        return [self.question] if self.question else []

    @property
    def asked(self) -> list[Thing]:
        return [question.player for question in self.questions]

    def is_put_to(self, player: object) -> bool:
        """Whether the open question is for a player, who may have answered it already."""
        return player in (self._poll.players if self._poll else self.asked)

    def question_for(self, player: Thing | None) -> Question | None:
        """The question that this player is asked, or else the one that is first in line."""
        return next((each for each in self.questions if each.player is player), self.question)

    @contextmanager
    def answering(self, player: Thing | None) -> Generator[None]:
        """Makes a player the mover for a while, if they are among those asked."""
        before, self.question = self.question, self.question_for(player)
        try:
            yield
        finally:
            if self._poll:
                self.question = before if before in self._poll.waiting else self._poll.waiting[0]

    def __getitem__(self, word: str) -> Value:
        """One of the game's own attributes, such as `round` or `winner`."""
        return self.world.get(self.world.root, word)

    def value(self, name: str, *arguments: Value) -> Value:
        """One of the rules' values, such as `standings`."""
        with self.evaluating():
            return self.world.machine.function("run", self.book.rules[name])(*arguments)

    @contextmanager
    def evaluating(self) -> Generator[None]:
        """For running rules outside a move: gives them a budget, and explains their faults."""
        self.runtime.fuel = limits.STEPS_IN_A_MOVE
        try:
            yield
        except (RiskctlError, *RULE_ERRORS) as error:
            raise self.world.machine.explained(error) from None

    # A game's beginning

    def seat(self, seating: Seating) -> None:
        """Starts the campaign's next game, up to the point where it can be staged or begun."""
        if self.stage is not Stage.BETWEEN_GAMES and not self.is_over:
            raise IllegalMove("game_not_over", "This game is not over yet.")
        self.require_more_games()
        earlier, world = self.record, self.world
        world.journal.clear()
        self.runtime.events.clear()
        self.chance.restart(seating.seed, self["game_number"] + 1)
        self.record = Record(seating, [], self.chance.log)

        try:
            self.play_unchecked(SitDown(seating))
        except RiskctlError:
            self.record = earlier
            raise

    def require_more_games(self) -> None:
        if self.campaign_is_over:
            template = "The campaign ended with game {number}."
            advice = Sentence("To play again, start a new campaign.")
            raise IllegalMove("campaign_over", template, number=self["game_number"], advice=advice)

    def begin(self) -> None:
        self.play_unchecked(Begin())

    # Moves

    def open_verbs(self) -> list[tuple[Verb, Arguments]]:
        """The answers to the open question, or else the actions of this phase, each with its context."""
        if self.question:
            return self.question.answers
        machine, player, phase = self.world.machine, self.mover, self.phase
        if phase is None or phase == OVER:
            return []
        verbs = (machine.verbs[rule] for rule in machine.program.actions_by_phase[phase])
        with self.evaluating():
            return [(verb, ()) for verb in verbs if verb.gate(False, player) is not None]

    def legal_moves(self, name: str | None = None) -> Iterator[Move]:
        """Every move that the mover may make, or those of one verb. One sample stands for all texts."""
        player = self.mover
        for verb, context in self.open_verbs():
            if name in (None, verb.rule.name) and not verb.rule.repealed:
                with self.evaluating():
                    for arguments in verb.list(player, *context):
                        yield Move(verb.rule.name, arguments, player)
                        self.runtime.fuel = limits.STEPS_IN_A_MOVE

    def play(self, move: Move) -> None:
        """Makes a move or answers the open question. If that fails, nothing has changed."""
        self.runtime.fuel = limits.STEPS_IN_A_MOVE
        try:
            index, move = self.validate(move)
        except (RiskctlError, *RULE_ERRORS) as error:
            raise self.world.machine.explained(error) from None
        if self.question:
            self._answer(index, move)
        else:
            self.play_unchecked(move)

    def validate(self, move: Move) -> tuple[int, Move]:
        """Raises why a move is refused, or gives it in full, with its place among the open answers."""
        question, name = self.question_for(move.player) if self._poll else self.question, move.verb
        if question:
            for index, (verb, context) in enumerate(question.answers):
                if verb.rule.name == name and move.player in (None, question.player):
                    arguments = verb.check(True, question.player, *context, *move.arguments)
                    return index, Move(name, arguments or (), question.player)
            raise _must_answer(question)
        rule = self.book.rules.get(name)
        if by := self.book.amended.repealed_verbs.get(name) if rule is None else None:
            raise IllegalMove("repealed", "`{name}` has been repealed by `{by}`.", name=name, by=by)
        if rule is None or rule.form != "action":
            raise IllegalMove(
                "question_not_open", "`{name}` answers a question, and that question is not open.", name=name
            )
        if self.phase in (None, OVER):
            raise IllegalMove.saying(
                Message("game_over", "The game is over.")
                if self.phase
                else Message("game_not_begun", "The game has not begun.")
            )
        verb, player = self.world.machine.verbs[rule], move.player or self.mover
        verb.gate(True, player)
        return 0, Move(name, verb.check(True, player, *move.arguments) or (), player)

    def _answer(self, index: int, move: Move) -> None:
        entry = self.record.entries[-1]
        entry.answered.append(move)
        self.runtime.fuel = self._fuel
        if poll := self._poll:
            assert move.player
            poll.take(move.player, (index, move.arguments))
            if poll.waiting:
                self.question = poll.waiting[0]
                return
        try:
            self._resume(poll.replies if poll else (index, move.arguments))
        except IllegalMove:
            # An effect cannot be rewound, so the way back to its question is to play it again.
            self.reopen_question()
            raise

    def reopen_question(self) -> None:
        """After an answer has failed and its whole move is undone, goes back to the question."""
        failed = self.last_failed_move
        assert failed
        self.redo(failed, len(failed.entry.answered) - 1)

    def take_back_last(self) -> UndoneMove:
        """Undoes the last move, finished or not."""
        index, record = len(self.record.entries) - 1, self.record
        undone = UndoneMove(
            index, record.entries[index], record.chance_of(index), (*record.entry_lines(index),)
        )
        self.undo(index)
        return undone

    def redo(self, undone: UndoneMove, answers: int | None = None) -> None:
        """Plays an undone move again with the same chance, and with its first `answers`, or all."""
        with self.chance.repeating(undone.chance):
            self.play_unchecked(undone.entry.done)
            for answer in undone.entry.answers[:answers]:
                self.play(answer)

    def play_unchecked(self, what: BareMove | Statement) -> None:
        """Makes an action that is known to be legal and whole, or performs a statement as one move."""
        if self.question:
            raise _must_answer(self.question)
        runtime, world = self.runtime, self.world
        runtime.begin_move()
        world.limit_journal()
        runtime.answers = answers = []
        turn, changes, chance = world.root.game__current, len(world.journal), len(self.chance.log)
        self.record.entries.append(Entry(what, turn, answers, changes, chance, len(runtime.events)))
        self._running = (
            self.flow.settle(None, True, what) if isinstance(what, tuple) else perform(self.flow, what)
        )
        self._resume(None)

    def _resume(self, reply: object, asked: Any = None) -> None:
        """Runs the move on to its end or its next question. `asked` is one that it has just come to."""
        running, world = self._running, self.world
        assert running
        self.question = self._poll = None
        try:
            while asked := asked or (_send(running, reply) if reply else next(running, None)):
                reply = self._ask_several(*asked) if asked[0].each else self._ask(*asked)
                if self.question:
                    self._fuel = self.runtime.fuel
                    return
                asked = None
            self._running = None
            if self.flow.stage in _UNDER_WAY and self.checks_invariants:
                invariants.check_changes(world)
        except BaseException as error:
            machine = world.machine
            self.last_failed_move = self.take_back_last()
            if isinstance(error, (RiskctlError, *RULE_ERRORS)):
                raise machine.explained(error) from None
            raise

    def _ask(self, ask: Ask, *details: Any) -> object:
        """Opens a question, or gives the reply at once if nobody at the table is asked."""
        question = Question(self.world.machine, ask, *details)
        if question.player not in self.world.seated:
            return question.unattended_reply()
        self.question = question
        return None

    def _ask_several(self, ask: Ask, asked: list[tuple[Any, ...]]) -> object:
        poll = Poll(ask, [Question(self.world.machine, ask, *details) for details in asked])
        for question in poll.waiting:
            if question.player not in self.world.seated and poll.waiting:
                poll.take(question.player, question.unattended_reply())
        if poll.waiting:
            self._poll, self.question = poll, poll.waiting[0]
        return poll.replies

    def undo(self, keep: int) -> None:
        """Takes back all but the first `keep` entries of the record, and any open question."""
        if self._running:
            self._running.close()
        self._running = self.question = self._poll = None
        entry = self.record.entries[keep]
        del self.record.entries[keep:]
        del self.runtime.events[entry.events_before :]
        self.world.rewind(entry.changes_before)
        self.chance.rewind(entry.chance_before)
        self.runtime.forget_move()


def _send(running: Effect, reply: object) -> Any:
    """The next question, or None if the effect is over."""
    try:
        return running.send(reply)
    except StopIteration:
        return None


def _must_answer(question: Question) -> IllegalMove:
    verbs = listing([f"`{verb}`" for verb in question.verbs], "or")
    template = "{player} must first answer with {verbs}."
    return IllegalMove("question_is_open", template, player=question.player.name, verbs=verbs)
