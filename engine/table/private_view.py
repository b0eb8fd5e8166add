"""What only one player may know: their secrets and the moves that use them. Also hints, which tell none."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...dsl.support.errors import IllegalMove
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.terms import Rule
from ...dsl.types import TEXT
from ..bots.bots import RandomBot
from ..game.game import Game
from ..machine.moves import Move
from ..machine.things import Thing, Value, entries, show
from ..views.board import board_of
from ..views.move_options import MoveOptions
from ..views.redaction import secrets_of
from ..views.view import View
from .next_move import possible_moves

_MOVES_SEARCHED = 2_000


class KnownSecret(NamedTuple):
    holder: str  # Empty for the player's own, and for the game's.
    attribute: str
    values: Sequence[Value]


class Hint(NamedTuple):
    move: Move | None  # None if any hint would give a secret away.
    leaves_out_secrets: bool  # Whether a hint in private could be better.


def secrets_known_to(game: Game, player: Thing, word: str = "") -> Iterator[KnownSecret]:
    """What the player sees and the table does not, besides the board. A `word` may name one attribute."""
    own, public, world = View(game, player), View(game, None), game.world
    secret = [each for each in game.book.every_attribute() if each.clauses_of("seen if")]
    chosen = [each for each in secret if (each.holder, each.word) == ("player", word)]
    on_the_board = game.book.roles.get("owner"), game.book.roles.get("strength")
    for attribute in chosen or [each for each in secret if each not in on_the_board]:
        for holder in world.seated if attribute.holder == "player" else world.holders(attribute):
            value = getattr(holder, attribute.slot)
            is_worth_showing = holder is player or (value and not public.sees(holder, attribute))
            if own.sees(holder, attribute) and is_worth_showing:
                items = value if attribute.type.depth == 1 and attribute.type.item.is_thing else [value]
                items = entries(attribute, value) if attribute.type.pair else items
                name = "" if holder in (player, world.root) else holder.name
                yield KnownSecret(name, attribute.word, items)


def described(game: Game, value: Value) -> str:
    facts = printed_on(game, value)
    return (
        Sentence("{thing} ({facts})", thing=show(value), facts=with_commas(facts)) if facts else show(value)
    )


def printed_on(game: Game, value: Value) -> list[str]:
    """What is printed on a thing such as a card."""
    if not isinstance(value, Thing) or value.kind in ("player", game.book.roles.get("place")):
        return []
    return [
        show(fact) if each.type == TEXT or each.type.is_thing else joined([each.word, show(fact)])
        for each, fact in View(game, None).attributes(value)
        if fact
    ]


def private_moves(game: Game) -> Iterator[tuple[MoveOptions, list[Move]]]:
    """The mover's moves that only they know to be legal. Those that differ only in order count as one."""
    hidden = {each.rule.name for each in MoveOptions.open(game) if each.hidden}
    for options in MoveOptions.open(game, with_secrets=True):
        name = options.rule.name
        if name in hidden and (game.question or name in secrets_of(game.book).private):
            moves: dict[frozenset[Value], Move] = {}
            for move in islice(game.legal_moves(name), _MOVES_SEARCHED):
                moves.setdefault(frozenset(move.arguments), move)
            if moves:
                yield options, list(moves.values())


def private_hint(game: Game, bot: RandomBot) -> Move | None:
    """A hint that knows the mover's secrets, if they matter here."""
    return bot.choose(game) if _secret_verbs(game) else None


def public_hint(game: Game, bot: RandomBot) -> Hint:
    """It is the same whatever the secrets are, since the bot sees only what the whole table does."""
    if game.is_over or game.mover is None:
        raise IllegalMove("game_over", "The game is over.")
    secret = _secret_verbs(game)
    hidden = [each.rule for each in MoveOptions.open(game) if each.hidden]
    public = [each.rule for each in possible_moves(game) if each.rule not in secret]
    can_only_give_up = all(rule is game.book.roles.get("concession") for rule in public)
    # With the board itself hidden, the few moves that are left would be poor advice.
    board_is_hidden = board_of(game).places != board_of(game, game.mover).places
    if secret and (board_is_hidden or game.question or can_only_give_up):
        return Hint(None, True)
    return Hint(bot.choose(game, avoid=[*secret, *hidden], blind=True), bool(secret))


def _secret_verbs(game: Game) -> list[Rule]:
    sealed = secrets_of(game.book).sealed
    return [each.rule for each in possible_moves(game) if each.hidden or each.rule.name in sealed]
