"""The rules as a reader may know them: a packet that is not open has nothing in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, cast

from ...dsl.amendments import OPENING, AmendedRules, prelude
from ...dsl.rulebook import GAME, Rulebook
from ...dsl.step_order import Draft
from ...dsl.support.errors import InputError, Span
from ...dsl.support.messages import Sentence, with_commas
from ...dsl.support.text import title
from ...dsl.syntax.nodes import Amendment, Declaration, Lid
from ...dsl.syntax.nodes import Path as RulePath
from ...dsl.terms import UNIVERSAL, Attribute, Constant, Named, Read, Rule, walk
from ...dsl.typecheck.checker import check
from ...engine.box.box import Box
from ...engine.box.frozen_sources import shipped_name
from ...engine.box.loading import MAIN
from ...engine.explain.coverage import out_of_play
from ...engine.game.commands import Seating, written
from ...engine.game.game import Game
from ...engine.machine.things import Thing, Value
from ...engine.views.citations import author
from .document import authored

if TYPE_CHECKING:
    from ...engine.campaign.schema import Lasting


class KnownRules:
    """With a `game`, they include what its campaign has changed for good."""

    def __init__(
        self,
        box: Box,
        opened: tuple[str, ...] = (),
        options: Mapping[str, Value] = MappingProxyType({}),
        game: Game | None = None,
        table_size: int = 0,
    ) -> None:
        self.table_size = table_size
        self.box = box
        self.opened = opened
        self.options = options
        self.game = game
        self.book = _known_rules(box, opened)
        self.amended = self.book.amended
        self.for_bots = out_of_play(self.book, ("consider", "prefer"))

    @staticmethod
    def of(game: Game, seating: Seating | None = None) -> KnownRules:
        """Between two games the table's `seating` must be given, since only a game in play has one."""
        options, seats = (seating.options, seating.seats) if seating else (game.world.options, game.players)
        return KnownRules(game.box, game.opened, options, game, len(seats))

    def with_open(self, opened: tuple[str, ...]) -> KnownRules:
        """As the rule files alone have it."""
        return KnownRules(self.box, opened, self.options)

    @property
    def name(self) -> str:
        rules = self.box.rules
        path = Path(rules.folder, rules.root)
        folder = path.resolve().parent.name if path.exists() else Sentence("this campaign")
        return shipped_name(rules) or (folder if path.name == MAIN else path.stem)

    @property
    def description(self) -> str:
        return next((authored(each.sentence) for each in self.box.base if isinstance(each, Lid)), "")

    @property
    def sealed(self) -> int:
        """How many sealed packets are in sight."""
        packets = self.amended.packets.values()
        destroyed = self.game.destroyed if self.game else ()
        return sum(self.amended.is_sealed(each) for each in packets if each.name not in destroyed)

    def phases(self, stage: str) -> list[Rule]:
        """Those of `setup`, `turn` or `ending`, in their order."""
        in_force = [phase for phase in self.book.phases if not phase.repealed]
        return [each for each in in_force if each.draft and each.draft.declared.within[0].text == stage]

    def author(self, span: Span | None) -> str | None:
        return span and author(self.amended, span)

    def amendments(self, rule: Rule) -> list[Amendment]:
        """Those of a rule that are in force, in their order."""
        return [amendment for amendment, drafts in self._amendments if rule.draft in drafts]

    def reason_for_start(self, rule: Rule) -> str:
        """The sentence of the amendment that gave a rule its present start."""
        start = rule.draft.start if rule.draft else None
        reasons = (each.sentence for each in self.amendments(rule) if start and each.start is start)
        return authored(next(reasons, ""))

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

    def set_by(self, attribute: Attribute, thing: Named) -> str | None:
        """The last packet that changed what the rule files say of a thing."""
        books = [_known_rules(self.box, self.opened[:count]) for count in range(len(self.opened) + 1)]
        told = [book.facts.get((attribute.holder, attribute.word), {}).get(thing) for book in books]
        changes = zip(self.opened, pairwise(told), strict=True)
        return next((name for name, (old, new) in reversed(list(changes)) if old != new), None)

    def facts(self, attribute: Attribute) -> dict[Named, object]:
        """Each thing's value, where the rule files state it or play has changed it."""
        holders = self.book.things if attribute.word in UNIVERSAL else [attribute.holder]
        stated = {
            k: v for kind in holders for k, v in self.book.facts.get((kind, attribute.word), {}).items()
        }
        return stated | self.changed_in_play(attribute)

    def changed_in_play(self, attribute: Attribute) -> dict[Named, object]:
        """The lasting changes that everyone may know. The game's own are under the kind `game`."""
        if self.game is None:
            return {}
        shown, world = self._lasting[0], self.game.world
        if attribute.holder == GAME:
            return (
                {Named(GAME, ""): getattr(world.root, attribute.slot)} if attribute.word in shown.game else {}
            )
        return {
            Named(kind, id): getattr(world.by_id(kind, id), attribute.slot)
            for kind, rows in shown.things.items()
            for id, row in rows.items()
            if attribute.word in row and (kind == attribute.holder or attribute.word in UNIVERSAL)
        }

    def created(self, kind: str) -> list[str]:
        """The ids of the things that play has added."""
        count = self.game.world.created.get(kind, 0) if self.game else 0
        return [*self.game.world.things[kind]][-count:] if self.game and count else []

    @cached_property
    def _lasting(self) -> tuple[Lasting, Lasting]:
        from ...engine.campaign.lasting_state import taken_from

        assert self.game
        return taken_from(self.game.world)

    @cached_property
    def next_game(self) -> Game:
        return self.new_game()

    def new_game(self) -> Game:
        """The world with only what lasts, and nobody seated."""
        game = Game(self.box, self.opened)
        if self.game:
            from ...engine.campaign.lasting_state import restore

            restore(game.world, self._lasting, lambda keys: None)
        return game

    def setting(self, attribute: Attribute) -> str:
        """A setting's figure, or "" if it has no plain one."""
        if attribute.form != "setting":
            return ""
        if attribute.word in self.options:
            return self.in_words(self.options[attribute.word])
        return self.in_words(attribute.start.value) if isinstance(attribute.start, Constant) else ""

    def settings_in(self, parts: object) -> dict[str, str]:
        """The figures of the settings that these terms and statements read, by name."""
        read = (part.attribute for part in walk(parts) if isinstance(part, Read))
        return {each.word: figure for each in read if (figure := self.setting(each))}

    def in_words(self, value: object) -> str:
        if isinstance(value, Named | Thing):
            return self.name_of(Named(value.kind, value.id))
        if isinstance(value, tuple | list):
            items = cast("Sequence[object]", value)
            return with_commas([self.in_words(item) for item in items]) or Sentence("nothing")
        if isinstance(value, bool):
            return Sentence("true") if value else Sentence("false")
        if isinstance(value, str) and written(value).startswith('"'):
            return Sentence.worded(written(value), '"{text}"', {"text": value})
        return Sentence("none") if value is None else written(value)

    def name_of(self, thing: Named) -> str:
        """Its name today."""
        live = (
            self.game and thing.kind in self.game.world.things and self.game.world.by_id(thing.kind, thing.id)
        )
        return authored(live.name) if live else self.first_name_of(thing)

    def first_name_of(self, thing: Named) -> str:
        return authored(str(self.book.facts.get((thing.kind, "name"), {}).get(thing) or title(thing.id)))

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
