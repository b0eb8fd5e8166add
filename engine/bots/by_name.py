"""The shipped bots, by the names that people give on the command line and at the table."""

from .bots import DefaultBot, RandomBot
from .search import HastySearchBot, SearchBot

LEVELS: dict[str, type[RandomBot]] = {"easy": DefaultBot, "medium": HastySearchBot, "hard": SearchBot}
BOTS = {"random": RandomBot, "default": DefaultBot, "search": SearchBot, **LEVELS}
