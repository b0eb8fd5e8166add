"""Checks a change of a campaign's box before it is made, and gives away nothing that is still sealed."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl.errors import InputError, Problem
from ...dsl.packets import Packet
from ..box.box import Box
from ..box.box_changes import BoxChange, called
from .packet_names import owns


def check_box_change(
    repacked: BoxChange, before: Box, opened: tuple[str, ...], games: int = 0
) -> list[Problem]:
    """Raises what the change would break, now or when a packet opens. Gives what it only warns of.

    Each new packet is also tried in so many random `games`.
    """
    # These are slow to import, and few transcripts change the box.
    from .checks import Check
    from .spoilers import SpoilerFilter

    box = repacked.box
    own = [name for name in repacked.packets if name in box.packets]
    still_open = tuple(name for name in opened if name in box.packets)
    hidden = [name for name in box.packets if name not in (*still_open, *own)]
    examination = Check(box, [box.packets[name] for name in own])
    examination.opened, examination.discretion = still_open, SpoilerFilter(box, hidden)
    problems = [finding.problem for finding in examination.findings(games)] if own else []
    if errors := [problem for problem in problems if not problem.warning]:
        raise InputError.of(errors)
    if errors := list(_errors(box, still_open)):
        # A sealed packet that was broken before must not stand in the way of mending another.
        known = {problem.message for problem in _errors(before, opened)}
        known -= {problem.message for problem in box.book(still_open).problems}
        redacted = (
            _veiled(problem, [box.packets[name] for name in hidden], before, opened)
            for problem in errors
            if problem.message not in known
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


def _veiled(problem: Problem, hidden: list[Packet], box: Box, opened: tuple[str, ...]) -> Problem:
    for packet in hidden:
        if owns(packet, problem.span) or f"`{packet.name}`" in problem.message:
            advice = "What it holds stays secret. Replace or retire it first."
            return Problem(f"This would break {called(box, opened, packet.name)}.", None, (advice,))
    return problem._replace(notes=())  # A hint may name what a sealed packet declares.
