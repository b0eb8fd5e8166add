"""Asks who plays the next game, and in which colours."""

from __future__ import annotations

from rich.text import Text

from ...dsl.errors import RiskctlError
from ...dsl.transcript import spell
from ...engine.table.lobby import BOT
from ...engine.table.short_forms import read_named
from .keyboard import Prompt
from .screen import worded
from .terminal import Terminal


def names_prompt(terminal: Terminal) -> Prompt:
    lobby = terminal.table.lobby
    last = [
        f"{seat.name} (bot)" if lobby.is_played_by_a_bot(seat) else seat.name
        for seat in lobby.proposed_seats()
    ]
    tips = [f"Enter: {', '.join(last)}."] if last else []
    tips.append("Type the names in seat order, such as `Alice, Bob, bot`. Each `bot` seats a bot.")
    known = [*map(spell, lobby.known_people()), BOT]
    label = Text(f"Who plays game {terminal.game['game_number'] + 1}? ", "bold")
    return Prompt(label, worded(" ".join(tips), "dim"), lambda text: known)


def take_names(terminal: Terminal, text: str) -> None:
    """Takes the answer to `names_prompt`, and asks for the colours."""
    table, lobby = terminal.table, terminal.table.lobby
    with table.changing():
        seats = lobby.read_names(text)
    usual, free = lobby.usual_colours(seats), lobby.free_colours(seats)
    offer = ", ".join(f"{seat.name} {colour}" for seat, colour in usual.items())
    below = worded(f"Enter: {offer}. Or type them in that order, from: {', '.join(free)}.", "dim")
    prompt = Prompt(Text("In which colours? ", "bold"), below, lambda text: free)
    while True:
        try:
            line = terminal.keyboard.read(prompt).line() if usual else None
            colours = read_named(terminal.game, "colour", (line.verb, *line.words)) if line else []
            with table.changing():
                return lobby.choose(seats, [colour.id for colour in colours])
        except RiskctlError as failure:
            if not usual:
                raise
            terminal.screen.report(failure.problems)
