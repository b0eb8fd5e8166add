"""Which steps, questions and moves of a packet some games by bots never reached."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.support import limits
from ...dsl.support.errors import RiskctlError, Span
from ...dsl.terms import Rule
from ..box.box import Box
from ..compiler.code_writer import reach_key
from ..game.game import Game
from ..machine.linked_rules import Arguments, Verb
from ..machine.runtime import RULE_ERRORS
from ..machine.things import Thing
from ..views.citations import file_name
from .unused_in_play import NOT_PLAY, out_of_play

# What a key of `Runtime.reached` starts with, if it does not say that a part ran.
_OPENED, _ASKED, _OFFERED = "opened: ", "asked: ", "offered: "
Outcome: TypeAlias = Literal["never opened", "never ran", "never asked", "never offered", "declined"]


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
        found = {key for key in self._reached if key.rpartition(": ")[2].split()[0] in self._packets}
        self._reached.clear()
        return found | {_OPENED + name for name in self._game.opened if name in self._packets}

    def _note_question(self, ask: t.Ask, player: Thing | None, contexts: tuple[Arguments, ...]) -> None:
        for answer, context in zip(ask.answers, contexts, strict=True):
            if answer.origin in self._packets and player:
                self._reached.add(_ASKED + reach_key(answer))
                self._note_if_legal(self._game.world.machine.verbs[answer], player, context)

    def _note_if_legal(self, verb: Verb, player: Thing, context: Arguments) -> None:
        """This must not change the game, so it costs no budget and raises nothing."""
        key, runtime = _OFFERED + reach_key(verb.rule), self._game.runtime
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
    if _OPENED + packet not in reached:
        span = box.packets[packet].span
        return [Unreached(packet, file_name(span), span.line, "packet", packet, "never opened")]
    book = box.book(box.way_to(packet))
    aside = out_of_play(book, NOT_PLAY, with_sentences=True)
    gaps = _Gaps(packet, reached)
    found = [
        gap
        for rule in book.every_rule()
        if rule.form != "answer" and rule not in aside
        for gap in gaps.in_rule(rule)
    ]
    return sorted(dict.fromkeys(found), key=lambda gap: (gap.file, gap.line))


class _Gaps:
    def __init__(self, packet: str, reached: Collection[str]) -> None:
        self._packet = packet
        self._reached = reached

    def in_rule(self, rule: Rule) -> Iterator[Unreached]:
        key = reach_key(rule)
        if rule.repealed:
            return
        if rule.form in ("action", "answer") and rule.origin == self._packet and key not in self._reached:
            outcome = "declined" if _OFFERED + key in self._reached else "never offered"
            if rule.span and (rule.steps or not rule.is_default):
                yield self._gap(rule.span, rule.form, rule.name, outcome)
            return
        for site, body in rule.steps:
            parts = list(t.walk(body))
            asks = [part for part in parts if isinstance(part, t.Ask)]
            does_something = any(
                isinstance(part, t.Bind | t.Write | t.Run | t.Do | t.Say | t.Stop) for part in parts
            )
            if site.author == self._packet and does_something and reach_key(site) not in self._reached:
                yield self._gap(site.step.span, "step", str(site), "never ran")
            for ask in asks:
                yield from self._in_question(ask, str(site))

    def _in_question(self, ask: t.Ask, name: str) -> Iterator[Unreached]:
        own = [answer for answer in ask.answers if answer.origin == self._packet]
        if own and not any(_ASKED + reach_key(answer) in self._reached for answer in own):
            yield self._gap(ask.span, "question", name, "never asked")
        else:
            for answer in ask.answers:
                yield from self.in_rule(answer)

    def _gap(self, span: Span, kind: str, name: str, outcome: Outcome) -> Unreached:
        return Unreached(self._packet, file_name(span), span.line, kind, name, outcome)


def lasting_names(box: Box, packet: str) -> list[str]:
    """What a packet uses or changes that differs from one game of a campaign to the next."""
    way = box.way_to(packet)
    books = [box.book(way[:-1]), box.book(way)]
    changed = {part.attribute.name for part in _parts(books[-1], None) if isinstance(part, t.Write)}
    used = (
        part.attribute
        for book in books
        for part in _parts(book, packet)
        if isinstance(part, t.Read | t.Write)
    )
    lasting = (
        each for each in used if each.lifetime == "campaign" and each.name in (*changed, "game_number")
    )
    return list(dict.fromkeys(each.word for each in lasting))


def _parts(book: Rulebook, packet: str | None) -> Iterator[object]:
    """Of one packet's lines, or with none, of all lines."""
    for rule in book.every_rule():
        steps = [step.body for step in rule.steps if packet in (None, step.site.author)]
        clauses = [clause for clause in rule.clauses if packet in (None, clause.site.author)]
        yield from t.walk([steps, clauses, rule.start if packet in (None, rule.origin) else None])
