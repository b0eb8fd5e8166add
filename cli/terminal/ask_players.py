"""Before a game: which campaign, who plays and in which colours, and the rest of the header."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator, Mapping
from itertools import count, islice

from rich.text import Text

from ...dsl.errors import InputError, RiskctlError
from ...dsl.messages import Message
from ...dsl.text import COMMAS, OPENING_QUOTES, name_key
from ...dsl.transcript import Line, Typed, spell
from ...engine.game.record import Seat, Seating
from ...engine.table.seats import SeatControl
from ...engine.table.short_forms import read_named
from ...engine.transcript.header import BOX_WORDS, Header, read_seats
from ...engine.transcript.runner import TranscriptRunner
from .error_display import bad_flag, culprit, for_the_table
from .keyboard import Keyboard, Prompt
from .screen import worded

_BOT = "bot"
_BOT_NAME = re.compile(rf"{_BOT}\d+")
_ADDING_UP = ("option", "packets")


def as_players(text: str) -> str:
    """`Mary Ann, bob:green` or `alice bob`, as the words of a `players` line."""
    if any(quote in text for quote in OPENING_QUOTES):
        return text
    has_commas = any(comma in text for comma in COMMAS)
    names = re.split(f"[{COMMAS}]", text) if has_commas else re.sub(r"\s*:\s*", ":", text).split()
    return " ".join(
        ":".join(spell(part.strip()) for part in name.rsplit(":", 1)) for name in names if name.strip()
    )


class Lobby:
    """Gathers the header of the next game from flags, lines and answers. A line overrides its flag."""

    def __init__(
        self,
        runner: TranscriptRunner,
        keyboard: Keyboard,
        seats: SeatControl,
        flags: Mapping[str, str],
        bots: int,
    ) -> None:
        self.runner = runner
        self.keyboard = keyboard
        self.seats = seats
        self.bots = bots
        self.lines: list[Line] = []
        self._wants_bots = bots > 0
        for word, text in flags.items():
            try:
                self._add(f"{word} {text}", f"--{word}")
            except RiskctlError as failure:
                raise bad_flag(failure, f"--{word}") from None

    @property
    def knows_who_plays(self) -> bool:
        return self._line("players") is not None

    @property
    def is_expecting(self) -> bool:
        """Whether anyone has asked for the next game."""
        return self.knows_who_plays or self._wants_bots

    def _line(self, word: str) -> Line | None:
        return next((line for line in self.lines if line.verb.key == word), None)

    def _add(self, text: str, origin: str = "") -> None:
        line = Typed(text, origin).line()
        assert line
        self.add(line)

    def add(self, line: Line) -> None:
        Header().add(line)
        word = line.verb.key
        self.lines = [each for each in self.lines if each.verb.key != word or word in _ADDING_UP] + [line]

    def pass_over(self) -> None:
        """A game is in progress, so who plays is settled. The rest of the flags wait for the next one."""
        present = {player.id for player in self.runner.game.players}
        self.pack()
        players = self._line("players")
        named = (
            {name_key(seat.name) for seat in read_seats(self.runner.game.world, players.words)}
            if players
            else present
        )
        if named - self.seats.bots != present - self.seats.bots or (
            self.bots and not present & self.seats.bots
        ):
            self.keyboard.screen.say("A game is in progress, and keeps its players. See `help seat`.")
        if self._line("option"):
            self.keyboard.screen.say("A game is in progress: the options hold from the next one.")
        self.lines = [line for line in self.lines if line is not players]
        self._wants_bots = False

    def pack(self) -> None:
        """Makes sure that there is a box."""
        runner = self.runner
        while True:
            lines = [line for line in self.lines if line.verb.key in BOX_WORDS]
            try:
                if runner.has_game:
                    runner.warnings += _header(lines).differences(runner.game.box, runner.finder)
                else:
                    runner.header = _header(lines)
                    _ = runner.game
            except RiskctlError as failure:
                self._drop_culprit(failure)
            else:
                self.lines = [line for line in self.lines if line not in lines]
                return

    def hand_in(self) -> None:
        """Gives the referee the header as it now stands."""
        self.pack()
        is_new = not self.runner.seating.seats
        if is_new and not self._line("seed"):
            self._add(f"seed {secrets.randbelow(10**9)}")
        lines = [line for line in self.lines if line.verb.key != "players"]
        self.runner.header = _header([*lines, *self._players_with_bots()])

    def seat(self) -> None:
        """Begins the game. A line that stands in the way is reported and left out."""
        while True:
            try:
                self.hand_in()
                game = self.runner.seated()
            except RiskctlError as failure:
                self._drop_culprit(failure)
            else:
                break
        if self.knows_who_plays:
            self.seats.bots = {id for id in self.seats.bots if _BOT_NAME.fullmatch(id)}
        if self.is_expecting:
            self.seats.bots |= set(self._bot_names())
        self.seats.bots &= {player.id for player in game.players}
        self.seats.on_auto.clear()
        self.lines, self._wants_bots = [], False

    def _drop_culprit(self, failure: RiskctlError) -> None:
        """Reports the line at fault and forgets it. Raises if the game cannot begin without it."""
        typed = culprit(failure)
        if typed and typed.name.startswith("--"):
            raise bad_flag(failure, typed.name)
        if typed and typed.verb == "players":
            self.lines = [line for line in self.lines if line.verb.key != "players"]
            raise failure
        kept = [line for line in self.lines if line.span.source is not typed]
        if typed is None or kept == self.lines:
            raise failure
        self.lines = kept
        self.keyboard.screen.report(for_the_table(failure, None), typed.name)

    def _named(self) -> list[Seat]:
        """The seats that have been asked for, or else those of the last game."""
        line = self._line("players")
        return list(read_seats(self.runner.game.world, line.words) if line else self.runner.seating.seats)

    def _bot_names(self) -> list[str]:
        line = self._line("players")
        people = {word.key for word in line.words} - self.seats.bots if line else set[str]()
        return list(islice((name for name in _bot_names() if name not in people), self.bots))

    def _players_with_bots(self) -> Iterator[Line]:
        line = self._line("players")
        if not (self.bots and self.is_expecting):
            yield from filter(None, [line])
            return
        seats = self._named()
        seats += [
            Seat(name) for name in self._bot_names() if name not in {name_key(seat.name) for seat in seats}
        ]
        whole = Typed(next(Seating(tuple(seats)).lines()), line.span.source.name if line else "--bots").line()
        yield from filter(None, [whole])

    # The questions at a terminal

    def prompt(self) -> Prompt:
        last = self._named()
        names = ", ".join(seat.name + " (bot)" * self._is_stand_in(seat) for seat in last)
        tips = [f"Enter: {names}."] if last else []
        tips.append("Type the names in seat order, such as `Alice, Bob, bot`. Each `bot` seats a bot.")
        known = [
            spell(person.name)
            for person in self.runner.game.world.people.values()
            if person.id not in self.seats.bots
        ]
        return Prompt(
            Text(f"Who plays game {self.runner.game['game_number'] + 1}? ", "bold"),
            worded(" ".join(tips), "dim"),
            lambda text: (*known, _BOT),
        )

    def _is_stand_in(self, seat: Seat) -> bool:
        return name_key(seat.name) in self.seats.bots and not _BOT_NAME.fullmatch(seat.name)

    def take_names(self, text: str) -> None:
        """Takes the answer to `prompt`, and asks for the colours."""
        world = self.runner.game.world
        line = Typed(f"players {as_players(text)}").line()
        assert line
        free = (name for name in _bot_names() if name not in {word.key for word in line.words})
        bots = {word: next(free) for word in line.words if word.key == _BOT}
        seats = read_seats(world, [word._replace(text=bots.get(word, word.text)) for word in line.words])
        self.seats.bots |= set(bots.values())
        self._add(next(Seating(self._with_colours(seats)).lines()))

    def _with_colours(self, seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
        game = self.runner.game
        colours = list(game.world.things["colour"])
        asked = [seat for seat in seats if not seat.colour and name_key(seat.name) not in self.seats.bots]
        free = [colour for colour in colours if colour not in {seat.colour for seat in seats}]
        if not asked or len(free) < len(asked):
            return seats
        before = {name_key(seat.name): seat.colour for seat in self.runner.seating.seats}
        chosen = {seat: colour for seat in asked if (colour := before.get(name_key(seat.name))) in free}
        spare = (colour for colour in free if colour not in chosen.values())
        chosen = {seat: chosen.get(seat) or next(spare) for seat in asked}
        usual = ", ".join(f"{seat.name} {colour}" for seat, colour in chosen.items())
        below = worded(f"Enter: {usual}. Or type them in that order, from: {', '.join(free)}.", "dim")
        while True:
            typed = self.keyboard.read(Prompt(Text("In which colours? ", "bold"), below, lambda text: free))
            try:
                line = typed.line()
                wanted = (
                    [each.id for each in read_named(game, "colour", (line.verb, *line.words))] if line else []
                )
                if len(set(wanted) & set(free)) != len(wanted) or len(wanted) > len(asked):
                    raise InputError(
                        Message(
                            "colour_taken",
                            "Each of the {count} takes a colour of their own.",
                            count=len(asked),
                        )
                    )
            except RiskctlError as failure:
                self.keyboard.screen.report(failure.problems)
                continue
            rest = (colour for colour in free if colour not in wanted)
            chosen = dict(zip(asked, [*wanted, *rest], strict=False)) if wanted else chosen
            return tuple(seat._replace(colour=chosen.get(seat, seat.colour)) for seat in seats)


def _bot_names() -> Iterator[str]:
    return (f"{_BOT}{number}" for number in count(1))


def _header(lines: list[Line]) -> Header:
    header = Header()
    for line in lines:
        header.add(line)
    return header
