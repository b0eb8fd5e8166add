"""Tells the table what has happened: dice, points, turns, packets and the end of the game."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import takewhile

from rich import box
from rich.console import Group
from rich.panel import Panel
from rich.rule import Rule as Ruler
from rich.table import Table as Grid
from rich.text import Text

from ...engine.game.game import Game
from ...engine.machine.events import Ended, Entered, Event, Happened, Opened, Said
from ...engine.machine.things import Thing, show
from ...engine.table.packet_summary import changes
from ...engine.views.board import board_of
from ..reports.narration import Narrator, told
from .dice import paired
from .keyboard import Keyboard
from .screen import worded
from .status import move_list, named

_WIDEST_CARD = 100
_GOLD = "#c99700"


class EventDisplay:
    def __init__(self, game: Game, keyboard: Keyboard) -> None:
        self.game = game
        self.keyboard = keyboard
        self.screen = keyboard.screen
        self._narrator = Narrator(game)
        self._heading: object = None
        self._said: set[str] = set()
        self._move: object = None
        self.forget()

    def forget(self) -> None:
        """Passes over what has not been told, since it was replayed or taken back."""
        self.skip()
        game, self._move = self.game, None
        self._heading = (game["round"], game["current"]) if game["under_way"] else game.phase

    def skip(self) -> None:
        self._narrator.news()

    def tell(self) -> bool:
        """Says whether the rules had any words of their own."""
        fresh, entries = self._narrator.news(), self.game.record.entries
        start = len(self.game.runtime.events) - len(fresh)
        first = max(bisect_right(entries, start, key=lambda entry: entry.events_before) - 1, 0)
        ends = [entry.events_before - start for entry in entries[first + 1 :]]
        for entry, begin, end in zip(entries[first:], [0, *ends], [*ends, None], strict=False):
            if entry is not self._move:
                self._move, self._said = entry, set()
            self._tell_move(fresh[begin:end])
        return any(map(_is_said, fresh))

    def _tell_move(self, fresh: list[Event]) -> None:
        is_rolling = any(self._plays(news, "clash") for news in fresh)
        waiting: list[Event] = fresh[::-1]
        while waiting:
            match waiting.pop():
                case Happened() as event:
                    words = waiting[-1].for_viewer(None) if waiting and isinstance(waiting[-1], Said) else ""
                    if self._happened(event, words) and words:
                        waiting.pop()
                case Said() as said:
                    self._say(said.for_viewer(None), is_rolling)
                case Entered() as entered:
                    self._entered(entered)
                case Opened(name):
                    effects = [
                        each.for_viewer(None)
                        for each in takewhile(_is_said, reversed(waiting))
                        if isinstance(each, Said)
                    ]
                    del waiting[len(waiting) - len(effects) :]
                    self._opened(name, effects)
                case Ended(winner):
                    self._ended(winner)

    def _plays(self, news: Event, role: str) -> bool:
        return isinstance(news, Happened) and news.event == getattr(
            self.game.book.roles.get(role), "name", None
        )

    def _say(self, text: str, is_rolling: bool) -> None:
        """A move of many rolls announces itself only once."""
        if not (is_rolling and text in self._said):
            self.screen.say(text)
        self._said.add(text)

    def _happened(self, event: Happened, words: str) -> bool:
        """Shows an event that has a role. Says whether that took in the `words` that follow it."""
        if self._plays(event, "clash"):
            red, blue = event.arguments[:2]
            in_colour = self.screen.console.color_system is not None and not self.screen.console.no_color
            outcome = words.removeprefix(f"{show(red)} against {show(blue)}: ")
            self.screen.show(paired(red, blue, in_colour) + worded(outcome))
            return True
        if self._plays(event, "scoring"):
            player, points, reason = event.arguments[:3]
            is_told = bool(words) and reason in words
            is_public = not getattr(self.game.book.roles.get("score"), "is_secret", False)
            if is_told or is_public:
                sentence = words if is_told else f"{show(player)} scores {points} for {reason}."
                self.screen.say(f"{'◆ ' * self.screen.is_live}{sentence}", f"bold {_GOLD}")
            return is_told
        return False

    def _entered(self, entered: Entered) -> None:
        phase, player, round = entered
        stage = next((each for each in ("setup", "ending") if self._is_in(phase, each)), "turn")
        if phase == "over":
            self.offer_next_game()
            self._heading = None
        elif player is None:
            return
        elif stage == "setup":
            self._head(phase, Text(f"Set-up: {phase.replace('_', ' ')}", "bold"))
        elif stage == "turn":
            self._head((round, player), Text.assemble(f"Round {round}: ", named(self.game, player)))
        if stage == "ending" and player and phase == self.game.phase and not self.game.question:
            self.screen.show(named(self.game, player) + Text(" may now:"))
            self.screen.show(move_list(self.game))

    def _is_in(self, phase: str, stage: str) -> bool:
        return any(each.name == phase for each in self.game.flow.phases(stage))

    def _head(self, key: object, title: Text) -> None:
        if key != self._heading:
            self._heading = key
            ruler = Ruler(Text.assemble(("── ", "dim"), title), align="left", style="dim")
            self.screen.show(ruler if self.screen.is_live else title)

    def offer_next_game(self) -> None:
        number = self.game["game_number"]
        self.screen.say(
            f"Game {number} is over and saved. Play game {number + 1}? Type `next game`, or `quit`."
        )

    def _opened(self, name: str, effects: Sequence[str]) -> None:
        """`effects` are what the rules said as it opened."""
        packet, screen = self.game.box.packets[name], self.screen
        is_house_rule = packet.opens_at_once
        heading = worded(f"{'House rule' if is_house_rule else 'A packet opens'}: {packet.title}", "bold")
        parts = [
            worded(text, style) for text, style in ((packet.label, "dim"), (packet.text, "italic")) if text
        ]
        if screen.is_live:
            frame, padding = (box.ROUNDED, (0, 2)) if is_house_rule else (box.DOUBLE, (1, 3))
            width = min(screen.console.width, _WIDEST_CARD)
            screen.show(
                Panel(Group(*parts), frame, title=heading, width=width, padding=padding, border_style=_GOLD)
            )
        else:
            for text in (heading, *parts):
                screen.show(text)
        if is_house_rule:
            for text in effects:
                screen.say(text)
            return
        screen.say("What changed:", "bold")
        for text in (*effects, *dict.fromkeys(changes(self.game.book, name))):
            screen.say(f"  {text}".rstrip())
        screen.say(f"  `help {name}` has every detail.", "dim")
        self.keyboard.pause("Read it out, and press Enter to play on.")

    def _ended(self, winner: Thing | None) -> None:
        winners: Sequence[Thing] = self.game.value("winners") or ([winner] if winner else [])
        self.screen.show()
        if len(winners) > 1:
            self.screen.say(f"{' and '.join(each.name for each in winners)} win the game.", "bold")
        else:
            self.screen.say(told(self.game, Ended(winner)), "bold")
        self.screen.show(standings(self.game))
        self.screen.show()


def _is_said(news: Event) -> bool:
    return isinstance(news, Said)


def standings(game: Game) -> Grid:
    board = board_of(game)
    sides = {side.id: side for side in board.sides}
    roles = game.book.roles
    columns = {
        getattr(roles.get("score"), "word", ""): [sides[each.id].score for each in game.players],
        "held": [board.held(sides[each.id]) if board.places else None for each in game.players],
        getattr(roles.get("strength"), "word", ""): [board.strength(sides[each.id]) for each in game.players],
    }
    columns = {word: figures for word, figures in columns.items() if word and None not in figures}
    grid = Grid("", "Standings", box=None, header_style="dim")
    for word in columns:
        grid.add_column(Text(word), justify="right")
    for rank, player in enumerate((each for each in game.value("standings") if each in game.players), 1):
        figures = (str(column[game.players.index(player)]) for column in columns.values())
        grid.add_row(f"{rank}.", named(game, player), *figures)
    return grid
