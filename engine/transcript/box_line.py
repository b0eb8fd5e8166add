"""The `campaign` lines that change what is in the box: `add`, `replace`, `retire` and `upgrade`."""

from __future__ import annotations

from collections.abc import Callable

from ...dsl.support.errors import IllegalMove, Problem
from ...dsl.transcript import Line
from ..box.box import Box
from ..box.box_changes import BoxChange, Finder, repack
from ..box.loading import wrapped_among
from ..box.wrapping import hide_warnings, hiding_errors
from ..game import borders, overrides
from ..game.game import Game

# Takes the change, the box before it, the open packets and a number of trial games. Gives the warnings.
BoxChangeCheck = Callable[[BoxChange, Box, tuple[str, ...], int], list[Problem]]


def read_change(
    game: Game, line: Line, finder: Finder, check: BoxChangeCheck | None, games: int
) -> tuple[BoxChange, list[Problem]]:
    """The change that a line asks for, and the warnings of its check."""
    if line.words[0].key == "upgrade" and game.record.is_seated and not game.is_over:
        raise IllegalMove(
            "upgrade_in_mid_game",
            "A campaign is upgraded between games.",
            advice="Play this game to its end first.",
        )
    # A recorded line was checked at the time, and must replay under a stricter check too.
    is_recorded = not finder.folder or any(word.text in finder.frozen for word in line.words)
    wrapped = wrapped_among(line.words[1:], finder.folder)
    with hiding_errors(wrapped):
        change = repack(game.box, game.opened, line.words, finder)
        warnings = check(change, game.box, game.opened, games) if check and not is_recorded else []
        return change, hide_warnings(wrapped, warnings)


def make_change(game: Game, change: BoxChange) -> list[Problem]:
    """Warns of old land that it cuts off. New land is checked with the packet that brings it."""
    before = borders.present_borders(game.world)
    brought = [each.bundle for name, each in change.box.packets.items() if name in change.packets]
    with hiding_errors(brought):
        overrides.change_box(game, change.box, change.line)
    lost = borders.newly_cut_off(before, borders.present_borders(game.world))
    if lost := [place for place in lost if place in before]:
        return [borders.cut_off_warning(lost, None, "Add a packet that gives it a border.")]
    return []
