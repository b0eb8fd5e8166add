"""Checks a change of a campaign's box before it is made, and gives away nothing that is still sealed."""

from ...dsl.support.errors import InputError, Problem
from ..box.box_changes import BoxChange
from ..box.sealed import SealedPackets


def check_box_change(change: BoxChange, opened: tuple[str, ...], games: int = 0) -> list[Problem]:
    """Raises what is wrong with the packets that a change brings. Gives what it only warns of.

    Each new packet is also tried in N random `games`.
    """
    # This is slow to import, and few transcripts change the box.
    from .checks import Check

    box = change.box
    own = [name for name in change.packets if name in box.packets]
    still_open = tuple(name for name in opened if name in box.packets)
    sealed = SealedPackets(box, (*still_open, *own))
    check = Check(box, [box.packets[name] for name in own])
    check.opened, check.sealed = still_open, sealed
    problems = [finding.problem for finding in check.findings(games)] if own else []
    if errors := [problem for problem in problems if not problem.warning]:
        raise InputError.of(errors)
    return problems
