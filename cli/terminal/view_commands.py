"""Commands that show what everyone may know."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING

from rich.text import Text

from ...dsl.errors import IllegalMove, InputError
from ...dsl.messages import Message
from ...dsl.text import printable
from ...dsl.transcript import Line
from ...engine.explain.why import why as explanation
from ...engine.game.formulas import evaluate
from ...engine.game.game import Game
from ...engine.game.record import written
from ...engine.machine.things import Thing
from ...engine.table.short_forms import in_full, read_named
from ...engine.views.board import Board
from ...engine.views.redaction import public_formula
from ...engine.views.view import View
from ..pictures.text_board import BoardList, ScoreLine
from .status import board_map

if TYPE_CHECKING:
    from .loop import Table


def places_in(game: Game, line: Line) -> list[Thing]:
    kind = game.book.roles.get("place")
    if not isinstance(kind, str):
        raise IllegalMove(Message("no_board", "These rules have no board."))
    return read_named(game, kind, line.words)


def board(table: Table, line: Line) -> None:
    screen, seen = table.screen, table.board()
    if [word.key for word in line.words] == ["list"]:
        screen.show(BoardList(seen))
    elif line.words:
        for place in places_in(table.game, line):
            screen.say(_described(seen, place.id), "bold")
            for other in seen.places[place.id].neighbours:
                screen.say(f"  borders {_described(seen, other)}")
        return
    else:
        screen.show(board_map(seen, screen.console))
    if not (screen.is_live and table.is_playing):  # Otherwise it is below the prompt.
        screen.show(ScoreLine(seen))


def _described(board: Board, id: str) -> str:
    place = board.places[id]
    holder = (
        f"{place.owner.name} {'' if place.strength is None else place.strength}" if place.owner else "empty"
    )
    markers = [f"{marker.meaning} {marker.detail}".strip() for marker in place.markers]
    group = f" ({place.group.name})" if place.group else ""
    return f"{place.name}{group}: {', '.join([holder.strip(), *markers])}"


def packets(table: Table, line: Line) -> None:
    game, screen = table.game, table.screen
    box, amended = game.box, game.book.amended
    for name in game.opened:
        repealed = " (repealed)" * (name in amended.repealed_packets)
        screen.say(f"Open: `{box.packets[name].title}`{repealed}. {box.packets[name].text}")
    for name in View(game, None).sealed.packets:
        if amended.is_sealed(box.packets[name]):
            screen.say(f"Sealed: {box.packets[name].label or 'It has no label.'}")
    if not box.packets:
        screen.say("There are no packets in the box.")


def why(table: Table, line: Line) -> None:
    game = table.game
    if line.words and (line.inner.signer or table.is_verb(line.inner.verb.key)):
        inner = in_full(game, line.inner)
        line = line._replace(words=(*line.words[: len(line.words) - len(line.inner.words)], *inner.words))
    lines = explanation(game, line)
    if not (line.inner.signer or table.is_verb(line.inner.verb.key)):
        public_formula(game, line)
    table.screen.explain(lines)


def value(table: Table, line: Line) -> None:
    game = table.game
    result = evaluate(game, public_formula(game, line), redacted=True)
    shown = "?" if game.runtime.hit_a_secret else written(result)
    table.screen.show(Text(printable(f"{line.rest.text} = {shown}")))


def odds(table: Table, line: Line) -> None:
    from ...engine.odds.contest import roles_of
    from ...engine.odds.exact import odds as reckon
    from ..reports.odds_chart import chart

    game, screen = table.game, table.screen
    strength = roles_of(game.book).strength
    places = places_in(game, line)
    if len(places) != 2:
        raise InputError(Message("usage", "Write it as `odds FROM TO`."), line.span)
    origin, target = places
    is_private = screen.is_live and not all(
        View(game, table.onlooker).sees(each, strength) for each in places
    )
    viewer = game.mover if is_private else table.onlooker if strength.is_secret else None
    lines = chart(reckon(game, origin, target, viewer, table.seats.standing_moves(game)))
    with screen.privately() if is_private else nullcontext():
        screen.say(f"From {origin.name} against {target.name}:", "bold")
        for text in lines:
            screen.say(text)
        if is_private:
            table.keyboard.pause("Enter hides this.")
