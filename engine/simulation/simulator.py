"""Plays a job's campaigns by bots."""

import gc
from collections import Counter
from time import perf_counter
from typing import NamedTuple

from ...dsl.support.errors import Problem, RiskctlError, RuleError
from ...dsl.support.messages import Message
from ...dsl.terms import Attribute
from ..explain.coverage import ReachWatcher
from ..game.commands import Open, Seating, move_line, written
from ..game.fast_game import FastGame
from ..game.game import Game
from ..game.record import Record
from ..machine.moves import Move
from .counting import Scorekeeper
from .job import Job, Variant
from .lineup import BotSource, count_wins, mover_of
from .statistics import CAMPAIGNS, GAMES, Counts, Statistics

MOST_ROUNDS = 1_000  # Unless `round_limit` allows more.
MOST_MOVES = 100_000
_MOVES_BETWEEN_LOOKS = 25


class Transcript(NamedTuple):
    """A campaign as lines, less those that name the box. `failure` says why its last game failed."""

    campaign: int
    variant: int
    lines: list[str]
    failure: str = ""


class Batch(NamedTuple):
    tally: Statistics
    transcripts: list[Transcript]
    seconds: float


class Simulator:
    def __init__(self, job: Job) -> None:
        # A game makes many objects and next to no garbage. Compiled rules that are dropped are garbage.
        gc.set_threshold(100_000, 3, 3)
        self._runners = [VariantRunner(job, variant) for variant in job.variants]

    def play(self, campaigns: range) -> Batch:
        began, tally = perf_counter(), Statistics()
        transcripts: list[Transcript] = []
        counted: list[list[Counts]] = []
        for campaign in campaigns:
            played = [runner.play(campaign) for runner in self._runners]
            counted.append([counts for counts, _, _ in played])
            for variant, (_, lines, failure) in enumerate(played):
                if lines:
                    transcripts.append(Transcript(campaign, variant, lines, failure))
        tally.add(*counted)
        return Batch(tally, transcripts, perf_counter() - began)


class VariantRunner:
    """Plays one variant, a campaign at a time."""

    def __init__(self, job: Job, variant: Variant) -> None:
        self.job = job
        self.variant = variant
        # These bots are given samples, which are made from the record.
        needs_record = any(bot.path or bot.name == "search" for bot in job.bots)
        self._may_be_fast = not (job.recording or needs_record)
        self._games: dict[type[Game], tuple[Game, ReachWatcher]] = {}
        self.game: Game
        self._watcher: ReachWatcher

    def _use(self, kind: type[Game]) -> None:
        if kind not in self._games:
            game = kind(self.variant.box)
            game.runtime.watching = True
            self._games[kind] = _, watcher = game, ReachWatcher(game, self.variant.watched)
            if isinstance(game, FastGame) and (self.variant.watched or self.variant.counts_moves):
                game.watch(watcher.look)
        self.game, self._watcher = self._games[kind]

    def play(self, campaign: int) -> tuple[Counts, list[str], str]:
        """Its counts; its lines, if they are wanted or a game failed; and why that failed."""
        self._use(FastGame if self._may_be_fast else Game)
        counts, lines, failure = self._play(campaign, self.job.recording)
        if failure and not lines:  # The same seed goes the same way again, this time with a record.
            self._use(Game)
            counts, lines, failure = self._play(campaign, recording=True)
            if not failure:  # A move was taken back, or the game was long. That will happen again.
                self._may_be_fast, lines = False, []
        counts.update(("reached", key) for key in self._watcher.take())
        return counts, lines, failure

    def _play(self, campaign: int, recording: bool) -> tuple[Counts, list[str], str]:
        job, game, seating = self.job, self.game, self.job.seating(self.variant, campaign)
        lineup = job.lineup(campaign)
        counts: Counts = Counter()
        openings: Counts = Counter({CAMPAIGNS: 1})
        played: list[tuple[Record, list[str]]] = []
        game.reset_campaign()
        for number in range(1, job.games_in(campaign) + 1):
            earlier, game.last_failed_move = game.record, None
            scorekeeper = Scorekeeper(game, recording, self.variant.counts_moves, job.traits)
            try:
                self._play_game(seating, lineup, number, scorekeeper)
                scorekeeper.finish()
            except Exception as error:  # One bad game must not cost the others.
                counts.update([GAMES, ("failed", "")])
                # Where no move failed, but the seating or the start did, a check makes a replay get that far.
                check = [f"expect game_number == {number}"]
                if game.record is earlier:
                    played.append((Record(seating, [], []), check))
                else:
                    played.append((game.record, scorekeeper.failed_lines or _failed_lines(game) or check))
                return counts, _lines(seating, played) if recording else [], _cause(error)
            count_wins(lineup, scorekeeper.counts)
            counts.update(scorekeeper.counts)
            counts[GAMES] += 1
            openings.update(scorekeeper.openings)
            played.append((game.record, _outcome(game) if recording else []))
            if game.campaign_is_over:
                openings.update({("ended", ""): 1, ("endings", ""): 1, ("last game", ""): number})
                break
        if job.games_in(campaign) == min(job.campaign_length, job.games):
            counts.update(openings)  # A short campaign would make packets look rarer than they are.
        return counts, _lines(seating, played) if recording else [], ""

    def _play_game(
        self, seating: Seating, lineup: tuple[BotSource, ...], number: int, scorekeeper: Scorekeeper
    ) -> None:
        game = self.game
        move = mover_of(lineup, seating.seed or 0, number)
        if self.variant.watched:
            move = self._watcher.looking_before(move)
        game.seat(seating)
        for packet in self.variant.opens if number == 1 else ():
            while game.question:
                move(game)
            if packet not in (*game.opened, *game.destroyed):
                game.play_unchecked(Open(packet))
        while game.question:
            move(game)
        game.begin()
        for _ in range(MOST_MOVES):
            if game.is_over or (game.world.root.game__under_way and not game.question):
                break
            move(game)
        else:
            raise _too_many_moves()
        scorekeeper.note_start()
        for _ in range(MOST_MOVES // _MOVES_BETWEEN_LOOKS):
            for _ in range(_MOVES_BETWEEN_LOOKS):
                if game.is_over:
                    return
                move(game)
            game.last_failed_move = None
            if not game.question:
                scorekeeper.catch_up()
            if game["round"] > max(MOST_ROUNDS, game["round_limit"] or 0):
                raise RuleError(
                    "endless_game", "The game has not ended after {limit:,} rounds.", limit=MOST_ROUNDS
                )
        raise _too_many_moves()


def _too_many_moves() -> RuleError:
    return RuleError("endless_game", "The game has not ended after {limit:,} moves.", limit=MOST_MOVES)


def _failed_lines(game: Game) -> list[str]:
    """The move that failed, which the record has forgotten."""
    if game.last_failed_move is None:
        return []
    entry = game.last_failed_move.entry
    moves = (
        entry.answers[-1:]
        if game.question
        else [entry.what, *entry.answers]
        if entry.has_line
        else entry.answers
    )
    return [move_line(move, signed=True) if isinstance(move, Move) else str(move) for move in moves]


def _outcome(game: Game) -> list[str]:
    """Checks that make a replay prove that it reached the same end."""
    score = game.book.roles.get("score")
    scores = [
        f"expect {written(player)}.{score.word} == {written(getattr(player, score.slot))}"
        for player in game.players
        if isinstance(score, Attribute)
    ]
    return ["expect phase == over", f"expect winner == {written(game['winner'])}", *scores]


def _lines(seating: Seating, played: list[tuple[Record, list[str]]]) -> list[str]:
    lines = list(seating.lines())
    for number, (record, ending) in enumerate(played):
        lines += ["", "next game"] if number else [""]
        lines += [*record.lines(), *ending]
    return lines


def _cause(error: Exception) -> str:
    problem = (
        error.problems[0]
        if isinstance(error, RiskctlError)
        else Problem(Message("internal_error", "riskctl went wrong: {error}", error=repr(error)))
    )
    return f"{problem.span}: {problem.message}" if problem.span else problem.message
