"""Checks a change of a campaign's box before it is made, and gives away nothing that is still sealed."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl.support.errors import InputError, Problem
from ...dsl.support.messages import Message
from ..box.box import Box
from ..box.box_changes import BoxChange, called
from ..box.sealed import SealedPackets


def check_box_change(
    change: BoxChange, before: Box, opened: tuple[str, ...], games: int = 0
) -> list[Problem]:
    """Raises what the change would break, now or when a packet opens. Gives what it only warns of.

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
    if errors := list(_errors(box, still_open)):
        # A sealed packet that was broken before must not stand in the way of fixing another.
        known = {problem.message for problem in _errors(before, opened)}
        known -= {problem.message for problem in box.book(still_open).problems}
        redacted = (
            _redacted(problem, sealed, before, opened) for problem in errors if problem.message not in known
        )
        if errors := list({problem.key: problem for problem in redacted}.values()):
            raise InputError.of(errors)
    return problems


def _errors(box: Box, opened: tuple[str, ...]) -> Iterator[Problem]:
    """Of the rules in force, and of each sealed packet on top of them."""
    for name in ("", *(name for name in box.packets if name not in opened)):
        try:
            yield from box.book(tuple(dict.fromkeys(opened + (box.way_to(name) if name else ())))).problems
        except InputError as failure:
            yield from failure.problems


def _redacted(problem: Problem, sealed: SealedPackets, box: Box, opened: tuple[str, ...]) -> Problem:
    if name := sealed.behind(problem):
        message = Message(
            "breaks_sealed_packet", "This would break {packet}.", packet=called(box, opened, name)
        )
        return Problem(message, None, ("What it holds stays secret. Replace or retire it first.",))
    return problem._replace(notes=())  # A hint may name what a sealed packet declares.
