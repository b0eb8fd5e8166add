"""Which packets of a box name, open or destroy which, and the rules with only some of them in the box."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, combinations

from ...dsl import terms as t
from ...dsl.amendments import AmendedRules
from ...dsl.packets import Packet, words_of
from ...dsl.rulebook import Rulebook
from ...dsl.sources import Bundle
from ...dsl.support.errors import RiskctlError
from ...dsl.support.graphs import reachable
from ...dsl.syntax import nodes as s
from ...dsl.syntax.recovery import words_in
from ...dsl.typecheck.checker import check
from ..box.box import Box
from .rule_lines import all_lines, lines_run_by, running, set_off_by


def book_with(
    box: Box, opened: Sequence[str], present: Collection[str], changed: Packet | None = None
) -> Rulebook:
    """Of a packet that is not `present`, only the name is left. A `changed` one replaces its original."""
    packets = {name: each if name in present else _blank(each) for name, each in box.packets.items()}
    packets |= {changed.name: changed} if changed else {}
    return check(AmendedRules(box.base, list(packets.values()), opened))


def _blank(packet: Packet) -> Packet:
    return packet._replace(opens=(), needs=(), outside=(), inside=())


def smallest_box(box: Box, names: Collection[str]) -> Box:
    """With these packets, and all that they or the rule set need or name."""
    kept = reachable([*names, *_named_by(box, None)], lambda name: (*box.way_to(name), *_named_by(box, name)))
    return box.holding([packet for name, packet in box.packets.items() if name in kept])


@lru_cache(maxsize=256)
def _named_by(box: Box, name: str | None) -> set[str]:
    """The packets that one packet names, or with none, the rule set."""
    way = box.way_to(name) if name else ()
    if _words_used(box, name).isdisjoint(box.packets.keys() - way):
        return set()
    books = [book_with(box, opened, way) for opened in {way[:-1], way}]
    named = {each for book in books for each in _packets_named_in(book)}
    return {*named, *(_repealed_by(box.packets[name]) if name else ())} & box.packets.keys()


def _words_used(box: Box, name: str | None) -> set[str]:
    """By one packet, or with none, by the rule set. They are quick to find."""
    return words_of(box.packets[name]) if name else _words_in(box.rules)


@lru_cache(maxsize=4)
def _words_in(rules: Bundle) -> set[str]:
    return {word for _, text in rules.texts for word in words_in(text)}


def _repealed_by(packet: Packet) -> Iterator[str]:
    for line in (*packet.outside, *packet.inside):
        if isinstance(line, s.Amendment) and line.path.prefix == "packet":
            yield line.path.names[0].text


def _packets_named_in(book: Rulebook) -> set[str]:
    in_rules = (part for rule in book.every_rule() for part in rule.all_parts)
    return _packets_among(chain(in_rules, t.walk([list(told.items()) for told in book.facts.values()])))


def _packets_among(parts: Iterable[object]) -> set[str]:
    return {part.id for part in parts if isinstance(part, t.Named) and part.kind == "packet"}


class PacketChoices:
    """What rules can do to packets with `open` and `destroy`, as far as reading them tells."""

    def __init__(self, box: Box) -> None:
        self.opened: set[str] = set()  # The packets that a rule may open.
        self.destroyed: set[str] = set()
        self._exclusive: set[frozenset[str]] = set()
        self._destroys: set[tuple[str | None, str]] = set()  # A packet, and one that it may destroy.
        for author in (None, *box.packets):
            if _words_used(box, author) & {"open", "destroy", *(box.packets.keys() - {author})}:
                with suppress(RiskctlError):  # The packet's own check reports it.
                    way = box.way_to(author) if author else ()
                    self._read(book_with(box, way, way), author)

    def can_all_open(self, names: Collection[str]) -> bool:
        """False if two of these packets are branches of one choice."""
        return not any(
            {(one, other), (other, one)} <= self._destroys or frozenset((one, other)) in self._exclusive
            for one, other in combinations(set(names), 2)
        )

    def _read(self, book: Rulebook, author: str | None) -> None:
        lines = all_lines(book)
        for rule in running(book):
            own = [line for line in lines[rule] if line.site.author == author]
            named = _packets_among(part for line in own for part in line.terms)
            destroyed: set[str] = set()
            for line in (*own, *lines_run_by(book, set_off_by(own))):
                match line.statement:
                    case t.Do(t.Apply("open_packet", (target,))):
                        self.opened |= (
                            {target.id} if isinstance(target, t.Named) else _any_packet(book, named)
                        )
                    case t.Run(called, (target, *_)) if called is book.rules.get("destroy"):
                        destroyed |= {target.id} if isinstance(target, t.Named) else named
                    case _:
                        pass
            self.destroyed |= destroyed
            self._destroys |= {(author, name) for name in destroyed}
            # Two packets that one rule can either open or destroy are a choice.
            self._exclusive |= set(map(frozenset, combinations(destroyed & self.opened, 2)))


@lru_cache(maxsize=8)
def choices_in(box: Box) -> PacketChoices:
    return PacketChoices(box)


def _any_packet(book: Rulebook, named: set[str]) -> set[str]:
    """What a rule may open that works out its packet. `named` are the packets in the rule's own lines."""
    rules = book.every_rule()
    has_deck = any(rule.form == "deck" and rule.type.name == "packet" for rule in rules)
    kinds_listed = (part.kind for rule in rules for part in rule.parts if isinstance(part, t.Every))
    if has_deck or "packet" in kinds_listed:
        return set(book.things["packet"])
    return named or _packets_named_in(book)
