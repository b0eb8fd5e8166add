"""The feed as one viewer reads it."""

from __future__ import annotations

from collections import deque

from ..machine.things import Thing
from .feed import FeedItem
from .table import Table


class ViewerFeed:
    """It has its own numbers, since a gap in the table's numbers would betray a private message."""

    def __init__(self, is_host: bool) -> None:
        self._is_host = is_host
        self._items: deque[FeedItem] = deque()
        self._read_up_to = 0
        self._count = 0

    def items(self, table: Table, viewer: Thing | None) -> deque[FeedItem]:
        """Those of this game and the one before."""
        for item in table.events(viewer, self._read_up_to, self._is_host):
            self._count += 1
            self._items.append(item._replace(number=self._count))
        self._read_up_to = table.feed.last_number
        while self._items and self._items[0].game < self._items[-1].game - 1:
            self._items.popleft()
        return self._items
