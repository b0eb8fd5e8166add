"""The shipped bots, by the names that people give on the command line."""

from __future__ import annotations

from .bots import DefaultBot, RandomBot
from .search import SearchBot

BOTS: dict[str, type[RandomBot]] = {"random": RandomBot, "default": DefaultBot, "search": SearchBot}
