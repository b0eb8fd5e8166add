"""What rules can do to packets with `open` and `destroy`, as far as reading them tells."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import combinations

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import RiskctlError
from ..box.box import Box
from .statement_order import StatementRow, all_lines, running, set_off_by
from .subsets import book_with, packets_named_in, words_used


class PacketChoices:
    def __init__(self, box: Box) -> None:
        self.opened: set[str] = set()  # The packets that a rule may open.
        self.destroyed: set[str] = set()
        self._exclusive: set[frozenset[str]] = set()
        self._destroys: set[tuple[str | None, str]] = set()  # A packet, and one that it may destroy.
        for author in (None, *box.packets):
            if words_used(box, author) & {"open", "destroy", *(box.packets.keys() - {author})}:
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
        for rule in running(lines):
            own = [line for line in lines[rule] if line.site.author == author]
            named = {
                part.id
                for line in own
                for part in line.terms
                if isinstance(part, t.Named) and part.kind == "packet"
            }
            reached = [*own, *(line for each in running(lines, set_off_by(own)) for line in lines[each])]
            for target in _opened_by(reached):
                self.opened |= {target.id} if isinstance(target, t.Named) else _any_packet(book, named)
            destroyed: set[str] = set()
            for target in _destroyed_by(reached, book):
                destroyed |= {target.id} if isinstance(target, t.Named) else named
            self.destroyed |= destroyed
            self._destroys |= {(author, name) for name in destroyed}
            # Two packets that one rule can either open or destroy are a choice.
            self._exclusive |= set(map(frozenset, combinations(destroyed & self.opened, 2)))


@lru_cache(maxsize=8)
def choices_in(box: Box) -> PacketChoices:
    return PacketChoices(box)


def _opened_by(lines: list[StatementRow]) -> Iterator[t.Term]:
    for line in lines:
        match line.statement:
            case t.Do(t.Apply("open_packet", (target,))):
                yield target
            case _:
                pass


def _destroyed_by(lines: list[StatementRow], book: Rulebook) -> Iterator[t.Term]:
    destroy = book.rules.get("destroy")
    return (
        call.arguments[0]
        for line in lines
        if isinstance(call := line.statement, t.Run) and call.rule is destroy
    )


def _any_packet(book: Rulebook, named: set[str]) -> set[str]:
    """What a rule may open that works out its packet. `named` are the packets in the rule's own lines."""
    rules = book.every_rule()
    has_deck = any(rule.form == "deck" and rule.type.name == "packet" for rule in rules)
    kinds_listed = (part.kind for rule in rules for part in rule.parts if isinstance(part, t.Every))
    if has_deck or "packet" in kinds_listed:
        return set(book.things["packet"])
    return named or set(packets_named_in(book))
