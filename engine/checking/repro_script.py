"""A transcript that reproduces a failure, as a file that `riskctl run` plays."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from ...dsl.errors import RiskctlError
from ...dsl.sources import Bundle
from ...dsl.transcript import spell
from ..box import loading
from ..box.box import Box
from ..box.frozen_sources import freeze, shipped_name, source_line, word_for


class Script(NamedTuple):
    box: Box
    lines: list[str]  # All but those that name the box.
    needs_narration: bool  # Whether it fails only when its sentences are worded, as by `run --verbose`.

    def text(self, folder: Path) -> str:
        """For a file in `folder`. What a campaign has frozen, and is no longer shipped so, comes along."""
        box, carried = self.box, list[Bundle]()

        def word(bundle: Bundle, name: str | None) -> str:
            if name and _is_shipped_as(bundle, name, box.rules):
                return name
            if freeze(bundle) is bundle:
                carried.append(bundle)
                return word_for(bundle)
            path = os.path.relpath(Path(bundle.folder, bundle.root).resolve(), folder.resolve())
            return spell(f"./{Path(path).as_posix()}")

        firsts = {packet.bundle: packet.name for packet in reversed(box.packets.values())}
        rules = word(box.rules, shipped_name(box.rules))
        header = [
            *([f"rules {rules}"] if rules != loading.DEFAULT_RULES else []),
            *([f"map {word(box.map, None)}"] if box.map else []),
            f"packets {' '.join(word(*first) for first in reversed(firsts.items())) or 'none'}",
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
