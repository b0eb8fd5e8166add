"""One campaign in play, for any screen. The table makes moves, saves them, and tells its feed.

It never waits for anyone. A screen calls it, shows what happened, and calls it again.
"""

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from threading import RLock

from ...dsl.support.errors import IllegalMove, InputError, RiskctlError, RuleError
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Line
from ..bots.search import is_worth_a_search
from ..campaign import Campaign
from ..game.commands import Begin, Command, NextGame, SitDown, move_line
from ..game.flow import Stage
from ..game.game import Game
from ..game.match import Match
from ..game.notation import read_move, read_thing, verbs
from ..game.snapshot import counterpart
from ..machine.chance import outcome_of
from ..machine.moves import Move, Question
from ..machine.people import people_called
from ..machine.things import Thing
from ..views import redaction
from ..views.move_options import OwnOptions
from . import pace, questions, undo
from .errors import CannotContinue, NotYourLine, StaleRevision, bad_flag, for_players, places_in_files
from .feed import Feed, FeedItem
from .host_lines import HostLines, no_game
from .lobby import Lobby, Setup, WantedSeat
from .real_dice import DiceNeeded, RealDice
from .seats import FOR_GOOD, PendingBotMove, SeatControl, StandingAnswer, forced_answer
from .talk import Talk

_MOST_STEPS_IN_A_ROW = 20_000  # After that, the bots are probably in a game that has no end.
_UNDONE_NOTE = "undone"


class Table:
    """Hold `lock` to look at it. Each method that changes it takes the lock itself, and saves."""

    def __init__(self, campaign: Campaign, setup: Setup) -> None:
        self.lock = RLock()
        self.campaign = campaign
        self.feed = Feed()
        self.seats = SeatControl.read(campaign.notes, setup.opponent)
        self.talk = Talk(campaign.notes)
        self.real_dice = RealDice(self._people_roll) if setup.real_dice else None
        self.undo_request: undo.UndoRequest | None = None
        self.is_paused = False  # Nothing moves by itself after an interruption or a failure.
        self.is_interrupted = False  # Set it, even without the lock, to pause before the next step.
        self.answered_for_them: list[Move] = []  # In the last move, without asking.
        self._depth = 0  # Of `changing`.
        self._steps_in_a_row = 0
        self._questions_ahead: tuple[int, list[Question]] = -1, []  # With the revision that they are for.
        self._bot_move: PendingBotMove | None = None
        self._waiting_for_dice: Command | None = None
        self._held: object = None  # The question at which someone has stopped a run of rolls.
        campaign.on_new_game = set_up_for_people
        self.lines = campaign.runner(kind=HostLines)
        self.lines.table = self
        self.lobby = Lobby(campaign, self.lines, self.feed, self.seats)
        if self.has_game:
            self.on_box_loaded()
            self.feed.collect(self.game)
            self.feed.restart(self.game)
        self.replayed_items = self.feed.last_number  # The feed's first items tell the game so far.
        try:
            self.lobby.take_flags(setup)
        except RiskctlError as failure:
            raise bad_flag(failure) from None

    def on_box_loaded(self) -> None:
        self.match.undone = deepcopy(self.campaign.notes.get(_UNDONE_NOTE, {}))
        self.game.chance.source = self.real_dice

    # Looking

    @property
    def has_game(self) -> bool:
        """Whether the rules are loaded. A new campaign loads them late, since a line may choose them."""
        return self.lines.has_game

    @property
    def match(self) -> Match:
        return self.lines.match

    @property
    def game(self) -> Game:
        return self.lines.game

    @property
    def revision(self) -> int:
        """It is saved with the campaign, so that a restart never uses a number twice."""
        return self.match.revision if self.has_game else 0

    @property
    def is_playing(self) -> bool:
        """Whether a game is on the table, even one that is just over."""
        return self.lines.is_playing

    @property
    def has_unsaved_business(self) -> bool:
        """Whether closing the table would lose a request, a roll, or a choice for the next game."""
        header = self.lines.header
        is_chosen = "option" in header.words or (header.begins_a_game and not self.is_playing)
        return bool(self.undo_request or self.dice_needed or self.lobby.bots or header.seats or is_chosen)

    def player(self, id: str | None) -> Thing | None:
        """None for someone who is not at the table."""
        return next((each for each in self.game.players if each.id == id), None)

    def seated(self, id: str) -> Thing:
        if not (self.is_playing and (player := self.player(id))):
            raise IllegalMove("not_seated", "You have no seat in a game now.")
        return player

    def people(self) -> dict[str, str]:
        """The names of this game's players, or else the last one's, by their ids. Bots are left out."""
        seats = self.match.seating.seats
        known = people_called(self.game.world.people, [seat.name for seat in seats])
        pairs = zip(seats, known, strict=True)
        return {person.id: person.name for seat, person in pairs if person and not self.lobby.is_bot(seat)}

    @property
    def only_person(self) -> Thing | None:
        """One person among bots has nobody to hide anything from."""
        people = self.seats.people(self.game)
        return people[0] if len(people) == 1 else None

    def is_verb(self, word: str) -> bool:
        return word in verbs(self.game)

    def asked(self) -> list[Question]:
        """The open question, once for each person who can answer it now."""
        with self.lock:
            game = self.game
            if not (self.is_playing and game.question):
                return []
            if not self.seats.people(game):
                return [game.question]
            if self._questions_ahead[0] != self.revision:
                self._questions_ahead = self.revision, questions.questions_ahead(game)
            waiting = [
                each for each in self._questions_ahead[1] if not self.seats.answers_by_itself(game, each)
            ]
            return waiting or [game.question]

    def question_for(self, player: Thing | None) -> Question | None:
        return next((each for each in self.asked() if each.player is player), None)

    def awaited(self) -> list[Thing]:
        """The people who have something to do now. In a set-up, the rules may let several move at once."""
        game, seats = self.game, self.seats
        if not self.is_playing or game.is_over or self.dice_needed:
            return []
        if game.question:
            return [each.player for each in self.asked() if not seats.is_bot(each.player)]
        mover = None if seats.bot_must_move(game) else game.mover
        others = [] if game["under_way"] else [each for each in game.players if each is not game.mover]
        early = [each for each in others if each.id not in seats.auto and OwnOptions.of(game, each, None)]
        return [each for each in seats.people(game) if each is mover or each in early]

    def events(self, viewer: Thing | None, since: int, is_host: bool = False) -> list[FeedItem]:
        with self.lock:
            return self.feed.read(viewer, since, is_host)

    @property
    def dice_needed(self) -> DiceNeeded | None:
        return self.real_dice and self.real_dice.needed

    # Starting

    def open(self) -> None:
        """Takes up the game in progress, or seats the one that the flags ask for."""
        with self.changing():
            self.lines.check_header()
            if self.is_playing:
                self.lobby.keep_present_players()
            elif self.lobby.knows_who_plays:
                self.lines.seated()

    def begin_game(self, wanted: Sequence[WantedSeat], order: str, revision: int) -> None:
        """Seats the next game from a form, which takes the place of the flags."""
        with self.changing(revision):
            self.match.require_an_end()
            self.lobby.choose(self.lobby.ordered(self.lobby.named(wanted), order))
            self.lobby.bots = 0
            try:
                self.next_game()
            except RiskctlError:
                self.lines.header.choose_seats(())
                raise

    def next_game(self) -> None:
        """Seats it, with the players that the lobby has."""
        with self.changing():
            self.apply(NextGame())
            self.resume()
            self.lines.seated()

    def require_a_game(self, may_start_one: bool) -> None:
        """Begins the game that has been asked for."""
        with self.changing():
            if not (self.lines.is_game_wanted or may_start_one):
                raise no_game()
            if self.lines.seated().stage is not Stage.STAGING:
                self.lines.under_way()

    # What people do

    def send(self, line: Line, revision: int | None = None) -> None:
        """Does any line of a transcript, for the host."""
        with self.changing(revision):
            self.lines.feed(line)

    def play(self, id: str, line: Line, revision: int | None = None) -> None:
        """Makes a move from a player's own screen. It takes no default for anyone."""
        with self.lock:
            game = self.game
            signer = line.signer and read_thing(game.world, "player", [line.signer])
            is_undo = line.verb.key == "undo" and not self.is_verb("undo")
            if is_undo or self.lines.is_statement(line._replace(signer=None)) or (signer and signer.id != id):
                raise NotYourLine("not_your_line", "A seat can send only its own moves and answers.")
            with self.changing(revision):
                player = self.seated(id)
                move = read_move(game, line)._replace(player=player)
                self._make_own(questions.own_move(game, move, self.question_for(player)))

    def _make_own(self, move: Move) -> None:
        """An answer that comes before the rules have asked this player is kept until they do."""
        self.resume()
        if self.game.question and move.player not in self.game.asked:
            self.seats.keep_early_answer(self.game, move)
        else:
            self.apply(move)

    def decline(self, players: Sequence[Thing], revision: int | None = None) -> None:
        """Takes the open question's default for each of these who is asked it now."""
        with self.changing(revision):
            for question in reversed(self.asked()):  # The first may close the question, so they come last.
                if question.player in players and question.default:
                    self._make_own(question.default)

    def give_up(self, id: str, revision: int | None = None) -> None:
        """A bot has the seat until the rules let the player resign."""
        with self.changing(revision):
            self.seats.give_up(self.seated(id))
            self.resume()
            if not self.seats.resignation(self.game):
                notice = Sentence(
                    "{player} gives up. A bot has the seat until they can resign.",
                    player=self.seated(id).name,
                )
                self.feed.add("notice", notice)
            self._follow_up()

    def set_bot(self, id: str, is_bot: bool, level: str | None = None) -> None:
        with self.changing():
            player = self.seated(id)
            self.seats.set_bot(player, is_bot)
            self.seats.levels |= {player.id: level} if level else {}
            self.resume()
            template = "A bot now plays for {player}." if is_bot else "{player} is played by a person."
            self.feed.add("notice", Sentence(template, player=player.name))
            self._follow_up()

    def set_standing_answer(self, id: str, answer: Line | None) -> None:
        """The player gives this answer from now on. With None, they are asked every question again."""
        with self.changing():
            if answer:
                self.seats.add_standing_answer(self.game, self.seated(id), answer, FOR_GOOD)
            else:
                self.seats.clear_standing_answers(self.seated(id))

    def preset(self, id: str, question: str, choice: str) -> None:
        """Replaces a player's standing answers to a question with one of its presets, `ASK_ME` or nothing."""
        with self.changing():
            player, answers = self.seated(id), pace.optional_questions(self.game).get(question, [])
            lines = [line for each in answers for line in pace.presets(each)]
            if not answers or choice not in ("", pace.ASK_ME, *lines):
                raise IllegalMove("not_offered", "That choice is not open now.")
            self.seats.clear_standing_answers(player, [each.name for each in answers])
            self.seats.standing += [StandingAnswer(id, choice, FOR_GOOD)] if choice in lines else []
            (self.seats.asking.add if choice == pace.ASK_ME else self.seats.asking.discard)((id, question))

    def set_pace(self, name: pace.PaceName | None, deadline: str | None) -> None:
        with self.changing():
            self.seats.pace = self.seats.pace.changed(name, deadline)

    def move_for_the_late(self) -> None:
        """A bot has the mover's seat until this turn or question is over."""
        with self.changing():
            player = self.game.mover
            assert player
            if self.undo_request:  # A bot would agree to it.
                self._drop_request(Sentence("The move stands."))
            self.seats.stand_in_once(self.game, player)
            self.resume()
            notice = Sentence("The deadline has passed, so a bot moves for {player}.", player=player.name)
            self.feed.add("notice", notice)

    def say(self, id: str | None, to: str | None, text: str) -> None:
        """From a player to one or all. The host, who has no id, writes only to all."""
        with self.lock:
            if to is not None and not (id and self.player(to)):
                raise IllegalMove("not_offered", "That choice is not open now.")
            self.talk.add(id, to, text)
            self._save()

    def set_auto(self, ids: Sequence[str], is_on: bool) -> None:
        """Has the set-up played for these players, or no longer."""
        with self.changing():
            self.seats.set_auto(self.game, [*map(self.seated, ids)], is_on)

    def resume(self) -> None:
        """Lets the bots and the standing answers go on after a pause."""
        with self.lock:
            if self.is_paused:
                self.is_paused = False
                self.match.revision += 1

    # Undo

    def take_back(self, plan: undo.UndoPlan) -> None:
        with self.changing():
            self.match.undo(plan.entry)
            self.undo_request = None
            self.seats.auto.clear()
            self.resume()
            self.feed.restart(self.game)
            notice = Sentence("The game goes back to before `{move}`.", move=plan.first.line)
            self.feed.add("notice", notice, {"undone_from": plan.entry})

    def ask_to_undo(self, id: str, revision: int) -> None:
        """Nothing moves by itself until the request is settled."""
        with self.changing(revision):
            self.undo_request = undo.request_undo(self.game, self.seats, self.seated(id), self.revision)
            self._follow_up()

    def answer_undo(self, id: str | None, agrees: bool, request_id: int) -> None:
        """The host, who has no id, answers for everyone. The player who asked can withdraw."""
        with self.changing():
            request, player = self.undo_request, id and self.seated(id)
            if not request or request.id != request_id or (player and player not in request.concerned):
                raise IllegalMove("no_undo_request", "Nobody is asking you about an undo.")
            if agrees:
                self.undo_request = request._replace(
                    waiting_for=request.waiting_for - {player} if id else frozenset()
                )
                self._follow_up()
            else:
                self._drop_request(Sentence("The move stands."))

    def _follow_up(self) -> None:
        """Bots always agree."""
        if request := self.undo_request:
            self.match.revision += 1
            self.undo_request = request._replace(
                waiting_for=request.waiting_for & {*self.seats.people(self.game)}
            )
            if not self.undo_request.waiting_for:
                self.take_back(request.plan)

    def _drop_request(self, notice: Sentence) -> None:
        self.undo_request = None
        self.match.revision += 1
        self.feed.add("notice", notice)

    # A run of rolls

    def countdown(self, question: Question) -> float | None:
        """The seconds after which `roll_on` should give this question its default, if it should."""
        is_stopped = (
            self.is_interrupted or not self._may_go_on or self._held == questions.this_roll(self.game)
        )
        return None if is_stopped else questions.seconds_to_answer(self.game, question)

    def hold(self) -> None:
        """Stops the countdown until the game moves on."""
        with self.changing():
            if any(map(self.countdown, self.asked())):
                self._held = questions.this_roll(self.game)
                self.match.revision += 1

    def roll_on(self, revision: int) -> None:
        with self.changing(revision):
            self.decline([each.player for each in self.asked() if self.countdown(each)])

    # Real dice

    def give_dice(self, results: Sequence[int] | None, revision: int | None = None) -> None:
        """Goes on with the move that waits for real dice. With None, the computer rolls them."""
        with self.changing(revision, is_about_dice=True):
            if not (self.real_dice and self._waiting_for_dice):
                raise IllegalMove("no_dice_needed", "No dice are to be rolled now.")
            self.real_dice.give(results)
            self.apply(self._waiting_for_dice)
            if line := self.lines.unfinished:
                self.lines.feed(line)

    def cancel_roll(self) -> None:
        """Gives up the move that waits for real dice."""
        with self.changing(is_about_dice=True):
            self._end_roll()
            self.game.chance.drop_queues()
            self.is_paused = True

    def _end_roll(self) -> None:
        self._waiting_for_dice = self.lines.unfinished = None
        if self.real_dice and self.real_dice.needed:
            self.real_dice.end_try()
            self.feed.skip(self.game)

    def _people_roll(self) -> bool:
        """Bots roll their own dice, unless a person has a part in the move."""
        self.feed.collect(self.game, in_mid_move=True)
        players = [move.player for move in self.game.record.entries[-1].moves]
        return not players or not all(map(self.seats.is_bot, players))

    # What the table does by itself

    @property
    def _may_go_on(self) -> bool:
        return self.is_playing and not (
            self.is_paused or self.dice_needed or self.undo_request or self.game.is_over
        )

    @property
    def bot_must_move(self) -> bool:
        return self._may_go_on and self.seats.bot_must_move(self.game)

    def settle(self) -> None:
        """Begins the set-up, and takes every step that needs no thought. Call it after each change."""
        with self.lock:
            while self.step(with_bots=False, may_begin=True):
                pass

    def prepare_bot_move(self) -> PendingBotMove | None:
        """The search that the next step needs, if any. Once it has chosen, `step` makes its move."""
        with self.lock:
            game = self.game
            is_a_bots_move = self.bot_must_move and self.seats.is_bot(game.mover)
            level = game.mover and self.seats.level(game.mover.id)
            if not (is_a_bots_move and level and level != "easy" and is_worth_a_search(game)):
                return None
            self._bot_move = PendingBotMove(game, self.seats.bot(game, level), self.revision)
            return self._bot_move

    def prepare_hint(self, id: str) -> PendingBotMove:
        """A hint for a player who must move, which knows their secrets."""
        with self.lock:
            game, player = self.game, self.seated(id)
            if game.is_over or player not in (game.mover, *game.asked):
                raise IllegalMove("no_hint", "There is no hint while you wait.")
            with game.answering(player):
                return PendingBotMove(game, self.seats.adviser(game), self.revision)

    def step(self, with_bots: bool = True, may_begin: bool = False) -> bool:
        """Makes one move that no person need be asked for. Says whether there was one.

        Nobody waits for it, so a failure pauses the table and is told through the feed.
        """
        with self.lock:
            if not self._may_go_on or (self.bot_must_move and not with_bots):
                return False
            try:
                with self.changing():
                    return self._step(may_begin)
            except RiskctlError as failure:
                self._pause()
                self.feed.add("problems", data={"problems": for_players(failure, self.game), "origin": ""})
            return False

    def _step(self, may_begin: bool) -> bool:
        game, pending, self._bot_move = self.game, self._bot_move, None
        if not game.question and game.stage in (Stage.SEATED, Stage.STAGING):
            if begins := may_begin and game.stage is Stage.SEATED:
                self.apply(Begin())
            return begins
        chosen = pending and pending.revision == self.revision and counterpart(pending.move, game)
        move = self.seats.resignation(game) or chosen or self.seats.move(game) or forced_answer(game)
        self._steps_in_a_row = self._steps_in_a_row + 1 if move else 0
        if move is None:
            return False
        if self.is_interrupted or self._steps_in_a_row > _MOST_STEPS_IN_A_ROW:
            self._pause()
            self.feed.add(
                "notice", Sentence("The bots have stopped. Any move or an empty line sets them going again.")
            )
            return False
        move, is_answer = move._replace(player=game.mover), game.question is not None
        line, was_narrated = redaction.redacted(game, move_line(move, signed=True)), self.apply(move)
        self.seats.on_resigned(game, move)
        if is_answer:
            self.answered_for_them.append(move)
        elif not was_narrated:
            self.feed.add("move", line, {"has_arguments": bool(move.arguments)})
        return True

    def _pause(self) -> None:
        self.is_paused, self._steps_in_a_row = True, 0
        self.match.revision += 1

    # Changing and saving

    def apply(self, command: Command) -> bool:
        """Performs a command and saves it, inside `changing`. Says whether the rules had words for it."""
        game, question = self.game, self.game.question
        # A seating cannot be tried again, so the computer rolls for it.
        game.chance.source = None if isinstance(command, SitDown) else self.real_dice
        try:
            self.match.apply(command)
        except DiceNeeded:
            failed, self._waiting_for_dice = game.last_failed_move, command
            assert failed
            self.match.remember_chance(failed.position, failed.entry.what, [*map(outcome_of, failed.chance)])
            if question and not game.question:
                game.reopen_question()
            raise
        except InputError as failure:
            if not isinstance(command, Move):
                raise
            if places_in_files(failure):  # A packet that is due cannot open.
                raise RuleError.of(failure.problems) from None
            if question and not game.question:
                game.reopen_question()
            game.chance.drop_queues()
            self.feed.skip(game)
            self._pause()
            raise failure.noting(Sentence("All queued dice and cards are dropped.")) from None
        self._waiting_for_dice, self.is_paused = None, False
        if self.real_dice:
            self.real_dice.end_try(move_goes_on=game.question is not None)
        if question and isinstance(command, Move):
            self.seats.forget_early_answer(command.player or question.player)
        else:
            self.answered_for_them = []
        if request := self.undo_request:
            template = "Play has gone on, so the move that {player} wanted to take back stands."
            self._drop_request(Sentence(template, player=request.player.name))
        return self._save()

    @contextmanager
    def changing(self, revision: int | None = None, is_about_dice: bool = False) -> Generator[None]:
        """Holds the lock, and saves afterwards. With a `revision`, the table must still be at it.

        A change that needs real dice ends quietly. `dice_needed` then says so.
        """
        with self.lock:
            if revision not in (None, self.revision):
                raise StaleRevision("stale_revision", "The game has moved on since you last saw it.")
            if self._depth:
                yield
                return
            if self.dice_needed and not is_about_dice:
                raise IllegalMove("dice_first", "The dice must be rolled first.")
            self._depth += 1
            try:
                yield
            except DiceNeeded:
                self.match.revision += 1
            except RiskctlError:
                self._end_roll()
                self._save()
                raise
            finally:
                self._depth -= 1
            self._save()

    def _save(self) -> bool:
        """Saves, and only then tells the feed. Says whether the rules had words for what happened."""
        lines, campaign = self.lines, self.campaign
        if self.has_game:
            self.seats.hand_back(self.game)
            self.match.revision += self.seats.save(campaign.notes)
            if self.match.undone != campaign.notes.get(_UNDONE_NOTE, {}):
                campaign.notes[_UNDONE_NOTE] = deepcopy(self.match.undone)
            try:
                if self.game.record.entries or campaign.path.exists():
                    campaign.sync()
            except RiskctlError as failure:
                raise CannotContinue(
                    failure.noting(Sentence("The last move is not saved, so play stops here."))
                ) from None
        if warnings := [*lines.warnings, *campaign.take_warnings()]:
            self.feed.add("problems", data={"problems": warnings, "origin": ""})
        if lines.output:
            self.feed.add("output", data={"lines": lines.output[:]})
        lines.warnings.clear()
        lines.output.clear()
        if not self.has_game or self.dice_needed:
            return False
        was_narrated = self.feed.collect(self.game)
        self.feed.follow_turn(self.game, is_watched=self.seats.is_watched_bot(self.game))
        return was_narrated


def set_up_for_people(game: Game) -> None:
    game.runtime.viewer = None
    game.runtime.narrating = game.runtime.watching = True
    game.chance.use_system()
