"""The one search of a graph, whether of places and their borders or of rules and what they use."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def breadth_first(
    starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]
) -> Iterator[tuple[Node, int]]:
    """Each node once, the nearest first, with its number of steps from the nearest start."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for node in queue:
        yield node, steps[node]
        for other in neighbours(node):
            if other not in steps:
                steps[other] = steps[node] + 1
                queue.append(other)


def reachable(starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> dict[Node, int]:
    return dict(breadth_first(starts, neighbours))
