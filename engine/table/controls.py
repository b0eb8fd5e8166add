"""A player's legal moves as plain data, one argument at a time. A screen makes its controls from this."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from ...dsl.support.errors import IllegalMove, RiskctlError
from ...dsl.support.text import title
from ...dsl.transcript import Typed
from ...dsl.types import FLAG, NUMBER, TEXT, Type
from ..game.commands import written
from ..game.game import Game
from ..game.notation import read_values
from ..game.snapshot import Snapshot, counterpart, recycle
from ..machine.things import Thing, Value, show
from ..odds.exact import odds
from ..views.move_options import OwnOptions
from .private_view import printed_on
from .table import Table

_MOST_NUMBERS_LISTED = 200


def own_options(table: Table, player: Thing) -> list[OwnOptions]:
    return OwnOptions.of(table.game, player, table.question_for(player))


def moves(table: Table, player: Thing) -> list[dict[str, Value]]:
    """Each move that the player can make now, with the field for its first argument."""
    roles, question = table.game.book.roles, table.question_for(player)
    default = question and question.default
    fields = [(each, _field(each, ())) for each in own_options(table, player)]
    return [
        {
            "verb": each.rule.name,
            "label": title(each.rule.name),
            "sentence": each.rule.sentence,
            "is_default": bool(default) and default.verb == each.rule.name,
            "gives_up": each.rule is roles.get("concession"),
            "has_odds": each.rule is roles.get("contest"),
            "field": field,
        }
        for each, field in fields
        if (field and field.get("choices") and field["type"] != "list") or each.is_possible
    ]


def next_field(table: Table, player: Thing, verb: str, words: Sequence[str]) -> dict[str, Value] | None:
    """The field that follows these words of a move, or None if the move is whole."""
    options = next((each for each in own_options(table, player) if each.rule.name == verb), None)
    if options is None or len(words) > len(options.rule.locals):
        raise _not_offered()
    given = [
        _read(table.game, local.type, word) for local, word in zip(options.rule.locals, words, strict=False)
    ]
    return _field(options, given)


def _read(game: Game, type: Type, text: str) -> Value:
    line = Typed(f"value {text}").line()
    words = [word for word in line.words if word.sort != "mark"] if line else []
    values = read_values(game.world, type.item, words)
    if not type.depth and len(values) != 1:
        raise _not_offered()
    return tuple(values) if type.depth else values[0]


def _not_offered() -> IllegalMove:
    return IllegalMove("not_offered", "That choice is not open now.")


def _offered(options: OwnOptions, given: Sequence[Value]) -> Sequence[Value] | None:
    """None stands for any number or any text."""
    type, found = options.rule.locals[len(given)].type, options.after(given)
    if found is None and type.is_thing:
        return options.game.world.every(type.name)
    return (True, False) if found is None and type == FLAG else found


def _field(options: OwnOptions, given: Sequence[Value]) -> dict[str, Value] | None:
    """Its `type` is `place`, `choice`, `list`, `number` or `text`."""
    game, rest = options.game, options.rule.locals[len(given) :]
    if not rest:
        return None
    type = rest[0].type
    # A name such as `a` tells a player nothing.
    name = type.name if len(rest[0].name) == 1 else rest[0].name
    field = {"name": title(name), "is_last": len(rest) == 1}
    if type.depth and (found := options.list_choice(given)):
        items, sizes = found
        return field | {
            "type": "list",
            "choices": [choice(game, each) for each in items],
            "sizes": list(sizes),
        }
    values = _offered(options, given)
    if type == NUMBER:
        return field | {"type": "number", "default": options.default(given), **_numbers(values)}
    if values is None:
        return field | {"type": "text"}
    is_place = type.is_thing and type.name == game.book.roles.get("place")
    return field | {"type": "place" if is_place else "choice", "choices": [choice(game, v) for v in values]}


def _numbers(values: Sequence[int] | None) -> dict[str, Value]:
    """The least and the most. The numbers are listed only if there are gaps between them."""
    if not values:
        return {"least": None, "most": None, "only": None}
    least, most = min(values), max(values)
    is_listed = most - least >= len(values) and len(values) <= _MOST_NUMBERS_LISTED
    return {"least": least, "most": most, "only": sorted(values) if is_listed else None}


def choice(game: Game, value: Value) -> dict[str, Value]:
    """A value to pick: its `word` in a move, and how to show it."""
    if isinstance(value, Thing):
        kind, id = value.kind, value.id
    else:
        kind, id = FLAG.name if isinstance(value, bool) else TEXT.name, written(value)
    facts = printed_on(game, value)
    return {"word": written(value), "kind": kind, "id": id, "label": show(value), "facts": facts}


def prepare_odds(table: Table, player: Thing, origin: str) -> Callable[[], dict[str, float]]:
    """The exact chance to take each target of a place, by its id, as far as the player can know it.

    Large numbers take a while, so the function that this gives works on a copy, in any thread.
    """
    game = table.game
    pairs = [
        (place, target)
        for options in own_options(table, player)
        if options.rule is game.book.roles.get("contest")
        for place in options.after(()) or ()
        if place.id == origin
        for target in options.after([place]) or ()
    ]
    # Another player's standing answer is their own business.
    answers = tuple(move for move in table.seats.standing_moves(game) if move.player is player)
    snapshot = Snapshot(game)

    def chances() -> dict[str, float]:
        copy, found = snapshot.restore(), dict[str, float]()
        for place, target in pairs:
            with suppress(RiskctlError):
                found[target.id] = odds(copy, *counterpart((place, target, player, answers), copy)).win
        recycle(copy)
        return found

    return chances
