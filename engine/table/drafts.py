"""A packet that someone writes at the table: checked, tried in a scratch campaign, and sealed.

It is a text and no file. It is first judged in a box that holds no sealed packet, so nothing that is said
of it, or that happens when it is tried, can tell of one.
"""

from pathlib import Path
from random import Random

from ...dsl.packets import Packet, owns, packets_in
from ...dsl.sources import Bundle, received
from ...dsl.support.errors import IllegalMove, InputError, Problem, RiskctlError
from ...dsl.support.messages import Sentence
from ...dsl.transcript import Flag
from ..bots.bots import DefaultBot
from ..box.box import Box
from ..box.box_changes import BoxChange, Finder, repack
from ..box.loading import OTHER_BOX
from ..box.name_clashes import make_room
from ..box.whole_box import verify_change
from ..box.wrapping import hide_warnings, hiding_errors, marked, unwrap_packets
from ..campaign import Campaign
from ..checking.box_change_check import check_box_change
from ..checking.inputs import Subjects
from ..checking.packet_links import smallest_box
from ..checking.trial import any_value
from ..game.commands import Begin, ChangeBox, Open, Seat, Seating, SitDown
from ..game.effects import facts_needed
from ..game.game import Game
from .errors import StaleRevision
from .table import Table

MOST_BYTES = 50_000
_FILE = "packet.rules"
_TRIALS = 3  # Random games.
_MOST_MOVES_IN_A_SETUP = 5_000


class Draft:
    """It takes what it needs of the table at once. All but `seal` can then run in any thread."""

    def __init__(self, table: Table, text: str, replaces: bool = False, player: str | None = None) -> None:
        self.text, self.replaces, self.author = text, replaces, table.people().get(player or "")
        self.box, self.opened, self.seating = table.game.box, table.game.opened, table.match.seating
        self.packets: list[Packet] = []  # Once `check` has read them.
        self.is_wrapped = False
        self._finder = Finder(None)
        self._change: BoxChange

    def check(self, is_quick: bool = False) -> list[Problem]:
        """Raises the errors, and gives the warnings. A quick check plays no game, and tries no pair."""
        source = received(_FILE, self.text.encode(), MOST_BYTES)
        wrapped = unwrap_packets(source)
        self.is_wrapped = wrapped is not None
        bundle = wrapped or Bundle(_FILE, ((_FILE, source.text),))
        with hiding_errors([bundle]):
            if wrapped:
                bundle = make_room([self.box.rules], [wrapped]).bundles[wrapped]
            problems = self._problems_alone(bundle, is_quick)
            if not all(each.warning for each in problems):
                raise InputError.of(sorted(problems, key=lambda each: each.warning))
            # In the campaign it counts as wrapped, so that no message there quotes it.
            words = map(Flag, ["replace" if self.replaces else "add", self._finder.keep(marked(bundle))])
            self._change = repack(self.box, self.opened, [each.word for each in words], self._finder)
            if not is_quick:
                problems += check_box_change(self._change, self.opened)
                verify_change(self.box, self._change.box, self.opened, self._change.packets)
        return hide_warnings([bundle], problems)

    def line_of(self, problem: Problem) -> int:
        """A problem that lies in other rules is shown at the packet's first line."""
        span = problem.span
        if span and (Path(span.source.name).name == _FILE or any(owns(each, span) for each in self.packets)):
            return span.line
        return self.packets[0].span.line if self.packets else 1

    def open_box(self) -> tuple[Box, tuple[str, ...]]:
        """The rules as the author may know them, with the draft's packets, and which are then open."""
        box = self._known_box()
        box = box.holding([*(box.packets | {each.name: each for each in self.packets}).values()])
        ways = (name for each in self.packets for name in box.way_to(each.name))
        return box, tuple(dict.fromkeys([*self.opened, *ways]))

    def _known_box(self) -> Box:
        """A sealed packet that open rules name is there as an empty one."""
        named = smallest_box(self.box, self.opened).packets
        empty = (
            Bundle(_FILE, ((_FILE, f"packet {name}\n"),), name) for name in named if name not in self.opened
        )
        stand_ins = [packet for bundle in empty for packet in packets_in(bundle)]
        return self.box.holding([*(self.box.packets[name] for name in self.opened), *stand_ins])

    def _problems_alone(self, bundle: Bundle, is_quick: bool) -> list[Problem]:
        subjects = Subjects(self.box.rules, Game(self._known_box(), self.opened))
        try:
            subjects.add_packets(bundle)
        except RiskctlError as failure:
            subjects.problems += failure.problems
        checks, found = subjects.examinations(), subjects.problems
        for check in checks:
            self.packets = [check.box.packets[name] for name in check.names]
            check.options = self.seating.options
            found += check.quick_problems() if is_quick else (it.problem for it in check.findings(_TRIALS))
        return [
            each._replace(notes=tuple(note for note in each.notes if getattr(note, "code", "") != OTHER_BOX))
            for each in found
        ]

    def seal(self, table: Table) -> None:
        """After a whole `check`."""
        with table.changing():
            if table.game.box.packets != self.box.packets or table.game.opened != self.opened:
                raise StaleRevision("stale_revision", "The game has moved on since you last saw it.")
            if table.asked():
                raise IllegalMove("question_is_open", "A question is open. Seal it once that is answered.")
            if self.replaces:
                table.campaign.keep_a_copy(table.campaign.saved())
            table.lines.finder.frozen.update(self._finder.frozen)
            table.apply(ChangeBox(self._change))
            notice = Sentence("{player} has sealed a packet.", player=self.author)
            table.feed.add("notice", notice if self.author else Sentence("The host has sealed a packet."))

    def write_scratch(self, path: Path) -> None:
        """A new campaign in which the draft's first packet is open. The author has the first seat."""
        (box, way), name = self.open_box(), self.packets[0].name
        names = [self.author or "Author", *(f"Rival {n}" for n in range(1, len(self.seating.seats) or 2))]
        with Campaign.open(path, create_if_missing=True) as campaign:
            campaign.create(box)
            earlier = [each for each in self.opened if each != name]
            match, _ = campaign.restore(campaign.saved().changed(opened=earlier))
            match.apply(SitDown(Seating(tuple(map(Seat, names)), self.seating.options)))
            game, bot = match.game, DefaultBot()
            if name not in game.opened and name in box.book(way).openings:
                match.apply(Begin())  # What it does on opening is meant for a game that is under way.
                for _ in range(_MOST_MOVES_IN_A_SETUP):
                    if game.question or not (game["under_way"] or game.is_over):
                        match.apply(bot.choose(game))
            if name not in game.opened:
                needed = facts_needed(game.flow, name)
                match.apply(Open(name, {each.name: any_value(game, each.type, Random(0)) for each in needed}))
            campaign.save()
