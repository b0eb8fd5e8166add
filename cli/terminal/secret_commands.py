"""`peek`, which shows a player's secrets in private, and `hint`, which keeps clear of them."""

from collections.abc import Iterator

from rich.text import Text

from ...dsl.support.errors import IllegalMove, RiskctlError
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.support.text import listing
from ...dsl.transcript import Line, Typed
from ...engine.bots.bots import DefaultBot, RandomBot
from ...engine.game.commands import move_line
from ...engine.game.game import Game
from ...engine.game.notation import read_move
from ...engine.machine.things import Thing
from ...engine.table import private_view
from ...engine.table.next_move import usage
from ...engine.table.short_forms import in_full, spelt
from ...engine.views.board import board_of
from ...engine.views.view import View
from ..locale.board import translated_board
from ..locale.language import tr
from .completion import offers
from .keyboard import Prompt
from .screen import indented
from .status import about, board_map
from .table_commands import player_of
from .terminal import Terminal

_MOVES_SHOWN = 6


def peek(terminal: Terminal, line: Line) -> None:
    game, screen, word = terminal.game, terminal.screen, line.verb.key
    player = player_of(terminal, line)
    if terminal.table.seats.is_bot(player) and not game.is_over:
        template = "{player} is played by a bot, and keeps its secrets."
        raise IllegalMove("bot_keeps_secrets", template, player=player.name)
    with screen.privately():
        screen.show(about(Sentence("Only for {player}:", player=player.name), game, player))
        if (own := board_of(game, player)).places != board_of(game).places and word == "peek":
            screen.show(board_map(translated_board(own), screen.console))
        messages = terminal.private_messages.pop(player, [])
        if question := terminal.table.question_for(player):
            messages += filter(None, [View(game, player).prompt(question)])
        for text in [*messages, *_secrets(game, player, word)] or [Sentence("You have no secret.")]:
            screen.say(indented(text))
        if player is game.mover and word != getattr(game.book.roles.get("goal"), "word", ""):
            for text in _private_moves(game, terminal.table.seats.adviser(game)):
                screen.say(text)
        if screen.is_live:
            _wait(terminal, is_mover=player is game.mover)


def _wait(terminal: Terminal, is_mover: bool) -> None:
    """A move can be typed here, out of the others' sight."""
    if terminal.screen.can_wipe:
        label = Sentence("Enter hides this, or type a move") if is_mover else Sentence("Enter hides this")
    else:
        label = Sentence("Enter goes on, or type a move") if is_mover else Sentence("Enter goes on")
    prompt = Prompt(Text(f"\n{tr(label)}: ", "dim"), offers=lambda text: offers(terminal, text, is_mover))
    while True:
        try:
            if (line := terminal.in_english(terminal.keyboard.read(prompt)).line()) is None:
                return
            if is_mover:
                line = in_full(terminal.game, line, terminal.words(), with_secrets=True)
                if terminal.table.is_verb(line.verb.key):
                    with terminal.game.evaluating():
                        terminal.game.validate(read_move(terminal.game, line, terminal.words()))
        except (EOFError, KeyboardInterrupt):
            return
        except RiskctlError as failure:
            terminal.report(failure)
        else:
            terminal.keyboard.put_back(Typed(spelt(line)))
            return


def _secrets(game: Game, player: Thing, word: str) -> Iterator[str]:
    for holder, attribute, values in private_view.secrets_known_to(game, player, word):
        items = [private_view.described(game, value) for value in values]
        held = with_commas(items) if items else Sentence("nothing")
        yield joined([with_commas([holder, f"`{attribute}`"]), held], ": ")


def _private_moves(game: Game, adviser: RandomBot) -> Iterator[str]:
    for options, moves in private_view.private_moves(game):
        lines = [f"`{move_line(move)}`" for move in moves]
        if len(lines) > _MOVES_SHOWN:
            has_a_range = usage(options) != options.rule.usage
            lines = [f"`{usage(options)}`"] if has_a_range else [*lines[:_MOVES_SHOWN], Sentence("more")]
        yield Sentence("You can {moves}.", moves=listing(lines, "or"))
    if move := private_view.private_hint(game, adviser):
        yield Sentence("A bot would `{move}`.", move=move_line(move))


def hint(terminal: Terminal, line: Line) -> None:
    game = terminal.game
    move, leaves_out_secrets = private_view.public_hint(game, terminal.table.seats.adviser(game))
    if move is None:
        terminal.screen.say("A hint here would give a secret away. `peek` has one.")
    else:
        more = Sentence("`peek` has a hint that knows your secrets.") if leaves_out_secrets else ""
        hinted = Sentence("A bot would `{move}`.", move=move_line(move))
        # A search may pass over a packet's move, which players and its author would still like to hear of.
        taught = private_view.public_hint(game, DefaultBot()).move
        rule = taught and taught.verb != move.verb and game.book.rules.get(taught.verb)
        is_news = rule and rule.origin and rule.is_taught
        other = Sentence("A packet suggests `{move}`.", move=move_line(taught)) if taught and is_news else ""
        terminal.screen.say(joined([hinted, other, more]))
