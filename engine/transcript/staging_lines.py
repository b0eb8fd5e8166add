"""The `start` and `open` lines, which put a game where a test wants it."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.transcript import Line, Word, settings
from ..game import overrides
from ..game.game import Game
from ..game.notation import read_setting, read_thing


def start(game: Game, line: Line) -> None:
    phases = {phase.name: phase for phase in game.flow.phases("turn")}
    if len(line.words) < 2 or line.words[0].key not in phases:
        advice = f"The phases of a turn are: {', '.join(phases)}."
        raise InputError("usage", "Write it as `start PHASE PLAYER`.", at=line.rest, advice=advice)
    overrides.start(game, phases[line.words[0].key], read_thing(game.world, "player", line.words[1:]))


def _packet(game: Game, words: Sequence[Word]) -> str:
    try:
        return read_thing(game.world, "packet", words).id
    except InputError as failure:
        if failure.problems[0].code != "unknown_thing":
            raise
        # The usual advice would list every packet, sealed or not.
        # The last note is always there, so that a suggestion which is withheld leaves no gap.
        advice = did_you_mean(words[0].key, game.box.packets), "`open` takes a packet's name."
        raise InputError.saying(failure.problems[0].message, failure.problems[0].span, *advice) from None


def open_packet(game: Game, line: Line) -> None:
    words, assignments = settings(line.words)
    if not words:
        raise InputError("missing_words", "Which packet?", at=line.span, advice="Write it as `open PACKET`.")
    packet = _packet(game, words)
    needed = {local.name: local.type for local in overrides.facts_needed(game, packet)}
    for name, _, _ in assignments:
        if name.key not in needed:
            raise InputError(
                "unneeded_fact",
                "`{packet}` needs no `{name}`.",
                packet=packet,
                name=name.text,
                at=name.span,
                advice=did_you_mean(name.key, needed),
            )
    facts = {
        each.name.key: read_setting(game.world, each, needed[each.name.key], True) for each in assignments
    }
    overrides.open_packet(game, packet, facts)
