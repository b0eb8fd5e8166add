"""The rules as a reader may know them: every packet that is not open is an empty envelope."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType

from ...dsl.amendments import OPENING, AmendedRules, prelude
from ...dsl.citations import author
from ...dsl.errors import InputError, Span
from ...dsl.rulebook import Rulebook
from ...dsl.step_order import Draft
from ...dsl.syntax import Amendment, Declaration
from ...dsl.syntax import Path as RulePath
from ...dsl.terms import Attribute, Named, Rule
from ...dsl.text import title
from ...dsl.typecheck.checker import check
from ...engine.box.box import Box
from ...engine.box.frozen_sources import shipped_name
from ...engine.box.loading import MAIN
from ...engine.explain.unused_in_play import out_of_play
from ...engine.game.game import Game
from ...engine.machine.things import Value


class KnownRules:
    def __init__(
        self,
        box: Box,
        opened: tuple[str, ...] = (),
        options: Mapping[str, Value] = MappingProxyType({}),
        destroyed: Collection[str] = (),
    ) -> None:
        self.box = box
        self.opened = opened
        self.options = options
        self.destroyed = destroyed
        self.book = _known_rules(box, opened)
        self.amended = self.book.amended
        self.for_bots = out_of_play(self.book, ("consider", "prefer"))

    @staticmethod
    def of(game: Game) -> KnownRules:
        return KnownRules(game.box, game.opened, game.world.options, game.destroyed)

    def with_open(self, opened: tuple[str, ...]) -> KnownRules:
        return KnownRules(self.box, opened, self.options, self.destroyed)

    @property
    def name(self) -> str:
        rules = self.box.rules
        path = Path(rules.folder, rules.root)
        folder = path.resolve().parent.name if path.exists() else "this campaign"
        return shipped_name(rules) or (folder if path.name == MAIN else path.stem)

    @property
    def sealed(self) -> int:
        """How many envelopes lie in sight."""
        packets = self.amended.packets.values()
        return sum(self.amended.is_sealed(each) for each in packets if each.name not in self.destroyed)

    def author(self, span: Span | None) -> str | None:
        return span and author(self.amended, span)

    def amendments(self, rule: Rule) -> list[Amendment]:
        """Those of a rule that are in force, in their order."""
        return [amendment for amendment, drafts in self._amendments if rule.draft in drafts]

    @cached_property
    def _amendments(self) -> list[tuple[Amendment, list[Draft]]]:
        amended = self.amended
        layers: dict[str | None, tuple[Declaration, ...]] = {None: (*prelude(), *self.box.base)}
        for name in self.opened:
            if name not in amended.repealed_packets:
                layers[name] = amended.packets[name].outside + amended.packets[name].inside

        def targets(path: RulePath, packet: str | None) -> list[Draft]:
            if packet in amended.openings and path.names[0].text == OPENING:
                return [amended.openings[packet]]
            try:
                return [] if path.prefix == "packet" else amended.find(path)[0]
            except InputError:  # It is on the outside of a sealed packet.
                return []

        return [
            (declared, targets(declared.path, packet))
            for packet, layer in layers.items()
            for declared in layer
            if isinstance(declared, Amendment)
        ]

    def teller(self, attribute: Attribute, thing: Named) -> str | None:
        """The last packet that changed what the rule files say of a thing."""
        books = [_known_rules(self.box, self.opened[:count]) for count in range(len(self.opened) + 1)]
        told = [book.facts.get((attribute.holder, attribute.word), {}).get(thing) for book in books]
        changes = zip(self.opened, pairwise(told), strict=True)
        return next((name for name, (old, new) in reversed(list(changes)) if old != new), None)

    def name_of(self, thing: Named) -> str:
        return str(self.book.facts.get((thing.kind, "name"), {}).get(thing) or title(thing.id))

    def address(self, rule: Rule) -> str:
        """How an amendment names a rule."""
        is_shared = rule.name in self.book.rules or any(each.name == rule.name for each in self.book.answers)
        return f"phase {rule.name}" if rule.form == "phase" and is_shared else rule.name


@lru_cache(maxsize=256)
def _known_rules(box: Box, opened: tuple[str, ...]) -> Rulebook:
    packets = [
        packet if name in opened else packet._replace(opens=(), outside=(), inside=())
        for name, packet in box.packets.items()
    ]
    return check(AmendedRules(box.base, packets, opened))
