"""Draws the table's feed: dice, points, turns, packets and the end of the game."""

from collections.abc import Mapping

from rich import box
from rich.console import Group
from rich.panel import Panel
from rich.rule import Rule as Ruler
from rich.table import Table as Grid
from rich.text import Text

from ...dsl.support.messages import Sentence, joined
from ...engine.game.game import Game
from ...engine.machine.things import Value
from ...engine.table.feed import FeedItem, after_the_dice
from ..locale.language import current, tr
from .dice import paired
from .keyboard import Keyboard
from .screen import Screen, indented, worded
from .status import move_grid, named

_WIDEST_CARD = 100
_GOLD = "#c99700"


def show_item(game: Game, keyboard: Keyboard, item: FeedItem) -> None:
    screen, text, data = keyboard.screen, item.text, item.data
    match item.kind:
        case "sentence" | "notice" | "summary":
            screen.say(text)
        case "aside":
            screen.say(text, "dim")
        case "default":
            if screen.is_live:
                screen.say(text, "dim")
        case "move":
            if data["has_arguments"] or not screen.is_live:
                screen.say(text, "dim")
        case "dice":
            in_colour = screen.console.color_system is not None and not screen.console.no_color
            dice = data["red"], data["blue"]
            screen.show(paired(*dice, in_colour) + worded(after_the_dice(tr(text), dice)))
        case "score":
            screen.say(joined(["◆", text]) if screen.is_live else text, f"bold {_GOLD}")
        case "setup":
            _heading(
                screen, worded(Sentence("Set-up: {phase}", phase=data["phase"].replace("_", " ")), "bold")
            )
        case "turn":
            _heading(
                screen,
                Text.assemble(
                    tr(Sentence("Round {round}: ", round=data["round"])), _name(game, data["player"])
                ),
            )
        case "choices":
            screen.show(_name(game, data["player"]) + worded(" may now:"))
            screen.show(move_grid(data["moves"]))
        case "packet":
            details = Sentence("`help {packet}` has every detail.", packet=data["name"])
            show_packet(keyboard, data, details)
        case "standings":
            screen.show()
            screen.say(text, "bold")
            if data["players"]:
                screen.show(_standings(game, data))
            screen.show()
        case "game_over" if data["was_the_last"]:
            screen.say(
                Sentence("The campaign is over and saved. `riskctl campaign show` tells its story."), "bold"
            )
        case "game_over":
            number = data["number"]
            template = "Game {number} is over and saved. Play game {next}? Type `next game`, or `quit`."
            screen.say(Sentence(template, number=number, next=number + 1))
        case "output":
            screen.explain(data["lines"])
        case "problems":
            screen.report(data["problems"], data["origin"])


def _name(game: Game, id: str) -> Text:
    player = game.world.by_id("player", id)
    return named(game, player) if player else Text(id)


def _heading(screen: Screen, title: Text) -> None:
    ruler = Ruler(Text.assemble(("── ", "dim"), title), align="left", style="dim")
    screen.show(ruler if screen.is_live else title)


def show_packet(keyboard: Keyboard, packet: Mapping[str, Value], details: str) -> None:
    """`details` says where to read more."""
    screen, is_house_rule = keyboard.screen, packet["is_house_rule"]
    template = "House rule: {title}" if is_house_rule else "A packet opens: {title}"
    heading = worded(Sentence(template, title=packet["title"]), "bold")
    parts = [
        worded(line, style)
        for key, style in (("label", "dim"), ("story", "italic"))
        for line in tr(packet[key]).splitlines()
    ]
    if screen.is_live:
        frame, padding = (box.ROUNDED, (0, 2)) if is_house_rule else (box.DOUBLE, (1, 3))
        width = min(screen.console.width, _WIDEST_CARD)
        screen.show(
            Panel(Group(*parts), frame, title=heading, width=width, padding=padding, border_style=_GOLD)
        )
    else:
        for text in (heading, *parts):
            screen.show(text)
    if is_house_rule:
        for text in packet["effects"]:
            screen.say(text)
        return
    screen.say("What changed:", "bold")
    for text in (*packet["effects"], *packet["changes"]):
        screen.say(f"  {tr(text)}".rstrip())
    screen.say(indented(details), "dim")
    keyboard.pause("Read it out, and press Enter to play on.")


def _standings(game: Game, standings: Mapping[str, Value]) -> Grid:
    grid = Grid("", tr("Standings"), box=None, header_style="dim")
    for word in standings["columns"]:
        grid.add_column(worded(word), justify="right")
    for index, id in enumerate(standings["players"]):
        figures = (tr(str(column[index])) for column in standings["columns"].values())
        grid.add_row(current().digits(f"{index + 1}."), _name(game, id), *figures)
    return grid
