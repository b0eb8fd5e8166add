"""Turns the hundreds of moves that led to a failure into the few lines that reproduce it.

It stages the position just before the failure, and then drops every line and word that it can do without.
"""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...dsl.packets import packets_in
from ...dsl.rulebook import GAME, KEPT_BY_THE_ENGINE
from ...dsl.sources import Bundle, path_from
from ...dsl.support.errors import ExpectationFailed, RiskctlError, Source
from ...dsl.transcript import spell
from ..box import loading
from ..box.box import Box
from ..box.frozen_sources import freeze, shipped_name, source_line, word_for
from ..game.commands import written
from ..game.flow import Stage
from ..game.game import Game
from ..machine.things import Thing
from ..transcript.runner import TranscriptRunner
from .packet_links import smallest_box
from .trial import SCRIPT, Failure, FailureRecorder, Replay, Step, replay

_SECONDS = 20  # For rules that are very slow, the shortest so far will do. Others need a second or two.
_SETTING = re.compile(r' \w+=(?:\[[^\]]*\]|"(?:[^"\\]|\\.)*"|\S+)')
Values = dict[str, str]  # By attribute, as a transcript spells them.
Position = dict[str, dict[str, Values]]  # By kind, and by the thing's name in a transcript.


class Shrinker:
    def __init__(self, box: Box, failure: Failure) -> None:
        self.box = box
        self.failure = failure
        self.deadline = time.process_time() + _SECONDS

    def run(self) -> Script | None:
        """The packets that have no part in the failure are taken out of the box too."""
        lines = next(filter(None, map(self._failing, self._candidates())), None)
        if lines is None:
            return None
        # Taking lines away can make any game endless.
        if not isinstance(self.failure.error, ExpectationFailed):
            lines = self._fewer_lines(self._fewer_words(self._fewer_lines(lines)))
            lines = self._fewer_players(lines)
        for name in reversed(list(self.box.packets)):
            whole = self.box
            self.box = smallest_box(whole, whole.packets.keys() - {name})
            if self.box is not whole and not self._failing(lines):
                self.box = whole
        quiet = replay(FailureRecorder(self.box, narrating=False), lines)
        return Script(self.box, lines, needs_narration=not self._is_the_same(quiet))

    def _is_the_same(self, outcome: Replay) -> bool:
        if isinstance(self.failure.error, ExpectationFailed):
            return isinstance(outcome.failure, ExpectationFailed)
        return outcome.failure is not None and outcome.game.mark_of(outcome.failure) == self.failure.mark

    def _failing(self, lines: list[str]) -> list[str] | None:
        """The lines up to the one that fails, if they fail as the trial did."""
        outcome = replay(FailureRecorder(self.box), lines)
        return lines[: outcome.length] if self._is_the_same(outcome) else None

    # Staging

    def _candidates(self) -> Iterator[list[str]]:
        """Positions further and further back with the moves since, and last of all the whole record."""
        steps, back = self.failure.steps, 1
        if isinstance(self.failure.error, ExpectationFailed):
            yield [*steps[0], *self._openings(FailureRecorder(self.box)), *steps[-1]]
        while back < len(steps) - 1 and not self._is_late():
            stood = replay(FailureRecorder(self.box), _lines(steps[:-back]), conclude=False)
            for opens_first in (True, False) if not stood.failure and not stood.game.question else ():
                yield self._staged(stood.game, opens_first) + _lines(steps[-back:])
            back += 1 if back < 8 else back  # From a game's start, the last turn before it is that near.
        yield _lines(steps)

    def _openings(self, game: FailureRecorder) -> list[str]:
        names = game.opened or self.failure.openings
        return [self.failure.openings[name] for name in names if not self.box.packets[name].opens_at_once]

    def _staged(self, game: FailureRecorder, opens_first: bool) -> list[str]:
        wanted, openings = _position(game), self._openings(game) if game.opened else []

        def toward(verb: str, lines: list[str]) -> list[str]:
            stood = replay(FailureRecorder(self.box), lines, conclude=verb == "correct")
            return lines if stood.failure else [*lines, *_staging_lines(verb, _position(stood.game), wanted)]

        early, late = (openings, []) if opens_first else ([], openings)
        lines = [*self.failure.steps[0], *early]
        if game.stage is Stage.PLAYING and game["under_way"]:
            lines = [*toward("given", lines), f"start {game.phase} {written(game['current'])}"]
        return toward("correct", lines + late)

    # Dropping

    def _is_late(self) -> bool:
        return time.process_time() > self.deadline

    def _fewer_lines(self, lines: list[str]) -> list[str]:
        size = max(len(lines) // 2, 1)
        while size and not self._is_late():
            end = len(lines)
            while end > 1 and not self._is_late():
                start = max(end - size, 1)
                lines = self._failing(lines[:start] + lines[end:]) or lines
                end = min(start, len(lines))
            size //= 2
        return lines

    def _fewer_words(self, lines: list[str]) -> list[str]:
        for index, line in reversed(list(enumerate(lines))):
            for setting in _SETTING.findall(line) if not self._is_late() else ():
                shorter = [
                    each.replace(setting, "", 1) if at == index else each for at, each in enumerate(lines)
                ]
                lines = self._failing(shorter) or lines
        return lines

    def _fewer_players(self, lines: list[str]) -> list[str]:
        for name in reversed(lines[0].split()[1:]):
            named = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
            seats = " ".join(word for word in lines[0].split() if word != name)
            lines = self._failing([seats, *(line for line in lines[1:] if not named.search(line))]) or lines
        return lines


def _lines(steps: Sequence[Step]) -> list[str]:
    return list(chain.from_iterable(steps))


class Script(NamedTuple):
    """A transcript that reproduces a failure."""

    box: Box
    lines: list[str]  # All but those that name the box.
    needs_narration: bool  # Whether it fails only when its sentences are worded, as by `run --verbose`.
    retired: tuple[str, ...] = ()  # Packets that come along in the file of another, and must be taken out.

    def showing(self, error: RiskctlError) -> Script | None:
        """This script in a form in which its text, run as any transcript is, fails with that error."""
        files = dict.fromkeys(packet.bundle for packet in self.box.packets.values())
        siblings = (each.name for file in files for each in packets_in(file))
        alone = self._replace(retired=tuple(name for name in siblings if name not in self.box.packets))
        return next((each for each in (self, alone) if each._fails_with(error)), None)

    def _fails_with(self, error: RiskctlError) -> bool:
        runner = TranscriptRunner()
        if self.needs_narration:
            runner.on_new_game = lambda game: setattr(game.runtime, "narrating", True)
        try:
            runner.run(Source(SCRIPT, self.text(Path())))
            runner.conclude()
        except RiskctlError as found:
            if isinstance(error, ExpectationFailed):  # An endless game may be stopped in any phase.
                return isinstance(found, ExpectationFailed)
            return found.problems[-1].message == error.problems[-1].message
        return False

    def text(self, folder: Path) -> str:
        """For a file in `folder`. What a campaign has frozen, and is no longer shipped so, comes along."""
        box, carried = self.box, list[Bundle]()

        def word(bundle: Bundle, name: str | None) -> str:
            if name and _is_shipped_as(bundle, name, box.rules):
                return name
            if freeze(bundle) is bundle:
                carried.append(bundle)
                return word_for(bundle)
            return spell(path_from(folder, Path(bundle.folder, bundle.root)))

        firsts = {packet.bundle: packet.name for packet in reversed(box.packets.values())}
        rules = word(box.rules, shipped_name(box.rules))
        header = [
            *([f"rules {rules}"] if rules != loading.DEFAULT_RULES else []),
            *([f"map {word(box.map, None)}"] if box.map else []),
            f"packets {' '.join(word(*first) for first in reversed(firsts.items())) or 'none'}",
            *([f"campaign retire {' '.join(self.retired)}"] if self.retired else []),
        ]
        sources = map(source_line, carried)
        return "".join(f"{line}\n" for line in (*sources, *header, *self.lines))


def _is_shipped_as(bundle: Bundle, name: str, rules: Bundle) -> bool:
    if not shipped_name(bundle):
        return False
    try:
        if bundle is rules:
            return loading.find_rules(name).texts == bundle.texts
        found = loading.find_packets(name, loading.find_rules(shipped_name(rules) or loading.DEFAULT_RULES))
    except RiskctlError:
        return False
    return found[0].bundle.texts == bundle.texts and (
        shipped_name(rules) is not None or found[0].name == shipped_name(bundle)
    )


def _position(game: Game) -> Position:
    """The game's own attributes come last, since a deck is what is left once the hands are dealt."""
    world, book = game.world, game.book

    def values(thing: Thing) -> Values:
        attributes = book.attributes[thing.kind].values()
        settable = (
            each for each in attributes if each.name not in KEPT_BY_THE_ENGINE and each.type.depth < 2
        )
        return {each.word: written(getattr(thing, each.slot)) for each in settable}

    kinds = sorted(set(book.attributes) - {GAME}, key=lambda kind: (kind == "player", kind))
    things = {kind: dict.fromkeys((*world.every(kind), *world.things[kind].values())) for kind in kinds}
    held = {kind: {written(thing): values(thing) for thing in things[kind]} for kind in kinds}
    return held | {GAME: {"": values(world.root)}}


def _staging_lines(verb: str, now: Position, wanted: Position) -> Iterator[str]:
    """The lines that turn one position into another. What is most usual in a kind is said once, of all."""
    for kind, things in wanted.items():
        old = now.get(kind, {})
        differences = {
            name: {word: value for word, value in values.items() if old[name].get(word, value) != value}
            for name, values in things.items()
            if name in old
        }
        counts = Counter(word for values in differences.values() for word in values)
        words = [word for word, count in counts.items() if count > len(things) / 2 and len(things) > 8]
        usual = Counter(tuple(things[name][word] for word in words) for name in differences).most_common(1)
        common = dict(zip(words, usual[0][0], strict=True)) if usual else {}
        if common:
            yield _line(verb, kind, common)
        for name, values in differences.items():
            own = values | {word: things[name][word] for word in common}
            if own := {word: value for word, value in own.items() if common.get(word) != value}:
                yield _line(verb, name, own)


def _line(verb: str, target: str, values: Values) -> str:
    return " ".join(filter(None, [verb, target, *(f"{word}={value}" for word, value in values.items())]))
