"""A game and its bots as a Python program sees them. Players, things and moves go by their ids."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from random import Random, SystemRandom
from typing import Any, NamedTuple, Protocol, TypeAlias, cast
from weakref import finalize

from ...dsl.support.errors import IllegalMove, InputError, RiskctlError
from ...dsl.transcript import Typed
from ..bots.by_name import BOTS
from ..bots.sampling import Sampler
from ..box.box import Box
from ..box.loading import DEFAULT_RULES, box_lines, pack
from ..game.commands import Begin, Seat, Seating, SitDown, move_line
from ..game.flow import Stage
from ..game.game import Game as LiveGame
from ..game.match import Match
from ..game.notation import read_move
from ..game.snapshot import Snapshot, recycle
from ..machine.moves import Move as LiveMove
from ..machine.things import Thing, Value
from ..views.view import View

Argument: TypeAlias = "str | int | bool | tuple[Argument, ...]"


@dataclass(frozen=True)
class Move:
    """An action or an answer, from `Game.legal_moves`. `str(move)` is its line in a transcript."""

    verb: str
    arguments: tuple[Argument, ...]
    _line: str = field(default="", repr=False, compare=False)

    def __str__(self) -> str:
        return self._line or move_line(LiveMove(self.verb, self.arguments))


def public_move(move: LiveMove) -> Move:
    return Move(move.verb, _with_ids(move.arguments), move_line(move))


def _with_ids(value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(map(_with_ids, cast("tuple[Value, ...]", value)))
    return value.id if isinstance(value, Thing) else value


class Origin(NamedTuple):
    """Where a game's own moves start from: its seating, or the moment at which it was sampled."""

    make: Callable[[], LiveGame]
    is_sample: bool


class Game:
    """One game in play. `new_game` makes one."""

    def __init__(self, origin: Origin, lines: list[str], live: LiveGame | None = None) -> None:
        """`live` stands where the `lines` lead, and has no record of them."""
        self._origin = origin
        self._lines = lines
        self._hold(live or origin.make(), has_record=not lines)

    def _hold(self, live: LiveGame, has_record: bool) -> None:
        self._live = live
        self._has_record = has_record
        self._fixed_entries = len(live.record.entries)
        self._release = finalize(self, recycle, live)

    def _replay(self) -> None:
        """Goes the long way round to a game with its whole record."""
        self._release()
        self._hold(self._origin.make(), has_record=True)
        for line in self._lines:
            self._play(line)

    def __repr__(self) -> str:
        live = self._live
        players = ", ".join(player.id for player in live.players)
        return f"<Game of {players}: round {live['round']}, phase {live.phase}, mover {self.mover}>"

    @property
    def players(self) -> list[str]:
        """The players' ids, in seat order."""
        return [player.id for player in self._live.players]

    @property
    def mover(self) -> str | None:
        """Who must move or answer now. None once the game is over."""
        player = self._live.mover
        return None if player is None or self.is_over else player.id

    @property
    def is_over(self) -> bool:
        return self._live.is_over

    @property
    def winners(self) -> list[str]:
        """Empty until someone has won, and after a draw."""
        live = self._live
        return [player.id for player in live.value("winners")] if live["winner"] else []

    def legal_moves(self) -> Iterator[Move]:
        """The mover's moves, one by one. Where a move takes any text, one text stands for all."""
        return self._moves_after(self._lines[:])

    def _moves_after(self, lines: list[str]) -> Iterator[Move]:
        moves = map(public_move, self._live.legal_moves())
        live, given = self._live, 0
        while self._lines == lines:
            if self._live is not live:  # An undo has replayed the game.
                live, moves = self._live, map(public_move, self._live.legal_moves())
                for _ in range(given):
                    next(moves)
            if (move := next(moves, None)) is None:
                return
            given += 1
            yield move
        raise RuntimeError("The game has moved on. To keep its moves, write list(game.legal_moves()).")

    def play(self, move: Move | str) -> None:
        """Makes a move, or the one that a line spells. If that raises an error, nothing has changed."""
        require_type("A move", move, (Move, str), "one of legal_moves(), or a line such as 'end'")
        live, line = self._live, str(move)
        before = live.question, len(live.record.entries)
        try:
            with explained():
                self._play(line)
        except BaseException:
            if before != (live.question, len(live.record.entries)):
                self._replay()
            raise
        self._lines.append(line)

    def _play(self, line: str) -> None:
        match = Match(self._live)
        match.apply(read_line_as_move(self._live, line))
        begin_if_due(match)

    def undo(self) -> None:
        """Takes back the last move or answer. The same move then meets the same dice again."""
        if not self._lines:
            raise IllegalMove("nothing_to_undo", "There is no move to take back.")
        self._lines.pop()
        live, entries = self._live, self._live.record.entries
        if len(entries) <= self._fixed_entries or not isinstance(entries[-1].what, LiveMove):
            self._replay()
        elif answers := len((undone := live.take_back_last()).entry.answered):
            live.redo(undone, answers - 1)

    def view(self, player: str | None) -> dict[str, Any]:
        """All that a player may see, as plain data. With None, all that the whole table may see."""
        return View(self._live, self._viewer(player)).state()

    def copy(self) -> Game:
        """An independent game with the same past, the same secrets and the same dice to come."""
        return Game(self._origin, self._lines[:], Snapshot(self._live).restore())

    def __reduce__(self) -> tuple[object, ...]:
        return _played_again, (self._origin, self._lines)

    def __copy__(self) -> Game:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def sample(self, player: str | None, seed: int | None = None) -> Game:
        """A copy in which all that a player cannot see is drawn anew, future dice too. It has no past."""
        require_type("A seed", seed, (int, type(None)), "a whole number")
        return sample_of(self._live, self._viewer(player), seed)

    def transcript(self) -> str:
        """The game so far, as text that `riskctl run` replays."""
        if not (self._has_record or self._origin.is_sample):
            self._replay()
        record = self._live.record
        header = [*box_lines(self._live.box, None), *record.seating.lines()]
        if self._origin.is_sample:
            note = "# This is a sample, which has no past. These moves were made in it:"
            return "\n".join([*header, "", note, *(f"# {line}" for line in self._lines), ""])
        return "\n".join([*header, "", *record.lines(), ""])

    def _viewer(self, player: str | None) -> Thing | None:
        require_type("A player", player, (str, type(None)), "a name such as 'ana'")
        found = None if player is None else self._live.world.by_name("player", player)
        if player is not None and found not in self._live.players:
            template = "`{name}` does not play. The players are: {players}."
            raise InputError("not_a_player", template, name=player, players=", ".join(self.players))
        return found


def _played_again(origin: Origin, lines: list[str]) -> Game:
    game = Game(origin, [])
    for line in lines:
        game.play(line)
    return game


def sample_of(live: LiveGame, viewer: Thing | None, seed: int | None) -> Game:
    sampler = Sampler(Snapshot(live), viewer)
    sampler.draw(Random(seed))
    return Game(Origin(Snapshot(sampler.game).restore, is_sample=True), [], sampler.game)


def live_game(game: Game) -> LiveGame:
    require_type("A game", game, Game, "what new_game() gives")
    return game._live  # pyright: ignore[reportPrivateUsage]


def begin_if_due(match: Match) -> None:
    """A packet that opens at once may ask questions before the set-up begins."""
    if match.game.stage is Stage.SEATED and not match.game.question:
        match.apply(Begin())


def read_line_as_move(live: LiveGame, text: str) -> LiveMove:
    """To a program, a line that cannot be read is one more illegal move."""
    try:
        if line := Typed(text.strip()).line():
            return read_move(live, line)
    except InputError as failure:
        raise IllegalMove.of(failure.problems) from None
    raise IllegalMove("empty_line", "This line holds no move.")


def require_type(what: str, value: object, types: type | tuple[type, ...], wanted: str) -> None:
    if not isinstance(value, types):
        raise TypeError(f"{what} is {wanted}, not {value!r}.")


@contextmanager
def explained() -> Generator[None]:
    """Has a traceback show an error's place and advice, as the command line does."""
    try:
        yield
    except RiskctlError as failure:
        problem = failure.problems[0]
        place = [f"At {problem.span}"] if problem.span and problem.span.source.name else []
        for note in (*place, *problem.notes):
            failure.add_note(str(note))
        raise


NameOrPath: TypeAlias = str | os.PathLike[str]
Option: TypeAlias = int | bool | str | Sequence[int | bool | str] | None


def new_game(
    players: Sequence[str],
    *,
    seed: int | None = None,
    rules: NameOrPath = DEFAULT_RULES,
    packets: Sequence[NameOrPath] | NameOrPath = "all",
    map: NameOrPath | None = None,
    options: Mapping[str, Option] | None = None,
) -> Game:
    """The first game of a new campaign, at its first move. With no seed, it takes a random one."""
    require_type("`players`", players, (list, tuple), "a list such as ['ana', 'bo']")
    require_type("A seed", seed, (int, type(None)), "a whole number")
    require_type("`options`", options, (Mapping, type(None)), "a dict such as {'round_limit': 5}")
    require_type("`packets`", packets, (list, tuple, str, os.PathLike), "a list of names and paths")
    for name in players:
        require_type("A player", name, str, "a name such as 'ana'")
    if not players:
        raise InputError("no_players", "A game needs players, such as ['ana', 'bo'].")
    chosen = [packets] if isinstance(packets, str | os.PathLike) else packets
    for name, value in (options or {}).items():
        wanted = "a whole number, a bool, a str, None or a list"
        require_type(f"The option {name!r}", value, (int, str, list, tuple, type(None)), wanted)
    seed = SystemRandom().getrandbits(120) if seed is None else int(seed)
    with explained():
        packet_words = [_word("A packet", each) for each in chosen]
        box = pack(_word("`rules`", rules), packet_words, None if map is None else _word("`map`", map))
        match = Match(LiveGame(box))
        match.apply(SitDown(Seating(tuple(Seat(name) for name in players), options or {}, seed)))
        begin_if_due(match)
    return Game(Origin(partial(_begun, box, match.seating), is_sample=False), [], match.game)


def _word(what: str, value: NameOrPath) -> str:
    require_type(what, value, (str, os.PathLike), "a name or a path")
    return value if isinstance(value, str) else os.path.abspath(value)  # noqa: PTH100


def _begun(box: Box, seating: Seating) -> LiveGame:
    match = Match(LiveGame(box))
    match.apply(SitDown(seating))
    begin_if_due(match)
    return match.game


class Bot(Protocol):
    """A class whose constructor takes a seed. In `riskctl simulate` it is given a sample for its seat."""

    def choose(self, game: Game, /) -> Move | str: ...


class _ShippedBot:
    _name: str

    def __init__(self, seed: int = 0) -> None:
        require_type("A seed", seed, int, "a whole number")
        self._bot = BOTS[self._name](seed)

    def choose(self, game: Game) -> Move:
        """A move for `game.mover`, from what that player may see. The game stays as it is."""
        live = live_game(game)
        if live.is_over:
            raise IllegalMove("game_over", "The game is over.")
        with explained():
            return public_move(self._bot.choose(live))


class RandomBot(_ShippedBot):
    """Picks a verb at random, and then its arguments. It never gives up."""

    _name = "random"


class DefaultBot(_ShippedBot):
    """Makes the move that the rules' `prefer` lines score highest."""

    _name = "default"


class SearchBot(_ShippedBot):
    """Tries its moves in samples, and makes the one that comes out best."""

    _name = "search"
