"""The board with its names in the language in use."""

from dataclasses import replace

from ...engine.views.board import UNSEEN, Board, Group, Marker, Side
from .language import ENGLISH, current, tr


def translated_board(board: Board) -> Board:
    if current().code == ENGLISH:
        return board
    sides: dict[Side | None, Side | None] = {None: None, UNSEEN: UNSEEN}
    for side in board.sides:
        name = tr(side.name)
        tag = _tag(name, {each.tag for each in sides.values() if each}) or side.tag
        sides[side] = side._replace(name=name, tag=tag, markers=_markers(side.markers))
    spots = {
        id: place._replace(
            name=tr(place.name),
            group=place.group and _group(place.group),
            owner=sides[place.owner],
            markers=_markers(place.markers),
        )
        for id, place in board.spots.items()
    }
    groups = {_group(group): _markers(markers) for group, markers in board.every_group.items()}
    return replace(
        board,
        places={id: spots[id] for id in board.places},
        links={id: spots[id] for id in board.links},
        sides=tuple(filter(None, map(sides.get, board.sides))),
        markers=_markers(board.markers),
        every_group=groups,
    )


def _tag(name: str, taken: set[str]) -> str:
    """A letter of the name, so that it is in the name's own script."""
    return next((letter for letter in name.upper() if letter.isalpha() and letter not in taken), "")


def _group(group: Group) -> Group:
    return group._replace(name=tr(group.name))


def _markers(markers: tuple[Marker, ...]) -> tuple[Marker, ...]:
    return tuple(each._replace(meaning=tr(each.meaning), detail=tr(each.detail)) for each in markers)
