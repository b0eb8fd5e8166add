"""Which rules and guards some games have exercised. `docs/explaining.md` says what counts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...dsl.rulebook import Rulebook
from ...dsl.sources import SHIPPED, Bundle
from ...dsl.support.errors import Span
from ...dsl.terms import Attribute, Rule
from ..compiler.guards import is_gate
from ..game.game import Game
from ..machine.things import Value
from ..views.citations import author
from .unused_in_play import NOT_PLAY, out_of_play

RAN, CHANGED = "ran", "changed the result"
PASSED, REFUSED, CHECKED = "allowed a move", "refused a move", "held"
ENDED, OPENED = "ended its phase", "opened"
_HEARD_AS = {CHECKED: PASSED, ENDED: RAN}

# A file, a place in it and a name: the same for one stretch of rules in every rule set that has it.
Key = tuple[Path, int, str]


class Point(NamedTuple):
    """A rule, a step, a guard or a packet, and what it must be seen to do."""

    name: str
    span: Span
    packet: str | None
    wanted: tuple[str, ...]

    @property
    def key(self) -> Key:
        return _key(self.name, self.span)


class Coverage:
    def __init__(self) -> None:
        self._games: list[Game] = []
        self._books: dict[Rulebook, None] = {}
        self._seen: set[tuple[Key, str]] = set()
        self._results: list[Value] = []  # Of the values being worked out, so far.

    def watch(self, game: Game) -> None:
        """The game must be traced, and its runtime's reports must come to `hear`."""
        self._games.append(game)
        game.runtime.narrating = True  # Or a value that only sentences use would never run.

    def hear(self, what: str, subject: Value, detail: Value) -> None:
        if what in ("entered", "answered"):
            self._books[self._games[-1].book] = None
            self._note(*_whole(subject), RAN)
            if subject.form == "value":
                self._results.append(None)
        elif what == "fired":
            self._note(str(subject), subject.step.span, RAN)
        elif what in ("passed", "refused") and detail:
            self._note(str(subject.site), subject.span, PASSED if what == "passed" else REFUSED)
        elif what in ("started", "gave") and self._results:
            if what == "gave" and detail != self._results[-1]:
                self._note(str(subject), subject.step.span, CHANGED)
            self._results[-1] = detail
        elif what == "left" and subject.form == "value":
            self._results.pop()

    def _note(self, name: str, span: Span, outcome: str) -> None:
        self._seen.add((_key(name, span), outcome))

    @property
    def opened(self) -> set[str]:
        return {name for game in self._games for name in game.opened}

    @property
    def files(self) -> dict[Path, Bundle]:
        """Every rule file that was in a game's box."""
        boxes = dict.fromkeys(game.box for game in self._games)
        bundles = [each for box in boxes for each in (box.rules, box.map) if each]
        bundles += [packet.bundle for box in boxes for packet in box.packets.values()]
        return {_resolved(str(_path(bundle, name))): bundle for bundle in bundles for name, _ in bundle.texts}

    def points(self) -> list[tuple[Point, list[str]]]:
        """All that was in the games' boxes, each with what it was never seen to do."""
        books = dict(self._books)
        found: dict[Key, Point] = {}
        for box in dict.fromkeys(game.box for game in self._games):
            ways = [box.way_to(name) for name in box.packets]
            books |= {box.book(opened): None for way in ((), *ways) for opened in (way[:-1], way)}
            for packet in box.packets.values():
                point = Point(f"packet {packet.name}", packet.span, packet.name, (OPENED,))
                found[point.key] = point
        for game in self._games:
            for name in game.opened:
                self._note(f"packet {name}", game.box.packets[name].span, OPENED)
        found |= {point.key: point for book in books for point in _points(book)}
        return [
            (
                found[key],
                [each for each in found[key].wanted if (key, _HEARD_AS.get(each, each)) not in self._seen],
            )
            for key in sorted(found)
        ]


def _points(book: Rulebook) -> Iterator[Point]:
    aside = out_of_play(book, NOT_PLAY)
    for rule in book.every_rule():
        if rule not in aside and not rule.repealed:
            for name, span, wanted in _parts(rule):
                yield Point(name, span, author(book.amended, span), wanted)


def _parts(rule: Rule) -> Iterator[tuple[str, Span, tuple[str, ...]]]:
    if rule.form in ("action", "answer") or (rule.form == "value" and rule.start):
        yield *_whole(rule), (RAN,)
    for site, _ in rule.steps:
        is_adjustment = isinstance(rule, Attribute)
        yield str(site), site.step.span, (CHANGED if rule.result and not is_adjustment else RAN,)
    for clause in rule.clauses_of("until"):
        yield str(clause.site), clause.site.step.span, (ENDED,)
    for clause in rule.clauses_of("require"):
        if not is_gate(clause) or clause.site.step.amended_by:
            yield str(clause.site), clause.span, (CHECKED,) if rule.form == "always" else (PASSED, REFUSED)


def _whole(rule: Rule) -> tuple[str, Span]:
    """A value stands where its start does, so one that a packet replaces is counted afresh."""
    assert rule.draft
    return rule.name, rule.draft.start.span if rule.draft.start else rule.draft.declared.name.span


def _key(name: str, span: Span) -> Key:
    return _resolved(span.source.name), span.start, name


def _path(bundle: Bundle, name: str) -> Path:
    prefix, _, shipped = name.partition(":/")
    return SHIPPED / shipped if prefix == "riskctl" else Path(bundle.folder, name)


@cache
def _resolved(file: str) -> Path:
    return Path(file).resolve()
