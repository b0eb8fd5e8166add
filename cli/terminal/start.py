"""Starts `riskctl play`: chooses the campaign, and saves it at the end."""

import signal
import sys
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from rich.table import Table as Grid
from rich.text import Text

from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Sentence, with_commas
from ...dsl.transcript import HEADER_WORDS
from ...engine.box.loading import known_boxes
from ...engine.campaign import Campaign, known_campaigns, new_campaign_path
from ...engine.machine.builtins import not_a_choice
from ...engine.table.errors import CannotContinue
from ...engine.table.lobby import Setup
from ...engine.table.table import Table
from ..locale.choice import chosen, speaking
from ..locale.language import current
from ..table_flags import CLOSING_SIGNALS
from . import loop
from .keyboard import NO, YES, Keyboard, Prompt
from .screen import Screen, worded
from .standard_input import open_keyboard
from .terminal import Terminal

T = TypeVar("T")

_MOST_OFFERED = 9


def play(path: Path | None, setup: Setup, language: str | None = None) -> None:
    screen = Screen(is_live=sys.stdin.isatty() and sys.stdout.isatty())
    with speaking(chosen(language, screen.is_live)), open_keyboard(screen) as keyboard:
        _play(keyboard, path, setup)


def _play(keyboard: Keyboard, path: Path | None, setup: Setup) -> None:
    screen = keyboard.screen
    try:
        path = path or (None if setup.asks_for_a_campaign else _to_resume(keyboard))
        is_new = not (path and path.exists())
        if is_new and screen.is_live and not (setup.players or setup.rules or setup.map or setup.packets):
            setup = setup._replace(rules=_choose_a_box(keyboard))
    except (EOFError, KeyboardInterrupt):
        return
    path = path or new_campaign_path(setup.players or "campaign")
    with Campaign.open(path, create_if_missing=True) as campaign, _closing_signals(signal.SIG_IGN):
        if path.exists():
            screen.say(Sentence("Resuming {path}", path=path), "dim")
        else:
            screen.say(Sentence("A new campaign: {path}", path=path), "dim")
        screen.report(campaign.take_warnings())
        try:
            table = Table(campaign, setup)
            current().subject = lambda: table.game if table.has_game else None
            if screen.is_live and table.has_game and table.game.campaign_is_over:
                for line in (
                    *table.game.epilogue,
                    Sentence("This campaign is over. `riskctl play` can start a new one."),
                ):
                    screen.say(line)
                return
            with _closing_signals(_stop):
                loop.run(Terminal(table, keyboard))
        except CannotContinue as stop:
            raise stop.failure from None
        except (KeyboardInterrupt, OSError):
            # The terminal has gone, or Ctrl-C came twice. A half-made move is not on the disk.
            campaign.close()
            if path.exists():
                with Campaign.open(path) as saved:
                    saved.save()
            return
        if path.exists():
            campaign.save()
            screen.report(campaign.take_warnings())
            screen.say(Sentence("Saved in {path}", path=path))
        else:
            screen.say("Nobody has played, so there is nothing to save.")


def _stop(*_: object) -> None:
    raise ConnectionAbortedError


@contextmanager
def _closing_signals(handler: Callable[..., None] | signal.Handlers) -> Generator[None]:
    before = {each: signal.signal(each, handler) for each in CLOSING_SIGNALS}
    try:
        yield
    finally:
        for each, usual in before.items():
            signal.signal(each, usual)


def _to_resume(keyboard: Keyboard) -> Path | None:
    """A pipe goes on with the campaign played last, unless it starts with a header."""
    paths = known_campaigns()[:_MOST_OFFERED]
    if not paths:
        return None
    if not keyboard.screen.is_live:
        first = keyboard.read(Prompt(Text()))
        keyboard.put_back(first)
        return None if first.verb in HEADER_WORDS or first.text.startswith("campaign source") else paths[0]
    choices = {str(number): path for number, path in enumerate(paths, 1)}
    for number, path in choices.items():
        keyboard.screen.show(
            Text.assemble((f"{number}  ", "bold"), _summary(path), worded(f"  {path.name}", "dim"))
        )
    if paths[1:]:
        below = worded("Enter resumes 1, a number another, and `new` begins a new campaign.", "dim")
    else:
        below = worded("Enter resumes it, and `new` begins a new campaign.", "dim")
    prompt = Prompt(worded("Resume?", "bold") + " ", below, lambda text: (*choices, "new"))
    answers = choices | dict.fromkeys(("", *YES), paths[0]) | dict.fromkeys(("new", *NO))
    return _one_of(keyboard, prompt, answers)


def _choose_a_box(keyboard: Keyboard) -> str:
    boxes = known_boxes()
    grid = Grid.grid(padding=(0, 2))
    for number, box in enumerate(boxes, 1):
        heading = Sentence(
            "{name}: {title}, for {length}.", name=box.name, title=box.title, length=box.length
        )
        heading = heading if box.length else f"{box.name}: {box.title}."
        grid.add_row(Text(str(number), "bold"), worded(heading, "bold") + " " + worded(box.description))
    keyboard.screen.show(grid)
    names = {str(number): box.name for number, box in enumerate(boxes, 1)}
    below = worded(Sentence("Enter takes {name}. Or type a number or a name.", name=boxes[0].name), "dim")
    prompt = Prompt(worded("Which box?", "bold") + " ", below, lambda text: names.values())
    return _one_of(keyboard, prompt, {name: name for name in names.values()} | names | {"": boxes[0].name})


def _one_of(keyboard: Keyboard, prompt: Prompt, answers: Mapping[str, T]) -> T:
    while True:
        answer = current().meaning(keyboard.read(prompt).text, (*answers, "quit"))
        if answer in ("quit", "exit"):
            raise EOFError
        if answer in answers:
            return answers[answer]
        keyboard.screen.say(not_a_choice(answer))


def _summary(path: Path) -> Text:
    try:
        saved = Campaign.read(path).saved()
    except RiskctlError:
        return worded("(it cannot be read)")
    played, players = len(saved.history), with_commas([row.name for row in saved.seats.players])
    if saved.hidden.moves is not None:
        return worded(Sentence("{players}: game {number} in progress", players=players, number=played + 1))
    return worded(Sentence("{players}: after game {number}", players=players, number=played))
