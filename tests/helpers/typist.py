"""People at a terminal, without the terminal: it types lines and keeps all that they would see."""

import io
from typing import NamedTuple

from rich.console import Console

from riskctl.cli.terminal import loop
from riskctl.cli.terminal.keyboard import Keyboard
from riskctl.cli.terminal.screen import Screen
from riskctl.cli.terminal.terminal import Terminal
from riskctl.dsl.transcript import Typed
from riskctl.engine.campaign import Campaign
from riskctl.engine.table.table import Table
from support import setup_of


class Interrupting(str):
    """A line that is typed while a run of rolls goes on by itself."""


CTRL_C = Interrupting("\x03")


class Typist(Keyboard):
    def __init__(self, screen, lines):
        super().__init__(screen)
        self.lines = list(lines)
        self.prompts = []

    def _next(self, prompt):
        self.prompt = prompt
        if prompt.seconds is not None and not (self.lines and isinstance(self.lines[0], Interrupting)):
            return Typed("")
        with self.screen.console.capture() as capture:
            self.screen.console.print(prompt.label, prompt.below or "")
        self.prompts.append(capture.get().replace("\xa0", " "))
        if not self.lines:
            raise EOFError
        if (line := self.lines.pop(0)) is CTRL_C:
            raise KeyboardInterrupt
        return Typed(str(line))


class Seen(NamedTuple):
    screen: str
    prompts: list[str]  # Each one that waited for a person, with what stood below it.
    typist: Typist


def sit(path, *lines, size=(100, 40), bots=0, **flags):
    console = Console(file=io.StringIO(), width=size[0], height=size[1], color_system=None, markup=False)
    typist = Typist(Screen(is_live=True, console=console), lines)
    with Campaign.open(path, create_if_missing=True) as campaign:
        loop.run(Terminal(Table(campaign, setup_of(bots=bots, opponent="default", **flags)), typist))
    return Seen(console.file.getvalue(), typist.prompts, typist)
