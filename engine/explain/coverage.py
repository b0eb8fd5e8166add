"""Which parts of the rules some games have exercised. `docs/explaining.md` says what counts.

`_points` lists the parts. `Coverage` judges all of them by a trace. Games by bots are too many to trace, so
`unreached` judges only a packet's parts, by the notes that its compiled rules leave in `Runtime.reached`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from ...dsl import terms as t
from ...dsl.packets import Packet
from ...dsl.rulebook import Rulebook
from ...dsl.sources import SHIPPED, Bundle
from ...dsl.support import limits
from ...dsl.support.errors import RiskctlError, Span
from ...dsl.support.graphs import reachable
from ...dsl.terms import Attribute, Rule
from ..box.box import Box
from ..compiler.code_writer import reach_key
from ..compiler.guards import is_gate
from ..game.game import Game
from ..machine.linked_rules import Arguments, Verb
from ..machine.runtime import RULE_ERRORS
from ..machine.things import Thing, Value
from ..views.citations import author, file_name

RAN, CHANGED = "ran", "changed the result"
PASSED, REFUSED, CHECKED = "allowed a move", "refused a move", "held"
ENDED, OPENED = "ended its phase", "opened"
_HEARD_AS = {CHECKED: PASSED, ENDED: RAN}

# A file, a place in it and a name: the same for one stretch of rules in every rule set that has it.
Key = tuple[Path, int, str]
Outcome: TypeAlias = Literal["never opened", "never ran", "never asked", "never offered", "declined"]
_MISSED_AS: dict[str, Outcome] = {"packet": "never opened", "step": "never ran", "question": "never asked"}
# The preferences of bots are no rules of play, and a transcript sees every secret.
_NOT_PLAY = ("consider", "prefer", "seen if")


class Point(NamedTuple):
    """A part of the rules that a game can exercise."""

    kind: str  # `packet`, `step`, `guard`, `question`, or the form of a rule.
    name: str
    span: Span
    packet: str | None
    wanted: tuple[str, ...] = ()  # What a trace must show it doing.
    notes: tuple[str, ...] = ()  # Any of these in `Runtime.reached` shows that it was reached.
    within: tuple[Point, ...] = ()  # What can happen only once this has.

    @property
    def key(self) -> Key:
        return _key(self.name, self.span)


def _points(book: Rulebook, skip_sentences: bool = False) -> Iterator[Point]:
    """An answer is within its question. `skip_sentences` leaves out the values that only sentences use."""
    aside = out_of_play(book, _NOT_PLAY, skip_sentences)
    rules = (rule for rule in book.every_rule() if rule.form != "answer" and rule not in aside)
    return (_rule_point(book, rule) for rule in rules if not rule.repealed)


def _rule_point(book: Rulebook, rule: Rule) -> Point:
    def point(kind: str, name: object, span: Span, *wanted: str) -> Point:
        return Point(kind, str(name), span, author(book.amended, span), wanted)

    within: list[Point] = []
    for site, body in rule.steps:
        parts, is_value = list(t.walk(body)), rule.result and not isinstance(rule, Attribute)
        step = point("step", site, site.step.span, CHANGED if is_value else RAN)
        acts = any(isinstance(part, t.Bind | t.Write | t.Run | t.Do | t.Say | t.Stop) for part in parts)
        within.append(step._replace(notes=(reach_key(site),) if acts else ()))
        for ask in (part for part in parts if isinstance(part, t.Ask)):
            asked = tuple(f"{reach_key(each)} asked" for each in ask.answers)
            answers = tuple(_rule_point(book, each) for each in ask.answers if not each.repealed)
            within.append(point("question", site, ask.span)._replace(notes=asked, within=answers))
    within += [point("guard", each.site, each.site.step.span, ENDED) for each in rule.clauses_of("until")]
    wanted = (CHECKED,) if rule.form == "always" else (PASSED, REFUSED)
    guards = [each for each in rule.clauses_of("require") if not is_gate(each) or each.site.step.amended_by]
    within += [point("guard", each.site, each.span, *wanted) for each in guards]
    is_move = rule.form in ("action", "answer")
    whole = point(
        rule.form, *_whole(rule), *([RAN] if is_move or (rule.form == "value" and rule.start) else [])
    )
    is_noted = is_move and (rule.steps or not rule.is_default)
    return whole._replace(notes=(reach_key(rule),) if is_noted else (), within=tuple(within))


def _packet_point(packet: Packet) -> Point:
    return Point("packet", f"packet {packet.name}", packet.span, packet.name, (OPENED,))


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
        boxes = dict.fromkeys(game.box for game in self._games)
        ways = [(box, way) for box in boxes for way in ((), *map(box.way_to, box.packets))]
        books = self._books | {box.book(opened): None for box, way in ways for opened in (way[:-1], way)}
        points = [_packet_point(packet) for box in boxes for packet in box.packets.values()]
        points += [point for book in books for point in _points(book)]
        for point in points:
            points += point.within
        opened = {_packet_point(game.box.packets[name]).key for game in self._games for name in game.opened}
        seen = self._seen | {(key, OPENED) for key in opened}
        return [
            (point, [each for each in point.wanted if (key, _HEARD_AS.get(each, each)) not in seen])
            for key, point in sorted({point.key: point for point in points if point.wanted}.items())
        ]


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


@dataclass(frozen=True)
class Unreached:
    packet: str
    file: str
    line: int
    kind: str  # `packet`, `step`, `question`, `action` or `answer`.
    name: str
    outcome: Outcome


class ReachWatcher:
    """Compiled rules note what runs. This adds which moves of some `packets` a player could have made."""

    def __init__(self, game: Game, packets: Collection[str]) -> None:
        self._game = game
        self._packets = packets
        self._reached = game.runtime.reached
        game.runtime.on_ask = self._note_question if packets else None

    def look(self) -> None:
        """Call it before each move."""
        game = self._game
        if game.question or game.phase is None:
            return
        machine = game.world.machine
        for rule in machine.program.actions_by_phase[game.phase]:
            if rule.origin in self._packets:
                for player in game.players:
                    self._note_if_legal(machine.verbs[rule], player, ())

    def looking_before(self, move: Callable[[Game], None]) -> Callable[[Game], None]:
        def look_and_move(game: Game) -> None:
            self.look()
            move(game)

        return look_and_move

    def take(self) -> set[str]:
        """What has been reached since the last call."""
        found = {key for key in self._reached if key.split()[0] in self._packets}
        self._reached.clear()
        return found | {f"{name} opened" for name in self._game.opened if name in self._packets}

    def _note_question(self, ask: t.Ask, player: Thing | None, contexts: tuple[Arguments, ...]) -> None:
        for answer, context in zip(ask.answers, contexts, strict=True):
            if answer.origin in self._packets and player:
                self._reached.add(f"{reach_key(answer)} asked")
                self._note_if_legal(self._game.world.machine.verbs[answer], player, context)

    def _note_if_legal(self, verb: Verb, player: Thing, context: Arguments) -> None:
        """This must not change the game, so it costs no budget and raises nothing."""
        key, runtime = f"{reach_key(verb.rule)} offered", self._game.runtime
        if key in self._reached:
            return
        fuel, runtime.fuel = runtime.fuel, limits.STEPS_IN_A_MOVE
        with suppress(RiskctlError, *RULE_ERRORS):
            is_open = verb.rule.form == "answer" or verb.gate(False, player) is not None
            if is_open and next(iter(verb.list(player, *context)), None) is not None:
                self._reached.add(key)
        runtime.fuel = fuel


def unreached(box: Box, packet: str, reached: Collection[str]) -> list[Unreached]:
    """In the order of the packet's lines. A move that was never made stands for all its steps."""

    def gaps(point: Point) -> Iterator[Unreached]:
        own = [note for note in point.notes if note.startswith(f"{packet} ")]
        if own and not any(note in reached for note in own):
            unplayed = "declined" if f"{own[0]} offered" in reached else "never offered"
            outcome = _MISSED_AS.get(point.kind, unplayed)
            yield Unreached(packet, file_name(point.span), point.span.line, point.kind, point.name, outcome)
        else:
            yield from (gap for each in point.within for gap in gaps(each))

    parts = tuple(_points(box.book(box.way_to(packet)), skip_sentences=True))
    whole = _packet_point(box.packets[packet])._replace(
        name=packet, notes=(f"{packet} opened",), within=parts
    )
    return sorted(dict.fromkeys(gaps(whole)), key=lambda gap: (gap.file, gap.line))


def lasting_names(box: Box, packet: str) -> list[str]:
    """What a packet uses or changes that differs from one game of a campaign to the next."""
    way = box.way_to(packet)
    books = [box.book(way[:-1]), box.book(way)]
    changed = {part.attribute.name for part in _terms_of(books[-1], None) if isinstance(part, t.Write)}
    used = (
        part.attribute
        for book in books
        for part in _terms_of(book, packet)
        if isinstance(part, t.Read | t.Write)
    )
    lasting = (
        each for each in used if each.lifetime == "campaign" and each.name in (*changed, "game_number")
    )
    return list(dict.fromkeys(each.word for each in lasting))


def _terms_of(book: Rulebook, packet: str | None) -> Iterator[object]:
    """Of one packet's lines, or with none, of all lines."""
    for rule in book.every_rule():
        steps = [step.body for step in rule.steps if packet in (None, step.site.author)]
        clauses = [clause for clause in rule.clauses if packet in (None, clause.site.author)]
        yield from t.walk([steps, clauses, rule.start if packet in (None, rule.origin) else None])


def out_of_play(book: Rulebook, words: Sequence[str], skip_sentences: bool = False) -> set[Rule]:
    """The values that only clauses with these words use, and any unused ones that are built on those.

    `skip_sentences` adds the values that only sentences use.
    """
    rules = book.every_rule()
    playing = [
        (rule.start, rule.steps, rule.parameters, [each for each in rule.clauses if each.word not in words])
        for rule in rules
        if rule.form != "value"
    ]
    in_play = _values_in(playing, skip_sentences)
    valuation = book.roles.get("valuation") if "prefer" in words else None
    for_search = t.Compute(valuation, ()) if isinstance(valuation, Rule) else None
    aside = _values_in([playing, [rule.clauses_of(*words) for rule in rules], for_search]) - in_play
    unused = [rule for rule in book.of_form("value") if rule not in in_play]
    return aside | {rule for rule in unused if aside & _values_in((rule.start, rule.steps))}


def _values_in(node: object, skip_sentences: bool = False) -> set[Rule]:
    """Those that are used, directly or not."""

    def used_by(node: object) -> list[Rule]:
        parts = list(t.walk(node))
        sentences = [_sentence_of(part) for part in parts] if skip_sentences else []
        skipped = set(map(id, t.walk(sentences)))  # By identity, since an equal term may stand elsewhere.
        return [part.rule for part in parts if isinstance(part, t.Compute) and id(part) not in skipped]

    return set(reachable(used_by(node), lambda value: used_by((value.start, value.steps))))


def _sentence_of(part: object) -> object:
    if isinstance(part, t.Ask | t.Clause):
        return part.prompt if isinstance(part, t.Ask) else part.message
    return part if isinstance(part, t.Say) else None
