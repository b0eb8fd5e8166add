"""A transcript that reproduces a failure, as a file that `riskctl run` plays."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ...dsl.packets import packets_in
from ...dsl.sources import Bundle
from ...dsl.support.errors import RiskctlError, Source
from ...dsl.support.paths import path_from
from ...dsl.transcript import spell
from ..box import loading
from ..box.box import Box
from ..box.frozen_sources import freeze, shipped_name, source_line, word_for
from ..transcript.runner import TranscriptRunner
from .failure_recorder import SCRIPT


class Script(NamedTuple):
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
