"""A campaign in memory: a saved state brought back to life, and saved again. It needs no disk."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.text import name_key
from ..box.box import Box
from ..box.box_changes import Finder
from ..box.frozen_sources import freeze, wrap
from ..box.whole_box import verify_house_rules
from ..game.commands import Rename, Seating
from ..game.game import Game
from ..game.match import Match, checked_seats
from ..game.record import Record
from ..machine.stored_values import to_data
from ..machine.things import Thing
from . import lasting_state, move_log, past_games
from .save_file import Saved, contents_of, encoded
from .schema import Hidden, Lasting, PastGame, PlayerResult, SavedSeating, SeatRow

RESCUE = (
    "If a packet is to blame, use `riskctl campaign replace` or `retire`. "
    "Otherwise `riskctl campaign upgrade` keeps as much of the game as it can."
)


class LiveCampaign:
    """What is saved is the world as the game in progress found it, and that game's record.

    So opening replays one game at most, and undo reaches back to its first move.
    """

    def __init__(self, saved: Saved | None, traced: bool = False) -> None:
        self.start = saved  # All but the live game's record. None until a new campaign has a box.
        self.traced = traced
        self.on_new_game: Callable[[Game], None] = lambda game: None  # Called before any replay.
        self.notes: dict[str, Any] = deepcopy(saved.hidden.notes) if saved else {}  # JSON, for the table.
        self.finder = Finder(None)  # It holds the frozen sources.
        self.move_log = move_log.MoveLog()
        self.live: Match | None = None  # Once it has been created or restored.

    def create(self, box: Box) -> Match:
        """Gives a new campaign its box."""
        if freeze(box.rules) is not box.rules:  # A frozen one was checked when it was first played.
            verify_house_rules(box)
        contents = contents_of(box, self.finder)
        self.start = Saved(SavedSeating(), Lasting(), (), Hidden(first_box=contents, box=contents), {})
        match = self._take_up(Match(Game(box, traced=self.traced)))
        self.start = self._between_games(match)
        return match

    def restore(self, saved: Saved, forgiving: bool = False) -> tuple[Match, RiskctlError | None]:
        """Loads a saved state, with as much of its game as will replay. Also gives what stopped that."""
        try:
            game = Game(saved.box(saved.hidden.box), tuple(saved.hidden.opened), self.traced)
        except InputError as failure:
            raise failure.noting(RESCUE) from None
        lasting_state.restore(game.world, [saved.world, saved.hidden.world], saved.locate, forgiving)
        try:  # They may have been edited by hand.
            seats = checked_seats(game.world, saved.seating.seats)
        except InputError as failure:
            raise failure.at(saved.locate(["seating", "players"])) from None
        options = lasting_state.restored_options(game.box, saved.seats.options, saved.locate, forgiving)
        self.start, self.live = saved, None
        self.finder.frozen = dict(saved.sources)
        match = Match(game, Seating(seats, options, saved.hidden.seed))
        self.on_new_game(game)
        record = saved.hidden.moves
        failure = None if record is None else move_log.replay(match, self.finder.frozen, record)
        match.revision = saved.hidden.revision
        return self._take_up(match, is_new=False), failure

    def _take_up(self, match: Match, is_new: bool = True) -> Match:
        self.live, self.move_log = match, move_log.MoveLog()
        match.before_seating, match.game_together = self._end_previous_game, self._game_together
        if is_new:
            self.on_new_game(match.game)
        return match

    def _end_previous_game(self) -> None:
        """From here on, the last game is history and cannot be undone."""
        assert self.live
        game = self.live.game
        if game.record.entries:
            self.start = self._between_games(self.live)
            game.record = Record(Seating(), [], game.chance.log)

    @property
    def is_between_games(self) -> bool:
        """Whether the last game is over, or none has begun."""
        if self.live is None:
            return self.start is None or self.start.hidden.moves is None
        return self.live.game.is_over or not self.live.game.record.is_seated

    @property
    def history(self) -> tuple[PastGame, ...]:
        if self.start is None or self.live is None or self.is_between_games:
            return self.saved().history if self.start else ()
        return _with_renames(self.start.history, self.live.game.record)

    def _game_together(self, one: Thing, other: Thing) -> int | None:
        both = {one.id, other.id}
        return next(
            (game.number for game in self.history if both <= {p.person for p in game.standings}), None
        )

    def saved(self) -> Saved:
        """The campaign as a save would hold it now."""
        assert self.start
        if self.live is None:
            return self.start.changed(notes=self.notes)
        if self.is_between_games:
            return self._between_games(self.live)
        game = self.live.game
        self.move_log.follow(game.record, move_log.queued_lines(game))
        saved = self.start._replace(seats=_seats(game.record.seating), sources=dict(self.finder.frozen))
        return saved.changed(
            seed=game.record.seating.seed,
            moves=list(self.move_log.lines),
            notes=self.notes,
            revision=self.live.revision,
        )

    def _between_games(self, match: Match) -> Saved:
        assert self.start
        game, preface = match.game, self.start.hidden.preface
        self.move_log.follow(game.record)
        history = _with_renames(self.start.history, game.record)
        if game.record.is_seated:
            lines = [*preface, *game.record.seating.lines(), *self.move_log.lines]
            start = encoded(wrap(self.start.game_start().model_dump_json(exclude_defaults=True)))
            history, preface = (*history, past_games.past_game(game, lines, start)), list[str]()
        else:
            preface = [*preface, *self.move_log.lines]
        shown, hidden = lasting_state.taken_from(game.world)
        box = contents_of(game.box, self.finder)
        return Saved(
            _seats(match.seating), shown, history, self.start.hidden, dict(self.finder.frozen)
        ).changed(
            box=box,
            opened=list(game.opened),
            world=hidden,
            seed=match.seating.seed,
            preface=preface,
            moves=None,
            epilogue=list(game.epilogue) if game.campaign_is_over else None,
            notes=self.notes,
            revision=match.revision,
        )


def _seats(seating: Seating) -> SavedSeating:
    return SavedSeating(
        players=[SeatRow(name=name, colour=colour, new=is_new) for name, colour, is_new in seating.seats],
        options={name: to_data(value) for name, value in seating.options.items()},
    )


def _with_renames(history: Sequence[PastGame], record: Record) -> tuple[PastGame, ...]:
    for entry in record.entries:
        if isinstance(entry.done, Rename):
            history = [_renamed(game, entry.done.person.id, entry.done.name) for game in history]
    return tuple(history)


def _renamed(game: PastGame, id: str, name: str) -> PastGame:
    def is_meant(result: PlayerResult) -> bool:
        return result.person in (id, name_key(name)) or name_key(result.name) == name_key(name)

    old_names = {each.name for each in game.standings if is_meant(each)}
    return game.model_copy(
        update={
            "standings": [
                PlayerResult(name=name, score=each.score) if is_meant(each) else each
                for each in game.standings
            ],
            "winners": [name if each in old_names else each for each in game.winners],
            "rewards": [
                each.model_copy(update={"player": name}) if each.player in old_names else each
                for each in game.rewards
            ],
        }
    )
