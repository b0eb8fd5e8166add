"""The lines that come before a game: what is in the box, who sits down, the settings and the seed."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath

from ...dsl.support.errors import InputError, Problem, RiskctlError, Source, Span, warning
from ...dsl.transcript import Line, Word, paths, settings
from ..box import loading
from ..box.box import Box
from ..box.box_changes import Finder
from ..box.frozen_sources import shipped_name
from ..box.options import setting_called
from ..game.commands import NEW, Seat, Seating
from ..game.game import Game
from ..game.invariants import Broken
from ..game.notation import read_setting
from ..machine.things import Value, plain_data

BOX_WORDS = ("rules", "map", "packets")
REPEATABLE = ("option", "packets")


@contextmanager
def blaming(span: Span | None) -> Generator[None]:
    try:
        yield
    except RiskctlError as failure:
        raise failure.at(span) from None


class Header:
    """Its parts come in any order, from lines or from flags. Those that need the rules are read last."""

    def __init__(self, seating: Seating | None = None) -> None:
        self.seating = seating  # All of it that is read already.
        self.words: dict[str, list[Word]] = {}  # Of the box and the options, by their line's first word.
        self.spans: dict[str, Span] = {}  # Where each part was first given.

    @property
    def begins_a_game(self) -> bool:
        return self.seating is not None or "option" in self.words

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.seating.seats if self.seating else ()

    def add(self, line: Line) -> None:
        line.require_words()
        word = line.verb.key
        self.set(word, paths(line.words) if word in BOX_WORDS else line.words, line.span)

    def set(self, part: str, words: Sequence[Word], span: Span) -> None:
        """Options and packets add up. Any other part takes the place of an earlier one."""
        if part in ("rules", "map", "seed") and words[1:]:
            advice = "Text with spaces goes in double quotes."
            raise InputError(
                "extra_word", "`{word}` takes one word.", word=part, at=words[1].span, advice=advice
            )
        if part == "players":
            self.choose_seats(read_seats(words))
        elif part == "seed" and words[0].number is None:
            raise InputError("bad_seed", "A seed is a whole number.", at=words[0].span)
        elif part == "seed":
            self.seating = (self.seating or Seating())._replace(seed=words[0].number)
        else:
            self.words[part] = [*(self.words.get(part, ()) if part in REPEATABLE else ()), *words]
        self.spans[part] = self.spans.get(part, span) if part in REPEATABLE else span

    def choose_seats(self, seats: Sequence[Seat]) -> None:
        self.seating = (self.seating or Seating())._replace(seats=tuple(seats))
        self.spans.pop("players", None)

    def forget(self, source: Source) -> bool:
        """Takes out all that came from one source. Says whether there was any."""
        had = [*self.spans.values()], [*self.words.values()]
        if "players" in self.spans and self.spans["players"].source is source:
            self.choose_seats(())
        kept = {part: [w for w in words if w.span.source is not source] for part, words in self.words.items()}
        self.words = {part: words for part, words in kept.items() if words}
        self.spans = {part: span for part, span in self.spans.items() if span.source is not source}
        return had != ([*self.spans.values()], [*self.words.values()])

    def _one(self, part: str) -> Word | None:
        return self.words[part][0] if part in self.words else None

    def box(self, finder: Finder) -> Box:
        named = self._one("rules")
        with blaming(named and named.span):
            rules = finder.rules(named.text if named else loading.DEFAULT_RULES)
        packets = [] if "packets" in self.words else loading.own_packets(rules)
        for word in self.words.get("packets", ()):
            with blaming(word.span):
                packets += finder.packets(word.text, rules)
        board = self._one("map")
        with blaming(board and board.span):
            return loading.fill(rules, packets, board and finder.map(board.text), finder.notices)

    def differences(self, box: Box, finder: Finder) -> Iterator[Problem]:
        """A warning for each line that asks for something else than a campaign's own box."""
        for word in (each for each in self.words if each in BOX_WORDS):
            try:
                is_same = self._asks_for(word, box, finder)
            except RiskctlError:
                # A file that is gone cannot differ, if the campaign holds one of its name.
                bundles = (box.rules, box.map, *(packet.bundle for packet in box.packets.values()))
                kept = {"all", "none", *box.packets, *(PurePath(each.root).stem for each in bundles if each)}
                is_same = all(PurePath(each.text).stem in kept for each in self.words[word])
            if not is_same:
                advice = "To change a campaign's box, see `riskctl campaign --help`."
                template = "This differs from the campaign, which keeps its own {word}."
                yield warning("box_differs", template, self.spans.get(word), advice, word=word)

    def _asks_for(self, word: str, box: Box, finder: Finder) -> bool:
        """Shipped files count by their names, since a header cannot ask for an older version."""
        texts = [each.text for each in self.words[word]]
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

    def read(self, game: Game) -> Seating:
        seating = self.seating or Seating()
        if "option" in self.words:
            seating = seating._replace(options=read_options(game, self.words["option"]))
        return seating

    def to_blame(self, failure: RiskctlError, game: Game) -> Span | None:
        """The option that a broken rule speaks of, or else the players."""
        reads = failure.reads(game.world.machine.program.analysis) if isinstance(failure, Broken) else ()
        options = (each.name for each in settings(self.words.get("option", ()))[1])
        named = next((name.span for name in options if name.key in {each.word for each in reads}), None)
        return named or self.spans.get("players") or self.spans.get("option")


def read_seats(words: Sequence[Word]) -> tuple[Seat, ...]:
    """After a name and a colon come a colour, `new`, or both."""
    seats: list[Seat] = []
    rest = iter(words)
    for word in rest:
        if not (word.is_mark(":") and seats and not seats[-1].is_new and (detail := next(rest, None))):
            seats.append(Seat("" if word.sort == "mark" else word.text))
        elif detail.key == NEW:
            seats[-1] = seats[-1]._replace(is_new=True)
        elif seats[-1].colour:
            raise InputError("second_colour", "A player has only one colour.", at=detail.span)
        else:
            seats[-1] = seats[-1]._replace(colour=detail.text)
    return tuple(seats)


def read_options(game: Game, words: Sequence[Word]) -> dict[str, Value]:
    stray, assignments = settings(words)
    if stray:
        raise InputError("usage", "Write an option as `name=value`.", at=stray[0].span)
    options: dict[str, Value] = {}
    for assignment in assignments:
        with blaming(assignment.name.span):
            setting, world = setting_called(game.box, game.world, assignment.name.text)
        options[setting.word] = plain_data(read_setting(world, assignment, setting.type, setting.may_be_none))
    return options
