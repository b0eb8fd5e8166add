"""The lines that come before a game: what is in the box, who sits down, the settings and the seed."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..dsl.problems import Failure, Malformed, Span, did_you_mean
from ..dsl.rulebook import GAME, Attribute
from ..dsl.text import fold
from ..dsl.transcript import Line, Setting, Word, paths, settings
from . import shelf
from .box import Box
from .game import Game
from .reading import read_setting, read_thing
from .record import Seat, Seating
from .things import Value, plain_data
from .world import World

BOX_WORDS = ("rules", "map", "packets")
_LONGEST_NAME = 40
_CONSTANTS = ("none", "true", "false")


@contextmanager
def blaming(span: Span | None) -> Generator[None]:
    try:
        yield
    except Failure as failure:
        raise failure.at(span) from None


class Header:
    """Collects its lines in any order, and reads them once all are there."""

    def __init__(self) -> None:
        self.lines: dict[str, list[Line]] = {}

    def add(self, line: Line) -> None:
        word = line.verb.key
        if word in self.lines and word not in ("option", "packets"):
            advice = f"The first is on line {self.lines[word][0].span.line}."
            raise Malformed(f"This game already has a `{word}` line.", line.span, advice)
        if not line.words:
            raise Malformed(f"`{word}` needs something after it.", line.span)
        self.lines.setdefault(word, []).append(line)

    def span(self, word: str) -> Span | None:
        return self.lines[word][0].span if word in self.lines else None

    def _words(self, word: str) -> list[Word]:
        return [each for line in self.lines.get(word, ()) for each in line.words]

    def _one(self, word: str) -> Word | None:
        words = paths(self._words(word))
        if len(words) > 1:
            raise Malformed(
                f"`{word}` takes one word.", words[1].span, "Text with spaces goes in double quotes."
            )
        return words[0] if words else None

    def box(self, folder: Path) -> Box:
        named = self._one("rules")
        with blaming(named and named.span):
            rules = shelf.find_rules(named.text if named else shelf.DEFAULT_RULES, folder)
        packets = [] if "packets" in self.lines else shelf.own_packets(rules)
        for word in paths(self._words("packets")):
            with blaming(word.span):
                packets += shelf.find_packets(word.text, rules, folder)
        board = self._one("map")
        with blaming(board and board.span):
            return shelf.fill(rules, packets, board and shelf.find_map(board.text, folder))

    def seating(self, game: Game, before: Seating) -> Seating:
        """What is not restated carries on from `before`."""
        seed = self._one("seed")
        if seed and seed.number is None:
            raise Malformed("A seed is a whole number.", seed.span)
        seats = read_seats(game.world, self._words("players")) or before.seats
        if not seats:
            raise Malformed("Nobody is playing.", None, "Begin with a line such as: players alice bob")
        options = dict(before.options)
        for line in self.lines.get("option", ()):
            options |= read_options(game, line.words)
        return Seating(seats, options, seed.number or 0 if seed else before.seed)


def read_seats(world: World, words: Sequence[Word]) -> tuple[Seat, ...]:
    seats: list[Seat] = []
    rest = iter(words)
    for word in rest:
        if word.is_mark(":") and seats and not seats[-1].colour and (colour := next(rest, None)):
            seats[-1] = Seat(seats[-1].name, read_thing(world, "colour", [colour]).id)
            continue
        with blaming(word.span):
            check_player_name(world, word.text if word.sort != "mark" else "", [seat.name for seat in seats])
        seats.append(Seat(word.text.strip()))
    return tuple(seats)


def check_player_name(world: World, name: str, others: Sequence[str]) -> None:
    key, book = fold(name), world.book
    if not key or len(name) > _LONGEST_NAME:
        raise Malformed(f"A player's name has 1 to {_LONGEST_NAME} characters.")
    if key in map(fold, others):
        raise Malformed(f"Two players are called `{name}`.")
    place = book.roles.get("place")
    meanings = [
        *([f"a {place}"] if isinstance(place, str) and key in world.things[place] else []),
        *(["a player with no seat"] if key in world.things["player"] else []),
        *(["a word of the rules"] if key in (*world.things, *_CONSTANTS) else []),
    ]
    if meanings:
        reason = f"`{name}` is {meanings[0]}, so a line such as `given {name} ...` could mean either."
        raise Malformed(f"A player cannot be called `{name}`.", None, reason, "Pick another name.")


def read_options(game: Game, words: Sequence[Word]) -> dict[str, Value]:
    stray, assignments = settings(words)
    if stray:
        raise Malformed("Write an option as `name=value`.", stray[0].span)
    options: dict[str, Value] = {}
    for assignment in assignments:
        world, setting = _setting(game, assignment)
        options[setting.word] = plain_data(read_setting(world, assignment, setting.type, setting.may_be_none))
    return options


def _setting(game: Game, assignment: Setting) -> tuple[World, Attribute]:
    """A setting of the rules in force, or of a packet that is still sealed."""
    name = assignment.name

    def settings_with(opened: tuple[str, ...]) -> dict[str, Attribute]:
        attributes = game.box.book(opened).attributes[GAME]
        return {word: attribute for word, attribute in attributes.items() if attribute.form == "setting"}

    known = settings_with(game.opened)
    if name.key in known:
        return game.world, known[name.key]
    for packet in game.box.packets:
        if setting := settings_with(game.box.way_to(packet)).get(name.key):
            return World(game.box.program(game.box.way_to(packet))), setting
    advice = did_you_mean(name.key, known, f"The settings are: {', '.join(known)}.")
    raise Malformed(f"There is no setting `{name.text}`.", name.span, advice)
