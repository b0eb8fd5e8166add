"""Draws docs/table.svg from a real sitting: `python tests/scripts/table_picture.py docs/table.svg`."""

import io
import re
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme

from riskctl.cli.terminal import loop
from riskctl.cli.terminal.keyboard import Keyboard
from riskctl.cli.terminal.screen import Screen
from riskctl.cli.terminal.terminal import Terminal
from riskctl.dsl.transcript import Typed
from riskctl.engine.bots.bots import DefaultBot
from riskctl.engine.campaign import Campaign
from riskctl.engine.table.lobby import Setup
from riskctl.engine.table.table import Table

FLAGS = {"players": "Alice Bob Carol Dara", "packets": ["none"], "seed": "4"}
OPENING = ["auto all", "autoplay 4"]
THEME = TerminalTheme((24, 26, 32), (220, 222, 228), [(0, 0, 0), (224, 96, 88), *[(220, 222, 228)] * 6])


class Script(Keyboard):
    """Types its lines, and keeps the prompt at which they run out."""

    def _next(self, prompt):
        self.prompt = prompt
        for text in self.lines:
            return Typed(text)
        raise EOFError


def a_turn(terminal):
    """Bots play a round. Then a battle for a star is staged, so that the picture has dice and a point."""
    yield from OPENING
    game, console = terminal.game, terminal.screen.console
    bot = DefaultBot()
    while game.phase == "reinforce":
        game.play(bot.choose(game))
    attacks = [move.arguments[:2] for move in game.legal_moves("attack")]
    origin, target = max(
        attacks, key=lambda pair: [game.world.get(pair[1], "star"), game.world.get(pair[0], "armies")]
    )
    yield f"correct {origin.id} armies=9"
    yield f"correct {target.id} armies=3 star=true"
    yield f"{game.world.get(target, 'owner').id}: always defend"
    yield "dice 6 5 2  4 4  6 3 1  6  5 4 4  2"
    console.export_text()  # The picture starts here.
    yield f"blitz {origin.id} {target.id}"
    yield "occupy 5"


def picture():
    console = Console(
        file=io.StringIO(),
        record=True,
        width=132,
        height=54,
        force_terminal=True,
        color_system="truecolor",
        no_color=False,
    )
    keyboard = Script(Screen(is_live=True, console=console))
    with (
        tempfile.TemporaryDirectory() as folder,
        Campaign.open(Path(folder, "ours.toml"), create_if_missing=True) as campaign,
    ):
        terminal = Terminal(Table(campaign, Setup(**FLAGS)), keyboard)
        keyboard.lines = a_turn(terminal)
        loop.run(terminal)
    console.print(keyboard.prompt.label + "▏")
    console.print(keyboard.prompt.below)
    svg = console.export_svg(title="riskctl play", theme=THEME, unique_id="table")
    svg = re.sub(r"\s*(@font-face\s*\{.*?\}|<!--.*?-->)", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code, monospace", "'DejaVu Sans Mono', Menlo, Consolas, monospace")


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(picture(), encoding="utf-8")
