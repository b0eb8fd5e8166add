"""The rules as a reader may know them: every packet that is not open is an empty envelope."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType

from ...dsl.checker.rules import check
from ...dsl.citing import author
from ...dsl.outline import Outline, prelude
from ...dsl.problems import Span
from ...dsl.rulebook import Attribute, Rule, Rulebook
from ...dsl.syntax import Amendment
from ...dsl.terms import Named
from ...engine.box import Box
from ...engine.explain.reach import out_of_play
from ...engine.game import Game
from ...engine.shelf import MAIN
from ...engine.things import Value


class Edition:
    def __init__(
        self, box: Box, opened: tuple[str, ...] = (), options: Mapping[str, Value] = MappingProxyType({})
    ) -> None:
        self.box = box
        self.opened = opened
        self.options = options
        self.book = _known_rules(box, opened)
        self.outline = self.book.outline
        self.for_bots = out_of_play(self.book, ("consider", "prefer"))

    @staticmethod
    def of(game: Game) -> Edition:
        return Edition(game.box, game.opened, game.world.options)

    def with_open(self, opened: tuple[str, ...]) -> Edition:
        return Edition(self.box, opened, self.options)

    @property
    def name(self) -> str:
        path = Path(self.box.rules.folder, self.box.rules.root)
        return path.resolve().parent.name if path.name == MAIN else path.stem

    @property
    def sealed(self) -> int:
        """How many envelopes lie in sight."""
        return sum(map(self.outline.is_sealed, self.outline.packets.values()))

    def author(self, span: Span | None) -> str | None:
        return span and author(self.outline, span)

    def amendments(self) -> Iterator[Amendment]:
        """All that are in force, in their order."""
        repealed = self.outline.repealed_packets
        packets = [self.box.packets[name] for name in self.opened if name not in repealed]
        layers = [prelude(), self.box.base, *(packet.outside + packet.inside for packet in packets)]
        return (declared for layer in layers for declared in layer if isinstance(declared, Amendment))

    def teller(self, attribute: Attribute, thing: Named) -> str | None:
        """The last packet that changed what the rule files say of a thing."""
        books = [_known_rules(self.box, self.opened[:count]) for count in range(len(self.opened) + 1)]
        told = [book.facts.get((attribute.holder, attribute.word), {}).get(thing) for book in books]
        changes = zip(self.opened, pairwise(told), strict=True)
        return next((name for name, (old, new) in reversed(list(changes)) if old != new), None)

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
    return check(Outline(box.base, packets, opened))
