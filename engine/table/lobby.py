"""Before a game: who plays and in which colours, and the rest of its header."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice

from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import COMMAS, OPENING_QUOTES, name_key
from ...dsl.terms import Attribute
from ...dsl.transcript import Line, Typed, spell
from ..campaign import Campaign
from ..game.record import NEW, Seat, Seating
from ..machine.people import people_called, person_called, similar_name
from ..transcript.header import BOX_WORDS, Header, read_seats
from .errors import bad_flag, for_players, line_at_fault
from .feed import Feed
from .seat_order import ORDERS, in_order
from .seats import SeatControl

BOT = "bot"
_BOT_NAME = re.compile(rf"{BOT}\d+")
_REPEATABLE = ("option", "packets")
_ORDER_NOTE = "seat_order"


def as_players(text: str) -> str:
    """`Mary Ann, bob:green` or `alice bob`, as the words of a `players` line."""
    if any(quote in text for quote in OPENING_QUOTES):
        return text
    has_commas = any(comma in text for comma in COMMAS)
    names = re.split(f"[{COMMAS}]", text) if has_commas else re.sub(r"\s*:\s*", ":", text).split()
    return " ".join(
        ":".join(
            spell(part.strip()) for part in name.rsplit(":", 2 if name.strip().endswith(f":{NEW}") else 1)
        )
        for name in names
        if name.strip()
    )


class Lobby:
    """Gathers the header of the next game from flags, lines and answers. A line overrides its flag."""

    def __init__(
        self,
        campaign: Campaign,
        feed: Feed,
        seats: SeatControl,
        flags: Mapping[str, str],
        bots: int,
        is_scripted: bool,
    ) -> None:
        self.campaign = campaign
        self.runner = campaign.runner
        self.feed = feed
        self.seats = seats
        self.bots = bots
        self.lines: list[Line] = []
        self._wants_bots = bots > 0
        self._is_scripted = is_scripted
        for word, text in flags.items():
            try:
                self._add_text(f"{word} {text}", f"--{word}")
            except RiskctlError as failure:
                raise bad_flag(failure, f"--{word}") from None

    @property
    def knows_who_plays(self) -> bool:
        return self._line("players") is not None

    @property
    def wants_a_game(self) -> bool:
        """Whether anyone has asked for the next game."""
        return self.knows_who_plays or self._wants_bots

    def _line(self, word: str) -> Line | None:
        return next((line for line in self.lines if line.verb.key == word), None)

    def _add_text(self, text: str, origin: str = "") -> None:
        line = Typed(text, origin).line()
        assert line
        self.add(line)

    def add(self, line: Line) -> None:
        line.require_words()
        word = line.verb.key
        self.lines = [each for each in self.lines if each.verb.key != word or word in _REPEATABLE] + [line]

    # Choosing the seats

    def proposed_seats(self) -> list[Seat]:
        """The seats that have been asked for, or else those of the last game."""
        line = self._line("players")
        return list(read_seats(self.runner.game.world, line.words) if line else self.runner.seating.seats)

    def known_people(self) -> list[str]:
        people = self.runner.game.world.people.values()
        return [person.name for person in people if person.id not in self.seats.bots]

    def near_misses(self, seats: Sequence[Seat]) -> dict[Seat, str]:
        """For each name that is nearly, but not quite, that of someone known who has no seat: that name."""
        people = self.runner.game.world.people
        exact = {seat: person_called(people, seat.name) for seat in seats}
        absent = [
            each.name
            for each in people.values()
            if each not in exact.values() and each.id not in self.seats.bots
        ]
        found: dict[Seat, str] = {}
        for seat in seats:
            is_settled = exact[seat] or seat.is_new or _BOT_NAME.fullmatch(name_key(seat.name))
            if not is_settled and (name := similar_name(seat.name, absent)):
                found[seat] = name
                absent.remove(name)
        return found

    def _wrongly_called_new(self) -> list[str]:
        """Capitals and spaces cannot keep two people apart, as accents can."""
        were_new = {seat.name for seat in self.runner.seating.seats if seat.is_new}
        new = (seat.name for seat in self.proposed_seats() if seat.is_new and seat.name not in were_new)
        return [name for name in new if name_key(name) in self.runner.game.world.people]

    def propose(self, seats: Sequence[Seat]) -> None:
        """Puts these in place of the seats that have been asked for."""
        line = self._line("players")
        self._add_text(next(Seating(tuple(seats)).lines()), line.span.source.name if line else "")

    def is_played_by_a_bot(self, seat: Seat) -> bool:
        """Whether a bot has taken over a person's seat."""
        return name_key(seat.name) in self.seats.bots and not _BOT_NAME.fullmatch(seat.name)

    def read_names(self, text: str) -> tuple[Seat, ...]:
        """Names as people type them."""
        line = Typed(f"players {as_players(text)}").line()
        assert line
        return self._with_numbered_bots(line)

    def _with_numbered_bots(self, line: Line) -> tuple[Seat, ...]:
        """Each `bot` becomes a bot with a number, unless the campaign knows a person of that name."""
        world = self.runner.game.world
        free = (name for name in _bot_names() if name not in {word.key for word in line.words})
        is_a_person = BOT in world.people and BOT not in self.seats.bots
        bots = {word: next(free) for word in line.words if word.key == BOT and not is_a_person}
        seats = read_seats(world, [word._replace(text=bots.get(word, word.text)) for word in line.words])
        self.seats.bots |= set(bots.values())
        return seats

    @property
    def order(self) -> str:
        """The one of `ORDERS` that the group last chose, or "" to keep the seats as they are given."""
        order = self.campaign.notes.get(_ORDER_NOTE)
        return order if isinstance(order, str) and order in ORDERS else ""

    def ordered(self, seats: Sequence[Seat], order: str) -> list[Seat]:
        """The seats in that order, which is remembered for the next game."""
        self.campaign.notes[_ORDER_NOTE] = order
        history = self.campaign.history
        return (
            in_order(order, seats, self.runner.seating.seats, history[-1] if history else None)
            if order
            else [*seats]
        )

    def free_colours(self, seats: Sequence[Seat]) -> list[str]:
        taken = {seat.colour for seat in seats}
        return [colour for colour in self.runner.game.world.things["colour"] if colour not in taken]

    def usual_colours(self, seats: Sequence[Seat]) -> dict[Seat, str]:
        """For each person who has no colour yet: that of their last game, or else a free one."""
        free = self.free_colours(seats)
        people = [seat for seat in seats if not seat.colour and name_key(seat.name) not in self.seats.bots]
        if len(free) < len(people):
            return {}
        before = {name_key(seat.name): seat.colour for seat in self.runner.seating.seats}
        kept = {seat: colour for seat in people if (colour := before.get(name_key(seat.name))) in free}
        spare = (colour for colour in free if colour not in kept.values())
        return {seat: kept.get(seat) or next(spare) for seat in people}

    def choose(self, seats: Sequence[Seat], colours: Sequence[str] = ()) -> None:
        """Seats these players next. `colours` go, in order, to those of `usual_colours`."""
        chosen, free = self.usual_colours(seats), self.free_colours(seats)
        if len(set(colours) & set(free)) != len(colours) or len(colours) > len(chosen):
            raise InputError(
                "colour_taken", "Each of the {count} takes a colour of their own.", count=len(chosen)
            )
        if colours:
            rest = (colour for colour in free if colour not in colours)
            chosen = dict(zip(chosen, [*colours, *rest], strict=False))
        coloured = tuple(seat._replace(colour=chosen.get(seat, seat.colour)) for seat in seats)
        self._add_text(next(Seating(coloured).lines()))

    # Giving the header to the runner

    def keep_present_players(self) -> None:
        """A game is in progress, so who plays is settled. The other flags wait for the next one."""
        game, bots = self.runner.game, self.seats.bots
        self.load_box()
        players, present = self._line("players"), {player.id for player in game.players}
        names = [seat.name for seat in self.proposed_seats()]
        people = zip(names, people_called(game.world.people, names), strict=True)
        named = {person.id if person else name_key(name) for name, person in people} if players else present
        if named - bots != present - bots or (self.bots and not present & bots):
            self.feed.add(
                "notice", Sentence("A game is in progress, and keeps its players. See `help seat`.")
            )
        if self._line("option"):
            self.feed.add("notice", Sentence("A game is in progress: the options hold from the next one."))
        self.lines = [line for line in self.lines if line is not players]
        self._wants_bots = False

    def load_box(self) -> None:
        """Loads a new campaign's rules and packets. For an old one, it warns if others are asked for."""
        runner = self.runner
        while True:
            lines = [line for line in self.lines if line.verb.key in BOX_WORDS]
            try:
                if runner.has_game:
                    runner.warnings += _header(lines).differences(runner.game.box, runner.finder)
                else:
                    runner.header = _header(lines)
                    runner.load_box()
            except RiskctlError as failure:
                self._drop_line_at_fault(failure)
            else:
                self.lines = [line for line in self.lines if line not in lines]
                break
        # `bot` means a bot in the flag, as at the prompt. In a transcript's line it is a name like any other.
        players = self._line("players")
        if (
            players
            and players.span.source.name == "--players"
            and BOT in [word.key for word in players.words]
        ):
            try:
                self._add_text(next(Seating(self._with_numbered_bots(players)).lines()), "--players")
            except RiskctlError as failure:
                raise bad_flag(failure, "--players") from None

    def submit_header(self) -> None:
        """Gives the runner the header as it now stands."""
        self.load_box()
        is_new = not self.runner.seating.seats
        if is_new and not self._line("seed"):
            self._add_text(f"seed {secrets.randbelow(10**9)}")
        lines = [line for line in self.lines if line.verb.key != "players"]
        if is_new and (option := self._recommended_option()):
            lines.insert(0, option)  # The players' own options come later, and so override it.
        players = self._players_with_bots()
        self.runner.header = _header([*lines, players] if players else lines)

    def _recommended_option(self) -> Line | None:
        """Turns on the setting that the rules recommend for a new campaign."""
        setting, seed = self.runner.game.book.roles.get("recommended"), self._line("seed")
        # A script with a `seed` line is a recorded game, which must play as it is written.
        is_recorded = self._is_scripted and seed and seed.span.source.name not in ("", "--seed")
        if is_recorded or not isinstance(setting, Attribute):
            return None
        return Typed(f"option {setting.word}=true").line()

    def seat(self) -> None:
        """Seats the next game. A line that stands in the way is reported and left out."""
        while True:
            try:
                self.submit_header()
                near_misses, not_new = self.near_misses(self.proposed_seats()), self._wrongly_called_new()
                game = self.runner.seated()
            except RiskctlError as failure:
                self._drop_line_at_fault(failure)
            else:
                break
        for seat, name in near_misses.items():
            if name_key(seat.name) in game.world.people:
                template = "{name} is new here. If that is {known}, `{command}` makes them one."
                command = f"campaign rename {spell(seat.name)} {spell(name)}"
                self.feed.add("notice", Sentence(template, name=seat.name, known=name, command=command))
        for name in not_new:
            template = "{name} has played here before. A new person needs a name of their own."
            self.feed.add("notice", Sentence(template, name=name))
        if self.knows_who_plays:
            self.seats.bots = {id for id in self.seats.bots if _BOT_NAME.fullmatch(id)}
        if self.wants_a_game:
            self.seats.bots |= set(self._extra_bots())
        self.seats.bots &= {player.id for player in game.players}
        self.seats.on_auto.clear()
        self.lines, self._wants_bots = [], False

    def _drop_line_at_fault(self, failure: RiskctlError) -> None:
        """Reports that line and forgets it. Raises if the game cannot begin without it."""
        typed = line_at_fault(failure)
        if typed and typed.name.startswith("--"):
            raise bad_flag(failure, typed.name)
        if typed and typed.verb == "players":
            self.lines = [line for line in self.lines if line.verb.key != "players"]
            raise failure
        kept = [line for line in self.lines if line.span.source is not typed]
        if typed is None or kept == self.lines:
            raise failure
        self.lines = kept
        self.feed.add("problems", data={"problems": for_players(failure, None), "origin": typed.name})

    def _extra_bots(self) -> list[str]:
        """The names of the bots that `--bots` asks for."""
        line = self._line("players")
        people = {word.key for word in line.words} - self.seats.bots if line else set[str]()
        return list(islice((name for name in _bot_names() if name not in people), self.bots))

    def _players_with_bots(self) -> Line | None:
        line = self._line("players")
        if not (self.bots and self.wants_a_game):
            return line
        seats = self.proposed_seats()
        named = {name_key(seat.name) for seat in seats}
        seats += [Seat(name) for name in self._extra_bots() if name not in named]
        return Typed(next(Seating(tuple(seats)).lines()), line.span.source.name if line else "--bots").line()


def _bot_names() -> Iterator[str]:
    return (f"{BOT}{number}" for number in count(1))


def _header(lines: list[Line]) -> Header:
    header = Header()
    for line in lines:
        header.add(line)
    return header
