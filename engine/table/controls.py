"""A player's legal moves as plain data, one argument at a time. A screen makes its controls from this."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, TypedDict

from ...dsl import terms as t
from ...dsl.functions import CHANCE, ENDINGS
from ...dsl.support.errors import IllegalMove, RiskctlError
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.support.text import title
from ...dsl.transcript import Line, Typed
from ...dsl.types import FLAG, NUMBER, TEXT, Type
from ..compiler.analysis import runs
from ..game.commands import written
from ..game.game import Game
from ..game.notation import read_move, read_values
from ..game.snapshot import Snapshot, counterpart, recycle
from ..machine.things import Thing, Value, show, shown
from ..odds.exact import odds
from ..views.board import kinds_on_the_map
from ..views.changes import in_words, preview
from ..views.move_options import MoveOptions, OwnOptions
from .private_view import printed_on
from .table import Table

_MOST_NUMBERS_LISTED = 200
_MOST_LISTS = 500


class Choice(TypedDict):
    """A value to pick: its `word` in a move, and how to show it."""

    word: str
    kind: str
    id: str
    label: str
    facts: list[str]


class Field(TypedDict):
    """One argument of a move."""

    type: Literal["place", "choice", "list", "number", "text"]
    name: str
    is_last: bool
    choices: list[Choice]
    sizes: list[int]  # How many choices a list may hold.
    is_ordered: bool
    lists: list[list[str]] | None  # If the order matters and they are few: all the lists that are allowed.
    least: int | None
    most: int | None
    only: list[int] | None  # The numbers are listed only if there are gaps between them.
    default: int | None


class Move(TypedDict):
    verb: str
    label: str
    sentence: str
    is_default: bool
    gives_up: bool
    has_odds: bool
    only_adds: bool  # It just puts pieces on the board, so a tap there may make it.
    is_private: bool  # Whether it is offered, or with what, may tell a secret.
    field: Field | None


def own_options(table: Table, player: Thing) -> list[OwnOptions]:
    return OwnOptions.of(table.game, player, table.question_for(player))


def moves(table: Table, player: Thing) -> list[Move]:
    """Each move that the player can make now, with the field for its first argument."""
    roles, question = table.game.book.roles, table.question_for(player)
    default = question and question.default
    fields = [(each, _field(each, ())) for each in own_options(table, player)]
    has_rivals = sum(each.rule is not roles.get("concession") for each, _ in fields) > 1
    return [
        {
            "verb": each.rule.name,
            "label": title(each.rule.name),
            "sentence": each.rule.sentence,
            "is_default": bool(default) and default.verb == each.rule.name,
            "gives_up": each.rule is roles.get("concession"),
            "has_odds": each.rule is roles.get("contest"),
            "only_adds": _only_adds(table.game, each.rule, has_rivals),
            "is_private": _is_private(each.rule),
            "field": field,
        }
        for each, field in fields
        if (field and field["choices"] and field["type"] != "list") or each.is_possible
    ]


def private_moves(table: Table, player: Thing) -> list[str]:
    """The labels of those that an onlooker cannot rule out. They are the same whatever the secrets are."""
    return [
        title(each.rule.name)
        for each in own_options(table, player)
        if _is_private(each.rule) and (table.game.question or MoveOptions(table.game, each.rule).is_possible)
    ]


@t.kept_on_rule
def _is_private(rule: t.Rule) -> bool:
    """Whether its guards read a secret. How many items a hidden list holds is none."""
    guards = [(clause.when, clause.value) for clause in rule.clauses_of("require")]
    parts = [*t.walk([rule.start, rule.steps] if rule.form == "value" else [guards, rule.parameters])]
    counted = {
        id(part.arguments[0]) for part in parts if isinstance(part, t.Apply) and part.function == "count"
    }
    reads = (part for part in parts if isinstance(part, t.Read) and id(part) not in counted)
    called = {part.rule for part in parts if isinstance(part, t.Compute | t.Can)}
    return any(read.attribute.is_secret for read in reads) or any(map(_is_private, called))


def _only_adds(game: Game, rule: t.Rule, has_rivals: bool) -> bool:
    """It takes nothing from the board, a list or the score, marks nothing for good, and ends no choice."""
    owner, strength, score = (game.book.roles.get(role) for role in ("owner", "strength", "score"))
    parts = [part for each in {rule, *runs(rule)} for part in each.parts]
    sometimes = {id(inner) for part in parts if isinstance(part, t.If) for inner in t.walk(part)}
    adds = False
    for part in parts:
        match part:
            case t.Write(_, attribute) if attribute.lifetime == "campaign":
                return False
            case t.Write(_, attribute, value) if attribute is owner and value is rule.actor:
                adds = True
            case t.Write(_, attribute, t.Apply("+" | "append" | "join")):
                adds |= attribute is strength
            case t.Write(_, attribute) if attribute in (owner, strength, score) or attribute.type.depth:
                return False
            case t.Apply(function) if function in CHANCE:
                return False
            case t.Apply(function) if function in ENDINGS and has_rivals and id(part) not in sometimes:
                return False
            case _:
                pass
    return adds


def next_field(table: Table, player: Thing, verb: str, words: Sequence[str]) -> Field | None:
    """The field that follows these words of a move, or None if the move is whole."""
    options = next((each for each in own_options(table, player) if each.rule.name == verb), None)
    if options is None or len(words) > len(options.rule.locals):
        raise _not_offered()
    given = [
        _read(table.game, local.type, word) for local, word in zip(options.rule.locals, words, strict=False)
    ]
    if refusal := options.early_refusal(given):
        raise refusal
    field = _field(options, given)
    if field and field["type"] in ("place", "choice") and not field["choices"]:
        raise _not_offered()
    return field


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


def _field(options: OwnOptions, given: Sequence[Value]) -> Field | None:
    game, rest = options.game, options.rule.locals[len(given) :]
    if not rest:
        return None
    type = rest[0].type
    items, sizes = (options.list_choice(given) if type.depth else None) or (None, ())
    values = _offered(options, given) if items is None else items
    if type == NUMBER or values is None:
        sort = "number" if type == NUMBER else "text"
    else:
        is_place = type.is_thing and type.name in kinds_on_the_map(game.book)
        sort = "list" if items is not None else "place" if is_place else "choice"
    numbers: list[int] = sorted(values or ()) if type == NUMBER else []
    has_gaps = 0 < len(numbers) <= _MOST_NUMBERS_LISTED and numbers[-1] - numbers[0] >= len(numbers)
    return {
        "type": sort,
        "name": title(type.name if len(rest[0].name) == 1 else rest[0].name),  # `a` tells a player nothing.
        "is_last": len(rest) == 1,
        "choices": [] if type == NUMBER else [choice(game, each) for each in values or ()],
        "sizes": list(sizes),
        "is_ordered": rest[0].is_ordered,
        "lists": _lists(options, given) if rest[0].is_ordered else None,
        "least": numbers[0] if numbers else None,
        "most": numbers[-1] if numbers else None,
        "only": numbers if has_gaps else None,
        "default": options.default(given) if type == NUMBER else None,
    }


def _lists(options: OwnOptions, given: Sequence[Value]) -> list[list[str]] | None:
    found = options.after(given) if options.lists_all(given) else None
    return None if found is None or len(found) > _MOST_LISTS else [[*map(written, each)] for each in found]


def choice(game: Game, value: Value) -> Choice:
    if isinstance(value, Thing):
        kind, id = value.kind, value.id
    else:
        kind, id = FLAG.name if isinstance(value, bool) else TEXT.name, written(value)
    facts = printed_on(game, value)
    return {"word": written(value), "kind": kind, "id": id, "label": show(value), "facts": facts}


def move_in_words(game: Game, text: str) -> str:
    """A move's line for people who type no moves. One that can no longer be read only loses its syntax."""
    line = Typed(text).line()
    try:
        move = line and read_move(game, line)
    except RiskctlError:
        move = None
    rules = (*game.book.of_form("action"), *game.book.answers)
    if not (move and (rule := next((each for each in rules if each.name == move.verb), None))):
        return title(text.rpartition(": ")[2].replace('"', ""))
    parts = [
        Sentence("{name} {value}", name=local.name.replace("_", " "), value=shown(value))
        if local.type == NUMBER or local.name in ("from", "to")
        else show(value)
        for local, value in zip(rule.locals, move.arguments, strict=False)
    ]
    details = Sentence("({detail})", detail=with_commas([*dict.fromkeys(parts)])) if parts else ""
    return joined([title(move.verb), details])


def preview_of(table: Table, player: Thing, line: Line, is_in_public: bool) -> list[str]:
    """What a move will do. On a screen that others see, the player's own secrets count as unknown."""
    move = read_move(table.game, line)._replace(player=player)
    return in_words(preview(table.game, move, None if is_in_public else player), player)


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
