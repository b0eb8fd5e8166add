"""Commands that show what everyone may know."""

from contextlib import nullcontext
from functools import partial

from ...dsl.support.errors import IllegalMove, InputError
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.transcript import Line, Typed
from ...engine.game.game import Game
from ...engine.machine.things import Thing
from ...engine.table import table_view
from ...engine.table.next_move import move_list
from ...engine.table.short_forms import in_full, read_named, spelt
from ...engine.views.board import Board
from ...engine.views.view import View
from ..locale.language import tr
from ..pictures.text_board import BoardList, ScoreLine
from ..rule_pages.guide import plain_text
from ..rule_pages.known_rules import KnownRules
from ..rule_pages.one_rule import help_on
from .command_list import COMMANDS, commands_of
from .screen import indented, worded
from .status import board_map, move_grid, named
from .terminal import Terminal


def places_in(game: Game, line: Line) -> list[Thing]:
    kind = game.book.roles.get("place")
    if not isinstance(kind, str):
        raise IllegalMove("no_board", "These rules have no board.")
    return read_named(game, kind, line.words)


def board(terminal: Terminal, line: Line) -> None:
    screen, seen = terminal.screen, terminal.board()
    if [word.key for word in line.words] == ["list"]:
        screen.show(BoardList(seen))
    elif line.words:
        for place in places_in(terminal.game, line):
            screen.say(_described(seen, place.id), "bold")
            for other in seen.places[place.id].neighbours:
                screen.say(indented(Sentence("borders {place}", place=_described(seen, other))))
        return
    else:
        screen.show(board_map(seen, screen.console))
    if not (screen.is_live and terminal.table.is_playing):  # Otherwise it is below the prompt.
        screen.show(ScoreLine(seen))


def _described(board: Board, id: str) -> str:
    place = board.places[id]
    holder = (
        f"{place.owner.name} {'' if place.strength is None else place.strength}"
        if place.owner
        else tr("empty")
    )
    markers = [f"{marker.meaning} {marker.detail}".strip() for marker in place.markers]
    group = f" ({place.group.name})" if place.group else ""
    return joined([f"{place.name}{group}", with_commas([holder.strip(), *markers])], ": ")


def status(terminal: Terminal, line: Line) -> None:
    game, screen = terminal.game, terminal.screen
    for holder in (*game.players, game.world.root):
        is_player = holder is not game.world.root
        screen.show(named(game, holder) if is_player else worded(Sentence("The game"), "bold"))
        for fact in table_view.facts(game, None, holder):
            value = fact["value"]
            screen.say(indented(fact["name"] if value is True else joined([fact["name"], str(value)], ": ")))
            for detail in fact["details"]:
                screen.say(indented(indented(detail)))


def packets(terminal: Terminal, line: Line) -> None:
    screen, seen = terminal.screen, table_view.packets(terminal.game)
    for packet in seen["open"]:
        template = (
            "Open: `{title}` (repealed). {story}" if packet["is_repealed"] else "Open: `{title}`. {story}"
        )
        story = tr(packet["story"]).replace("\n\n", " ")
        screen.say(Sentence(template, title=tr(packet["title"]), story=story))
    for label in seen["sealed"]:
        screen.say(Sentence("Sealed: {label}", label=label or Sentence("It has no label.")))
    if not terminal.game.box.packets:
        screen.say("There are no packets in the box.")


def help(terminal: Terminal, line: Line) -> None:
    terminal.page(lambda: _help(terminal, line))


def _help(terminal: Terminal, line: Line) -> None:
    table, game, screen = terminal.table, terminal.game, terminal.screen
    topic = line.words[0].key if len(line.words) == 1 else ""
    if topic == "rules":
        screen.explain(plain_text(KnownRules.of(game, table.match.seating)))
    elif (command := commands_of(game).get(topic)) and not table.is_verb(topic):
        screen.say(joined([f"`{command.usage}`", command.meaning], "  "))
    elif line.words:
        screen.explain(help_on(game, line.rest.text, in_brief=screen.is_live))
    else:
        if table.is_playing and game.mover:
            screen.say(Sentence("{player} can now:", player=game.mover.name))
            screen.show(move_grid(move_list(game)))
        screen.say(Sentence("At the table:"))
        screen.show(
            move_grid(
                (each.usage, each.meaning) for each in COMMANDS.values() if not table.is_verb(each.name)
            )
        )
        screen.say("Tab completes. A name can be cut short, and `max` is the highest number allowed.")


def why(terminal: Terminal, line: Line) -> None:
    game = terminal.game
    if not line.words and terminal.last_move:
        line = Typed(f"why {spelt(terminal.last_move)}").line() or line
    if line.words and (line.inner.signer or terminal.table.is_verb(line.inner.verb.key)):
        inner = in_full(game, line.inner)
        line = line._replace(words=(*line.words[: len(line.words) - len(line.inner.words)], *inner.words))
    terminal.call(partial(terminal.table.send, line))


def odds(terminal: Terminal, line: Line) -> None:
    from ...engine.odds.contest import roles_of
    from ...engine.odds.exact import odds as reckon
    from ..reports.odds_chart import chart

    game, screen = terminal.game, terminal.screen
    strength = roles_of(game.book).strength
    places = places_in(game, line)
    if len(places) != 2:
        raise InputError("usage", "Write it as `odds FROM TO`.", at=line.span)
    origin, target = places
    is_private = screen.is_live and not all(
        View(game, terminal.table.only_person).sees(each, strength) for each in places
    )
    viewer = game.mover if is_private else terminal.table.only_person if strength.is_secret else None
    lines = chart(reckon(game, origin, target, viewer, terminal.table.seats.standing_moves(game)))
    with screen.privately() if is_private else nullcontext():
        screen.say(
            Sentence("From {origin} against {target}:", origin=origin.name, target=target.name), "bold"
        )
        for text in lines:
            screen.say(text)
        if is_private and screen.can_wipe:
            terminal.keyboard.pause("Enter hides this.")
