"""The colours of sides and groups, the same in every picture."""

from collections.abc import Sequence
from colorsys import hls_to_rgb
from itertools import chain, cycle

from ...engine.views.board import UNSEEN, Side

# Each can be read on a dark terminal and on a light one.
NAMED = {
    "red": "#d9453d",
    "blue": "#3a7fd5",
    "green": "#36a052",
    "yellow": "#e0b020",
    "purple": "#9a62d0",
    "orange": "#ea7f26",
    "teal": "#1fa3a3",
    "pink": "#e06aa8",
    "brown": "#99683f",
    "lime": "#8fba2a",
    "cyan": "#38b9dc",
    "magenta": "#c840c0",
    "grey": "#858b93",
    "gray": "#858b93",
    "black": "#555a63",
    "white": "#cfcfcf",
}
LAND = "#f6efdc"
_SPARE = ("black", "teal", "pink", "brown", "lime", "cyan", "magenta", "grey")


def colours_of(sides: Sequence[Side]) -> dict[str, str]:
    """By the side's id. One with no colour, an unknown one or another's gets a spare."""
    colours: dict[str, str] = {}
    wanted = {NAMED.get(side.colour or "") for side in sides}
    spare = chain((NAMED[name] for name in _SPARE if NAMED[name] not in wanted), cycle(NAMED.values()))
    for side in sides:
        own = NAMED.get(side.colour or "")
        colours[side.id] = own if own and own not in colours.values() else next(spare)
    return colours | {UNSEEN.id: NAMED["grey"]}


def group_colour(index: int) -> str:
    """Hues a golden angle apart, so that groups listed together never look alike."""
    return _written(hls_to_rgb((0.11 + index * 0.381966) % 1, 0.35 + index // 8 % 2 * 0.1, 0.62))


def mix(start: str, end: str, share: float) -> str:
    return _written([a + (b - a) * share for a, b in zip(_read(start), _read(end), strict=True)])


def ink_on(colour: str) -> str:
    red, green, blue = _read(colour)
    return "#1b1b1b" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.6 else "#ffffff"


def _read(colour: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(colour[1:])]


def _written(parts: Sequence[float]) -> str:
    return "#" + bytes(round(part * 255) for part in parts).hex()
