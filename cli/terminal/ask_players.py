"""Asks who plays the next game, and in which colours."""

from __future__ import annotations

import re

from rich.text import Text

from ...dsl.errors import RiskctlError
from ...dsl.messages import Sentence
from ...dsl.text import COMMAS
from ...dsl.transcript import spell
from ...engine.table.lobby import BOT
from ...engine.table.seat_order import ORDERS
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
    tips: list[str] = []
    if last and lobby.order:
        tips.append(
            Sentence("Enter: {players}, {order}.", players=", ".join(last), order=ORDERS[lobby.order])
        )
    elif last:
        tips.append(Sentence("Enter: {players}.", players=", ".join(last)))
    tips.append(Sentence("Type the names in seat order, such as `Alice, Bob, bot`. Each `bot` seats a bot."))
    tips.append(Sentence("For a fair order, type or add `random`, `rotate` or `winner last`."))
    known = [*map(spell, lobby.known_people()), BOT, *ORDERS]
    label = Text(f"Who plays game {terminal.game['game_number'] + 1}? ", "bold")
    return Prompt(label, worded(" ".join(tips), "dim"), lambda text: known)


def take_names(terminal: Terminal, text: str) -> None:
    """Takes the answer to `names_prompt`, and asks for the colours."""
    table, lobby = terminal.table, terminal.table.lobby
    names, order = _split_off_order(terminal, text)
    if not text.strip() and not (order := lobby.order):
        return None
    with table.changing():
        seats = lobby.ordered(lobby.read_names(names) if names else lobby.proposed_seats(), order)
        if order:
            table.feed.add(
                "notice",
                Sentence("The order of play: {players}.", players=", ".join(each.name for each in seats)),
            )
    terminal.show_news()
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


def _split_off_order(terminal: Terminal, text: str) -> tuple[str, str]:
    """The names, and the one of `ORDERS` that follows them, if any."""
    for order in ORDERS:
        found = re.search(rf"(?:^|[\s{COMMAS}]+){order.replace('_', '[ _]')}\s*$", text, re.IGNORECASE)
        if found and order not in terminal.game.world.people:
            return text[: found.start()].strip(), order
    return text.strip(), ""
