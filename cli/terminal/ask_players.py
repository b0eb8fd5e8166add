"""Asks who plays the next game, and in which colours."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ...dsl.support.errors import InputError, RiskctlError
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.support.text import COMMAS
from ...dsl.transcript import Typed, spell
from ...engine.bots.by_name import LEVELS
from ...engine.game.commands import Seat
from ...engine.table.lobby import BOT, ORDERS, Lobby
from ...engine.table.short_forms import read_named
from ..locale.language import current, tr
from .keyboard import NO, YES, Keyboard, Prompt, yes_or_no
from .screen import worded
from .terminal import Terminal


def names_prompt(terminal: Terminal) -> Prompt:
    lobby = terminal.table.lobby
    last = [
        Sentence("{name} (bot)", name=seat.name) if lobby.is_played_by_a_bot(seat) else seat.name
        for seat in lobby.proposed_seats()
    ]
    tips: list[str] = []
    if last and lobby.order:
        tips.append(
            Sentence("Enter: {players}, {order}.", players=with_commas(last), order=ORDERS[lobby.order])
        )
    elif last:
        tips.append(Sentence("Enter: {players}.", players=with_commas(last)))
    tips.append(Sentence("Type the names in seat order, such as `Alice, Bob, bot`. Each `bot` seats a bot."))
    tips.append(Sentence("A bot is hard to beat. For a weaker one, type `bot:medium` or `bot:easy`."))
    tips.append(Sentence("For a fair order, type or add `random`, `rotate` or `winner last`."))
    known = [*map(spell, lobby.known_people()), *map(tr, (BOT, *ORDERS))]
    label = worded(Sentence("Who plays game {number}? ", number=terminal.game["game_number"] + 1), "bold")
    return Prompt(label, worded(joined(tips), "dim"), lambda text: known)


def take_names(terminal: Terminal, text: str) -> None:
    """Takes the answer to `names_prompt`, and asks for the colours."""
    table, lobby = terminal.table, terminal.table.lobby
    names, order = _split_off_order(terminal, text)
    if not names and not lobby.proposed_seats():  # Bots alone would play on, and open the packets.
        raise InputError("no_names", "Nobody has a seat yet. Type at least one name.")
    if not text.strip() and not (order := lobby.order):
        return None
    seats = (
        lobby.checked(lobby.read_names(Typed(_with_bots_in_english(terminal, names))))
        if names
        else lobby.proposed_seats()
    )
    seats = confirm_people(terminal.keyboard, lobby, seats)
    with table.changing():
        seats = lobby.ordered(seats, order or None)
        if order:
            table.feed.add(
                "notice",
                Sentence("The order of play: {players}.", players=with_commas([each.name for each in seats])),
            )
    terminal.show_news()
    usual, free = lobby.usual_colours(seats), lobby.free_colours(seats)
    if not names or all(
        seat._replace(colour=colour) in table.match.seating.seats for seat, colour in usual.items()
    ):
        with table.changing():
            return lobby.choose(seats)  # Everyone keeps the colour that they had.
    offer = with_commas([joined([seat.name, colour]) for seat, colour in usual.items()])
    tip = Sentence(
        "Enter: {offer}. Or type them in that order, from: {free}.", offer=offer, free=with_commas(free)
    )
    prompt = Prompt(worded("In which colours? ", "bold"), worded(tip, "dim"), lambda text: map(tr, free))
    while True:
        try:
            line = terminal.in_english(terminal.keyboard.read(prompt)).line()
            if line and line.verb.key == "quit":
                raise EOFError
            colours = read_named(terminal.game, "colour", (line.verb, *line.words)) if line else []
            with table.changing():
                return lobby.choose(seats, [colour.id for colour in colours])
        except RiskctlError as failure:
            terminal.screen.report(failure.problems)


def confirm_people(keyboard: Keyboard, lobby: Lobby, seats: Sequence[Seat]) -> list[Seat]:
    """Asks about each name that is nearly that of someone who has played before."""
    near_misses = lobby.near_misses(seats) if keyboard.screen.is_live else {}
    return [_confirmed(keyboard, seat, near_misses[seat]) if seat in near_misses else seat for seat in seats]


def _confirmed(keyboard: Keyboard, seat: Seat, known: str) -> Seat:
    keyboard.screen.say(
        Sentence("Is {name} the {known} who has played before?", name=seat.name, known=known), "bold"
    )
    while (answer := current().meaning(keyboard.read(yes_or_no()).text, ("yes", "no"))) not in (*YES, *NO):
        pass
    return seat._replace(name=known) if answer in YES else seat._replace(is_new=True)


def confirm_named_people(terminal: Terminal) -> None:
    """The same for `--players`, before anyone sits down."""
    table, lobby = terminal.table, terminal.table.lobby
    if terminal.screen.is_live and table.has_game and not table.is_playing and lobby.knows_who_plays:
        with suppress(InputError):  # Seating reports a wrong name.
            seats = lobby.proposed_seats()
            if lobby.near_misses(seats):
                table.lines.header.choose_seats(confirm_people(terminal.keyboard, lobby, seats))


def _with_bots_in_english(terminal: Terminal, names: str) -> str:
    def english(word: re.Match[str]) -> str:
        """`word` is a name, and what follows its colons."""
        name, *details = word[0].split(":")
        if current().meaning(name, [BOT]) != BOT or terminal.game.world.by_name("player", name):
            return word[0]
        return ":".join([BOT, *(current().meaning(each, [*LEVELS]) for each in details)])

    return re.sub(rf"[^\s{COMMAS}]+", english, names)


def _split_off_order(terminal: Terminal, text: str) -> tuple[str, str]:
    """The names, and the one of `ORDERS` that follows them, if any."""
    for order in ORDERS:
        spelt = f"{order.replace('_', '[ _]')}|{re.escape(tr(order))}"
        found = re.search(rf"(?:^|[\s{COMMAS}]+)(?:{spelt})\s*$", text, re.IGNORECASE)
        if found and order not in terminal.game.world.people:
            return text[: found.start()].strip(), order
    return text.strip(), ""
