"""The prompt at a real terminal: editing, Tab, history, and the board below it."""

import re
from asyncio import TimerHandle, get_running_loop
from collections.abc import Iterator

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Always, Condition, is_done
from prompt_toolkit.formatted_text import fragment_list_to_text
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, VerticalAlign, Window
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.shortcuts import CompleteStyle
from rich.text import Text

from ...dsl.support.text import clean, name_key, printable
from ...dsl.transcript import Typed
from ..locale.language import tr
from .keyboard import Keyboard, Prompt
from .screen import Screen

_LAST_WORD = re.compile(r'[^\s,،:"]*$')


class _History(InMemoryHistory):
    """Keeps only what it is told to, since a line that was merely typed may hold a secret."""

    def append_string(self, string: str) -> None:
        pass

    def keep(self, string: str) -> None:
        if self.get_strings()[-1:] != [string]:
            super().append_string(string)


def _clear(event: KeyPressEvent) -> None:
    event.current_buffer.reset()


class LineEditor(Keyboard, Completer, Processor):
    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self._prompt = Prompt(Text())
        self._drawn: dict[tuple[int, int], ANSI] = {}
        self._history = _History()
        self._timer: TimerHandle | None = None
        keys = KeyBindings()
        # Ctrl-C clears what has been typed. Only on an empty line does it leave.
        keys.add("c-c", filter=Condition(lambda: bool(self._session.default_buffer.text)))(_clear)
        self._session = PromptSession[str](
            key_bindings=keys,
            completer=self,
            complete_while_typing=False,
            complete_style=CompleteStyle.MULTI_COLUMN,
            reserve_space_for_menu=5,
            history=self._history,
            erase_when_done=True,
            input_processors=[self],
        )
        layout = self._session.layout
        layout.current_window.dont_extend_height = Always()
        below = Window(FormattedTextControl(self._below), dont_extend_height=True)
        tip = Window(FormattedTextControl(self._tip), dont_extend_height=True, wrap_lines=True)
        extras = [ConditionalContainer(tip, Condition(lambda: bool(self._tip()))), below]
        self._session.app.key_processor.before_key_press += self._stop_timer
        layout.container = HSplit(
            [layout.container, ConditionalContainer(HSplit(extras), ~is_done)], align=VerticalAlign.TOP
        )

    def _next(self, prompt: Prompt) -> Typed:
        self._prompt, self._drawn = prompt, {}
        label = ANSI(self.screen.codes(prompt.label))
        try:
            first, *pasted = clean(self._session.prompt(label, pre_run=self._start_timer)).split("\n")
        finally:
            self._stop_timer()
        self._held += [Typed(text) for text in pasted if text.strip()]
        return Typed(first)

    def _start_timer(self) -> None:
        if self._prompt.seconds is not None:
            self._timer = get_running_loop().call_later(self._prompt.seconds, self._press_enter)

    def _press_enter(self) -> None:
        if not self._session.app.is_done:
            self._session.app.exit(result="")

    def _stop_timer(self, *_: object) -> None:
        if self._timer:
            self._timer.cancel()

    def _tip(self) -> str:
        return (
            printable(self._prompt.tip(clean(self._session.default_buffer.text))) if self._prompt.tip else ""
        )

    def apply_transformation(self, transformation_input: TransformationInput) -> Transformation:
        fragments = transformation_input.fragments
        text = fragment_list_to_text(fragments)
        shown = self._prompt.masked(text) if self._prompt.masked else text
        return Transformation(fragments if shown == text else [("", shown)])

    def _below(self) -> ANSI:
        size = self.screen.console.size
        if size not in self._drawn:
            self._drawn[size] = ANSI(self.screen.codes(self._prompt.below or Text()).rstrip("\n"))
        return self._drawn[size]

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        begun = _LAST_WORD.search(text)
        assert begun
        for word in self._prompt.offers(clean(text[: begun.start()])) if self._prompt.offers else ():
            if name_key(word).startswith(name_key(begun[0])):
                yield Completion(f"{word} ", -len(begun[0]), display=word)

    def remember(self, text: str) -> None:
        self._history.keep(text)

    def pause(self, label: str) -> None:
        try:
            typed = self.read(Prompt(Text(f"{tr(label)} ", "dim")))
        except (EOFError, KeyboardInterrupt):
            return
        if typed.text.strip():
            self.put_back(typed)
