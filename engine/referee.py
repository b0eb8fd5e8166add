"""Runs a transcript line by line: the header, chance, staging, moves and their defaults, and checks."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..dsl import limits
from ..dsl import terms as t
from ..dsl.problems import Failure, Fault, Malformed, Problem, Refused, Source, Span, Unmet, did_you_mean
from ..dsl.transcript import HEADER_WORDS, RESERVED_WORDS, Line, Word, read_line, settings, spans
from ..dsl.types import FLAG
from . import rulings
from .chance import QueuedDie, QueuedDraw
from .flow import Stage
from .formulas import read_formula, work_out
from .game import Game
from .header import BOX_WORDS, Header, blaming
from .moves import Move
from .reading import read_changes, read_move, read_setting, read_thing, verbs
from .record import Seating, written

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", "is not")


class Default(NamedTuple):
    """An answer that no line gave, and the entry of the record that it belongs to."""

    move: Move
    entry: int


class Referee:
    """Give it a `game` to go on with a campaign. Paths in the lines are relative to `folder`."""

    def __init__(self, folder: Path = Path(), game: Game | None = None, traced: bool = False) -> None:
        self.folder = folder
        self.traced = traced
        self._game = game
        between = game is None or game.stage is Stage.BETWEEN_GAMES or game.is_over
        self.header: Header | None = Header() if between else None  # Until the game is seated.
        self.header_is_closed = False
        self.seating = game.record.seating if game else Seating(())
        self.warnings: list[Problem] = []
        self.defaults: list[Default] = []
        self.output: list[str] = []  # What statements have to show, for the caller to take.
        self.on_new_game: Callable[[Game], None] = lambda game: None
        self.on_game_over: Callable[[Game], None] = lambda game: None  # Called at `next game`.
        self._last_move: Span | None = None
        self.statements: dict[str, Callable[[Line], None]] = {
            **dict.fromkeys(HEADER_WORDS, self._header),
            "dice": self._dice,
            "draw": self._draw,
            "given": self._given,
            "start": self._start,
            "open": self._open,
            "next": self._next_game,
            "expect": self._expect,
            "refuse": self._refuse,
            "print": self._print,
            "correct": self._correct,
            "finish": self._finish,
        }

    @property
    def has_game(self) -> bool:
        return self._game is not None

    @property
    def game(self) -> Game:
        """The campaign. Asking for it the first time packs the box."""
        if self._game is None:
            self._game = Game((self.header or Header()).box(self.folder), traced=self.traced)
            self.on_new_game(self._game)
        return self._game

    def run(self, source: Source) -> None:
        """Feeds every line. It leaves an open question open: see `conclude`."""
        for span in spans(source):
            if line := read_line(span):
                self.feed(line)

    def feed(self, line: Line) -> None:
        try:
            self._take_defaults(line)
            self._do(line)
        except Failure as failure:
            raise self._blamed(failure, line.span) from None

    def conclude(self) -> None:
        """Does what the end of a file does."""
        if self.header and not self.header.lines and not self.header_is_closed:
            return
        try:
            self._take_defaults(None)
            self.under_way()
            self._take_defaults(None)
        except Failure as failure:
            raise self._blamed(failure, self._last_move) from None
        self._drop_queues()
        self.warnings += self.game.book.outline.conflicts

    def _blamed(self, failure: Failure, span: Span | None) -> Failure:
        """A fault of the rules is shown twice: at the line that met it, and in the rule file."""
        if (
            isinstance(failure, Fault)
            and span
            and (where := failure.problems[0].span)
            and where.source is not span.source
        ):
            failure.problems.insert(0, Problem("The rules went wrong in this move, so it is undone.", span))
        return failure.at(span)

    def is_statement(self, line: Line) -> bool:
        """A move of the rules wins over any statement that is not reserved."""
        word = line.verb.key
        if word not in self.statements or line.signer:
            return False
        return word in RESERVED_WORDS or word not in verbs(self.game)

    def _do(self, line: Line) -> None:
        if self.is_statement(line):
            self.statements[line.verb.key](line)
        elif self.header and not self.header.lines and not self.seating.seats:
            advice = did_you_mean(
                line.verb.key, self.statements, "Begin with a line such as: players alice bob"
            )
            raise Malformed("Nobody is playing yet.", line.verb.span, advice)
        else:
            self._prepare(line)
            self.game.play(read_move(self.game, line, list(self.statements)))
            self._last_move = line.span

    # Getting a game going

    def seated(self, line: Line | None = None) -> Game:
        """The game with its header read, and the defaults taken that `line` does not answer."""
        game, header = self.game, self.header
        if header:
            seating = header.seating(game, self.seating)
            with blaming(header.span("players") or header.span("option")):
                try:
                    game.seat(seating)
                except Fault as fault:
                    of_options = any(word in str(fault.problems) for word in seating.options)
                    raise fault.at(header.span("option") if of_options else None) from None
            self.header, self.seating = None, seating
            self._take_defaults(line)
        return game

    def under_way(self, line: Line | None = None) -> Game:
        """The game with its set-up begun, unless a question comes first."""
        game = self.seated(line)
        if game.stage is Stage.STAGING:
            raise Malformed("The staging is not finished.", None, "End it with `start PHASE PLAYER`.")
        if game.stage is Stage.SEATED and not game.question:
            game.begin()
            self._take_defaults(line)
        return game

    def _prepare(self, line: Line) -> None:
        try:
            self.under_way(line)
        except Malformed:
            # A misspelt statement is the likelier slip than a missing one.
            if self.has_game and line.verb.key not in verbs(self.game):
                read_move(self.game, line._replace(signer=None), list(self.statements))
            raise

    def _take_defaults(self, line: Line | None) -> None:
        game = self._game
        while game and (question := game.question) and question.default:
            if line and self._answers(line):
                return
            self.defaults.append(Default(question.default, len(game.record.entries) - 1))
            try:
                game.play(question.default)
            except Failure as failure:
                raise self._blamed(failure, self._last_move) from None

    def _answers(self, line: Line) -> bool:
        question = self.game.question
        assert question
        if line.verb.key == "refuse" and line.words:
            line = line.inner
        signer = line.signer and self.game.world.named("player", line.signer.text)
        return line.verb.key in question.verbs and (line.signer is None or signer is question.player)

    # Statements

    def _header(self, line: Line) -> None:
        word = line.verb.key
        if self.header is None or self.header_is_closed:
            raise Malformed(
                f"`{word}` belongs in the header, before anything else of a game.", line.verb.span
            )
        if word in BOX_WORDS and self.has_game:
            self.warn_if_other_box(line)
        else:
            self.header.add(line)

    def warn_if_other_box(self, line: Line) -> None:
        self.warnings.append(Problem(f"A campaign keeps its own {line.verb.key}.", line.span, warning=True))

    def _dice(self, line: Line) -> None:
        self.header_is_closed = True
        _ = line.rest
        for word in line.words:
            if word.number is None or not 1 <= word.number <= limits.DIE_SIDES:
                raise Malformed(
                    f"No die shows `{word.text}`.", word.span, "A die's result is a number from 1 up."
                )
        self.game.chance.dice += [QueuedDie(word.number or 0, word.span) for word in line.words]

    def _draw(self, line: Line) -> None:
        self.header_is_closed = True
        _ = line.rest
        draws: list[QueuedDraw] = []
        words = line.words
        while words:
            draw, length = self._drawable(words)
            draws.append(draw)
            words = words[length:]
        self.game.chance.draws += draws

    def _drawable(self, words: tuple[Word, ...]) -> tuple[QueuedDraw, int]:
        """The first name of `words`. It may be a sealed packet's, which the next move may open."""
        game, first = self.game, words[0]
        world = game.world
        for length in range(min(len(words), limits.WORDS_IN_A_NAME), 0, -1):
            name = " ".join(word.text for word in words[:length])
            if things := [thing for kind in world.things if (thing := world.named(kind, name))]:
                return QueuedDraw(tuple((thing.kind, thing.id) for thing in things), first.span), length
        seats = self.header.seating(game, self.seating).seats if self.header else ()
        if any(Word(seat.name, first.span).key == first.key for seat in seats):
            return QueuedDraw((("player", first.key),), first.span), 1
        for packet in game.box.packets:
            things = game.box.book(game.box.way_to(packet)).things
            if kinds := [kind for kind, ids in things.items() if first.key in ids]:
                return QueuedDraw(tuple((kind, first.key) for kind in kinds), first.span), 1
        advice = did_you_mean(first.key, [id for ids in world.things.values() for id in ids])
        raise Malformed(f"There is no card `{first.text}`.", first.span, advice)

    def _staging(self, line: Line) -> Game:
        game = self.seated(line)
        entries = game.record.entries
        if game.stage is Stage.PLAYING and entries[-1].what == "" and not entries[-1].answers:
            game.undo(len(entries) - 1)  # Only a check has looked at the set-up, so it can still give way.
        if game.stage not in (Stage.SEATED, Stage.STAGING):
            advice = "To change a game under way, write `correct`."
            raise Malformed(f"`{line.verb.key}` comes before a game's first move.", line.verb.span, advice)
        return game

    def _given(self, line: Line) -> None:
        game = self._staging(line)
        rulings.give(game, *read_changes(game.world, line))
        self._last_move = line.span

    def _start(self, line: Line) -> None:
        game = self._staging(line)
        phases = {phase.name: phase for phase in game.flow.phases("turn")}
        if len(line.words) < 2 or line.words[0].key not in phases:
            advice = f"The phases of a turn are: {', '.join(phases)}."
            raise Malformed("Write it as `start PHASE PLAYER`.", line.rest, advice)
        rulings.start(game, phases[line.words[0].key], read_thing(game.world, "player", line.words[1:]))
        self._last_move = line.span

    def _open(self, line: Line) -> None:
        game = self.seated(line)
        if game.stage is Stage.STAGING:
            raise Malformed("`open` comes after `start`.", line.verb.span)
        words, assignments = settings(line.words)
        if not words:
            raise Malformed("Which packet?", line.span, "Write it as `open PACKET`.")
        packet = read_thing(game.world, "packet", words).id
        needed = {local.name: local.type for local in rulings.facts_needed(game, packet)}
        for name, _, _ in assignments:
            if name.key not in needed:
                raise Malformed(
                    f"`{packet}` needs no `{name.text}`.", name.span, did_you_mean(name.key, needed)
                )
        facts = {
            each.name.key: read_setting(game.world, each, needed[each.name.key], True) for each in assignments
        }
        rulings.open_packet(game, packet, facts)
        self._last_move = line.span

    def _next_game(self, line: Line) -> None:
        if [word.key for word in line.words] != ["game"]:
            raise Malformed("Write it as `next game`.", line.span)
        if self.header and self.seating.seats and self._last_move is None:
            self.header_is_closed = False
            return  # A campaign that is taken up again already stands before its next game.
        game = self.under_way(line)
        if not game.is_over:
            raise Refused(f"The game is not over: its phase is `{game.phase}`.")
        self._drop_queues()
        self.on_game_over(game)
        self.header, self.header_is_closed = Header(), False
        self.defaults.clear()
        self._last_move = line.span

    def _drop_queues(self) -> None:
        unused = {each.span.line: each for each in reversed(self.game.chance.drop_queues()) if each.span}
        for _, each in sorted(unused.items()):
            self.warnings.append(
                Problem("This was queued but never used, so it is dropped.", each.span, warning=True)
            )

    def as_it_stands(self, line: Line) -> Game:
        """The game for a check to look at, which it may do in the middle of the staging too."""
        game = self.seated(line)
        return game if game.stage is Stage.STAGING else self.under_way(line)

    def _expect(self, line: Line) -> None:
        game = self.as_it_stands(line)
        claim = read_formula(game, line.rest, FLAG)
        if work_out(game, claim) is not True:
            raise Unmet(f"This does not hold{self._sides(claim)}.", line.rest)

    def _sides(self, claim: t.Term) -> str:
        match claim:
            case t.Apply("and", parts):
                return next(self._sides(part) for part in parts if not work_out(self.game, part))
            case t.Apply(function, (left, right)) if function in _COMPARISONS:
                values = [written(work_out(self.game, side)) for side in (left, right)]
                return ": the left side is {}, and the right side is {}".format(*values)
            case _:
                return ""

    def _print(self, line: Line) -> None:
        game = self.as_it_stands(line)
        value = work_out(game, read_formula(game, line.rest), veiled=True)
        self.output.append(f"{line.rest.text} = {'?' if game.runtime.blinded else written(value)}")

    def _refuse(self, line: Line) -> None:
        inner = line.inner
        if self.is_statement(inner) and inner.verb.key not in ("start", "open", "next", "correct", "finish"):
            raise Malformed(f"`refuse` takes a move, and `{inner.verb.key}` is not one.", inner.verb.span)
        try:
            self._do(inner)
        except Refused:
            return
        raise Unmet("The rules allow this move here.", inner.span)

    def _correct(self, line: Line) -> None:
        game = self.under_way(line)
        rulings.correct(game, *read_changes(game.world, line))

    def _finish(self, line: Line) -> None:
        if line.words:
            raise Malformed("`finish` stands alone.", line.rest)
        rulings.finish(self.under_way(line))
