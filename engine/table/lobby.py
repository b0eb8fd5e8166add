"""Before a game: who plays, in which order and colours, and the rest of its header."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

from ...dsl.rulebook import GAME
from ...dsl.support.errors import InputError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import COMMAS, OPENING_QUOTES, name_key
from ...dsl.transcript import Flag, Typed, spell, words_of
from ...dsl.types import FLAG
from ..bots.by_name import LEVELS
from ..campaign import Campaign
from ..game.commands import NEW, Seat
from ..game.match import checked_seats
from ..machine.people import people_called, person_called, similar_name
from ..transcript.header import blaming, read_seats
from ..transcript.runner import TranscriptRunner
from .feed import Feed
from .pace import QUICK_START, PaceName
from .seats import SeatControl

BOT = "bot"
BOT_NAMES = ("Ironside", "Tinpot", "Clockwork", "Rustbeard", "Brassneck", "Sparkplug")
# Going first is an advantage, so it should not always be the same person's.
ORDERS = {
    "random": Sentence("at random"),
    "rotate": Sentence("rotated by one seat"),
    "winner_last": Sentence("with the last winner last"),
}
_ORDER_NOTE = "seat_order"


class Setup(NamedTuple):
    """What a table is opened with. The texts are as people type them."""

    rules: str | None = None
    map: str | None = None
    packets: Sequence[str] = ()
    players: str | None = None
    option: str | None = None
    seed: str | None = None
    bots: int = 0
    real_dice: bool = False
    opponent: str | None = None
    pace: PaceName | None = None
    deadline: str | None = None

    @property
    def asks_for_a_campaign(self) -> bool:
        return any(self._replace(real_dice=False, opponent=None, pace=None, deadline=None))


class WantedSeat(NamedTuple):
    """A bot needs no name."""

    name: str
    colour: str | None = None
    is_bot: bool = False
    is_new: bool = False  # Nobody whom the campaign knows, however alike the names are.
    level: str | None = None


class Lobby:
    """It fills in the runner's header from flags, forms and answers. A line overrides its flag."""

    def __init__(self, campaign: Campaign, runner: TranscriptRunner, feed: Feed, seats: SeatControl) -> None:
        self.campaign = campaign
        self.runner = runner
        self.feed = feed
        self.seats = seats
        self.bots = 0  # How many a flag has asked for. They join whoever plays.
        self._new_bots: dict[str, str | None] = {}  # Among the header's seats, with their levels.

    def take_flags(self, setup: Setup) -> None:
        header, self.bots = self.runner.header, setup.bots
        self.seats.pace = self.seats.pace.changed(setup.pace, setup.deadline)
        whole = ("rules", setup.rules), ("map", setup.map), *(("packets", each) for each in setup.packets)
        for part, flag in ((part, Flag(text, f"--{part}")) for part, text in whole if text):
            header.set(part, [flag.word], flag.span)
        for part, text in (("option", setup.option), ("seed", setup.seed)):
            if words := words_of(flag := Flag(text or "", f"--{part}")):
                header.set(part, words, flag.span)
        if setup.players:
            header.choose_seats(self.read_names(flag := Flag(setup.players, "--players")))
            header.spans["players"] = flag.span

    @property
    def knows_who_plays(self) -> bool:
        return bool(self.runner.header.seats)

    def proposed_seats(self) -> list[Seat]:
        """The seats that have been asked for, or else those of the last game."""
        return list(self.runner.header.seats or self.runner.match.seating.seats)

    def is_bot(self, seat: Seat) -> bool:
        """A bot that only stands in for a person does not count."""
        return name_key(seat.name) in (self.seats.bots - self.seats.stand_ins) | {*self._new_bots}

    def level(self, seat: Seat) -> str:
        return self._new_bots.get(name_key(seat.name)) or self.seats.level(name_key(seat.name))

    def is_played_by_a_bot(self, seat: Seat) -> bool:
        return name_key(seat.name) in self.seats.stand_ins

    def known_people(self) -> list[str]:
        people = self.runner.game.world.people.values()
        return [person.name for person in people if not self.is_bot(Seat(person.id))]

    def near_misses(self, seats: Sequence[Seat]) -> dict[Seat, str]:
        """For each name that is nearly, but not quite, that of someone known who has no seat: that name."""
        people = self.runner.game.world.people
        exact = {seat: person_called(people, seat.name) for seat in seats}
        present = {each.name for each in exact.values() if each}
        absent, found = [name for name in self.known_people() if name not in present], dict[Seat, str]()
        for seat in seats:
            is_unknown = not (exact[seat] or seat.is_new or self.is_bot(seat))
            if absent and is_unknown and (name := similar_name(seat.name, absent)):
                found[seat] = name
                absent.remove(name)
        return found

    # Choosing the seats

    def read_names(self, typed: Typed) -> list[Seat]:
        """`Mary Ann, bob:green, bot:easy` or `alice bob`. Where commas part the names, spaces do not."""
        text = typed.text
        if any(quote in text for quote in OPENING_QUOTES):
            seats = read_seats(words_of(typed))
        else:
            has_commas = any(comma in text for comma in COMMAS)
            names = re.split(f"[{COMMAS}]", text) if has_commas else re.sub(r"\s*:\s*", ":", text).split()
            seats = [*map(_seat, filter(str.strip, names))]
        saved = self.campaign.start
        is_a_person = bool(saved and saved.history) and BOT in self.runner.game.world.people
        wanted = [WantedSeat(name, colour, is_new=is_new) for name, colour, is_new in seats]
        return self.named(wanted if is_a_person else [*map(_as_a_bot, wanted)])

    def named(self, wanted: Sequence[WantedSeat]) -> list[Seat]:
        """Gives each bot a name that is free. One of the last game's keeps its own."""
        free = self._bot_names([each.name for each in wanted])
        names = [next(free) if each.is_bot and not each.name else each.name for each in wanted]
        pairs = list(zip(names, wanted, strict=True))
        self._new_bots = {name_key(name): each.level for name, each in pairs if each.is_bot}
        return [Seat(name, each.colour, each.is_new) for name, each in pairs]

    def _bot_names(self, taken: Sequence[str]) -> Iterator[str]:
        """A campaign whose bots have numbers keeps them, since they have a record in it."""
        numbered, people = (f"{BOT}{number}" for number in count(1)), self.runner.game.world.people
        names = numbered if f"{BOT}1" in people else chain(BOT_NAMES, numbered)
        return (name for name in names if name_key(name) not in map(name_key, taken))

    @property
    def order(self) -> str:
        """The one of `ORDERS` to propose, or "" to keep the seats as they are given."""
        order = self.campaign.notes.get(_ORDER_NOTE, "rotate" if self.runner.match.seating.seats else "")
        return order if isinstance(order, str) and order in ORDERS else ""

    def ordered(self, seats: Sequence[Seat], order: str | None) -> list[Seat]:
        """The seats in that order, which is remembered. With None they stay, and nothing is."""
        before, history = self.runner.match.seating.seats, self.campaign.history
        if order is None:
            self.campaign.notes.pop(_ORDER_NOTE, None)
        elif order or before:
            self.campaign.notes[_ORDER_NOTE] = order
        if order == "random":
            return random.sample(seats, len(seats))
        if order == "rotate":
            # Whoever came after the last game's first player starts, also if someone is missing tonight.
            keys = [name_key(seat.name) for seat in seats]
            following = (key for seat in before[1:] if (key := name_key(seat.name)) in keys)
            first = keys.index(next(following, keys[0]))
            return [*seats[first:], *seats[:first]]
        winners = history[-1].winners if history and order else []
        return sorted(seats, key=lambda seat: name_key(seat.name) in map(name_key, winners))

    def free_colours(self, seats: Sequence[Seat]) -> list[str]:
        taken = {seat.colour for seat in seats}
        return [colour for colour in self.runner.game.world.things["colour"] if colour not in taken]

    def usual_colours(self, seats: Sequence[Seat]) -> dict[Seat, str]:
        """For each person who has no colour yet: that of their last game, or else a free one."""
        free = self.free_colours(seats)
        people = [seat for seat in seats if not seat.colour and not self.is_bot(seat)]
        if len(free) < len(people):
            return {}
        before = {name_key(seat.name): seat.colour for seat in self.runner.match.seating.seats}
        kept = {seat: colour for seat in people if (colour := before.get(name_key(seat.name))) in free}
        spare = (colour for colour in free if colour not in kept.values())
        return {seat: kept.get(seat) or next(spare) for seat in people}

    def choose(self, seats: Sequence[Seat], colours: Sequence[str] = ()) -> None:
        """Seats these players next. `colours` go, in order, to those of `usual_colours`."""
        seats = self.checked(seats)
        chosen, free = self.usual_colours(seats), self.free_colours(seats)
        if len(set(colours) & set(free)) != len(colours) or len(colours) > len(chosen):
            raise InputError(
                "colour_taken", "Each of the {count} takes a colour of their own.", count=len(chosen)
            )
        if colours:
            rest = (colour for colour in free if colour not in colours)
            chosen = dict(zip(chosen, [*colours, *rest], strict=False))
        self.runner.header.choose_seats(
            [seat._replace(colour=chosen.get(seat, seat.colour)) for seat in seats]
        )

    def checked(self, seats: Sequence[Seat]) -> list[Seat]:
        return list(checked_seats(self.runner.game.world, seats))

    # Sitting down

    def keep_present_players(self) -> None:
        """A game is in progress, so who plays is settled. The other flags wait for the next one."""
        game, bots, header = self.runner.game, self.seats.bots, self.runner.header
        present, names = {player.id for player in game.players}, [seat.name for seat in header.seats]
        people = zip(names, people_called(game.world.people, names), strict=True)
        named = {person.id if person else name_key(name) for name, person in people} or present
        if named - bots != present - bots or (self.bots and not present & bots):
            self.feed.add(
                "notice", Sentence("A game is in progress, and keeps its players. See `help seat`.")
            )
        if "option" in header.words:
            self.feed.add("notice", Sentence("A game is in progress: the options hold from the next one."))
        if names:
            header.choose_seats(())
        self.bots = 0

    def sit_down(self) -> None:
        """Seats the next game, with the bots that were asked for, and tells of names that may be slips."""
        runner, header = self.runner, self.runner.header
        world, are_named, seats = runner.game.world, self.knows_who_plays, self.proposed_seats()
        with blaming(header.spans.get("players")):
            seats = self.checked(seats)
        extra = [*islice(self._bot_names([seat.name for seat in seats if not self.is_bot(seat)]), self.bots)]
        seats += [Seat(name) for name in extra if name_key(name) not in [name_key(s.name) for s in seats]]
        bots = {name_key(seat.name) for seat in seats if self.is_bot(seat) or seat.name in extra}
        near_misses = {seat: name for seat, name in self.near_misses(seats).items() if seat.name not in extra}
        # Capitals and spaces cannot keep two people apart, as accents can.
        were_new = [seat.name for seat in runner.match.seating.seats if seat.is_new]
        not_new = [
            s.name for s in seats if s.is_new and s.name not in were_new and name_key(s.name) in world.people
        ]
        self._ask_for_the_pace()
        runner.sit_down(seats)
        self.seats.pace = self.seats.pace.model_copy(update={"is_new": False})
        self.feed.collect(runner.game)  # So that the notices count as the new game's.
        for seat, name in near_misses.items():
            if name_key(seat.name) in world.people:
                template = "{name} is new here. If that is {known}, `{command}` makes them one."
                command = f"campaign rename {spell(seat.name)} {spell(name)}"
                self.feed.add("notice", Sentence(template, name=seat.name, known=name, command=command))
        for name in not_new:
            template = "{name} has played here before. A new person needs a name of their own."
            self.feed.add("notice", Sentence(template, name=name))
        self.seats.start_game(bots, keeps_stand_ins=not are_named)
        self.seats.levels |= {id: level for id, level in self._new_bots.items() if level}
        self.bots, self._new_bots = 0, {}

    def _ask_for_the_pace(self) -> None:
        """Options carry on from game to game, so it is asked for once. An option that is given still wins."""
        pace, header = self.seats.pace, self.runner.header
        setting = self.runner.game.book.attributes[GAME].get(QUICK_START)
        if pace.is_new and setting and (setting.form, setting.type) == ("setting", FLAG):
            words = words_of(Flag(f"{QUICK_START}={str(pace.name == 'days').lower()}", "--pace"))
            header.words["option"] = [*words, *header.words.get("option", ())]


def _seat(text: str) -> Seat:
    name, colon, detail = (part.strip() for part in text.rpartition(":"))
    if not colon:
        return Seat(detail)
    return _seat(name)._replace(is_new=True) if name_key(detail) == NEW else Seat(name, detail)


def _as_a_bot(seat: WantedSeat) -> WantedSeat:
    """For the name `bot`, perhaps with a level and a colour, each after a colon. Any other seat stays."""
    word, *details = (part.strip() for part in f"{seat.name}:{seat.colour or ''}".split(":"))
    level = next((each for each in map(name_key, details) if each in LEVELS), None)
    colour = next((each for each in details if each and name_key(each) != level), None)
    return WantedSeat("", colour, is_bot=True, level=level) if name_key(word) == BOT else seat
