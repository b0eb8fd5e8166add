"""The prompt for the game as it stands."""

import re
from contextlib import suppress

from rich.text import Text

from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Sentence, joined
from ...dsl.support.text import name_key, printable
from ...dsl.transcript import Typed
from ...engine.game.game import Game
from ...engine.table.questions import asked_aloud
from ...engine.table.short_forms import starting
from ...engine.views.redaction import secrets_of
from ..locale.language import current, tr
from .ask_players import names_prompt
from .completion import offers
from .keyboard import Prompt
from .screen import worded
from .status import NEWS_KEPT, Dashboard, borders_in_a_line, named, what_now
from .terminal import Terminal


def prompt(terminal: Terminal) -> Prompt:
    if not terminal.screen.is_live:
        return Prompt(Text())
    if not terminal.table.is_playing:
        return names_prompt(terminal)
    try:
        below = dashboard(terminal)
    except RiskctlError:  # Rules that cannot even be shown must leave a prompt from which to retire them.
        below = worded("The rules went wrong in showing this position. `board` or `help` says where.", "red")
    asked = asked_aloud(terminal.table.asked())
    words = terminal.question_words(asked[0]) if asked else ""
    if asked and asked[0].prompt and ("?" in getattr(words, "arguments", {}).values() or not words):
        words = joined([words, Sentence("`peek` shows the whole question.")])
    question = worded(words, "bold") + "\n" if words else Text()
    return Prompt(
        question + _label(terminal),
        below,
        lambda text: offers(terminal, text),
        lambda text: _masked_as_typed(terminal, text),
        lambda text: tr(_borders(terminal, terminal.in_english(Typed(text)).text)),
        terminal.countdown,
    )


def dashboard(terminal: Terminal) -> Dashboard:
    shown = terminal.screen.lines_shown
    news = (shown if terminal.is_reading else min(shown, NEWS_KEPT)) + bool(terminal.game.question)
    lines = list(what_now(terminal.table, bool(terminal.countdown)))
    return Dashboard(terminal.board(), lines, news, terminal.is_reading)


def echo(terminal: Terminal, text: str) -> Text:
    return _label(terminal) + Text(printable(current().move(text)))


def _label(terminal: Terminal) -> Text:
    table, game = terminal.table, terminal.game
    movers = [each.player for each in asked_aloud(table.asked())]
    if not movers and game.mover and table.is_playing and not game.is_over:
        movers = [game.mover]
    return Text(", ").join(named(game, each) for each in movers) + "> "


def _borders(terminal: Terminal, text: str) -> str:
    """What borders the first place that a half-typed line names."""
    game, kind = terminal.game, terminal.game.book.roles.get("place")
    if not isinstance(kind, str) or _masked(game, text) != text:
        return ""
    with suppress(RiskctlError):
        line = Typed(text).line()
        words = line.words if line else ()
        for length in range(min(len(words), 3), 0, -1):
            if len(places := starting(game.world.every(kind), words[:length])) == 1:
                return borders_in_a_line(terminal.board(), places[0].id)
    return ""


def _masked_as_typed(terminal: Terminal, text: str) -> str:
    english = terminal.in_english(Typed(text)).text
    masked = _masked(terminal.game, english)
    if english == text:
        return masked
    return text if masked == english else "*" * len(text)


def _masked(game: Game, text: str) -> str:
    """A line that is still being typed, with a star for each letter that may be a secret."""
    secrets = secrets_of(game.book)
    verb, space, rest = text.rpartition(":")[2].lstrip().partition(" ")
    sealed = secrets.sealed & {each.rule.name for each, _ in game.open_verbs()}
    if game.question is None:
        sealed = {
            name for name in sealed if name in secrets.ballots or (space and name.startswith(name_key(verb)))
        }
    if sealed <= secrets.counts:
        return re.sub(r"\d", "*", text) if sealed else text
    shown = 0 if game.question or sealed & secrets.ballots else len(text) - len(rest)
    return text[:shown].ljust(len(text), "*")
