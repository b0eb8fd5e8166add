"""A table with a keyboard and a screen in front of it. This is what each command is given."""

from collections import defaultdict
from collections.abc import Callable

from rich.text import Text

from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Sentence
from ...dsl.transcript import HEADER_WORDS, Line, Typed
from ...engine.game.flow import Stage
from ...engine.game.game import Game
from ...engine.machine.moves import Question
from ...engine.machine.things import Thing
from ...engine.table.errors import for_players, line_at_fault
from ...engine.table.table import Table
from ...engine.transcript.runner import STATEMENTS
from ...engine.views.board import Board, board_of
from ...engine.views.view import View
from ..locale.board import translated_board
from ..locale.language import ENGLISH, current
from . import status
from .command_list import commands_of
from .dice import ask_for_roll
from .keyboard import Keyboard
from .show_events import show_item

_ROWS_BESIDE_A_PAGE = 6  # For the prompt and the lines below it.


class Terminal:
    def __init__(self, table: Table, keyboard: Keyboard) -> None:
        self.table = table
        self.keyboard = keyboard
        self.screen = keyboard.screen
        self.is_reading = False  # Whether the last line asked for something to read.
        self.last_move: Line | None = None  # The last that was typed, for a bare `why`.
        self.private_messages: dict[Thing, list[str]] = defaultdict(list)  # They wait for `peek`.
        self._summaries: list[str] = []
        self._last_item = table.replayed_items
        self._last_position: object = None

    @property
    def game(self) -> Game:
        return self.table.game

    @property
    def countdown(self) -> float | None:
        """The seconds after which the open question takes its default by itself, if it does."""
        asked = self.table.asked() if self.table.is_playing else []
        return self.table.countdown(asked[0]) if asked else None

    def question_words(self, question: Question) -> str:
        """As far as everyone round the screen may read them."""
        game, people = self.game, self.table.seats.people(self.game)
        if self.screen.is_live and (person := self.table.only_person):
            return View(game, person).prompt(question)
        is_for_all = question.is_secret and all(map(game.is_put_to, people))
        return View(game, None).prompt(question, is_asked_of_all=is_for_all)

    def board(self) -> Board:
        return translated_board(board_of(self.game, self.table.only_person))

    def words(self) -> list[str]:
        """All that a line may start with, besides the moves."""
        return [*commands_of(self.game), *STATEMENTS]

    def in_english(self, typed: Typed) -> Typed:
        # A line that chooses a new campaign's box must be sent before anything looks at the game.
        if current().code == ENGLISH or typed.text.isascii() or typed.verb in (*HEADER_WORDS, "campaign"):
            return typed
        commands = self.words()  # This loads the game, whose words are needed too.
        return Typed(current().in_english(typed.text, commands), typed.name)

    def call(self, change: Callable[[], object]) -> bool:
        """Changes the table and shows what happened. It asks for real dice as often as they are needed.

        Says whether the change did anything.
        """
        result = change()
        self.show_news()
        while needed := self.table.dice_needed:
            try:
                results = ask_for_roll(self.keyboard, needed)
            except RiskctlError:
                self.table.cancel_roll()
                raise
            self.table.give_dice(results)
            self.show_news()
            result = True
        return bool(result)

    def show_news(self) -> None:
        table, since = self.table, self._last_item
        if since == table.feed.last_number:
            return
        self._last_item = table.feed.last_number
        viewer = table.only_person if self.screen.is_live and table.has_game else None
        items = table.events(viewer, since, is_host=True)
        for item in items:
            if item.kind == "summary":
                self._summaries.append(item.text)
            elif item.kind == "problems":  # There may be no game yet.
                self.screen.report(item.data["problems"], item.data["origin"])
            else:
                if item.kind == "sentence":
                    self._make_room_for_the_opening()
                show_item(self.game, self.keyboard, item)
        shown = {item.number for item in items}
        if table.has_game and table.feed.has_private_words(since) and viewer is None:
            for person in table.seats.people(self.game):
                self.private_messages[person] += [
                    e.text for e in table.events(person, since) if e.number not in shown
                ]
            self.screen.say(Sentence("Someone has a private message. Each of you should `peek`."), "dim")

    def _make_room_for_the_opening(self) -> None:
        """What the rules say before a game's first move comes a window at a time."""
        screen = self.screen
        if screen.is_live and not self.game.record.has_moves:
            self.is_reading = True
            if screen.lines_shown >= screen.console.height - _ROWS_BESIDE_A_PAGE:
                self.keyboard.pause("Read it out, and press Enter to play on.")
                screen.lines_shown = 0

    def sum_up(self) -> None:
        """Tells what the bots' turns came to, right above the prompt, where it cannot scroll away."""
        game = self.game if self._summaries else None
        if game and self.screen.is_live and not game.question:
            for text in self._summaries[-len(game.players) :] if game.stage is Stage.PLAYING else ():
                self.screen.say(Sentence("» {text}", text=text), "bold")
            self._summaries.clear()

    def page(self, show: Callable[[], None]) -> None:
        """What `show` prints comes a window at a time."""
        screen = self.screen
        if not screen.is_live:
            return show()
        shown = screen.lines_shown
        with screen.console.capture() as capture:
            show()
        rest, screen.lines_shown = capture.get().splitlines(), shown
        height = max(screen.console.height - _ROWS_BESIDE_A_PAGE, 1)
        while True:
            screen.show(Text.from_ansi("\n".join(rest[:height])))
            rest = rest[height:]
            if not (rest and self.keyboard.wants_more()):
                return None

    def report(self, failure: RiskctlError, typed: Typed | None = None) -> None:
        self.show_news()
        origin = line_at_fault(failure) or typed
        problems = for_players(failure, self.game if self.table.has_game else None)
        self.screen.report(problems, origin.name if origin else "")

    def say_position(self, if_changed: bool = False) -> None:
        """Tells a pipe who must move. At a terminal, the prompt does that."""
        if self.screen.is_live or not self.table.is_playing or (if_changed and not self.game.mover):
            return
        game = self.game
        position = game.question, game.mover, game.phase, game["round"]
        if not if_changed or (game.mover and not game.is_over and position != self._last_position):
            self._last_position = position
            self.screen.say(
                status.in_a_line(game, self.question_words(game.question) if game.question else "")
            )
