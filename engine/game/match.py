"""A campaign's games, one after another. Every way into a game ends at `Match.apply`."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress

from ...dsl.support.errors import IllegalMove, InputError, RiskctlError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import clean, has_control, name_key
from ..box.options import checked_options, fitting_options
from ..box.whole_box import verify_change
from ..box.wrapping import hiding_errors
from ..machine.chance import Outcome, outcome_of
from ..machine.moves import Move
from ..machine.people import people_called, person_called, records_to_join
from ..machine.state import NAME, PLAYER
from ..machine.things import Thing
from ..machine.world import World
from . import commands as c
from .commands import Seat, Seating
from .effects import writes
from .flow import Stage
from .game import Game
from .record import Record
from .rehearsal import rehearsal

_LONGEST_NAME = 40
_KEYWORDS = ("none", "true", "false", "and", "or", "not", "in", "if", "then", "else", "for", "can")


class Match:
    def __init__(self, game: Game, seating: Seating | None = None) -> None:
        self.game = game
        self.seating = seating or game.record.seating  # It carries on to the next game.
        self.revision = 0  # Goes up with every change.
        self.is_replaying = False  # A recorded command must replay, even if a stricter check would refuse it.
        self.undone: dict[str, list[Outcome]] = {}  # The chance that each undone command of this game met.
        self.before_seating: Callable[[], None] = lambda: None  # The last look at the game before.
        self.game_together: Callable[[Thing, Thing], int | None] = lambda one, other: None
        self._left: Record | None = game.record if game.is_over else None

    @property
    def is_playing(self) -> bool:
        """Whether a game is on the table, even one that is just over."""
        return self.game.record.is_seated and self.game.record is not self._left

    def apply(self, command: c.Command) -> None:
        """Checks a command, and performs it. If that raises, the game is as it was."""
        game = self.game
        game.chance.again = self._chance_met_before(command) if self.undone else {}
        match command:
            case Move():
                game.play(command)
            case c.SitDown(seating):
                self._sit_down(seating)
            case c.NextGame():
                self.require_an_end()
                self._left = game.record
            case c.Give() | c.Start():
                self._stage(command)
            case c.Open() if game.stage is Stage.STAGING and not game.flow.awaits_results:
                raise InputError("open_before_start", "`open` comes after `start`.")
            case c.Correct():
                self._correct(command)
            case c.Rename(person, name):
                self._rename(person, player_name(game.world, name, is_welcome=False))
            case c.ChangeBox():
                self._change_box(command)
            case _:
                game.play_unchecked(command)
        self.revision += 1

    def undo(self, entry: int) -> None:
        """Takes back this entry of the record, and all after it. Made again, each meets the same chance."""
        game, record = self.game, self.game.record
        for index in range(entry, len(record.entries)):
            self.remember_chance(
                index, record.entries[index].what, [*map(outcome_of, record.chance_of(index))]
            )
        queues = game.chance.dice.copy(), game.chance.draws.copy()
        game.undo(entry)
        game.chance.dice, game.chance.draws = queues
        self._left = None
        self.revision += 1

    @contextmanager
    def rehearsal(self) -> Generator[None]:
        """Takes back the command that is applied inside, whether it works or fails."""
        before = self.revision, self._left
        try:
            with rehearsal(self.game):
                yield
        finally:
            self.revision, self._left = before

    def remember_chance(self, index: int, command: c.Command, outcomes: list[Outcome]) -> None:
        key = _key(index, command)
        # A move that was cut short this time has not yet met all that it met before.
        if outcomes != self.undone.get(key, [])[: len(outcomes)]:
            self.undone[key] = outcomes

    def _chance_met_before(self, command: c.Command) -> dict[int, Outcome]:
        game, entries = self.game, self.game.record.entries
        if game.question:
            key, start = _key(len(entries) - 1, entries[-1].what), entries[-1].chance_before
        else:
            with suppress(RiskctlError), game.evaluating():
                command = game.validate(command)[1] if isinstance(command, Move) else command
            key, start = _key(len(entries), command), len(game.chance.log)
        return dict(enumerate(self.undone.get(key, ()), start))

    # Between games

    def require_an_end(self) -> None:
        """Raises unless the next game may follow."""
        game = self.game
        if self.is_playing and not game.is_over:
            raise IllegalMove(
                "game_not_over", "The game is not over: its phase is `{phase}`.", phase=game.phase
            )
        game.require_more_games()

    def _sit_down(self, wanted: Seating) -> None:
        game, before = self.game, self.seating
        self.require_an_end()
        seating = Seating(
            checked_seats(game.world, wanted.seats or before.seats),
            {**before.options, **checked_options(game.box, game.world, wanted.options)},
            before.seed if wanted.seed is None else wanted.seed,
        )
        if not seating.seats:
            advice = "Begin with a line such as: players alice bob"
            raise InputError("no_players", "Nobody is playing.", advice=advice)
        self.before_seating()
        game.seat(seating)
        self.seating = seating
        self.undone.clear()

    # Statements that need more than the game knows

    def _stage(self, command: c.Give | c.Start) -> None:
        game, entries = self.game, self.game.record.entries
        if entries and isinstance(entries[-1].done, c.Begin) and not entries[-1].answered:
            game.undo(len(entries) - 1)  # Nobody has moved in the set-up, so it can still give way.
        if game.stage not in (Stage.SEATED, Stage.STAGING):
            verb = "given" if isinstance(command, c.Give) else "start"
            advice = "To change a game under way, write `correct`."
            template = "`{verb}` comes before a game's first move."
            raise InputError("staging_too_late", template, verb=verb, advice=advice)
        game.play_unchecked(command)

    def _correct(self, command: c.Correct) -> None:
        world, seating = self.game.world, self.seating
        if not self.is_replaying:
            require_free_names(world, command.changes)
        for thing, attribute, name in writes(world, command.changes):
            if (
                attribute is NAME
                and thing.kind == PLAYER
                and person_called(world.people, name) in (None, thing)
            ):
                with suppress(InputError):  # No `players` line could hold this name.
                    seating = self._seating_with([thing], player_name(world, name, is_welcome=False))
        self.game.play_unchecked(command)
        self._carry_on(seating)

    def _rename(self, person: Thing, name: str) -> None:
        game = self.game
        records = records_to_join(game.world.people, person, name)
        if len(records) > 1:
            other = records[0]
            are_seated = person in game.players and other in game.players
            if number := game["game_number"] if are_seated else self.game_together(person, other):
                raise IllegalMove(
                    "two_people",
                    "{one} and {other} both played in game {number}, so they are two people.",
                    one=person.name,
                    other=other.name,
                    number=number,
                    advice=Sentence("Pick another name."),
                )
        seating = self._seating_with(records, name)
        self._between_moves(c.Rename(person, name))
        self._carry_on(seating)

    def _seating_with(self, records: Sequence[Thing], name: str) -> Seating:
        seats = self.seating.seats
        seated = people_called(self.game.world.people, [seat.name for seat in seats])
        pairs = zip(seats, seated, strict=True)
        return self.seating._replace(
            seats=tuple(Seat(name, seat.colour) if each in records else seat for seat, each in pairs)
        )

    def _change_box(self, command: c.ChangeBox) -> None:
        game, change = self.game, command.change
        if change.is_upgrade and game.record.is_seated and not game.is_over:
            advice = "Play this game to its end first."
            raise IllegalMove("upgrade_in_mid_game", "A campaign is upgraded between games.", advice=advice)
        options = fitting_options(self.seating.options, game.box, change.box)
        with hiding_errors(change.bundles):
            if not (self.is_replaying or change.is_recorded):
                verify_change(game.box, change.box, game.opened, change.packets)
            self._between_moves(command)
        self._carry_on(self.seating._replace(options=options))

    def _between_moves(self, statement: c.Statement) -> None:
        """A move that waits for an answer is taken back first, since it began before this change."""
        game = self.game
        unfinished = game.take_back_last() if game.question else None
        try:
            game.play_unchecked(statement)
        except RiskctlError:
            if unfinished:
                game.redo(unfinished)
            raise
        if unfinished:
            game.chance.drop_queues()

    def _carry_on(self, seating: Seating) -> None:
        """Changes the next game's header as part of the last entry, so that an undo changes it back."""
        self.game.world.put(self, "seating", seating)


def _key(index: int, command: c.Command) -> str:
    return f"{index} {c.move_line(command, signed=True) if isinstance(command, Move) else command}"


# Names


def player_name(world: World, typed: str, is_welcome: bool = True) -> str:
    """A name as it is kept. Someone who has played `is_welcome`, even if a packet has taken their name."""
    name = " ".join(clean(typed).split())
    key, place = name_key(name), world.book.roles.get("place")
    if not key or len(name) > _LONGEST_NAME or has_control(clean(typed)):
        raise InputError(
            "bad_player_name", "A player's name has 1 to {limit} characters.", limit=_LONGEST_NAME
        )
    meanings = [
        *([f"a {place}"] if isinstance(place, str) and key in world.things[place] else []),
        *(["a player with no seat"] if key in world.things[PLAYER] else []),
        *(["a word of the rules"] if key in (*world.things, *_KEYWORDS) else []),
    ]
    if meanings and not (is_welcome and key in world.people):
        advice = f"`{name}` is {meanings[0]}, so the name could mean either.", Sentence("Pick another name.")
        raise InputError("bad_player_name", "A player cannot be called `{name}`.", name=name, advice=advice)
    return name


def checked_seats(world: World, seats: Sequence[Seat]) -> tuple[Seat, ...]:
    """With clean names, and each colour by its id."""
    checked: dict[str, Seat] = {}
    for typed, colour, is_new in seats:
        name, found = player_name(world, typed), colour and world.by_name("colour", colour)
        if name_key(name) in checked:
            raise InputError("repeated_player", "Two players are called `{name}`.", name=name)
        checked[name_key(name)] = Seat(name, found.id if found else colour or None, is_new)
    return tuple(checked.values())


def require_free_names(world: World, changes: Sequence[c.Change]) -> None:
    """No two places or players may go by one name."""
    for thing, attribute, name in writes(world, changes):
        is_named = attribute is NAME and thing.kind in (PLAYER, world.book.roles.get("place"))
        if is_named and (other := world.by_name(thing.kind, name)) and other is not thing:
            raise IllegalMove(
                "name_taken", "`{name}` already stands for {other}.", name=name, other=other.name
            )
