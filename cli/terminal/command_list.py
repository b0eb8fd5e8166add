"""The terminal's own commands. A move of the rules with the same name wins over any of them."""

from typing import NamedTuple

from ...engine.game.game import Game


class Command(NamedTuple):
    usage: str
    meaning: str
    needs_a_game: bool = True  # Whether it begins the next game, if none is in progress.
    only_shows: bool = False  # Whether it shows something to read, which the board must not push away.

    @property
    def name(self) -> str:
        return self.usage.split()[0]


_LIST = (
    Command(
        "board [WHERE | list]",
        "The map, one place and its borders, or a list.",
        needs_a_game=False,
        only_shows=True,
    ),
    Command("status", "What everyone knows about each player.", needs_a_game=False, only_shows=True),
    Command("peek [PLAYER]", "Your secrets, shown until you press Enter.", only_shows=True),
    Command("odds FROM TO", "The exact chance to take a place.", only_shows=True),
    Command("hint", "What a bot would do."),
    Command("auto [PLAYER | all]", "Have your set-up played for you."),
    Command("always ANSWER [for all]", "A standing answer. `always off` ends yours."),
    Command("seat PLAYER bot|human", "Hand a seat to a bot (easy, medium or hard), or take it back."),
    Command("log [COUNT | all]", "The moves by number.", needs_a_game=False, only_shows=True),
    Command("undo [NUMBER]", "Take back a move, or all after that number.", needs_a_game=False),
    Command("correct TARGET NAME=VALUE", "Fix an old mistake. It is recorded."),
    Command("finish", "End the game after this round."),
    Command(
        "why [MOVE | EXPRESSION]",
        "Which rules forbid a move or make a value.",
        needs_a_game=False,
        only_shows=True,
    ),
    Command("print EXPRESSION", "Show a value.", only_shows=True),
    Command("packets", "The open packets, and the sealed ones' labels.", needs_a_game=False, only_shows=True),
    Command(
        "help [WORD | rules]",
        "A move, a rule, a command, or the whole rulebook.",
        needs_a_game=False,
        only_shows=True,
    ),
    Command("quit", "Leave. Every move is already saved.", needs_a_game=False),
)
COMMANDS = {command.name: command for command in _LIST}
_SYNONYMS = {"exit": "quit", "map": "board", "?": "help"}


def commands_of(game: Game) -> dict[str, Command]:
    """The commands by each of their words. The name of a player's secret, such as `hand`, is `peek`."""
    secrets = [each.word for each in game.book.attributes.get("player", {}).values() if each.is_secret]
    synonyms = {word: COMMANDS[name] for word, name in _SYNONYMS.items()}
    return dict.fromkeys(secrets, COMMANDS["peek"]) | COMMANDS | synonyms


def usable_commands(game: Game) -> list[str]:
    """The words that Tab offers here, besides the moves."""
    unusable = {"auto"} if game["under_way"] else {"odds"}
    if game.is_over:
        unusable |= {"auto", "odds", "hint", "always", "finish", "correct"}
    if game.question:
        unusable |= {"finish", "correct"}
    if "contest" not in game.book.roles:
        unusable.add("odds")
    usable = [word for word in COMMANDS if word not in unusable]
    return ["next", *usable] if game.is_over and not game.campaign_is_over else usable
