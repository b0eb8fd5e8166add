"""Makes sure that what comes into a campaign cannot jam it later, and gives away nothing that is sealed."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from ...dsl.support.errors import InputError, Problem
from ...dsl.support.messages import Message, Sentence
from .box import Box
from .box_changes import called
from .frozen_sources import shipped_name
from .loading import EXAMPLES, own_packets
from .sealed import SealedPackets
from .wrapping import hiding_errors

Order = tuple[str, ...]  # Of packets, as they open.


def verify_house_rules(box: Box) -> None:
    """For a new campaign's box."""
    own = {packet.name for packet in own_packets(box.rules)}
    if added := [name for name in box.packets if name not in own]:
        with hiding_errors(box.packets[name].bundle for name in added):
            verify_change(_without(box, added), box, (), added)


def verify_change(before: Box, box: Box, opened: Order, changed: Collection[str]) -> None:
    """Raises what a change would break, now or when a packet opens. `changed` are brought or taken away."""
    brought = [name for name in changed if name in box.packets]
    still_open = tuple(name for name in opened if name in box.packets)
    sealed = SealedPackets(box, (*still_open, *brought))
    for order in dict.fromkeys(_orders(box, still_open, brought)):
        problems = _problems(box, order)
        if problems and order != still_open:
            # A sealed packet that was broken before must not stand in the way of fixing another.
            known = {each.message for each in _problems(before, order)}
            problems = [each for each in problems if each.message not in known]
        if problems:
            raise InputError.of([_told(problems[0], box, order, sealed, brought, before, opened)])


def _orders(box: Box, opened: Order, brought: Sequence[str]) -> Iterator[Order]:
    """Each sealed packet on top of the rules in force, and all of them before and after each new one."""

    def then(start: Order, *names: str) -> Order:
        return tuple(dict.fromkeys(chain(start, *map(box.way_to, names))))

    at_once = [name for name, each in box.packets.items() if each.opens_at_once and not each.needs]
    start = then(opened, *at_once)
    others = [name for name in box.packets if name not in (*start, *brought)]
    yield opened
    yield from (then(start, name) for name in box.packets)
    for name in brought:
        yield then(start, name, *others)
        yield then(start, *others, name)


def _problems(box: Box, order: Order) -> list[Problem]:
    try:
        return box.book(tuple(name for name in order if name in box.packets)).problems
    except InputError as failure:
        return failure.problems


def _told(
    problem: Problem,
    box: Box,
    order: Order,
    sealed: SealedPackets,
    brought: Sequence[str],
    before: Box,
    opened: Order,
) -> Problem:
    broken = sealed.behind(problem) or next((name for name in reversed(order) if name in sealed), None)
    if broken is None:
        return problem._replace(notes=())  # A hint may name what a sealed packet declares.
    packet = called(box if broken not in before.packets else before, opened, broken)
    if not brought:
        message = Message("breaks_sealed_packet", "This would break {packet}.", packet=packet)
        return Problem(message, None, (Sentence("What it holds stays secret."),))
    rule = to_blame(box, order, brought) or brought[0]
    template = "`{rule}` does not fit this box: it would break {packet}."
    advice = Sentence("Leave it out. If it declares a name, another name may do.")
    return Problem(Message("breaks_sealed_packet", template, rule=rule, packet=packet), None, (advice,))


def to_blame(box: Box, order: Order, suspects: Sequence[str]) -> str | None:
    """The first suspect without which these rules have fewer problems."""
    found = len(_problems(box, order))
    return next((name for name in suspects if len(_problems(_without(box, [name]), order)) < found), None)


def _without(box: Box, names: Collection[str]) -> Box:
    """What needs them goes too."""
    return box.holding([each for name, each in box.packets.items() if not {*names} & {*box.way_to(name)}])


def house_rules(box: Box) -> list[str]:
    """The packets of a campaign's box that did not come with a shipped rule set."""
    examples = {None, *(path.stem for path in EXAMPLES.iterdir())}
    return [name for name, packet in box.packets.items() if shipped_name(packet.bundle) in examples]
