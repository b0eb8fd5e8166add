"""Commands that touch a player's secrets: `peek` shows them in private, and `hint` keeps clear of them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from rich.text import Text

from ...dsl.errors import IllegalMove, RiskctlError
from ...dsl.messages import Message
from ...dsl.terms import Attribute, Rule
from ...dsl.text import listing
from ...dsl.transcript import Line, Typed
from ...dsl.types import TEXT
from ...engine.bots.bots import DefaultBot
from ...engine.game.game import Game
from ...engine.game.record import move_line
from ...engine.machine.things import Thing, Value, show
from ...engine.table.seats import bot_seed
from ...engine.table.short_forms import in_full, spelt
from ...engine.views.board import board_of
from ...engine.views.move_options import MoveOptions
from ...engine.views.secret_moves import secrets_of
from ...engine.views.view import View
from .completion import offers
from .keyboard import Prompt
from .screen import worded
from .seat_commands import player_of
from .status import board_map, named, usage

if TYPE_CHECKING:
    from .loop import Table

_MOVES_SHOWN = 6
_MOVES_SEARCHED = 2_000


def peek(table: Table, line: Line) -> None:
    game, screen = table.game, table.screen
    player = player_of(table, line)
    if table.seats.is_bot(player) and not game.is_over:
        raise IllegalMove(
            Message(
                "bot_keeps_secrets", "{player} is played by a bot, and keeps its secrets.", player=player.name
            )
        )
    with screen.privately():
        screen.show(Text.assemble("Only for ", named(game, player), ":"))
        if (own := board_of(game, player)).places != board_of(game).places and line.verb.key == "peek":
            screen.show(board_map(own, screen.console))
        for text in list(_secrets(game, player, line.verb.key)) or ["You have no secret."]:
            screen.say(f"  {text}")
        if player is game.mover and line.verb.key != getattr(game.book.roles.get("goal"), "word", ""):
            for text in _private_moves(game):
                screen.say(text)
        if screen.is_live:
            _wait(table, is_mover=player is game.mover)


def _wait(table: Table, is_mover: bool) -> None:
    """A move can be typed here, out of the others' sight."""
    game = table.game
    label = Text(f"\nEnter hides this{', or type a move' * is_mover}: ", "dim")
    while True:
        try:
            typed = table.keyboard.read(
                Prompt(label, offers=lambda text: offers(table, text, with_secrets=is_mover))
            )
            if (line := typed.line()) is None:
                return
            if is_mover:
                line = in_full(game, line, table.words(), with_secrets=True)
                if table.is_verb(line.verb.key):
                    table.validate(line, with_secrets=True)
        except (EOFError, KeyboardInterrupt):
            return
        except RiskctlError as failure:
            table.report(failure)
        else:
            table.keyboard.put_back(Typed(spelt(line)))
            return


def _secrets(game: Game, player: Thing, word: str) -> Iterator[str]:
    """What the player sees and the table does not, besides the board. A `word` may name one attribute."""
    own, public, world = View(game, player), View(game, None), game.world
    secret = [each for each in game.book.every_attribute() if each.clauses_of("seen if")]
    chosen = [each for each in secret if (each.holder, each.word) == ("player", word)]
    drawn = game.book.roles.get("owner"), game.book.roles.get("strength")
    for attribute in chosen or [each for each in secret if each not in drawn]:
        for holder in world.seated if attribute.holder == "player" else world.holders(attribute):
            value = getattr(holder, attribute.slot)
            if own.sees(holder, attribute) and (
                holder is player or (value and not public.sees(holder, attribute))
            ):
                whose = "" if holder in (player, world.root) else f"{holder.name}, "
                items = value if attribute.type.depth == 1 and attribute.type.item.is_thing else [value]
                told = [_described(game, item) for item in items] or ["nothing"]
                yield f"{whose}`{attribute.word}`: {', '.join(told)}"


def _described(game: Game, value: Value) -> str:
    """A thing with what is printed on it, as on a card."""
    if not isinstance(value, Thing) or value.kind in ("player", game.book.roles.get("place")):
        return show(value)
    printed: list[tuple[Attribute, Value]] = list(View(game, None).attributes(value))
    facts = [
        show(fact) if each.type == TEXT or each.type.is_thing else f"{each.word} {show(fact)}"
        for each, fact in printed
        if fact
    ]
    return f"{value.name} ({', '.join(facts)})" if facts else value.name


def _private_moves(game: Game) -> Iterator[str]:
    """The moves whose being allowed is a secret. Those that differ only in order count as one."""
    hidden = {each.rule.name for each in MoveOptions.open(game) if each.hidden}
    for choices in MoveOptions.open(game, with_secrets=True):
        name = choices.rule.name
        if name in hidden & secrets_of(game.book).private or (name in hidden and game.question):
            moves = {
                frozenset(move.arguments): move
                for move in reversed(list(islice(game.legal_moves(name), _MOVES_SEARCHED)))
            }
            lines = [f"`{move_line(move)}`" for move in reversed(moves.values())]
            if len(lines) > _MOVES_SHOWN and usage(choices) != choices.rule.usage:
                lines = [f"`{usage(choices)}`"]
            if lines:
                more = ["more"] * (len(lines) > _MOVES_SHOWN)
                yield f"You can {listing(lines[:_MOVES_SHOWN] + more, 'or')}."
    if _secret_verbs(game):
        yield f"A bot would `{move_line(DefaultBot(bot_seed(game)).choose(game))}`."


def _secret_verbs(game: Game) -> list[Rule]:
    sealed = secrets_of(game.book).sealed
    return [
        each.rule
        for each in MoveOptions.open(game)
        if each.is_possible and (each.hidden or each.rule.name in sealed)
    ]


def hint(table: Table, line: Line) -> None:
    """It is the same whatever the secrets are, since the bot looks with the whole table's eyes."""
    game = table.game
    if game.is_over or game.mover is None:
        raise IllegalMove(Message("game_over", "The game is over."))
    secret = _secret_verbs(game)
    hidden = [each.rule for each in MoveOptions.open(game) if each.hidden]
    public = [each.rule for each in MoveOptions.open(game) if each.is_possible and each.rule not in secret]
    # With the board itself hidden, the few moves that are left would be poor advice.
    is_blind = board_of(game).places != board_of(game, game.mover).places
    if secret and (
        is_blind or game.question or all(rule is game.book.roles.get("concession") for rule in public)
    ):
        table.screen.say("A hint here would give a secret away. `peek` has one.")
        return
    move = DefaultBot(bot_seed(game)).choose(game, avoid=[*secret, *hidden], blind=True)
    more = " `peek` has a hint that knows your secrets." * bool(secret)
    table.screen.show(worded(f"A bot would `{move_line(move)}`.{more}"))
