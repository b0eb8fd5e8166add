"""The table as one viewer sees it, as plain data that JSON can hold."""

from __future__ import annotations

from collections.abc import Sequence

from ..game.game import Game
from ..machine.things import Thing, Value, plain_data
from ..views.move_options import MoveOptions
from ..views.view import View
from .next_move import default_line, possible_moves, usage
from .private_view import secrets_known_to
from .table import Table


def view(table: Table, viewer: Thing | None) -> dict[str, Value]:
    """For a player, or with None, for the whole table."""
    with table.lock:
        game = table.game
        mover = game.mover if table.is_playing and not game.is_over else None
        question = game.question
        return {
            "revision": table.revision,
            "you": viewer and viewer.id,
            "mover": mover and mover.id,
            "over": game.is_over,
            "bots": sorted(table.seats.bots),
            "state": View(game, viewer).state(),
            "question": question and {"prompt": question.words(viewer), "default": default_line(game)},
            "moves": [_move(each) for each in possible_moves(game, viewer is mover)] if mover else [],
            "secrets": [each._asdict() for each in secrets_known_to(game, viewer)] if viewer else [],
            "packets": packets(game),
        }


def next_arguments(table: Table, viewer: Thing | None, verb: str, given: Sequence[Value]) -> list[Value]:
    """What may follow the `given` arguments of a move, as far as the viewer can tell."""
    with table.lock:
        game = table.game
        options = MoveOptions.open(game, with_secrets=viewer is not None and viewer is game.mover)
        found = next((each.after(given) for each in options if each.rule.name == verb), None)
        return [plain_data(value) for value in found or ()]


def packets(game: Game) -> dict[str, list[Value]]:
    """The open packets in the order opened, and the labels of the sealed ones that are in sight."""
    box, amended = game.box, game.book.amended
    return {
        "open": [
            {
                "name": name,
                "title": box.packets[name].title,
                "story": box.packets[name].text,
                "is_repealed": name in amended.repealed_packets,
            }
            for name in game.opened
        ],
        "sealed": [
            each.label for each in View(game, None).sealed.packets.values() if amended.is_sealed(each)
        ],
    }


def _move(options: MoveOptions) -> dict[str, Value]:
    rule = options.rule
    parameters = [
        {"name": local.name, "type": str(local.type), "optional": default is not None}
        for local, default in rule.parameters
    ]
    return {"verb": rule.name, "usage": usage(options), "sentence": rule.sentence, "parameters": parameters}
