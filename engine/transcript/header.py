"""The lines that come before a game: what is in the box, who sits down, the settings and the seed."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath

from ...dsl.rulebook import GAME
from ...dsl.support.errors import InputError, Problem, RiskctlError, RuleError, Span, did_you_mean
from ...dsl.support.messages import Message
from ...dsl.support.text import name_key
from ...dsl.terms import Attribute
from ...dsl.transcript import Line, Word, paths, settings
from ..box import loading
from ..box.box import Box
from ..box.box_changes import Finder
from ..box.frozen_sources import shipped_name
from ..box.options import find_setting
from ..game.game import Game
from ..game.invariants import Broken
from ..game.notation import read_setting, read_thing
from ..game.record import NEW, Seat, Seating
from ..machine.things import Value, plain_data
from ..machine.world import World

BOX_WORDS = ("rules", "map", "packets")
_LONGEST_NAME = 40
_KEYWORDS = ("none", "true", "false", "and", "or", "not", "in", "if", "then", "else", "for", "can")


@contextmanager
def blaming(span: Span | None) -> Generator[None]:
    try:
        yield
    except RiskctlError as failure:
        raise failure.at(span) from None


class Header:
    """Collects its lines in any order, and reads them once all are there."""

    def __init__(self, chosen: Seating | None = None) -> None:
        """`chosen` is a seating that needs no lines."""
        self.lines: dict[str, list[Line]] = {}
        self.chosen = chosen

    @property
    def begins_a_game(self) -> bool:
        return self.chosen is not None or any(word not in BOX_WORDS for word in self.lines)

    def add(self, line: Line) -> None:
        word = line.verb.key
        if word in self.lines and word not in ("option", "packets"):
            advice = f"The first is on line {self.lines[word][0].span.line}."
            raise InputError(
                "repeated_header",
                "This game already has a `{word}` line.",
                word=word,
                at=line.span,
                advice=advice,
            )
        if not line.words:
            raise InputError("missing_words", "`{word}` needs something after it.", word=word, at=line.span)
        self.lines.setdefault(word, []).append(line)

    def span(self, word: str) -> Span | None:
        return self.lines[word][0].span if word in self.lines else None

    def _words(self, word: str) -> list[Word]:
        return [each for line in self.lines.get(word, ()) for each in line.words]

    def _one(self, word: str) -> Word | None:
        words = paths(self._words(word))
        if len(words) > 1:
            raise InputError(
                "extra_word",
                "`{word}` takes one word.",
                word=word,
                at=words[1].span,
                advice="Text with spaces goes in double quotes.",
            )
        return words[0] if words else None

    def box(self, finder: Finder) -> Box:
        named = self._one("rules")
        with blaming(named and named.span):
            rules = finder.rules(named.text if named else loading.DEFAULT_RULES)
        packets = [] if "packets" in self.lines else loading.own_packets(rules)
        for word in paths(self._words("packets")):
            with blaming(word.span):
                packets += finder.packets(word.text, rules)
        board = self._one("map")
        with blaming(board and board.span):
            return loading.fill(rules, packets, board and finder.map(board.text), finder.notices)

    def differences(self, box: Box, finder: Finder) -> Iterator[Problem]:
        """A warning for each line that asks for something else than a campaign's own box."""
        for word in self.lines:
            try:
                is_same = self._asks_for(word, box, finder)
            except RiskctlError:
                # A file that is gone cannot differ, if the campaign holds one of its name.
                bundles = (box.rules, box.map, *(packet.bundle for packet in box.packets.values()))
                kept = {"all", "none", *box.packets, *(PurePath(each.root).stem for each in bundles if each)}
                is_same = all(PurePath(each.text).stem in kept for each in paths(self._words(word)))
            if not is_same:
                advice = "To change a campaign's box, see `riskctl campaign --help`."
                message = Message(
                    "box_differs", "This differs from the campaign, which keeps its own {word}.", word=word
                )
                yield Problem(message, self.span(word), (advice,), warning=True)

    def _asks_for(self, word: str, box: Box, finder: Finder) -> bool:
        """Shipped files count by their names, since a header cannot ask for an older version."""
        texts = [each.text for each in paths(self._words(word))]
        if word == "packets":
            rules = finder.rules(named.text) if (named := self._one("rules")) else box.rules
            asked = {each.name: each.bundle for text in texts for each in finder.packets(text, rules)}
            held = {name: packet.bundle for name, packet in box.packets.items()}
            if box.map:  # Packets that do not fit the map were left out.
                asked = {name: each for name, each in asked.items() if name in held or not shipped_name(each)}
        else:
            asked = {word: (finder.rules if word == "rules" else finder.map)(texts[0])}
            held = {word: bundle} if (bundle := box.rules if word == "rules" else box.map) else {}
        return asked.keys() == held.keys() and all(
            each.texts == held[key].texts or (shipped_name(each) or "") == shipped_name(held[key])
            for key, each in asked.items()
        )

    def to_blame(self, fault: RuleError, game: Game) -> Span | None:
        """The `option` line that sets what a broken rule speaks of, if one does."""
        reads = fault.reads(game.world.machine.program.analysis) if isinstance(fault, Broken) else ()
        for line in self.lines.get("option", ()):
            if read_options(game, line.words).keys() & {each.word for each in reads}:
                return line.span
        return None

    def seats(self, game: Game, before: Seating) -> tuple[Seat, ...]:
        return read_seats(game.world, self._words("players")) or (self.chosen or before).seats

    def seating(self, game: Game, before: Seating) -> Seating:
        """What is not restated carries on from `before`."""
        before = self.chosen or before
        seed = self._one("seed")
        if seed and seed.number is None:
            raise InputError("bad_seed", "A seed is a whole number.", at=seed.span)
        seats = self.seats(game, before)
        if not seats:
            raise InputError(
                "no_players", "Nobody is playing.", advice="Begin with a line such as: players alice bob"
            )
        options = dict(before.options)
        for line in self.lines.get("option", ()):
            options |= read_options(game, line.words)
        return Seating(seats, options, seed.number or 0 if seed else before.seed)


def read_seats(world: World, words: Sequence[Word]) -> tuple[Seat, ...]:
    seats: list[Seat] = []
    rest = iter(words)
    for word in rest:
        if word.is_mark(":") and seats and not seats[-1].is_new and (detail := next(rest, None)):
            seats[-1] = _with_detail(world, seats[-1], detail)
            continue
        with blaming(word.span):
            check_player_name(world, word.text if word.sort != "mark" else "", [seat.name for seat in seats])
        seats.append(Seat(word.text.strip()))
    return tuple(seats)


def _with_detail(world: World, seat: Seat, detail: Word) -> Seat:
    """What follows a colon: a colour, or `new`."""
    if detail.key == NEW and (seat.colour or NEW not in world.things["colour"]):
        return seat._replace(is_new=True)
    if seat.colour:
        raise InputError("second_colour", "A player has only one colour.", at=detail.span)
    return seat._replace(colour=read_thing(world, "colour", [detail]).id)


def check_seat_name(name: str, others: Sequence[str]) -> None:
    """The checks that do not depend on the rules."""
    key = name_key(name)
    if not key or len(name) > _LONGEST_NAME:
        raise InputError(
            "bad_player_name", "A player's name has 1 to {limit} characters.", limit=_LONGEST_NAME
        )
    if key in map(name_key, others):
        raise InputError("repeated_player", "Two players are called `{name}`.", name=name)


def check_player_name(world: World, name: str, others: Sequence[str]) -> None:
    check_seat_name(name, others)
    key, book = name_key(name), world.book
    place = book.roles.get("place")
    meanings = [
        *([f"a {place}"] if isinstance(place, str) and key in world.things[place] else []),
        *(["a player with no seat"] if key in world.things["player"] else []),
        *(["a word of the rules"] if key in (*world.things, *_KEYWORDS) else []),
    ]
    if meanings:
        reason = f"`{name}` is {meanings[0]}, so the name could mean either."
        raise InputError(
            "bad_player_name",
            "A player cannot be called `{name}`.",
            name=name,
            advice=(reason, "Pick another name."),
        )


def read_options(game: Game, words: Sequence[Word]) -> dict[str, Value]:
    stray, assignments = settings(words)
    if stray:
        raise InputError("usage", "Write an option as `name=value`.", at=stray[0].span)
    options: dict[str, Value] = {}
    for assignment in assignments:
        world, setting = _setting(game, assignment.name)
        options[setting.word] = plain_data(read_setting(world, assignment, setting.type, setting.may_be_none))
    return options


def _setting(game: Game, name: Word) -> tuple[World, Attribute]:
    """A setting, and a world in which to read its value."""
    if found := find_setting(game.box, name.key, game.opened):
        is_in_force = found.opened == game.opened
        return game.world if is_in_force else World(game.box.program(found.opened)), found.attribute
    known = [word for word, attribute in game.book.attributes[GAME].items() if attribute.form == "setting"]
    advice = did_you_mean(name.key, known, f"The settings are: {', '.join(known)}.")
    raise InputError(
        "unknown_setting", "There is no setting `{name}`.", name=name.text, at=name.span, advice=advice
    )
