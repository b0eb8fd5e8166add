"""What is written under a map: the players, the groups, and what the signs mean."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ...dsl.support.messages import Sentence
from ...engine.views.board import Board, Group, Side
from .map_data import Style, styles
from .palette import group_colour


class Entry(NamedTuple):
    """Its text stands after an owner's badge, a group's rim or a sign."""

    text: str
    style: Style | None = None
    rim: str = ""
    sign: str = ""


def standing(board: Board, side: Side) -> str:
    parts: list[str] = []
    if side.score is not None:
        parts.append(Sentence("1 point") if side.score == 1 else Sentence("{score} points", score=side.score))
    if not side.is_playing:
        parts.append(Sentence("out"))
    elif (strength := board.strength(side)) is not None:
        parts.append(Sentence("{strength} on {places}", strength=strength, places=board.held(side)))
    if side.markers:
        parts.append(" ".join(each.in_full for each in side.markers))
    return " · ".join(parts)


def side_entries(board: Board) -> list[Entry]:
    owners = styles(board)
    sides = [
        Entry(f"{side.name}\u200e · {standing(board, side)}".removesuffix(" · "), owners[side.id])
        for side in board.sides
    ]
    return sides + [
        Entry(f"{each.meaning} {each.detail}", sign=each.sign) for each in board.markers if each.detail
    ]


def group_entries(board: Board) -> list[Entry]:
    def text(group: Group) -> str:
        worth = "" if group.worth is None else f" ({group.worth})"
        return " ".join([f"{group.name}\u200e{worth}", *(each.in_full for each in board.every_group[group])])

    return [
        Entry(text(group), rim=group_colour(index))
        for index, group in enumerate(board.every_group)
        if group in board.groups
    ]


def sign_entries(boards: Iterable[Board]) -> list[Entry]:
    markers = dict.fromkeys(marker for board in boards for marker in board.legend)
    return [Entry(marker.meaning, sign=marker.sign) for marker in markers]
